"""Exact algebra: a term as a quotient of polynomials in its irreducible parts, called atoms.

Wherever a term is defined, its normal form is defined too, and has the same value. Identities that
need a sign, such as log(ab) = log a + log b, are used only where `knows` vouches for it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import compress
from typing import Any

from flint import fmpq_mpoly_ctx, fmpz

from ..logic.terms import ONE, PI, TRUE, ZERO, E, Term, add, in_other_words, mul, negation, num, op, rational
from .balls import from_fraction, to_fraction

Polynomial = Any
MOST_ATOMS, MOST_MONOMIALS, HIGHEST_POWER = 64, 3000, 40
_RING = fmpq_mpoly_ctx.get(("a", MOST_ATOMS), "deglex")
_UNIT = _RING.constant(1)
_SQUARED_SINES = {Fraction(twelfths, 12): Fraction(n, 4) for n, twelfths in enumerate((0, 2, 3, 4, 6))}  # of πx


class Rejected(Exception):
    """A step of a proof does not apply."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


@dataclass(frozen=True)
class Ratio:
    top: Polynomial
    bottom: Polynomial

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial = None) -> Ratio:
        """In lowest terms, and with a leading coefficient of 1 below."""
        if bottom is None:
            return Ratio(top, _UNIT)
        if bottom.is_zero() or len(top) + len(bottom) > MOST_MONOMIALS:
            raise Rejected("a denominator is zero, or the algebra is too large")
        if bottom.is_one():
            return Ratio(top, bottom)
        if not bottom.is_constant() and not (common := top.gcd(bottom)).is_one():
            top, bottom = top / common, bottom / common
        lead = bottom.leading_coefficient()
        return Ratio(top, bottom) if lead == 1 else Ratio(top / lead, bottom / lead)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __truediv__(self, other: Ratio) -> Ratio:
        return Ratio.of(self.top * other.bottom, self.bottom * other.top)

    def __add__(self, other: Ratio) -> Ratio:
        if self.bottom == other.bottom:
            return Ratio.of(self.top + other.top, self.bottom)
        return Ratio.of(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio.of(self.top * other.top, self.bottom * other.bottom)

    def __pow__(self, n: int) -> Ratio:
        if n == 0:
            return constant(1)
        result = factor = self if n > 0 else Ratio.of(self.bottom, self.top)
        for _ in range(abs(n) - 1):  # one at a time, so that a power that grows too large is given up
            result *= factor
        return result

    def over(self, other: Ratio) -> Fraction | None:
        """The quotient, if that is a constant. It takes no division."""
        if not (self and other):
            return Fraction(0) if other else None
        scale = self.top.leading_coefficient() / other.top.leading_coefficient()
        return to_fraction(scale) if self.bottom == other.bottom and self.top == other.top * scale else None

    @property
    def value(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_constant()):
            return None
        return to_fraction(self.top.leading_coefficient())


@cache
def _ring(count: int) -> tuple[Any, dict[int, int]]:
    """With the place in it of each atom, which FLINT would look up by name."""
    return fmpq_mpoly_ctx.get(("a", count), "deglex"), {n: n for n in range(count)}


def constant(value: int | Fraction) -> Ratio:
    return Ratio.of(_RING.constant(from_fraction(value)))


def _product(factors: list[tuple[Polynomial, int]]) -> Ratio:
    result = constant(1)
    for factor, power in factors:
        result *= Ratio.of(factor) ** power
    return result


class Algebra:
    def __init__(self, knows: Callable[[Term], bool] = lambda _: False) -> None:
        self.knows = knows
        self.atoms: list[Term] = []
        self.roots: dict[int, tuple[int, Ratio]] = {}  # atom ** degree = ratio
        self._ratios: dict[Term, Ratio] = {}

    def normal(self, term: Term) -> Term:
        return self.term(self.ratio(term))

    def is_zero(self, term: Term) -> bool:
        return self.ratio(term).top.is_zero()

    def term(self, ratio: Ratio) -> Term:
        top = self.polynomial(ratio.top)
        return top if ratio.bottom.is_one() else top / self.polynomial(ratio.bottom)

    def narrowed(self, polynomial: Polynomial) -> Polynomial:
        """In a ring with just the atoms so far, where its monomials are far quicker to list."""
        return polynomial.project_to_context(*_ring(max(1, len(self.atoms))))

    def least_size(self, ratio: Ratio) -> int:
        """A lower bound on the size of `term(ratio)`, which is slow to write out."""
        sizes = [atom.size for atom in self.atoms]
        parts = (ratio.top,) if ratio.bottom.is_one() else (ratio.top, ratio.bottom)
        monomials = (powers for part in parts for powers in self.narrowed(part).monoms())
        return sum(sum(compress(sizes, powers)) or 1 for powers in monomials)

    def polynomial(self, polynomial: Polynomial) -> Term:
        terms = []
        for powers, coefficient in self.narrowed(polynomial).terms():
            atoms = [atom ** int(power) for atom, power in zip(self.atoms, powers, strict=False) if power]
            size = mul(num(abs(to_fraction(coefficient))), *atoms)
            terms.append(size if coefficient > 0 else -size)
        return add(*terms)

    def factors(self, ratio: Ratio) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
        """A constant, and irreducible factors with their powers."""
        scale, found = Fraction(1), []
        for polynomial, side in ((ratio.top, 1), (ratio.bottom, -1)):
            content, factors = polynomial.factor()
            scale *= to_fraction(content) ** side
            found += [(factor, side * int(power)) for factor, power in factors]
        return scale, found

    def ratio(self, term: Term) -> Ratio:
        if term not in self._ratios:
            self._ratios[term] = self.reduced(self._convert(term))
        return self._ratios[term]

    def _atom(self, term: Term, root: tuple[int, Ratio] | None = None) -> Ratio:
        if term not in self.atoms:
            if len(self.atoms) == MOST_ATOMS:
                raise Rejected("the algebra is too large")
            self.atoms.append(term)
        position = self.atoms.index(term)
        if root is not None:
            self.roots[position] = root
        return Ratio.of(_RING.gen(position))

    def reduced(self, ratio: Ratio) -> Ratio:
        degrees = None
        for position, (degree, value) in sorted(self.roots.items(), reverse=True):
            degrees = degrees or (ratio.top.degrees(), ratio.bottom.degrees())
            if max(degrees[0][position], degrees[1][position]) >= degree:
                top, bottom = (_lowered(p, _RING.gen(position) ** degree, value) for p in (ratio.top, ratio.bottom))
                ratio, degrees = top * bottom**-1, None
        return ratio

    def _convert(self, term: Term) -> Ratio:
        args = term.args
        if not term.type.is_number:
            raise Rejected("algebra is about numbers")
        match term.op:
            case "num":
                return constant(term.value)
            case "add" | "mul":
                result = self.ratio(args[0])
                for arg in args[1:]:
                    result = result + self.ratio(arg) if term.op == "add" else result * self.ratio(arg)
                return result
            case "neg":
                return -self.ratio(args[0])
            case "div":
                return self.ratio(args[0]) * self.ratio(args[1]) ** -1
            case "pow":
                return self._power(args[0], self.ratio(args[1]))
            case "sqrt":
                return self._power(args[0], constant(Fraction(1, 2)))
            case "nth_root" if self.knows(op("ge", args[0], ZERO)):
                return self._power(args[0], self.ratio(args[1]) ** -1)
            case "exp":
                return self._exp(self.ratio(args[0]))
            case "log":
                return self._log(self.ratio(args[0]))
            case "abs" | "min" | "max" | "cases":
                return self._choice(term)
            case "sum" | "product" | "factorial":
                return self._peeled(term)
        if (other := in_other_words(term)) is not None:
            return self.ratio(other)
        if not term.operator.entrywise:
            return self._atom(term)
        return self._function(term.with_args(tuple(map(self.normal, args))))

    def _function(self, term: Term) -> Ratio:
        x, value = term.args[0], rational(term.args[0])
        for point, there in term.operator.exact_at:
            if x is point:
                return self.ratio(there)
        if term.op in ("floor", "ceil") and value is not None:
            return constant(value.__floor__() if term.op == "floor" else value.__ceil__())
        if term.op in ("sin", "cos"):
            if (turn := self.ratio(x / PI).value) is not None:
                halves, rest = divmod(turn + Fraction(term.op == "cos", 2), 1)
                if (square := _SQUARED_SINES.get(min(rest, 1 - rest))) is not None:
                    return self._root(constant(square), 2) * constant((-1) ** (halves % 2))
            if term.op == "cos":
                return self._atom(term, (2, self.ratio(ONE - op("sin", x) ** 2)))
        return self._atom(term)

    def _choice(self, term: Term) -> Ratio:
        args = term.args
        if term.op == "cases":
            if args[1] is TRUE or self.knows(args[1]):
                return self.ratio(args[0])
            if len(args) > 2 and self.knows(negation(args[1])):
                return self.ratio(op("cases", *args[2:]))
            return self._atom(term)
        options = [self.normal(x) for x in ((args[0], -args[0]) if term.op == "abs" else args)]
        for option in options:
            gaps = [self.normal(other - option if term.op == "min" else option - other) for other in options]
            if all(self._is_signed(gap, "ge") for gap in gaps):
                return self.ratio(option)
        if term.op == "abs":
            upright = self.ratio(args[0]).top.leading_coefficient() > 0
            return self._atom(op("abs", options[not upright]), (2, self.ratio(args[0]) ** 2))
        return self._atom(op(term.op, *options))

    def _is_signed(self, term: Term, relation: str) -> bool:
        value = rational(term)
        if value is not None:
            return value > 0 or (value == 0 and relation == "ge")
        return self.knows(op(relation, term, ZERO))

    def _peeled(self, term: Term) -> Ratio:
        """Take off the last term of a sum, product or factorial whose end is n + 1, or a small number."""
        factorial = term.op == "factorial"
        low, high = (ONE, self.normal(term.args[0])) if factorial else map(self.normal, term.args[:2])
        length = self.ratio(high - low + 1).value
        if length is not None and length <= 0 and (length == 0 or not factorial):
            return constant(int(term.op != "sum"))
        end = self.ratio(high)
        shift = end.top[(0,) * MOST_ATOMS] if end.bottom.is_one() else 0
        few = length is not None and length.denominator == 1 and 0 < length <= HIGHEST_POWER
        if few or (length is None and 1 <= shift <= 4 and self._is_signed(self.normal(high - low), "ge")):
            if factorial:
                return self.ratio(op("factorial", high - 1) * high)
            earlier, last = (term.with_args((low, high - 1, term.args[2])), term.body_at(high))
            return self.ratio(earlier + last if term.op == "sum" else earlier * last)
        return self._atom(term.with_args((high,) if factorial else (low, high, term.args[2])))

    def _power(self, base: Term, exponent: Ratio) -> Ratio:
        value, ratio = exponent.value, self.ratio(base)
        if value is not None and abs(value.numerator) <= HIGHEST_POWER and value.denominator <= 12:
            return (ratio if value.denominator == 1 else self._root(ratio, value.denominator)) ** value.numerator
        base, power = self.term(ratio), self.term(exponent)
        if self._is_signed(base, "gt"):
            return self._exp(exponent * self._log(ratio))
        if base is ZERO and self._is_signed(power, "gt"):
            return ratio
        shift = exponent.top[(0,) * MOST_ATOMS] if exponent.bottom.is_one() and value is None else 0
        if 1 <= shift <= 4 and self._is_signed(self.normal(power - 1), "ge"):
            return ratio * self._power(base, exponent + constant(-1))
        return self._atom(op("pow", base, power))

    def _signed_factors(self, ratio: Ratio) -> tuple[Fraction, list[tuple[Polynomial, int]], Ratio]:
        """ratio = scale × factors known to be positive × the rest, with a positive scale."""
        scale, factors = self.factors(ratio)
        positive, rest = [], []
        for factor, power in factors:
            if self._is_positive(factor):
                positive.append((factor, power))
            elif self._is_positive(-factor):
                positive.append((-factor, power))
                scale *= Fraction(-1) ** power
            else:
                rest.append((factor, power))
        return abs(scale), positive, _product(rest) * constant(1 if scale > 0 else -1)

    def _is_positive(self, polynomial: Polynomial) -> bool:
        term = self.polynomial(polynomial)
        return term.op in ("exp", "e", "pi") or self.knows(op("gt", term, ZERO))

    def _root(self, ratio: Ratio, degree: int) -> Ratio:
        if ratio.top.is_zero():
            return ratio

        def root(part: Ratio) -> Ratio:
            inside = self.term(part)
            if inside is ONE:
                return part
            if inside.op in ("exp", "e"):
                return self._exp(self._log(part) * constant(Fraction(1, degree)))
            return self._atom(op("sqrt", inside) if degree == 2 else inside ** (ONE / degree), (degree, part))

        scale, positive, rest = self._signed_factors(ratio)
        result = root(rest)
        for part, power in [(constant(p), k) for p, k in primes(scale)] + [(Ratio.of(f), k) for f, k in positive]:
            result *= part ** (power // degree) * root(part) ** (power % degree)
        return result

    def _log(self, ratio: Ratio) -> Ratio:
        if ratio.top.is_zero():
            raise Rejected("the logarithm of zero")

        def log(part: Ratio) -> Ratio:
            inside = self.term(part)
            if inside in (ONE, E):
                return constant(int(inside is E))
            if inside.op == "exp":
                return self.ratio(inside.args[0])
            if inside.op == "sqrt":
                return self._log(self.ratio(inside.args[0])) * constant(Fraction(1, 2))
            return self._atom(op("log", inside))

        scale, positive, rest = self._signed_factors(ratio)
        result = log(rest)
        for part, power in [(constant(p), k) for p, k in primes(scale)] + [(Ratio.of(f), k) for f, k in positive]:
            result += log(part) * constant(power)
        return result

    def _exp(self, ratio: Ratio) -> Ratio:
        """One atom for each monomial of the exponent, so that e^(a + b) and e^a e^b agree."""
        result = constant(1)
        # p/(p − 1) is 1 + 1/(p − 1). Dividing by several variables would only scatter the exponent.
        simple = sum(degree > 0 for degree in ratio.bottom.degrees()) <= 1
        parts = divmod(ratio.top, ratio.bottom) if simple else (0 * ratio.top, ratio.top)
        for polynomial, bottom in zip(parts, (None, ratio.bottom), strict=True):
            for powers, coefficient in polynomial.terms():
                unit, times = Ratio.of(_RING.from_dict({powers: 1}), bottom), to_fraction(coefficient)
                inside = self.term(unit)
                if abs(times.numerator) > HIGHEST_POWER or times.denominator > 12:
                    factor = self._atom(op("exp", self.term(unit * constant(abs(times))))) ** (1 if times > 0 else -1)
                elif inside.op == "log":
                    factor = self._power(inside.args[0], constant(times))
                else:
                    factor = self._atom(E if inside is ONE else op("exp", inside))
                    if times.denominator > 1:
                        share = self.term(unit * constant(Fraction(1, times.denominator)))
                        factor = self._atom(op("exp", share), (times.denominator, factor))
                    factor **= times.numerator
                result *= factor
        return result


def _lowered(polynomial: Polynomial, power: Polynomial, value: Ratio) -> Ratio:
    """The polynomial with `value` in place of the monomial `power`."""
    higher, rest = divmod(polynomial, power)
    return Ratio.of(rest) if higher.is_zero() else Ratio.of(rest) + value * _lowered(higher, power, value)


def primes(value: Fraction) -> list[tuple[int, int]]:
    return [
        (int(prime), side * int(power))
        for whole, side in ((value.numerator, 1), (value.denominator, -1))
        for prime, power in (fmpz(whole).factor() if whole < 10**12 else [(whole, 1)])
    ]
