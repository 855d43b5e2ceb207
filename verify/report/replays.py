"""What a replay found, in words that keep apart what was rechecked and what was not."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..logic.typing import from_json
from ..run.records import Document, Result, parts_of
from ..run.results import reading_of
from . import wording
from .paper.wording import CAUTION, KINDS, unread_clauses

if TYPE_CHECKING:
    from ..replay.outcome import Replayed

_NEEDLESS_SPACE = re.compile(r" (?=[_^{}),])|(?<=[_^{(]) ")
_ON_TRUST = (
    "Not rechecked: that each id and source goes with the statement shown, the author's notes and expectations, "
    "reasons and diagnoses, and the counts and ranges of searches and simulations."
)
_OF_A_PAPER_ON_TRUST = (
    "Nor that the paper says what is shown: locations, messages, unread clauses, and mends in the author's notation."
)


def _is_rechecked(record: Result) -> bool:
    """Whether its verdict rests on a proof or a witness, and not on a search."""
    has_evidence = any(key in record for key in ("witness", "path", "step"))
    return has_evidence or all(part["verdict"] == "proved" for part in parts_of(record))


def line(record: Result, outcome: Replayed) -> str:
    verdict, remark = record["verdict"], wording.headline(record)
    if "step" in record:
        basis = "by its certificate"
    elif _is_rechecked(record) and verdict != "error":
        basis = f"by its {'proof' if verdict == 'proved' else 'witness'}"
    else:
        basis = "which only a new check can confirm"
    edits = f"; {wording.counted(outcome.edits, 'edit')} of it, {outcome.proved_edits} with a proof" * bool(
        outcome.edits
    )
    return f"{verdict}{f' ({remark})' * bool(remark)}, {basis}{edits}"


def statement(record: Result) -> list[str]:
    """Printed anew from what was checked, with the counterexample if there is one."""

    if "step" in record:
        step = record["step"]
        label = "mended" if record.get("mends") and "mismatch" not in step["certificate"] else "step"
        rows = [
            (label, _NEEDLESS_SPACE.sub("", step["latex"])),
            *(("if", proviso) for proviso in step.get("provided", ())),
        ]
        return [wording.on_one_line(f"{label:>7}  {text}") for label, text in rows]

    def reprinted(part: Result) -> Result:
        return part | {"statement": reading_of(from_json(part["claim"]))} if "claim" in part else part

    lines = wording.describe(Result(parts=list(map(reprinted, parts_of(record)))), with_evidence=False)
    if ("witness" in record or "path" in record) and record["verdict"] != "error":
        lines += [wording.finding(record), *wording.second_reading(record)]
    return lines + unread_clauses(record)


def notes(document: Document, outcomes: list[Replayed]) -> list[str]:
    """What a reader should not take a clean replay to show."""
    sound = [record for record, outcome in zip(document["claims"], outcomes, strict=True) if not outcome.fault]
    lines = [_ON_TRUST]
    if searched := sum(not _is_rechecked(record) for record in sound):
        lines.append(f"Taken on trust, for want of a proof or a witness: {wording.counted(searched, 'verdict')}.")
    if "unchecked" in document or any("location" in record for record in sound):
        lines.append(_OF_A_PAPER_ON_TRUST)
    if unchecked := document.get("unchecked"):
        counts = [wording.counted(sum(entry["kind"] == kind for entry in unchecked), kind) for kind in KINDS]
        lines.append(f"That run left {wording.listed(counts)} unchecked. {CAUTION}")
    if document.get("partial") or document.get("unfinished"):
        missing = wording.counted(len(document.get("unfinished", [])), "claim")
        lines.append(f"This is a partial run: it was stopped with {missing} left to check.")
    return lines + [f"That run did not read everything: {message}" for message in document.get("unread", [])]
