"""Closed convex sets: boxes, on which everything can be computed, and polytopes, on which a worst case can."""

from __future__ import annotations

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from .arithmetic import Array, Truth, both
from .members import Member, first_where, spelt


class ConvexSet(Member):
    @abstractmethod
    def project(self, x: Array) -> Array: ...

    @abstractmethod
    def diameter(self) -> Array: ...

    @abstractmethod
    def lowest(self, slope: Array) -> Array:
        """A point that minimises the inner product with this."""

    def distance(self, x: Array) -> Array:
        return self.ar.norm(x - self.project(x))


class Box(ConvexSet):
    layout: ClassVar = {"lower": ("0",), "upper": ("0",)}

    def belongs(self) -> Truth:
        return both(self.ar.holds("le", self.data["lower"], self.data["upper"]))

    def project(self, x: Array) -> Array:
        return self.ar.clip(x, self.data["lower"], self.data["upper"])

    def diameter(self) -> Array:
        return self.ar.norm(self.data["upper"] - self.data["lower"])

    def lowest(self, slope: Array) -> Array:
        return self.ar.where(self.ar.holds("gt", slope), self.data["lower"], self.data["upper"])

    def describe(self, name: str) -> list[str]:
        sides = zip(self.data["lower"], self.data["upper"], strict=True)
        return [f"{name} = {' × '.join(f'[{spelt(low)}, {spelt(high)}]' for low, high in sides)}"]


class Polytope(ConvexSet):
    """The convex hull of some points. A projection is computed only where it is one of them."""

    layout: ClassVar = {"corners": ("n", "0")}

    def belongs(self) -> Truth:
        return np.full(1, float(len(self.data["corners"]) > 0))

    def project(self, x: Array) -> Array:
        ar, corners = self.ar, self.data["corners"]
        nearest = (both(ar.holds("le", ar.total((x - corner) * (corners - corner)))) for corner in corners)
        return first_where(ar, nearest, corners)

    def diameter(self) -> Array:
        ar, corners = self.ar, self.data["corners"]
        squares = (square for corner in corners for square in ar.total((corners - corner) * (corners - corner)))
        return ar.apply("root_of_square", ar.maximum(*squares))

    def lowest(self, slope: Array) -> Array:
        ar, corners = self.ar, self.data["corners"]
        return first_where(ar, (both(ar.holds("ge", ar.total(slope * (corners - c)))) for c in corners), corners)

    def describe(self, name: str) -> list[str]:
        return [f"{name} is the convex hull of {', '.join(map(spelt, self.data['corners']))}"]
