"""Steps that are inexact or random, and expectations as exact sums over their outcomes."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from ..logic.methods import is_deviation
from ..logic.terms import TWO, Term, call, mul, op
from .arithmetic import Array, Truth, both
from .slopes import stays_below

if TYPE_CHECKING:
    from .evaluator import Evaluator

MOST_OUTCOMES = 128
OUTCOME = "#outcome"  # among an evaluator's values: what each draw has given so far


class _Undrawn(Exception):
    def __init__(self, occasion: int, count: Array) -> None:
        self.occasion, self.count = occasion, count


def draw(scope: Evaluator, occasion: Array, count: Array) -> Array:
    """One of 1, …, count. Outside an expectation it is not known."""
    ar, outcome, occasions = scope.ar, scope.values.get(OUTCOME), scope.ar.integers(occasion)
    if outcome is None or occasions.shape != (1,) or np.isnan(occasions[0]):
        return ar.missing(False)
    if int(occasions[0]) not in outcome:
        raise _Undrawn(int(occasions[0]), count)
    return ar.number(outcome[int(occasions[0])])


def deviation(scope: Evaluator, term: Term) -> Array:
    ar, (member, occasion, centre, bound) = scope.ar, map(scope, term.args)
    error = member.error(occasion, bound - ar.total(centre * centre) if term.name == "bounded" else bound)
    if term.name == "near" or np.all(ar.sign(error) == 0):
        return centre + error
    return centre + error * (2 * draw(scope, occasion, ar.number(2)) - 3)


def can_go_on(scope: Evaluator) -> Truth:
    """Whether each bound on an error leaves room at every later step too. If not, an instance refutes nothing."""
    conditions = []
    for recurrence in (each for each in scope.statement.sequences.values() if is_deviation(each.step)):
        centre, bound = map(scope.statement.expand, recurrence.step.args[2:])
        room = _Room(scope, recurrence.index)
        conditions.append(
            room.above(centre, bound) if recurrence.step.name == "bounded" else room.is_never_negative(bound)
        )
    return both(*conditions)


class _Room:
    def __init__(self, scope: Evaluator, index: str) -> None:
        self.scope, self.ar, self.index = scope, scope.ar, index

    def _is_constant(self, term: Term) -> bool:
        return self.index not in term.free

    def is_never_negative(self, term: Term) -> Truth:
        if self._is_constant(term):
            return self.ar.holds("ge", self.scope(term))
        if term.op == "add" and len(term.args) == 2 and term.args[0].op == "call" and term.args[0].name == "value":
            member = term.args[0].args[0]
            best = self.scope.statement.variables[member.name].parameters.get("minimizer")
            if best is not None and term.args[1] is -call(member, "value", best):
                return np.ones(1)
        if term.op in ("add", "mul", "div"):
            return both(*map(self.is_never_negative, term.args))
        return np.full(1, float(term.op in ("norm", "abs", "sym") or (term.op == "pow" and term.args[1] is TWO)))

    def above(self, centre: Term, bound: Term) -> Truth:
        """That the bound is no less than the centre's squared length."""
        if self._is_constant(bound):
            return stays_below(self.scope, centre, self.scope(bound))
        square, parts = op("norm", centre) ** 2, bound.args if bound.op == "add" else (bound,)
        for part in parts:
            factors = [factor for factor in (part.args if part.op == "mul" else (part,)) if factor is not square]
            if square in (part, *part.args[-1:] * (part.op == "mul")) and self._is_constant(scale := mul(*factors)):
                return both(self.ar.holds("ge", self.scope(scale), 1), *map(self.is_never_negative, parts))
        return np.zeros(1)


def mean(scope: Evaluator, term: Term) -> Array:
    """Over every outcome of the draws that its argument turns out to ask for."""
    ar, budget = scope.ar, [MOST_OUTCOMES]

    def given(outcome: dict[int, int]) -> Array:
        try:
            return type(scope)(scope.statement, ar, {**scope.values, OUTCOME: outcome})(term.args[0])
        except _Undrawn as undrawn:
            occasion, size = undrawn.occasion, undrawn.count
        counts = ar.integers(size)
        most = int(np.nan_to_num(counts, posinf=0).clip(1, MOST_OUTCOMES + 1).max())
        budget[0] -= most - 1
        if budget[0] < 1:
            ar.limit_passed = f"an expectation may have {MOST_OUTCOMES} outcomes"
            return ar.zeros(*map(scope.size, term.shape)) + ar.missing(False)
        values = (np.where(counts >= n, given({**outcome, occasion: n}), ar.number(0)) for n in range(1, most + 1))
        return np.where(counts >= 1, ar.div(reduce(np.add, values), size), ar.missing(False))

    return given({})
