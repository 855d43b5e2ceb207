"""Maps of vectors: affine ones that turn and stretch, and finite tables that extend to the whole space."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np

from .arithmetic import Array, Truth, both, entrywise_or
from .members import Member, first_where, rows_of, spelt, stacked
from .piecewise import monomial


class Map(Member):
    def _slacks(self, xx: Array, xg: Array, gg: Array) -> Iterator[Array]:
        """For each property of the class, what is not negative at two points. `xg` is ⟨x − y, g − h⟩, and so on."""
        data = self.data
        if "monotone" in self.flags:
            yield xg
        if "strongly_monotone" in data:
            yield xg - data["strongly_monotone"] * xx
        if "cocoercive" in data:
            yield xg - data["cocoercive"] * gg
        if "lipschitz" in data:
            yield data["lipschitz"] * data["lipschitz"] * xx - gg
        if (a := data.get("averaged")) is not None:
            yield (2 * a - 1) * xx + 2 * (1 - a) * xg - gg

    def _has_valid_constants(self) -> Truth:
        ar, data = self.ar, self.data
        conditions = [ar.holds("ge", data["lipschitz"])] if "lipschitz" in data else []
        if "averaged" in data:
            conditions += [ar.holds("gt", data["averaged"]), ar.holds("le", data["averaged"], 1)]
        if "multivalued" in self.flags or "cocoercive" in data:
            conditions += [ar.holds("ge", data[key]) for key in ("strongly_monotone", "cocoercive") if key in data]
        return both(*conditions)

    def apply(self, x: Array) -> Array:
        raise NotImplementedError

    def element(self, x: Array) -> Array:
        return self.apply(x)


class AffineMap(Map):
    """x ↦ Mx + offset. On each pair of coordinates M multiplies by stretch + i·turn; on a last one, by stretch."""

    layout: ClassVar = {"stretches": ("p",), "turns": ("q",), "offset": ("0",)}

    @cached_property
    def _turns(self) -> Array:
        return [*self.data["turns"], self.ar.number(0)][: len(self.data["stretches"])]

    def belongs(self) -> Truth:
        size, stretches = len(self.data["offset"]), self.data["stretches"]
        if (len(stretches), len(self.data["turns"])) != ((size + 1) // 2, size // 2):
            return np.zeros(1)
        slacks = (
            self._slacks(self.ar.number(1), a, a * a + b * b) for a, b in zip(stretches, self._turns, strict=True)
        )
        return both(self._has_valid_constants(), *(self.ar.holds("ge", s) for s in itertools.chain(*slacks)))

    def _times(self, factors: list[tuple[Array, Array]], x: Array) -> Array:
        found = []
        for n, (a, b) in enumerate(factors):
            u, *v = x[2 * n : 2 * n + 2]
            found += [a * u - b * v[0], b * u + a * v[0]] if v else [a * u]
        self.ar.charge(4 * x.size)
        return stacked(found)

    def _linear(self, x: Array) -> Array:
        return self._times(list(zip(self.data["stretches"], self._turns, strict=True)), x)

    def apply(self, x: Array) -> Array:
        return self._linear(x) + self.data["offset"]

    def resolvent(self, x: Array, step: Array) -> Array:
        ar, inverses = self.ar, []
        for stretch, turn in zip(self.data["stretches"], self._turns, strict=True):
            a, b = 1 + step * stretch, step * turn
            inverses.append((ar.div(a, a * a + b * b), ar.div(-b, a * a + b * b)))
        return ar.where(ar.holds("ge", step), self._times(inverses, x - step * self.data["offset"]), ar.missing(False))

    def describe(self, name: str) -> list[str]:
        offset = f" + {spelt(self.data['offset'])}" * any(self.data["offset"].flat)
        if len(self.data["offset"]) == 1:
            return [f"{name}(x) = {monomial(self.data['stretches'][0, 0], 'x')}{offset}".replace("+ -", "- ")]
        matrix = rows_of(self.ar, self._linear, len(self.data["offset"])).swapaxes(0, 1)
        return [f"{name}(x) = M x{offset}, with M = {spelt(matrix)} by its rows"]


class TabledMap(Map):
    """Known at finitely many points. Each class of one property is the nonexpansive maps in other coordinates, so by
    Kirszbraun's theorem the table extends to a member. With two properties it need not.
    """

    layout: ClassVar = {"points": ("n", "0"), "images": ("n", "0")}

    def belongs(self) -> Truth:
        ar, points, images = self.ar, self.data["points"], self.data["images"]
        modulus, given = self.data.get("strongly_monotone", 0), self.data.keys() - self.layout.keys()
        properties = len(given) + ("monotone" in self.flags and not given & {"strongly_monotone", "cocoercive"})
        if len(points) != len(images) or properties != 1:
            return np.zeros(1)
        conditions = [self._has_valid_constants()]
        for point, image in zip(points, images, strict=True):
            step, turn = points - point, images - image
            for slack in self._slacks(ar.total(step * step), ar.total(step * turn), ar.total(turn * turn)):
                conditions.append(ar.holds("ge", slack))
            if "multivalued" not in self.flags and not given & {"lipschitz", "averaged"}:
                # It is then cocoercive with some constant, and so has an extension with one value at each point.
                beyond = turn - modulus * step
                conditions.append(
                    entrywise_or(ar.holds("gt", ar.total(step * beyond)), ar.holds("eq", ar.total(beyond * beyond)))
                )
        return both(*conditions)

    def apply(self, x: Array) -> Array:
        matches = (both(self.ar.holds("eq", point, x)) for point in self.data["points"])
        return first_where(self.ar, matches, self.data["images"])

    def resolvent(self, x: Array, step: Array) -> Array:
        ar, pairs = self.ar, zip(self.data["points"], self.data["images"], strict=True)
        matches = (both(ar.holds("eq", point + step * image, x), ar.holds("gt", step)) for point, image in pairs)
        return first_where(ar, matches, self.data["points"])

    def describe(self, name: str) -> list[str]:
        pairs = zip(self.data["points"], self.data["images"], strict=True)
        values = ", ".join(f"{spelt(point)} ↦ {spelt(image)}" for point, image in pairs)
        return [f"{name} takes {values}, and extends to the whole space within its class by Kirszbraun's theorem"]
