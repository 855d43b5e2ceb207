"""The steps that every proof about chance is made of."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...kernel.abstraction import abstracted
from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...kernel.signs import Signs, algebra_for
from ...logic.chance import AVERAGES, sure_event
from ...logic.indices import canonical
from ...logic.terms import ZERO, Term, add, le, mul, upward
from ...logic.vectors import sides_of
from .. import facts
from ..script import Prove, Script
from .terms import known_means

ORDER = "the mean keeps order"
SIDE_WORK, STEP_WORK, LAST_WORK = 5e4, 3e5, 1.2e6
_ATOMS = ("sym", "exp", "log", "cases")
_KNOWN_TO_OTHERS = ("sum", "least", "greatest", "call", "norm", "dot")


class Provers(NamedTuple):
    """Those that know nothing of chance."""

    charge: Callable[[float], None]
    numbers: Callable[[Goal, float], Proof | None]
    side: Prove
    direct: Callable[[Goal, float], Proof | None]
    whole: Prove


class Steps:
    def __init__(self, others: Provers, side: Prove) -> None:
        self.others, self.side = others, side
        self._pointwise: dict[Goal, Proof | None] = {}
        self.lemmas: dict[Goal, Proof | None] = {}

    def script(self, goal: Goal) -> Script:
        return Script(goal, self.side, self.others.charge)

    def as_numbers(self, goal: Goal, work: float = STEP_WORK) -> Proof | None:
        """With each mean as some number."""
        script = self.script(goal)
        if goal.shows in goal.given:
            return script.finish("assumed", by=self.side)
        script.apply("abstract")
        if not script.goal.is_scalar:
            return None
        # The rule of signs compares each part of a goal with each hypothesis, so it gets only the likely ones.
        for kept, allowed in ((_akin(script.goal), 0.0), (_connected(script.goal), work)):
            attempt = script.copy()
            attempt.apply("keep", kept)
            if proof := self.others.numbers(Goal(attempt.goal.given, attempt.goal.shows), allowed):
                return attempt.close(proof)
        return None

    def plainly(self, goal: Goal, work: float = STEP_WORK) -> Proof | None:
        """With the hypotheses about each index too, and with what other provers know of sums, vectors and functions."""
        script = self.script(goal)
        if not goal.shows.is_scalar:
            facts.saturate(script, eager=False)
        if proof := self.as_numbers(script.goal, work):
            return script.close(proof)
        if not any(part.op in _KNOWN_TO_OTHERS for part in _outside_means(goal.shows)):
            return None
        script = self.script(goal)
        script.apply("keep", [n for n, term in enumerate(goal.given) if not _is_about_outcomes(term)])
        return script.close(self.others.direct(script.goal, work))

    def pointwise(self, goal: Goal) -> Proof | None:
        if goal not in self._pointwise:
            self._pointwise[goal] = self.script(goal).finish("outcome", by=self.plainly)
        return self._pointwise[goal]

    def integrate(self, script: Script, relation: Term, at_an_outcome: Prove | None = None) -> bool:
        """Learn what the means of both sides meet."""

        def premise(goal: Goal) -> Proof | None:
            if at_an_outcome is None or sure_event(goal.shows) is None:
                return self.side(goal)
            return self.script(goal).finish("outcome", by=at_an_outcome)

        return script.apply("fact", ORDER, relation, by=premise)

    def have(self, script: Script, relation: Term, by: Prove) -> bool:
        wanted = canonical(relation)
        return wanted in script.goal.given or script.apply(
            "have", relation, by=lambda goal: by(goal) if goal.shows is wanted else self.side(goal)
        )

    def instantiate(self, script: Script, general: Term, values: list[Term], by: Prove) -> bool:
        """Learn one instance of a lemma. The lemma itself is not kept, since other provers would try it everywhere."""
        instance = general
        for value in values:
            instance = instance.body_at(value)
            instance = instance.args[1] if instance.op == "implies" else instance

        def from_the_lemma(goal: Goal) -> Proof | None:
            inner = self.script(goal)
            if self.have(inner, general, by) and inner.apply(
                "instance", inner.goal.given.index(canonical(general)), *values
            ):
                return inner.finish("assumed", by=self.side)
            return None

        return self.have(script, instance, from_the_lemma)

    def settle(self, script: Script) -> None:
        """Expand the means, and put in the values that the hypotheses give them."""
        self._rewrite_means(script)
        if script.apply("expand_means"):
            script.apply("expand_means")  # means that have moved to the first copy get one spelling only now
        self._rewrite_means(script)

    def settled(self, goal: Goal, term: Term) -> Term:
        """How `settle` would spell it."""
        script = self.script(goal.showing(le(term, ZERO)))
        self.settle(script)
        return script.goal.shows.args[0]

    def _rewrite_means(self, script: Script) -> None:
        for position, term in enumerate(script.goal.given):
            if term.op == "every" and (sides := sides_of(term.args[2])) and sides[0].op in AVERAGES:
                script.apply("rewrite_terms", position)
        done: set[Term] = set()
        while waiting := [(n, mean) for n, mean, _ in known_means(script.goal) if mean not in done]:
            done.add(waiting[0][1])
            script.apply("rewrite", waiting[0][0])

    def combine(self, goal: Goal, *products: tuple[Term, ...], work: float = STEP_WORK) -> Proof | None:
        """The gap is a sum of these products, whose factors are plainly not negative, and of a rest."""
        script, (numbers, abstract) = self.script(goal), abstracted(goal)
        script.apply("abstract")
        terms = [mul(*(abstract(canonical(factor)) for factor in product)) for product in products]
        algebra = algebra_for(numbers)
        rest = algebra.normal(numbers.gap - add(*terms))
        slacks = (h.args[1] - h.args[0] for h in map(upward, numbers.given[::-1]) if h.op in ("le", "lt"))
        if rest is not ZERO:
            rest = next((each for each in slacks if each.free >= rest.free and algebra.is_zero(rest - each)), rest)
        return script.finish("summands", rest, *terms, by=lambda part: self.as_numbers(part, work))

    def check(self, script: Script, relation: Term) -> bool:
        """Whether it can be had. What is plain is not added, since each hypothesis makes a goal harder to sample."""
        return Signs(script.goal).knows(relation) or self.have(script, relation, self.side)


def _akin(goal: Goal) -> list[int]:
    """The hypotheses that have no variable and no function that the conclusion lacks."""
    parts = set(goal.shows.walk())
    return [n for n, term in enumerate(goal.given) if parts.issuperset(t for t in term.walk() if t.op in _ATOMS)]


def _connected(goal: Goal) -> list[int]:
    names = facts.linked_names(goal.shows, goal.given, most_links=4)
    telling = (n for n, term in enumerate(goal.given) if len(set(term.args)) > 1)
    return [n for n in telling if goal.given[n].free & names or not goal.shows.free]


def _outside_means(term: Term) -> list[Term]:
    return [] if term.op in AVERAGES else [term, *(part for arg in term.args for part in _outside_means(arg))]


def _is_about_outcomes(hypothesis: Term) -> bool:
    return any(part.op == "violation" for part in hypothesis.walk())
