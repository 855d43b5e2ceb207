"""Every single edit of a statement: of its conclusion, hypotheses, definitions and recurrences."""

from __future__ import annotations

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from ..logic.analysis import said_to_be_finite
from ..logic.chance import almost_surely, sure_event
from ..logic.matrices import compared, has_matrices
from ..logic.methods import vanishing
from ..logic.operators import SIGNS
from ..logic.statement import Statement
from ..logic.terms import ONE, RELATIONS, ZERO, Term, add, conjuncts, mul, num, op, sym
from ..logic.types import INTEGER, ClaimError, IllTyped
from ..logic.wellformed import validated
from ..notation.latex import Printer
from ..notation.text import plain, plain_name
from ..run.records import Result
from .chance import chance_slips
from .matrix_slips import closed, entrywise_count, matrix_slips, opened
from .rarer_slips import rarer_slips
from .slips import Site, Slip, power_of, slips

MOST_EDITS = 4000
_LARGEST_EDITED = 400  # operations in one formula


@dataclass(frozen=True, eq=False)
class Place:
    """One formula of a statement."""

    label: str
    term: Term
    put: Callable[[Term], Statement]
    target: Term | None = None  # the left side, if it is a definition
    index: str = ""
    cost: float = 0.0

    def whole(self, term: Term) -> Term:
        return term if self.target is None else op("eq", self.target, term)


@dataclass(frozen=True, eq=False)
class Edit:
    kind: str
    cost: float
    place: Place
    term: Term  # the whole formula, edited
    old: Term | None = None
    new: Term | None = None

    @cached_property
    def statement(self) -> Statement:
        return self.place.put(self.term)

    @property
    def in_conclusion(self) -> bool:
        return self.place.label == "conclusion"

    @property
    def in_hypothesis(self) -> bool:
        return self.place.label == "hypothesis"

    def is_well_formed(self, original: Statement, is_a_repair: bool = False) -> bool:
        """An edit that makes a name disappear changes what the claim is about, unless it mends a stray letter."""
        try:
            checked = validated(self.statement)
        except ClaimError:
            return False
        lost = {*original.variables, *original.sequences} - {*checked.variables, *checked.sequences}
        return not lost or (is_a_repair and self.mends_a_stray(original) and len(lost) == 1)

    def mends_a_stray(self, original: Statement) -> bool:
        """Whether it replaces a letter that is typed once, and of which nothing is said."""
        is_a_letter = self.kind == "symbol" and self.old is not None and self.old.op == "sym" and self.in_conclusion
        return is_a_letter and sum(_occurrences(self.old, term) for term in original.terms()) == 1

    @property
    def description(self) -> str:
        return self._described(Printer(self.statement))

    def _described(self, show: Printer) -> str:
        def text(term: Term) -> str:
            return plain(show(term))

        if self.old is None or self.new is None:
            return f"add the hypothesis {text(self._as_typed)}" if self.kind == "range" else self.kind
        where = "" if self.in_conclusion else f" (in the {self.place.label})"
        if self.kind.startswith("exponent"):
            (base, before), (other, after) = power_of(self.old), power_of(self.new)
            if other is not base:  # the new exponent is 1, or it went on top of the old power
                base, before, after = (
                    (base, before, Fraction(1)) if self.new is base else (self.old, Fraction(1), after)
                )
            around = self._in_context()[0]
            if around is not self.old and _occurrences(self.old, self.place.term) > 1:
                where = f" (in {text(around)}){where}"
            return f"exponent of {text(base)}: {before} -> {after}{self.kind[len('exponent') :]}{where}"
        if (
            self.old.op in RELATIONS
            and self.old.args == self.new.args
            and not (has_matrices(self.statement) and compared(self.old))
        ):
            signs = (plain(SIGNS[relation.op]) for relation in (self.old, self.new))
            return f"{self.kind}: {' -> '.join(signs)}{where}"
        old, new = self._in_context()
        return f"{self.kind}: {text(old)} -> {text(new)}{where}"

    def _in_context(self) -> tuple[Term, Term]:
        """A lone digit or letter may occur many times, so the smallest part around it is shown."""
        old, new, around = self.place.term, self.term, None
        if self.old is not None and self.old.op not in RELATIONS and has_matrices(self.statement):
            old, new = opened(old), opened(new)
        while old is not self.old and old.args:
            changed = [(a, b) for a, b in zip(old.args, new.args, strict=False) if a is not b]
            around = (old, new)
            if old.op != new.op or len(old.args) != len(new.args) or len(changed) != 1:
                break
            old, new = changed[0]
        assert self.old is not None and self.new is not None
        alone = not self.old.args and not self.kind.endswith(("everywhere", "swap", "side"))
        if alone and around is not None and around[0].size < 16 and around[0].op not in RELATIONS:
            return around
        return self.old, self.new

    @property
    def _as_typed(self) -> Term:
        is_length = self.kind == "range" and self.term.op == "eq" and self.term.args[0].op == "norm"
        is_zero_vector = is_length and self.term.args[1] is ZERO
        return op("eq", self.term.args[0].args[0], ZERO) if is_zero_vector else self.term

    def written(self, first_format: bool = False) -> Result:
        show, place = Printer(self.statement, first_format), self.place
        return {
            "edit": self._described(show),
            "before": "" if self.old is None else show(place.whole(place.term)),
            "after": show(place.whole(self._as_typed)) if self.term.args or self.old else "",
        }


def places(statement: Statement) -> Iterator[Place]:
    yield Place("conclusion", statement.shows, lambda term: replace(statement, shows=term))

    def hypothesis(n: int) -> Place:
        before, after = statement.given[:n], statement.given[n + 1 :]
        return Place(
            "hypothesis", statement.given[n], lambda t: replace(statement, given=(*before, t, *after)), cost=0.25
        )

    def definition(name: str) -> Place:
        def put(term: Term) -> Statement:
            return replace(statement, definitions={**statement.definitions, name: term})

        label = f"definition of {plain_name(name)}"
        return Place(label, statement.definitions[name], put, statement.symbol(name), cost=0.15)

    def recurrence(name: str) -> Place:
        sequence = statement.sequences[name]

        def put(term: Term) -> Statement:
            return replace(statement, sequences={**statement.sequences, name: replace(sequence, step=term)})

        target = statement.target(name)
        return Place(f"recurrence for {plain_name(name)}", sequence.step, put, target, sequence.index, 0.1)

    yield from map(definition, statement.definitions)
    yield from map(recurrence, statement.sequences)
    formulas = (n for n, term in enumerate(statement.given) if not any(map(vanishing, conjuncts(term))))
    yield from map(hypothesis, formulas)  # that a point is in a set, or minimises, has no sides to edit


def starts(statement: Statement) -> Iterator[Place]:
    """The numbers that recurrences start from."""

    def start(name: str, position: int) -> Place:
        sequence = statement.sequences[name]

        def put(term: Term) -> Statement:
            started = replace(sequence, initial={**sequence.initial, position: term})
            return replace(statement, sequences={**statement.sequences, name: started})

        target = statement.term_of(name, num(position))
        return Place(f"start of {plain_name(name)}", sequence.initial[position], put, target, cost=0.3)

    for name, sequence in statement.sequences.items():
        yield from (start(name, position) for position, term in sequence.initial.items() if not term.free)


class _Editor:
    def __init__(self, statement: Statement, place: Place, with_rarer: bool) -> None:
        self.with_rarer = with_rarer
        self.statement, self.place, self.has_matrices = statement, place, has_matrices(statement)
        kinds = ("real", "integer", "array", "dimension")
        named = [statement.symbol(name) for name, variable in statement.variables.items() if variable.kind in kinds]
        used = {term for term in statement.subterms() if term.op == "sym"}
        sizes = {size for v in statement.variables.values() for size in v.shape}
        spoken = {part for t in (statement.shows, *statement.definitions.values()) for part in t.walk()}
        self.names = [s for s in named if s in used and (s not in sizes or s in spoken)] + [
            statement.symbol(n) for n in statement.definitions
        ]
        if place.target is not None:
            self.names = [s for s in self.names if place.target.name not in statement.depends(s)]

    def _slips(self, site: Site, bound: list[Term]) -> Iterator[Slip]:
        term, statement = site.term, self.statement
        is_size = site.parent is not None and site.parent.op in ("zeros", "ones", "space", "identity")
        if is_size or term.op in ("zeros", "ones"):
            return
        if self.with_rarer:
            yield from rarer_slips(site, statement, bound + self.names)
        if not (term.type.has_entries or term.op in RELATIONS):
            return
        symbols = [s for s in bound + self.names if term.op == "sym" and s is not term and s.shape == term.shape]
        if term.op == "at":
            others = (name for name in (*statement.sequences, *statement.free_sequences) if name != term.name)
            symbols = [statement.term_of(name, *term.args) for name in others]
        symbols = [] if term.name in statement.random_names else symbols
        yield from slips(site, symbols, [s for s in self.names if not s.shape])
        if self.has_matrices:
            yield from matrix_slips(site, statement)
        yield from chance_slips(statement, site) if statement.random_names else ()

    def _visit(self, site: Site, bound: list[Term]) -> Iterator[tuple[Slip, Term, Term]]:
        """Each slip, with the subterm that it changes and what the site's term becomes."""
        term = site.term
        if (event := sure_event(term)) is not None:  # nobody types the words "almost surely" as a formula
            yield from ((slip, old, almost_surely(new)) for slip, old, new in self._visit(Site(event, None, 0), bound))
            return
        yield from ((slip, term, slip.term) for slip in self._slips(site, bound))
        for n, arg in enumerate(term.args):
            inside = [*bound, term.bound] if term.operator.binds and n == len(term.args) - 1 else bound
            for slip, old, new in self._visit(Site(arg, term, n), inside):
                with contextlib.suppress(IllTyped):
                    yield slip, old, tidy(term.with_args((*term.args[:n], new, *term.args[n + 1 :])))

    def edits(self) -> Iterator[Edit]:
        place = self.place
        found = list(self._visit(Site(place.term, None, 0), [sym(place.index, INTEGER)] if place.index else []))
        repeats = Counter((old, slip) for slip, old, _ in found)
        shared = {
            a.args[1]
            for a, b in itertools.pairwise(place.term.args)
            if place.term.op == "and" and a.args[1:] == b.args[:1]
        }
        inner = {part for side in shared for part in side.walk()}
        for slip, old, term in found:
            # The middle of a chain is typed once, and stored twice.
            if old not in inner or repeats[old, slip] > 2 or all(side in term.walk() for side in shared):
                yield Edit(slip.kind, slip.cost + place.cost, place, term, old, slip.term)
        for (old, slip), count in repeats.items():
            with contextlib.suppress(IllTyped):
                if count > 1:
                    term = everywhere(place.term, old, slip.term).rewrite(tidy)
                    kind = slip.kind + ", everywhere" * (old not in inner or count > 2)
                    yield Edit(kind, slip.cost + place.cost + 0.3 * (old not in inner), place, term, old, slip.term)
        yield from self._throughout_a_side(repeats) if self.with_rarer and place.term.op in RELATIONS else ()
        for matrix in (s for s in self.names if len(s.shape) == 2 and self.with_rarer and s.name in place.term.free):
            with contextlib.suppress(IllTyped):
                flipped = op("transpose", matrix)
                term = everywhere(everywhere(place.term, matrix, flipped), op("transpose", flipped), matrix)
                if flipped in place.term.walk():
                    yield Edit("transpose, everywhere", 1.1 + place.cost, place, term, matrix, flipped)
        present = [s for s in self.names if s.name in place.term.free]
        for a, b in itertools.combinations(present, 2):
            with contextlib.suppress(IllTyped):
                if a.shape == b.shape:
                    yield Edit("swap", 1.3 + place.cost, place, place.term.substitute({a.name: b, b.name: a}), a, b)

    def _throughout_a_side(self, repeats: Counter[tuple[Term, Slip]]) -> Iterator[Edit]:
        place, (left, right) = self.place, self.place.term.args
        for (old, slip), count in repeats.items():
            for position, side in enumerate((left, right)) if count > 2 else ():
                with contextlib.suppress(IllTyped):
                    if 1 < _occurrences(old, side) < count:
                        new = everywhere(side, old, slip.term).rewrite(tidy)
                        term = place.term.with_args((left, new) if position else (new, right))
                        kind = f"{slip.kind}, throughout the {'right' if position else 'left'} side"
                        yield Edit(kind, slip.cost + place.cost + 0.3, place, term, old, slip.term)


def _occurrences(part: Term | None, term: Term) -> int:
    return (term is part) + sum(_occurrences(part, arg) for arg in term.args)


def everywhere(term: Term, old: Term, new: Term) -> Term:
    """As a typist would replace it: under binders too."""
    return new if term is old else term.with_args(tuple(everywhere(arg, old, new) for arg in term.args))


def tidy(term: Term) -> Term:
    if term.op in ("add", "mul"):
        return (add if term.op == "add" else mul)(*term.args)
    if term.op in ("div", "pow", "matrix_power") and term.args[1] is ONE:
        return term.args[0]
    return -term.args[0] if term.op == "neg" else term


def edits_in(statement: Statement, place: Place, with_rarer: bool) -> Iterator[Edit]:
    if place.term.size > _LARGEST_EDITED:
        return
    if has_matrices(statement):
        yield from _edits_of_sides(statement, place, with_rarer)
    else:
        yield from _Editor(statement, place, with_rarer).edits()


def _edits_of_sides(statement: Statement, place: Place, with_rarer: bool) -> Iterator[Edit]:
    with contextlib.suppress(IllTyped):
        typed = replace(place, term=opened(place.term))
        for edit in _Editor(statement, typed, with_rarer).edits():
            with contextlib.suppress(IllTyped):
                if edit.old and edit.new and entrywise_count(edit.term) <= entrywise_count(typed.term):
                    yield Edit(edit.kind, edit.cost, place, closed(edit.term), closed(edit.old), closed(edit.new))


def new_constant(place: Place, old: Term, new: Term, cost: float) -> Edit:
    return Edit("constant", cost, place, everywhere(place.term, old, new), old, new)


def _count_finite(term: Term) -> int:
    return sum(part.op == "gt" and said_to_be_finite(part) is not None for part in term.walk())


def edits_of(statement: Statement, with_rarer: bool = False) -> list[Edit]:
    """The likeliest first, each resulting formula once."""
    best: dict[tuple, Edit] = {}
    for number, place in enumerate((*places(statement), *(starts(statement) if with_rarer else ()))):
        for edit in edits_in(statement, place, with_rarer):
            if _count_finite(edit.term) < _count_finite(place.term):
                continue  # it would edit our spelling of "is finite", which no author wrote
            key = (number, edit.term)
            if edit.term is not place.term and (key not in best or edit.cost < best[key].cost):
                best[key] = edit
    return sorted(best.values(), key=lambda edit: edit.cost)[:MOST_EDITS]
