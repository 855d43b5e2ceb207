"""`check(claim, budget)`: the one way in, for the command line, pytest and the report."""

from __future__ import annotations

import contextlib
from typing import Any

from flint import arb, ctx

from .arithmetic.boxed import UNDEFINED, Missing
from .budget import Budget
from .kernel import laws, links
from .kernel.second_opinion import Disagreement, confirmed
from .kernel.verdict import Evidence, verdict
from .kernel.witness import Judge
from .language.claim import Claim, Task
from .language.latex import latex
from .language.statement import Statement
from .language.terms import ClaimError
from .models import instances
from .results import Record, claim_record, statement_record
from .search.hunt import Hunt, in_smaller_space
from .search.ledger import Finding, Ledger, Refuted
from .search.shrink import shrink
from .search.simulation import FALSE_ALARM, survey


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
    from .prove.attempt import attempt  # z3 loads only when there is something to prove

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
    worth_proving = budget.proving and (task.outline or (ledger.decided and not status))
    proofs = attempt(task, budget) if worth_proving else {}
    evidence = Evidence(status, "proof" in proofs, ledger.decided, ledger.exhaustive)
    name, reason = verdict(evidence)
    if name == "proved" and ledger.tightest is not None:
        proofs["proof"]["instance"] = {"values": instances.to_json(ledger.tightest.instance)}  # it is not vacuous
    else:
        proofs.pop("proof", None)
    if name == "undecided" and ledger.counts["strict tie"]:
        reason += "; the sides of a strict inequality agreed to 100 digits"
    return {"verdict": name, **({"reason": reason} if reason else {}), **record, **proofs, "search": _search(ledger)}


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


def instance_record(statement: Statement, finding: Finding) -> Record:
    judgement = finding.judgement
    record = {"values": instances.to_json(finding.instance), "text": instances.describe(statement, finding.instance)}
    if judgement.link is None:
        return record
    if statement.is_numerical or judgement.status not in ("violated", "undefined"):
        sides = _digits(judgement.left, judgement.right, judgement.precision, most=10)
    else:
        # The precision that settled the sign may give too few digits to show.
        (sharper,) = Judge(statement)(finding.instance, (2 * judgement.precision,), 2e6)
        shown = sharper if sharper.link is judgement.link else judgement
        sides = _digits(shown.left, shown.right, shown.precision, most=60)
    ratio = judgement.ratio
    record |= {"relation": latex(judgement.link, statement), "sense": judgement.link.op, **sides}
    return record | ({} if ratio is None or ratio > 1e300 else {"ratio": float(f"{ratio:.9g}")})


def _decimal(value: Any, digits: int) -> str:
    if type(value) is Missing:
        return "no real value" if value is UNDEFINED else "not computed"
    ball = arb(value)
    if ball.contains(0):
        return "0"
    mantissa, _, exponent = ball.mid().str(digits, radius=False).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return mantissa + f"e{exponent}" * bool(exponent)


def _digits(left: Any, right: Any, precision: int, most: int) -> Record:
    """Both sides in decimals, with enough digits to tell them apart."""

    with ctx.workprec(max(precision, 256)):
        digits = next((n for n in range(7, most) if _decimal(left, n - 2) != _decimal(right, n - 2)), min(most, 10))
        record = {"left": _decimal(left, digits), "right": _decimal(right, digits)}
        return record | ({"difference": _decimal(left - right, 4)} if most > 10 else {})


def _search(ledger: Ledger) -> Record:
    counts = ledger.counts
    record = {
        "screened": counts["screened"],
        "certified": ledger.decided,
        "ties": counts["tie"] + counts["strict tie"],
        "unsettled": counts["unknown"],
        "hypothesis": counts["hypothesis"],
        "numerical": ledger.statement.is_numerical,
        "ranges": {name: [_decimal(end, 3) for end in ends] for name, ends in ledger.ranges.items()},
    }
    if ledger.tightest is not None and not ledger.against:
        record["tightest"] = instance_record(ledger.statement, ledger.tightest)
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
        record["simulation"] = {
            "instances": count,
            "total_trials": trials,
            "false_alarm": FALSE_ALARM,
            "values": instances.to_json(worst.instance),
            "text": instances.describe(statement, worst.instance),
            "trials": worst.trials,
            "failures": worst.failures,
            "allowed": float(f"{worst.allowed:.4g}"),
            "interval": [float(f"{end:.4g}") for end in worst.interval()],
            "visible_rate": float(f"{worst.visible_rate():.4g}"),
        }
    alarming = worst is not None and worst.is_suspect
    if alarming and statement.eventually and "witness" not in record:
        return {"verdict": "undecided", "reason": "it fails in simulation, but claims only large samples", **record}
    name, reason = verdict(Evidence("violated" if "witness" in record else "suspect" * alarming, decided=count))
    return {"verdict": name, **({"reason": reason} if reason else {}), **record}
