"""Claims with few instances, such as one about constants or about n from 1 to 50: visit them all."""

from __future__ import annotations

import itertools
import math

from flint import fmpq

from ..kernel.goals import Goal
from ..kernel.witness import QUICK, THOROUGH
from ..models.instances import columns
from ..models.knobs import as_columns
from .ledger import Finding, Ledger

MOST_INSTANCES, _FIRST_INSTANCES = 20_000, 160


def visit_all(ledger: Ledger) -> bool:
    """Of endlessly many integers, the first are visited. Returns whether every instance is now decided."""
    statement = ledger.statement
    if not statement.is_scalar:
        return False
    box, values, whole = Goal.of(statement).box, [], True
    for name, variable in statement.variables.items():
        low, high = box[name]
        if type(low) is float or (variable.kind == "real" and low != high):
            return False
        if type(high) is float or high - low > MOST_INSTANCES:
            high, whole = low + math.ceil(_FIRST_INSTANCES ** (1 / len(statement.variables))), False
        values.append([low + step for step in range(int((high - low).floor()) + 1)])
    if not 0 < math.prod(map(len, values)) <= MOST_INSTANCES:
        return False
    points: list[tuple[fmpq, ...]] = list(itertools.product(*values))
    instances = dict(zip(statement.variables, as_columns(points, len(values)), strict=True))
    precisions = THOROUGH if len(points) < 100 else QUICK
    for n, judgement in enumerate(ledger.judge(instances, precisions, (30 if whole else 2) * ledger.allowance)):
        ledger.record(Finding(columns(instances, [n]), judgement))
    ledger.exhaustive = whole and not (ledger.counts["unknown"] or ledger.counts["strict tie"])
    return ledger.exhaustive or len(points) == 1
