"""Certificates: a tree of rules for each goal. Checking one involves no search of ours."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ..language.claim import Step
from ..language.shapes import Shapes
from ..language.statement import Statement, Variable
from ..language.terms import BINDERS, CONNECTIVES, RELATIONS, Term, from_tree, to_tree
from . import outline, rules
from .algebra import Rejected
from .goals import Goal

Proof = list[Any]  # [rule, arguments, proofs of the rule's goals]


def node(rule: str, args: list[Any], children: list[Proof]) -> Proof:
    return [rule, [{"term": to_tree(arg)} if isinstance(arg, Term) else arg for arg in args], children]


def check_proof(goal: Goal, proof: Proof) -> None:
    rule, args, children = proof
    if not all(_is_well_sorted(term, True) for term in (goal.shows, *goal.given)):
        raise Rejected("a step has put a number for a condition, or a condition for a number")
    terms = [_scalar(_read(arg["term"])) if isinstance(arg, dict) else arg for arg in args]
    _check_all(rules.apply(goal, rule, terms), children)


@lru_cache(maxsize=8192)
def _is_well_sorted(term: Term, is_condition: bool) -> bool:
    return (term.op in (*RELATIONS, *CONNECTIVES)) == is_condition and all(
        _is_well_sorted(arg, term.op in CONNECTIVES or (term.op == "cases" and n % 2 == 1))
        for n, arg in enumerate(term.args)
    )


def check_spelling(terms: Iterable[Term]) -> None:
    """JSON can spell terms that no claim holds, and the rules would read them each in its own way."""
    for term in terms:
        named, leaf = term.op in (*BINDERS, "sym", "at", "call"), term.op in ("sym", "e", "pi")
        if bool(term.name) != named or (leaf and term.args) or term.value < 0:
            raise Rejected(f"{term!r} is not a term")


def _read(tree: Any) -> Term:
    term = from_tree(tree)
    check_spelling(term.walk())
    return term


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
                None if entry["relation"] is None else _read(entry["relation"]),
                entry["name"],
                {key: _read(tree) for key, tree in entry["values"].items()},
                tuple(entry["using"]),
            )
            for entry in data["outline"]
        )
        _check_all([goal for _, goal in outline.obligations(statement, steps)], data["proofs"])
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, ZeroDivisionError) as error:
        raise Rejected(f"the certificate is malformed: {error}") from None
    return sorted({step.name for step in steps if step.rule == "cite"})
