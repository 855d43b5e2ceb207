"""What a record from a paper has beside its evidence. With no paper at hand, only its form can be rechecked."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..exact.algebra import Rejected, require
from ..run.records import Mend, Result, StepRecord
from .outcome import only_keys

OF_A_PAPER = ("kind", "location", "message", "unread", "mends")


def is_from_a_paper(record: Result) -> bool:
    return any(key in record for key in (*OF_A_PAPER, "step"))


def fault_of_place(record: Mapping[str, Any]) -> str:
    place = record.get("location")
    if record.get("kind") not in ("statement", "step"):
        return "its kind must be 'statement' or 'step'"
    is_a_place = isinstance(place, dict) and {key: type(value) for key, value in place.items()} == {
        "file": str,
        "line": int,
    }
    return "" if is_a_place else "its location must be a file and a line"


def recheck_form(record: Result) -> None:
    if fault := fault_of_place(record):
        raise Rejected(fault)
    unread, mends = record.get("unread", []), record.get("mends", [])
    require(isinstance(unread, list) and isinstance(mends, list), "'unread' and 'mends' should be lists")
    require(all(mend.keys() == Mend.__annotations__.keys() for mend in mends), "a mend is an edit, before and after")
    texts = [record["id"], record.get("message", ""), *unread, *(text for mend in mends for text in mend.values())]
    require(all(isinstance(text, str) for text in texts), "its id, message, unread clauses and mends must be text")
    if "step" in record:
        require(record["kind"] == "step", "a statement cannot rest on the evidence of a step")
        only_keys(record, ("id", "verdict", "passed", "cut_short", "step", *OF_A_PAPER), "a step")
        only_keys(record["step"], StepRecord.__annotations__, "a step's evidence")
    is_certain = record["verdict"] in ("refuted", "undefined")
    require(not (unread and is_certain), f"with a clause unread it cannot be {record['verdict']}")
