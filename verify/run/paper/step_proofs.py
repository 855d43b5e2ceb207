"""The proofs of a chain's steps under one reading, and how one is written down so that it can be rechecked."""

from __future__ import annotations

import contextlib
from itertools import combinations
from typing import Any, NamedTuple

from ...exact.algebra import Rejected
from ...kernel.steps.certificate import Certificate, Scope, check_step, from_json, to_json
from ...logic.loose import Expr, Relation
from ...prove.steps.prover import StepProver, leanest
from ...prove.steps.views import View
from ...readers.loose.problems import Premise, Problem, Reading, has_an_order
from ...readers.loose.sorts import head

_PROOF_WORK = 30_000
NOT_SHOWN = "it was not shown to follow"


class Attempt(NamedTuple):
    certificate: Certificate | None
    views: list[View]
    reason: str = ""


class Chain:
    def __init__(self, problem: Problem, effort: float) -> None:
        self.reading, self.effort = Reading(problem), effort
        self.reading.add_customary_premises()
        self.problem = self.reading.problem
        self.scope = Scope(self.reading.premises, self.reading.fixed, self.reading.known)
        self.prover = StepProver(self.scope)

    def step(self, position: int, edited: int | None = None, new: Expr | None = None) -> Relation | None:
        """With `new` in place of the side `edited`."""
        left, right = (new if n == edited and new else self.reading.sides[n] for n in (position, position + 1))
        try:
            return self.reading.step(left, self.problem.signs[position], right)
        except Rejected:
            return None

    def attempt(self, step: Relation | None, share: float = 1.0) -> Attempt:
        if step is None:
            return Attempt(None, [], "only =, ≤, < and ⪯ between real numbers, vectors and matrices are checked")
        try:
            certificate, views = self.prover.prove(step, _PROOF_WORK * self.effort * share)
        except RecursionError:
            return Attempt(None, [], "it is nested too deeply")
        except Rejected as error:
            return Attempt(None, [], f"it was not understood: {error}")
        if certificate is not None:
            with contextlib.suppress(Rejected, RecursionError):
                return Attempt(self.leanest(step, certificate), [])
            return Attempt(None, [], NOT_SHOWN)
        has_opaque = any(part.name == "unread" for part in step.gap.walk())
        return Attempt(None, views, "a part of it was not read" if has_opaque else NOT_SHOWN)

    def leanest(self, step: Relation, certificate: Certificate) -> Certificate:
        return leanest(
            step, self.scope, certificate, {n for n, each in enumerate(self.problem.premises) if each.proviso}
        )

    def evidence(self, position: int, certificate: Certificate, problem: Problem | None = None) -> dict[str, Any]:
        """Of this problem, or of an edited one. It is what `recheck` takes, and has passed that."""
        whole = {"problem": problem or self.problem, "position": position, **to_json(certificate)}
        found = recheck(whole)
        # The premises that it does not use only bear on how letters are read, and mostly not even that.
        premises = tuple(each if n in found.premises else Premise("") for n, each in enumerate(self.problem.premises))
        shorter = whole | {
            "problem": whole["problem"]._replace(premises=premises[: max(found.premises, default=-1) + 1])
        }
        try:
            kept = shorter if recheck(shorter) == found else whole
        except Rejected:
            kept = whole
        return found._asdict() | {"certificate": kept}


class Followed(NamedTuple):
    latex: str
    premises: list[int]
    facts: list[str]
    provided: list[str]


def _problem_from(data: Any) -> Problem:
    sides, signs, premises, declared, provisos = data
    premises = tuple(Premise(latex, tuple(variables), *rest) for latex, variables, *rest in premises)
    return Problem(tuple(sides), tuple(signs), premises, tuple(map(tuple, declared)), tuple(provisos))


def recheck(evidence: dict[str, Any]) -> Followed:
    """Reads the text again, and raises `Rejected` unless the kernel accepts the certificate."""
    problem, position = _problem_from(evidence["problem"]), evidence["position"]
    reading = Reading(problem)
    step = reading.step(reading.sides[position], problem.signs[position], reading.sides[position + 1])
    if step is None or position < 0:
        raise Rejected("this is no step")
    grounds = check_step(step, Scope(reading.premises, reading.fixed, reading.known), from_json(evidence))
    used = sorted(grounds.premises)
    _refuse_rivals([(problem.premises[n], reading.premises[n]) for n in used])
    provided = [*problem.provisos, *(problem.premises[n].proviso for n in used), *sorted(grounds.provisos)]
    provided += ["each order of growth stands for one and the same quantity"] * has_an_order(step)
    latex = " ".join((problem.sides[position], problem.signs[position], problem.sides[position + 1]))
    return Followed(latex, used, sorted(grounds.facts), [each for each in dict.fromkeys(provided) if each])


def _refuse_rivals(used: list[tuple[Premise, Relation]]) -> None:
    """Two choices for one symbol are of different times, and from both anything might follow."""
    equations = [(text, each) for text, each in used if each.sense == "eq" and each.low.op in ("sym", "apply")]
    for (first, a), (second, b) in combinations(equations, 2):
        is_general = bool(a.variables or b.variables) and head(a.low) == head(b.low)
        is_a_start = any(index.op == "num" for each in (a, b) for index in each.low.args)
        is_a_choice = first.is_a_choice or second.is_a_choice or first.is_far or second.is_far
        if is_a_choice and first.latex != second.latex and (a.low is b.low or (is_general and not is_a_start)):
            raise Rejected("it rests on two values of one symbol")
