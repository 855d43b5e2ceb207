"""Many linear forms in a Gram matrix and some numbers. Each has low rank, and is kept in factors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

_BLOCK = 128  # rows of `products` at a time, which then stay in the cache


@dataclass(frozen=True)
class Rows:
    """A row is a sum of terms uᵀGv, plus its `numbers` times the numbers. The terms of one row are adjacent."""

    u: np.ndarray
    v: np.ndarray
    owner: np.ndarray  # the row of each term
    numbers: np.ndarray

    def __len__(self) -> int:
        return len(self.numbers)

    @staticmethod
    def stacked(parts: Sequence[Rows]) -> Rows:
        firsts = np.cumsum([0, *map(len, parts[:-1])])
        return Rows(
            np.concatenate([part.u for part in parts]),
            np.concatenate([part.v for part in parts]),
            np.concatenate([part.owner + first for part, first in zip(parts, firsts, strict=True)]),
            np.concatenate([part.numbers for part in parts]),
        )

    def chosen(self, mask: np.ndarray) -> Rows:
        terms = mask[self.owner]
        return Rows(self.u[terms], self.v[terms], (np.cumsum(mask) - 1)[self.owner[terms]], self.numbers[mask])

    def times(self, factors: np.ndarray) -> Rows:
        return Rows(self.u * factors[self.owner, None], self.v, self.owner, self.numbers * factors[:, None])

    def in_basis(self, basis: np.ndarray) -> Rows:
        """As forms in G′, where G = basis · G′ · basisᵀ."""
        return Rows(self.u @ basis, self.v @ basis, self.owner, self.numbers)

    def summed(self, terms: np.ndarray) -> np.ndarray:
        return np.bincount(self.owner, terms, len(self.numbers))

    def at(self, gram: np.ndarray) -> np.ndarray:
        """Without the numbers."""
        return self.summed(np.vecdot(self.u @ gram, self.v))

    def sizes(self) -> np.ndarray:
        """No row is larger at G = I, even if its terms do not cancel."""
        return self.summed(np.sqrt(np.vecdot(self.u, self.u) * np.vecdot(self.v, self.v)))

    def combined(self, weights: np.ndarray) -> np.ndarray:
        """The weighted sum of the rows' symmetric matrices."""
        half = (self.u.T * (0.5 * weights)[self.owner]) @ self.v
        return half + half.T

    def products(self) -> np.ndarray:
        """The inner product of every two rows' symmetric matrices, none of which is formed."""
        u, v = self.u, self.v
        found = np.empty((len(u), len(self)))
        for first in range(0, len(u), _BLOCK):
            block = slice(first, first + _BLOCK)
            some_u, some_v = u[block].T.copy(), v[block].T.copy()
            terms = (u @ some_u) * (v @ some_v)
            terms += (u @ some_v) * (v @ some_u)
            found[block] = (self._summing @ terms).T
        return 0.5 * (self._summing @ found)

    @cached_property
    def _summing(self) -> np.ndarray | csr_array:
        count = len(self.owner)
        if count <= _BLOCK:  # a sparse matrix would take longer to make than to use
            return np.eye(len(self))[:, self.owner]
        starts = np.searchsorted(self.owner, np.arange(len(self) + 1))
        return csr_array((np.ones(count), np.arange(count), starts), shape=(len(self), count))
