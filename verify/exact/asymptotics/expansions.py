"""Arithmetic on expansions: a few monomials with coefficients, and a bound on the rest."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cmp_to_key
from typing import NamedTuple

from flint import arb, fmpq

from ...logic.terms import ONE, ZERO, Term, mul, num, op, sym
from .. import balls
from ..algebra import Ratio, Rejected, constant, require
from ..intervals import Box, Interval
from .scales import UNIT, Knows, Monomial, Scales, TooShort, as_monomial, as_scale

Error = tuple[Monomial, arb]  # something whose absolute value is at most the monomial times the number
SHIFT = sym("#shift")
_MOST_PRODUCTS = 60_000


class Expansion(NamedTuple):
    terms: tuple[tuple[Monomial, Ratio], ...] = ()  # the fastest first. Each outgrows the error.
    error: Error | None = None

    @property
    def errors(self) -> list[Error]:
        return [self.error] if self.error else []


class Expansions(Scales):
    def __init__(self, x: Term, knows: Knows, box: Box, start: fmpq | None, length: int) -> None:
        super().__init__(x, knows, box, start)
        self.length, self.products = length, 0  # how many terms are kept; and the work so far

    def constant(self, value: Term) -> Expansion:
        return self.monomial(UNIT, self.algebra.ratio(value))

    def monomial(self, monomial: Monomial, coefficient: Ratio | None = None) -> Expansion:
        coefficient = constant(1) if coefficient is None else coefficient
        return Expansion(((monomial, coefficient),) if coefficient else ())

    def _as_error(self, monomial: Monomial, coefficient: Ratio) -> Error:
        return monomial, self.size(self.algebra.term(coefficient)) if self.is_explicit else arb(0)

    def collected(
        self, terms: Iterable[tuple[Monomial, Ratio]], errors: list[Error], length: int | None = None
    ) -> Expansion:
        sums: dict[Monomial, Ratio] = {}
        for monomial, coefficient in terms:
            sums[monomial] = self.algebra.reduced(sums[monomial] + coefficient if monomial in sums else coefficient)
        by_growth = cmp_to_key(self.compare)
        ordered = sorted((m for m in sums if sums[m]), key=by_growth, reverse=True)
        length = self.length if length is None else length
        if not errors and len(ordered) <= length:
            return Expansion(tuple((m, sums[m]) for m in ordered))
        level = max([*(m for m, _ in errors), *ordered[length : length + 1]], key=by_growth)
        kept = [m for m in ordered if self.compare(m, level) > 0]
        bound = arb(0)
        if self.is_explicit:
            errors = [*errors, *(self._as_error(m, sums[m]) for m in ordered[len(kept) :])]
            bound = sum((size * self.greatest(self.quotient(m, level)) for m, size in errors), bound).upper()
        return Expansion(tuple((m, sums[m]) for m in kept), (level, bound))

    def envelope(self, u: Expansion) -> list[Error]:
        """All of it as one error; or none, if it is exactly 0."""
        return self.collected(u.terms, u.errors, 0).errors

    def add(self, *parts: Expansion) -> Expansion:
        return self.collected((t for u in parts for t in u.terms), [error for u in parts for error in u.errors])

    def scaled(self, u: Expansion, factor: Term | int) -> Expansion:
        return self.times(u, self.constant(num(factor) if isinstance(factor, int) else factor))

    def minus(self, u: Expansion, v: Expansion) -> Expansion:
        return self.add(u, self.scaled(v, -1))

    def times(self, u: Expansion, v: Expansion) -> Expansion:
        self.products += 2 + len(u.terms) * len(v.terms)
        require(self.products < _MOST_PRODUCTS, "the expansion is too long")
        terms = [(self.product(m, n), a * b) for m, a in u.terms for n, b in v.terms]
        pairs = [(e, f) for a, b in ((u, v), (v, u)) for e in a.errors for f in self.envelope(b)]
        return self.collected(terms, [(self.product(m, n), a * b) for (m, a), (n, b) in pairs])

    # The leading term.

    def leading(self, u: Expansion) -> tuple[Monomial, Term, int, Expansion]:
        """u is c·m·(1 + h), where h tends to 0, and stays within 1 of it. Gives m, c, its sign, and h."""
        if not u.terms:
            require(u.error, "0 has no leading term")
            raise TooShort("the expansion is too short")
        (monomial, ratio), *rest = u.terms
        coefficient = self.algebra.term(ratio)
        sign = self.sign(coefficient)
        small = self.times(Expansion(tuple(rest), u.error), self.monomial(self.quotient(UNIT, monomial), ratio**-1))
        self.ensure(self.reach(small) < 1)
        return monomial, coefficient, sign, small

    def sign_of(self, u: Expansion) -> int:
        return self.leading(u)[2] if u.terms or u.error else 0

    def reach(self, small: Expansion) -> arb:
        """What tends to 0 is never further from it than this."""
        return (
            sum((size * self.greatest(m) for m, size in self.envelope(small)), arb(0)) if self.is_explicit else arb(0)
        )

    def parts(self, u: Expansion) -> tuple[Expansion, Term, Expansion]:
        """The terms that grow, the constant, and the rest, which tends to 0."""
        if u.error and self.growth(u.error[0]) >= 0:
            raise TooShort("the expansion is too short")
        large, small = (tuple(t for t in u.terms if self.growth(t[0]) == side) for side in (1, -1))
        return Expansion(large), self.algebra.term(dict(u.terms).get(UNIT, constant(0))), Expansion(small, u.error)

    # Functions.

    def taylor(self, small: Expansion, derivative: Callable[[int], Term], length: int = 0) -> Expansion:
        """Of a function that is smooth about 0, whose k-th derivative at `SHIFT` is given. Lagrange bounds the rest."""
        total, length = self.constant(derivative(0).substitute({SHIFT.name: ZERO})), length or self.length
        power = self.monomial(UNIT)
        for k in range(1, length):
            power = self.times(power, small)
            coefficient = derivative(k).substitute({SHIFT.name: ZERO}) / math.factorial(k)
            total = self.add(total, self.scaled(power, coefficient))
        radius = balls.exact(self.reach(small).upper())
        self.ensure(radius is not None)
        radius = radius or fmpq(0)
        most = self.size(derivative(length) / math.factorial(length), {SHIFT.name: Interval(-radius, radius)})
        rest = [(self.product(UNIT, m, num(length)), most * size**length) for m, size in self.envelope(small)]
        return self.collected(total.terms, total.errors + rest)

    def exp(self, u: Expansion) -> Expansion:
        large, middle, small = self.parts(u)
        monomial = frozenset((as_scale(m), self.algebra.term(c)) for m, c in large.terms)
        lead = self.monomial(monomial, self.algebra.ratio(op("exp", middle)))
        return self.times(lead, self.taylor(small, lambda _: op("exp", SHIFT)))

    def log(self, u: Expansion) -> Expansion:
        monomial, coefficient, sign, small = self.leading(u)
        if sign < 0:
            raise NoValue
        for scale, _ in monomial:
            self.least(scale)  # it is taken to be positive from here on
        scales = [self.monomial(as_monomial(scale), self.algebra.ratio(c)) for scale, c in self.by_size(monomial)]

        def derivative(k: int) -> Term:
            return num((-1) ** (k - 1) * math.factorial(k - 1)) / (ONE + SHIFT) ** k if k else op("log", ONE + SHIFT)

        return self.add(*scales, self.constant(op("log", coefficient)), self.taylor(small, derivative))

    def power(self, u: Expansion, exponent: Term) -> Expansion:
        """To a constant."""
        monomial, coefficient, sign, small = self.leading(u)
        if sign < 0 and not exponent.is_integer:
            value = self.algebra.ratio(exponent).value
            # Many mean a cube root to have one.
            require(value is not None and value.denominator % 2 == 0, "this power may have a value")
            raise NoValue
        lead = self.monomial(self.product(UNIT, monomial, exponent), self.algebra.ratio(coefficient**exponent))

        def derivative(k: int) -> Term:
            return mul(*(exponent - j for j in range(k)), (ONE + SHIFT) ** (exponent - k))

        return self.times(lead, self.taylor(small, derivative))

    def bounded(self, size: arb | int, by: Expansion | None = None) -> Expansion:
        """Something that is at most this multiple of the other in absolute value."""
        return self.collected((), [(m, own * size) for m, own in self.envelope(by or self.monomial(UNIT))])


class NoValue(Rejected):
    """From some point on, the term certainly has none."""
