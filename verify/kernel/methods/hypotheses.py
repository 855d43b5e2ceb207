"""What a claim's hypotheses say in a model. One that cannot be said there is left out, which is sound for a proof."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ...exact.algebra import Rejected, require
from ...exact.gram import Linear, inner, total
from ...logic.indices import offset, tidy
from ...logic.methods import is_selection, vanishing, zero_sum
from ...logic.objectives import objective_of
from ...logic.quantifiers import guard_and_body, opened
from ...logic.terms import TRUE, Term, conjuncts, ge, upward
from .coefficients import Symbolic
from .graphs import Graph, Sample
from .model import Model, Side
from .relations import slack_given


class Hypotheses:
    """Those that fix a slope or a point are taken first, so that fewer symbols are needed. The others come last."""

    def __init__(self, model: Model) -> None:
        self.model, self.oracles, self.timeline = model, model.oracles, model.timeline
        self.left_out: list[Term] = []
        self.at_samples_only: list[Term] = []  # they say more than their instances do
        self.diameters: list[tuple[Graph, Term]] = []
        self._later: list[Term] = []
        for hypothesis in map(self.timeline.local, model.world.hypotheses):
            if not (self.timeline.is_pure(hypothesis) and hypothesis.op != "every"):
                self._attempt(self._first, hypothesis)
        for name, variable in model.world.variables.items():
            if variable.kind == "function" and "minimizer" in variable.parameters:
                self.oracles.graph(model.world.symbol(name))
        for graph in self.oracles.graphs.values():
            fixed = (sample for sample in graph.samples if self.timeline.is_fixed(sample.term))
            graph.anchor = graph.anchor or next(fixed, None)

    def _attempt(self, use: Callable[[Term], object], hypothesis: Term) -> None:
        try:
            use(hypothesis)
        except Rejected:
            self.left_out.append(hypothesis)

    def _first(self, hypothesis: Term) -> None:
        measure, model = vanishing(hypothesis), self.model
        if measure is not None and measure.op == "call":
            self.oracles.add(self.oracles.graph(measure.args[0]), measure.args[1], model.vector(measure.args[1]), None)
        elif measure is not None and measure.op == "suboptimality":
            self._later.append(hypothesis)
            self._optimum(measure)
        elif summands := zero_sum(hypothesis):
            self._equation(hypothesis, summands)
        else:
            self._later.append(hypothesis)

    def _optimum(self, measure: Term) -> None:
        model, term = self.model, measure.args[1]
        parts, point = model.parts_of(measure), model.vector(term)
        for _, graph in (part for part in parts if part[1].is_partial):
            self.oracles.add(graph, term, point, None)  # a minimiser is where the objective is finite
        if parts:
            self.oracles.stationary(parts, term, point, model.quadratic_slope(measure, point))
        else:
            model.equations.append((term, model.quadratic_slope(measure, point)))

    def _equation(self, hypothesis: Term, summands: list[tuple[int, Term]]) -> None:
        """One slope, if there is any, is what the other summands leave for it."""
        model = self.model

        def value(sign: int, term: Term) -> Linear:
            vector = self.oracles.selection(term) if is_selection(term) else model.vector(term)
            return vector if sign > 0 else -vector

        def is_a_slope(term: Term) -> bool:
            return is_selection(term) or (term.op == "call" and term.name in ("grad", "apply"))

        *others, (sign, last) = sorted(summands, key=lambda pair: (is_a_slope(pair[1]), is_selection(pair[1])))
        rest = total(itertools.starmap(value, others))
        if is_a_slope(last):
            self.oracles.selection(last, slope=-rest if sign > 0 else rest)
        else:
            model.equations.append((hypothesis, rest + value(sign, last)))

    def finish(self) -> None:
        """Once the model has every point and every index that the proof will speak of."""
        for hypothesis in sorted(self._later, key=lambda term: term.op in ("forall", "every") or bool(vanishing(term))):
            self._attempt(self._last, hypothesis)

    def _last(self, hypothesis: Term) -> None:
        measure = vanishing(hypothesis)
        if measure is not None:
            (self._minimality if measure.op == "suboptimality" else self._convexity)(measure)
        elif hypothesis.op in ("forall", "every"):
            self.at_samples_only += [hypothesis] * (not self.timeline.is_pure(hypothesis))
            instances = self._at_points if hypothesis.op == "forall" else self._at_indices
            for instance in list(instances(hypothesis)):
                for part in conjuncts(instance):
                    self._attempt(self._last, part)
        else:
            self._plain(hypothesis)

    def _plain(self, hypothesis: Term) -> None:
        model = self.model
        if self.timeline.is_pure(hypothesis):
            if isinstance(model.numbers, Symbolic):
                model.numbers.assume([hypothesis])
            return
        require(hypothesis.op in ("le", "lt", "ge", "gt", "eq"), "a hypothesis is no inequality")
        low, high = upward(hypothesis).args
        if low.op == "call" and low.name == "diameter":
            model.numbers(high)
            self.diameters.append((self.oracles.graph(low.args[0]), high))
        elif zero_sum(hypothesis):
            model.equations.append((hypothesis, model.vector(low.args[0])))
        else:
            model.sides.append(
                Side("the hypothesis", hypothesis, slack_given(model, hypothesis), hypothesis.op == "eq")
            )

    def _at_points(self, quantifier: Term) -> Iterator[Term]:
        """Where the members that it speaks of have been looked at. A guard may ask for a point of a set."""
        require(quantifier.bound.shape, "a hypothesis is about every number")
        guard = guard_and_body(quantifier)[0]
        graphs = [graph for graph in self.oracles.graphs.values() if graph.member.name in quantifier.free]
        if guard is not TRUE:
            inside = vanishing(guard)
            if inside is None or inside.op != "call" or inside.args[1] is not quantifier.bound:
                raise Rejected("a hypothesis is about some points only")
            graphs = [self.oracles.graph(inside.args[0])]
        for term in dict.fromkeys(sample.term for graph in graphs for sample in graph.samples):
            if term.shape == quantifier.bound.shape:
                yield opened(quantifier, term)[1]

    def _at_indices(self, quantifier: Term) -> Iterator[Term]:
        """Where every term of a sequence that it speaks of is one that the model has."""
        model = self.model
        seen = {
            (term.name, tidy(term.args[0])) for term in (*model.values, *model.numbers.translated) if term.op == "at"
        }
        uses = [
            (part.name, ahead)
            for part in quantifier.args[2].walk()
            if part.op == "at" and (ahead := offset(part.args[0], quantifier.bound)) is not None
        ]
        indices = {tidy(index - ahead) for name, index in seen for used, ahead in uses if used == name}
        for index in sorted(indices, key=repr):
            guard, body = opened(quantifier, index)
            is_known = all((name, tidy(index + ahead)) in seen for name, ahead in uses)
            if is_known and self.timeline.is_pure(guard) and all(map(model.numbers.knows, conjuncts(guard))):
                yield body

    def _objective_at(self, measure: Term, point: Linear) -> tuple[Sample, Linear, Linear | None] | None:
        """Its value, up to a constant, and its gradient if it has one: where each of its parts has been looked at."""
        model, objective = self.model, objective_of(measure)
        samples = [(model.numbers(weight), graph, graph.at(point)) for weight, graph in model.parts_of(measure)]
        found = [(weight, graph, sample) for weight, graph, sample in samples if sample is not None]
        if not found or len(found) < len(samples):
            return None
        value = total(sample.value.times(weight) for weight, _, sample in found)
        value += total(inner(model.vector(term), point) for term in objective.linear)
        value += inner(point, point).times(model.numbers(objective.curvature / 2))
        if not all(graph.has_one_slope and sample.slope is not None for _, graph, sample in found):
            return found[0][2], value, None
        slopes = [(sample.slope or Linear()).times(weight) for weight, _, sample in found]
        return found[0][2], value, total([*slopes, model.quadratic_slope(measure, point)])

    def _everywhere_known(self, measure: Term) -> list[tuple[Sample, Linear, Linear | None]]:
        """A finite part is looked at wherever the others were."""
        graphs = [graph for _, graph in self.model.parts_of(measure)]
        samples = [sample for graph in graphs for sample in graph.samples]
        for graph, sample in itertools.product(graphs, samples) if measure.op == "concavity" else ():
            if not graph.is_partial:
                self.oracles.sample(graph, sample.term, sample.point)
        found = map(partial(self._objective_at, measure), (s.point for graph in graphs[:1] for s in graph.samples))
        return [each for each in found if each is not None]

    def _minimality(self, measure: Term) -> None:
        if (best := self._objective_at(measure, self.model.vector(measure.args[1]))) is not None:
            for sample, value, _ in self._everywhere_known(measure):
                self.model.sides.append(Side("minimality", sample.term, value - best[1]))

    def _convexity(self, measure: Term) -> None:
        for (one, value, _), (other, below, slope) in itertools.permutations(self._everywhere_known(measure), 2):
            if slope is not None:
                gap = value - below - inner(slope, one.point - other.point)
                self.model.sides.append(Side("the convexity that is assumed", one.term - other.term, gap))


def pure_hypotheses(hypotheses: Iterable[Term], is_pure: Callable[[Term], bool]) -> Iterator[Term]:
    """Those about numbers, and that a bound on a length or a diameter is not negative."""
    for hypothesis in hypotheses:
        if is_pure(hypothesis):
            yield hypothesis
        elif upward(hypothesis).op in ("le", "lt"):
            low, high = upward(hypothesis).args
            if is_pure(high) and (low.op == "norm" or (low.op == "call" and low.name == "diameter")):
                yield ge(high, 0)
