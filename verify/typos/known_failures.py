"""The exact instances that are known to fail a claim, and the searches that put a limit on them to the test."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
from flint import arb, ctx, fmpq

from ..exact.arithmetic import Array
from ..exact.boxed import Missing
from ..exact.instances import Instances
from ..kernel.witness import QUICK, Judge, Judgement
from ..logic.statement import Statement
from ..logic.terms import Term, all_of, conjuncts, le, num, op, upward
from ..run.budget import Budget
from ..run.searches import by_a_path
from ..search.hunt import Hunt
from ..search.knobs import exactly
from ..search.ledger import Ledger
from ..search.space import Space

_SHARE = 0.3  # of a usual search, for each limit that is tested
_INSTANCE_WORK = 1e5
_MOST_COMPLETED = 4
_STRETCHES = {
    "integer": (fmpq(2), fmpq(10), fmpq(100)),
    "real": tuple(fmpq(10) ** power for power in (1, -1, 4, -4, 12, -12)),
}
_LARGEST_RATIO = 1e300


class KnownFailures:
    def __init__(self, statement: Statement, budget: Budget) -> None:
        self.statement, self.budget = statement, budget
        self.instances: list[Instances] = []
        self.needs: list[float] = []  # the factor that each calls for: 1 if that is unknown, and ∞ if none helps
        self._certified = 1.0
        self._judges = [Judge(replace(statement, shows=link)) for link in conjuncts(statement.shows)]

    @property
    def worst(self) -> float:
        return max(self.needs, default=1.0)

    def values(self, name: str) -> list[Fraction]:
        return [Fraction(int(each[name][0].p), int(each[name][0].q)) for each in self.instances]

    def certified_worst(self) -> float:
        """Under hypotheses about every index or point, an instance counts only once it is proved to meet them."""
        if not self.statement.endless:
            return self.worst
        from ..prove.continuation import complete  # it loads z3

        for n in np.argsort(self.needs)[::-1][:_MOST_COMPLETED]:
            if self.needs[n] <= self._certified:
                break
            if complete(self.statement, self.instances[n], _SHARE * self.budget.completion_allowance) is not None:
                return self.needs[n]
        return self._certified

    def add(self, instance: Instances, is_certified: bool = False) -> None:
        """One at which the claim fails."""
        self.instances.append(instance)
        violations = self._violations(instance, self.budget.allowance(self.statement))
        self.needs.append(max(map(_need, violations), default=1.0))
        if is_certified:
            self._certified = max(self._certified, self.needs[-1])

    def try_floats(self, space: Space, knobs: Array) -> None:
        for digits in (3, 15):  # the simpler numbers may be those at which the worst case is attained
            for finding in Ledger(self.statement, 3 * _INSTANCE_WORK).assess(space, exactly(knobs, digits)).values():
                if finding.judgement.status == "violated":
                    self.add(finding.instance)

    def stretch(self) -> None:
        """From the worst instance, each number is moved by orders of magnitude."""
        for name, variable in self.statement.variables.items() if self.instances else ():
            start = self.instances[int(np.argmax(self.needs))]
            for factor in _STRETCHES.get(variable.kind, ()):
                if self._violations(moved := {**start, name: start[name] * factor}, _INSTANCE_WORK):
                    self.add(moved)

    def is_found_where(self, condition: Term) -> bool:
        # A method that seldom fails at one step is harder still to fail at two.
        share = 1 if self.statement.sequences and not self.statement.is_scalar else _SHARE
        return self._is_found(replace(self.statement, given=(*self.statement.given, condition)), share)

    def is_found_beyond(self, factor: Fraction) -> bool:
        """With each bound moved outward by the factor, whatever its sign."""
        sides = (upward(link).args for link in conjuncts(self.statement.shows))
        links = (le(low, op("max", num(factor) * high, high / num(factor))) for low, high in sides)
        return self._is_found(replace(self.statement, shows=all_of(*links)), _SHARE)

    def _is_found(self, statement: Statement, share: float) -> bool:
        brief = replace(self.budget, searching=share * self.budget.searching)
        hunt = Hunt(statement, brief.allowance(statement), brief.seed)
        if not (against := hunt.run(examples=0).against):
            hunt.go_further()
        found = [against[status].instance for status in ("violated", "suspect") if status in against]
        for instance in found:
            self.add(instance)
        return bool(found) or by_a_path(statement, brief) is not None

    def _violations(self, instance: Instances, work: float) -> list[Judgement]:
        judgements = (judge(instance, QUICK, work)[0] for judge in self._judges)
        return [judgement for judgement in judgements if judgement.status == "violated"]


def _need(violation: Judgement) -> float:
    if violation.link is None or Missing in (type(violation.left), type(violation.right)):
        return 1.0
    with ctx.workprec(max(violation.precision, 128)):
        low, high = arb(violation.left), arb(violation.right)
        low, high = (low, high) if upward(violation.link) is violation.link else (high, low)
        if (low > 0 and high <= 0) or (low >= 0 and high < 0):
            return math.inf
        ratio = violation.ratio_ball
        return 1.0 if ratio is None or not ratio > 1 else min(float(ratio.lower()), _LARGEST_RATIO)
