"""Functions that are not sums along axes: a smoothed maximum of affine functions, plus a multiple of ‖x‖².

f(x) = curvature·‖x‖²/2 + min over y of (maxᵢ(⟨slopeᵢ, y⟩ + levelᵢ) + ‖x − y‖²/(2·smoothing)), or the maximum itself if
the smoothing is 0. The minimum is convex, and its gradient is Lipschitz with constant 1/smoothing. It is affine
where one piece is the largest at x − smoothing·slopeᵢ, and nothing is computed elsewhere.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from .arithmetic import Array, Truth, both
from .members import Member, first_where, spelt
from .piecewise import curvature_range


class Polyhedral(Member):
    layout: ClassVar = {"curvature": (), "smoothing": (), "slopes": ("n", "0"), "levels": ("n",)}

    def belongs(self) -> Truth:
        ar, data = self.ar, self.data
        curvature, smoothing, slopes = data["curvature"], data["smoothing"], data["slopes"]
        if (
            not len(slopes)
            or len(slopes) != len(data["levels"])
            or {"quadratic", "twice_differentiable"} & set(self.flags)
        ):
            return np.zeros(1)
        low, high = curvature_range(ar, data, self.flags)
        conditions = [ar.holds("ge" if "nonsmooth" in self.flags else "gt", smoothing)]
        conditions += [] if low is None else [ar.holds("ge", curvature, low)]
        conditions += [] if high is None else [ar.holds("ge", (high - curvature) * smoothing, 1)]
        if (bound := data.get("lipschitz")) is not None:
            conditions += [
                ar.holds("eq", curvature),
                ar.holds("ge", bound),
                ar.holds("le", self.steepest_squared(), bound * bound),
            ]
        if (best := data.get("minimizer")) is not None:
            flat = (
                both(self._is_active(n, best), ar.holds("eq", slope + curvature * best))
                for n, slope in enumerate(slopes)
            )
            conditions += [ar.holds("ge", curvature), 1 - both(*(1 - each for each in flat))]
        return both(*conditions)

    def curvatures(self) -> tuple[Array, Array]:
        """Bounds on its second derivative."""
        ar, curvature = self.ar, self.data["curvature"]
        return curvature, curvature + ar.where(
            ar.holds("gt", self.data["smoothing"]), ar.div(ar.number(1), self.data["smoothing"]), ar.missing(False)
        )

    def steepest_squared(self) -> Array:
        ar, slopes = self.ar, self.data["slopes"]
        return ar.where(
            ar.holds("eq", self.data["curvature"]), ar.maximum(*ar.total(slopes * slopes)), ar.missing(False)
        )

    def _is_active(self, piece: int, x: Array) -> Truth:
        ar, slopes, levels = self.ar, self.data["slopes"], self.data["levels"]
        others = np.arange(len(slopes)) != piece
        y = x - self.data["smoothing"] * slopes[piece]
        return both(ar.holds("le", ar.total((slopes[others] - slopes[piece]) * y) + levels[others], levels[piece]))

    def _on_its_piece(self, point: Callable[[Array], Array], answer: Callable[[Array, Array], Array]) -> Array:
        """`point` says where a piece, given by its slope, would have to be active."""
        pieces = list(zip(self.data["slopes"], self.data["levels"], strict=True))
        active = (self._is_active(n, point(slope)) for n, (slope, _) in enumerate(pieces))
        return first_where(self.ar, active, [answer(slope, level) for slope, level in pieces])

    def value(self, x: Array) -> Array:
        total, data = self.ar.total, self.data
        affine = self._on_its_piece(lambda _: x, lambda a, b: total(a * (x - data["smoothing"] * a / 2)) + b)
        return affine + data["curvature"] * total(x * x) / 2

    def grad(self, x: Array) -> Array:
        return self._on_its_piece(lambda _: x, lambda slope, _: slope + self.data["curvature"] * x)

    subgradient = grad

    def tilted_minimiser(self, weight: Array, linear: Array, curvature: Array) -> Array:
        """Of weight·f(u) + ⟨linear, u⟩ + curvature·‖u‖²/2."""
        ar, whole = self.ar, curvature + weight * self.data["curvature"]

        def point(slope: Array, _: Array = None) -> Array:
            return -ar.div(linear + weight * slope, whole)

        is_convex = both(ar.holds("gt", whole), ar.holds("ge", weight))
        return ar.where(is_convex, self._on_its_piece(point, point), ar.missing(False))

    def ridge(self, start: Array, nu: Array) -> Array:
        return self.tilted_minimiser(nu, -start, self.ar.number(1))

    def line_minimiser(self, start: Array, direction: Array) -> Array:
        ar, curvature = self.ar, self.data["curvature"]

        def length(slope: Array, _: Array = None) -> Array:
            return -ar.div(
                ar.total((slope + curvature * start) * direction), curvature * ar.total(direction * direction)
            )

        found = self._on_its_piece(lambda slope: start + length(slope) * direction, length)
        return ar.where(
            both(ar.holds("gt", curvature), ar.holds("gt", ar.total(direction * direction))), found, ar.missing(False)
        )

    def _unknown(self, x: Array, *_: Array) -> Array:
        return x * self.ar.missing(False)

    flow = ridge_velocity = _unknown

    def hessian(self, x: Array) -> Array:
        return self._unknown(x[None] * x[:, None])

    def describe(self, name: str) -> list[str]:
        data, point = self.data, "y" if self.data["smoothing"][0] else "x"
        pieces = []
        for slope, level in zip(data["slopes"], data["levels"], strict=True):
            linear = f"⟨{spelt(slope)}, {point}⟩" if len(slope) > 1 else f"{spelt(slope)} {point}"
            parts = [linear] * any(slope.flat) + [spelt(level)] * bool(level[0])
            pieces.append(" + ".join(parts).replace("+ -", "- ") or "0")
        formula = f"max({', '.join(pieces)})" if len(pieces) > 1 else pieces[0]
        if data["smoothing"][0]:
            formula = f"min over y of [{formula} + ({1 / (2 * data['smoothing'][0])}) ‖x − y‖²]"
        return [f"{name}(x) = " + f"({data['curvature'][0] / 2}) ‖x‖² + " * bool(data["curvature"][0]) + formula]
