"""TOML claim files. They are data: no text from one is ever run."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from ..logic.types import ClaimError
from .claim import Claim
from .contexts import Shared
from .source import LARGEST_CLAIM, LARGEST_FILE, Formula
from .toml_text import PIECES, PROSE, latex_in_double_quotes, tidied

ID_LINES: WeakKeyDictionary[Claim, Formula] = WeakKeyDictionary()  # to point at a duplicate
_MOST_DOTS = 1000  # outside strings: tomllib takes quadratic time on a dotted key
_ABOUT_THE_FILE = (*PROSE, "author", "authors", "date", "year", "venue", "url", "version")
_SLIPS = (
    ("[‘’“”]", "use straight quotes"),
    (r"""^\s*\w+\s*=\s*(['"])[^'"]*\1\s*,""", "a list goes in [brackets]"),
    (r"""['"]\s+['"]""", "put a comma between the entries of a list"),
    (r"'.*'.*'", "a formula with a prime goes in '''three quotes'''"),
    (r"""^\s*\w+\s*=[^'"{]*([\\<>=≤≥]|$)""", "put text in 'single quotes'"),
)
_QUOTES = "in double quotes TOML reads \\theta and \\nu as control characters: put LaTeX in 'single quotes'"


def read_toml(file: Path) -> Iterator[Claim | ClaimError]:
    """Each table is parsed by itself, so that a slip in one does not cost the others."""
    try:
        if file.stat().st_size > LARGEST_FILE:
            raise ClaimError(f"{file}: a claim file may have {LARGEST_FILE // 10**6} MB; split it")
        text = tidied(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ClaimError(f"{file}: this is not UTF-8 text; save it with that encoding") from None
    except OSError as error:
        raise ClaimError(f"{file}: {error.strerror}") from None
    starts = [0, *(match.start() for match in PIECES.finditer(text) if match["header"])]
    line, shared, sections = 1, Shared(file.parent), []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        sections.append(_Section(str(file), text[start:end], line, shared))
        line += text.count("\n", start, end)
    parsed = [list(section.tables()) for section in sections]  # all, since a context may follow a claim that uses it
    for section, items in zip(sections, parsed, strict=True):
        yield from (section.claim(item) if isinstance(item, dict) else item for item in items)
    if not any(parsed):
        yield ClaimError(f"{file}: there is no [[claim]] table")


def _is_about_the_file(key: str, value: Any) -> bool:
    """A table of that name would swallow the keys below it."""
    entries = value if isinstance(value, list) else [value]
    return key.lower() in _ABOUT_THE_FILE and not any(isinstance(entry, dict | list) for entry in entries)


class _Section:
    def __init__(self, file: str, text: str, line: int, shared: Shared) -> None:
        self.file, self.text, self.line, self.shared = file, text, line, shared
        self.whole = Formula(text, file, line)

    def tables(self) -> Iterator[dict[str, Any] | Claim | ClaimError]:
        """Each claim's table, or what is wrong with it."""
        named = re.search(r"""^[ \t]*+id[ \t]*=[ \t]*["']([^"'\n]+)""", self.text, re.MULTILINE | re.IGNORECASE)
        place = f"{Path(self.file).name}:{self.line}"
        if len(self.text) > LARGEST_CLAIM or PIECES.sub("", self.text).count(".") > _MOST_DOTS:
            problem = f"a claim may have {LARGEST_CLAIM} characters, and {_MOST_DOTS} dots outside quotes"
            yield Claim(named[1] if named else place, shows=self.whole.error(0, problem))
            return
        if (escape := latex_in_double_quotes(self.text)) is not None:
            yield Claim(named[1] if named else place, shows=self.whole.error(escape, _QUOTES))
            return
        try:
            data = tomllib.loads(self.text, parse_float=str)
        except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
            yield self._syntax_error(str(error))
            return
        tables = data.pop("claim", [])
        try:
            self._share(data)
        except ClaimError as error:
            yield error
        # Any other key might be meant as a hypothesis of every claim, and must not be dropped.
        strays = [key for key, value in data.items() if tables or not _is_about_the_file(key, value)]
        if strays or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            key = next(iter(strays), "claim")
            problem = f"{key!r} is outside any claim: each starts with a line [[claim]], and its keys follow that"
            yield self.whole.error(max(0, self.text.find(key)), problem)
        yield from (table for table in tables if isinstance(table, dict)) if isinstance(tables, list) else ()

    def _share(self, data: dict[str, Any]) -> None:
        """Takes the paper and the contexts out of it."""
        for key in [key for key in data if key.lower() in ("paper", "context", "contexts")]:
            take = self.shared.name_paper if key.lower() == "paper" else self.shared.add_contexts
            take(data.pop(key), self._locate)

    def claim(self, table: dict[str, Any]) -> Claim:
        claim = self.shared.claim(table, self._locate, f"{Path(self.file).name}:{self.line}")
        ID_LINES[claim] = self._locate(claim.id)
        return claim

    def _syntax_error(self, message: str) -> ClaimError:
        where = re.search(r" \(at (?:line (\d+), column (\d+)|end of document)\)", message)
        position = len(self.text.rstrip())
        if where and where[1]:
            position = sum(len(row) + 1 for row in self.text.split("\n")[: int(where[1]) - 1]) + int(where[2]) - 1
        row = self.text.split("\n")[self.text.count("\n", 0, position)]
        advice = next((f"; {advice}" for slip, advice in _SLIPS if re.search(slip, row)), "")
        return self.whole.error(
            position, f"this is not valid TOML: {message[: where.start() if where else 200]}{advice}"
        )

    def _locate(self, text: str) -> Formula:
        """A key or a value of this table, with its line."""
        spellings = [f"'{text}'", f'"{text}"'.replace("\\", "\\\\"), f"\n{text} ", f"\n{text}=", text]
        offsets = [self.text.find(spelling) + (spelling != text) for spelling in spellings if spelling in self.text]
        return Formula(text, self.file, self.line + self.text.count("\n", 0, offsets[0] if offsets else 0))
