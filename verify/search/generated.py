"""Instances from Hypothesis, which is slow, but drawn to corners and ties, and shrinks what it finds."""

from __future__ import annotations

import contextlib
from random import Random

from . import knobs
from .ledger import Finding, Ledger
from .space import Space


def generate(ledger: Ledger, spaces: list[Space], examples: int, seed: int) -> None:
    import hypothesis
    from hypothesis import strategies as st

    points = st.one_of([st.tuples(st.just(n), knobs.strategy(s.kinds)) for n, s in enumerate(spaces)])
    findings: dict[tuple, Finding | None] = {}
    until = ledger.work + ledger.allowance / 2

    def fails(point: tuple) -> bool:
        if point not in findings and (ledger.work < until or len(findings) < 4):
            space = spaces[point[0]]
            found = ledger.assess(space, knobs.as_columns([point[1]], len(space.kinds)), share=0.3)
            ledger.other_work += 1000 + 100 * len(space.kinds)
            findings[point] = found.get(0)
        finding = findings.get(point)
        return finding is not None and finding.judgement.status == "violated"

    # Every setting is given, because CI=true changes the defaults.
    settings = hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    smallest = []
    with contextlib.suppress(hypothesis.errors.NoSuchExample):
        smallest.append(findings[hypothesis.find(points, fails, settings=settings, random=Random(seed))])
    met = [f for f in findings.values() if f is not None and f.judgement.status not in ("outside", "unknown")]
    ledger.counts["hypothesis"] += len(met)
    for finding in [*filter(None, smallest), *met]:
        ledger.record(finding)
