"""Polynomials whose variables, the atoms, are loose expressions. Numbers commute, and vectors and matrices do not."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache

from flint import fmpq

from ...logic.loose import IDENTITY, MATRIX, SYMMETRIC, Expr, number, product, total, turned
from ..algebra import require
from ..balls import from_fraction, to_fraction

Exponent = int | Fraction
Powers = tuple[tuple[Expr, Exponent], ...]  # of numbers, in the order of their keys
Letter = tuple[Expr, bool, Exponent]  # a vector or matrix, whether it is transposed, and its power
Word = tuple[Letter, ...]
Monomial = tuple[Powers, Word]
Polynomial = dict[Monomial, fmpq]  # no coefficient is 0. None is changed once it is made.

UNIT: Monomial = ((), ())
MOST_TERMS = 600


def constant(value: int | Fraction | fmpq) -> Polynomial:
    return {UNIT: from_fraction(value)} if value else {}


def of_monomial(monomial: Monomial) -> Polynomial:
    return {monomial: fmpq(1)}


def constant_of(polynomial: Polynomial) -> Fraction | None:
    return to_fraction(polynomial.get(UNIT, fmpq())) if polynomial.keys() <= {UNIT} else None


def combined(parts: Iterable[tuple[fmpq | int, Polynomial]]) -> Polynomial:
    found: Polynomial = {}
    for weight, part in parts:
        for monomial, coefficient in part.items():
            found[monomial] = found.get(monomial, 0) + weight * coefficient
    require(len(found) <= MOST_TERMS, "it has too many terms once multiplied out")
    return {monomial: coefficient for monomial, coefficient in found.items() if coefficient}


def scaled(polynomial: Polynomial, weight: fmpq | int) -> Polynomial:
    return {monomial: weight * coefficient for monomial, coefficient in polynomial.items()} if weight else {}


def difference(first: Polynomial, second: Polynomial) -> Polynomial:
    return combined([(1, first), (-1, second)])


class _Root(Fraction):
    """Monomials are hashed all the time, and a plain fraction is slow at that. Equal ones are one object."""

    __hash__ = object.__hash__


_root = cache(_Root)


def whole(exponent: Exponent) -> Exponent:
    """As every exponent of a monomial must be."""
    return exponent.numerator if exponent.denominator == 1 else _root(exponent.numerator, exponent.denominator)


def merged(first: Powers, second: Powers) -> Powers:
    if not (first and second):
        return first or second
    powers = dict(first)
    for atom, exponent in second:
        powers[atom] = whole(powers.get(atom, 0) + exponent)
    return tuple(sorted([pair for pair in powers.items() if pair[1]], key=_key_of_first))


def _key_of_first(pair: tuple[Expr, Exponent]) -> int:
    return pair[0].key


def inverse(powers: Powers) -> Powers:
    return tuple((atom, whole(-exponent)) for atom, exponent in powers)


def sort_of(letter: Letter) -> str:
    atom, is_turned, _ = letter
    return MATRIX if atom.sort == SYMMETRIC else turned(atom.sort) if is_turned else atom.sort


def transposed(word: Word) -> Word:
    return tuple((atom, not is_turned and atom.sort != SYMMETRIC, power) for atom, is_turned, power in reversed(word))


def word_order(word: Word) -> list[tuple]:
    return [(atom.key, is_turned, power) for atom, is_turned, power in word]


def order(monomial: Monomial) -> tuple:
    return [(atom.key, exponent) for atom, exponent in monomial[0]], word_order(monomial[1])


def of_letter(letter: Letter) -> Expr:
    atom, is_turned, power = letter
    base = Expr("transpose", (atom,)) if is_turned else atom
    return base if power == 1 else base**power


@lru_cache(maxsize=8192)
def written(monomial: Monomial) -> Expr:
    powers, word = monomial
    return product(*(atom if exponent == 1 else atom**exponent for atom, exponent in powers), *map(of_letter, word))


def expression(polynomial: Polynomial) -> Expr:
    """Equal polynomials give one and the same expression."""
    has_arrays = any(word for _, word in polynomial)

    def term(monomial: Monomial) -> Expr:
        identity = [IDENTITY] * (has_arrays and not monomial[1])
        return product(number(to_fraction(polynomial[monomial])), written(monomial), *identity)

    return total(*map(term, sorted(polynomial, key=order)))


def common_powers(polynomial: Polynomial) -> Powers:
    """The greatest powers that divide every term. Dividing by them also clears each plain denominator."""
    terms = [dict(powers) for powers, _ in polynomial]
    atoms = sorted({atom for term in terms for atom in term}, key=lambda atom: atom.key)
    return tuple((atom, least) for atom in atoms if (least := min(term.get(atom, 0) for term in terms)))


def leading(polynomial: Polynomial) -> fmpq:
    return polynomial[min(polynomial, key=order)]
