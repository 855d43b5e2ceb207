"""Recurrences, sums and products, where each instance of a batch may stop at its own index."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from ..language.operations import ELEMENTWISE
from ..language.shapes import Shapes
from ..language.statement import Recurrence
from ..language.terms import CONNECTIVES, RELATIONS, Term
from .base import Array

if TYPE_CHECKING:
    from .evaluator import Evaluator

_BLOCK = 512
_SIDE_BY_SIDE = (*ELEMENTWISE, *RELATIONS, *CONNECTIVES, "num", "sym", "e", "pi", "cases")
# Totals of whole blocks of summands that depend on their index alone. A search asks for them often.
_blocks: dict[tuple, list[Array]] = {}


def forget_sums() -> None:
    """Start a search with no stored sums, so that its work does not depend on what ran before."""
    _blocks.clear()


class History:
    """The terms of one sequence, computed in order as they are asked for."""

    def __init__(self, scope: Evaluator, recurrence: Recurrence) -> None:
        self.scope, self.recurrence = scope, recurrence
        self.terms: dict[int, Array] = {}
        self.unfinished: set[int] = set()
        sequences = scope.statement.sequences.values()
        self.first = min(recurrence.initial, default=min([0, *(k for s in sequences for k in s.initial)]))
        self.done = self.first

    def at(self, index: Array) -> Array:
        ar = self.scope.ar
        positions = ar.integers(index)
        if len(positions) == 1 and np.isfinite(positions[0]):
            return self.term(int(positions[0]))
        value = ar.missing(False)
        positions = np.clip(positions, self.first - 1, ar.most_steps + 1)
        for position in np.unique(np.nan_to_num(positions, nan=self.first)):
            ar.charge(len(positions) / 20)
            value = np.where(positions == position, self.term(int(position)), value)
        return value

    def term(self, position: int) -> Array:
        if position not in self.terms:
            if (
                position < self.first
                or position > self.scope.ar.most_steps
                or position >= min(self.unfinished, default=np.inf)
            ):
                return self._lacking(position < self.first)
            # In order, so that Python's stack never gets deep.
            while self.recurrence.initial and self.done < position:
                self.done += 1
                self.term(self.done - 1)
            self.unfinished.add(position)
            self.terms[position] = self._compute(position)
            self.unfinished.remove(position)
        return self.terms[position]

    def _compute(self, position: int) -> Array:
        scope, recurrence = self.scope, self.recurrence
        if position in recurrence.initial:
            return scope(recurrence.initial[position])
        index = scope.ar.number(position - recurrence.offset)
        return scope.ar.trim(scope.within(recurrence.index, index, integer=True)(recurrence.step))

    def _lacking(self, undefined: bool) -> Array:
        scope = self.scope
        for start in self.recurrence.initial.values():
            return np.broadcast_to(scope.ar.missing(undefined), (*scope(start).shape[:-1], 1))
        name = next(name for name, s in scope.statement.sequences.items() if s is self.recurrence)
        shapes = Shapes(scope.statement)
        shape = shapes.of(Term("at", (Term("num"),), name))
        return scope.ar.zeros(*map(scope.size, shape)) + scope.ar.missing(undefined)


def accumulate(scope: Evaluator, term: Term) -> Array:
    """A sum or product. An empty one is 0 or 1; one whose limits are not integers is not computed."""
    ar, body = scope.ar, term.args[2]
    low, high = np.broadcast_arrays(*(ar.integers(scope(arg)) for arg in term.args[:2]))
    usable = (np.abs(low) < 2.0**50) & (high - low < ar.most_summands)
    neutral = ar.number(int(term.op == "product"))
    join = np.multiply if term.op == "product" else np.add
    value: Array = np.where(usable, neutral, ar.missing(False))
    side_by_side = all(part.op in _SIDE_BY_SIDE for part in scope.statement.expand(body).walk()) and all(
        getattr(scope.values.get(name), "ndim", 1) == 1 for name in scope.statement.depends(body)
    )
    if not side_by_side:
        usable &= high - low < ar.most_steps
        value = np.where(usable, neutral, ar.missing(False))
        indices = range(int(low[usable].min()), int(high[usable].max()) + 1) if usable.any() else range(0)
        # Even an empty sum has the shape of its summand.
        for index in (indices if len(indices) <= ar.most_steps else None) or [0]:
            summand = scope.within(term.name, ar.number(index), integer=True)(body)
            value = join(value, np.where(usable & (low <= index) & (index <= high), summand, neutral))
            value = ar.trim(value)
            ar.charge(3 * value.size)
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
    value: Array = np.where(low > high, ar.missing(True), ar.missing(False))
    for index in range(int(low[usable].min()), int(high[usable].max()) + 1) if usable.any() else ():
        candidate = scope.within(term.name, ar.number(index), integer=True)(term.args[2])
        better = (ar.minimum if term.op == "least" else ar.maximum)(value, candidate)
        value = np.where(usable & (low <= index) & (index <= high), np.where(low == index, candidate, better), value)
    return value


def _running(scope: Evaluator, term: Term, start: int, counts: Array, join: np.ufunc) -> Array:
    """The totals of the first `counts` summands, a block of indices at a time."""
    ar, body = scope.ar, term.args[2]
    long = counts.max() > _BLOCK // 2

    def block(number: int, length: int) -> Array:
        indices = ar.near(np.arange(length, dtype=float)[:, None] + (start + number * _BLOCK))
        if long:
            indices = ar.apply("rounded", indices)  # exact sums of so many fractions would be huge
        summands = scope.within(term.name, indices, integer=True)(body)
        summands = np.broadcast_to(summands, (length, summands.shape[-1]))
        ar.charge(summands.size)
        return join.accumulate(summands, axis=0)

    alone = scope.statement.depends(body) <= {term.name}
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
