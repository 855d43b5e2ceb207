"""Solutions with few facts and features, by reweighted least absolute values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import clarabel
import numpy as np
from scipy import sparse

from ...exact.arithmetic import Array
from .cones import Face, Unknown
from .faces import Charge, Interior, interior_of

_LARGEST_THINNED = 1500  # unknowns
_LEEWAY = 1e-7  # below 0, for the eigenvalues in a system that may have no interior


class _Shares(NamedTuple):
    """How large each unknown is, and its whole group, beside the largest."""

    own: Array
    group: Array


def needed(face: Face, charge: Charge) -> list[Unknown] | None:
    """What a solution with every vital unknown at least 1 seems to need, or None if there seems to be none."""
    if (shares := _rough_shares(face, 2, charge)) is None:
        return None
    return [unknown for unknown, share in zip(face.unknowns, shares.own, strict=True) if share > 1e-6]


def fewest_groups(face: Face, optional: set[Hashable], charge: Charge) -> set[Hashable]:
    """Of a face that seems to have a solution. Each optional group is left out if it can be, smallest first."""
    tried = {unknown.group for unknown in face.unknowns} - optional
    shares = _rough_shares(face, 1, charge)
    while shares is not None:
        sizes = {unknown.group: share for unknown, share in zip(face.unknowns, shares.group, strict=True)}
        if not (left := sorted((group for group in sizes if group not in tried), key=sizes.__getitem__)):
            break
        dropped = {left[0], *(group for group in left if sizes[group] < 1e-7)}
        tried.add(left[0])
        smaller = face.keeping(np.array([unknown.group not in dropped for unknown in face.unknowns]))
        if (found := _rough_shares(smaller, 1, charge)) is not None:
            face, shares = smaller, found
    return {unknown.group for unknown in face.unknowns}


def _rough_shares(face: Face, rounds: int, charge: Charge) -> _Shares | None:
    floors = np.array([float(bool(unknown.vital)) for unknown in face.unknowns])
    return _shares(face, floors, np.zeros(len(floors)), _LEEWAY, rounds, charge)


def thinned(interior: Interior, charge: Charge) -> Interior:
    """Its weight stays positive wherever it was."""
    face, values, _ = interior
    vital = np.array([unknown.vital for unknown in face.unknowns])
    floors = np.zeros(len(vital)) if 2 in vital else (vital > 0) * values / values[vital > 0].max()
    if face.width > _LARGEST_THINNED or (shares := _shares(face, floors, vital == 2, 0, 3, charge)) is None:
        return interior
    for kept in (shares.own > 1e-6, shares.group > 1e-6):
        found = interior if kept.all() else interior_of(face.keeping(kept), charge)
        left = [] if found is None else [unknown.vital for unknown in found.face.unknowns if unknown.vital]
        if found is not None and (2 in left or len(left) == (vital > 0).sum()):
            return found
    return interior


def _shares(face: Face, floors: Array, scale: Array, leeway: float, rounds: int, charge: Charge) -> _Shares | None:
    weights = costs = np.array([unknown.cost for unknown in face.unknowns])
    shares = None
    for _ in range(rounds):
        charge(2000 + 25 * face.width + sum(part.size**4 for part in face.parts) / 3)
        if (values := _lightest(face, weights, floors, scale, leeway)) is None:
            break
        own, sizes = np.abs(values) / np.abs(values).max(), defaultdict[object, float](float)
        for unknown, share in zip(face.unknowns, own, strict=True):
            sizes[unknown.group] += share
        shares = _Shares(own, np.array([sizes[unknown.group] for unknown in face.unknowns]))
        weights = costs / (1e-2 + shares.group + shares.own)
    return shares


def _lightest(face: Face, weights: Array, floors: Array, scale: Array, leeway: float) -> Array | None:
    """Each unknown is above its floor, and those of `scale` add up to 1. A free one is a difference of two."""
    free = np.flatnonzero(face.is_free)
    triangles = [np.tril_indices(part.size) for part in face.parts]
    blocks = [
        part.matrix[:, i * part.size + j] * np.where(i == j, 1, np.sqrt(2))
        for part, (i, j) in zip(face.parts, triangles, strict=True)
    ]
    equations = sparse.hstack([face.matrix, -face.matrix[:, free], *blocks], format="csr")[face.used_rows]
    (height, width), count = equations.shape, len(weights) + len(free)
    diagonals = [1.0 * (i == j) for i, j in triangles]
    costs = np.concatenate([weights, weights[free], *(1e-2 * diagonal for diagonal in diagonals)])
    least = np.concatenate([floors, np.zeros(len(free)), *(-leeway * diagonal for diagonal in diagonals)])
    total = np.pad(1.0 * scale, (0, width - len(scale)))
    # Clarabel is given the dual, which has half the unknowns. Its multipliers are the excess over `least`.
    gains = np.append(-(equations @ least), float(scale.any()) - total @ least)
    matrix = sparse.vstack([-sparse.eye_array(1, height + 1, k=height), sparse.hstack([equations.T, total[:, None]])])
    cones = [clarabel.NonnegativeConeT(count + 1), *(clarabel.PSDTriangleConeT(part.size) for part in face.parts)]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, 60
    settings.chordal_decomposition_enable = False
    settings.iterative_refinement_enable = False  # it takes a third of the time, and only sizes are read off
    nothing = sparse.csc_matrix((height + 1, height + 1))
    solver = clarabel.DefaultSolver(nothing, -gains, sparse.csc_matrix(matrix), np.append(0, costs), cones, settings)
    if "Solved" not in str((result := solver.solve()).status):
        return None
    found = np.array(result.z[1:]) + least
    found[free] -= found[len(weights) : count]
    return found[: len(weights)]
