"""A regular expression of the phrase book, as a user can read it: `[optional]` and `(one / other)`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from lark import Lark, Token, Transformer, v_args

_PARSER = Lark(
    r"""
    choice: sequence ("|" sequence)*
    sequence: (_atom | repeated)*
    repeated: _atom TIMES
    _atom: group | character | wildcard
    group: OPENING choice ")"
    character: /[^\\()\[|?*+.]|\\[^a-zA-Z]/
    wildcard: /\.|\\[a-zA-Z]|\[(\\.|[^\]\\])+\]/
    OPENING: /\((\?(:|<?[=!]|P<\w+>))?/
    TIMES: /[?*+]\??/
    """,
    start="choice",
    parser="lalr",
)
# The book lets these vary freely. One form stands for all, and the page says so once.
_USUAL_FORMS = (
    (r"\\S\+(?= \?-)", "@"),
    (r" \?- \?", "-"),
    (r"(?<=[-.]\?) \?| \?(?=,|\[,)", ""),
    (r" \?|\[- \]", " "),
    (r"\[sz\]", "z"),
    (r"\(\?:skew\|anti\)-\?", "(?:skew-|anti)"),
    (r"(?<=[a-z])-\?(?=[A-Z])", "-"),
    (r"(?<=[a-z])-\?|,\?|(?<=[a-z)]{2})s\?", ""),
    (r"\\\.\?", r"\\."),
    (r"\ban\?", "a"),
    (r"matri\(\?:x\|ces\)", "matrix"),
    (r"\[,:\]", ","),
    (r"\[\(\\\[\]", r"\\["),
    (r"\[\)\\\]\]", r"\\]"),
)


class Wording(NamedTuple):
    shown: str
    spellings: list[str]  # the plainest, and then that with one choice changed. A wildcard has none.


_NOTHING = Wording("", [""])


def alternatives(phrase: str, slots: Mapping[str, str]) -> list[Wording]:
    """`slots` has the text for `@`, and for each named group that is to be filled in."""
    for pattern, usual in _USUAL_FORMS:
        phrase = re.sub(pattern, usual, phrase)
    return _Reading(slots).transform(_PARSER.parse(phrase))


def _either(options: list[Wording]) -> Wording:
    """Spaces that all the options share go outside the brackets."""
    before = " " * all(option.shown.startswith(" ") for option in options)
    after = " " * all(option.shown.endswith(" ") for option in options)
    listed = " / ".join(option.shown.strip() for option in options)
    shown = f"{before}({listed}){after}" if options[1:] else "".join(option.shown for option in options)
    return Wording(shown, [text for option in options for text in option.spellings])


@v_args(inline=True)
class _Reading(Transformer):
    def __init__(self, slots: Mapping[str, str]) -> None:
        super().__init__()
        self.slots = slots

    def character(self, token: Token) -> Wording:
        text = {"@": self.slots.get("@", "@"), "$": ""}.get(token, token[-1])
        return Wording(text, [text])

    def wildcard(self, _: Token) -> Wording:
        return Wording("…", [])

    def choice(self, *options: Wording) -> list[Wording]:
        return [option for option in options if option.spellings]

    def sequence(self, *parts: Wording) -> Wording:
        if not all(part.spellings for part in parts):
            return Wording("…", [])
        plain = [part.spellings[0] for part in parts]
        changed = ([*plain[:n], other, *plain[n + 1 :]] for n, part in enumerate(parts) for other in part.spellings[1:])
        return Wording("".join(part.shown for part in parts), ["".join(pieces) for pieces in (plain, *changed)])

    def repeated(self, part: Wording, times: Token) -> Wording:
        if times[0] == "+":
            return part
        if not part.spellings or not part.shown:
            return _NOTHING
        before, words, after = re.split(r"(\S.*\S|\S)", part.shown, maxsplit=1)
        words = re.sub(r"^\(((?:[^()]|\([^()]*\))+)\)$", r"\1", words)
        return Wording(f"{before}[{words}]{after}", ["", *part.spellings])

    def group(self, opening: Token, options: list[Wording]) -> Wording:
        if (name := opening.removeprefix("(?P<").removesuffix(">")) in self.slots:
            return Wording(self.slots[name], [self.slots[name]])
        if opening == "(?=" and options and all(option.shown.startswith(" ") for option in options):
            following = options[-1].spellings[-1]  # it counts only before certain words: show it with one
            return Wording(following, [following])
        return _NOTHING if opening.endswith(("=", "!")) else _either(options)
