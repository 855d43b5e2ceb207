"""One piece of mathematics may hold several formulas, and words between them. Here they are told apart."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...source import LONGEST_FORMULA, closing_brace
from .symbols import GROUP

Piece = str | tuple[int, int]  # words, or the place of a formula
_SIGNS = (
    r"[<>=≤≥≠∈]|\\(?:[lg]e(?:q|qslant|qq)?|[lg]t|neq?|in|notin|sim|lesssim|gtrsim|asymp|(?:prec|succ)(?:(?:curly)?eq)?"
    r"|gets|leftarrow|coloneqq?|triangleq|doteq|equiv|approx|ll|gg|su[bp]set(?:eq)?|perp|propto|to|rightarrow)(?![a-zA-Z])"
)
SIGN = re.compile(_SIGNS)
_NESTING = (
    r"(?P<opens>\\begin\s*\{(?:d?cases|\w*matrix|array|subarray)\*?\}|\\langle|\\lbrace|\\\{|[{(\[])"
    r"|(?P<closes>\\end\s*\{(?:d?cases|\w*matrix|array|subarray)\*?\}|\\rangle|\\rbrace|\\\}|[})\]])"
)
_PASSED = rf"\\(?:label|tag\*?|stackrel|overset)\s*{GROUP}|\\(?:left|right)\s*[.<>]"
_MARK = re.compile(
    rf"{_PASSED}|(?P<row>\\\\(?:\s*\[[^\]]*\])?)|(?P<words>\\(?:(?:short)?intertext|text(?:rm|up|it|normal)?|mbox)\s*\{{)"
    r"|(?P<gap>\\q?quad(?![a-zA-Z]))|(?P<logic>\\(?:forall|exists|implies|Rightarrow|Longrightarrow|iff"
    rf"|Leftrightarrow|Longleftrightarrow)(?![a-zA-Z]))|(?P<sign>{_SIGNS})|{_NESTING}|(?P<comma>[,:](?!=))|\\[a-zA-Z]+|\\."
)
_LOGIC = {"forall": " for all ", "exists": " there exists ", "implies": " implies ", "Rightarrow": " implies "}
_LOGIC |= {"Longrightarrow": " implies "}
_CONNECTS = re.compile(r"\b(?:for|and|or|if|where|with|when|whenever|then|such|as|is|are|s\.t|a\.s)\b|^\W*$")
_BLANK = (
    rf"\s|[~&]|\\[\s,;:!]|\\\\|\\(?:q?quad|nonumber|notag|displaystyle|qedhere|enspace|enskip)(?![a-zA-Z])"
    rf"|\\(?:label|tag\*?|hspace\*?)\s*{GROUP}|\\(?:begin|end)\s*\{{(?:aligned|split|gathered)\}}"
)
_START = re.compile(rf"(?:{_BLANK}|,|\.(?![.\d]))*+")
_END = re.compile(rf"{_BLANK}|(?P<stop>[,;:]|(?<!\.)(?<!\\right)\.(?!\.))|(?P<other>\\[a-zA-Z]+|\\.|.)", re.DOTALL)
_GOES_ON = re.compile(rf"(?:{_BLANK})*+(?:{_SIGNS}|[-+]|:=|\\(?:cdot|times|stackrel|overset)(?![a-zA-Z]))")
_ANOTHER_EQUATION = re.compile(r"[^,<>=]{1,40}=(?![^=]*(?:dots|\.\.\.))")
_SIMPLE = re.compile(r"[\w^{}+\-]*|\\[a-zA-Z]+")


def signs_of(formula: str) -> Iterator[re.Match[str]]:
    """The relation signs outside all brackets."""
    depth = 0
    for mark in _MARK.finditer(formula):
        depth += bool(mark["opens"] or mark["words"]) - bool(mark["closes"])
        if mark["sign"] and depth <= 0:
            yield mark


def states_a_relation(formula: str) -> bool:
    """The type of a function, f : A → B, only names it."""
    first = next(signs_of(formula), None)
    if first is not None and first[0] in (r"\to", r"\rightarrow"):
        return not re.search(r":|\\colon", formula[: first.start()])
    return first is not None


def pieces_of(text: str, start: int, end: int) -> Iterator[Piece]:
    if end - start > LONGEST_FORMULA or (_SIMPLE.fullmatch(text, start, end) and start < end):
        yield start, end
        return
    position, depth, has_sign, is_quantified = start, 0, False, False
    while mark := _MARK.search(text, position, end):
        position, between = mark.end(), None
        if mark["words"]:
            position = min(end, closing_brace(text, mark.end(), end) + 1)
            if not depth and (_CONNECTS.search(text[mark.end() : position - 1]) or "inter" in mark[0]):
                between = [" ", *_words(text, mark.end(), position - 1), " "]
        elif mark["opens"] or mark["closes"]:
            depth = max(0, depth + (1 if mark["opens"] else -1))
        elif depth:
            continue
        elif mark["logic"]:
            between, is_quantified = [_LOGIC.get(mark[0][1:], " if and only if ")], mark[0][1] in "fe"
        elif mark["comma"] and is_quantified and not re.search(r"\\[lc]?dots|\.\.\.", text[start:end]):
            between = [f"{mark[0]} "]
        elif mark[0] == "," and has_sign and _ANOTHER_EQUATION.match(text, position, end):
            between = [", "]
        elif (mark["row"] or mark["gap"]) and has_sign and not _GOES_ON.match(text, position, end):
            between = [" and " if mark["row"] else ", "] if SIGN.search(text, position, end) else None
        has_sign |= bool(mark["sign"]) and not depth
        if between is not None:
            yield from _formula(text, start, mark.start())
            yield from between
            start, has_sign = position, False
    yield from _formula(text, start, end)


def _words(text: str, start: int, end: int) -> Iterator[Piece]:
    for formula in re.compile(r"\$([^$]*)\$|\\\((.*?)\\\)").finditer(text, start, end):
        yield text[start : formula.start()]
        yield from _formula(text, *formula.span(formula.lastindex or 1))
        start = formula.end()
    yield text[start:end]


def _formula(text: str, start: int, end: int) -> Iterator[Piece]:
    """Without the spacing around it. Its closing punctuation belongs to the sentence."""
    lead = _START.match(text, start, end)
    assert lead is not None
    last, stop = lead.end(), ""
    for token in _END.finditer(text, last, end):
        if token["other"]:
            last, stop = token.end(), ""
        elif token["stop"]:
            stop = token[0]
    if re.search(r"(?<!\\),", lead[0]):
        yield ", "
    if lead.end() < last:
        yield lead.end(), last
    if stop:
        yield f"{stop} "
