"""Chernoff's method: an exponential lies above the indicator of a tail, and its mean is a product."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...exact.algebra import Algebra, Rejected
from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...kernel.signs import Signs, algebra_for
from ...logic.chance import has_independent_terms, indicator
from ...logic.indices import canonical
from ...logic.quantifiers import forall
from ...logic.terms import ONE, ZERO, Term, ge, gt, le, num, op, upward
from ...logic.types import INTEGER, REAL
from .. import series
from ..script import Script
from . import lemmas
from .generating import Generating, Method
from .growth import Growth
from .lemmas import exp
from .steps import LAST_WORK, Steps
from .terms import affine, has_averages, line, world_of


class _Statistic:
    """A sum of independent terms, each of them affine in one random part; or such a part alone."""

    def __init__(self, steps: Steps, goal: Goal, term: Term) -> None:
        self.steps, self.goal, self.term = steps, goal, term
        self.index = goal.new_symbol("term", INTEGER)
        self.is_a_sum = term.op == "sum" and has_independent_terms(term, world_of(goal))
        found = affine(term.body_at(self.index), world_of(goal)) if self.is_a_sum else (ONE, term, ZERO)
        if found is None:
            raise Rejected("a term of the sum has several random parts")
        self.weight, self.part, self.offset = found

    def bounds(self, sign: int) -> Iterator[tuple[Growth, int]]:
        """Each with its place among the bounds of one term."""
        for place, (each, _) in enumerate(self._of_a_term(self.goal, self.index, sign)[1]):
            scale = ZERO if each.scale is ZERO else each.scale * self.weight
            if self.index.name not in scale.free and (each.kind != "coin" or self.weight is ONE):
                mean, spread = line(self.weight, each.mean, self.offset), self.weight**2 * each.spread
                yield Growth(self._total(mean), self._total(spread), scale, each.kind), place

    def _of_a_term(self, goal: Goal, index: Term, sign: int) -> tuple[Generating, list[tuple[Growth, Method]]]:
        generating = Generating(self.steps, goal, self.part.substitute({self.index.name: index}))
        is_known = Signs(goal).knows(gt(self.weight, 0))
        return generating, list(generating.bounds(sign * is_known))

    def _total(self, body: Term) -> Term:
        """As a multiple of one of the goal's own sums, where there is such a one."""
        if not self.is_a_sum:
            return body
        (low, high), body = self.term.args[:2], Algebra().normal(self.steps.settled(self.goal, body))
        if self.index.name not in body.free:
            return Algebra().normal((high - low + 1) * body)
        for other in (part for part in self.goal.shows.walk() if part.op == "sum" and part.args[:2] == (low, high)):
            if self.index.name not in (ratio := Algebra().normal(body / other.body_at(self.index))).free:
                return ratio * other
        return canonical(Term("sum", (low, high, body), self.index.name))

    def prove(self, script: Script, growth: Growth, place: int, slope: Term, sign: int) -> bool:
        """Learn that E exp(slope·T) is within the bound."""
        if not self.is_a_sum:
            generating, bounds = self._of_a_term(script.goal, self.index, sign)
            return generating.prove(script, *bounds[place], slope)
        claim = le(op("mean", exp(slope * self.term)), exp(growth.exponent(slope)))
        return self.steps.have(script, claim, lambda goal: self._multiplied(goal, growth, place, slope, sign))

    def _multiplied(self, goal: Goal, growth: Growth, place: int, slope: Term, sign: int) -> Proof | None:
        steps, script = self.steps, self.steps.script(goal)
        each = self._of_a_term(goal, self.index, sign)[1][place][0]
        exponent = line(slope, self.offset, each.exponent(slope * self.weight))
        exponents = canonical(Term("sum", (*self.term.args[:2], exponent), self.index.name))

        def one_term(part: Goal) -> Proof | None:
            inner = steps.script(part)
            if part.shows.op != "every" or not inner.apply("arbitrary"):
                return steps.side(part)
            (name,) = inner.goal.names - part.names
            at_it = {self.index.name: inner.goal.symbol(name)}
            generating, bounds = self._of_a_term(inner.goal, inner.goal.symbol(name), sign)
            if not generating.prove(inner, *bounds[place], slope * self.weight.substitute(at_it)):
                return None
            return inner.close(_shifted(steps, inner.goal, slope * self.offset.substitute(at_it)))

        if not script.apply("fact", "moment generating functions multiply", slope, self.term, exponents, by=one_term):
            return None
        if not steps.have(script, le(exponents, growth.exponent(slope)), self._added_up):
            return None
        slack = lemmas.INCREASING.use(steps, script, exponents, growth.exponent(slope))
        return script.close(steps.combine(script.goal, (slack,))) if slack else None

    def _added_up(self, goal: Goal) -> Proof | None:
        def equal(part: Goal) -> Proof | None:
            inner = self.steps.script(part)
            if upward(part.shows).op != "le" or part.shows.free <= part.integers:
                return self.steps.side(part)
            self.steps.settle(inner)
            return inner.close(self.steps.combine(inner.goal, work=0))

        for rule, *args in series.comparisons(goal):
            script = self.steps.script(goal)
            if script.apply(rule, *args, by=equal) and (proof := self.steps.combine(script.goal)):
                return script.close(proof)
        return None


def by_generating_function(steps: Steps, goal: Goal) -> Proof | None:
    """A goal that bounds the mean of an exponential, or its logarithm."""
    relation = upward(goal.shows)
    mean = relation.args[0].args[0] if relation.args[0].op == "log" else relation.args[0]
    if relation.op != "le" or mean.op != "mean" or mean.args[0].op != "exp":
        return None
    if (found := affine(mean.args[0].args[0], world_of(goal))) is None:
        return None
    (slope, term, offset), knows = found, Signs(goal).knows
    statistic, sign = _Statistic(steps, goal, term), 1 if knows(ge(slope, 0)) else -1 if knows(le(slope, 0)) else 0
    for growth, place in statistic.bounds(sign):
        script, bound = steps.script(goal), exp(growth.exponent(slope) + offset)
        if has_averages(growth.spread):
            steps.check(script, ge(growth.spread, 0))
        if (
            _compare(steps, script, goal.shows.replace(mean, bound))
            and statistic.prove(script, growth, place, slope, sign)
            and steps.have(script, le(mean, bound), lambda part: _shifted(steps, part, offset))
        ):
            return script.close(steps.as_numbers(script.goal))
    return None


def _shifted(steps: Steps, goal: Goal, offset: Term) -> Proof | None:
    """The goal is its last hypothesis, with this added to the exponent on each side."""
    script, (low, high) = steps.script(goal), goal.given[-1].args
    steps.settle(script)
    return script.close(steps.combine(script.goal, tuple(steps.settled(goal, x) for x in (exp(offset), high - low))))


def _without_tails(steps: Steps, goal: Goal) -> Script:
    """Earlier bounds are large terms, which would slow each step."""
    script = steps.script(goal)
    bounds = (h for h in goal.given if h.op == "le" and h.args[0].op == "probability")
    script.apply("keep", sorted(set(range(len(goal.given))) - set(map(goal.given.index, bounds))))
    return script


def _compare(steps: Steps, script: Script, relation: Term) -> bool:
    """Learn that the bound that the method gives is within the one that is claimed."""

    def by(goal: Goal) -> Proof | None:
        inner = _without_tails(steps, goal)
        steps.settle(inner)
        inner.apply("abstract")
        low, high = upward(inner.goal.shows).args
        if low.op == "exp" and inner.apply("logarithms", low, high):
            inner.apply("normalize", False)
            # No sample is drawn from a hypothesis that an exponential is positive.
            inner.apply("keep", [n for n, h in enumerate(inner.goal.given) if h not in (gt(low, 0), gt(high, 0))])
        return inner.close(steps.as_numbers(inner.goal, LAST_WORK / 2))

    return steps.have(script, relation, by)


def by_chernoff(steps: Steps, goal: Goal) -> Proof | None:
    """A goal of the form P(tail) ≤ bound."""
    chance, bound = goal.shows.args
    event = upward(chance.args[0])
    if event.op not in ("le", "lt") or not (found := affine(event.args[1] - event.args[0], world_of(goal))):
        return None
    weight, term, offset = found
    sign = next((sign for sign in (1, -1) if steps.side(goal.showing(gt(weight * num(sign), 0)))), 0)
    level, statistic, size = -offset / weight, _Statistic(steps, goal, term), goal.new_symbol("slope", REAL)
    slope = size * num(sign)
    for growth, place in statistic.bounds(sign) if sign else ():
        script, general = steps.script(goal), le(chance, exp(growth.exponent(slope) - slope * level))
        guard = growth.allows(size, num(sign))
        if not steps.check(script, gt(growth.spread, 0)):
            continue
        at_any_slope = partial(_at_any_slope, steps, statistic, growth, place, level, sign)
        for best in growth.sizes(level, bound, num(sign), partial(_tidy, steps, script.goal)):
            attempt, reached = script.copy(), general.args[1].substitute({size.name: best})
            if (
                _compare(steps, script.copy(), le(reached, bound))
                and steps.instantiate(attempt, forall(size, general, guard), [best], at_any_slope)
                and _compare(steps, attempt, le(reached, bound))
            ):
                return attempt.close(steps.combine(attempt.goal, (reached - chance,), (bound - reached,)))
    return None


def _tidy(steps: Steps, goal: Goal, term: Term) -> Term:
    return algebra_for(goal).normal(steps.settled(goal, term))


def _at_any_slope(
    steps: Steps, statistic: _Statistic, growth: Growth, place: int, level: Term, sign: int, goal: Goal
) -> Proof | None:
    script = _without_tails(steps, goal)
    known = script.goal.names
    script.apply("arbitrary")
    (name,) = script.goal.names - known
    slope, event = script.goal.symbol(name) * num(sign), script.goal.shows.args[0].args[0]
    weight, exponential = exp(-(slope * level)), exp(slope * statistic.term)

    def above_the_indicator(part: Goal) -> Proof | None:
        inner, product = steps.script(part), part.shows.args[1]
        exponent = product.args[0].args[0] + product.args[1].args[0]
        if not steps.have(inner, le(part.shows.args[0], exp(exponent)), steps.as_numbers):
            return None
        return inner.close(steps.combine(inner.goal, (exp(exponent) - part.shows.args[0],)))

    def markov(part: Goal) -> Proof | None:
        inner = steps.script(part)
        if not steps.integrate(inner, le(indicator(event), weight * exponential), above_the_indicator):
            return None
        inner.apply("expand_means")
        return inner.close(steps.combine(inner.goal))

    chance, mean = script.goal.shows.args[0], op("mean", exponential)
    if not statistic.prove(script, growth, place, slope, sign):
        return None
    if not steps.have(script, le(chance, weight * mean), markov):
        return None
    joined = lemmas.PRODUCT.use(steps, script, weight.args[0], growth.exponent(slope))
    slacks = (weight * mean - chance,), (weight, exp(growth.exponent(slope)) - mean)
    return script.close(steps.combine(script.goal, *slacks, (joined,))) if joined else None
