"""Recheck the witnesses and certificates of a results file, from the file alone and with no search."""

from __future__ import annotations

from collections.abc import Iterator

from ..exact import instances
from ..exact.algebra import Rejected
from ..kernel.certificate import MALFORMED, check_certificate
from ..kernel.decide import FAILING, Case, Evidence, decide, judged
from ..kernel.scope import restricted
from ..logic.statement import Statement
from ..logic.task import VERDICTS, worst
from ..logic.types import ClaimError
from ..logic.typing import from_json
from .records import Instance, Result
from .results import inner_results, reading_of


def case_of(record: Instance | None) -> Case | None:
    """The kernel gets a case as it is written down, so that what was decided is what is stored."""
    if record is None:
        return None
    return Case(record["values"], record.get("completion"), bits=record.get("digits", 0) * 10 // 3)


def replay(result: Result) -> tuple[list[str], str]:
    """What was rechecked, and the first fault if there is one."""
    done: list[str] = []
    try:
        if "parts" in result and result["verdict"] != worst(part["verdict"] for part in result["parts"]):
            raise Rejected("the verdict is not that of the worst part")
        done.extend(_recheck(result))
    except (Rejected, ClaimError) as error:
        return done, str(error)
    except (*MALFORMED, RecursionError) as error:
        return done, f"the record is malformed: {type(error).__name__}: {error}"
    return done, ""


def _recheck(result: Result) -> Iterator[str]:
    for inner in inner_results(result):
        yield from _recheck(inner)
    verdict = result["verdict"]
    if verdict not in VERDICTS:
        raise Rejected(f"{verdict!r} is not a verdict")
    if "witness" in result and verdict not in (*FAILING, "error"):
        raise Rejected(f"a claim with a witness against it cannot be {verdict}")
    if "claim" not in result and verdict in ("error", "undecided"):
        return
    statement = from_json(result["claim"])
    printed = {key: value for key, value in result["statement"].items() if key != "sympy"}
    if printed not in (reading_of(statement), reading_of(statement, first_format=True)):
        raise Rejected("the printed statement is not the one that was checked")
    # Only a simulation can make a claim suspect with no witness.
    if "witness" in result or (verdict in FAILING and not (verdict == "suspect" and statement.is_random)):
        _recheck_witness(statement, result)
        yield "witness"
    for example in result.get("examples", ()):
        judged(statement, instances.from_json(statement, example["values"]), example["status"])
        yield "example"
    if verdict == "proved" and "parts" not in result:
        proof = result["proof"]
        decision = decide(statement, Evidence(certificate=proof["certificate"], example=case_of(proof["instance"])))
        listed = (tuple(proof["lemmas"]), tuple(proof.get("axioms", ())))
        if decision.verdict != "proved" or (decision.trusted.lemmas, decision.trusted.axioms) != listed:
            raise Rejected("the proof trusts other lemmas than those listed")
        yield "proof"
    if "partial" in result:
        check_certificate(restricted(statement, result["partial"]["scope"]), result["partial"]["certificate"])
        yield "partial proof"


def _recheck_witness(statement: Statement, result: Result) -> None:
    found = decide(statement, Evidence(witness=case_of(result["witness"]))).verdict
    if "other_reading" in result:
        found = min(found, result["other_reading"]["verdict"], key=VERDICTS.index)
    if result["verdict"] not in (found, "error"):
        raise Rejected(f"at the stored instance the claim is {found}")
