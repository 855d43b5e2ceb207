"""Vectors as combinations of symbols, and numbers that are linear in their inner products."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from flint import fmpq

Number = Any  # a quotient of polynomials in a proof; a rational or a float in a search
CONSTANT = ()


class Linear(dict[Any, Number]):
    """A coefficient for each key, and none is 0.

    A *vector* has symbols for keys. A *form* has (i, j) for the inner product of two symbols, with i ≤ j; (i,) for a
    symbol that is a number; and `CONSTANT`.
    """

    def __add__(self, other: Linear) -> Linear:
        return Linear(self).include(other.items())

    def __neg__(self) -> Linear:
        return Linear({key: -value for key, value in self.items()})

    def __sub__(self, other: Linear) -> Linear:
        return self + -other

    def times(self, factor: Number) -> Linear:
        return Linear({key: value * factor for key, value in self.items()} if factor else {})

    def include(self, items: Iterable[tuple[Any, Number]]) -> Linear:
        for key, value in items:
            if summed := self[key] + value if key in self else value:
                self[key] = summed
            else:
                self.pop(key, None)
        return self


def total(parts: Iterable[Linear]) -> Linear:
    return Linear().include(item for part in parts for item in part.items())


def inner(u: Linear, v: Linear) -> Linear:
    return Linear().include(((min(i, j), max(i, j)), a * b) for i, a in u.items() for j, b in v.items())


def is_semidefinite(matrix: list[list[fmpq]]) -> bool:
    """By elimination. A pivot of 0 needs a row of zeros."""
    size = len(matrix)
    if any(len(row) != size for row in matrix) or matrix != [list(column) for column in zip(*matrix, strict=True)]:
        return False
    rows = [list(row) for row in matrix]
    for n, row in enumerate(rows):
        if row[n] < 0 or (row[n] == 0 and any(entry != 0 for entry in row[n:])):
            return False
        for m in (m for m in range(n + 1, size) if row[m] != 0):
            share = row[m] / row[n]
            rows[m][m:] = [entry - share * above for entry, above in zip(rows[m][m:], row[m:], strict=True)]
    return True
