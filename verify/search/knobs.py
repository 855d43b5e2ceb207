"""Values for knobs: from uniform genes in bulk, as exact simple numbers, and from Hypothesis."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq

from ..exact.arithmetic import Array

_EDGE = 0.07  # the share of a gene's range that lands exactly on a corner
_SIZES = [fmpq(*pair) for pair in (
    (1, 1), (2, 1), (1, 2), (3, 1), (4, 1), (1, 3), (1, 4), (3, 2), (10, 1), (1, 10), (2, 3), (5, 1), (3, 4),
    (9, 1), (100, 1), (1, 100), (1, 5), (6, 1), (7, 1), (8, 1),
)]  # fmt: skip
_SIGNED = [fmpq(0), *(sign * size for size in _SIZES for sign in (1, -1))]
_UNIT = [fmpq(0), *(size for size in _SIZES if size <= 1), fmpq(9, 10)]
# Simplest first.
SIMPLE = {
    "positive": _SIZES,
    "gap": [fmpq(0), *_SIZES],
    "real": _SIGNED,
    "coordinate": _SIGNED[:13],
    "fraction": _UNIT,
    "uniform": _UNIT,
}


def from_genes(kinds: Array, genes: Array, decades: Array | float) -> Array:
    """Floats for genes in [0, 1]. Sizes spread evenly over ± so many `decades`, and corners have room."""
    values, rate = np.empty_like(genes), np.log(10) * decades
    for kind, rows in _rows_by_kind(tuple(kinds.tolist())).items():
        u = genes[rows]
        if kind == "uniform":
            values[rows] = u
        elif kind == "positive":
            values[rows] = np.exp(rate * (2 * u - 1))
        elif kind == "gap":
            values[rows] = _from_zero((u - _EDGE) / (1 - _EDGE), rate)
        elif kind == "fraction":
            inner = np.clip((u - 0.5) / (0.5 - _EDGE), -1, 1)
            to_end = np.expm1(rate * (1 - np.abs(inner))) / (2 * np.expm1(rate))
            values[rows] = np.abs((inner >= 0) - to_end)  # `np.where` is slow on a random condition
        else:
            reach = rate if kind == "real" else np.minimum(rate, 2 + rate / 6) / 2
            values[rows] = np.sign(u - 0.5) * _from_zero((np.abs(2 * u - 1) - _EDGE / 2) / (1 - _EDGE / 2), reach)
    return values


@lru_cache(maxsize=256)
def _rows_by_kind(kinds: tuple[str, ...]) -> dict[str, Array]:
    return {kind: np.flatnonzero(np.array(kinds) == kind) for kind in dict.fromkeys(kinds)}


def _from_zero(u: Array, rate: Array | float) -> Array:
    """It overwrites `u`."""
    np.maximum(u, 0, out=u)
    u *= 2 * rate
    np.expm1(u, out=u)
    u *= np.exp(-rate)
    return u


def rounded(value: float, digits: int) -> fmpq:
    """A short decimal. Next to 1, the distance from 1 is what is rounded."""
    if not value or not math.isfinite(value):
        return fmpq(0)
    if 0.99 < value < 1:
        return 1 - rounded(1 - value, digits)
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return int(mantissa.replace(".", "")) * fmpq(10) ** (int(exponent) - digits + 1)


def exactly(values: Array, digits: int) -> Array:
    return np.frompyfunc(lambda value: rounded(value, digits), 1, 1)(values)


def simplest_near(value: fmpq, tolerance: fmpq) -> fmpq:
    """The first continued-fraction convergent within a relative `tolerance`."""
    p, q, before_p, before_q, rest = 1, 0, 0, 1, abs(value)
    while True:
        whole = rest.floor()
        p, q, before_p, before_q = whole * p + before_p, whole * q + before_q, p, q
        if abs(fmpq(p, q) - abs(value)) <= tolerance * abs(value):
            return fmpq(p, q) if value > 0 else -fmpq(p, q)
        rest = 1 / (rest - whole)


def scaled(kind: str, size: fmpq, flip: bool) -> fmpq:
    """A knob's value at a positive `size`: either sign for a real, and from either end for a fraction."""
    if kind in ("fraction", "uniform"):
        share = min(size, 1 / size)
        return 1 - share if flip else share
    return -size if flip and kind in ("real", "coordinate") else size


def as_columns(points: Sequence[Sequence[Any]], knobs: int) -> Array:
    values = np.empty((len(points), knobs), dtype=object)
    values[:] = points
    return values.T


def strategy(kinds: Iterable[str], decades: int = 12) -> Any:
    """A Hypothesis strategy for one exact value of each knob."""
    from hypothesis import strategies as st

    # Hypothesis mixes in constants of 100 or more from whichever modules are loaded. Below that, a seed
    # fixes the draws.
    def knob(kind: str) -> Any:
        reach = 2 if kind == "coordinate" else decades
        size = st.builds(lambda m, e: fmpq(m, 10) * fmpq(10) ** e, st.integers(10, 99), st.integers(-reach, reach - 1))
        return st.sampled_from(SIMPLE[kind]) | st.builds(scaled, st.just(kind), size, st.booleans())

    of_kind = {kind: knob(kind) for kind in SIMPLE}
    return st.tuples(*(of_kind[kind] for kind in kinds))
