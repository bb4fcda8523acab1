"""The topics, their ratings, and the tables that a lab build records."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from network import Floats, Network

HERE = Path(__file__).parent
RANKERS = HERE.parents[1] / "words/lexicon/rankers"
GAME_LENGTHS = (4, 5, 6)
# As in src/generate.
WEAK_BELOW, COST_OF_WRONG = 0.65, 0.5

Ratings = dict[str, dict[str, int]]


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines() if line]


def write_rows(path: Path, rows: Iterable[Iterable[str]]) -> None:
    path.write_text("".join("\t".join(row) + "\n" for row in rows))


def topics(*sets: str) -> dict[str, str]:
    """Give the kind of each topic of these sets."""
    return {topic: kind for topic, its_set, kind in read_rows(HERE / "topics.tsv")[1:] if its_set in sets}


def read_ratings(*paths: Path) -> Ratings:
    """Read files in the format of briefs/rating.md."""
    ratings: Ratings = {}
    for topic, *cells in (row for path in paths for row in read_rows(path)):
        for rating, cell in zip((2, 1, 0), cells, strict=False):
            ratings.setdefault(topic, {}).update(dict.fromkeys(cell.upper().split(), rating))
    return ratings


def fit_ratings() -> Ratings:
    return read_ratings(*sorted(HERE.glob("labels/fit*.tsv")))


@dataclass
class Table:
    """One request's contenders."""

    topic: str
    written: list[str]
    columns: dict[str, Floats]

    @property
    def words(self) -> list[str]:
        return [word.upper() for word in self.written]

    @property
    def is_for_game(self) -> bool:
        return sum(len(word) in GAME_LENGTHS for word in self.written) > 0.8 * len(self.written)

    def rows(self, features: list[str]) -> Floats:
        return np.column_stack([self.columns[name] for name in features])

    def judge(self, network: Network) -> Floats:
        return network(self.rows(network.features))

    def ranking(self, chances: Floats, depth: int, *, as_selected: bool = False) -> list[int]:
        """Give the best `depth` rows, shared among the game's lengths unless the table was made for a count."""
        order = [int(row) for row in np.argsort(COST_OF_WRONG * chances[:, 1] - chances[:, 0], kind="stable")]
        if as_selected:
            may_fill = self.columns["is_vetted"] > self.columns["is_name"]
            order = [row for row in order if may_fill[row] or chances[row, 0] >= WEAK_BELOW]
        title = self.topic.upper().split()
        order = [row for row in order if not {self.written[row].upper() + end for end in ("", "S")} & set(title)]
        if not self.is_for_game:
            return order[:depth]
        by_length = [[row for row in order if len(self.written[row]) == length] for length in GAME_LENGTHS]
        return [row for rows in by_length for row in rows[: depth // len(GAME_LENGTHS)]]


def read_tables(run: Path, ranker: str) -> list[Table]:
    """Read the last table that the ranker saw for each topic of a run."""
    path = run / f"{ranker}.jsonl"
    last = {line["topic"]: line for line in map(json.loads, path.open())} if path.exists() else {}
    return [
        Table(topic, line["words"], {name: np.array(values, np.float32) for name, values in line["columns"].items()})
        for topic, line in last.items()
    ]
