"""Failures at a count far beyond the usual search: where a closed form reaches them, or else by the ratio's trend."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np
from flint import fmpq

from ..exact.algebra import Rejected
from ..exact.arithmetic import Array, to_float
from ..exact.boxed import boxed
from ..exact.instances import Instances, columns
from ..exact.rigorous import Exact
from ..kernel.goals import Goal
from ..kernel.scope import QUADRATICS, restrictions
from ..kernel.trends import POINTS, Trend, doublings_to_fail, failing_size
from ..kernel.witness import QUICK, recalled
from ..logic.methods import random_sequences
from ..logic.statement import Statement
from ..numeric.floats import Floats
from . import exact_points
from .knobs import exactly, from_genes
from .ledger import Finding, Ledger
from .screen import UNMET, Batch
from .space import Layout, Space

_DECADES = (7, 300, 30, 12, 9)  # of the counts at which a long sum is enclosed
_STEPS = [times * 10**decade for decade in range(4, 10) for times in (1, 2, 5)]
_EDGE, _CORNERS, _SAMPLES = 1024, 48, 600


def has_tables(statement: Statement) -> bool:
    """Whether an instance lists terms or draws, and so serves only so many steps."""
    return bool(statement.free_sequences or statement.endless or random_sequences(statement))


def counts_of(statement: Statement) -> list[str]:
    """Those that can grow while the rest of an instance stays as it is."""
    if has_tables(statement) or statement.is_estimated or statement.random_names:
        return []
    return sorted(name for name in statement.counters if statement.variables[name].kind == "integer")


def _judged(ledger: Ledger, instance: Instances, counts: dict[str, int]) -> Finding:
    instance = instance | {name: boxed(fmpq(count)) for name, count in counts.items()}
    return Finding(instance, ledger.judge(instance, QUICK, 3 * ledger.allowance)[0], is_far=True)


def long_sums(ledger: Ledger) -> None:
    """From the instances that were the tightest at the largest counts."""
    statement, until = ledger.statement, ledger.work + 1.5 * ledger.allowance
    names = counts_of(statement)
    if not names or statement.sequences or not statement.is_scalar:
        return
    box = Goal.of(statement).box
    for growing in dict.fromkeys([*((name,) for name in names), tuple(names)]):
        top = min(to_float(box[name].high) for name in growing)
        sizes = list(dict.fromkeys(int(min(top, 10**decade)) for decade in _DECADES)) if top > 10**6 else []
        for base in _promising(ledger, growing):
            for size in sizes:
                if ledger.work > until:
                    return
                finding = _judged(ledger, base, dict.fromkeys(growing, size))
                if finding.judgement.status == "violated":
                    finding = _least(ledger, finding, growing)
                ledger.record(finding)
                if finding.judgement.status != "holds" and size == sizes[0]:
                    break


def _promising(ledger: Ledger, growing: tuple[str, ...]) -> list[Instances]:
    def others(finding: Finding) -> tuple:
        return tuple(value[0] for name, value in finding.instance.items() if name not in growing)

    large = [f for f in ledger.met if f.instance[growing[0]][0] > 8 and f.judgement.ratio is not None]
    tight = sorted(large, key=lambda finding: -round(finding.judgement.ratio or 0, 2))
    short = sorted(ledger.met, key=lambda finding: (not all(others(finding)), finding.length))
    in_turn = (finding for pair in zip(short[:40], tight + short, strict=False) for finding in pair)
    return list({others(finding): finding.instance for finding in in_turn}.values())[:4]


def _least(ledger: Ledger, finding: Finding, growing: tuple[str, ...]) -> Finding:
    """Of the round numbers at which it fails."""
    holds = Exact().most_summands  # shorter sums are added up, which is slow
    fails = int(finding.instance[growing[0]][0])
    while True:
        middle = math.isqrt(holds * fails)
        unit = 10 ** (len(str(middle)) - 1)
        size = next((n for n in (middle // unit * unit, (middle // unit + 1) * unit) if holds < n < fails), None)
        if size is None:
            return finding
        other = _judged(ledger, finding.instance, dict.fromkeys(growing, size))
        if other.judgement.status == "violated":
            finding, fails = other, size
        else:
            holds = size


def leaps(ledger: Ledger, generator: np.random.Generator) -> None:
    """On a quadratic, most methods are affine, and any number of steps is cheap."""
    statement = ledger.statement
    if not (statement.sequences and (names := counts_of(statement))):
        return
    narrower = restrictions(statement).get(QUADRATICS, statement)
    dimensions = [name for name, variable in statement.variables.items() if variable.kind == "dimension"]
    space = Space(narrower, Layout({name: statement.size_range(name)[0] for name in dimensions}, horizon=3))
    decades = generator.choice([1, 3, 6, 10], _SAMPLES)
    values = from_genes(space.kinds, generator.random((len(space.kinds), _SAMPLES)), decades)
    batch = Batch(space, values, ledger.allowance / 2)
    batch.ar.leaps = True
    for count in _STEPS if not batch.unmet.all() else ():
        scores = batch.with_count(names[-1], count).scores(statement.shows, 1)
        ledger.other_work += scores.work
        if not scores.met.any():
            return
        order = np.argsort(decades - scores.tightness, kind="stable")
        alarms = [column for column in order if scores.tightness[column] > 1e-7][:2]
        # The last is judged in any case, so that the result tells how far the search went.
        for digits in (1, 3, 17) if alarms else (3,) * (count == _STEPS[-1]):
            instances, kept = ledger.build(space, exactly(values[:, alarms or [scores.tightness.argmax()]], digits))
            for column in range(len(kept)):
                ledger.record(_judged(ledger, columns(instances, [column]), {names[-1]: count}))


def rising(ledger: Ledger, space: Space, random: Random) -> Iterator[Trend]:
    """At simple numbers only: a tiny step size makes any ratio rise for a long time."""
    statement = ledger.statement
    if not (names := counts_of(statement)):
        return
    space = Space(statement, replace(space.layout, horizon=_EDGE))
    knobs = exact_points.corners(space, _CORNERS, random)
    knobs[space.kinds == "uniform"] = np.minimum(knobs[space.kinds == "uniform"], fmpq(1, 4))
    for name in names:
        batch = Batch(space, Floats().array(knobs), ledger.allowance / 4, careful=False)
        sizes, table = list[int](), list[Array]()
        for size in (2**n for n in range(_EDGE.bit_length())) if not batch.unmet.all() else ():
            tightness = batch.with_count(name, size).scores(statement.shows, 1).tightness
            if (tightness > UNMET).any():
                sizes, table = [*sizes, size], [*table, tightness]
        ledger.other_work += batch.ar.work
        for column in steady_columns(table) if len(sizes) >= POINTS else ():
            base, kept = ledger.build(space, knobs[:, [column]])
            if kept and _is_moderate(base, name) and _judged(ledger, base, {name: 10**7}).judgement.status == "unknown":
                yield Trend(name, [_judged(ledger, base, {name: size}).instance for size in sizes[-POINTS:]])


def steady_columns(table: list[Array]) -> list[int]:
    """Of tightness at sizes that double: the few whose ratio would pass 1 the soonest."""
    tightness = np.clip(np.array(table[-POINTS:]), -1, 0)
    distances = np.array([doublings_to_fail(list(ratios)) for ratios in ((1 + tightness) / (1 - tightness)).T])
    return [int(column) for column in np.argsort(distances, kind="stable")[:2] if np.isfinite(distances[column])]


def _is_moderate(instance: Instances, name: str) -> bool:
    numbers = (value[0] for other, value in instance.items() if other != name and not isinstance(value, dict))
    return all(not x or 1 <= 20 * abs(x) <= 400 for each in numbers for x in np.ravel(each))


def first_trend(ledger: Ledger, trends: Iterator[Trend]) -> Trend | None:
    for trend in trends:
        with contextlib.suppress(Rejected):
            failing_size(ledger.statement, trend)
            for instance in trend.instances:  # so that the result's ranges and tightest instance take them in
                ledger.record(Finding(instance, recalled(ledger.statement, instance)))
            return trend
    return None
