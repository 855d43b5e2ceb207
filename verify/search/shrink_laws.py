"""Make the laws of a witness simple: few atoms, few copies, and short numbers."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from ..exact.instances import Instances
from ..exact.laws import shares_its_draw
from ..numeric.floats import Floats
from .exact_points import corners
from .ledger import Finding, Ledger
from .screen import Batch
from .shrink_trials import failing_alike
from .space import Space

_SIMPLE_POINTS, _SHOWN = 1200, 30


def among_simple_numbers(ledger: Ledger, finding: Finding, precisions: tuple) -> Finding:
    """The knobs of a law work together, so changing one at a time seldom leads to the simplest witness."""
    if finding.space is None:
        return finding
    layout, status = finding.space.layout, finding.judgement.status
    smaller = (replace(layout, variant=variant, horizon=min(layout.horizon, 3)) for variant in (1, 0, 2))
    for space in (*(Space(ledger.statement, each) for each in smaller), finding.space):
        knobs = corners(space, _SIMPLE_POINTS // max(1, space.layout.horizon // 8) + 8, Random(0))
        if not knobs.size:
            continue
        scores = Batch(space, Floats().array(knobs), ledger.allowance / 4).scores(ledger.statement.shows, 1)
        ledger.other_work += scores.work
        failing = sorted(np.flatnonzero(scores.tightness > 0), key=lambda n: sum(x.height_bits() for x in knobs[:, n]))
        found = ledger.assess(space, knobs[:, failing[:_SHOWN]], precisions, 0.3).values() if failing else ()
        finding = min((finding, *(f for f in found if f.judgement.status == status)), key=lambda f: f.length)
    return finding


def with_fewer_atoms(ledger: Ledger, finding: Finding, precisions: tuple) -> Finding:
    for instance in _smaller(ledger, finding.instance):
        if smaller := failing_alike(ledger, finding, instance, precisions):
            return with_fewer_atoms(ledger, smaller, precisions)
    return finding


def _smaller(ledger: Ledger, instance: Instances) -> Iterator[Instances]:
    """With a law less; or with an atom less, whose chance goes to another."""
    names = sorted(ledger.statement.random_names & instance.keys())
    for name in names:
        for count in range(1, len(instance[name]["values"])):
            yield {**instance, name: {key: array[:count] for key, array in instance[name].items()}}
    shared = [name for name in names if shares_its_draw(ledger.statement, name)]
    for group in filter(None, [shared, *([name] for name in names if name not in shared)]):
        for dropped, kept in itertools.permutations(range(instance[group[0]]["values"].shape[1]), 2):
            yield instance | {name: _merged(instance[name], dropped, kept) for name in group}


def _merged(law: Instances, dropped: int, kept: int) -> Instances:
    chances = law["chances"].copy()
    chances[:, kept] += chances[:, dropped]
    return {"values": np.delete(law["values"], dropped, axis=1), "chances": np.delete(chances, dropped, axis=1)}
