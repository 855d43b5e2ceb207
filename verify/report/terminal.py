"""Results in the terminal. Everything goes through `Text`, so nothing that a user wrote is read as markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from ..notation.latex import Printer
from ..notation.text import plain
from ..readers.claim import Claim
from ..run.records import Result, parts_of
from . import wording

T = TypeVar("T")
_COLOURS = {"proved": "green", "survived": "cyan", "refuted": "red", "error": "red"}


class Terminal:
    def __init__(self) -> None:
        self.console, self.errors = Console(highlight=False), Console(highlight=False, stderr=True)
        for console in (self.console, self.errors):
            if hasattr(console.file, "reconfigure"):
                console.file.reconfigure(errors="backslashreplace")

    def line(self, content: str | Text = "") -> None:
        self.console.print(Text(wording.printable(content)) if isinstance(content, str) else content, soft_wrap=True)

    def problem(self, message: str) -> None:
        self.errors.print(Text.assemble(("boundcheck: ", "bold red"), wording.printable(message)), soft_wrap=True)

    def _indented(self, lines: Iterable[str]) -> None:
        for line in lines:
            stripped = line.lstrip()
            content = Text(wording.printable(line), {"- ": "red", "+ ": "green"}.get(stripped[:2], ""))
            # A caret must stay under its character, and a pipe should get whole lines.
            if "\n" in line or not self.console.is_terminal:
                self.line(Text("    ") + Text("\n    ").join(content.split("\n")))
            else:
                margin = len(line) - len(stripped)
                self.console.print(Padding(content[margin:], (0, 0, 0, 4 + margin), expand=False))

    def track(self, items: Iterable[T], total: int, doing: str) -> Iterator[T]:
        if not (self.console.is_terminal and total):
            yield from items
            return
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
        with Progress(*columns, console=self.console, transient=True) as progress:
            yield from progress.track(items, total, description=doing)

    def result(self, record: Result, evidence: bool, reading: bool) -> None:
        verdict = record["verdict"]
        style = _COLOURS.get(verdict, "yellow") if not (record["passed"] and record.get("expect")) else "magenta"
        remark = f"  ({headline})" if (headline := wording.headline(record)) else ""
        self.line(Text.assemble((f"{verdict:<10}", f"bold {style}"), wording.printable(record["id"]), (remark, "dim")))
        self._indented(wording.describe(record, reading, evidence))

    def repairs(self, record: Result) -> None:
        self.line()
        self.line(Text(f"What {wording.printable(record['id'])} may have meant", "bold"))
        self._indented(wording.diagnosis(record) + wording.describe_edits(record["repairs"]))

    def slack(self, record: Result) -> None:
        for part in parts_of(record):
            found, name = part["slack"], f", part “{part['name']}”" if "name" in part else ""
            self.line()
            self.line(Text(wording.printable(f"Slack in {record['id']}{name}"), "bold"))
            lines = [wording.slack(found), *wording.describe_edits(found.get("stronger", []))]
            self._indented(lines + [f"unsettled: {edit}" for edit in found.get("unsettled", ())])

    def summary(self, records: list[Result]) -> None:
        self.line()
        self.line(Text(wording.summary(records), "bold"))

    def listing(self, claims: list[Claim]) -> None:
        for claim in claims:
            notes = [claim.source.place or claim.source.source.title] if claim.source else []
            notes += [f"expects {claim.expect}"] * bool(claim.expect)
            self.line(
                Text.assemble((wording.printable(claim.id), "bold"), "  ", (wording.printable("; ".join(notes)), "dim"))
            )
            shown = [plain(Printer(task.statement).conclusion(task.statement.shows)) for task in claim.tasks.values()]
            self._indented(shown or [claim.problem])

    def replayed(self, name: str, done: list[str], fault: str) -> None:
        status = ("REJECTED  ", "bold red") if fault else ("ok        ", "green")
        detail = fault or ", ".join(dict.fromkeys(done)) or "nothing to recheck"
        self.line(Text.assemble(status, wording.printable(f"{name}: {detail}")))
