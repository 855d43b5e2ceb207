"""`check(claim, budget)`: the one way in, for the command line, pytest and the report."""

from __future__ import annotations

import contextlib
from typing import Any

from .budget import Budget
from .findings import instance_record, search_record, simulation_record
from .kernel import laws, links
from .kernel.second_opinion import Disagreement, confirmed
from .kernel.verdict import Evidence, verdict
from .language.claim import Claim, Task
from .language.terms import ClaimError
from .models import instances
from .results import Record, claim_record, statement_record
from .search.hunt import Hunt, in_smaller_space
from .search.ledger import Finding, Ledger, Refuted
from .search.shrink import shrink
from .search.simulation import survey


def check(claim: Claim, budget: Budget | None = None) -> Record:
    """The claim's result, as it appears in the results file."""
    return claim_record(claim, check_tasks(claim.tasks, budget or Budget()))


def check_tasks(tasks: dict[str, Task], budget: Budget) -> dict[str, Record]:
    return {name: check_task(task, budget) for name, task in tasks.items()}


def check_task(task: Task, budget: Budget) -> Record:
    try:
        record: Record = {}
        if task.link:
            links.check_link(task.statement, task.link)
            record["link"] = {"printed": task.link.printed, "rule": task.link.rule, "says": links.RULES[task.link.rule]}
        return (_by_chance if task.statement.is_random else _by_instances)(task, budget) | record
    except (ClaimError, Disagreement) as error:
        return {"verdict": "error", "reason": str(error)}


def _by_instances(task: Task, budget: Budget) -> Record:
    statement = task.statement
    hunt = Hunt(statement, budget.allowance(statement), budget.seed)
    ledger, record = hunt.ledger, dict[str, Any]()
    if task.examples:
        record["examples"] = _pin(ledger, task)
    if "violated" not in ledger.against:
        hunt.run(budget.examples(statement), z3=budget.proving > 0)
    status = next((s for s in ("violated", "undefined", "suspect") if s in ledger.against), "")
    if status:
        record["witness"] = _witness(ledger, ledger.against[status], budget.seed)
    proofs: Record = {}
    if budget.proving and (task.outline or (ledger.decided and not status)):
        from .prove.attempt import attempt  # z3 loads only when there is something to prove

        proofs = attempt(task, budget)
    evidence = Evidence(status, "proof" in proofs, ledger.decided, ledger.exhaustive)
    name, reason = verdict(evidence)
    if name == "proved" and ledger.tightest is not None:
        proofs["proof"]["instance"] = {"values": instances.to_json(ledger.tightest.instance)}  # it is not vacuous
    else:
        proofs.pop("proof", None)
    if name == "undecided" and ledger.counts["strict tie"]:
        reason += "; the sides of a strict inequality agreed to 100 digits"
    return _outcome(name, reason) | record | proofs | {"search": search_record(ledger)}


def _outcome(name: str, reason: str) -> Record:
    return {"verdict": name, "reason": reason} if reason else {"verdict": name}


def _pin(ledger: Ledger, task: Task) -> list[Record]:
    records = []
    for example in task.examples:
        instance = instances.from_json(task.statement, example)
        (judgement,) = ledger.judge(instance)
        if judgement.status == "outside":
            raise ClaimError(f"the example {instances.to_json(instance)} does not meet the hypotheses")
        finding = Finding(instance, judgement, pinned=True)
        records.append({**instance_record(task.statement, finding), "status": judgement.status, "pinned": True})
        with contextlib.suppress(Refuted):
            ledger.record(finding)
    return records


def _witness(ledger: Ledger, finding: Finding, seed: int) -> Record:
    if not finding.pinned:
        finding = shrink(ledger, in_smaller_space(ledger, finding, seed), ledger.allowance / 2)
    record = instance_record(ledger.statement, finding) | {"pinned": finding.pinned}
    if finding.judgement.status == "violated":
        record["digits"] = finding.judgement.precision * 3 // 10  # enough to see it
        record["confirmed_by_mpmath"] = confirmed(ledger.statement, finding.instance, finding.judgement)
    return record


def _by_chance(task: Task, budget: Budget) -> Record:
    statement, record = task.statement, {}
    if (implied := laws.consequence(statement)) is not None:
        outcome = _by_instances(Task(implied.statement), budget)
        record["consequence"] = {
            "rule": implied.rule,
            "says": laws.RULES[implied.rule],
            "statement": statement_record(implied.statement),
            "verdict": outcome["verdict"],
        }
        if outcome["verdict"] == "refuted":
            record["witness"] = outcome["witness"]
    count, trials, worst = survey(statement, budget.allowance(statement), budget.seed)
    if worst is not None:
        record["simulation"] = simulation_record(statement, count, trials, worst)
    alarming = worst is not None and worst.is_suspect
    if alarming and statement.eventually and "witness" not in record:
        return {"verdict": "undecided", "reason": "it fails in simulation, but claims only large samples", **record}
    against = "violated" if "witness" in record else "suspect" if alarming else ""
    return _outcome(*verdict(Evidence(against, decided=count))) | record
