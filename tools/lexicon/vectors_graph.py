"""Smooths vectors over WordNet, which turns likeness of meaning into likeness of topic."""

import re
from itertools import pairwise

import numpy as np
from vectors_math import Matrix, Sparse, average, sparse, unit
from vectors_terms import FUNCTION_WORDS, Terms, bases, weight
from vectors_wordnet import WordNet

SENSES = 6
# WordNet's files of nouns that one can see, do or visit. Senses from the others count for `ABSTRACT` as much.
TANGIBLE_FILES = {4, 5, 6, 8, 11, 13, 14, 15, 17, 18, 19, 20, 27, 28}
ABSTRACT = 0.4
# Pointers to a sense's kinds, parts, members, domain and derived words. Its hypernyms only blur it.
NARROWER_OR_RELATED = re.compile(r"~i?|[#%][mps]|[-;]c|[+&\\=]")


def _mentions(sentences: list[str], terms: Terms) -> Sparse:
    rows = terms.rows()
    cells = []
    for number, sentence in enumerate(sentences):
        words = [word for word in re.findall(r"[a-z]+", sentence.lower()) if word not in FUNCTION_WORDS]
        spans = {*words, *map(" ".join, pairwise(words))}
        found = {next((rows[form] for form in (span, *bases(span)) if form in rows), -1) for span in spans}
        cells += [(number, row, 1.0) for row in sorted(found) if row >= 0]
    return sparse(cells, (len(sentences), len(terms.texts)))


class Graph:
    """WordNet as sparse matrices between terms, synsets and sentences."""

    def __init__(self, terms: Terms, wordnet: WordNet) -> None:
        """Find the terms in WordNet's senses, glosses and examples."""
        synsets = wordnet.synsets
        numbers = {key: number for number, key in enumerate(synsets)}
        meanings = [
            (row, numbers[key], (1 if synsets[key].lexfile in TANGIBLE_FILES else ABSTRACT) / (1 + rank))
            for row, text in enumerate(terms.texts)
            for rank, key in enumerate(wordnet.plain_senses(text)[:SENSES])
        ]
        related = [
            (numbers[source], numbers[target], 1.0)
            for source, synset in synsets.items()
            for kind, target in synset.links
            if NARROWER_OR_RELATED.fullmatch(kind)
        ]
        self.meanings = sparse(meanings, (len(terms.texts), len(synsets)))
        self.related = self.meanings @ sparse(related, (len(synsets), len(synsets))) @ self.meanings.T
        self.glosses = _mentions([synset.gloss for synset in synsets.values()], terms)
        self.examples = _mentions([example for synset in synsets.values() for example in synset.examples], terms)
        self.rarity = np.array([weight(text) ** 2 for text in terms.texts], np.float32)

    def smooth(self, rows: Matrix) -> Matrix:
        """Move each term toward its company, above all what is defined with it: OVEN is in the gloss of BAKE."""
        brevity = 1 / np.sqrt(np.maximum(self.glosses.sum(axis=1), 1))
        defined = (self.meanings @ self.glosses.multiply(brevity[:, None])).T
        telling = rows * self.rarity[:, None]
        moved: Matrix = (
            rows
            + average(defined, rows, 2)
            + 0.7 * average(self.glosses.T, unit(self.meanings.T @ rows + self.glosses @ telling), 3)
            + 1.2 * average(self.examples.T, unit(self.examples @ telling), 4)
            + 0.2 * average(self.related, rows, 4)
        )
        return moved
