"""From a claim and a plan to the conditions that prove it. Each says that one form is not negative.

With an invariant V there are three: V ≤ 0 at the start; V ≤ 0 after a step, if it was so before; and the conclusion,
if V ≤ 0. Without one there is only the conclusion. The plan is untrusted: a wrong one leaves a false condition.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

from ...exact.algebra import Rejected, require
from ...exact.gram import Linear
from ...logic.classes import constraints
from ...logic.indices import canonical
from ...logic.statement import Statement
from ...logic.terms import Term, conjuncts, ge, le, num
from .coefficients import Symbolic
from .facts import Fact, Knowledge
from .flows import Motion
from .hypotheses import Hypotheses, pure_hypotheses
from .model import Carried, Model
from .relations import slack_to_show
from .timeline import Timeline, clock_of

INVARIANT = "the invariant"


@dataclass(frozen=True)
class Induction:
    """On the clock, from `start` to `count` − `ahead`. If the count is a real number, it is the time of a flow."""

    count: Term
    ahead: int = 0
    start: int = 0
    carried: tuple[Carried, ...] = ()
    lemmas: tuple[Term, ...] = ()  # relations between numbers, which the induction proves too
    asked: tuple[Term, ...] = ()  # terms at whose points the facts are wanted


@dataclass(frozen=True)
class Plan:
    link: Term  # of the conclusion
    case: tuple[Term, ...] = ()  # further hypotheses about numbers
    induction: Induction | None = None


@dataclass
class Condition:
    """`target`, less the invariant V if V is due `after`, is to be shown not negative."""

    name: str
    model: Model
    hypotheses: Hypotheses
    target: Linear = field(default_factory=Linear)
    after: Callable[[Term], Linear] | None = None  # V, where it is to be shown that V ≤ 0
    before: Callable[[Term], Linear] | None = None  # V, where that is known
    motion: Motion | None = None
    finite: list[tuple[int]] = field(default_factory=list)  # values that are only taken to be finite

    @property
    def numbers(self) -> Symbolic:
        assert isinstance(self.model.numbers, Symbolic)
        return self.model.numbers

    @cached_property
    def facts(self) -> list[Fact]:
        knowledge = Knowledge(self.model, self.hypotheses)
        return [*knowledge.facts(), *(self.motion.facts() if self.motion else ())]

    def with_invariant(self, invariant: Term) -> tuple[Linear, list[Fact]]:
        """The target and the facts. In continuous time any multiple of V may bound V′, by Grönwall's lemma."""
        target = self.target - self.after(invariant) if self.after else self.target
        known = [] if self.before is None else [-self.before(invariant)]
        return target, [*(Fact(INVARIANT, (), partial(Linear, v), self.motion is not None) for v in known), *self.facts]


class Conditions:
    def __init__(self, world: Statement, plan: Plan) -> None:
        self.world, self.plan, self.induction = world, plan, plan.induction
        timeline = Timeline(world, {})
        require(all(term.is_scalar and timeline.is_pure(term) for term in plan.case), "a case is not about numbers")
        of_classes = (relation for variable in world.variables.values() for relation in constraints(variable))
        self.given = [*pure_hypotheses((*world.hypotheses, *of_classes), timeline.is_pure), *plan.case]
        count = None if self.induction is None else self.induction.count
        self.values = _solved(world, self.given, count)
        if count is not None:
            is_a_variable = count.op == "sym" and count.name in world.variables and count.type.is_number
            require(is_a_variable, "an induction is on no variable")
            self.clock = clock_of(world, not count.is_integer)

    def all(self) -> list[Condition]:
        if self.induction is None:
            return [self.conclusion(self.begin("the claim", Timeline(self.world, self.values), self.given))]
        return [self.base(self.induction), self.step(self.induction), self.end(self.induction)]

    def begin(self, name: str, timeline: Timeline, given: Iterable[Term], carried: Mapping | None = None) -> Condition:
        model = Model(Symbolic(timeline, map(timeline.local, given)), carried)
        return Condition(name, model, Hypotheses(model), finite=model.assume_finite(timeline.local(self.plan.link)))

    def conclusion(self, condition: Condition) -> Condition:
        model = condition.model
        condition.target = slack_to_show(model, model.timeline.local(self.plan.link))
        for symbol in condition.finite:
            require(symbol in condition.target, "a value that may be infinite cancels")
            model.numbers.need_sign(condition.target[symbol], "gt")
        return condition

    def timeline(self, induction: Induction, at_the_end: bool, is_carried: Callable[[Term], bool]) -> Timeline:
        values = self.values
        if at_the_end:
            last = {induction.count.name: self.clock + induction.ahead}
            values = {name: value.substitute(last) for name, value in values.items()} | last
        return Timeline(self.world, values, self.clock, induction.start, is_carried)

    def assumed(self, induction: Induction, at_the_end: bool) -> list[Term]:
        """Of numbers, at any value of the clock that the induction reaches."""
        within = le(self.clock + 1, induction.count - induction.ahead)
        stepping = self.clock.is_integer and not at_the_end
        return [*self.given, ge(self.clock, induction.start), *induction.lemmas, *[within] * stepping]

    def _moving(self, name: str, induction: Induction, at_the_end: bool) -> Condition:
        carried: dict[Term, Carried] = {}
        timeline = self.timeline(induction, at_the_end, lambda term: canonical(term) in carried)
        for each in induction.carried:
            term, share = timeline.local(each.term), timeline.local(each.share)
            require(timeline.moves(term) and timeline.is_pure(share), "a carried term does not move")
            carried[canonical(term)] = Carried(term, share, each.inside)
        condition = self.begin(name, timeline, self.assumed(induction, at_the_end), carried)
        condition.before = self._evaluator(condition.model, self.clock)
        for term in (*(each.term for each in induction.carried), *induction.asked):
            condition.model(timeline.local(term))
        return condition

    def _evaluator(self, model: Model, clock: Term) -> Callable[[Term], Linear]:
        return lambda term: model(model.timeline.local(term.substitute({self.clock.name: clock})))

    def _establish(self, condition: Condition, induction: Induction, clock: Term) -> Condition:
        """At this value of the clock, all that the induction takes as given."""
        model, evaluate = condition.model, self._evaluator(condition.model, clock)
        for term, _, inside in induction.carried:
            point, there = evaluate(term), model.timeline.local(term.substitute({self.clock.name: clock}))
            for name in inside:
                model.oracles.sample(model.oracles.graph(self.world.symbol(name)), there, point)
        for lemma in induction.lemmas:
            model.numbers.need(model.timeline.local(lemma.substitute({self.clock.name: clock})))
        for term in induction.asked:
            evaluate(term)
        condition.after = evaluate
        return condition

    def base(self, induction: Induction) -> Condition:
        condition = self.begin("the start", Timeline(self.world, self.values), self.given)
        condition.numbers.need(ge(induction.count - induction.ahead, induction.start))
        return self._establish(condition, induction, num(induction.start))

    def step(self, induction: Induction) -> Condition:
        condition = self._moving("the step", induction, at_the_end=False)
        if self.clock.is_integer:
            return self._establish(condition, induction, self.clock + 1)
        if induction.carried or induction.lemmas or induction.ahead or induction.start:
            raise Rejected("a flow starts at 0, and carries nothing")
        before, motion = self._evaluator(condition.model, self.clock), Motion(condition.model, self.clock)
        condition.after, condition.motion = (lambda term: motion.derivative(before(term))), motion
        return condition

    def end(self, induction: Induction) -> Condition:
        return self.conclusion(self._moving("the conclusion", induction, at_the_end=True))


def _solved(world: Statement, given: list[Term], count: Term | None) -> dict[str, Term]:
    """The variables that an equation gives in terms of others."""
    values: dict[str, Term] = {}
    for equation in (part for term in given for part in conjuncts(term) if part.op == "eq" and part.is_scalar):
        for name, value in (equation.substitute(values).args, equation.substitute(values).args[::-1]):
            is_free = name.op == "sym" and name is not count and name.name not in value.free
            if is_free and world.variables[name.name].is_number and (value.is_integer or not name.is_integer):
                values = {other: term.substitute({name.name: value}) for other, term in values.items()}
                values[name.name] = value
                break
    return values
