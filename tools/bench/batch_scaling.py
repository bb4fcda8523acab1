"""Time `wrdler batch` with the dictionary on ever more topics, and report its peak memory. Linux and macOS."""

import argparse
import os
import random
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The kernel reports peak memory in bytes on macOS, and in kibibytes on Linux.
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


def topics(count: int) -> list[str]:
    """Return distinct two-word topics, so that no cache of scored topics can help."""
    lines = (ROOT / "words" / "general.txt").read_text(encoding="utf-8").splitlines()
    words = [line.lower() for line in lines if line.isalpha()]
    pairs = random.Random(0).sample(range(len(words) ** 2), count)
    return [f"{words[pair // len(words)]} {words[pair % len(words)]}" for pair in pairs]


def measure(binary: Path, count: int) -> tuple[float, float, float]:
    """Return the elapsed seconds, CPU seconds and peak megabytes of one batch in a fresh folder."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "topics.txt").write_text("\n".join(topics(count)), encoding="utf-8")
        command = [str(binary), "batch", str(folder / "topics.txt"), "--out", str(folder / "out")]
        command += ["--model", "dictionary", "--seed", "42", "--quiet", "--words-dir", str(folder / "words")]
        start = time.perf_counter()
        child = os.posix_spawn(binary, command, {**os.environ, "WRDLER_CACHE_DIR": str(folder / "cache")})
        _, status, usage = os.wait4(child, 0)
        if status != 0:
            sys.exit(f"the batch of {count} topics failed")
        return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * PEAK_UNIT / 1e6


def main() -> None:
    """Print a Markdown table with a row for each size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target" / "release" / "wrdler")
    parser.add_argument("sizes", type=int, nargs="*", default=[500, 1500, 5000])
    args = parser.parse_args()
    sys.stdout.write("| Topics | Seconds | CPU seconds | CPU ms a topic | Peak MB |\n|---|---|---|---|---|\n")
    for count in args.sizes:
        seconds, cpu, peak = measure(args.binary, count)
        sys.stdout.write(f"| {count:,} | {seconds:.1f} | {cpu:.1f} | {cpu / count * 1000:.1f} | {peak:.1f} |\n")


if __name__ == "__main__":
    main()
