"""Integrals, series, limits and extrema over the reals; and claims that hide a constant, or hold only in a limit.

A variable of kind `constant` is positive, and the claim is that some value of it serves. That value is absolute, unless
the statement holds only `eventually`. Then the constants and the threshold may depend on the variables that are not
tied to the one that moves. That tends to ∞, or to its parameter `toward`, which it never equals.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .terms import INFINITY, MINUS_INFINITY, ONE, TRUE, ZERO, Term, all_of, num, op, sym
from .types import ClaimError

if TYPE_CHECKING:
    from .statement import Statement

LIMITS, EXTREMA = ("limit", "sequence_limit"), ("inf", "sup")
ANALYTIC = ("int", "series", *LIMITS, *EXTREMA)


def is_infinite(end: Term) -> bool:
    return end in (INFINITY, MINUS_INFINITY)


def is_finite(value: Term) -> Term:
    return op("gt", op("div", ONE, op("add", ONE, op("abs", value))), ZERO)


def said_to_be_finite(relation: Term) -> Term | None:
    inside = [part.args[0] for part in relation.walk() if part.op == "abs"]
    return inside[-1] if inside and not inside[-1].shape and relation is is_finite(inside[-1]) else None


def limit(variable: Term, point: Term, body: Term, side: int = 0) -> Term:
    """From above if `side` is 1, from below if it is −1, and else from both. An integer can only tend to ∞."""
    if variable.is_integer and point is INFINITY:
        return Term("sequence_limit", (body,), variable.name)
    return Term("limit", (point, ZERO if is_infinite(point) else num(side), body), variable.name)


def closed(end: Term) -> Term:
    """The end of a range, whether or not the range has it."""
    return end.args[0] if end.op == "open" else end


def in_range(binder: Term, point: Term, interior: bool = False) -> Term:
    """That a point lies in the range of an integral, a series or an extremum."""
    ends = (binder.args[0], INFINITY) if binder.op == "series" else binder.args[:2]
    return all_of(
        *(
            TRUE if is_infinite(end) else op(sense + ("t" if interior or end.op == "open" else "e"), point, closed(end))
            for sense, end in zip("gl", ends, strict=True)
        )
    )


def summed_to_infinity(statement: Statement) -> list[str]:
    """The sequences with no recurrence that a series reads. In an instance, each goes on with zeros."""
    read = frozenset().union(*(statement.depends(term) for term in statement.subterms() if term.op == "series"))
    return [name for name in statement.free_sequences if name in read]


def check_orders(statement: Statement) -> None:
    hidden = set(statement.constants)
    others = [*statement.given, *(part for name in statement.variables for part in statement.parts_of(name))]
    if any(statement.depends(term) & hidden for term in others):
        raise ClaimError("only the conclusion can hide a constant: name the constant of a hypothesis")
    for name, variable in statement.variables.items():
        if "toward" in variable.parameters and (
            name != statement.eventually or name in variable.parameters["toward"].free
        ):
            raise ClaimError(f"{name} can only tend to a fixed number")
    moving = statement.variables.get(statement.eventually)
    if statement.eventually and not statement.is_random and (moving is None or not moving.type.is_number):
        raise ClaimError(f"{statement.eventually} is said to tend to a limit, but is no number that the claim has")
    if statement.eventually in hidden:
        raise ClaimError("a constant cannot tend to a limit")
    for term in statement.subterms():
        if term.op == "converges":
            raise ClaimError("say what the series or the integral is bounded by")


def moving_names(statement: Statement) -> set[str]:
    """The variable that tends to the limit, and those that depend on it or that a hypothesis ties to it.

    In 1 ≤ k ≤ n, k may grow too. So may the length of a vector in ℝⁿ.
    """
    moving, variable = {statement.eventually}, statement.variables.get(statement.eventually)
    point = (
        statement.depends(variable.parameters["toward"])
        if variable and "toward" in variable.parameters
        else frozenset()
    )
    groups = [*map(statement.depends, statement.hypotheses), *(statement.depends(sym(n)) for n in statement.variables)]
    for _ in groups:
        moving = moving.union(*(names - point for names in groups if names & moving))
    return moving
