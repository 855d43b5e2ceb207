"""Bounds on the moment generating function of one random number, each with its proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...exact.algebra import Algebra
from ...exact.distributions import Statistics
from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...kernel.signs import Signs
from ...logic.chance import LAWS
from ...logic.quantifiers import guard_and_body
from ...logic.terms import ONE, TWO, ZERO, Term, ge, gt, le, op, upward
from .. import facts
from ..script import Script
from . import lemmas
from .growth import Growth
from .knowledge import Known
from .lemmas import chord, exp
from .steps import Steps
from .terms import affine, world_of

FORMULAS = "the formulas of the named laws"


Method = Callable[[Script, Growth, Term], Proof | None]  # proves the bound at a slope


def rewrite_by_formula(script: Script, average: Term) -> bool:
    return script.apply("fact", FORMULAS, average) and script.apply("rewrite", len(script.goal.given) - 1)


class Generating:
    def __init__(self, steps: Steps, goal: Goal, part: Term) -> None:
        self.steps, self.part, self.known = steps, part, Known(goal, part)
        self.statistics = Statistics(world_of(goal), tuple(LAWS))

    def bounds(self, sign: int) -> Iterator[tuple[Growth, Method]]:
        """For slopes of this sign; with 0, of either."""
        known = self.known
        yield from self._by_hypothesis()
        yield from self._by_law(sign)
        for low, high in zip(known.lows, known.highs, strict=False):
            yield Growth(known.mean, (high - low) ** 2 / 4), partial(self._by_square, low, high)
            if low is ZERO:
                yield Growth(known.mean, known.mean * high, high, "poisson"), partial(self._by_tangent, high)
            if (low, high) == (ZERO, ONE):
                yield Growth(ZERO, ONE, known.mean, "coin"), self._by_the_chord
        for end in {1: known.highs, -1: known.lows}.get(sign, [])[:1]:
            reach, variance = Algebra().normal(end - known.mean), known.variance()
            yield Growth(known.mean, variance, reach / 3), partial(self._by_parabola, reach)
            yield Growth(known.mean, variance, reach, "poisson"), partial(self._by_parabola, reach)
            if end is ZERO:
                yield Growth(known.mean, op("mean", self.part**2)), self._by_its_sign

    def prove(self, script: Script, growth: Growth, method: Method, slope: Term) -> bool:
        """Learn that E exp(slope·Z) is within the bound."""

        def by(goal: Goal) -> Proof | None:
            inner = self.steps.script(goal)
            facts.saturate(inner, eager=False)
            return inner.close(method(self.steps.script(inner.goal), growth, slope))

        for hypothesis in [term for term in script.goal.given if term.op == "forall" and method == self._by_instance]:
            script.apply("instance", script.goal.given.index(hypothesis), slope)  # it shows the mean to be finite
        return self.steps.have(script, le(op("mean", exp(slope * self.part)), exp(growth.exponent(slope))), by)

    # From a hypothesis about every slope.

    def _by_hypothesis(self) -> Iterator[tuple[Growth, Method]]:
        for hypothesis in (term for term in self.known.hypotheses if term.op == "forall"):
            relation = upward(guard_and_body(hypothesis)[1])
            low, high = relation.args if relation.op == "le" else (ZERO, ZERO)
            low, high = (low.args[0], exp(high)) if low.op == "log" else (low, high)
            if low.op == "mean" and low.args[0].op == high.op == "exp":
                found = affine(low.args[0].args[0], self.known.world)
                if found and found[1] is self.part:
                    mean, spread = -found[2] / found[0], TWO * high.args[0] / found[0] ** 2
                    at_one = {hypothesis.name: ONE}
                    mean, spread = (Algebra().normal(x.substitute(at_one)) for x in (mean, spread))
                    yield Growth(mean, spread), self._by_instance

    def _by_instance(self, script: Script, *_: object) -> Proof | None:
        self.steps.settle(script)
        script.apply("abstract")
        script.apply("normalize", True)
        return script.close(self.steps.as_numbers(script.goal))

    # From the formula of a named law.

    def _by_law(self, sign: int) -> Iterator[tuple[Growth, Method]]:
        if not self.statistics.draws(self.part):
            return
        if self.known.law == "binomial":
            trials, chance = self.known.parameters
            yield Growth(trials * chance, trials / 4), self._by_trials
            yield Growth(trials * chance, trials * chance, ONE, "poisson"), self._by_trials
            yield Growth(ZERO, trials, chance, "coin"), self._by_formula
        elif (moments := self.statistics.gaussian(self.part)) is not None:
            yield Growth(*moments), self._by_formula
        elif (added := self.statistics.additive(self.part)) is not None:
            size, rate = added
            if rate is None:
                yield Growth(size, size, ONE, "poisson"), self._by_formula
            elif sign:
                growth = Growth(size / rate, size / rate**2, ONE / rate if sign > 0 else ZERO)
                yield growth, partial(self._by_pole, size, rate)
                yield Growth(size / rate, size / rate**2, ONE / rate, "gamma"), self._by_formula

    def _by_formula(self, script: Script, *_: object) -> Proof | None:
        found = rewrite_by_formula(script, script.goal.shows.args[0])
        return script.close(self.steps.combine(script.goal)) if found else None

    def _by_powers(self, script: Script, base: Term, exponent: Term, power: Term) -> Proof | None:
        found = rewrite_by_formula(script, script.goal.shows.args[0])
        slack = found and lemmas.POWERS.use(self.steps, script, base, exponent, power)
        return script.close(self.steps.combine(script.goal, (slack,))) if slack else None

    def _by_pole(self, size: Term, rate: Term, script: Script, growth: Growth, slope: Term) -> Proof | None:
        lemma, share = lemmas.POLE_BELOW if growth.scale is ZERO else lemmas.POLE_ABOVE, slope / rate
        slack = lemma.use(self.steps, script, share)
        return self._by_powers(script, ONE / (ONE - share), slack.args[0].args[0], size) if slack else None

    def _by_trials(self, script: Script, growth: Growth, slope: Term) -> Proof | None:
        trials, chance = self.known.parameters
        if growth.kind == "poisson":
            slack = lemmas.TANGENT.use(self.steps, script, chance * (exp(slope) - 1))
        else:
            slack = lemmas.CHORD_BY_SQUARE.use(self.steps, script, chance, slope)
        return self._by_powers(script, chord(chance, slope), slack.args[0].args[0], trials) if slack else None

    # From its range and its moments.

    def _with_range(self, script: Script, *relations: Term) -> bool:
        if self.known.law:
            script.apply("fact", FORMULAS, op("mean", self.part))
        found = all(self.steps.integrate(script, relation) for relation in relations)
        self.steps.settle(script)
        return found

    def _below(self, script: Script, slope: Term, bound: Callable[[Term], Term], by: Callable) -> bool:
        """Learn what the mean of a pointwise bound says. `by` proves it at an outcome, from the value there."""

        def at_an_outcome(goal: Goal) -> Proof | None:
            inner, value = self.steps.script(goal), goal.shows.args[0].args[0].args[1]
            facts.saturate(inner, eager=False)
            product = by(inner, value)
            return inner.close(self.steps.combine(inner.goal, product)) if product[-1] else None

        found = self.steps.integrate(script, le(exp(op("mul", slope, self.part)), bound(self.part)), at_an_outcome)
        self.steps.settle(script)
        return found

    def _below_the_chord(self, script: Script, low: Term, high: Term, slope: Term) -> bool:
        def by(inner: Script, value: Term) -> tuple:
            share = (value - low) / (high - low)
            return exp(slope * low), lemmas.CONVEXITY.use(self.steps, inner, share, slope * (high - low))

        return self._below(
            script, slope, lambda z: exp(slope * low) * chord((z - low) / (high - low), slope * (high - low)), by
        )

    def _conclude(self, script: Script, weight: Term, slack: Term | None) -> Proof | None:
        """What is left of the gap is the slack of the pointwise bound."""
        return script.close(self.steps.combine(script.goal, (weight, slack))) if slack else None

    def _by_square(self, low: Term, high: Term, script: Script, growth: Growth, slope: Term) -> Proof | None:
        """Hoeffding's lemma. A range may be a single point."""
        is_wide = gt(high, low)

        def case(goal: Goal) -> Proof | None:
            inner = self.steps.script(goal)
            if goal.shows is not script.goal.shows:
                return self.steps.side(goal)
            if not Signs(goal).knows(is_wide):
                self.steps.integrate(inner, le(exp(slope * self.part), exp(growth.exponent(slope))))
                self.steps.settle(inner)
                return inner.close(self.steps.combine(inner.goal))
            share = (growth.mean - low) / (high - low)
            slack = self._below_the_chord(inner, low, high, slope) and lemmas.CHORD_BY_SQUARE.use(
                self.steps, inner, share, slope * (high - low)
            )
            return self._conclude(inner, exp(slope * low), slack or None)

        if not self._with_range(script, ge(self.part, low), le(self.part, high)):
            return None
        if Signs(script.goal).knows(is_wide):
            return script.close(case(script.goal))
        return script.finish("split", is_wide, by=case)

    def _by_tangent(self, high: Term, script: Script, growth: Growth, slope: Term) -> Proof | None:
        if not (self._with_range(script) and self._below_the_chord(script, ZERO, high, slope)):
            return None
        return self._conclude(script, ONE, lemmas.TANGENT.use(self.steps, script, growth.exponent(slope)))

    def _by_the_chord(self, script: Script, _: Growth, slope: Term) -> Proof | None:
        found = self._with_range(script) and self._below_the_chord(script, ZERO, ONE, slope)
        return script.close(self.steps.combine(script.goal)) if found else None

    def _by_its_sign(self, script: Script, growth: Growth, slope: Term) -> Proof | None:
        """Where the exponent is never positive, three terms of the series are too much."""

        def by(inner: Script, value: Term) -> tuple:
            return (lemmas.PARABOLA.use(self.steps, inner, slope * value, ZERO),)

        if not self._below(script, slope, lambda z: ONE + slope * z + (slope * z) ** 2 / 2, by):
            return None
        exponent = self.steps.settled(script.goal, growth.exponent(slope))
        return self._conclude(script, ONE, lemmas.TANGENT.use(self.steps, script, exponent))

    def _by_parabola(self, reach: Term, script: Script, growth: Growth, slope: Term) -> Proof | None:
        mean, lemma = growth.mean, lemmas.TOUCHING_PARABOLA if growth.kind == "poisson" else lemmas.PARABOLA

        def bound(z: Term) -> Term:
            return exp(slope * mean) * (ONE + slope * (z - mean) + (z - mean) ** 2 * growth.shape(slope))

        def by(inner: Script, value: Term) -> tuple:
            return exp(slope * mean), lemma.use(self.steps, inner, slope * (value - mean), slope * reach)

        moment = le(op("mean", (self.part - mean) ** 2), growth.spread)
        if not (self._with_range(script) and self.steps.have(script, moment, self.steps.side)):
            return None
        if not self._below(script, slope, bound, by):
            return None
        excess = growth.spread * growth.shape(slope)
        slack = lemmas.TANGENT.use(self.steps, script, excess)
        joined = slack and lemmas.PRODUCT.use(self.steps, script, slope * mean, excess)
        if not (slack and joined):
            return None
        room = growth.spread - self.steps.settled(script.goal, moment.args[0])
        products = (exp(slope * mean), slack), (exp(slope * mean), growth.shape(slope), room), (joined,)
        return script.close(self.steps.combine(script.goal, *products))
