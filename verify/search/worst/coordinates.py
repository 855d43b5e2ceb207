"""A model's vectors and forms as arrays, in units in which the vectors have like lengths."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...exact.gram import CONSTANT, Linear
from ...kernel.methods.facts import Pairs
from ...kernel.methods.graphs import Graph
from ...numeric.rows import Rows
from ..horizon import Horizon

ROUNDING = 1e-13  # what is smaller, beside its neighbours, is taken to be 0


class Samples(NamedTuple):
    """Of one graph, a row for each."""

    points: np.ndarray
    slopes: np.ndarray
    values: Rows
    has_slope: np.ndarray


class Rule(NamedTuple):
    """The coefficients of a `PairRule`."""

    gap: float
    xx: float
    xg: float
    gg: float
    constant: float

    @property
    def steepness(self) -> float:
        """How long it lets a slope be, beside a step of length 1. It is 0 if it does not say."""
        return max(abs(self.gap) / 2, abs(self.xg), math.sqrt(abs(self.xx * self.gg))) / abs(self.gg) if self.gg else 0


class Coordinates:
    """The last of the numbers is the constant 1, which makes every form homogeneous."""

    def __init__(self, horizon: Horizon) -> None:
        self.model, symbols = horizon.model, horizon.model.symbols
        vectors = [number for number, symbol in enumerate(symbols) if symbol.is_vector]
        numbers = [(number,) for number, symbol in enumerate(symbols) if not symbol.is_vector]
        self.vector_places = {key: place for place, key in enumerate(vectors)}
        self.number_places = {key: place for place, key in enumerate([*numbers, CONSTANT])}
        self.units = np.ones(len(vectors))
        self._samples = {id(graph): self._read(graph) for graph in self.model.oracles.graphs.values()}
        self.units = self._units(horizon.knowledge.pairs)
        for samples in self._samples.values():
            samples.points[:] *= self.units
            samples.slopes[:] *= self.units

    def samples(self, graph: Graph) -> Samples:
        return self._samples[id(graph)]

    def rule(self, pairs: Pairs) -> Rule:
        return Rule(*(self.model.numbers(getattr(pairs.rule, name)) for name in Rule._fields))

    def vectors(self, vectors: Sequence[Linear]) -> np.ndarray:
        found = np.zeros((len(vectors), len(self.model.symbols)))
        for row, vector in zip(found, vectors, strict=True):
            row[list(vector)] = list(vector.values())
        return found[:, list(self.vector_places)] * self.units

    def rows(self, forms: Sequence[Linear]) -> Rows:
        numbers = np.zeros((len(forms), len(self.number_places)))
        terms: list[tuple[int, np.ndarray, np.ndarray]] = []
        for row, form in enumerate(forms):
            entries = []
            for key, value in form.items():
                if len(key) == 2:
                    entries.append((self.vector_places[key[0]], self.vector_places[key[1]], value))
                else:
                    numbers[row, self.number_places[key]] = value
            terms += [(row, u, v) for u, v in self._factors(entries)] if entries else []
        u, v = (np.array([term[side] for term in terms]).reshape(len(terms), len(self.units)) for side in (1, 2))
        return Rows(u, v, np.array([term[0] for term in terms], int), numbers)

    def _factors(self, entries: list[tuple[int, int, float]]) -> list[tuple[np.ndarray, np.ndarray]]:
        size = len(self.units)
        if len(entries) <= 2:
            u, v = np.zeros((2, len(entries), size))
            for term, (i, j, value) in enumerate(entries):
                u[term, i], v[term, j] = value * self.units[i] * self.units[j], 1
            return list(zip(u, v, strict=True))
        first, second, values = map(list, zip(*entries, strict=True))
        matrix, used = np.zeros((size, size)), sorted({*first, *second})
        matrix[first, second] = values * self.units[first] * self.units[second]
        weights, directions = np.linalg.eigh((matrix + matrix.T)[np.ix_(used, used)] / 2)
        kept = abs(weights) > ROUNDING * abs(weights).max()
        v = np.zeros((kept.sum(), size))
        v[:, used] = directions.T[kept]
        return list(zip(v * weights[kept, None], v, strict=True))

    def _read(self, graph: Graph) -> Samples:
        return Samples(
            self.vectors([sample.point for sample in graph.samples]),
            self.vectors([sample.slope or Linear() for sample in graph.samples]),
            self.rows([sample.value for sample in graph.samples]),
            np.array([sample.slope is not None for sample in graph.samples], bool),
        )

    def _units(self, all_pairs: list[Pairs]) -> np.ndarray:
        """No symbol moves a point by more than 1, or a slope by more than its class allows for such a move."""
        reach = np.zeros(len(self.units))
        for samples in self._samples.values():
            reach = np.maximum(reach, abs(samples.points).max(axis=0, initial=0))
        for pairs in all_pairs:
            if steepness := self.rule(pairs).steepness:
                reach = np.maximum(reach, abs(self.samples(pairs.graph).slopes).max(axis=0, initial=0) / steepness)
        for samples in self._samples.values():  # a slope that no step follows is as long as the others
            in_slopes, is_known = abs(samples.slopes).max(axis=0, initial=0), reach > 0
            if steepness := (in_slopes[is_known] / reach[is_known]).max(initial=0):
                reach = np.where(is_known, reach, in_slopes / steepness)
        return 1 / np.where(reach > 0, reach, 1.0)
