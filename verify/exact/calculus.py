"""Derivatives. Each formula is defined only where the function is differentiable.

So a proof that the derivative is defined on an interval is a proof of differentiability there.
"""

from __future__ import annotations

from collections.abc import Callable

from ..logic.terms import ONE, ZERO, Term, add, in_other_words, mul, num, op, rational
from .algebra import Rejected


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
        if part.operator.derivative:
            return part.operator.derivative(args[0], part) * d(args[0])
        raise Rejected(f"{part.op} has no derivative here")

    return d(term)


def continuity(term: Term, name: str) -> list[Term]:
    """Whatever `derivative` accepts is continuous on its domain, but for a power whose base reaches 0."""
    return [op("gt", part.args[0], ZERO) for part in term.walk() if part.op == "pow" and name in part.args[1].free]
