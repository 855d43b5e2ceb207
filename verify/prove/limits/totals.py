"""Proposals for an integral or a series: its value, or a potential that bounds it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...exact.algebra import Algebra, Rejected
from ...exact.asymptotics.totals import primitive
from ...exact.calculus import derivative
from ...kernel.analysis import expander_for
from ...kernel.facts import FACTS
from ...kernel.goals import Goal
from ...kernel.signs import Signs, algebra_for
from ...logic.analysis import in_range, is_infinite
from ...logic.indices import canonical, constant
from ...logic.terms import ONE, ZERO, Term, ge, mul, num, op, sym, upward
from ..moves import Move
from .ansatz import Ansatz
from .roots import kinks


class Wanted(NamedTuple):
    """What the goal asks of a term: that it, or with the `sense` "abs" its size, compares so with the bound."""

    sense: str
    bound: Term


def wanted_of(goal: Goal, term: Term) -> Wanted | None:
    if upward(goal.shows).op not in ("le", "lt"):
        return None
    value, is_a_size = sym("#total"), op("abs", term) in set(goal.gap.walk())
    gap = goal.gap.replace(op("abs", term) if is_a_size else term, value)
    with contextlib.suppress(Rejected):
        slope = algebra_for(goal).normal(derivative(gap, value.name))
        if value.name not in slope.free:
            bound = gap.substitute({value.name: ZERO})
            sense = "ge" if Signs(goal).knows(ge(slope, 0)) else "abs" if is_a_size else "le"
            return Wanted(sense, bound if slope is -ONE else -bound / slope)
    return None


def _branches(body: Term, x: Term) -> list[Term]:
    """Each formula that the body may be on a range that has no kink."""
    for part in (part for part in body.walk() if x.name in part.free):
        options = {"abs": (*part.args, *(-arg for arg in part.args)), "cases": part.args[::2]}
        if part.op in ("abs", "min", "max", "cases"):
            return [
                each for option in options.get(part.op, part.args) for each in _branches(body.replace(part, option), x)
            ][:4]
    return [body]


class Total:
    def __init__(self, goal: Goal, term: Term) -> None:
        self.goal, self.term, self.is_a_sum = goal, term, term.op == "series"
        self.x = goal.new_symbol("point", term.bound.type, term)
        self.inside = goal.assuming(in_range(term, self.x, interior=not self.is_a_sum))
        self.body = term.body_at(self.x)

    def _algebra(self) -> Algebra:
        return algebra_for(self.inside)

    def _steps(self, potential: Term, sense: str, *weighted: Term) -> Move:
        written = Term(self.term.op, (*self.term.args[:-1], potential), self.x.name)
        return "fundamental", [written, sense, *weighted]

    def values(self) -> Iterator[list[Move]]:
        """Lists of steps, each of which would give an equation."""
        for body in _branches(self.body, self.x):
            if (found := Ansatz(self._algebra(), self.x, self.is_a_sum).undone(body)) is not None:
                yield [self._steps(found[0], "eq")]
        for name, *args in self._tabulated():
            with contextlib.suppress(Rejected):
                known = canonical(FACTS[name](self.goal, *args)[1][0].args[0])
                steps: list[Move] = [("fact", [name, *args])]
                if known.args[:-1] != self.term.args[:-1] and self.is_a_sum:
                    steps.append(("cut", [known, self.term.args[0]]))
                    known = known.with_args((self.term.args[0], known.args[1]))
                ansatz = Ansatz(self._algebra(), self.x, self.is_a_sum)
                if known is self.term:
                    yield from [steps] * (not known.args[0].free)
                elif known.args[:-1] == self.term.args[:-1] and (
                    found := ansatz.undone(self.body, [known.body_at(self.x)])
                ):
                    yield [*steps, self._steps(found[0], "eq", found[1][0], known)]

    def _tabulated(self) -> Iterator[list[Any]]:
        x, parts = self.x, list(self.body.walk())
        with contextlib.suppress(Rejected):
            if not self.is_a_sum:  # x f′/f is s − 1 − rx
                elasticity = self._algebra().normal(x * derivative(self.body, x.name) / self.body)
                rate = Algebra().normal(-derivative(elasticity, x.name))
                if x.name not in rate.free and rate is not ZERO:
                    yield ["Euler's integral of the gamma function", Algebra().normal(elasticity + rate * x + 1), rate]
                return
            powers = [t for t in parts if t.op in ("pow", "exp") and x.name in t.args[-1].free]
            plain = self.body.rewrite(lambda t: ONE if t in powers else t)
            growth = self.body / plain
            ratio = self._algebra().normal(growth.substitute({x.name: x + 1}) / growth)
            if x.name in ratio.free:
                return
            if any(part.op == "factorial" for part in parts):
                yield ["the power series of exp", ratio]
            else:
                yield ["the power series of log", ratio] if powers else ["Euler's sum of inverse squares"]

    def bounds(self, wanted: Wanted) -> Iterator[Move]:
        sense, bound = wanted
        x, (low, *high) = self.x, self.term.args[:-1]
        # The bound itself, as the end that it depends on moves.
        for end, sign in ((low, -ONE), *((end, ONE) for end in high)):
            for name in sorted(end.free & bound.free):
                if (shift := constant(end - self.goal.symbol(name))) is not None:
                    yield self._steps(mul(sign, bound.substitute({name: x - shift})), sense)
        if high and not is_infinite(low) and not is_infinite(high[0]):
            yield self._steps(bound * x / (high[0] - low), sense)
        for length in (2, 4):
            with contextlib.suppress(Rejected):
                main = primitive(expander_for(self.goal, x, length), self.body, self.is_a_sum).main
                for part in dict.fromkeys((main.args[0] if main.op == "add" else main, main)):
                    yield self._steps(part.substitute({x.name: x - 1}) if self.is_a_sum else part, sense)
                break

    def cuts(self) -> Iterator[Term]:
        """Where a formula changes, or just after the first terms."""
        if self.is_a_sum:
            yield from (self.term.args[0] + num(count) for count in (1, 3))
            return
        signs = Signs(self.inside)
        for point in kinks(self.goal, self.body, self.x):
            if not any(signs.knows(op(sense, self.x, point)) for sense in ("ge", "le")):
                yield point
