"""Statements with few instances, such as one about constants, or about n from 1 to 50."""

from __future__ import annotations

import itertools
import math

import numpy as np
from flint import fmpq

from ..exact.instances import Instances, batch_size, chosen, columns
from ..logic.quantifiers import is_endless
from ..logic.statement import Statement
from .goals import Goal
from .witness import recalled

MOST_INSTANCES, _FIRST_INSTANCES = 20_000, 160


def grid(statement: Statement) -> tuple[Instances, bool] | None:
    """A batch of the first instances, and whether it holds all that meet the hypotheses. None if a real can vary."""
    variables = chosen(statement)  # a variable with a named law is no part of an instance
    if statement.is_random or not all(variable.is_number for variable in variables.values()):
        return None
    box, values, whole = Goal.of(statement).box, [], True
    for name, variable in variables.items():
        low, high = box.get(name, (-math.inf, math.inf))
        if type(low) is float or (variable.kind == "real" and low != high):
            return None
        if type(high) is float or high - low > MOST_INSTANCES:
            high, whole = low + math.ceil(_FIRST_INSTANCES ** (1 / len(variables))), False
        values.append([low + step for step in range(int(fmpq(high - low).floor()) + 1)])
    if not 0 < math.prod(map(len, values)) <= MOST_INSTANCES:
        return None
    points: list[tuple[fmpq, ...]] = list(itertools.product(*values))
    rows = np.empty((len(points), len(values)), dtype=object)
    rows[:] = points
    return dict(zip(variables, rows.T, strict=True)), whole


def holds_everywhere(statement: Statement, exactly: bool = False) -> bool:
    """Whether it has few instances, and holds at each. To be known `exactly`, no side may rest on an estimate."""
    instances, whole = grid(statement) or ({}, False)
    is_sampled = statement.is_estimated or statement.endless or statement.random_names or is_endless(statement.shows)
    if not whole or (exactly and is_sampled):
        return False
    each = (columns(instances, [n]) for n in range(batch_size(instances)))
    return all(recalled(statement, instance).status in ("holds", "outside") for instance in each)
