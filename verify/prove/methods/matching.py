"""The identities of a system as linear equations: by matching their coefficients, or only their values at points."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...exact.algebra import Polynomial, require
from ...exact.gram import Linear
from ...kernel.methods.facts import Fact
from ...logic.terms import Term, mul
from .cones import Block, Equations, Unknown
from .domains import Product
from .faces import Charge
from .systems import Cleared, Equation, System

NATURAL = -1
WIDEST = 8000  # unknowns
Coefficients = dict[tuple[int, tuple[int, ...]], Unknown]  # by a feature, and a power of each parameter


class TooWide(Exception):
    """A system has more unknowns than can be solved for."""


@dataclass(frozen=True)
class Support:
    """What a proof may use: features up to a degree in the clock, and facts. With no `groups`, all of them."""

    degree: int
    groups: frozenset[Hashable] | None = None

    def has(self, group: Hashable) -> bool:
        return self.groups is None or group in self.groups


def matched(system: System, support: Support, degree: int, bump: int, charge: Charge) -> Equations:
    """`degree` is that of the invariant in each parameter, and `bump` is added to that of each identity.

    With a `bump` of `NATURAL`, multipliers and squares have no denominator that moves, as in most printed proofs.
    """
    found, coefficients = _with_invariant(system, support, degree)
    for equation in system.equations:
        labels = [label for label in equation.facts if support.has((equation.number, label))]
        _Matching(found, equation, labels, charge).add(coefficients, system.parameters, bump)
    return found


def sampled(system: System, support: Support, degree: int) -> Equations:
    """Each point has multipliers of its own. This is far smaller, and has a solution if the other has."""
    found, coefficients = _with_invariant(system, support, degree)
    for equation in system.equations:
        features = equation.cleared_features(())
        labels = [label for label in equation.facts if support.has((equation.number, label))]
        for point in equation.domain.spread_points():
            _AtAPoint(found, equation, point).add(coefficients, features, labels, system.parameters)
    return found


def _with_invariant(system: System, support: Support, degree: int) -> tuple[Equations, Coefficients]:
    powers = list(itertools.product(range(degree + 1), repeat=len(system.parameters)))
    coefficients = {
        (n, power): Unknown(Linear(), (n, power), feature.term, True, (1 + sum(power) / 4) * 1.5**feature.degree)
        for n, feature in enumerate(system.ansatz.features)
        if feature.degree <= support.degree and support.has(feature.term)
        for power in powers
    }
    return Equations(unknowns=list(coefficients.values())), coefficients


def _parameter_monomial(equation: Equation, parameters: list[Term], power: tuple[int, ...]) -> Polynomial:
    numbers = equation.numbers
    monomial = numbers.timeline.local(mul(*(term**n for term, n in zip(parameters, power, strict=True) if n)))
    top, bottom = equation.domain.fraction(numbers.algebra.ratio(monomial))
    require(bottom.is_constant(), "a parameter is a quotient in one of the conditions")
    return top / bottom


def _cost(fact: Fact | None) -> float:
    """The plain inequalities of a class read better than the sharp ones."""
    return 0.6 if fact and (fact.is_implied or not fact.about) else 1


def _vector_symbols(keys: Iterable[tuple]) -> list[int]:
    return sorted({symbol for key in keys if len(key) == 2 for symbol in key})


class _AtAPoint:
    def __init__(self, found: Equations, equation: Equation, point: int) -> None:
        self.found, self.equation, self.point = found, equation, point
        self._keys: set[tuple] = set()

    def _column(self, form: Linear) -> Linear:
        self._keys.update(key for key, _ in form)
        row, values = self.found.row, self.equation.domain.values
        return Linear({row((self.equation.number, self.point, key)): values(p)[self.point] for key, p in form.items()})

    def add(
        self, coefficients: Coefficients, features: list[Cleared], labels: list[str], parameters: list[Term]
    ) -> None:
        equation, domain = self.equation, self.equation.domain
        clearing = domain.values(domain.expanded(features[0].denominator))[self.point] if features else 1
        for (n, power), unknown in coefficients.items():
            factor = domain.values(_parameter_monomial(equation, parameters, power))[self.point] / clearing
            unknown.column.update(self._column(features[n].form).times(factor))
        parts = [(label, -self._column(equation.cleared_facts[label].form)) for label in labels]
        for label, column in [*parts, *[(None, self._column(equation.cleared_target.form))] * equation.is_last]:
            if size := np.abs(list(column.values())).max(initial=0):
                fact = None if label is None else equation.facts[label]
                is_free, group = bool(fact and fact.is_equation), (equation.number, label)
                self.found.unknowns.append(Unknown(column.times(1 / size), None, group, is_free, _cost(fact), not fact))
        symbols, one = _vector_symbols(self._keys), domain.ring.constant(1)
        pairs = itertools.combinations_with_replacement(enumerate(symbols), 2)
        columns = {(i, j): -self._column(Linear({((a, b), ()): one})) for (i, a), (j, b) in pairs}
        self.found.blocks += [Block(len(symbols), columns, None)] * bool(symbols)


class Multiplies(NamedTuple):
    """What an unknown multiplies: a fact, or else the conclusion."""

    equation: Equation
    label: str | None
    product: Product


class _Matching:
    def __init__(self, found: Equations, equation: Equation, labels: list[str], charge: Charge) -> None:
        self.charge = charge
        self.found, self.equation, self.domain, self.labels = found, equation, equation.domain, labels
        self._keys: set[tuple] = set()

    def _column(self, form: Linear, factor: Polynomial) -> Linear:
        row, number, reduced = self.found.row, self.equation.number, self.domain.reduced
        self._keys.update(key for key, _ in form)
        column = Linear(
            {
                row((number, key, powers)): coefficient
                for key, polynomial in form.items()
                for powers, coefficient in reduced(polynomial * factor).terms()
            }
        )
        self.charge(8 + 2.5 * len(column))
        return column

    def add(self, coefficients: Coefficients, parameters: list[Term], bump: int) -> None:
        equation, domain = self.equation, self.domain
        target, facts = equation.cleared_target, {label: equation.cleared_facts[label] for label in self.labels}
        features = equation.cleared_features(self.labels)
        self.found.denominators[equation.number] = features[0].denominator if features else Linear()
        degrees = [domain.degrees(target.form.values())]
        factors = {power: _parameter_monomial(equation, parameters, power) for _, power in coefficients}
        for (n, power), unknown in coefficients.items():
            unknown.column.update(self._column(features[n].form, factors[power]))
        if coefficients:
            own = domain.degrees(p for n, _ in coefficients for p in features[n].form.values())
            degrees.append(tuple(map(sum, zip(own, domain.degrees(factors.values()), strict=True))))
        common = equation.moving(features[0].denominator) if features and bump == NATURAL else Linear()
        if common:
            facts = {label: self._over(common, fact) for label, fact in facts.items()}
        degrees += [domain.degrees(fact.form.values()) for fact in facts.values()]
        top = [max(each) + max(bump, 0) for each in zip(*degrees, strict=True)]
        if equation.is_last:
            self._multipliers(None, target, top, -1)
        for label, fact in facts.items():
            self._multipliers(label, fact, top, 1)
        self._squares(self._less(top, common), common)
        for bound in domain.curved:
            self._squares(self._less(top, common + bound), common + bound)

    def _less(self, degrees: list[int], product: Product) -> list[int]:
        taken = self.domain.degrees([self.domain.expanded(product)])
        return [max(0, most - own) for most, own in zip(degrees, taken, strict=True)]

    def _over(self, common: Product, cleared: Cleared) -> Cleared:
        more = common - self.equation.moving(cleared.denominator)
        factor, reduced = self.domain.expanded(more), self.domain.reduced
        return Cleared(
            Linear({key: reduced(p * factor) for key, p in cleared.form.items()}), cleared.denominator + more
        )

    def _multipliers(self, label: str | None, cleared: Cleared, top: list[int], sign: int) -> None:
        equation, domain = self.equation, self.domain
        fact = None if label is None else equation.facts[label]
        is_free = fact is not None and fact.is_equation
        room = [max(0, most - own) for most, own in zip(top, domain.degrees(cleared.form.values()), strict=True)]
        products = (domain.monomials if is_free else domain.positive_products)(room)
        for factor in () if is_free else equation.extra_factors:
            products += [factor + product for product in domain.positive_products(self._less(room, factor))]
        if len(self.found.unknowns) + len(products) > WIDEST:
            raise TooWide
        for product in products:
            self.found.unknowns.append(
                Unknown(
                    self._column(cleared.form, domain.expanded(product) * -sign),
                    Multiplies(equation, label, product + cleared.denominator),
                    (equation.number, label),
                    is_free,
                    cost=_cost(fact) + sum(product.values()) / 8,
                    vital=0 if fact else 1 + domain.is_strictly_positive(product),
                )
            )

    def _squares(self, top: list[int], common: Product) -> None:
        domain = self.domain
        symbols = _vector_symbols(self._keys)
        for shape, monomials in domain.square_shapes(top):
            scale = shape + common
            entries = list(itertools.product(symbols, monomials))
            if self.found.width + len(entries) ** 2 / 2 > WIDEST:
                raise TooWide
            factors = {
                (a, b): -domain.expanded(scale + monomials[a] + monomials[b])
                for a, b in itertools.product(range(len(monomials)), repeat=2)
            }
            columns, one = {}, domain.ring.constant(1)
            for i, j in itertools.combinations_with_replacement(range(len(entries)), 2):
                factor = factors[i % len(monomials), j % len(monomials)]
                columns[i, j] = self._column(Linear({((entries[i][0], entries[j][0]), ()): one}), factor)
            if entries:
                self.found.blocks.append(Block(len(entries), columns, (self.equation, scale, entries)))
