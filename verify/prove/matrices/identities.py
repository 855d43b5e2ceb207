"""Equations between matrices or vectors: by normal forms, after cancelling invertible factors."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import partial

from ...exact.algebra import Rejected
from ...kernel.certificate import Proof, node
from ...kernel.goals import Goal
from ...kernel.matrices import words_for
from ...logic.matrices import is_matrix
from ...logic.terms import ONE, Term, op
from ...logic.vectors import equated, equation
from ..script import Script
from .numbers import Finisher
from .terms import PRODUCT, have_by, inverse, is_square, split_off, times, turned

_CANCELS = "an invertible matrix cancels"
_MOST_FACTORS, _FORM_WORK = 3, 3000
Plan = tuple[Term | None, ...]  # each step multiplies both sides by a matrix, or else transposes them


def by_algebra(script: Script, finish: Finisher) -> Proof | None:
    sides = equated(script.goal.shows)
    if sides is None:
        return None
    plans: list[tuple[tuple[Term, Term], Plan]] = [(sides, ())]
    for (left, right), plan in plans:  # breadth first: the list grows as it is read
        script.charge(_FORM_WORK)
        if _agree(script.goal, left, right):
            return _carry_out(script, sides, plan, finish)
        if len(plan) < _MOST_FACTORS and len(plans) < 40:
            for factor in (f for f in _denominators(*sides) if f.shape[1] is left.shape[0] and f not in plan):
                plans.append(((times(factor, left), times(factor, right)), (*plan, factor)))
            if is_matrix(left) and None not in plan:
                plans.append(((turned(left), turned(right)), (*plan, None)))
    return None


def _agree(goal: Goal, left: Term, right: Term) -> bool:
    with contextlib.suppress(Rejected):
        return not words_for(goal)(left - right)
    return False


def _denominators(*sides: Term) -> list[Term]:
    inverted = (part.args[0] for side in sides for part in side.walk() if part.op == "inverse")
    found = sorted(dict.fromkeys(inverted), key=lambda matrix: matrix.op != "add")
    return [*found, *map(turned, found)]


def _carry_out(script: Script, sides: tuple[Term, Term], plan: Plan, finish: Finisher) -> Proof | None:
    if not plan:
        return finish(script)
    factor, script = plan[0], script.copy()
    left, right = (turned(side) if factor is None else op("matmul", factor, side) for side in sides)
    if not have_by(script, equation(left, right), lambda inner: _carry_out(inner, (left, right), plan[1:], finish)):
        return None
    if factor is not None and not script.apply("fact", _CANCELS, factor, *sides):
        return None
    return script.close(node("assumed", [], [])) if script.goal.shows in script.goal.given else finish(script)


def without_updates(script: Script) -> Iterator[Script]:
    """With each inverse of P + uvᵀ written by way of that of P, if that can be proved."""
    script, before = script.copy(), script.goal
    for term in (part for part in before.shows.walk() if part.op == "inverse"):
        for rest, u, v in split_off(term.args[0]):
            if is_matrix(u):
                continue
            left, right = times(inverse(rest), u), times(turned(inverse(rest)), v)
            value = inverse(rest) - op("outer", left, right) / (ONE + op("dot", v, left))
            if script.apply("have", equation(term, value)):
                count = len(script.goal.given) - 1
                script.apply("rewrite", count)
                script.apply(
                    "keep", [n for n, h in enumerate(script.goal.given) if not equated(h) or h in before.given]
                )
                break
    if script.goal != before:
        yield script


def add_other_products(script: Script, finish: Finisher) -> None:
    """If square matrices have PQ = I, then QP = I."""
    for product, unit in filter(None, map(equated, script.goal.given)):
        if product.op == "matmul" and unit.op == "identity" and is_square(product.args[0]):
            left, right = product.args
            script.apply("fact", PRODUCT, left, right)
            have_by(script, equation(op("matmul", right, left), unit), partial(_cancel, left, finish))


def _cancel(factor: Term, finish: Finisher, script: Script) -> Proof | None:
    sides = equated(script.goal.shows)
    return sides and _carry_out(script, sides, (factor,), finish)
