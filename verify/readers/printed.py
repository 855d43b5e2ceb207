"""The printed form of a link, as a statement about the variables of the claim that carries it."""

from __future__ import annotations

import re
from dataclasses import replace

from ..logic.statement import Statement
from ..logic.task import Task
from ..logic.types import INTEGER, ClaimError
from ..logic.typing import typed
from ..notation.latex import latex_name
from ..notation.text import plain
from .links import Link
from .table import latex_claim


def printed_task(link: Link, task: Task) -> Task:
    """Under the claim's own hypotheses. Raises `ClaimError` unless each of its letters is surely the claim's."""
    own, moving = task.statement, getattr(link.variable, "name", "")
    names = [name for name in (*own.variables, *own.definitions) if own.type_of(name).has_entries]
    keys = {
        key: [latex_name(name) for name in names if fits(own.type_of(name))]
        for key, fits in (
            ("integers", lambda kind: kind == INTEGER),
            ("reals", lambda kind: kind.is_number and kind != INTEGER),
            ("vectors", lambda kind: kind.is_vector),
        )
    }
    is_an_order = link.rule == "order" and r"\to" not in link.printed
    if is_an_order and not moving:
        raise ClaimError("the link names no variable that grows")
    claim = latex_claim("printed", link.printed, given=[rf"{latex_name(moving)} \to \infty"] * is_an_order, **keys)
    if claim.problem or claim.tasks[""].other_reading:
        cause = re.sub(r"\S*[\\{]\S*", lambda word: plain(word[0]), re.split("[:\n]", claim.problem)[0])
        raise ClaimError(cause or "it has two readings")
    return Task(_within(claim.tasks[""].statement, own, frozenset(names)))


def _within(read: Statement, own: Statement, names: frozenset[str]) -> Statement:
    hidden = {name: read.variables[name] for name in read.constants}
    for name in sorted(read.depends(read.shows) - names - {*hidden, "dim"}):
        raise ClaimError(f"the claim has no {name}")
    bound = {term.name for term in read.shows.walk() if term.operator.binds}
    if hidden.keys() & own.names or any(own.depends(term) & bound for term in map(own.symbol, read.shows.free & names)):
        raise ClaimError("it binds a letter that the claim has another use for")
    # A limit binds its variable, so what the claim assumes of that has no bearing.
    given = tuple(term for term in own.hypotheses if not own.depends(term) & (bound - read.shows.free))
    if len(given) < len(own.hypotheses) and any(
        own.depends(term) - bound for term in own.hypotheses if term not in given
    ):
        raise ClaimError("a hypothesis ties its bound variable to the others")
    moving = {read.eventually: read.variables[read.eventually]} if read.eventually in own.variables else {}
    towards = {name: variable for name, variable in moving.items() if variable.parameters}
    variables = own.variables | hidden | towards
    return typed(replace(own, variables=variables, given=given, shows=read.shows, eventually=read.eventually))
