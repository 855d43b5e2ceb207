"""Many claims at once, on worker processes: verdicts first, then repairs and slack."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..logic.task import PASSING
from ..readers.claim import Claim
from .budget import Budget
from .records import MENDABLE, Result, parts_of
from .results import claim_result, cut_short
from .serving import Failure, Job
from .workers import Pool, in_order


def verdicts(claims: list[Claim], budget: Budget, pool: Pool) -> Iterator[Result]:
    """One record for each claim, in order."""
    return in_order(as_finished(claims, budget, pool))


def as_finished(claims: list[Claim], budget: Budget, pool: Pool) -> Iterator[tuple[int, Result]]:
    """Each claim's position and record. The workers get statements, and never ids or expectations."""
    for position, outcome in pool.run(_job(claim, budget) for claim in claims):
        claim = claims[position]
        if isinstance(outcome, Failure) and outcome.crashed:
            outcome = _without_provers(claim, budget, outcome)
        if isinstance(outcome, Failure):
            outcome = {name: {"verdict": outcome.verdict, "reason": outcome.reason} for name in claim.every_task}
        yield position, claim_result(claim, outcome)


def _job(claim: Claim, budget: Budget) -> Job:
    return Job("verify.run.runner:check_tasks", (claim.every_task, budget), budget.seconds)


def _without_provers(claim: Claim, budget: Budget, crash: Failure) -> dict[str, Result] | Failure:
    """z3 crashes on a rare goal. That should cost the claim its proof, and not its search."""
    with Pool(1) as spare:
        ((_, parts),) = spare.run([_job(claim, replace(budget, proving=0))])
    if isinstance(parts, Failure):
        return parts
    return {name: cut_short(part, f"{crash.reason}, twice, so no proof was sought") for name, part in parts.items()}


def _against(record: Result) -> object:
    """None if the witness is one against another statement."""
    return None if "consequence" in record else record.get("path") or record["witness"]


def add_repairs(claims: list[Claim], records: list[Result], budget: Budget, pool: Pool) -> Iterator[Result]:
    """Look for what each false claim meant, and yield its record when that is added."""
    chosen = [(c, r) for c, r in zip(claims, records, strict=True) if r["verdict"] in MENDABLE]
    jobs = [
        Job(
            "verify.typos.orders:diagnose_order" if "path" in r else "verify.typos.repairs:diagnose",
            (c.every_task[r.get("part", "")].statement, _against(r), budget),
            budget.seconds,
        )
        for c, r in chosen
    ]
    for (_, record), outcome in zip(chosen, in_order(pool.run(jobs)), strict=True):
        record |= {"repairs": [], "no_repair": outcome.reason} if isinstance(outcome, Failure) else outcome
        yield record


def add_slack(claims: list[Claim], records: list[Result], budget: Budget, pool: Pool) -> Iterator[Result]:
    """Sort the single edits of each true claim, and yield its record when that is added."""
    chosen = [(c, r) for c, r in zip(claims, records, strict=True) if r["verdict"] in PASSING]
    jobs = [
        Job(
            "verify.typos.slack:survey", (claim.every_task[part.get("name", "")].statement, budget), 10 * budget.seconds
        )
        for claim, record in chosen
        for part in parts_of(record)
    ]
    outcomes = in_order(pool.run(jobs))
    for _, record in chosen:
        for part, outcome in zip(parts_of(record), outcomes, strict=False):
            part["slack"] = {"skipped": outcome.reason} if isinstance(outcome, Failure) else outcome
        yield record
