"""Runs of tokens: what lies outside all brackets, which braces matter, and a run as one opaque symbol."""

from __future__ import annotations

from collections.abc import Iterator

from ...logic.loose import NOTHING, Expr, stem, symbol
from .tokens import ACCENTS, CLOSING, OPENING, RELATIONS, WORDS, Token, is_letter

_ARGUMENTS = {r"\frac": 2, r"\binom": 2} | dict.fromkeys(("^", "_", r"\sqrt", r"\log", r"\exp", r"\tr", *ACCENTS), 1)
_LONGEST_GROUP = 20
_TAKE_NONE = (r"\cdot", r"\top", r"\nabla", r"\infty", r"\sum", r"\quad", *OPENING, *CLOSING, *RELATIONS)


class Unreadable(Exception):
    """A run of tokens is no expression."""


def outermost(tokens: list[Token]) -> list[int]:
    """The positions outside all brackets. Bars do not count as such."""
    found, depth = [], 0
    for n, token in enumerate(tokens):
        if token.text in OPENING:
            depth += 1
        elif token.text in CLOSING:
            depth -= 1
        elif depth == 0:
            found.append(n)
    return found


def short_groups(tokens: list[Token]) -> Iterator[list[Token]]:
    """What stands in each pair of brackets or braces, if it is a few tokens with a minus sign."""
    starts = []
    for n, token in enumerate(tokens):
        if token.text in OPENING:
            starts.append(n + 1)
        elif token.text in CLOSING and starts:
            group = tokens[starts.pop() : n]
            if len(group) <= _LONGEST_GROUP and any(each.text == "-" for each in group):
                yield group


def in_print(token: Token) -> str:
    return token.mark if token.text in (WORDS, r"\begin") else token.text


def opaque(tokens: list[Token]) -> Expr:
    """Its letters stay visible, so that an index within it moves with the others."""
    if not tokens:
        return NOTHING
    template = " ".join("□" if is_letter(token.text) else in_print(token) for token in tokens)
    return Expr("raw", tuple(symbol(token.text) for token in tokens if is_letter(token.text)), template)


def is_a_word(name: str) -> bool:
    """A name of several letters, or a macro whose meaning is not known."""
    plain = stem(name)
    return plain.startswith(r"\operatorname") or (plain[1:].isalpha() and plain[0] == "\\" and not is_letter(plain))


def without_loose_braces(tokens: list[Token]) -> list[Token]:
    """Braces do not show in print, so -{a + b} is -a + b. Those that hold an argument or take a script stay."""
    texts = [*(token.text for token in tokens), ""]
    dropped: set[int] = set()
    open_ones: list[tuple[int, bool, int]] = []  # each one's place, whether it stays, and the arguments after it
    wanted = 0
    for n, text in enumerate(texts[:-1]):
        if text == "{":
            is_an_underbrace = tokens[n].mark == "group" and texts[n + 1] not in ("+", "-")
            open_ones.append((n, wanted > 0 or is_an_underbrace, max(0, wanted - 1)))
            wanted = 0
        elif text == "}" and open_ones:
            start, stays, wanted = open_ones.pop()
            if not (stays or texts[n + 1] in ("^", "_") or {r"\over", r"\choose"}.intersection(texts[start:n])):
                dropped |= {start, n}
        elif text in _ARGUMENTS:
            wanted = max(_ARGUMENTS[text], wanted)
        elif is_a_word(text) and text not in _TAKE_NONE:
            wanted = 1 if text.startswith(r"\operatorname") or texts[n + 1] != "{" else 3
        else:
            wanted = max(0, wanted - 1) or int(text == "]" and r"\sqrt" in texts[max(0, n - 3) : n])
    return [token for n, token in enumerate(tokens) if n not in dropped]


def with_wide_sums(side: list[Token]) -> list[Token]:
    """With brackets from the range of its last Σ to its end, if further terms stand there."""
    outer = outermost(side)
    starts = [n + 1 for n in outer if side[n].text == r"\sum"]
    if not starts or not any(side[n].text in ("+", "-") for n in outer if n > starts[-1]):
        return side
    start = starts[-1]
    while start + 1 < len(side) and side[start].text in ("_", "^"):
        start += 2
        depth = int(side[start - 1].text == "{")
        while depth and start < len(side):
            depth += (side[start].text == "{") - (side[start].text == "}")
            start += 1
    return [*side[:start], Token("(", 0, 0), *side[start:], Token(")", 0, 0)]
