"""Matrices built from their singular values, of every rank: X = U diag(s) Vᵀ."""

from __future__ import annotations

from functools import cached_property
from typing import ClassVar

import numpy as np

from .arithmetic import Array, Truth, both
from .members import Member, Rotation, rows_of, spelt


class LinearOperator(Member):
    layout: ClassVar = {"left": ("a", "0"), "spectrum": ("r",), "right": ("b", "1")}

    @property
    def _shape(self) -> tuple[int, int]:
        return self.data["left"].shape[1], self.data["right"].shape[1]

    @cached_property
    def _turns(self) -> dict[str, Rotation]:
        return {side: Rotation(self.ar, self.data[side]) for side in ("left", "right")}

    def belongs(self) -> Truth:
        spectrum = self.data["spectrum"]
        return both(self.ar.holds("ge", spectrum)) if len(spectrum) == min(self._shape) else np.zeros(1)

    def _padded(self, x: Array, size: int) -> Array:
        padding = np.broadcast_to(self.ar.number(0), (size - len(x), x.shape[-1]))
        return np.concatenate([x, padding])

    def _filtered(self, factors: Array, x: Array, source: str, target: str) -> Array:
        coordinates = self._turns[source](x)[: len(factors)]
        scaled = self._padded(factors * coordinates, self.data[target].shape[1])
        self.ar.charge(scaled.size)
        return self._turns[target](scaled, back=True)

    def apply(self, x: Array) -> Array:
        return self._filtered(self.data["spectrum"], x, "right", "left")

    def adjoint(self, y: Array) -> Array:
        return self._filtered(self.data["spectrum"], y, "left", "right")

    def pinv(self, y: Array) -> Array:
        ar, s = self.ar, self.data["spectrum"]
        return self._filtered(ar.where(ar.holds("eq", s), s, ar.div(ar.number(1), s)), y, "left", "right")

    def tikhonov(self, penalty: Array, y: Array) -> Array:
        ar, s = self.ar, self.data["spectrum"]
        solution = self._filtered(ar.div(s, s * s + penalty), y, "left", "right")
        return np.where(ar.holds("gt", penalty) == 1, solution, ar.missing(False))

    def power(self, exponent: Array, w: Array) -> Array:
        return self._filtered(self.ar.apply("pow", self.singular(), 2 * exponent), w, "right", "right")

    def coordinates(self, x: Array) -> Array:
        return self._turns["right"](x)

    def singular(self) -> Array:
        return self._padded(self.data["spectrum"], self._shape[1])

    def norm(self) -> Array:
        return self.ar.maximum(*self.data["spectrum"])

    def least(self) -> Array:
        """0 for the zero matrix."""
        ar, s = self.ar, self.data["spectrum"]
        return ar.minimum(*ar.where(ar.holds("eq", s), self.norm(), s))

    def matrix(self) -> Array:
        return rows_of(self.ar, self.adjoint, self._shape[0])

    def describe(self, name: str) -> list[str]:
        more = f", by rows, with singular values {spelt(self.data['spectrum'])}" * (self._shape != (1, 1))
        return [f"{name} = {spelt(self.matrix())}{more}"]
