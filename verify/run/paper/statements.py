"""One unit for each statement of a paper. Only text is handled here; the job reads the formulas."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypedDict

from ...readers.paper.document import Block, Paper
from ...readers.paper.statements.conclusions import Conclusion
from ...readers.paper.statements.gathering import Gatherer, Sources, statement_ids
from ...readers.paper.statements.shapes import NO_RELATION
from ..budget import Budget
from ..records import Mend, Place, Result, Unchecked
from ..serving import Failure, Job
from .units import Finding, Unit, broken

_LONGEST_QUOTE = 160  # characters, in a message


class Rewrite(TypedDict, total=False):
    """An edit within one formula of a text that the job was given. It is empty if the repair is no such edit."""

    text: str
    formula: int
    start: int
    end: int
    new: str


class Outcome(TypedDict, total=False):
    result: Result
    rewrites: list[Rewrite]  # one for each of its repairs
    taken: list[str]  # hypotheses that the statement itself does not have
    scopes: list[str]  # in words, what was assumed beyond the paper's text
    holds_there: bool
    reason: str  # if there is no result; it has a {} for each of the first quotes
    needs_input: bool
    quotes: list[str]  # what was not read


def statement_units(paper: Paper, budget: Budget) -> list[Unit]:
    gatherer, units = Gatherer(paper), []
    for name, block in statement_ids(paper):
        try:
            conclusions = gatherer.conclusions(block)
        except Exception as error:
            units.append(broken((name,), _Statement(paper, name, block, (), gatherer.sources(())).findings, error))
            continue
        statement = _Statement(paper, name, block, conclusions, gatherer.sources(conclusions))
        job = Job("verify.typos.statements:check_statement", (conclusions, budget), budget.seconds)
        units.append(Unit((name,), job if any(not each.obstacle for each in conclusions) else None, statement.findings))
    return units


@dataclass(frozen=True)
class _Statement:
    paper: Paper
    id: str
    block: Block
    conclusions: tuple[Conclusion, ...]
    sources: Sources

    def findings(self, outcome: Any) -> list[Finding]:
        if outcome is None:
            outcome = Outcome(reason=self.conclusions[0].obstacle if self.conclusions else NO_RELATION)
        if isinstance(outcome, Failure):
            record: Result | Unchecked = self._unchecked(f"it was not decided: {outcome.reason}", needs_input=False)
        elif "result" in outcome:
            record = self._result(outcome)
        else:
            reason = outcome["reason"].format(*map(self._quoted, outcome.get("quotes", ())))
            record = self._unchecked(reason, outcome.get("needs_input", False))
        return [Finding(self.block.begin, self.block.end, record)]

    @property
    def _location(self) -> Place:
        file, line = self.paper.origins.locate(self.block.begin)
        return Place(file=file, line=line)

    def _unchecked(self, reason: str, needs_input: bool) -> Unchecked:
        return Unchecked(id=self.id, kind="statement", location=self._location, reason=reason, needs_input=needs_input)

    def _quoted(self, text: str) -> str:
        typed = self.sources.typed(text)
        return f'"{typed if len(typed) <= _LONGEST_QUOTE else typed[:_LONGEST_QUOTE] + "…"}"'

    def _result(self, outcome: Outcome) -> Result:
        record = outcome["result"] | Result(id=self.id, kind="statement", location=self._location)
        edits = zip(record.get("repairs", ()), outcome.get("rewrites", ()), strict=False)
        if mends := [self._mend(repair, rewrite) for repair, rewrite in edits]:
            record["mends"] = mends
        if outcome["quotes"]:
            record["unread"] = list(map(self.sources.typed, outcome["quotes"]))
        record["message"] = self._message(record, outcome)
        return record

    def _message(self, record: Result, outcome: Outcome) -> str:
        name = f"{self.block.name} {self.block.label}".strip()
        if record["verdict"] == "refuted":
            where = "; ".join(record["witness"]["text"]) if "witness" in record else record["path"]["text"]
            message = f"{name} fails {'at ' * ('witness' in record)}{where}"
            return message + "".join(f"; likeliest repair: {mend['edit']}" for mend in record.get("mends", [])[:1])
        message = f"{name} holds" if record["verdict"] == "proved" else f"no counterexample to {name} was found"
        if scopes := ", and ".join(outcome["scopes"]):
            message = f"{name} is proved only {scopes}" if outcome["holds_there"] else f"{message} {scopes}"
        if outcome["taken"]:
            message += f", given {' and '.join(map(self._quoted, outcome['taken']))} from the earlier text"
        if outcome["quotes"]:
            message += f", even without {' and '.join(map(self._quoted, outcome['quotes'][:2]))}"
        return message

    def _mend(self, repair: Result, rewrite: Rewrite) -> Mend:
        """As the engine prints it, if the author cannot make this edit in the statement's own lines."""
        lines = self._retyped(rewrite) if rewrite else None
        before, after = lines or (repair["before"], repair["after"])
        return Mend(edit=repair["edit"], before=before.strip(), after=after.strip())

    def _retyped(self, rewrite: Rewrite) -> tuple[str, str] | None:
        formulas = self.sources.formulas(rewrite["text"])
        if rewrite["formula"] >= len(formulas) or (formula := formulas[rewrite["formula"]]).start < 0:
            return None
        origins, start, end = self.paper.origins, formula.start + rewrite["start"], formula.start + rewrite["end"]
        if lines := origins.retyped(start, end, rewrite["new"]):
            return lines
        # A macro gave the stretch, or what precedes it. The edit can still be typed if it takes whole calls.
        whole, head = origins.typed(formula.start, formula.end), origins.typed(formula.start, start)
        middle, tail = origins.typed(start, end), origins.typed(end, formula.end)
        if "".join(whole.split()) != "".join((head + middle + tail).split()):
            return None
        gap = " " * bool(middle)
        return whole, f"{head}{gap}{rewrite['new']}{gap}{tail}"
