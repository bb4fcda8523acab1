"""The small network that src/generate/ranking/ranker.rs evaluates: how to read, write and fit one."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize  # type: ignore[import-untyped]
from scipy.special import expit  # type: ignore[import-untyped]

Floats = NDArray[np.float32]

OUTPUTS = ["fits", "wrong"]
ITERATIONS = 150


def with_ones(rows: Floats) -> Floats:
    return np.column_stack([rows, np.ones(len(rows), np.float32)])


@dataclass
class Network:
    """A linear part beside one layer of rectified units."""

    features: list[str]
    first: Floats
    """A row for each feature and one for the bias. A column for each output, then one for each unit."""
    second: Floats
    """A row for each unit, and a column for each output."""

    def __call__(self, rows: Floats) -> Floats:
        """Give each row's chance of plainly belonging, and of being wrong."""
        sums = with_ones(rows) @ self.first
        chances: Floats = expit(sums[:, :2] + np.maximum(sums[:, 2:], 0) @ self.second)
        return chances

    @staticmethod
    def read(path: Path) -> "Network":
        rows = [line.split("\t") for line in path.read_text().splitlines()[1:]]
        weights = {row[0]: np.array(row[1:], np.float32) for row in rows}
        features = [name for name in weights if not name.startswith("(")]
        first = np.array([weights[name] for name in [*features, "(bias)"]])
        nothing = np.zeros(first.shape[1], np.float32)
        return Network(features, first, np.array([weights.get(f"(to {name})", nothing)[2:] for name in OUTPUTS]).T)

    def write(self, path: Path) -> None:
        rows = list(zip([*self.features, "(bias)"], self.first, strict=True))
        rows += [(f"(to {name})", np.append([0, 0], self.second[:, index])) for index, name in enumerate(OUTPUTS)]
        header = ["input", *OUTPUTS, *(f"unit {unit + 1}" for unit in range(len(self.second)))]
        lines = [header, *([name, *(f"{weight:.4f}" for weight in weights)] for name, weights in rows)]
        path.write_text("".join("\t".join(line) + "\n" for line in lines))


def fit(features: list[str], rows: Floats, targets: Floats, weights: Floats, units: int, decay: float) -> Network:
    """Minimize the weighted log loss on standardized inputs, then fold the standardization into the weights."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    inputs = with_ones((rows - mean) / spread)

    def unpack(flat: NDArray[np.float64]) -> tuple[Floats, Floats]:
        single = flat.astype(np.float32)
        return single[2 * units :].reshape(-1, units + 2), single[: 2 * units].reshape(-1, 2)

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        first, second = unpack(flat)
        sums = inputs @ first
        active = np.maximum(sums[:, 2:], 0)
        log_odds = sums[:, :2] + active @ second
        error = weights[:, None] * (expit(log_odds) - targets)
        back = np.column_stack([error, (active > 0) * (error @ second.T)])
        gradient = np.concatenate([(active.T @ error).ravel(), (inputs.T @ back).ravel()])
        value = np.sum(weights[:, None] * (np.logaddexp(0, log_odds) - targets * log_odds), dtype=np.float64)
        return float(value + decay * flat @ flat / 2), gradient + decay * flat

    start = np.random.default_rng(0).normal(0, 0.1, 2 * units + (units + 2) * inputs.shape[1])
    first, second = unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}).x)
    first[:-1] /= spread[:, None]
    first[-1] -= mean @ first[:-1]
    return Network(features, first, second)
