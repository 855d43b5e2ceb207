"""Facts in the contexts in which they could cancel a term of the gap: times a factor, under a sum, under a mean."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...exact.algebra import Rejected
from ...exact.forms import polynomials as poly
from ...exact.forms.normal import Forms
from ...exact.forms.polynomials import Letter, Monomial, Polynomial, Powers
from ...kernel.steps.certificate import Part, Use, filled
from ...logic.loose import BINDERS, HOLE, LINEAR, NOTHING, SCALAR, VECTOR, Expr, Relation, number, product

_MOST_COLUMNS, _ROUNDS = 180, 3


class Known(NamedTuple):
    use: Use
    gap: Expr
    value: Polynomial
    is_equation: bool
    around: Expr = HOLE  # the sums and means that it is already under


class Column(NamedTuple):
    part: Part
    value: Polynomial
    is_direct: bool = True  # it cancels a term of the gap itself, and not one that another column brings


def _shape(value: Polynomial, is_an_equation: bool) -> frozenset:
    """The same for all its positive multiples."""
    scale = max(map(abs, value.values()), default=1)
    return frozenset([is_an_equation, *((monomial, float(c / scale)) for monomial, c in value.items())])


class Columns:
    def __init__(self, forms: Forms, indices: list[Expr], surroundings: list[Expr]) -> None:
        """`indices` are the letters that the step sums over, and `surroundings` its sums and means that hold a sum."""
        self.forms, self.indices, self.surroundings = forms, indices, surroundings
        self.columns: list[Column] = []
        self._is_direct = True
        self._by_atom: dict[Expr, list[tuple[Known, Monomial, bool]]] = defaultdict(list)
        self._by_letter: dict[Letter, list[tuple[Known, Monomial, bool]]] = defaultdict(list)
        self._wrapped: dict[tuple[Expr, Monomial], Polynomial] = {}
        self._facts: set[frozenset] = set()
        self._values: set[frozenset] = set()
        self._seen: set[tuple[int, Expr, Monomial]] = set()
        self._most = _MOST_COLUMNS

    def core(self, powers: Powers) -> Powers:
        """Without its constants."""
        return tuple(pair for pair in powers if not pair[0].free <= self.forms.setting.fixed or pair[0].op in LINEAR)

    def learn(self, use: Use, holds: Relation) -> None:
        value = self.forms(holds.gap)
        if not value or (shape := _shape(value, holds.sense == "eq")) in self._facts:
            return
        self._facts.add(shape)
        if holds.sense == "le" and len(value) == 1 and self.is_nonnegative(*value) and poly.leading(value) > 0:
            return  # such a term may be left over anyway
        self._index(known := Known(use, holds.gap, value, holds.sense == "eq"))
        # In normal form the fact's own sums may stand outside these, where no term shows its place.
        if any(atom.op == "sum" for powers, _ in value for atom, _ in powers):
            for around in self.surroundings:
                self._index(known._replace(value=self._within(around, value), around=around))

    def _index(self, known: Known) -> None:
        value = known.value
        is_constant = not any(self.core(powers) or word for powers, word in value)
        for monomial, coefficient in value.items():
            if monomial[1]:
                self._by_letter[monomial[1][0]].append((known, monomial, coefficient > 0))
            atoms = monomial[0] if is_constant else self.core(monomial[0])[:1]
            if is_constant and not atoms:  # the 1 of 1 − γ
                atoms = tuple(pair for powers, _ in value for pair in powers)
            for atom, _ in atoms if not monomial[1] else ():
                self._by_atom[atom].append((known, monomial, coefficient > 0))

    def grow(self, gap: Polynomial, is_an_equation: bool, outside: Expr = HOLE) -> Iterator[None]:
        """Yields after each round. A later one cancels the terms that the one before has brought."""
        wanted = [(monomial, coefficient > 0) for monomial, coefficient in gap.items()]
        self._most, tried = len(self.columns) + _MOST_COLUMNS, set()
        for count in range(_ROUNDS):
            self._is_direct, before = not count, len(self.columns)
            for monomial, is_positive in wanted:
                is_harmless = is_positive and not is_an_equation and self.is_nonnegative(monomial)
                if (monomial, is_positive) not in tried and not is_harmless and len(self.columns) < self._most:
                    tried.add((monomial, is_positive))
                    with contextlib.suppress(Rejected):
                        self._cancel(monomial, is_positive, outside)
            terms = (pair for column in self.columns[before:] for pair in column.value.items())
            wanted = [(m, c < 0) for m, c in terms if m not in gap or (gap[m] > 0) != (c > 0)]
            yield

    def is_nonnegative(self, monomial: Monomial) -> bool:
        return not monomial[1] and bool(self.forms.signs.of_powers(monomial[0]))

    def _cancel(self, monomial: Monomial, is_positive: bool, outside: Expr) -> None:
        for place, inner, keeps_sign in self.places(monomial):
            context, powers = filled(outside, place), dict(inner[0])
            for known, own, has_plus in [entry for atom in powers for entry in self._by_atom.get(atom, ())]:
                self.forms.charge(1)
                may_be_signed = keeps_sign and has_plus == is_positive and not inner[1]
                if not (known.is_equation or may_be_signed):
                    continue
                if all(powers.get(atom, 0) / power >= 1 for atom, power in self.core(own[0])):
                    factor = poly.merged(inner[0], poly.inverse(own[0])), inner[1]
                    if (known.is_equation or self.is_nonnegative(factor)) and self._is_new(known, context, factor):
                        value = self.forms.times(poly.of_monomial(factor), known.value)
                        self._add(known, filled(context, poly.written(factor) * HOLE), self._within(context, value))
            for rest, word in self._words(inner) if self._by_letter else ():
                for start, letter in enumerate(word):
                    for known, own, has_plus in self._by_letter.get(letter, ()):
                        factor = poly.merged(rest, poly.inverse(own[0])), ()
                        is_signed = (
                            keeps_sign and has_plus == is_positive and word == own[1] and self.is_nonnegative(factor)
                        )
                        if word[start : start + len(own[1])] == own[1] and (known.is_equation or is_signed):
                            before, after = (
                                map(poly.of_letter, piece) for piece in (word[:start], word[start + len(own[1]) :])
                            )
                            whole = filled(context, Expr("mul", (poly.written(factor), *before, HOLE, *after)))
                            if self._is_new(known, whole, factor):
                                with contextlib.suppress(Rejected):
                                    self._add(known, whole, self.forms(filled(whole, filled(known.around, known.gap))))

    def _is_new(self, known: Known, context: Expr, factor: Monomial) -> bool:
        is_new = (key := (id(known), context, factor)) not in self._seen and len(self.columns) < self._most
        self._seen.add(key)
        return is_new

    def _within(self, context: Expr, value: Polynomial) -> Polynomial:
        """Term by term, since the same terms come again and again."""
        if context is HOLE:
            return value
        for monomial in value:
            if (context, monomial) not in self._wrapped:
                self._wrapped[context, monomial] = self.forms(filled(context, poly.written(monomial)))
        return poly.combined((c, self._wrapped[context, monomial]) for monomial, c in value.items())

    def _words(self, monomial: Monomial) -> Iterator[Monomial]:
        """The term as numbers times a product of arrays, in each way."""
        if monomial[1]:
            yield monomial
        for atom, power in monomial[0] if not monomial[1] else ():
            is_a_square = atom.op == "norm" and power == 2 and atom.args[0].sort == VECTOR and atom.args[1] is NOTHING
            if (atom.op == "dot" and power == 1) or is_a_square:
                rest = tuple(pair for pair in monomial[0] if pair[0] is not atom)
                for left, right in zip(self.forms(atom.args[0]), self.forms(atom.args[not is_a_square]), strict=False):
                    word = poly.transposed(left[1]) + right[1]
                    yield from dict.fromkeys([(rest, word), (rest, poly.transposed(word))])

    def _add(self, known: Known, context: Expr, value: Polynomial) -> None:
        if (shape := _shape(value, known.is_equation)) in self._values:
            return
        self._values.add(shape)
        context = filled(context, known.around)
        self.columns.append(Column(Part(context, known.use), value, self._is_direct))
        if known.is_equation:
            self.columns.append(Column(Part(number(-1) * context, known.use), poly.scaled(value, -1), self._is_direct))

    def places(self, monomial: Monomial) -> Iterator[tuple[Expr, Monomial, bool]]:
        """The term itself and what its sums and means hold, each with its context, and whether that keeps signs."""
        yield HOLE, monomial, True
        factors = [
            *monomial[0],
            *((atom, power) for atom, is_turned, power in monomial[1][:1] if not is_turned and len(monomial[1]) == 1),
        ]
        for atom in (atom for atom, power in factors if atom.op in LINEAR and power == 1):
            rest = (
                tuple(pair for pair in monomial[0] if pair[0] is not atom),
                () if atom.sort != SCALAR else monomial[1],
            )
            keeps_sign = self.is_nonnegative(rest) and (atom.op != "integral" or self.forms.signs.runs_upward(atom))
            for opened in self._opened(atom):
                for inner in list(self.forms(opened.args[-1]))[:1]:
                    for context, deeper, also in self.places(inner):
                        yield product(poly.written(rest), opened.with_body(context)), deeper, keeps_sign and also

    def _opened(self, operator: Expr) -> Iterator[Expr]:
        if operator.op not in BINDERS:
            yield operator
            return
        variable, low, high, body = operator.args
        for index in (index for index in self.indices if index.name not in body.free):
            yield operator.with_args((index, low, high, body.substitute({variable.name: index})))
