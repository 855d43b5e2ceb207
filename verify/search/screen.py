"""Score batches of instances in floats: the nearer to a violation, the higher."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

import numpy as np

from ..arithmetic.base import Array, OutOfWork
from ..arithmetic.evaluator import Evaluator
from ..arithmetic.floats import Floats
from ..language.terms import CONNECTIVES, Term, upward
from ..models.instances import in_range
from ..models.space import Space

UNMET = -2.0  # scores below this break a hypothesis, and say by how much


@dataclass
class Scores:
    """`by_measure[0]` is (left − right)/(|left| + |right|), less its rounding error: a violation is positive."""

    by_measure: Array
    broken: Array  # the hypotheses hold, and a side is not a number
    work: float

    @property
    def tightness(self) -> Array:
        return self.by_measure[0]

    @property
    def met(self) -> Array:
        return self.tightness > UNMET


MEASURES = 3


def score(space: Space, values: Array, limit: float = np.inf, careful: bool = True) -> Scores:
    """If `careful`, each instance is computed twice, once with extra rounding, to see through noise."""
    count = values.shape[1]
    ar = Floats(np.arange(2 * count) >= count) if careful else Floats()
    ar.limit = limit

    def halves(array: Array) -> Array:
        return np.broadcast_to(array, count * (1 + careful)).reshape(-1, count)

    def excess(condition: Term, generous: bool, measures: int) -> Array:
        if condition.op in CONNECTIVES:
            parts = [excess(arg, generous, measures) for arg in condition.args]
            return reduce(np.maximum if condition.op == "and" else np.minimum, parts)
        sides = upward(condition).args
        left, right = (halves(scope(side)) for side in sides)
        gaps = left - right
        size = np.abs(left[0]) + np.abs(right[0])
        noise = 4 * np.abs(gaps[-1] - gaps[0]) + 1e-15 * size + 1e-290
        gap = (
            np.abs(gaps[0]) if condition.op == "eq" else -np.abs(gaps[0]) if condition.op == "ne" else gaps[0]
        )
        gap = gap - noise
        scales = [size + noise]
        if measures > 1:
            # A ratio is flat where one side is 0, and drawn to where the claim is trivially tight.
            bulk = sum(halves(_bulk(scope, side))[0] for side in sides)
            scales += [bulk + size + noise, 1 + np.abs(gap)]
        found = gap / np.stack(scales)
        return np.where(generous & (gaps[0] == 0) & (condition.op in ("lt", "ne")), 0.01, found)

    try:
        with ar.active():
            scope, _ = space.build(ar, np.tile(values, 1 + careful))
            unmet = np.zeros(count)
            for hypothesis in space.statement.hypotheses:
                unmet += np.maximum(np.nan_to_num(excess(hypothesis, True, 1)[0], nan=1.0), 0)
            if _needs_range_check(space):
                unmet += halves(in_range(scope))[0] != 1
            if space.statement.is_random or not (unmet == 0).any():
                measures = np.zeros((MEASURES, count))
            else:
                measures = excess(space.statement.shows, False, MEASURES)
    except OutOfWork:
        return Scores(np.full((MEASURES, count), 2 * UNMET), np.zeros(count, dtype=bool), ar.work)
    broken = np.isnan(measures[0]) & (unmet == 0)
    measures = np.where((unmet > 0) | broken, UNMET - 0.001 - unmet, np.nan_to_num(measures, nan=-1.0))
    return Scores(measures, broken, ar.work + 150 + 0.02 * values.size + 0.06 * count)


def _needs_range_check(space: Space) -> bool:
    """Models are valid by construction, but for the global minimum of a function that is not convex."""
    return any(
        "minimizer" in v.parameters and "convex" not in v.flags and "strongly_convex" not in v.parameters
        for v in space.statement.variables.values()
    )


def _bulk(scope: Evaluator, term: Term) -> Array:
    """How large the term would be if nothing in it cancelled."""
    if term.op in ("add", "mul", "neg", "abs"):
        return reduce(np.multiply if term.op == "mul" else np.add, (_bulk(scope, arg) for arg in term.args))
    if term.op == "div":
        return _bulk(scope, term.args[0]) / np.abs(scope(term.args[1]))
    if term.op == "pow" and term.args[1].op == "num":
        return _bulk(scope, term.args[0]) ** scope(term.args[1])
    return np.abs(scope(term))
