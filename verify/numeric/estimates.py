"""Paths with no closed form, inside an evaluation in any arithmetic. They get an error estimate, and no bound."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..exact.arithmetic import Array
from ..exact.evaluator import Evaluator
from ..exact.laws import OUTCOMES, batch_of
from ..logic.analysis import ANALYTIC
from ..logic.statement import Statement
from ..logic.terms import Term
from . import quadrature
from .floats import Floats
from .paths import SOLVERS

_UNDERFLOW = 1e-40  # a modest power of anything smaller is 0 in floats, which no error estimate shows


def estimate(scope: Evaluator, term: Term) -> Array:
    ar = scope.ar
    ar.estimated = True
    if term.op in ANALYTIC:
        return _by_quadrature(scope, term)
    if isinstance(ar, Floats):
        # Blurring inside a solver would only slow the search. Rough columns get a looser tolerance.
        return ar.blur(_solve(scope, term, Floats(), ar.tolerance, lambda x: x))
    batch = max(x.shape[-1] if isinstance(x, np.ndarray) else x.batch for x in (ar.number(0), *scope.values.values()))
    floats = Floats(np.arange(2 * batch) >= batch, 1e-8 if getattr(ar, "precision", 0) <= 128 else 1e-11)

    def twice(x: Array) -> Array:
        return np.tile(ar.floats(x), 2 if x.shape[-1] == batch else 1)

    value = _solve(scope, term, floats, floats.tolerance, twice)
    fine, rough = np.split(np.broadcast_to(value, (*value.shape[:-1], 2 * batch)), 2, axis=-1)
    size, spread = (np.abs(x).reshape(-1, batch).max(axis=0) for x in (fine, fine - rough))
    return ar.near(fine, 30 * spread + 100 * floats.tolerance[0] * size + _UNDERFLOW)


def _by_quadrature(outer: Evaluator, term: Term) -> Array:
    ar, floats = outer.ar, Floats()
    if isinstance(ar, Floats) and ar.rough is None:
        return quadrature.estimated(outer, term)[0]
    floats.limit = ar.limit - ar.work
    values = {name: _converted(value, floats, ar.floats) for name, value in outer.values.items() if name != OUTCOMES}
    values["#batch"] = np.zeros(batch_of(outer))  # what was drawn is among the fixed parts
    fixed = _fixed(outer.statement, term.args[-1], {term.name})
    scope = Evaluator(outer.statement, floats, values, {part: ar.floats(outer(part)) for part in fixed})
    try:
        with floats.active():
            value, error = quadrature.estimated(scope, term)
    finally:
        ar.work += floats.work
    if isinstance(ar, Floats):
        return (
            value + error * np.resize(np.asarray(ar.rough), len(value)) / 4
        )  # the screen takes four times the difference
    return ar.near(value, error + _UNDERFLOW)


def _converted(value: Any, floats: Floats, convert: Callable[[Array], Array]) -> Any:
    return convert(value) if isinstance(value, np.ndarray) else value.converted(floats, convert)


def _solve(outer: Evaluator, term: Term, floats: Floats, tolerance: Any, convert: Callable[[Array], Array]) -> Array:
    floats.tolerance, floats.limit = tolerance, outer.ar.limit - outer.ar.work
    values = {name: _converted(value, floats, convert) for name, value in outer.values.items()}
    # What does not move along the path keeps the accuracy of the outer arithmetic.
    fixed = (*term.args[:-1], *_fixed(outer.statement, term.args[-1], {term.name}))
    scope = Evaluator(outer.statement, floats, values, {part: convert(outer(part)) for part in fixed})
    try:
        with floats.active():
            return SOLVERS[term.op](
                floats, lambda x: scope.within(term.name, x)(term.args[-1]), *map(scope, term.args[:-1])
            )
    finally:
        outer.ar.work += floats.work


def _fixed(statement: Statement, term: Term, moving: set[str]) -> Iterator[Term]:
    """The largest parts of a term that depend on none of these names."""
    if term.type.has_entries and not statement.depends(term) & moving:
        yield term
    elif term.op == "sym" and term.name in statement.definitions:
        yield from _fixed(statement, statement.definitions[term.name], moving)
    else:
        for arg in term.args:
            yield from _fixed(statement, arg, moving | {term.name} if term.operator.binds else moving)
