"""The truth of a quantifier on a batch of instances.

Over a range of indices the answer is exact. Over endlessly many indices or points only some are tried: 0 is then
certain, but 1 says no more than that none of them failed. The kernel asks for a proof of the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from ..logic.quantifiers import guard_and_body, half_gaps, has_no_end
from ..logic.terms import INFINITY, ZERO, Term
from .arithmetic import Array, Truth, both, entrywise_and, entrywise_or
from .loops import block_of, side_by_side
from .members import Member
from .tables import Table

if TYPE_CHECKING:
    from .evaluator import Evaluator

MARGIN = 4  # indices that are tried beyond the last that the claim counts to
_BLOCK, _FURTHEST = 512, 2000
_SCALES = [Fraction(x) for x in ("1e6", "-1e6", "1e-6", "-1e-6", 0, 1, -1, "1/10", "-1/10", 10, -10, "1/2", 2, -2)]


def truth(scope: Evaluator, quantifier: Term) -> Truth:
    turned, body = quantifier.op == "some", guard_and_body(quantifier)[1]
    result = np.ones(1)
    for inner, applies in cases(scope, quantifier):
        holds = inner.truth(body)
        result = both(result, entrywise_or(1 - applies, 1 - holds if turned else holds))
    if has_no_end(quantifier):
        return np.where(result == 0, 0.0, 1.0)
    result = entrywise_and(result, np.where(np.isnan(limits(scope, quantifier)[0]), np.nan, 1.0))
    return 1 - result if turned else result


def cases(scope: Evaluator, quantifier: Term) -> Iterator[tuple[Evaluator, Truth]]:
    """Scopes in which the bound variable has a value, or a block of them, and where that value is in its range."""
    ar, name, (guard, body) = scope.ar, quantifier.name, guard_and_body(quantifier)
    if quantifier.op == "forall":
        for point in _probes(scope, quantifier)[: 10 if body.op == "forall" or scope.parent else 48]:
            inner = scope.within(name, point)
            yield inner, inner.truth(guard)
        return
    low, high = limits(scope, quantifier)
    usable = low <= high
    indices = range(int(low[usable].min()), int(high[usable].max()) + 1) if usable.any() else range(0)
    together = side_by_side(scope, name, quantifier.args[-1])
    for start in range(0, len(indices), _BLOCK if together else 1):
        block = indices[start : start + _BLOCK]
        value = block_of(ar, block) if together else ar.number(block.start)
        position = np.array(block)[:, None] if together else block.start
        inner = scope.within(name, value)
        ar.charge(low.size * np.size(position))
        yield inner, entrywise_and(1.0 * ((low <= position) & (position <= high)), inner.truth(guard))


def limits(scope: Evaluator, quantifier: Term) -> tuple[Array, Array]:
    """The first and the last index to try. Both are NaN where they are not known, or too far out."""
    ar, (low, high) = scope.ar, quantifier.args[:2]
    first = ar.integers(ar.apply("ceil", scope(low)))
    last = np.full(1, last_index(scope)) if high is INFINITY else ar.integers(ar.apply("floor", scope(high)))
    known = (np.abs(first) <= ar.most_steps) & (last <= ar.most_steps)
    ar.keep_to(ar.most_steps, last, "a quantifier may range up to index {}")
    return np.where(known, first, np.nan), np.where(known, last, np.nan)


def last_index(scope: Evaluator) -> int:
    """How far a hypothesis about every index is tried: over the tables, or a little past the counts."""
    while scope.parent is not None:
        scope = scope.parent
    if ends := [value.last for value in scope.values.values() if isinstance(value, Table)]:
        return min(max(ends), scope.ar.most_steps)
    counts = [scope.ar.floats(scope.values[name]) for name in scope.statement.counters if name in scope.values]
    furthest = max((np.nan_to_num(count).max() for count in counts), default=0)
    return min(int(np.clip(furthest, 0, _FURTHEST)) + MARGIN, scope.ar.most_steps)


def _probes(scope: Evaluator, quantifier: Term) -> list[Array]:
    """Where the claim itself looks, then where a function bends, and then near and far."""
    statement, ar, shape = scope.statement, scope.ar, quantifier.bound.shape
    root = scope
    while root.parent is not None:
        root = root.parent
    named = [statement.symbol(name) for name, v in statement.variables.items() if v.kind in ("array", "real")]
    asked = [term.args[1] for term in statement.shows.walk() if term.op == "call" and len(term.args) > 1]
    likely = dict.fromkeys(asked + named + half_gaps(statement.shows))
    own = [term for term in likely if term.shape == shape and _is_known(root, term)]
    points = list(map(root, own))
    marks = [x for member in root.values.values() if isinstance(member, Member) for x in member.landmarks()]
    unit = ar.zeros(*map(root.size, shape)) + 1
    points += [unit * ar.number(scale) for scale in _SCALES[:4]]
    points += [x.reshape(*unit.shape[:-1], -1) for x in marks if len(x) == (len(unit) if shape else 1)]
    points += [unit * ar.number(scale) for scale in _SCALES[4:]]
    for name in statement.sequences:
        if statement.type_of(name).shape == shape and _is_known(root, statement.term_of(name, ZERO)):
            history = root.history(name)
            points += [history.term(index) for index in range(history.first, min(last_index(root), history.first + 16))]
    return points


def _is_known(root: Evaluator, term: Term) -> bool:
    statement = root.statement
    return statement.depends(term) <= {*root.values, *statement.definitions, *statement.sequences}
