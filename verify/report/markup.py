"""Formulas and users' text, made safe for HTML and for Markdown."""

from __future__ import annotations

import re

from markupsafe import Markup, escape

from .mathml import as_code, mathml
from .phrasing import Words
from .wording import printable

_LONGEST = 20_000  # characters of LaTeX that are typeset
_LONG = 60  # characters of LaTeX, after which a formula in Markdown may be cut
_CUT_BEFORE = re.compile(r"\\(le|ge|ne|quad|text)\b|[<>=+-]")
# The converter, and the one on a Markdown page's host, would obey these.
_NO_FORMULA = re.compile(r"\\(?:[gex]?def|let|(?:re)?new(?:command|environment)|DeclareMathOperator|href)(?![a-zA-Z])")


def _on_one_line(value: object) -> str:
    return printable(" ".join(str(value).split()))


def _can_be_typeset(formula: str) -> bool:
    return len(formula) <= _LONGEST and not _NO_FORMULA.search(formula)


def html_math(formula: str, then: str = "") -> Markup:
    formula = _on_one_line(formula)
    return mathml(formula, then) if _can_be_typeset(formula) else as_code(formula) + then


def html_text(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    if not isinstance(value, Words):
        return escape(printable(str(value)))
    first, *rest = re.split(r"\$([^$]*)\$([,.;]?)", value)
    sentence = escape(first)
    for formula, punctuation, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        sentence += html_math(formula, punctuation) + words
    return sentence


def markdown_text(value: object) -> str:
    """On one line, with every character that could start markup escaped."""
    if isinstance(value, Markup):
        return str(value)
    line = " ".join(printable(str(value)).split())
    pieces = line.split("$") if isinstance(value, Words) else [line]
    return "".join(str(markdown_math(piece)) if n % 2 else _escaped(piece) for n, piece in enumerate(pieces))


def html_in_markdown(value: object) -> Markup:
    """For the line that opens a fold, which Markdown takes as HTML up to the next blank line."""
    return escape(_on_one_line(value))


def _escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*_\[\]|$~#@]|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )", r"\\\g<0>", text)


def markdown_math(formula: str) -> Markup:
    """GitHub's inline form, which Markdown's own escapes leave alone. It forbids \\operatorname."""
    formula, pieces = _on_one_line(formula.replace("`", "")), list[str]()
    if not _can_be_typeset(formula):
        return Markup(markdown_text(formula))
    for piece in _pieces(formula.replace(r"\operatorname", r"\mathrm")):
        for sign, macro in ((r"\|", r"\Vert "), ("|", r"\vert "), ("<", r"\lt "), (">", r"\gt ")):
            piece = piece.replace(sign, macro)
        pieces.append(f"$`{'{} ' * bool(pieces)}{piece}`$")
    return Markup(" ".join(pieces))


def _pieces(formula: str) -> list[str]:
    """GitHub does not wrap a formula, so a long one is cut at its outermost relations and signs."""
    pieces, groups, brackets, start = [], 0, 0, 0
    for token in re.finditer(r"\\[a-zA-Z]+|\\.|.", formula):
        text, at = token[0], token.start()
        groups += (text in ("{", r"\left", r"\begin")) - (text in ("}", r"\right", r"\end"))
        brackets += (text in ("(", "[", r"\lVert", r"\langle")) - (text in (")", "]", r"\rVert", r"\rangle"))
        if groups == brackets == 0 and at - start > _LONG and formula[at - 1] == " " and _CUT_BEFORE.fullmatch(text):
            pieces.append(formula[start : at - 1])
            start = at
    return [*pieces, formula[start:]]


def markdown_block(code: str, language: str = "") -> Markup:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return Markup(f"{fence}{language}\n{printable(code)}\n{fence}")
