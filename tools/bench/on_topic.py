"""Prints how much of each list is on topic, by the model-labelled verdicts in a file of the labels folder.

    python tools/bench/on_topic.py target/release/wrdler --effort high

Other options go to `wrdler batch`. A word with no verdict yet counts as off topic, and is printed so that it
can be labelled.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

LABELS = Path(__file__).with_name("labels")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--labels", default="hard", choices=sorted(path.stem for path in LABELS.glob("*.tsv")))
    args, options = parser.parse_known_args()
    rows = (LABELS / f"{args.labels}.tsv").read_text(encoding="utf-8").splitlines()[1:]
    labels = [row.split("\t") for row in rows]
    with tempfile.TemporaryDirectory() as folder:
        topics, out = Path(folder, "topics"), Path(folder, "out")
        topics.write_text("\n".join(topic for topic, *_ in labels), encoding="utf-8")
        subprocess.run([args.binary, "batch", topics, "--out", out, "--seed", "1", *options], check=True)
        results = [json.loads(line) for line in (out / "results.jsonl").read_text(encoding="utf-8").splitlines()]

    everything: list[bool] = []
    not_weak: list[bool] = []
    control: list[bool] = []
    for (topic, on, off, *frontier), result in zip(labels, results, strict=True):
        verdicts = {word: word in on.split() for word in result["words"]}
        everything += verdicts.values()
        not_weak += [verdict for word, verdict in verdicts.items() if word not in result["weak"]]
        control += [word in on.split() for cell in frontier for word in cell.split()]
        unlabelled = " ".join(word for word in verdicts if word not in f"{on} {off}".split())
        print(f"{topic:28}{sum(verdicts.values()) / len(verdicts):5.0%}{len(result['weak']):4} weak  {unlabelled}")
    groups = {"all words": everything, "words not marked weak": not_weak, "words in the control lists": control}
    for name, group in groups.items():
        if group:
            print(f"{sum(group) / len(group):.1%} of {len(group)} {name}")


if __name__ == "__main__":
    main()
