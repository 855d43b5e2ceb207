"""One search of one statement, in stages that share a budget of work."""

from __future__ import annotations

import contextlib
import itertools
import math
from dataclasses import replace
from random import Random

import numpy as np

from ..exact.instances import columns
from ..exact.loops import forget_sums
from ..kernel.decide import enough_instances
from ..kernel.trends import Trend
from ..kernel.witness import DEEPEST, QUICK, THOROUGH
from ..logic.statement import Statement
from . import exact_points, far_out, irrational, large_sizes, lines
from .finite import visit_all
from .generated import generate
from .knobs import exactly, from_genes
from .ledger import Finding, Ledger, Refuted
from .long_runs import sweep
from .regions import Region, random_genes
from .samples import SMALL, sample_sizes
from .space import Layout, Space, fits, large_samples, layouts

_FEW = 8  # instances
_SHORT_RUN = 40  # steps; exact arithmetic is too slow for many instances of longer ones


class Hunt:
    def __init__(
        self,
        statement: Statement,
        allowance: float,
        seed: int,
        among: list[Layout] | None = None,
        is_brief: bool = False,
    ) -> None:
        """One that `is_brief` keeps to small instances, and certifies too few for a verdict of `survived`."""
        self.statement, self.seed, self._is_brief = statement, seed, is_brief
        self.ledger = Ledger(statement, allowance)
        self.random, self.generator = Random(seed), np.random.default_rng(seed)
        count = 8 if is_brief else 16 * max(1, int(allowance // 5e6))
        if statement.is_scalar:
            count = 6 if statement.counters else 3
        spaces = [Space(statement, layout) for layout in among or layouts(statement, count, seed)]
        self.regions = [Region(space, self.ledger, self.generator) for space in spaces]
        self.short = [space for space in spaces if space.layout.horizon <= _SHORT_RUN] or spaces[:1]
        self._may_grow = among is None and not is_brief and large_sizes.can_grow(statement)
        self._large_samples = [] if among or is_brief else large_samples(statement, seed)
        self._enough = _FEW if is_brief else enough_instances(statement)
        self.simple: list[Finding] = []
        self.champions: list[Finding] = []

    def run(self, examples: int, z3: bool = False) -> Ledger:
        """`examples` is how many instances to ask Hypothesis for, and `z3` whether to ask z3 for one."""
        forget_sums()
        statement = self.statement
        with contextlib.suppress(Refuted):
            self._search(examples, z3)
            if not statement.is_estimated and self.ledger.decided < self._enough:
                self._break_ties()
        return self.ledger

    def meet_hypotheses(self) -> None:
        """It stops at the first region that has an instance of them."""
        with contextlib.suppress(Refuted):
            for region in self.regions:
                region.sample(0)
                self._certify()
                if self.ledger.met:
                    return

    def go_further(self) -> None:
        """Irrational points and very large counts, which are worth their cost only once no proof is found."""
        with contextlib.suppress(Refuted):
            irrational.search(self.ledger, self.champions, self.random)
            far_out.long_sums(self.ledger)
            far_out.leaps(self.ledger, self.generator)

    def trend(self) -> Trend | None:
        by_size = large_sizes.rising(self.ledger, self.random) if self._may_grow else ()
        by_count = far_out.rising(self.ledger, self.short[0], self.random)
        return far_out.first_trend(self.ledger, itertools.chain(by_count, by_size))

    def obstacle(self) -> str:
        """The limit that kept instances from being decided, if one did."""
        statement, judge = self.statement, self.ledger.judge
        if judge.limit_passed:
            return judge.limit_passed
        sizes = [region.space.layout.sizes for region in self.regions]
        if sizes[0] and not any(fits(statement, each) for each in sizes):
            most = max(statement.size_range(name)[1] for name in sizes[0])
            return f"dimensions are searched up to {most}, and none that was tried meets the hypotheses"
        return "an instance may take only so much work, which a higher effort raises" * judge.ran_out_of_work

    def _search(self, examples: int, z3: bool) -> None:
        statement, exact = self.statement, not self.statement.is_numerical
        if visit_all(self.ledger):
            return
        if exact or not any(len(space.kinds) for space in self.short):
            self._corners()
        if not any(len(space.kinds) for space in self.short):
            return
        self._screen()
        if not (self._is_brief and self.ledger.work > self.ledger.allowance):
            self._evolve()
        self._certify()
        if exact and not statement.is_analytic:  # its estimates are made in floats
            self._extremes()
        if statement.is_scalar and not statement.is_estimated:
            self._below_floats()
        if z3 and statement.is_scalar and not (statement.counters or statement.endless or statement.is_analytic):
            from .algebraic import ask_z3

            ask_z3(self.ledger)
        if examples:
            small = [space for space in self.short if len(space.kinds) <= 150]
            generate(self.ledger, small or self.short[:1], examples, self.seed)
        self._among_large_samples()
        if self._may_grow:
            large_sizes.grow(self.ledger, self.random)
        if (
            exact
            and statement.sequences
            and statement.counters
            and not (self._is_brief or far_out.has_tables(statement))
        ):
            self._long_runs()

    def _break_ties(self) -> None:
        """Where there is little but ties, the mildest get far more digits."""
        ties = sorted((f for f in self.ledger.met if f.judgement.status == "tie"), key=lambda finding: finding.length)
        for tie in ties[:3]:
            exact_points.submit_values(self.ledger, tie.instance, DEEPEST, 2)

    def _share(self, share: float) -> float:
        return self.ledger.work + share * self.ledger.allowance

    def _corners(self) -> None:
        until = self._share(0.1)
        count = 12 if not self.statement.is_scalar else 40 if self.statement.counters else 400
        for space in self.short:
            if self.ledger.work < until or not self.simple:
                found = self.ledger.submit(space, exact_points.corners(space, count, self.random), QUICK, 0.5)
                self.simple += [f for f in found.values() if f.judgement.status in ("holds", "tie")]

    def _screen(self) -> None:
        until, wanted = self._share(0.8), 1 if self._is_brief else 4
        for region in self.regions:
            if self.ledger.work > until and sum(len(other.met) > 0 for other in self.regions) >= wanted:
                break
            region.sample(0.22 * self.ledger.allowance / len(self.regions))

    def _evolve(self) -> None:
        allowance, scalar = self.ledger.allowance, self.statement.is_scalar
        sampled = [region for region in self.regions if len(region.space.kinds) and region.decades.size]
        usable = [region for region in sampled if region.cost < allowance / 25] or sampled[:1]
        ranked = sorted(usable, key=lambda region: (-round(region.tightness, 2), region.cost))
        # The tightest regions are often tight for a trivial reason, so the smallest ones run as well.
        picked = list(dict.fromkeys(ranked[:2] + ([] if scalar or self._is_brief else usable[:5])))
        for region in picked:
            region.evolve(0.25 * allowance / len(picked))
        leaders = sorted(picked, key=lambda region: -region.promise)[:2]
        for region in leaders:
            region.evolve((0.1 if scalar else 0.25) * allowance / len(leaders))
        for region in picked:
            self.champions += region.champions(12 if scalar else 2)

    def _certify(self) -> None:
        """Floats decide nothing, so a verdict of `survived` rests on instances that the kernel has seen."""
        ledger, until, numerical = self.ledger, self._share(0.1), self.statement.is_numerical
        regions = sorted((r for r in self.regions if len(r.met)), key=lambda r: 0 if numerical else r.cost)
        for region in regions:
            if ledger.work < until or (numerical and ledger.decided < self._enough):
                picked = np.concatenate([region.best(2), region.met[: 40 if numerical and not self._is_brief else 6]])
                ledger.submit(region.space, exactly(region.values(picked), 4), QUICK, 1 if numerical else 0.1)
        for region in regions:
            for start in range(6, len(region.met), 60):
                if ledger.decided >= 1.1 * self._enough or ledger.work > until + 2 * ledger.allowance:
                    return
                ledger.submit(region.space, exactly(region.values(region.met[start : start + 60]), 4))

    def _extremes(self) -> None:
        """Scales that floats cannot hold, and a closer look at the ties among them."""
        ledger, scalar = self.ledger, self.statement.is_scalar
        until, ties = self._share(0.14 if scalar else 0.04), list[Finding]()
        for turn in range(40):
            if ledger.work > until:
                break
            space = self.short[turn % min(6, len(self.short))]
            points = exact_points.extremes(space, 100 if scalar else 8, self.random, 600 if scalar else 12)
            found = ledger.submit(space, points, QUICK, 0.2).values()
            ties += [finding for finding in found if finding.judgement.status in ("tie", "unknown")][:4]
        until = self._share(0.06 * scalar)
        for tie in ties:
            if ledger.work < until and tie.space is not None:
                ledger.submit(tie.space, tie.knobs[:, None], THOROUGH[2:3], 0.03)

    def _below_floats(self) -> None:
        """Equality sets, edges of hypotheses, and maxima that miss by less than a float can see."""
        ledger, space = self.ledger, self.short[0]
        bases = [finding.instance for finding in self.simple or self.champions]
        if not bases:
            built, kept = ledger.build(space, exact_points.corners(space, 12, self.random))
            bases = [columns(built, [n]) for n in range(len(kept))]
        lines.walk(ledger, bases, self.random, self._share(0.1))
        tight = [f for f in self.champions if -1e-4 < exact_points.excess(f.judgement) < 0]
        # An isolated maximum has moderate knobs; an instance that is tight in a limit has extreme ones.
        tight.sort(key=lambda finding: max(map(exact_points.scale, finding.knobs)))
        until = self._share(0.14)
        for finding in [*tight[:6], *self.champions[12:24:2]]:
            exact_points.snap(ledger, finding)
        for finding in sorted(tight[:6], key=lambda finding: -exact_points.excess(finding.judgement))[:3]:
            exact_points.climb(ledger, finding, self.random, min(until, self._share(0.08)))

    def _among_large_samples(self) -> None:
        """Bounds that fail only once a sample is large, as when one point stands against many copies of another."""
        ledger, until, regions = self.ledger, self._share(0.1), list[Region]()
        assured = 1 if self.statement.is_numerical else 2
        for layout in self._large_samples:
            if len(regions) < assured or ledger.work < until:
                # Ties that floats take for violations are too costly to settle at this size.
                regions.append(Region(Space(self.statement, layout), ledger, self.generator, QUICK[:1]))
                regions[-1].sample(0.06 * ledger.allowance)
        # With all else at its least, a claim is often tight for a trivial reason, so each of the first two runs.
        for region in regions[:2]:
            if region.cost < ledger.allowance / 25:
                region.evolve(0.05 * ledger.allowance)
                region.champions(1)

    def _long_runs(self) -> None:
        space = Space(self.statement, replace(self.short[:2][-1].layout, horizon=50_000))
        genes = self.generator.random((len(space.kinds), 700))
        genes[:, :200] = random_genes(self.generator, len(space.kinds), 200)
        sweep(self.ledger, space, from_genes(space.kinds, genes, self.generator.choice([2, 4, 5, 6], 700)))


def in_smaller_space(ledger: Ledger, finding: Finding, seed: int) -> Finding:
    """Look again with no rotation and in fewer dimensions, where a witness can be read and checked by hand."""
    statement = ledger.statement
    for _ in range(3):
        if finding.space is None or statement.is_scalar or statement.is_numerical:
            break
        layout = finding.space.layout
        options = [replace(layout, plain=True)] * (not layout.plain)
        for name, size in layout.sizes.items():
            smaller = sorted(n for n in {1, 2, size // 2} if statement.size_range(name)[0] <= n < size)
            options += [replace(layout, plain=True, sizes={**layout.sizes, name: n}) for n in smaller]
        if any(layout.sizes[name] > SMALL for name in sample_sizes(statement)):
            entries = math.prod(layout.sizes.values())
            options += [each for each in large_samples(statement, seed)[:2] if math.prod(each.sizes.values()) < entries]
        options.sort(key=lambda option: math.prod(option.sizes.values()))
        against = Hunt(statement, ledger.allowance / 4, seed, options).run(0).against if options else {}
        if finding.judgement.status not in against:
            break
        finding = against[finding.judgement.status]
    return finding
