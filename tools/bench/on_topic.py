"""Prints how much of each list is on topic, by the model-labelled verdicts in hard_topics.tsv.

    python tools/bench/on_topic.py target/release/wrdler --effort high

A word with no verdict yet counts as off topic, and is printed so that it can be labelled.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROWS = Path(__file__).with_name("hard_topics.tsv").read_text(encoding="utf-8").splitlines()[1:]


def main(binary: str, *options: str) -> None:
    labels = [row.split("\t") for row in ROWS]
    with tempfile.TemporaryDirectory() as folder:
        topics, out = Path(folder, "topics"), Path(folder, "out")
        topics.write_text("\n".join(topic for topic, _, _ in labels), encoding="utf-8")
        subprocess.run([binary, "batch", topics, "--out", out, "--seed", "1", *options], check=True)
        results = [json.loads(line) for line in (out / "results.jsonl").read_text(encoding="utf-8").splitlines()]

    everything: list[bool] = []
    not_weak: list[bool] = []
    for (topic, on, off), result in zip(labels, results, strict=True):
        verdicts = {word: word in on.split() for word in result["words"]}
        everything += verdicts.values()
        not_weak += [verdict for word, verdict in verdicts.items() if word not in result["weak"]]
        unlabelled = " ".join(word for word in verdicts if word not in f"{on} {off}".split())
        print(f"{topic:28}{sum(verdicts.values()) / len(verdicts):5.0%}{len(result['weak']):4} weak  {unlabelled}")
    for name, group in (("all words", everything), ("words not marked weak", not_weak)):
        print(f"{sum(group) / len(group):.1%} of {len(group)} {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
