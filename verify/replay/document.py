"""Read a results file."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Any

from ..readers.files import UnusableInput
from ..run.budget import EFFORTS
from ..run.records import SCHEMA, Document, Unchecked
from .papers import fault_of_place

_LARGEST_RESULTS = 200_000_000  # bytes


def read_results(path: Path) -> Document:
    with path.open("rb") as file:
        content = file.read(_LARGEST_RESULTS + 1)
    if len(content) > _LARGEST_RESULTS:
        raise UnusableInput(f"{path}: a results file may have {_LARGEST_RESULTS // 10**6} MB")
    try:
        document = json.loads(content, object_pairs_hook=_each_key_once)
    except (ValueError, RecursionError) as error:
        raise UnusableInput(f"{path}: this is not JSON: {error}") from None
    if fault := _fault_of(document):
        raise UnusableInput(f"{path}: {fault}")
    return document


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader would see the first of two, and we the last."""
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is repeated")
    return members


def _fault_of(document: Any) -> str:
    records = document.get("claims") if isinstance(document, dict) else None
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        return "this is not a boundcheck results file"
    if document.get("schema") != SCHEMA:
        return f"it has schema {document.get('schema')!r}, and this version reads schema {SCHEMA}"
    if document.get("command") == "worst":
        return "it holds estimates of `boundcheck worst`, which have no evidence to recheck: run that command again"
    for key in sorted(document.keys() - Document.__annotations__.keys()):
        return f"{key!r} does not belong in a results file"
    if document.get("effort", "normal") not in list(EFFORTS):
        return f"{document['effort']!r} is not an effort"
    if not all(isinstance(document.get(key, []), list) for key in ("unfinished", "unread", "unchecked")):
        return "'unfinished', 'unread' and 'unchecked' should be lists"
    if not all(map(_is_unchecked, document.get("unchecked", []))):
        return "each entry of 'unchecked' should have an id, a kind, a location and a reason, and no verdict"
    # A claim file may restate a paper's statement under its label.
    ids = Counter((str(r.get("id")), "location" in r) for r in records if r.get("verdict") != "error")
    return next((f"two claims have the id {name!r}" for (name, _), count in ids.items() if count > 1), "")


def _is_unchecked(entry: Any) -> bool:
    if not isinstance(entry, dict) or entry.keys() - Unchecked.__annotations__.keys() or fault_of_place(entry):
        return False
    return isinstance(entry.get("id"), str) and isinstance(entry.get("reason"), str)
