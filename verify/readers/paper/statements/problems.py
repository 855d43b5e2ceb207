"""The problem that a paper poses, min f(x): what it defines, and what its solutions are."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ..document import Paper
from .conclusions import ASSUMED, Clause
from .subjects import subjects_of
from .symbols import LETTER, plain_notation, symbols_of

_GAP = r"(?:\s|~|&|\\[,;: ]|\\q?quad(?![a-z])|\\left|\\right|\\[{}]|\\[bB]igg?[lr]?(?![a-z]))*+"
_PROBLEM = re.compile(
    rf"{_GAP}(?:\\min|\\operatorname\{{minimi[sz]e\}})_(?:\{{\s*{LETTER}\s*(?:\\in\s*"
    r"(?P<region>\\mathbb\{R\}\^\{?\w\}?"
    rf"|\\mathcal\{{[A-Z]\}}|\\Omega|[A-Z]))?\s*\}}|[a-z]){_GAP}\[?(?P<objective>(?P<name>{LETTER})\({LETTER}\))"
    rf"(?:\s*(?::?=|\\triangleq|\\coloneqq|\\equiv)(?P<value>(?:(?!\\text|\\quad|\\\\)[^<>])*?))?{_GAP}(?:"
    rf"(?<=right)\])?[,.]?{_GAP}"
)
_OPENS = re.compile(r"[^=<>]{0,60}?(?:\\min|minimi[sz]e)")
_SOLUTION = re.compile(
    r"(?P<point>\$[^$<>=]*\$) (?:is|be|denotes?) (?:an?|any|the) (?:unique |global )?(?:"
    r"(?:optimal )?solution|minimi[sz]er"
    r"|optimum)(?: (?:of|to) (?:the |this )?(?:[pP]roblem ?)?(?:\(?\\ref\{(?P<label>[^{}]*)\}\)?)?)?"
)


class Problem(NamedTuple):
    name: str
    region: str  # none for the whole space
    definition: str


def _problem_in(formula: str) -> Problem | None:
    if len(formula) > 400 or (found := _PROBLEM.fullmatch(plain_notation(formula))) is None:
        return None
    region = found["region"] if found["region"] and "mathbb" not in found["region"] else ""
    return Problem(found["name"], region, f"${found['objective']} = {found['value']}$" if found["value"] else "")


def _posed_by(clause: str) -> Problem | None:
    posed = re.fullmatch(r"\$([^$]*)\$ is a problem", clause)
    return _problem_in(posed[1]) if posed else None


def objective_of(clause: str) -> set[str]:
    problem = _posed_by(clause)
    return symbols_of([f"${problem.name}$"]) if problem else set()


class Problems:
    def __init__(self, paper: Paper) -> None:
        self._labels = paper.labels
        self._posed = [math for math in paper.maths if _OPENS.match(paper.text, math.start, math.end)]
        self._starts = [math.start for math in self._posed]
        self._problems = [
            None
            if re.match(r"[^.]{0,30}(?:subject|s\.t)", paper.text[math.end : math.end + 50])
            else _problem_in(paper.text[math.start : math.end])
            for math in self._posed
        ]
        others = (n for n, problem in enumerate(self._problems) if problem != self._problems[0])
        self._first_other = next(others, len(self._posed))

    def solved_by(self, clause: str, at: int) -> Problem | None:
        """As in "x* is an optimal solution of (1)". With no label, only one problem may have been posed."""
        found = _SOLUTION.fullmatch(clause)
        if found is None:
            return None
        position = self._labels.get(found["label"], -1) if found["label"] else at
        count = bisect_left(self._starts, position + 1)
        is_known = count and (position < self._posed[count - 1].end if found["label"] else count <= self._first_other)
        return self._problems[count - 1] if is_known else None


def with_problems_spelt_out(shows: str, clauses: list[Clause]) -> Iterator[Clause]:
    """A problem bears only on a statement about its objective, and defines that unless the statement describes it."""
    assumed = [clause.text for clause in clauses if clause.force in ASSUMED and not clause.text.endswith("a problem")]
    described = {symbol for clause in clauses if clause.force == "stated" for symbol in subjects_of(clause.text)}
    for clause in clauses:
        if (problem := _posed_by(clause.text)) is None:
            posed = re.fullmatch(rf"\$.*?min_\{{?\s*({LETTER}).*\$ is a problem", clause.text)
            own = symbols_of([clause.text]) - symbols_of([f"${posed[1]}$"]) if posed else set()
            if not posed or clause.force == "stated" or own & symbols_of([shows, *assumed]):
                yield clause
            continue
        own = objective_of(clause.text)
        if not own & symbols_of([shows, *assumed]):
            continue
        if problem.region:
            yield clause._replace(force="earlier")
        if problem.definition:
            yield Clause(problem.definition, "earlier" if own & described else clause.force)
