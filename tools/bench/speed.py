"""Times Wrdler beside llama.cpp, with the same threads. Start it with tools/bench/run, on an idle machine."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import random_phi3
from huggingface_hub import hf_hub_download
from peer import Peer

ROOT = Path(__file__).resolve().parents[2]
LARGEST = "HuggingFaceTB/SmolLM3-3B"
LARGE, TINY = (f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("1.7B", "135M"))
TOPICS = ["Ocean Life", "Volcanoes", "Medieval History"]
PEER_TOKENS = 320
PASS_POSITIONS = 64


def folder_of(model: str) -> Path:
    files = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
    (folder,) = {Path(hf_hub_download(model, file)).parent for file in files}
    return folder


@dataclass
class Wrdler:
    binary: Path
    cache: Path
    threads: int
    kernel: str = ""

    def start(self, *arguments: str | Path | int) -> subprocess.Popen[str]:
        settings = {"WRDLER_CACHE_DIR": str(self.cache), "RAYON_NUM_THREADS": str(self.threads)}
        settings["WRDLER_KERNEL"] = self.kernel
        command = [str(part) for part in (self.binary, "--quiet", "--words-dir", self.cache / "words", *arguments)]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | settings)

    def kernels(self) -> list[str]:
        """Those that this processor runs, best first. `doctor` lists them when asked for one that does not exist."""
        report = replace(self, kernel="?").start("doctor", "--json").communicate()[0]
        names: str = re.findall(r"this processor runs ([\w, -]+)", report)[0]
        return names.split(", ")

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
            call({"topic": "Warming Up", "effort": "low"})
            return median(call(request) for request in requests)

    def prepared(self, model: str | Path) -> Path:
        return next(self.cache.glob(f"models/{Path(model).name.replace('.', '-')}-????????????????/*.weights"))

    def pass_seconds(self, model: str) -> float:
        passes = 2 if self.kernel == "portable" else 8
        timing = self.start("time-passes", self.prepared(model), PASS_POSITIONS, passes)
        seconds: list[float] = json.loads(timing.communicate()[0])
        return median(seconds[1:])


def check_converter(wrdler: Wrdler, peer: Peer) -> None:
    """A file from llama.cpp's converter must give the words of the weights that it was made from."""
    converted = peer.convert(folder_of(TINY), Path(TINY).name, "F32")
    theirs, ours = (wrdler.generate(TOPICS[0], model, "--effort", "low")[0] for model in (converted, TINY))
    if theirs != ours:
        raise SystemExit("llama.cpp's GGUF of SmolLM2-135M gives other words than its safetensors")


def show_passes(wrdler: Wrdler, peer_pass: float) -> None:
    print(
        f"| A pass of {PASS_POSITIONS} positions | 1.7B, a second | Against llama.cpp | 3B | Over the prepared size |"
    )
    print(f"|---|---|---|---|---|\n| llama.cpp | {PASS_POSITIONS / peer_pass:.0f} | 1x | | |")
    for kernel in wrdler.kernels():
        forced = replace(wrdler, kernel=kernel)
        large, largest = (forced.pass_seconds(model) for model in (LARGE, LARGEST))
        forced.forget_scores()
        peak = forced.generate(TOPICS[0], LARGE, "--effort", "low" if kernel == "portable" else "medium")[2]
        extra = peak - forced.prepared(LARGE).stat().st_size / 1e9
        rates = f"{PASS_POSITIONS / large:.0f} | {peer_pass / large:.1f}x | {PASS_POSITIONS / largest:.0f}"
        print(f"| `{kernel}` | {rates} | {extra:.2f} GB |", flush=True)


def show_jobs(wrdler: Wrdler, baseline: float, phi3_tokenizer: Path | None) -> None:
    def show(name: str, seconds: float, peak: float = 0) -> None:
        print(
            f"| {name} | {seconds:.3g} s | {baseline / seconds:.1f}x | {f'{peak:.2f} GB' if peak else ''} |", flush=True
        )

    def show_process(name: str, runner: Wrdler, model: str | Path) -> None:
        runner.forget_scores()
        show(f"Process, {name}, `medium`", *runner.generate(TOPICS[0], model)[1:])

    print("\n| Job | Time | Against llama.cpp | Peak memory |\n|---|---|---|---|")
    show(f"llama.cpp decodes {PEER_TOKENS} tokens with the 1.7B", baseline)
    avx2 = [("1.7B, `avx2`", replace(wrdler, kernel="avx2"), LARGE)] if "avx2" in wrdler.kernels()[1:] else []
    for name, runner, model in [*avx2, ("1.7B", wrdler, LARGE), ("3B", wrdler, LARGEST)]:
        for effort in ("low", "medium", "high"):
            show(f"Loaded, {name}, `{effort}`", runner.calls(model, [{"topic": t, "effort": effort} for t in TOPICS]))
    repeats: list[dict[str, object]] = [{"topic": TOPICS[0], "seed": seed, "level": "hard"} for seed in range(21)]
    show("Loaded, a topic already scored, with another seed and level", wrdler.calls(LARGE, repeats))
    show("Dictionary, a new topic", wrdler.calls("dictionary", [{"topic": topic} for topic in TOPICS]))
    show_process("dictionary", wrdler, "dictionary")
    show_process("1.7B", wrdler, LARGE)
    show_process("3B", wrdler, LARGEST)
    if phi3_tokenizer:
        os.environ["WRDLER_LAB_RANDOM_WEIGHTS"] = "1"
        phi3 = random_phi3.write(wrdler.cache.parent / "phi3", phi3_tokenizer)
        wrdler.start("models", "pull", phi3).communicate()
        show_process("Phi-3 of random weights", wrdler, phi3)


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
    for model in (LARGE, LARGEST):
        wrdler.start("models", "pull", model).communicate()
    show_passes(wrdler, median(peer.seconds(peer_model, args.threads, PASS_POSITIONS, 0, 7)))
    show_jobs(wrdler, median(peer.seconds(peer_model, args.threads, 0, PEER_TOKENS, 3)), args.phi3_tokenizer)


if __name__ == "__main__":
    main()
