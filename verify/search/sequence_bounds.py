"""Turn hypotheses about every index into a bound on each term by earlier ones, so that tables are built to meet them.

These are proposals. The kernel checks each hypothesis anew.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..logic.indices import constant, index_of, offset, tidy
from ..logic.quantifiers import every, guard_and_body
from ..logic.statement import Statement
from ..logic.terms import INFINITY, TRUE, TWO, Term, add, all_of, conjuncts, ge, le, op, sym, upward
from ..logic.types import INTEGER
from .isolation import isolate

POSITION = sym("#position", INTEGER)


@dataclass(frozen=True)
class TermBound:
    """Where `applies` holds, the term at `POSITION` (or its distance to `centre`) is on this side of `bound`."""

    table: str
    sense: str
    bound: Term
    applies: Term
    centre: Term | None = None


def tables_of(statement: Statement) -> list[str]:
    """The sequences with no recurrence, and the plain vectors of whose coordinates a hypothesis speaks."""
    parts = (part for term in statement.hypotheses for part in statement.expand(term).walk())
    picked = {part.args[0].name for part in parts if part.op == "entry" and not part.shape}
    plain = [n for n, v in statement.variables.items() if n in picked and not (v.parameters or v.flags)]
    return [*statement.free_sequences, *plain]


def table_of(term: Term) -> str:
    return term.name if term.op == "at" else term.args[0].name if term.op == "entry" else ""


class TermBounds:
    """Terms are built index by index, then in the order of `tables`. A bound is on the last of its terms."""

    def __init__(self, statement: Statement, tables: list[str]) -> None:
        self.statement, self.tables = statement, tables
        self.found: list[TermBound] = []
        self.unused: list[Term] = []
        for hypothesis in (part for term in statement.hypotheses for part in conjuncts(statement.expand(term))):
            bounds = list(self._of(_over_every_index(hypothesis)))
            self.found += bounds
            self.unused += [hypothesis] * (not bounds)
        # Earlier terms must leave room between the bounds of a later one.
        for low, high in [
            (a, b) for a in self.found for b in self.found if a.table == b.table and a.sense[0] + b.sense[0] == "gl"
        ]:
            room = op("lt" if "t" in low.sense + high.sense else "le", low.bound, high.bound)
            self.found += self._on_the_last_term(room, POSITION, all_of(low.applies, high.applies))

    def _of(self, hypothesis: Term) -> Iterator[TermBound]:
        if hypothesis.op != "every":
            yield from self._on_the_last_term(hypothesis, None, TRUE)
            return
        (low, high), (guard, body), index = hypothesis.args[:2], guard_and_body(hypothesis), hypothesis.bound
        applies = all_of(ge(index, low), TRUE if high is INFINITY else le(index, high), guard)
        for relation in conjuncts(body):
            yield from self._on_the_last_term(relation, index, applies)

    def _on_the_last_term(self, relation: Term, index: Term | None, applies: Term) -> Iterator[TermBound]:
        terms = [part for part in outermost(relation) if table_of(part) in self.tables]
        places = {term: index_of(term) or term for term in terms}
        aheads = {term: offset(place, index) if index else constant(place) for term, place in places.items()}
        ranked = sorted(
            terms,
            key=lambda t: (
                aheads[t] is not None if index else aheads[t] is None,
                aheads[t] or 0,
                self.tables.index(table_of(t)),
            ),
        )
        if not ranked or (index is not None and aheads[ranked[-1]] is None):
            return
        last, unknown = ranked[-1], sym("#term", ranked[-1].type)
        if index is None:
            shift, applies = {}, op("eq", POSITION, places[last])
        else:
            shift = {index.name: tidy(POSITION - (aheads[last] or 0))}
        relation = relation.replace(last, unknown)
        for sense, bound, centre in _solved(self.statement, unknown, relation):
            moved = centre and centre.substitute(shift)
            yield TermBound(table_of(last), sense, bound.substitute(shift), applies.substitute(shift), moved)


def outermost(term: Term) -> Iterator[Term]:
    """Each subterm that stands under no binder."""
    yield term
    for arg in term.args[: -1 if term.operator.binds else None]:
        yield from outermost(arg)


def _over_every_index(hypothesis: Term) -> Term:
    """max aᵢ ≤ G is about each term."""
    relation = upward(hypothesis)
    for side, extreme in enumerate(("greatest", "least")) if relation.op in ("le", "lt") else ():
        term = relation.args[side]
        if term.op == extreme and term.name not in relation.free:
            return every(term.bound, term.args[0], term.args[1], relation.replace(term, term.args[2]))
    return hypothesis


def _solved(statement: Statement, unknown: Term, relation: Term) -> Iterator[tuple[str, Term, Term | None]]:
    if not unknown.shape:
        yield from ((sense, bound, None) for sense, bound in isolate(statement, unknown.name, relation) or ())
        return
    for distance in (part for part in relation.walk() if part.op == "norm" and unknown.name in part.free):
        parts = distance.args[0].args if distance.args[0].op == "add" else distance.args
        sign = 1 if unknown in parts else -1 if -unknown in parts else 0
        rest = [part for part in parts if unknown.name not in part.free]
        if sign and len(rest) == len(parts) - 1:
            length = sym("#length")
            centre = (-add(*rest) if sign > 0 else add(*rest)) if rest else op("zeros", *unknown.shape)
            squared = relation.replace(op("pow", distance, TWO), length)
            on_square = unknown.name not in squared.free
            for sense, bound in (
                isolate(statement, length.name, squared if on_square else relation.replace(distance, length)) or ()
            ):
                if sense in ("le", "lt", "eq") and unknown.name not in bound.free:
                    yield sense, op("sqrt", bound) if on_square else bound, centre
