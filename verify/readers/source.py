"""A formula with the place it came from, and the limits on what is read."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace

from ..logic.terms import Term
from ..logic.types import ClaimError

LARGEST_FILE = 2_000_000  # bytes
LARGEST_CLAIM = 100_000  # characters
LONGEST_FORMULA = 4000  # characters
DEEPEST_NESTING = 40  # brackets
LARGEST_POWER = 10**6  # decimal digits of a constant power, large or small
DEEPEST_TERM = 150  # operations, with definitions written out
LARGEST_TERM = 20_000  # operations, with definitions written out


@dataclass(frozen=True, eq=False)
class Formula:
    text: str
    file: str = ""
    line: int = 0
    shown: str = ""  # the whole entry, if `text` is a part of it that keeps its place
    opens: frozenset[int] = frozenset()  # the places of bars that are to open, though they could close

    @property
    def entry(self) -> str:
        """The whole of it as it was typed, on one line."""
        return " ".join((self.shown or self.text).split())

    def respelt(self, text: str) -> Formula:
        """Its faults are still shown in what was typed."""
        return replace(self, text=text, shown=self.shown or self.text)

    def error(self, position: int, problem: str) -> ClaimError:
        """The problem, under a copy of the formula's line with a caret."""
        text = self.shown or self.text
        position = min(position, len(text))
        start = text.rfind("\n", 0, position) + 1
        line = text[start:].partition("\n")[0]
        line = "".join(" " if unicodedata.category(c)[0] == "C" else c for c in line)
        skipped = max(0, position - start - 60)
        before = line[skipped : position - start]
        width = sum(not unicodedata.combining(c) for c in before)
        number = self.line + text.count("\n", 0, position)
        place = f"{self.file}:{number}: " if self.line else f"{self.file}: " if self.file else ""
        return ClaimError(f"{place}{problem}\n    {line[skipped : skipped + 100]}\n    {' ' * width}^")


class Conflict(ClaimError):
    """A name is used as what it is not. The fault may lie with another formula, which made it what it is."""

    formula: Formula
    position: int
    problem: str
    names: frozenset[str]  # in the term at that position
    name: str  # if that term is no more than a name


def conflict(formula: Formula, position: int, problem: str, term: Term) -> Conflict:
    error = Conflict(*formula.error(position, problem).args)
    error.formula, error.position, error.problem = formula, position, problem
    error.names = frozenset(name.partition("#")[0] for name in term.free) - {""}
    error.name = term.name.partition("#")[0] if term.op in ("sym", "at") else ""
    return error


def blanked(text: str, start: int, end: int, keeping: str = "") -> str:
    return text[:start] + "".join(c if c in keeping else " " for c in text[start:end]) + text[end:]


def closing_brace(text: str, start: int, end: int | None = None) -> int:
    """Where the group that is open at `start` ends, or else where the search does."""
    depth, end = 1, len(text) if end is None else min(end, len(text))
    for token in re.compile(r"\\.|[{}]").finditer(text, start, end):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            return token.start()
    return max(start, end)
