"""A formula with the place it came from, and the limits on what is read."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass

from ..language.terms import ClaimError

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

    def error(self, position: int, problem: str) -> ClaimError:
        """The problem, under a copy of the formula's line with a caret."""
        start = self.text.rfind("\n", 0, position) + 1
        line = self.text[start:].partition("\n")[0]
        line = "".join(" " if unicodedata.category(c)[0] == "C" else c for c in line)
        skipped = max(0, position - start - 60)
        before = line[skipped : position - start]
        width = sum(not unicodedata.combining(c) for c in before)
        number = self.line + self.text.count("\n", 0, position)
        place = f"{self.file}:{number}: " if self.line else f"{self.file}: " if self.file else ""
        return ClaimError(f"{place}{problem}\n    {line[skipped : skipped + 100]}\n    {' ' * width}^")
