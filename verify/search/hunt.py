"""One search of one statement, in stages that share a budget of work."""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from ..arithmetic.base import Array
from ..arithmetic.loops import forget_sums
from ..kernel.verdict import ENOUGH_INSTANCES
from ..kernel.witness import QUICK, THOROUGH
from ..language.statement import Statement
from ..models.knobs import exactly, from_genes
from ..models.space import Layout, Space, layouts
from . import exact_points, lines
from .algebraic import ask_z3
from .evolve import evolve
from .finite import visit_all
from .generated import generate
from .ledger import Finding, Ledger, Refuted
from .long_runs import sweep
from .screen import MEASURES, score

_CORNERS = np.array([0, 0.5, 0.75, 1])
_DECADES = np.array([0.5, 1, 1, 2, 2, 3, 5, 8, 12])
_WIDE_DECADES = np.array([0.5, 1, 1, 2, 2, 3, 5, 8, 12, 20, 50, 150])


def random_genes(generator: np.random.Generator, knobs: int, count: int) -> Array:
    """Worst cases sit at corners and at unit sizes far more often than chance would put them there."""
    genes = generator.random((knobs, count))
    pinned = generator.random(genes.shape, dtype=np.float32) < generator.choice([0, 0, 0.25, 0.6], count)
    return np.where(pinned, _CORNERS[(genes * 4).astype(int)], genes)


@dataclass(eq=False)
class Region:
    """A space, with the float samples that were taken from it."""

    space: Space
    genes: Array = None
    decades: Array = None
    scores: Array = field(default_factory=lambda: np.full((MEASURES, 1), -np.inf))
    cost: float = 0.0  # of one small batch

    @property
    def met(self) -> Array:
        return np.flatnonzero(self.scores[0] > -2)

    def values(self, picked: Array) -> Array:
        return from_genes(self.space.kinds, self.genes[:, picked], self.decades[picked])


class Hunt:
    def __init__(
        self, statement: Statement, allowance: float, seed: int, among: list[Layout] | None = None
    ) -> None:
        self.statement, self.seed = statement, seed
        self.ledger = Ledger(statement, allowance)
        self.random, self.generator = Random(seed), np.random.default_rng(seed)
        count = (
            (6 if statement.counters else 3) if statement.is_scalar else 16 * max(1, int(allowance // 4e6))
        )
        self.regions = [
            Region(Space(statement, layout)) for layout in among or layouts(statement, count, seed)
        ]
        self.promising: list[Finding] = []
        self.simple: list[Finding] = []

    def run(self, examples: int) -> Ledger:
        """`examples` is how many instances to ask Hypothesis for."""
        forget_sums()
        with contextlib.suppress(Refuted):
            if visit_all(self.ledger):
                return self.ledger
            if not self.statement.is_numerical:
                self._corners()
            if any(len(region.space.kinds) for region in self.regions):
                self._screen()
                self._evolve()
                self._certify()
                if not self.statement.is_numerical:
                    self._beyond_floats()
                if self.statement.is_scalar and not self.statement.counters:
                    ask_z3(self.ledger)
                if examples:
                    self._generate(examples)
                if self.statement.sequences and self.statement.counters and not self.statement.is_numerical:
                    self._long_runs()
        return self.ledger

    def _share(self, share: float) -> float:
        return self.ledger.work + share * self.ledger.allowance

    def _corners(self) -> None:
        until, scalar = self._share(0.12), self.statement.is_scalar
        for region in self.regions:
            if region.space.layout.horizon <= 40 and (self.ledger.work < until or not self.simple):
                count = (400 if not self.statement.counters else 40) if scalar else 12
                points = exact_points.corners(region.space, count, self.random)
                found = self.ledger.submit(region.space, points, QUICK, 0.5)
                self.simple += [f for f in found.values() if f.judgement.status in ("holds", "tie")]

    def _screen(self) -> None:
        ledger, until = self.ledger, self._share(0.8)
        each = 0.25 * ledger.allowance / len(self.regions)
        for region in self.regions:
            if ledger.work > until and sum(len(other.met) > 0 for other in self.regions) > 3:
                break
            limit, count = ledger.allowance, min(96, max(24, 4000 // max(1, len(region.space.kinds))))
            region.cost = self._sample(region, count, limit)
            spent, cost = region.cost, region.cost
            while spent + 2 * cost < each and (region.scores[0].max() < 0):
                count = min(4 * count, 8192, 400_000 // max(1, len(region.space.kinds)))
                cost = self._sample(region, count, limit)
                spent += cost
            self._confirm(
                region.space, region.values(np.argsort(-region.scores[0])[:4]), region.scores[0].max()
            )

    def _sample(self, region: Region, count: int, limit: float) -> float:
        space, generator = region.space, self.generator
        genes = random_genes(generator, len(space.kinds), count)
        decades = generator.choice(_WIDE_DECADES if self.statement.is_scalar else _DECADES, count)
        values = from_genes(space.kinds, genes, decades)
        scores = score(space, values, limit)
        self.ledger.other_work += scores.work + 0.05 * genes.size
        self.ledger.counts["screened"] += int(scores.met.sum())
        broken = np.flatnonzero(scores.broken)
        if len(broken) and "undefined" not in self.ledger.against and not self.statement.is_numerical:
            mildest = broken[np.argsort(decades[broken], kind="stable")[:2]]
            self.ledger.submit(space, exactly(values[:, mildest], 3), QUICK[:1], 0.02)
        # The best are kept to breed from, and the first as a fair sample.
        best = np.argsort(-scores.by_measure, axis=1)[:, :64] if count > 512 else np.arange(count)
        kept = np.unique(np.concatenate([np.arange(min(count, 256)), best.ravel()]))
        new = genes[:, kept], decades[kept], scores.by_measure[:, kept]
        old = region.genes, region.decades, region.scores
        joined = (
            new if region.genes is None else [np.concatenate(p, axis=-1) for p in zip(old, new, strict=True)]
        )
        region.genes, region.decades, region.scores = joined
        return scores.work + 0.05 * genes.size

    def _confirm(self, space: Space, values: Array, tightness: float) -> None:
        """Show the kernel what floats take for a violation, in short numbers first."""
        if tightness <= 0:
            return
        slow = space.layout.horizon > 1000 or self.statement.is_numerical
        for digits in (4, 17) if slow else (2, 5, 17):
            self.ledger.submit(
                space, exactly(values[:, : 1 if slow else 4], digits), THOROUGH[:3], 12 if slow else 1
            )

    def _evolve(self) -> None:
        ledger = self.ledger
        usable = [r for r in self.regions if r.genes is not None and r.cost < ledger.allowance / 25]
        ranked = sorted(usable, key=lambda r: (-round(r.scores[0].max(), 2), r.cost))
        # The tightest regions are often tight for a trivial reason, so a few small ones run as well.
        picked = ranked[:2] + [r for r in usable[:5] if r not in ranked[:2] and not self.statement.is_scalar]
        picked = (
            picked or sorted((r for r in self.regions if len(r.met)), key=lambda r: -r.scores[0].max())[:1]
        )
        for region in picked:
            self._evolve_region(region, 0.36 / len(picked))

    def _evolve_region(self, region: Region, share: float) -> None:
        ledger, space, generator = self.ledger, region.space, self.generator
        islands, members = 12, 16
        measure = np.array([0, 0, 0, 0, 1, 2] * 2)
        # Half of the islands start from the best samples at one spread of scales, and half afresh.
        decades = np.array(
            [region.decades[region.scores[0].argmax()], 1, 2, 5, 2, 1, 1, 2, 4, 12, 1, 2], dtype=float
        )
        genes = generator.random((len(space.kinds), islands, members))
        for island in range(islands // 2):
            alike = np.flatnonzero(region.decades == decades[island])
            best = alike[np.argsort(-region.scores[measure[island], alike])[: members // 2]]
            genes[:, island, : len(best)] = region.genes[:, best]
        until, top, rounds = self._share(share), [-np.inf], [0]

        def fitness(trial: Array) -> Array:
            values = from_genes(space.kinds, trial.reshape(len(trial), -1), np.repeat(decades, members))
            scores = score(space, values, ledger.allowance)
            ledger.other_work += scores.work + 400 + 0.1 * trial.size
            ledger.counts["screened"] += int(scores.met.sum())
            top[0], rounds[0] = scores.tightness.max(), rounds[0] + 1
            if top[0] > 0 and rounds[0] % 4 == 1:
                self._confirm(space, values[:, np.argsort(-scores.tightness)[:4]], top[0])
            return scores.by_measure.reshape(MEASURES, islands, members)[measure, np.arange(islands)]

        best = evolve(genes, fitness, lambda: ledger.work < until and rounds[0] < 400, generator)
        values = from_genes(space.kinds, best, decades)
        tightness = score(space, values, ledger.allowance).tightness
        order = np.argsort(-tightness)
        self._confirm(space, values[:, order], tightness.max())
        chosen = order[tightness[order] > -2][: islands if self.statement.is_scalar else 3]
        if len(chosen):
            rounded = [exactly(values[:, chosen], digits) for digits in (3, 12)]
            self.promising += ledger.submit(space, np.concatenate(rounded, axis=1), QUICK, 1).values()

    def _certify(self) -> None:
        """Floats decide nothing, so a verdict of `survived` rests on instances that the kernel has seen."""
        ledger, until = self.ledger, self._share(0.15)
        numerical = self.statement.is_numerical
        regions = sorted((r for r in self.regions if len(r.met)), key=lambda r: 0 if numerical else r.cost)
        for region in regions:
            if ledger.work < until or (numerical and ledger.decided < ENOUGH_INSTANCES):
                best = np.argsort(-region.scores[0])[: min(2, len(region.met))]
                picked = np.concatenate([best, region.met[: 40 if numerical else 6]])
                ledger.submit(region.space, exactly(region.values(picked), 4), QUICK, 1 if numerical else 0.1)
        for region in regions:
            for start in range(6, len(region.met), 60):
                if ledger.decided >= 1.1 * ENOUGH_INSTANCES or ledger.work > until + 2 * ledger.allowance:
                    return
                ledger.submit(region.space, exactly(region.values(region.met[start : start + 60]), 4))

    def _beyond_floats(self) -> None:
        ledger, scalar = self.ledger, self.statement.is_scalar
        until, ties = self._share(0.14 if scalar else 0.04), list[Finding]()
        cheap = [region for region in self.regions[:6] if region.space.layout.horizon <= 40] or self.regions
        for turn in range(40):
            if ledger.work > until:
                break
            space = cheap[turn % len(cheap)].space
            points = exact_points.extremes(space, 100 if scalar else 8, self.random, 600 if scalar else 12)
            found = list(ledger.submit(space, points, QUICK, 0.2).values())
            ties += [f for f in found if f.judgement.status in ("tie", "unknown")][:4]
            self.promising += sorted(found, key=lambda f: -exact_points.excess(f.judgement))[:1]
        if not scalar:
            return
        until = self._share(0.06)
        for tie in ties:
            if ledger.work < until and tie.space is not None:
                ledger.submit(tie.space, tie.knobs[:, None], THOROUGH[2:3], 0.03)
        bases = [f.instance for f in self.simple or self.promising]
        if not bases:
            built, kept = ledger.build(cheap[0].space, exact_points.corners(cheap[0].space, 12, self.random))
            bases = [{n: v[[min(k, len(v) - 1)]] for n, v in built.items()} for k in range(len(kept))]
        lines.walk(ledger, bases, self.random, self._share(0.1))
        starts = [f for f in self.promising[:48] if -1e-4 < exact_points.excess(f.judgement) < 0]
        # An isolated maximum has moderate knobs; an instance that is tight in a limit has extreme ones.
        starts.sort(key=lambda f: max(map(exact_points.scale, f.knobs)))
        until = self._share(0.14)
        for start in [*starts[:6], *self.promising[12:24:2], *self.promising[17:24:6]]:
            exact_points.snap(ledger, start)
        for start in sorted(starts[:6], key=lambda f: -exact_points.excess(f.judgement))[:3]:
            exact_points.climb(ledger, start, self.random, min(until, self._share(0.08)))

    def _long_runs(self) -> None:
        layout = self.regions[min(1, len(self.regions) - 1)].space.layout
        space = Space(self.statement, replace(layout, horizon=50_000))
        genes = self.generator.random((len(space.kinds), 700))
        genes[:, :200] = random_genes(self.generator, len(space.kinds), 200)
        sweep(self.ledger, space, from_genes(space.kinds, genes, self.generator.choice([2, 4, 5, 6], 700)))

    def _generate(self, examples: int) -> None:
        cheap = [r.space for r in self.regions if r.space.layout.horizon <= 40 and len(r.space.kinds) <= 150]
        generate(self.ledger, cheap or [self.regions[0].space], examples, self.seed)


def in_smaller_space(ledger: Ledger, finding: Finding, seed: int) -> Finding:
    """Look again with no rotation and in fewer dimensions, where a witness can be read and checked by hand."""
    for _ in range(3):
        if finding.space is None or ledger.statement.is_scalar or ledger.statement.is_numerical:
            break
        layout = finding.space.layout
        options = [replace(layout, plain=True)] * (not layout.plain)
        for name, size in layout.sizes.items():
            smaller = {n for n in (1, 2, size // 2) if ledger.statement.size_range(name)[0] <= n < size}
            options += [replace(layout, plain=True, sizes={**layout.sizes, name: n}) for n in smaller]
        options.sort(key=lambda option: math.prod(option.sizes.values()))
        found = options and Hunt(ledger.statement, ledger.allowance / 3, seed, options).run(0).against.get(
            finding.judgement.status
        )
        if not found:
            break
        finding = found
    return finding
