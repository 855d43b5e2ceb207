"""Facts about means that a goal may need. Most are pointwise bounds, whose coefficients may be means."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ...exact.algebra import Algebra, Rejected
from ...exact.calculus import derivative
from ...exact.means import with_draws
from ...kernel.goals import Goal
from ...logic.chance import has_bound_draws, law_of, sure_event, varies
from ...logic.quantifiers import guard_and_body
from ...logic.terms import ONE, TWO, ZERO, Term, add, eq, ge, le, mul, op, sym, upward
from ...logic.vectors import inner, sides_of
from .generating import FORMULAS
from .knowledge import Known
from .steps import ORDER
from .terms import averages_in, body_of, draws_of, event_of, world_of

CAUCHY_SCHWARZ = "the Cauchy–Schwarz inequality for means"
_VALUE, _MOST_FACTORS = sym("#value"), 8


class Candidate(NamedTuple):
    fact: str
    terms: tuple[Term, ...]
    is_a_guess: bool = False  # it may well be false


def _order(relation: Term, is_a_guess: bool = False) -> Candidate:
    return Candidate(ORDER, (relation,), is_a_guess)


def _mean(term: Term) -> Term:
    return op("mean", term)


def _unsigned(term: Term) -> Term:
    return term.rewrite(lambda part: part.args[0] if part.op == "abs" else part)


class Candidates:
    def __init__(self, written: Goal, expanded: Goal) -> None:
        """The goal as it was written shows which quantities belong together. Expanded, it shows which means count."""
        self.goal, self.world = expanded, world_of(expanded)
        self.bodies, self.written = (self._bodies(goal) for goal in (expanded, written))
        plain = (body for body in self.bodies if not has_bound_draws(body, self.world))
        self.draws = list(dict.fromkeys(draw for body in plain for draw in self._draws(body)))

    def _bodies(self, goal: Goal) -> list[Term]:
        return list(dict.fromkeys(map(body_of, averages_in(goal.shows, *goal.given))))

    def _draws(self, term: Term) -> list[Term]:
        return draws_of(term, self.world)

    def _varies(self, term: Term) -> bool:
        return varies(term, self.world)

    def __iter__(self) -> Iterator[Candidate]:
        kinds = [self._formulas, self._signs, self._of_events, self._chords, self._products]
        kinds += [self._tangents, self._of_functions, self._geometric_means]
        return iter(dict.fromkeys(candidate for kind in kinds for candidate in kind()))

    def _formulas(self) -> Iterator[Candidate]:
        for draw in (draw for draw in self.draws if law_of(self.world.variables[draw.name])):
            moments = [inner(draw, draw)] if draw.shape else [draw, draw**2]
            yield from (Candidate(FORMULAS, (_mean(body),)) for body in moments)

    def _geometric_means(self) -> Iterator[Candidate]:
        """Where the square of one quantity is the product of two others, as it is for three moments in a row."""
        numbers = [body for body in self.bodies if not (body.shape or event_of(body))][:_MOST_FACTORS]
        for (x, y), middle in itertools.product(itertools.combinations(numbers, 2), numbers):
            sizes = [_unsigned(term) for term in (x, y, middle)]
            if Algebra().is_zero(sizes[0] * sizes[1] - sizes[2] ** 2):
                roots = op("sqrt", x), op("sqrt", y)
                yield Candidate(CAUCHY_SCHWARZ, roots, is_a_guess=True)
                yield _order(le(middle, mul(*roots)), is_a_guess=True)

    def _signs(self) -> Iterator[Candidate]:
        for body in (body for body in self.bodies if not body.shape):
            yield _order(ge(body, 0), is_a_guess=not event_of(body))
            if event_of(body):
                yield _order(le(body, 1))
            elif body.op == "abs":
                yield from (_order(le(x, body)) for x in (body.args[0], -body.args[0]))
            elif body.op in ("max", "min"):
                yield from (_order((le if body.op == "max" else ge)(x, body)) for x in body.args)
                if len(body.args) == 2:
                    spread = op("abs", body.args[0] - body.args[1])
                    yield _order(eq(TWO * body, add(*body.args, spread if body.op == "max" else -spread)))
            elif body.op in ("exp", "div"):
                yield _order(op("gt", body, ZERO), is_a_guess=True)
            for vector in (x for x in self._draws(body) if x.shape and body.op == "sqrt"):
                yield _order(le(inner(_mean(vector), vector), op("norm", _mean(vector)) * op("norm", vector)))

    def _tails(self) -> Iterator[tuple[Term, Term, Term]]:
        """The indicator of an event in which something random is at least some level, and those two."""
        for own in (body for body in self.bodies if event_of(body) and upward(body.args[1]).op in ("le", "lt")):
            low, high = upward(own.args[1]).args
            if self._varies(low) and self._varies(high):
                yield own, high - low, ZERO
            elif self._varies(high):
                yield from ((own, high, low), (ONE - own, -high, -low))
            else:
                yield from ((ONE - own, low, high), (own, -low, -high))

    def _of_events(self) -> Iterator[Candidate]:
        for counted, x, level in self._tails():
            excess, centred = x - level, x - _mean(x)
            yield _order(ge(excess * counted, 0))
            yield _order(le(level * counted, x), is_a_guess=True)
            yield _order(le(level**2 * counted, x**2), is_a_guess=True)
            yield _order(le((level - _mean(x)) ** 2 * counted, centred**2), is_a_guess=True)
            inside = x.args[0] if x.op in ("abs", "norm") else x
            for body in self.written:  # Markov's inequality, for a function of it that a hypothesis bounds
                at_level = with_draws(body, {x: level} if inside.shape else {x: level, inside: level}, self.world)
                if not (self._varies(at_level) or event_of(body) or body.shape):
                    yield _order(le(at_level * counted, body), is_a_guess=True)
            yield Candidate(CAUCHY_SCHWARZ, (x, counted))
            yield Candidate(CAUCHY_SCHWARZ, (centred, counted - _mean(counted)))
        for a, b in itertools.permutations((body for body in self.bodies if event_of(body)), 2):
            yield _order(le(a, b), is_a_guess=True)

    def _chords(self) -> Iterator[Candidate]:
        for draw in (draw for draw in self.draws if not draw.shape):
            known = Known(self.goal, draw)
            for low, high in itertools.product(known.lows, known.highs):
                yield _order(ge((draw - low) * (high - draw), 0))
                for body in self._curves(draw):
                    at_low, at_high = (with_draws(body, {draw: end}, self.world) for end in (low, high))
                    sides = (high - low) * body, (high - draw) * at_low + (draw - low) * at_high
                    for pair in (sides, (body, at_low)):  # the second serves where the range is a point
                        yield from (_order(sense(*pair), is_a_guess=True) for sense in (le, ge))
            for end, sense in (*((x, ge) for x in known.lows), *((x, le) for x in known.highs)):
                for other in (x for x in self.bodies if x is not draw and draw * x in self._monomials()):
                    yield _order(sense(draw * other, end * other), is_a_guess=True)

    def _monomials(self) -> set[Term]:
        pairs = (body.args for body in self.bodies if body.op == "mul" and len(body.args) == 2)
        return {mul(*order) for pair in pairs for order in (pair, pair[::-1])}

    def _curves(self, draw: Term) -> list[Term]:
        """The functions of it alone, but for those that the squares cover."""
        own = (body for body in self.bodies if self._draws(body) == [draw] and not (body.shape or event_of(body)))
        return [body for body in own if body not in (draw, draw**2) and not has_bound_draws(body, self.world)]

    def _factors(self) -> list[Term]:
        """Quantities whose squares and products may be among the means."""
        found = list(self.draws)
        for body in (*self.bodies, *self.written):
            if body.op == "pow" and body.args[1].op == "num" and body.args[1].value % 2 == 0:
                found.append(body.args[0] ** int(body.args[1].value / 2))
            found += [arg for arg in body.args if body.op in ("mul", "dot") and len(body.args) == 2]
            found += [op("abs", body.args[0] - body.args[-1])] if body.op in ("max", "min") else []
            found += [body] * (body.op in ("abs", "sqrt", "norm", "sum"))
        return [x for x in dict.fromkeys(found) if self._varies(x)][:_MOST_FACTORS]

    def _products(self) -> Iterator[Candidate]:
        factors = self._factors()
        for x in factors:
            yield _order(ge(inner(x - _mean(x), x - _mean(x)), 0))
        for x, y in ((x, y) for x, y in itertools.combinations(factors, 2) if x.shape == y.shape):
            yield from (_order(ge(inner(z, z), 0)) for z in (x - y, x + y))
            yield Candidate(CAUCHY_SCHWARZ, (x, y))
            yield Candidate(CAUCHY_SCHWARZ, (x - _mean(x), y - _mean(y)))
        for sides in filter(None, map(sides_of, filter(None, map(sure_event, self.goal.given)))):
            yield from (_order(eq(*(inner(side, x) for side in sides))) for x in factors if x.shape == sides[0].shape)

    def _tangents(self) -> Iterator[Candidate]:
        """Jensen's inequality, for a function of one draw or of the body of another mean."""
        conditionals = dict.fromkeys(part for body in self.bodies for part in body.walk() if part.op == "conditional")
        for body, x in itertools.product(self.bodies, dict.fromkeys((*self.draws, *self.bodies))):
            curve = with_draws(body, {x: _VALUE}, self.world) if not (x.shape or body.shape) else body
            if self._varies(curve) or curve in (_VALUE, _VALUE**TWO) or event_of(body):
                continue
            for centre in (_mean(x), *(given for given in conditionals if given.args[0] is x)):
                with contextlib.suppress(Rejected):
                    slope = op("sign", _VALUE) if curve is op("abs", _VALUE) else derivative(curve, _VALUE.name)
                    tangent = (curve + Algebra().normal(slope) * (x - _VALUE)).substitute({_VALUE.name: centre})
                    yield from (_order(sense(body, tangent), is_a_guess=True) for sense in (ge, le))

    def _of_functions(self) -> Iterator[Candidate]:
        """The axioms of a function, between a random point and a fixed one."""
        calls = [part for part in self.goal.shows.walk() if part.op == "call" and len(part.args) > 1]
        asked = [call.args[1] for call in calls]
        moving = [point for point in dict.fromkeys(asked) if self._varies(point)]
        fixed = dict.fromkeys((*(point for point in asked if point not in moving), *map(_mean, moving)))
        for axiom in (term for term in self.goal.given if term.op == "forall" and moving):
            body = guard_and_body(axiom)[1]
            pairs = [pair for x in moving for y in fixed for pair in ((y, x), (x, y))]
            for points in pairs if body.op == "forall" else [(x,) for x in moving]:
                if all(point.shape == axiom.bound.shape for point in points):
                    relation = axiom.body_at(points[0])
                    relation = relation.body_at(points[1]) if len(points) > 1 else relation
                    slopes = {t for t in relation.walk() if t.op == "call" and t.name == "grad" and self._varies(t)}
                    if upward(relation).op == "le" and slopes <= set(calls):
                        yield _order(relation)
