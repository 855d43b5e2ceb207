"""What a replay finds, and the ways of finding fault with a record."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..exact.algebra import Rejected, require


@dataclass
class Replayed:
    done: list[str] = field(default_factory=list)  # of the claim's own evidence
    edits: int = 0  # repairs and stronger forms, whose evidence says nothing of the claim
    proved_edits: int = 0
    fault: str = ""
    past_limit: bool = False


class PastLimit(Exception):
    """The record may be right, but rechecking it takes more than is allowed."""


def only_keys(record: Mapping[str, Any], allowed: Iterable[str], where: str) -> None:
    """Nothing would recheck any other key."""
    for key in sorted(record.keys() - set(allowed)):
        raise Rejected(f"{key!r} does not belong in {where}")


def same(stored: Mapping[str, Any], rebuilt: Mapping[str, Any], where: str) -> None:
    only_keys(stored, rebuilt, where)
    for key, value in rebuilt.items():
        require(key in stored, f"{where} lacks {key!r}")
        require(stored[key] == value, f"{key!r} of {where} is {_brief(stored[key])}, and should be {_brief(value)}")


def without(record: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key not in keys}


def _brief(value: Any) -> str:
    shown = repr(value)
    return shown if len(shown) <= 120 else shown[:119] + "…"
