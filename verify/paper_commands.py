"""What `check`, `typos`, `report` and `list` do with the papers among their paths."""

from __future__ import annotations

import argparse
import contextlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from .logic.types import ClaimError
from .readers.files import UnusableInput
from .readers.paper.reading import is_paper, read_paper
from .report.paper.annotations import workflow_commands
from .report.paper.places import Places
from .report.paper.printing import Printer
from .report.paper.progress import follow
from .report.paper.wording import Record, summary
from .report.terminal import OutputLost, Terminal
from .run.budget import Budget
from .run.paper.cache import VARIABLE, Cache, cache_folder, could_come_with
from .run.paper.checking import PaperCheck, add_slack, has_verdict, is_alarm, units_of
from .run.records import Run, Unchecked
from .run.workers import Pool


@dataclass
class _Source:
    check: PaperCheck
    places: Places

    @property
    def records(self) -> list[Record]:
        return [finding.record for finding in self.check.findings]


class Papers:
    """There may be none."""

    def __init__(self, options: argparse.Namespace, terminal: Terminal) -> None:
        self.options, self.terminal = options, terminal
        paths = getattr(options, "paths", [])
        self.other_paths = [path for path in paths if not is_paper(Path(path))]
        named = {os.path.realpath(path): Path(path) for path in paths if path not in self.other_paths}
        self._refuse_what_has_no_sense(list(named.values()))
        self._sources = [self._read(path) for path in named.values()]

    def __bool__(self) -> bool:
        return bool(self._sources)

    def _refuse_what_has_no_sense(self, papers: list[Path]) -> None:
        command = self.options.command
        if papers and command == "worst":
            raise UnusableInput(f"{papers[0]}: `worst` takes claim files; `boundcheck draft` makes one from a paper")
        if papers and command == "report" and (len(papers) > 1 or self.other_paths):
            raise UnusableInput(f"{papers[0]}: a paper has a report of its own, so name it alone")
        if len(papers) > 1 and getattr(self.options, "json", None):
            raise UnusableInput("a results file holds one paper: name only its main file, which includes the others")

    @property
    def _budget(self) -> Budget:
        options = self.options
        return Budget() if options.command == "list" else Budget(options.effort, options.seed, options.timeout)

    def _read(self, path: Path) -> _Source:
        if not path.exists():
            raise UnusableInput(f"{path}: no such file or folder")
        try:
            paper = read_paper(path)
        except ClaimError as error:
            raise UnusableInput(str(error)) from None
        places = Places(path, path.parent if paper.main == path.name else None)
        return _Source(PaperCheck(paper, units_of(paper, self._budget), self.options.only), places)

    @property
    def ids(self) -> list[str]:
        return [name for source in self._sources for name in source.check.ids]

    @property
    def unfinished(self) -> list[str]:
        return [name for source in self._sources for name in source.check.unfinished]

    @property
    def passed(self) -> bool:
        return not any(is_alarm(record) for source in self._sources for record in source.records)

    def _printer(self, source: _Source) -> Printer:
        return Printer(self.terminal, source.places, getattr(self.options, "verbose", False))

    def show_listing(self) -> None:
        for source in self._sources:
            self._printer(source).unread(source.check.paper.unread)
            self._printer(source).listing([(finding.record, is_due) for finding, is_due in source.check.listing()])

    def check(self, pool: Pool) -> None:
        for source in self._sources:
            cache = Cache(self._cache_folder(source.places))
            try:
                self._check(source, pool, cache)
            finally:
                cache.close()
            if cache.trouble:
                self.terminal.problem(f"the next run will not be quicker: {cache.trouble}")
            if source is not self._sources[-1] or self.other_paths:
                self.terminal.line()

    def _cache_folder(self, places: Places) -> Path | None:
        if self.options.no_cache:
            return None
        folder = cache_folder()
        if places.folder is not None and could_come_with(places.folder, folder):
            self.terminal.problem(f"{folder}: a cache among the paper's files is not trusted; move it with {VARIABLE}")
            return None
        return folder

    def _check(self, source: _Source, pool: Pool, cache: Cache) -> None:
        check, printer, unread = source.check, self._printer(source), source.check.paper.unread
        printer.unread(unread)
        try:
            follow(check.run(pool, cache), check.job_count, "checking", self.terminal)
        except KeyboardInterrupt:
            with contextlib.suppress(OutputLost):  # the same Ctrl-C may have ended the reader of a pipe
                printer.findings(source.records)
            raise
        printer.findings(source.records)
        if self.options.command == "typos":
            parts = check.true_parts()
            follow(add_slack(parts, self._budget, pool, cache), len(parts), "editing", self.terminal)
            for record in filter(has_verdict, source.records):
                self.terminal.slack(record)
        totals = summary(source.records, len(unread), self.options.only)
        if self.options.annotations:
            for command in workflow_commands(source.records, unread, totals, source.places):
                self.terminal.workflow_command(command)
        printer.summary(source.records, totals)

    def added_to(self, run: Run) -> Run:
        """The results of claim files, with the finished ones of the paper before them."""
        if not self._sources:
            return run
        records = [record for source in self._sources for record in source.records]
        unread = [f"{file}:{line}: {why}" for s in self._sources for (file, line), why in s.check.paper.unread]
        unchecked = [cast(Unchecked, record) for record in records if not has_verdict(record)]
        return Run([*filter(has_verdict, records), *run.records], run.budget, [*unread, *run.unread], unchecked)

    def pages(self, run: Run) -> dict[str, bytes]:
        from .report.paper.pages import report

        (source,) = self._sources
        return report(source.check.paper, source.check.findings, run, self.options.only)
