"""From a bound on the chance of an event to bounds on one-sided tails, by complements and unions."""

from __future__ import annotations

from collections.abc import Iterator

from ...exact.algebra import Algebra
from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...kernel.signs import Signs
from ...logic.chance import indicator, varies
from ...logic.statement import Statement
from ...logic.terms import ONE, TRUE, Term, add, gt, le, negation, op, upward
from ...logic.types import ClaimError
from .. import series
from ..script import Prove
from .steps import Steps
from .terms import affine, world_of


def _bounded_event(goal: Goal) -> tuple[Term, Term, Term] | None:
    """An event, a pointwise spelling of its indicator, and the bound on its chance that the goal comes to."""
    if upward(goal.shows).op != "le":
        return None
    found = series.pieces(goal.gap, lambda term: any(part.op == "probability" for part in term.walk()))
    chances = [(weight, part) for weight, part in found if part is not ONE]
    if len(chances) != 1 or chances[0][1].op != "probability":
        return None
    (weight, chance), rest = chances[0], add(*(weight for weight, part in found if part is ONE))
    event = chance.args[0]
    if Signs(goal).knows(gt(-weight, 0)):
        return event, indicator(event), rest / -weight
    try:
        return negation(event), ONE - indicator(event), Algebra().normal(ONE + rest / weight)
    except ClaimError:
        return None


def covering(event: Term, world: Statement) -> Iterator[Term]:
    """Events of which one occurs if this one does. Each is a tail, or says that there is one at `some` index."""
    relation = upward(event)
    found = affine(relation.args[1] - relation.args[0], world) if relation.op in ("le", "lt") else None
    part = found[1] if found else TRUE
    is_above = found is not None and varies(relation.args[1], world)
    if event.op == "or":
        yield from (tail for arg in event.args for tail in covering(arg, world))
    elif part.op == "abs" and is_above:
        yield from (tail for x in (part.args[0], -part.args[0]) for tail in covering(event.replace(part, x), world))
    elif part.op == ("max" if is_above else "min"):
        yield from (tail for x in part.args for tail in covering(event.replace(part, x), world))
    elif part.op == ("greatest" if is_above else "least") and part.name not in event.free:
        yield Term("some", (*part.args[:2], event.replace(part, part.args[2])), part.name)
    else:
        yield event


def by_tails(steps: Steps, goal: Goal, one_tail: Prove) -> Proof | None:
    """Each tail gets an equal share of the bound."""
    if (found := _bounded_event(goal)) is None:
        return None
    (event, counted, bound), script = found, steps.script(goal)
    tails = list(covering(event, world_of(goal)))
    if tails == [event] and event.op != "some" and goal.shows is le(op("probability", event), bound):
        return one_tail(goal)

    def again(part: Goal) -> Proof | None:
        return by_tails(steps, part, one_tail)

    def at_each_index(part: Goal) -> Proof | None:
        inner = steps.script(part)
        rule, *args = list(series.comparisons(part))[1]
        if inner.apply(rule, *args, by=lambda each: again(each) or steps.side(each)):
            return inner.close(steps.combine(inner.goal))
        return None

    counts = []
    for tail in tails:
        chance, count = op("probability", tail), indicator(tail)
        if tail.op == "some":
            sums = ((*tail.args[:2], body) for body in (op("probability", tail.args[2]), indicator(tail.args[2])))
            chance, count = (Term("sum", args, tail.name) for args in sums)
        if not steps.have(script, le(chance, bound / len(tails)), at_each_index if tail.op == "some" else again):
            return None
        counts.append(count)
    if counted is not add(*counts):
        steps.integrate(script, le(counted, add(*counts)))
    script.apply("expand_means")
    return script.close(steps.as_numbers(script.goal))
