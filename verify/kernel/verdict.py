"""From checked evidence to a verdict."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ..language.claim import VERDICTS

ENOUGH_INSTANCES = 100


@dataclass
class Evidence:
    against: str = ""  # the status of the worst instance: violated, undefined or suspect
    proved: bool = False
    decided: int = 0  # distinct instances that met the hypotheses and did not fail
    exhaustive: bool = False  # whether those are all that there are


def verdict(evidence: Evidence) -> tuple[str, str]:
    """The verdict, and the reason where it is not plain from the evidence."""
    if evidence.against and evidence.proved:
        return "error", "there is both a proof and an instance against the claim: the checker is at fault"
    if evidence.against:
        return ("refuted" if evidence.against == "violated" else evidence.against), ""
    if evidence.proved and evidence.decided:
        return "proved", ""
    if evidence.decided >= ENOUGH_INSTANCES or (evidence.exhaustive and evidence.decided):
        return "survived", ""
    if not evidence.decided:
        return "undecided", "no instance was found that meets the hypotheses and can be decided"
    return "undecided", f"only {evidence.decided} instances could be decided, and it takes {ENOUGH_INSTANCES}"


def worst(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=VERDICTS.index)
