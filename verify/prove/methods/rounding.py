"""From a point inside a face to an exact one, with short numbers."""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from ...exact.gram import is_semidefinite
from .cones import Part, Unknown
from .faces import Charge, Interior

_DENOMINATORS = (1, 2, 4, 6, 12, 24, 60, *(10**n for n in (2, 3, 4, 5, 6, 8, 10, 13)))


class Solution(NamedTuple):
    values: dict[Unknown, fmpq]  # none is 0
    matrices: list[tuple[Part, list[list[fmpq]]]]


def exact(interior: Interior, charge: Charge) -> Solution | None:
    """The last unknowns are rounded, and the equations give the first. So entries of the matrices come first."""
    face, values, blocks = interior
    entries = [(p, i, j) for p, part in enumerate(face.parts) for i in range(part.size) for j in range(i, part.size)]
    order = sorted(range(len(values)), key=lambda n: (face.unknowns[n].vital, face.unknowns[n].is_free))
    columns = [face.parts[p].exact_column(i, j) for p, i, j in entries] + [face.unknowns[n].column for n in order]
    rows = {row: n for n, row in enumerate(sorted({row for column in columns for row in column}))}
    charge(len(columns) * (40 + len(rows) * (0.3 + min(len(rows), len(columns)) / 400)))
    system = fmpq_mat(len(rows), len(columns))
    for n, column in enumerate(columns):
        for row, entry in column.items():
            system[rows[row], n] = entry
    echelon, rank = system.rref()
    pivots: list[int] = []
    for row in range(rank):
        pivots.append(next(n for n in itertools.count(pivots[-1] + 1 if pivots else 0) if echelon[row, n] != 0))
    wanted = np.array([*(blocks[p][i, j] for p, i, j in entries), *values[order]])
    wanted /= max(value for value, unknown in zip(values, face.unknowns, strict=True) if unknown.vital)
    wanted[pivots] = 0
    for denominator in _DENOMINATORS:
        point = [fmpq(round(value * denominator), denominator) for value in wanted]
        for pivot, value in zip(pivots, (echelon * fmpq_mat(len(point), 1, point)).entries(), strict=False):
            point[pivot] = -value
        matrices = [[[fmpq(0)] * part.size for _ in range(part.size)] for part in face.parts]
        for (p, i, j), value in zip(entries, point, strict=False):
            matrices[p][i][j] = matrices[p][j][i] = value
        found = {face.unknowns[n]: value for n, value in zip(order, point[len(entries) :], strict=True) if value != 0}
        if _is_feasible(face.unknowns, found) and all(map(is_semidefinite, matrices)):
            return Solution(found, list(zip(face.parts, matrices, strict=True)))
    return None


def _is_feasible(unknowns: list[Unknown], found: dict[Unknown, fmpq]) -> bool:
    """If no one unknown makes the weight positive everywhere, all of them may be needed for that."""
    vital = [unknown for unknown in unknowns if unknown.vital]
    has_weight = any(unknown.vital == 2 for unknown in found) or all(unknown in found for unknown in vital)
    return has_weight and all(unknown.is_free or value > 0 for unknown, value in found.items())
