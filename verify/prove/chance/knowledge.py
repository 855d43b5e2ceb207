"""What the hypotheses say of one random number: its range, its mean and its variance. These are proposals."""

from __future__ import annotations

from collections.abc import Iterator

from ...exact.algebra import Algebra
from ...exact.distributions import Statistics
from ...exact.means import Means, copies_of, with_draws
from ...kernel.goals import Goal
from ...logic.chance import LAWS, draws_in, is_identical, sure_event
from ...logic.terms import MIRRORED, ONE, ZERO, Term, op, sym
from ...logic.vectors import sides_of
from ...search.isolation import isolate
from ...search.law_bounds import COPY, simple_hypotheses
from .terms import event_of, has_averages, world_of

_VALUE = sym("#value")


class Known:
    def __init__(self, goal: Goal, part: Term) -> None:
        self.world, self.part = world_of(goal), part
        self.law, self.parameters = Statistics(self.world, tuple(LAWS)).named(part)
        self.hypotheses = list(self._at_this_copy())
        self.lows, self.highs = self._range()
        self.mean = self._mean()

    def _at_this_copy(self) -> Iterator[Term]:
        draw = next(draws_in(self.part, self.world), None)
        for hypothesis, _ in simple_hypotheses(self.world):
            if draw is not None and draw.op == "at":
                yield hypothesis.substitute({COPY.name: draw.args[0]})
            elif draw is not None and is_identical(self.world.variables[draw.name]):
                yield from (hypothesis.replace(copy, draw) for copy in copies_of(draw, self.world))
            else:
                yield hypothesis

    def _range(self) -> tuple[list[Term], list[Term]]:
        by_law = {"bernoulli": [ZERO, ONE], "rademacher": [-ONE, ONE], "uniform": self.parameters}
        if ends := [ZERO, ONE] if event_of(self.part) else by_law.get(self.law):
            return ends[:1], ends[1:]
        bounds = []
        for event in filter(None, map(sure_event, self.hypotheses)):
            event = with_draws(event, {self.part: _VALUE}, self.world)
            if event.op == "or" and all(part.op == "eq" and part.args[0] is _VALUE for part in event.args):
                values = [part.args[1] for part in event.args]
                bounds += [("g", Algebra().normal(op("min", *values))), ("l", Algebra().normal(op("max", *values)))]
            elif event.op in MIRRORED and not any(draws_in(event, self.world)):
                bounds += isolate(self.world, _VALUE.name, event) or []
        lows, highs = ([bound for sense, bound in bounds if sense[0] == letter] for letter in "gl")
        return list(dict.fromkeys(lows)), list(dict.fromkeys(highs))

    def _mean(self) -> Term:
        mean = op("mean", self.part)
        for sides in filter(None, map(sides_of, self.hypotheses)):
            if mean in sides and not has_averages(other := sides[sides[0] is mean]):
                return other
        if self.law == "uniform":
            return (self.parameters[0] + self.parameters[1]) / 2
        return {"bernoulli": self.parameters, "rademacher": [ZERO]}.get(self.law, [Means(self.world)(mean)])[0]

    def variance(self) -> Term:
        """A bound on it."""
        x = self.part
        squares = (op("mean", y**2) for y in (x - self.mean, x - op("mean", x), x))
        for moment in (op("variance", x), *squares):
            for hypothesis in self.hypotheses:
                bounds = isolate(self.world, _VALUE.name, hypothesis.replace(moment, _VALUE)) or []
                if bounds and bounds[0][0] in ("le", "lt", "eq"):
                    return bounds[0][1]
        return Means(self.world)(op("variance", x))
