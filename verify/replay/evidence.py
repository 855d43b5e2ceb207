"""The result of one statement: the kernel decides again, from the evidence that is stored."""

from __future__ import annotations

from typing import cast

from ..exact.algebra import Rejected, require
from ..kernel import laws
from ..kernel.certificate import Trusted, check_certificate, rules_used
from ..kernel.decide import FAILING, Evidence, decide
from ..kernel.orders import OrderEvidence, decide_order
from ..kernel.scope import restricted
from ..logic.statement import Statement
from ..logic.task import PASSING, VERDICTS
from ..logic.typing import from_json
from ..notation.sympy_form import conclusion_in_sympy, srepr, to_sympy
from ..readers.limits import check_size, check_unfolding
from ..run.budget import Budget
from ..run.findings import case_of, trend_of, trend_record
from ..run.growth import path_record
from ..run.records import Proof, Reading, Result, Search
from ..run.results import reading_of
from .instances import Instances
from .orders import recheck_order
from .outcome import only_keys, same, without

_ALWAYS = ("verdict", "statement", "claim", "search", "examples", "simulation", "consequence")
_UNPROVED = ("partial", "unproved")
_KEYS = {
    "proved": ("proof",),
    "survived": (*_UNPROVED, "cut_short"),
    "refuted": (*_UNPROVED, "witness", "path", "other_reading"),
    "undefined": (*_UNPROVED, "witness", "other_reading", "cut_short"),
    "suspect": (*_UNPROVED, "witness", "trend", "other_reading", "cut_short"),
    "undecided": (*_UNPROVED, "reason", "unfinished", "cut_short"),
    "error": (*_UNPROVED, "reason", "witness", "path", "trend", "other_reading", "cut_short"),
}
_COUNTS = ("screened", "certified", "ties", "unsettled", "hypothesis")


class Recheck:
    def __init__(self, budget: Budget, done: list[str]) -> None:
        self.budget, self.done = budget, done

    def result(self, result: Result) -> Statement | None:
        """Its statement, unless it is a claim that could not be read."""
        verdict = result["verdict"]
        require(verdict in VERDICTS, f"{verdict!r} is not a verdict")
        if "claim" in result and (statement := _statement_of(result)).is_an_order:
            self.done += filter(None, [recheck_order(statement, result, self.result)])
            return statement
        require(
            "witness" not in result or "witness" in _KEYS[verdict],
            f"a claim with a witness against it cannot be {verdict}",
        )
        only_keys(result, (*_ALWAYS, *_KEYS[verdict]), f"a result that is {verdict}")
        if verdict == "error" and "claim" not in result:
            only_keys(result, ("verdict", "reason"), "a claim that could not be read")
            return None
        statement = statement if "claim" in result else _statement_of(result)
        instances = Instances(statement, self.budget)
        if statement.is_random:
            self._chance(instances, result)
        else:
            only_keys(result, result.keys() - {"simulation"}, "a claim that is not simulated")
            self._instances(instances, result)
        if verdict == "proved":
            self._proof(instances, result["proof"])
        if "partial" in result:
            partial = result["partial"]
            trusted = check_certificate(restricted(statement, partial["scope"]), partial["certificate"])
            _recheck_summary(cast(Proof, without(partial, "scope")), trusted)
            self.done.append("partial proof")
        return statement

    def _instances(self, instances: Instances, result: Result) -> None:
        verdict, examples = result["verdict"], result.get("examples", [])
        for example in examples:
            status = instances.example(example)
            require(status in ("holds", "tie", "unknown") or verdict not in PASSING, "it fails at a pinned example")
            self.done.append("example")
        found: str | None = None
        if "consequence" in result:
            require(result["consequence"]["verdict"] == "refuted", "its consequence shows nothing")
            self._consequence(instances.statement, result)
            found = "refuted"
        elif "path" in result or "trend" in result:
            found = self._beyond_the_search(instances, result)
        elif "witness" in result or verdict in FAILING:
            found = instances.witness(result["witness"], pinned=[example["values"] for example in examples])
            self.done.append("witness")
        if "other_reading" in result:
            other = result["other_reading"]
            require("other_reading" not in other, "a claim has two readings at most")
            Recheck(self.budget, []).result(other)
            is_the_same = other["statement"]["latex"] == result["statement"]["latex"]
            require(is_the_same or verdict == "error", "its other reading is of another conclusion")
            require(verdict == "error" or other["verdict"] in FAILING, f"its other reading is {other['verdict']}")
            found = found and min(found, other["verdict"], key=VERDICTS.index)
        require(verdict in (found or verdict, "error"), f"at the stored instance the claim is {found}")
        if "unfinished" in result:
            instances.shown(result["unfinished"], "the unfinished instance", "violated", "undefined", "suspect")
        if "search" in result or not (verdict in ("undecided", "error") or result.keys() & {"consequence", "path"}):
            _recheck_search(instances, result["search"], must_have_passed=verdict == "survived")

    def _beyond_the_search(self, instances: Instances, result: Result) -> str:
        statement = instances.statement
        require(len(result.keys() & {"witness", "path", "trend"}) == 1, "it has several kinds of evidence against it")
        if "path" in result:
            same(result["path"], path_record(statement, result["path"]["values"]), "the path")
            self.done.append("witness")
            return decide_order(statement, OrderEvidence(against=result["path"]["values"])).verdict
        for values in result["trend"]["values"]:
            instances.judged({"values": values}, "holds")
        trend = trend_of(statement, result["trend"])
        same(result["trend"], trend_record(statement, trend), "the trend")
        self.done.append("trend")
        return decide(statement, Evidence(trend=trend)).verdict

    def _consequence(self, statement: Statement, result: Result) -> None:
        verdict = result["verdict"] if "other_reading" not in result else "refuted"
        if (implied := laws.consequence(statement)) is None:
            raise Rejected("no exact law applies to this claim")
        stored = result["consequence"]
        _recheck_reading(implied.statement, stored["statement"])
        same(
            without(stored, "statement", "verdict"),
            {"rule": implied.rule, "says": laws.RULES[implied.rule]},
            "its consequence",
        )
        require(stored["verdict"] in VERDICTS, f"{stored['verdict']!r} is not a verdict")
        require((stored["verdict"] == "refuted") == (verdict == "refuted"), f"its consequence is {stored['verdict']}")
        if "witness" in result or verdict == "refuted":
            found = Instances(implied.statement, self.budget).witness(result["witness"], pinned=[])
            require(found == verdict == "refuted", f"at the stored instance its consequence is {found}")
            self.done.append("witness")

    def _chance(self, instances: Instances, result: Result) -> None:
        statement, verdict = instances.statement, result["verdict"]
        only_keys(
            result,
            result.keys() - {"search", "examples", "unfinished", "other_reading", "path", "trend"},
            "a claim about chance",
        )
        if "consequence" in result or "witness" in result or verdict == "refuted":
            self._consequence(statement, result)
        if "simulation" in result or verdict in ("survived", "suspect"):
            alarming = instances.simulation(result["simulation"]).is_suspect
            expected = ("refuted", "undecided" if statement.eventually else "suspect")
            require(verdict in expected if alarming else verdict != "suspect", "its simulation gives another verdict")
        require(verdict not in ("undefined", "proved"), f"a claim about chance is never {verdict}")

    def _proof(self, instances: Instances, proof: Proof) -> None:
        example = proof["instance"]
        only_keys(example, ("values", "irrational", "completion", "digits"), "the proof's instance")
        Instances(instances.statement.for_examples, self.budget).judged(example, "holds", "tie")
        decision = decide(instances.statement, Evidence(certificate=proof["certificate"], example=case_of(example)))
        require(decision.verdict == "proved", f"its proof leaves it {decision.verdict}")
        _recheck_summary(cast(Proof, without(proof, "instance")), decision.trusted)
        self.done.append("proof")


def _statement_of(result: Result) -> Statement:
    statement = from_json(result["claim"])
    check_unfolding(statement)
    check_size(statement)
    require(result["claim"] == statement.to_json(), "the tree under 'claim' holds more or less than its statement")
    _recheck_reading(statement, result["statement"])
    return statement


def _recheck_reading(statement: Statement, stored: Reading) -> None:
    readings = (reading_of(statement), reading_of(statement, first_format=True))
    require(without(stored, "sympy") in readings, "the printed statement is not the one that was checked")
    if "sympy" in stored:
        forms = (conclusion_in_sympy(statement), to_sympy(statement.expand(statement.shows)))  # now, and in 0.1.0
        require(stored["sympy"] in map(srepr, forms), "its sympy form is not what was checked")


def _recheck_summary(proof: Proof, trusted: Trusted) -> None:
    only_keys(proof, ("lemmas", "axioms", "rules", "certificate"), "a proof")
    listed = (tuple(proof["lemmas"]), tuple(proof.get("axioms", ())))
    require((trusted.lemmas, trusted.axioms) == listed, "the proof trusts other lemmas than those listed")
    used = rules_used(proof["certificate"], first_format="axioms" not in proof)
    require(proof["rules"] == used, "the proof uses other rules than those listed")


def _recheck_search(instances: Instances, search: Search, must_have_passed: bool) -> None:
    """Its counts, ranges and gap could only be had by searching again."""
    only_keys(search, (*_COUNTS, "numerical", "ranges", "tightest", "magnitudes", "gap"), "the search")
    counts = [value for key, value in search.items() if key in _COUNTS]
    require(all(type(count) is int and count >= 0 for count in counts), "a count of the search is no count")
    require(search["numerical"] is instances.statement.is_estimated, "the search misstates whether it is numerical")
    if must_have_passed:
        require(search["certified"] and "tightest" in search, "it is said to survive, but no instance is stored")
    if "tightest" in search:
        instances.shown(search["tightest"], "the tightest instance", "holds", "tie")
