"""Bounds on a gradient that hold at every step of a method, however long it runs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..logic.terms import TWO, Term, upward
from .arithmetic import Array, Truth, both, entrywise_or
from .families import Family
from .piecewise import PiecewiseQuadratic
from .sets import Box

if TYPE_CHECKING:
    from .evaluator import Evaluator


def stays_below(scope: Evaluator, slope: Term, squared_bound: Array) -> Truth:
    """Whether a gradient or a subgradient is so short everywhere, or on the box that its point is projected on."""
    ar, statement = scope.ar, scope.statement
    if slope.op == "at" and slope.name in statement.sequences and not statement.sequences[slope.name].initial:
        slope = statement.expand(statement.sequences[slope.name].step)
    if slope.op != "call" or slope.name not in ("grad", "subgradient"):
        return np.zeros(1)
    whole, (box, is_inside) = scope.values[slope.args[0].name], _box_of(scope, slope.args[1])
    conditions = []
    for member in whole.members() if isinstance(whole, Family) else [whole]:
        conditions.append(ar.holds("le", member.steepest_squared(), squared_bound))
        if box is not None and isinstance(member, PiecewiseQuadratic):
            within = ar.holds(
                "le", member.steepest_squared_between(box.data["lower"], box.data["upper"]), squared_bound
            )
            conditions[-1] = entrywise_or(conditions[-1], both(is_inside, within))
    return both(*conditions)


def _box_of(scope: Evaluator, point: Term) -> tuple[Box | None, Truth]:
    """If each step of this sequence projects on a box: that box, and whether the starts lie in it."""
    recurrence = scope.statement.sequences.get(point.name) if point.op == "at" else None
    if recurrence is None or recurrence.step.op != "call" or recurrence.step.name != "project":
        return None, np.zeros(1)
    box = scope(recurrence.step.args[0])
    if not isinstance(box, Box):
        return None, np.zeros(1)
    starts = map(scope, recurrence.initial.values())
    return box, both(*(scope.ar.holds("eq", box.project(start), start) for start in starts))


def bounds_every_slope(scope: Evaluator, hypothesis: Term) -> bool:
    """Whether it says that ‖g_k‖ ≤ G for every k, and that is certainly so from a first k that has such a term."""
    if hypothesis.op != "every" or upward(hypothesis.args[2]).op != "le":
        return False
    length, bound = upward(scope.statement.expand(hypothesis.args[2])).args
    is_squared = length.op == "pow" and length.args[1] is TWO
    length = length.args[0] if is_squared else length
    indices = {part.args[0] for part in length.walk() if part.op == "at"}
    if length.op != "norm" or hypothesis.name in bound.free or indices != {hypothesis.bound}:
        return False
    size, at_first = scope(bound), scope.truth(hypothesis.body_at(hypothesis.args[0]))
    is_short = stays_below(scope, length.args[0], size if is_squared else size * size)
    return bool(both(at_first, scope.ar.holds("ge", size), is_short)[0] == 1)
