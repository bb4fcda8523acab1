"""Writes calibration.tsv, on which each model finds its probe, from a lab run of the calibration topics."""

import random
import sys
from pathlib import Path

import numpy as np
from data import RANKERS, fit_ratings, read_tables, topics, write_rows
from network import Network

# As in src/generate/source/local: the words that a prompt shows, and about as many as are probed.
SHOWN, PROBED = 10, 200
# Each word costs every user a few milliseconds, once.
WORDS = 110


def main(run: Path) -> None:
    network, ratings, rng = Network.read(RANKERS / "search.tsv"), fit_ratings(), random.Random(1)
    rows = [["topic", "shown", "2: plainly belongs (model-labelled)", "1: loose", "0: wrong"]]
    for table in read_tables(run, "search"):
        if table.topic not in topics("calibration"):
            continue
        chances, rated = table.judge(network), ratings[table.topic]
        shown = [table.written[row] for row in np.argsort(-chances[:, 0])[:SHOWN]]
        probed = [table.written[row] for row in table.ranking(chances, PROBED)]
        probed = [word for word in probed if word.upper() in rated and word not in shown]
        words = sorted(rng.sample(probed, min(WORDS, len(probed))))
        by_rating = [[word for word in words if rated[word.upper()] == rating] for rating in (2, 1, 0)]
        rows.append([table.topic, *map(" ".join, [shown, *by_rating])])
    write_rows(RANKERS / "calibration.tsv", rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
