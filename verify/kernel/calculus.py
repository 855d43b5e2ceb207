"""Derivatives. Each formula is defined only where the function is differentiable.

So a proof that the derivative is defined on an interval is a proof of differentiability there.
"""

from __future__ import annotations

from collections.abc import Callable

from ..language.terms import ONE, PI, TWO, ZERO, Term, add, mul, num, op, rational
from .algebra import Rejected, in_other_words

_OUTER: dict[str, Callable[[Term, Term], Term]] = {
    "neg": lambda x, y: -ONE,
    "exp": lambda x, y: y,
    "log": lambda x, y: ONE / x,
    "sqrt": lambda x, y: ONE / (TWO * y),
    "abs": lambda x, y: x / y,
    "sin": lambda x, y: op("cos", x),
    "cos": lambda x, y: -op("sin", x),
    "atan": lambda x, y: ONE / (ONE + x**2),
    "asin": lambda x, y: ONE / op("sqrt", ONE - x**2),
    "acos": lambda x, y: -ONE / op("sqrt", ONE - x**2),
    "asinh": lambda x, y: ONE / op("sqrt", ONE + x**2),
    "acosh": lambda x, y: ONE / op("sqrt", x**2 - 1),
    "erf": lambda x, y: TWO * op("exp", -(x**2)) / op("sqrt", PI),
    "W": lambda x, y: ONE / (op("exp", y) * (ONE + y)),
    "Wm1": lambda x, y: ONE / (op("exp", y) * (ONE + y)),
}


def derivative(term: Term, name: str, other: Callable[[Term], Term | None] = lambda _: None) -> Term:
    """`other` may give the derivatives of operations on vectors."""

    def d(part: Term) -> Term:
        if name not in part.free:
            return ZERO
        if part.op == "sym":
            return ONE
        args = part.args
        moving = [n for n, arg in enumerate(args) if name in arg.free]
        if (known := other(part)) is not None:
            return known
        if (spelt := in_other_words(part)) is not None:
            return d(spelt)
        match part.op:
            case "add":
                return add(*(d(args[n]) for n in moving))
            case "mul":
                return add(*(mul(*args[:n], d(args[n]), *args[n + 1 :]) for n in moving))
            case "div":
                through_top = [d(args[0]) / args[1]] if 0 in moving else []
                return add(*through_top, *([-(args[0] * d(args[1]) / args[1] ** 2)] if 1 in moving else []))
            case "pow" if moving == [0]:
                n = rational(args[1])
                if n is not None and n.denominator == 1 and n >= 1:
                    return mul(args[1], ONE if n == 1 else args[0] ** num(n - 1), d(args[0]))
                return mul(args[1], part / args[0], d(args[0]))
            case "pow":
                return part * d(args[1] * op("log", args[0]))
            case function if function in _OUTER:
                return _OUTER[function](args[0], part) * d(args[0])
        raise Rejected(f"{part.op} has no derivative here")

    return d(term)


def continuity(term: Term, name: str) -> list[Term]:
    """Whatever `derivative` accepts is continuous on its domain, but for a power whose base reaches 0."""
    return [op("gt", part.args[0], ZERO) for part in term.walk() if part.op == "pow" and name in part.args[1].free]
