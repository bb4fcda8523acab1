"""Fits one ranker of words/lexicon/rankers to the rated words of some lab runs. README.md has the whole procedure."""

import argparse
from pathlib import Path

import network
import numpy as np
from data import RANKERS, WEAK_BELOW, Ratings, Table, fit_ratings, read_tables, topics
from network import Floats, Network

UNITS, DECAY, FOLDS = 16, 40.0, 4
# The targets of a word that neither the model nor the vectors brought near the topic.
UNRELATED = (0.01, 0.8)

Guesses = dict[tuple[str, str], Floats]


def train(tables: list[Table], ratings: Ratings, guesses: Guesses, args: argparse.Namespace) -> Network:
    """A word that is rated in several runs counts once in all, since the runs tell much the same of it."""
    features = [name for name in tables[0].columns if name not in args.without]
    features = [name for name in features if np.ptp(np.concatenate([table.columns[name] for table in tables])) > 0]
    rows, targets, keys = [], [], []
    for table in tables:
        for word, row in zip(table.words, table.rows(features), strict=True):
            rating = ratings[table.topic].get(word)
            if rating is not None or guesses:
                rows.append(row)
                keys.append(f"{table.topic}\t{word}")
                guess = guesses.get((table.topic, word), UNRELATED)
                targets.append(guess if rating is None else (rating == 2, rating == 0))
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    weights = (1 / counts[inverse]).astype(np.float32)
    return network.fit(features, np.array(rows), np.array(targets, np.float32), weights, args.units, args.decay)


def report(name: str, judged: list[tuple[Table, Floats]], ratings: Ratings) -> None:
    """Print what selection would make of these judgements, among the words that are rated."""
    picks = [
        (ratings[table.topic].get(table.written[row].upper(), -1), chances[row, 0] >= WEAK_BELOW)
        for table, chances in judged
        for row in table.ranking(chances, 75 if table.is_for_game else 20, as_selected=True)
    ]
    rating, sure = np.array(picks).T
    rated = rating >= 0
    print(
        f"{name}: on topic {np.mean(rating[rated] == 2):.3f}, wrong {np.mean(rating[rated] == 0):.3f},",
        f"{sure.sum() / len(judged):.1f} not weak at {np.mean(rating[rated & (sure == 1)] == 2):.3f},",
        f"unrated {1 - rated.mean():.3f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ranker", choices=["dictionary", "search", "probe"])
    parser.add_argument("runs", nargs="+", type=Path)
    parser.add_argument("--teacher", nargs="*", type=Path, default=[], help="runs of a model that stand in for ratings")
    parser.add_argument(
        "--validate", nargs="*", type=Path, default=[], help="cross-validate on these, and save nothing"
    )
    parser.add_argument("--without", nargs="*", default=[], help="features to leave out")
    parser.add_argument("--units", type=int, default=UNITS)
    parser.add_argument("--decay", type=float, default=DECAY)
    args = parser.parse_args()

    ratings = fit_ratings()
    # The probe has seen the calibration topics' ratings, so its readings of them are too good.
    usable = topics("fit", *([] if args.ranker == "probe" else ["calibration"])).keys() & ratings.keys()

    def load(run: Path) -> list[Table]:
        return [table for table in read_tables(run, args.ranker) if table.topic in usable]

    # Words were rated because a model liked them. For a ranker that cannot see why, they alone would be a false sample.
    guesses: Guesses = {}
    for table in (table for run in args.teacher for table in read_tables(run, "search")):
        chances = table.judge(Network.read(RANKERS / "search.tsv"))
        guesses |= {(table.topic, word): chance for word, chance in zip(table.words, chances, strict=True)}

    tables = [table for run in args.runs for table in load(run)]
    if not args.validate:
        train(tables, ratings, guesses, args).write(RANKERS / f"{args.ranker}.tsv")
        return
    fold = {topic: index % FOLDS for index, topic in enumerate(sorted(usable))}
    fits = [train([t for t in tables if fold[t.topic] != held], ratings, guesses, args) for held in range(FOLDS)]
    for run in args.validate:
        judged = [(table, table.judge(fits[fold[table.topic]])) for table in load(run)]
        report(run.name, [pair for pair in judged if topics("fit").get(pair[0].topic) != "odd"], ratings)


if __name__ == "__main__":
    main()
