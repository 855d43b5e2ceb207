"""Recurrences, sums and products, where each instance of a batch may stop at its own index."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from functools import cached_property, reduce
from typing import TYPE_CHECKING, cast

import numpy as np

from ..logic.terms import CONNECTIVES, RELATIONS, Term
from .arithmetic import Arithmetic, Array, or_else
from .leaps import Leap

if TYPE_CHECKING:
    from .evaluator import Evaluator

_BLOCK = 512
_LEAP = 5000  # steps
_INNER_SUM = 150  # the work of setting one up
_SIDE_BY_SIDE = (*RELATIONS, *CONNECTIVES, "implies", "sym", "cases", "at")
# Totals of whole blocks of summands that depend on their index alone. A search asks for them often.
_blocks: dict[tuple, list[Array]] = {}


def forget_sums() -> None:
    """Start a search with no stored sums, so that its work does not depend on what ran before."""
    _blocks.clear()


class History:
    """The terms of one sequence, computed in order as they are asked for."""

    def __init__(self, scope: Evaluator, name: str) -> None:
        # The scope holds this. A circle would keep each batch's arrays until Python next looks for garbage.
        self.scope = cast("Evaluator", weakref.proxy(scope))
        self.name, self.recurrence = name, scope.statement.sequences[name]
        self.terms: dict[int, Array] = {}
        self.unfinished: set[int] = set()
        self.first = scope.statement.first_index(name)
        self.done = self.first

    def at(self, index: Array) -> Array:
        ar = self.scope.ar
        if (only := ar.only_integer(index)) is not None:
            return self.term(only)
        positions, value = ar.integers(index), ar.missing(False)
        # Those out of reach become one position that has no known term.
        positions = np.clip(positions, self.first - 1, None if self._can_leap() else ar.most_steps + 1)
        wanted = np.unique(or_else(positions, self.first))
        if positions.ndim > 1:
            rows = np.stack(np.broadcast_arrays(*(self.term(int(position)) for position in wanted)))
            return ar.gather(rows, np.searchsorted(wanted, positions) + 0 * positions, value)
        for position in wanted:
            ar.charge(len(positions) / 20)
            value = np.where(positions == position, self.term(int(position)), value)
        return value

    def term(self, position: int) -> Array:
        if position in self.terms:
            return self.terms[position]
        if position > self.done + _LEAP and (far := self._far(position)) is not None:
            self.terms[position] = far
        else:
            if (
                position < self.first
                or position > self.scope.ar.most_steps
                or position >= min(self.unfinished, default=np.inf)
            ):
                self.scope.ar.keep_to(self.scope.ar.most_steps, position, "a recurrence is followed up to index {}")
                return self._lacking(position < self.first)
            # In order, so that Python's stack never gets deep.
            while self.recurrence.initial and self.done < position:
                self.done += 1
                self.term(self.done - 1)
            self.unfinished.add(position)
            self.terms[position] = self._compute(position)
            self.unfinished.remove(position)
        return self.terms[position]

    @cached_property
    def _leap(self) -> Leap:
        return Leap(self.scope, self.name)

    def _can_leap(self) -> bool:
        return self.scope.ar.leaps and self._leap.is_possible

    def _far(self, position: int) -> Array | None:
        if self.unfinished or not self._can_leap():
            return None
        return self._leap.to(position) if self.recurrence.initial else self._compute(position)

    def _compute(self, position: int) -> Array:
        scope, recurrence = self.scope, self.recurrence
        if position in recurrence.initial:
            return scope(recurrence.initial[position])
        index = scope.ar.number(position - recurrence.offset)
        return scope.ar.trim(scope.within(recurrence.index, index)(recurrence.step))

    def _lacking(self, undefined: bool) -> Array:
        scope = self.scope
        return scope.ar.zeros(*map(scope.size, self.recurrence.step.shape)) + scope.ar.missing(undefined)


def side_by_side(scope: Evaluator, index: str, body: Term) -> bool:
    """Whether the body can be computed at a whole block of indices at once, along an axis of its own."""
    if body.shape:
        return False
    if index not in scope.statement.depends(body):
        return True
    if body.op == "at" and body.name in scope.statement.random_names:
        return False
    if body.op == "entry":
        return index not in scope.statement.depends(body.args[0]) and side_by_side(scope, index, body.args[1])
    if body.op in ("sum", "product"):  # one running total serves every upper end
        low, high, inner = body.args
        is_apart = index not in scope.statement.depends(low) | scope.statement.depends(inner)
        return (
            is_apart and body.is_scalar and side_by_side(scope, index, high) and side_by_side(scope, body.name, inner)
        )
    plain = body.operator.entrywise or body.op in _SIDE_BY_SIDE
    return plain and all(side_by_side(scope, index, arg) for arg in body.args)


def accumulate(scope: Evaluator, term: Term) -> Array:
    """A sum or product. An empty one is 0 or 1; one whose limits are not integers is not computed."""
    ar, body = scope.ar, term.args[2]
    low, high = np.broadcast_arrays(*(ar.integers(scope(arg)) for arg in term.args[:2]))
    usable = (np.abs(low) < 2.0**50) & (high - low < ar.most_summands)
    ar.keep_to(ar.most_summands, high - low + 1, "a sum or product may have {} terms")
    neutral = ar.number(int(term.op == "product"))
    join = np.multiply if term.op == "product" else np.add
    value: Array = np.where(usable, neutral, ar.missing(False))
    if not side_by_side(scope, term.name, body):
        usable &= high - low < ar.most_steps
        ar.keep_to(ar.most_steps, high - low + 1, "a sum or product of vectors, or of other sums, may have {} terms")
        value = np.where(usable, neutral, ar.missing(False))
        indices = range(int(low[usable].min()), int(high[usable].max()) + 1) if usable.any() else range(0)
        # Even an empty sum has the shape of its summand.
        for index in (indices if len(indices) <= ar.most_steps else None) or [0]:
            summand = scope.within(term.name, ar.number(index))(body)
            value = join(value, np.where(usable & (low <= index) & (index <= high), summand, neutral))
            value = ar.trim(value)
            ar.charge(3 * value.size)
            ar.work += _INNER_SUM * (body.op in ("sum", "product"))
        return value if len(indices) <= ar.most_steps else np.where(False, value, ar.missing(False))
    for start in np.unique(low[usable & (high >= low)]):
        chosen = usable & (low == start) & (high >= low)
        counts = np.where(chosen, high - start + 1, 1).astype(int)
        value = np.where(chosen, _running(scope, term, int(start), counts, join), value)
    return value


def extreme(scope: Evaluator, term: Term) -> Array:
    """The least or greatest of the body over a range of indices. Over an empty range there is none."""
    ar = scope.ar
    low, high = np.broadcast_arrays(*(ar.integers(scope(arg)) for arg in term.args[:2]))
    usable = (np.abs(low) <= ar.most_steps) & (low <= high) & (high <= ar.most_steps)
    ar.keep_to(ar.most_steps, high, "a minimum or maximum may range up to index {}")
    value: Array = np.where(low > high, ar.missing(True), ar.missing(False))
    indices = range(int(low[usable].min()), int(high[usable].max()) + 1) if usable.any() else range(0)
    for index, candidate in zip(indices, _values(scope, term, indices), strict=True):
        better = (ar.minimum if term.op == "least" else ar.maximum)(value, candidate)
        value = np.where(usable & (low <= index) & (index <= high), np.where(low == index, candidate, better), value)
    return value


def _values(scope: Evaluator, term: Term, indices: range) -> Iterable[Array]:
    ar, body = scope.ar, term.args[2]
    if not 1 < len(indices) <= _BLOCK or not side_by_side(scope, term.name, body):
        return (scope.within(term.name, ar.number(index))(body) for index in indices)
    values = scope.within(term.name, block_of(ar, indices))(body)
    return np.broadcast_to(values, (len(indices), values.shape[-1]))


def block_of(ar: Arithmetic, indices: range) -> Array:
    return ar.near(np.arange(indices.start, indices.stop, dtype=float)[:, None])


def _running(scope: Evaluator, term: Term, start: int, counts: Array, join: np.ufunc) -> Array:
    """The totals of the first `counts` summands, a block of indices at a time."""
    ar, body = scope.ar, term.args[2]
    long = counts.max() > _BLOCK // 2

    def block(number: int, length: int) -> Array:
        indices = block_of(ar, range(start + number * _BLOCK, start + number * _BLOCK + length))
        if long:
            indices = ar.apply("rounded", indices)  # exact sums of so many fractions would be huge
        summands = scope.within(term.name, indices)(body)
        summands = np.broadcast_to(summands, (length, summands.shape[-1]))
        ar.charge(summands.size)
        return join.accumulate(summands, axis=0)

    alone = body.free <= {term.name}
    key = (term.op, body, term.name, start, type(ar), getattr(ar, "precision", 0))
    before = _blocks.setdefault(key, []) if alone and counts.max() > _BLOCK else []
    blocks, places = np.divmod(counts - 1, _BLOCK)
    value = ar.missing(False)
    for number in map(int, np.unique(blocks)):
        while len(before) < number:
            before.append(reduce(join, [*before[-1:], block(len(before), _BLOCK)[-1]]))
        partial = block(number, int(places[blocks == number].max()) + 1)
        rows = np.minimum(places, len(partial) - 1)
        picked = partial[rows, np.arange(partial.shape[1])]
        value = np.where(blocks == number, join(before[number - 1], picked) if number else picked, value)
    return value
