"""The protocol's own checkers: the conformance suite and the Inspector."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

# The other scenarios call tools and prompts that only the suite's own example server has.
GENERIC = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"]
SCENARIOS = {
    "2025": [*GENERIC, "server-initialize", "ping"],
    "2026": [*GENERIC, "caching", "http-header-validation", "sep-2164-resource-not-found"],
}


def run_package(package, arguments, env):
    folder = Path(os.environ["NODE_MODULES"], package)
    script = next(iter(json.loads((folder / "package.json").read_text())["bin"].values()))
    command = ["node", folder / script, *arguments]
    done = subprocess.run(command, env=env, cwd=env["HOME"], capture_output=True, text=True, timeout=180, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.mark.parametrize(("era", "scenario"), [(era, name) for era, names in SCENARIOS.items() for name in names])
def test_conformance_scenario_passes(server, env, era, scenario):
    arguments = ["server", "--url", f"{server.url}/mcp", "--scenario", scenario]
    if era == "2026":
        arguments += ["--spec-version", "2026-07-28"]
    report = run_package(f"conformance-{era}", arguments, env).stdout
    assert re.search(r"Passed: ([1-9]\d*)/\1, 0 failed, 0 warnings", report), report


@pytest.fixture(params=["stdio", "http"])
def inspect(request, binary, env):
    if request.param == "http":
        target = [f"{request.getfixturevalue('server').url}/mcp"]
    else:
        target = [binary, "serve", *(part for name, value in env.items() for part in ("-e", f"{name}={value}"))]
    return lambda *arguments: run_package("@modelcontextprotocol/inspector", ["--cli", *target, *arguments], env)


def test_inspector_finds_nothing_unportable_in_the_schemas(inspect):
    done = inspect("--method", "tools/list", "--strict")
    assert "generate_ai_words" in [tool["name"] for tool in json.loads(done.stdout)["tools"]]
    assert "Schema" not in done.stderr and "inputSchema" not in done.stderr, done.stderr


def test_inspector_gets_a_list(inspect):
    arguments = ["topic=Ocean Life", "model_name=dictionary", "seed=42", "save=false"]
    done = inspect("--method", "tools/call", "--tool-name", "generate_ai_words", "--tool-arg", *arguments)
    result = json.loads(done.stdout)["structuredContent"]
    assert (len(result["words"]), result["metadata"]["seed"]) == (75, "42")
