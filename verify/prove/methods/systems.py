"""The conditions of a plan, with polynomials for coefficients: free of scales, and of denominators."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...exact.algebra import Polynomial, Ratio, constant
from ...exact.gram import CONSTANT, Linear, total
from ...kernel.methods.certificate import fact_labels
from ...kernel.methods.conditions import Condition
from ...kernel.methods.facts import Fact
from ...logic.terms import ONE, Term
from .domains import Domain, Product, bounds_of, is_growth, samples_of
from .units import Dimension, Units, atoms_in


class Feature(NamedTuple):
    """One summand of the invariant, but for its constant coefficient."""

    coefficient: Term  # in the clock, and in the sequences of numbers
    term: Term
    degree: int  # of that coefficient


@dataclass(frozen=True)
class Ansatz:
    features: tuple[Feature, ...] = ()
    growth: Term = ONE  # the invariant may grow from step to step as this does


class Cleared(NamedTuple):
    """A form times a product that is positive. Each key also has the powers of what grows geometrically."""

    form: Linear
    denominator: Product


class Equation:
    """One condition. It is evaluated first, and given a `domain` once the units are known."""

    domain: Domain

    def __init__(self, number: int, condition: Condition, ansatz: Ansatz) -> None:
        self.number, self.condition, self.numbers = number, condition, condition.numbers
        before, after = condition.before, condition.after
        self.is_last = after is None
        terms = [feature.coefficient * feature.term for feature in ansatz.features]
        self.rate = constant(int(before is not None))
        if before and after:
            self.rate = after(ansatz.growth).get(CONSTANT, constant(0)) / before(ansatz.growth)[CONSTANT]
        self.before = [before(term) if before else Linear() for term in terms]
        self.after = [after(term) if after else Linear() for term in terms]
        self.facts: dict[str, Fact] = {label: fact for label, fact in fact_labels(condition.facts).items() if fact.form}
        self.dimensions: dict[Hashable, Dimension] = {}

    def numbers_used(self) -> list[Ratio]:
        forms = [self.condition.target, *self.before, *self.after, *(fact.form for fact in self.facts.values())]
        return [self.rate, *(number for form in forms for number in form.values())]

    def measure(self, units: Units) -> None:
        algebra, tick = self.numbers.algebra, Linear({"tick": 1} if self.condition.motion else {})
        for key, form in {"target": self.condition.target, **{k: fact.form for k, fact in self.facts.items()}}.items():
            self.dimensions[key] = units.of_form(algebra, self.number, form)
        for n, forms in enumerate(zip(self.before, self.after, strict=True)):
            for form, shift in zip(forms, (Linear(), tick), strict=True):
                if form:
                    units.equate(units.of_form(algebra, self.number, form), Linear({("feature", n): 1}) + shift)
        for bound in bounds_of(self.numbers):
            units.of_number(algebra, bound)
        units.note_atoms(algebra)
        self.tick = tick

    def cleared(self, forms: list[Linear], also: Product | None = None) -> list[Cleared]:
        """Over one denominator, which has `also` in it."""
        domain, common, parts = self.domain, Linear(also or {}), list[list]()
        growths = {next(iter(domain.factor(domain.ring.gen(n)))): n for n in domain.growths}
        for form in forms:
            parts.append([])
            for key, number in form.items():
                top, bottom = domain.fraction(number)
                content, product = domain.product(bottom)
                below = {growths[n]: power for n, power in product.items() if n in growths}
                product = Linear({n: power for n, power in product.items() if n not in growths})
                common.update({n: max(power, common.get(n, 0)) for n, power in product.items()})
                parts[-1].append((key, top / content, product, below))
        common.update({n: power + power % 2 for n, power in common.items() if not domain.sign(domain.factors[n])})
        return [
            Cleared(
                total(
                    self._by_growth(key, domain.reduced(top * domain.expanded(common - own)), below)
                    for key, top, own, below in part
                ),
                common,
            )
            for part in parts
        ]

    def _by_growth(self, key: tuple, polynomial: Polynomial, below: dict[int, int]) -> Linear:
        growths, ring = self.domain.growths, self.domain.ring
        if not growths:
            return Linear({(key, ()): polynomial} if polynomial else {})
        return Linear().include(
            (
                (key, tuple((n, shift) for n in growths if (shift := int(powers[n]) - below.get(n, 0)))),
                ring.from_dict({tuple(0 if n in growths else power for n, power in enumerate(powers)): coefficient}),
            )
            for powers, coefficient in polynomial.terms()
        )

    @cached_property
    def cleared_facts(self) -> dict[str, Cleared]:
        return {label: self.cleared([fact.form])[0] for label, fact in self.facts.items()}

    @cached_property
    def cleared_target(self) -> Cleared:
        return self.cleared([self.condition.target])[0]

    @cached_property
    def extra_factors(self) -> list[Product]:
        """Those of the rate, and the curved bounds. They need be no products of the generators."""
        domain = self.domain
        own = domain.product(domain.fraction(self.rate)[0])[1] if self.rate else Linear()
        generators = {n for group in domain.groups for generator in group.generators for n in generator}
        extras = dict.fromkeys([*own, *(n for bound in domain.curved for n in bound)])
        return [Linear({n: 1}) for n in extras if n not in generators and domain.sign(domain.factors[n]) > 0]

    def moving(self, product: Product) -> Product:
        numbers, domain = self.numbers, self.domain
        terms = {n: numbers.in_the_claim(domain.term(domain.factors[n])) for n in product}
        return Linear({n: power for n, power in product.items() if numbers.timeline.moves(terms[n])})

    def cleared_features(self, facts: Iterable[str]) -> list[Cleared]:
        """Denominators that move cannot be taken up by the invariant's coefficients, so they are multiplied in."""
        moving = Linear()
        for label in facts if self.before else ():
            for n, power in self.moving(self.cleared_facts[label].denominator).items():
                moving[n] = max(power, moving.get(n, 0))
        return self.cleared([b.times(self.rate) - a for b, a in zip(self.before, self.after, strict=True)], moving)


class System:
    def __init__(self, conditions: list[Condition], ansatz: Ansatz) -> None:
        self.ansatz, self.units = ansatz, Units()
        self.equations = [Equation(number, condition, ansatz) for number, condition in enumerate(conditions)]
        used = [atoms_in(each.numbers.algebra, each.numbers_used()) for each in self.equations]
        for equation in self.equations:
            equation.measure(self.units)
        fixed = list(dict.fromkeys(a for e, atoms in zip(self.equations, used, strict=True) for a in _fixed(e, atoms)))
        self._choose_scales(fixed)
        for equation, atoms in zip(self.equations, used, strict=True):
            numbers = equation.numbers
            values = [numbers.algebra.ratio(numbers.timeline.local(atom)) for atom in fixed if ansatz.features]
            atoms |= atoms_in(numbers.algebra, values)
            equation.domain = Domain(numbers, self.units, atoms)
        domain = self.equations[0].domain
        self.parameters = [domain.terms[n] for n in domain.variables if domain.atoms[n] in fixed and ansatz.features]
        self.unit = self.units.unit(self.equations[-1].dimensions["target"])

    def _choose_scales(self, fixed: list[Term]) -> None:
        numbers = self.equations[0].numbers
        moduli = [
            t for v in numbers.timeline.world.variables.values() for k, t in v.parameters.items() if "strong" not in k
        ]
        plain = sorted(
            (a for a in fixed if a.op == "sym" and not a.is_integer), key=lambda a: (a not in moduli, a.name)
        )
        samples = samples_of(numbers, plain)
        positive = [atom for atom in plain if (samples.at_each(atom) > 0).all()]
        squared = [atom for atom in plain if atom not in positive and self._is_only_squared(atom)]
        self.units.choose(positive, squared)

    def _is_only_squared(self, atom: Term) -> bool:
        for equation in self.equations:
            algebra = equation.numbers.algebra
            for number in filter(None, equation.numbers_used()) if atom in algebra.atoms else ():
                position = algebra.atoms.index(atom)
                if number.bottom.degrees()[position] > 0 or number.top.degrees()[position] % 2:
                    return False
        return True


def _fixed(equation: Equation, atoms: set[Term]) -> list[Term]:
    numbers = equation.numbers
    still = (a for a in numbers.algebra.atoms if a in atoms and not is_growth(numbers, a))
    return [atom for atom in still if not numbers.timeline.moves(numbers.in_the_claim(atom))]
