"""float64 batches: fast, and trusted with nothing."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable
from contextlib import AbstractContextManager
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np

from ..exact.arithmetic import Arithmetic, Array, Truth, to_float
from ..logic.records import OPERATORS
from . import float_matrices

# Irregular multiples of the rounding unit, so that the errors of two operations do not cancel.
_BLURS = np.array([3, -5, 7, -2, 4, -7, 2, 6, -3, 5, -6]) * 2.0**-52
_CLIPPING = OPERATORS["max"].cost


def _special() -> Any:
    import scipy.special  # slow to import, and most claims do without

    return scipy.special


def _nth_root(x: Array, n: Array) -> Array:
    return np.where((x < 0) & (n % 2 == 1), -(np.abs(x) ** (1 / n)), x ** (1 / n))


def _binomial(n: Array, k: Array) -> Array:
    """scipy has no value at a negative integer n."""
    if not (n < 0).any():
        return _special().binom(n, k)
    return np.where(n < 0, (-1.0) ** k * _special().binom(k - n - 1, k), _special().binom(n, k))


_FUNCTIONS: dict[str, Callable[..., Array]] = {
    "e": lambda _: np.array([np.e]),
    "pi": lambda _: np.array([np.pi]),
    "div": lambda a, b: a / (np.where(is_zero, np.nan, b) if np.count_nonzero(is_zero := b == 0) else b),
    "min": np.minimum,
    "max": np.maximum,
    "root_of_square": np.sqrt,
    "nth_root": _nth_root,
    "log_base": lambda x, base: np.log2(x) / np.log2(base),
    "softplus": lambda x: np.logaddexp(0, x),
    "rounded": lambda x: x,
    "rational_above": lambda x: x,
    "midpoint": lambda x: x,
    "widen": lambda x, radius: np.where(radius <= 1e-7 * np.abs(x).max(axis=0), x, np.nan),
    "gamma": lambda x: _special().gamma(x),
    "factorial": lambda x: _special().gamma(np.where(x < 0, np.nan, x + 1)),
    "binomial": _binomial,
    "chi2_tail": lambda p, x: _special().chdtrc(p, np.maximum(x, 0)),
    "f_tail": lambda a, b, x: _special().fdtrc(a, b, np.maximum(x, 0)),
}


@cache
def _function(name: str) -> tuple[Callable[..., Array], int]:
    """Code of our own, or else numpy's or scipy's, and the cost of one value."""
    operator = OPERATORS.get(name)
    cost, library = (operator.cost, operator.library or name) if operator else (2, name)
    if own := _FUNCTIONS.get(name) or getattr(np, library, None):
        return own, cost
    special, branch = getattr(_special(), library), operator.branch if operator else ()

    def real_part(x: Array) -> Array:
        value = special(x, *branch)
        return np.where(value.imag == 0, value.real, np.nan)

    return real_part, cost


@lru_cache(maxsize=64)
def _blurs_of(rough: bytes) -> list[Array]:
    return list(1 + np.outer(_BLURS, np.frombuffer(rough, dtype=bool)))


class Floats(Arithmetic):
    """Columns marked `rough` are computed with extra rounding. Beside a plain copy, they show its error."""

    rounds = True

    def __init__(self, rough: Array | None = None, tolerance: float = 1e-7) -> None:
        super().__init__()
        self.rough = rough
        self.tolerance: Array = tolerance if rough is None else tolerance * np.where(rough, 30.0, 1.0)
        self._blurs = itertools.cycle(() if rough is None else _blurs_of(rough.tobytes()))

    def active(self) -> AbstractContextManager:
        return np.errstate(all="ignore")

    def array(self, rationals: Array) -> Array:
        return np.vectorize(to_float, otypes=[float])(rationals)

    def number(self, value: int | Fraction) -> Array:
        return np.array([to_float(value)])

    def apply(self, function: str, *args: Array) -> Array:
        compute, cost = _function(function)
        result = compute(*args)
        self.charge(result.size * cost)
        return result

    def clip(self, x: Array, low: Array | None, high: Array | None) -> Array:
        """Each gradient of a piecewise function takes several, so they skip the lookup."""
        if low is not None:
            x = np.maximum(x, low)
            self.charge(x.size * _CLIPPING)
        if high is not None:
            x = np.minimum(x, high)
            self.charge(x.size * _CLIPPING)
        return x

    def sign(self, x: Array) -> Array:
        return np.sign(x)

    def holds(self, relation: str, left: Array, right: Array | int = 0) -> Truth:
        gap = left - right
        return np.where(np.isnan(gap), np.nan, getattr(operator, relation)(gap, 0))

    def floats(self, x: Array) -> Array:
        return x

    def integers(self, x: Array) -> Array:
        rounded = np.rint(x)
        if not np.count_nonzero(x - rounded != 0):
            return rounded
        return np.where(np.abs(x - rounded) <= 1e-9 * np.abs(x), rounded, np.nan)

    def only_integer(self, x: Array) -> int | None:
        return int(value) if x.shape == (1,) and (value := x.item()).is_integer() else super().only_integer(x)

    def near(self, centre: Array, radius: Array | None = None) -> Array:
        return centre

    def missing(self, undefined: bool) -> Array:
        return np.array([np.nan])

    def blur(self, x: Array) -> Array:
        if self.rough is None or x.shape[-1] == 1:
            return x
        blur = next(self._blurs)
        return x * (blur if len(blur) == x.shape[-1] else np.tile(blur, x.shape[-1] // len(blur)))

    def linear(self, operation: str, *args: Array) -> Array:
        batch = max(arg.shape[-1] for arg in args)
        matrix, *rest = (np.moveaxis(np.broadcast_to(a, (*a.shape[:-1], batch)), -1, 0) for a in args)
        size = matrix.shape[1]
        self.charge(batch * (200 + 15 * size**2) * (1 if operation in ("solve", "det", "inverse") else 12))
        bad = ~np.isfinite(matrix).all(axis=(1, 2))  # LAPACK would give up on the whole batch
        result = float_matrices.FUNCTIONS[operation](
            np.where(bad[:, None, None], np.eye(*matrix.shape[1:]), matrix), *rest
        )
        return np.where(bad, np.nan, np.moveaxis(result, 0, -1))
