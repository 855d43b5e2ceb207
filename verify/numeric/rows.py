"""Many linear forms in a Gram matrix and some numbers. Each has low rank, and is kept in factors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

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
        if not len(u):
            return np.zeros((len(self), len(self)))
        found, summings = np.zeros((len(u), len(self))), _summings(self.owner.astype(int).tobytes(), len(self))
        # The products are symmetric, so each block of terms meets only itself, at half weight, and the later ones.
        for first, summing in summings.items():
            block = slice(first, first + _BLOCK)
            some_u, some_v, later_u, later_v = u[block].T.copy(), v[block].T.copy(), u[first:], v[first:]
            terms = later_u @ some_u
            terms *= later_v @ some_v
            crossed = later_u @ some_v
            crossed *= later_v @ some_u
            terms += crossed
            terms[:_BLOCK] *= 0.5
            found[block, self.owner[first] :] = (summing @ terms)[self.owner[first] :].T
        half = summings[0] @ found
        return 0.5 * (half + half.T)


@lru_cache(maxsize=4)
def _summings(owners: bytes, rows: int) -> dict[int, np.ndarray | csr_array]:
    """For the start of each block, the matrix that adds each term from there on to its row."""
    owner = np.frombuffer(owners, dtype=int)
    if len(owner) <= _BLOCK:  # a sparse matrix would take longer to make than to use
        return {0: np.eye(rows)[:, owner]}
    found: dict[int, np.ndarray | csr_array] = {}
    for first in range(0, len(owner), _BLOCK):
        count, starts = len(owner) - first, np.searchsorted(owner[first:], np.arange(rows + 1))
        found[first] = csr_array((np.ones(count), np.arange(count), starts), shape=(rows, count))
    return found
