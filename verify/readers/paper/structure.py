"""The blocks, headings and labels of an expanded text."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .document import Block, Heading, Kind, Paper
from .proofs import add_proofs
from .tex.kinds import kind_of, name_within, predefined_name
from .tex.standard import DISPLAYS
from .tex.state import Declarations

_LEVELS = {"part": 0, "chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3}
_MARK = re.compile(rf"\\(begin|end|label)\{{([^{{}}]*)\}}|\\({'|'.join(_LEVELS)})(?![A-Za-z])\*?|\\[^a-zA-Z]")
_NESTING = re.compile(r"\\.|[{}\[\]]")
_OWN_COUNTER = DISPLAYS | {"subequations", "enumerate", "figure", "table", "algorithmic", "subfigure"}
_MAX_TITLE = 2_000  # characters
_MAX_ALGORITHM = 10_000  # characters, searched for its caption
_SEARCHED = 64  # open environments, for the one that an \end closes


@dataclass
class _Open:
    name: str
    begin: int
    block: Block | None
    label: str = ""


def add_structure(paper: Paper, declared: Declarations) -> None:
    text = paper.text
    stack: list[_Open] = []
    for match in _MARK.finditer(text):
        command, name = match[1] or match[3], match[2]
        if command == "begin":
            is_inner_code = name == "algorithmic" and any(
                outer.block and outer.block.kind == "algorithm" for outer in stack[-_SEARCHED:]
            )
            stack.append(_Open(name, match.start(), None if is_inner_code else _block(text, match, declared)))
        elif command == "end":
            if any(outer.name == name for outer in stack[-_SEARCHED:]):
                while (inner := stack.pop()).name != name:
                    _unended(paper, inner, match.start())
                if inner.block:
                    paper.blocks.append(_ended(text, inner.block, inner.label, match.start()))
        elif command == "label":
            paper.labels.setdefault(name, match.start())
            _give_label(stack, name)
        elif command in _LEVELS:
            _, after = _enclosed(text, match.end(), "[")
            paper.headings.append(Heading(match.start(), _LEVELS[command], _enclosed(text, after, "{")[0]))
    for inner in stack:
        _unended(paper, inner, len(text))
    paper.blocks.sort(key=lambda block: block.begin)
    add_proofs(paper, declared.restated)


def _block(text: str, begin: re.Match[str], declared: Declarations) -> Block | None:
    environment = begin[2]
    theorems = declared.theorems
    printed = declared.printed_at.get(begin.start()) or theorems.get(environment)
    printed = printed or theorems.get(environment.rstrip("*")) or predefined_name(environment)
    if printed is None:
        return None
    kind: Kind = kind_of(printed) or kind_of(name_within(printed) or name_within(environment) or "") or "aside"
    title, start = _enclosed(text, begin.end(), "[")
    if kind == "algorithm" and re.fullmatch(r"[!htbpH\d ]*", title):
        title = ""
    return Block(kind, printed, begin.start(), start, start, title)


def _ended(text: str, block: Block, label: str, end: int) -> Block:
    title = block.title
    caption = text.find(r"\caption", block.start, min(end, block.start + _MAX_ALGORITHM))
    if block.kind == "algorithm" and not title and caption >= 0:
        title = _enclosed(text, _enclosed(text, caption + len(r"\caption"), "[")[1], "{")[0]
    return replace(block, start=min(block.start, end), end=end, label=label, title=title)


def _unended(paper: Paper, environment: _Open, end: int) -> None:
    if environment.block:
        paper.unread.append((paper.origins.locate(environment.begin), f"{environment.name} is never ended"))
        paper.blocks.append(_ended(paper.text, environment.block, environment.label, end))


def _give_label(stack: list[_Open], label: str) -> None:
    for environment in reversed(stack[-_SEARCHED:]):
        if environment.block:
            environment.label = environment.label or label
            return
        if environment.name.rstrip("*") in _OWN_COUNTER:
            return


def _enclosed(text: str, position: int, opening: str) -> tuple[str, int]:
    """What stands in the brackets or braces at this position, and where they end. Nothing, if none open here."""
    start = position + text.startswith(" ", position)
    if not text.startswith(opening, start):
        return "", position
    braces = brackets = 0
    for match in _NESTING.finditer(text, start, start + _MAX_TITLE):
        sign = match[0]
        braces += (sign == "{") - (sign == "}")
        if braces == 0 and opening == "[":
            brackets += (sign == "[") - (sign == "]")
        if braces == brackets == 0:
            return text[start + 1 : match.start()].strip(), match.end()
    return "", position
