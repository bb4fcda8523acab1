"""Blends the encoder, the token tables and WordNet's graph into one space of topical meaning."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from vectors_encode import encode
from vectors_math import Matrix, Sparse, average, principal_axes, ridge, sparse, unit
from vectors_terms import FUNCTION_WORDS, Terms, bases, weight
from vectors_tokens import SOURCES, token_vectors
from vectors_wordnet import WordNet

DIMENSIONS = 256
WORKING_DIMENSIONS = 512
LEXICON_SENSES = 4
OTHER_SENSES = 3
GRAPH_SENSES = 6
TOKEN_WEIGHT = 0.5
WHITENING = 0.4
AGREEMENT = 4
# Pointers to a sense's kinds, parts, members, domain and derived words. Its hypernyms only blur it.
NARROWER_OR_RELATED = re.compile(r"~i?|[#%][mps]|[-;]c|[+&\\=]")


@dataclass(frozen=True)
class Space:
    """Unit vectors for every term and for the lexicon's senses, and how many glosses use each term."""

    words: Matrix
    senses: Matrix
    owners: NDArray[np.int64]
    mentions: Matrix


@dataclass(frozen=True)
class Graph:
    """WordNet as matrices: term by synset, synset by term of its gloss, and synset by related synset."""

    numbers: dict[str, int]
    meanings: Sparse
    glosses: Sparse
    related: Sparse


def _graph(terms: Terms, wordnet: WordNet) -> Graph:
    numbers = {key: number for number, key in enumerate(wordnet.synsets)}
    rows = terms.rows()
    meanings = [
        (row, numbers[key], 1 / (1 + rank))
        for row, text in enumerate(terms.texts)
        for rank, key in enumerate(wordnet.plain_senses(text)[:GRAPH_SENSES])
    ]
    glosses, related = [], []
    for number, synset in enumerate(wordnet.synsets.values()):
        words = [word for word in re.findall(r"[a-z]+", synset.gloss.lower()) if word not in FUNCTION_WORDS]
        spans = {*words, *map(" ".join, zip(words, words[1:], strict=False))}
        found = {next((rows[form] for form in (span, *bases(span)) if form in rows), -1) for span in spans}
        glosses += [(number, row, 1.0) for row in sorted(found) if row >= 0]
        related += [(number, numbers[key], 1.0) for kind, key in synset.links if NARROWER_OR_RELATED.fullmatch(kind)]
    size, count = len(terms.texts), len(numbers)
    return Graph(numbers, sparse(meanings, (size, count)), sparse(glosses, (count, size)), sparse(related, (count, count)))


def _centre(rows: Matrix) -> Matrix:
    return unit(rows - rows.mean(axis=0))


def _smooth(blend: Matrix, graph: Graph, rarity: Matrix) -> Matrix:
    """Move each term toward the things that WordNet defines with it: OVEN is in the glosses of BAKE and KILN."""
    brevity = 1 / np.sqrt(np.maximum(graph.glosses.sum(axis=1), 1))
    defined = (graph.meanings @ graph.glosses.multiply(brevity[:, None])).T
    entries = unit(graph.meanings.T @ blend + graph.glosses @ (blend * rarity[:, None] ** 2))
    return _centre(
        blend
        + average(defined, blend, 2)
        + 0.7 * average(graph.glosses.T, entries, 3)
        + 0.2 * average(graph.meanings @ graph.related @ graph.meanings.T, blend, 4),
    )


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
    graph = _graph(terms, wordnet)
    smooth = _smooth(blend, graph, np.array([weight(text) for text in terms.texts], np.float32))
    words = unit(smooth @ principal_axes(smooth, DIMENSIONS, WHITENING))

    owners = np.array([row for row, _, _ in senses if row < entries])
    meanings = unit(glossed[: len(owners)] @ ridge(encoded, words, 3.0))
    return Space(words, meanings, owners, graph.glosses.sum(axis=0))
