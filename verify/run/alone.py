"""`check(claim, budget)`, for programs. It uses a worker as the command does, and keeps it for the next call."""

from __future__ import annotations

import atexit
import os
import queue
from collections import defaultdict

from ..readers.claim import Claim
from .budget import Budget
from .records import Result
from .session import verdicts
from .workers import Pool

# By process, since a fork must leave its parent's workers alone. Threads that call at once each take a pool.
_spare: defaultdict[int, queue.SimpleQueue[Pool]] = defaultdict(queue.SimpleQueue)


def check(claim: Claim, budget: Budget | None = None) -> Result:
    """The claim's result, as it appears in the results file."""
    if not isinstance(claim, Claim) or not isinstance(budget, Budget | None):
        raise TypeError(
            "check takes one Claim and a Budget, as in check(latex_claim('id', 'x < e^x'), Budget('quick'))"
        )
    spare = _spare[os.getpid()]
    try:
        pool = spare.get_nowait()
    except queue.Empty:
        pool = Pool(1)
    try:
        (record,) = verdicts([claim], budget or Budget(), pool)
    finally:
        spare.put(pool)
    return record


@atexit.register
def _stop_workers() -> None:
    spare = _spare[os.getpid()]
    while not spare.empty():
        spare.get().close()
