"""The report of a paper: its statements and steps in order, each marked, as HTML and as Markdown."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest

from ...readers.paper.document import Block, Paper
from ...run.paper.checking import has_verdict, is_alarm
from ...run.paper.units import Finding
from ...run.records import Result, Run
from ..templating import MOST_OPEN, rendered
from . import excerpts, wording
from .excerpts import Piece

_MOST_LISTED = 10  # alarms that the summary names, which a phone shows on one screen


@dataclass
class Remedy:
    repair: Result | None  # of a statement
    edit: str  # in words, unless the finding has said it
    mended: str  # a step, with the edit made
    difference: list[str]  # in the author's source


@dataclass
class Entry:
    record: wording.Record
    number: int
    name: list[Piece]
    text: list[Piece]

    @property
    def place(self) -> str:
        return "{file}:{line}".format(**self.record["location"])

    @property
    def remedies(self) -> list[Remedy]:
        """The likeliest first."""
        if not has_verdict(record := self.record):
            return []
        found = []
        for repair, mend in zip_longest(record.get("repairs", ()), record.get("mends", ())):
            # Where the edit cannot be made in the source, the mend only repeats the repair's LaTeX.
            is_in_source = mend and not (repair and mend["after"] == repair["after"])
            found.append(Remedy(repair, (mend or repair)["edit"], "", wording.difference(mend) if is_in_source else []))
        if found and "uses" in record.get("step", {}):  # it was shown to follow with that edit, and is stored so
            found[0].edit, found[0].mended = "", excerpts.on_one_row(record["step"]["latex"])
        return found


@dataclass
class Section:
    level: int
    title: list[Piece]
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Chapter:
    """A section of the top level, with those under it. It is one fold."""

    sections: list[Section]

    @property
    def title(self) -> list[Piece]:
        return self.sections[0].title or [Piece("words", "The start")]

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(wording.status(entry.record) for section in self.sections for entry in section.entries)
        return {status: counts[status] for status in wording.STATUSES if counts[status]}


def report(paper: Paper, findings: list[Finding], run: Run, only: list[str]) -> dict[str, bytes]:
    """The content of each file, by its name in the report's folder."""
    records, sections = [finding.record for finding in findings], _sections(paper, findings)
    view = {
        "title": excerpts.title(paper.title or paper.main.replace("$", r"\$")),
        "main": paper.main,
        "tallies": [wording.tally(records, kind) for kind in wording.KINDS],
        "cautions": wording.cautions(records, len(paper.unread), only),
        "alarms": [entry for section in sections for entry in section.entries if is_alarm(entry.record)],
        "chapters": _chapters(sections),
    }
    helpers = {"wording": wording, "has_verdict": has_verdict, "is_alarm": is_alarm}
    return rendered("paper", run, view | helpers | {"listed": _MOST_LISTED, "opened": MOST_OPEN})


def _chapters(sections: list[Section]) -> list[Chapter]:
    """Those that have anything to show."""
    chapters: list[Chapter] = []
    for section in sections:
        if not section.level:
            chapters.append(Chapter([]))
        chapters[-1].sections.append(section)
    return [chapter for chapter in chapters if chapter.counts]


def _sections(paper: Paper, findings: list[Finding]) -> list[Section]:
    """The first is what comes before any heading."""
    top = min((heading.level for heading in paper.headings), default=0)
    sections = [Section(0, []), *(Section(h.level - top, excerpts.title(h.title)) for h in paper.headings)]
    statements = [block for block in paper.blocks if block.kind == "statement"]
    for number, finding in enumerate(findings, 1):
        section = sections[bisect_right(paper.headings, finding.start, key=lambda heading: heading.position)]
        section.entries.append(_entry(paper, finding, _around(statements, finding.start), number))
    return sections


def _around(blocks: list[Block], position: int) -> Block | None:
    before = bisect_right(blocks, position, key=lambda block: block.begin)
    return blocks[before - 1] if before and position <= blocks[before - 1].end else None


def _entry(paper: Paper, finding: Finding, block: Block | None, number: int) -> Entry:
    record, start, end = finding.record, finding.start, finding.end
    if record["kind"] == "step":
        formula = excerpts.step(paper, start, end)  # the record has a suspect step as mended
        return Entry(record, number, [Piece("words", "Step")], [Piece("display", formula)] * bool(formula))
    if block is None:
        return Entry(record, number, [Piece("words", "Statement")], excerpts.excerpt(paper, start, end))
    name = excerpts.title(block.name + f" ({block.title})" * bool(block.title))
    return Entry(record, number, name, excerpts.excerpt(paper, max(start, block.start), min(end, block.end)))
