"""Differentiable functions of a class: sums of piecewise quadratics along orthogonal axes.

f(x) = level + Σᵢ hᵢ(uᵢ) with u = Q(x − centre). Each hᵢ has hᵢ(0) = 0, hᵢ′(0) = slopeᵢ, and a constant
second derivative between its knots. With no knots these are all the quadratics. Both paths are exact.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, reduce
from typing import Any, ClassVar

import numpy as np

from .arithmetic import Arithmetic, Array, Truth, both, entrywise_and, entrywise_or
from .members import Data, Member, Rotation, rows_of, spelt

Piece = tuple[Array | None, Array | None, Array]  # from, to, curvature
_LATE = 10  # e-foldings, for which balls have digits to spare


def curvature_range(ar: Arithmetic, parameters: Data, flags: tuple[str, ...]) -> tuple[Array, Array]:
    high = parameters.get("smooth")
    lows = [parameters["strongly_convex"]] if "strongly_convex" in parameters else []
    lows += [ar.number(0)] * ("convex" in flags) + ([] if high is None else [-high])
    highs = ([] if high is None else [high]) + [ar.number(0)] * ("concave" in flags)
    return (ar.maximum(*lows) if lows else None), (ar.minimum(*highs) if highs else None)


def rising_root(ar: Arithmetic, slope: Callable[[Array], Array], places: list[Array]) -> Array:
    """A zero of a function that never falls, and is linear but at these places. It may act entry by entry."""
    before, beyond = ar.minimum(*places) - 1, ar.maximum(*places) + 1
    falls = [ar.holds("le", slope(place)) for place in places]
    low = ar.maximum(*(ar.where(truth, place, before) for truth, place in zip(falls, places, strict=True)))
    high = ar.minimum(*(ar.where(truth, beyond, place) for truth, place in zip(falls, places, strict=True)))
    rise = slope(high) - slope(low)
    root = ar.where(ar.holds("gt", rise), low - ar.div(slope(low) * (high - low), rise), ar.missing(False))
    return np.where(ar.holds("eq", slope(low)) == 1, low, root)


class Profile:
    """The functions hᵢ, side by side."""

    def __init__(self, ar: Arithmetic, knots: Array, curvatures: Array, slope: Array) -> None:
        self.ar, self.knots, self.curvatures, self.slope = ar, knots, curvatures, slope

    @cached_property
    def pieces(self) -> list[Piece]:
        return list(zip([None, *self.knots], [*self.knots, None], self.curvatures, strict=True))

    @cached_property
    def _origins(self) -> list[Array]:
        return [self.ar.clip(self.ar.number(0), low, high) for low, high, _ in self.pieces]

    def value(self, u: Array) -> Array:
        total = self.slope * u
        for (low, high, curvature), origin in zip(self.pieces, self._origins, strict=True):
            inside = self.ar.clip(u, low, high)
            total = total + curvature * (inside - origin) * (u - (inside + origin) / 2)
        self.ar.charge(7 * total.size * len(self.curvatures))
        return total

    def derivative(self, u: Array) -> Array:
        total = self.slope
        for (low, high, curvature), origin in zip(self.pieces, self._origins, strict=True):
            total = total + curvature * (u if low is high else self.ar.clip(u, low, high) - origin)
        self.ar.charge(3 * total.size * len(self.curvatures))
        return total

    def curvature(self, u: Array) -> Array:
        """Not computed at a knot, where there may be none."""
        value = self.curvatures[0] + 0 * u
        for knot, curvature in zip(self.knots, self.curvatures[1:], strict=True):
            side = self.ar.sign(u - knot)
            value = self.ar.where(np.where(side == 0, np.nan, (side + 1) / 2), curvature, value)
        return value

    def proximal(self, u: Array, nu: Array, pull: Array | int = 1) -> Array:
        """Inverts pull·z + νh′(z), which is piecewise linear."""
        ar = self.ar
        images = [pull * knot + nu * self.derivative(knot) for knot in self.knots]
        at_zero, rates = nu * self.slope, pull + nu * self.curvatures
        pieces = zip([None, *images], [*images, None], rates, strict=True)
        total = reduce(np.add, (ar.div(ar.clip(u, a, b) - ar.clip(at_zero, a, b), rate) for a, b, rate in pieces))
        ar.charge(5 * total.size * len(self.curvatures))
        convex = both(ar.holds("gt", rates))
        return np.where(convex == 1, total, ar.missing(False))

    def line_minimiser(self, u: Array, direction: Array) -> Array:
        """The derivative along the line rises, and is linear between the places where the line meets a knot."""
        ar, still = self.ar, self.ar.holds("eq", direction)
        meetings = (ar.where(still, ar.number(0), ar.div(knot - u, direction)) for knot in self.knots)
        places = [ar.number(0), *(place for each in meetings for place in each)]

        def slope(place: Array) -> Array:
            return ar.total(direction * self.derivative(u + place * direction))

        root = rising_root(ar, slope, places)
        return ar.where(both(ar.holds("ge", self.curvatures)), root, ar.missing(False))

    def flow(self, u: Array, time: Array) -> Array:
        ar = self.ar
        if not len(self.knots):
            return self._glide(u, 0, time)
        mirrored = Profile(ar, -self.knots[::-1], self.curvatures[::-1], -self.slope)
        return ar.where(ar.holds("ge", self.derivative(u)), self._descend(u, time), -mirrored._descend(-u, time))

    def _glide(self, u: Array, piece: int, time: Array, gradient: Array | None = None) -> Array:
        """The flow under one piece's quadratic."""
        ar, curvature, origin = self.ar, self.curvatures[piece], self._origins[piece]
        backward = -time
        exponent = curvature * backward
        lag = ar.where(ar.holds("eq", curvature), backward, ar.div(ar.apply("expm1", exponent), curvature))
        ar.charge(6 * exponent.size)
        parts = (u, origin, self.derivative(origin) if len(self.knots) else self.slope, lag, exponent)
        if ar.rounds:
            return self._settling(*parts)
        point = u + (self.derivative(u) if gradient is None else gradient) * lag
        late, *entries = np.broadcast_arrays(ar.floats(exponent) < -_LATE, *parts, point)[:-1]
        point[late] = self._settling(*(each[late] for each in entries))
        return point

    def _settling(self, u: Array, origin: Array, tilt: Array, lag: Array, exponent: Array) -> Array:
        """It keeps its digits next to the point of rest, at the cost of a second exponential."""
        decay = self.ar.apply("exp", exponent)
        if not len(self.knots):  # the origin is 0
            return u * decay + tilt * lag
        # A point that has stopped in a higher piece may be far smaller than this one's origin.
        return np.where(self.ar.floats(exponent) == 0, u, origin + (u - origin) * decay) + tilt * lag

    def _descend(self, u: Array, time: Array) -> Array:
        """The flow where h′(u) ≥ 0: it moves down through one piece after another until time runs out."""
        ar = self.ar
        for piece, (low, high, curvature) in reversed(list(enumerate(self.pieces))):
            top = ar.clip(u, None, high)  # whatever stopped in a higher piece has no time left
            gradient = self.derivative(top)
            end = self._glide(u, piece, time, gradient)
            if low is None:
                return end
            inside, at_knot = ar.holds("gt", u, low), self.derivative(low)
            crossing = ar.where(
                ar.holds("eq", curvature),
                ar.div(top - low, at_knot),
                ar.div(ar.apply("log1p", ar.div(curvature * (top - low), at_knot)), curvature),
            )
            leaves = entrywise_and(ar.holds("gt", at_knot), ar.holds("gt", gradient))
            left = ar.where(leaves, ar.maximum(time - crossing, ar.number(0)), ar.number(0))
            u, time = ar.where(inside, ar.maximum(end, low), u), ar.where(inside, left, time)
        raise AssertionError("the lowest piece has no lower knot")

    def steepest_squared(self) -> Array:
        """The largest squared length of the gradient, if the outer pieces are straight."""
        slopes = [self.derivative(knot) for knot in self.knots] or [self.slope]
        return self.ar.total(self.ar.maximum(*(slope * slope for slope in slopes)))

    def polynomials(self, axis: int) -> Iterator[tuple[Any, Any, tuple[Any, Any, Any]]]:
        """One hᵢ of the first instance: where each piece starts and ends, and its coefficients of u², u and 1."""
        for (low, high, curvature), origin in zip(self.pieces, self._origins, strict=True):
            at = origin + 0 * curvature
            a, g, h, p = (v[axis, 0] for v in (curvature, self.derivative(at), self.value(at), at))
            start, end = (None if knot is None else knot[axis, 0] for knot in (low, high))
            yield start, end, (a / 2, g - a * p, h - g * p + a * p * p / 2)

    def is_never_negative(self) -> Truth:
        """It is enough to look at the knots, at each convex piece's lowest point, and at both tails."""
        ar = self.ar
        conditions = [ar.holds("ge", self.value(knot)) for knot in self.knots]
        for (low, high, curvature), origin in zip(self.pieces, self._origins, strict=True):
            gradient, bends_up = self.derivative(origin), ar.holds("gt", curvature)
            lowest = ar.where(bends_up, ar.clip(origin - ar.div(gradient, curvature), low, high), origin)
            conditions.append(ar.holds("ge", self.value(lowest)))
            for end, outward in ((low, -gradient), (high, gradient)):
                if end is None:
                    rises = entrywise_and(ar.holds("eq", curvature), ar.holds("ge", outward))
                    conditions.append(entrywise_or(bends_up, rises))
        return both(*conditions)


class PiecewiseQuadratic(Member):
    layout: ClassVar = {
        "mirrors": ("m", "0"),
        "knots": ("k", "0"),
        "curvatures": ("p", "0"),
        "slope": ("0",),
        "level": (),
    }

    @cached_property
    def profile(self) -> Profile:
        return Profile(self.ar, self.data["knots"], self.data["curvatures"], self.data["slope"])

    @cached_property
    def _turn(self) -> Rotation:
        return Rotation(self.ar, self.data["mirrors"])

    def is_quadratic(self) -> bool:
        return not len(self.data["knots"])

    def belongs(self) -> Truth:
        ar, knots, curvatures = self.ar, self.data["knots"], self.data["curvatures"]
        if len(curvatures) != len(knots) + 1 or ("quadratic" in self.flags and len(knots)):
            return np.zeros(1)
        low, high = curvature_range(ar, self.data, self.flags)
        conditions = [ar.holds("le", knots[:-1], knots[1:])]
        conditions += [ar.holds(r, curvatures, end) for r, end in (("ge", low), ("le", high)) if end is not None]
        if (bound := self.data.get("lipschitz")) is not None:
            conditions += [ar.holds("eq", curvatures[[0, -1]]), ar.holds("ge", bound)]
            conditions.append(ar.holds("le", self.profile.steepest_squared(), bound * bound))
        if "minimizer" in self.data:
            conditions.append(ar.holds("eq", self.data["slope"]))
            if both(ar.holds("ge", curvatures)).min() != 1:
                conditions.append(self.profile.is_never_negative())
        return both(*conditions)

    def can_witness(self) -> Truth:
        curvatures = self.data["curvatures"]
        if "twice_differentiable" not in self.flags:
            return np.ones(1)
        return both(self.ar.holds("eq", curvatures[1:], curvatures[:-1]))

    def landmarks(self) -> list[Array]:
        return [self._back(knot) + self.data.get("minimizer", 0) for knot in self.data["knots"]]

    def rotation(self) -> Array:
        """Q, by its rows."""
        return rows_of(self.ar, self._back, len(self.data["slope"]))

    def _axes(self, x: Array) -> Array:
        return self._turn(x - self.data["minimizer"] if "minimizer" in self.data else x)

    def _back(self, u: Array) -> Array:
        return self._turn(u, back=True)

    def _along(self, u: Array, parameter: Array) -> Array:
        point = self._back(u) + self.data["minimizer"] if "minimizer" in self.data else self._back(u)
        return self.ar.where(self.ar.holds("ge", parameter), point, self.ar.missing(True))

    def value(self, x: Array) -> Array:
        return self.data["level"] + self.ar.total(self.profile.value(self._axes(x)))

    def grad(self, x: Array) -> Array:
        return self._back(self.profile.derivative(self._axes(x)))

    subgradient = grad

    def curvatures(self) -> tuple[Array, Array]:
        """Bounds on its second derivative."""
        each = self.data["curvatures"].reshape(-1, self.data["curvatures"].shape[-1])
        return self.ar.minimum(*each), self.ar.maximum(*each)

    def steepest_squared(self) -> Array:
        is_bounded = both(self.ar.holds("eq", self.data["curvatures"][[0, -1]]))
        return self.ar.where(is_bounded, self.profile.steepest_squared(), self.ar.missing(False))

    def steepest_squared_between(self, lower: Array, upper: Array) -> Array:
        """On a box. If the function is convex, and a sum along its sides, each slope is largest at an end."""
        ar = self.ar
        if len(self.data["mirrors"]):
            return ar.missing(False)
        steepest = ar.total(ar.maximum(*(slope * slope for slope in map(self.grad, (lower, upper)))))
        return ar.where(both(ar.holds("ge", self.data["curvatures"])), steepest, ar.missing(False))

    def has_the_pieces_of(self, other: PiecewiseQuadratic) -> Truth:
        knots = self.data["knots"], other.data["knots"]
        if len(self.data["mirrors"]) or len(other.data["mirrors"]) or len(knots[0]) != len(knots[1]):
            return np.zeros(1)
        centred = (each + member.data.get("minimizer", 0) for each, member in zip(knots, (self, other), strict=True))
        return both(self.ar.holds("eq", *centred))

    def tilted_minimiser(self, weight: Array, linear: Array, curvature: Array) -> Array:
        """Of weight·f(u) + ⟨linear, u⟩ + curvature·‖u‖²/2, if that is strictly convex."""
        centre = self.data.get("minimizer", 0)
        target = self._turn(-(linear + curvature * centre))
        return self._back(self.profile.proximal(target, weight, curvature)) + centre

    def line_minimiser(self, start: Array, direction: Array) -> Array:
        return self.profile.line_minimiser(self._axes(start), self._turn(direction))

    def hessian(self, x: Array) -> Array:
        ar, curvature = self.ar, self.profile.curvature(self._axes(x))
        return rows_of(ar, lambda axis: self._back(curvature * self._turn(axis)), len(x))

    def flow(self, start: Array, time: Array) -> Array:
        return self._along(self.profile.flow(self._axes(start), time), time)

    def ridge(self, start: Array, nu: Array) -> Array:
        return self._along(self.profile.proximal(self._axes(start), nu), nu)

    def ridge_velocity(self, start: Array, nu: Array) -> Array:
        u = self.profile.proximal(self._axes(start), nu)
        velocity = self._back(self.ar.div(-self.profile.derivative(u), 1 + nu * self.profile.curvature(u)))
        return self.ar.where(self.ar.holds("ge", nu), velocity, self.ar.missing(True))

    def describe(self, name: str) -> list[str]:
        size, data = len(self.data["slope"]), self.data
        point = f"x − {spelt(data['minimizer'])}" if any(data.get("minimizer", np.zeros(1)).flat) else "x"
        turned = any(data["mirrors"].flat)
        if size == 1 and point == "x" and not turned:
            return [f"{name}(x) = {self._formula(0, 'x', data['level'][0])}"]
        terms = [str(data["level"][0])] * bool(data["level"][0]) + [f"h_{n}(u_{n})" for n in range(1, size + 1)]
        lines = [f"{name}(x) = {' + '.join(terms)}, with u = {f'Q({point})' if turned else point}"]
        if turned:
            lines.append(f"Q = {spelt(self.rotation())}, an orthogonal matrix given by its rows")
        return lines + [f"h_{axis + 1}(u) = {self._formula(axis, 'u')}" for axis in range(size)]

    def _formula(self, axis: int, x: str, level: Any = 0) -> str:
        """Piece by piece, with neighbours that are one quadratic joined."""
        spans = list[list]()
        for low, high, (square, linear, constant) in self.profile.polynomials(axis):
            terms = [(square, f"{x}²"), (linear, x), (level + constant, "")]
            formula = " + ".join(monomial(c, power) for c, power in terms if c).replace("+ -", "- ") or "0"
            if not spans or spans[-1][0] != formula:
                spans.append([formula, "" if low is None else f"{low} ≤ ", ""])
            spans[-1][2] = "" if high is None else f" ≤ {high}"
        return ", ".join(f"{formula} for {low}{x}{high}" if low or high else formula for formula, low, high in spans)


def monomial(coefficient: Any, power: str) -> str:
    top = {1: "", -1: "-"}.get(int(coefficient.p), str(coefficient.p)) if power else str(coefficient.p)
    return top + power + f"/{coefficient.q}" * (coefficient.q != 1)
