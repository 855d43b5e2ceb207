"""Matrices and vectors from knobs: free ones, those between two others in the Loewner order, and special kinds.

Only the four operations are used, so rational knobs give rational entries.
"""

from __future__ import annotations

import numpy as np

from ..exact.arithmetic import Arithmetic, Array
from ..exact.members import stacked
from .builders import Draw, build_array

# `few` has the same knobs in every size: its matrices are made of I, 11ᵀ and e₁e₁ᵀ.
DENSE, DIAGONAL, ROTATED, RANK_ONE, TRIANGULAR, FEW = "dense", "diagonal", "rotated", "rank one", "triangular", "few"
_FLOAT_NOISE = 1e-12


def turned(matrix: Array) -> Array:
    return matrix.swapaxes(0, 1)


def outer(u: Array, v: Array) -> Array:
    return u[:, None] * v[None]


def quotient(ar: Arithmetic, top: Array, bottom: Array) -> Array:
    """0 where the divisor is."""
    return ar.where(ar.holds("eq", bottom), ar.number(0), ar.div(top, bottom))


class Forms:
    def __init__(self, draw: Draw, family: str, with_roots: bool = False) -> None:
        """`with_roots` makes eigenvalues squares where it can, so that square roots are exact."""
        self.draw, self.ar, self.family = draw, draw.ar, family
        self.squares = with_roots and family in (DIAGONAL, ROTATED)

    def vector(self, size: int) -> Array:
        if self.family != FEW:
            return build_array(self.draw, (size,), {}, ())
        level, first = self.draw("coordinate", 2)
        return level + first * self._mask(np.arange(size) == 0)

    def free(self, rows: int, columns: int) -> Array:
        draw, family = self.draw, self.family
        row, column = np.indices((rows, columns))
        if family == FEW:
            masks = (row == column, row >= 0, row + column == 0, row == 0, row < column)
            return sum(draw("coordinate") * self._mask(mask) for mask in masks)
        if family == RANK_ONE:
            return draw("positive") * outer(draw("coordinate", rows), draw("coordinate", columns))
        if family == DENSE:
            return draw("positive") * draw("coordinate", rows, columns)
        if family == TRIANGULAR:
            return self._filled(row == column, "coordinate") + self._filled(row < column, "real")
        diagonal = self._filled(row == column, "real")
        if family == DIAGONAL:
            return diagonal
        return self.ar.matmul(self.orthogonal(rows, rows), self.ar.matmul(diagonal, self.orthogonal(columns, columns)))

    def symmetric(self, size: int) -> Array:
        if self.family in (DENSE, TRIANGULAR):
            upper = self._filled(np.less(*np.indices((size, size))), "coordinate")
            return self.draw("positive") * (self._filled(np.eye(size) == 1, "coordinate") + upper + turned(upper))
        return self._weighted(size, "coordinate" if self.family == FEW else "real")

    def positive(self, size: int, strictly: bool) -> Array:
        least = self.draw("positive") * self.ar.identity(size) if strictly and self.family in (RANK_ONE, FEW) else None
        if least is not None:
            return least + self._weighted(size, "gap")
        return self._weighted(size, "positive" if strictly else "gap")

    def share_of(self, whole: Array) -> Array:
        """A matrix between 0 and `whole`, which must be positive semidefinite."""
        pieces = self._pieces(whole)
        shares = list(self.draw("fraction", len(pieces)))
        if self.family == FEW:  # knobs at 0 then leave a multiple of the whole
            shares = [shares[-1] + share * (1 - 2 * shares[-1]) for share in shares[:-1]] + shares[-1:]
        return sum(share * piece for share, piece in zip(shares, pieces, strict=True))

    def orthogonal(self, rows: int, columns: int) -> Array:
        """Its rows or its columns are orthonormal, whichever are fewer."""
        ar, size = self.ar, max(rows, columns)
        result = ar.identity(size)
        for _ in range(1 if self.family == FEW else min(size, 3)):
            mirror = self.vector(size) if self.family == FEW else self.draw("coordinate", size)
            result = result - outer(
                quotient(ar, 2 * mirror, ar.total(mirror * mirror)), ar.matmul(turned(result), mirror)
            )
        return result[:rows, :columns]

    def projection(self, size: int, symmetric: bool) -> Array:
        ar = self.ar
        kept = sum(
            ar.where(ar.holds("ge", self.draw("coordinate")), piece, 0 * piece)
            for piece in self._pieces(ar.identity(size))
        )
        if symmetric:
            return kept
        return kept + ar.matmul(kept, ar.matmul(self.free(size, size), ar.identity(size) - kept))

    def _weighted(self, size: int, knob: str) -> Array:
        """A weighted sum of positive semidefinite pieces. If those are projections, the weights are its eigenvalues."""
        unit = self.ar.identity(size)
        if self.family == ROTATED:
            pieces = self._pieces(unit)
        else:
            pieces = [unit] * (self.family == FEW) + [outer(v, v) for v in self._directions(size)]
        self.ar.charge(sum(piece.size for piece in pieces))
        weights = self.draw(knob, len(pieces))
        weights = weights * self.ar.apply("abs", weights) if self.squares else weights
        return sum(weight * piece for weight, piece in zip(weights, pieces, strict=True))

    def _pieces(self, whole: Array) -> list[Array]:
        """Matrices ⪰ 0 that add up to `whole`. Each but the last is P v vᵀ P / vᵀPv, where P is what is left."""
        ar, pieces = self.ar, []
        noise = _FLOAT_NOISE * np.abs(whole).max(axis=(0, 1)) if ar.rounds else 0
        for v in self._directions(len(whole))[: 2 if self.family == FEW else len(whole) - 1]:
            image = ar.matmul(whole, v)
            weight = ar.total(v * image)
            weight = np.where(weight > noise * ar.total(v * v), weight, 0.0) if ar.rounds else weight
            pieces.append(outer(quotient(ar, image, weight), image))
            whole = whole - pieces[-1]
            ar.charge(3 * whole.size)
        return [*pieces, whole]

    def _directions(self, size: int) -> list[Array]:
        if self.family == FEW:
            return [self._mask(np.arange(size) >= 0), self._mask(np.arange(size) == 0)]
        if self.family == RANK_ONE:
            return [self.draw("coordinate", size)]
        unit = self.ar.identity(size)
        if self.family == DIAGONAL:
            return list(unit)
        return list(unit + self._filled(np.less(*np.indices((size, size))), "coordinate"))

    def _mask(self, chosen: Array) -> Array:
        self.ar.charge(chosen.size)
        return np.where(chosen[..., None], self.ar.number(1), self.ar.number(0))

    def _filled(self, chosen: Array, knob: str) -> Array:
        """A knob at each chosen place, and 0 elsewhere."""
        entries = stacked([self.ar.number(0), *self.draw(knob, int(chosen.sum()))])
        return entries[np.where(chosen, chosen.cumsum().reshape(chosen.shape), 0)]
