"""The parameters of one condition, as variables without dimension, and the polynomials that are positive on them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mpoly_ctx

from ...exact.algebra import Algebra, Polynomial, Ratio, Rejected, require
from ...exact.arithmetic import Array
from ...exact.balls import from_fraction, to_fraction
from ...exact.gram import Linear
from ...kernel.goals import Goal
from ...kernel.methods.coefficients import Symbolic
from ...logic.terms import ONE, Term, add, eq, mul, num, op, upward
from ..samples import Samples
from .units import Unit, Units

_POINTS = 7
Product = Linear  # a power of each factor, by its number


def scale_term(unit: Unit) -> Term:
    above, below = (
        mul(*(_power(s, power * side) for s, power in unit.items() if power * side > 0)) for side in (1, -1)
    )
    return above / below


def _power(scale: Term, power: Fraction) -> Term:
    return op("sqrt", scale) if 2 * power == 1 else scale ** num(power)


def _without_dimension(atom: Term, unit: Unit) -> Term:
    if atom.op == "sqrt" and unit:
        return op("sqrt", _without_dimension(atom.args[0], unit.times(2)))
    above, below = (Linear({s: power * side for s, power in unit.items() if power * side > 0}) for side in (-1, 1))
    return atom * scale_term(above) / scale_term(below)


def is_growth(numbers: Symbolic, atom: Term) -> bool:
    clock = numbers.timeline.clock
    return atom.name in numbers.rates or (atom.op == "exp" and clock is not None and clock.name in atom.free)


def bounds_of(numbers: Symbolic) -> list[Ratio]:
    """What is known not to be negative. An exponential lies above its tangents, and a logarithm below."""
    relations = [relation for relation in map(upward, numbers.given) if relation.op in ("le", "lt")]
    slacks = [relation.args[1] - relation.args[0] for relation in relations]
    found = []
    for slack in slacks:
        try:
            found.append(numbers.algebra.ratio(slack))
        except Rejected:
            continue
    exponentials = [atom for atom in numbers.algebra.atoms if atom.op == "exp" and not is_growth(numbers, atom)]
    tangents = [slack for e in exponentials for slack in (e - 1 - e.args[0], ONE - e * (ONE - e.args[0]))]
    logarithms = (atom for atom in numbers.algebra.atoms if atom.op == "log")
    tangents += [a - b - 1 + b.args[0] / a.args[0] for a, b in itertools.permutations(logarithms, 2)]
    found += map(numbers.algebra.ratio, tangents)
    return found + [other for bound in found for other in _without_constant_roots(numbers.algebra, bound)]


def _without_constant_roots(algebra: Algebra, bound: Ratio) -> Iterator[Ratio]:
    """As 1 − 2h² comes from 1 − √2·h."""
    for position, (degree, radicand) in algebra.roots.items():
        if degree == 2 and radicand.value is not None and bound.top.degrees()[position] == 1:
            root = bound.top.context().gen(position)
            yield algebra.reduced(Ratio.of(bound.top * (bound.top - 2 * root * bound.top.derivative(position))))


def samples_of(numbers: Symbolic, atoms: list[Term]) -> Samples:
    everything = add(*(atom for atom in atoms if not is_growth(numbers, atom)))
    given = (term for term in numbers.hypotheses() if not term.free & numbers.rates.keys())
    samples = Samples(Goal(tuple(given), eq(everything, 0)))
    require(samples.scores.met.any(), "no parameters were found that meet the hypotheses")
    return samples


@dataclass
class Group:
    """Variables that a root ties together, or else one alone. Its `generators` are not negative."""

    variables: list[int]
    generators: list[Product]
    is_interval: bool = False  # two generators, whose sum is constant


class Domain:
    def __init__(self, numbers: Symbolic, units: Units, used: set[Term]) -> None:
        self.numbers, self.algebra, self.units = numbers, numbers.algebra, units
        atoms = self.algebra.atoms
        self.samples = samples_of(numbers, [atom for atom in atoms if atom in used or atom in units.scales])
        # Roots come first, so that division by their relations lowers their powers.
        self.atoms = sorted((atom for atom in atoms if atom in used), key=self._rank)
        self.ring = fmpq_mpoly_ctx.get(("v", max(1, len(self.atoms))), "lex")
        one = self.ring.constant(1)
        self.images = [
            self.ring.gen(self.atoms.index(a)) if a in used and a not in units.scales else one for a in atoms
        ]
        self.relations: dict[int, Polynomial] = {}
        self._tie_roots()
        self.growths = [n for n, atom in enumerate(self.atoms) if is_growth(numbers, atom)]
        live = {n for image in self.images for n, degree in enumerate(image.degrees()) if degree > 0}
        self.variables = sorted(live - set(self.growths))
        self.terms = [_without_dimension(atom, units.unit(Linear({atom: 1}))) for atom in self.atoms]
        self._points = [self.samples.at_each(term) for term in self.terms or [ONE]]
        self._known: dict[tuple[str, bool], Array] = {}
        self.factors: list[Polynomial] = []
        self.curved: list[Product] = []  # bounds that are linear in no variable
        self._products: dict[str, tuple[fmpq, Product]] = {}
        self.groups = self._groups([self.fraction(bound) for bound in bounds_of(numbers) if self._covers(bound, used)])

    def _rank(self, atom: Term) -> tuple:
        """A bound on several variables is taken as one on the first of them."""
        position, world = self.algebra.atoms.index(atom), self.numbers.timeline.world
        is_a_modulus = any(atom in variable.parameters.values() for variable in world.variables.values())
        is_a_variable = atom.name in world.variables
        return position not in self.algebra.roots, is_a_modulus, is_a_variable, atom.is_integer, -position

    def _covers(self, bound: Ratio, used: set[Term]) -> bool:
        degrees = np.add(bound.top.degrees(), bound.bottom.degrees())
        known = {*used, *self.units.scales}
        return bool(bound) and all(
            n < len(self.images) and self.algebra.atoms[n] in known for n in np.flatnonzero(degrees > 0)
        )

    def _tie_roots(self) -> None:
        """The root of a linear radicand replaces the variable under it. Any other root keeps its relation."""
        roots = [
            (n, *self.algebra.roots[n])
            for n, a in enumerate(self.algebra.atoms)
            if n in self.algebra.roots and a in self.atoms
        ]
        roots.sort(key=lambda root: np.nanmedian(self.samples.at_each(self.algebra.atoms[root[0]])))
        for position, degree, radicand in roots:
            top, bottom = self.fraction(radicand)
            require(bottom.is_constant(), "a root is of a quotient")
            inside, own = top / bottom, self.atoms.index(self.algebra.atoms[position])
            variables = [n for n, power in enumerate(inside.degrees()) if power > 0]
            if inside.is_one():
                self._substitute(own, inside)
            elif (
                inside.total_degree() == 1
                and self.algebra.atoms.index(self.atoms[variables[0]]) not in self.algebra.roots
            ):
                slope, old = inside.derivative(variables[0]), self.ring.gen(variables[0])
                self._substitute(variables[0], old + (self.ring.gen(own) ** degree - inside) / slope)
            else:
                self.relations[own] = self.ring.gen(own) ** degree - inside

    def _substitute(self, variable: int, value: Polynomial) -> None:
        values = [value if n == variable else generator for n, generator in enumerate(self.ring.gens())]
        self.images = [image.compose(*values) for image in self.images]
        self.relations = {own: relation.compose(*values) for own, relation in self.relations.items()}

    def fraction(self, number: Ratio) -> tuple[Polynomial, Polynomial]:
        top, bottom = map(self._image, (number.top, number.bottom))
        return top, bottom

    def _image(self, polynomial: Polynomial) -> Polynomial:
        if polynomial.is_constant():
            return self.ring.constant(polynomial.leading_coefficient())
        missing = [self.ring.constant(1)] * (len(self.algebra.atoms) - len(self.images))
        return self.algebra.narrowed(polynomial).compose(*self.images, *missing, ctx=self.ring)

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        for own in sorted(self.relations):
            polynomial = divmod(polynomial, self.relations[own])[1]
        return polynomial

    # Signs, from samples. The kernel asks for a proof of each that a certificate uses.

    def values(self, polynomial: Polynomial, absolute: bool = False) -> Array:
        if (key := (str(polynomial), absolute)) not in self._known:
            found = np.zeros(len(self._points[0]))
            for powers, coefficient in polynomial.terms():
                term = float(coefficient) * math.prod(self._points[n] ** int(p) for n, p in enumerate(powers) if p)
                found = found + (np.abs(term) if absolute else term)
            self._known[key] = found
        return self._known[key]

    def spread_points(self) -> list[int]:
        """Some of the samples, of moderate size, and as far from each other as can be."""
        sizes = np.log(np.abs([np.ones(len(self._points[0])), *(self._points[n] for n in self.variables)]) + 0.3)
        usable = np.flatnonzero(
            np.isfinite(sizes).all(axis=0) & (sizes.max(axis=0) < max(2.7, sizes.max(axis=0).min() + 2))
        )
        sizes = sizes[:, usable]
        chosen = [int(sizes.sum(axis=0).argmin())]
        for _ in range(_POINTS - 1):
            distances = np.min([np.abs(sizes - sizes[:, [n]]).sum(axis=0) for n in chosen], axis=0)
            chosen += [int(distances.argmax())] * bool(distances.max() > 0.02)
        return [int(usable[n]) for n in chosen]

    def sign(self, polynomial: Polynomial) -> int:
        values, noise = self.values(polynomial), 1e-9 * self.values(polynomial, absolute=True)
        above, below = (values > noise).any(), (values < -noise).any()
        return int(above) - int(below)

    def product(self, polynomial: Polynomial) -> tuple[fmpq, Product]:
        """A constant, times factors that are positive if they keep any one sign."""
        if (key := str(polynomial)) not in self._products:
            content, factors = polynomial.factor()
            found = Linear()
            for factor, power in factors:
                if self.sign(factor) < 0:
                    factor, content = -factor, content * (-1) ** power
                share, own = self._as_a_square(factor) or (fmpq(1), self.factor(factor))
                content, found = content * share**power, found + own.times(int(power))
            self._products[key] = content, found
        return self._products[key]

    def _as_a_square(self, polynomial: Polynomial) -> tuple[fmpq, Product] | None:
        """Of a known factor, once a root's relation has been used on it."""
        for number, factor in enumerate(self.factors if self.relations else ()):
            square = self.reduced(factor**2)
            share = polynomial.leading_coefficient() / square.leading_coefficient()
            if square * share == polynomial and factor != polynomial:
                return share, Linear({number: 2})
        return None

    def factor(self, polynomial: Polynomial) -> Product:
        if polynomial not in self.factors:
            self.factors.append(polynomial)
        return Linear({self.factors.index(polynomial): 1})

    def expanded(self, product: Product) -> Polynomial:
        return math.prod((self.factors[n] ** power for n, power in product.items()), start=self.ring.constant(1))

    def term(self, polynomial: Polynomial) -> Term:
        """About numbers alone, with the scales put back."""
        monomials = (
            mul(
                num(to_fraction(coefficient)), *(self.terms[n] ** int(power) for n, power in enumerate(powers) if power)
            )
            for powers, coefficient in polynomial.terms()
        )
        return add(*monomials)

    def is_strictly_positive(self, product: Product) -> bool:
        for number in product:
            factor = self.factors[number]
            if not (self.values(factor) > 1e-13 * self.values(factor, absolute=True)).all():
                return False
        return True

    # The cones.

    def _groups(self, bounds: list[tuple[Polynomial, Polynomial]]) -> list[Group]:
        candidates = [factor for top, _ in bounds for factor, _ in top.factor()[1]]
        candidates += [guess for variable in self.variables for guess in self._guesses(variable)]
        candidates = [factor * self.sign(factor) for factor in candidates if self.sign(factor)]
        self.curved = [self.factor(factor) for factor in candidates if self._first_variable(factor) is None]
        groups: list[Group] = []
        for variable in self.variables:
            own = [factor for factor in candidates if self._first_variable(factor) == variable]
            ends = [self._tightest(variable, own, side) for side in (1, -1)]
            generators = [self.factor(end) for end in ends if end is not None]
            generators = generators or [self.factor(self.ring.gen(variable)).times(2)]
            is_interval = all(end is not None and sum(end.degrees()) == 1 for end in ends)
            groups.append(Group([variable], generators, is_interval))
        for relation in self.relations.values():
            tied = [group for group in groups if any(relation.degrees()[n] > 0 for n in group.variables)]
            joined = Group([n for g in tied for n in g.variables], [each for g in tied for each in g.generators])
            groups = [*(group for group in groups if group not in tied), joined]
        return groups

    def _guesses(self, variable: int) -> Iterator[Polynomial]:
        """Bounds that no hypothesis states: whole numbers, and the asymptote of a root."""
        own, values = self.ring.gen(variable), self._points[variable]
        yield own
        if variable not in self.relations:
            yield from [1 - own] * bool(values.min() >= 0)
            yield from [own - 1] * (self.atoms[variable].op != "sym")
            return
        yield own - math.floor(min(values.min() + 1e-9, 3))
        radicand = own**2 - self.relations[variable]
        (powers, leading), *_ = radicand.terms()
        root = Fraction(math.sqrt(abs(float(leading)))).limit_denominator(1000)
        if radicand.total_degree() == 2 == max(powers) and root**2 == to_fraction(leading):
            yield own - self.ring.gen(powers.index(2)) * from_fraction(root)

    def _first_variable(self, polynomial: Polynomial) -> int | None:
        return next((n for n, degree in enumerate(polynomial.degrees()) if degree == 1), None)

    def _tightest(self, variable: int, bounds: list[Polynomial], side: int) -> Polynomial | None:
        usable = [bound for bound in bounds if self.sign(bound.derivative(variable)) == side]
        with np.errstate(all="ignore"):
            room = [self.values(bound) / np.abs(self.values(bound.derivative(variable))) for bound in usable]
        if not usable:
            return None
        least = np.nanmin(room, axis=0)
        return usable[int(np.argmax([(each <= least * (1 + 1e-9) + 1e-12).sum() for each in room]))]

    def degrees(self, polynomials: Iterable[Polynomial]) -> tuple[int, ...]:
        monomials = {powers for polynomial in polynomials for powers in polynomial.monoms()}
        return tuple(
            int(max((sum(powers[n] for n in group.variables) for powers in monomials), default=0))
            for group in self.groups
        )

    def monomials(self, degrees: Iterable[int]) -> list[Product]:
        return _combined(self._monomials(group, degree) for group, degree in zip(self.groups, degrees, strict=True))

    def _monomials(self, group: Group, degree: int) -> list[Product]:
        if len(group.variables) == len(group.generators) == 2 and self._is_a_hyperbola(group):
            small, large = group.generators  # their product adds nothing, and apart they show what must vanish
            return [Linear(), *(base.times(n) for base in (large, small) for n in range(1, degree + 1))]
        ranges = [range(self.relations[n].degrees()[n] if n in self.relations else degree + 1) for n in group.variables]
        own = [self.factor(self.ring.gen(n)) for n in group.variables]
        return [_powers(own, powers) for powers in itertools.product(*ranges) if sum(powers) <= degree]

    def _is_a_hyperbola(self, group: Group) -> bool:
        """As for √(1 + 4t²) − 2t and t − 1: their product has no higher terms than the first squared."""
        small, large = map(self.expanded, group.generators)
        square, product = self.reduced(small * small), self.reduced(small * large)
        return (square * product.leading_coefficient() - product * square.leading_coefficient()).total_degree() <= 1

    def positive_products(self, degrees: Iterable[int]) -> list[Product]:
        return _combined(map(_positive_products, self.groups, degrees))

    def square_shapes(self, degrees: Iterable[int]) -> Iterator[tuple[Product, list[Product]]]:
        """Each sum of squares: the product that scales it, and the monomials within its squares."""
        for choice in itertools.product(*map(_square_shapes, self.groups, degrees)):
            yield _combined([scale] for scale, _ in choice)[0], self.monomials(degree for _, degree in choice)


def _powers(bases: list[Product], powers: Iterable[int]) -> Product:
    return Linear().include(
        (n, own * power) for base, power in zip(bases, powers, strict=True) for n, own in base.items()
    )


def _combined(options: Iterable[list[Product]]) -> list[Product]:
    return [_powers(list(choice), [1] * len(choice)) for choice in itertools.product(*options)]


def _positive_products(group: Group, degree: int) -> list[Product]:
    """On an interval, Bernstein's basis of one degree holds all lower ones."""
    products = (
        _powers(group.generators, p) for p in itertools.product(range(degree + 1), repeat=len(group.generators))
    )
    return [p for p in products if sum(p.values()) == degree or (sum(p.values()) < degree and not group.is_interval)]


def _square_shapes(group: Group, degree: int) -> list[tuple[Product, int]]:
    signed = [generator for generator in group.generators if sum(generator.values()) == 1]
    subsets = (_powers(signed, powers) for powers in itertools.product((0, 1), repeat=len(signed)))
    left = ((scale, degree - len(scale)) for scale in subsets)
    return [(scale, rest // 2) for scale, rest in left if rest >= 0 and not (group.is_interval and rest % 2)]
