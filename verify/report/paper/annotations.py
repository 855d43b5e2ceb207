"""Workflow commands, by which GitHub Actions shows a finding beside its line."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ...readers.paper.document import Location
from ...run.paper.checking import is_alarm
from ..wording import inert
from . import wording
from .places import Places


def workflow_commands(
    records: list[wording.Record], unread: list[tuple[Location, str]], summary: list[str], places: Places
) -> Iterator[str]:
    """The summary comes first, since GitHub shows only so many."""
    yield _command("notice", {"title": f"boundcheck: {places.given}"}, summary)
    for record in filter(is_alarm, records):
        level = "warning" if record["verdict"] == "suspect" else "error"
        lines = [wording.message(record), *wording.unread_clauses(record), *wording.mends(record)]
        yield _located(level, f"{record['verdict']}: {record['id']}", Location(**record["location"]), lines, places)
    for location, problem in unread:
        yield _located("notice", "not read", location, [problem], places)


def _located(level: str, title: str, location: Location, lines: list[str], places: Places) -> str:
    file = places.within(os.environ.get("GITHUB_WORKSPACE") or os.curdir, location.file)
    if file is None:
        return _command(level, {"title": f"{places.shown(*location)}: {title}"}, lines)
    return _command(level, {"file": file, "line": str(location.line), "title": title}, lines)


def _command(level: str, properties: dict[str, str], lines: list[str]) -> str:
    listed = (f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items())
    message = _escaped("\n".join(lines))
    return f"::{level} {','.join(listed)}::{message}"


def _escaped(text: str) -> str:
    return inert(text).replace("%", "%25").replace("\n", "%0A")
