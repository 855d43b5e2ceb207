"""A Gram matrix at which a claim fails and every fact holds strictly, in as few dimensions as can be found."""

from __future__ import annotations

from collections.abc import Iterator

import clarabel
import numpy as np
from scipy import sparse

from ...exact.arithmetic import Array
from ...exact.gram import CONSTANT, Linear

_REACH = 16  # the mean squared length of the vectors, and a bound on the numbers
_ROUNDS = 3


class Margins:
    """The unknowns are the margin, the numbers, and the lower triangle of the Gram matrix by rows."""

    def __init__(self, violation: Linear, inequalities: list[Linear], equations: list[Linear]) -> None:
        keys = {key for form in (violation, *inequalities, *equations) for key in form}
        self.vectors = sorted({symbol for key in keys if len(key) == 2 for symbol in key})
        self.numbers = sorted(key[0] for key in keys if len(key) == 1)
        self.lower = np.tril_indices(len(self.vectors))
        self.scales = np.where(self.lower[0] == self.lower[1], 1, np.sqrt(2))
        pairs = ((self.vectors[j], self.vectors[i]) for i, j in zip(*self.lower, strict=True))
        self.places = {key: n for n, key in enumerate([*((symbol,) for symbol in self.numbers), *pairs, CONSTANT], 1)}
        self.strict, self.equations = self._rows([violation, *inequalities]), self._rows(equations)
        width = len(self.places)
        self.work = 2000 + width**2 * (width / 150 + 1) + 40 * len(inequalities)  # of one solution

    def _rows(self, forms: list[Linear]) -> Array:
        """Each of length 1, with its constant last."""
        rows = np.zeros((len(forms), len(self.places) + 1))
        for row, form in zip(rows, forms, strict=True):
            row[[self.places[key] for key in form]] = list(map(float, form.values()))
        rows[:, 1 + len(self.numbers) : -1] /= self.scales
        return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-300)

    def solutions(self) -> Iterator[tuple[Array, Array]]:
        """Each is a factor of the Gram matrix, with its longest columns first, and the numbers. The last has the
        widest margin; the others give up some of that for a lower rank.
        """
        width, size = len(self.places), len(self.vectors)
        if not size or (widest := self._solved(-np.eye(1, width)[0], 0)) is None or widest[0] < 1e-9:
            return
        found = [widest]
        for _ in range(_ROUNDS):
            gram = self._gram(found[-1])
            weights = np.linalg.inv(gram + 1e-3 * np.trace(gram) * np.eye(size))[self.lower] * self.scales
            costs = np.concatenate([np.zeros(width - len(weights)), weights / np.abs(weights).max()])
            found += [lower] if (lower := self._solved(costs, widest[0] / 4)) is not None else []
        for point in found[-1:] + found[:-1][:1]:
            values, axes = np.linalg.eigh(self._gram(point))
            yield (axes * np.sqrt(values.clip(0)))[:, ::-1], point[1 : 1 + len(self.numbers)]

    def _gram(self, point: Array) -> Array:
        gram = np.zeros((len(self.vectors),) * 2)
        gram[self.lower] = gram.T[self.lower] = point[1 + len(self.numbers) :] / self.scales
        return gram

    def _solved(self, costs: Array, least_margin: float) -> Array | None:
        width, count = len(self.places), len(self.numbers)
        unknowns = np.eye(width, width + 1)
        one, numbers, entries = np.eye(1, width + 1, width), unknowns[1 : 1 + count], unknowns[1 + count :]
        trace = entries[self.scales == 1].sum(axis=0)
        bounds = [unknowns[:1] - least_margin * one, _REACH * len(self.vectors) * one - trace]
        bounds += [_REACH**2 * one + numbers, _REACH**2 * one - numbers]
        signed = np.vstack([self.strict - unknowns[0], *bounds])
        rows = np.vstack([self.equations, signed, entries])
        cones = [clarabel.ZeroConeT(len(self.equations)), clarabel.NonnegativeConeT(len(signed))]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads = False, 1
        result = clarabel.DefaultSolver(
            sparse.csc_matrix((width, width)),
            costs,
            sparse.csc_matrix(-rows[:, :-1]),
            rows[:, -1].copy(),
            [*cones, clarabel.PSDTriangleConeT(len(self.vectors))],
            settings,
        ).solve()
        return np.array(result.x) if "Solved" in str(result.status) else None
