"""Sums that compare term by term: of means, and over the entries of probability vectors."""

from __future__ import annotations

from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...logic.terms import upward
from .. import series
from ..script import Prove
from .steps import Steps
from .terms import has_averages


def by_terms(steps: Steps, goal: Goal, each_term: Prove) -> Proof | None:
    def prove(part: Goal) -> Proof | None:
        return each_term(part) if has_averages(part.shows) else steps.side(part)

    for rule, *args in series.comparisons(goal) if upward(goal.shows).op in ("le", "lt") else ():
        script = steps.script(goal)
        if script.apply(rule, *args, by=prove) and (proof := steps.plainly(script.goal)):
            return script.close(proof)
    return None
