"""Which terms of coupled recurrences are free starting values, and whether the rest follow from them."""

from __future__ import annotations

from ..language.statement import Recurrence
from ..language.terms import Term, num, rational

Place = tuple[str, int]  # a sequence and an index
_STEPS_TRIED = 8
_LONGEST_CHAIN = 200


class Unreachable(Exception):
    def __init__(self, place: Place, circular: bool = False) -> None:
        (self.name, self.position), self.circular = place, circular


class Starts:
    def __init__(
        self, sequences: dict[str, Recurrence], initial: dict[str, dict[int, Term]], terms: list[Term]
    ) -> None:
        self.sequences = sequences
        self.stated = {(name, position): value for name in initial for position, value in initial[name].items()}
        self.named = {*self.stated, *(place for term in terms for place in _places(term))}
        self.known: set[Place] = set()
        if not self.named:
            recurring = [name for name in sequences if name in dict(self._needs((name, _STEPS_TRIED)))]
            self.named = {(name, 0) for name in recurring[:1]}
        self.first = min((position for _, position in self.named), default=0)

    def free(self) -> list[Place]:
        """The terms that the claim names and nothing computes. Raises `Unreachable` if more are needed."""
        found, last = [], self.first + _STEPS_TRIED
        for place in sorted(self.named - set(self.stated), key=lambda place: place[::-1]):
            try:
                if place[1] <= last:
                    self._reach(place)
            except Unreachable:
                found.append(place)
                self.known.add(place)
        for name in self.sequences:
            self._reach((name, last))
        return found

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
            return _places(self.stated[place])
        sequence = self.sequences[place[0]]
        return _places(sequence.step.substitute({sequence.index: num(place[1] - sequence.offset)}))


def _places(term: Term) -> list[Place]:
    """The terms of sequences, at constant indices, that this term uses."""
    indexed = [(part.name, _constant(part.args[0])) for part in term.walk() if part.op == "at"]
    return [(name, position) for name, position in indexed if position is not None]


def _constant(term: Term) -> int | None:
    if term.op == "add":
        parts = [_constant(arg) for arg in term.args]
        return None if None in parts else sum(part or 0 for part in parts)
    value = rational(term)
    return None if value is None else int(value)
