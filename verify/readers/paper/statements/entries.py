"""A clause of a paper, put as an entry of a claim file would have it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from .displays import states_a_relation
from .paraphrases import as_a_class, without_its_role
from .symbols import FORMULA, LETTER, NAME, plain_notation, with_bold_apart

_SEQUENCE = re.compile(
    r"(?:\\\{|\()(?P<term>[^$(){}]+(?:\{\w\})?)(?:\\\}|\))_\{(?P<index>[a-z]) ?= ?(?P<first>\d)\}\^\{?\+?\\infty\}?"
)
_SAID_TWICE = re.compile(r"^(\$[^$]*arg[^$]*min[^$]*\$) (?:is|be) (?:an?|the) minimi[sz]er(?: of \$[a-zA-Z]\$)?$")
_LIST = re.compile(rf"({LETTER})_\{{?1\}}?\s*,[^$]{{0,20}}\\dots\s*,\s*\1_\{{?([a-zA-Z])\b")
_CLASS_OF_FUNCTIONS = re.compile(
    rf"^\$\s*(?P<name>{LETTER})\s*\\in\s*(?:C|\\mathcal\{{C\}})\^\{{?(?P<order>[12])\}}?\s*"
    r"\((?P<space>\\mathbb\{R\}(?:\^\{?[a-z]\}?)?)\)\$(?P<verb> (?:is|be)\b)?"
)


def entry_of(text: str, among: Sequence[str]) -> str:
    """`among` has all the texts of its claim."""
    text = FORMULA.sub(lambda formula: f"${plain_notation(formula[1]).replace('&', ' ')}$", text)
    if any("random variable" in each for each in among):
        text = re.sub(r"(?<=\$) always$", " almost surely", text)
    text = as_a_class(without_its_role(_SAID_TWICE.sub(r"\1", text)))
    text = _SEQUENCE.sub(r"(\g<term>)_{\g<index> \\ge \g<first>}", text)
    text = _CLASS_OF_FUNCTIONS.sub(_in_words, with_bold_apart(text, among))
    while (joined := _with_a_list_joined(text)) != text:
        text = joined
    return " ".join(_with_totals_apart(_with_ends(text, among), among).split())


def _with_totals_apart(text: str, among: Sequence[str]) -> str:
    """The formula reader cannot have a random X beside X_1, …, X_n, so the X of X = ΣX_i gets a mark."""
    everything = plain_notation(" ".join(among))
    total = re.search(r"\$([A-Z])\s*:?=\s*\\sum[^$]*\b\1_", everything)
    if total is None or "tilde" in everything:
        return text
    bare = re.compile(rf"(?<![a-zA-Z\\{{]){total[1]}(?![_a-zA-Z])")
    return FORMULA.sub(lambda formula: bare.sub(rf"\\tilde{{{total[1]}}}", formula[0]), text)


def _with_ends(text: str, among: Sequence[str]) -> str:
    """A sum with no ends runs over the one list, such as X_1, …, X_n, that the statement has."""
    lists = {found for each in among for found in _LIST.findall(plain_notation(each))}
    if len({last for _, last in lists}) != 1:
        return text
    stems, last = "|".join(re.escape(stem) for stem, _ in lists), min(lists)[1]
    endless = rf"\\sum_(?:([ij])|\{{([ij])\}})(?!\s*\^)(?=[^$]*(?:{stems})_)"
    return re.sub(endless, lambda found: rf"\sum_{{{found[1] or found[2]}=1}}^{{{last}}}", text)


def _in_words(match: re.Match[str]) -> str:
    """f ∈ C²(ℝⁿ), which may be the subject of a sentence."""
    signature = rf"${match['name']} \colon {match['space']} \to \mathbb{{R}}$"
    adjective = "twice differentiable" if match["order"] == "2" else "differentiable"
    return f"{signature} is {adjective}{' and' if match['verb'] else ''} "


def _with_a_list_joined(text: str) -> str:
    """`$x$, $y > 0$` is one formula."""
    formulas = list(FORMULA.finditer(text))
    for first, second in pairwise(formulas):
        is_a_list = text[first.end() : second.start()] == ", " and not states_a_relation(first[1])
        if is_a_list and NAME.fullmatch(first[1].rpartition(",")[2][-80:]):
            return f"{text[: first.end() - 1]}, {text[second.start() + 1 :]}"
    return text


def only_names(text: str) -> bool:
    """As in "for all x, y"."""
    names = re.fullmatch(r"\$[^$]*\$(?:(?:,| and|, and) \$[^$]*\$)*", text) and FORMULA.findall(text)
    parts = [part for formula in names or () for part in plain_notation(formula).split(",")]
    return bool(parts) and all(len(part) < 80 and NAME.fullmatch(part) for part in parts)
