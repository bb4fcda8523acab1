"""The real binary, in a temporary folder and on a loopback port of its own."""

import os
import re
import subprocess
import time
from dataclasses import dataclass

import pytest

START_SECONDS = 60


@dataclass
class Server:
    url: str
    process: subprocess.Popen


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def binary():
    return os.environ["WRDLER"]


@pytest.fixture
def env(tmp_path):
    """The server's environment: offline, and with none of the developer's settings."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "HF_HUB_OFFLINE": "1",
        "WRDLER_WORDS_DIR": str(tmp_path / "words"),
    }


@pytest.fixture
def server(binary, env, tmp_path):
    log = tmp_path / "server.log"
    with log.open("w") as stderr:
        process = subprocess.Popen([binary, "serve", "--http", "127.0.0.1:0"], env=env, cwd=tmp_path, stderr=stderr)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not (address := re.search(r"http://127\.0\.0\.1:\d+(?=\D)", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        yield Server(address.group(), process)
        assert process.poll() is None and "panicked" not in log.read_text(), log.read_text()
    finally:
        process.kill()
        process.wait()
