"""Goals about named laws, by their formulas."""

from __future__ import annotations

from ...exact.algebra import Algebra
from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...kernel.signs import Signs, algebra_for
from ...logic.chance import indicator
from ...logic.terms import ONE, ZERO, Term, add, eq, ge, gt, le, negation, op, upward
from ..limits.prover import is_analytic
from ..script import Script
from . import lemmas
from .generating import rewrite_by_formula
from .steps import LAST_WORK, Steps
from .tails import covering
from .terms import affine, averages_in, event_of, has_averages, world_of


def by_formulas(steps: Steps, goal: Goal) -> Proof | None:
    script = steps.script(goal)
    for _ in range(2):
        for average in averages_in(script.goal.shows)[::-1]:
            event = average.args[0] if average.op == "probability" else event_of(average.args[0])
            if not (event and _by_tails(steps, script, average, event)):
                rewrite_by_formula(script, average)
        if not has_averages(script.goal.shows):
            break
        script.apply("expand_means")
    if has_averages(script.goal.shows):
        return None
    if is_analytic(script.goal):
        return script.close(steps.others.side(script.goal))
    return script.close(_by_gaussian_tails(steps, script.goal) or steps.plainly(script.goal, LAST_WORK))


def _by_gaussian_tails(steps: Steps, goal: Goal) -> Proof | None:
    """With a simpler bound in place of the one tail that the goal has."""
    tails, algebra = [term for term in goal.shows.walk() if term.op == "erfc"], algebra_for(goal)
    points = [algebra.normal(tail.args[0]) for tail in tails]
    x = next((point for point in points if Signs(goal).knows(ge(point, 0))), None)
    if x is None or len(tails) > 1 or upward(goal.shows).op != "le":
        return None
    weight = algebra.normal(goal.gap.replace(tails[0], ONE) - goal.gap.replace(tails[0], ZERO))
    is_above = Signs(goal).knows(le(weight, 0))
    for lemma in (lemma for lemma in lemmas.GAUSSIAN_TAILS if (lemma.holds.args[0].op == "erfc") == is_above):
        script, bound = steps.script(goal), lemma.at(x).args[is_above]
        simpler = goal.shows.replace(tails[0], bound)
        if steps.have(script, simpler, steps.combine) and (slack := lemma.use(steps, script, x)):
            return script.close(steps.combine(script.goal, (-weight if is_above else weight, slack)))
    return None


def _by_tails(steps: Steps, script: Script, average: Term, event: Term) -> bool:
    """The event, or its complement, is the disjoint union of tails of one statistic."""
    if upward(event).op not in ("le", "lt"):
        return False
    world = world_of(script.goal)
    tails, outside = (list(covering(each, world)) for each in (event, negation(event)))
    solved = [_solved(script.goal, tail) for tail in max(tails, outside, key=len)]
    parts = [tail for tail in solved if tail is not None]
    if len(parts) < len(solved):
        return False
    total, count = add(*(op("probability", tail) for tail in parts)), add(*map(indicator, parts))
    total, count = (ONE - total, ONE - count) if len(outside) > len(tails) else (total, count)

    def pointwise(goal: Goal) -> Proof | None:
        inner = steps.script(goal)
        if not steps.integrate(inner, eq(indicator(event), count)):
            return None
        inner.apply("expand_means")
        return inner.close(steps.as_numbers(inner.goal))

    attempt = script.copy()
    if total is not average:
        if not steps.have(attempt, eq(average, total), pointwise):
            return False
        attempt.apply("rewrite", len(attempt.goal.given) - 1)
    if not all(rewrite_by_formula(attempt, op("probability", tail)) for tail in parts):
        return False
    script.follow(attempt)
    return True


def _solved(goal: Goal, tail: Term) -> Term | None:
    """With the statistic alone on one side."""
    relation = upward(tail)
    found = affine(relation.args[1] - relation.args[0], world_of(goal)) if relation.op in ("le", "lt") else None
    if found is None:
        return None
    slope, statistic, offset = found
    sides = (Algebra().normal(-offset / slope), statistic)
    return op(relation.op, *(sides if Signs(goal).knows(gt(slope, 0)) else sides[::-1]))
