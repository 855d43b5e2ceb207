"""The report of a paper: its statements and steps in order, each marked, as HTML and as Markdown."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from markupsafe import Markup

from ...readers.paper.document import Block, Paper
from ...readers.source import LONGEST_FORMULA
from ...run.paper.checking import has_verdict, is_alarm
from ...run.paper.units import Finding
from ...run.records import Run, parts_of
from .. import markup
from .. import wording as claim_wording
from ..folder import RESULTS
from ..results_file import results_json
from ..templating import environment_for
from . import excerpts, wording
from .excerpts import Piece

# The converter, and the one on a Markdown page's host, would obey these.
_NO_FORMULA = re.compile(r"\\(?:[gex]?def|let|(?:re)?new(?:command|environment)|DeclareMathOperator|href)(?![a-zA-Z])")


@dataclass
class Entry:
    record: wording.Record
    anchor: str
    name: list[Piece]
    text: list[Piece]

    @property
    def place(self) -> str:
        return "{file}:{line}".format(**self.record["location"])


@dataclass
class Section:
    level: int
    title: list[Piece]
    entries: list[Entry] = field(default_factory=list)


def report(paper: Paper, findings: list[Finding], run: Run, only: list[str]) -> dict[str, bytes]:
    """The content of each file, by its name in the report's folder."""
    records, sections = [finding.record for finding in findings], _sections(paper, findings)
    view = {
        "title": excerpts.title(paper.title or paper.main.replace("$", r"\$")),
        "main": paper.main,
        "run": run,
        "tallies": [wording.tally(records, kind) for kind in wording.KINDS],
        "cautions": wording.cautions(records, len(paper.unread), only),
        "alarms": [entry for section in sections for entry in section.entries if is_alarm(entry.record)],
        "sections": sections,
    }
    contents = {RESULTS: results_json(run)}
    for suffix, typeset in (
        ("html", _or_as_text(markup.mathml, _code)),
        ("md", _or_as_text(markup.markdown_math, str)),
    ):
        environment = environment_for(suffix)
        environment.globals |= {"wording": wording, "claim_wording": claim_wording, "parts_of": parts_of}
        environment.tests["checked"], environment.filters["math"] = has_verdict, typeset
        contents[f"report.{suffix}"] = environment.get_template(f"paper.{suffix}.jinja").render(view).encode()
    return contents


def _or_as_text(typeset: Callable[[str], Markup], as_text: Callable[[str], str]) -> Callable[[str], str]:
    def shown(formula: str) -> str:
        formula = claim_wording.printable(" ".join(formula.split()))
        return as_text(formula) if len(formula) > LONGEST_FORMULA or _NO_FORMULA.search(formula) else typeset(formula)

    return shown


def _code(formula: str) -> Markup:
    return Markup('<code class="unset">{}</code>').format(formula)


def _sections(paper: Paper, findings: list[Finding]) -> list[Section]:
    """The first is what comes before any heading."""
    top = min((heading.level for heading in paper.headings), default=0)
    sections = [Section(0, []), *(Section(h.level - top, excerpts.title(h.title)) for h in paper.headings)]
    statements = [block for block in paper.blocks if block.kind == "statement"]
    for number, finding in enumerate(findings, 1):
        section = sections[bisect_right(paper.headings, finding.start, key=lambda heading: heading.position)]
        section.entries.append(_entry(paper, finding, _around(statements, finding.start), f"finding-{number}"))
    return sections


def _around(blocks: list[Block], position: int) -> Block | None:
    before = bisect_right(blocks, position, key=lambda block: block.begin)
    return blocks[before - 1] if before and position <= blocks[before - 1].end else None


def _entry(paper: Paper, finding: Finding, block: Block | None, anchor: str) -> Entry:
    record, start, end = finding.record, finding.start, finding.end
    if record["kind"] == "step":
        formula = excerpts.step(paper, start, end)  # the record has a suspect step as mended
        return Entry(record, anchor, [Piece("words", "Step")], [Piece("display", formula)] * bool(formula))
    if block is None:
        return Entry(record, anchor, [Piece("words", "Statement")], excerpts.excerpt(paper, start, end))
    name = excerpts.title(block.name + f" ({block.title})" * bool(block.title))
    return Entry(record, anchor, name, excerpts.excerpt(paper, max(start, block.start), min(end, block.end)))
