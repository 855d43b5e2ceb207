"""Algebra that does not commute: a matrix or a vector as a sum of words in irreducible letters.

Wherever a term is defined, its normal form is defined too and has the same value, in every dimension. Equal terms
may have different normal forms.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ..logic.matrices import identity, is_matrix
from ..logic.terms import ONE, ZERO, Term, add, mul, ne, num, op, rational
from .algebra import Algebra, Ratio, Rejected, constant
from .gram import Linear, total

_MOST_STEPS, _HIGHEST_POWER = 20_000, 8
_KINDS = ("plain", "inverse", "root")  # a root commutes to the right of the others


class Letter(NamedTuple):
    """A vector is a column, and if `turned` a row. A `root` is a power between 0 and 1."""

    base: Term
    kind: str = "plain"
    turned: bool = False
    power: Fraction = Fraction(1)

    @property
    def is_vector(self) -> bool:
        return self.base.type.is_vector

    @property
    def is_square(self) -> bool:
        return not self.is_vector and self.base.shape[0] is self.base.shape[1]

    @property
    def term(self) -> Term:
        if self.kind != "plain":
            return (
                op("inverse", self.base) if self.kind == "inverse" else op("matrix_power", self.base, num(self.power))
            )
        return op("transpose", self.base) if self.turned and not self.is_vector else self.base


Word = tuple[Letter, ...]  # the empty one is the identity, or the number 1


def _rank(word: Word) -> tuple:
    return len(word), [(_KINDS.index(x.kind), x.base.size, repr(x.base), x.turned, x.power) for x in word]


def _single(*letters: Letter) -> Linear:
    return Linear({letters: constant(1)})


class Words:
    def __init__(self, symmetric: frozenset[str], knows: Callable[[Term], bool] = lambda _: False) -> None:
        self.symmetric, self.knows, self.algebra = symmetric, knows, Algebra(knows)
        self._equations: list[tuple[Word, Linear]] = []
        self._forms: dict[Term, Linear] = {}
        self._numbers: dict[Term, Term] = {}
        self._steps = 0

    def assume(self, vanishing: Term) -> None:
        """From now on the highest word of this matrix or vector, and of its transpose, gives way to the rest."""
        for form in (self(vanishing), self.transposed(self(vanishing))):
            if (solved := self._solved(self._reduced(form))) is not None:
                lead, scale, rest = solved
                self._equations.append((lead, -rest.times(scale**-1)))
                self._forms, self._numbers = {}, {}

    # Matrices and vectors.

    def __call__(self, term: Term) -> Linear:
        if term not in self._forms:
            self._forms[term] = self._reduced(self._convert(term))
        return self._forms[term]

    def is_symmetric(self, term: Term) -> bool:
        return term.shape[0] is term.shape[1] and not self(term) - self.transposed(self(term))

    def normal(self, term: Term) -> Term:
        return self.term(self(term), term.shape)

    def term(self, form: Linear, shape: tuple[Term, ...]) -> Term:
        parts = [
            mul(self.algebra.term(form[word]), _spelt(word) if word else identity(shape[0]))
            for word in sorted(form, key=_rank)
        ]
        return add(*parts) if parts else op("zeros", *shape)

    def _convert(self, term: Term) -> Linear:
        args = term.args
        arrays = [arg for arg in args if arg.shape]
        match term.op:
            case "zeros":
                return Linear()
            case "identity":
                return _single()
            case "add" if all(arg.shape == term.shape for arg in args):
                return total(map(self, args))
            case "neg":
                return -self(args[0])
            case "mul" if len(arrays) == 1:
                return self(arrays[0]).times(self._ratio(mul(*(arg for arg in args if not arg.shape))))
            case "div" if not args[1].shape:
                return self(args[0]).times(self._ratio(args[1]) ** -1)
            case "matmul":
                return self.product(*map(self, args))
            case "outer":
                return self.product(self(args[0]), self.transposed(self(args[1])))
            case "transpose":
                return self.transposed(self(args[0]))
            case "inverse":
                return self._inverse(args[0])
            case "solve":
                return self.product(self._inverse(args[0]), self(args[1]))
            case "matrix_power" if (power := rational(args[1])) is not None and abs(power) <= _HIGHEST_POWER:
                return self._power(args[0], power)
            case "matrix_power" | "expm" | "logm":
                term = term.with_args((self.normal(args[0]), *map(self.number, args[1:])))
        return _single(Letter(term))

    def product(self, *forms: Linear) -> Linear:
        def times(left: Linear, right: Linear) -> Linear:
            return self._reduced(Linear().include((u + v, a * b) for u, a in left.items() for v, b in right.items()))

        return reduce(times, forms, _single())

    def transposed(self, form: Linear) -> Linear:
        return total(self.product(*map(self._turned, word[::-1])).times(c) for word, c in form.items())

    def _turned(self, letter: Letter) -> Linear:
        base = letter.base
        if letter.kind == "inverse":
            return self._inverse(op("transpose", base))
        if base.op in ("matrix_power", "expm", "logm") and letter.kind == "plain":
            return self(base.with_args((op("transpose", base.args[0]), *base.args[1:])))
        # Only a symmetric matrix has a root.
        own = base.op == "diag" or (base.op, base.name) == ("call", "hessian") or letter.kind == "root"
        is_symmetric = own or (base.op == "sym" and base.name in self.symmetric)
        return _single(letter if is_symmetric else letter._replace(turned=not letter.turned))

    def _inverse(self, matrix: Term) -> Linear:
        form = self(matrix)
        if not form:
            raise Rejected("0 has no inverse")
        lead = max(form, key=_rank)
        if len(form) == 1 and all(letter.is_square for letter in lead):  # then each factor has an inverse
            return self.product(*map(self._inverted, lead[::-1])).times(form[lead] ** -1)
        scale = constant(1) if form[lead].value is None else form[lead] ** -1
        return _single(Letter(self.term(form.times(scale), matrix.shape), "inverse")).times(scale)

    def _inverted(self, letter: Letter) -> Linear:
        if letter.kind == "plain":
            return _single(Letter(letter.term, "inverse"))
        return self(letter.base) if letter.kind == "inverse" else self._power(letter.base, -letter.power)

    def _power(self, matrix: Term, power: Fraction) -> Linear:
        whole = math.floor(power)
        factors = [self(matrix) if whole > 0 else self._inverse(matrix) for _ in range(abs(whole))]
        root = [_single(Letter(self.normal(matrix), "root", power=power - whole))] if power != whole else []
        return self.product(*factors, *root)

    def _solved(self, form: Linear) -> tuple[Word, Ratio, Linear] | None:
        """The highest word, its coefficient and the rest, if that coefficient is surely not 0."""
        lead = max(form, key=_rank, default=())
        if not lead or not (form[lead].value or self.knows(ne(self.algebra.term(form[lead]), 0))):
            return None
        return lead, form[lead], Linear({word: c for word, c in form.items() if word != lead})

    def _reduced(self, form: Linear) -> Linear:
        parts = []
        for word, coefficient in form.items():
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise Rejected("the algebra is too large")
            start, end, value = next(self._rewritings(word), (0, 0, None))
            if value is None:
                parts.append(Linear({word: self.algebra.reduced(coefficient)}))
            else:
                pieces = ((word[:start] + middle + word[end:], c * coefficient) for middle, c in value.items())
                parts.append(self._reduced(Linear().include(pieces)))
        return total(parts)

    def _rewritings(self, word: Word) -> Iterator[tuple[int, int, Linear]]:
        """Stretches of the word, each with something simpler that it equals."""
        for lead, value in self._equations:
            yield from ((n, n + len(lead), value) for n in range(len(word)) if word[n : n + len(lead)] == lead)
        for n, letter in enumerate(word):
            if letter.kind != "plain":
                yield from self._beside_its_base(word, n)
        vectors = [n for n, letter in enumerate(word) if letter.is_vector]
        for start, end in itertools.pairwise(vectors):
            if word[start].turned:
                yield start, end + 1, _single().times(self._form(word[start : end + 1]))

    def _beside_its_base(self, word: Word, n: int) -> Iterator[tuple[int, int, Linear]]:
        letter, following = word[n], word[n + 1 : n + 2]
        own = _single(letter)
        if letter.kind == "root" and following and following[0].base is letter.base:
            if following[0].kind == "root":
                yield n, n + 2, self._power(letter.base, letter.power + following[0].power)
            elif following[0].kind == "inverse":
                yield n, n + 2, _single(following[0], letter)
        if (solved := self._solved(self(letter.base))) is None:
            return
        lead, scale, rest = solved
        if word[n + 1 : n + 1 + len(lead)] == lead:  # P⁻¹P = I, and a root of P commutes with P
            whole = _single() if letter.kind == "inverse" else self.product(self(letter.base), own)
            yield n, n + 1 + len(lead), (whole - self.product(own, rest)).times(scale**-1)
        if letter.kind == "inverse" and n >= len(lead) and word[n - len(lead) : n] == lead:
            yield n - len(lead), n + 1, (_single() - self.product(rest, own)).times(scale**-1)

    # Numbers.

    def number(self, term: Term) -> Term:
        """A number or a relation, with one spelling for each form, trace, determinant and eigenvalue in it."""
        if term not in self._numbers:
            self._numbers[term] = term if term.is_scalar else self._number(term)
        return self._numbers[term]

    def _ratio(self, term: Term) -> Ratio:
        return self.algebra.ratio(self.number(term))

    def _number(self, term: Term) -> Term:
        args = term.args
        match term.op:
            case "dot":
                return self._trace(self.product(self.transposed(self(args[0])), self(args[1])), ONE)
            case "norm":
                return op("sqrt", self.number(op("dot", *args, *args)))
            case "frobenius":
                return op("sqrt", self.number(op("trace", op("matmul", op("transpose", *args), *args))))
            case "pow" if args[0].op in ("norm", "frobenius") and rational(args[1]) in (2, 4, 6):
                return self.number(args[0]).args[0] ** int((rational(args[1]) or 0) / 2)
            case "trace":
                return self._trace(self(args[0]), args[0].shape[0])
            case "det":
                return self._determinant(args[0])
            case "definiteness":
                return self.number(op("lambda_min", args[1] - args[0]))
            case "lambda_max" | "lambda_min" | "spectral_norm" | "sigma_min" | "nuclear" | "rank":
                return op(term.op, self._upright(args[0]))
        is_arithmetic = term.operator.is_arithmetic
        return term.with_args(tuple(map(self.number, args))) if is_arithmetic else term

    def _upright(self, matrix: Term) -> Term:
        return min(self.normal(matrix), self.normal(op("transpose", matrix)), key=lambda term: (term.size, repr(term)))

    def _form(self, word: Word) -> Ratio:
        """Of uᵀ…v and its transpose, the first."""
        inside = self.product(*map(self._turned, word[-2:0:-1]))
        ends = word[-1]._replace(turned=True), word[0]._replace(turned=False)
        row, *rest = min([word, *((ends[0], *other, ends[1]) for other in _only_word(inside))], key=_rank)
        return self.algebra.ratio(op("dot", row.base, _spelt(tuple(rest))))

    def _trace(self, form: Linear, size: Term) -> Term:
        parts = (mul(self.algebra.term(c), self._trace_of(word) if word else size) for word, c in form.items())
        return self.algebra.normal(add(*parts))

    def _trace_of(self, word: Word) -> Term:
        turns = [word[n:] + word[:n] for n in range(len(word))]
        for turn in turns:
            reduced = self._reduced(_single(*turn))
            if all(len(other) < len(turn) for other in reduced):
                starts_with_a_row = turn[0].is_vector and turn[0].turned
                return self._trace(reduced, ONE if starts_with_a_row else turn[0].term.shape[0])
        if any(letter.is_vector for letter in word):
            raise Rejected("this trace has no normal form")
        for other in _only_word(self.transposed(_single(*word))):
            turns += [other[n:] + other[:n] for n in range(len(other))]
        return op("trace", _spelt(min(turns, key=_rank)))

    def _determinant(self, matrix: Term) -> Term:
        form = self(matrix)
        if len(form) != 1 or not all(letter.is_square for word in form for letter in word):
            return op("det", self._upright(matrix)) if form else ZERO
        ((word, coefficient),) = form.items()
        factors = [] if coefficient.value == 1 else [self.algebra.term(coefficient) ** matrix.shape[0]]
        for letter in word:
            own = op("det", letter.base) if letter.kind == "plain" else self._determinant(letter.base)
            factors.append(ONE / own if letter.kind == "inverse" else own ** num(letter.power))
        return mul(*factors)


def _only_word(form: Linear) -> Iterable[Word]:
    return [word for word, coefficient in form.items() if len(form) == 1 and coefficient.value == 1]


def _spelt(word: Word) -> Term:
    """A word that is a matrix or a column, and has no number within it."""
    for n, letter in enumerate(word):
        if letter.is_vector and letter.turned:
            row = reduce(lambda v, later: op("matmul", op("transpose", later.term), v), word[n + 1 :], letter.base)
            return op("outer", _spelt(word[:n]), row)
    assert all(is_matrix(letter.base) for letter in word[:-1])
    return reduce(lambda right, left: op("matmul", left.term, right), word[-2::-1], word[-1].term)
