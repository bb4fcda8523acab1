"""Fits the choice of a word's sense, in words/lexicon/rankers/senses.tsv. README.md has the whole procedure."""

import argparse
import json
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from data import HERE, RANKERS, read_rows, topics, write_rows
from network import Floats
from scipy.optimize import minimize  # type: ignore[import-untyped]
from scipy.special import expit, logsumexp, softmax  # type: ignore[import-untyped]

# As in src/lexicon/senses.rs.
MAX_LEAD = 4.0
DECAY, FOLDS, ASKED = 0.3, 4, 40


@dataclass
class Case:
    """One word of one list, with a row of evidence for each sense."""

    topic: str
    word: str
    definitions: dict[int, str]
    evidence: list[dict[str, float]]

    @property
    def rows(self) -> Floats:
        return np.array([list(row.values()) for row in self.evidence], np.float32)

    def pick(self, choice: Floats) -> tuple[int, Floats]:
        """Give the number of the best sense, and its evidence with its lead."""
        fits = self.rows @ choice
        best, *others = np.argsort(-fits, kind="stable")
        lead = min(MAX_LEAD, fits[best] - fits[others[0]]) if others else MAX_LEAD
        return list(self.definitions)[best], np.append(self.rows[best], lead)


Verdicts = dict[tuple[str, str], set[int]]


def read_cases(run: Path) -> list[Case]:
    cases: dict[tuple[str, str], Case] = {}
    for line in map(json.loads, (run / "senses.jsonl").open()):
        for word, number, definition, evidence in line["senses"]:
            case = cases.setdefault((line["topic"], word), Case(line["topic"], word, {}, []))
            if number not in case.definitions:
                case.definitions[number] = definition
                case.evidence.append(dict(evidence))
    kinds = topics("fit", "calibration")
    return [case for case in cases.values() if kinds.get(case.topic, "odd") != "odd"]


def read_verdicts() -> Verdicts:
    rows = read_rows(HERE / "labels/senses.tsv")
    items = ((topic, *item.split(":")) for topic, cell in rows for item in cell.split())
    return {(topic, word): set(map(int, numbers.split(","))) for topic, word, numbers in items}


def fit(cases: list[Case], verdicts: Verdicts) -> tuple[Floats, Floats]:
    """Give the weights for choosing a sense, and those for the log-odds that the choice is right."""
    marked = [(case.rows, np.isin(list(case.definitions), list(verdicts[case.topic, case.word]))) for case in cases]
    marked = [(rows, right) for rows, right in marked if right.any() and not right.all()]

    def choice_loss(weights: Floats) -> tuple[float, Floats]:
        value, slope = DECAY * float(weights @ weights) / 2, DECAY * weights
        for rows, right in marked:
            fits = rows @ weights
            value += logsumexp(fits) - logsumexp(fits[right])
            slope += softmax(fits) @ rows - softmax(fits[right]) @ rows[right]
        return value, slope

    choice = minimize(choice_loss, np.zeros(marked[0][0].shape[1]), jac=True, method="L-BFGS-B").x
    picks = [case.pick(choice) for case in cases]
    inputs = np.array([row for _, row in picks])
    is_right = np.array([pick[0] in verdicts[case.topic, case.word] for case, pick in zip(cases, picks, strict=True)])

    def odds_loss(weights: Floats) -> tuple[float, Floats]:
        odds = inputs @ weights
        value = np.sum(np.logaddexp(0, odds) - is_right * odds) + DECAY * weights @ weights / 2
        return value, (expit(odds) - is_right) @ inputs + DECAY * weights

    return choice, minimize(odds_loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x


def ask(cases: list[Case], verdicts: Verdicts) -> None:
    """Print some words of each list that have no verdict, in the form that briefs/senses.md takes."""
    rng = random.Random(1)
    for topic in dict.fromkeys(case.topic for case in cases):
        own = {case.word: case for case in cases if case.topic == topic and (topic, case.word) not in verdicts}
        print("##", topic)
        for word in sorted(rng.sample(sorted(own), min(ASKED, len(own)))):
            print(word, *(f"{number}) {text}" for number, text in own[word].definitions.items()))


def validate(cases: list[Case], verdicts: Verdicts, tried: list[Case]) -> None:
    """Print, for some values of SURE in src/lexicon/clues.rs, how many clues it keeps and how many of those are right."""
    fold = {topic: index % FOLDS for index, topic in enumerate(sorted({case.topic for case in cases + tried}))}
    fits = [fit([case for case in cases if fold[case.topic] != held], verdicts) for held in range(FOLDS)]
    kinds, results = topics("fit", "calibration"), []
    for case in tried:
        choice, odds = fits[fold[case.topic]]
        number, row = case.pick(choice)
        results.append((row @ odds, number in verdicts[case.topic, case.word], kinds[case.topic] == "everyday"))
    log_odds, is_right, is_everyday = np.array(results).T
    for sure in (-9, 0, 0.5, 1, 1.5, 2, 2.5):
        kept = log_odds >= sure
        print(
            f"{sure}: keeps {kept.mean():.3f}, everyday {kept[is_everyday == 1].mean():.3f}, right {is_right[kept].mean():.3f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path)
    parser.add_argument("--ask", action="store_true", help="print words to be judged, and save nothing")
    parser.add_argument("--validate", type=Path, help="cross-validate on this run, and save nothing")
    args = parser.parse_args()

    cases, verdicts = [case for run in args.runs for case in read_cases(run)], read_verdicts()
    judged = [case for case in cases if (case.topic, case.word) in verdicts]
    if args.ask:
        ask(cases, verdicts)
    elif args.validate:
        validate(judged, verdicts, [case for case in read_cases(args.validate) if (case.topic, case.word) in verdicts])
    else:
        choice, odds = fit(judged, verdicts)
        rows = zip([*judged[0].evidence[0], "(lead)"], [*choice, 0], odds, strict=True)
        lines = [["evidence", "choice", "right"], *([name, f"{a:.2f}", f"{b:.2f}"] for name, a, b in rows)]
        write_rows(RANKERS / "senses.tsv", lines)


if __name__ == "__main__":
    main()
