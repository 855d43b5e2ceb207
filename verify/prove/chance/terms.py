"""Taking apart the terms of a goal about chance."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.goals import Goal
from ...logic.chance import AVERAGES, draws_in, indicator, varies
from ...logic.statement import Statement
from ...logic.terms import ONE, TRUE, ZERO, Term, add, in_other_words, mul
from ...logic.vectors import sides_of
from ..series import pieces


def world_of(goal: Goal) -> Statement:
    assert goal.world is not None
    return goal.world


def has_averages(term: Term) -> bool:
    return not term.is_scalar and any(part.op in AVERAGES for part in term.walk())


def averages_in(*terms: Term) -> list[Term]:
    """Those under no binder, the outer ones first. An almost sure relation is not looked into."""

    def found(term: Term) -> Iterator[Term]:
        if term.op in AVERAGES and term.op != "violation":
            yield term
        if term.op != "violation" and not term.is_scalar and not term.operator.binds:
            yield from (part for arg in term.args for part in found(arg))

    return list(dict.fromkeys(part for term in terms for part in found(term)))


def known_means(goal: Goal) -> Iterator[tuple[int, Term, Term]]:
    """The place of each hypothesis that gives a mean a value, the mean, and that value."""
    for position, sides in enumerate(map(sides_of, goal.given)):
        if sides and sides[0].op in AVERAGES and not has_averages(sides[1]):
            yield position, *sides


def body_of(average: Term) -> Term:
    """What it is the mean of."""
    if average.op == "probability":
        return indicator(average.args[0])
    return average.args[0] if average.op == "mean" else body_of(in_other_words(average) or average)


def event_of(body: Term) -> Term | None:
    is_an_indicator = body.op == "cases" and len(body.args) == 4 and body is indicator(body.args[1])
    return body.args[1] if is_an_indicator and body.args[1] is not TRUE else None


def draws_of(term: Term, world: Statement) -> list[Term]:
    return list(dict.fromkeys(draws_in(term, world)))


def affine(term: Term, world: Statement) -> tuple[Term, Term, Term] | None:
    """The term as slope × part + offset, if only one part of it is random."""
    found = pieces(term, lambda part: varies(part, world))
    parts = {part for _, part in found if part is not ONE}
    if len(parts) != 1:
        return None
    slope, offset = (add(*(w for w, part in found if (part is ONE) == is_fixed)) for is_fixed in (False, True))
    return slope, parts.pop(), offset


def line(slope: Term, part: Term, offset: Term) -> Term:
    return add(ZERO if ZERO in (slope, part) else mul(slope, part), offset)
