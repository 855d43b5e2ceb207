"""Integrals, series, limits and extrema in floats. They steer the search, and never refute."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np
from flint import fmpq

from ..exact.algebra import Rejected
from ..exact.analysis import without_tables
from ..exact.arithmetic import Array
from ..exact.asymptotics.expander import LENGTHS, limit_of
from ..exact.asymptotics.scales import TooShort
from ..exact.balls import to_fraction
from ..exact.evaluator import Evaluator
from ..exact.laws import batch_of
from ..exact.loops import side_by_side
from ..logic.analysis import LIMITS, closed, is_infinite
from ..logic.statement import Statement
from ..logic.terms import RELATIONS, ZERO, Term, add, all_of, negation, num, op
from ..logic.types import ClaimError

Function = Callable[[Array], Array]  # from points, one row for each, to values
_STEP = 1 / 16
_NODES = np.arange(-64, 65)[:, None] * _STEP
_STRETCHED = np.pi / 2 * np.sinh(_NODES)
_SUMMED, _MOST_BRANCHES = 128, 6
# For each limit: under which conditions it has which formula.
_branches: WeakKeyDictionary[Statement, dict[Term, list[tuple[Term, Term | float]]]] = WeakKeyDictionary()


def estimated(scope: Evaluator, term: Term) -> tuple[Array, Array]:
    """A value, and an estimate of its error. The scope is in floats."""
    if term.op in LIMITS:
        value = _limit(scope, scope.statement.expand(term))
        return value, 1e-9 * np.abs(value)
    if term.op == "series":
        with contextlib.suppress(Rejected):
            if (plain := without_tables(scope, scope.statement.expand(term))).op != "series":
                tail, error = estimated(scope, plain.args[-1])
                return scope(plain.args[0]) + tail, error + 1e-13 * np.abs(scope(plain.args[0]))
        return _series(_function(scope, term), scope.ar.integers(scope(term.args[0])))
    low, high = (None if is_infinite(end) else scope(closed(end)) for end in term.args[:2])
    if term.op == "int":
        stops = [low, *_kinks(scope, term, low, high), high]
        pieces = [_integral(_function(scope, term), *ends) for ends in itertools.pairwise(stops)]
        return sum(value for value, _ in pieces), sum(error for _, error in pieces)
    sign, function = 1 if term.op == "inf" else -1, _function(scope, term)
    has_ends = tuple(not is_infinite(end) and end.op != "open" for end in term.args[:2])
    value, error = _infimum(lambda x: sign * function(x), low, high, has_ends)
    return sign * value, error


def _function(scope: Evaluator, binder: Term) -> Function:
    body, batch = binder.args[-1], batch_of(scope)

    def values(points: Array) -> Array:
        scope.ar.charge(8 * len(points) * batch)
        if side_by_side(scope, binder.name, body):
            return np.broadcast_to(scope.within(binder.name, points)(body), (len(points), batch))
        return np.stack([np.broadcast_to(scope.within(binder.name, row)(body), batch) for row in points])

    return values


def _grid(low: Array | None, high: Array | None) -> tuple[Array, Array]:
    """Points that crowd doubly exponentially toward the ends, and their weights."""
    speed = _STEP * np.pi / 2 * np.cosh(_NODES)
    if low is None and high is None:
        return np.sinh(_STRETCHED), speed * np.cosh(_STRETCHED)
    if low is None or high is None:
        reach = np.exp(_STRETCHED if high is None else -_STRETCHED)
        return low + reach if high is None else high - reach, speed * reach
    near = (high - low) / (1 + np.exp(2 * np.abs(_STRETCHED)))
    return np.where(_NODES < 0, low + near, high - near), speed * (high - low) / (2 * np.cosh(_STRETCHED) ** 2)


def _integral(function: Function, low: Array | None, high: Array | None) -> tuple[Array, Array]:
    points, weights = _grid(low, high)
    parts = function(points) * weights
    parts = np.where(
        (np.abs(_NODES) > 1.3) & ~np.isfinite(parts), 0.0, parts
    )  # overflow, or a point that rounds to an end
    fine, coarse = parts.sum(axis=0), 2 * parts[::2].sum(axis=0)
    # Parts that have not died away at an end mean that it may diverge.
    fine = np.where(np.abs(parts[[0, -1]]).sum(axis=0) > 0.01 * np.abs(parts).sum(axis=0), np.nan, fine)
    return fine, 3 * np.abs(fine - coarse) + 1e-9 * np.abs(parts).sum(axis=0) + 30 * np.abs(parts[[0, -1]]).sum(axis=0)


def _kinks(scope: Evaluator, term: Term, low: Array | None, high: Array | None) -> list[Array]:
    """The first and the last point at which the integrand changes its formula, if it has several."""
    body = scope.statement.expand(term.args[2])
    parts = [
        t
        for t in body.walk()
        if t.op in ("abs", "min", "max", *RELATIONS) and term.name in t.free and t.free <= body.free
    ]
    if not parts:
        return []
    gaps = (part.args[0] - (part.args[1] if part.args[1:] else ZERO) for part in parts)
    pattern = add(*(op("sign", gap) * 3**n for n, gap in enumerate(gaps)))
    function, found = _function(scope, term.with_args((*term.args[:2], pattern))), []
    for direction in (1, -1):
        points = _grid(low, high)[0][16:-16][::direction]
        for _ in range(9):
            values = function(points)
            changes, columns = np.abs(values - values[0]) > 0.5, np.arange(values.shape[1])
            after = np.where(changes.any(axis=0), changes.argmax(axis=0), len(points) // 2)
            left, right = (np.broadcast_to(points, values.shape)[row, columns] for row in (after - 1, after))
            points = left + (right - left) * np.linspace(0, 1, 17)[:, None]
        found.append(points[8])
    return found


def _series(function: Function, low: Array) -> tuple[Array, Array]:
    """The first terms, and an integral for the rest; or, if the terms alternate, a mean of the last partial sums."""
    terms = function(low + np.arange(_SUMMED + 1.0)[:, None])
    totals = []
    for count in (_SUMMED, _SUMMED // 2):
        tail, error = _integral(function, low + count - 0.5, None)
        smooth = tail + (terms[count] - terms[count - 1]) / 24
        averaged = (terms[count] - 4 * terms[count - 1] - terms[count - 2]) / 8
        totals.append(terms[:count].sum(axis=0) + np.where(np.isfinite(smooth), smooth, averaged))
    alternates = (terms[-1] * terms[-2] <= 0) & (np.abs(terms[-1]) <= 0.99 * np.abs(terms[_SUMMED // 2]))
    rest = np.where(np.isfinite(error), error, np.where(alternates, 0, 3 * np.abs(terms[-1]) * _SUMMED))
    may_diverge = ~np.isfinite(error) & (rest > 0.1 * np.abs(terms).sum(axis=0))
    totals[0] = np.where(may_diverge, np.nan, totals[0])
    return totals[0], 3 * np.abs(totals[0] - totals[1]) + rest + 1e-11 * np.abs(terms).sum(axis=0)


def _infimum(
    function: Function, low: Array | None, high: Array | None, has_ends: tuple[bool, ...]
) -> tuple[Array, Array]:
    points, _ = _grid(low, high)
    ends = [
        end[None] if end is not None and has else points[[place]]
        for end, has, place in zip((low, high), has_ends, (0, -1), strict=True)
    ]
    rows = [ends[0], points, ends[1]]
    points = np.concatenate([np.broadcast_to(row, (len(row), max(r.shape[1] for r in rows))) for row in rows])
    for turn in range(8):
        values = np.nan_to_num(function(points), nan=np.inf, posinf=np.inf, neginf=-np.inf)
        best, columns = values.argmin(axis=0), np.arange(values.shape[1])
        points = np.broadcast_to(points, values.shape)
        around = np.clip(best + np.array([[-1], [1]]), 0, len(points) - 1)
        if turn == 0:  # toward an end that it lacks, the value may still be falling
            inward = np.where(best < 2, 4, len(points) - 5)
            is_outermost = np.where(best < 2, not has_ends[0], (best > len(points) - 3) & (not has_ends[1]))
            falling = np.where(is_outermost, 3 * np.abs(values[inward, columns] - values[best, columns]), 0)
        left, right = points[around, columns]
        points = left + (right - left) * np.linspace(0, 1, 17)[:, None]
    value = np.where(np.isfinite(values[best, columns]), values[best, columns], np.nan)
    spread = np.nan_to_num(np.abs(values[around, columns] - value), posinf=0).max(axis=0)
    empty = np.zeros(1) if low is None or high is None else np.where(low <= high, 0, np.nan)
    return value + empty, falling + 3 * spread + 1e-10 * np.abs(value)


def _limit(scope: Evaluator, term: Term) -> Array:
    """A formula that was found at one instance serves for all at which the same signs hold."""
    known = _branches.setdefault(scope.statement, {}).setdefault(term, [])
    values, left = np.full(batch_of(scope), np.nan), np.ones(batch_of(scope), dtype=bool)
    for turn in range(len(known) + _MOST_BRANCHES):
        if not left.any():
            break
        if turn == len(known):
            known.append(_branch(scope, term, column := int(left.argmax())))
            left[column] &= bool(np.broadcast_to(scope.truth(known[turn][0]), len(left))[column] == 1)
        condition, value = known[turn]
        applies = left & (scope.truth(condition) == 1)
        if applies.any():
            values, left = (
                np.where(applies, scope(value) if isinstance(value, Term) else value, values),
                left & ~applies,
            )
    del known[4 * _MOST_BRANCHES :]
    return values


def _branch(scope: Evaluator, term: Term, column: int) -> tuple[Term, Term | float]:
    asked: dict[Term, None] = {}

    def knows(relation: Term, *assuming: Term) -> bool:
        if assuming or not relation.free <= {*scope.values, *scope.statement.sequences}:
            return bool(assuming)
        truth = np.broadcast_to(scope.truth(relation), batch_of(scope))[column]
        asked.update({relation if truth else negation(relation): None} if truth in (0, 1) else {})
        return bool(truth == 1)

    for length in LENGTHS:
        try:
            value, used = limit_of(term, knows, {}, length, None if term.free else fmpq(1000))
        except TooShort:
            continue
        except (Rejected, ClaimError):
            break
        scope.ar.charge(3e4 * used[0].products)
        spans = used[0].unknowns
        if not isinstance(value, Term):
            return all_of(*asked), value * np.inf
        if all(type(end) is fmpq for name, span in spans.items() if name.name in value.free for end in span):
            middles = {
                name.name: num(to_fraction(sum(span) / 2)) for name, span in spans.items() if name.name in value.free
            }
            return all_of(*asked), value.substitute(middles)
        break
    return all_of(*asked), np.nan
