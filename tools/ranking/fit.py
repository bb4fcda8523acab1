"""Fits the rankers in words/lexicon/rankers to the model-labelled lists in topics.tsv and contenders.tsv.

    cargo build --release --features lab
    python tools/ranking/fit.py target/release/wrdler dictionary model probe

The binary itself supplies the features, so there is no second implementation to drift. They are kept under --work:
delete that folder's runs after changing a feature, prompt or pass. The figures printed are cross-validated by topic.

The lists in topics.tsv were written from scratch. Those in contenders.tsv are for narrow topics, and hold only what a
labeller kept of the best-ranked words, so they serve the last ranker alone.
"""

import argparse
import json
import os
import random
import shutil
import string
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from network import Floats, Network, fit_network
from scipy.special import expit  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parents[2]
RANKERS = ROOT / "words/lexicon/rankers"
LARGE, SMALL = "HuggingFaceTB/SmolLM2-1.7B-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"
NONSENSE_EVERY = 20
FOLDS = 4
# The words that are all used in fitting, by a first rough score. The rest are sampled.
CONTENDERS, SAMPLED = 600, 150
# The target for a word that was not thought of for a list, but was accepted when offered. A listed word's is 1.
ACCEPTED = 0.5
# The odds are calibrated on this many of each topic's best words. Few of those beyond were offered for a verdict.
CALIBRATED = 100
# A word's own offset is shrunk toward zero by a prior of this precision, and left out if smaller than this.
OFFSET_PRECISION, LEAST_OFFSET = 2.0, 0.03

# A topic, and the target for each word that belongs to it.
Topic = tuple[str, dict[str, float]]


@dataclass(frozen=True)
class Run:
    model: str
    effort: str
    topics: list[Topic]
    # Hides the topic from the vectors, to stand for the real topics that their table lacks.
    blind: bool = False

    def __str__(self) -> str:
        return f"{Path(self.model).name}-{self.effort}{'-blind' if self.blind else ''}"


@dataclass(frozen=True)
class Stage:
    hidden: int
    # The columns that give a first rough score.
    rough: list[int]
    runs: list[Run]
    offsets: bool = False


def read_table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def read_topics(name: str) -> list[Topic]:
    return [
        (topic, dict.fromkeys(accepted.split(), ACCEPTED) | dict.fromkeys(listed.split(), 1.0))
        for topic, listed, accepted in read_table(Path(__file__).with_name(name))
    ]


def with_nonsense(topics: list[Topic]) -> list[Topic]:
    """Mixes in topics to which no word belongs."""
    rng = random.Random(0)
    for place in range(0, len(topics), NONSENSE_EVERY):
        letters = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 12)))
        topics.insert(place, (letters if len(letters) < 10 else f"{letters[:5]} {letters[5:]}", {}))
    return topics


WRITTEN, NARROW = with_nonsense(read_topics("topics.tsv")), read_topics("contenders.tsv")
# One ranker serves every model and effort, so it sees more than one of each. The last ranker's topics are new to the
# one before it, or hidden from the vectors there.
STAGES = {
    "dictionary": Stage(6, [1], [Run("dictionary", "medium", WRITTEN)]),
    "model": Stage(
        12,
        [1, 15],
        [
            Run(LARGE, "medium", WRITTEN[:-64]),
            Run(LARGE, "medium", WRITTEN[-76:], blind=True),
            Run(LARGE, "low", WRITTEN[:30]),
            Run(SMALL, "medium", WRITTEN[30:90]),
        ],
    ),
    "probe": Stage(0, [-1], [Run(LARGE, "high", WRITTEN[-64:] + NARROW)], offsets=True),
}


def collect(binary: Path, work: Path, stage: str, run: Run, words: int) -> Floats:
    """The features, indexed by topic, word and column."""
    folder = work / f"{stage}-{run}"
    if not (folder / "done").exists():
        for stale in (folder, work / "cache/scores"):
            shutil.rmtree(stale, ignore_errors=True)
        shutil.copytree(RANKERS, folder)
        (folder / "topics").write_text("\n".join(topic for topic, _ in run.topics), encoding="utf-8")
        options = ["--out", str(folder / "out"), "--seed", "1", "--model", run.model, "--effort", run.effort]
        settings = {"WRDLER_LAB": str(folder), "WRDLER_CACHE_DIR": str(work / "cache")}
        if run.blind:
            settings["WRDLER_LAB_BLIND"] = "1"
        subprocess.run([binary, "batch", folder / "topics", "--quiet", *options], env=os.environ | settings, check=True)
        (folder / "done").touch()
    return np.fromfile(folder / f"{stage}.f32", np.float32).reshape(len(run.topics), -1, words).transpose(0, 2, 1)


def train(stage: Stage, features: Floats, labels: Floats) -> Network:
    rng = np.random.default_rng(0)
    rows, targets, weights = [], [], []
    for table, wanted in zip(features, labels, strict=True):
        order = np.argsort(-(table[:, stage.rough] / (table[:, stage.rough].std(axis=0) + 1e-6)).sum(axis=1))
        chosen = np.concatenate([order[:CONTENDERS], rng.choice(order[CONTENDERS:], SAMPLED, replace=False)])
        rows.append(table[chosen])
        targets.append(wanted[chosen])
        weights.append(np.repeat([1, (len(order) - CONTENDERS) / SAMPLED], [CONTENDERS, SAMPLED]).astype(np.float32))
    return fit_network(np.concatenate(rows), np.concatenate(targets), np.concatenate(weights), stage.hidden)


def word_offsets(scores: Floats, labels: Floats) -> Floats:
    """One Newton step on a bias for each word."""
    chances = expit(scores)
    offsets: Floats = (labels - chances).sum(axis=0) / ((chances * (1 - chances)).sum(axis=0) + OFFSET_PRECISION)
    return offsets


def calibrate(network: Network, scores: Floats, labels: Floats) -> float:
    """Rescales the output, in the same order, to the log-odds that a reader accepts the word. Returns the scale."""
    leaders = np.argsort(-scores, axis=1)[:, :CALIBRATED]
    inputs, targets = (np.take_along_axis(table, leaders, axis=1).ravel() for table in (scores, np.ceil(labels)))
    slope, intercept = fit_network(inputs[:, None], targets, np.ones_like(targets), hidden=0).linear
    network.linear *= slope
    network.output *= slope
    network.linear[-1] += intercept
    return float(slope)


def cross_validate(stage: Stage, features: Floats, labels: Floats, names: list[str]) -> Floats:
    """Each topic's scores from a fit that never saw it, in any run."""
    folds = np.array([names.index(name) % FOLDS for name in names])
    held_out = np.empty_like(labels)
    for fold in range(FOLDS):
        seen = folds != fold
        network = train(stage, features[seen], labels[seen])
        scores = np.array([network(table) for table in features])
        held_out[~seen] = scores[~seen] + (word_offsets(scores[seen], labels[seen]) if stage.offsets else 0)
    return held_out


def describe(scores: Floats, labels: Floats, lengths: Floats) -> str:
    """How good the best 25 words of each length are, on average over the topics."""
    groups = [np.flatnonzero(lengths == length) for length in (4, 5, 6)]
    chosen = np.hstack([group[np.argsort(-scores[:, group])[:, :25]] for group in groups])
    found = np.take_along_axis(labels, chosen, axis=1)
    findable = sum(np.minimum(25, (labels[:, group] == 1).sum(axis=1)) for group in groups)
    recall = np.mean((found == 1).sum(axis=1) / findable)
    return f"recall {recall:.3f} and {np.mean(found > 0):.1%} accepted, on {len(labels)} topics"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("stages", nargs="+", choices=STAGES)
    parser.add_argument("--work", type=Path, default=ROOT / "target/ranking")
    args = parser.parse_args()
    lexicon = [row[0].lower() for row in read_table(ROOT / "words/lexicon/lexicon.tsv")]
    lengths = np.array([len(word) for word in lexicon], np.float32)

    for name in args.stages:
        stage = STAGES[name]
        features = np.concatenate([collect(args.binary, args.work, name, run, len(lexicon)) for run in stage.runs])
        topics = [topic for run in stage.runs for topic in run.topics]
        labels = np.array([[wanted.get(word, 0) for word in lexicon] for _, wanted in topics], np.float32)
        held_out = cross_validate(stage, features, labels, [topic for topic, _ in topics])
        kinds = [(str(run), topic in NARROW) if topic[1] else None for run in stage.runs for topic in run.topics]
        for run_name, is_narrow in dict.fromkeys(filter(None, kinds)):
            rows = [kind == (run_name, is_narrow) for kind in kinds]
            figures = describe(held_out[rows], labels[rows], lengths)
            print(f"{name}, {run_name}{', narrow' if is_narrow else ''}: {figures}", flush=True)
        network = train(stage, features, labels)
        scores = np.array([network(table) for table in features])
        scale = calibrate(network, scores, labels)
        weights = network.as_lists()
        if stage.offsets:
            pairs = zip(lexicon, (scale * word_offsets(scores, labels)).tolist(), strict=True)
            weights["offsets"] = {word.upper(): round(value, 2) for word, value in pairs if abs(value) >= LEAST_OFFSET}
        (RANKERS / f"{name}.json").write_text(json.dumps(weights, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
