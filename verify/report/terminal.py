"""Results in the terminal. Everything goes through `Text`, so nothing that a user wrote is read as markup."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from ..notation.latex import Printer
from ..notation.text import plain
from ..readers.claim import Claim
from ..readers.files import Library
from ..run.records import Document, Result, parts_of
from . import replays, wording

if TYPE_CHECKING:
    from ..replay.outcome import Replayed

T = TypeVar("T")
COLOURS = {"proved": "green", "survived": "cyan", "refuted": "red", "error": "red"}


class OutputLost(Exception):
    """Standard output is full, or nobody reads it any more."""


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit, and finished verdicts would be lost


class Terminal:
    def __init__(self) -> None:
        self.console, self.errors = _Console(highlight=False), _Console(highlight=False, stderr=True)
        for console in (self.console, self.errors):
            if hasattr(console.file, "reconfigure"):
                console.file.reconfigure(errors="backslashreplace")

    def line(self, content: str | Text = "") -> None:
        self._print(Text(wording.inert(content)) if isinstance(content, str) else content, soft_wrap=True)

    def workflow_command(self, command: str) -> None:
        """It is escaped already."""
        self.line(Text(command))

    def _print(self, content: Text | Padding, soft_wrap: bool = False) -> None:
        try:
            self.console.print(content, soft_wrap=soft_wrap)
        except OSError as error:
            raise OutputLost(error.strerror) from error

    def problem(self, message: str) -> None:
        with contextlib.suppress(OSError):
            self.errors.print(Text.assemble(("boundcheck: ", "bold red"), wording.inert(message)), soft_wrap=True)

    def indented(self, lines: Iterable[str], wrap: bool = True) -> None:
        for line in lines:
            stripped = line.lstrip()
            content = Text(wording.inert(line), {"- ": "red", "+ ": "green"}.get(stripped[:2], ""))
            # A caret must stay under its character, and a pipe should get whole lines.
            if "\n" in line or not (wrap and self.console.is_terminal):
                self.line(Text("    ") + Text("\n    ").join(content.split("\n")))
            else:
                margin = len(line) - len(stripped)
                self._print(Padding(content[margin:], (0, 0, 0, 4 + margin), expand=False))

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
        style = COLOURS.get(verdict, "yellow") if not (record["passed"] and record.get("expect")) else "magenta"
        remark = f"  ({headline})" if (headline := wording.headline(record)) else ""
        self.line(
            Text.assemble((f"{verdict:<10}", f"bold {style}"), wording.on_one_line(record["id"]), (remark, "dim"))
        )
        self.indented(wording.describe(record, reading, evidence))
        for part in parts_of(record) if evidence else ():
            self.argument(part)

    def argument(self, part: Result) -> None:
        """Unwrapped, so that it can be pasted."""
        if "arguments" not in part.get("proof", {}).get("certificate", {}):
            return
        from .arguments import as_latex, paragraphs

        of_a_part = f" of part “{wording.on_one_line(part['name'])}”" if "name" in part else ""
        self.indented([f"The proof{of_a_part}, in LaTeX:", as_latex(paragraphs(part))])

    def repairs(self, record: Result) -> None:
        self.line()
        self.line(Text(f"What {wording.on_one_line(record['id'])} may have meant", "bold"))
        self.indented(wording.diagnosis(record) + wording.describe_edits(record["repairs"]))

    def slack(self, record: Result) -> None:
        for part in (part for part in parts_of(record) if "slack" in part):
            found, name = part["slack"], f", part “{part['name']}”" if "name" in part else ""
            self.line()
            self.line(Text(wording.inert(f"Slack in {record['id']}{name}"), "bold"))
            lines = [wording.slack(found), *wording.describe_edits(found.get("stronger", []))]
            self.indented(lines + [f"unsettled: {edit}" for edit in found.get("unsettled", ())])

    def summary(self, records: list[Result], library: Library) -> None:
        self.line()
        self.line(Text(wording.summary(records, unread=len(library.unread)), "bold"))

    def listing(self, claims: list[Claim]) -> None:
        for claim in claims:
            notes = [claim.source.place or claim.source.source.title] if claim.source else []
            notes += [f"expects {claim.expect}"] * bool(claim.expect)
            self.line(
                Text.assemble(
                    (wording.on_one_line(claim.id), "bold"), "  ", (wording.printable("; ".join(notes)), "dim")
                )
            )
            shown = [plain(Printer(task.statement).conclusion(task.statement.shows)) for task in claim.tasks.values()]
            self.indented(shown or [claim.problem])

    def facts(self, statements: dict[str, str]) -> None:
        for name, statement in statements.items():
            self.line(Text(name, "bold"))
            self.indented([statement])

    def replayed(self, record: Result, outcome: Replayed) -> None:
        name = str(record.get("id"))
        if outcome.fault:
            status = ("UNCHECKED ", "bold yellow") if outcome.past_limit else ("REJECTED  ", "bold red")
            self.line(Text.assemble(status, wording.on_one_line(f"{name}: {outcome.fault}")))
            return
        self.line(
            Text.assemble(("ok        ", "green"), wording.on_one_line(f"{name}: {replays.line(record, outcome)}"))
        )
        # An id is only a label, so the reader must see which statement it is that rechecks.
        self.indented(replays.statement(record))

    def replay_summary(self, document: Document, outcomes: list[Replayed]) -> None:
        self.line()
        for note in replays.notes(document, outcomes):
            self.line(wording.on_one_line(note))
        sound = sum(not outcome.fault for outcome in outcomes)
        self.line(Text(f"{sound} of {len(outcomes)} claims recheck", "bold"))
