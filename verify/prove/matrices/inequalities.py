"""Instances of the Cauchy–Schwarz inequality over the vectors and the words of a goal, read as facts about numbers."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...exact.algebra import Rejected
from ...kernel.abstraction import has_quantifier
from ...kernel.goals import Goal
from ...kernel.matrices import words_for
from ...logic.matrices import OF_SINGULAR_VALUES, identity, is_matrix
from ...logic.terms import ZERO, Term, eq, ge, le, op, rational, sym
from ...logic.vectors import equated
from .terms import measures_in, plain_hypotheses, times, turned
from .weights import Weight, extremes_of

_MOST_ARRAYS = (7, 11)  # of one shape, in a narrow search and in a wide one
_ENTRY_WORK, _TERM_WORK = 300, 25


class Candidate(NamedTuple):
    """Cauchy–Schwarz for two arrays; or, with no weights, that the second vector is 0 along the first."""

    relation: Term
    u: Term
    v: Term
    weights: tuple[Weight, ...]


class Numbers:
    """Reads terms as `multiply_out` does. It starts afresh when its algebra has no room for more atoms."""

    def __init__(self, goal: Goal, charge: Callable[[float], None]) -> None:
        self._source, self.charge, self.names = goal, charge, dict[Term, Term]()
        self._relations = [h for h in (goal.shows, *goal.given) if h.op != "converges" and not has_quantifier(h)]
        self._start()
        shows, *given = map(self, self._relations)
        self.goal = Goal((), shows).assuming(*given)

    def _start(self) -> None:
        self.words = words_for(self._source)
        for relation in self._relations:
            self.charge(40 * relation.size)
            self.words.number(relation)

    def expanded(self, term: Term) -> Term:
        try:
            return self.words.number(term)
        except Rejected:
            self._start()
            return self.words.number(term)

    def distinct(self, weights: list[Weight]) -> list[Weight]:
        found: dict[Term, Weight] = {}
        for weight in weights:
            with contextlib.suppress(Rejected):
                found.setdefault(self.words.normal(weight.matrix), weight)
        return list(found.values())

    def __call__(self, term: Term) -> Term:
        return self._named(self.expanded(term))

    def _named(self, term: Term) -> Term:
        if term.is_scalar:
            return term
        if term.operator.is_arithmetic:
            return term.with_args(tuple(map(self._named, term.args)))
        return self.names.setdefault(term, sym(f"#number{len(self.names)}"))


class Inequalities:
    def __init__(self, goal: Goal, numbers: Numbers, weights: list[Weight], vanishing: list[Term], wide: bool) -> None:
        """`vanishing` lists vectors that are known to be 0, and that the algebra is not told of."""
        self.goal, self.numbers, self.weights, self.vanishing, self.wide = goal, numbers, weights, vanishing, wide
        self.tops = [goal.shows, *plain_hypotheses(goal)]

    def candidates(self) -> list[Candidate]:
        """The simplest first."""
        found: list[Candidate] = []
        for shape, arrays in self._by_shape().items():
            for weights in self._weightings(shape):
                found += self._instances(arrays, weights)
            for zero, u in itertools.product(self.vanishing, arrays):
                if zero.shape == shape and (value := self._entry(u, zero, ())) is not None:
                    found.append(Candidate(eq(value, 0), u, zero, ()))
        distinct = {candidate.relation: candidate for candidate in found[::-1] if candidate.relation.free}
        return sorted(distinct.values(), key=lambda c: (c.u is not c.v and bool(c.weights), c.relation.size, repr(c.u)))

    def _weightings(self, shape: tuple[Term, ...]) -> Iterator[tuple[Weight, ...]]:
        """One weight for each axis."""
        each = [[Weight(identity(size)), *(w for w in self.weights if w.matrix.shape[0] is size)] for size in shape]
        return itertools.product(*each)

    def _instances(self, arrays: list[Term], weights: tuple[Weight, ...]) -> Iterator[Candidate]:
        if sum(weight.matrix.op != "identity" for weight in weights) == 2:
            arrays = arrays[: 3 if self.wide else 1]
        matrices = tuple(weight.matrix for weight in weights)
        squares = {u: square for u in arrays if (square := self._entry(u, u, matrices)) is not None}
        yield from (Candidate(ge(square, 0), u, u, weights) for u, square in squares.items())
        known = self.numbers.goal.names
        # Beside the inverse of a sum, ⟨u, v⟩ and ⟨v, u⟩ may have different normal forms.
        has_two_forms = any(part.op == "inverse" and part.args[0].op == "add" for u in squares for part in u.walk())
        for u, v in (itertools.permutations if has_two_forms else itertools.combinations)(squares, 2):
            is_near = len((squares[u].free | squares[v].free) - known) <= 2 + 2 * self.wide
            if is_near and (cross := self._entry(u, v, matrices)) is not None and cross is not ZERO:
                yield Candidate(le(cross**2, squares[u] * squares[v]), u, v, weights)

    def _entry(self, u: Term, v: Term, weights: tuple[Term, ...]) -> Term | None:
        self.numbers.charge(_ENTRY_WORK)
        weighted = times(*weights[:1], v, *weights[1:])
        with contextlib.suppress(Rejected):
            value = self.numbers(op("trace", times(turned(u), weighted)) if is_matrix(u) else op("dot", u, weighted))
            self.numbers.charge(_TERM_WORK * value.size)
            return value
        return None

    # Which arrays to compare.

    def _by_shape(self) -> dict[tuple[Term, ...], list[Term]]:
        found: dict[tuple[Term, ...], dict[Term, Term]] = {}
        for array in self._arrays():
            own = found.setdefault(array.shape, {})
            if len(own) < _MOST_ARRAYS[self.wide]:
                with contextlib.suppress(Rejected):
                    if (normal := _unscaled(self.numbers.words.normal(array))).op != "zeros":
                        own.setdefault(normal, array if normal.op == "add" else normal)
        return {shape: list(arrays.values()) for shape, arrays in found.items()}

    def _arrays(self) -> Iterator[Term]:
        atoms = list(dict.fromkeys(atom for top in self.tops for atom in measures_in(self.numbers.expanded(top))))
        halves = sorted(
            dict.fromkeys(half for atom in atoms for half in _halves(atom)),
            key=lambda term: (term.op != "identity", term.size),
        )
        written = [
            arg
            for top in self.tops
            for part in measures_in(top)
            if part.op in ("norm", "frobenius", "dot")
            for arg in part.args
        ]
        letters = list(dict.fromkeys(letter for atom in atoms for letter in _letters(atom)))
        letters += [letter for zero in self.vanishing for letter in _letters(zero) if letter not in letters]
        bases = [half for half in halves if half.op not in ("matmul", "transpose", "inverse")]
        yield from bases
        yield from halves
        yield from written
        for extreme, base in itertools.product(extremes_of(self.goal), bases):
            if extreme.op in OF_SINGULAR_VALUES and extreme.args[0].shape[1] is base.shape[0]:
                yield times(extreme.args[0], base)
        for letter, base in itertools.product(letters, bases):
            if letter.shape[1] is base.shape[0] and (letter.op == "inverse" or self.vanishing):
                yield times(letter, base)
        if not self.wide:
            return
        given = [side for h in self.goal.given for side in equated(h) or ()]
        letters += [letter for term in (*given, *(w.matrix for w in self.weights)) for letter in _letters(term)]
        letters = list(dict.fromkeys((*letters, *map(turned, letters))))
        for array, letter in itertools.product(halves, letters):
            if letter.shape[1] is array.shape[0]:
                yield times(letter, array)


def _unscaled(array: Term) -> Term:
    is_scaled = array.op == "neg" or (array.op == "mul" and all(rational(x) is not None for x in array.args[:-1]))
    return _unscaled(array.args[-1]) if is_scaled else array


def _factors(word: Term) -> list[Term]:
    return [factor for arg in word.args for factor in _factors(arg)] if word.op == "matmul" else [word]


def _halves(atom: Term) -> Iterator[Term]:
    """Arrays of which it is an inner product."""
    if atom.op == "dot":
        factors = _factors(atom.args[1])
        backwards = [*map(turned, factors[-2::-1]), atom.args[0]]
        yield from (times(*word[n:]) for word in (factors, backwards) for n in range(len(word)))
    elif atom.op == "trace":
        factors = _factors(atom.args[0])
        yield from (identity(factor.shape[0]) for factor in factors)
        for start, length in itertools.product(range(len(factors)), range(1, (len(factors) + 3) // 2)):
            word = times(*(factors * 2)[start : start + length])
            yield from (word, turned(word))


def _letters(term: Term) -> Iterator[Term]:
    """The matrices that are multiplied in it."""
    if is_matrix(term) and term.op in ("sym", "at", "inverse", "matrix_power", "expm", "logm"):
        yield term
        yield from term.args if term.op == "inverse" and term.args[0].op == "sym" else ()
    elif term.shape or term.op in ("dot", "trace"):
        yield from (letter for arg in term.args for letter in _letters(arg))
