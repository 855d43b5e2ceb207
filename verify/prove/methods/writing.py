"""From an exact solution to an argument, as the kernel reads it: with the scales and the denominators put back."""

from __future__ import annotations

import itertools
from collections import defaultdict
from fractions import Fraction

from flint import fmpq

from ...exact.balls import to_fraction
from ...exact.gram import Linear
from ...kernel.methods.certificate import Argument, Identity, Polynomial, Squares, symbol_labels, written_induction
from ...kernel.methods.conditions import INVARIANT, Plan
from ...logic.terms import ZERO, Term, add, mul, num, sym, to_tree
from ...notation.polynomials import combination, factored
from .cones import Equations, Part
from .domains import Product, scale_term
from .matching import Multiplies
from .rounding import Solution
from .systems import Equation, System
from .units import Unit


def argument_of(number: int, plan: Plan, system: System, equations: Equations, solution: Solution) -> Argument:
    invariant = None if plan.induction is None else _invariant(system, solution)
    identities = [
        _Writer(system, equation).identity(solution, equations.denominators[equation.number])
        for equation in system.equations
    ]
    for identity in identities if invariant is ZERO else ():
        identity["multipliers"].pop(INVARIANT, None)
    return {
        "link": number,
        "case": list(map(to_tree, plan.case)),
        "induction": None if plan.induction is None else written_induction(plan.induction),
        "invariant": None if invariant is None else to_tree(invariant),
        "identities": identities,
    }


def _invariant(system: System, solution: Solution) -> Term:
    """A parameter with a root in it is kept whole, as in 1 − √(μ/L)."""
    numbers, summands = system.equations[1].numbers, defaultdict[Term, list[Term]](list)
    parameters = [sym(f"#{n}") if term.op == "sqrt" else term for n, term in enumerate(system.parameters)]
    for unknown, value in solution.values.items():
        if not isinstance(unknown.about, Multiplies):
            n, power = unknown.about
            feature = system.ansatz.features[n]
            scale = scale_term(system.unit - system.units.unit(Linear({("feature", n): 1})))
            monomial = (term**p for term, p in zip(parameters, power, strict=True) if p)
            summands[feature.term].append(
                mul(num(to_fraction(value)), scale, numbers.scalar(feature.coefficient), *monomial)
            )
    roots = {name.name: term for name, term in zip(parameters, system.parameters, strict=True) if name is not term}
    meanings = {name: term for equation in system.equations for name, term in equation.numbers.meanings.items()}
    coefficients = {
        term: factored(numbers.algebra, numbers.algebra.ratio(add(*parts))).substitute(roots).substitute(meanings)
        for term, parts in summands.items()
    }
    return combination(coefficients)


class _Writer:
    def __init__(self, system: System, equation: Equation) -> None:
        self.system, self.equation, self.domain, self.numbers = system, equation, equation.domain, equation.numbers
        self.unit = system.unit + system.units.unit(equation.tick)
        self.factors: dict[Term, int] = {}
        self.monomials: list[tuple[list[int], Linear]] = []  # filled in once all factors are known

    def _monomial(self, product: Product, unit: Unit) -> list[int]:
        powers = Linear({self.domain.term(self.domain.factors[n]): power for n, power in product.items()})
        for scale, power in unit.items():
            powers.include([(scale ** num(Fraction(1, power.denominator)), power.numerator)])
        numbered = Linear({self.factors.setdefault(term, len(self.factors)): n for term, n in powers.items()})
        self.monomials.append(([], numbered))
        return self.monomials[-1][0]

    def identity(self, solution: Solution, denominator: Product) -> Identity:
        equation, units = self.equation, self.system.units
        weight, multipliers = Polynomial(), defaultdict[str, list](list)
        values = sorted(solution.values.items(), key=lambda pair: -pair[0].vital)
        for unknown, value in values:
            if isinstance(unknown.about, Multiplies) and unknown.about.equation is equation:
                _, label, product = unknown.about
                unit = self.unit - units.unit(equation.dimensions[label or "target"])
                (multipliers[label] if label else weight).append((str(value), self._monomial(product, unit)))
        if not equation.is_last:
            weight.append(("1", self._monomial(denominator, Linear())))
        if equation.rate:
            (above, top), (below, bottom) = map(self.domain.product, self.domain.fraction(equation.rate))
            monomial = self._monomial(denominator + top - bottom, self.unit - self.system.unit)
            multipliers[INVARIANT].append((str(above / below), monomial))
        own = [(part, matrix) for part, matrix in solution.matrices if part.block.about[0] is equation]
        squares = [found for part, matrix in own if (found := self._squares(part, matrix))["entries"]]
        for powers, numbered in self.monomials:
            powers += [numbered.get(n, 0) for n in range(len(self.factors))]
        meanings = {name: t for each in self.system.equations for name, t in each.numbers.meanings.items()}
        factors = [to_tree(term.substitute(meanings | self.numbers.meanings)) for term in self.factors]
        return {
            "factors": factors,
            "weight": weight,
            "leads": len(weight) == 1 or values[0][0].vital == 2,
            "multipliers": dict(multipliers),
            "squares": squares,
        }

    def _squares(self, part: Part, matrix: list[list[fmpq]]) -> Squares:
        _, scale, entries = part.block.about
        whole = defaultdict[tuple[int, int], fmpq](fmpq)
        for (i, one), (j, other) in itertools.product(enumerate(part.directions), repeat=2):
            for (a, x), (b, y) in itertools.product(one.items(), other.items()) if matrix[i][j] != 0 else ():
                whole[a, b] += x * y * matrix[i][j]
        used = [n for n in range(len(entries)) if whole[n, n] != 0]
        labels = {number: label for label, number in symbol_labels(self.equation.condition).items()}
        units = [self.system.units.unit(Linear({(self.equation.number, entries[n][0]): 1})) for n in used]
        first = units[0] if units else Linear()
        return {
            "scale": self._monomial(scale, self.unit - first.times(2)) if used else [],
            "entries": [
                (self._monomial(entries[n][1], first - unit), labels[entries[n][0]])
                for n, unit in zip(used, units, strict=True)
            ],
            "matrix": [[str(whole[a, b]) for b in used] for a in used],
        }
