"""Facial reduction: unknowns that must be 0 are dropped until the rest can all be positive."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpq
from scipy import linalg, optimize, sparse

from ...exact.arithmetic import Array
from ...exact.balls import from_fraction
from ...exact.gram import Linear
from ...numeric.centres import Centre, centre
from .cones import Face, Part

Charge = Callable[[float], None]  # counts work, and raises once there has been too much
_MOST_ROUNDS = 8


class Interior(NamedTuple):
    face: Face
    values: Array  # of its unknowns
    blocks: list[Array]


def interior_of(face: Face, charge: Charge) -> Interior | None:
    """A wrong guess at a kernel costs only completeness."""
    for _ in range(_MOST_ROUNDS):
        face = _without_zero_diagonals(face, charge)
        if face.is_hopeless or (found := _centre_of(face, charge)) is None:
            return None
        if not found.gap:
            return _with_free_values(face, found)
        threshold = found.gap**0.7
        kept = face.is_free.copy()
        kept[~face.is_free] = found.scalars > threshold**0.75
        smaller = face.keeping(kept)
        if smaller.is_hopeless:
            return None
        parts = [_off_its_kernel(part, block, threshold) for part, block in zip(face.parts, found.blocks, strict=True)]
        smaller = smaller.with_parts(parts)
        if smaller.width == face.width:
            return None
        face = smaller
    return None


def _centre_of(face: Face, charge: Charge) -> Centre | None:
    rows = face.used_rows
    cost = 150 * (3 + len(face.parts)) + face.width * len(rows) * (0.05 + min(len(rows), face.width) / 9000)
    charge(8 * cost)
    unknowns = face.matrix[rows].toarray()
    blocks = [part.matrix[rows].toarray().reshape(-1, part.size, part.size) for part in face.parts]
    if not all(np.isfinite(array).all() for array in (unknowns, *blocks)):
        return None
    try:
        found = centre(unknowns[:, ~face.is_free], blocks, unknowns[:, face.is_free])
    except np.linalg.LinAlgError:
        return None
    charge(cost * (found.steps if found else 0))
    return found


def _with_free_values(face: Face, found: Centre) -> Interior:
    values = np.zeros(len(face.unknowns))
    values[~face.is_free] = found.scalars
    rest = face.matrix @ values + sum(
        p.matrix @ block.ravel() for p, block in zip(face.parts, found.blocks, strict=True)
    )
    if face.is_free.any():
        free = face.matrix[:, np.flatnonzero(face.is_free)][face.used_rows].toarray()
        values[face.is_free] = linalg.lstsq(free, -rest[face.used_rows], cond=1e-11)[0]
    return Interior(face, values, found.blocks)


def _without_zero_diagonals(face: Face, charge: Charge) -> Face:
    """Some combination of the equations may say that a sum of scalars and diagonal entries is 0."""
    while not face.is_hopeless:
        signed = face.matrix[:, np.flatnonzero(~face.is_free)]
        signed = sparse.hstack([signed, *(part.matrix[:, part.diagonal] for part in face.parts)], format="csr")
        others = face.matrix[:, np.flatnonzero(face.is_free)]
        others = sparse.hstack([others, *(part.matrix[:, part.above] for part in face.parts)], format="csr")
        charge(600 * (1 + len(face.parts)))
        if not (zero := _by_single_rows(signed, others)).any():
            charge(3000 + 4 * (signed.nnz + others.nnz))
            if not (zero := _by_combinations(signed[face.used_rows], others[face.used_rows])).any():
                break
        count = int((~face.is_free).sum())
        kept = face.is_free.copy()
        kept[~face.is_free] = ~zero[:count]
        ends = np.cumsum([count, *(part.size for part in face.parts)])
        parts = [
            part.keeping(np.flatnonzero(~zero[a:b])) for part, a, b in zip(face.parts, ends, ends[1:], strict=False)
        ]
        face = face.keeping(kept).with_parts(parts)
    return face


def _by_single_rows(signed: sparse.csr_array, others: sparse.csr_array) -> Array:
    one_sign = ((signed > 0).sum(axis=1) == 0) | ((signed < 0).sum(axis=1) == 0)
    return abs(signed[np.flatnonzero(one_sign & (np.diff(others.indptr) == 0))]).sum(axis=0) > 0


def _by_combinations(signed: sparse.csr_array, others: sparse.csr_array) -> Array:
    """A linear program finds the combination of largest support."""
    rows, count = signed.shape
    constraints = sparse.block_array([[signed.T, -sparse.eye_array(count)], [others.T, None]], format="csc")
    upper = np.concatenate([np.full(count, np.inf), np.zeros(others.shape[1])])
    found = optimize.milp(
        np.concatenate([np.zeros(rows), -np.ones(count)]),
        constraints=optimize.LinearConstraint(constraints, 0, upper),
        bounds=optimize.Bounds([-np.inf] * rows + [0] * count, [np.inf] * rows + [1] * count),
    )
    return found.x[rows:] > 0.5 if found.success else np.zeros(count, dtype=bool)


def _off_its_kernel(part: Part, block: Array, threshold: float) -> Part:
    values, vectors = np.linalg.eigh(block)
    padded = np.append(np.maximum(values, threshold / 1e3), max(1.0, values[-1]))
    for count in range(int((values < threshold**0.75).sum()), 0, -1):
        if padded[count] > 30 * padded[count - 1] and (mixtures := _complement(vectors[:, :count].T)) is not None:
            return part.spanned_by(mixtures) if mixtures else part.keeping(np.zeros(0, dtype=int))
    return part


def _complement(kernel: Array) -> list[Linear] | None:
    """Rational vectors that span what is orthogonal to these rows, if their echelon form is near a rational one."""
    count, size = kernel.shape
    pivots = linalg.qr(kernel, mode="r", pivoting=True)[1][:count]
    others = np.setdiff1d(np.arange(size), pivots)
    echelon = np.linalg.solve(kernel[:, pivots], kernel[:, others])
    for tolerance in 10.0 ** np.arange(-11, -2):
        largest = int((0.02 / tolerance) ** 0.5)
        near = [[Fraction(entry).limit_denominator(largest) for entry in column] for column in echelon.T]
        if np.abs(np.array(near, dtype=float).reshape(echelon.T.shape) - echelon.T).max(initial=0) <= tolerance:
            return [
                Linear({int(other): fmpq(1)}).include(
                    (int(pivot), -from_fraction(x)) for pivot, x in zip(pivots, column, strict=True)
                )
                for other, column in zip(others, near, strict=True)
            ]
    return None
