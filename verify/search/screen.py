"""Score batches of instances in floats: the nearer to a violation, the higher."""

from __future__ import annotations

import contextlib
from copy import copy
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ..exact.arithmetic import Array, OutOfWork, or_else, spread
from ..exact.evaluator import Evaluator
from ..exact.instances import in_range
from ..exact.quantified import cases
from ..logic.chance import sure_event
from ..logic.matrices import compared
from ..logic.quantifiers import as_relation, guard_and_body, has_no_end
from ..logic.statement import Statement
from ..logic.terms import CONNECTIVES, TRUE, Term, upward
from ..numeric.floats import Floats
from . import matrix_scales
from .matrix_bounds import is_about_matrices
from .outcomes import each_outcome, has_finite_outcomes, size_of_average
from .space import Space

UNMET = -2.0  # scores below this break a hypothesis, and say by how much
MEASURES = 3
_SECOND_LOOK = 160


@dataclass
class Scores:
    """The first measure is (left − right)/(|left| + |right|), less its rounding error: a violation is positive."""

    by_measure: Array
    broken: Array  # the hypotheses hold, and a side is not a number
    work: float

    @property
    def tightness(self) -> Array:
        return self.by_measure[0]

    @property
    def met(self) -> Array:
        return self.tightness > UNMET


class Batch:
    """Instances in floats. If `careful`, each is computed twice, once with extra rounding, to see through noise."""

    def __init__(self, space: Space, values: Array, limit: float = np.inf, careful: bool = True) -> None:
        self.space, self.values, self.count, self.copies = space, values, values.shape[1], 1 + careful
        self.ar = Floats(np.arange(2 * self.count) >= self.count) if careful else Floats()
        self.ar.limit, self._charged = limit, -0.01 * values.size
        self.unmet = np.zeros(self.count)
        try:
            with self.ar.active():
                self.scope, _ = space.build(self.ar, np.concatenate([values, values], axis=1) if careful else values)
                self.unmet += self.shortfall(space.statement.hypotheses)
                if _needs_range_check(space):
                    self.unmet += self._halves(in_range(self.scope))[0] != 1
        except OutOfWork:
            self.unmet += 1

    def shortfall(self, hypotheses: tuple[Term, ...]) -> Array:
        """By how much each instance misses the hypotheses. On their boundary, it does not."""
        with self.ar.active(), contextlib.suppress(OutOfWork):
            misses = (or_else(self._excess(h, True, 1)[0], 1.0) for h in hypotheses)
            return sum((np.maximum(miss, 0) for miss in misses), np.zeros(self.count))
        return np.ones(self.count)

    def with_count(self, name: str, count: int) -> Batch:
        """The same instances at another number of steps. The paths already computed are shared."""
        other = copy(self)
        other.scope = self.scope.within(name, self.ar.number(count))
        other.unmet, other._charged = (self.unmet + other.shortfall(self.space.statement.hypotheses), self.ar.work)
        return other

    def for_statement(self, statement: Statement) -> Batch:
        """The same instances, under other definitions and recurrences."""
        other = copy(self)
        other.scope = Evaluator(statement, self.ar, self.scope.values)
        return other

    def value(self, term: Term) -> Array:
        with self.ar.active():
            return self._halves(self.scope(term))[0]

    def scores(self, conclusion: Term, measures: int = MEASURES) -> Scores:
        """What the conclusions of one batch have in common is computed once."""
        unmet, found = self.unmet, np.zeros((measures, self.count))
        if self.ar.work > self.ar.limit:
            unmet = unmet + 1
        elif (unmet == 0).any() and not self.space.statement.is_random:
            try:
                with self.ar.active():
                    found = self._excess(conclusion, False, measures)
            except OutOfWork:
                unmet = unmet + 1
        broken = np.isnan(found[0]) & (unmet == 0)
        found = np.where((unmet > 0) | broken, UNMET - 0.001 - unmet, or_else(found, -1.0))
        work, self._charged = self.ar.work - self._charged, self.ar.work
        return Scores(found, broken, work + 200 + 0.1 * self.count)

    def _halves(self, array: Array) -> Array:
        return spread(array, self.count * self.copies).reshape(-1, self.count)

    def _excess(self, condition: Term, hypothesis: bool, measures: int) -> Array:
        if condition is TRUE:
            return np.full((measures, self.count), -1.0)
        if condition.op in CONNECTIVES:
            parts = [self._excess(arg, hypothesis, measures) for arg in condition.args]
            if condition.op == "and":
                return reduce(np.maximum, parts)
            best = reduce(np.fmin, parts)  # beside an alternative that holds, another needs no value
            return np.where(best < 0, best, reduce(np.minimum, parts))
        is_about_laws = self.scope.statement.depends(condition) & self.scope.statement.random_names
        if hypothesis and (condition.op in ("every", "forall") or (is_about_laws and condition.op != "some")):
            return np.broadcast_to(self._halves(_miss(self.scope, condition))[0], (measures, self.count))
        condition = as_relation(condition)
        sides = upward(condition).args
        left, right = (self._halves(self.scope(side)) for side in sides)
        extra_size, rounding = self._of_matrices(condition, hypothesis)
        if hypothesis and self.copies == 1:
            slack = 1e-15 * np.abs(right) + rounding if condition.op in ("le", "ge", "eq") else 0
            gap = np.abs(left - right) if condition.op in ("eq", "ne") else left - right
            return 1.0 * ~(
                gap > 0 if condition.op == "ne" else gap < 0 if condition.op in ("lt", "gt") else gap <= slack
            )
        gaps, size = left - right, np.abs(left[0]) + np.abs(right[0]) + extra_size
        noise = 4 * np.abs(gaps[-1] - gaps[0]) + 1e-15 * size + 1e-290 + rounding
        gap = np.abs(gaps[0]) if condition.op == "eq" else -np.abs(gaps[0]) if condition.op == "ne" else gaps[0]
        bulk = 0 if hypothesis or self.copies == 1 else sum(self._halves(_bulk(self.scope, side))[0] for side in sides)
        gap = gap - noise - 2e-16 * bulk
        # A ratio is flat where one side is 0, and drawn to where the claim is trivially tight.
        scales = [size + noise + 2e-16 * bulk]
        scales += [bulk + size + noise, 1 + np.abs(gap)] if measures > 1 else []
        self.ar.work += 40
        found = gap / np.array(scales)
        return np.where(gaps[0] == 0, 0.01, found) if hypothesis and condition.op in ("lt", "gt", "ne") else found

    def _of_matrices(self, relation: Term, hypothesis: bool) -> tuple[Array, Array]:
        """The size of the arrays that a relation compares, and how much rounding to forgive it."""
        if not is_about_matrices(self.space.statement) or (hypothesis and relation.op in ("lt", "gt", "ne")):
            return 0, 0
        bulk = self._halves(sum(matrix_scales.bulk(self.scope, side) for side in relation.args))[0]
        if (sides := compared(relation)) is None:
            return 0, matrix_scales.ROUNDING * bulk
        size = (
            bulk
            if hypothesis
            else self._halves(matrix_scales.size_of_sides(self.scope, *sides, relation.op != "eq"))[0]
        )
        return size, matrix_scales.ROUNDING * bulk


def score(space: Space, values: Array, limit: float = np.inf) -> Scores:
    return Batch(space, values, limit).scores(space.statement.shows)


def screen(space: Space, values: Array, limit: float = np.inf) -> tuple[Array, Scores, int]:
    """One plain pass over a large batch, and a careful one over its most promising columns.

    Returns those columns, their scores, and how many of the whole batch met the hypotheses.
    """
    count = values.shape[1]
    if count <= 2 * _SECOND_LOOK:
        scores = score(space, values, limit)
        return np.arange(count), scores, int(scores.met.sum())
    rough = Batch(space, values, limit, careful=False).scores(space.statement.shows, 1)
    # Apparent violations are mostly rounding, and the largest most of all, so they are taken as they come.
    alarms = np.flatnonzero(rough.tightness > 0)[:_SECOND_LOOK]
    near = np.argpartition(np.where(rough.tightness > -1e-12, 1, -rough.tightness), _SECOND_LOOK // 4)
    is_kept = np.zeros(count, dtype=bool)
    is_kept[np.concatenate([alarms, near[: _SECOND_LOOK // 4], np.flatnonzero(rough.broken)[:4]])] = True
    kept = np.flatnonzero(is_kept)
    scores = score(space, values[:, kept], limit)
    scores.work += rough.work
    return kept, scores, int(rough.met.sum())


def _needs_range_check(space: Space) -> bool:
    """Models are valid by construction, but for the global minimum of a function that is not convex."""
    return any(
        "minimizer" in v.parameters and "convex" not in v.flags and "strongly_convex" not in v.parameters
        for v in space.statement.variables.values()
    ) or any(
        ("lipschitz" in v.parameters and "strongly_convex" in v.parameters)
        or (v.kind == "map" and len(v.parameters) > 1)
        for v in space.statement.variables.values()
    )


def _miss(scope: Evaluator, condition: Term) -> Array:
    """By how much a hypothesis is missed where that is worst, relative to its size. Rounding is forgiven."""
    if condition.op in CONNECTIVES:
        return reduce(
            np.maximum if condition.op == "and" else np.fmin,
            (_miss(scope, arg) for arg in condition.args),
            np.zeros(1) if condition.op == "and" else np.ones(1),
        )
    if condition.op in ("every", "forall"):
        worst = np.zeros(1)
        for inner, applies in cases(scope, condition):
            miss = np.where(applies == 1, _miss(inner, guard_and_body(condition)[1]), 0)
            miss = or_else(miss, 0.0 if has_no_end(condition) else 1.0)
            worst = np.maximum(worst, miss.reshape(-1, miss.shape[-1]).max(axis=0))
        return worst
    if (event := sure_event(condition)) is not None and has_finite_outcomes(scope.statement, event):
        misses, possible = each_outcome(scope, scope.statement.expand(event), _miss)
        return np.where(possible, misses, 0).max(axis=0)
    relation = upward(as_relation(condition))
    gap, size = (
        scope(relation.args[0]) - scope(relation.args[1]),
        sum(_bulk(scope, side, True) for side in relation.args),
    )
    if relation.op in ("lt", "ne"):
        return np.where(gap == 0, 0.01, 0.0 if relation.op == "ne" else np.maximum(gap / size, 0))
    return np.maximum((np.abs(gap) if relation.op == "eq" else gap) / (size + 1e-300) - 1e-12, 0)


def _bulk(scope: Evaluator, term: Term, within_norms: bool = False) -> Array:
    """How large the term would be if nothing in it cancelled."""
    scope.ar.work += 2
    if term.op in ("add", "mul", "neg", "abs"):
        return reduce(np.multiply if term.op == "mul" else np.add, (_bulk(scope, arg) for arg in term.args))
    if term.op == "norm" and term.args[0].op in ("add", "mean") and within_norms:
        return scope.ar.total(_bulk(scope, term.args[0]))
    if (size := size_of_average(scope.statement, term)) is not None:
        return np.abs(scope(term)) + scope(size)
    if term.op == "div":
        return _bulk(scope, term.args[0]) / np.abs(scope(term.args[1]))
    if term.op == "pow" and term.args[1].op == "num":
        return _bulk(scope, term.args[0]) ** scope(term.args[1])
    return np.abs(scope(term))
