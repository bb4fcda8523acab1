"""Measures lists on the held-out topics, blind and beside a control. README.md has the whole procedure."""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

from data import HERE, read_ratings, read_rows, topics, write_rows

RESULTS = HERE / "held-out"
CONTROL, HEADLINE = "control", "3b-medium"
CLUES_PER_TOPIC = 10


def lists_of(name: str) -> dict[str, tuple[list[str], list[str]]]:
    """Give each topic's words that are not weak, and those that are."""
    rows = read_rows(RESULTS / "lists" / f"{name}.tsv")
    return {topic: (sure.split(), " ".join(weak).split()) for topic, sure, *weak in rows}


def names() -> list[str]:
    return sorted(path.stem for path in (RESULTS / "lists").glob("*.tsv"))


def generate(name: str, binary: str, options: list[str]) -> None:
    asked = list(topics("held-out-count" if "--count" in options else "held-out"))
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "topics.txt")
        listing.write_text("\n".join(asked) + "\n")
        fixed = ["--out", f"{folder}/out", "--words-dir", f"{folder}/words", "--seed", "1", "--clues"]
        subprocess.run([binary, "batch", listing, *fixed, *options], check=True, stdout=subprocess.DEVNULL)
        results = [json.loads(line) for line in Path(folder, "out/results.jsonl").read_text().splitlines()]
    rows = [
        [topic, " ".join(word for word in result["words"] if word not in result["weak"]), " ".join(result["weak"])]
        for topic, result in zip(asked, results, strict=True)
    ]
    write_rows(RESULTS / "lists" / f"{name}.tsv", rows)
    if name == HEADLINE:
        sample_clues(dict(zip(asked, results, strict=True)))


def sample_clues(results: dict[str, dict[str, Any]]) -> None:
    """Draw some of each list's clues, to be judged by briefs/clues.md, and print the share of words that have one."""
    rng, kinds, rows = random.Random(1), topics("held-out"), []
    for topic, result in results.items():
        rows += [[topic, word, clue] for word, clue in rng.sample(sorted(result["clues"].items()), CLUES_PER_TOPIC)]
    write_rows(RESULTS / "clues.tsv", rows)
    for kind in ("everyday", "school", "culture"):
        own = [result for topic, result in results.items() if kinds[topic] == kind]
        print(f"{kind}: {fmean(len(result['clues']) / len(result['words']) for result in own):.1%} have a clue")


def pool() -> None:
    words: dict[str, set[str]] = {}
    for name in names():
        for topic, (sure, weak) in lists_of(name).items():
            words.setdefault(topic, set()).update(sure, weak)
    for topic, pooled in words.items():
        print(topic, " ".join(sorted(pooled)), sep="\t")


def score() -> None:
    ratings, kinds = read_ratings(RESULTS / "ratings.tsv"), topics("held-out", "held-out-count")

    def share(name: str, rating: int, kind: str | None = None) -> float:
        """A list that comes up short loses by it."""
        size = 20 if "count" in name else 75
        lists = [(topic, sure + weak) for topic, (sure, weak) in lists_of(name).items() if kind in (None, kinds[topic])]
        return fmean(sum(ratings[topic][word] == rating for word in words) / size for topic, words in lists)

    print("| Lists | On topic | Ratio | Everyday | School | Culture | Wrong | Not weak | On topic, of those |")
    for name in names():
        lists = lists_of(name)
        sure = [ratings[topic][word] == 2 for topic, (words, _) in lists.items() for word in words]
        ratios = [
            "" if "count" in name else f"{share(name, 2, kind) / share(CONTROL, 2, kind):.2f}"
            for kind in (None, "everyday", "school", "culture")
        ]
        cells = [f"{share(name, 2):.1%}", *ratios, f"{share(name, 0):.1%}", f"{len(sure) / len(lists):.1f}"]
        print("", name, *cells, f"{fmean(sure):.1%}", "", sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    commands = parser.add_subparsers(dest="command", required=True)
    generating = commands.add_parser("generate", help="record a binary's lists; other options go to its batch")
    generating.add_argument("name")
    generating.add_argument("binary")
    commands.add_parser("pool", help="print all the recorded words, to be rated")
    commands.add_parser("score", help="print the figures")
    args, rest = parser.parse_known_args()
    if args.command == "generate":
        generate(args.name, args.binary, rest)
    else:
        {"pool": pool, "score": score}[args.command]()
