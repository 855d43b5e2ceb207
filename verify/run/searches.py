"""The searches of one statement, cheapest first: a glance, the whole search, and then irrational points and far out."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterable
from functools import cached_property

from ..exact.nested import cost_exponent
from ..kernel.decide import Decision
from ..logic.statement import Statement
from ..search.hunt import Hunt
from ..search.ledger import Finding, Refuted
from .budget import Budget
from .cases import example_of, witness_of
from .records import Instance, Result

_PATHS = 40
_GLANCE = 0.08  # of the whole search


class Searches:
    """Each is made when it is first asked for. So a claim that is soon proved pays only for the glance."""

    def __init__(self, statement: Statement, budget: Budget, pinned: Iterable[Finding] = ()) -> None:
        self.statement, self.budget = statement, budget
        self._pinned = list(pinned)
        self.latest: Hunt | None = None
        self.has_found_a_failure = False

    def _hunt(self, share: float, known: Iterable[Finding], is_brief: bool) -> Hunt:
        allowance = share * self.budget.allowance(self.statement)
        self.latest = hunt = Hunt(self.statement, allowance, self.budget.seed, is_brief=is_brief)
        for finding in known:
            with contextlib.suppress(Refuted):
                hunt.ledger.record(finding)
        return hunt

    @cached_property
    def glance(self) -> Hunt:
        """It finds most failures, and is the check on a proof."""
        hunt = self._hunt(_GLANCE, self._pinned, is_brief=True)
        if "violated" not in hunt.ledger.against:
            hunt.run(examples=0)
        return hunt

    @cached_property
    def whole(self) -> Hunt:
        seen = list(self.latest.ledger.against.values()) if self.latest else []
        hunt = self._hunt(1, [*self._pinned, *(f for f in seen if f.judgement.status == "violated")], is_brief=False)
        if "violated" not in hunt.ledger.against:
            hunt.run(self.budget.examples(self.statement), z3=self.budget.proving > 0)
        for finding in seen:  # a longer search need not retrace a brief one
            hunt.ledger.against.setdefault(finding.judgement.status, finding)
        return hunt

    @cached_property
    def first_example(self) -> Instance | None:
        """From the glance. Under endless hypotheses, to find none takes several failed proofs."""
        return example_of(self.glance.ledger, self.budget)

    def example(self) -> Instance | None:
        """Of the hypotheses, from the first search that has one. A costly instance is too much for a glance."""
        if found := self.first_example:
            return found
        if not self.glance.ledger.against:
            hunt = self._hunt(1, self._pinned, is_brief=True)
            hunt.meet_hypotheses()
            found = example_of(hunt.ledger, self.budget)
        return found or example_of(self.whole.ledger, self.budget)

    @cached_property
    def witness(self) -> Instance | None:
        return witness_of(self.whole, self.budget)

    @cached_property
    def far_witness(self) -> Instance | None:
        """At an irrational point, or at a very large count."""
        if self.whole.ledger.against:
            return None  # what it had could not be made a witness
        self.whole.go_further()
        return witness_of(self.whole, self.budget)

    @cached_property
    def path(self) -> tuple[Decision, Result] | None:
        return None if self.witness or self.far_witness else by_a_path(self.statement, self.budget)

    def stands(self) -> bool:
        self.has_found_a_failure = bool(self.witness or self.far_witness or self.path)
        return not self.has_found_a_failure


def by_a_path(statement: Statement, budget: Budget) -> tuple[Decision, Result] | None:
    from ..search.paths import paths  # these load the expansions
    from .orders import refutation

    count = (
        0 if statement.is_estimated or cost_exponent(statement) > 1 else int(_PATHS * budget.scale * budget.searching)
    )
    return refutation(statement, itertools.islice(paths(statement, budget.seed), count))
