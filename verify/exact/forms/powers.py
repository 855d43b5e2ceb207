"""Products, powers, exponentials, logarithms and absolute values, in normal form.

A law that needs a sign, such as √(ab) = √a √b, is used only on the factors whose sign is known.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from flint import fmpq

from ...logic.loose import ONE, ROW, SCALAR, VECTOR, Expr, number
from ..algebra import primes, require
from ..balls import from_fraction, to_fraction
from . import polynomials as poly
from .polynomials import Exponent, Polynomial, Powers
from .signs import POSITIVE

if TYPE_CHECKING:
    from .normal import Forms

_HIGHEST_POWER, _LONGEST_NUMBER = 64, 256  # the second in bits


def product_of(forms: Forms, expr: Expr) -> Polynomial:
    """The numbers are gathered first, so that a sum cancels against its own inverse."""
    scale, gathered, arrays = poly.constant(1), poly.UNIT[0], []
    parts = list(_factors(expr, 1))
    divides = any(exponent < 0 for _, exponent in parts)
    for base, exponent in parts:
        if base.sort != SCALAR:
            arrays.append(_array_power(forms, base, exponent))
            continue
        value = _power(forms, base) if base.op == "pow" else forms(base)
        if any(word for _, word in value):
            require(exponent == 1, "a vector is divided by, or raised to a power")
            arrays.append(value)
        elif not value:
            require(exponent > 0, "it divides by 0")
            return {}
        elif exponent == 1 and len(value) > 1 and not divides:
            scale = forms.times(scale, value)
        else:
            coefficient, factors = factored(forms, value)
            require(coefficient.height_bits() * abs(exponent) <= 16 * _LONGEST_NUMBER, "a number is too long")
            scale = poly.scaled(scale, coefficient**exponent)
            gathered = poly.merged(gathered, tuple((atom, poly.whole(e * exponent)) for atom, e in factors))
    return forms.times_all([scale, forms.of_powers(gathered), *arrays])


def _factors(expr: Expr, exponent: int) -> Iterator[tuple[Expr, int]]:
    """With whole exponents. A power goes into a product only if that is of numbers."""
    require(abs(exponent) <= _HIGHEST_POWER, "a power is too high")
    value = expr.args[1].value if expr.op == "pow" else None
    is_open = exponent == 1 or all(arg.sort == SCALAR for arg in expr.args)
    if expr.op == "mul" and is_open:
        for arg in expr.args:
            yield from _factors(arg, exponent)
    elif expr.op == "div" and is_open:
        require(expr.args[1].sort == SCALAR, "it divides by a vector or a matrix")
        yield from _factors(expr.args[0], exponent)
        yield from _factors(expr.args[1], -exponent)
    elif value is not None and value.denominator == 1:
        yield from _factors(expr.args[0], exponent * value.numerator) if value else ()
    else:
        yield expr, exponent


def factored(forms: Forms, value: Polynomial, only_signed: bool = False) -> tuple[fmpq, Powers]:
    """As a coefficient and powers. With `only_signed`, no factor is split off that may be negative."""
    if len(value) == 1 and not only_signed:
        (((powers, _), coefficient),) = value.items()
        return coefficient, powers
    common = poly.common_powers(value)
    if only_signed:
        common = tuple(pair for pair in common if forms.signs(pair[0]) or pair[1].denominator % 2 == 0)
    rest = poly.combined((c, forms.of_powers(poly.merged(m[0], poly.inverse(common)))) for m, c in value.items())
    require(rest, "it divides by 0")
    lead = poly.leading(rest)
    if only_signed or forms.signs.of_polynomial(rest):
        lead = abs(lead)
    elif len(rest) > 1 and forms.signs.of_polynomial(poly.scaled(rest, -1)):
        lead = -abs(lead)
    rest = poly.scaled(rest, 1 / lead)
    if rest == poly.constant(1):
        return lead, common
    (powers, _), coefficient = next(iter(rest.items()))
    if len(rest) == len(powers) == coefficient == 1 and powers[0][1] in (1, -1):
        return lead, poly.merged(common, powers)
    return lead, poly.merged(common, ((Expr("group", (poly.expression(rest),)), 1),))


def _power(forms: Forms, expr: Expr) -> Polynomial:
    """b^(x + 2) is b^x b². So each term of the exponent makes an atom."""
    base, exponent = expr.args[0], forms(expr.args[1])
    require(not any(word for _, word in exponent), "an exponent is no number")
    if base.op == "pow" and base.args[0].op in ("norm", "abs"):  # before its square is multiplied out
        return forms(base.args[0] ** (base.args[1] * expr.args[1]))
    value, fixed = forms(base), poly.constant_of(exponent)
    if fixed is not None and fixed.denominator == 1:
        return forms(base**fixed)
    if not value:
        require(fixed is not None and fixed > 0, "0 is raised to a power")
        return {}
    require(not any(word for _, word in value), "a vector is raised to a power")
    coefficient, factors = factored(forms, value, only_signed=True)
    parts = []
    for atom, power in (*_primes(coefficient), *factors):
        for monomial, weight in exponent.items():
            parts.append(_atom_power(forms, atom, monomial, poly.whole(power * to_fraction(weight))))
    return forms.times_all(parts)


def _atom_power(forms: Forms, atom: Expr, monomial: poly.Monomial, times: Exponent) -> Polynomial:
    require(-_HIGHEST_POWER <= times <= _HIGHEST_POWER, "a power is too high")
    if monomial == poly.UNIT:
        square = atom.args[0] if atom.op == "group" else ONE
        if square.op == "pow" and square.args[1].value == 2:
            return forms(Expr("abs", square.args[:1]) ** (2 * times))
        return forms.atom(atom, times)
    if atom.op == "exp":
        return exponential(forms, forms(atom.args[0] * poly.written(monomial) * number(times)))
    return forms.atom(atom ** poly.written(monomial), times)


def _primes(value: fmpq) -> list[tuple[Expr, Exponent]]:
    return [(number(prime), power) for prime, power in primes(to_fraction(value))]


def _array_power(forms: Forms, base: Expr, exponent: int) -> Polynomial:
    if base.op == "pow":
        value = _matrix_power(forms, base.args[0], forms(base.args[1] * number(exponent)))
    elif exponent == 1:
        value = forms(base)
    else:
        value = _matrix_power(forms, base, poly.constant(exponent))
    return value


def _matrix_power(forms: Forms, base: Expr, exponent: Polynomial) -> Polynomial:
    require(base.sort not in (VECTOR, ROW), "a vector is raised to a power")
    value, fixed = forms(base), poly.constant_of(exponent)
    if fixed is not None and fixed.denominator == 1 and 0 <= fixed <= _HIGHEST_POWER:
        return forms.times_all([value] * fixed.numerator)
    inner = poly.expression(value)
    require(inner.sort != SCALAR, "a multiple of the identity is raised to a power")
    if fixed is None:
        last = exponent.get(poly.UNIT, 0)
        if last in (1, 2):
            return forms.times(value, _matrix_power(forms, base, poly.difference(exponent, poly.constant(1))))
        return forms.atom(inner ** poly.expression(exponent))
    is_a_letter = inner.op in ("sym", "apply")
    return forms.atom(inner if is_a_letter else Expr("group", (inner,)), poly.whole(fixed))


def exponential(forms: Forms, exponent: Polynomial) -> Polynomial:
    parts = []
    for (powers, word), weight in exponent.items():
        require(not word, "an exponent is no number")
        times = poly.whole(to_fraction(weight))
        logarithms = [pair for pair in powers if pair[0].op == "log"]
        if len(logarithms) == 1 and logarithms[0][1] == 1:
            rest = poly.written((tuple(pair for pair in powers if pair not in logarithms), ()))
            parts.append(forms(logarithms[0][0].args[0] ** (number(times) * rest)))
        else:
            parts.append(forms.atom(Expr("exp", (poly.written((powers, ())),)), times))
    return forms.times_all(parts)


def logarithm(forms: Forms, value: Polynomial) -> Polynomial:
    require(value and not any(word for _, word in value), "it takes the logarithm of 0, or of a vector")
    coefficient, factors = factored(forms, value, only_signed=True)
    parts = []
    for atom, power in (*_primes(coefficient), *factors):
        if atom.op == "exp":
            part = forms(atom.args[0])
        elif atom.op == "pow" and forms.signs(atom.args[0]) == POSITIVE:
            part = forms(atom.args[1] * Expr("log", atom.args[:1]))
        else:
            part = forms.atom(Expr("log", atom.args if atom.op == "group" else (atom,)))
        parts.append((from_fraction(power), part))
    return poly.combined(parts)


def absolute(forms: Forms, value: Polynomial) -> Polynomial:
    if not value:
        return value
    if any(word for _, word in value):  # a determinant, or an entrywise value
        return forms.atom(Expr("tuple", (poly.expression(value),), "||"))
    coefficient, factors = factored(forms, value)
    parts = [poly.constant(abs(coefficient))]
    for atom, power in factors:
        if forms.signs.of_power(atom, power):
            parts.append(forms.atom(atom, power))
        else:
            parts.append(forms.atom(Expr("abs", atom.args if atom.op == "group" else (atom,)), power))
    return forms.times_all(parts)
