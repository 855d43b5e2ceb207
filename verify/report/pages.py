"""The report: an HTML page that stands alone, a Markdown page with its pictures, and the results."""

from __future__ import annotations

import os
import re
import shlex
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from ..logic.task import PASSING, VERDICTS
from ..readers.files import Library, UnusableInput, load
from ..run.records import Result, Run, parts_of
from ..run.serving import Failure, Job
from ..run.workers import Pool, in_order
from . import arguments, review, wording, worst_cases
from .folder import anchor, picture_name, worst_picture_name
from .templating import MOST_OPEN, rendered

_ORIGINS = {
    "printed": "as printed",
    "quoted": "quoted from other work",
    "literal": "our strict reading of an informal statement",
    "ours": "our statement",
}
_FINDINGS = {
    ("printed", "quoted"): ("False as printed", ""),
    ("literal",): (
        "Hypotheses left unsaid",
        "Each of these is our strict reading of an informal statement, such as an order taken with constant 1. "
        "That it fails is no erratum: it shows what the statement assumes.",
    ),
    ("ours",): (
        "Statements of ours that fail",
        "The sources do not print these. Each tests a formula of theirs, or marks how far a statement can be taken.",
    ),
}
_MEANINGS = {
    "proved": "rests on a checked certificate.",
    "survived": "means that a search found no violation, which is not a proof.",
    "undecided": "means that the evidence was too little to say.",
    "suspect": "means evidence against it, and no certificate.",
    "undefined": "has a side with no real value, where its hypotheses hold.",
    "refuted": "rests on an exact counterexample, or on a path along which the claim fails.",
    "error": "could not be read or checked.",
}
_MOST_LISTED = 18  # findings that the summary names, which a phone shows on one screen


@dataclass
class Findings:
    heading: str
    about: str
    records: list[Result]
    listed: int = 0  # in sight, in the summary
    opened: int = 0


@dataclass
class Picture:
    svg: bytes
    path: str
    caption: str
    measured: list[str]

    @property
    def uri(self) -> str:
        text = self.svg.decode().replace("'", "&apos;").replace('"', "'")
        return Markup("data:image/svg+xml," + re.sub(r"[%#&<>\n]", lambda sign: f"%{ord(sign[0]):02X}", text))


def report(library: Library, run: Run, paths: list[str], pool: Pool) -> dict[str, bytes]:
    """The content of each file, by its name in the report's folder."""
    return _contents(library, run, pool, paths, lambda _: paths)


def report_of_files(files: dict[str, Path], run: Run, pool: Pool) -> dict[str, bytes]:
    """For a pytest run, which knows each claim's file."""
    paths = list(map(str, dict.fromkeys(files.values())))
    return _contents(load(paths), run, pool, paths, lambda name: [os.path.relpath(files[name])])


def _contents(
    library: Library, run: Run, pool: Pool, paths: list[str], paths_of: Callable[[str], list[str]]
) -> dict[str, bytes]:
    records, budget = run.records, run.budget
    exhibits, profiles, curves = _draw(library, run, paths, pool)

    def command(record: Result) -> str:
        settings = ["--seed", str(budget.seed)] * bool(budget.seed) + ["--effort", budget.effort] * (
            budget.effort != "normal"
        )
        only = [f"--only={record['id']}"] if record["id"].startswith("-") else ["--only", record["id"]]
        return shlex.join(["boundcheck", "check", *paths_of(record["id"]), *only, *settings])

    view = _view(library, records) | {"exhibits": exhibits, "profiles": profiles, "curves": curves, "command": command}
    view |= {"review": review, "arguments": arguments, "anchor": anchor}
    contents = rendered("report", run, view | {"tally": _tally, "place": _place, "whose": _whose})
    page = contents["report.md"].decode()
    pictures = (*exhibits.values(), *profiles.values(), *(picture for _, picture in curves.values()))
    return contents | {p.path: p.svg for p in pictures if p.svg and p.path in page}


def _draw(library: Library, run: Run, paths: list[str], pool: Pool) -> tuple[dict, dict, dict]:
    """All in one batch, so that no worker idles while another draws a slow figure."""
    parts = [((record["id"], part.get("name", "")), part) for record in run.records for part in parts_of(record)]
    methods = [(key, part) for key, part in parts if part["verdict"] in PASSING and part["claim"]["sequences"]]
    shown = [
        (key, part, instance)
        for key, part in parts
        if "relation" in (instance := part.get("witness") or part.get("search", {}).get("tightest", {}))
        and "consequence" not in part
    ]
    seconds = max(600, run.budget.seconds)
    jobs = [Job("verify.report.pictures:exhibit", (paths, figure.id), seconds) for figure in library.figures]
    jobs += [Job("verify.report.pictures:worst_curve", (part["claim"],), 60) for _, part in methods]
    jobs += [
        Job("verify.report.pictures:profile", (part["claim"], instance, "witness" in part), 60)
        for _, part, instance in shown
    ]
    outcomes, exhibits, profiles, curves = in_order(pool.run(jobs)), {}, {}, {}
    for figure, outcome in zip(library.figures, outcomes, strict=False):
        if isinstance(outcome, Failure):
            raise UnusableInput(f"no report was written: the figure {figure.id} failed: {outcome.reason}")
        exhibits[figure.id] = Picture(outcome[0], picture_name(figure.id), figure.caption, outcome[1])
    for (key, _), outcome in zip(methods, outcomes, strict=False):
        # These are estimates, so they stay out of the results. A claim that has none loses nothing else.
        if outcome is not None and not isinstance(outcome, Failure):
            curve, svg = outcome
            curves[key] = curve, Picture(svg, worst_picture_name("".join(key)), worst_cases.caption(curve), [])
    for (key, part, _), outcome in zip(shown, outcomes, strict=True):
        if isinstance(outcome, Failure):
            profiles[key] = Picture(b"", "", f"Its picture could not be drawn: {outcome.reason}.", [])
        elif outcome[0]:
            which = "counterexample" if "witness" in part else "tightest instance"
            caption = f"Both sides as {outcome[1]} moves, with all else as at the {which}, which the dotted line marks."
            profiles[key] = Picture(outcome[0], picture_name("".join(key)), caption, [])
    return exhibits, profiles, curves


def _view(library: Library, records: list[Result]) -> dict[str, Any]:
    sources: dict[str, dict[str, Any]] = {}

    def section(source: dict[str, str]) -> dict[str, Any]:
        title = source.get("title", "Claims")
        return sources.setdefault(title, {**source, "title": title, "records": [], "figures": [], "remarks": []})

    for record in records:
        source = record.get("source", {})
        # A bare text is a place, such as "Lemma 3", more often than a title.
        section(source if source.get("place") or source.get("note") else {})["records"].append(record)
    for figure in library.figures:
        section(vars(figure.source.source))["figures"].append(figure)
    for remark in library.remarks:
        section(vars(remark.source.source))["remarks"].append(remark)
    # A file that cites a lemma brings it in first, but readers come for the works that have authors.
    sources = dict(sorted(sources.items(), key=lambda item: not item[1].get("authors")))
    corrections = {
        r["id"]: [
            review.nearest_part(c, r) for c in records if c.get("corrects") == r["id"] and c["verdict"] in PASSING
        ]
        for r in records
    }
    return {
        "records": records,
        "sources": list(sources.values()),
        "findings": _findings(records),
        "corrections": corrections,
        "meanings": {verdict: _MEANINGS[verdict] for verdict in _tally(records)},
        "counts": [row for source in sources.values() for row in _counts(source["title"], source["records"])],
    }


def _findings(records: list[Result]) -> list[Findings]:
    false = [record for record in records if record["verdict"] == "refuted"]
    groups = [Findings(*words, [r for r in false if r["origin"] in origins]) for origins, words in _FINDINGS.items()]
    doubtful = wording.by_verdict([record for record in records if record["verdict"] not in (*PASSING, "refuted")])
    groups.insert(1, Findings("Not settled", "These neither passed nor were refuted.", doubtful))
    groups = [group for group in groups if group.records]
    # The groups take turns at the summary's lines, so that a long one does not hide the others.
    turns = sorted((rank, n) for n, group in enumerate(groups) for rank in range(len(group.records)))
    for _, n in turns[: _MOST_LISTED if len(turns) <= _MOST_LISTED else _MOST_LISTED - len(groups)]:
        groups[n].listed += 1
    for group in groups[: 1 if len(turns) > MOST_OPEN else None]:
        group.opened = MOST_OPEN
    return groups


def _tally(records: list[Result]) -> dict[str, int]:
    counts = Counter(record["verdict"] for record in records)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def _place(record: Result) -> str:
    source = record.get("source", {})
    return source.get("place") or source.get("title", "")


def _whose(record: Result) -> str:
    corrects = f"; corrects {record['corrects']}" if "corrects" in record else ""
    return f"{_ORIGINS[record['origin']].capitalize()}{corrects}."


def _counts(title: str, records: list[Result]) -> list[tuple[str, str, Counter[str]]]:
    """A source's verdicts by origin, so that a failure of ours is not counted against its authors."""
    groups: dict[str, Counter[str]] = {whose: Counter() for whose in _ORIGINS.values()}
    for record in records:
        whose = _ORIGINS.get(record.get("origin", ""), "of unknown origin")
        groups.setdefault(whose, Counter())[record["verdict"]] += 1
    return [(title, whose, counts) for whose, counts in groups.items() if counts]
