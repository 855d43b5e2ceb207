"""One paper, from its units to its findings."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeGuard

from ...logic.task import PASSING
from ...readers.paper.document import Paper
from ..budget import Budget
from ..records import Result, Unchecked, parts_of
from ..serving import Failure, Job, failure_of
from .outcomes import outcomes
from .units import Finding, Unit

if TYPE_CHECKING:
    from ..workers import Pool
    from .cache import Cache

_ALARMS = ("refuted", "undefined", "suspect")  # the verdicts that fail a paper
_NOT_RUN = Failure("undecided", "it was not run")


def has_verdict(record: Result | Unchecked) -> TypeGuard[Result]:
    return "verdict" in record


def is_alarm(record: Result | Unchecked) -> TypeGuard[Result]:
    return record.get("verdict") in _ALARMS


def units_of(paper: Paper, budget: Budget) -> list[Unit]:
    """Statements come first: their jobs are the long ones, and one that started last would keep a core idle."""
    from .statements import statement_units
    from .steps import step_units

    return [*statement_units(paper, budget), *step_units(paper, budget)]


class PaperCheck:
    def __init__(self, paper: Paper, units: list[Unit], only: Iterable[str] = ()) -> None:
        self.paper, self._only = paper, list(only)
        self.units = [unit for unit in units if any(map(self._is_wanted, unit.ids))]
        self._found: dict[int, list[Finding]] = {}

    def _is_wanted(self, name: str) -> bool:
        return not self._only or any(name == glob or fnmatch.fnmatchcase(name, glob) for glob in self._only)

    @property
    def ids(self) -> list[str]:
        return [name for unit in self.units for name in unit.ids if self._is_wanted(name)]

    @property
    def unfinished(self) -> list[str]:
        waiting = (unit for position, unit in enumerate(self.units) if position not in self._found)
        return [name for unit in waiting for name in unit.ids if self._is_wanted(name)]

    @property
    def findings(self) -> list[Finding]:
        """Those that are finished, in the paper's order."""
        found = (finding for position in sorted(self._found) for finding in self._found[position])
        return sorted(found, key=lambda finding: finding.start)

    @property
    def job_count(self) -> int:
        return sum(unit.job is not None for unit in self.units)

    def run(self, pool: Pool, cache: Cache) -> Iterator[None]:
        """Yields as each job finishes."""
        jobs: dict[int, Job] = {}
        for position, unit in enumerate(self.units):
            if unit.job is None:
                self._found[position] = self._findings_of(unit, None)
            else:
                jobs[position] = unit.job
        positions = list(jobs)
        for number, outcome in outcomes(list(jobs.values()), pool, cache):
            self._found[positions[number]] = self._findings_of(self.units[positions[number]], outcome)
            yield

    def _findings_of(self, unit: Unit, outcome: Any) -> list[Finding]:
        try:
            findings = unit.findings(outcome)
        except Exception as error:  # as in a worker, a fault of ours costs only this unit
            outcome = failure_of(error)
            findings = unit.findings(outcome)
        for record in (finding.record for finding in findings):
            if isinstance(outcome, Failure) and outcome.reason in record.get("reason", ""):
                record["cut_short"] = outcome.reason
        return [finding for finding in findings if self._is_wanted(finding.record["id"])]

    def listing(self) -> list[tuple[Finding, bool]]:
        """What can be said with no job run, and whether each finding would be checked."""
        listed = []
        for unit in self.units:
            for finding in self._findings_of(unit, None if unit.job is None else _NOT_RUN):
                is_waiting = finding.record.get("cut_short") == _NOT_RUN.reason
                listed.append((finding, is_waiting or has_verdict(finding.record)))
        return sorted(listed, key=lambda pair: pair[0].start)

    def true_parts(self) -> list[Result]:
        """Of the statements, for `add_slack`."""
        records = [finding.record for finding in self.findings if finding.record["kind"] == "statement"]
        passing = [record for record in records if has_verdict(record) and record["verdict"] in PASSING]
        return [part for record in passing for part in parts_of(record) if "claim" in part]


def add_slack(parts: list[Result], budget: Budget, pool: Pool, cache: Cache) -> Iterator[None]:
    """Sorts the single edits of each true statement, and yields as each is done."""
    from ...logic.typing import from_json

    jobs = [Job("verify.typos.slack:survey", (from_json(p["claim"]), budget), 10 * budget.seconds) for p in parts]
    for position, outcome in outcomes(jobs, pool, cache):
        parts[position]["slack"] = {"skipped": outcome.reason} if isinstance(outcome, Failure) else outcome
        yield
