"""What the engine is handed: one statement and its hints, with nothing to tell which claim it is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from .statement import Statement

Verdict = Literal["proved", "survived", "undecided", "suspect", "undefined", "refuted", "error"]  # best first
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
PASSING = ("proved", "survived")


def passes(verdict: str, expected: str | None) -> bool:
    return verdict == expected if expected else verdict in PASSING


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=VERDICTS.index)


@dataclass(frozen=True)
class Step:
    """One step of a proof outline. Build it with `have`, `cite`, `compare` or `termwise`."""

    rule: str
    relation: Any = None
    name: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    using: tuple[Any, ...] = ()  # earlier steps; for the engine, their positions


@dataclass(frozen=True)
class OtherReading:
    """A second plausible reading, which assumes more. What holds under the first holds under this one too."""

    statement: Statement
    doubt: str  # what is unclear, and how to spell each reading


@dataclass(frozen=True)
class Task:
    statement: Statement
    outline: tuple[Step, ...] = ()
    examples: tuple[Mapping[str, Any], ...] = ()
    other_reading: OtherReading | None = None
