"""A claim's terms as vectors and forms. Whatever is not linear in inner products and values is rejected."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ...exact.algebra import Rejected, require
from ...exact.gram import CONSTANT, Linear, inner, total
from ...logic.indices import canonical, tidy
from ...logic.methods import is_deviation, is_selection
from ...logic.objectives import line_of, objective_of
from ...logic.terms import ONE, OVER_INDICES, TWO, ZERO, Term, call, ge, mul, ne
from .coefficients import Coefficients
from .graphs import Graph, Symbol
from .oracles import Oracles, Weighted

EXTREMES = {"min": "the definition of a minimum", "max": "the definition of a maximum"}
_PROXIMAL = ("ridge", "project", "resolvent")


class Carried(NamedTuple):
    """A term that an induction takes as given, at each step."""

    term: Term
    share: Term = ZERO  # its symbol is its difference from this multiple of the origin. Any multiple is sound.
    inside: tuple[str, ...] = ()  # the sets that it lies in, and the functions that are finite at it


class Side(NamedTuple):
    """A fact that came with a term: `form` is not negative, or is 0."""

    name: str
    about: Term
    form: Linear
    is_equation: bool = False


class Model:
    def __init__(self, numbers: Coefficients, carried: Mapping[Term, Carried] | None = None) -> None:
        self.numbers, self.timeline, self.world = numbers, numbers.timeline, numbers.timeline.world
        self.carried = {} if carried is None else carried
        self.symbols: list[Symbol] = []
        self.oracles = Oracles(self)
        self.sides: list[Side] = []
        self.equations: list[tuple[Term, Linear]] = []  # vectors that are 0
        self.noises: list[tuple[Term, Linear]] = []  # each has mean 0, given all earlier draws
        self.family_sums: list[tuple[Term, Linear]] = []
        self.flows: list[tuple[Graph, Term]] = []
        self.values: dict[Term, Linear] = {}
        self._moves: dict[Term, tuple[Linear, Linear]] = {}  # of a line search: its direction, and its multiple
        self.origin_term = self._choose_origin()
        self.origin = self.new(self.origin_term)
        self.values[self.origin_term] = self.origin

    def _choose_origin(self) -> Term:
        """Points are measured from a minimiser if there is one. A claim that no shift changes then never has it."""
        points = [name for name, v in self.world.variables.items() if v.kind == "array" and len(v.shape) == 1]
        require(points, "the claim has no vector")
        minimizers = {
            v.parameters["minimizer"].name for v in self.world.variables.values() if "minimizer" in v.parameters
        }
        return self.world.symbol(min(points, key=lambda n: (n not in minimizers, "star" not in n, n[-1].isdigit(), n)))

    def new(self, term: Term, hidden: str = "") -> Linear:
        self.symbols.append(Symbol(term, bool(term.shape), hidden))
        number = len(self.symbols) - 1
        return Linear({number if term.shape else (number,): self.numbers(ONE)})

    def new_point(self, term: Term, share: Term = ONE) -> Linear:
        if not self.numbers(share):
            return self.new(term)
        return self.origin.times(self.numbers(share)) + self.new(term - share * self.origin_term)

    def constant(self, term: Term) -> Linear:
        return Linear({CONSTANT: self.numbers(ONE)}).times(self.numbers(term))

    def vector(self, term: Term) -> Linear:
        require(len(term.shape) == 1, "a number or a matrix stands among vectors")
        return self(term)

    def form(self, term: Term) -> Linear:
        require(term.type.is_number, "a vector stands among numbers")
        return self(term)

    def __call__(self, term: Term) -> Linear:
        if term.op == "at":
            term = term.with_args((tidy(term.args[0]),)) if self.timeline.position(term.args[0]) else term
        if term not in self.values:
            self.values[term] = self.constant(term) if self.timeline.is_pure(term) else self._evaluated(term)
        return self.values[term]

    def assume_finite(self, link: Term) -> list[tuple[int]]:
        """The larger side may have the value of a function at a start, where it may be infinite. That is taken to
        be finite, which is sound if its factor is positive. Returns the symbols of those values.
        """
        (low, high), found = link.args, []
        for term in high.walk():
            if term.op == "call" and term.name == "value" and term.args[0].op == "sym" and self._is_a_start(term):
                graph, point = self.oracles.graph(term.args[0]), self.vector(term.args[1])
                if graph.is_partial and graph.at(point) is None and term not in low.walk():
                    require(_occurrences(term, high) == 1, "a side may be ∞ − ∞")
                    self.oracles.add(graph, term.args[1], point, None)
                    found.append((len(self.symbols) - 1,))
        return found

    def _is_a_start(self, value: Term) -> bool:
        return value.args[1].op == "sym" and value.args[1].name in self.world.variables

    def _evaluated(self, term: Term) -> Linear:
        args, alike = term.args, self.vector if term.shape else self.form
        match term.op:
            case "add":
                return total(map(alike, args))
            case "neg":
                return -alike(args[0])
            case "div":
                return alike(args[0]).times(self.numbers(ONE / args[1]))
            case "mul":
                return self._product(term)
            case "zeros":
                return Linear()
            case "dot":
                return inner(*map(self.vector, args))
            case "pow" if args[0].op == "norm" and args[1] is TWO:
                return inner(self.vector(args[0].args[0]), self.vector(args[0].args[0]))
            case "mean":  # with a random step, each form stands for its expectation
                return self.form(args[0])
            case "min" | "max" if not term.shape:
                return self._extreme(term)
            case "sym" if term.name in self.world.definitions:
                return self._named(self.timeline.local(self.world.definitions[term.name]), term)
            case "sym":
                require(self.world.variables[term.name].kind == "array", f"{term.name} is no vector")
                return self.new_point(term)
            case "call":
                return self._call(term, term)
            case name if name == "at" or name in OVER_INDICES:
                return self._indexed(term)
        return self.constant(term)

    def _product(self, term: Term) -> Linear:
        """One factor is a vector or a form. The others are coefficients, or the step of a line search."""
        carriers = [arg for arg in term.args if arg.shape] or [a for a in term.args if not self.is_coefficient(a)]
        carriers = carriers or [arg for arg in term.args if arg.op == "pow" and arg.args[0].op == "norm"][:1]
        if not carriers:
            return self.constant(term)
        require(len(carriers) == 1, "two vectors, or two of their inner products, are multiplied")
        factors = list(term.args)
        factors.remove(carriers[0])
        value = self.vector(carriers[0]) if term.shape else self.form(carriers[0])
        for factor in [factor for factor in factors if term.shape and self._search_of(factor) is not None][:1]:
            factors.remove(factor)
            value = self._along_line(factor, value)
        return value.times(self.numbers(mul(*factors)))

    def is_coefficient(self, term: Term) -> bool:
        """It may hold the length of a vector that is the same at every step, but a plain square is better as a form."""
        if self.timeline.is_pure(term):
            return True
        if term.op == "pow" and term.args[0].op == "norm" and term.args[1] is TWO:
            return False
        if term.op == "norm" or (term.op == "call" and term.name == "diameter"):
            return self.timeline.is_fixed(term)
        if term.op == "at" and term.name in self.world.sequences and not self.world.sequences[term.name].initial:
            return not term.shape and self.is_coefficient(self.timeline.unfolded(term))
        return term.operator.entrywise and not term.shape and all(map(self.is_coefficient, term.args))

    def _extreme(self, term: Term) -> Linear:
        """Only that a minimum is below each of its terms, and a maximum above."""
        if len(term.args) == 1:
            return self.form(term.args[0])
        value = self.new(term)
        for arg in term.args:
            gap = self.form(arg) - value
            self.sides.append(Side(EXTREMES[term.op], arg, gap if term.op == "min" else -gap))
        return value

    def _indexed(self, term: Term) -> Linear:
        timeline = self.timeline
        if term.op == "at" and term.name in self.world.free_sequences:
            timeline.earliest(term.args[0])
            return self.new(term)
        if term.op == "sum" and self.is_over_a_family(term):
            return self._family_sum(term)
        if timeline.is_carried(term):
            return self._given(self.carried[canonical(term)])
        if term.op != "at":
            return self(timeline.unfolded(term))
        require(term.name in self.world.sequences, "a function stands where a number belongs")
        for earlier in timeline.milestones(term):
            self(earlier)
        return self._named(timeline.unfolded(term), term)

    def _given(self, carried: Carried) -> Linear:
        key = canonical(carried.term)
        if key not in self.values:
            term = carried.term
            self.values[key] = self.new_point(term, carried.share) if term.shape else self.new(term)
            for name in carried.inside:
                self.oracles.add(self.oracles.graph(self.world.symbol(name)), term, self.vector(key), None)
        return self.values[key]

    def is_over_a_family(self, series: Term) -> bool:
        low, high, body = series.args
        families = (part for part in body.walk() if part.op == "at" and part.type.kind == "function")
        runs = any(part.args[0] is series.bound for part in families)
        return runs and low is ONE and high.op == "sym" and high.is_integer and not self.timeline.moves(high)

    def draws_from(self, count: Term) -> bool:
        recurrence = self.world.sequences.get(self.timeline.random)
        return bool(recurrence and recurrence.step.op == "uniform" and recurrence.step.args[0] is count)

    def _family_sum(self, series: Term) -> Linear:
        """Values and gradients add up to those of the average, which is in the class too."""
        count, body = series.args[1:]
        self.numbers.need(ge(count, 1))
        if body.op == "call" and body.name in ("value", "grad") and series.name not in body.args[1].free:
            require(body.args[0].args == (series.bound,), "a sum does not run through its family in order")
            graph = self.oracles.graph(body.args[0], count)
            require(graph.has_one_slope, "a sum of functions may not be differentiable")
            sample = self.oracles.sample(graph, body.args[1])
            return (sample.slope or Linear() if series.shape else sample.value).times(self.numbers(count))
        require(not series.shape, "a sum over a family is not of its gradients")
        require(self.draws_from(count), "nothing is known of a sum over a family")
        if canonical(series) not in self.values:
            self.values[canonical(series)] = self.new(series / count).times(self.numbers(count))
            self.family_sums.append((series, self.values[canonical(series)]))
        return self.values[canonical(series)]

    # Steps.

    def _named(self, body: Term, name: Term) -> Linear:
        """A whole step or definition, which alone may be a choice."""
        if is_selection(body):
            return self.oracles.selection(body, name)
        if is_deviation(body):
            return self.deviation(body, name)
        if body.op == "argmin":
            require(body.shape, "the step of a line search may only multiply its direction")
            return self._minimiser(body, name)
        return self._call(body, name) if body.op == "call" else self(body)

    def _call(self, term: Term, name: Term) -> Linear:
        member, *args = term.args
        if term.name == "diameter":
            return self.constant(term)
        if term.name in _PROXIMAL:
            return self.oracles.proximal(term, name)
        if term.name == "flow":
            return self._flow(term)
        require(term.name in ("value", "grad", "apply"), f"proofs about methods do not cover {term.name}")
        graph = self.oracles.graph(member)
        require(term.name == "value" or graph.has_one_slope, "a slope is not the only one")
        sample = self.oracles.sample(graph, args[0])
        return sample.value if term.name == "value" else sample.slope or Linear()

    def _flow(self, term: Term) -> Linear:
        member, start, time = term.args
        graph, point = self.oracles.graph(member), self.vector(start)
        self.oracles.need_convex(graph)
        if not self.numbers(time):
            return point
        require(time is self.timeline.clock and not self.timeline.moves(start), "a flow is not at the claim's time")
        self.flows.append((graph, term))
        return self.new_point(term)

    def deviation(self, step: Term, name: Term) -> Linear:
        _, _, middle, bound = step.args
        centre = self.oracles.selection(middle) if is_selection(middle) else self.vector(middle)
        error = self.new(name, "its error") if is_selection(middle) else self.new(name - middle)
        bounded = centre + error if step.name == "bounded" else error
        self.sides.append(Side("the bound on the error", name, self.form(bound) - inner(bounded, bounded)))
        if step.name != "near":
            self.noises.append((name, error))
        return centre + error

    def parts_of(self, binder: Term) -> Weighted:
        """Of an objective: its functions with their weights, and the set that it is restricted to."""
        parts = [
            (weight, self.oracles.graph(function))
            if over is None
            else (weight * over.args[1], self._average(over, function))
            for weight, function, over in objective_of(binder).summands
        ]
        return [*parts, (ONE, self.oracles.graph(binder.args[0]))] if binder.args[0].type.kind == "set" else parts

    def _average(self, series: Term, function: Term) -> Graph:
        require(self.is_over_a_family(series), "a sum over a family has other ends than 1 and its size")
        self.numbers.need(ge(series.args[1], 1))
        graph = self.oracles.graph(function, series.args[1])
        require(graph.has_one_slope, "a sum of functions may not be differentiable")
        return graph

    def quadratic_slope(self, binder: Term, point: Linear) -> Linear:
        objective = objective_of(binder)
        return total([*map(self.vector, objective.linear), point.times(self.numbers(objective.curvature))])

    def _minimiser(self, argmin: Term, name: Term) -> Linear:
        """That the method goes on shows that there is one."""
        objective, parts = objective_of(argmin), self.parts_of(argmin)
        if not parts:
            self.numbers.need(ne(objective.curvature, 0))
            return self.quadratic_slope(argmin, Linear()).times(self.numbers(-ONE / objective.curvature))
        point = self.new_point(name)
        self.oracles.stationary(parts, name, point, self.quadratic_slope(argmin, point))
        return point

    def _search_of(self, term: Term) -> Term | None:
        body = self.world.definitions.get(term.name) if term.op == "sym" else None
        if term.op == "at" and term.name in self.world.sequences and not self.world.sequences[term.name].initial:
            return step if (step := self.timeline.unfolded(term)).op == "argmin" else None
        return self.timeline.local(body) if body is not None and body.op == "argmin" else None

    def _along_line(self, factor: Term, vector: Linear) -> Linear:
        """The step of a line search times a multiple of its direction."""
        if (key := canonical(factor)) not in self._moves:
            self._moves[key] = self._line_search(self._search_of(factor) or factor, factor)
        direction, move = self._moves[key]
        if not vector:
            return vector
        symbol = next(iter(vector))
        if symbol not in direction or direction.times(vector[symbol] / direction[symbol]) != vector:
            raise Rejected("the step of a line search may only multiply its direction")
        self.numbers.need_sign(direction[symbol] * direction[symbol], "gt")
        return move.times(vector[symbol] / direction[symbol])

    def _line_search(self, argmin: Term, name: Term) -> tuple[Linear, Linear]:
        """At its end the gradient is orthogonal to the line. Going down the gradient, steps below 0 are no loss."""
        (member, start, along), domain = line_of(argmin), argmin.args[0]
        graph, direction = self.oracles.graph(member), self.vector(along)
        require(graph.has_one_slope, "the function of a line search may not be differentiable")
        if domain.op == "interval":
            descends = direction == -self.vector(call(member, "grad", start))
            require(domain.args == (ZERO,) and descends, "a line search may stop at an end of its range")
        end = start + name * along
        point = self.new_point(end)
        move, slope = point - self.vector(start), self.oracles.sample(graph, end, point).slope or Linear()
        self.sides.append(Side("the line search", end, inner(slope, direction), is_equation=True))
        self.sides.append(Side("the line search", end - start, inner(slope, move), is_equation=True))
        return direction, move


def _occurrences(part: Term, term: Term) -> int:
    return (part is term) + sum(_occurrences(part, arg) for arg in term.args if arg.size >= part.size)
