"""The step that every way of shrinking a witness shares: try simpler instances, and keep one that still fails."""

from __future__ import annotations

from dataclasses import replace

from ..exact.instances import Instances, columns
from .ledger import Finding, Ledger


def failing_alike(ledger: Ledger, finding: Finding, batch: Instances, precisions: tuple) -> Finding | None:
    """The first of the batch that fails in the same way. No knobs give it, so it has no space."""
    for n, judgement in enumerate(ledger.judge(batch, precisions, ledger.allowance)):
        if judgement.status == finding.judgement.status:
            return replace(finding, instance=columns(batch, [n]), judgement=judgement, space=None)
    return None
