"""The values of minimisers, and of hypotheses about them.

A minimiser is computed only where a convex objective has a closed form for it. Otherwise it is not known.
"""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from ..logic.objectives import line_of, objective_of
from ..logic.terms import Term
from .arithmetic import Array, Truth, both, entrywise_or
from .piecewise import PiecewiseQuadratic, rising_root
from .sets import Box

if TYPE_CHECKING:
    from .evaluator import Evaluator

_LARGEST_FAMILY = 64


def weighted_members(scope: Evaluator, binder: Term) -> list[tuple[Array, Any]]:
    """The functions of an objective. A sum over a family is written out."""
    ar, found = scope.ar, []
    for weight, function, over in objective_of(binder).summands:
        if over is None:
            found.append((scope(weight), scope(function)))
            continue
        low, high = np.broadcast_arrays(*(ar.integers(scope(limit)) for limit in over.args[:2]))
        usable = (low >= 0) & (high <= _LARGEST_FAMILY)
        for index in range(int(low[usable].min()), int(high[usable].max(initial=0)) + 1) if usable.any() else (0,):
            share = ar.where(np.where(usable, (low <= index) & (index <= high), np.nan), scope(weight), ar.number(0))
            found.append((share, scope.within(over.name, ar.number(index))(function)))
    return found


def _quadratic(scope: Evaluator, binder: Term) -> tuple[Array, Array]:
    objective = objective_of(binder)
    zero = scope.ar.zeros(*map(scope.size, binder.args[0].shape)) + sum(0 * scope(term) for term in objective.constants)
    return sum(map(scope, objective.linear), zero), scope(objective.curvature)


def is_convex(scope: Evaluator, binder: Term) -> Truth:
    """1 where that is certain. Functions with the same axes and knots are compared piece by piece."""
    ar, members, curvature = scope.ar, weighted_members(scope, binder), _quadratic(scope, binder)[1]
    lows = (weight * ar.where(ar.holds("ge", weight), *member.curvatures()) for weight, member in members)
    by_bounds = ar.holds("ge", sum(lows, curvature))
    if not members or not all(isinstance(member, PiecewiseQuadratic) for _, member in members):
        return by_bounds
    aligned = [members[0][1].has_the_pieces_of(member) for _, member in members]
    if not all(np.any(truth == 1) for truth in aligned):
        return by_bounds
    terms = [weight * member.data["curvatures"] for weight, member in members]
    forgiven = 1e-13 * sum(np.abs(term) for term in terms) if ar.rounds else 0
    return entrywise_or(by_bounds, both(*aligned, ar.holds("ge", sum(terms, curvature) + forgiven)))


def concavity(scope: Evaluator, term: Term) -> Array:
    return _zero_where(scope, is_convex(scope, term))


def suboptimality(scope: Evaluator, term: Term) -> Array:
    ar, point = scope.ar, scope(term.args[1])
    linear, curvature = _quadratic(scope, term)
    slopes = [
        linear,
        curvature * point,
        *(weight * f.subgradient(point) for weight, f in weighted_members(scope, term)),
    ]
    slope, size = reduce(np.add, slopes), sum(np.abs(each) for each in slopes) if ar.rounds else 0
    if term.args[0].type.kind == "set":
        is_stationary = ar.agree(scope(term.args[0]).project(point - slope), point, size)
    else:
        is_stationary = ar.agree(slope, 0 * slope, size)
    return _zero_where(scope, both(is_stationary, is_convex(scope, term)))


def _zero_where(scope: Evaluator, truth: Truth) -> Array:
    return np.where(truth == 1, scope.ar.number(0), scope.ar.missing(False))


def argmin(scope: Evaluator, term: Term) -> Array:
    if not term.shape:
        return _line_search(scope, term)
    ar, members = scope.ar, weighted_members(scope, term)
    linear, curvature = _quadratic(scope, term)
    region = scope(term.args[0]) if term.args[0].type.kind == "set" else None
    unknown = linear * ar.missing(False)
    if not members:
        free = ar.where(ar.holds("gt", curvature), -ar.div(linear, curvature), unknown)
        return (
            free if region is None else ar.where(ar.holds("eq", curvature), region.lowest(linear), region.project(free))
        )
    if len(members) > 1:
        free = ar.where(is_convex(scope, term), _along_the_axes(scope, members, linear, curvature), unknown)
    else:
        free = members[0][1].tilted_minimiser(members[0][0], linear, curvature)
    if region is None:
        return free
    nearest = region.project(free)
    if isinstance(region, Box) and all(_is_upright(member) for _, member in members):
        return nearest
    return ar.where(both(ar.holds("eq", nearest, free)), free, unknown)


def _is_upright(member: Any) -> bool:
    """Whether it is a sum of functions of one coordinate each."""
    return isinstance(member, PiecewiseQuadratic) and not len(member.data["mirrors"])


def _along_the_axes(scope: Evaluator, members: list[tuple[Array, Any]], linear: Array, curvature: Array) -> Array:
    if not all(_is_upright(member) for _, member in members):
        return linear * scope.ar.missing(False)

    def slope(u: Array) -> Array:
        return sum((weight * member.grad(u) for weight, member in members), linear + curvature * u)

    knots = [knot for _, member in members for knot in member.landmarks()]
    return rising_root(scope.ar, slope, [0 * linear, *knots])


def _line_search(scope: Evaluator, term: Term) -> Array:
    """Along a line the function is convex, so the best step of a range is the nearest to the best of all."""
    member, start, direction = map(scope, line_of(term))
    ends = [*map(scope, term.args[0].args), None, None] if term.args[0].op == "interval" else [None, None]
    step = scope.ar.clip(member.line_minimiser(start, direction), *ends[:2])
    return step if ends[1] is None else scope.ar.where(scope.ar.holds("le", *ends[:2]), step, scope.ar.missing(False))
