"""Where a false claim fails, and by how much: that tells a harmless slip from a wrong rate.

Floats only propose a limit. It is stated if no known failure is past it, and a search past it finds none.
"""

from __future__ import annotations

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..exact.arithmetic import Array
from ..logic.terms import PI, E, Term, conjuncts, num, op, upward
from ..notation.text import plain_name
from ..search.evolve import Islands
from ..search.knobs import from_genes
from ..search.regions import random_genes
from ..search.screen import Batch
from ..search.space import Space
from .bench import Bench
from .known_failures import KnownFailures

_MEMBERS, _DECADES = 24, (2.0, 8.0)
_NAMED = {
    "e": (math.e, E),
    "1/e": (1 / math.e, num(1) / E),
    "π": (math.pi, PI),
    "π/2": (math.pi / 2, PI / 2),
    "√2": (math.sqrt(2), op("sqrt", 2)),
}
_MOST_SPANS = 3
_SMALL, _LARGE = 1e-6, 1e6  # beyond these, an end is where the samples ran out
_DRIFT = 0.05  # a limit that exact instances push further than this has not been found
_NEARLY = 0.003
_MARGINS, _LEAPS = (0, 0.002, 0.02), (2, 30, 1000)  # on the excess of the worst known ratio over 1


class End(NamedTuple):
    spelt: str
    term: Term
    is_open: bool

    @property
    def sign(self) -> str:
        return " < " if self.is_open else " ≤ "


class Landscape:
    """Float samples, pushed toward the worst violation and toward each variable's extremes among violations."""

    def __init__(self, bench: Bench) -> None:
        statement = self.statement = bench.statement
        sizes = {size.name for variable in statement.variables.values() for size in variable.shape}
        self.names = [n for n, v in statement.variables.items() if v.is_number and n not in sizes][:8]
        self._counts = [n for n, v in statement.variables.items() if v.kind in ("integer", "dimension")]
        self._generator = np.random.default_rng(bench.budget.seed)
        self._rows: list[Array] = []
        met = bench.original.tightness[~np.isnan(bench.original.tightness)]
        self.share = float((met > 0).mean()) if len(met) else 0.0
        self._known = KnownFailures(statement, bench.budget)
        for layout in bench.layouts if not statement.is_numerical else ():
            space = Space(statement, layout)
            if len(space.kinds):
                self._explore(space, 4e5 / len(bench.layouts))
        # Its rows are the tightness, each of the names, and each of the counts.
        self.table = np.concatenate(self._rows or [np.zeros((1 + len(self.names + self._counts), 0))], axis=1)
        self._sampled_need = self._known.worst
        for witness in bench.witnesses[:1]:
            self._known.add(witness, is_certified=True)
            if self._known.needs[-1] == 1:  # its ratio is unknown, and may be past any limit that the samples suggest
                self._sampled_need = 1.0
        if not statement.is_numerical:
            self._known.stretch()

    def _explore(self, space: Space, allowance: float) -> None:
        goals = [(0, 1)] + [(row, side) for row in range(1, len(self.names) + 1) for side in (1, -1)]
        islands = [(row, side, decades) for row, side in goals for decades in _DECADES]
        rows, sides, decades = (np.repeat(column, _MEMBERS) for column in zip(*islands, strict=True))
        spent = [0.0]

        def knobs_of(genes: Array) -> Array:
            return from_genes(space.kinds, genes.reshape(len(genes), -1), decades)

        def fitness(genes: Array) -> Array:
            batch = Batch(space, knobs_of(genes), allowance)
            scores = batch.scores(self.statement.shows, 1)
            spent[0] += scores.work + 600
            if not scores.met.any():
                return scores.tightness.reshape(-1, _MEMBERS)
            values = (batch.value(self.statement.symbol(name)) for name in self.names + self._counts)
            table = np.stack([scores.tightness, *values])
            self._rows.append(table[:, scores.met])
            pushed = 1000 + sides * np.arcsinh(1e12 * table[rows, np.arange(len(rows))])
            return np.where((scores.tightness > 0) & (rows > 0), pushed, scores.tightness).reshape(-1, _MEMBERS)

        genes = random_genes(self._generator, len(space.kinds), len(rows)).reshape(-1, len(islands), _MEMBERS)
        population = Islands(genes, fitness, self._generator)
        while spent[0] < allowance:
            population.breed()
        # The first islands are those that seek the worst violation.
        seekers = population.scores[: len(_DECADES)]
        picked = [n * _MEMBERS + island.argmax() for n, island in enumerate(seekers) if island.max() > 0]
        if picked:
            self._known.try_floats(space, knobs_of(population.genes)[:, picked])

    def where(self) -> str:
        return self._diagnosis[0]

    def constant(self) -> str:
        """What is said of the factor by which the bound is off."""
        return self._diagnosis[1]

    @cached_property
    def _diagnosis(self) -> tuple[str, str]:
        """Each search may find a failure that bears on another's limit, so all are made before anything is said."""
        room = self._room() if self._has_a_factor() else None
        ends = self._ends()
        factor = self._factor(room) if self._has_a_factor() else ""
        return self._range(ends), factor

    # Where it fails.

    def _ends(self) -> dict[str, dict[int, End]]:
        """By variable, and by side: −1 for the lower."""
        found: dict[str, dict[int, End]] = {}
        for name in self.names if (self.table[0] > 0).any() else ():
            telling = [side for side in (-1, 1) if len(found) < _MOST_SPANS and self._holds_beyond(name, side)]
            ends = {side: end for side in telling if (end := self._tested_end(name, side))}
            if 1 in ends and -1 not in telling and (low := self._tested_end(name, -1)):
                ends[-1] = low
            found |= {name: ends} if ends else {}
        return found

    def _samples(self, name: str, side: int) -> tuple[Array, float]:
        """A variable's values, and the furthest at which the claim failed; both times the side."""
        values = side * self.table[1 + self.names.index(name)]
        return values, float(values[self.table[0] > 0].max())

    def _holds_beyond(self, name: str, side: int) -> bool:
        values, furthest = self._samples(name, side)
        furthest = 0 if abs(furthest) < _SMALL else furthest
        return bool((values > furthest + 0.02 * abs(furthest)).mean() > 0.01)

    def _tested_end(self, name: str, side: int) -> End | None:
        for digits in (4, 4, 2):
            if (end := self._end(name, side, digits)) is None:
                return None
            relation = {1: ("gt", "ge"), -1: ("lt", "le")}[side][end.is_open]
            if not self._known.is_found_where(op(relation, self.statement.symbol(name), end.term)):
                return end
        return None

    def _end(self, name: str, side: int, digits: int) -> End | None:
        """Just past every known failure, unless one of those shows that the samples missed the end."""
        values, sampled = self._samples(name, side)
        merit = np.where(self.table[0] > 0, values, -np.inf)
        if not abs(sampled) < _LARGE or 0 < sampled < _SMALL or self._is_rising(merit, _DRIFT, but=name):
            return None
        exact = [side * value for value in self._known.values(name)]
        furthest = Fraction(0) if abs(sampled) < _SMALL else Fraction(f"{sampled:.12g}")
        if any(value > furthest + Fraction(_DRIFT) * abs(furthest) for value in exact):
            return None
        furthest = max([furthest, *exact])
        if self.statement.variables[name].kind == "integer":
            return End(str(side * furthest), num(side * furthest), False)
        for spelt, (value, term) in _NAMED.items():
            if -1e-11 < side * value - furthest < 2e-4 * value and all(each < side * value for each in exact):
                return End(spelt, term, True)
        end = _rounded(furthest, 2, ROUND_CEILING)
        if end - furthest > _NEARLY * abs(furthest):  # a round number this near is likely the limit of the failures
            if self._counts and not self.statement.is_scalar:
                return None  # among large instances, no search gets near an end that moves with their size
            end = _rounded(furthest, digits, ROUND_CEILING)
        return End(f"{float(side * end):g}", num(side * end), end not in exact)

    def _is_standing(self, name: str, side: int, end: End) -> bool:
        limit = Fraction(_NAMED[end.spelt][0] if end.spelt in _NAMED else end.spelt)
        values = self._known.values(name)
        return all(side * value <= side * limit for value in values) and not (end.is_open and limit in values)

    def _range(self, ends: dict[str, dict[int, End]]) -> str:
        spans = []
        for name, both in ends.items():
            standing = {side: end for side, end in both.items() if self._is_standing(name, side, end)}
            low, high, shown = standing.get(-1), standing.get(1), plain_name(name)
            if low and low == high:
                spans.append(f"{shown} = {low.spelt}")
            elif high or (low and self._holds_beyond(name, -1)):
                spans.append((low.spelt + low.sign if low else "") + shown + (high.sign + high.spelt if high else ""))
        share = f"{self.share:.0%}" if 0.01 <= self.share <= 0.99 else "over 99%" if self.share > 0.5 else "under 1%"
        if spans:
            return f"In floats it was seen to fail only for {' and '.join(spans)}; {share} of random instances fail."
        return f"In floats, {share} of random instances fail." if self.share and self.statement.variables else ""

    # By how much.

    def _has_a_factor(self) -> bool:
        """Whether each link is an inequality between two numbers, and neither is written as 0."""
        return not self.statement.is_numerical and all(
            link.op in ("le", "lt")
            and all(side.type.is_number and (side.op != "num" or side.value) for side in link.args)
            for link in map(upward, conjuncts(self.statement.shows))
        )

    def _room(self) -> Fraction | None:
        """A factor with which a search finds no failure, if that is next to the worst known. If not, that is raised."""
        known = self._known
        for margin in _MARGINS:
            if not 1 + 1e-9 < known.worst < _LARGE or self._has_drifted():
                break
            room = _ratio(1 + (known.worst - 1) * (1 + margin), ROUND_CEILING)
            if not known.is_found_beyond(room):
                return room
        for leap in _LEAPS:
            if not 1 + 1e-9 < known.worst < _LARGE or not known.is_found_beyond(_ratio(known.worst * leap)):
                break
            known.stretch()
        return None

    def _has_drifted(self) -> bool:
        return self._known.worst - 1 > (self._sampled_need - 1) * (1 + _DRIFT)

    def _is_rising(self, merit: Array, margin: float, but: str = "") -> bool:
        """Whether the best samples need an index or a dimension that is among the largest that were tried."""
        enough = merit.max() - margin * abs(merit.max())
        return any(
            name != but and values.max() > values.min() and not (merit[values < 0.7 * values.max()] >= enough).any()
            for name, values in zip(self._counts, self.table[1 + len(self.names) :], strict=True)
        )

    def _factor(self, room: Fraction | None) -> str:
        worst = self._known.certified_worst()
        if worst == math.inf:
            return "No constant factor mends it: it fails where a side is 0, or the sides have opposite signs."
        if room is not None and (self._known.worst > room or self._is_rising(self.table[0], _MARGINS[1])):
            room = None
        if room is not None and worst > 1 and room <= _ratio(1 + (worst - 1) * (1 + _MARGINS[-1])):
            return f"The best constant that the search supports: the bound is off by a factor of {_spelt(room)}."
        enough = "" if room is None else f"With a factor of {_spelt(room)} on the bound, a search found no failure."
        if worst <= 1 + 1e-9:
            return enough
        least = _spelt(_ratio(min(worst, _LARGE), ROUND_FLOOR))
        return f"The bound is off by a factor of at least {least}. {enough}".strip()


def _rounded(value: Fraction, digits: int, rounding: str) -> Fraction:
    return Fraction(Context(digits, rounding).divide(Decimal(value.numerator), Decimal(value.denominator)))


def _ratio(ratio: float, rounding: str = ROUND_CEILING) -> Fraction:
    """With four digits, or two of its excess over 1."""
    return _rounded(Fraction(ratio), max(4, 2 - math.floor(math.log10(ratio - 1))), rounding)


def _spelt(ratio: Fraction) -> str:
    return f"{float(ratio):,.12g}"
