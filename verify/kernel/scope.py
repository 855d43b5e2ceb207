"""The narrower statements that a partial proof may be about."""

from __future__ import annotations

from dataclasses import replace

from ..exact.algebra import Rejected
from ..exact.intervals import EVERYTHING
from ..logic.indices import lower_bounds
from ..logic.statement import Statement
from ..logic.terms import op
from .goals import Goal

QUADRATICS, _FEW = "for quadratics", 10


def restrictions(statement: Statement) -> dict[str, Statement]:
    found = {}
    variables = statement.variables
    wider = [name for name, v in variables.items() if v.kind == "function" and "quadratic" not in v.flags]
    if len(wider) == 1:
        flags = (flag for flag in variables[wider[0]].flags if flag not in ("nonsmooth", "extended"))
        quadratic = replace(variables[wider[0]], flags=(*flags, "quadratic"))
        found[QUADRATICS] = replace(statement, variables={**variables, wider[0]: quadratic})
    counts = [name for name, variable in variables.items() if variable.kind == "integer"]
    if statement.is_scalar and len(counts) == 1 and _may_be_few(statement, counts[0]):
        limit = op("le", statement.symbol(counts[0]), _FEW)
        found[up_to(counts[0], _FEW)] = replace(statement, given=(*statement.given, limit))
    return found


def _may_be_few(statement: Statement, name: str) -> bool:
    """Otherwise the partial proof would be about nothing."""
    return bool(Goal.of(statement).box.get(name, EVERYTHING).low <= _FEW)


def up_to(count: str, last: int) -> str:
    return f"for {count} ≤ {last}"


def restricted(statement: Statement, scope: str) -> Statement:
    for name in (name for name in statement.counters if statement.variables[name].kind == "integer"):
        for last in (last for last in range(_FEW + 1) if scope == up_to(name, last)):
            if lower_bounds(statement.hypotheses, [name]).get(name, last) <= last:
                return replace(statement, given=(*statement.given, op("le", statement.symbol(name), last)))
    if scope not in restrictions(statement):
        raise Rejected(f"{scope!r} is not a scope of this statement")
    return restrictions(statement)[scope]
