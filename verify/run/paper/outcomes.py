"""Run jobs whose outcomes are JSON, but for those that the cache has."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ...kernel import backstop
from ..serving import Failure, Job
from .digests import job_digest

if TYPE_CHECKING:
    from ..workers import Pool
    from .cache import Cache


def outcomes(jobs: Sequence[Job], pool: Pool, cache: Cache) -> Iterator[tuple[int, Any]]:
    """Each job's position with its outcome or `Failure`, as they finish. Jobs start in order, and equal ones once."""
    positions: defaultdict[str, list[int]] = defaultdict(list)
    for position, job in enumerate(jobs):
        positions[job_digest(job)].append(position)
    known = cache.recall(positions)
    for digest, text in known.items():
        yield from ((position, json.loads(text)) for position in positions[digest])
    new = {digest: jobs[same[0]] for digest, same in positions.items() if digest not in known}
    digests = list(new)
    for number, answer in pool.run(Job(f"{__name__}:as_json", (job,), job.seconds) for job in new.values()):
        digest = digests[number]
        if isinstance(answer, Failure):
            yield from ((position, answer) for position in positions[digest])
            continue
        text, is_repeatable = answer
        if is_repeatable:
            cache.keep(digest, text)
        yield from ((position, json.loads(text)) for position in positions[digest])


def as_json(job: Job) -> tuple[str, bool]:
    """In a worker: the outcome as the cache would give it, and whether no clock had a say in it."""
    before = backstop.firings()
    text = json.dumps(job.run(), separators=(",", ":"))
    return text, backstop.firings() == before and '"cut_short":' not in text
