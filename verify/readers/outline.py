"""The steps of a proof outline. Each may use the claim's hypotheses and the steps given to it.

The claim itself must follow from the steps that are listed in its `proof`.
"""

from __future__ import annotations

from typing import Any

from ..logic.task import Step


def have(relation: Any, *using: Step) -> Step:
    """A relation that the automatic prover can derive, with vectors opened into inner products."""
    return Step("have", relation, using=using)


def cite(lemma: str, *using: Step, **values: Any) -> Step:
    """A trusted lemma, at these values of its variables. Its hypotheses are proved."""
    return Step("cite", name=lemma, values=values, using=using)


def compare(relation: Any, time: Any, *using: Step) -> Step:
    """`low <= high` for all times ≥ 0: it holds at 0, and where it failed, low − high would not be rising."""
    return Step("compare", relation, values={"time": time}, using=using)


def termwise(relation: Any, *using: Step) -> Step:
    """A relation between sums over the spectrum of a quadratic or an operator, proved for one eigenvalue."""
    return Step("termwise", relation, using=using)
