"""Prints the words of some lab runs that are worth rating and not yet rated, in the form that briefs/rating.md takes."""

import argparse
import random
from pathlib import Path

from data import RANKERS, fit_ratings, read_tables
from network import Network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ranker", choices=["dictionary", "search", "probe"])
    parser.add_argument("runs", nargs="+", type=Path)
    parser.add_argument("--best", type=int, default=150, help="how many of each table's best words")
    parser.add_argument("--others", type=int, default=15, help="how many more, drawn at random")
    args = parser.parse_args()

    network, rated, rng = Network.read(RANKERS / f"{args.ranker}.tsv"), fit_ratings(), random.Random(1)
    pool: dict[str, set[str]] = {}
    for table in (table for run in args.runs for table in read_tables(run, args.ranker)):
        words = table.words
        best = [words[row] for row in table.ranking(table.judge(network), args.best)]
        pool.setdefault(table.topic, set()).update(best, rng.sample(words, args.others))
    for topic, wanted in pool.items():
        if unrated := sorted(wanted - rated.get(topic, {}).keys()):
            print(topic, " ".join(unrated), sep="\t")


if __name__ == "__main__":
    main()
