"""Statements with few instances, such as one about constants, or about n from 1 to 50."""

from __future__ import annotations

import itertools
import math

import numpy as np
from flint import fmpq

from ..exact.instances import Instances
from ..logic.statement import Statement
from .goals import Goal

MOST_INSTANCES, _FIRST_INSTANCES = 20_000, 160


def grid(statement: Statement) -> tuple[Instances, bool] | None:
    """A batch of the first instances, and whether it holds all that meet the hypotheses. None if a real can vary."""
    if not statement.is_scalar:
        return None
    box, values, whole = Goal.of(statement).box, [], True
    for name, variable in statement.variables.items():
        low, high = box.get(name, (-math.inf, math.inf))
        if type(low) is float or (variable.kind == "real" and low != high):
            return None
        if type(high) is float or high - low > MOST_INSTANCES:
            high, whole = low + math.ceil(_FIRST_INSTANCES ** (1 / len(statement.variables))), False
        values.append([low + step for step in range(int(fmpq(high - low).floor()) + 1)])
    if not 0 < math.prod(map(len, values)) <= MOST_INSTANCES:
        return None
    points: list[tuple[fmpq, ...]] = list(itertools.product(*values))
    rows = np.empty((len(points), len(values)), dtype=object)
    rows[:] = points
    return dict(zip(statement.variables, rows.T, strict=True)), whole
