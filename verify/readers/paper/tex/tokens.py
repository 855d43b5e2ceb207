"""Tokens that know where they were typed. Plain text comes in runs, which are split only where a macro needs it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

# The first eight are the numbers of their groups in the patterns below.
TEXT, COMMAND, OPEN, CLOSE, SIGN, PARAMETER, SPACE, COMMENT, PARAGRAPH = range(1, 10)
FINAL = 10  # goes into the text as it is


def _pattern(letters: str) -> re.Pattern[str]:
    plain = r"\\{}$^_\[\]#%\n\t"
    return re.compile(
        rf"([^{plain} ][^{plain}]{{0,200}})|(\\(?:[{letters}]+|.|\Z))|(\{{)|(\}})|([$^_\[\]])|(#)|([ \t\n]+)|(%[^\n]*)",
        re.DOTALL,
    )


_ORDINARY = _pattern("A-Za-z")
_WITH_AT = _pattern("A-Za-z@")
_TO_NEXT_LINE = re.compile(r"[ \t]*(?:\n[ \t]*)?")


@dataclass(slots=True)
class Token:
    """`start` and `end` are offsets into all the sources, laid end to end. A made token has those of its call."""

    kind: int
    text: str
    start: int
    end: int
    is_made: bool = False

    def part(self, first: int, last: int, kind: int = TEXT) -> Token:
        if self.is_made:
            return Token(kind, self.text[first:last], self.start, self.end, True)
        return Token(kind, self.text[first:last], self.start + first, self.start + last)

    def first(self) -> Token:
        return self.part(0, 1) if self.kind == TEXT else self

    def giving(self, kind: int, text: str) -> Token:
        return Token(kind, text, self.start, self.end, True)


class Lexer:
    """Reads on demand, since \\makeatletter and verbatim text change how what follows is read."""

    def __init__(self, text: str, base: int = 0, at_is_letter: bool = False) -> None:
        self.text = text
        self.base = base
        self.position = 0
        self.at_is_letter = at_is_letter
        self.last_fi = text.rfind(r"\fi")  # no conditional can open after it
        self.has_endproof = r"\endproof" in text

    def next(self) -> Token | None:
        text = self.text
        while match := (_WITH_AT if self.at_is_letter else _ORDINARY).match(text, self.position):
            kind, found = match.lastindex or TEXT, match.group()
            start, end = match.span()
            self.position = end
            if kind == COMMAND:
                if found[-1].isalpha() or (self.at_is_letter and found[-1] == "@"):
                    self._skip_to_next_line()
                elif found[-1] in "\n\t" or found == "\\":
                    found = "\\ "
            elif kind == SPACE:
                at_line_start = self._starts_line(start)
                if found.count("\n") + at_line_start > 1:
                    kind = PARAGRAPH
                found = " "
            elif kind == COMMENT:
                self._skip_to_next_line()
                continue
            return Token(kind, found, self.base + start, self.base + end)
        return None

    def _skip_to_next_line(self) -> None:
        if match := _TO_NEXT_LINE.match(self.text, self.position):
            self.position = match.end()

    def _starts_line(self, position: int) -> bool:
        while position and self.text[position - 1] in " \t":
            position -= 1
        return position == 0 or self.text[position - 1] == "\n"

    def skip_past(self, pattern: str) -> bool:
        match = re.compile(pattern).search(self.text, self.position)
        if match:
            self.position = match.end()
        return match is not None


@lru_cache(maxsize=512)
def lexed(text: str) -> tuple[Token, ...]:
    return tuple(iter(Lexer(text, at_is_letter=True).next, None))


def made(text: str, call: Token) -> list[Token]:
    return [call.giving(token.kind, token.text) for token in lexed(text)]


def braced(tokens: list[Token], call: Token) -> list[Token]:
    return [call.giving(OPEN, "{"), *tokens, call.giving(CLOSE, "}")]


def spelled(tokens: list[Token]) -> str:
    """For names and comparisons: two lists of tokens that TeX takes as equal are spelled alike."""
    return "".join(token.text + " " if _is_word(token) else token.text for token in tokens)


def _is_word(token: Token) -> bool:
    return token.kind == COMMAND and token.text[-1].isalpha()


def characters(tokens: list[Token]) -> list[Token]:
    """The same tokens, with each run of text split."""
    split: list[Token] = []
    for token in tokens:
        if token.kind == TEXT and len(token.text) > 1:
            split += [token.part(at, at + 1, SPACE if sign == " " else TEXT) for at, sign in enumerate(token.text)]
        else:
            split.append(token)
    return split


def bracketed(tokens: list[Token] | None, call: Token) -> list[Token]:
    return [call.giving(SIGN, "["), *tokens, call.giving(SIGN, "]")] if tokens else []
