"""Instances that floats cannot reach: corners and ties, extreme scales, and gaps below float64."""

from __future__ import annotations

import itertools
from random import Random

import numpy as np
from flint import arb, ctx, fmpq

from ..exact.arithmetic import Array
from ..exact.balls import from_fraction
from ..exact.boxed import Missing
from ..exact.instances import columns
from ..kernel.witness import QUICK, Judgement
from ..logic.statement import Statement
from ..logic.terms import upward
from .knobs import SIMPLE, as_columns, scaled, simplest_near
from .ledger import Finding, Ledger
from .space import Space


def corners(space: Space, count: int, random: Random) -> Array:
    """The simplest grid, then simple numbers and the claim's own constants, with knobs tied together."""
    kinds = list(space.kinds)
    width = max(1, int((count / 2) ** (1 / max(1, len(kinds)))))
    points = sorted(itertools.product(*(range(min(width, len(SIMPLE[k]))) for k in kinds)), key=sum)
    found = [[SIMPLE[kind][n] for kind, n in zip(kinds, point, strict=True)] for point in points]
    constants = _constants(space.statement)
    for _ in range(count - len(found) if kinds else 0):
        point: list[fmpq] = []
        for kind in kinds:
            roll, sizes = random.random(), [abs(x) for x in point if x]
            if roll < 0.2 and (sizes or constants):
                size = random.choice((sizes if roll < 0.1 else constants) or sizes or constants)
                point.append(scaled(kind, size, random.random() < 0.4))
            else:
                point.append(SIMPLE[kind][int(len(SIMPLE[kind]) * random.random() ** 2)])
        found.append(point)
    return as_columns(found, len(kinds))


def _constants(statement: Statement) -> list[fmpq]:
    values = [term.value for term in statement.subterms() if term.op == "num" and term.value]
    return [from_fraction(value) for value in dict.fromkeys(values)]


def extremes(space: Space, count: int, random: Random, decades: int) -> Array:
    """Some knobs simple, and the others at any scale."""

    def value(kind: str, reach: int, shared: int) -> fmpq:
        if random.random() < 0.35 or kind == "uniform":
            return SIMPLE[kind][int(len(SIMPLE[kind]) * random.random() ** 3)]
        exponent = shared if random.random() < 0.3 else random.randint(-reach, reach)
        return scaled(kind, fmpq(random.randint(10, 99), 10) * fmpq(10) ** exponent, random.random() < 0.5)

    points = []
    for _ in range(count):
        reach = min(decades, random.choice((3, 6, 12, 25, 60, 200, 600, 600)))
        shared = random.randint(-reach, reach)
        points.append([value(kind, reach, shared) for kind in space.kinds])
    return as_columns(points, len(space.kinds))


def scale(value: fmpq) -> int:
    """About how many powers of two lie between a value and 1."""
    return abs(value.p.bit_length() - value.q.bit_length())


def excess(judgement: Judgement) -> float:
    """How near to failing, from −1 to 0, to more digits than a float ratio has."""
    if judgement.status != "holds" or judgement.link is None or judgement.link.op == "eq":
        return -np.inf
    left, right = judgement.left, judgement.right
    if type(left) is Missing or type(right) is Missing or left == right:
        return -np.inf
    with ctx.workprec(judgement.precision):
        gap = arb(left - right) / (abs(left) + abs(right))
    return float(gap if upward(judgement.link) is judgement.link else -gap) if gap.is_finite() else -np.inf


def climb(ledger: Ledger, start: Finding, random: Random, until: float) -> None:
    """Hill-climb in exact numbers with ever finer steps, for a maximum that misses by less than a float sees."""
    space, best, height = start.space, start.knobs, excess(start.judgement)
    assert space is not None
    movable = [n for n, kind in enumerate(space.kinds) if best[n] and kind != "uniform"]
    fineness, stalled = 2.0, 0
    while movable and ledger.work < until and fineness < 40 and stalled < 5:
        points, steps = [], []
        for _ in range(16):
            steps.append(max(0.0, fineness + random.uniform(-2, 2)))
            point = list(best)
            for n in movable if random.random() < 0.3 else [random.choice(movable)]:
                moved = point[n] * (1 + fmpq(random.randint(-99, 99), 100) * fmpq(10) ** -int(steps[-1]))
                moved = simplest_near(moved, fmpq(10) ** -int(steps[-1] + 3))
                point[n] = min(moved, fmpq(1)) if space.kinds[n] == "fraction" else moved
            points.append(point)
        findings = ledger.submit(space, as_columns(points, len(best)), (256,))
        top = max(findings, key=lambda n: excess(findings[n].judgement), default=None)
        if top is not None and excess(findings[top].judgement) > height:
            gain = 1 - excess(findings[top].judgement) / height
            best, height, fineness = findings[top].knobs, excess(findings[top].judgement), steps[top] + 0.5
            stalled = stalled + 1 if gain < 1e-3 else 0
        else:
            fineness, stalled = fineness + 1.5, stalled + 1


def snap(ledger: Ledger, finding: Finding) -> None:
    """Try the simple rationals next to a nearly tight instance: a strict bound may fail exactly there."""
    names = [name for name, variable in ledger.statement.variables.items() if variable.is_number]
    instances = dict(finding.instance)
    for name in names:
        value = finding.instance[name][0]
        options = [simplest_near(value, fmpq(1, 10**digits)) for digits in (1, 2, 3, 4, 6, 9, 12)]
        options += [option if abs(value) > fmpq(1, 1000) else fmpq(0) for option in options]
        instances[name] = as_columns([[option] for option in options], 1)[0]
    submit_values(ledger, instances)


def submit_values(ledger: Ledger, instances: dict, precisions: tuple = QUICK, share: float = 0.25) -> None:
    for n, judgement in enumerate(ledger.judge(instances, precisions, share * ledger.allowance)):
        ledger.record(Finding(columns(instances, [n]), judgement))
