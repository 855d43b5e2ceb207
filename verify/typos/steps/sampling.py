"""Whether a step is true at a spread of numbers. Then it is only hard, and an edit that eases it is no repair."""

from __future__ import annotations

import contextlib
import math
import random
from collections.abc import Callable

from ...logic.loose import SCALAR, Expr, Relation
from ...readers.loose.letters import is_parameter

_POINTS, _ENOUGH = 120, 12  # the second, of those where it has a value
_ROUNDING = 1e-9
_OPERATIONS: dict[str, Callable[..., float]] = {
    "add": lambda *terms: math.fsum(terms),
    "mul": lambda *factors: math.prod(factors),
    "neg": lambda value: -value,
    "div": lambda above, below: above / below,
    "pow": math.pow,
    "exp": math.exp,
    "log": math.log,
    "abs": abs,
    "least": lambda *items: min(items),
    "greatest": lambda *items: max(items),
}


def seems_true(step: Relation) -> bool:
    """With constants positive, and with any part that is no arithmetic as a number of its own."""
    chance, held = random.Random(0), 0
    for n in range(_POINTS):
        point = _Point(chance, largest=4 * (n % 2))
        with contextlib.suppress(ArithmeticError, ValueError):
            low, high = point.value(step.low), point.value(step.high)
            excess = abs(low - high) if step.sense == "eq" else low - high
            if excess > _ROUNDING * max(abs(low), abs(high)):
                return False
            held += 1
    return held >= _ENOUGH


class _Point:
    def __init__(self, chance: random.Random, largest: float) -> None:
        """`largest` bounds the logarithm of each number's size."""
        self._chance, self._largest, self._drawn = chance, largest, dict[Expr, float]()

    def value(self, expr: Expr) -> float:
        if expr.value is not None:
            return float(expr.value)
        if expr.op in _OPERATIONS and all(arg.sort == SCALAR for arg in expr.args):
            return _OPERATIONS[expr.op](*map(self.value, expr.args))
        if expr not in self._drawn:
            is_positive = expr.op == "norm" or (expr.op == "sym" and is_parameter(expr.name))
            sign = 1 if is_positive else self._chance.choice((1, -1))
            self._drawn[expr] = sign * math.exp(self._chance.uniform(-4, self._largest))
        return self._drawn[expr]
