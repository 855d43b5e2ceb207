"""From a variable and the conditions on it to a quantifier, with the ends that its author left unsaid."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..logic.indices import constant, index_of, linear, offset, tidy
from ..logic.statement import Recurrence
from ..logic.terms import INFINITY, MIRRORED, ONE, OVER_INDICES, TRUE, ZERO, Term, all_of, fresh, ge, num, op, rational
from .drafts import named
from .estimates import has_no_value
from .names import Names
from .sorts import Sorts
from .spans import Said, Span
from .vocabulary import COUNTERS, INDEX_LETTERS

_NOT_YET = named("#first")


def indexed_by(term: Term, name: str) -> Iterator[tuple[Term, int | None]]:
    """Each term of a sequence and each coordinate whose index has this name, and how far ahead of it that is."""
    for part in term.walk():
        if (index := index_of(part)) is not None and name in index.free and name in term.free:
            yield part, offset(index, named(name))


def _meets_itself(term: Term, index: str, position: int, body: Term) -> bool:
    """Whether the body also names the very term that this one is at that position."""
    there = constant(term.args[0].substitute({index: num(position)})) if term.op == "at" else None
    others = (part for part in body.walk() if part.op == "at" and part.name == term.name)
    return there is not None and any(constant(part.args[0]) == there for part in others)


class Ranges:
    """`first` is the least index that the claim uses. Until it is known, a range with no stated start has none."""

    def __init__(
        self,
        names: Names,
        sorts: Sorts,
        sequences: Mapping[str, Recurrence],
        first: int | None,
        taken: frozenset[str],
        wider: bool,
    ) -> None:
        self.wider, self.doubts = wider, list[str]()
        self.names, self.sorts, self.sequences, self.first, self.taken = names, sorts, sequences, first, taken
        self.links_indices = False  # whether such a range relates a term to another of its sequence
        self.counts_zero = False  # whether a range over ℕ was taken to have 0

    def quantified(self, said: Said) -> Term:
        term = said.term
        for span in reversed(said.spans):
            term = self._bind(said, span, term)
        return term

    def _bind(self, said: Said, span: Span, body: Term) -> Term:
        conditions, variables = list(span.conditions), list(span.variables)
        for position, name in reversed(list(enumerate(variables))):
            own = [term for term in conditions if name in term.free or position == 0]
            conditions = [term for term in conditions if term not in own]
            outer: tuple[Term, ...]
            if self._is_index(name, body):
                outer, guard = self._limits(said, name, own, body)
                # With 1 ≤ i < j ≤ n, i too stays below n.
                below = [v for v in variables[:position] if v in outer[0].free and outer[1] is not INFINITY]
                conditions += [op("le", named(v), outer[1]) for v in below if v not in outer[1].free]
                binder = "every" if span.is_universal else "some"
            else:
                size = self.sorts.shape_of(name)
                if size[1:]:
                    raise said.formula.error(0, "a quantifier cannot range over matrices")
                binder, outer, guard = "forall", (op("space", *size),), all_of(*own)
            if not span.is_universal and (binder == "forall" or outer[-1] is INFINITY or guard is not TRUE):
                raise said.formula.error(
                    0, "name the value that is said to exist, or give a range such as 1, \\dots, n"
                )
            inside = body if guard is TRUE else op("implies", guard, body)
            shown = fresh(span.variables[name], inside.free - {name})
            if not span.is_universal and shown in self.taken:  # in the echo it would seem to be the conclusion's
                used = self.taken | {part.name for part in inside.walk()} | op("add", *outer).free
                shown = next((letter for letter in "jilkr" if letter not in used), fresh(shown, used))
            body = Term(binder, (*outer, inside.substitute({name: named(shown)})), shown)
        return body

    def _is_index(self, name: str, body: Term) -> bool:
        counts = any(name in op("add", *term.args[:2]).free for term in body.walk() if term.op in OVER_INDICES)
        counts |= any(term.op == "series" and name in term.args[0].free for term in body.walk())
        return name in self.names.integers or counts or any(True for _ in indexed_by(body, name))

    def _limits(self, said: Said, name: str, conditions: list[Term], body: Term) -> tuple[tuple[Term, Term], Term]:
        """The first and the last index, and the conditions that are neither."""
        uses, ends, rest = list(indexed_by(body, name)), dict[str, Term](), []
        for condition in dict.fromkeys(conditions):
            if uses and self.names.may_start_at_zero(name) and condition is ge(named(name), ONE):
                continue  # whether ℕ has 0 shows in the terms that the claim uses
            side, end = self._end(name, condition)
            if side and side not in ends:
                ends[side] = end
            else:
                rest.append(condition)
        for side, end in self._family_ends(said, uses).items():
            ends.setdefault(side, end)
        low = ends.get("g") or self._unstated_start(said, name, uses, body)
        self.counts_zero |= low is ZERO and self.names.may_start_at_zero(name)
        return (low, ends.get("l", INFINITY)), all_of(*rest)

    def _end(self, name: str, condition: Term) -> tuple[str, Term]:
        if condition.op in ("le", "lt", "ge", "gt"):
            for sense, (this, other) in (
                (condition.op, condition.args),
                (MIRRORED[condition.op], condition.args[::-1]),
            ):
                if this is named(name) and name not in other.free and self._is_whole(other):
                    return sense[0], tidy(other + {"gt": 1, "lt": -1}.get(sense, 0))
        return "", TRUE

    def _is_whole(self, end: Term) -> bool:
        counts = {*self.names.integers, *self.names.counts, *self.names.bound, "dim"}
        counts |= {size.name for size in self.names.stated_sizes()}

        def is_whole(part: Term) -> bool:
            by_its_letter = part.name[:1] in COUNTERS | INDEX_LETTERS | {"M", "d"} and part.name[1:2] in ("", "_")
            counted = part.name in counts or (by_its_letter and part.name not in self.names.reals)
            return part is ONE or part.op in ("floor", "ceil") or (part.op == "sym" and counted)

        return all(map(is_whole, linear(end)))

    def _family_ends(self, said: Said, uses: list[tuple[Term, int | None]]) -> dict[str, Term]:
        """Of a list such as a_1, …, a_n, and of coordinates."""
        listed = [
            ((ONE, self.sorts.size_of(term.args[0])) if term.op == "entry" else self.names.families[term.name], ahead)
            for term, ahead in uses
            if ahead is not None and (term.op == "entry" or term.name in self.names.families)
        ]
        if not listed:
            return {}
        if len({high for (_, high), _ in listed}) > 1:
            raise said.formula.error(0, "these lists differ in length: give the range of the index")
        low = max(int(rational(low) or 0) - ahead for (low, _), ahead in listed)
        high = listed[0][0][1]
        return {"g": num(low), "l": high if high is INFINITY else tidy(high - max(ahead for _, ahead in listed))}

    def _unstated_start(self, said: Said, name: str, uses: list[tuple[Term, int | None]], body: Term) -> Term:
        """From where every term of the body exists."""
        if not uses:
            raise said.formula.error(0, "give the first value of this integer, as in k \\ge 0")
        if self.first is None:
            return _NOT_YET
        aheads = [(term.name, ahead or 0) for term, ahead in uses]
        self.links_indices |= len(set(aheads)) > len(dict(aheads))
        starts = [self.first - min(0, *(ahead for _, ahead in aheads))]
        written_out = body
        for term, ahead in uses:
            if (recurrence := self.sequences.get(term.name)) and recurrence.initial:
                starts.append(min(recurrence.initial) - (ahead or 0))
            elif recurrence:
                written_out = written_out.replace(term, recurrence.step_at(term.args[0]))
        start = max(starts)
        # In η_t = η_0/(t + 2), η_0 may be a constant that no η_t is.
        if len(set(aheads)) == len(dict(aheads)) and any(_meets_itself(term, name, start, body) for term, _ in uses):
            entry = said.formula.entry
            self.doubts.append(f"'{entry}' has two readings: from {start + 1}, or from {start}. Add its range.")
            start += not self.wider
        return num(next((k for k in range(start, start + 3) if not has_no_value(written_out, {name: k})), start))
