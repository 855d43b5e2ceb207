"""Where the terms of a method stand in time, and what each is made of."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...exact.algebra import Rejected, require
from ...logic.indices import constant, offset, tidy
from ...logic.methods import is_choice, random_sequences
from ...logic.statement import Statement
from ...logic.terms import OVER_INDICES, ZERO, Term, add, fresh, mul, num, op, sym
from ...logic.types import INTEGER, REAL
from ..obligations import check_founded

_LONGEST_SUM = 2000


class Position(NamedTuple):
    moving: bool  # whether the offset counts from the clock, or from 0
    offset: int


@lru_cache(maxsize=64)
def world_of(statement: Statement) -> Statement:
    """With its definitions written out. A choice keeps its name, since each use of it means the same value."""
    require(not (statement.is_random or statement.is_numerical), "proofs do not cover simulated quantities")
    choices = [name for name, body in statement.definitions.items() if is_choice(body)]
    plain = replace(statement, definitions={n: t for n, t in statement.definitions.items() if n not in choices})
    world = statement.map(plain.expand)
    world = replace(world, definitions={name: world.definitions[name] for name in choices})
    check_founded(world)
    return world


def clock_of(world: Statement, continuous: bool = False) -> Term:
    """The index, or the time, that an invariant speaks of."""
    name = next((letter for letter in ("s" if continuous else "kjl") if letter not in world.names), None)
    return sym(name or fresh("k", world.names), REAL if continuous else INTEGER)


class Timeline:
    """`values` replace variables. The `clock` is any value from `start` on, if there is one.

    A term that `is_carried` is known to have a value, and nothing else is known of it. Any other is unfolded.
    """

    def __init__(
        self,
        world: Statement,
        values: Mapping[str, Term],
        clock: Term | None = None,
        start: int = 0,
        is_carried: Callable[[Term], bool] = lambda _: False,
    ) -> None:
        self.world, self.values, self.clock, self.start, self.is_carried = world, values, clock, start, is_carried
        self.random = next(iter(random_sequences(world)), "")
        numbers = {n for n, v in world.variables.items() if v.type.is_number or (v.kind == "sequence" and not v.shape)}
        self._geometric = {*world.variables.keys() - numbers, *world.definitions, self.random}

    def local(self, term: Term) -> Term:
        return term.substitute(self.values)

    def is_pure(self, term: Term) -> bool:
        """Whether it is a number that no vector, function or draw has a part in."""
        return not (term.shape or self.world.depends(term) & self._geometric)

    def moves(self, term: Term) -> bool:
        return self.clock is not None and self.clock.name in term.free

    def is_fixed(self, term: Term) -> bool:
        return not self.moves(term) and self.random not in self.world.depends(term)

    def position(self, index: Term) -> Position | None:
        if (fixed := constant(index)) is not None:
            return Position(False, fixed)
        ahead = offset(index, self.clock) if self.clock is not None and self.clock.is_integer else None
        return None if ahead is None else Position(True, ahead)

    def earliest(self, index: Term) -> int:
        if (position := self.position(index)) is None:
            raise Rejected("an index is neither a number nor a fixed distance from the count of steps")
        return position.offset + self.start * position.moving

    def unfolded(self, term: Term) -> Term:
        """A term of a recurrence by its step, and a sum or the like by its summands, or else by its last."""
        if term.op == "at":
            return self._step(term)
        low, high = term.args[:2]
        if (length := offset(high + 1, low)) is not None:
            require(length <= _LONGEST_SUM, "a sum is too long")
            parts = [term.body_at(tidy(low + n)) for n in range(length)]
        else:
            first = constant(low)
            least = 1 if term.op in ("least", "greatest") else 0  # of the summands before the last
            require(first is not None and self.earliest(high) - first >= least, "a sum may have no last summand")
            parts = [term.with_args((low, tidy(high - 1), term.args[2])), term.body_at(tidy(high))]
        if term.op in ("least", "greatest"):
            require(parts, "an extreme is over no index")
            return op("min" if term.op == "least" else "max", *parts)
        if not parts and term.shape:
            return op("zeros", *term.shape)
        return (add if term.op == "sum" else mul)(*parts)

    def _step(self, term: Term) -> Term:
        recurrence, (index,) = self.world.sequences[term.name], term.args
        if constant(index) in recurrence.initial:
            return self.local(recurrence.initial[constant(index) or 0])
        first = self.world.first_step(term.name)
        require(self.earliest(index) >= first, f"a term of {term.name} may come before its first step")
        values = {**self.values, recurrence.index: tidy(index - recurrence.offset)}
        return recurrence.step.substitute(values)

    def milestones(self, term: Term) -> Iterator[Term]:
        """Earlier terms of the same sequence. Taken first, they keep Python's stack shallow."""
        initial, last = self.world.sequences[term.name].initial, constant(term.args[0])
        for position in range(max(initial) + 8, last, 8) if initial and last is not None else ():
            yield term.with_args((num(position),))

    # Which draws a term depends on.

    def latest_draw(self, term: Term) -> float:
        """An offset from the clock, or from 0 if there is none. It is never too early."""
        return self._latest(term, ZERO if self.clock is None else self.clock, self._lags)

    def _latest(self, term: Term, now: Term, lags: Mapping[str, float]) -> float:
        if self.random not in self.world.depends(term):
            return -math.inf
        if term.op == "at" and term.name in self.world.sequences:
            ahead = offset(term.args[0], now)
            return math.inf if ahead is None else ahead + lags[term.name]
        if term.op in OVER_INDICES:  # an index that moves in step with the summand's is latest at one end
            parts = list(term.args[2].walk())
            indices = [part.args[0] for part in parts if part.op == "at" and part.name in self.world.sequences]
            indices += [part.args[1] for part in parts if part.op in OVER_INDICES]
            in_step = all(offset(index, term.bound) is not None or term.name not in index.free for index in indices)
            return self._latest(term.body_at(term.args[1]), now, lags) if in_step else math.inf
        return max((self._latest(arg, now, lags) for arg in term.args), default=math.inf)

    @cached_property
    def _lags(self) -> dict[str, float]:
        """A sequence's term at k depends on no draw later than k plus its lag. Every circle of steps looks back."""
        lags = dict.fromkeys(self.world.sequences, -math.inf) | {self.random: 0.0}
        for _ in self.world.sequences:
            for name, recurrence in self.world.sequences.items():
                starts = (self._latest(value, num(place), lags) for place, value in recurrence.initial.items())
                step = self._latest(recurrence.step, self.world.target(name).args[0], lags)
                lags[name] = max(lags[name], step, *starts)
        return lags
