"""Times Wrdler beside llama.cpp, with the same threads. Start it with tools/bench/run, on an idle machine."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import random_phi3
from huggingface_hub import snapshot_download
from peer import Peer

ROOT = Path(__file__).resolve().parents[2]
LARGE, SMALL, TINY = (f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("1.7B", "360M", "135M"))
TOPICS = ["Ocean Life", "Volcanoes", "Medieval History", "Diwali", "Bicycle Repair"]
PEER_TOKENS = 320
PASS_POSITIONS = 64


def folder_of(model: str) -> Path:
    files = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
    return Path(snapshot_download(model, allow_patterns=files))


@dataclass
class Wrdler:
    binary: Path
    cache: Path
    threads: int

    def start(self, *arguments: str | Path | int) -> subprocess.Popen[str]:
        settings = {"WRDLER_CACHE_DIR": str(self.cache), "RAYON_NUM_THREADS": str(self.threads)}
        command = [str(part) for part in (self.binary, "--quiet", "--words-dir", self.cache / "words", *arguments)]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | settings)

    def forget_scores(self) -> None:
        shutil.rmtree(self.cache / "scores", ignore_errors=True)

    def generate(self, topic: str, model: str | Path, *options: str) -> tuple[list[str], float, float]:
        """A whole process: its words, seconds and peak resident gigabytes, mapped weights included."""
        began = time.perf_counter()
        process = self.start("generate", topic, "--model", model, "--seed", 1, "--no-save", "--json", *options)
        assert process.stdout
        words = json.load(process.stdout)["words"]
        peak = os.wait4(process.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return words, time.perf_counter() - began, peak / 1e9

    def calls(self, model: str, requests: list[dict[str, object]]) -> float:
        """The median seconds of MCP calls to a server whose model is loaded."""
        self.forget_scores()
        with self.start("serve") as server:

            def send(message: dict[str, object]) -> float:
                assert server.stdin and server.stdout
                began = time.perf_counter()
                print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
                if "id" in message and (reply := json.loads(server.stdout.readline()))["result"].get("isError"):
                    raise RuntimeError(reply)
                return time.perf_counter() - began

            def call(request: dict[str, object]) -> float:
                arguments = {"model_name": model, "save": False} | request
                return send(
                    {"id": 1, "method": "tools/call", "params": {"name": "generate_ai_words", "arguments": arguments}}
                )

            hello = {
                "protocolVersion": "2025-06-18",
                "capabilities": {},
                "clientInfo": {"name": "bench", "version": "1"},
            }
            send({"id": 0, "method": "initialize", "params": hello})
            send({"method": "notifications/initialized"})
            call({"topic": "Warming Up"})
            return median(call(request) for request in requests)

    def pass_seconds(self, model: str) -> float:
        (prepared,) = self.cache.glob(f"models/{Path(model).name.replace('.', '-')}-????????????????/*.weights")
        seconds: list[float] = json.loads(self.start("time-passes", prepared, PASS_POSITIONS, 8).communicate()[0])
        return median(seconds[1:])


def check_converter(wrdler: Wrdler, peer: Peer) -> None:
    """A file from llama.cpp's converter must give the words of the weights that it was made from."""
    converted = peer.convert(folder_of(TINY), Path(TINY).name, "F32")
    same = wrdler.generate(TOPICS[0], converted)[0] == wrdler.generate(TOPICS[0], TINY)[0]
    if not same:
        raise SystemExit("llama.cpp's GGUF of SmolLM2-135M gives other words than its safetensors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build with --features lab")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--phi3-tokenizer", type=Path, help="also time a full-size Phi-3 of random weights")
    args = parser.parse_args()
    work = ROOT / "target/bench"
    wrdler, peer = Wrdler(args.binary, work / "cache", args.threads), Peer(work)
    check_converter(wrdler, peer)
    peer_model = peer.convert(folder_of(LARGE), Path(LARGE).name, "Q4_K_M")
    for model in (LARGE, SMALL):
        wrdler.generate("Preparing", model)

    baseline = median(peer.seconds(peer_model, args.threads, 0, PEER_TOKENS, 3))
    peer_pass = median(peer.seconds(peer_model, args.threads, PASS_POSITIONS, 0, 7))

    def show(name: str, seconds: float, against: float = baseline) -> None:
        print(f"| {name} | {seconds:.3g} s | {against / seconds:.4g}x |", flush=True)

    def show_calibration(name: str, model: str | Path) -> None:
        wrdler.forget_scores()
        for probe in wrdler.cache.glob("models/*/*.probe"):
            probe.unlink()
        _, seconds, peak = wrdler.generate("Calibrating", model, "--effort", "high")
        show(f"{name}, first run at high, peak {peak:.2f} GB", seconds)

    def show_processes(name: str, model: str | Path) -> None:
        for effort, topics in (("medium", TOPICS), ("high", TOPICS[:3])):
            wrdler.forget_scores()
            runs = [wrdler.generate(topic, model, "--effort", effort) for topic in topics]
            show(
                f"{name}, whole process, {effort}, peak {max(run[2] for run in runs):.2f} GB",
                median(run[1] for run in runs),
            )

    print(f"| {args.threads} threads | Time | Against llama.cpp |\n|---|---|---|")
    show(f"llama.cpp decodes {PEER_TOKENS} tokens", baseline)
    show(f"llama.cpp, a {PASS_POSITIONS}-position pass", peer_pass, peer_pass)
    show(f"1.7B, a {PASS_POSITIONS}-position pass", wrdler.pass_seconds(LARGE), peer_pass)
    show_calibration("1.7B", LARGE)
    for model, effort in (
        (LARGE, "low"),
        (LARGE, "medium"),
        (LARGE, "high"),
        (SMALL, "medium"),
        ("dictionary", "medium"),
    ):
        show(
            f"{Path(model).name}, new topic, {effort}",
            wrdler.calls(model, [{"topic": t, "effort": effort} for t in TOPICS]),
        )
    repeats: list[dict[str, object]] = [{"topic": TOPICS[0], "seed": seed, "level": "hard"} for seed in range(21)]
    show("1.7B, scored topic, another seed and level", wrdler.calls(LARGE, repeats))
    show_processes("1.7B", LARGE)
    if args.phi3_tokenizer:
        phi3 = random_phi3.write(work / "phi3", args.phi3_tokenizer)
        os.environ["WRDLER_LAB_RANDOM_WEIGHTS"] = "1"
        for prepared in wrdler.cache.glob("models/random-phi3-*"):
            shutil.rmtree(prepared)
        _, seconds, peak = wrdler.generate("Preparing", phi3)
        show(f"Random Phi-3, first run, peak {peak:.2f} GB", seconds)
        show_calibration("Random Phi-3", phi3)
        show_processes("Random Phi-3", phi3)


if __name__ == "__main__":
    main()
