"""Lists with dots, as in a_1, …, a_n ≥ 0 and a_1 ≤ … ≤ a_n, written with an index instead."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .source import Formula

_DOTS = r"(?:\\l?dots[bc]?|\\cdots|\.\.\.|…)(?![a-zA-Z])"
_STEM = r"(?<![a-zA-Z\\])(?P<stem>\\[a-zA-Z]+\s*\{[^{}]*\}|\\[a-zA-Z]+|[^\W\d_])"
_NUMBER = r"_(?:\{(-?\d+)\}|(\d+))"
_LAST = r"(?P=stem)_(?:\{(?P<braced>[^{}]+)\}|(?P<bare>\\[a-zA-Z]+|\d+|[a-zA-Z]))"
_SIGN = r"\\[lg]eq?(?:slant)?(?![a-zA-Z])|[<>]=?|[≤≥]"


def _series(joint: str) -> re.Pattern[str]:
    again = r"\s*(?P=joint)\s*"
    firsts = rf"(?P<firsts>{_NUMBER}\s*(?P<joint>{joint})\s*(?:(?P=stem){_NUMBER}{again})*)"
    return re.compile(rf"{_STEM}{firsts}{_DOTS}(?:{again}{_LAST})?")


LIST, _CHAIN, _SUM = _series(","), _series(_SIGN), _series(r"\+")
_OPENS_A_SUM = re.compile(rf"(?:^|[$(\[{{=]|{_SIGN}|(?:^|[(\[𝔼$]|\\left|\{{E\}}|{_SIGN})\s*\\?\|)\s*$")
_ENDS_A_SUM = re.compile(rf"\s*(?:$|[-+$)\]}}=|]|\\\||\\right|{_SIGN})")


def spelt_with_an_index(formula: Formula, taken: str) -> Iterator[tuple[Formula, Formula | None]]:
    """Each relation that the formula holds, with the range of its new index if it has one."""
    text = formula.text
    lists = [match for match in LIST.finditer(text) if not _is_within_brackets(text[: match.start()])]
    chain = _CHAIN.search(text)
    if not lists and not chain:
        yield formula, None
        return
    index = _new_index(taken)

    def span(first: int, last: str | None) -> Formula:
        return formula.respelt(rf"{index} = {first}, \dots" + (f", {last}" if last else ""))

    if chain and not lists:
        stem, (first, last) = chain["stem"], _ends(formula, chain)
        step = f"{stem}_{{{index}}} {chain['joint']} {stem}_{{{index}+1}}"
        yield formula.respelt(step), span(first, last and f"{last} - 1")
        if before := text[: chain.start()].strip(" $"):
            yield formula.respelt(f"{before} {stem}_{{{first}}}"), None
        if after := text[chain.end() :].strip(" $."):
            if last is None:
                raise formula.error(chain.end(), "an endless chain has no last term: bound each term instead")
            yield formula.respelt(f"{stem}_{{{last}}} {after}"), None
        return
    ends = {_ends(formula, match) for match in lists}
    if len(ends) > 1:
        raise formula.error(lists[-1].start(), "give lists of different lengths separately")
    for match in lists:
        term = f"{match['stem']}_{{{index}}}".ljust(len(match[0]))
        text = text[: match.start()] + term + text[match.end() :]
    yield formula.respelt(text), span(*ends.pop())


def with_sums(text: str, taken: str) -> str:
    """X_1 + … + X_n, if nothing beside it could belong to its first or its last term."""

    def summed(match: re.Match[str]) -> str:
        last, index = match["braced"] or match["bare"], _new_index(taken)
        stands_alone = _OPENS_A_SUM.search(text[: match.start()]) and _ENDS_A_SUM.match(text, match.end())
        if not (last and stands_alone):
            return match[0]
        return rf"(\sum_{{{index}={_ends(Formula(text), match)[0]}}}^{{{last}}} {match['stem']}_{{{index}}})"

    return _SUM.sub(summed, text)


def _new_index(taken: str) -> str:
    letters = re.sub(r"\\(?:text|math)[a-z]*\s*\{[^{}]*\}|\\[a-zA-Z]+|[a-zA-Z]{4,}", "", taken)
    return next((letter for letter in "ijlkpqrsw" if letter not in letters), "iota")


def _is_within_brackets(before: str) -> bool:
    return sum(map(before.count, "({[")) > sum(map(before.count, ")}]"))


def _ends(formula: Formula, match: re.Match[str]) -> tuple[int, str | None]:
    numbers = [int(braced or bare) for braced, bare in re.findall(_NUMBER, match["firsts"])]
    if numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        raise formula.error(match.start(), "the indices of a list must go up by 1")
    return numbers[0], match["braced"] or match["bare"]
