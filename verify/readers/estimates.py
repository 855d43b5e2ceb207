"""Rough values of drafts, for choosing a convention or refusing a huge constant. No verdict rests on them."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping

from ..logic.terms import RELATIONS, Term, in_other_words

_OWN: dict[str, Callable[..., float]] = {
    "e": lambda: math.e,
    "pi": lambda: math.pi,
    "neg": operator.neg,
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: math.prod(xs),
    "times": operator.mul,
    "div": operator.truediv,
    "abs": abs,
    "min": min,
    "max": max,
    "nth_root": lambda x, n: math.copysign(abs(x) ** (1 / n), x) if n % 2 == 1 else math.pow(x, 1 / n),
    "factorial": lambda x: math.gamma(x + 1),
    "and": lambda *xs: all(xs),
    "or": lambda *xs: any(xs),
    **{relation: getattr(operator, relation) for relation in RELATIONS},
}


def estimate(term: Term, point: Mapping[str, float]) -> float | None:
    """NaN where it has no value, and None where that cannot be told. A relation is 1 or 0."""
    if term.op in ("num", "sym"):
        return point.get(term.name) if term.op == "sym" else float(term.value if term.value < 10**308 else 10**308)
    if (spelt := in_other_words(term)) is not None:
        return estimate(spelt, point)
    compute = _OWN.get(term.op) or (getattr(math, term.op, None) if term.operator.entrywise else None)
    values = [estimate(arg, point) for arg in term.args] if compute else [None]
    if compute is None or None in values:
        return None
    try:
        return float(compute(*values))
    except OverflowError:
        return 1e308
    except (ValueError, ZeroDivisionError):
        return math.nan


def has_no_value(term: Term, point: Mapping[str, float]) -> bool:
    """Whether some part that depends on the point alone plainly has none."""
    if term.op == "cases":
        return False
    if term.op == "div" and term.args[1].free and estimate(term.args[1], point) == 0:
        return True
    if term.free and term.free <= point.keys() and math.isnan(estimate(term, point) or 0):
        return True
    return any(
        has_no_value(arg, point) for arg in term.args[: -1 if term.name in point and term.operator.binds else None]
    )
