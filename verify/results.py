"""Results as JSON-ready dictionaries. Everything that is printed, drawn or replayed is read from these."""

from __future__ import annotations

from typing import Any

from .language.claim import VERDICTS, Claim
from .language.latex import equations, latex, ranges
from .language.statement import Statement

SCHEMA = 1
Record = dict[str, Any]


def statement_record(statement: Statement) -> Record:
    return {
        "latex": latex(statement.shows, statement),
        "given": [latex(term, statement) for term in statement.given],
        "where": [latex(term, statement) for term in equations(statement)],
        "variables": ranges(statement),
        **({"eventually": statement.eventually} if statement.eventually else {}),
    }


def claim_record(claim: Claim, parts: dict[str, Record]) -> Record:
    """A claim has its worst part's verdict, and that part's evidence."""
    if claim.problem:
        parts = {"": {"verdict": "error", "reason": claim.problem}}
    for name, task in claim.tasks.items():
        parts[name] |= {"statement": statement_record(task.statement), "claim": task.statement.to_json()}
    name = max(parts, key=lambda name: VERDICTS.index(parts[name]["verdict"]))
    verdict = parts[name]["verdict"]
    record = {"id": claim.id, "verdict": verdict, "passed": claim.passes_with(verdict), **description(claim)}
    if list(parts) == [""]:
        return record | parts[""]
    shared = {key: value for key, value in parts[name].items() if key != "proof"}
    return record | shared | {"part": name, "parts": [{"name": key, **part} for key, part in parts.items()]}


def description(claim: Claim) -> Record:
    record: Record = {"origin": claim.origin, "note": claim.note, "expect": claim.expect, "corrects": claim.corrects}
    if claim.source:
        record["source"] = {**vars(claim.source.source), "place": claim.source.place}
    return {key: value for key, value in record.items() if value}


def parts_of(record: Record) -> list[Record]:
    return record.get("parts", [record])


def document(records: list[Record], **settings: Any) -> Record:
    """The results file. Only here is sympy needed, to spell each conclusion for outside scripts."""
    from .language.symbolic import srepr

    for record in records:
        for part in (record, *record.get("parts", ())):
            for holder in (part, *part.get("repairs", ()), *part.get("slack", {}).get("stronger", ())):
                if "claim" in holder:
                    statement = Statement.from_json(holder["claim"])
                    holder["statement"]["sympy"] = srepr(statement.expand(statement.shows))
    return {"schema": SCHEMA, **settings, "claims": records}
