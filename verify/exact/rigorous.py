"""Exact rationals where possible, and Arb balls elsewhere. Every verdict rests on this arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any

import numpy as np
from flint import ctx, fmpq

from ..logic.terms import NEGATED
from . import ball_matrices, balls
from .arithmetic import Array, Truth
from .balls import from_fraction
from .boxed import Boxed, boxed, has_missing

_COMPARISONS = {
    "le": np.less_equal,
    "lt": np.less,
    "ge": np.greater_equal,
    "gt": np.greater,
    "eq": np.equal,
    "ne": np.not_equal,
}
_BY_FLINT = 12  # rows, above which a product is worth converting


class Exact(Boxed):
    def __init__(self, precision: int = 128) -> None:
        super().__init__(precision)
        self.encloses_limits, self.leaps = precision > 128, True

    def numbers(self) -> AbstractContextManager:
        return ctx.workprec(self.precision)

    def array(self, rationals: Array) -> Array:
        return rationals

    def number(self, value: int | Fraction) -> Array:
        return boxed(from_fraction(value))

    def function(self, name: str) -> Callable[..., Any]:
        return ball_matrices.FUNCTIONS.get(name) or balls.function(name)

    def holds(self, relation: str, left: Array, right: Array | int = 0) -> Truth:
        """Arb calls a comparison true only if it is so of all the numbers in both balls."""
        right = boxed(fmpq(right)) if isinstance(right, int) else right
        if has_missing(left, right):
            return super().holds(relation, left, right)
        holds = _COMPARISONS[relation](left, right)
        fails = _COMPARISONS[NEGATED[relation]](left, right, where=~holds, out=np.zeros_like(holds))
        self.charge(3 * holds.size)
        return np.where(holds | fails, holds, np.nan)

    def matmul(self, a: Array, b: Array) -> Array:
        is_large = b.ndim == 3 and b.shape[0] > _BY_FLINT
        return self.linear("matrix_product", a, b) if is_large else super().matmul(a, b)

    def trim(self, x: Array) -> Array:
        return self.apply("trim", x)
