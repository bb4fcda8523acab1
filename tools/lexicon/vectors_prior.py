"""Fits how likely each word is to belong in a topic's list, whatever the topic: OTTER often, ABATE seldom.

Only every other labelled topic is fitted, so the rest give an honest figure.
"""

import logging
import re
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]
from vectors_math import Matrix, unit
from vectors_space import Space
from vectors_terms import FUNCTION_WORDS, MAX_PHRASE_WORDS, Terms, bases, weight
from vectors_wordnet import WordNet
from wordfreq import zipf_frequency

LENGTHS = (4, 5, 6)
PER_LENGTH = 25
CANDIDATES = 400
AXES = 48
NEIGHBOURS = 15
LEXICOGRAPHER_FILES = 45
# Brings the cosines to the size of the other features, which the fit penalizes alike.
COSINE_SCALE = 10

log = logging.getLogger(__name__)


def read_topic(topic: str, rows: dict[str, int], words: Matrix) -> Matrix:
    """Embed a topic as `of_topic` in src/lexicon/vectors/mod.rs does, with fewer stop words."""
    rest = re.findall(r"[a-z0-9]+", topic.lower())
    total = np.zeros(words.shape[1])
    while rest:
        spans = [" ".join(rest[:size]) for size in range(MAX_PHRASE_WORDS, 0, -1)]
        found = next((form for span in spans for form in (span, *bases(span)) if form in rows), rest[0])
        if found in rows and found not in FUNCTION_WORDS:
            total += weight(found) * words[rows[found]]
        rest = rest[found.count(" ") + 1 :]
    return unit(total)


def similarities(queries: Matrix, space: Space, entries: int) -> tuple[Matrix, Matrix]:
    """Compare each query with the lexicon's words and with their best senses, as src/lexicon/vectors/mod.rs does."""
    word = queries @ space.words[:entries].T
    sense = word.copy()
    np.maximum.at(sense.T, space.owners, space.senses @ queries.T)
    return word, sense


def recall(scores: Matrix, lexicon: list[str], lists: list[set[str]]) -> Matrix:
    """Give each topic's share of its list among the best 25 words of each length, out of the most they could hold."""
    words = np.array(lexicon)
    groups = [np.flatnonzero(np.char.str_len(words) == length) for length in LENGTHS]
    shares = []
    for row, wanted in zip(scores, lists, strict=True):
        chosen = {word for group in groups for word in words[group[np.argsort(-row[group])[:PER_LENGTH]]]}
        most = sum(min(PER_LENGTH, sum(len(word) == length for word in wanted)) for length in LENGTHS)
        shares.append(len(chosen & wanted) / most)
    return np.array(shares)


def _traits(space: Space, lexicon: list[str], wordnet: WordNet) -> Matrix:
    words = space.words[: len(lexicon)]
    zipf = np.array([zipf_frequency(word, "en") for word in lexicon])
    # A word in a crowded part of the space is near to many topics by chance.
    crowding = np.sort(words @ space.words[::12].T, axis=1)[:, -NEIGHBOURS:].mean(axis=1)
    kinds = np.zeros((len(lexicon), LEXICOGRAPHER_FILES))
    for row, word in enumerate(lexicon):
        for rank, key in enumerate(wordnet.plain_senses(word)[:3]):
            kinds[row, wordnet.synsets[key].lexfile] += 0.3 / (1 + rank)
    mentions = np.log1p(space.mentions[: len(lexicon)])
    traits = np.column_stack([COSINE_SCALE * crowding, zipf, zipf**2, mentions, kinds, 2 * words[:, :AXES]])
    centred: Matrix = traits - traits.mean(axis=0)
    return centred


def fit(space: Space, terms: Terms, lexicon: list[str], wordnet: WordNet, topics: Path) -> Matrix:
    """Give each lexicon word's prior, in units of cosine, and log the recall that it leads to."""
    labelled = [line.split("\t") for line in topics.read_text(encoding="utf-8").splitlines()[1:]]
    lists = [set(words.split()) for _, words, _ in labelled]
    rows = terms.rows()
    queries = np.array([read_topic(topic, rows, space.words) for topic, _, _ in labelled])
    word, sense = similarities(queries, space, len(lexicon))
    nearness = (word + sense) / 2
    traits = _traits(space, lexicon, wordnet)

    features: list[Matrix] = []
    labels: list[bool] = []
    for near, wanted in zip(nearness[::2], lists[::2], strict=True):
        best = np.argsort(-near)[:CANDIDATES]
        features.append(np.column_stack([COSINE_SCALE * near[best], traits[best]]))
        labels += [lexicon[row] in wanted for row in best]
    weights = LogisticRegression(C=0.3, solver="newton-cholesky").fit(np.vstack(features), labels).coef_[0]
    prior: Matrix = traits @ weights[1:] / (COSINE_SCALE * weights[0])

    for name, scores in (("word", word), ("word and sense", nearness), ("with the prior", nearness + prior)):
        shares = recall(scores, lexicon, lists)
        log.info("recall, %s: %.3f on fitted topics, %.3f on the others", name, shares[::2].mean(), shares[1::2].mean())
    return prior
