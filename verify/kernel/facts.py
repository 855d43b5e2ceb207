"""Named facts from the textbooks, each of which holds of any terms that meet its premises. Proofs trust them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ..exact.algebra import require
from ..logic.terms import RELATIONS, Term, op, sym
from .abstraction import fresh_prefix, has_quantifier
from .goals import Goal
from .rules import general_rule, totally

Instance = tuple[list[Term], list[Term]]  # the premises, and what follows from them
Schema = Callable[..., Instance]  # of the goal, and then of the terms that it is about. Its docstring states it.
FACTS: dict[str, Schema] = {}


def named(name: str) -> Callable[[Schema], Schema]:
    return lambda schema: FACTS.setdefault(name, schema)


@general_rule
def fact(goal: Goal, name: str, *terms: Term) -> list[Goal]:
    require(name in FACTS, f"there is no fact {name!r}")
    premises, conclusions = FACTS[name](goal, *terms)
    goals = []
    for premise in premises:
        goals += [] if premise in goal.given else totally(goal, premise)
        goal = goal.assuming(premise)
    for conclusion in conclusions:
        goals += [] if conclusion.op == "converges" else goal.domain(conclusion)
        goal = goal.assuming(conclusion)
    return [*dict.fromkeys(goals), goal]


@general_rule
def defined(goal: Goal) -> list[Goal]:
    """Keep in mind that the sides of the conclusion have values, for goals that no longer show them."""
    require(goal.shows.op in RELATIONS, "the goal is not a relation")
    return [goal.assuming(*(op("converges", side) for side in goal.shows.args if not side.is_scalar))]


@general_rule
def assumed(goal: Goal) -> list[Goal]:
    """The conclusion is a hypothesis, or says of a part of one that it has a value."""
    is_known = goal.shows.op == "converges" and goal.shows.args[0] in goal.known_terms
    require(is_known or goal.shows in goal.given, "this is no hypothesis")
    return []


def as_numbers(goal: Goal, normal: Callable[[Term], Term]) -> tuple[Goal, dict[Term, Term]]:
    """A goal about numbers alone that implies this one, and the fresh variable of each term that is more than that.

    `normal` must keep the value of a relation's sides, wherever they have one.
    """
    prefix, names = fresh_prefix(goal), dict[Term, Term]()

    def named_apart(term: Term) -> Term:
        if term.is_scalar:
            return term
        if term.operator.is_arithmetic:
            return term.with_args(tuple(map(named_apart, term.args)))
        return names.setdefault(term, sym(f"{prefix}{len(names)}"))

    def can_be_read(condition: Term) -> bool:
        return not has_quantifier(condition) and all(part.op != "converges" for part in condition.walk())

    require(can_be_read(goal.shows), "the conclusion cannot be read as one about numbers")
    numbers = replace(goal, given=(), world=None).showing(named_apart(normal(goal.shows)))
    return numbers.assuming(*(named_apart(normal(term)) for term in goal.given if can_be_read(term))), names
