"""Claims with few instances, such as one about constants or about n from 1 to 50: visit them all."""

from __future__ import annotations

from ..exact.instances import batch_size, columns
from ..exact.nested import cost_exponent
from ..kernel.finite import grid
from ..kernel.witness import QUICK, THOROUGH
from .ledger import Finding, Ledger

_WITH_OUTCOMES, _NESTED = 20, 8  # instances in a batch, where the later ones cost far more


def visit_all(ledger: Ledger) -> bool:
    """Of endlessly many integers, the first are visited. Returns whether every instance is now decided."""
    if (found := grid(ledger.statement)) is None:
        return False
    (instances, whole), count = found, batch_size(found[0])
    precisions = THOROUGH if count < 100 else QUICK
    # Each instance of a batch has as many outcomes as the largest.
    step = _WITH_OUTCOMES if ledger.statement.random_names and count < 1000 else count
    is_nested = cost_exponent(ledger.statement) > 2
    step = _NESTED if is_nested else step
    most_work = (30 if whole else 2) * ledger.allowance
    for batch in (columns(instances, slice(start, start + step)) for start in range(0, count, step)):
        if is_nested and ledger.work > most_work:
            return False
        for n, judgement in enumerate(ledger.judge(batch, precisions, most_work)):
            ledger.record(Finding(columns(batch, [n]), judgement))
    return (whole and not (ledger.counts["unknown"] or ledger.counts["tie"])) or count == 1
