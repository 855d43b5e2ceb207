"""Claims with few instances, such as one about constants or about n from 1 to 50: visit them all."""

from __future__ import annotations

from ..exact.instances import batch_size, columns
from ..kernel.finite import grid
from ..kernel.witness import QUICK, THOROUGH
from .ledger import Finding, Ledger


def visit_all(ledger: Ledger) -> bool:
    """Of endlessly many integers, the first are visited. Returns whether every instance is now decided."""
    if (found := grid(ledger.statement)) is None:
        return False
    (instances, whole), count = found, batch_size(found[0])
    precisions = THOROUGH if count < 100 else QUICK
    for n, judgement in enumerate(ledger.judge(instances, precisions, (30 if whole else 2) * ledger.allowance)):
        ledger.record(Finding(columns(instances, [n]), judgement))
    return (whole and not (ledger.counts["unknown"] or ledger.counts["tie"])) or count == 1
