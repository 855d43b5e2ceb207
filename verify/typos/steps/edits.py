"""Small edits of one side of a step, on its tokens, so that each can be shown where the author typed it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ...readers.loose.groups import outermost
from ...readers.loose.letters import INDICES, is_parameter
from ...readers.loose.parser import BARS
from ...readers.loose.tokens import CLOSING, OPENING, Token, is_letter

_SIGN_OF = {"+": "+", "-": "−"}
_ENDS_OF_A_TERM = ("", "+", "-", *CLOSING)
_HALVES = [r"\frac", "1", "2"], [r"\frac", "{", "1", "}", "{", "2", "}"]
_SQUARES = ["^", "2"], ["^", "{", "2", "}"]


class Edit(NamedTuple):
    """The tokens from `start` to `end` become `new`."""

    start: int
    end: int
    new: str
    kind: str
    says: str  # to follow "this step holds if"
    cost: float  # lower for a likelier slip


def edits_of(side: list[Token], other: list[Token]) -> Iterator[Edit]:
    """Of the terms that the other side does not repeat."""
    texts, theirs = [token.text for token in side], [token.text for token in other]
    repeated = {_signed(theirs[start:end]) for start, end in _terms(other)}
    numbers = {text for text in (*texts, *theirs) if text[0].isdigit()}
    letters = sorted(_constants(texts) | _constants(theirs))
    scripts = _scripts(texts)
    for start, end in _terms(side):
        if _signed(texts[start:end]) not in repeated:
            for n in range(start, end):
                yield from _Place(texts, n, scripts[n]).edits(numbers, letters)


def _terms(side: list[Token]) -> list[tuple[int, int]]:
    cuts, bars = [0], 0
    for n in outermost(side):
        bars += side[n].text in BARS
        if n and side[n].text in _SIGN_OF and bars % 2 == 0 and side[n - 1].text not in "^_":
            cuts.append(n)
    return list(zip(cuts, [*cuts[1:], len(side)], strict=True))


def _signed(term: list[str]) -> tuple[str, ...]:
    return tuple(term if term[:1] in (["+"], ["-"]) else ["+", *term])


def _scripts(texts: list[str]) -> list[str]:
    """For each token, whether it stands in a subscript, in a superscript, or in neither."""
    found, enclosing = [], [""]
    for n, text in enumerate(texts):
        own = texts[n - 1] if n and texts[n - 1] in ("_", "^") else ""
        found.append("_" if "_" in (own, enclosing[-1]) else own or enclosing[-1])
        if text == "{":
            enclosing.append(found[-1])
        elif text == "}" and len(enclosing) > 1:
            enclosing.pop()
    return found


def _constants(texts: list[str]) -> set[str]:
    following = [*texts[1:], ""]
    return {
        text
        for text, script, after in zip(texts, _scripts(texts), following, strict=True)
        if is_letter(text) and is_parameter(text) and not script and after not in ("_", "(")
    }


def _is_a_denominator(texts: list[str], n: int) -> bool:
    """Whether it follows the first argument of a fraction."""
    depth = 0
    for position in range(n - 1, 0, -1):
        depth += (texts[position] == "}") - (texts[position] == "{")
        if depth == 0:
            return texts[position - 1] == r"\frac"
    return False


class _Place:
    """One token of a side."""

    def __init__(self, texts: list[str], n: int, script: str) -> None:
        self.texts, self.n, self.script, self.text = texts, n, script, texts[n]
        self.before, self.after = texts[n - 1] if n else "", self._at(n + 1)
        # It is a whole argument with no braces, so that anything longer needs them.
        self.is_alone = self.before in ("^", "_", r"\frac", r"\sqrt") or (
            self.text != "{" and _is_a_denominator(texts, n)
        )
        opens = self.before in ("", "+", "-", "(", "[", ",", r"\langle", r"\{", "{")
        self.starts_a_term = opens and not script and self.text not in CLOSING

    def _at(self, position: int) -> str:
        return self.texts[position] if position < len(self.texts) else ""

    def _edit(self, length: int, new: str, kind: str, says: str, cost: float) -> Edit:
        is_long = self.is_alone and length and len(new) > 1
        return Edit(self.n, self.n + length, f"{{{new}}}" if is_long else new, kind, says, cost)

    def edits(self, numbers: set[str], letters: list[str]) -> Iterator[Edit]:
        if self.text in _SIGN_OF:
            yield from () if self.is_alone else self._signs()
            return
        yield from (*self._factors(letters), *self._squares())
        if self.text[0].isdigit():
            yield from self._numbers(numbers)
        elif self.script and self.text in INDICES | {"T"}:
            yield from self._indices()
        elif not self.script and self.text in letters and self.after != "_" and "d" not in (self.text, self.before):
            yield from self._letters(letters)

    def _is_opening_bar(self, position: int) -> bool:
        return self.texts[position] in BARS and self.texts[:position].count(self.texts[position]) % 2 == 0

    def _signs(self) -> Iterator[Edit]:
        text, before = self.text, self.before
        if self.script == "_" and before == "{":
            return  # it is part of a name
        if text == "-" and (before in ("", *OPENING, ",") or self._is_opening_bar(self.n - 1)):
            yield self._edit(1, "", "sign", "a minus sign is removed", 1.2)
        else:
            new, kind = "+" if text == "-" else "-", "index" if self.script == "_" else "sign"
            yield self._edit(1, new, kind, f"{_SIGN_OF[text]} is {_SIGN_OF[new]}", 1 + bool(self.script))
        if self.script and self.after[:1].isdigit() and before in INDICES | {"T", "K", "N"}:
            yield self._edit(2, "", "index", f"the index {before}{_SIGN_OF[text]}{self.after} is {before}", 1.4)

    def _factors(self, letters: list[str]) -> Iterator[Edit]:
        if self.starts_a_term and self.before not in _SIGN_OF and not _is_a_denominator(self.texts, self.n - 1):
            yield self._edit(0, "-", "sign", "a minus sign is added", 1.3 + 0.6 * (self.before == "{"))
        if self.starts_a_term and not self.text[0].isdigit():
            if self.text != r"\frac":
                yield self._edit(0, "2", "constant", "a factor 2 is added", 1.4)
                yield self._edit(0, r"\frac{1}{2}", "constant", "a factor 1/2 is added", 1.9)
            yield from (self._edit(0, f"{each} ", "letter", f"a factor {each} is added", 2.4) for each in letters[:4])
        if self.before[:1].isdigit() and not self.script and not self.is_alone and self.text not in _ENDS_OF_A_TERM:
            yield from (self._edit(0, f"{each} ", "letter", f"a factor {each} is added", 2.3) for each in letters[:4])
        if self.is_alone and is_letter(self.text) and not self.script:
            yield self._edit(1, f"2{self.text}", "constant", "a factor 2 is added", 1.3)
        for half in _HALVES:
            end = self.n + len(half)
            if self.texts[self.n : end] == half and self._at(end) not in _ENDS_OF_A_TERM:
                yield self._edit(len(half), "", "constant", "a factor 1/2 is removed", 1.15)

    def _squares(self) -> Iterator[Edit]:
        n, text = self.n, self.text
        for square in _SQUARES:
            if self.texts[n : n + len(square)] == square:
                yield Edit(n, n + len(square), "", "power", "a square is removed", 1.4)
        if self.is_alone and is_letter(text) and not self.script:
            yield self._edit(1, f"{text}^2", "power", "a square is added", 1.5)
        ends_a_factor = text in (*BARS, ")", "]", r"\rangle", r"\nabla", r"\log") or (
            is_letter(text) and self.after != "("
        )
        end = n + 1
        if self.after == "_":
            end = (
                n + 3
                if self._at(n + 2) != "{"
                else next((m + 1 for m in range(n, len(self.texts)) if self.texts[m] == "}"), end)
            )
        if ends_a_factor and not (
            self._is_opening_bar(n) or self.script or self.is_alone or self._at(end) in ("^", "_")
        ):
            yield Edit(end, end, "^2", "power", "a square is added", 1.3 if text == r"\|" else 1.5)

    def _indices(self) -> Iterator[Edit]:
        goes_on = self.after == "_" or (not self.is_alone and self.after in ("+", "-", "=", r"\in"))
        if self.before in ("_", "^", "{", "(", ",") and not goes_on:
            is_a_limit = self.script == "^" and r"\sum" in self.texts[max(0, self.n - 9) : self.n]
            kind = "limit" if is_a_limit else "index"
            for sign, shown in _SIGN_OF.items():
                says = f"the index {self.text} is {self.text}{shown}1"
                yield self._edit(1, f"{self.text}{sign}1", kind, says, 1.5 + 0.5 * is_a_limit)

    def _letters(self, letters: list[str]) -> Iterator[Edit]:
        for other in (other for other in letters[:6] if other != self.text):
            yield Edit(self.n, self.n + 1, f"{other} ", "letter", f"{self.text} is {other}", 2.2)
        has_a_power = self.after == "^" and self._at(self.n + 2) != "{"
        is_a_term = self.starts_a_term and self._at(self.n + 1 + 2 * has_a_power) in _ENDS_OF_A_TERM
        if not self.is_alone and not is_a_term:
            yield self._edit(1 + 2 * has_a_power, "", "letter", f"a factor {self.text} is removed", 2.3)

    def _numbers(self, others: set[str]) -> Iterator[Edit]:
        script, value, lead = self.script, Fraction(self.text), self.texts[max(0, self.n - 5) : self.n]
        if script == "_" and self.before in ("_", "{") and any(bar in lead for bar in BARS):
            return  # it names a norm
        if script == "_" and self.before == "=" and value < 2:
            return  # the first term of a sum often vanishes, by a convention that is not read
        near = [value + 1, value - 1, *([] if script == "_" else [value / 2, value * 2])]
        far = [] if script else [value / 4, value * 4, *map(Fraction, sorted(others))]
        kind = {"_": "index", "^": "power"}.get(script, "constant")
        least = 0 if script == "_" and self.before not in _SIGN_OF else 2 if script == "^" else 1
        is_a_numerator = value == 1 and r"\frac" in lead[-2:]  # and 2/2 is nobody's intention
        beside = self.texts[self.n : self.n + 4] if is_a_numerator else [self.text]
        is_a_factor = (
            not script and not self.is_alone and (is_letter(self.after) or self.after in ("(", r"\|", r"\langle"))
        )
        for new in dict.fromkeys(each for each in (*near, *far) if each.denominator == 1 and each >= least):
            cost = (1.2 if new in near else 1.8) + 0.2 * bool(script) + 0.15 * (new > value)  # plainer is likelier
            if new == 1 != value and is_a_factor:
                yield self._edit(1, "", kind, f"a factor {self.text} is removed", cost)
            elif str(new) not in beside:
                yield self._edit(1, str(new), kind, f"{self.text} is {new}", cost)
