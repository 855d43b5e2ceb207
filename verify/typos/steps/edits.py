"""Small edits of one side of a step, on its tokens, so that each can be shown where the author typed it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from ...readers.loose.groups import outermost
from ...readers.loose.letters import INDICES, is_parameter
from ...readers.loose.tokens import CLOSING, OPENING, Token, is_letter

_SIGN_OF = {"+": "+", "-": "−"}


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
                yield from _at(texts, n, scripts[n], numbers, letters)


def _terms(side: list[Token]) -> list[tuple[int, int]]:
    cuts, bars = [0], 0
    for n in outermost(side):
        bars += side[n].text in ("|", r"\|")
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


def _at(texts: list[str], n: int, script: str, numbers: set[str], letters: list[str]) -> Iterator[Edit]:
    text, before, after = texts[n], texts[n - 1] if n else "", texts[n + 1] if n + 1 < len(texts) else ""
    is_alone = before in ("^", "_", r"\frac", r"\sqrt") or (n > 1 and text != "{" and _is_a_denominator(texts, n))
    starts_a_term = not script and (
        not n or before in ("+", "-", "(", "[", ",", r"\langle", r"\{") or (before == "{" and texts[n - 2] != "_")
    )

    def braced(new: str) -> str:
        return f"{{{new}}}" if is_alone and len(new) > 1 else new

    if text in _SIGN_OF and not is_alone:
        is_unary = not n or before in (*OPENING, ",") or (before in ("|", r"\|") and texts[:n].count(before) % 2 == 1)
        if not is_unary or text == "+":
            flipped = "+" if text == "-" else "-"
            yield Edit(
                n,
                n + 1,
                flipped,
                "index" if script == "_" else "sign",
                f"{_SIGN_OF[text]} is {_SIGN_OF[flipped]}",
                1 + bool(script),
            )
        elif text == "-":
            yield Edit(n, n + 1, "", "sign", "a minus sign is removed", 1.2)
        if script and after[:1].isdigit() and before in INDICES | {"T", "K", "N"}:
            yield Edit(n, n + 2, "", "index", f"the index {before}{_SIGN_OF[text]}{after} is {before}", 1.4)
        return
    if starts_a_term and text not in CLOSING:
        if before not in _SIGN_OF:
            yield Edit(n, n, "-", "sign", "a minus sign is added", 1.3)
        if not text[0].isdigit() and text != r"\frac":
            yield Edit(n, n, "2", "constant", "a factor 2 is added", 1.4)
            yield Edit(n, n, r"\frac{1}{2}", "constant", "a factor 1/2 is added", 1.9)
        for letter in letters[:4] if not text[0].isdigit() else ():
            yield Edit(n, n, f"{letter} ", "letter", f"a factor {letter} is added", 2.4)
    if is_alone and is_letter(text) and not script:
        yield Edit(n, n + 1, f"{{2{text}}}", "constant", "a factor 2 is added", 1.3)
    for half in ([r"\frac", "1", "2"], [r"\frac", "{", "1", "}", "{", "2", "}"]):
        if texts[n : n + len(half)] == half and texts[n + len(half) : n + len(half) + 1] not in (
            [],
            ["+"],
            ["-"],
            ["}"],
            [")"],
        ):
            yield Edit(n, n + len(half), "", "constant", "a factor 1/2 is removed", 1.15)
    if text[0].isdigit():
        yield from _numbers(texts, n, script, numbers, braced)
    elif text == "^" and "2" in (after, "".join(texts[n + 1 : n + 4]).strip("{}") if after == "{" else ""):
        yield Edit(n, n + (2 if after == "2" else 4), "", "power", "a square is removed", 1.4)
    elif (
        script
        and text in INDICES | {"T"}
        and after != "_"
        and (is_alone or after not in ("+", "-", "=", r"\in"))
        and (before in "_^{(,")
    ):
        for sign in "+-":
            yield Edit(
                n,
                n + 1,
                braced(f"{text}{sign}1"),
                "index",
                f"the index {text} is {text}{_SIGN_OF[sign]}1",
                1.5 + 0.5 * (r"\sum" in texts[max(0, n - 9) : n] and script == "^"),
            )
    elif not script and text in letters and after != "_" and "d" not in (text, before):
        yield from (
            Edit(n, n + 1, f"{other} ", "letter", f"{text} is {other}", 2.2) for other in letters[:6] if other != text
        )
        if not is_alone and not (starts_a_term and after in ("", "+", "-", *CLOSING)):
            yield Edit(
                n,
                n + 1 + 2 * (after == "^" and texts[n + 2 : n + 3] != ["{"]),
                "",
                "letter",
                f"a factor {text} is removed",
                2.3,
            )
    ends_a_factor = text in (r"\|", "|", ")", "]", r"\rangle", r"\nabla") or (is_letter(text) and after != "(")
    last = n + (2 if after == "_" and texts[n + 2 : n + 3] != ["{"] else 0)
    is_closing = text not in (r"\|", "|") or texts[:n].count(text) % 2 == 1
    if (
        ends_a_factor
        and is_closing
        and not script
        and not is_alone
        and texts[last + 1 : last + 2] not in (["^"], ["_"])
    ):
        yield Edit(last + 1, last + 1, "^2", "power", "a square is added", 1.3 if text == r"\|" else 1.5)


def _is_a_denominator(texts: list[str], n: int) -> bool:
    depth = 0
    for position in range(n - 1, -1, -1):
        depth += (texts[position] == "}") - (texts[position] == "{")
        if depth == 0:
            return texts[position - 1 : position] == [r"\frac"]
    return False


def _numbers(texts: list[str], n: int, script: str, others: set[str], braced: Callable[[str], str]) -> Iterator[Edit]:
    text, value = texts[n], Fraction(texts[n])
    before, after = texts[n - 1] if n else "", texts[n + 1] if n + 1 < len(texts) else ""
    if script == "_" and any(bar in texts[max(0, n - 5) : n] for bar in (r"\|", "|")) and before in "_{":
        return  # it names a norm
    near = [value + 1, value - 1] + ([] if script == "_" else [value / 2, value * 2])
    far = [] if script else [value / 4, value * 4, *map(Fraction, sorted(others))]
    kind = "index" if script == "_" else "power" if script else "constant"
    # 2/2 is nobody's intention.
    beside = (
        {other for other in texts[max(0, n - 3) : n + 4] if other[0].isdigit()}
        if r"\frac" in texts[max(0, n - 5) : n]
        else set()
    )
    if len([other for other in texts[max(0, n - 5) : n + 5] if is_letter(other)]) < 2 or text == "1":
        near = [each for each in near if str(each) not in beside]
        far = [each for each in far if str(each) not in beside]
    for new in dict.fromkeys(each for each in (*near, *far) if each != value and each.denominator == 1):
        cost = (1.2 if new in near else 1.8) + 0.2 * bool(script) + 0.15 * (new > value)  # plainer is likelier
        is_a_factor = (
            not script and (is_letter(after) or after in ("(", r"\|", r"\langle")) and before not in (r"\frac", "}")
        )
        if new == 1 and is_a_factor:
            yield Edit(n, n + 1, "", kind, f"a factor {text} is removed", cost)
        elif new > (script == "^") or (new == 0 and script == "_" and before not in _SIGN_OF):
            yield Edit(n, n + 1, braced(str(new)), kind, f"{text} is {new}", cost)
