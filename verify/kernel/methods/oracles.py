"""What a method asks of its functions, maps and sets. Each answer is a new symbol, or follows from an equation."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ...exact.algebra import Rejected, require
from ...exact.gram import Linear, total
from ...logic.classes import least_curvatures
from ...logic.indices import canonical
from ...logic.terms import ONE, ZERO, Term, call, ge, gt, ne
from .graphs import Graph, Sample

if TYPE_CHECKING:
    from .model import Model

Weighted = list[tuple[Term, Graph]]


class Oracles:
    def __init__(self, model: Model) -> None:
        self.model, self.numbers, self.timeline = model, model.numbers, model.timeline
        self.graphs: dict[tuple[Term, Term | None], Graph] = {}
        self._proximal: list[tuple[tuple, Linear]] = []

    def graph(self, member: Term, count: Term | None = None) -> Graph:
        """Two members of a family are taken to be unrelated, which can only lose facts."""
        key = (member.with_args((ZERO,)), count) if count is not None else (canonical(member), None)
        if key not in self.graphs:
            variable = self.timeline.world.variables[member.name]
            require(variable.kind in ("function", "family", "map", "set"), f"proofs do not cover a {variable.kind}")
            require(variable.shape, "these proofs are about functions of vectors")
            if member.op == "at" and count is None:
                self._check_index(member.args[0])
            parameters = {name: self.timeline.local(term) for name, term in variable.parameters.items()}
            graph = self.graphs[key] = Graph(member, replace(variable, parameters=parameters), count)
            if (best := parameters.get("minimizer")) is not None:
                self.add(graph, best, self.model.vector(best), Linear() if graph.has_slopes else None)
                graph.anchor = graph.samples[0]
        return self.graphs[key]

    def _check_index(self, index: Term) -> None:
        if index.op == "at" and index.name == self.timeline.random:
            draw = self.timeline.unfolded(index)
            require(draw.op == "uniform" and draw.args[0].is_integer, "an index is drawn from no range of integers")
            self.numbers.need(ge(draw.args[0], 1))
        else:
            require(index.is_integer and self.timeline.is_pure(index), "an index of a family may be no integer")
            self.numbers(index)

    def add(self, graph: Graph, term: Term, point: Linear, slope: Linear | None) -> Sample:
        """The caller vouches that the member is finite there, and that the slope is one of its."""
        known, value = graph.at(point), Linear()
        if known is not None and slope is not None and graph.has_one_slope and known.slope is not None:
            self.model.equations.append((graph.slope_term(term), known.slope - slope))
            return known
        if known is not None and (slope is None or known.slope is None):
            known.slope = known.slope if slope is None else slope
            return known
        if graph.is_function:
            value = known.value if known is not None else self._new_value(graph, term)
        graph.samples.append(Sample(term, point, slope, value))
        return graph.samples[-1]

    def _new_value(self, graph: Graph, point: Term) -> Linear:
        if graph.anchor is None:
            return self.model.new(graph.value_term(point))
        return graph.anchor.value + self.model.new(graph.value_term(point) - graph.value_term(graph.anchor.term))

    def sample(self, graph: Graph, term: Term, point: Linear | None = None) -> Sample:
        """With its slope, if it can have only one."""
        point = self.model.vector(term) if point is None else point
        if (known := graph.at(point)) is not None and (known.slope is not None or not graph.has_one_slope):
            return known
        if graph.is_partial:
            self._check_mixture(graph, point)
        if not graph.has_one_slope:
            return self.add(graph, term, point, None)
        anchor, own = graph.anchor, graph.slope_term(term)
        if anchor is None or not anchor.slope:
            return self.add(graph, term, point, self.model.new(own))
        return self.add(graph, term, point, anchor.slope + self.model.new(own - graph.slope_term(anchor.term)))

    def _check_mixture(self, graph: Graph, point: Linear) -> None:
        """A convex combination of points of a convex set, or of a convex function's domain, lies in it too."""
        require(graph.variable.kind != "map", "a map may have no value at a point")
        if graph.is_function:
            self.need_convex(graph)
        rest, left = point, self.numbers(ONE)
        weights = []
        for sample in reversed(graph.samples):
            own = [symbol for symbol in sample.point if symbol not in self.model.origin]
            if len(own) == 1 and own[0] in rest:
                weights.append(rest[own[0]] / sample.point[own[0]])
                rest, left = rest - sample.point.times(weights[-1]), left - weights[-1]
        is_whole = rest == self.model.origin.times(left) and (not left or graph.at(self.model.origin) is not None)
        require(is_whole, "a point may lie outside a set, or where a function is infinite")
        for weight in (*weights, left):
            self.numbers.need_sign(weight, "ge")

    def need_convex(self, graph: Graph) -> None:
        """Or monotone. A modulus that may be negative says neither."""
        variable = graph.variable
        if {"convex", "monotone"} & set(variable.flags) or variable.kind == "set":
            return
        moduli = least_curvatures(variable) if graph.is_function else []
        moduli += [
            variable.parameters[key] for key in ("strongly_monotone", "cocoercive") if key in variable.parameters
        ]
        require(moduli, f"{graph.member.name} is not known to be convex")
        self.numbers.need(ge(moduli[0], 0))

    def selection(self, chosen: Term, name: Term | None = None, slope: Linear | None = None) -> Linear:
        """A subgradient, or a value of a map. That one is chosen shows that there is one."""
        graph, term = self.graph(chosen.args[0]), chosen.args[1]
        if not graph.has_one_slope and graph.is_function:
            self.need_convex(graph)
        if slope is None and graph.has_one_slope:
            slope = self.sample(graph, term).slope
        elif slope is None:
            slope = self.model.new(name) if name is not None else self.model.new(chosen, "a selection")
            self.add(graph, term, self.model.vector(term), slope)
        else:
            self.add(graph, term, self.model.vector(term), slope)
        assert slope is not None
        return slope

    def proximal(self, step: Term, name: Term) -> Linear:
        """A projection, a proximal step or a resolvent. Each exists, and is the only one."""
        member, target, *size = step.args
        graph, weight, centre = self.graph(member), size[0] if size else ONE, self.model.vector(target)
        key = (canonical(member), self.numbers(weight), centre)
        for known, point in self._proximal:
            if known == key:
                return point
        self.need_convex(graph)
        if not self.numbers(weight) and graph.has_one_slope:
            return centre
        self.numbers.need(gt(weight, 0))
        point = self.model.new_point(name)
        self.stationary([(weight, graph)], name, point, point - centre)
        self._proximal.append((key, point))
        return point

    def stationary(self, parts: Weighted, term: Term, point: Linear, rest: Linear) -> None:
        """At a minimiser, some weighted slopes and the `rest` add up to 0.

        That is so if the parts that are not differentiable are convex, and at most one is infinite anywhere.
        """
        require(sum(graph.is_partial for _, graph in parts) <= 1, "two parts of an objective may be infinite")
        for weight, graph in (part for part in parts if not part[1].has_one_slope):
            self.need_convex(graph)
            self.numbers.need(gt(weight, 0))
        *others, (weight, last) = sorted(parts, key=lambda part: (part[1].is_partial, not part[1].has_one_slope))
        slopes = [self._any_slope(graph, term, point).times(self.numbers(share)) for share, graph in others]
        self.numbers.need(ne(weight, 0))
        self.add(last, term, point, total([rest, *slopes]).times(self.numbers(-ONE / weight)))

    def _any_slope(self, graph: Graph, term: Term, point: Linear) -> Linear:
        if graph.has_one_slope:
            slope = self.sample(graph, term, point).slope
        else:
            slope = self.model.new(call(graph.member, "subgradient", term), "a subgradient")
            self.add(graph, term, point, slope)
        if slope is None:
            raise Rejected("a slope is missing")
        return slope
