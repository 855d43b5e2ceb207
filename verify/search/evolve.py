"""Differential evolution on many small islands at once.

One evaluation serves every island, and an island that drifts to a trivial equality does not take the
others with it. scipy's version has one population, and costs more per generation than the claim does.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..exact.arithmetic import Array


class Islands:
    """`genes` is (knobs, islands, members), in [0, 1]. Fitness is maximised."""

    def __init__(self, genes: Array, fitness: Callable[[Array], Array], generator: np.random.Generator) -> None:
        self.genes, self.fitness, self.generator = genes, fitness, generator
        self.scores, self.generations = fitness(genes), 0

    @property
    def champions(self) -> Array:
        return self.genes[:, np.arange(self.genes.shape[1]), self.scores.argmax(axis=1)]

    def breed(self) -> None:
        genes, generator, shape = self.genes, self.generator, self.scores.shape
        rows = np.arange(shape[0])[:, None]
        a, b = generator.integers(shape[1], size=(2, *shape))
        leaders = np.argsort(-self.scores, axis=1)[rows, generator.integers(3, size=shape)]
        step = generator.uniform(0.3, 1.0, shape)
        trial = genes + step * (genes[:, rows, leaders] - genes + genes[:, rows, a] - genes[:, rows, b])
        rolls = generator.random(genes.shape)
        trial = np.where(rolls < np.resize([0.3, 0.9, 1.0], shape), trial, genes)
        # Now and then a gene jumps, so that an island can still reach a corner after it has converged.
        jumps = rolls < 0.1 / len(genes)
        trial[jumps] = generator.uniform(-0.3, 1.3, jumps.sum())
        trial = np.clip(trial, 0, 1)
        tried = self.fitness(trial)
        better = tried >= self.scores
        self.genes, self.scores = np.where(better, trial, genes), np.where(better, tried, self.scores)
        self.generations += 1

    def resettle(self, islands: Array) -> None:
        """Start these islands afresh."""
        self.genes[:, islands] = self.generator.random(self.genes[:, islands].shape)
        self.scores = self.fitness(self.genes)
