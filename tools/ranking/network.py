"""The small network that src/generate/source/ranker.rs evaluates, and how to fit one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize  # type: ignore[import-untyped]
from scipy.special import expit  # type: ignore[import-untyped]

Floats = NDArray[np.float32]

WEIGHT_DECAY = 20.0
ITERATIONS = 200


def with_ones(rows: Floats) -> Floats:
    return np.column_stack([rows, np.ones(len(rows), np.float32)])


@dataclass
class Network:
    """Each row of weights ends with its bias."""

    linear: Floats
    hidden: Floats
    output: Floats

    def __call__(self, rows: Floats) -> Floats:
        inputs = with_ones(rows)
        log_odds: Floats = inputs @ self.linear + np.maximum(inputs @ self.hidden.T, 0) @ self.output
        return log_odds

    def as_lists(self) -> dict[str, object]:
        return {name: weights.astype(float).round(5).tolist() for name, weights in vars(self).items()}


def fit_network(rows: Floats, labels: Floats, weights: Floats, hidden: int) -> Network:
    """Minimizes the weighted log loss on standardized inputs, then folds the standardization into the weights."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    inputs = with_ones((rows - mean) / spread)
    width = inputs.shape[1]

    def unpack(flat: NDArray[np.float64]) -> tuple[Floats, Floats]:
        return flat[hidden:].reshape(-1, width).astype(np.float32), flat[:hidden].astype(np.float32)

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        units, output = unpack(flat)
        sums = inputs @ units.T
        active = np.maximum(sums[:, 1:], 0)
        log_odds = sums[:, 0] + active @ output
        error = weights * (expit(log_odds) - labels)
        back = np.column_stack([error, (active > 0) * np.outer(error, output)])
        gradient = np.concatenate([error @ active, (back.T @ inputs).ravel()])
        value = np.sum(weights * (np.logaddexp(0, log_odds) - labels * log_odds), dtype=np.float64)
        return float(value + WEIGHT_DECAY * flat @ flat / 2), gradient + WEIGHT_DECAY * flat

    start = np.random.default_rng(0).normal(0, 0.1, hidden + (hidden + 1) * width)
    units, output = unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}).x)
    units[:, :-1] /= spread
    units[:, -1] -= units[:, :-1] @ mean
    return Network(units[0], units[1:], output)
