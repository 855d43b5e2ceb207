"""Which terms of coupled recurrences are free starting values, and whether the rest follow from them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from ..logic.indices import constant, lower_bounds, lowest, lowest_uses, offset
from ..logic.statement import Recurrence
from ..logic.terms import OVER_INDICES, Term, conjuncts, num, upward
from .drafts import named

Place = tuple[str, int]  # a sequence and an index
_STEPS_TRIED = 8
_LONGEST_CHAIN = 200


class Unreachable(Exception):
    def __init__(self, place: Place, circular: bool = False) -> None:
        (self.name, self.position), self.circular = place, circular


class Starts:
    def __init__(
        self, sequences: dict[str, Recurrence], initial: dict[str, dict[int, Term]], terms: list[Term], unnamed: int
    ) -> None:
        self.sequences = sequences
        self.stated = {(name, position): value for name in initial for position, value in initial[name].items()}
        self.named = {*self.stated, *(place for term in terms for place in self._places(term))}
        self.known: set[Place] = set()
        if not self.named:
            direct = [name for name in sequences if name in dict(self._needs((name, _STEPS_TRIED)))]
            self.named = {(name, unnamed) for name in direct[:1]}
        self.first = min((position for _, position in self.named), default=0)

    def free(self) -> list[Place]:
        """The terms that the claim names and nothing computes. Raises `Unreachable` if more are needed."""
        found, last = [], self.first + _STEPS_TRIED
        for position in sorted({position for _, position in self.named if position <= last}):
            places = sorted(place for place in self.named - set(self.stated) if place[1] == position)
            while stuck := [place for place in places if not self._can_reach(place)]:
                causes = [cause for place in stuck for cause in self._causes(place)]
                # Of x_0 and δ_0 = f(x_0), the start is the one whose own step looks too far back.
                looks_back = (cause for cause in causes if any(p < self.first for _, p in self._needs(cause)))
                found.append(next(looks_back, causes[0]))
                self.known.add(found[-1])
        for name in self.sequences:
            self._reach((name, last))
        return found

    def is_cut_off(self, place: Place) -> bool:
        """Whether the recurrence would lead from this free term to a stated one, and nothing else has a use for it."""
        places = ((name, self.first + ahead) for name in self.sequences for ahead in range(_STEPS_TRIED))
        used = any(place in self._needs(other) for other in places if other[1] > place[1] or other in self.stated)
        return (place[0], place[1] + 1) in self.stated and not used

    def _recurs(self, name: str) -> bool:
        seen, waiting = set[str](), [name]
        while waiting:
            uses = {part.name for part in self.sequences[waiting.pop()].step.walk() if part.op == "at"}
            waiting += uses & set(self.sequences) - seen
            seen |= uses
        return name in seen

    def _causes(self, place: Place) -> list[Place]:
        """A sequence that only abbreviates others is stuck because they are."""
        stuck = [need for need in self._needs(place) if not self._can_reach(need)]
        if self._recurs(place[0]) or any(need[1] < self.first or need in self.stated for need in stuck):
            return [place]
        return [cause for need in stuck for cause in self._causes(need)] or [place]

    def _can_reach(self, place: Place) -> bool:
        try:
            self._reach(place)
        except Unreachable:
            return False
        return True

    def _reach(self, place: Place, waiting: tuple[Place, ...] = ()) -> None:
        if place in self.known:
            return
        if place in waiting or len(waiting) > _LONGEST_CHAIN:
            raise Unreachable(place, circular=True)
        name, position = place
        if position < self.first:
            # A two-step method that has x_0 lacks x_{-1}; a one-step method lacks x_0 itself.
            following = (name, position + 1)
            raise Unreachable(place if following in self.known else following)
        for need in self._needs(place):
            self._reach(need, (*waiting, place))
        self.known.add(place)

    def _needs(self, place: Place) -> list[Place]:
        if place in self.stated:
            return self._places(self.stated[place])
        sequence = self.sequences[place[0]]
        return self._places(sequence.step.substitute({sequence.index: num(place[1] - sequence.offset)}))

    def _places(self, term: Term) -> list[Place]:
        """The terms of recurrences, at constant indices, that this term uses."""
        used = [(part.name, constant(part.args[0])) for part in term.walk() if part.op == "at"]
        return [(name, position) for name, position in used if position is not None and name in self.sequences]


def stays_within(name: str, last: Term, terms: list[Term], sequences: dict[str, Recurrence]) -> bool:
    """Whether these terms plainly need a sequence, or a family, no further than its index `last`."""
    lags = _lags(name, sequences)
    relations = [part for term in terms for part in conjuncts(term)]
    least = max(lowest(last, lower_bounds(relations, last.free)) or 0, 1)  # a range is taken to have a term
    for used, furthest in _furthest_uses(terms, last.free):
        beyond = offset(furthest, last)
        beyond = offset(furthest, num(least)) if beyond is None and last.free else beyond
        if used in lags and (beyond is None or lags[used] + beyond > 0):
            return False
    return True


def _furthest_uses(terms: list[Term], kept: frozenset[str]) -> Iterator[tuple[str, Term]]:
    parts = [part for term in terms for part in term.walk()]
    relations = [upward(part) for term in terms for part in conjuncts(term)]
    limits = {part.name: part.args[1] for part in parts if part.op in OVER_INDICES}
    limits |= {
        low.name: high - int(relation.op == "lt")
        for relation in relations
        if relation.op in ("le", "lt")
        for low, high in [relation.args]
        if low.op == "sym" and low.name not in kept
    }
    for part in (part for part in parts if part.op == "at"):
        if not any(inner.op == "at" for inner in part.args[0].walk()):  # a drawn index has its own range
            yield part.name, part.args[0].substitute(limits).substitute(limits)


def _lags(name: str, sequences: dict[str, Recurrence]) -> dict[str, float]:
    """The term at k of each of these needs `name` up to k plus its lag."""
    lags = {name: 0.0}
    for _, (other, recurrence) in itertools.product(sequences, sequences.items()):
        for used, index in _furthest_uses([recurrence.step], frozenset()) if other != name else ():
            if used in lags and index.free:
                ahead = offset(index, named(recurrence.index))
                lag = math.inf if ahead is None else lags[used] + ahead - recurrence.offset
                lags[other] = max(lags.get(other, lag), lag)
    return lags


def first_need(name: str, sequences: dict[str, Recurrence]) -> float:
    """The least index at which the steps of the recurrences plainly ask for a sequence, or a family."""
    firsts = {other: max(each.initial) + 1 for other, each in sequences.items() if each.initial}
    for _, (other, recurrence) in itertools.product(range(len(sequences) + 1), sequences.items()):
        lows = {recurrence.index: firsts[other] - recurrence.offset} if other in firsts else {}
        for use, low in lowest_uses(recurrence.step, lows):
            if use.name not in sequences or not sequences[use.name].initial:
                firsts[use.name] = min(firsts.get(use.name, low), low)
    return firsts.get(name, math.inf)
