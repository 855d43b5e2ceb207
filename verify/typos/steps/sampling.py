"""Whether a step is true at a spread of numbers. Then it is only hard, and an edit that eases it is no repair."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...logic.loose import NOTHING, ONE, ROW, SCALAR, VECTOR, Expr, Relation
from ...readers.loose.letters import is_parameter

_POINTS, _ENOUGH = 120, 12  # the second, of those where it has a value
_ROUNDING = 1e-9
_DIMENSION = 2
_OF_NUMBERS: dict[str, Callable[..., float]] = {
    "pow": math.pow,
    "exp": math.exp,
    "log": math.log,
    "abs": abs,
    "least": lambda *items: min(items),
    "greatest": lambda *items: max(items),
}


def seems_true(step: Relation) -> bool:
    """With constants positive, norms Euclidean, and any part that is no arithmetic as a value of its own."""
    if step.gap.sort != SCALAR:
        return False
    chance, held = np.random.default_rng(0), 0
    for n in range(_POINTS):
        point = _Point(chance, largest=4 * (n % 2))
        with contextlib.suppress(ArithmeticError, ValueError, TypeError), np.errstate(all="raise"):
            low, high = float(point.value(step.low)), float(point.value(step.high))
            excess = abs(low - high) if step.sense == "eq" else low - high
            if excess > _ROUNDING * max(abs(low), abs(high)):
                return False
            held += 1
    return held >= _ENOUGH


class _Point:
    def __init__(self, chance: np.random.Generator, largest: float) -> None:
        """`largest` bounds the logarithm of each value's size."""
        self._chance, self._largest, self._values = chance, largest, dict[Expr, Any]()

    def value(self, expr: Expr) -> Any:
        """A number, or an array for a vector or a row."""
        if expr not in self._values:
            self._values[expr] = self._computed(expr)
        if _is_a_complement(expr) and self._values[expr] < 0:
            raise ValueError("such a constant is meant to be below 1")
        return self._values[expr]

    def _computed(self, expr: Expr) -> Any:
        sorts = {arg.sort for arg in expr.args}
        if expr.value is not None:
            return float(expr.value)
        if expr.op in _OF_NUMBERS and sorts == {SCALAR}:
            return _OF_NUMBERS[expr.op](*map(self.value, expr.args))
        match expr.op if sorts <= {SCALAR, VECTOR, ROW} else "":
            case "add":
                return sum(map(self.value, expr.args))
            case "neg":
                return -self.value(expr.args[0])
            case "div":
                return self.value(expr.args[0]) / self.value(expr.args[1])
            case "transpose":
                return self.value(expr.args[0])
            case "mul" | "dot" if expr.sort in (SCALAR, VECTOR, ROW):
                product: Any = 1.0
                for factor in expr.args:
                    product = np.dot(product, self.value(factor))
                return product
            case "norm" if expr.args[1] is NOTHING or expr.args[1].name == "primal":
                return np.linalg.norm(self.value(expr.args[0]))
        return self._drawn(expr)

    def _drawn(self, expr: Expr) -> Any:
        size = math.exp(self._chance.uniform(-4, self._largest))
        if expr.sort in (VECTOR, ROW):
            return size * self._chance.normal(size=_DIMENSION)
        is_positive = expr.op == "norm" or (expr.op == "sym" and is_parameter(expr.name))
        return size if is_positive or self._chance.random() < 0.5 else -size


def _is_a_complement(expr: Expr) -> bool:
    """As 1 − β is."""
    is_from_one = expr.op == "add" and len(expr.args) == 2 and expr.args[0] is ONE and expr.args[1].op == "neg"
    return is_from_one and expr.sort == SCALAR and all(map(is_parameter, expr.free))
