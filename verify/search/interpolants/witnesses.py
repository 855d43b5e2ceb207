"""From a Gram matrix to rational points and explicit members.

Each interpolant is affine near its points, and each fact holds strictly, so the method takes the same steps on it
after rounding. Whether it did is for the kernel to say.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from ...exact.algebra import Rejected, require
from ...exact.arithmetic import Array
from ...exact.balls import from_float, from_fraction
from ...exact.boxed import Missing
from ...exact.evaluator import Evaluator
from ...exact.gram import Linear
from ...exact.instances import Instances, from_json
from ...exact.rigorous import Exact
from ...kernel.methods.graphs import Graph
from ...kernel.methods.model import Model
from ...kernel.methods.relations import links_of
from ...kernel.methods.timeline import Timeline
from ...logic.classes import Variable, least_curvatures
from ...logic.indices import constant
from ...logic.statement import Statement
from ...logic.terms import Term, rational
from ...logic.types import ClaimError
from ..horizon import Horizon, InFloats, counts_of
from ..knobs import simplest_near
from ..ledger import Finding, Ledger
from ..parameters import Point
from .margins import Margins

_MOST_VECTORS = 56
_DENOMINATORS = (1, 2, 4, 10, 20, 100, 10**3, 10**4, 10**6, 10**8)


class InRationals(InFloats):
    """Exact where the coefficients are rational, since a table of a map is known only at its own points."""

    def converted(self, value: Fraction) -> fmpq:
        return from_fraction(value)

    def value(self, scalar: Term) -> fmpq:
        require(scalar.free <= self.point.keys(), "a coefficient depends on a length")
        ar = Exact()
        with ar.active():
            scope = Evaluator(self.timeline.world, ar, {name: np.array([self.point[name]]) for name in scalar.free})
            (found,) = scope(scalar) if scalar.type.is_number else scope.truth(scalar)
            require(type(found) is not Missing and math.isfinite(found), "a coefficient has no value at these numbers")
            return found if type(found) is fmpq else simplest_near(from_float(float(found)), fmpq(1, 10**14))


def witness_at(ledger: Ledger, world: Statement, point: Point) -> Finding | None:
    """`world` is the ledger's statement, or a narrower one."""
    for link in links_of(world):
        with contextlib.suppress(Rejected, ClaimError):
            model = Model(InRationals(Timeline(world, counts_of(world, point)), point))
            for name in (name for name, variable in world.variables.items() if variable.kind == "array"):
                model.vector(world.symbol(name))
            if (finding := _from_horizon(ledger, Horizon(model, link), point)) is not None:
                return finding
    return None


def _from_horizon(ledger: Ledger, horizon: Horizon, point: Point) -> Finding | None:
    require(sum(symbol.is_vector for symbol in horizon.model.symbols) <= _MOST_VECTORS, "the program is too large")
    facts = [fact for fact in horizon.knowledge.facts() if fact.about and not fact.is_implied and fact.form]
    forms = ([fact.form for fact in facts if fact.is_equation == kind] for kind in (False, True))
    margins = Margins(horizon.low - horizon.high, *forms)
    ledger.other_work += 4 * margins.work
    for factor, numbers in margins.solutions():
        lengths = np.linalg.norm(factor, axis=0)
        rank = max(1, int((lengths > 3e-3 * lengths[0]).sum()))
        for size in dict.fromkeys((rank, len(lengths))):
            triangle = np.linalg.qr(factor[:, :size].T).R.T  # the first vector lies along the first axis
            values = dict(zip(margins.vectors, triangle, strict=True)) | dict(
                zip(margins.numbers, numbers, strict=True)
            )
            roundings = (_Rounding(ledger.statement, horizon.model, values, size, each) for each in _DENOMINATORS[::-1])
            findings = list(
                itertools.takewhile(bool, (_judged(ledger, rounding.instance(point)) for rounding in roundings))
            )
            if findings and findings[-1] is not None:
                return _with_fewer_pieces(ledger, findings[-1])
    return None


def _judged(ledger: Ledger, instance: Instances) -> Finding | None:
    (judgement,) = ledger.judge(instance, (128,), 10 * ledger.allowance)
    return Finding(instance, judgement) if judgement.status == "violated" else None


def _with_fewer_pieces(ledger: Ledger, finding: Finding) -> Finding:
    for name, member in finding.instance.items():
        is_one_function = isinstance(member, dict) and "levels" in member and member["levels"].ndim == 2
        for piece in reversed(range(len(member["levels"]))) if is_one_function and len(member["levels"]) < 14 else ():
            own = finding.instance[name]
            fewer = own | {key: np.delete(own[key], piece, axis=0) for key in ("slopes", "levels")}
            finding = _judged(ledger, finding.instance | {name: fewer}) or finding
    return finding


class _Rounding:
    """The symbols are rounded, and all else follows from them exactly."""

    def __init__(self, statement: Statement, model: Model, values: dict[int, Any], size: int, denominator: int) -> None:
        self.statement, self.model, self.denominator = statement, model, denominator
        fixed = [rational(v.shape[0]) for v in model.world.variables.values() if v.kind == "array"]
        self.size = int(fixed[0] or size)
        require(size <= self.size, "the worst case needs more dimensions than the claim has")
        self.values = {
            n: self._rounded(
                np.pad(values.get(n, []), (0, self.size - len(values.get(n, []))))
                if symbol.is_vector
                else values.get(n, 0)
            )
            for n, symbol in enumerate(model.symbols)
        }
        for _, vector in (equation for equation in model.equations if equation[1]):
            self.values[max(vector)] = self.values[max(vector)] - self.vector(vector) / vector[max(vector)]

    def _rounded(self, value: Any) -> Any:
        return np.frompyfunc(lambda x: fmpq(round(float(x) * self.denominator), self.denominator), 1, 1)(value)

    def vector(self, vector: Linear) -> Array:
        return sum((self.values[symbol] * share for symbol, share in vector.items()), np.full(self.size, fmpq(0)))

    def form(self, form: Linear) -> fmpq:
        products = (
            np.sum(math.prod((self.values[symbol] for symbol in key), start=share)) for key, share in form.items()
        )
        return sum(products, fmpq(0))

    def instance(self, point: Point) -> Instances:
        found: dict[str, Any] = {}
        for name, variable in self.statement.variables.items():
            if variable.is_number or variable.kind == "dimension":
                found[name] = point.get(name, self.size)
            elif variable.kind == "array":
                found[name] = self.vector(self.model.vector(self.statement.symbol(name))).tolist()
            else:
                found[name] = self._member(name, self.model.world.variables[name])
        return from_json(self.statement, found)

    def _member(self, name: str, variable: Variable) -> dict[str, Any]:
        graphs = [graph for graph in self.model.oracles.graphs.values() if graph.member.name == name]
        if variable.kind == "deviation":
            return {"shares": _in_a_cycle(dict(self._shares(name)) or {1: [0] * self.size})}
        require(graphs and variable.kind in ("function", "family", "set", "map"), f"{name} has no interpolant")
        if variable.kind == "family":
            members = _in_a_cycle({constant(graph.member.args[0]) or 0: self._function(graph) for graph in graphs})
            most = max(len(member["levels"]) for member in members)
            padded = [m | {key: (m[key] * most)[:most] for key in ("slopes", "levels")} for m in members]
            return {key: [member[key] for member in padded] for key in padded[0]}
        if variable.kind == "function":
            return self._function(graphs[0])
        points = [self.vector(sample.point).tolist() for sample in graphs[0].samples]
        if variable.kind == "set":
            return {"corners": points}
        return {
            "points": points,
            "images": [self.vector(sample.slope or Linear()).tolist() for sample in graphs[0].samples],
        }

    def _function(self, graph: Graph) -> dict[str, Any]:
        numbers, top = self.model.numbers, graph.variable.parameters.get("smooth")
        lows = least_curvatures(graph.variable) or ([] if top is None else [-top])
        require(lows, "a function of no class has no interpolant")
        curvature = max(map(numbers, lows))
        require(top is None or numbers(top) > curvature, "the class has only one curvature")
        smoothing = fmpq(0) if top is None else 1 / (numbers(top) - curvature)
        slopes, levels = [], []
        for sample in graph.samples:
            point = self.vector(sample.point)
            slope = self.vector(sample.slope or Linear()) - curvature * point
            slopes.append(slope.tolist())
            levels.append(
                self.form(sample.value) - point @ (curvature * point / 2 + slope) + smoothing * (slope @ slope) / 2
            )
        return {
            "curvature": curvature,
            "smoothing": smoothing,
            "slopes": slopes,
            "levels": [self._short(x) for x in levels],
        }

    def _short(self, value: fmpq) -> fmpq:
        return (
            value
            if value.q <= self.denominator**2
            else fmpq((value * self.denominator**2).round(), self.denominator**2)
        )

    def _shares(self, name: str) -> Iterator[tuple[int, list]]:
        model = self.model
        for term in (
            side.about for side in model.sides if side.about.op == "at" and side.about.name in model.world.sequences
        ):
            step = model.timeline.unfolded(term)
            if step.op == "call" and step.args[0].name == name:
                length = math.sqrt(max(float(self.form(model.form(step.args[3]))), 1e-300))
                error = self.vector(model.vector(term) - model.vector(step.args[2]))
                yield constant(term.args[0]) or 0, self._rounded(error.astype(float) / length).tolist()


def _in_a_cycle(items: dict[int, Any]) -> list[Any]:
    """With the item for the index 1 first."""
    period = max(items) - min(items) + 1
    by_place = {(index - 1) % period: item for index, item in items.items()}
    return [by_place.get(place, items[min(items)]) for place in range(period)]
