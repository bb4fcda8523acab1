"""Blends the encoder, the token tables and WordNet's graph into one space of topical meaning."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from vectors_encode import encode
from vectors_graph import Graph
from vectors_math import Matrix, principal_axes, ridge, sparse, unit
from vectors_terms import Terms
from vectors_tokens import SOURCES, token_vectors
from vectors_wordnet import WordNet

DIMENSIONS = 256
WORKING_DIMENSIONS = 512
LEXICON_SENSES = 4
OTHER_SENSES = 3
TOKEN_WEIGHT = 0.5
WHITENING = 0.4
AGREEMENT = 4
SECOND_PASS = 0.3


@dataclass(frozen=True)
class Space:
    """Unit vectors for every term and for the lexicon's senses, and how many glosses use each term."""

    words: Matrix
    senses: Matrix
    owners: NDArray[np.int64]
    mentions: Matrix


def _centre(rows: Matrix) -> Matrix:
    return unit(rows - rows.mean(axis=0))


def build(terms: Terms, entries: int, wordnet: WordNet) -> Space:
    """Embed the terms, of which the first `entries` are the lexicon's."""
    senses = [
        (row, rank, key)
        for row, text in enumerate(terms.texts)
        for rank, key in enumerate(wordnet.plain_senses(text)[: LEXICON_SENSES if row < entries else OTHER_SENSES])
    ]
    spelled = _centre(encode(terms.texts))
    glossed = _centre(encode([wordnet.text(terms.texts[row], key) for row, _, key in senses]))
    # WordNet's order is often arbitrary, so a sense also counts for more when the bare term suggests it.
    cells = [
        (row, at, np.exp(AGREEMENT * spelled[row] @ glossed[at]) / (1 + rank) ** 0.7)
        for at, (row, rank, _) in enumerate(senses)
    ]
    defined = unit(sparse(cells, (len(spelled), len(senses))) @ glossed)
    defined = np.where(defined.any(axis=1, keepdims=True), defined, spelled)
    encoded = unit(spelled + defined)

    both = np.hstack([spelled, defined])
    blend = _centre(np.hstack([encoded, *(TOKEN_WEIGHT * token_vectors(s, terms.texts, both) for s in SOURCES)]))
    blend = unit(blend @ principal_axes(blend, WORKING_DIMENSIONS))
    graph = Graph(terms, wordnet)
    smooth = _centre(graph.smooth(blend))
    smooth = _centre(smooth + SECOND_PASS * _centre(graph.smooth(smooth)))
    words = unit(smooth @ principal_axes(smooth, DIMENSIONS, WHITENING))

    owners = np.array([row for row, _, _ in senses if row < entries])
    meanings = unit(glossed[: len(owners)] @ ridge(encoded, words, 3.0))
    return Space(words, meanings, owners, graph.glosses.sum(axis=0))
