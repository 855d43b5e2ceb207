"""The findings of a paper in the terminal, each as `file:line: verdict: message`."""

from __future__ import annotations

from rich.text import Text

from ...readers.paper.document import Location
from ...run.paper.checking import has_verdict, is_alarm
from ...run.records import parts_of
from ..terminal import COLOURS, Terminal
from ..wording import counted, inert, on_one_line
from . import wording
from .places import Places
from .wording import Record

_STYLES = COLOURS | {"unchecked": "dim", "to check": "cyan"}


class Printer:
    def __init__(self, terminal: Terminal, places: Places, verbose: bool) -> None:
        self.terminal, self.places, self.verbose = terminal, places, verbose

    def _line(self, location: Location, status: str, message: str) -> None:
        start = inert(on_one_line(f"{self.places.shown(*location)}: "))
        styled = (status, f"bold {_STYLES.get(status, 'yellow')}")
        self.terminal.line(Text.assemble(start, styled, inert(on_one_line(f": {message}"))))

    def _headline(self, record: Record, status: str, message: str) -> None:
        name = "" if record["id"] in message.split() else wording.name(record)
        self._line(Location(**record["location"]), status, f"{message} {name}".strip())

    def _is_shown(self, record: Record) -> bool:
        return self.verbose or record["kind"] == "statement" or is_alarm(record) or wording.was_cut_short(record)

    def unread(self, unread: list[tuple[Location, str]]) -> None:
        for location, problem in unread:
            self._line(location, "not read", problem)

    def findings(self, records: list[Record]) -> None:
        in_full = self.verbose or len(records) == 1
        for record in records if in_full else filter(self._is_shown, records):
            self._headline(record, wording.status(record), wording.message(record))
            if has_verdict(record):
                self.terminal.indented(wording.details(record, with_evidence=in_full or is_alarm(record)))
                # Unwrapped, so that a mended line can be pasted.
                self.terminal.indented(wording.mends(record), wrap=False)
                for part in parts_of(record) if in_full else ():
                    self.terminal.argument(part)

    def summary(self, records: list[Record], summary: list[str]) -> None:
        self.terminal.line()
        *tallies, cautions = summary
        for tally in tallies:
            self.terminal.line(Text(tally, "bold"))
        self.terminal.line(cautions + " -v lists every step." * (not all(map(self._is_shown, records))))

    def listing(self, listed: list[tuple[Record, bool]]) -> None:
        for record, is_to_check in listed:
            if self.verbose or record["kind"] == "statement" or len(listed) == 1:
                name = f"{record['kind']} {record['id']}"
                said = ("to check", name) if is_to_check else ("unchecked", wording.message(record))
                self._headline(record, *said)
        self.terminal.line()
        for kind in wording.KINDS:
            chosen = [is_to_check for record, is_to_check in listed if record["kind"] == kind]
            counts = f"{sum(chosen):,} to check, {len(chosen) - sum(chosen):,} unchecked"
            self.terminal.line(Text(f"{counted(len(chosen), kind)}: {counts}.", "bold"))
        self.terminal.line("Nothing was checked." + " -v lists every step." * (not self.verbose))
