"""A display as chains of relations: which rows go on, which begin anew, and what is only a note in the margin."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, field

from .tokens import CLOSING, OPENING, RELATIONS, ROW, WIDE, WORDS, Token, is_letter

_OPERATORS = ("+", "-", r"\cdot", "/")
_EXTREMES = (r"\min", r"\max", r"\argmin", r"\argmax")
_RANGE = re.compile(r"= [01] , (?:[12] , )?\\dots")
_BREAKS = (",", ";", r"\implies", r"\iff", r"\forall", r"\exists", ":", r"\land", r"\lor")


@dataclass
class Chain:
    """There is one more side than there are signs."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    after: str = ""  # what joins it to what comes before, such as ",", "\forall" or some words
    listed: list[list[Token]] = field(default_factory=list)  # the a and b of "a, b, c > 0"

    @property
    def is_whole(self) -> bool:
        return bool(self.signs) and all(self.sides)

    @property
    def start(self) -> int:
        return (self.sides[0] or self.signs)[0].start

    @property
    def end(self) -> int:
        return (self.sides[-1] or self.signs)[-1].end


def chains_of(tokens: list[Token]) -> list[Chain]:
    """Also those without a relation, such as the first items of a list."""
    found: list[Chain] = []
    main: Chain | None = None  # the chain that a next row may go on with
    depth = 0
    rows = [row for row in _rows(tokens) if any(token.text not in ("&", WIDE, ".", ",") for token in row)]
    for row in rows:
        first = next(token for token in row if token.text not in ("&", WIDE))
        depth = 0 if first.text in RELATIONS else depth
        is_open = depth > 0
        pieces, depth = _pieces(row, depth)
        for n, (after, piece) in enumerate(pieces):
            is_first = not any(earlier for _, earlier in pieces[:n])
            if not piece:
                continue
            if (
                is_first
                and main is not None
                and (is_open or (not after.startswith(("\\i", "\\f")) and _goes_on(main, row, piece)))
            ):
                chain = main
            else:
                found.append(chain := Chain(after=after))
                main = chain if is_first or after in (r"\implies", r"\iff") else main
            for token, is_outermost in piece:
                if is_outermost and token.text in RELATIONS:
                    chain.signs.append(token)
                    chain.sides.append([])
                elif not (
                    token.text in _OPERATORS
                    and chain.sides[-1][-1:]
                    and token is piece[0][0]
                    and chain.sides[-1][-1].text == token.text
                ):
                    chain.sides[-1].append(token)
    for before, chain in itertools.pairwise(found):
        if chain.after == "," and not before.signs and 0 < len(before.sides[0]) <= 5:
            chain.listed, chain.after = [*before.listed[-8:], before.sides[0]], before.after
    return list(map(_without_repeated_signs, found))


def _rows(tokens: list[Token]) -> list[list[Token]]:
    rows: list[list[Token]] = [[]]
    braces = 0
    for token in tokens:
        braces += (token.text in ("{", r"\begin")) - (token.text in ("}", r"\end"))
        if token.text == ROW and braces <= 0:
            rows.append([])
        else:
            rows[-1].append(token)
    return rows


def _pieces(row: list[Token], depth: int) -> tuple[list[tuple[str, list[tuple[Token, bool]]]], int]:
    """The formulas of a row, each with what comes before it. Each token is told whether it is outside all brackets."""
    pieces: list[tuple[str, list[tuple[Token, bool]]]] = [("", [])]
    is_aligned = False
    for n, token in enumerate(row):
        text, piece = token.text, pieces[-1][1]
        last = piece[-1][0].text if piece else ""
        following = next((t for t in row[n + 1 :] if t.text not in ("&", WIDE)), None)
        upcoming = following.text if following else ""
        is_complete = bool(piece) and last not in (*_OPERATORS, *RELATIONS, *OPENING, "^", "_")
        if text in ("&", WIDE):
            stands_apart = text == WIDE or is_aligned
            is_aligned |= text == "&"
            goes_on = upcoming in (*_OPERATORS, *RELATIONS, *CLOSING) or (text == WIDE and _awaits_a_body(piece))
            if depth == 0 and is_complete and stands_apart and not goes_on:
                pieces.append((" ", []))
        elif depth == 0 and (text in _BREAKS or (text == "." and upcoming in ("", WORDS))):
            pieces.append((text, []))
        elif depth == 0 and text == WORDS and (is_complete or not _is_a_name(token, upcoming)):
            pieces.append((token.mark, []))
        elif (
            depth == 0
            and text == "("
            and upcoming == WORDS
            and is_complete
            and len(following.mark if following else "") > 6
        ):
            pieces.append((" ", [(token, False)]))
            depth += 1
        elif depth == 0 and is_complete and _starts_a_range(row, n) and _has_a_sign(piece):
            pieces.append((",", [(token, True)]))
        elif text != ".":
            depth = max(0, depth + (text in OPENING) - (text in CLOSING))
            piece.append((token, depth == 0 and text not in CLOSING))
    return pieces, depth


def _starts_a_range(row: list[Token], n: int) -> bool:
    """As "j = 1, …, k" does, which authors may set off by a space alone."""
    return is_letter(row[n].text) and bool(_RANGE.match(" ".join(token.text for token in row[n + 1 : n + 7])))


def _has_a_sign(piece: list[tuple[Token, bool]]) -> bool:
    return any(is_outermost and token.text in RELATIONS for token, is_outermost in piece)


def _awaits_a_body(piece: list[tuple[Token, bool]]) -> bool:
    """As "min_x" does."""
    outer = [token.text for token, is_outermost in piece if is_outermost]
    return any(outer[-n:][:2] == [sign, "_"] for sign in _EXTREMES for n in (2, 3))


def _is_a_name(words: Token, upcoming: str) -> bool:
    """Such as "total regret" before an equals sign."""
    return bool(re.fullmatch(r"[A-Za-z-]+( [A-Za-z-]+){0,3}", words.mark)) and upcoming in (
        "",
        *RELATIONS,
        *_OPERATORS[:1],
    )


def _goes_on(chain: Chain, row: list[Token], piece: list[tuple[Token, bool]]) -> bool:
    first, last = piece[0][0].text, chain.sides[-1][-1].text if chain.sides[-1] else ""
    if first in RELATIONS or last in ("", *_OPERATORS):
        return True
    is_indented = row[0].text in ("&", WIDE)
    return first in _OPERATORS and (first != "-" or is_indented or not _has_a_sign(piece) or not chain.signs)


def _without_repeated_signs(chain: Chain) -> Chain:
    """Some authors end a row with the relation that the next one begins with."""
    for n in reversed(range(1, len(chain.signs))):
        if not chain.sides[n] and chain.signs[n - 1].text == chain.signs[n].text:
            del chain.sides[n], chain.signs[n - 1]
    return chain
