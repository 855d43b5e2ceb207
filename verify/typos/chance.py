"""The slips and the missing hypotheses that are peculiar to claims about chance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..logic.chance import GROUPS, almost_surely, group_of, is_identical, law_of, varies
from ..logic.quantifiers import every
from ..logic.statement import Statement
from ..logic.terms import ONE, OVER_INDICES, RELATIONS, TWO, ZERO, Term, eq, ge, gt, le, op
from ..logic.vectors import length
from ..notation.text import plain_name
from .slips import Site, Slip

_STRICTER = {"le": "lt", "ge": "gt"}


def chance_slips(statement: Statement, site: Site) -> Iterator[Slip]:
    term, parent = site.term, site.parent
    if term.op == "variance":
        x = term.args[0]
        yield Slip("moment", op("mean", (length(x) if x.shape else x) ** 2), 1.3)
    if parent is not None and parent.op in RELATIONS and parent.args[1 - site.position].op == "probability":
        yield Slip("factor", TWO * term, 0.8)  # one for each tail
    if not varies(term, statement):
        return
    if term.op in _STRICTER:
        yield Slip("event", op(_STRICTER[term.op], *term.args), 0.9)
    if term.op == "abs":
        yield Slip("absolute value", term.args[0], 1.25)
    elif term.type.is_number and parent is not None and parent.op in (*RELATIONS, "mean"):
        yield Slip("absolute value", op("abs", term), 1.0)


def missing_relations(statement: Statement) -> Iterator[tuple[Term, float]]:
    """That a variable is not negative, is bounded, or is centred. Each has its cost."""
    for name in sorted(statement.random_names):
        variable, over = statement.variables[name], _range_of(statement, name)
        if law_of(variable) is not None:
            continue
        x = (
            statement.symbol(name)
            if variable.kind == "random"
            else statement.term_of(name, over.bound if over else ONE)
        )
        found = [(eq(length(op("mean", x)) if x.shape else op("mean", x), ZERO), 1.15)]
        found += [] if x.shape else [(almost_surely(ge(x, 0)), 1.1), (almost_surely(gt(x, 0)), 1.25)]
        found += [] if x.shape else [(almost_surely(le(x, 1)), 1.6), (almost_surely(le(op("abs", x), 1)), 1.7)]
        for relation, cost in found:
            yield (every(over.bound, over.args[0], over.args[1], relation) if over else relation), cost


def _range_of(statement: Statement, name: str) -> Term | None:
    """A sum or an extreme over the terms of a sample, if they may differ in law."""
    variable = statement.variables[name]
    if variable.kind != "sample" or is_identical(variable):
        return None
    binders = (term for term in statement.subterms() if term.op in OVER_INDICES and name in term.free)
    return next((term for term in binders if term.free <= statement.names), None)


def with_independence(statement: Statement) -> Iterator[tuple[str, Statement]]:
    """The edit in words, and what it leads to."""
    variables = {name: statement.variables[name] for name in sorted(statement.random_names)}
    labels = [plain_name(name) + "_i" * (v.kind == "sample") for name, v in variables.items()]
    has_several = len(variables) > 1 or any(variable.kind == "sample" for variable in variables.values())
    if has_several and not any(map(group_of, variables.values())):
        apart = {name: replace(v, flags=(*v.flags, GROUPS[0])) for name, v in variables.items()}
        who = f"the {labels[0]}" if len(labels) == 1 else f"{', '.join(labels[:-1])} and {labels[-1]}"
        yield f"assume that {who} are independent", replace(statement, variables=statement.variables | apart)
