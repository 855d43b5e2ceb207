"""A stretch of a paper as words, with a short token in the place of each formula, reference and item."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...source import closing_brace
from ..document import Math, Paper
from .displays import pieces_of, states_a_relation
from .symbols import GROUP

_NOUN, _RELATION, _REFERENCE, _END = "\ue000", "\ue001", "\ue002", "\ue003"
ITEM, OPEN_LIST, CLOSE_LIST, BREAK, NOTE = "\ue004", "\ue005", "\ue006", "\ue007", "\ue008"
_SHORTHAND = {
    "@": f"(?:[{_NOUN}{_RELATION}]\\d+{_END})",
    "#": f"(?:{_RELATION}\\d+{_END})",
    "%": f"(?:{_NOUN}\\d+{_END})",
    "&": f"(?:{_REFERENCE}\\d+{_END})",
}
_OURS = re.compile("[\ue000-\ue008]")
_TOKEN = re.compile(f"([{_NOUN}{_RELATION}{_REFERENCE}])(\\d+){_END}")
_LISTS = r"(?:itemize|enumerate|description|compact\w+|inpara\w+)\*?"
_LOOKS = (
    "emph|text(?:it|bf|up|rm|sl|sf|normal|sc|tt)|em|it|bf|rm|sl|normalfont|itshape|bfseries|upshape|mbox|hbox|underline"
    "|noindent|indent|quad|qquad|hfill|newline|leavevmode|xspace|ignorespaces|unskip|par|small|(?:small|med|big)skip"
    "|footnotemark|protect|relax|ensuremath|centering|qed|nobreak|linebreak"
)
_IN_PROSE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"\\(?:label|[hv]space\*?|index|color|textcolor)\s*{GROUP}|\\looseness\s*=?\s*-?\d", " "),
        (rf"\\begin\s*\{{{_LISTS}\}}(?:\s*\[[^\]]*\])?", f" {OPEN_LIST} "),
        (rf"\\end\s*\{{{_LISTS}\}}", f" {CLOSE_LIST} "),
        (r"\\item(?![a-zA-Z])(?:\s*\[[^\]]*\])?", f" {ITEM} "),
        (r"\\(?:begin|end)\s*\{[^{}]*\}(?:\[[^\]]*\])?", " "),
        (rf"\\(?:(?:sub)*section|chapter|part|(?:sub)?paragraph)\*?\s*(?:\[[^\]]*\])?{GROUP}", ". "),
        (r"\n\s*\n", f" {BREAK} "),
        (rf"\\(?:{_LOOKS})(?![a-zA-Z])\s*(?=\{{)|\\[-/@]", ""),
        (rf"\\(?:{_LOOKS})(?![a-zA-Z])|\\\\(?:\[[^\]]*\])?|\\[\s,;:!]|~", " "),
        (r"\\cite\s*\{[^{}]*\}", "[citation]"),
        (r"(?<!\\)[{}]|\$", ""),
        (r"\s+", " "),
        (r" (?=[,.;:)])|(?<=\() ", ""),
        (r"([,;])(?: ?,)+", r"\1"),
    )
]


@cache
def words(pattern: str) -> re.Pattern[str]:
    """`@` stands for any formula, `#` for a relation, `%` for another formula, and `&` for a reference."""
    return re.compile(re.sub("[@#%&]", lambda sign: _SHORTHAND[sign[0]], pattern), re.IGNORECASE)


class Atom(NamedTuple):
    text: str  # of a formula, or the label of a reference
    start: int = -1  # in the paper's text, if it stands there
    end: int = -1
    is_display: bool = False


class Skeletons:
    """Makes the skeletons of one paper, and knows what their tokens stand for."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self._atoms: list[Atom] = []
        self._starts = [math.start for math in paper.maths]

    def of(self, start: int, end: int) -> str:
        text, parts = self.paper.text, []
        for math in self.maths_in(start, end):
            parts += [self._prose(text[start : math.start]), self.of_math(math)]
            start = math.end
        return tidied(_with_notes_apart("".join([*parts, self._prose(text[start:end])])))

    def maths_in(self, start: int, end: int) -> list[Math]:
        return self.paper.maths[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def math_at(self, position: int) -> Math | None:
        before = bisect_left(self._starts, position + 1)
        return self.paper.maths[before - 1] if before and position < self.paper.maths[before - 1].end else None

    def of_math(self, math: Math) -> str:
        parts = []
        for piece in pieces_of(self.paper.text, math.start, math.end):
            if isinstance(piece, str):
                parts.append(self._prose(piece))
            else:
                parts.append(self.token(Atom(self.paper.text[slice(*piece)], *piece, math.is_display)))
        return f" {''.join(parts)} " if math.is_display else "".join(parts)

    def _prose(self, text: str) -> str:
        text = re.sub(r"(?<!\\)\\[()\[\]]", "", _OURS.sub(" ", text))
        return re.sub(r"\\ref\s*\{([^{}]*)\}", lambda ref: self._numbered(_REFERENCE, Atom(ref[1])), text)

    def token(self, atom: Atom) -> str:
        return self._numbered(_RELATION if states_a_relation(atom.text) else _NOUN, atom)

    def _numbered(self, kind: str, atom: Atom) -> str:
        self._atoms.append(atom)
        return f"{kind}{len(self._atoms) - 1}{_END}"

    def atom(self, token: str) -> Atom:
        return self._atoms[int(token[1:-1])]

    def formulas(self, skeleton: str) -> list[Atom]:
        return [self.atom(token) for token in words("@").findall(skeleton)]

    def labels(self, skeleton: str) -> list[str]:
        return [self.atom(token).text for token in words("&").findall(skeleton)]

    def spelt(self, skeleton: str, as_typed: bool = False) -> str:
        """With each formula between dollars: as LaTeX has it, or as the author typed it."""

        def spelling(token: re.Match[str]) -> str:
            atom = self.atom(token[0])
            if token[1] == _REFERENCE:
                return rf"\ref{{{atom.text}}}"
            if not as_typed:
                return f"${atom.text.replace('$', ' ')}$"
            typed = self.paper.origins.typed(atom.start, atom.end) if atom.start >= 0 else ""
            is_faithful = typed and "$" not in typed and r"\begin" not in typed.replace(r"\begin{cases}", "")
            return f"${' '.join((typed if is_faithful else atom.text).split())}$"

        return re.sub("  +", " ", _OURS.sub(" ", _TOKEN.sub(spelling, skeleton))).strip()


def tidied(skeleton: str) -> str:
    for pattern, replacement in _IN_PROSE:
        skeleton = pattern.sub(replacement, skeleton)
    return skeleton.strip()


def _with_notes_apart(text: str) -> str:
    """A footnote goes to the end, so that it cuts no sentence in two."""
    kept, notes, start = [], [], 0
    while note := re.compile(r"\\footnote(?:text)?\s*\{").search(text, start):
        end = closing_brace(text, note.end())
        kept.append(text[start : note.start()])
        notes.append(f" {BREAK} {NOTE} {text[note.end() : end]}")
        start = end + 1
    return "".join([*kept, text[start:], *notes])


_SHORT = r"(?<!\b\w\.\w)(?<!\bresp)(?<!\bcf)(?<!\bEq)(?<!\bEqn)(?<!\bAlg)(?<!\bThm)(?<!\bDef)(?<!\bal)(?<!\bwrt)"
_OPENERS = (  # with a capital, they start a sentence even after a formula that has no full stop
    "Then|More(?:over)?|Here|Further(?:more)?|In|Also|Hence|Thus|Therefore|Consequently|Finally|Similarly|If|For|Let"
    "|Suppose|Assume|We|The|This|As"
)
_SENTENCE_END = re.compile(
    rf"{_SHORT}[.?!](?: |$)|\.(?= [A-Z][a-z])|{BREAK}(?= ?(?:[A-Z]|{NOTE}))|(?<={_END}),? (?=(?:{_OPENERS})\b)"
)


def sentences_of(skeleton: str) -> Iterator[str]:
    """A list stays within the sentence that leads to it."""
    start = depth = 0
    for mark in re.finditer(f"[{OPEN_LIST}{CLOSE_LIST}]|{_SENTENCE_END.pattern}|$", skeleton):
        depth = max(0, depth + (mark[0] == OPEN_LIST) - (mark[0] == CLOSE_LIST))
        closes = mark[0] == CLOSE_LIST and not re.match(rf"[ {BREAK}]*[a-z,]", skeleton[mark.end() : mark.end() + 5])
        if mark.start() == len(skeleton) or (not depth and (closes or mark[0] != CLOSE_LIST)):
            sentence = skeleton[start : mark.end() if closes else mark.start()]
            start = mark.end()
            if sentence := trimmed(sentence if OPEN_LIST in sentence else tidied(sentence.replace(BREAK, " "))):
                yield sentence


def items_of(sentence: str) -> tuple[str, list[str], str]:
    """What stands before its first list, the items of that, and what follows it."""
    lead, opened, rest = sentence.partition(OPEN_LIST)
    items, start, depth = [], 0, 0
    for mark in re.finditer(f"[{OPEN_LIST}{CLOSE_LIST}{ITEM}]|$", rest) if opened else ():
        if (not depth and mark[0] != OPEN_LIST) or not mark[0]:
            items.append(trimmed(rest[start : mark.start()]))
            start = mark.end()
            if mark[0] != ITEM:
                break
        else:
            depth += (mark[0] == OPEN_LIST) - (mark[0] == CLOSE_LIST)
    return trimmed(lead), [item for item in items if item], trimmed(rest[start:])


def trimmed(skeleton: str) -> str:
    return skeleton.strip(f" ,;:.{BREAK}")
