"""The certificate of an outline, with those of the claims that it cites; or else the step at fault."""

from __future__ import annotations

import hashlib
import json
import textwrap
from collections.abc import Callable

from ..exact.algebra import Rejected
from ..kernel.abstraction import is_fresh
from ..kernel.certificate import Certificate, Cited
from ..kernel.goals import Goal
from ..kernel.outlines.checking import StepRejected, ledger_of, written
from ..kernel.outlines.ledger import Ledger
from ..logic.task import Outline, Task
from ..logic.terms import Term, fresh, sym
from ..notation.text import text
from .outline_goals import GoalProver

# A claim is proved once in each process, however many cite it. Kept as JSON, which no caller can change.
_proved: dict[tuple[str, float, bool], str] = {}


def prove_outline(task: Task, allowance: float, guided: bool, of_cited: Callable[[Task], Certificate]) -> Certificate:
    """Raises `Rejected`, with the step at fault. The `allowance` is for each goal."""
    outline = task.outline
    assert outline is not None
    try:
        ledger = ledger_of(task.statement, outline)
    except StepRejected as error:
        raise Rejected(f"{place_of(outline, error.position)} does not apply: {error}") from None
    if (own := (_spelling(task), allowance, guided)) in _proved:
        return json.loads(_proved[own])
    prover, proofs = GoalProver(guided), []
    for position, purpose, goal in ledger.goals:
        if (proof := prover.prove(goal, allowance)) is None:
            raise Rejected(
                f"{place_of(outline, position)} was not proved{hint(outline, ledger, position, purpose, goal)}"
            )
        proofs.append(proof)
    tasks, cited = outline.cited, []
    for each in tasks:
        try:
            if (key := (_spelling(each), allowance, guided)) not in _proved:
                _proved[key] = json.dumps(of_cited(each))
        except Rejected as error:
            position = next(n for n, step in enumerate(outline.steps) if step.cited is each)
            raise Rejected(f"{place_of(outline, position)} cites a claim that is not proved: {error}") from None
        cited.append(Cited(claim=each.statement.to_json(), certificate=json.loads(_proved[key])))
    found: Certificate = {"outline": None, "proofs": proofs, "derivation": written(outline, tasks), "cited": cited}
    _proved[own] = json.dumps(found)
    return found


def _spelling(task: Task) -> str:
    """All that its proof depends on."""
    cited = task.outline.cited if task.outline else []
    parts = [task.statement.to_json(), task.outline and written(task.outline, cited), *map(_spelling, cited)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def place_of(outline: Outline, position: int) -> str:
    step = outline.steps[position]
    return "the claim" if step.rule == "conclude" else f"step {position + 1}" + f" ({step.origin})" * bool(step.origin)


def hint(outline: Outline, ledger: Ledger, position: int, purpose: str, goal: Goal) -> str:
    if purpose:
        return f": for {purpose}, it needs {_brief(goal.shows)}"
    step = outline.steps[position]
    for used in (used for used in step.using if step.rule == "conclude" and ledger.facts[used].given):
        return f": {place_of(outline, used)} is left out, for it still assumes {_brief(ledger.facts[used].given[0])}"
    return ""


def _brief(term: Term) -> str:
    plain = term.rewrite(lambda part: part.args[0] if part.op == "under" else part)
    own = {name: sym(fresh("i", plain.free), kind) for name, kind in plain.scope.items() if is_fresh(name)}
    return textwrap.shorten(text(plain.substitute(dict(list(own.items())[:1]))), 120, placeholder=" …")
