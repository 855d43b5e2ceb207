"""Links from an explicit inequality to a printed limit or order, which no finite sample could decide."""

from __future__ import annotations

import math

from ..language.claim import Link
from ..language.statement import Statement
from ..language.terms import ClaimError, Term, conjuncts, upward
from .abstraction import Abstraction
from .algebra import Algebra, Rejected
from .intervals import Interval, enclose

RULES = {
    "order": "A quantity below a constant times a rate, for all large values of a variable, is O(rate); "
    "between two such multiples it is Θ(rate). Checked: each bound over its rate is free of the variable, "
    "and no hypothesis limits the variable from above.",
    "limit": "A distance below a constant times a rate that tends to 0 tends to 0. Checked: as for an order, "
    "and that the rate does tend to 0.",
    "lyapunov": "If a flow conserves a function, and on its level set a second function decays at a fixed "
    "exponential rate and bounds the distance to a point, then the flow converges to that point.",
    "nearest minimiser": "Let f be convex. If f(θ) tends to its least value along a path, and θ is never "
    "further from θ₀ than any minimiser is, then θ tends to the minimiser nearest θ₀.",
    "tail ratio": "Let ψ be non-increasing, with ψ((1 − ε)u)/ψ(u) → ∞ as u rises to T, for each ε > 0. If "
    "ψ(a) ≤ nψ(b) with a ≤ b along a path on which b rises to T, then a/b → 1.",
}


def check_link(statement: Statement, link: Link) -> None:
    """Raises `ClaimError` unless the rule is listed, and its conditions hold where they can be checked."""
    if link.rule not in RULES:
        raise ClaimError(f"unknown rule {link.rule!r}: a link may use {', '.join(RULES)}")
    if link.rule not in ("order", "limit"):
        return
    relations = conjuncts(statement.expand(statement.shows))
    if link.variable is None or link.variable.name not in statement.variables or len(link.rates) != len(relations):
        raise ClaimError(f"the rule {link.rule!r} needs the claim's variable, and a rate for each relation")
    name = link.variable.name
    for hypothesis in (upward(statement.expand(term)) for term in statement.hypotheses):
        if name in statement.depends(hypothesis) and not _is_lower_bound(statement, hypothesis, link.variable):
            raise ClaimError(f"a hypothesis may keep {name} from growing, so no order or limit follows")
    for relation, rate in zip(relations, map(statement.expand, link.rates), strict=True):
        sides = upward(relation).args[link.rule == "limit" :]
        if not any(_is_multiple(statement, side, rate, name) for side in sides):
            raise ClaimError(f"no bound is a multiple of its rate by a factor that is free of {name}")
        if link.rule == "limit" and not _tends_to_zero(rate, name):
            raise ClaimError("the rate is not seen to tend to 0")


def _tends_to_zero(rate: Term, name: str) -> bool:
    """The value at ∞ is the limit only if nothing jumps there, and no power is of the form 0⁰ or ∞⁰."""
    if rate.free != {name} or any(
        part.op in ("floor", "ceil", "sign", "cases") or (part.op == "pow" and all(a.free for a in part.args))
        for part in rate.walk()
        if part.free
    ):
        return False
    at_infinity = enclose(rate, {name: Interval(math.inf, math.inf)})
    return bool(at_infinity.low == 0 == at_infinity.high)


def _is_lower_bound(statement: Statement, hypothesis: Term, variable: Term) -> bool:
    """`low ≤ variable`, perhaps times squares."""
    if hypothesis.op not in ("le", "lt") or variable.name in statement.depends(hypothesis.args[0]):
        return False
    larger = hypothesis.args[1]
    others = [factor for factor in (larger.args if larger.op == "mul" else (larger,)) if factor is not variable]
    return all(f.op == "pow" and f.args[1].value == 2 and variable.name not in statement.depends(f) for f in others)


def _is_multiple(statement: Statement, bound: Term, rate: Term, name: str) -> bool:
    abstraction = Abstraction(statement)
    try:
        factor = Algebra().normal(abstraction(bound / rate))
    except Rejected:
        return False
    return name not in statement.depends(abstraction.restored(factor))
