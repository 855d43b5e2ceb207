"""Find the constants and the threshold of a claim that holds in a limit, by expanding it there."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ...exact.algebra import Rejected
from ...exact.asymptotics.expander import LENGTHS
from ...exact.asymptotics.scales import Unsettled
from ...exact.intervals import Enclosures
from ...kernel.analysis import expander_for
from ...kernel.goals import Goal
from ...kernel.orders import ByExpansion, Choice, approaches, expansion_goals, fixed_goal
from ...logic.statement import Statement
from ...logic.terms import ONE, Term, conjuncts, gt, num, op, to_tree, upward
from ...search.paths import usual_values
from ..prover import Prover
from ..script import prove_all

_THRESHOLDS = (2, 3, 10, 100, 1000, 10**4, 10**6, 10**9, 10**20, 10**100)
_SHORT_FIRST: list[tuple[int | None, int]] = [
    *itertools.product(_THRESHOLDS, LENGTHS[:2]),
    *itertools.product((10, 10**4, 10**20), LENGTHS[2:3]),
]
_SHORT_FIRST += [(None, length) for length in LENGTHS]
_MODEST, _STEP_WORK, _MOST_SIGNS = 10**4, 4e5, 8


class OrderProver:
    def __init__(self, statement: Statement, allowance: float, guided: bool = True) -> None:
        self.statement, self.allowance, self.numbers = statement, allowance, Prover(guided)
        self.signs: list[Term] = []

    def whole(self) -> tuple[Choice, ByExpansion] | None:
        constants: dict[str, Term] = {}
        for link in conjuncts(self.statement.expand(self.statement.shows)):
            own = replace(self.statement, shows=link)
            hidden = [name for name in self.statement.constants if name in link.free and name not in constants]
            if hidden and (values := self._constants(own, hidden, constants)) is None:
                return None
            constants |= values if hidden and values else {}
        for threshold, length in _SHORT_FIRST:
            goals = self._goals(self.statement, constants, threshold, length)
            if goals is not None and (proofs := prove_all(goals, self._prove)) is not None:
                signs = list(map(to_tree, self.signs))
                return _choice(constants, threshold), {"signs": signs, "length": length, "proofs": proofs}
        return None

    def _prove(self, goal: Goal) -> list | None:
        return self.numbers.prove(goal, min(_STEP_WORK, self.allowance - self.numbers.work))

    def _goals(
        self, statement: Statement, constants: dict[str, Term], threshold: int | None, length: int
    ) -> list[Goal] | None:
        """None unless the expansion settles the statement."""
        choice = _choice(dict.fromkeys(self.statement.constants, ONE) | constants, threshold)
        while self.numbers.work < self.allowance:
            self.numbers.work += 1500 * length**2
            try:
                return expansion_goals(statement, choice, self.signs, length)
            except Unsettled as error:
                if not self._settle(error):
                    break
            except Rejected:
                break
        return None

    def _settle(self, error: Unsettled) -> bool:
        goal = fixed_goal(self.statement).assuming(*self.signs)
        for option in error.options if len(self.signs) < _MOST_SIGNS else ():
            with contextlib.suppress(Rejected):
                is_new = (
                    option not in self.signs and option.free <= self.statement.variables.keys() and option.is_scalar
                )
                if is_new and prove_all(goal.showing(option).total(), self._prove) is not None:
                    self.signs.append(option)
                    return True
        return False

    def _constants(self, link: Statement, hidden: list[str], known: dict[str, Term]) -> dict[str, Term] | None:
        """The first that serve from a modest threshold on; or else from any."""
        options = [dict.fromkeys(hidden, value) for value in self._from_the_ratio(link, hidden)] or usual_values(
            link, hidden
        )
        for lengths, threshold in (
            (LENGTHS[:2], _MODEST),
            (LENGTHS[2:3], _MODEST),
            (LENGTHS[:2], _THRESHOLDS[-1]),
            (LENGTHS[:3], None),
        ):
            for values in options:
                if any(self._goals(link, known | values, threshold, length) is not None for length in lengths):
                    return values
        return None

    def _from_the_ratio(self, link: Statement, hidden: list[str]) -> Iterator[Term]:
        """If the link is f ≤ C g, and f/g has a limit, anything above that limit will do."""
        if len(hidden) > 1 or upward(link.shows).op not in ("le", "lt"):
            return
        low, high = upward(link.shows).args
        if hidden[0] in low.free or high.op != "mul" or hidden[0] not in (arg.name for arg in high.args):
            return
        ratio = replace(link, shows=gt(low / high.substitute({hidden[0]: ONE}), 0))
        for (y, condition), length in itertools.product(approaches(ratio), LENGTHS * 2):
            expander = expander_for(fixed_goal(link).assuming(*self.signs), y, length)
            try:
                value = expander.limit(condition.args[-1].args[0])
            except Rejected as error:
                if isinstance(error, Unsettled):
                    self._settle(error)
                continue
            if isinstance(value, Term) and not value.free & {each.name for each in expander.unknowns}:
                most = Enclosures(expander.box)(value).high
                if type(most) is float:
                    yield op("abs", value) + 1
                else:
                    yield from (num(Fraction(max(0, int(most.floor())) + 1) * times) for times in (1, 2, 10))
                return


def _choice(constants: dict[str, Term], threshold: int | None) -> Choice:
    return {"constants": {name: to_tree(value) for name, value in constants.items()}, "threshold": threshold}
