"""Separable data whose best margin is known exactly, because the optimality conditions are planted."""

from __future__ import annotations

from collections.abc import Callable
from functools import partialmethod
from typing import ClassVar

import numpy as np

from ..numeric.floats import Floats
from .arithmetic import Arithmetic, Array, Truth, both
from .members import Member, spelt

# A convex loss of the margin u: its value, and its first two derivatives.
Loss = Callable[[Arithmetic, Array], tuple[Array, Array, Array]]


def _exponential(ar: Arithmetic, u: Array) -> tuple[Array, Array, Array]:
    value = ar.apply("exp", -u)
    return value, -value, value


def _logistic(ar: Arithmetic, u: Array) -> tuple[Array, Array, Array]:
    wrong = ar.apply("exp", -ar.apply("softplus", u))
    return ar.apply("softplus", -u), -wrong, wrong * (1 - wrong)


def _squared_hinge(ar: Arithmetic, u: Array) -> tuple[Array, Array, Array]:
    short = ar.maximum(1 - u, ar.number(0))
    return short * short, -2 * short, ar.near(2.0 * (ar.floats(u) < 1))


def _reciprocal(ar: Arithmetic, u: Array) -> tuple[Array, Array, Array]:
    """1/(1 + u) for u ≥ 0, and its tangent below."""
    tail = ar.div(ar.number(1), 1 + ar.maximum(u, ar.number(0)))
    return (tail - ar.minimum(u, ar.number(0)), -tail * tail, ar.near(2.0 * (ar.floats(u) >= 0)) * tail * tail * tail)


class SeparableData(Member):
    layout: ClassVar = {"points": ("0", "1"), "separator": ("1",), "weights": ("0",)}

    def belongs(self) -> Truth:
        """The separator is the shortest vector with margin 1, by the Karush–Kuhn–Tucker conditions."""
        ar, points, separator, weights = self.ar, self.points(), self.separator(), self.weights()
        slack, margin = ar.matmul(points, separator) - 1, self.data["margin"]
        return both(
            ar.holds("gt", margin),
            ar.holds("ge", slack),
            ar.holds("ge", weights),
            ar.holds("eq", weights * slack),
            ar.holds("eq", ar.matmul(points.swapaxes(0, 1), weights), separator),
            ar.holds("eq", margin * margin * ar.total(separator * separator), 1),
        )

    def points(self) -> Array:
        return self.data["points"]

    def separator(self) -> Array:
        return self.data["separator"]

    def weights(self) -> Array:
        return self.data["weights"]

    def _ridge(self, loss: Loss, nu: Array) -> Array:
        """The objective is (1/ν)-strongly convex, so any θ is within ν‖∇F(θ)‖ of its minimiser."""
        ar, floats = self.ar, Floats()
        with floats.active():
            rough = _Objective(floats, ar.floats(self.points()), ar.floats(nu), loss).minimiser()
        ar.work += floats.work
        objective, theta = _Objective(ar, self.points(), nu, loss), ar.near(rough)
        for _ in range(max(0, getattr(ar, "precision", 0) // 64).bit_length() - 1):
            theta = ar.apply("midpoint", theta + objective.newton_step(theta))
        theta = ar.apply("widen", theta, ar.norm(objective.residual(theta)))
        return ar.where(ar.holds("ge", nu), theta, ar.missing(True))

    exponential_ridge = partialmethod(_ridge, _exponential)
    logistic_ridge = partialmethod(_ridge, _logistic)
    squared_hinge_ridge = partialmethod(_ridge, _squared_hinge)
    reciprocal_ridge = partialmethod(_ridge, _reciprocal)

    def describe(self, name: str) -> list[str]:
        rows = [spelt(row) for row in self.points()]
        listed = [f"{rows.count(row)} copies of {row}" if rows.count(row) > 1 else row for row in dict.fromkeys(rows)]
        return [f"the rows of {name} are {', '.join(listed)}", f"its best margin is along {spelt(self.separator())}"]


class _Objective:
    """ν times the ridge objective: ν·mean loss + ‖θ‖²/2."""

    def __init__(self, ar: Arithmetic, points: Array, nu: Array, loss: Loss) -> None:
        self.ar, self.points, self.loss = ar, points, loss
        self.columns, self.weight = points.swapaxes(0, 1), nu / len(points)

    def _losses(self, theta: Array) -> tuple[Array, Array, Array]:
        return self.loss(self.ar, self.ar.matmul(self.points, theta))

    def residual(self, theta: Array) -> Array:
        return theta + self.weight * self.ar.matmul(self.columns, self._losses(theta)[1])

    def newton_step(self, theta: Array) -> Array:
        ar, (_, first, second) = self.ar, self._losses(theta)
        hessian = ar.identity(len(theta)) + self.weight * ar.matmul(self.columns * second, self.points)
        return -ar.linear("solve", hessian, theta + self.weight * ar.matmul(self.columns, first))

    def minimiser(self) -> Array:
        def height(theta: Array) -> Array:
            return self.weight * self._losses(theta)[0].sum(axis=0) + (theta * theta).sum(axis=0) / 2

        theta = np.zeros((len(self.columns), max(self.points.shape[-1], len(self.weight))))
        lowest = height(theta)
        for _ in range(80):
            step = np.nan_to_num(self.newton_step(theta))
            moving = np.abs(step).max(axis=0) > 1e-9 * np.abs(theta).max(axis=0)
            best = np.where(moving, theta, theta + step)
            # Newton gains one unit of margin a step on an exponential tail, so longer steps are tried too.
            pending = moving
            for length in (1, 4, 0.3, 0.05, 0.003, 1e-4, 1e-6, 1e-8, 1e-11, 1e-14):
                trial = theta + length * step
                level = height(trial)
                better = pending & (level <= lowest * (1 + 1e-14 if length == 1 else 1 - 1e-14))
                best, lowest = np.where(better, trial, best), np.where(better, level, lowest)
                pending = pending if length == 1 else pending & (best == theta).all(axis=0)
                if not pending.any():
                    break
            theta = best
            if not (moving & ~pending).any():
                break
        return theta
