"""Matrices that are likely to be positive semidefinite. Each weights an inner product, for Cauchy–Schwarz."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...kernel.goals import Goal
from ...logic.matrices import OF_SINGULAR_VALUES, is_matrix, is_positive, ordered_pair
from ...logic.terms import Term, op
from .terms import (
    BELOW_THE_TRACE,
    EXTREMES,
    MAXIMA,
    RAYLEIGH,
    arrays_in,
    gap_between,
    is_symmetric,
    measured,
    plain_hypotheses,
    times,
    turned,
    unit_like,
)

Fact = tuple  # the name of a fact, and its terms


class Weight(NamedTuple):
    matrix: Term
    facts: tuple[Fact, ...] = ()  # from which it follows to be ⪰ 0


def extremes_of(goal: Goal, with_margins: bool = False) -> list[Term]:
    """`with_margins` adds the least eigenvalue of each strict order that is assumed."""
    tops = (goal.shows, *plain_hypotheses(goal))
    own = goal.shows.args[0] if ordered_pair(goal.shows) else None
    found = [part for top in tops for part in top.walk() if part.op in EXTREMES and part.op != "definiteness"]
    margins = [h.args[0] for h in goal.given if with_margins and ordered_pair(h) and h.op == "gt"]
    return [term for term in dict.fromkeys((*found, *margins)) if term is not own]


def rayleigh_facts(extreme: Term) -> list[Fact]:
    """A matrix and its transpose have the same singular values."""
    twins = [op(extreme.op, turned(extreme.args[0]))] if extreme.op in OF_SINGULAR_VALUES else []
    return [(RAYLEIGH, term) for term in (extreme, *twins)]


class Weights:
    def __init__(self, goal: Goal, holds: Callable[[Term], bool]) -> None:
        self.goal, self.holds = goal, holds
        self.parts = list(dict.fromkeys(part for top in (goal.shows, *plain_hypotheses(goal)) for part in top.walk()))

    def plain(self, with_margins: bool) -> list[Weight]:
        """What the hypotheses and Rayleigh's bounds give at once, and the positive parts of the goal."""
        found = [Weight(gap_between(*pair)) for pair in map(ordered_pair, self.goal.given) if pair]
        for extreme in extremes_of(self.goal, with_margins):
            found += map(self._rayleigh, rayleigh_facts(extreme))
        return list(dict.fromkeys([*found, *self._by_norms(), *self._functions(), *self._below_traces(found)]))

    def further(self, plain: list[Weight]) -> Iterator[Weight]:
        """Products of those that are functions of one matrix."""
        for name in sorted(arrays_in(op("and", self.goal.shows, *self.goal.given))):
            base = self.goal.symbol(name)
            if not is_matrix(base) or not is_symmetric(self.goal, base):
                continue
            for low, high in filter(None, map(ordered_pair, self.goal.given)):
                if _matrices_in(low) | _matrices_in(high) == {base} and "zeros" not in (low.op, high.op):
                    yield Weight(op("matmul", high, high) - op("matmul", low, low))
            own = [weight for weight in plain if _matrices_in(weight.matrix) == {base}]
            gaps = [weight for weight in own if weight.matrix.op == "add"][:4]
            factors = [Weight(part) for part in (base, op("inverse", base)) if part in self.parts]
            products = [_product(*pair) for pair in itertools.combinations(gaps, 2)]
            yield from products
            if factors and self.holds(is_positive(base)):
                yield from (_product(weight, factor) for weight in (*products, *gaps) for factor in factors)

    def _rayleigh(self, fact: Fact) -> Weight:
        extreme = fact[1]
        matrix, level = measured(extreme), extreme
        if extreme.op in OF_SINGULAR_VALUES:
            matrix, level = op("matmul", op("transpose", matrix), matrix), extreme**2
        sides = (matrix, level * unit_like(matrix))
        return Weight(gap_between(*sides[:: 1 if extreme.op in MAXIMA else -1]), (fact,))

    def _by_norms(self) -> Iterator[Weight]:
        """‖M‖ I ± M, for a symmetric M."""
        for extreme in (term for term in extremes_of(self.goal) if term.op == "spectral_norm"):
            if is_symmetric(self.goal, matrix := extreme.args[0]):
                yield from (
                    Weight(op("add", extreme * unit_like(matrix), side), ((RAYLEIGH, extreme),))
                    for side in (matrix, -matrix)
                )

    def _functions(self) -> Iterator[Weight]:
        for part in self.parts:
            if part.op not in ("inverse", "matrix_power", "expm") or not is_symmetric(self.goal, inner := part.args[0]):
                continue
            if part.op == "expm":
                yield Weight(part)
            elif (part.op == "inverse" or not part.args[1].is_integer) and self.holds(is_positive(inner)):
                yield from (Weight(inner), Weight(part))

    def _below_traces(self, positive: list[Weight]) -> Iterator[Weight]:
        """tr(M) I − M, for the positive matrices whose traces the goal has."""
        known = {weight.matrix for weight in positive}
        for part in self.parts:
            matrices = [part.args[0]] if part.op == "trace" and part.args[0] in known else []
            if part.op == "frobenius" and part.args[0].op != "matmul":
                matrices = [times(turned(part.args[0]), part.args[0]), times(part.args[0], turned(part.args[0]))]
            for matrix in matrices:
                gap = op("trace", matrix) * unit_like(matrix) - matrix
                yield Weight(gap, ((BELOW_THE_TRACE, matrix),))


def _matrices_in(term: Term) -> set[Term]:
    """The arrays that it is made of, but for those within its coefficients."""
    if not term.shape:
        return set()
    return {term} if term.op in ("sym", "at") else set().union(*map(_matrices_in, term.args))


def _product(first: Weight, second: Weight) -> Weight:
    return Weight(times(first.matrix, second.matrix), tuple(dict.fromkeys((*first.facts, *second.facts))))
