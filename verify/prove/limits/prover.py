"""Give each limit, integral, series and extremum of a goal a value or a bound, and leave the rest to other provers."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from ...exact.algebra import Rejected
from ...exact.asymptotics.expander import LENGTHS
from ...exact.asymptotics.scales import Unsettled
from ...exact.calculus import derivative
from ...kernel import rules
from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...kernel.signs import algebra_for
from ...logic.analysis import ANALYTIC, EXTREMA, LIMITS, closed, in_range, is_infinite, limit
from ...logic.indices import canonical, tidy
from ...logic.terms import ONE, ZERO, Term, conjuncts, eq, negation, upward
from ...logic.types import REAL
from ..moves import Move
from ..script import Prove, Script
from .roots import kinks, roots
from .totals import Total, Wanted, wanted_of

_STEP_WORK, _LAST_WORK, _DEEPEST = 6e5, 1.5e6, 4


def is_analytic(goal: Goal) -> bool:
    return any(part.op in ANALYTIC for part in goal.shows.walk())


class LimitProver:
    def __init__(self, script: Callable[[Goal], Script], numbers: Callable[[Goal, float], Proof | None], others: Prove):
        self._script, self._numbers, self._others = script, numbers, others
        self._known: dict[Goal, Proof | None] = {}
        self._open_signs: list[tuple[Term, ...]] = []
        self._depth = 0

    def prove(self, goal: Goal) -> Proof | None:
        if goal not in self._known and self._depth <= _DEEPEST:
            self._known[goal] = None
            self._depth += 1
            try:
                proof = self._converges(goal) if goal.shows.op == "converges" else self._relation(goal)
                self._known[goal] = proof or (self._by_cases(goal) if self._depth == 1 else None)
            finally:
                self._depth -= 1
        return self._known.get(goal)

    def _side(self, goal: Goal, work: float = _STEP_WORK) -> Proof | None:
        if is_analytic(goal):
            return self.prove(goal)
        script = self._script(goal)
        if goal.shows.op == "forall":
            return script.finish("arbitrary", by=self._side)
        if not goal.shows.is_scalar:
            script.apply("keep", [n for n, term in enumerate(goal.given) if not is_analytic(goal.showing(term))])
            return script.close(self._others(script.goal))
        script.apply("keep", [n for n, term in enumerate(goal.given) if term.is_scalar])
        with contextlib.suppress(Rejected):  # floats may overflow, and make an identity look false
            if goal.shows.op == "eq" and algebra_for(script.goal).is_zero(goal.shows.args[0] - goal.shows.args[1]):
                script.apply("normalize", False)
        proof = script.close(self._numbers(Goal(script.goal.given, script.goal.shows), work))
        has_more = any(not term.is_scalar and not is_analytic(goal.showing(term)) for term in goal.given)
        return proof or (self._others(goal) if has_more else None)

    def _converges(self, goal: Goal) -> Proof | None:
        script, (term,) = self._script(goal), goal.shows.args
        if term in goal.known_terms:
            return script.finish("assumed", by=self._side)
        for attempt in self._existence(script, term):
            return attempt.finish("assumed", by=self._side)
        return None

    def _existence(self, script: Script, term: Term) -> Iterator[Script]:
        if term.op in ("int", "series"):
            for length in LENGTHS[:3]:
                attempt = script.copy()
                by_limit = self._irregular_ends(script.goal, term, term.args[-1], term.bound)
                if self._with_signs(attempt, "integrable", term, by_limit, length):
                    yield attempt
        if term.op in EXTREMA and (attempt := script.copy()).apply("compact", term, by=self._side):
            yield attempt
        yield from self._values(script, term)
        if term.op == "series":
            yield from self._dominated(script, term)

    def _dominated(self, script: Script, term: Term) -> Iterator[Script]:
        """By what is left when each term of a sequence gives way to a bound on it, and each wave to 1."""
        bounds = {
            part.name: relation.args[1]
            for hypothesis in script.goal.given
            if hypothesis.op == "every"
            for relation in map(upward, conjuncts(hypothesis.args[2]))
            if relation.op in ("le", "lt") and hypothesis.name not in relation.args[1].free
            for part in relation.args[0].walk()
            if part.op == "at"
        }
        plain = term.rewrite(lambda t: bounds.get(t.name, t) if t.op == "at" else ONE if t.op in ("sin", "cos") else t)
        total = Total(script.goal, plain)
        for steps in (
            (*total.values(), *([step] for step in total.bounds(Wanted("abs", ZERO)))) if plain is not term else ()
        ):
            if len(steps) == 1:
                yield from self._after(script, term, [("fundamental", [steps[0][1][0], "abs"])])

    def _relation(self, goal: Goal) -> Proof | None:
        script = self._script(goal)
        if goal.shows.op in ("and", "every", "forall"):
            return script.finish("parts" if goal.shows.op == "and" else "arbitrary", by=self._side)
        if not goal.shows.free and (proof := script.finish("compute", by=self._side)):
            return proof
        # That a term is finite comes to a sign, once it is known to have a value.
        is_a_sign = goal.shows.op in ("ne", "gt") and script.apply("abstract") and script.goal.is_scalar
        if is_a_sign and (proof := self._numbers(Goal(script.goal.given, script.goal.shows), 0)):
            return script.close(proof)
        script = self._script(goal)
        script.apply("defined")
        terms = [t for t in goal.shows.walk() if t.op in ANALYTIC and t.free <= goal.names]
        if proof := self._each(script, terms, 0):
            return proof
        return self._script(goal).finish("parts", by=self._side) if goal.shows.op == "eq" else None

    def _each(self, script: Script, terms: list[Term], cuts: int) -> Proof | None:
        """The inner terms come first."""
        if not terms:
            return self._finish(script)
        term, *rest = terms
        for attempt in self._values(script, term):
            values = [h.args[1] for h in attempt.goal.given if h.op == "eq" and h.args[0] is term]
            is_exact = any(all(part.op not in ("series", "int") for part in value.walk()) for value in values)
            if (proof := self._each(attempt, rest, cuts)) or is_exact:
                return proof
        if term.op not in ("int", "series"):
            return None
        total = Total(script.goal, term)
        if wanted := wanted_of(self._rewritten(script).goal, term):
            for step in total.bounds(wanted):
                for attempt in self._after(script, term, [step]):
                    if proof := self._each(attempt, rest, cuts):
                        return proof
        for start in (term.args[0] - 1, term.args[0]) if term.op == "series" and wanted else ():
            attempt = script.copy()
            if attempt.apply("fact", "the integral test", term, tidy(start), by=self._side):
                areas = [part for part in attempt.goal.given[-3].args if part.op == "int"]
                if proof := self._each(attempt, areas + rest, cuts + 1):
                    return proof
        for point in total.cuts() if cuts < 1 + (term.op == "int") else ():
            attempt = script.copy()
            if attempt.apply("cut", term, point, by=self._side):
                parts = [part for part in attempt.goal.given[-1].args[1].args if part.op == term.op]
                if proof := self._each(attempt, parts + rest, cuts + 1):
                    return proof
        return None

    def _rewritten(self, script: Script) -> Script:
        """With its value for each term that has one."""
        script = script.copy()
        for _ in range(12):
            given, present = script.goal.given, set(script.goal.shows.walk())
            equations = [n for n, h in enumerate(given) if h.op == "eq" and h.args[0].op in ANALYTIC]
            equations = [n for n in equations if given[n].args[0] in present - set(given[n].args[1].walk())]
            if not any(script.apply("rewrite", n) for n in equations):
                break
        return script

    def _finish(self, script: Script) -> Proof | None:
        script = script.copy()
        pending = {t for h in script.goal.given if h.op != "converges" for t in h.walk() if t.op in LIMITS}
        for term in sorted(pending, key=repr):
            if not any(h.op == "eq" and h.args[0] is term for h in script.goal.given):
                self._limit(script, term)
        script = self._rewritten(script)
        if not is_analytic(script.goal):
            return script.close(self._side(script.goal, _LAST_WORK))
        script.apply("multiply_out")
        return script.close(self._numbers(script.goal, _LAST_WORK)) if script.goal.is_scalar else None

    def _values(self, script: Script, term: Term) -> Iterator[Script]:
        if term.op in LIMITS:
            attempt = script.copy()
            yield from [attempt] * self._limit(attempt, term)
        elif term.op in EXTREMA:
            yield from self._extrema(script, term)
        else:
            for steps in Total(script.goal, term).values():
                yield from self._after(script, term, steps)

    def _after(self, script: Script, term: Term, steps: list[Move]) -> Iterator[Script]:
        attempt = script.copy()
        for rule, args in steps:
            if rule == "fundamental":
                potential, sense, *weighted = args
                by_limit = self._irregular_ends(attempt.goal, term, potential.args[-1], potential.bound)
                args = [term, potential, sense, by_limit, *weighted]
            if not attempt.apply(rule, *args, by=self._side):
                return
        yield attempt

    def _irregular_ends(self, goal: Goal, term: Term, body: Term, x: Term) -> list[bool]:
        def is_irregular(end: Term) -> bool:
            with contextlib.suppress(Rejected):
                return not all(map(self._side, goal.domain(body.substitute({x.name: end}))))
            return True

        return [term.op == "int" and not is_infinite(end) and is_irregular(end) for end in term.args[:2]]

    # Limits.

    def _limit(self, script: Script, term: Term) -> bool:
        return any(self._with_signs(script, "expand_limit", term, length) for length in LENGTHS)

    def _unsettled(self, script: Script, rule: str, *args: Any) -> tuple[Term, ...] | None:
        """What the rule needs to know. None if it cannot apply, whatever is known."""
        script.charge(6000 * args[-1])
        try:
            rules.apply(script.goal, rule, list(args))
        except Unsettled as error:
            return error.options or None
        except Rejected:
            return None
        return ()

    def _with_signs(self, script: Script, rule: str, *args: Any) -> bool:
        """Apply a rule that expands, after proving each sign that it asks for."""
        for _ in range(8):
            options = self._unsettled(script, rule, *args)
            if not options:
                return options is not None and script.apply(rule, *args, by=self._side)
            if not any(script.apply("have", option, by=self._side) for option in options):
                self._open_signs += [options] * (len(options) == 2)
                break
        return False

    def _by_cases(self, goal: Goal) -> Proof | None:
        """Where a sign is open, the constant is positive, or negative, or else 0 and a variable can be solved for."""
        options = next((each for each in self._open_signs if each[0].free <= goal.names and each[0].is_scalar), None)
        self._open_signs = []
        if options is None or any(option in goal.given or negation(option) in goal.given for option in options):
            return None
        script, value = self._script(goal), options[0].args[0]
        for option in options:
            if not (
                script.apply("have", negation(option), by=self._side) or script.apply("split", option, by=self._side)
            ):
                return None
        for name in sorted(value.free):
            for root in roots(goal, value, goal.symbol(name)):
                attempt, equation = script.copy(), eq(goal.symbol(name), root)
                if attempt.apply("have", equation, by=self._side):
                    attempt.apply("rewrite", attempt.goal.given.index(canonical(equation)))
                    return attempt.close(self._side(attempt.goal))
        return None

    # Extrema.

    def _extrema(self, script: Script, term: Term) -> Iterator[Script]:
        goal = script.goal
        x = goal.new_symbol("point", REAL, term)
        body, inside, points = term.body_at(x), goal.assuming(in_range(term, x)), list[Term]()
        with contextlib.suppress(Rejected):
            points += roots(inside, derivative(body, x.name), x)
        points += kinks(inside, body, x)
        ends = [closed(end) for end in term.args[:2] if not is_infinite(end)]
        points += [end for end in term.args[:2] if end in ends]
        inner = (
            (ends[0] + ends[1]) / 2
            if len(ends) == 2
            else ZERO
            if not ends
            else ends[0] + (1 if is_infinite(term.args[1]) else -1)
        )
        for point in dict.fromkeys(points):
            with contextlib.suppress(Rejected):
                attempt, value = script.copy(), algebra_for(goal).normal(term.body_at(point))
                if attempt.apply("extremum", term, value, point, by=self._side):
                    yield attempt
        for end in (n for n in (0, 1) if term.args[n] not in ends):
            attempt = script.copy()
            toward = canonical(limit(term.bound, closed(term.args[end]), term.args[2], -1 if end else 1))
            if self._limit(attempt, toward):
                value = attempt.goal.given[-1].args[1]
                if attempt.apply("extremum", term, value, inner, by=self._side) and attempt.apply(
                    "approached", term, end, by=self._side
                ):
                    yield attempt
        wanted = wanted_of(goal, term)
        bounds = [wanted.bound] if wanted and wanted.sense == ("ge" if term.op == "inf" else "le") else []
        for bound, point in itertools.product((*bounds, ZERO), dict.fromkeys((*points, inner))):
            if (attempt := script.copy()).apply("extremum", term, bound, point, by=self._side):
                yield attempt
