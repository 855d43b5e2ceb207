"""Simple values of a claim's numbers that meet its hypotheses about them."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from random import Random

import numpy as np
from flint import fmpq

from ..exact.balls import to_fraction
from ..logic.statement import Statement
from ..logic.terms import Term, add, eq
from .exact_points import corners
from .knobs import as_columns
from .ledger import Ledger
from .space import Layout, Space

# Squares, so that a root of one is rational too; and away from the edges, where proofs are often easier.
_ORDINARY = [fmpq(a, b) ** 2 for a, b in ((1, 4), (3, 4), (2, 5), (2, 3), (1, 3))]

Point = dict[str, Fraction]


@lru_cache(maxsize=64)
def typical_points(world: Statement, given: tuple[Term, ...], count: int = 40) -> list[Point]:
    """Ordinary ones first, and then `count` tries at corners and simple numbers. Few or none may meet `given`."""
    variables = {name: variable for name, variable in world.variables.items() if variable.is_number}
    given = tuple(term for term in given if term.free <= variables.keys())
    everything = add(*map(world.symbol, variables))
    statement = Statement(variables, given, eq(everything, everything))
    if not variables:
        return [{}]
    ledger, found = Ledger(statement, 1e6), {}
    for variant in range(3):
        space, random = Space(statement, Layout(horizon=4, variant=variant)), Random(variant)
        ordinary = [
            [
                _ORDINARY[(n + turn) % 5] if kind in ("fraction", "uniform") or turn else fmpq(1)
                for n, kind in enumerate(space.kinds)
            ]
            for turn in range(5)
        ]
        knobs = np.hstack([as_columns(ordinary, len(space.kinds)), corners(space, count, random)])
        for finding in ledger.assess(space, knobs).values():
            if finding.judgement.status in ("holds", "tie"):
                point = {name: to_fraction(value[0]) for name, value in finding.instance.items()}
                found[tuple(sorted(point.items()))] = point
        if found:
            break
    return list(found.values())
