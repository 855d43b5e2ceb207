"""The instances of a statement with fixed sizes, as a function of a row of knobs."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, field
from functools import partial
from random import Random

import numpy as np

from ..exact.arithmetic import Arithmetic, Array
from ..exact.evaluator import Evaluator
from ..exact.instances import Instances, assign, parameters_of
from ..exact.members import Data
from ..exact.nested import cost_exponent
from ..exact.quantified import MARGIN
from ..logic.classes import Variable
from ..logic.methods import has_method_terms, random_sequences
from ..logic.statement import Statement
from ..logic.terms import ONE, Term, ge
from ..numeric.floats import Floats
from .bounds import Slot, Tables, drawing_order
from .builders import BUILDERS, between, build_array, draw_direction, just_inside
from .chance import ChancePlan
from .fitting import Fitting
from .matrix_bounds import is_about_matrices, is_plain_array
from .matrix_builder import LAYOUTS, ArrayBuilder, family_of
from .outcomes import SHAPES, affordable
from .samples import LARGEST, SMALL, sample_sizes, with_few_outcomes
from .table_builder import PATTERNS, TableBuilder, extent

_LONGEST_NESTED = {2: 500, 3: 20, 4: 8}  # counts, by how many sums are nested


@dataclass(frozen=True)
class Layout:
    """What all instances of a batch share."""

    sizes: dict[str, int] = field(default_factory=dict)
    plain: bool = True
    horizon: int = 16  # how far past its least value a count of steps goes
    variant: int = 0  # picks the drawing order, and each model's family
    few_knobs: bool = False  # whether vectors too have the same knobs in every size


class Knobs:
    """Hands out rows of `values` in order. With no values, it only records which kinds are asked for."""

    def __init__(self, ar: Arithmetic, layout: Layout, values: Array | None = None) -> None:
        self.ar, self.plain, self.values = ar, layout.plain, values
        self.kinds: list[str] = []
        self._variant, self._random = layout.variant, None if layout.variant == 0 else Random(layout.variant)
        self._first = True

    def __call__(self, knob: str, *shape: int) -> Array:
        start = len(self.kinds)
        self.kinds += [knob] * math.prod(shape)
        if self.values is None:
            return np.ones((*shape, 1))
        return self.values[start : len(self.kinds)].reshape(*shape, self.values.shape[-1])

    def choice(self, count: int) -> int:
        # The first choice goes through its options in turn, so that a short search misses none.
        first, self._first = self._first, False
        return self._variant % count if first or self._random is None else self._random.randrange(count)


class Space:
    def __init__(self, statement: Statement, layout: Layout) -> None:
        self.statement, self.layout = statement, layout
        self.extent = extent(statement, layout.horizon) if statement.free_sequences or statement.endless else (0, 0)
        self._chance = ChancePlan(statement, layout.variant, layout.horizon) if statement.random_names else None
        first = self._chance.before_the_laws if self._chance else statement
        self.slots = drawing_order(first, layout.variant, self.extent[1] + MARGIN * (not statement.free_sequences))
        self._minimizers = {
            v.parameters["minimizer"].name for v in statement.variables.values() if "minimizer" in v.parameters
        }
        free = (slot for slot in self.slots if not isinstance(slot, Tables) and not slot.bounds)
        if not any(is_plain_array(statement.variables[s.name]) and s.name not in self._minimizers for s in free):
            self._minimizers = set()  # they are put at 0 only where another vector can carry the distance to them
        self.fitting = Fitting(statement, layout.variant)
        self._late = self._after_fitting()
        ar = Floats()
        recorder = Knobs(ar, layout)
        with ar.active():
            self._build(recorder)
        self.kinds = np.array(recorder.kinds, dtype=str)

    def build(self, ar: Arithmetic, values: Array) -> tuple[Evaluator, Instances]:
        """The instances for a `(knobs, batch)` array of values. Call it inside `ar.active()`."""
        return self._build(Knobs(ar, self.layout, values))

    def _build(self, draw: Knobs) -> tuple[Evaluator, Instances]:
        ar, statement = draw.ar, self.statement
        ar.most_summands = 4 * self.layout.horizon + 1000
        ar.most_steps = min(ar.most_steps, max(2 * self.layout.horizon, self.extent[1]) + 32)
        instances: Instances = {name: ar.number(size) for name, size in self.layout.sizes.items()}
        scope = Evaluator(statement, ar, dict(instances))
        for slot in (slot for slot in self.slots if slot not in self._late):
            if isinstance(slot, Tables):
                pattern = PATTERNS[self.layout.variant % len(PATTERNS)][0]
                for name, table in (
                    TableBuilder(draw, scope, slot.on_terms, pattern, self.extent)
                    .build(slot.names, slot.leftover)
                    .items()
                ):
                    instances[name] = table
                    assign(scope, name, table)
                continue
            variable = statement.variables[slot.name]
            shape, parameters = tuple(map(scope.size, variable.shape)), parameters_of(scope, variable)
            if variable.is_number:
                value = self._number(draw, scope, slot)
            elif variable.kind in BUILDERS:
                hints = self._anchor(scope, variable) | self.fitting.hints(slot.name)
                value = BUILDERS[variable.kind](draw, shape, parameters | hints, variable.flags)
            elif slot.name in self.fitting.at_zero:
                value = ar.zeros(*shape)
            elif self._is_for_the_array_builder(variable, slot):
                family = family_of(self.layout.variant, self.layout.sizes)
                value = ArrayBuilder(draw, scope, slot.name, slot.bounds, family).build()
            elif slot.bounds:
                sense, radius = slot.bounds[0]
                length = scope(radius) if sense == "eq" else just_inside(ar, scope(radius), "le") * draw("fraction")
                value = length * draw_direction(draw, shape[0])
            elif slot.name in self._minimizers and draw.plain and not (parameters or variable.flags):
                value = ar.zeros(*shape)
            else:
                value = build_array(draw, shape, parameters, variable.flags)
            instances[slot.name] = value
            assign(scope, slot.name, value)
        scope = self.fitting.fitted(draw, scope, instances)
        for slot in self._late:
            instances[slot.name] = self._number(draw, scope, slot)
            assign(scope, slot.name, instances[slot.name])
        if self._chance:
            self._chance.build(draw, scope, instances, partial(self._number, draw, scope))
        return scope, instances

    def _is_for_the_array_builder(self, variable: Variable, slot: Slot) -> bool:
        is_asked = is_about_matrices(self.statement) and (len(variable.shape) == 2 or bool(slot.bounds))
        return is_plain_array(variable) and (is_asked or self.layout.few_knobs)

    def _after_fitting(self) -> list[Slot]:
        """Reals that only bound what a fitted function does, such as the noise at a minimiser of a sum."""
        statement, measures = self.statement, self.fitting.measures
        if statement.free_sequences or not measures:
            return []
        uses = {slot.name: frozenset().union(*(bound.free for _, bound in slot.bounds)) for slot in self.slots}
        parts = (part for name in statement.variables for part in statement.parts_of(name))
        needed = frozenset().union(*uses.values(), *map(statement.depends, (*parts, *measures)))
        late = {name for name, free in uses.items() if free & self.fitting.centred and name not in needed}
        return [slot for slot in self.slots if slot.name in late and statement.variables[slot.name].kind == "real"]

    def _anchor(self, scope: Evaluator, variable: Variable) -> Data:
        """In most layouts, one of the vectors drawn so far that lives where the model does."""
        known = [self.statement.variables[name] for name in scope.values]
        alike = [
            x
            for x, v in zip(scope.values.values(), known, strict=True)
            if (v.kind, v.shape) == ("array", variable.shape)
        ]
        turn = self.layout.variant % (len(alike) + 1) if len(alike) > 1 else int(self.layout.variant % 3 == 2)
        return {"anchor": alike[turn]} if turn < len(alike) else {}

    def _number(self, draw: Knobs, scope: Evaluator, slot: Slot) -> Array:
        ar, whole = draw.ar, self.statement.variables[slot.name].kind == "integer"

        def end(sense: str, bound: Term) -> Array:
            value = just_inside(ar, scope(bound), sense)
            if not whole:
                return value
            if sense in ("ge", "le"):
                return ar.apply("ceil" if sense == "ge" else "floor", value)
            return ar.apply("floor", value) + 1 if sense == "gt" else ar.apply("ceil", value) - 1

        for sense, bound in slot.bounds:
            if sense == "eq":
                return just_inside(ar, scope(bound), "le")
        lows = [end(sense, bound) for sense, bound in slot.bounds if sense in ("ge", "gt")]
        highs = [end(sense, bound) for sense, bound in slot.bounds if sense in ("le", "lt")]
        low, high = ar.maximum(*lows) if lows else None, ar.minimum(*highs) if highs else None
        if whole and slot.name in self.statement.counters:
            reach = ar.floats(draw("uniform"))
            steps = ar.near(np.minimum(np.floor((self.layout.horizon + 2.0) ** reach) - 1, self.layout.horizon))
            return ar.clip(steps - 1 if low is None else low + steps, None, high)
        if whole:
            top = None if high is None else high + int(low is not None)
            return ar.clip(ar.apply("floor", between(draw, low, top)), None, high)
        if (low is None) != (high is None) and all(sense in ("lt", "gt") for sense, _ in slot.bounds):
            return low + draw("positive") if high is None else high - draw("positive")
        return between(draw, low, high)


def layouts(statement: Statement, count: int, seed: int) -> list[Layout]:
    """Small and plain ones first, since their witnesses are the easiest to read."""
    random = Random(seed)
    dimensions = [name for name, variable in statement.variables.items() if variable.kind == "dimension"]
    stepping = any(term.op in ("at", "call", "norm", "dot", "every", "some") for term in statement.subterms())
    horizons: tuple[int, ...] = (8, 16, 40, 8, 3, 24, 150, 12) if stepping else (16, 500, 16, 20_000, 3, 2_000_000)
    if statement.free_sequences:
        horizons = tuple(horizon for _, horizon in PATTERNS)
    if random_sequences(statement):  # an expectation is a sum over every outcome
        horizons = (2, 1, 3, 2, 1, 5, 2, 3)
    elif has_method_terms(statement):
        horizons = (3, 8, 2, 16, 3, 5, 40, 12)
    if (exponent := cost_exponent(statement)) > 1:
        horizons = tuple(min(horizon, _LONGEST_NESTED.get(exponent, 4)) for horizon in horizons)
    # A numerical path through many points in many dimensions takes more than the whole allowance.
    widest = SMALL if statement.is_numerical and sample_sizes(statement) else LARGEST
    found = []
    variants = list(range(count))
    if statement.is_numerical:
        # Few of these are affordable, so the first ones must differ.
        variants = sorted(variants, key=lambda n: (n // 16, (3, 0, 7, 1, 11, 4, 15, 5, *range(16)).index(n % 16)))
    for variant in variants:
        reach = (1, 1, 1, 2, 2, 2, 2, 3, 1, 2, 3, 5, 2, 1, 8, widest)[variant % 16]
        reach = LAYOUTS[variant % len(LAYOUTS)][0] if is_about_matrices(statement) else reach
        for attempt in range(20):
            sizes = {}
            for name in dimensions:
                least, most = statement.size_range(name)
                top = max(least, min(most, least - 1 + reach + attempt // 4))
                sizes[name] = top if random.random() < 0.7 and not attempt else random.randint(least, top)
            if fits(statement, sizes):
                break
        if fits(statement, fewer := with_few_outcomes(statement, sizes)):
            sizes = fewer
        horizon = horizons[variant % len(horizons)]
        if statement.random_names:
            horizon = max(1, affordable(statement, variant, SHAPES[variant % len(SHAPES)][2] + 1) - 1)
            sizes |= {n: affordable(statement, variant, sizes[n]) for n in statement.counters & sizes.keys()}
        found.append(Layout(sizes, variant % 16 not in (5, 7, 11, 12, 14, 15), horizon, variant))
    return found


def large_samples(statement: Statement, seed: int) -> list[Layout]:
    """A large sample with all else small. The first two have the simplest models, and the rest vary with the seed."""
    names = sample_sizes(statement)
    ranges = {name: statement.size_range(name) for name, v in statement.variables.items() if v.kind == "dimension"}

    def largest(step: int, top: int) -> dict[str, int] | None:
        small = {name: min(least + step, most) for name, (least, most) in ranges.items()}
        while top > SMALL:
            large = {name: max(ranges[name][0], min(top, ranges[name][1])) for name in names}
            if fits(statement, sizes := with_few_outcomes(statement, small | large)):
                return sizes
            top = top * 3 // 4
        return None

    if not names or statement.random_names:
        return []
    most = min(LARGEST, max(ranges[name][1] for name in names))
    fitting = (step for step in range(SMALL) if largest(step, most))
    if (first := next(fitting, None)) is None:
        return []
    middle, random = math.isqrt(SMALL * most) + 1, Random(seed)
    plans = [(first + 1, most, 0), (first, most, 0)]
    for top, step in itertools.product((most, middle), (1, 2, 1)):
        plans.append((first + step, top, random.randrange(1, 1000)))
    return [Layout(sizes, True, 8, variant) for step, top, variant in plans if (sizes := largest(step, top))]


def fits(statement: Statement, sizes: dict[str, int]) -> bool:
    ar = Floats()
    with ar.active():
        scope = Evaluator(statement, ar, {name: ar.number(size) for name, size in sizes.items()})
        lows = [ge(statement.symbol(name), statement.variables[name].parameters.get("least", ONE)) for name in sizes]
        wanted = (h for h in (*statement.hypotheses, *lows) if statement.depends(h) <= set(sizes))
        return all(scope.truth(h)[0] == 1 for h in wanted)
