"""All that is known in a model: forms that are not negative, and forms that are 0."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from ...exact.algebra import require
from ...exact.gram import Linear, inner, total
from ...logic.interpolation import PairRule, diameter_rule, pair_rules
from ...logic.terms import ONE, TWO, ZERO, Term, call, ge, num
from .graphs import Graph, Sample
from .hypotheses import Hypotheses
from .model import Model

_FAR_AHEAD = 1000  # a draw that nothing else speaks of


class Pair(NamedTuple):
    graph: Graph
    rule: PairRule
    one: Sample
    other: Sample


@dataclass(frozen=True)
class Fact:
    name: str
    about: tuple[Term, ...]  # a member and its points, or a relation
    build: Callable[[], Linear]
    is_equation: bool = False
    is_implied: bool = False
    pair: Pair | None = None

    @cached_property
    def form(self) -> Linear:
        return self.build()


@dataclass(frozen=True)
class Pairs:
    """One rule, at every two samples of a graph that it can speak of."""

    graph: Graph
    rule: PairRule

    def indices(self) -> Iterator[tuple[int, int]]:
        rule, samples = self.rule, self.graph.samples
        both = rule.xg is not ZERO or rule.gg is not ZERO
        pairs = itertools.combinations if rule.gap is ZERO else itertools.permutations
        for i, j in pairs(range(len(samples)), 2):
            if (samples[i].slope is not None or not both) and (samples[j].slope is not None or self._only_points):
                yield i, j

    @property
    def _only_points(self) -> bool:
        return self.rule.gap is self.rule.xg is self.rule.gg is ZERO


def pair_form(model: Model, rule: PairRule, one: Sample, other: Sample) -> Linear:
    step, slope = one.point - other.point, other.slope or Linear()
    turn = (one.slope or Linear()) - slope
    gap, xx, xg, gg = map(model.numbers, (rule.gap, rule.xx, rule.xg, rule.gg))
    along = total([step.times(xx), turn.times(xg), -slope.times(gap)])
    parts = [(one.value - other.value).times(gap), inner(along, step), inner(turn.times(gg), turn)]
    return total([*parts, model.constant(rule.constant)])


class Knowledge:
    """Make it once every term of a proof has been evaluated. `pairs` are many, so they are kept apart."""

    def __init__(self, model: Model, hypotheses: Hypotheses) -> None:
        self.model, self.oracles, self.timeline = model, model.oracles, model.timeline
        hypotheses.finish()
        self.others = list(self._of_families())
        graphs = list(self.oracles.graphs.values())
        for graph in graphs:
            self._add_subgradients(graph)
        self.pairs = [Pairs(graph, rule) for graph in graphs for rule in pair_rules(graph.variable)]
        self.pairs += [Pairs(graph, diameter_rule(bound)) for graph, bound in hypotheses.diameters]
        named = {term for term in model.numbers.meanings.values() if term.op == "call"}
        self.pairs += [
            Pairs(graph, diameter_rule(call(graph.member, "diameter")))
            for graph in graphs
            if graph.variable.kind == "set" and call(graph.member, "diameter") in named
        ]
        for rule in (pairs.rule for pairs in self.pairs):
            for term in (rule.gap, rule.xx, rule.xg, rule.gg, rule.constant):
                model.numbers(term)
        self.others += [fact for graph in graphs for fact in self._of_single_samples(graph)]
        self.others += [*self._of_lengths(), *self._of_vectors()]
        for name, about, form, is_equation in model.sides:
            self.others.append(Fact(name, (about,), partial(Linear, form), is_equation))

    def facts(self) -> Iterator[Fact]:
        yield Fact("1 ≥ 0", (), partial(self.model.constant, ONE))
        yield from self.others
        for pairs in self.pairs:
            graph, rule = pairs.graph, pairs.rule
            for one, other in ((graph.samples[i], graph.samples[j]) for i, j in pairs.indices()):
                about = (graph.shown, one.term, other.term)
                build = partial(pair_form, self.model, rule, one, other)
                yield Fact(rule.name, about, build, rule.is_equation, rule.is_implied, Pair(graph, rule, one, other))

    def _add_subgradients(self, graph: Graph) -> None:
        """A finite function whose curvature is bounded below has one at every point."""
        if graph.is_function and graph.has_slopes and not graph.is_partial:
            for sample in (sample for sample in graph.samples if sample.slope is None):
                sample.slope = self.model.new(call(graph.member, "subgradient", sample.term), "a subgradient")

    def _of_single_samples(self, graph: Graph) -> Iterator[Fact]:
        model, given = self.model, graph.variable.parameters
        for sample in graph.samples if graph.is_function else ():
            about, steepness = (graph.shown, sample.term), inner(sample.slope or Linear(), sample.slope or Linear())
            if "lipschitz" in given and graph.has_slopes:
                yield Fact(
                    "Lipschitz continuity", about, partial(Linear, model.constant(given["lipschitz"] ** 2) - steepness)
                )
            if "minimizer" in given and sample is not graph.samples[0]:
                excess, is_convex = sample.value - graph.samples[0].value, "convex" in graph.variable.flags
                yield Fact("minimality", about, partial(Linear, excess), is_implied=is_convex)
                if "smooth" in given and not is_convex:  # a step of 1/L cannot go below the minimum
                    drop = excess.times(model.numbers(TWO * given["smooth"])) - steepness
                    yield Fact("minimality and smoothness", about, partial(Linear, drop))

    def _of_lengths(self) -> Iterator[Fact]:
        for length in [term for term in self.model.numbers.meanings.values() if term.op == "norm"]:
            form = self.model.form(length**2) - self.model.constant(length * length)
            yield Fact("the definition of a length", (length,), partial(Linear, form), is_equation=True)

    def _of_vectors(self) -> Iterator[Fact]:
        """One that is 0 is orthogonal to all. One with mean 0 is, in expectation, orthogonal to the past."""
        model = self.model
        vectors = [("the equation", about, vector, math.inf) for about, vector in model.equations]
        for about, vector in model.noises:
            if (drawn := self.timeline.latest_draw(about)) < math.inf:
                vectors.append(("unbiasedness", about, vector, drawn))
        for name, about, vector, drawn in vectors:
            for number, symbol in enumerate(model.symbols):
                if symbol.is_vector and (drawn == math.inf or self.timeline.latest_draw(symbol.term) < drawn):
                    build = partial(inner, vector, Linear({number: model.numbers(ONE)}))
                    yield Fact(name, (about, symbol.term), build, is_equation=True)

    def _of_families(self) -> Iterator[Fact]:
        """Given the past, the mean of what a uniform index picks is the average over the family."""
        model, timeline = self.model, self.timeline
        for series, value in model.family_sums:
            draws = [
                draw for _, draw in self._drawn_graphs() if timeline.latest_draw(series) < timeline.latest_draw(draw)
            ]
            for draw in dict.fromkeys(draws) or [self._unused_draw(series)]:
                form = model.form(series.body_at(draw) * series.args[1]) - value
                yield Fact("the uniform draw", (series, draw), partial(Linear, form), is_equation=True)
        averages = [graph for graph in self.oracles.graphs.values() if graph.count and model.draws_from(graph.count)]
        for average, (graph, draw) in itertools.product(averages, self._drawn_graphs()):
            past = [s for s in graph.samples if timeline.latest_draw(s.term) < timeline.latest_draw(draw)]
            for sample in past if graph.member.name == average.member.name else ():
                mean = self.oracles.sample(average, sample.term, sample.point)
                model.noises.append(
                    (graph.slope_term(sample.term), (sample.slope or Linear()) - (mean.slope or Linear()))
                )
                form = sample.value - mean.value
                yield Fact("the uniform draw", (graph.value_term(sample.term),), partial(Linear, form), True)

    def _drawn_graphs(self) -> list[tuple[Graph, Term]]:
        indices = ((g, g.member.args[0]) for g in self.oracles.graphs.values() if g.member.args and g.count is None)
        drawn = ((graph, index) for graph, index in indices if index.op == "at" and index.name == self.timeline.random)
        return [(graph, index) for graph, index in drawn if self.timeline.latest_draw(index) < math.inf]

    def _unused_draw(self, series: Term) -> Term:
        timeline = self.timeline
        require(timeline.latest_draw(series) < _FAR_AHEAD, "a sum over a family may depend on every draw")
        self.model.numbers.need(ge(series.args[1], 1))
        return timeline.world.term_of(timeline.random, (timeline.clock or ZERO) + num(_FAR_AHEAD))
