"""Rules and facts about means and probabilities. `finiteness` says why the means that they write exist."""

from __future__ import annotations

import contextlib
from dataclasses import replace

from ..exact.algebra import Rejected, require
from ..exact.distributions import Statistics
from ..exact.means import Means, with_draws
from ..logic.chance import LAWS, almost_surely, draws_in, has_bound_draws, has_independent_terms, sure_event, varies
from ..logic.quantifiers import every, guard_and_body
from ..logic.statement import Statement
from ..logic.terms import ONE, TRUE, ZERO, Term, conjuncts, eq, le, op, upward
from ..logic.vectors import equation, inner, sides_of
from .facts import Instance, named
from .goals import Goal
from .rules import general_rule
from .signs import Signs


def _world(goal: Goal) -> Statement:
    if goal.world is None:
        raise Rejected("nothing here is random")
    return goal.world


@general_rule
def outcome(goal: Goal) -> list[Goal]:
    """What holds at each outcome at which the almost sure hypotheses hold, holds almost surely."""
    if (event := sure_event(goal.shows)) is None:
        raise Rejected("the goal is not that something holds almost surely")
    pointwise, event = goal.at_an_outcome(event)
    return [pointwise.showing(event)]


@general_rule
def expand_means(goal: Goal) -> list[Goal]:
    """Linearity, independence, equal laws and the tower rule, throughout the goal."""
    require(goal.shows.op != "converges", "a normal form may have a value where its term has none")
    normal = Means(_world(goal), Signs(goal).knows)

    def expanded(relation: Term) -> Term:
        """As it is, unless each mean that it would be split into is plainly finite."""
        with contextlib.suppress(Rejected):
            needs = [need for part in normal(relation).walk() if part.op == "mean" for need in goal.finite(part)]
            if all(Signs(goal).knows(need.shows) for need in needs):
                return normal(relation)
        return relation

    return [replace(goal, given=()).assuming(*map(expanded, goal.given)).showing(expanded(goal.shows))]


@general_rule
def rewrite_terms(goal: Goal, position: int) -> list[Goal]:
    """An equation that holds at each index of a range may be used in the terms of a sum over that same range."""
    fact = goal.given[position]
    require(fact.op == "every" and guard_and_body(fact)[0] is TRUE, "the hypothesis is not about a range of indices")
    i = goal.new_symbol("each", ONE.type)
    if (sides := sides_of(fact.body_at(i))) is None:
        raise Rejected("the hypothesis is no equation")

    def rewritten(term: Term) -> Term:
        if not term.operator.binds:
            return term.with_args(tuple(map(rewritten, term.args)))
        if term.op != "sum" or term.args[:2] != fact.args[:2]:
            return term
        body = term.body_at(i).replace(*sides)
        count = op("max", term.args[1] - term.args[0] + 1, 0)
        is_constant = i.name not in body.free and (body is ZERO or body.op in ("zeros", "sym"))  # so it has a value
        return count * body if is_constant else Term("sum", (*term.args[:2], body), i.name)

    return [goal.showing(rewritten(goal.shows))]


@named("the mean keeps order")
def _monotonicity(_: Goal, relation: Term) -> Instance:
    """If X ≤ Y almost surely, then E X ≤ E Y. Likewise for < and =."""
    require(upward(relation).op in ("le", "lt", "eq"), "this is no order")
    return [almost_surely(relation)], [relation.with_args(tuple(op("mean", side) for side in relation.args))]


@named("the Cauchy–Schwarz inequality for means")
def _cauchy_schwarz(_: Goal, x: Term, y: Term) -> Instance:
    """(E⟨X, Y⟩)² ≤ E‖X‖² E‖Y‖², of two random numbers or vectors."""
    require(x.shape == y.shape and len(x.shape) <= 1, "this takes two numbers, or two vectors of one size")
    product, first, second = (op("mean", inner(u, v)) for u, v in ((x, y), (x, x), (y, y)))
    return [], [le(product**2, first * second)]


@named("moment generating functions multiply")
def _generating(goal: Goal, scale: Term, total: Term, bounds: Term) -> Instance:
    """If the Xᵢ are independent and E exp(λXᵢ) ≤ exp(cᵢ), then E exp(λΣXᵢ) ≤ exp(Σcᵢ)."""
    world = _world(goal)
    require(total.op == bounds.op == "sum" and total.args[:2] == bounds.args[:2], "these are no sums over one range")
    require(has_independent_terms(total, world), "the terms are not known to be independent")
    require(not varies(scale, world) and not varies(bounds, world), "the scale and the bounds must be fixed")
    i = goal.new_symbol("copy", ONE.type, scale, total, bounds)
    each = le(op("mean", op("exp", scale * total.body_at(i))), op("exp", bounds.body_at(i)))
    whole = op("mean", op("exp", scale * total))
    return [every(i, total.args[0], total.args[1], each), eq(scale, scale)], [
        op("converges", whole),
        le(whole, op("exp", bounds)),
    ]


@named("the formulas of the named laws")
def _closed_form(goal: Goal, term: Term) -> Instance:
    """A mean by its atoms, its moment generating function or its density; and P(T ≥ c) or P(T ≤ c) by its tail."""
    world = _world(goal)
    require(term.op in ("mean", "probability"), "this is no mean and no probability")
    found = _mean(world, term.args[0]) if term.op == "mean" else _tail(world, term.args[0])
    if found is None or varies(found[0], world):
        raise Rejected("no named law gives this")
    value, needs = found
    return list(conjuncts(needs)), [equation(term, value)]


def _mean(world: Statement, body: Term) -> tuple[Term, Term] | None:
    statistics, draws = Statistics(world, tuple(LAWS)), set(draws_in(body, world))
    if any(part.op == "conditional" for part in body.walk()) or not draws:
        return None
    name, parameters = statistics.named(draw := next(iter(draws)))
    if len(draws) == 1 and name in ("bernoulli", "rademacher") and not has_bound_draws(body, world):
        chance, low = (parameters[0], ZERO) if parameters else (ONE / 2, -ONE)
        at_one, at_low = (with_draws(body, {draw: atom}, world) for atom in (ONE, low))
        return chance * at_one + (ONE - chance) * at_low, TRUE
    return statistics.mean(body, may_integrate=True)


def _tail(world: Statement, event: Term) -> tuple[Term, Term] | None:
    require(upward(event).op in ("le", "lt"), "this is no tail")
    statistics = Statistics(world, tuple(LAWS))
    for statistic, level in (upward(event).args, upward(event).args[::-1]):
        law = None if varies(level, world) else statistics.law(statistic)
        if law is not None and law.above is not None and not law.counts:
            return law.above(level) if level is upward(event).args[0] else ONE - law.above(level), law.needs
    return None
