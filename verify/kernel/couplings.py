"""An instance draws named laws, and separate groups, independently. Here is the special case at the other extreme."""

from __future__ import annotations

from dataclasses import replace

from ..exact.laws import shares_its_draw
from ..logic.chance import group_of, is_identical, law_of
from ..logic.indices import tidy
from ..logic.statement import Statement
from ..logic.terms import ONE, Term, eq, op
from ..logic.types import ClaimError
from ..logic.wellformed import validated

RULE = "equal draws"
SAYS = "Nothing says that these random variables are independent, so they may be equal."


def with_equal_draws(statement: Statement) -> Statement | None:
    """With each variable that may equal another replaced by it. None if there is no such variable."""
    names = sorted(statement.random_names)
    sources = [name for name in names if not shares_its_draw(statement, name)]
    equals: dict[str, str] = {}
    for name in (name for name in reversed(names) if name not in equals.values()):
        if source := next((s for s in sources if s not in (name, *equals) and _may_equal(statement, name, s)), None):
            equals[name] = source
    constant = {name for name in sources if not group_of(statement.variables[name])}

    def equal(term: Term) -> Term:
        if term.op == "sum" and term.name not in term.args[2].free:
            return op("max", tidy(term.args[1] - term.args[0] + 1), 0) * term.args[2]
        if term.op not in ("sym", "at") or term.name not in statement.random_names:
            return term
        name = equals.get(term.name, term.name)
        if statement.variables[name].kind == "random":
            return statement.symbol(name)
        return statement.term_of(name, term.args[0] if term.args and name not in constant else ONE)

    if not equals and not any(statement.variables[name].kind == "sample" for name in constant):
        return None
    try:
        special = statement.map(lambda term: term.rewrite(equal))
        alike = (eq(a, b) for pair in equals.items() for a, b in _parameters(statement, *pair))
        return validated(replace(special, given=tuple(dict.fromkeys((*special.given, *alike)))).pruned())
    except ClaimError:
        return None


def _parameters(statement: Statement, name: str, source: str) -> list[tuple[Term, Term]]:
    """The pairs that must agree, for the two to have one law."""
    own, other = (statement.variables[each].parameters for each in (name, source))
    return [(value, other[key]) for key, value in own.items() if value is not other[key]]


def _may_equal(statement: Statement, name: str, source: str) -> bool:
    own, other = statement.variables[name], statement.variables[source]
    law, its_law = law_of(own), law_of(other)
    if own.shape != other.shape or (law and not (its_law and law[0] == its_law[0])):
        return False
    if any(a.shape or not a.free | b.free for a, b in _parameters(statement, name, source)):
        return False
    if "identical" in own.flags and not (own.kind == "sample" and (is_identical(other) or other.kind == "random")):
        return False
    group = [each for each in statement.random_names if group_of(statement.variables[each]) == group_of(own)]
    # A sample that is independent only in itself may equal another such.
    return not group_of(own) or (group == [name] and other.kind == "sample" and bool(group_of(other)))
