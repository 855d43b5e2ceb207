"""Weights with which the hypotheses of a goal about numbers add up to its conclusion."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

import z3

from ..exact.algebra import Algebra, Ratio
from ..exact.balls import to_fraction
from ..exact.gram import Linear
from ..kernel.abstraction import is_fresh
from ..kernel.goals import Goal
from ..kernel.outlines.numbers import slack
from ..kernel.signs import Signs
from ..logic.terms import Term, ge, gt, mul, num, upward
from .elimination import weights_for

Weights = dict[int, Term]  # by the position of the hypothesis
_Z3_WORK = 400_000


class Combiner:
    def __init__(self, goal: Goal) -> None:
        self.goal, self.signs = goal, Signs(goal)
        self.algebra = Algebra(self.signs.knows)
        self.gap = self.algebra.ratio(goal.gap)
        relations = {n: term for n, term in enumerate(goal.given) if upward(term).op in ("le", "lt", "eq")}
        self.slacks = {n: ratio for n, term in relations.items() if (ratio := self.algebra.ratio(slack(term)))}

    def _is_an_equation(self, position: int) -> bool:
        return self.goal.given[position].op == "eq"

    def constant_weights(self) -> Weights | None:
        """By a linear program. What is left over is a sum of monomials that are plainly not negative."""
        bottoms = [ratio.bottom for ratio in (self.gap, *self.slacks.values())]
        common = Ratio.of(reduce(lambda a, b: a * b / a.gcd(b), bottoms))
        rows: dict[tuple, dict[int, Fraction]] = {}
        for position, ratio in {-1: self.gap, **self.slacks}.items():
            for powers, coefficient in self.algebra.narrowed((ratio * common).top).terms():
                rows.setdefault(powers, {})[position] = to_fraction(coefficient)
        is_upright = self._sign(self.algebra.polynomial(common.top)) == 2

        def sign_of(powers: tuple) -> int:
            factors = (atom ** int(power) for atom, power in zip(self.algebra.atoms, powers, strict=False) if power)
            return self._sign(mul(*factors)) if is_upright else 0

        # Most goals have a monomial that no hypothesis can cancel, and that cannot be left over.
        unmatched = {powers: row[-1] for powers, row in rows.items() if row.keys() == {-1}}
        if min(unmatched.values(), default=0) < 0 or not all(map(sign_of, unmatched)):
            return None
        context = z3.Context()
        solver = z3.SolverFor("QF_LRA", ctx=context)
        solver.set(rlimit=_Z3_WORK, ctrl_c=False)
        weights = {position: z3.Real(f"w{position}", context) for position in self.slacks}
        solver.add(*(weight >= 0 for position, weight in weights.items() if not self._is_an_equation(position)))
        room = [weight for position, weight in weights.items() if upward(self.goal.given[position]).op == "lt"]
        for powers, row in rows.items():
            spent = (weights[n] * z3.RealVal(str(c), context) for n, c in row.items() if n >= 0)
            left = reduce(lambda rest, each: rest - each, spent, z3.RealVal(str(row.get(-1, 0)), context))
            sign = sign_of(powers)
            solver.add(left >= 0 if sign else left == 0)
            room += [left] * (sign == 2)
        if self.goal.is_strict:
            solver.add(z3.Or([each > 0 for each in room], context))
        if solver.check() != z3.sat:
            return None
        values = {n: solver.model().eval(weight, True).as_fraction() for n, weight in weights.items()}
        return {position: num(value) for position, value in values.items() if value}

    def _sign(self, term: Term) -> int:
        """2 if it is plainly positive, and 1 if it is not negative."""
        return 0 if not self.signs.knows(ge(term, 0)) else 1 + self.signs.knows(gt(term, 0))

    def cancelling_weights(self) -> Iterator[Weights]:
        """Formulas in the parameters, with which every term that holds a fresh variable cancels."""
        atoms = self.algebra.atoms
        heavy = [n for n, atom in enumerate(atoms) if any(map(is_fresh, atom.free))]
        rows = {n: row for n, ratio in self.slacks.items() if (row := _by_monomials(ratio, heavy))}
        target = _by_monomials(self.gap, heavy)
        if target:
            for order in (list(rows), list(rows)[::-1]):
                if (weights := weights_for(target, {n: rows[n] for n in order})) is not None:
                    yield {position: self.algebra.term(weight) for position, weight in weights.items()}


def _by_monomials(ratio: Ratio, heavy: list[int]) -> Linear | None:
    """The coefficient of each monomial in the heavy atoms but 1. None if one of them is in the denominator."""
    if any(ratio.bottom.degrees()[n] > 0 for n in heavy):
        return None
    parts: dict[tuple, dict[tuple, Any]] = {}
    for powers, coefficient in ratio.top.terms():
        if any(key := tuple(powers[n] for n in heavy)):
            parts.setdefault(key, {})[tuple(0 if n in heavy else power for n, power in enumerate(powers))] = coefficient
    return Linear({key: Ratio.of(ratio.top.context().from_dict(part), ratio.bottom) for key, part in parts.items()})
