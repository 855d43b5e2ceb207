"""Turn hypotheses into bounds on single variables, so that instances are built to meet them.

These are proposals: unknown factors are taken to be positive. The kernel checks each hypothesis anew.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from ..exact.instances import chosen
from ..logic.classes import constraints
from ..logic.statement import Statement
from ..logic.terms import INFINITY, Term, conjuncts, gt, le, num, rational, upward
from .isolation import Bound, isolate
from .matrix_bounds import PINNING, is_about_matrices, room_between, solve_for
from .sequence_bounds import TermBound, TermBounds, tables_of

TABLES = "#tables"  # they are drawn together


@dataclass
class Slot:
    name: str
    bounds: list[Bound] = field(default_factory=list)


@dataclass
class Tables(Slot):
    names: list[str] = field(default_factory=list)
    on_terms: list[TermBound] = field(default_factory=list)
    leftover: list[Term] = field(default_factory=list)  # hypotheses about them that bound no single term


def _implied(statement: Statement) -> list[Term]:
    """What the parameters of a model must meet for it to have any members."""
    found = []
    for variable in statement.variables.values():
        given = variable.parameters
        found += constraints(variable) if variable.kind in ("function", "family", "map") else []
        found += [le(given["low"], given["high"])] if {"low", "high"} <= given.keys() else []
        found += [gt(given["margin"], 0)] if "margin" in given else []
    return found


def _tables(statement: Statement, variant: int) -> tuple[Tables, list[Term]]:
    """Their slot, and the hypotheses that it does not see to."""
    names = tables_of(statement)[:: -1 if variant % 2 else 1]
    # A sequence that no hypothesis steps along can take up whatever slack the others leave.
    stepped = {bound.table for bound in TermBounds(statement, names).found if bound.table in bound.bound.free}
    bounds = TermBounds(statement, names := sorted(names, key=lambda name: name not in stepped))
    return Tables(TABLES, [], names, bounds.found), bounds.unused


def drawing_order(statement: Statement, variant: int, last_index: int) -> list[Slot]:
    """Each variable after all that its bounds mention. Variants break ties differently; every third is cautious."""
    variables = chosen(statement)
    tables, hypotheses = _tables(statement, variant)
    hypotheses = [
        statement.expand(term).replace(INFINITY, num(last_index)) for term in (*hypotheses, *_implied(statement))
    ]
    hypotheses = [part for term in hypotheses for part in conjuncts(term)]
    remaining = [name for name, v in variables.items() if v.kind != "dimension" and name not in tables.names]
    remaining = remaining[::-1] if variant % 2 else remaining
    tables_need = set(statement.counters).union(
        *(
            statement.depends(part)
            for bound in tables.on_terms
            for part in (bound.bound, bound.applies, bound.centre)
            if part
        )
    )
    slots: list[Slot] = []

    def solved(name: str) -> list[list[Bound] | None]:
        relevant = [term for term in hypotheses if name in statement.depends(term)]
        if is_about_matrices(statement):
            return [solve_for(statement, name, term, variant % 3 == 2) for term in relevant]
        bounds = [isolate(statement, name, term, variant % 3 == 2) for term in relevant]
        plain = variables[name].kind == "array" and not (variables[name].parameters or variables[name].flags)
        return bounds if variables[name].is_number or plain else [None] * len(bounds)

    def merit(name: str) -> tuple:
        bounds = solved(name)
        pinned = any(sense in ("eq", *PINNING) for found in bounds for sense, _ in found or ())
        coupled = any(statement.depends(b) for found in bounds for _, b in found or ())
        return pinned, None not in bounds, coupled, variables[name].kind == "real"

    def outlasts_tables(name: str) -> bool:
        """Whether it can be solved for in a hypothesis about the tables, as B can in Σaᵢ ≤ B."""
        about = [term for term in hypotheses if statement.depends(term) & set(tables.names)]
        return name not in tables_need and None not in solved(name) and any(name in term.free for term in about)

    waiting = bool(tables.names)
    while remaining or waiting:
        needed = {n for other in remaining for t in statement.parts_of(other) for n in statement.depends(t)}
        free = [name for name in remaining if name not in needed]
        if waiting and not (free := list(filter(outlasts_tables, free))):
            tables.leftover = [term for term in hypotheses if statement.depends(term) & set(tables.names)]
            hypotheses, waiting = [term for term in hypotheses if term not in tables.leftover], False
            slots.append(tables)
            continue
        # A function with no named minimiser comes after the vectors, so that it can be flat near one of them.
        if any(variables[n].kind == "function" and "minimizer" not in variables[n].parameters for n in free):
            free = [name for name in free if variables[name].kind != "array"]
        name = max(free, key=merit)
        bounds = [bound for found in solved(name) for bound in found or ()]
        hypotheses = [term for term in hypotheses if name not in statement.depends(term)]
        # The variables drawn earlier must leave room between this one's bounds.
        lows = [b for sense, b in bounds if sense in ("ge", "gt", "eq")]
        highs = [b for sense, b in bounds if sense in ("le", "lt", "eq")]
        hypotheses += [
            upward(le(low, high))
            for low in lows[:3]
            for high in highs[:3]
            if low is not high and all(end.op == "sym" or rational(end) is not None for end in (low, high))
        ]
        hypotheses += room_between(bounds)
        remaining.remove(name)
        slots.append(Slot(name, bounds))
    return slots[::-1]
