"""A repair of a paper's statement as an edit of the author's own formula."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator

from ..exact.algebra import Rejected
from ..exact.forms.normal import Forms
from ..logic.statement import Statement
from ..logic.terms import conjuncts, upward
from ..logic.typing import from_json
from ..readers.loose.chains import chains_of
from ..readers.loose.problems import Problem, placeless
from ..readers.loose.problems import Reading as LooseReading
from ..readers.loose.tokens import spelt
from ..readers.paper.statements.subjects import subjects_of
from ..readers.paper.statements.symbols import FORMULA
from ..readers.paper.statements.tables import Reading, read
from ..run.paper.statements import Rewrite
from ..run.records import Result

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S")
_LOOKS = ("{", "}", r"\left", r"\right", r"\,")
_SAME = {r"\leq": r"\le", r"\geq": r"\ge", r"\tfrac": r"\frac", r"\dfrac": r"\frac", r"\ln": r"\log"}
_DENOMINATOR = re.compile(r"\}\s*\{(?=[a-zA-Z\\])")
_TERM = re.compile(r"(?:[-+=<>(]|\\[lg]eq?(?![a-z]))\s*(?=[a-zA-Z\\(])(?P<constant>(?:\\[a-z]+|[A-Z])(?=[\s\\])|)")
_MOST_TRIALS = 25


def rewrite_of(reading: Reading, repair: Result) -> Rewrite:
    """The repair as an edit of one formula. It counts only if the edited text reads as the repaired claim."""
    if not repair["before"]:
        return _narrowed(reading, repair)
    wanted = from_json(repair["claim"])
    trials = (trial for text in reading.texts for trial in _trials(text, repair["before"], repair["after"]))
    for _, text, start, end, new in sorted(trials)[:_MOST_TRIALS]:
        edited = text[:start] + new + text[end:]
        clauses = [clause._replace(text=edited) if clause.text == text else clause for clause in reading.kept]
        again = read(edited if text == reading.shows else reading.shows, clauses)
        if not again.problem and not again.unread and _said(again.statement) == _said(wanted):
            return _at(text, start, end, new)
    return _rescaled(reading.shows, repair["after"])


def _rescaled(text: str, after: str) -> Rewrite:
    """A factor goes where an author would put it, which is seldom where the engine prints it."""
    for start, end, new in _rescalings(text, sorted(set(re.findall(r"[2-9]", after)))):
        rewrite = _at(text, start, end, new)
        edited = FORMULA.findall(text[:start] + new + text[end:])
        if rewrite and _have_equal_sides(edited[rewrite["formula"]], after):
            return rewrite
    return Rewrite()


def _rescalings(text: str, factors: list[str]) -> Iterator[tuple[int, int, str]]:
    for factor in factors:
        yield from ((each.end(), each.end(), factor) for each in _DENOMINATOR.finditer(text))
        for term in _TERM.finditer(text):
            if term["constant"]:
                yield *term.span("constant"), rf"\frac{{{term['constant']}}}{{{factor}}}"
            start = term.start("constant")
            yield from ((start, start, new) for new in (factor, rf"\frac{{1}}{{{factor}}}"))


def _have_equal_sides(first: str, second: str) -> bool:
    chains = [chain for latex in (first, second) for chain in chains_of(placeless(latex))]
    if len(chains) != 2 or len({tuple(sign.text for sign in chain.signs) for chain in chains}) != 1:
        return False
    sides = LooseReading(Problem(tuple(spelt(side) for chain in chains for side in chain.sides), ())).sides
    half, forms = len(sides) // 2, Forms()
    try:
        return all(forms.is_zero(forms(a - b)) for a, b in zip(sides[:half], sides[half:], strict=True))
    except Rejected:
        return False


def _said(statement: Statement) -> tuple[object, ...]:
    hypotheses = {upward(link) for term in statement.hypotheses for link in conjuncts(term)}
    return statement.shows, hypotheses, statement.definitions, statement.sequences


def _narrowed(reading: Reading, repair: Result) -> Rewrite:
    """A new bound on a variable goes beside the one that it has."""
    about = subjects_of(f"${repair['after']}$")
    for clause in reading.kept:
        formula = FORMULA.fullmatch(clause.text)
        if formula and clause.force == "stated" and about and subjects_of(clause.text) == about:
            sides = [
                re.fullmatch(r"[^<>=]*?(>|<|\\[lg]e)q?\s*(-?[\d.]+)\s*", text) for text in (formula[1], repair["after"])
            ]
            if sides[0] and sides[1] and (sides[0][1] in r"> \ge") == (sides[1][1] in r"> \ge"):
                new = repair["after"][sides[1].start(1) :]
                return _at(clause.text, 1 + sides[0].start(1), formula.end(1), new)
            return _at(clause.text, formula.end(1), formula.end(1), f", {repair['after']}")
    return Rewrite()


def _at(text: str, start: int, end: int, new: str) -> Rewrite:
    for n, formula in enumerate(FORMULA.finditer(text)):
        if formula.start(1) <= start and end <= formula.end(1):
            return Rewrite(text=text, formula=n, start=start - formula.start(1), end=end - formula.start(1), new=new)
    return Rewrite()


def _tokens(text: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text) if token[0] not in _LOOKS]


def _words(tokens: list[re.Match[str]]) -> list[str]:
    return [_SAME.get(token[0], token[0]) for token in tokens]


def _trials(text: str, before: str, after: str) -> Iterator[tuple[float, str, int, int, str]]:
    """The one change between two printed formulas, at each place of the text where it fits, the likeliest first."""
    old, new, own = _tokens(before), _tokens(after), _tokens(text)
    changes = [
        c for c in difflib.SequenceMatcher(None, _words(old), _words(new), False).get_opcodes() if c[0] != "equal"
    ]
    if not changes:
        return
    (_, first, _, new_first, _), (_, _, last, _, new_last) = changes[0], changes[-1]
    added = after[new[new_first].start() : new[new_last - 1].end()] if new_first < new_last else ""
    added = re.sub(r"\{(\w)\}", r"\1", added + "}" * (added.count("{") - added.count("}")))
    removed, words = _words(old[first:last]), _words(own)
    for n in range(1, len(own) - len(removed)):
        if words[n : n + len(removed)] == removed:
            is_alike = first and words[n - 1] == _words(old)[first - 1]
            distance = abs(n / len(own) - first / len(old)) + (not is_alike)
            if not removed:
                for at in {own[n - 1].end(), own[n].start()}:
                    yield distance, text, at, at, added
                continue
            start, end = own[n].start(), own[n + len(removed) - 1].end()
            end += max(0, text.count("{", start, end) - text.count("}", start, end))
            yield distance, text, start, end, added + " " * (added[-1:].isalpha() and text[end].isalpha())
            yield distance + 0.5, text, start, end, f"{{{added}}}"
