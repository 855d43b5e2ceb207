"""The value of a loose expression that has only numbers, e and π."""

from __future__ import annotations

from math import prod

from flint import arb

from ...logic.loose import SCALAR, Expr
from ..algebra import Rejected, require

NAMED = frozenset(("e", r"\pi"))


def enclosure(expr: Expr) -> arb:
    """Of a normal form. Where it has no value, every comparison with the result is false."""
    require(expr.sort == SCALAR, "it is no number")
    if (value := expr.value) is not None:
        return arb(value.numerator) / value.denominator
    if expr.op == "sym" and expr.name in NAMED:
        return arb.const_e() if expr.name == "e" else arb.pi()
    args = list(map(enclosure, expr.args))
    match expr.op:
        case "add" | "group":
            return sum(args, arb(0))
        case "mul":
            return prod(args, start=arb(1))
        case "pow":
            return args[0] ** args[1]
        case "exp":
            return args[0].exp()
        case "log":
            return args[0].log()
    raise Rejected("it is no constant")
