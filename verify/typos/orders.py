"""Repairs of a claim that hides a constant: the least factor that its order lacks, and slips that its path allows."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from ..exact.algebra import Rejected
from ..kernel.orders import Path, failing_link, toward
from ..logic.statement import Statement
from ..logic.task import PASSING, Task
from ..logic.terms import ONE, Term, op
from ..logic.types import ClaimError
from ..logic.wellformed import validated
from ..run.budget import Budget
from ..run.records import PathRecord, Result
from ..run.results import about
from ..run.runner import check_task
from .edits import Edit, edits_of, everywhere, narrowings, places

_MOST_REPAIRS, _MOST_SCREENED, _MOST_CHECKED = 3, 150, 6


def missing_factors(statement: Statement) -> Iterator[Edit]:
    """Each constant times a function of one variable, the slowest first."""
    place, point = next(places(statement)), toward(statement)
    names = (
        [statement.eventually]
        if statement.eventually
        else [n for n, v in statement.variables.items() if v.type.is_number and v.kind != "constant"]
    )
    sizes = [statement.symbol(name) for name in names]
    sizes = sizes if point is None else [ONE / op("abs", sizes[0] - point)]
    for rank, factors in enumerate(zip(*map(_growing, sizes), strict=True)):
        for factor in factors:
            for hidden in map(statement.symbol, statement.constants):
                term = everywhere(statement.shows, hidden, hidden * factor)
                yield Edit("missing factor", 0.1 * rank, place, term, hidden, hidden * factor)


def _growing(x: Term) -> list[Term]:
    log = op("log", x)
    return [op("log", log), op("sqrt", log), log, log**2, op("sqrt", x), x, x * log, x**2]


def diagnose_order(statement: Statement, path: PathRecord, budget: Budget) -> Result:
    repairs: list[Result] = []
    # A factor that serves makes each faster one serve too, and most slips that would are as loose.
    kinds = (missing_factors(statement), sorted((*edits_of(statement), *narrowings(statement)), key=lambda e: e.cost))
    for edits, most in zip(kinds, (1, _MOST_REPAIRS), strict=True):
        standing = (
            edit
            for _, edit in zip(range(_MOST_SCREENED), edits, strict=False)
            if _outlasts(statement, edit, path["values"])
        )
        for _, edit in zip(range(_MOST_CHECKED), standing, strict=False):
            edited = validated(edit.statement)
            outcome = check_task(Task(edited), replace(budget, searching=0.3, proving=0.3))
            if outcome["verdict"] in PASSING and (most == 1 or not repairs or _is_tight(edited, path["values"])):
                record = edit.written() | outcome | about(edited)
                repairs.append(record | {"given": record["statement"]["given"]})
            if len(repairs) >= most:
                break
    return (
        {"repairs": repairs} if repairs else {"repairs": [], "no_repair": "no single edit was found that makes it true"}
    )


def _outlasts(original: Statement, edit: Edit, path: Path) -> bool:
    return edit.is_well_formed(original) and not _fails(validated(edit.statement), path)


def _fails(statement: Statement, path: Path) -> bool:
    with contextlib.suppress(Rejected, ClaimError):
        failing_link(statement, path)
        return True
    return False


def _is_tight(statement: Statement, path: Path) -> bool:
    """Whether it would fail again if its bound were any smaller in order."""
    for edit in missing_factors(statement):
        assert edit.old is not None and edit.new is not None
        smaller = everywhere(statement.shows, edit.old, edit.old / edit.new.args[1])
        return _fails(replace(statement, shows=smaller), path)
    return True
