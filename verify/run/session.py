"""Many claims at once, on worker processes: verdicts first, then repairs and slack."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..readers.claim import Claim
from .budget import Budget
from .records import Result, parts_of
from .results import claim_result
from .workers import Failure, Job, Pool

MENDABLE = ("refuted", "undefined")
PASSING = ("proved", "survived")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def verdicts(claims: list[Claim], budget: Budget, pool: Pool) -> Iterator[Result]:
    """One record for each claim, in order. The workers get statements, and never ids or expectations."""

    def job(claim: Claim, budget: Budget) -> Job:
        return Job("verify.run.runner:check_tasks", (claim.tasks, budget), budget.seconds)

    for claim, outcome in zip(claims, in_order(pool, [job(claim, budget) for claim in claims]), strict=True):
        if isinstance(outcome, Failure) and outcome.crashed:
            # z3 crashes on a rare goal. That should cost the claim its proof, and not its verdict.
            with Pool(1) as spare:
                (outcome,) = in_order(spare, [job(claim, replace(budget, proving=0))])
        if isinstance(outcome, Failure):
            outcome = {name: {"verdict": outcome.verdict, "reason": outcome.reason} for name in claim.tasks}
        yield claim_result(claim, outcome)


def in_order(pool: Pool, jobs: list[Job]) -> Iterator[Any]:
    finished, following = {}, 0
    for position, result in pool.run(jobs):
        finished[position] = result
        while following in finished:
            yield finished.pop(following)
            following += 1


def add_repairs(claims: list[Claim], records: list[Result], budget: Budget, pool: Pool) -> Iterator[Result]:
    """Look for what each false claim meant, and yield its record when that is added."""
    chosen = [(c, r) for c, r in zip(claims, records, strict=True) if r["verdict"] in MENDABLE]
    jobs = [
        Job(
            "verify.typos.repairs:diagnose",
            (c.tasks[r.get("part", "")].statement, r["witness"], budget),
            budget.seconds,
        )
        for c, r in chosen
    ]
    for (_, record), outcome in zip(chosen, in_order(pool, jobs), strict=True):
        record |= {"repairs": [], "no_repair": outcome.reason} if isinstance(outcome, Failure) else outcome
        yield record


def add_slack(claims: list[Claim], records: list[Result], budget: Budget, pool: Pool) -> Iterator[Result]:
    """Sort the single edits of each true claim, and yield its record when that is added."""
    chosen = [(c, r) for c, r in zip(claims, records, strict=True) if r["verdict"] in PASSING]
    jobs = [
        Job("verify.typos.slack:survey", (task.statement, budget), 10 * budget.seconds)
        for claim, _ in chosen
        for task in claim.tasks.values()
    ]
    outcomes = in_order(pool, jobs)
    for _, record in chosen:
        for part, outcome in zip(parts_of(record), outcomes, strict=False):
            part["slack"] = {"skipped": outcome.reason} if isinstance(outcome, Failure) else outcome
        yield record
