"""Where a false claim fails, and by how much: that tells a harmless slip from a wrong rate."""

from __future__ import annotations

import math

import numpy as np

from ..exact.arithmetic import Array
from ..logic.terms import upward
from ..notation.latex import latex_name
from ..notation.text import plain
from ..search.evolve import Islands
from ..search.knobs import from_genes
from ..search.regions import random_genes
from ..search.screen import Batch
from ..search.space import Space
from .bench import Bench

_MEMBERS, _DECADES = 24, (2.0, 8.0)
_NAMED = {"e": math.e, "1/e": 1 / math.e, "π": math.pi, "π/2": math.pi / 2, "√2": math.sqrt(2)}


class Landscape:
    """Float samples, pushed toward the worst violation and toward each variable's extremes among violations."""

    def __init__(self, bench: Bench) -> None:
        statement = self.statement = bench.statement
        sizes = {size.name for variable in statement.variables.values() for size in variable.shape}
        self.names = [n for n, v in statement.variables.items() if v.is_number and n not in sizes][:8]
        self._generator = np.random.default_rng(bench.budget.seed)
        self._rows: list[Array] = []
        met = bench.original.tightness[~np.isnan(bench.original.tightness)]
        self.share = float((met > 0).mean()) if len(met) else 0.0
        for layout in bench.layouts if not statement.is_numerical else ():
            space = Space(statement, layout)
            if len(space.kinds):
                self._explore(space, 4e5 / len(bench.layouts))
        self.table = np.concatenate(self._rows or [np.zeros((len(self.names) + 1, 0))], axis=1)

    def _explore(self, space: Space, allowance: float) -> None:
        goals = [(0, 1)] + [(row, side) for row in range(1, len(self.names) + 1) for side in (1, -1)]
        islands = [(row, side, decades) for row, side in goals for decades in _DECADES]
        rows, sides, decades = (np.repeat(column, _MEMBERS) for column in zip(*islands, strict=True))
        spent = [0.0]

        def fitness(genes: Array) -> Array:
            batch = Batch(space, from_genes(space.kinds, genes.reshape(len(genes), -1), decades), allowance)
            scores = batch.scores(self.statement.shows, 1)
            spent[0] += scores.work + 600
            if not scores.met.any():
                return scores.tightness.reshape(-1, _MEMBERS)
            table = np.stack([scores.tightness, *(batch.value(self.statement.symbol(name)) for name in self.names)])
            self._rows.append(table[:, scores.met])
            pushed = 1000 + sides * np.arcsinh(1e12 * table[rows, np.arange(len(rows))])
            return np.where((scores.tightness > 0) & (rows > 0), pushed, scores.tightness).reshape(-1, _MEMBERS)

        genes = random_genes(self._generator, len(space.kinds), len(rows)).reshape(-1, len(islands), _MEMBERS)
        population = Islands(genes, fitness, self._generator)
        while spent[0] < allowance:
            population.breed()

    def where(self) -> str:
        failing, every = self.table[1:, self.table[0] > 0], self.table[1:]
        if not failing.size:
            return ""
        spans = []
        for name, bad, seen in zip(self.names, failing, every, strict=True):
            # An end counts if the claim held well beyond it, and the search did not just run out of range.
            low, high = (
                (side * seen > side * end + 0.02 * abs(end)).mean() > 0.01 and (end == 0 or 1e-6 < abs(end) < 1e6)
                for side, end in ((-1, bad.min()), (1, bad.max()))
            )
            whole, shown = self.statement.variables[name].kind == "integer", plain(latex_name(name))
            if (low or high) and bad.min() == bad.max():
                spans.append(f"{shown} = {_spelt(bad.min())}")
            elif low or high:
                sign = " ≤ " if whole else " < "
                low = low or 1e-6 < abs(bad.min()) < 1e6
                spans.append(f"{_spelt(bad.min())}{sign}" * int(low) + shown + f"{sign}{_spelt(bad.max())}" * int(high))
        share = (
            f"{self.share:.0%} of random instances fail" if self.share >= 0.01 else "under 1% of random instances fail"
        )
        return (
            f"In floats it was seen to fail only for {' and '.join(spans)}; {share}."
            if spans
            else f"No range of one variable holds the failures; {share}."
        )

    def constant(self) -> tuple[str, float | None]:
        """The factor by which the bound is off at worst, if one factor covers it."""
        relation = upward(self.statement.shows)
        worst = self.table[0].max(initial=0)
        if worst <= 1e-9 or not all(
            link.op in ("le", "lt") and all(s.free or s.args or s.value for s in link.args)
            for link in map(upward, relation.args if relation.op == "and" else (relation,))
        ):
            return "", None
        if worst > 0.998:
            return "No constant factor mends it: the ratio of the sides passes 1000, or changes sign.", None
        ratio = (1 + worst) / (1 - worst)
        digits = max(4, 2 - math.floor(math.log10(ratio - 1)))
        has_sizes = any(variable.kind == "dimension" for variable in self.statement.variables.values())
        said = f"The best constant that the search supports: the bound is off by a factor of {ratio:.{digits}g}."
        return said + " In higher dimensions it may be off by more." * has_sizes, ratio


def _spelt(value: float) -> str:
    named = next((name for name, constant in _NAMED.items() if abs(value / constant - 1) < 2e-4), None)
    return named or f"{value:.4g}"
