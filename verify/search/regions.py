"""The float search of one space: samples over every scale, then evolution toward a violation."""

from __future__ import annotations

import numpy as np

from ..exact.arithmetic import Array
from ..kernel.witness import QUICK, THOROUGH
from .evolve import Islands
from .knobs import exactly, from_genes
from .ledger import Finding, Ledger
from .matrix_bounds import is_about_matrices
from .screen import MEASURES, UNMET, score, screen
from .space import Space

_DECADES = np.array([0.5, 1, 1, 2, 2, 3, 5, 8, 12])
_WIDE_DECADES = np.array([*_DECADES, 20, 50, 150])
_MEMBERS = 16
_ISLAND_MEASURES = np.array([0, 0, 0, 0, 1, 2] * 2)
_ISLAND_DECADES = np.array([np.nan, 1, 2, 5, 2, 1, 1, 2, 4, 12, 1, 2])
_TIE = -1e-7
_MATRIX_DECADES = 3  # floats say little of a matrix whose entries spread further


def random_genes(generator: np.random.Generator, knobs: int, count: int) -> Array:
    """Worst cases sit at corners and at unit sizes far more often than chance would put them there."""
    genes, half = generator.random((knobs, count)), count // 2
    rolls = generator.integers(256, size=(knobs, half), dtype=np.uint8)
    shares = np.full(half, 64, dtype=np.uint8)
    shares[1::2] = 154
    is_corner = rolls < shares
    # In arithmetic, since a choice on a random condition takes the processor five times as long.
    quarters = ((rolls & 3) + ((rolls & 3) > 0)) * is_corner  # 0, 2, 3 or 4
    genes[:, 1::2] = genes[:, 1::2] * ~is_corner + 0.25 * quarters
    return genes


class Region:
    def __init__(
        self, space: Space, ledger: Ledger, generator: np.random.Generator, precisions: tuple = THOROUGH[:3]
    ) -> None:
        self.space, self.ledger, self.generator, self._precisions = space, ledger, generator, precisions
        self.genes, self.decades = np.zeros((len(space.kinds), 0)), np.zeros(0)
        self.scores = np.zeros((MEASURES, 0))
        self.cost = np.inf  # of one small batch
        self._islands: Islands | None = None
        self._widest = _MATRIX_DECADES if is_about_matrices(space.statement) else np.inf
        self._spreads = np.minimum(_ISLAND_DECADES, self._widest)

    @property
    def met(self) -> Array:
        return np.flatnonzero(self.scores[0] > UNMET)

    @property
    def tightness(self) -> float:
        return float(self.scores[0].max(initial=-np.inf))

    def values(self, picked: Array) -> Array:
        return from_genes(self.space.kinds, self.genes[:, picked], self.decades[picked])

    def best(self, count: int) -> Array:
        return np.argsort(-self.scores[0])[:count]

    def sample(self, allowance: float) -> None:
        """Ever larger batches, until the work is spent or one seems to hold a violation."""
        knobs = max(1, len(self.space.kinds))
        count = min(96, max(24, 4000 // knobs))
        spent = cost = self.cost = self._batch(count)
        while spent + 2 * cost < allowance and self.tightness < 0:
            count = min(5 * count, 8192, 400_000 // knobs)
            cost = self._batch(count)
            spent += cost
        self._confirm(self.values(self.best(4)), self.tightness)
        alarms = np.flatnonzero(self.scores[0] > 0)
        if self.space.statement.is_numerical and len(alarms) > 1:
            # Only the strongest was tried, and it is often at scales where a path cannot be followed closely.
            others = alarms[alarms != self.best(1)[0]]
            self._confirm(self.values(others[np.argsort(self.decades[others], kind="stable")]), self.tightness)

    def _batch(self, count: int) -> float:
        ledger, space, statement = self.ledger, self.space, self.space.statement
        genes = random_genes(self.generator, len(space.kinds), count)
        decades = self.generator.choice(_WIDE_DECADES if statement.is_scalar else _DECADES, count)
        decades = np.minimum(decades, 3) if statement.is_analytic else decades  # beyond that, estimates mislead
        decades = np.minimum(decades, self._widest)
        values = from_genes(space.kinds, genes, decades)
        kept, scores, met = screen(space, values, ledger.allowance)
        work = scores.work + 0.025 * genes.size
        ledger.other_work += work
        ledger.counts["screened"] += met
        self.genes = np.concatenate([self.genes, genes[:, kept]], axis=1)
        self.decades = np.concatenate([self.decades, decades[kept]])
        self.scores = np.concatenate([self.scores, scores.by_measure], axis=1)
        broken = kept[scores.broken]
        if len(broken) and "undefined" not in ledger.against and not statement.is_numerical:
            mildest = broken[np.argsort(decades[broken], kind="stable")[:2]]
            ledger.submit(space, exactly(values[:, mildest], 3), QUICK[:1], 0.02)
        return work

    def _confirm(self, values: Array, tightness: float) -> None:
        """Show the kernel what floats take for a violation, in short numbers first."""
        slow = self.space.layout.horizon > 1000 or self.space.statement.is_numerical
        for digits in ((4, 17) if slow else (2, 5, 17)) if tightness > 0 else ():
            candidates = exactly(values[:, : 1 if slow else 4], digits)
            self.ledger.submit(self.space, candidates, self._precisions, 20 if slow else 1)

    def _fitness(self, genes: Array) -> Array:
        values = from_genes(self.space.kinds, genes.reshape(len(genes), -1), np.repeat(self._spreads, _MEMBERS))
        scores = score(self.space, values, self.ledger.allowance)
        self.ledger.other_work += scores.work + 400 + 0.1 * genes.size
        self.ledger.counts["screened"] += int(scores.met.sum())
        if self._islands is None or self._islands.generations % 4 == 0:
            self._confirm(values[:, np.argsort(-scores.tightness)[:4]], scores.tightness.max())
        return scores.by_measure.reshape(MEASURES, -1, _MEMBERS)[_ISLAND_MEASURES, np.arange(len(self._spreads))]

    def _settle(self) -> Islands:
        """Half of the islands start from the best samples at their spread of scales, and half afresh."""
        self._spreads[0] = self.decades[self.best(1)[0]]
        genes = self.generator.random((len(self.space.kinds), len(self._spreads), _MEMBERS))
        for island in range(len(self._spreads) // 2):
            alike = np.flatnonzero(self.decades == self._spreads[island])
            best = alike[np.argsort(-self.scores[_ISLAND_MEASURES[island], alike])[: _MEMBERS // 2]]
            genes[:, island, : len(best)] = self.genes[:, best]
        return Islands(genes, self._fitness, self.generator)

    def evolve(self, allowance: float) -> None:
        """It goes on from where the last call stopped."""
        until = self.ledger.work + allowance
        islands = self._islands = self._islands or self._settle()
        while self.ledger.work < until and islands.generations < 400:
            islands.breed()
            # Among numbers, a near tie may hide a violation below float64. Elsewhere it is a dead end.
            tied = np.flatnonzero(islands.scores.max(axis=1)[1:] > _TIE) + 1
            if islands.generations % 16 == 0 and len(tied) and not self.space.statement.is_scalar:
                islands.resettle(tied)

    @property
    def promise(self) -> float:
        """How near the best island is that has not just found a tie."""
        best = self._islands.scores.max(axis=1)[_ISLAND_MEASURES == 0] if self._islands else np.zeros(0)
        return float(best[best < _TIE].max(initial=-np.inf))

    def champions(self, count: int) -> list[Finding]:
        """The kernel's word on the best that evolution found: first rounded, then in full."""
        assert self._islands is not None
        values = from_genes(self.space.kinds, self._islands.champions, self._spreads)
        tightness = score(self.space, values, self.ledger.allowance).tightness
        order = np.argsort(-tightness)
        self._confirm(values[:, order], tightness.max())
        chosen = values[:, order[tightness[order] > UNMET][:count]]
        if not chosen.size:
            return []
        rounded = np.concatenate([exactly(chosen, digits) for digits in (3, 12)], axis=1)
        return list(self.ledger.submit(self.space, rounded).values())
