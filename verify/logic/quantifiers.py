"""Building, opening and recognising quantified statements."""

from __future__ import annotations

from functools import lru_cache

from .terms import (
    CONNECTIVES,
    INFINITY,
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    all_of,
    conjuncts,
    ge,
    le,
    op,
    upward,
)
from .types import ClaimError


def _guarded(guard: Term, body: Term) -> Term:
    return body if guard is TRUE else op("implies", guard, body)


def every(index: Term, low: Term, high: Term, body: Term, guard: Term = TRUE) -> Term:
    """For each integer from `low` to `high`, which may be `INFINITY`."""
    return Term("every", (low, high, _guarded(guard, body)), index.name)


def forall(variable: Term, body: Term, guard: Term = TRUE) -> Term:
    """For each real number, or each vector."""
    return Term("forall", (op("space", *variable.shape), _guarded(guard, body)), variable.name)


def guard_and_body(quantifier: Term) -> tuple[Term, Term]:
    inside = quantifier.args[-1]
    return (inside.args[0], inside.args[1]) if inside.op == "implies" else (TRUE, inside)


def opened(quantifier: Term, value: Term) -> tuple[Term, Term]:
    """What it takes for a value to be in the quantifier's range, and what is then said of it."""
    guard, body = (part.substitute({quantifier.name: value}) for part in guard_and_body(quantifier))
    if quantifier.op == "forall":
        return guard, body
    low, high = quantifier.args[:2]
    return all_of(ge(value, low), TRUE if high is INFINITY else le(value, high), guard), body


def has_no_end(quantifier: Term) -> bool:
    return quantifier.op == "forall" or (quantifier.op in QUANTIFIERS and quantifier.args[1] is INFINITY)


@lru_cache(maxsize=4096)
def is_endless(term: Term) -> bool:
    return not term.is_scalar and any(map(has_no_end, term.walk()))


def half_gaps(conclusion: Term) -> list[Term]:
    """Where to try a hypothesis about every ε: at half of what the conclusion would fail by."""
    return [_excess(link) / 2 for link in conjuncts(conclusion) if link.op in RELATIONS]


def as_relation(condition: Term) -> Term:
    """A quantifier over a range as one inequality, by its worst or its best index. It says how near a miss is."""
    if condition.op not in QUANTIFIERS:
        return condition
    return le(_excess(condition), ZERO)


def _excess(condition: Term) -> Term:
    if condition.op in RELATIONS:
        low, high = upward(condition).args
        gap = {"eq": op("abs", low - high), "ne": -op("abs", low - high)}
        return gap.get(condition.op, low - high)
    if condition.op in CONNECTIVES:
        return op("max" if condition.op == "and" else "min", *map(_excess, condition.args))
    if condition.op == "implies":
        return op("min", -_excess(condition.args[0]), _excess(condition.args[1]))
    if has_no_end(condition):
        raise ClaimError("a statement about endlessly many indices or points cannot be measured")
    low, high, body = condition.args
    return Term("greatest" if condition.op == "every" else "least", (low, high, _excess(body)), condition.name)
