"""From a statement to the goals that imply it: with the axioms of its classes, and a value for each of its terms."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

from ..exact.algebra import Rejected
from ..logic.classes import KINDS
from ..logic.indices import constant, linear, offset
from ..logic.methods import has_method_terms
from ..logic.statement import Statement
from ..logic.terms import ONE, OVER_INDICES, TRUE, Term, ge, sym
from ..logic.types import INTEGER
from .goals import Goal

Place = tuple[str, int]  # a sequence and an index


def axioms(statement: Statement) -> list[tuple[str, Term]]:
    """What the classes of its variables say, each with its name."""
    return [
        (name, axiom)
        for member, variable in statement.map(statement.expand).variables.items()
        if variable.kind != "sequence"
        for name, axiom in KINDS[variable.kind].axioms(_member(statement, member), variable)
    ]


def _member(statement: Statement, name: str) -> Term:
    return statement.term_of(name, ONE) if statement.variables[name].kind == "sample" else statement.symbol(name)


def obligations(statement: Statement) -> list[Goal]:
    if statement.is_random or statement.is_numerical:
        raise Rejected("proofs do not cover simulated or numerical quantities")
    if any("extended" in variable.flags for variable in statement.variables.values()):
        raise Rejected("proofs do not cover a function that may be infinite")
    if has_method_terms(statement):
        raise Rejected("these rules do not cover sets, maps, choices or expectations")
    plain = Goal.of(statement)
    if statement.is_scalar and plain.is_scalar:
        return plain.total()
    world = replace(statement.map(statement.expand), definitions={})
    check_founded(world)
    goal = Goal((), TRUE, world).assuming(*plain.given, *(axiom for _, axiom in axioms(statement))).showing(plain.shows)
    return list(dict.fromkeys([*_steps_have_values(goal, world), *goal.total()]))


def _steps_have_values(goal: Goal, world: Statement) -> Iterator[Goal]:
    """Goals speak of sequences that go on, with any value, where a step has none. If every step of these has a
    value, they are the claim's own sequences, by induction.
    """
    for recurrence in world.sequences.values():
        if recurrence.initial:
            position = goal.new_symbol("position", INTEGER)
            for start in recurrence.initial.values():
                yield from goal.domain(start)
            yield from goal.assuming(ge(position, max(recurrence.initial) + 1)).domain(recurrence.step_at(position))


def check_founded(world: Statement) -> None:
    """Each term must rest on earlier ones. From x_k = x_k + 1, anything would follow."""
    names = list(world.sequences)
    reach = dict.fromkeys(itertools.product(names, repeat=2), -math.inf)  # how far ahead one looks into another
    for name, recurrence in world.sequences.items():
        if recurrence.initial and len(recurrence.initial) != max(recurrence.initial) - min(recurrence.initial) + 1:
            raise Rejected("proofs do not cover starting values with gaps between them")
        for position in recurrence.initial:
            _check_start(world, (name, position), ())
        for other, furthest in _references(world, name, recurrence.step):
            if not _is_start(world, other, furthest):
                ahead = offset(furthest, world.target(name).args[0])
                reach[name, other] = max(reach[name, other], math.inf if ahead is None else ahead)
    for via, a, b in itertools.product(names, repeat=3):
        if -math.inf not in (reach[a, via], reach[via, b]):
            reach[a, b] = max(reach[a, b], reach[a, via] + reach[via, b])
    if any(reach[name, name] >= 0 for name in names):
        raise Rejected("a term of a recurrence may rest on itself")


def _is_start(world: Statement, name: str, index: Term) -> bool:
    return constant(index) in world.sequences[name].initial


def _check_start(world: Statement, place: Place, waiting: tuple[Place, ...]) -> None:
    name, position = place
    for other, index in _references(world, name, world.sequences[name].initial[position]):
        if place in waiting or not _is_start(world, other, index):
            raise Rejected("a starting value may rest on itself")
        _check_start(world, (other, constant(index) or 0), (*waiting, place))


def _references(world: Statement, name: str, term: Term) -> Iterator[tuple[str, Term]]:
    """The terms of the recurrences that lead back to this one, each with the furthest index at which it is used."""
    if term.op == "at" and term.name in world.sequences and name in world.depends(sym(term.name)):
        yield term.name, term.args[0]
    for arg in term.args[: -1 if term.operator.binds else None]:
        yield from _references(world, name, arg)
    if term.operator.binds:
        for other, index in _references(world, name, term.args[-1]):
            if term.name not in index.free:
                yield other, index
                continue
            rest = index - term.bound
            if term.op not in OVER_INDICES or any(term.name in part.free for part in linear(rest)):
                raise Rejected("proofs do not cover this use of a recurrence within itself")
            furthest = index.substitute({term.name: term.args[1]})
            if constant(furthest) is not None:  # it would be taken for one starting value
                raise Rejected("proofs do not cover this use of a recurrence within itself")
            yield other, furthest
