"""From the results of statements to those of claims."""

from __future__ import annotations

from collections.abc import Iterator

from ..logic.classes import Variable
from ..logic.statement import Statement
from ..logic.task import Task, worst
from ..logic.typing import from_json
from ..notation.latex import Printer, equations, latex_name, ranges
from ..readers.claim import Claim, as_printed
from ..readers.links import ARGUMENTS
from .records import Reading, Result


def reading_of(statement: Statement, first_format: bool = False) -> Reading:
    show = Printer(statement, first_format)
    reading: Reading = {
        "latex": show.conclusion(statement.shows),
        "given": list(map(show, statement.given)),
        "where": list(map(show, equations(statement))),
        "variables": ranges(statement, first_format),
    }
    if hidden := list(map(latex_name, statement.constants)):
        reading["latex"] += rf" \text{{ for some constant{'s' * (len(hidden) > 1)} }} {', '.join(hidden)} > 0"
    if statement.eventually and "toward" not in statement.variables.get(statement.eventually, Variable()).parameters:
        reading["eventually"] = statement.eventually
    return reading


def about(statement: Statement) -> Result:
    return {"statement": reading_of(statement), "claim": statement.to_json()}


def claim_result(claim: Claim, parts: dict[str, Result]) -> Result:
    """A claim has its worst part's verdict, and that part's evidence."""
    if claim.problem:
        parts = {"": {"verdict": "error", "reason": claim.problem}}
    else:
        parts = {key: part for name in claim.tasks for key, part in _with_its_link(claim, name, parts)}
    if claim.unread:
        parts = {name: _short_of_its_clauses(claim, part) for name, part in parts.items()}
    verdict = worst(part["verdict"] for part in parts.values())
    name = next(name for name, part in parts.items() if part["verdict"] == verdict)
    result = Result(id=claim.id, verdict=verdict, passed=claim.passes_with(verdict)) | _description(claim) | parts[name]
    if list(parts) != [""]:
        result.pop("proof", None)
        result |= {"part": name, "parts": [Result(name=key) | part for key, part in parts.items()]}
    return result


def _short_of_its_clauses(claim: Claim, part: Result) -> Result:
    """A proof needs no further hypothesis. Any other verdict might change with one."""
    verdict = part["verdict"]
    if verdict in ("undecided", "error") or (verdict == "proved" and not claim.may_be_misread):
        return part
    found = {"proved": "it holds as it stands", "survived": "no counterexample was found"}.get(verdict, "it fails")
    quoted = " and ".join(f'"{text}"' for text in claim.unread)
    reason = f"{found} without {quoted}: restate that under given or where, and take it out of unread"
    return Result(verdict="undecided", reason=reason, statement=part["statement"], claim=part["claim"])


def _with_its_link(claim: Claim, name: str, parts: dict[str, Result]) -> Iterator[tuple[str, Result]]:
    """The part; and its printed form as another, if that got a verdict."""
    part, link, task = parts[name] | about(claim.tasks[name].statement), claim.links.get(name), claim.printed.get(name)
    printed = parts.get(as_printed(name), Result(verdict="undecided"))
    if isinstance(task, Task) and printed["verdict"] not in ("undecided", "error"):
        yield from ((name, part), (as_printed(name), printed | about(task.statement)))
        return
    if link is not None:
        part["link"] = {"printed": link.printed, "rule": link.rule, "says": ARGUMENTS[link.rule], "checked": False}
        part["link"]["reason"] = task if isinstance(task, str) else printed.get("reason", "it was not tried")
    yield name, part


def _description(claim: Claim) -> Result:
    result = Result(origin=claim.origin)
    for key in ("note", "narrower", "expect", "corrects"):
        if value := getattr(claim, key):
            result[key] = value
    if claim.source:
        result["source"] = {**vars(claim.source.source), "place": claim.source.place}
    return result


def cut_short(result: Result, cause: str) -> Result:
    """A proof or a refutation stands however it was reached. Any other verdict might have been one of those."""
    return result if result["verdict"] in ("proved", "refuted") else result | {"cut_short": cause}


def inner_results(result: Result) -> Iterator[Result]:
    yield from (*result.get("parts", ()), *result.get("repairs", ()), *result.get("slack", {}).get("stronger", ()))
    if "other_reading" in result:
        yield result["other_reading"]
    if "explicit" in result:
        yield result["explicit"]


def add_sympy(result: Result) -> None:
    """Each conclusion as outside scripts read it. Only this needs sympy, which is slow to import."""
    if "claim" in result:
        from ..notation.sympy_form import conclusion_in_sympy, srepr

        result["statement"]["sympy"] = srepr(conclusion_in_sympy(from_json(result["claim"])))
    for inner in inner_results(result):
        add_sympy(inner)
