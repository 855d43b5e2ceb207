"""An interior-point method for the largest ratio of two linear forms in a Gram matrix.

It follows the central path of the homogeneous self-dual embedding, with Nesterov–Todd scaling and Mehrotra's
corrector. A step costs the cube of the count of rows in use. In Clarabel it costs that of the matrix's entries.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from .rows import Rows

LOW, HIGH = 0, 1  # the first two rows
_RIDGE = 1e-15


@dataclass(frozen=True)
class Program:
    """Make the `LOW` row largest, where the `HIGH` row is 1, and each other is 0 or is not negative."""

    rows: Rows
    is_equation: np.ndarray
    is_likely: np.ndarray  # to bind. Of the other inequalities, only those that are taken up are used.


class _Step(NamedTuple):
    gram: np.ndarray
    dual: np.ndarray
    slacks: np.ndarray
    weights: np.ndarray
    numbers: np.ndarray


class Path:
    """The rows are kept in a basis in which the Gram matrix and its dual are both diag(`levels`).

    Each row has a weight and a slack. The weight of `LOW` is the embedding's τ, and its slack is κ. The weight of
    `HIGH` is τ times the dual bound.
    """

    def __init__(self, program: Program) -> None:
        signs = np.ones(len(program.rows))
        signs[HIGH] = -1
        self.all = program.rows.times(signs)
        self.in_use = program.is_likely | program.is_equation
        self.in_use[[LOW, HIGH]] = True
        self.is_lazy = ~self.in_use
        self.rows = self.as_given = self.all.chosen(self.in_use)
        self.signed = 1.0 - program.is_equation[self.in_use]  # 1 where the weight and the slack must be positive
        self.signed[HIGH] = 0
        size = self.rows.u.shape[1]
        self.identity = np.eye(size)
        self.basis, self.levels = np.eye(size), np.ones(size)
        self.weights, self.slacks = self.signed.copy(), self.signed.copy()
        self.numbers = np.zeros(self.rows.numbers.shape[1])
        self.measure()

    @property
    def has_no_end(self) -> bool:
        """Whether it heads for a ray, along which the ratio has no bound or the rows have no solution."""
        return not self.weights[LOW] > 1e-20 * self.slacks[LOW]

    def factor(self) -> np.ndarray:
        """A row for each vector. Their inner products are τ times the Gram matrix."""
        return self.basis * np.sqrt(self.levels)

    def values(self) -> np.ndarray:
        """Of every row, times τ. Through the factor, a short vector keeps its digits."""
        rows = self.all.in_basis(self.factor())
        return rows.summed(np.vecdot(rows.u, rows.v)) + rows.numbers @ self.numbers

    def rounding(self) -> float:
        """What the last digits of the rows may add to the error. It exposes a bound that is due to them alone."""
        rows, longest = self.rows, np.linalg.norm(self.factor())
        shifts = np.sqrt(np.vecdot(self.as_given.u, self.as_given.u) * (rows.v**2 @ self.levels))
        shifts += np.sqrt(np.vecdot(self.as_given.v, self.as_given.v) * (rows.u**2 @ self.levels))
        return float(1e-16 * longest * (rows.summed(shifts) @ abs(self.weights)) / self.weights[LOW] ** 2)

    def check_lazy_rows(self, most: int) -> float:
        """What the worst violation may add to the error. Takes up so many of those that outweigh it."""
        values = self.values()
        violated = np.flatnonzero((values < 0) & self.is_lazy)
        if not len(violated):
            return 0.0
        as_given = self.all.chosen((values < 0) & self.is_lazy)
        rows = as_given.in_basis(self.basis)
        excess, low = -values[violated], abs(self.weights[HIGH])
        # Its weight is not known yet. At most, a row as large as its terms accounts for the whole value.
        sizes = rows.sizes() * math.sqrt(self.mean) + abs(rows.numbers) @ abs(self.numbers)
        harms = excess * low / (sizes + low) / self.weights[LOW]
        wanted = (harms > 3 * self.error) & ~self.in_use[violated]
        wanted[np.argsort(np.where(wanted, -harms, 0))[most:]] = False
        if wanted.any():
            self.in_use[violated[wanted]] = True
            self.rows = Rows.stacked([self.rows, rows.chosen(wanted)])
            self.as_given = Rows.stacked([self.as_given, as_given.chosen(wanted)])
            self.signed = np.concatenate([self.signed, np.ones(wanted.sum())])
            self.slacks = np.concatenate([self.slacks, excess[wanted]])
            self.weights = np.concatenate([self.weights, self.mean / excess[wanted]])
            self.measure()
        return 3 * float(harms.max())

    def measure(self) -> None:
        """Sets the residuals. The error is the duality gap, and what each of them can add to it."""
        rows, levels, weights = self.rows, self.levels, self.weights
        values = rows.summed((rows.u * rows.v) @ levels) + rows.numbers @ self.numbers
        self.off_rows = values - self.slacks
        self.off_rows[LOW] -= weights[HIGH]
        self.off_rows[HIGH] += weights[LOW]
        self.off_dual = rows.combined(weights) + self.identity * levels
        self.off_numbers = weights @ rows.numbers
        gap = levels @ levels + self.slacks @ weights
        self.mean = gap / (len(levels) + self.signed.sum())
        residuals = abs(self.off_rows) @ abs(weights) + abs(self.off_numbers) @ abs(self.numbers)
        residuals += abs(self.off_dual.diagonal()) @ levels
        self.value, self.error = float(weights[HIGH] / weights[LOW]), float((gap + residuals) / weights[LOW] ** 2)

    def advance(self) -> float:
        """The share of Newton's step that it took, which is 0 if rounding has stopped it."""
        levels, slacks, weights = self.levels, self.slacks, self.weights
        self.inverse_weights = self.signed / (weights + (1 - self.signed))
        if not self._factorise():
            return 0
        here = self.identity * levels
        guess = self._direction(1.0, -here, -slacks)
        centring = max((1 - min(1.0, self._longest(guess))) ** 3, 1e-4)
        cross, target = guess.gram @ guess.dual, centring * self.mean
        for_gram = (2 * target * self.identity - cross - cross.T) / np.add.outer(levels, levels) - here
        for_slacks = (target - guess.slacks * guess.weights) * self.inverse_weights - slacks
        step = self._direction(1 - centring, for_gram, for_slacks)
        length = min(1.0, 0.98 * self._longest(step))
        if not length > 1e-6:
            return 0
        self.slacks, self.weights = slacks + length * step.slacks, weights + length * step.weights
        self.numbers = self.numbers + length * step.numbers
        if not self._rebase(here + length * step.gram, here + length * step.dual):
            return 0
        self.measure()
        return length

    def _factorise(self) -> bool:
        """Newton's equations, reduced to the weights and the numbers, and scaled to entries near 1."""
        count, numbers = len(self.rows), self.rows.numbers
        size = count + numbers.shape[1]
        system = np.zeros((size, size))
        system[:count, :count] = self.rows.products()
        system[:count, count:], system[count:, :count] = numbers, numbers.T
        system[LOW, HIGH] -= 1
        system[HIGH, LOW] += 1
        diagonal = system.reshape(-1)[:: size + 1]
        diagonal[:count] += self.slacks * self.inverse_weights
        scales = 1 / np.sqrt(np.where(diagonal[:count] > 0, diagonal[:count], diagonal.max()))
        columns = np.sqrt(scales**2 @ numbers**2)
        self.scales = np.concatenate([scales, 1 / np.where(columns > 0, columns, 1.0)])
        system *= self.scales
        system *= self.scales[:, None]
        diagonal[:count] += _RIDGE  # equations may repeat each other
        diagonal[count:] -= _RIDGE
        self.factors, self.pivots, failed = lapack.dgetrf(system.T, overwrite_a=True)
        return not failed

    def _direction(self, share: float, for_gram: np.ndarray, for_slacks: np.ndarray) -> _Step:
        """It removes this share of each residual. The other two are what the linearised products ask for."""
        rows, count = self.rows, len(self.rows)
        known = for_gram + share * self.off_dual
        wanted = np.concatenate([for_slacks - share * self.off_rows - rows.at(known), -share * self.off_numbers])
        solution = self.scales * lapack.dgetrs(self.factors, self.pivots, self.scales * wanted, trans=1)[0]
        weights = solution[:count]
        gram = known + rows.combined(weights)
        slacks = for_slacks - self.slacks * self.inverse_weights * weights
        return _Step(gram, for_gram - gram, slacks, weights, solution[count:])

    def _longest(self, step: _Step) -> float:
        """The multiple of the step that reaches the boundary."""
        roots = self.levels**-0.5
        scale = roots * roots[:, None]
        falls = [lapack.dsyev(change * scale, compute_v=False)[0][0] for change in (step.gram, step.dual)]
        falls.append((step.weights * self.inverse_weights).min())
        falls.append((step.slacks / (self.slacks + (1 - self.signed))).min())
        return 1 / max(-min(falls), 1e-9)

    def _rebase(self, gram: np.ndarray, dual: np.ndarray) -> bool:
        root, failed = lapack.dpotrf(gram, lower=True)
        squares, turn, unsolved = lapack.dsyevd(root.T @ dual @ root)
        if failed or unsolved or not squares[0] > 0:
            return False
        self.levels = np.sqrt(squares)
        change = root @ turn / np.sqrt(self.levels)
        self.basis, self.rows = self.basis @ change, self.rows.in_basis(change)
        return True
