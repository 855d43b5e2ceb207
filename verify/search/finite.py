"""Claims with few instances, such as one about constants or about n from 1 to 50: visit them all."""

from __future__ import annotations

import itertools
import math

from flint import fmpq

from ..kernel.goals import Goal
from ..kernel.witness import THOROUGH
from ..models.instances import columns
from ..models.knobs import as_columns
from .ledger import Finding, Ledger

MOST_INSTANCES = 20_000


def visit_all(ledger: Ledger) -> bool:
    """Whether every instance has now been decided."""
    statement = ledger.statement
    if not statement.is_scalar:
        return False
    box, values = Goal.of(statement).box, []
    for name, variable in statement.variables.items():
        low, high = box[name]
        if type(low) is float or type(high) is float or high - low > MOST_INSTANCES:
            return False
        if variable.kind == "real" and low != high:
            return False
        values.append([low + step for step in range(int((high - low).floor()) + 1)])
    if not 0 < math.prod(map(len, values)) <= MOST_INSTANCES:
        return False
    points: list[tuple[fmpq, ...]] = list(itertools.product(*values))
    instances = dict(zip(statement.variables, as_columns(points, len(values)), strict=True))
    judgements = ledger.judge(instances, THOROUGH if len(points) < 100 else THOROUGH[:2], 30 * ledger.allowance)
    for n, judgement in enumerate(judgements):
        ledger.record(Finding(columns(instances, [n]), judgement))
    ledger.exhaustive = not (ledger.counts["unknown"] or ledger.counts["strict tie"])
    return ledger.exhaustive or len(points) == 1
