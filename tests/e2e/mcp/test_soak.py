"""32 clients at once make 1,000 mixed calls, and cancel or drop some of them."""

import asyncio
import contextlib
import json
import os
import random
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from mcp import Client

pytestmark = pytest.mark.anyio

CLIENTS = 32
CALLS = 1000
# Made first, so that the model is loaded and the allocator has met this load before memory is read.
WARM_UP_CALLS = 320
MAX_GROWTH_MB = 40
CALL_SECONDS = 45
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TOPICS = ["beach", "farm", "music", "space"]
KINDS = {"dictionary": 25, "model": 10, "add": 20, "read": 20, "check": 5, "invalid": 4, "cancel": 8, "drop": 8}


@pytest.fixture
def env(env, binary):
    """The usual environment, with the small model ready."""
    cache = {"WRDLER_CACHE_DIR": os.environ["MODEL_CACHE"]}
    subprocess.run([binary, "models", "pull", MODEL], env=os.environ | cache, cwd=env["HOME"], check=True)
    return env | cache


class Soak:
    def __init__(self, url):
        self.url = url
        self.random = random.Random(1)
        self.outcomes = Counter()
        self.saved = defaultdict(set)

    def generation(self, model):
        topic, seed = self.random.choice(TOPICS), self.random.randrange(1000)
        return {"topic": topic, "model_name": model, "seed": seed, "effort": "low", "words_per_length": 10}

    async def call(self, client, tool, arguments):
        """The result, or None if the server said that it is busy."""
        result = await asyncio.wait_for(client.call_tool(tool, arguments), CALL_SECONDS + 1)
        if result.is_error:
            assert "call again" in result.content[0].text, result.content[0].text
        self.outcomes["refused" if result.is_error else "answered"] += 1
        return result.structured_content

    async def generate(self, client, model):
        arguments = self.generation(model)
        if result := await self.call(client, "generate_ai_words", arguments):
            assert len(result["words"]) == 30 and result["metadata"]["model_used"] == model
            if "list_name" in result["metadata"]:
                # Filler may give way, and so may any word to a relative that the list has, but what stays is for good.
                saved = await client.call_tool("read_word_list", {"name": arguments["topic"]})
                if contents := saved.structured_content:
                    assert set(result["words"]) & set(contents["words"])
                    self.saved[arguments["topic"]].update(set(contents["words"]) - set(contents["filler"]))

    async def add(self, client):
        name, word = self.random.choice(TOPICS), "ZQ" + "".join(self.random.choices("BDGHJLMPRVW", k=4))
        if await self.call(client, "add_words", {"name": name, "words": [word]}):
            self.saved[name].add(word)

    async def read(self, client):
        if not self.saved or self.random.random() < 0.5:
            await self.call(client, "list_word_lists", {})
            return
        name = self.random.choice(sorted(self.saved))
        acknowledged = set(self.saved[name])
        if result := await self.call(client, "read_word_list", {"name": name}):
            assert acknowledged <= set(result["words"])

    async def invalid(self, client):
        result = await client.call_tool("generate_ai_words", {"topic": "beach", "seed": "many"})
        assert result.is_error and "seed" in result.content[0].text
        self.outcomes["invalid"] += 1

    async def cancel(self, client):
        call = client.call_tool("generate_ai_words", self.generation(self.random.choice([MODEL, "dictionary"])))
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(call, self.random.uniform(0.005, 0.1))
        self.outcomes["cancelled"] += 1

    async def drop(self):
        """Hangs up after the whole request, or in the middle of it."""
        params = {"name": "generate_ai_words", "arguments": self.generation(self.random.choice([MODEL, "dictionary"]))}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        address = urlsplit(self.url)
        _, writer = await asyncio.open_connection(address.hostname, address.port)
        head = (
            f"POST /mcp HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Type: application/json\r\n"
            f"Accept: application/json, text/event-stream\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        writer.write((head + self.random.choice([body, body[:40]])).encode())
        await asyncio.sleep(self.random.uniform(0, 0.05))
        writer.transport.abort()
        self.outcomes["dropped"] += 1

    async def work(self, mode, kinds):
        async with Client(f"{self.url}/mcp", mode=mode) as client:
            actions = {
                "dictionary": lambda: self.generate(client, "dictionary"),
                "model": lambda: self.generate(client, MODEL),
                "add": lambda: self.add(client),
                "read": lambda: self.read(client),
                "check": lambda: self.call(client, "check_words", {"words": ["whale", "queen"]}),
                "invalid": lambda: self.invalid(client),
                "cancel": lambda: self.cancel(client),
                "drop": self.drop,
            }
            while kinds:
                await actions[kinds.pop()]()
            # The client raises if the reply to a cancelled call arrives as it closes. This one queues behind any such.
            await client.call_tool("generate_ai_words", {"topic": "beach", "model_name": "dictionary", "save": False})

    async def run(self, calls):
        self.outcomes.clear()
        kinds = self.random.choices(list(KINDS), list(KINDS.values()), k=calls)
        await asyncio.gather(*(self.work(["legacy", "auto"][n % 2], kinds) for n in range(CLIENTS)))
        assert self.outcomes.total() == calls


async def test_every_call_is_answered_no_word_is_lost_and_memory_stays_flat(server, env):
    process = psutil.Process(server.process.pid)
    soak = Soak(server.url)
    async with Client(f"{server.url}/mcp") as client:
        await soak.generate(client, MODEL)
    await soak.run(WARM_UP_CALLS)
    before = process.memory_info().rss / 1e6
    await soak.run(CALLS)
    after = process.memory_info().rss / 1e6
    print(f"{dict(soak.outcomes)}; resident memory {before:.0f} MB, then {after:.0f} MB")

    assert soak.outcomes["answered"] > CALLS / 2
    assert after - before < MAX_GROWTH_MB
    assert sorted(soak.saved) == TOPICS
    for name, acknowledged in soak.saved.items():
        lines = Path(env["WRDLER_WORDS_DIR"], f"{name}.txt").read_text("ascii").splitlines()
        words = [line.split()[0] for line in lines if line and not line.startswith("#")]
        assert len(words) == len(set(words)) and acknowledged <= set(words)
