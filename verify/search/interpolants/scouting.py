"""Where a claim about a method fails in the worst case, and a witness from there."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from ...exact.algebra import Rejected
from ...kernel.methods.timeline import world_of
from ...logic.classes import Variable
from ...logic.indices import lower_bounds
from ...logic.methods import is_draw
from ...logic.statement import Statement
from ...logic.terms import ONE, Term, num, op
from ...logic.types import ClaimError
from ...numeric.lazy import work_so_far
from ..horizon import require_few_steps
from ..ledger import Finding, Ledger
from ..parameters import Point, typical_points
from ..worst.ratio import worst_ratio
from ..worst.values import checked, conditions_of
from .witnesses import witness_at

_POINTS, _LEADERS, _MOST_STEPS = 9, 2, 50
_NEAR, _FAR = (0, 1, 2, 4), (7, 11, 16, 23)  # steps beyond the least count
_MOVES = tuple(map(Fraction, ("1/4", "4", "2/3", "3/2", "19/20", "21/20")))
_SOLVING = 3  # allowances. Where many constraints bind, a program takes far more than its share.
_SLIGHTLY = 1 + 2e-6
_PLAINLY = 1.001  # far past the solver's error
_STIFFNESS = 64  # of a function that must be differentiable, and has no constant of smoothness


def counterexample(ledger: Ledger, allowance: float) -> Finding | None:
    """None for a claim that is outside the model of methods."""
    if ledger.statement.endless:  # an interpolant is not shown to meet such hypotheses
        return None
    with contextlib.suppress(Rejected, ClaimError):
        return _Scout(ledger, allowance).search()
    return None


def within_reach(world: Statement) -> Statement:
    """A narrower claim that has interpolants: with no noise, one function for all draws, and finite functions."""
    random = {name: each.step for name, each in world.sequences.items() if is_draw(each.step)}
    variables = {name: _narrower(variable) for name, variable in world.variables.items()}
    for step in (step for step in random.values() if step.name == "bounded" and step.args[2].op == "call"):
        if (name := step.args[2].args[0].name) in variables and "lipschitz" not in variables[name].parameters:
            bound = {"lipschitz": op("sqrt", step.args[3])} if step.args[3].is_scalar else {}
            variables[name] = replace(variables[name], parameters=variables[name].parameters | bound)
    indices = {name for name, step in random.items() if step.op == "uniform"}

    def calm(term: Term) -> Term:
        if is_draw(term):
            return term if term.op == "uniform" else term.args[2]
        if term.op == "at" and term.type.kind == "function" and indices & term.args[0].free:
            return term.with_args((ONE,))
        return term.args[0] if term.op == "mean" else term

    narrower = replace(world, variables=variables).map(lambda term: term.rewrite(calm))
    return replace(narrower, sequences={n: each for n, each in narrower.sequences.items() if not is_draw(each.step)})


def _narrower(variable: Variable) -> Variable:
    if variable.kind not in ("function", "family"):
        return variable
    stiff = {} if "nonsmooth" in variable.flags else {"smooth": num(_STIFFNESS)}
    flags = tuple(flag for flag in variable.flags if flag != "extended")
    return replace(variable, parameters=stiff | variable.parameters, flags=flags)


class _Scout:
    def __init__(self, ledger: Ledger, allowance: float) -> None:
        self.ledger, self.until = ledger, ledger.work + allowance
        self.world = within_reach(world_of(ledger.statement))
        require_few_steps(self.world)
        self.given = tuple(term for term in conditions_of(self.world) if term.is_scalar)
        self.lows = lower_bounds(self.given, sorted(self.world.counters))
        self.ratios: dict[tuple, float] = {}
        self.failures = 0  # to build a witness

    def search(self) -> Finding | None:
        solving_until = work_so_far() + _SOLVING * (self.until - self.ledger.work)
        for point in self._settings():
            if self.ledger.work > self.until or work_so_far() > solving_until or self.failures > 5:
                break
            ratio = self._ratio(point)
            if ratio > _SLIGHTLY or (math.isnan(ratio) and len(self.ratios) <= 4):
                if (finding := witness_at(self.ledger, self.world, point)) is not None:
                    return finding
                self.failures += 1
        return None

    def _settings(self) -> Iterator[Point]:
        """Few steps first. Then the tightest parameters are moved about, and followed for more steps."""
        each = (self._after(point, 0) for point in typical_points(self.world, self.given, 60))
        points = list({_key(point): point for point in each}.values())
        points = (
            points[:2] + points[5:][:: max(1, len(points[5:]) // _POINTS)][:_POINTS]
            if len(points) > _POINTS
            else points
        )
        for steps in _NEAR if self.lows else _NEAR[:1]:
            yield from self._new(self._after(point, steps) for point in points)
            if all(map(math.isnan, self.ratios.values())):
                return
        leaders = sorted(map(dict, self.ratios), key=lambda point: -self._known(point))
        best = leaders[0] if leaders else {}
        for move in _MOVES:
            for name in (name for name in best if self.world.variables[name].kind == "real"):
                yield from self._new([moved := best | {name: best[name] * move}])
                best = moved if self._known(moved) > self._known(best) + 1e-5 else best
        rising = sorted((self._after(point, _NEAR[-1]) for point in points), key=lambda point: -self._known(point))
        for steps in _FAR if self.lows else ():
            yield from self._new(self._after(point, steps) for point in rising[:_LEADERS])

    def _after(self, point: Point, steps: int) -> Point:
        return point | {name: Fraction(low + steps) for name, low in self.lows.items() if name in point}

    def _new(self, points: Iterable[Point]) -> Iterator[Point]:
        points = (point for point in points if all(point.get(name, 0) <= _MOST_STEPS for name in self.world.counters))
        return (
            point for point in points if _key(point) not in self.ratios and all(checked(self.world, point).values())
        )

    def _known(self, point: Point) -> float:
        ratio = self.ratios.get(_key(point), math.nan)
        return -math.inf if math.isnan(ratio) else ratio

    def _ratio(self, point: Point) -> float:
        """NaN if there is none, as when the right side is 0."""
        steps = max((int(point[name]) for name in self.lows if name in point), default=0)
        self.ledger.other_work += 1e4 + 300 * steps**2
        try:
            worst = worst_ratio(self.world, point)
            self.ratios[_key(point)] = worst.ratio
            if _PLAINLY < worst.ratio < math.inf and not worst.relaxed:
                self.ledger.worst_case = max(self.ledger.worst_case, worst.ratio)
        except Rejected:
            self.ratios[_key(point)] = math.nan
        return self.ratios[_key(point)]


def _key(point: Point) -> tuple:
    return tuple(sorted(point.items()))
