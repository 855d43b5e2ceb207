"""The factors that an order of growth may lack."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel.orders import toward
from ..logic.statement import Statement
from ..logic.terms import ONE, Term, mul, op
from .edits import Edit, everywhere, places


def missing_factors(statement: Statement) -> Iterator[Edit]:
    """Each constant times a function of one variable, the slowest first."""
    place, point = next(places(statement)), toward(statement)
    numbers = [name for name, v in statement.variables.items() if v.is_number or v.kind == "dimension"]
    sizes = list(map(statement.symbol, [statement.eventually] if statement.eventually else numbers))
    sizes = sizes if point is None else [ONE / op("abs", sizes[0] - point)]
    for rank, factors in enumerate(zip(*map(_growing, sizes), strict=True)):
        for factor in factors:
            for hidden in map(statement.symbol, statement.constants):
                term = everywhere(statement.shows, hidden, hidden * factor).rewrite(_flat)
                yield Edit("missing factor", 0.1 * rank, place, term, hidden, hidden * factor)


def _flat(term: Term) -> Term:
    return mul(*term.args) if term.op == "mul" else term


def _growing(x: Term) -> list[Term]:
    log = op("log", x)
    return [op("log", log), op("sqrt", log), log, log**2, op("sqrt", x), x, x * log, x**2]
