"""Recheck the witnesses and certificates of a results file, from the file alone and with no search."""

from __future__ import annotations

from collections.abc import Iterator

from .kernel import laws
from .kernel.algebra import Rejected
from .kernel.certificate import check_certificate, check_spelling
from .kernel.scope import restricted
from .kernel.verdict import worst
from .kernel.witness import Judge
from .language.claim import VERDICTS
from .language.shapes import validated
from .language.statement import Statement
from .language.terms import ClaimError
from .models.instances import from_json
from .results import Record, statement_record

_STATUS_OF = {"refuted": "violated", "undefined": "undefined", "suspect": "suspect"}


def replay(record: Record) -> tuple[list[str], str]:
    """What was rechecked, and the first fault if there is one."""
    done: list[str] = []
    try:
        if "parts" in record and record["verdict"] != worst(part["verdict"] for part in record["parts"]):
            raise Rejected("the verdict is not that of the worst part")
        done.extend(_recheck(record))
    except (Rejected, ClaimError) as error:
        return done, str(error)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, ZeroDivisionError, RecursionError) as error:
        return done, f"the record is malformed: {type(error).__name__}: {error}"
    return done, ""


def _recheck(record: Record) -> Iterator[str]:
    slack = record.get("slack", {})
    for inner in (*record.get("parts", ()), *record.get("repairs", ()), *slack.get("stronger", ())):
        yield from _recheck(inner)
    verdict = record["verdict"]
    if verdict not in VERDICTS:
        raise Rejected(f"{verdict!r} is not a verdict")
    if "witness" in record and verdict not in (*_STATUS_OF, "error"):
        raise Rejected(f"a claim with a witness against it cannot be {verdict}")
    if "claim" not in record and verdict in ("error", "undecided"):
        return
    statement = validated(Statement.from_json(record["claim"]))
    check_spelling(statement.subterms())
    if any(record["statement"][key] != value for key, value in statement_record(statement).items()):
        raise Rejected("the printed statement is not the one that was checked")
    # Only a simulation can make a claim suspect with no witness.
    if "witness" in record or (verdict in _STATUS_OF and not (verdict == "suspect" and statement.is_random)):
        yield _witness(statement, record)
    for example in record.get("examples", ()):
        _expect(statement, example, example["status"])
        yield "example"
    if verdict == "proved" and "parts" not in record:
        if check_certificate(statement, record["proof"]["certificate"]) != record["proof"]["lemmas"]:
            raise Rejected("the proof trusts other lemmas than those listed")
        _expect(statement, record["proof"]["instance"], "holds", "tie")
        yield "proof"
    if "partial" in record:
        check_certificate(restricted(statement, record["partial"]["scope"]), record["partial"]["certificate"])
        yield "partial proof"


def _witness(statement: Statement, record: Record) -> str:
    if statement.is_random:
        if (implied := laws.consequence(statement)) is None:
            raise Rejected("no exact law applies to this claim")
        statement = implied.statement
    _expect(statement, record["witness"], _STATUS_OF.get(record["verdict"], "violated"))
    return "witness"


def _expect(statement: Statement, instance: Record, *statuses: str) -> None:
    (judgement,) = Judge(statement)(from_json(statement, instance["values"]))
    if judgement.status not in statuses:
        found = {"outside": "a hypothesis fails", "holds": "the claim holds", "tie": "the sides agree"}
        raise Rejected(f"at the stored instance {found.get(judgement.status, 'the claim is ' + judgement.status)}")
