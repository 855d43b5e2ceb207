"""Bounds that only dimension breaks. Simple arrays are tried in two modest sizes, and the best in a large one."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

import numpy as np
from flint import fmpq

from ..exact.arithmetic import Array
from ..kernel.trends import POINTS, Trend
from ..kernel.witness import QUICK
from ..logic.statement import Statement
from ..logic.terms import rational
from ..numeric.floats import Floats
from .far_out import steady_columns
from .knobs import SIMPLE, as_columns
from .ledger import Ledger
from .matrix_bounds import is_about_matrices, is_plain_array
from .matrix_builder import FEW_KNOBS
from .screen import UNMET, Batch
from .space import Layout, Space

_MODEST, _LARGE = (10, 20), 150
_SAMPLES, _FINALISTS = 96, 3
_INSTANCE_SHARE = 25  # of an allowance, for one exact instance


def can_grow(statement: Statement) -> bool:
    variables = statement.variables.values()
    is_plain = all(v.is_number or v.kind == "dimension" or is_plain_array(v) for v in variables)
    return is_plain and not (statement.sequences or statement.endless or statement.is_numerical)


def grow(ledger: Ledger, random: Random) -> None:
    for growth in _growths(ledger):
        growth.search(random)


def rising(ledger: Ledger, random: Random) -> Iterator[Trend]:
    for growth in _growths(ledger):
        yield from growth.trends(random)


def _growths(ledger: Ledger) -> Iterator[_Growth]:
    statement = ledger.statement
    dimensions = {name: v for name, v in statement.variables.items() if v.kind == "dimension"}
    names = [
        name
        for name, v in dimensions.items()
        if "most" not in v.parameters or (rational(v.parameters["most"]) or 0) >= _LARGE
    ]
    for growing in dict.fromkeys([tuple(names), *((name,) for name in names)]) if names else ():
        yield _Growth(ledger, {name: statement.size_range(name)[0] for name in dimensions}, growing)


class _Growth:
    def __init__(self, ledger: Ledger, least: dict[str, int], growing: tuple[str, ...]) -> None:
        self.ledger, self.least, self.growing = ledger, least, growing

    def search(self, random: Random) -> None:
        kinds = self._space(_MODEST[0]).kinds
        points = [[_simple(kind, random) for kind in kinds] for _ in range(_SAMPLES)]
        before, after = (self._tightness(size, points) for size in _MODEST)
        met = (before > UNMET) & (after > UNMET)
        # The logarithm of the ratio of the sides, carried on in a straight line.
        low, high = (np.arctanh(np.clip(each, -0.999999, 0.999999)) for each in (before, after))
        hope = np.where(met & ((high > low + 1e-6) | (after > 0)), high + 4 * (high - low), -np.inf)
        for n in np.argsort(-hope, kind="stable")[:_FINALISTS]:
            size = _MODEST[1] if after[n] > 0 else _LARGE
            if hope[n] > -0.3 and self._tightness(size, [points[n]])[0] > 0:
                self._submit(points[n], size)

    def trends(self, random: Random) -> Iterator[Trend]:
        """Large matrices cost too much, so only those that rise among small ones are followed."""
        points = [[_simple(kind, random) for kind in self._space(_MODEST[0]).kinds] for _ in range(_SAMPLES // 4)]
        least = 1 if is_about_matrices(self.ledger.statement) else 4
        sizes = [least * 2**n for n in range(POINTS)]
        early = [self._tightness(size, points) for size in sizes[:3]]
        points = [
            points[n] for n in np.argsort(early[1] - early[2], kind="stable")[:4] if early[2][n] > early[1][n] + 1e-6
        ]
        for n in steady_columns([self._tightness(size, points) for size in sizes]) if points else ():
            knobs = as_columns([points[n]], len(points[n]))
            found = [self.ledger.assess(self._space(size), knobs, QUICK, _INSTANCE_SHARE) for size in sizes]
            yield Trend(self.growing[0], [each[0].instance for each in found if each])

    def _submit(self, point: list[fmpq], size: int) -> None:
        """With the simplest knobs, in the least size."""
        for n, kind in [*enumerate(self._space(size).kinds)] * 2:
            simpler = ([*point[:n], x, *point[n + 1 :]] for x in SIMPLE[kind][: min(2, SIMPLE[kind].index(point[n]))])
            point = next((other for other in simpler if self._tightness(size, [other])[0] > 0), point)
        holds = 0
        while size - holds > 1:
            middle = (holds + size) // 2
            holds, size = (holds, middle) if self._tightness(middle, [point])[0] > 0 else (middle, size)
        self.ledger.submit(self._space(size), as_columns([point], len(point)), QUICK, _INSTANCE_SHARE)

    def _space(self, size: int) -> Space:
        sizes = {name: max(least, size * (name in self.growing)) for name, least in self.least.items()}
        return Space(self.ledger.statement, Layout(sizes, horizon=3, variant=FEW_KNOBS, few_knobs=True))

    def _tightness(self, size: int, points: list[list[fmpq]]) -> Array:
        space, ledger = self._space(size), self.ledger
        values = Floats().array(as_columns(points, len(space.kinds)))
        scores = Batch(space, values, 2 * ledger.allowance, careful=False).scores(ledger.statement.shows, 1)
        ledger.other_work += scores.work
        return scores.tightness - 1e-9


def _simple(kind: str, random: Random) -> fmpq:
    return SIMPLE[kind][0 if random.random() < 0.5 else 1 + int(7 * random.random() ** 2)]
