"""A stretch of a paper, as words and formulas that a page can show. Only its looks depend on this."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...readers.paper.document import Paper

_BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_UNSEEN = re.compile(rf"\\(?:label|tag|[hv]space|index|color|[hv]?phantom)\*?\s*{_BRACED}")
_ROWS = r"(?:aligned|alignedat|split|gathered|multlined)"
_LAYOUT = re.compile(
    rf"\\(?:begin|end)\s*\{{{_ROWS}\}}(?:\[[tbc]\])?(?:\{{\d+\}})?"
    r"|\\(?:nonumber|notag|qedhere|allowbreak|displaybreak|ensuremath|xspace|(?:no)?limits|displaystyle)(?![a-zA-Z])"
)
_CITED = re.compile(r"\\(?:ref|cite)\s*(?:\[[^\]]{,200}\])*\{([^{}]*)\}")
_OPENING = re.compile(r"(?:\\(?:left|[bB]igg?l?|math[a-z]+|boldsymbol|bm|operatorname\*?)\s*\{?\s*)+\Z")
_TEXT = re.compile(rf"\\(?:text|textrm|mbox)\s*({_BRACED})")
# The converter does not know these, or spaces them as letters.
_TYPESET_AS = {r"\leqslant": r"\le", r"\geqslant": r"\ge", r"\enskip": r"\;", r"\colonequals": ":="}
_TYPESET_AS |= {rf"\arg{name}": rf"\operatorname{{arg{name}}}" for name in ("", "min", "max")}
_TOKEN = re.compile(r"\\\\(?:\[[^\]]{,12}(?:pt|ex|em|mm|cm)\])?|\\[a-zA-Z]+|\\.|.", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}(?:\[[^\]]{,200}\])?")
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}
_ACCENTED = re.compile(r"""\\(["'`^~])\{?([a-zA-Z])""")
_STYLE = re.compile(r"\\(?:text[a-z]*|emph?|mbox|bf|it|rm|sc|sf|tt|noindent|(?:small|med|big)skip|xspace|[][()/@!-])")
_SPELT = {"\\item": " • ", "\\dots": "…", "\\ldots": "…", "\\footnote": " ", "~": " ", "{": "", "}": "", "$": ""}
_SPELT |= dict.fromkeys(("\\ ", "\\\n", "\\,", "\\;", "\\quad", "\\qquad", "\\par", "\\newline", "\\hfill"), " ")
_SPELT |= {f"\\{sign}": sign for sign in "%&#_${}"}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”"}


class Piece(NamedTuple):
    kind: Literal["words", "inline", "display"]
    text: str


def excerpt(paper: Paper, start: int, end: int) -> list[Piece]:
    pieces, at = [], start
    for number in range(bisect_right(paper.maths, start, key=lambda math: math.end), len(paper.maths)):
        if (math := paper.maths[number]).start >= end:
            break
        pieces.append(Piece("words", words(paper.text[at : max(at, math.start)])))
        formula, at = paper.text[max(start, math.start) : min(end, math.end)], min(end, math.end)
        pieces += [Piece("display" if math.is_display else "inline", row) for row in rows(formula)]
    pieces.append(Piece("words", words(paper.text[at:end])))
    return [piece for piece in pieces if piece.text]


def step(paper: Paper, start: int, end: int) -> str:
    """With the size or the font that its first symbol has."""
    opening = _OPENING.search(paper.text, max(0, start - 60), start)
    return on_one_row(paper.text[opening.start() if opening else start : end])


def title(text: str) -> list[Piece]:
    parts = re.split(r"(?<!\\)\$", text)
    return [Piece("inline", on_one_row(part)) if n % 2 else Piece("words", words(part)) for n, part in enumerate(parts)]


def words(text: str) -> str:
    text = _CITED.sub(r"[\1]", _ENVIRONMENT.sub(" ", _UNSEEN.sub("", text)))
    text = _ACCENTED.sub(lambda found: unicodedata.normalize("NFC", found[2] + _ACCENTS[found[1]]), text)
    text = "".join(map(_as_printed, _TOKEN.findall(text)))
    for typed, printed in _LIGATURES.items():
        text = text.replace(typed, printed)
    return re.sub(r"\s+", " ", text)


def _as_printed(token: str) -> str:
    return " " if token.startswith("\\\\") else "" if _STYLE.fullmatch(token) else _SPELT.get(token, token)


def rows(formula: str) -> list[str]:
    """With no alignment, so that each can wrap on a narrow screen."""
    return [row for row in map(_balanced, _rows(formula)) if row]


def on_one_row(formula: str) -> str:
    return _balanced([token for row in _rows(formula) for token in (*row, " ")])


def _rows(formula: str) -> Iterator[list[str]]:
    formula = _TEXT.sub(lambda found: r"\text" + re.sub(r"\$([^$]*)\$", r"} \1 \\text{", found[1]), formula)
    formula = _LAYOUT.sub(" ", _UNSEEN.sub("", formula))
    formula = _CITED.sub(lambda found: rf"\text{{[{found[1].replace('_', ' ')}]}}", formula)
    row, depth = list[str](), 0
    for token in _TOKEN.findall(formula):
        depth = max(0, depth + (token in ("{", r"\begin")) - (token in ("}", r"\end")))
        if not depth and token.startswith("\\\\"):
            yield row
            row = []
        else:
            row.append(" " if not depth and token == "&" else _TYPESET_AS.get(token, token))
    yield row


def _balanced(tokens: list[str]) -> str:
    """A row or a step may start or end within a group, or between the two halves of a sized bracket."""
    opened: dict[str, list[int]] = {"{": [], r"\left": []}
    unpaired = []
    for position, token in enumerate(tokens):
        if token in opened:
            opened[token].append(position)
        elif opener := {"}": "{", r"\right": r"\left"}.get(token):
            if opened[opener]:
                opened[opener].pop()
            else:
                unpaired.append(position)
    for position in unpaired + opened[r"\left"]:
        if tokens[position] != "}" and tokens[position + 1 : position + 2] == ["."]:
            tokens[position + 1] = ""
        tokens[position] = " "
    return " ".join("".join(tokens).split()) + "}" * len(opened["{"])
