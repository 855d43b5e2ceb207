"""Vectors and matrices in normal form: a row times a column is a number, and a Euclidean square multiplies out."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

from ...logic.loose import IDENTITY, MATRIX, NOTHING, ROW, SCALAR, VECTOR, Expr, product, symbol, unused
from ..algebra import require
from . import polynomials as poly
from . import powers
from .polynomials import Polynomial, Word

if TYPE_CHECKING:
    from .normal import Forms

FROBENIUS = symbol("F")


def is_euclidean(norm: Expr) -> bool:
    body, kind = norm.args
    return kind is (NOTHING if body.sort in (VECTOR, ROW) else FROBENIUS)


def opens(norm: Expr) -> bool:
    """Whether its square multiplies out. That of one letter stays as it is."""
    return is_euclidean(norm) and norm.args[0].op in ("add", "mul", "sum", "transpose")


def transpose(value: Polynomial) -> Polynomial:
    return {(factors, poly.transposed(word)): c for (factors, word), c in value.items()}


def joined(forms: Forms, first: Word, second: Word) -> Polynomial:
    word = first + second
    for position, (atom, is_turned, power) in enumerate(word):
        if atom.op == "sum" and power == 1:
            return _under_the_sum(forms, word, position, atom, is_turned)
    (a, a_turned, a_power), (b, b_turned, b_power) = first[-1], second[0]
    left, right = poly.sort_of(first[-1]), poly.sort_of(second[0])
    if left == MATRIX and a is b and a_turned == b_turned:
        middle = forms.atom(a, power) if (power := poly.whole(a_power + b_power)) else poly.constant(1)
        middle = forms(a) if a.op == "group" and power == 1 else middle
        ends = poly.of_monomial(((), first[:-1])), poly.of_monomial(((), second[1:]))
        return forms.times_all([ends[0], transpose(middle) if a_turned else middle, ends[1]])
    require((left == VECTOR) == (right == ROW), "the shapes of a product do not agree")
    sorts = list(map(poly.sort_of, word))
    if ROW in sorts and VECTOR in sorts[(start := sorts.index(ROW)) :]:
        end = sorts.index(VECTOR, start) + 1
        outside = poly.of_monomial(((), word[:start])), poly.of_monomial(((), word[end:]))
        return forms.times_all([_number(forms, word[start:end]), *outside])
    return poly.of_monomial(((), word))


def _under_the_sum(forms: Forms, word: Word, position: int, total: Expr, is_turned: bool) -> Polynomial:
    variable, low, high, body = total.args
    index = unused(poly.written(((), word)).free)
    body = body.substitute({variable.name: index})
    factors = list(map(poly.of_letter, word))
    factors[position] = Expr("transpose", (body,)) if is_turned else body
    return forms(Expr("sum", (index, low, high, product(*factors))))


def _number(forms: Forms, word: Word) -> Polynomial:
    """A row, some matrices and a column. It equals its own transpose."""
    word = min(word, poly.transposed(word), key=poly.word_order)
    left, right = poly.written(((), poly.transposed(word[:1]))), poly.written(((), word[1:]))
    if left is right:
        return forms.atom(Expr("norm", (left, NOTHING)), 2)
    return forms.atom(Expr("dot", (left, right)))


def inner(forms: Forms, first: Polynomial, second: Polynomial) -> Polynomial:
    sorts = {poly.written(((), word)).sort for _, word in (*first, *second)}
    if sorts <= {VECTOR}:
        return forms.times(transpose(first), second)
    if sorts == {ROW}:
        return forms.times(first, transpose(second))
    require(not sorts & {VECTOR, ROW}, "an inner product is of two different shapes")
    return _trace(forms, forms.times(transpose(first), second))


def entrywise(forms: Forms, first: Polynomial, second: Polynomial) -> Polynomial:
    parts = []
    for (m, a), (n, b) in itertools.product(first.items(), second.items()):
        require(m[1] and n[1], "an entrywise product is of a number")
        factors = [poly.written(((), word)) for word in (m[1], n[1])]
        flat = sorted((g for f in factors for g in (f.args if f.op == "hadamard" else [f])), key=lambda each: each.key)
        require(len({each.sort for each in flat}) == 1, "an entrywise product is of two different shapes")
        parts.append(
            (a * b, forms.times(forms.of_powers(poly.merged(m[0], n[0])), forms.atom(Expr("hadamard", tuple(flat)))))
        )
    return poly.combined(parts)


def trace(forms: Forms, body: Expr) -> Polynomial:
    return forms(body) if body.sort == SCALAR else _trace(forms, forms(body))


def _trace(forms: Forms, value: Polynomial) -> Polynomial:
    return poly.combined((c, forms.times(forms.of_powers(m[0]), _trace_of_word(forms, m[1]))) for m, c in value.items())


def _trace_of_word(forms: Forms, word: Word) -> Polynomial:
    if not word:
        return forms.atom(Expr("trace", (IDENTITY,)))
    sorts = list(map(poly.sort_of, word))
    if ROW in sorts[1:]:
        start = sorts.index(ROW, 1)
        return joined(forms, word[start:], word[:start])
    require(set(sorts) == {MATRIX}, "it takes the trace of a vector")
    atom = word[0][0]
    if len(word) == 1 and atom.op in ("sum", "mean") and word[0][2] == 1:
        return forms(atom.with_body(Expr("trace", atom.args[-1:])))
    if len(word) == 2 and word[:1] == poly.transposed(word[1:]) and word[0][2] == 1:
        return forms.atom(Expr("norm", (atom, FROBENIUS)), 2)
    turns = [each[n:] + each[:n] for each in (word, poly.transposed(word)) for n in range(len(word))]
    return forms.atom(Expr("trace", (poly.written(((), min(turns, key=poly.word_order))),)))


def norm(forms: Forms, expr: Expr) -> Polynomial:
    body, kind = expr.args
    value = forms(body)
    if not value:
        return value
    if kind.value is not None and kind.value < 1:  # a count of entries, or the like: it does not scale
        return forms.atom(Expr("tuple", (poly.expression(value), kind), "‖‖"))
    words = {word for _, word in value}
    if len(words) == 1:
        scale: Polynomial = {(factors, ()): c for (factors, _), c in value.items()}
        inside = poly.written(((), words.pop()))
    else:
        common = poly.common_powers(value)
        value = forms.times(forms.of_powers(poly.inverse(common)), value) if common else value
        lead = poly.leading(value)
        scale, inside = poly.scaled(forms.of_powers(common), lead), poly.expression(poly.scaled(value, 1 / lead))
    atom = Expr("norm", (inside, kind if kind.op == "raw" else forms.normal(kind)))
    return forms.times(powers.absolute(forms, scale), forms.atom(atom))
