"""A random step has its mean given all of the past. Here it is decided whether a claim says that, or as good as."""

from __future__ import annotations

from collections.abc import Iterator

from ..logic.indices import constant, offset
from ..logic.statement import Recurrence, Statement
from ..logic.terms import Term
from ..notation.latex import latex_name
from .conditions import Conditions
from .drafts import named
from .grammar import Node
from .names import Spelling, starts_with_letter

_PAST = r"condition on the past, as in \mathbb{E}[g_k \mid x_0, \dots, x_k] or \mathbb{E}[g_k \mid \mathcal{F}_k]"


class Conditioning:
    def __init__(
        self, statement: Statement, drafts: dict[str, Recurrence], drawn: str, reader: Conditions, is_independent: bool
    ) -> None:
        """`drafts` are the statement's recurrences as they were read, before their terms had types."""
        self.statement, self.drawn, self.reader = statement, drawn, reader
        self.sequences, self.now, self.is_independent = drafts, named(reader.indices[0]), is_independent

    def problem(self, subscript: Node | None, condition: list[Node], is_the_mean: bool) -> str:
        """Proofs use only the total mean of a bound, so it may be given anything that comes before the draw."""
        step = self.statement.sequences[self.drawn].step
        if self.is_independent and any(map(self._is_random, step.args[2:])):
            return f"steps that depend on the iterates are not independent: drop that, and {_PAST}"
        if subscript is not None:
            return "" if not condition and self._is_now(subscript) else _PAST
        if len(condition) == 1 and next(condition[0].tokens()).value in ("Fcal", "past"):
            return "" if self._is_now(condition[0]) else _PAST
        if condition and not self._ends_just_before(self.reader.expression(condition[-1])):
            return _PAST
        is_a_history = any(token.value == "dots" for each in condition for token in each.tokens())
        if not is_the_mean or self.is_independent:
            return ""
        if is_a_history:
            return self._problem_of_a_history(*map(self.reader.expression, (condition[0], condition[-1])))
        if not condition and not self._is_random(step.args[2]):
            return f"say that the {latex_name(self.drawn, self.now.name)} are independent, or {_PAST}"
        if len(memory := set(_memory(self.sequences, self.drawn))) > 1:
            return f"the method remembers more than one point, so {_PAST}"
        state = {self.drawn, *(name for name, _ in memory)}
        if not all(self._is_about_one_step(part, state) for part in self._parts_of_means()):
            return f"the conclusion is about several steps at once, so {_PAST}"
        return ""

    def _problem_of_a_history(self, first: Term, last: Term) -> str:
        """It is all of the past if each draw can be told from it, or if earlier draws matter only through it."""
        name, start = last.name, constant(first.args[0]) if first.op == "at" else None
        if start is None or not {first.name, name} <= self.statement.sequences.keys():
            return _PAST
        if start > self.statement.first_index(first.name) + (first.name == name != self.drawn):  # a start is not random
            return _PAST
        if self._shows_the_draw(last, self.now, 1):
            return ""
        is_the_state = {other for other, _ in _memory(self.sequences, self.drawn)} <= {name}
        parts = (part for part in self._parts_of_means() if self._bypasses(part, name, set()))
        if is_the_state and all(self._is_about_one_step(part, {name, self.drawn}) for part in parts):
            return ""
        return r"these terms may not tell each earlier draw: condition on \mathcal{F}_k"

    def _shows_the_draw(self, term: Term, index: Term, ahead: int) -> bool:
        """Whether it is affine in the draw at k, where its index is so far ahead of k."""
        uses = [(part, offset(part.args[0], index)) for part in term.walk() if part.op == "at"]
        uses = [(part, shift) for part, shift in uses if part.name in self.sequences]
        if not any(shift is None or _feels(self.sequences, p.name, ahead + shift, self.drawn) for p, shift in uses):
            return True
        if term.op != "at":
            is_affine = term.op in ("add", "neg", "mul", "times", "div")
            return is_affine and all(self._shows_the_draw(arg, index, ahead) for arg in term.args)
        shift, recurrence = offset(term.args[0], index), self.sequences.get(term.name)
        if shift is None or recurrence is None or term.name == self.drawn:
            return term.name == self.drawn
        return self._shows_the_draw(recurrence.step, named(recurrence.index), ahead + shift - recurrence.offset)

    def _bypasses(self, term: Term, state: str, seen: set[str]) -> bool:
        """Whether it depends on a draw other than through the state."""
        names = {part.name for part in term.walk() if part.op == "at" and part.name in self.sequences} - {state, *seen}
        steps = (self.statement.expand(self.statement.sequences[name].step) for name in names)
        return self.drawn in names or any(self._bypasses(step, state, seen | names) for step in steps)

    def _parts_of_means(self) -> list[Term]:
        means = (term for term in self.statement.expand(self.statement.shows).walk() if term.op == "mean")
        return [part for mean in means for part in self._summands(mean.args[0])]

    def _is_random(self, term: Term) -> bool:
        return self.drawn in self.statement.depends(term)

    def _is_now(self, node: Node) -> bool:
        """As in 𝔼_k, 𝔼_{ξ_k} and ℱ_k. Authors differ on whether the past of step k is ℱ_k or ℱ_{k−1}."""
        factor = (node.children[1] if node.type == "group" else node).only("factor")
        if factor is not None and starts_with_letter(factor) and (spelt := Spelling(factor)).stem != self.now.name:
            return spelt.name == "past" or (spelt.index is not None and not spelt.rest and self._is_now(spelt.index))
        return offset(self.reader.expression(node), self.now) in (0, -1)

    def _ends_just_before(self, last: Term) -> bool:
        ahead = offset(last.args[0], self.now) if last.op == "at" and last.name in self.sequences else None
        feels = [ahead is not None and _feels(self.sequences, last.name, ahead + n, self.drawn) for n in (0, 1)]
        return feels == [False, True]

    def _summands(self, term: Term) -> Iterator[Term]:
        random = list(filter(self._is_random, term.args))
        is_scaled = len(random) == 1 and (term.op == "mul" or (term.op == "div" and random[0] is term.args[0]))
        if term.op in ("add", "neg", "sum") or is_scaled:
            yield from (part for arg in random for part in self._summands(arg))
        else:
            yield term

    def _is_about_one_step(self, term: Term, state: set[str]) -> bool:
        """A Markov chain has the same law at each single step, and its means are given all of its past."""
        uses = [part for part in term.walk() if part.op == "at" and self._is_random(part)]
        is_plain = not any(part.operator.binds and self._is_random(part) for part in term.walk())
        return is_plain and len({use.args[0] for use in uses}) <= 1 and {use.name for use in uses} <= state


def _needs(sequences: dict[str, Recurrence], name: str, ahead: int) -> Iterator[tuple[str, int]]:
    recurrence = sequences[name]
    for part in (part for part in recurrence.step.walk() if part.op == "at" and part.name in sequences):
        if (shift := offset(part.args[0], named(recurrence.index))) is not None:
            yield part.name, ahead - recurrence.offset + shift


def _feels(sequences: dict[str, Recurrence], name: str, ahead: int, drawn: str) -> bool:
    """Whether the term that is so far ahead of k depends on the draw at k, or on a later one."""
    seen, waiting = set[tuple[str, int]](), [(name, ahead)]
    while waiting:
        if (place := waiting.pop()) not in seen and abs(place[1]) < 8:
            seen.add(place)
            waiting += _needs(sequences, *place)
    return any(other == drawn and position >= 0 for other, position in seen)


def _memory(sequences: dict[str, Recurrence], drawn: str) -> Iterator[tuple[str, int]]:
    """The random terms from before the draw at k on which the draw at k + 1 rests, other than through each other."""
    seen, waiting = set[tuple[str, int]](), [(drawn, 1)]
    while waiting:
        name, ahead = place = waiting.pop()
        if place in seen:
            continue
        seen.add(place)
        if _feels(sequences, name, ahead, drawn) or not sequences[name].initial:
            waiting += _needs(sequences, name, ahead) if abs(ahead) < 8 else ()
        elif _feels(sequences, name, 4, drawn):
            yield place
