"""A unit of a paper is what one job checks: a statement, or a chain of steps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..records import Result, Unchecked
from ..serving import Failure, Job


@dataclass(frozen=True)
class Finding:
    """What became of one statement or step, and its stretch of the paper's text."""

    start: int
    end: int
    record: Result | Unchecked  # only a `Result` has a verdict


@dataclass(frozen=True)
class Unit:
    """The job's arguments hold no id and no place, so the cache can keep an outcome by their digest.

    An outcome is plain JSON. `findings` takes it, or a `Failure`, or None if there is no job.
    """

    ids: tuple[str, ...]  # of its findings
    job: Job | None
    findings: Callable[[Any], list[Finding]]


def broken(ids: tuple[str, ...], findings: Callable[[Any], list[Finding]], error: Exception) -> Unit:
    """A unit that could not be set up. The fault is raised once it is run, where it costs no other unit."""

    def once_failed(outcome: Any) -> list[Finding]:
        if not isinstance(outcome, Failure):
            raise error
        return findings(outcome)

    return Unit(ids, None, once_failed)
