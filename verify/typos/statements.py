"""The job of one statement of a paper: its verdict, and its repairs as edits of its own formulas."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from dataclasses import replace

from ..logic.statement import Statement
from ..logic.terms import conjuncts, upward
from ..logic.typing import from_json
from ..readers.claim import Claim, Part
from ..readers.paper.statements.conclusions import Conclusion
from ..readers.paper.statements.paraphrases import says_nothing
from ..readers.paper.statements.subjects import subjects_of
from ..readers.paper.statements.symbols import FORMULA, plain_notation
from ..readers.paper.statements.tables import Reading, read
from ..run.budget import Budget
from ..run.paper.conclusions import Checked, check_conclusion
from ..run.paper.statements import Outcome, Rewrite
from ..run.records import Result
from ..run.results import claim_result
from .orders import diagnose_order
from .repairs import diagnose

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S")
_LOOKS = ("{", "}", r"\left", r"\right", r"\,")
_SAME = {r"\leq": r"\le", r"\geq": r"\ge", r"\tfrac": r"\frac", r"\dfrac": r"\frac", r"\ln": r"\log"}
_MOST_TRIALS = 25


def check_statement(conclusions: tuple[Conclusion, ...], budget: Budget) -> Outcome:
    parts = [check_conclusion(conclusion, budget) for conclusion in conclusions]
    if any(part.result is None for part in parts):
        return _without_a_verdict(parts, conclusions)
    names = [str(n + 1) for n in range(len(parts))] if parts[1:] else [""]
    readings = {name: part.reading for name, part in zip(names, parts, strict=True) if part.reading}
    claim = Claim("", parts={name: Part(reading.claim.tasks[""]) for name, reading in readings.items()})
    result = claim_result(claim, {name: part.result or {} for name, part in zip(names, parts, strict=True)})
    outcome = Outcome(result=result, quotes=list(dict.fromkeys(quote for part in parts for quote in part.quotes)))
    kept = list(dict.fromkeys(clause for reading in readings.values() for clause in reading.kept))
    earlier = [clause.text for clause in kept if clause.force in ("standing", "guessed")]
    outcome["taken"] = [text for text in dict.fromkeys(earlier) if not says_nothing(plain_notation(text))]
    outcome["scopes"] = list(dict.fromkeys(scope for part in parts for scope in part.scopes))
    outcome["holds_there"] = all(part.holds_there or (part.result or {})["verdict"] == "proved" for part in parts)
    if result["verdict"] == "refuted":
        reading = readings[result.get("part", "")]
        result |= _repairs(reading, result, budget)
        outcome["rewrites"] = [_rewrite(reading, repair) for repair in result["repairs"]]
    return outcome


def _without_a_verdict(parts: list[Checked], conclusions: tuple[Conclusion, ...]) -> Outcome:
    lacking = [n for n, part in enumerate(parts) if part.result is None]
    first = next((n for n in lacking if parts[n].needs_input), lacking[0])
    reason, quotes = parts[first].reason, parts[first].quotes
    passed = [f"part {n + 1} {_WAS[part.result['verdict']]}" for n, part in enumerate(parts) if part.result]
    if passed and conclusions[first].obstacle:
        reason, quotes = f"restate {{}}: {reason}", [conclusions[first].shows]
    if parts[1:] and (passed or parts[first].needs_input):
        reason = "; ".join([*passed, f"for part {first + 1} of {len(parts)}, {reason}"])
    return Outcome(reason=reason, quotes=quotes, needs_input=bool(passed) or parts[first].needs_input)


_WAS = {"proved": "is proved", "survived": "survived", "refuted": "fails as it was read"}


def _repairs(reading: Reading, result: Result, budget: Budget) -> Result:
    brief = replace(budget, searching=0.3 * budget.searching)
    if "path" in result:
        return diagnose_order(reading.statement, result["path"], brief)
    return diagnose(reading.statement, None if "consequence" in result else result["witness"], brief)


def _rewrite(reading: Reading, repair: Result) -> Rewrite:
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
    return Rewrite()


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
