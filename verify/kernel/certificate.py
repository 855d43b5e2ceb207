"""Certificates: a tree of rules for each goal. Checking one involves no search of ours."""

from __future__ import annotations

from typing import Any

from ..language.claim import Step
from ..language.shapes import Shapes
from ..language.statement import Statement, Variable
from ..language.terms import CONNECTIVES, RELATIONS, Term, from_tree, to_tree
from . import outline, rules
from .algebra import Rejected
from .goals import Goal

Proof = list[Any]  # [rule, arguments, proofs of the rule's goals]


def node(rule: str, args: list[Any], children: list[Proof]) -> Proof:
    return [rule, [{"term": to_tree(arg)} if isinstance(arg, Term) else arg for arg in args], children]


def check_proof(goal: Goal, proof: Proof) -> None:
    rule, args, children = proof
    terms = [_scalar(from_tree(arg["term"])) if isinstance(arg, dict) else arg for arg in args]
    _check_all(rules.apply(goal, rule, terms), children)


def _scalar(term: Term) -> Term:
    """A term from a file must be as well formed as one from a claim."""
    shapes = Shapes(Statement(dict.fromkeys(term.free, Variable()), (), term))
    (shapes.condition if term.op in (*RELATIONS, *CONNECTIVES) else shapes.of)(term)
    return term


def _check_all(goals: list[Goal], proofs: list[Proof]) -> None:
    if len(goals) != len(proofs):
        raise Rejected(f"{len(goals)} goals have {len(proofs)} proofs")
    for goal, proof in zip(goals, proofs, strict=True):
        check_proof(goal, proof)


def certificate(steps: tuple[Step, ...], proofs: list[Proof]) -> dict[str, Any]:
    return {
        "outline": [
            {
                "rule": step.rule,
                "relation": None if step.relation is None else to_tree(step.relation),
                "name": step.name,
                "values": {key: to_tree(term) for key, term in step.values.items()},
                "using": list(step.using),
            }
            for step in steps
        ],
        "proofs": proofs,
    }


def check_certificate(statement: Statement, data: dict[str, Any]) -> list[str]:
    """The lemmas that the proof trusts. Raises `Rejected` unless it proves the whole statement."""
    try:
        steps = tuple(
            Step(
                entry["rule"],
                None if entry["relation"] is None else from_tree(entry["relation"]),
                entry["name"],
                {key: from_tree(tree) for key, tree in entry["values"].items()},
                tuple(entry["using"]),
            )
            for entry in data["outline"]
        )
        _check_all([goal for _, goal in outline.obligations(statement, steps)], data["proofs"])
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, ZeroDivisionError) as error:
        raise Rejected(f"the certificate is malformed: {error}") from None
    return sorted({step.name for step in steps if step.rule == "cite"})
