"""The order in which plans and degrees are tried, and how a claim is split into cases."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...exact.algebra import Rejected, require
from ...exact.arithmetic import OutOfWork
from ...kernel.certificate import Certificate
from ...kernel.goals import Goal
from ...kernel.methods.certificate import Argument, check_argument, check_arguments
from ...kernel.methods.conditions import Conditions, Plan
from ...kernel.methods.relations import links_of
from ...kernel.methods.timeline import Timeline, world_of
from ...kernel.scope import restricted, up_to
from ...kernel.signs import algebra_for
from ...logic.indices import lower_bounds
from ...logic.statement import Statement
from ...logic.terms import Term, eq, ge, le, lt, num, to_tree, upward
from ...search.horizon import require_few_steps
from ...search.parameters import Point, typical_points
from ...search.worst.ratio import worst_ratio
from ..prover import Prover
from .attempts import EFFORTS, Attempt
from .plans import Explorer, Sketch, alignments, count_of
from .systems import Ansatz

_SIDE_WORK = 3e5
_MOST_STEPS = 10  # of a partial proof
_DEEPEST_SPLIT = 3
_HIGHEST_DEGREE = 3  # in the clock


class MethodProver:
    def __init__(self, statement: Statement, allowance: float) -> None:
        self.statement, self.world, self.allowance = statement, world_of(statement), allowance
        require_few_steps(self.world)
        self.links = links_of(self.world)
        self.work, self.numbers = 0.0, Prover()
        self._ratios: dict[frozenset, float] = {}

    def charge(self, work: float) -> None:
        self.work += work
        if self.work + self.numbers.work > self.allowance:
            raise OutOfWork

    def whole(self) -> Certificate | None:
        return self._whole

    @cached_property
    def _whole(self) -> Certificate | None:
        with contextlib.suppress(OutOfWork, Rejected):
            return self.certificate(self.statement, self.arguments(()))
        return None

    def first_steps(self, allowance: float) -> tuple[str, Certificate] | None:
        """For each small count of steps, as far as the work goes. Also the scope of that proof."""
        self.allowance = self.work + self.numbers.work + allowance
        counts = {count_of(self.world, link) for link in self.links} - {None}
        if len(counts) != 1 or (count := counts.pop()) is None or not count.is_integer:
            return None
        low = lower_bounds(self.world.hypotheses, [count.name]).get(count.name)
        arguments, proved = list[Argument](), list[int]()
        with contextlib.suppress(OutOfWork, Rejected):
            for steps in range(low, _MOST_STEPS + 1) if low is not None and low >= 0 else ():
                arguments += self.arguments((eq(count, steps),))
                proved.append(steps)
        if len(proved) < 2:
            return None
        with contextlib.suppress(Rejected):
            scope = up_to(count.name, proved[-1])
            return scope, self.certificate(restricted(self.statement, scope), arguments)
        return None

    def arguments(self, case: tuple[Term, ...]) -> list[Argument]:
        with np.errstate(all="ignore"):  # a sample that overflows only spoils a guess
            return [each for number in range(len(self.links)) for each in self._cover(number, case, _DEEPEST_SPLIT)]

    def certificate(self, statement: Statement, arguments: list[Argument]) -> Certificate:
        proofs = [self.numbers.prove(goal, _SIDE_WORK) for goal in check_arguments(statement, arguments).goals]
        require(None not in proofs, "a side condition was not proved")
        return {"outline": None, "proofs": list(filter(None, proofs)), "arguments": arguments}

    # Cases.

    def _cover(self, number: int, case: tuple[Term, ...], depth: int) -> list[Argument]:
        """Raises `Rejected` if there is no proof. A case that seems empty gets none, and the kernel asks why."""
        plan = Plan(self.links[number], case)
        given = tuple(term for term in Conditions(self.world, plan).given if term.is_scalar)
        if not (points := typical_points(self.world, given)):
            return []
        if depth and (branches := self._branches(plan, given)):
            return [argument for branch in branches for argument in self._cover(number, (*case, branch), depth - 1)]
        for argument, early in self._candidates(number, plan, given, self._tightest(points[:5])):
            with contextlib.suppress(Rejected):
                arguments = self._settled(argument, case, given, depth)
                return arguments + [more for each in early for more in self._cover(number, (*case, each), depth)]
        raise Rejected("no invariant was found")

    def _tightest(self, points: list[Point]) -> Point:
        """Where a bound is slack, a plan may seem to work that does so nowhere else."""
        counts = {name: low + 4 for name, low in lower_bounds(self.world.hypotheses, self.world.counters).items()}

        def ratio(point: Point) -> float:
            self.charge(1e4)
            values = point | {name: Fraction(count) for name, count in counts.items()}
            if (key := frozenset(values.items())) not in self._ratios:
                self._ratios[key] = 0
                with contextlib.suppress(Rejected):
                    self._ratios[key] = round(worst_ratio(self.statement, values).ratio, 1)
            return self._ratios[key]

        has_a_choice = sum(self.world.variables[name].kind == "real" for name in points[0]) > 1
        return max(points, key=ratio) if has_a_choice and counts else points[0]

    def _branches(self, plan: Plan, given: tuple[Term, ...]) -> list[Term]:
        """The two sides of the first maximum, minimum or absolute value that the hypotheses do not settle."""
        conditions, algebra = Conditions(self.world, plan), algebra_for(Goal(given, eq(0, 0)))
        timeline = Timeline(self.world, conditions.values)
        terms = [plan.link, *(part for name in self.world.sequences for part in self.world.parts_of(name))]
        for part in (part for term in terms for part in timeline.local(term).walk()):
            if part.op in ("max", "min", "abs") and part.is_scalar and part.free <= self.world.variables.keys():
                normal = algebra.normal(part)
                if any(inner.op == part.op for inner in normal.walk()) and len(part.args) <= 2:
                    left, right = map(algebra.normal, (*part.args, num(0))[:2])
                    return [le(left, right), le(right, left)]
        return []

    def _settled(
        self, argument: Argument, case: tuple[Term, ...], given: tuple[Term, ...], depth: int
    ) -> list[Argument]:
        """If its side conditions fail only on the edge of a hypothesis, that edge is a case of its own."""
        if self._holds(argument):
            return [argument]
        edges = [
            r for r in map(upward, given) if r.op == "le" and not any(side.is_integer and side.free for side in r.args)
        ]
        for count in (1, 2) if depth else ():
            for chosen in itertools.combinations(edges, count):
                inside = argument | {"case": [*argument["case"], *(to_tree(lt(*edge.args)) for edge in chosen)]}
                if self._holds(inside):
                    rest = (self._cover(argument["link"], (*case, eq(*edge.args)), depth - 1) for edge in chosen)
                    return [inside, *itertools.chain(*rest)]
        raise Rejected("a side condition was not proved")

    def _holds(self, argument: Argument) -> bool:
        self.charge(2e4)
        for goal in check_argument(self.statement, argument).goals:
            if self.numbers.prove(goal, _SIDE_WORK) is None:
                return False
        return True

    # Plans.

    def _candidates(
        self, number: int, plan: Plan, given: tuple[Term, ...], point: Point
    ) -> Iterator[tuple[Argument, list[Term]]]:
        """Each with the small counts that it leaves out. Every plan gets a cheap try before any gets a dear one."""
        waiting = []
        for attempt, early in self._attempts(plan, given, point):
            if attempt.is_promising():
                waiting.append((attempt, early))
                yield from ((argument, early) for argument in attempt.arguments(number, 0))
        for effort in range(1, EFFORTS):
            for attempt, early in waiting:
                yield from ((argument, early) for argument in attempt.arguments(number, effort))

    def _attempts(self, plan: Plan, given: tuple[Term, ...], point: Point) -> Iterator[tuple[Attempt, list[Term]]]:
        link = Timeline(self.world, Conditions(self.world, plan).values).local(plan.link)
        if (count := count_of(self.world, link)) is None:
            yield Attempt(self.world, plan, Ansatz(), point, self.charge), []
            return
        low = lower_bounds(given, [count.name]).get(count.name) if count.is_integer else 0
        require(low is not None, "the count of steps has no least value")
        for sketch in self._sketches(plan, count, point):
            induction = sketch.induction
            first = induction.start + induction.ahead
            early = [eq(count, n) for n in range(low or 0, first)]
            own = Plan(plan.link, (*plan.case, *[ge(count, first)] * bool(early)), induction)
            yield Attempt(self.world, own, sketch.ansatz(_HIGHEST_DEGREE), point, self.charge), early

    def _sketches(self, plan: Plan, count: Term, point: Point) -> Iterator[Sketch]:
        for ahead in alignments(plan.link, count):
            self.charge(3e4)
            with contextlib.suppress(Rejected):
                yield from Explorer(self.world, plan, count, ahead, point).sketches()
