"""The order in which the tactics about chance are tried."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import partial

from ...exact.algebra import Rejected
from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...kernel.signs import algebra_for
from ...logic.chance import group_of, law_of, sure_event
from ...logic.terms import RELATIONS, all_of, upward
from ...logic.types import IllTyped
from ..script import Prove
from .chernoff import by_chernoff, by_generating_function
from .finite_laws import by_two_atoms
from .maxima import by_soft_maximum
from .moments import by_moments
from .named import by_formulas
from .steps import SIDE_WORK, Provers, Steps
from .sums import by_terms
from .tails import by_tails
from .terms import has_averages, world_of
from .weights import by_weights

_DEEPEST = 2  # side conditions that need facts about means, each within the proof of another


def is_about_chance(goal: Goal) -> bool:
    return goal.world is not None and bool(goal.world.random_names)


class ChanceProver:
    def __init__(self, others: Provers) -> None:
        self.steps = Steps(others, self._side)
        self._known: dict[Goal, Proof | None] = {}
        self._depth = 0

    def prove(self, goal: Goal) -> Proof | None:
        script, shows = self.steps.script(goal), goal.shows
        if shows.op in ("and", "every", "forall"):
            return script.finish("parts" if shows.op == "and" else "arbitrary", by=self.prove)
        if sure_event(shows) is not None or shows.op not in RELATIONS:
            return self._side(goal)
        for term in shows.walk() if any(part.op == "entry" for part in shows.walk()) else ():
            if term.op == "norm" and not term.free & world_of(goal).random_names:
                script.apply("coordinates", term)
        for tactic in self._tactics(script.goal):
            with contextlib.suppress(Rejected, IllTyped):
                if proof := tactic(script.goal):
                    return script.close(proof)
        return script.finish("parts", by=self.prove) if shows.op == "eq" else None

    def _tactics(self, goal: Goal) -> Iterator[Prove]:
        steps, world = self.steps, world_of(goal)
        if not has_averages(goal.shows):
            yield from (self._side, steps.others.whole)
        variables = [world.variables[name] for name in goal.shows.free & world.random_names]
        has_laws = any(map(law_of, variables))
        has_exponentials = any(part.op in ("exp", "log") for part in all_of(goal.shows, *goal.given).walk())
        is_a_sum = any(variable.kind == "sample" and group_of(variable) for variable in variables)
        chernoff = partial(by_tails, steps, one_tail=partial(by_chernoff, steps))
        if has_exponentials and (has_laws or is_a_sum or any(term.op == "forall" for term in goal.given)):
            yield chernoff
        if has_laws:
            yield partial(by_formulas, steps)
        yield partial(by_generating_function, steps)
        yield partial(by_soft_maximum, steps)
        yield partial(by_moments, steps, thorough=True)
        yield self._over_the_terms

    def _over_the_terms(self, goal: Goal) -> Proof | None:
        """Means of sums become sums of means, which compare term by term."""
        script = self.steps.script(goal)
        self.steps.settle(script)
        if upward(goal.shows).op not in ("le", "lt") or all(term.op != "sum" for term in script.goal.shows.walk()):
            return None
        tidy = script.goal.signed(algebra_for(goal).normal(script.goal.gap)).shows
        if not self.steps.have(script, tidy, lambda part: by_terms(self.steps, part, self.prove)):
            return None
        return script.close(self.steps.combine(script.goal))

    def over_probability_vectors(self, goal: Goal) -> Proof | None:
        return by_weights(self.steps, goal) if goal.shows.op in RELATIONS else None

    def of_a_written_law(self, goal: Goal) -> Proof | None:
        if not world_of(goal).variables and {"forall", "exp"} <= {term.op for term in goal.shows.walk()}:
            with contextlib.suppress(Rejected):
                return by_two_atoms(self.steps, goal)
        return None

    def _side(self, goal: Goal) -> Proof | None:
        if goal not in self._known:
            self._known[goal] = None
            with contextlib.suppress(Rejected, IllTyped):
                self._known[goal] = self._condition(goal)
        return self._known[goal]

    def _condition(self, goal: Goal) -> Proof | None:
        steps, shows = self.steps, goal.shows
        if sure_event(shows) is not None:
            return steps.pointwise(goal)
        if shows.op in ("and", "every", "forall"):
            return steps.script(goal).finish("parts" if shows.op == "and" else "arbitrary", by=self._side)
        if goal.world is None:
            return steps.as_numbers(goal, 2 * SIDE_WORK)
        if shows.op == "converges":
            return steps.others.side(goal)
        script = steps.script(goal)
        if has_averages(shows) and (proof := steps.as_numbers(goal, 0)):
            return proof
        if has_averages(shows):
            script.apply("expand_means")
        if (proof := steps.plainly(script.goal, 2 * SIDE_WORK)) or shows.free <= goal.integers:
            return script.close(proof)
        is_at_an_outcome = any("@" in name for name in shows.free)
        if is_at_an_outcome or not is_about_chance(goal) or self._depth >= _DEEPEST or shows.op not in RELATIONS:
            return None
        self._depth += 1
        try:
            return by_moments(steps, goal, thorough=False)
        finally:
            self._depth -= 1
