"""Difficulty: the age at which a word is learned, from model-labelled ages and a regression fitted to them."""

import re
import sys

import numpy as np
from forms import Forms
from scipy.stats import spearmanr  # type: ignore[import-untyped]
from sklearn.ensemble import HistGradientBoostingRegressor  # type: ignore[import-untyped]
from sklearn.linear_model import Ridge  # type: ignore[import-untyped]
from sklearn.model_selection import KFold, cross_val_predict  # type: ignore[import-untyped]
from sources import UNLISTED, american, dale_chall, labelled, zipf
from vectors_encode import encode
from vectors_math import Matrix

YOUNGEST, OLDEST = 3, 17
"""The ages that difficulties 0 and 1 stand for."""
LABEL_WEIGHT = 0.75
"""A label's share of a labelled word's age. The regression has the rest, which evens out a careless label."""
RIDGE_PENALTY = 2.0
FOLDS = KFold(5, shuffle=True, random_state=0)


def labelled_ages() -> dict[str, int]:
    """Read labels/ages.txt."""
    ages, age = {}, 0
    for item in labelled("labels/ages.txt"):
        if item.isdigit():
            age = int(item)
        else:
            ages[item] = age
    return ages


def features(words: list[str], forms: Forms) -> Matrix:
    """Describe how common, how long and how widely used each word is."""
    easy = dale_chall()
    rows = [
        [
            zipf(word),
            max(zipf(word + ending) for ending in ("s", "d", "ed", "ing")),
            american().get(word, UNLISTED) / UNLISTED,
            word in easy,
            len(word),
            len(re.findall("[aeiouy]+", word)),
            np.log1p(len(forms.wordnet.senses.get(word, []))),
            *(part in forms.parts(word) for part in "nvar"),
        ]
        for word in words
    ]
    return np.array(rows, np.float32)


def difficulties(words: list[str], forms: Forms) -> dict[str, float]:
    """Score each word from 0 to 1."""
    labels = labelled_ages()
    rows = [row for row, word in enumerate(words) if word in labels]
    ages = np.array([labels[words[row]] for row in rows])
    plain = features(words, forms)
    # A linear fit reads the 384 dimensions of meaning well; trees then combine its guess with the plain features.
    full = np.hstack([plain, encode(words)])
    ridge = Ridge(RIDGE_PENALTY)
    guesses = ridge.fit(full[rows], ages).predict(full)
    guesses[rows] = cross_val_predict(ridge, full[rows], ages, cv=FOLDS)
    stacked = np.column_stack([plain, guesses])
    trees = HistGradientBoostingRegressor(max_depth=4, learning_rate=0.06, random_state=0)
    fitted = trees.fit(stacked[rows], ages).predict(stacked)
    held_out = cross_val_predict(trees, stacked[rows], ages, cv=FOLDS)
    sys.stderr.write(f"ages: {len(rows)} labels, held-out Spearman {spearmanr(held_out, ages).statistic:.3f}\n")
    fitted[rows] = LABEL_WEIGHT * ages + (1 - LABEL_WEIGHT) * held_out
    return dict(zip(words, np.clip((fitted - YOUNGEST) / (OLDEST - YOUNGEST), 0, 1).tolist(), strict=True))
