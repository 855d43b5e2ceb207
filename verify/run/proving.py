"""Try to prove a statement, in whole or else in part. The kernel checks whatever comes of it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ..exact.algebra import Rejected
from ..kernel.certificate import Certificate, certificate, check_certificate, goals_of, rules_used
from ..kernel.finite import holds_everywhere
from ..kernel.goals import Goal
from ..kernel.scope import restricted, restrictions
from ..logic.methods import has_members_of_classes
from ..logic.statement import Statement
from ..logic.task import Step, Task
from ..logic.terms import ONE, Term, conjuncts, op, upward
from ..prove.samples import Samples
from ..prove.structure import StructureProver
from . import records
from .budget import Budget

if TYPE_CHECKING:
    from ..prove.methods.search import MethodProver

Steps = tuple[Step, ...] | None  # with None, the rules start from the statement itself
Stands = Callable[[], bool]  # looks further for a failure, before more is spent on a proof
_PATHS = ("flow", "ridge", "ridge_velocity", "hessian")


def attempt(task: Task, budget: Budget, guided: bool = True, stands: Stands = lambda: True) -> records.Result:
    """`proof` or `partial` if there is one, and `unproved` if the task's own outline fails.

    A whole proof is only a proposal here. What it trusts is filled in once the kernel has accepted it.
    """
    statement = task.statement
    allowance = budget.proof_allowance(statement, bool(task.outline))
    methods = _method_prover(task, budget)
    if methods and (certified := methods.whole()):
        return {"proof": _summary(certified)}
    try:
        return {"proof": _summary(_whole(task, budget, guided, stands))}
    except Rejected as error:
        found: records.Result = {"unproved": str(error)} if task.outline else {}
    if not stands():
        return found
    if methods and (first_steps := methods.first_steps(budget.method_allowance / 3)):
        return found | {"partial": _partial(statement, first_steps[0], _summary(first_steps[1]))}
    for scope in restrictions(statement):
        with contextlib.suppress(Rejected):
            narrower = restricted(statement, scope)
            if narrower.endless:
                continue
            if narrower.is_scalar and (narrower.sequences or not Samples(Goal.of(narrower)).scores.met.any()):
                continue  # a vacuous proof is not worth showing
            found["partial"] = _partial(statement, scope, _summary(_first_proof(narrower, allowance / 6, guided, None)))
            break
    return found


def _method_prover(task: Task, budget: Budget) -> MethodProver | None:
    if task.outline or not has_members_of_classes(task.statement):
        return None
    from ..prove.methods.search import MethodProver  # it loads the conic solvers

    with contextlib.suppress(Rejected):
        return MethodProver(task.statement, budget.method_allowance)
    return None


def _partial(statement: Statement, scope: str, proof: records.Proof) -> records.Proof:
    trusted = check_certificate(restricted(statement, scope), proof["certificate"])
    return proof | {"scope": scope, "lemmas": list(trusted.lemmas), "axioms": list(trusted.axioms)}


def _summary(written: Certificate) -> records.Proof:
    return {"lemmas": [], "axioms": [], "rules": rules_used(written), "certificate": written}


def _whole(task: Task, budget: Budget, guided: bool, stands: Stands = lambda: True) -> Certificate:
    allowance = budget.proof_allowance(task.statement, bool(task.outline))
    if task.outline:
        from ..prove.outlines import prove_outline

        return prove_outline(task, allowance, guided, lambda cited: _of_cited(cited, budget, guided))
    try:
        return _first_proof(task.statement, allowance, guided, stands)
    except Rejected:
        if not holds_everywhere(task.statement, exactly=True):
            raise
        return {"outline": None, "proofs": [], "exhausted": True}


def _of_cited(task: Task, budget: Budget, guided: bool) -> Certificate:
    methods = _method_prover(task, budget)
    return (methods and methods.whole()) or _whole(task, budget, guided)


def _first_proof(statement: Statement, allowance: float, guided: bool, goes_on: Stands | None) -> Certificate:
    failure = Rejected("no rule applies")
    for candidate in _outlines(statement):
        try:
            return _proof(statement, candidate, allowance, StructureProver(guided, goes_on))
        except Rejected as error:
            failure = error
    raise failure


def _proof(statement: Statement, steps: Steps, allowance: float, prover: StructureProver) -> Certificate:
    proofs = []
    for label, goal in goals_of(statement, steps):
        proof = prover.prove(goal, allowance - prover.work if not steps else allowance)
        if proof is None:
            raise Rejected(f"{label} was not proved")
        proofs.append(proof)
    return certificate(steps, proofs)


def _outlines(statement: Statement) -> Iterator[Steps]:
    """With no hint: as it stands, or by spectral reduction of each link."""
    kinds = {variable.kind for variable in statement.variables.values()}
    spectral = "operator" in kinds or any("quadratic" in variable.flags for variable in statement.variables.values())
    has_paths = any(term.op == "call" and term.name in _PATHS for term in statement.subterms())
    # The axioms of these help only with an outline, so only algebra is tried.
    yield () if spectral or has_paths or "separable" in kinds else None
    if spectral:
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
