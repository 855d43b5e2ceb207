"""What changes from step to step: a family of functions, and the errors of a direction. Both repeat in a cycle."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from .arithmetic import Array, Truth, both
from .members import Member, spelt
from .piecewise import PiecewiseQuadratic
from .polyhedral import Polyhedral


class Cycle(Member):
    """The first axis of each array runs through the members for the indices 1, 2, and so on."""

    def _own(self, index: Array) -> dict[str, Array]:
        ar, period = self.ar, len(self.data[next(iter(self.layout))])
        places = (ar.integers(index) - 1) % period
        return {key: ar.gather(self.data[key], places, ar.missing(False)) for key in self.layout}


class Family(Cycle):
    of: ClassVar[type[Member]]

    def members(self) -> list[Member]:
        count = len(self.data[next(iter(self.layout))])
        return [
            self.of(self.ar, self.data | {key: self.data[key][n] for key in self.layout}, self.flags)
            for n in range(count)
        ]

    def belongs(self) -> Truth:
        if len(counts := {len(self.data[key]) for key in self.layout}) > 1 or 0 in counts:
            return np.zeros(1)
        return both(*(member.belongs() for member in self.members()))

    def can_witness(self) -> Truth:
        return both(*(member.can_witness() for member in self.members()))

    def at(self, index: Array) -> Member:
        return self.of(self.ar, self.data | self._own(index), self.flags)

    def describe(self, name: str) -> list[str]:
        members = self.members()
        if len(members) == 1:
            return members[0].describe(f"every {name}_i")
        lines = [line for n, member in enumerate(members, 1) for line in member.describe(f"{name}_{n}")]
        return [*lines, f"the family repeats: {name}_(i+{len(members)}) = {name}_i"]


class PiecewiseFamily(Family):
    of = PiecewiseQuadratic
    layout: ClassVar = {key: ("f", *axes) for key, axes in of.layout.items()}


class PolyhedralFamily(Family):
    of = Polyhedral
    layout: ClassVar = {key: ("f", *axes) for key, axes in of.layout.items()}


class Deviations(Cycle):
    """Each error is a share of the largest that is allowed. A random one has either sign, with equal chances."""

    layout: ClassVar = {"shares": ("n", "0")}

    def belongs(self) -> Truth:
        shares = self.data["shares"]
        return both(self.ar.holds("le", self.ar.total(shares * shares), 1)) if len(shares) else np.zeros(1)

    def error(self, index: Array, squared_bound: Array) -> Array:
        ar = self.ar
        size = ar.apply("root_of_square", ar.where(ar.holds("ge", squared_bound), squared_bound, ar.missing(False)))
        return self._own(index)["shares"] * size

    def describe(self, name: str) -> list[str]:
        shares = list(map(spelt, self.data["shares"]))
        if not any(self.data["shares"].flat):
            return [f"the error of {name}_k is 0"]
        cycle = shares[0] if len(shares) == 1 else f"{', '.join(shares)} in turn, with the first at k = 1"
        signs = ", with either sign by a fair coin at each step" * ("random" in self.flags)
        return [f"the error of {name}_k is the largest length allowed, times {cycle}{signs}"]
