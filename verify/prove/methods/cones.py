"""Homogeneous linear equations in free, nonnegative and semidefinite unknowns, and the faces of those cones."""

from __future__ import annotations

import itertools
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq
from scipy import sparse

from ...exact.arithmetic import Array
from ...exact.gram import Linear, total

Column = Linear  # a rational for each equation, by its number


@dataclass(eq=False)
class Unknown:
    column: Column
    about: Any  # what it multiplies, for whoever built the equations
    group: Hashable  # those of one fact or feature. A short proof has few groups.
    is_free: bool = False
    cost: float = 1.0
    vital: int = 0  # a solution needs some unknown with this above 0, and at best one with 2


@dataclass(eq=False)
class Block:
    """A semidefinite matrix. `columns` has its upper triangle, and counts each entry off the diagonal once."""

    size: int
    columns: dict[tuple[int, int], Column]
    about: Any


@dataclass
class Equations:
    rows: dict[Hashable, int] = field(default_factory=dict)
    unknowns: list[Unknown] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    denominators: dict[int, Linear] = field(default_factory=dict)  # by which the invariant was multiplied

    def row(self, key: Hashable) -> int:
        return self.rows.setdefault(key, len(self.rows))

    @property
    def width(self) -> int:
        return len(self.unknowns) + sum(len(block.columns) for block in self.blocks)

    def whole(self) -> Face:
        directions = [[Linear({n: fmpq(1)}) for n in range(block.size)] for block in self.blocks]
        parts = [Part(block, each, self._matrix(block)) for block, each in zip(self.blocks, directions, strict=True)]
        return Face(self.unknowns, _in_floats([unknown.column for unknown in self.unknowns], len(self.rows)), parts)

    def _matrix(self, block: Block) -> Any:
        pairs = itertools.product(range(block.size), repeat=2)
        return _in_floats([block.columns[min(pair), max(pair)] for pair in pairs], len(self.rows))


def _in_floats(columns: list[Column], height: int) -> Any:
    rows = [row for column in columns for row in column]
    values = [float(value) for column in columns for value in column.values()]
    starts = np.cumsum([0, *map(len, columns)])
    return sparse.csc_array((values, rows, starts), shape=(height, len(columns)), dtype=float)


@dataclass(frozen=True, eq=False)
class Part:
    """A block, kept to the span of some rational `directions`. `matrix` has a column for each two of them."""

    block: Block
    directions: list[Linear]
    matrix: Any

    @property
    def size(self) -> int:
        return len(self.directions)

    @cached_property
    def diagonal(self) -> Array:
        return np.arange(self.size) * (self.size + 1)

    @cached_property
    def above(self) -> Array:
        return np.ravel_multi_index(np.triu_indices(self.size, 1), (self.size, self.size))

    def keeping(self, kept: Array) -> Part:
        if len(kept) == self.size:
            return self
        entries = (kept[:, None] * self.size + kept).ravel()
        return Part(self.block, [self.directions[n] for n in kept], self.matrix[:, entries])

    def spanned_by(self, mixtures: list[Linear]) -> Part:
        directions = [total(self.directions[n].times(share) for n, share in each.items()) for each in mixtures]
        change = _in_floats(mixtures, self.size)
        matrix = (self.matrix @ sparse.kron(change, change, format="csc")).tocsc()
        matrix.data[np.abs(matrix.data) < 1e-11] = 0
        matrix.eliminate_zeros()
        return Part(self.block, directions, matrix)

    def exact_column(self, i: int, j: int) -> Column:
        """Of the entries (i, j) and (j, i) together."""
        pairs = itertools.product(self.directions[i].items(), self.directions[j].items())
        columns = self.block.columns
        return total(columns[min(a, b), max(a, b)].times(x * y * (1 + (i != j))) for (a, x), (b, y) in pairs)


@dataclass(frozen=True, eq=False)
class Face:
    """What is left of the unknowns. `matrix` has their columns in floats."""

    unknowns: list[Unknown]
    matrix: Any
    parts: list[Part]

    @cached_property
    def is_free(self) -> Array:
        return np.array([unknown.is_free for unknown in self.unknowns], dtype=bool)

    @property
    def is_hopeless(self) -> bool:
        return not any(unknown.vital for unknown in self.unknowns)

    def keeping(self, kept: Array) -> Face:
        places = np.flatnonzero(kept)
        return replace(self, unknowns=[self.unknowns[n] for n in places], matrix=self.matrix[:, places])

    def with_parts(self, parts: list[Part]) -> Face:
        return replace(self, parts=[part for part in parts if part.size])

    @cached_property
    def used_rows(self) -> Array:
        return np.unique(np.concatenate([self.matrix.indices, *(part.matrix.indices for part in self.parts)]))

    @property
    def width(self) -> int:
        return len(self.unknowns) + sum(part.size * (part.size + 1) // 2 for part in self.parts)
