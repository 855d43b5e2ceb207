"""The relative interior of a subspace within a product of semidefinite cones.

Even a slack bound leaves no strict interior, and the kernels must be read off to many digits. Clarabel stops too
early for that, so this follows the self-dual central path itself, with directions from a QR factorisation.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import linalg

from ..exact.arithmetic import Array

_SMALLEST_GAP, _MOST_STEPS = 1e-14, 70
_CLEAR_GAP = 1e-9  # below this, a point may seem strictly inside a cone by rounding


class Centre(NamedTuple):
    scalars: Array
    blocks: list[Array]
    gap: float  # 0 if the point is strictly inside every cone, and else how near the path came to its end
    steps: int


class _Layout:
    """A point is one vector: the scalars, and then the upper triangle of each block, with √2 off the diagonal."""

    def __init__(self, count: int, sizes: list[int]) -> None:
        self.count, self.sizes = count, sizes
        self.uppers = [np.triu_indices(size) for size in sizes]
        self.scales = [np.where(i == j, 1, np.sqrt(2)) for i, j in self.uppers]
        self.ends = np.cumsum([count, *map(len, self.scales)])

    def packed(self, scalars: Array, blocks: list[Array]) -> Array:
        parts = (
            block[..., i, j] * scale for block, (i, j), scale in zip(blocks, self.uppers, self.scales, strict=True)
        )
        return np.concatenate([scalars, *parts], axis=-1)

    def unpacked(self, point: Array) -> tuple[Array, list[Array]]:
        blocks = []
        for n, (i, j) in enumerate(self.uppers):
            block = np.empty((*point.shape[:-1], self.sizes[n], self.sizes[n]))
            block[..., i, j] = block[..., j, i] = point[..., self.ends[n] : self.ends[n + 1]] / self.scales[n]
            blocks.append(block)
        return point[..., : self.count], blocks


def centre(scalars: Array, blocks: list[Array], free: Array) -> Centre | None:
    """Each argument has a row for each equation: the coefficients of x ≥ 0, of each X ⪰ 0, and of free variables.

    None if only 0 meets them.
    """
    layout = _Layout(scalars.shape[1], [block.shape[1] for block in blocks])
    rows, row_blocks = layout.unpacked(_independent(layout.packed(scalars, blocks), free))
    # Nesterov and Todd's scaling takes both the point and its dual to one diagonal, the `spectrum`.
    stretch, frames = np.ones(layout.count), [np.eye(size) for size in layout.sizes]
    levels, spectra = np.ones(layout.count), [np.ones(size) for size in layout.sizes]
    order = layout.count + sum(layout.sizes)
    for steps in range(1, _MOST_STEPS):
        scaled = layout.packed(
            rows * stretch, [frame.T @ block @ frame for frame, block in zip(frames, row_blocks, strict=True)]
        )
        basis = linalg.qr(scaled.T, mode="economic", check_finite=False, overwrite_a=True)[0]
        path = _Point(layout, basis, levels, spectra)
        gap = path.point @ path.point / order
        if gap > _CLEAR_GAP and path.reach(-path.off) > 1.5:
            x, inside = layout.unpacked(path.point - path.off)
            return Centre(x * stretch, [f @ block @ f.T for f, block in zip(frames, inside, strict=True)], 0, steps)
        if gap > _CLEAR_GAP and path.reach(path.off - path.point) > 1.001:
            return None
        if gap < _SMALLEST_GAP or (moved := path.moved(gap)) is None:
            break
        (x, primal), (z, dual) = moved
        stretch, levels = stretch * np.sqrt(x / z), np.sqrt(x * z)
        for n, (left, right) in enumerate(zip(primal, dual, strict=True)):
            left, right = np.linalg.cholesky(left), np.linalg.cholesky(right)
            _, spectra[n], turn = np.linalg.svd(right.T @ left)
            frames[n] = frames[n] @ left @ turn.T / np.sqrt(spectra[n])
    found = [frame * spectrum @ frame.T for frame, spectrum in zip(frames, spectra, strict=True)]
    return Centre(levels * stretch, found, gap, steps)


def _independent(rows: Array, free: Array) -> Array:
    """Orthonormal rows that say what these do once the free variables are eliminated."""
    lengths = np.linalg.norm(np.hstack([rows, free]), axis=1, keepdims=True) + 1e-300
    rows, free = rows / lengths, free / lengths
    if free.size:
        span = linalg.orth(free / (np.linalg.norm(free, axis=0) + 1e-300), 1e-11)
        rows = rows - span @ (span.T @ rows)
    if not rows.size:
        return rows
    basis, triangle, _ = linalg.qr(rows.T, mode="economic", pivoting=True)
    return basis[:, : int((np.abs(np.diag(triangle)) > 1e-11).sum())].T


class _Point:
    """One iterate, in the scaling where it is diagonal. `off` is its part outside the subspace."""

    def __init__(self, layout: _Layout, basis: Array, levels: Array, spectra: list[Array]) -> None:
        self.layout, self.basis, self.levels, self.spectra = layout, basis, levels, spectra
        self.point = layout.packed(levels, list(map(np.diag, spectra)))
        self.off = basis @ (basis.T @ self.point)

    def reach(self, direction: Array) -> float:
        """How far it can go that way within the cones."""
        scalars, blocks = self.layout.unpacked(direction)
        relative = (block / np.sqrt(np.outer(s, s)) for block, s in zip(blocks, self.spectra, strict=True))
        fall = min([(scalars / self.levels).min(initial=0), *(np.linalg.eigvalsh(block)[0] for block in relative)])
        return 1 / max(-fall, 1e-9)

    def _directions(self, together: Array, share: float) -> tuple[Array, Array]:
        within = together + share * self.point
        primal = within - self.basis @ (self.basis.T @ within) - share * self.off
        return primal, together - primal

    def moved(self, gap: float) -> tuple[tuple, tuple] | None:
        """By Mehrotra's predictor and corrector. None if the step is too short to be of use."""
        layout, affine = self.layout, self._directions(-self.point, 1)
        centring = max((1 - min(1, *map(self.reach, affine))) ** 2, 0.05)
        (x, primal), (z, dual) = map(layout.unpacked, affine)
        blocks = [
            (2 * centring * gap * np.eye(len(s)) - a @ b - b @ a) / np.add.outer(s, s)
            for a, b, s in zip(primal, dual, self.spectra, strict=True)
        ]
        together = layout.packed((centring * gap - x * z) / self.levels, blocks) - self.point
        directions = self._directions(together, 1 - centring)
        length = min(1, 0.85 * min(map(self.reach, directions)))
        if not length > 1e-3:
            return None
        return layout.unpacked(self.point + length * directions[0]), layout.unpacked(
            self.point + length * directions[1]
        )
