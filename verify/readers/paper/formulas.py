"""Where the formulas of an expanded text are."""

from __future__ import annotations

import re

from .document import Math
from .tex.standard import DISPLAYS

_OPENING = re.compile(r"\\begin\{([A-Za-z]+)(\*?)\}|\\[^a-zA-Z]|\$\$?")
_WITHIN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[^a-zA-Z]|[${}]|\n\n")
_COLUMNS = re.compile(r"\s*(?:\[[^\[\]]{0,200}\])?\s*\{(?:[^{}]|\{[^{}]*\}){0,200}\}")
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}


def find_maths(text: str) -> tuple[list[Math], list[tuple[int, str]]]:
    """The formulas, and the place and nature of each problem with one."""
    maths: list[Math] = []
    problems: list[tuple[int, str]] = []
    position = 0
    while match := _OPENING.search(text, position):
        position, name = match.end(), match[1] or ""
        if name in DISPLAYS - {"dgroup"} or name == "math":
            closer = rf"\end{{{name}{match[2]}}}"
        elif match[0] in _CLOSERS:
            closer = _CLOSERS[match[0]]
        else:
            continue
        if name in ("alignat", "xalignat", "IEEEeqnarray", "empheq") and (columns := _COLUMNS.match(text, position)):
            position = columns.end()
        end, is_closed = _end(text, position, closer)
        if is_closed:
            is_display = closer not in ("$", r"\)", r"\end{math}")
            maths.append(Math(position, end, is_display))
            if (damaged := text.find("\ufffd", position, end)) >= 0:
                problems.append((damaged, "a formula holds a byte that is not UTF-8: save the file as UTF-8"))
            position = end + len(closer)
        else:
            problems.append((match.start(), "a formula is not closed in its paragraph, or its braces do not match"))
            position = end
            if closer == "$":
                _drop_paragraph(text, maths, match.start())
    return maths, problems


def _drop_paragraph(text: str, maths: list[Math], position: int) -> None:
    """With one dollar missing, what seemed to be the paragraph's formulas may be the words between them."""
    while maths and not maths[-1].is_display and text.find("\n\n", maths[-1].end, position) < 0:
        position = maths.pop().start


def _end(text: str, start: int, closer: str) -> tuple[int, bool]:
    """Where the formula ends, or else where to read on. A dollar within braces belongs to a \\text."""
    depth = 0
    environments = 0
    for match in _WITHIN.finditer(text, start):
        sign = match[0]
        if sign == "\n\n":
            return match.start(), False
        if sign == "{":
            depth += 1
        elif sign == "}":
            depth -= 1
            if depth < 0:
                return match.start(), False
        elif depth == 0 and text.startswith(closer, match.start()):
            return match.start(), True
        elif sign.startswith(r"\begin"):
            environments += 1
        elif sign.startswith(r"\end"):
            environments -= 1
            if environments < 0:
                return match.start(), False
    return len(text), False
