"""Try to prove a statement, in whole or else in part. The kernel checks whatever comes of it."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..budget import Budget
from ..kernel import outline
from ..kernel.algebra import Rejected
from ..kernel.certificate import Proof, certificate, check_certificate
from ..kernel.goals import Goal
from ..kernel.scope import restricted, restrictions
from ..language.claim import Step, Task
from ..language.statement import Statement
from ..language.terms import ONE, Term, conjuncts, op, upward
from .prover import Prover
from .samples import Samples


def attempt(task: Task, budget: Budget, guided: bool = True) -> dict[str, Any]:
    """`proof` or `partial` if there is one, and `unproved` if the task's own outline fails."""
    statement, allowance = task.statement, budget.proof_allowance(bool(task.outline))
    try:
        return {"proof": _first_proof(statement, task.outline, allowance, guided)}
    except Rejected as error:
        found: dict[str, Any] = {"unproved": str(error)} if task.outline else {}
    for scope in restrictions(statement):
        with contextlib.suppress(Rejected):
            narrower = restricted(statement, scope)
            if narrower.is_scalar and (narrower.sequences or not Samples(Goal.of(narrower)).scores.met.any()):
                continue  # a vacuous proof is not worth showing
            proof = _first_proof(narrower, (), allowance / 6, guided)
            return found | {"partial": {"scope": scope, **proof}}
    return found


def _first_proof(statement: Statement, steps: tuple[Step, ...], allowance: float, guided: bool) -> dict[str, Any]:
    failure = Rejected("no rule applies")
    for candidate in [steps] if steps else _outlines(statement):
        try:
            return _proof(statement, candidate, allowance, guided)
        except Rejected as error:
            failure = error
    raise failure


def _proof(statement: Statement, steps: tuple[Step, ...], allowance: float, guided: bool) -> dict[str, Any]:
    prover, proofs = Prover(guided), []
    for label, goal in outline.obligations(statement, steps):
        proof = prover.prove(goal, allowance - prover.work if not steps else allowance)
        if proof is None:
            raise Rejected(f"{label} was not proved")
        proofs.append(proof)
    data = certificate(steps, proofs)
    lemmas = check_certificate(statement, data)
    used = Counter([step.rule for step in steps] + [rule for proof in proofs for rule in _rules(proof)])
    return {"lemmas": lemmas, "rules": dict(sorted(used.items())), "certificate": data}


def _rules(proof: Proof) -> Iterator[str]:
    yield proof[0]
    for child in proof[2]:
        yield from _rules(child)


def _outlines(statement: Statement) -> Iterator[tuple[Step, ...]]:
    """With no hint: as it stands, or by spectral reduction of each link."""
    kinds = {variable.kind for variable in statement.variables.values()}
    yield ()
    if "operator" in kinds or any("quadratic" in variable.flags for variable in statement.variables.values()):
        links = conjuncts(statement.expand(statement.shows))
        yield tuple(Step("termwise", _squared(statement, link)) for link in links)


def _squared(statement: Statement, relation: Term) -> Term:
    """‖u‖ ≤ C‖v‖ as ‖u‖² ≤ C²‖v‖². A bound in terms of δ ≥ ‖v‖ is read in terms of ‖v‖."""
    low, high = upward(relation).args
    if low.op != "norm" or relation.op not in ("le", "ge"):
        return relation
    for hypothesis in map(upward, map(statement.expand, statement.hypotheses)):
        if hypothesis.op == "le" and hypothesis.args[0].op == "norm" and hypothesis.args[1].op == "sym":
            high = high.substitute({hypothesis.args[1].name: hypothesis.args[0]})
    for length in (part for part in high.walk() if part.op == "norm"):
        factor = high.replace(length, ONE)
        return op("le", low**2, factor**2 * length**2)
    return relation
