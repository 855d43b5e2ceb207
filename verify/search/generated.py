"""Instances from Hypothesis, which is slow, but drawn to corners and ties, and shrinks what it finds."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Callable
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

    def assess(batch: list[tuple]) -> None:
        """All of one space. Each has the share of work that it would have alone."""
        if ledger.work < until or len(findings) < 4:
            space = spaces[batch[0][0]]
            values = knobs.as_columns([point[1] for point in batch], len(space.kinds))
            found = ledger.assess(space, values, share=0.3 * len(batch))
            ledger.other_work += len(batch) * (1000 + 100 * len(space.kinds))
            findings.update((point, found.get(n)) for n, point in enumerate(batch))

    def fails(point: tuple) -> bool:
        if point not in findings:
            assess([point])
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

    def find(is_wanted: Callable[[tuple], bool]) -> Finding | None:
        with contextlib.suppress(hypothesis.errors.NoSuchExample):
            return findings[hypothesis.find(points, is_wanted, settings=settings, random=Random(seed))]
        return None

    # A batch costs little more than one instance, so all are drawn first. Only a failure is sought again, to shrink.
    drawn: defaultdict[int, dict[tuple, None]] = defaultdict(dict)
    find(lambda point: bool(drawn[point[0]].setdefault(point)))
    for batch in drawn.values():
        assess(list(batch))
    smallest = [find(fails)] if any(map(fails, list(findings))) else []
    met = [f for f in findings.values() if f is not None and f.judgement.status not in ("outside", "unknown")]
    ledger.counts["hypothesis"] += len(met)
    for finding in [*filter(None, smallest), *met]:
        ledger.record(finding)
