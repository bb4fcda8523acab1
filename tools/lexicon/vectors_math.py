"""The linear algebra that the vector tools share."""

from typing import Any, TypeAlias

import numpy as np
import scipy.sparse  # type: ignore[import-untyped]
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.floating[Any]]
Sparse: TypeAlias = scipy.sparse.csr_array


def unit(rows: Matrix) -> Matrix:
    """Scale each row to length one, leaving zero rows alone."""
    scaled: Matrix = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled.astype(np.float32)


def ridge(inputs: Matrix, outputs: Matrix, penalty: float) -> Matrix:
    """Fit the linear map from `inputs` to `outputs`."""
    return np.linalg.solve(inputs.T @ inputs + penalty * np.eye(inputs.shape[1], dtype=np.float32), inputs.T @ outputs)


def principal_axes(centred: Matrix, count: int, whitening: float = 0.0) -> Matrix:
    """Give the top principal axes as columns; a `whitening` of 1 would make their variances equal."""
    variances, axes = np.linalg.eigh(centred.T @ centred)
    scaled: Matrix = axes[:, ::-1][:, :count] * variances[::-1][:count] ** (-whitening / 2)
    return scaled


def sparse(cells: list[tuple[int, int, float]], shape: tuple[int, int]) -> Sparse:
    """Build a matrix from (row, column, value) cells."""
    rows, columns, values = zip(*cells, strict=True)
    return scipy.sparse.csr_array((np.array(values, np.float32), (rows, columns)), shape=shape)


def average(weights: Sparse, rows: Matrix, damping: float) -> Matrix:
    """Take weighted means of `rows`, shrunk as if each had `damping` more weight on zero."""
    means: Matrix = (weights @ rows) / (weights.sum(axis=1)[:, None] + np.float32(damping))
    return means
