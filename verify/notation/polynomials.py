"""Quotients of polynomials, and linear combinations, as a person would write them."""

from __future__ import annotations

from collections.abc import Mapping

from ..exact.algebra import Algebra, Polynomial, Ratio
from ..logic.terms import ZERO, Term, add, mul, num


def factored(algebra: Algebra, number: Ratio, is_signed: bool = False) -> Term:
    """If it `is_signed`, so known not to be negative, it gets no minus in front where a factor can take that."""
    if not number:
        return ZERO
    scale, factors = algebra.factors(number)
    for n, (factor, power) in enumerate(factors):
        if _reads_better_negated(algebra, factor):
            factors[n], scale = (-factor, power), scale * (-1) ** (power % 2)
    odd = [n for n, (factor, power) in enumerate(factors) if power % 2 and len(factor) > 1]
    if is_signed and scale < 0 and odd:
        n = min(odd, key=lambda n: algebra.knows(_at_least_zero(algebra, factors[n][0])))
        factors[n], scale = (-factors[n][0], factors[n][1]), -scale
    parts = []
    for factor, power in factors:
        term = algebra.polynomial(factor)
        parts.append((_pluses_first(term.args) if term.op == "add" else term, power))
    parts.sort(key=lambda part: part[0].op == "add")
    top = mul(num(abs(scale.numerator)), *(term**power for term, power in parts if power > 0))
    size = top / mul(num(scale.denominator), *(term**-power for term, power in parts if power < 0))
    return size if scale > 0 else -size


def _reads_better_negated(algebra: Algebra, factor: Polynomial) -> bool:
    """As 1 − γL does beside γL − 1. A count comes first, as in k − 1."""
    if len(factor) == 1:
        return False
    if algebra.knows(_at_least_zero(algebra, factor)) or algebra.knows(_at_least_zero(algebra, -factor)):
        return not algebra.knows(_at_least_zero(algebra, factor))
    return factor.coeffs()[-1] < 0 and not any(
        atom.is_integer for atom in algebra.polynomial(factor).walk() if atom.free
    )


def _at_least_zero(algebra: Algebra, factor: Polynomial) -> Term:
    return Term("ge", (algebra.polynomial(factor), ZERO))


def _pluses_first(summands: tuple[Term, ...] | list[Term]) -> Term:
    return add(*sorted(summands, key=lambda term: term.op == "neg"))


def combination(coefficients: Mapping[Term, Term]) -> Term:
    """The sum of each term times its coefficient."""
    return _pluses_first(
        [-(-c * term) if c.op == "neg" else c * term for term, c in coefficients.items() if c is not ZERO]
    )
