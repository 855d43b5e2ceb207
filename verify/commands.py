"""What each command does."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from .interrupts import Interrupts
from .logic.task import PASSING
from .paper_commands import Papers
from .readers.files import Library, UnusableInput, load
from .readers.table import read_table
from .report.folder import ReportFolder
from .report.results_file import (
    check_results_target,
    write_json,
    write_partial_json,
    write_partial_results,
    write_results,
)
from .report.terminal import Terminal
from .run import session
from .run.budget import Budget
from .run.records import MENDABLE, Result, Run
from .run.serving import Failure, Job
from .run.workers import Pool, in_order


def run(options: argparse.Namespace, pool: Pool, interrupts: Interrupts) -> bool | None:
    """Whether everything passed, or None if some of the input was unusable."""
    terminal, command = Terminal(), options.command
    if command == "replay":
        return _replay(options, pool, terminal)
    if command == "draft":
        from .draft_command import draft

        return draft(options.paper, options.out, pool, terminal, interrupts)
    if command == "list" and options.facts:
        from .run.lemmas import trusted_facts

        terminal.facts(trusted_facts())
        return True
    papers = Papers(options, terminal)
    library = _typed(options) if command == "try" else _claim_files(options, papers)
    interrupts.check()
    for problem in library.unread:
        terminal.problem(problem)
    if not library.claims and not papers and not (command == "report" and library.figures):
        has_sources = any(any(Path(path).glob("*.tex")) for path in papers.other_paths)
        raise UnusableInput("there is no claim to check" + "; for a paper, name its main .tex file" * has_sources)
    if command == "list":
        papers.show_listing()
        terminal.listing(library.claims)
        passed = not any(claim.problem for claim in library.claims)
    elif command == "worst":
        passed = _worst(options, library, pool, terminal, interrupts)
    else:
        records = _Checking(options, library, papers, terminal, interrupts).run(pool)
        passed = papers.passed and all(record["passed"] for record in records)
    return None if library.problems or (command == "try" and library.claims[0].problem) else passed


def _claim_files(options: argparse.Namespace, papers: Papers) -> Library:
    library = Library() if papers and not papers.other_paths else load(papers.other_paths)
    return library.only(options.only, other_ids=papers.ids)


def _typed(options: argparse.Namespace) -> Library:
    table = {"id": "formula", "shows": options.formula, "given": options.given, "where": options.where}
    table |= {
        "integers": options.integer,
        "reals": options.real,
        **({"vectors": options.vector} if options.vector else {}),
    }
    return Library([read_table(table)])


class _Checking:
    """`check`, `try`, `typos` and `report`."""

    def __init__(
        self, options: argparse.Namespace, library: Library, papers: Papers, terminal: Terminal, interrupts: Interrupts
    ) -> None:
        self.options, self.library, self.terminal, self.interrupts = options, library, terminal, interrupts
        self.command, self.claims, self.papers = options.command, library.claims, papers
        self.budget = Budget(options.effort, options.seed, options.timeout)
        self.folder = ReportFolder(options.out) if self.command == "report" else None
        self.json: Path | None = getattr(options, "json", None)
        self.finished: dict[int, Result] = {}

    def run(self, pool: Pool) -> list[Result]:
        if self.folder is not None:
            if self.library.problems:
                raise UnusableInput("no report was written, because it would be incomplete")
            self.folder.check(self.library)
        elif self.json is not None:
            check_results_target(self.json)
        try:
            self.papers.check(pool)
            records = self._verdicts(pool)
            self._edits(records, pool)
            if self.command != "try" and (records or not self.papers):
                self.terminal.summary(records, self.library)
            contents = self._pages(records, pool)
        except UnusableInput:
            raise
        except BaseException:
            pool.close()
            self._keep_what_is_finished()
            raise
        with self.interrupts.held():
            if self.folder is not None:
                self.terminal.line(f"wrote {self.folder.write(contents)}")
            elif self.json is not None:
                write_results(self.json, self._run(records))
        return records

    def _run(self, records: list[Result]) -> Run:
        return self.papers.added_to(Run(records, self.budget, self.library.unread))

    def _as_finished(self, pool: Pool) -> Iterator[tuple[int, Result]]:
        for position, record in session.as_finished(self.claims, self.budget, pool):
            self.finished[position] = record
            yield position, record

    def _verdicts(self, pool: Pool) -> list[Result]:
        brief = self.command == "report" or not getattr(self.options, "paths", True)
        in_full = getattr(self.options, "verbose", False) or (len(self.claims) == 1 and self.command != "report")
        for record in self.terminal.track(in_order(self._as_finished(pool)), len(self.claims), "checking"):
            full = in_full or not record["passed"]
            self.terminal.result(record, evidence=full, reading=full or not brief)
        return [self.finished[position] for position in range(len(self.claims))]

    def _edits(self, records: list[Result], pool: Pool) -> None:
        command, terminal = self.command, self.terminal
        # A claim that expects its refutation is no news, so it gets repairs only where they are asked for.
        wanted = [n for n, record in enumerate(records) if command in ("typos", "report") or not record["passed"]]
        chosen = [self.claims[n] for n in wanted], [records[n] for n in wanted]
        count = sum(record["verdict"] in MENDABLE for record in chosen[1])
        for record in terminal.track(session.add_repairs(*chosen, self.budget, pool), count, "looking for repairs"):
            if command != "report":
                terminal.repairs(record)
        if command == "typos":
            count = sum(record["verdict"] in PASSING for record in records)
            for record in terminal.track(session.add_slack(self.claims, records, self.budget, pool), count, "editing"):
                terminal.slack(record)

    def _pages(self, records: list[Result], pool: Pool) -> dict[str, bytes]:
        if self.folder is None:
            return {}
        if self.papers:
            return self.papers.pages(self._run(records))
        from .report.pages import report

        return report(self.library, self._run(records), self.options.paths, pool)

    def _keep_what_is_finished(self) -> None:
        run = self._run([self.finished[position] for position in sorted(self.finished)])
        unfinished = self.papers.unfinished
        unfinished += [claim.id for position, claim in enumerate(self.claims) if position not in self.finished]
        if not run.records:
            return
        try:
            with self.interrupts.held():
                if self.folder is not None:
                    path = self.folder.write_partial(run, unfinished)
                elif self.json is not None:
                    path = write_partial_results(self.json, run, unfinished)
                else:
                    return
        except UnusableInput as error:
            self.terminal.problem(f"the finished verdicts could not be kept: {error}")
        else:
            kept = len(run.records)
            self.terminal.problem(f"kept {kept} of {kept + len(unfinished)} verdicts in {path}, as a partial run")


def _worst(
    options: argparse.Namespace, library: Library, pool: Pool, terminal: Terminal, interrupts: Interrupts
) -> bool:
    """Whether every row has an answer. An estimate is no verdict, so a ratio above 1 fails nothing."""
    with interrupts.held():
        from .readers.settings import read_settings
        from .report import worst_cases
        from .run.worst_cases import WorstCase, estimates, is_answered

    settings = read_settings(options.at, library.claims)
    if options.json is not None:
        check_results_target(options.json)
    records: list[WorstCase] = []
    try:
        for record in estimates(library.claims, settings, pool, options.timeout, records):
            for line in worst_cases.table(record):
                terminal.line(line)
        terminal.line(worst_cases.CAUTION)
    except UnusableInput:
        raise
    except BaseException:
        pool.close()
        if options.json is not None and any(record["worst"] for record in records):
            with interrupts.held():
                path = write_partial_json(options.json, worst_cases.as_json(records, library.unread, partial=True))
            terminal.problem(f"kept the finished rows in {path}, as a partial run")
        raise
    if options.json is not None:
        with interrupts.held():
            write_json(options.json, worst_cases.as_json(records, library.unread))
    return all(map(is_answered, records))


def _replay(options: argparse.Namespace, pool: Pool, terminal: Terminal) -> bool:
    from .replay.document import read_results
    from .replay.outcome import Replayed

    document = read_results(options.results)
    records, outcomes = document["claims"], []
    # Never below normal, because pinned examples are judged in full at any effort.
    effort = options.effort or ("deep" if document.get("effort") == "deep" else "normal")
    budget = Budget(effort, timeout=options.timeout)
    jobs = [Job("verify.replay.claims:replay", (record, budget), budget.seconds) for record in records]
    for record, outcome in zip(records, in_order(pool.run(jobs)), strict=True):
        if isinstance(outcome, Failure):
            outcome = Replayed(fault=outcome.reason, past_limit=outcome.verdict == "undecided")
        terminal.replayed(record, outcome)
        outcomes.append(outcome)
    terminal.replay_summary(document, outcomes)
    return not any(outcome.fault for outcome in outcomes)
