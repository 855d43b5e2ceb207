"""What an invariant might speak of: the state of a method, read off its recurrences and its conclusion."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from ...exact.algebra import Rejected, require
from ...exact.gram import CONSTANT, Linear
from ...kernel.methods.coefficients import Symbolic
from ...kernel.methods.conditions import Condition, Conditions, Induction, Plan
from ...kernel.methods.hypotheses import Hypotheses
from ...kernel.methods.model import Carried, Model
from ...kernel.methods.relations import slack_to_show
from ...kernel.methods.timeline import Timeline
from ...logic.indices import canonical, offset, tidy
from ...logic.statement import Statement
from ...logic.terms import ONE, OVER_INDICES, ZERO, Term, ge, gt, le, mul, num, op
from ...search.horizon import InFloats
from ..samples import Samples
from .domains import is_growth
from .systems import Ansatz, Feature
from .units import atoms_in

_LATEST_START = 4
_STEPS_WATCHED = 60


@dataclass(frozen=True)
class Sketch:
    """An induction, and the terms that its invariant may be made of."""

    induction: Induction
    features: tuple[Term, ...]
    constants: tuple[Term, ...]  # those of the features that do not move
    variables: tuple[Term, ...]  # numbers that move, in which its coefficients are polynomials
    growth: Term

    def ansatz(self, degree: int) -> Ansatz:
        powers = (p for p in itertools.product(range(degree + 1), repeat=len(self.variables)) if sum(p) <= degree)
        monomials = [(mul(*(v**n for v, n in zip(self.variables, p, strict=True) if n)), sum(p)) for p in powers]
        growing = [self.growth * term for term in self.constants] * (self.growth is not ONE)
        features = (Feature(m, term, degree) for term in (*self.features, *growing) for m, degree in monomials)
        return Ansatz(tuple(features), self.growth)


def count_of(world: Statement, link: Term) -> Term | None:
    """The one variable that says how far the method has gone."""
    found: set[str] = set()
    for part in link.walk():
        if part.op == "call" and part.name == "flow":
            found |= part.args[2].free
        elif part.op == "at" and part.type.kind != "function" and part.name in world.sequences:
            found |= part.args[0].free
        elif part.op in OVER_INDICES and world.depends(part.args[2]) & {*world.sequences, *world.free_sequences}:
            found |= (
                part.args[1].free
                if any(t.op == "at" and t.type.has_entries and part.name in t.free for t in part.walk())
                else set()
            )
    found &= link.free
    return world.symbol(found.pop()) if len(found) == 1 else None


def alignments(link: Term, count: Term) -> tuple[int, ...]:
    """First so that the latest term of the conclusion is the state, and then with the conclusion one step ahead."""
    if not count.is_integer:
        return (0,)
    indices = [part.args[0] for part in link.walk() if part.op == "at" and part.shape]
    indices += [part.args[1] + 1 + min(_lookaheads(part)) for part in link.walk() if part.op in OVER_INDICES]
    latest = max((ahead for index in indices if (ahead := offset(index, count)) is not None), default=0)
    return -latest, 1 - latest


def _lookaheads(series: Term) -> list[int]:
    aheads = (offset(part.args[0], series.bound) for part in series.args[2].walk() if part.op == "at")
    return [ahead for ahead in aheads if ahead is not None] or [0]


class _Guessing(InFloats):
    """At one choice of the parameters. A sequence that no recurrence gives is small and constant."""

    def symbol(self, meaning: Term, name: str = "") -> Term:
        return num(Fraction(1, 64)) if meaning.op == "at" else super().symbol(meaning, name)


class _Carrying(dict[Term, Carried]):
    """Decides which terms are carried, as a model asks for them."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer

    def decide(self, timeline: Timeline, term: Term) -> bool:
        position = timeline.position(term.args[0] if term.op == "at" else term.args[1])
        if position is None or not position.moving:
            return False
        if term.op == "at":
            recurrence = timeline.world.sequences.get(term.name)
            is_carried = bool(recurrence and recurrence.initial) and position.offset <= self.explorer.cuts.get(
                term.name, 0
            )
        else:
            is_carried = position.offset + min(_lookaheads(term)) < 0
        if is_carried and canonical(term) not in self:
            require(len(self) < 12, "the state is too large")
            tidied = (
                term.with_args((tidy(term.args[0]),))
                if term.op == "at"
                else term.with_args((term.args[0], tidy(term.args[1]), term.args[2]))
            )
            self[canonical(term)] = self.explorer.described(tidied)
        return is_carried


class Explorer:
    """`point` has a value for each number, at which guesses are made."""

    def __init__(self, world: Statement, plan: Plan, count: Term, ahead: int, point: Mapping[str, Fraction]) -> None:
        self.world, self.plan, self.bare = world, plan, Induction(count, ahead, start=8 * count.is_integer)
        self.conditions = Conditions(world, replace(plan, induction=self.bare))
        self.clock, self.cuts = self.conditions.clock, dict[str, int]()
        self.floats = Model(_Guessing(Timeline(world, {}), point))
        Hypotheses(self.floats)
        self.carried = _Carrying(self)

    def _at(self, term: Term, position: int) -> Term:
        return term.substitute({self.clock.name: num(position)})

    def described(self, term: Term) -> Carried:
        if not term.shape:
            return Carried(term)
        if term.op == "sum":
            factors = term.args[2].args if term.args[2].op == "mul" else (term.args[2],)
            (vector,) = (factor for factor in factors if factor.shape)
            share = self._share(vector.substitute({term.name: num(6)}))
            weights = mul(*(factor for factor in factors if not factor.shape))
            return Carried(term, term.with_args((*term.args[:2], weights)) if share is ONE else ZERO)
        there, inside = self._at(term, 6), []
        point = self.floats.vector(there)
        for graph in list(self.floats.oracles.graphs.values()):
            if graph.is_partial and graph.member.op == "sym" and graph.variable.kind != "map":
                with contextlib.suppress(Rejected):
                    self.floats.oracles.sample(graph, there, point)
                    inside.append(graph.member.name)
        return Carried(term, self._share(there), tuple(inside))

    def _share(self, term: Term) -> Term:
        return ONE if math.isclose(self.floats.vector(term).get(0, 0), 1) else ZERO

    def _model(self) -> Model:
        timeline = self.conditions.timeline(self.bare, False, lambda term: self.carried.decide(timeline, term))
        given = (*self.conditions.given, ge(self.clock, self.bare.start))
        return self.conditions.begin("", timeline, given, self.carried).model

    def _concluding(self, ahead: int) -> tuple[Model, Linear]:
        """Within a sum the count stays, as there it is the horizon."""
        last, count = self.clock + ahead, self.bare.count.name

        def moved(term: Term) -> Term:
            if term.op in OVER_INDICES:
                return term.with_args((*map(moved, term.args[:2]), term.args[2]))
            return last if term.op == "sym" and term.name == count else term.with_args(tuple(map(moved, term.args)))

        model = self._model()
        return model, slack_to_show(model, model.timeline.local(moved(self.plan.link)))

    def _stepping(self) -> Model:
        model, done = self._model(), set[Term]()
        while waiting := [each for each in self.carried.values() if each.term not in done]:
            for each in waiting:
                done.add(each.term)
                model(each.term)
                model(each.term.substitute({self.clock.name: self.clock + 1}))
                model.numbers(each.share)
        return model

    def sketches(self) -> Iterator[Sketch]:
        """With the state alone, and then with what the next step asks its oracles."""
        for _ in range(2):  # of a sequence of numbers only the earliest term is carried, as it gives the others
            self.carried.clear()
            ending, slack = self._concluding(self.bare.ahead)
            models = [ending, self._stepping()]
            if self.bare.ahead > min(alignments(self.plan.link, self.bare.count)):
                models = [self._aligned(), self._stepping(), ending]
            pure = [c.term for c in self.carried.values() if c.term.op == "at" and ending.timeline.is_pure(c.term)]
            for term in pure:
                self.cuts[term.name] = min(offset(term.args[0], self.clock) or 0, self.cuts.get(term.name, 0))
            if len(pure) == len({term.name for term in pure}):
                break
        has_values = any(part.op == "call" and part.name == "value" for part in self.plan.link.walk())
        has_values = has_values or any(part.op in OVER_INDICES for part in self.plan.link.walk())
        inductions = []
        for eager in (False, True):
            carried = (each if eager or has_values else each._replace(inside=()) for each in self.carried.values())
            asked = self._state(models[:2], eager, has_values)
            inductions.append(replace(self.bare, carried=tuple(carried), asked=asked))
        for induction in dict.fromkeys(inductions):
            with contextlib.suppress(Rejected):
                yield self._sketch(self._started(induction), models, ending, slack)

    def _aligned(self) -> Model:
        """The conclusion one step earlier shows which values the state needs. It must not add to what is carried."""
        self._stepping()
        known = dict(self.carried)
        try:
            model, _ = self._concluding(self.bare.ahead - 1)
        except Rejected:
            model = self._model()
        is_within = self.carried.keys() <= known.keys()
        self.carried.clear()
        self.carried.update(known)
        return model if is_within else self._model()

    def _state(self, models: list[Model], eager: bool, has_values: bool) -> tuple[Term, ...]:
        found: dict[Term, Term] = {}
        carried = [each.term for each in self.carried.values()]
        for model in models:
            timeline = model.timeline
            for symbol in model.symbols:
                term = symbol.term
                is_new = timeline.latest_draw(term) >= 0 or any(
                    part.op == "at" and part.type.kind == "function" for part in _outside_sums(term)
                )
                if symbol.hidden or not timeline.moves(term) or is_new or term.op in ("min", "max"):
                    continue
                core = term.args[0] if term.op == "add" else term
                is_given = canonical(core) in self.carried or (core.op == "call" and core.name == "flow")
                at_the_state = not symbol.is_vector and (model is models[0] or any(t in core.args for t in carried))
                if eager or is_given or (at_the_state and has_values):
                    found.setdefault(canonical(term), term)
        return tuple(found.values())

    def _started(self, induction: Induction) -> Induction:
        """From the first value of the clock at which every term exists."""
        for start in range(_LATEST_START if self.clock.is_integer else 1):
            started = replace(induction, start=start)
            with contextlib.suppress(Rejected):
                started = replace(started, lemmas=tuple(self._lemmas(started)))
                within = ge(induction.count - induction.ahead, start)
                conditions = Conditions(
                    self.world, replace(self.plan, case=(*self.plan.case, within), induction=started)
                )
                if all(map(_seems_defined, conditions.all())):
                    return started
        raise Rejected("the induction has no start")

    def _lemmas(self, induction: Induction) -> Iterator[Term]:
        """Bounds on the sequences of numbers, from their first terms."""
        for term in (each.term for each in induction.carried if self.floats.timeline.is_pure(each.term)):
            values = [self.floats.numbers(self._at(term, induction.start + n)) for n in range(_STEPS_WATCHED)]
            if min(values) >= 0:
                yield (gt if min(values) > 0 else ge)(term, 0)
            is_fixed = self.world.depends(term) <= {*self.world.sequences, self.clock.name}
            steps = self.clock - induction.start
            if is_fixed and (line := _line_below(values, steps)) is not None:
                yield ge(term, line)
            elif is_fixed and min(values) > 0 and (line := _line_below([1 / x for x in values], steps)) is not None:
                yield le(term * line, 1)

    def _sketch(self, induction: Induction, models: list[Model], ending: Model, slack: Linear) -> Sketch:
        vectors = [term for term in induction.asked if term.shape]
        variables = {
            s.term for m in models for s in m.symbols[1:] if s.is_vector and s.term.free <= _points(self.world)
        }
        anchors = (
            graph.anchor for m in models for graph in m.oracles.graphs.values() if graph.anchor and graph.anchor.slope
        )
        slopes = {
            m.symbols[n].term
            for m in models[:1]
            for a in anchors
            for n in a.slope or ()
            if n and not m.symbols[n].hidden
        }
        fixed = sorted(
            variables | slopes | ({ending.origin_term} if any(0 in key for key in slack) else set()), key=repr
        )
        constants = [ONE, *(_product(u, v) for u, v in itertools.combinations_with_replacement(fixed, 2))]
        for key in (key for key in slack if key != CONSTANT):
            terms = [ending.symbols[n].term for n in key]
            if not any(map(ending.timeline.moves, terms)) and not set(terms) <= set(fixed):
                constants.append(_product(*terms) if len(terms) == 2 else terms[0])
        features = [term for term in induction.asked if not term.shape]
        features += [_product(u, v) for u, v in itertools.combinations_with_replacement(vectors, 2)]
        features += [_product(u, v) for u, v in itertools.product(vectors, fixed)]
        end = Conditions(self.world, replace(self.plan, induction=induction)).end(induction)
        asked = (*induction.asked, *constants)
        variables_, growth = _moving_numbers(end, induction, self.clock, models[1])
        return Sketch(replace(induction, asked=asked), (*features, *constants), tuple(constants), variables_, growth)


def _points(world: Statement) -> set[str]:
    return {name for name, variable in world.variables.items() if variable.kind == "array"}


def _outside_sums(term: Term) -> Iterator[Term]:
    yield term
    for arg in () if term.op in OVER_INDICES else term.args:
        yield from _outside_sums(arg)


def _product(u: Term, v: Term) -> Term:
    return op("norm", u) ** 2 if u is v else op("dot", u, v)


def _line_below(values: list[float], steps: Term) -> Term | None:
    """With a simple slope, if the values rise about as it does."""
    if any(later < earlier for earlier, later in itertools.pairwise(values)):
        return None
    first = Fraction(values[0]).limit_denominator(100)
    first = first if math.isclose(first, values[0]) else Fraction(math.floor(2 * values[0]), 2)
    slope = Fraction(values[-1] - values[-2]).limit_denominator(4)
    is_below = all(later - earlier >= slope - 1e-12 for earlier, later in itertools.pairwise(values))
    return num(first) + num(slope) * steps if is_below and 0 < slope <= 16 else num(first)


def _moving_numbers(
    end: Condition, induction: Induction, clock: Term, stepping: Model
) -> tuple[tuple[Term, ...], Term]:
    """The variables of the invariant's coefficients, and the power with which the bound shrinks."""
    numbers, step = end.numbers, stepping.numbers
    assert isinstance(step, Symbolic)
    algebra, growths = numbers.algebra, []
    for number in end.target.values():
        below = algebra.narrowed(number.bottom).monoms()[0]
        for above in algebra.narrowed(number.top).monoms():
            powers = zip(algebra.atoms, above, below, strict=False)
            growths.append(mul(*(a ** num(int(p - q)) for a, p, q in powers if p != q and is_growth(numbers, a))))
    growth = next((numbers.in_the_claim(each) for each in growths if each is not ONE), ONE)
    horizon = [
        numbers.algebra.ratio(numbers.timeline.local(a)) for a in step.algebra.atoms if induction.count.name in a.free
    ]
    roots = [
        a
        for a in algebra.atoms
        if a.op == "sqrt" and a.free == {clock.name} and a in atoms_in(algebra, end.target.values())
    ]
    roots = [root for root in roots if root not in atoms_in(algebra, horizon)]
    sequences = [each.term for each in induction.carried if numbers.timeline.is_pure(each.term)]
    counts = roots or [clock] * (
        not sequences or any(clock in atoms_in(step.algebra, v.values()) for v in stepping.values.values())
    )
    logarithms = [atom for atom in algebra.atoms if atom.op == "log" and atom.free == {clock.name}]
    return (*sequences, *counts, *logarithms), growth


def _seems_defined(condition: Condition) -> bool:
    """Whether samples leave its side conditions standing."""
    numbers = condition.numbers
    goals = (goal for goal in numbers.goals() if not numbers.knows(goal.shows))
    return not any(Samples(goal).is_false for goal in goals if not goal.shows.free & numbers.rates.keys())
