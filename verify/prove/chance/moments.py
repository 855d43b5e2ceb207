"""Goals about means and chances that follow from a few pointwise bounds."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from ...exact.algebra import Algebra, Rejected
from ...exact.calculus import derivative
from ...exact.means import Means
from ...kernel.abstraction import abstracted
from ...kernel.certificate import Proof
from ...kernel.facts import FACTS
from ...kernel.goals import Goal
from ...kernel.signs import Signs
from ...logic.chance import sure_event
from ...logic.indices import canonical
from ...logic.terms import ZERO, Term, add, conjuncts, ge, le, op, sym, upward
from ...logic.types import IllTyped
from .. import facts
from ..moves import is_opaque
from ..script import Script
from ..selection import select
from .candidates import Candidate, Candidates
from .knowledge import Known
from .steps import LAST_WORK, ORDER, SIDE_WORK, STEP_WORK, Steps
from .terms import draws_of, has_averages, known_means, world_of

_MOST_ROUNDS = 3


def _with_ranges(steps: Steps, script: Script) -> None:
    """The means of the almost sure hypotheses, and of the bounds that they put on each variable."""
    world = world_of(script.goal)
    facts.saturate(script, eager=False)
    goal = script.goal
    events = [part for event in filter(None, map(sure_event, goal.given)) for part in conjuncts(event)]
    relations = [event for event in events if upward(event).op in ("le", "lt", "eq")]
    for draw in (draw for event in events for draw in draws_of(event, world) if not draw.shape):
        known = Known(goal, draw)
        relations += [ge(draw, low) for low in known.lows] + [le(draw, high) for high in known.highs]
    for event in (upward(event) for event in events if upward(event).op in ("le", "lt")):
        relations += [le(event.args[0] ** 2, event.args[1] ** 2)] * (event.args[0].op in ("abs", "norm"))
    for relation in dict.fromkeys(map(upward, relations)):
        steps.integrate(script, relation)


def by_moments(steps: Steps, goal: Goal, thorough: bool) -> Proof | None:
    script = steps.script(goal)
    _with_ranges(steps, script)
    expanded = script.copy()
    expanded.apply("expand_means")
    steps.settle(script)
    if proof := steps.plainly(script.goal, SIDE_WORK):
        return script.close(proof)
    for relation in _pointwise_forms(expanded.goal) if thorough and upward(goal.shows).op in ("le", "lt") else ():
        attempt = expanded.copy()
        if steps.integrate(attempt, relation):
            attempt.apply("expand_means")
            if proof := steps.combine(attempt.goal, work=SIDE_WORK) or steps.plainly(attempt.goal):
                return attempt.close(proof)
    return script.close(_by_selection(steps, goal, script.goal, thorough))


def _pointwise_forms(goal: Goal) -> Iterator[Term]:
    """The gap, to first order in its means, with each of those replaced by what it is the mean of.

    Where the gap is linear this is the goal itself at an outcome. Otherwise it is a tangent, as Jensen has it.
    """
    names: dict[Term, Term] = {}

    def named(term: Term) -> Term:
        if not term.shape and (term.op == "mean" or (term.op == "sum" and has_averages(term))):
            return names.setdefault(term, sym(f"#mean{len(names)}"))
        is_arithmetic = term.operator.is_arithmetic
        return term.with_args(tuple(map(named, term.args))) if is_arithmetic else term

    def stripped(term: Term) -> Term:
        return term.args[0] if term.op == "mean" else term.with_args(tuple(map(stripped, term.args)))

    gap = named(goal.gap)
    with contextlib.suppress(Rejected):
        meanings = {symbol.name: term for term, symbol in names.items()}
        changes = (derivative(gap, symbol.name) * (stripped(term) - symbol) for term, symbol in names.items())
        tangent = Algebra().normal(add(gap, *changes)).substitute(meanings)
        yield goal.signed(tangent).shows
    if len(names) > 1:
        yield stripped(goal.shows)


def _by_selection(steps: Steps, written: Goal, goal: Goal, thorough: bool) -> Proof | None:
    candidates = [each for each in Candidates(written, goal) if thorough or not each.is_a_guess or _is_a_sign(each)]
    candidates = [each for each in candidates if not each.is_a_guess or _learn(steps.script(goal), each)]
    for _ in range(_MOST_ROUNDS):
        numbers, stated = _as_numbers(goal, candidates)
        selection = select(numbers, list(stated), steps.others.charge)
        chosen, script = [list(stated.values())[n] for n in selection.chosen], steps.script(goal)
        if failed := [each for each in chosen if not _learn(script, each)]:
            candidates = [each for each in candidates if each not in failed]
            continue
        steps.settle(script)
        is_hopeful = selection.suffices or (thorough and is_opaque(numbers))
        work = LAST_WORK if is_hopeful else STEP_WORK if thorough else SIDE_WORK
        return script.close(steps.plainly(script.goal, work))
    return None


def _is_a_sign(candidate: Candidate) -> bool:
    return candidate.fact == ORDER and candidate.terms[0].args[1] is ZERO


def _learn(script: Script, candidate: Candidate) -> bool:
    return script.apply("fact", candidate.fact, *candidate.terms)


def _as_numbers(goal: Goal, candidates: list[Candidate]) -> tuple[Goal, dict[Term, Candidate]]:
    """The goal and the candidates, with one name for each mean."""
    normal, stated = Means(world_of(goal), Signs(goal).knows), dict[Term, Candidate]()
    numbers, abstract = abstracted(Goal((), normal(goal.shows), goal.world).assuming(*map(normal, goal.given)))
    for candidate in candidates:
        with contextlib.suppress(Rejected, IllTyped):
            (conclusion,) = FACTS[candidate.fact](goal, *candidate.terms)[1]
            conclusion = normal(conclusion)
            for _, mean, value in known_means(goal):
                conclusion = conclusion.replace(mean, value)
            relation = abstract(canonical(conclusion))
            stated.setdefault(op(relation.op, Algebra().normal(relation.args[0] - relation.args[1]), ZERO), candidate)
    return numbers.assuming(*abstract.facts(numbers.names.union(*(fact.free for fact in stated)))), stated
