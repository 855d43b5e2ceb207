"""Finding the phrases of the book in a text, however it is spaced."""

from __future__ import annotations

import re
from functools import cache

from .prose import Prose
from .source import Formula

RELATION = re.compile(
    r"[<>!]?=|[<>≤≥≠∈⪯⪰≺≻≼≽∼≲≳≍]|\\(?:[lg]e(?:q|qslant|qq)?|[lg]t|neq?|in|sim|lesssim|gtrsim|asymp|(?:prec|succ)(?:(?:curly)?eq)?)(?![a-zA-Z])"
)
SPACE = r"(?:\s|\\[\s,;:!]|\\q?quad\b|~)"
WORD_ENDS = r"(?![a-zA-Z])"
# A formula in a phrase holds no word, and no comma outside its brackets.
_SLOT = r"(?>\\[a-zA-Z]+|\\.|\{[^{}]*\}|\([^()]*\)|mu|eps|alpha|beta|lambda|sigma|[a-zA-Z](?![a-zA-Z])|[^a-zA-Z,;\\])+?"


@cache
def pattern_of(phrase: str, before: str = "", after: str = "") -> re.Pattern[str]:
    spaced = phrase.replace("[- ]", f"(?:-|{SPACE}+)").replace(" ?", f"{SPACE}*").replace(" ", f"{SPACE}+")
    slot = f"(?:{_SLOT})" if "(?P<" in phrase else f"(?P<value>{_SLOT})"
    return re.compile(f"{before}(?:{spaced.replace('@', slot)}){after}", re.IGNORECASE)


def whole_words(phrase: str) -> re.Pattern[str]:
    return pattern_of(phrase, r"(?:(?<![a-zA-Z\\_^])|(?=[\\∀∃]))", WORD_ENDS)


class PhraseFinder:
    def __init__(self, prose: Prose) -> None:
        self.prose, self.view = prose, prose.view

    def _find(self, pattern: re.Pattern[str], start: int, end: int) -> list[re.Match[str]]:
        return [match for match in pattern.finditer(self.view, start, end) if self.prose.depth[match.start()] == 0]

    def _trimmed(self, start: int, end: int) -> tuple[int, int]:
        inner = re.compile(rf"(?:{SPACE}|[,;:])*+(.*?)(?:{SPACE}|[,;:]|(?<!\.)\.)*", re.DOTALL)
        match = inner.fullmatch(self.view, start, end)
        assert match is not None
        return match.span(1)

    def _ours(self, text: str) -> Formula:
        """A formula that the sentence stands for."""
        return self.prose.formula.respelt(text)

    def _formula(self, start: int, end: int) -> Formula:
        return self.prose.part(*self._trimmed(start, end))
