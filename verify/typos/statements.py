"""The job of one statement of a paper: its verdict, and its repairs as edits of its own formulas."""

from __future__ import annotations

from dataclasses import replace

from ..readers.claim import Claim, Part
from ..readers.paper.statements.conclusions import Conclusion
from ..readers.paper.statements.paraphrases import says_nothing
from ..readers.paper.statements.symbols import plain_notation
from ..readers.paper.statements.tables import Reading
from ..run.budget import Budget
from ..run.paper.conclusions import Checked, check_conclusion
from ..run.paper.statements import Outcome
from ..run.records import Result
from ..run.results import claim_result
from .orders import diagnose_order
from .repairs import diagnose
from .rewrites import rewrite_of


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
        result["repairs"] = [each for each in result["repairs"] if not _denies_a_custom(reading, each)]
        outcome["rewrites"] = [rewrite_of(reading, repair) for repair in result["repairs"]]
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


def _denies_a_custom(reading: Reading, repair: Result) -> bool:
    """Whether it turns round a hypothesis that the author did not write, such as μ > 0."""
    before, written = repair["before"], "".join("".join(reading.texts).split())
    is_turned = before.endswith(" > 0") and repair["after"] == before.replace(">", "<")
    return is_turned and before.replace(" ", "") not in written
