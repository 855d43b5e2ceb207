"""A claim about a method at fixed numbers: a semidefinite program in the inner products of its vectors."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction

from ..exact.algebra import Rejected, require
from ..exact.gram import Number
from ..kernel.methods.coefficients import Coefficients
from ..kernel.methods.facts import Knowledge
from ..kernel.methods.hypotheses import Hypotheses
from ..kernel.methods.model import Model
from ..kernel.methods.relations import sides_to_show
from ..kernel.methods.timeline import Timeline
from ..logic.indices import linear
from ..logic.statement import Statement
from ..logic.terms import ONE, OVER_INDICES, Term, num, sym
from ..readers.estimates import estimate

_FURTHEST = 30
_SIGNS = {"ge": lambda x: x >= -1e-12, "gt": lambda x: x > 0}


class InFloats(Coefficients):
    """A length or a diameter that stands among the coefficients is `unit`. `lengths` lists those that do."""

    def __init__(self, timeline: Timeline, values: Mapping[str, Fraction], unit: Fraction = Fraction(1)) -> None:
        super().__init__(timeline)
        self.point: dict[str, Number] = {name: self.converted(value) for name, value in values.items()}
        self.unit, self.lengths = unit, list[Term]()

    def converted(self, value: Fraction) -> Number:
        return float(value)

    def value(self, scalar: Term) -> Number:
        found = estimate(scalar, self.point)
        if found is None or not math.isfinite(found) or abs(found) > 1e300:
            raise Rejected("a coefficient has no value at these numbers")
        return found

    def symbol(self, meaning: Term, name: str = "") -> Term:
        if meaning.op == "at":
            raise Rejected(f"no recurrence gives the terms of {meaning.name}")
        found = super().symbol(meaning, name)
        self.point[found.name] = self.converted(self.unit)
        self.lengths.append(meaning)
        return found

    def settled(self, scalar: Term) -> Term:
        name = f"#{len(self.point)}"
        self.point[name] = self.value(scalar)
        return sym(name)

    def knows(self, relation: Term) -> bool:
        return bool(self.value(self.scalar(relation)))

    def need(self, relation: Term) -> None:
        if not self.knows(relation):
            raise Rejected("a step size or a modulus has the wrong sign at these numbers")

    def need_sign(self, number: Number, sense: str) -> None:
        if not _SIGNS[sense](float(number)):
            raise Rejected("a point may lie outside a set, or where a function is infinite")


def require_few_steps(world: Statement) -> None:
    """A program has a constraint for each pair of steps, so a claim about x_500 would only use up the time."""
    terms = list(world.subterms())
    indices = [term.args[0] for term in terms if term.op == "at"]
    indices += [limit for term in terms if term.op in OVER_INDICES for limit in term.args[:2]]
    require(all(abs(linear(index).get(ONE, 0)) <= _FURTHEST for index in indices), "the claim names too late a step")


def counts_of(world: Statement, values: Mapping[str, Fraction]) -> dict[str, Term]:
    """The integers are written out, but for the size of a family that an index is drawn from."""
    sizes = {recurrence.step.args[0].name for recurrence in world.sequences.values() if recurrence.step.op == "uniform"}
    whole = (name for name in values.keys() - sizes if world.variables[name].kind == "integer")
    return {name: num(values[name]) for name in whole}


class Horizon:
    """One link of the conclusion is `low` ≤ `high`. If it is `squared`, these are the squares of its sides."""

    def __init__(self, model: Model, link: Term) -> None:
        self.model, self.hypotheses = model, Hypotheses(model)
        link = model.timeline.local(link)
        model.assume_finite(link)
        low, high = sides_to_show(model, link)
        self.low, self.high, self.squared = model.form(low), model.form(high), low is not link.args[0]
        self.knowledge = Knowledge(model, self.hypotheses)

    @staticmethod
    def in_floats(world: Statement, link: Term, values: Mapping[str, Fraction], unit: int = 1) -> Horizon:
        """`world` comes from `world_of`, and `link` from `links_of`. Raises `Rejected` if there is no such program."""
        return Horizon(Model(InFloats(Timeline(world, counts_of(world, values)), values, Fraction(unit))), link)
