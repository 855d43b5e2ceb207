"""The mean of the greatest of many, which an exponential bounds by the mean of a sum."""

from __future__ import annotations

from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...kernel.signs import algebra_for
from ...logic.indices import canonical
from ...logic.terms import ONE, ZERO, Term, add, gt, le, op, upward
from ...logic.types import INTEGER
from .. import facts
from . import lemmas
from .chernoff import by_generating_function
from .generating import Generating
from .lemmas import exp
from .steps import Steps
from .sums import by_terms


def by_soft_maximum(steps: Steps, goal: Goal) -> Proof | None:
    """If Σ E exp(λ(Xᵢ − c)) ≤ 1 then E max Xᵢ ≤ c, because 1 + u ≤ exp(u)."""
    relation = upward(goal.shows)
    mean, bound = relation.args
    if relation.op != "le" or mean.op != "mean" or mean.args[0].op != "greatest":
        return None
    (greatest,), i = mean.args, goal.new_symbol("i", INTEGER)
    each = greatest.body_at(i)
    parts = [each.args[0], -each.args[0]] if each.op == "abs" else [each]
    growth = next((g for g, _ in Generating(steps, goal, parts[0]).bounds(0) if g.scale is ZERO), None)
    if growth is None or i.name in growth.spread.free | growth.mean.free:
        return None
    slope, script = algebra_for(goal).normal((bound - growth.mean) / growth.spread), steps.script(goal)

    def summed(body: Term) -> Term:
        return canonical(Term("sum", (*greatest.args[:2], body), i.name))

    def at_an_outcome(part: Goal) -> Proof | None:
        inner, best = steps.script(part), next(term for term in part.shows.walk() if term.op == "greatest")
        inner.apply("attained", best)
        (name,) = inner.goal.names - part.names
        for total in (term for term in part.shows.walk() if term.op == "sum"):
            inner.apply("member", total, inner.goal.symbol(name))
            lemmas.TANGENT.use(steps, inner, total.body_at(inner.goal.symbol(name)).args[0])
        facts.saturate(inner, eager=False)
        return inner.close(steps.as_numbers(inner.goal))

    def one_term(part: Goal) -> Proof | None:
        inner, own = steps.script(part), next(term for term in part.shows.walk() if term.op == "mean")
        share = le(own, ONE / ((greatest.args[1] - greatest.args[0] + 1) * len(parts)))
        if steps.have(inner, share, lambda bounded: by_generating_function(steps, bounded)):
            return inner.close(steps.combine(inner.goal))
        return None

    exponentials = [exp(slope * (part - bound)) for part in parts]
    shares = (le(summed(op("mean", each)), ONE / len(parts)) for each in exponentials)
    if not steps.have(script, gt(slope, 0), steps.side):
        return None
    if not all(steps.have(script, share, lambda part: by_terms(steps, part, one_term)) for share in shares):
        return None
    if not steps.integrate(
        script, le(ONE + slope * (greatest - bound), add(*map(summed, exponentials))), at_an_outcome
    ):
        return None
    script.apply("expand_means")
    return script.close(steps.as_numbers(script.goal))
