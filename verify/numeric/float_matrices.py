"""Functions of a stack of float matrices, with the batch first. Where there is no value, they give NaN."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..exact.arithmetic import Array

_NOISE = 1e-14  # of an eigenvalue, relative to the largest


def _if_regular(matrices: Array, compute: Callable[[Array], Array]) -> Array:
    """LAPACK gives up on the whole stack when one matrix is singular, so those are set aside."""
    singular = np.linalg.slogdet(matrices).sign == 0
    result = compute(np.where(singular[:, None, None], np.eye(matrices.shape[1]), matrices))
    return np.where(singular[:, None, None], np.nan, result)


def _expm(matrices: Array) -> Array:
    from scipy.linalg import expm

    return expm(matrices)


def _singular_values(matrices: Array) -> Array:
    values = np.linalg.svd(matrices, compute_uv=False)
    return np.pad(values, ((0, 0), (0, matrices.shape[1] - values.shape[1])))


def _eigenvalues(matrices: Array) -> Array:
    values = np.linalg.eigvals(matrices)
    return np.where((values.imag == 0).all(axis=1, keepdims=True), -np.sort(-values.real), np.nan)


def _symmetric_part(matrices: Array) -> Array:
    return matrices / 2 + matrices.swapaxes(1, 2) / 2


def _of_symmetric(matrices: Array, function: Callable[[Array], Array]) -> Array:
    values, axes = np.linalg.eigh(_symmetric_part(matrices))
    values = np.where(np.abs(values) < _NOISE * np.abs(values).max(axis=1, keepdims=True), 0.0, values)
    return (axes * function(values)[:, None, :]) @ axes.swapaxes(1, 2)


FUNCTIONS: dict[str, Callable[..., Array]] = {
    "solve": lambda a, b: _if_regular(a, lambda regular: np.linalg.solve(regular, b[..., None]))[..., 0],
    "inverse": lambda a: _if_regular(a, np.linalg.inv),
    "det": np.linalg.det,
    "rank": lambda a: np.linalg.matrix_rank(a).astype(float),
    "expm": _expm,
    "singular_values": _singular_values,
    "eigenvalues": _eigenvalues,
    "symmetric_eigenvalues": lambda a: np.linalg.eigvalsh(_symmetric_part(a))[:, ::-1],
    "symmetric_power": lambda a, exponent: _of_symmetric(a, lambda values: values ** exponent[:, None]),
    "symmetric_log": lambda a: _of_symmetric(a, np.log),
}
