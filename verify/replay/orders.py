"""The result of a claim that hides a constant, or holds only in a limit."""

from __future__ import annotations

from collections.abc import Callable

from ..exact.algebra import require
from ..kernel.orders import ByExpansion, Choice, OrderEvidence, decide_order, explicit
from ..logic.statement import Statement
from ..run.growth import choice_record, path_record
from ..run.records import Result
from .outcome import only_keys, same

_ALWAYS = ("verdict", "statement", "claim", "cut_short", "reason", "other_reading")


def recheck_order(statement: Statement, result: Result, inner: Callable[[Result], Statement | None]) -> str:
    """What was rechecked."""
    verdict, evidence, done = result["verdict"], OrderEvidence(paths=tuple(result.get("paths", ()))), "paths"
    keys: tuple[str, ...] = ("paths",)
    if "path" in result:
        keys, evidence, done = ("path",), OrderEvidence(against=result["path"]["values"]), "witness"
        same(result["path"], path_record(statement, result["path"]["values"]), "the path")
    elif "order" in result:
        choice = Choice(constants=result["order"]["constants"], threshold=result["order"]["threshold"])
        stated = explicit(statement, choice)
        same(result["order"], choice_record(statement, choice), "its constants")
        if "explicit" in result:
            checked = inner(result["explicit"])
            require(checked is not None and checked.to_json() == stated.to_json(), "its explicit form is another claim")
            keys, done = ("order", "explicit"), ""
            evidence = OrderEvidence(choice=choice, explicit=result["explicit"]["verdict"])
        else:
            by = result["expansion"]
            only_keys(by, ("signs", "length", "proofs", "lemmas"), "an expansion")
            expansion = ByExpansion(signs=by["signs"], length=by["length"], proofs=by["proofs"])
            keys, done = ("order", "expansion", "paths"), "proof"
            evidence = OrderEvidence(choice=choice, expansion=expansion, paths=evidence.paths)
    only_keys(result, (*_ALWAYS, *keys), "a claim that hides a constant")
    decision = decide_order(statement, evidence)
    require(verdict in (decision.verdict, "error"), f"its evidence leaves it {decision.verdict}")
    if "expansion" in result:
        require(
            result["expansion"]["lemmas"] == list(decision.trusted.lemmas), "it trusts other facts than those listed"
        )
    if "other_reading" in result:
        inner(result["other_reading"])
        require(verdict == "error" or result["other_reading"]["verdict"] == verdict, "its other reading differs")
    return done
