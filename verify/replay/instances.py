"""Stored instances: the kernel judges their values, and all that is said of them is written again and compared."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from flint import arb

from ..exact import instances
from ..exact.algebra import Rejected, require
from ..exact.boxed import Missing
from ..exact.irrational import irrationals_from
from ..kernel.chance import Tally, allowed_rate
from ..kernel.decide import Evidence, decide, require_status
from ..kernel.witness import DEEPEST, THOROUGH, Judge, Judgement
from ..logic.statement import Statement
from ..logic.task import Verdict
from ..logic.terms import conjuncts
from ..notation.latex import Printer
from ..run.budget import Budget
from ..run.findings import case_of, digits_of, instance_record, simulation_record
from ..run.records import Instance, Simulation
from ..run.second_opinion import Disagreement, alike, confirmed
from .outcome import PastLimit, same

_DIGITS = {digits_of(bits): bits for bits in (*THOROUGH, *DEEPEST)}
_LARGEST_DIMENSION = 1000
_MOST_TRIALS = 10**7


class Instances:
    def __init__(self, statement: Statement, budget: Budget) -> None:
        self.statement, self.limit = statement, budget.instance_limit(statement)

    def judged(self, stored: Mapping[str, Any], *statuses: str) -> tuple[instances.Instances, Judgement]:
        """Within the limit on work. The kernel remembers the judgement, so `decide` does no more."""
        require(stored.get("digits", 38) in _DIGITS, "no instance is judged at that many digits")
        deep = _DIGITS[stored.get("digits", 38)] in DEEPEST
        instance = instances.from_json(self.statement, stored["values"])
        judge = Judge(self.statement, irrationals_from(self.statement, stored.get("irrational", {})))
        require(
            "completion" not in stored or self.statement.endless, "there is no hypothesis for a completion to prove"
        )
        self._check_sizes(instance)
        (judgement,) = judge(instance, THOROUGH + DEEPEST * deep, self.limit)
        if judgement.status not in statuses and judge.ran_out_of_work:
            raise PastLimit("an instance takes more work than a search may spend on one; a higher --effort allows more")
        if judgement.status == "unknown" and judgement.status not in statuses and judge.limit_passed:
            raise PastLimit(f"an instance cannot be computed: {judge.limit_passed}")
        require_status(judgement, *statuses)
        return instance, judgement

    def _check_sizes(self, instance: instances.Instances) -> None:
        """A dimension is a few digits in the file, and its vector of ones may be gigabytes."""
        sized = (term for term in self.statement.subterms() if term.op in ("ones", "zeros", "space", "identity"))
        sizes = [size for term in sized for size in term.args]
        most = max(_LARGEST_DIMENSION, sum(array.size for array in instances.arrays_of(instance)))
        if any((int(size.value) if size.op == "num" else instance[size.name][0]) > most for size in sizes):
            raise PastLimit(f"a dimension may be {_LARGEST_DIMENSION}, or as large as the instance that is stored")

    def witness(self, stored: Instance, pinned: list[dict[str, Any]]) -> Verdict:
        instance, judgement = self.judged(stored, "violated", "undefined", "suspect")
        verdict = decide(self.statement, Evidence(witness=case_of(stored))).verdict
        extra: dict[str, Any] = {"pinned": stored["values"] in pinned and stored["pinned"] is True}
        if judgement.status == "violated":
            extra["digits"] = stored["digits"]
            extra["confirmed_by_mpmath"] = stored["confirmed_by_mpmath"] is True and self._agrees(instance, judgement)
        self._compare(stored, instance, judgement, "the witness", extra)
        return verdict

    def _agrees(self, instance: instances.Instances, judgement: Judgement) -> bool:
        assert judgement.link is not None
        try:
            # Release 0.1.0 also counted a strict inequality whose sides mpmath cannot tell apart.
            return confirmed(self.statement, instance, judgement) or judgement.link.op in ("lt", "gt", "ne")
        except Disagreement as error:
            raise Rejected(str(error)) from None

    def example(self, stored: Instance) -> str:
        instance, judgement = self.judged(stored, stored["status"])
        require(judgement.status != "outside", "an example does not meet the hypotheses")
        self._compare(stored, instance, judgement, "an example", {"status": judgement.status, "pinned": True})
        return judgement.status

    def shown(self, stored: Instance, name: str, *statuses: str) -> None:
        for key in ("completion", "irrational"):
            require(key not in stored, f"'{key}' does not belong in {name}")
        self._compare(stored, *self.judged(stored, *statuses), name, {})

    def simulation(self, stored: Simulation) -> Tally:
        """The trials are not run again. What is concluded from their count is."""
        trials, failures = stored["trials"], stored["failures"]
        require(0 <= failures <= trials <= min(stored["total_trials"], _MOST_TRIALS), "its trials do not add up")
        instance, _ = self.judged(stored, "holds")
        tally = Tally(instance, trials, failures, allowed_rate(self.statement, instance))
        same(
            stored,
            simulation_record(self.statement, stored["instances"], stored["total_trials"], tally),
            "the simulation",
        )
        return tally

    def _compare(
        self, stored: Instance, instance: instances.Instances, judgement: Judgement, name: str, extra: dict[str, Any]
    ) -> None:
        """A refutation must match to the last digit. Elsewhere that digit depends on the batch and the machine."""
        is_exact = judgement.status == "violated"
        if not is_exact:
            judgement = self._at_the_stored_link(stored, instance, judgement)
        rebuilt = {**instance_record(self.statement, instance, judgement, stored.get("completion")), **extra}
        if judgement.link and stored.get("relation") == Printer(self.statement, first_format=True)(judgement.link):
            rebuilt["relation"] = stored["relation"]
        if not is_exact and judgement.link is not None:
            rebuilt |= {"left": stored["left"]} if _is_about(stored["left"], judgement.left) else {}
            rebuilt |= {"right": stored["right"]} if _is_about(stored["right"], judgement.right) else {}
            if "ratio" in stored and _is_about(str(stored["ratio"]), judgement.ratio_ball):
                rebuilt["ratio"] = stored["ratio"]
            elif "ratio" not in stored:
                rebuilt.pop("ratio", None)  # it is left out where the sides are too roughly known
        same(stored, rebuilt, name)

    def _at_the_stored_link(self, stored: Instance, instance: instances.Instances, judgement: Judgement) -> Judgement:
        """Of several links that are equally tight, any may be shown."""
        for link in conjuncts(self.statement.shows):
            if link is not judgement.link and Printer(self.statement, measured=True)(link) == stored.get("relation"):
                (own,) = Judge(replace(self.statement, shows=link), judgement.irrationals)(
                    instance, THOROUGH, self.limit
                )
                if own.status == judgement.status or {own.status, judgement.status} <= {"holds", "tie"}:
                    return own
        return judgement


def _is_about(decimal: str, value: Any) -> bool:
    if value is None or type(value) is Missing or not re.fullmatch(r"-?[0-9.]+(e[-+]?[0-9]+)?", decimal):
        return False
    return alike(arb(decimal), arb(value))
