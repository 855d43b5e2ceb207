"""Differential evolution on many small islands at once.

One evaluation serves every island, and an island that drifts to a trivial equality does not take the
others with it. scipy's version has one population, and costs more per generation than the claim does.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..arithmetic.base import Array


def evolve(
    genes: Array, fitness: Callable[[Array], Array], going: Callable[[], bool], generator: np.random.Generator
) -> Array:
    """`genes` is (knobs, islands, members), in [0, 1]. Returns each island's best."""
    knobs, islands, members = genes.shape
    scores, rows = fitness(genes), np.arange(islands)[:, None]
    while going():
        a, b = generator.integers(members, size=(2, islands, members))
        leaders = np.argsort(-scores, axis=1)[rows, generator.integers(3, size=(islands, members))]
        step = generator.uniform(0.3, 1.0, (islands, members))
        trial = genes + step * (genes[:, rows, leaders] - genes + genes[:, rows, a] - genes[:, rows, b])
        crossover = generator.choice([0.3, 0.9, 1.0], (islands, members))
        trial = np.where(generator.random(genes.shape) < crossover, trial, genes)
        # Now and then a gene jumps, so that an island can still reach a corner after it has converged.
        jumps = generator.random(genes.shape) < 0.1 / knobs
        trial = np.clip(np.where(jumps, generator.uniform(-0.3, 1.3, genes.shape), trial), 0, 1)
        tried = fitness(trial)
        better = tried >= scores
        genes, scores = np.where(better, trial, genes), np.where(better, tried, scores)
    return genes[:, rows[:, 0], scores.argmax(axis=1)]
