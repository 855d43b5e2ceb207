"""A goal in one variable: expansions where the sides touch and far out, which leaves the rest to intervals."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from flint import fmpq

from ...exact.algebra import Rejected
from ...exact.asymptotics.expander import LENGTHS
from ...exact.asymptotics.scales import TooShort, Unsettled
from ...exact.intervals import Enclosures
from ...kernel.analysis import expander_for
from ...logic.terms import Term, ge, le, num, op
from ...logic.types import REAL, ClaimError
from ..analysis import AllMoves
from ..moves import Move

_STARTS = (2, 5, 12, 40, 200, 2000)  # an expansion reaches to the inverse of one from a point, or from one to ∞


class Touching:
    def __init__(self, moves: AllMoves) -> None:
        self.moves, self.goal = moves, moves.goal
        (self.name,) = moves.variables
        self.x, self.y = self.goal.symbol(self.name), self.goal.new_symbol("far", REAL)

    def _settling(self, place: Term) -> tuple[int, int] | None:
        """The first start, and a length, at which an expansion proves the goal. `place` is x in terms of y."""
        shows = self.goal.shows.substitute({self.name: place})
        best = None
        # A sum's expansion is costly, and longer ones seldom settle more.
        is_a_total = any(part.op in ("sum", "product") for part in shows.walk())
        for length in LENGTHS[: 2 if is_a_total else None]:
            with contextlib.suppress(TooShort):
                if not self._holds(shows, length, None):
                    return None
                starts = (
                    start for start in (_STARTS[2:5:2] if is_a_total else _STARTS) if best is None or start < best[0]
                )
                best = next(((start, length) for start in starts if self._holds(shows, length, fmpq(start))), best)
                if best and best[0] <= _STARTS[1 if place is not self.x else 2]:
                    break
        return best

    def _holds(self, shows: Term, length: int, start: fmpq | None) -> bool:
        expander = expander_for(self.goal, self.y, length, start)
        try:
            return self.moves.holds_by(expander, shows) and (start is None or expander.is_explicit)
        except Unsettled:  # the constant of a sum is known only once its first terms are added up
            return start is None and bool(expander.unknowns)

    def _is_delicate(self, end: Term) -> bool:
        """Whether intervals would fail there: the gap vanishes, or has no value."""
        value = self.goal.gap.substitute({self.name: end})
        low = Enclosures({})(value).low
        return type(low) is float or low <= 0

    def at_ends(self) -> Iterator[Move]:
        for is_low, end in self.moves.ends(self.name):
            side = 1 if is_low else -1
            if end.free or self.x.is_integer or not self._is_delicate(end):
                continue
            with contextlib.suppress(Rejected, ClaimError):
                if found := self._settling(end + num(side) / self.y):
                    yield self._toward(end, side, *found)
                    return

    def _toward(self, end: Term, side: int, start: int, length: int) -> Move:
        sense = "g" if side > 0 else "l"
        if not self.moves.signs.knows(off := op(sense + "t", self.x, end)):
            return "split", [off]
        near = (le if side > 0 else ge)(self.x, self.moves.algebra.normal(end + num(side) / start))
        if self.moves.signs.knows(near):
            return "near", [self.x, end, side, start, length]
        return "split", [near]

    def far_out(self) -> Iterator[Move]:
        low, high = self.goal.box[self.name]
        if type(low) is float and type(high) is float:
            yield "split", [ge(self.x, 0)]
        elif type(low) is float and not self.x.is_integer:
            yield "substitute", [self.x, self.y, -self.x, -self.y, self.moves.range_of(-self.x, self.y)]
        elif type(high) is float:
            with contextlib.suppress(Rejected, ClaimError):
                self.y = self.x
                if found := self._settling(self.x):
                    is_there = low >= found[0]
                    yield ("expansion", [self.x, found[1]]) if is_there else ("split", [ge(self.x, found[0])])
