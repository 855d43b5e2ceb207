"""A sequence that no recurrence defines, as a table of its first terms. Beyond the table nothing is computed."""

from __future__ import annotations

from itertools import groupby
from typing import ClassVar

import numpy as np

from .arithmetic import Array, Truth, both
from .members import Member, spelt

_MOST_SHOWN = 24


class Table(Member):
    layout: ClassVar = {"first": (), "terms": ("n",)}

    @classmethod
    def sizes(cls, key: str, shape: list[int], given: tuple[int, ...]) -> list[int]:
        return [given[0] if given else 0, *shape] if key == "terms" else []

    @property
    def first(self) -> int:
        return int(np.nan_to_num(self.ar.floats(self.data["first"][:1]), posinf=0, neginf=0)[0])

    @property
    def last(self) -> int:
        return self.first + len(self.data["terms"]) - 1

    def belongs(self) -> Truth:
        return both(self.ar.holds("eq", self.data["first"], self.first))

    def at(self, index: Array) -> Array:
        ar, terms = self.ar, self.data["terms"]
        if not len(terms):
            return ar.zeros(*terms.shape[1:-1]) + ar.missing(False)
        return ar.gather(terms, ar.integers(index) - self.first, ar.missing(False))

    def describe(self, name: str) -> list[str]:
        def term(index: int) -> str:
            return f"{name}_{index}" if index >= 0 else f"{name}_({index})"

        pieces, index = [], self.first
        for value, run in groupby(map(spelt, self.data["terms"])):
            count = len(list(run))
            equal = (
                [term(index + n) for n in range(count)] if count < 4 else [term(index), "…", term(index + count - 1)]
            )
            pieces.append(" = ".join([*equal, value]))
            index += count
        if len(pieces) > _MOST_SHOWN:
            pieces[_MOST_SHOWN // 2 :] = [f"and so on to {term(self.last)}, as the results file lists"]
        return [", ".join(pieces)] * bool(pieces)
