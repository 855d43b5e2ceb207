"""How a form changes along a gradient flow. Each form is locally Lipschitz in time, so almost every time will do."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...exact.algebra import Ratio, require
from ...exact.calculus import continuity, derivative
from ...exact.gram import Linear, inner, total
from ...logic.interpolation import pair_rules
from ...logic.terms import ONE, Term
from .coefficients import Symbolic
from .facts import Fact, pair_form
from .graphs import Sample
from .model import Model


class Motion:
    def __init__(self, model: Model, time: Term) -> None:
        assert isinstance(model.numbers, Symbolic)
        require(len(model.flows) == 1, "a proof follows one flow")
        self.model, self.numbers, self.time = model, model.numbers, time
        ((self.graph, self.flow),) = model.flows
        sample = model.oracles.sample(self.graph, self.flow)
        slope = sample.slope or Linear()
        self.velocity, self.turn = -slope, None
        self.rates = {self._own(sample.point): self.velocity, self._own(sample.value): -inner(slope, slope)}
        if "smooth" in self.graph.variable.parameters:  # the gradient is then Lipschitz in time too
            self.turn = model.new(self.graph.slope_term(self.flow), "its derivative")
            self.rates[self._own(slope)] = self.turn

    def _own(self, value: Linear) -> object:
        """The one symbol of a point, a slope or a value that moves."""
        (key,) = (key for key in value if self._moves(key[0] if isinstance(key, tuple) else key))
        return key

    def _moves(self, symbol: int) -> bool:
        return self.time.name in self.model.symbols[symbol].term.free

    def _rate(self, key: object, symbol: int) -> Linear:
        require(key in self.rates or not self._moves(symbol), "the invariant has a term with no known derivative")
        return self.rates.get(key, Linear())

    def of_scalar(self, scalar: Term) -> Ratio:
        """Its derivative. That this has a value at every time from 0 on is left as a goal."""
        self.numbers.value(scalar)
        for condition in continuity(scalar, self.time.name):
            self.numbers.need_scalar(condition)
        moving = (name for name, meaning in self.numbers.meanings.items() if self.time.name in meaning.free)
        require(not scalar.free.intersection(moving), "a coefficient has no known derivative")
        return self.numbers.value(derivative(scalar, self.time.name))

    def derivative(self, form: Linear) -> Linear:
        parts, one = [], self.numbers(ONE)
        for key, coefficient in form.items():
            parts.append(Linear({key: one}).times(self.of_scalar(self.numbers.algebra.term(coefficient))))
            if len(key) == 1:
                parts.append(self._rate(key, key[0]).times(coefficient))
            for moving, other in (key, key[::-1]) if len(key) == 2 else ():
                parts.append(inner(self._rate(moving, moving), Linear({other: coefficient})))
        return total(parts)

    def facts(self) -> Iterator[Fact]:
        """A rule at two nearby times, in both orders, over the square of their distance."""
        still = Sample(self.flow, Linear(), Linear(), Linear())
        moved = Sample(self.flow, self.velocity, self.turn, Linear())
        for rule in pair_rules(self.graph.variable) if self.turn is not None else ():
            form = pair_form(self.model, rule, moved, still) + pair_form(self.model, rule, still, moved)
            about = (self.graph.shown, self.flow)
            yield Fact(f"{rule.name} along the flow", about, partial(Linear, form), rule.is_equation, rule.is_implied)
