"""What a worker does with a claim: gather evidence, hand it to the kernel, and write down what the kernel decides."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import replace

from ..exact import instances
from ..exact.algebra import Rejected
from ..kernel import backstop, laws
from ..kernel.decide import FAILING, Decision, Evidence, decide, under_both
from ..kernel.witness import Judge
from ..logic.statement import Statement
from ..logic.task import Task
from ..logic.types import ClaimError
from ..search.hunt import Hunt
from ..search.ledger import Finding
from ..search.simulation import survey
from .budget import Budget
from .cases import example_of, strongest_against, witness_of, worst_witness_of
from .findings import case_of, instance_record, search_record, simulation_record, trend_record
from .records import Consequence, Instance, Result
from .results import about, cut_short, reading_of
from .searches import Searches
from .second_opinion import Disagreement


def check_tasks(tasks: dict[str, Task], budget: Budget) -> dict[str, Result]:
    return {name: check_task(task, budget) for name, task in tasks.items()}


def check_task(task: Task, budget: Budget) -> Result:
    before = backstop.firings()
    result = _every_reading(task, budget)
    if backstop.firings() == before:
        return result
    return cut_short(result, "a time limit stopped z3 before its share of work was done")


def _every_reading(task: Task, budget: Budget) -> Result:
    try:
        decision, found = _one_reading(task, budget)
        if task.other_reading is not None and decision.verdict in FAILING:
            other = task.other_reading
            second, found_second = _one_reading(Task(other.statement), budget)
            decision = under_both(decision, second, other.doubt)
            found = found if decision.verdict in FAILING else {}
            found["other_reading"] = _written(second) | found_second | about(other.statement)
        return _written(decision) | found
    except (ClaimError, Disagreement) as error:
        return {"verdict": "error", "reason": str(error)}
    except Rejected as error:
        return {"verdict": "error", "reason": f"the kernel rejected the checker's own evidence: {error}"}


def _written(decision: Decision) -> Result:
    return (
        {"verdict": decision.verdict, "reason": decision.reason} if decision.reason else {"verdict": decision.verdict}
    )


def _one_reading(task: Task, budget: Budget) -> tuple[Decision, Result]:
    if task.statement.is_an_order:
        from .orders import by_order  # it loads the expansions

        return by_order(task, budget, _one_reading)
    if task.statement.is_random:
        return _by_chance(task, budget)
    decision, found = _by_instances(task, budget)
    if decision.verdict in ("survived", "undecided") and (implied := laws.consequence(task.statement)):
        hunt = Hunt(implied.statement, budget.allowance(implied.statement) / 2, budget.seed)
        if "violated" in hunt.run(examples=0).against and (witness := witness_of(hunt, budget)):
            with contextlib.suppress(Rejected):  # a side may only be undefined there
                refuted = decide(task.statement, Evidence(case_of(witness), is_indirect=True))
                return refuted, Result(consequence=_consequence(implied, refuted), witness=witness)
    return decision, found


def _consequence(implied: laws.Consequence, decision: Decision) -> Consequence:
    says, reading = laws.RULES[implied.rule], reading_of(implied.statement)
    return Consequence(rule=implied.rule, says=says, statement=reading, verdict=decision.verdict)


def _by_instances(task: Task, budget: Budget) -> tuple[Decision, Result]:
    statement, pinned = task.statement, _pinned(task)
    found = Result(examples=[_example_record(statement, finding) for finding in pinned]) if pinned else Result()
    searches = Searches(statement, budget, pinned)
    example, attempts = _early_attempt(task, budget, searches)
    is_proved = attempts is not None and "proof" in attempts
    if is_proved and statement.for_examples is not statement:
        example = Searches(statement.for_examples, budget).example()  # the conclusion cannot be computed
    elif is_proved:
        example = example or searches.example()
    if is_proved and example and searches.latest and not searches.latest.ledger.against:
        hunt, witness = searches.latest, None
    else:
        hunt, witness = searches.whole, searches.witness
        example = None if witness else example or example_of(hunt.ledger, budget)
    ledger = hunt.ledger
    if attempts is None:
        attempts = _attempt(task, budget, searches.stands) if budget.proving and example else Result()
    if not (witness or "proof" in attempts):
        witness = searches.far_witness or (None if searches.path else worst_witness_of(hunt, budget))
        if searches.path:
            return searches.path[0], found | searches.path[1]
        if witness:
            example, attempts = None, Result()
        elif not ledger.met and (example := example_of(ledger, budget)) and budget.proving and not task.outline:
            attempts = _attempt(task, budget)  # only an irrational instance meets the hypotheses
    elif not witness and searches.has_found_a_failure:
        raise Rejected("there is both a proof and a failure far out")
    met = [finding.instance for finding in ledger.met]
    evidence = Evidence(case_of(witness), example=case_of(example), instances=met, obstacle=hunt.obstacle())
    evidence = replace(evidence, estimates=ledger.judge.moderate, worst_case=ledger.worst_case)
    if witness:
        found["witness"] = witness
    elif (unfinished := strongest_against(ledger)) is not None:
        evidence = replace(evidence, unfinished=unfinished.instance)
        found["unfinished"] = instance_record(statement, unfinished.instance, unfinished.judgement)
    elif "proof" not in attempts and (trend := hunt.trend()) is not None:
        evidence, found["trend"] = replace(evidence, trend=trend), trend_record(statement, trend)
    found |= attempts
    decision = decide(
        statement, replace(evidence, certificate=found["proof"]["certificate"] if "proof" in found else None)
    )
    if decision.verdict == "proved" and example:
        found["proof"] |= {"lemmas": list(decision.trusted.lemmas), "axioms": list(decision.trusted.axioms)}
        found["proof"]["instance"] = example
        found.pop("unfinished", None)
    else:
        found.pop("proof", None)
    return decision, found | {"search": search_record(ledger, with_tightest=not witness)}


def _early_attempt(task: Task, budget: Budget, searches: Searches) -> tuple[Instance | None, Result | None]:
    """Most proofs take less time than a whole search. Gives an example of the hypotheses, and None if none is tried."""
    if not budget.proving:
        return None, None
    example = None if searches.glance.ledger.against else searches.first_example
    return example, _attempt(task, budget, searches.stands) if example or task.outline else None


def _attempt(task: Task, budget: Budget, stands: Callable[[], bool] = lambda: True) -> Result:
    from .proving import attempt  # z3 loads only when there is something to prove

    return attempt(task, budget, stands=stands)


def _pinned(task: Task) -> list[Finding]:
    findings, judge = [], Judge(task.statement)
    for example in task.examples:
        instance = instances.from_json(task.statement, example)
        (judgement,) = judge(instance)
        if judgement.status == "outside":
            raise ClaimError(f"the example {instances.to_json(instance)} does not meet the hypotheses")
        findings.append(Finding(instance, judgement, pinned=True))
    return findings


def _example_record(statement: Statement, finding: Finding) -> Instance:
    record = instance_record(statement, finding.instance, finding.judgement)
    return record | {"status": finding.judgement.status, "pinned": True}


def _by_chance(task: Task, budget: Budget) -> tuple[Decision, Result]:
    statement, found = task.statement, Result()
    if (implied := laws.consequence(statement)) is not None:
        decision, of_implied = _by_instances(Task(implied.statement), budget)
        found["consequence"] = _consequence(implied, decision)
        if decision.verdict == "refuted":
            found["witness"] = of_implied["witness"]
    # Beside a refutation, a simulation only illustrates.
    simulated, trials, worst = survey(statement, budget.allowance(statement), budget.seed, is_brief="witness" in found)
    if worst is not None:
        found["simulation"] = simulation_record(statement, len(simulated), trials, worst)
    return decide(statement, Evidence(case_of(found.get("witness")), instances=simulated, tally=worst)), found
