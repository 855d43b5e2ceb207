"""Refuse what is short to type and huge to compute, before anything computes it."""

from __future__ import annotations

import math

from ..logic.statement import Statement
from ..logic.terms import Term
from ..logic.types import ClaimError
from .estimates import estimate
from .source import DEEPEST_TERM, LARGEST_POWER, LARGEST_TERM

_TOO_LARGE = f"written out, a formula may have {LARGEST_TERM} operations, nested {DEEPEST_TERM} deep"


def check_unfolding(statement: Statement) -> None:
    """Definitions that each use the one before twice double in size. The count stops at the limit."""
    for top in (statement.shows, *statement.given):
        waiting, count = [(top, frozenset[str]())], 0
        while waiting:
            term, inside = waiting.pop()
            waiting += [(arg, inside) for arg in term.args]
            if term.op in ("sym", "at") and term.name not in inside:
                waiting += [(part, inside | {term.name}) for part in statement.parts_of(term.name)]
            if (count := count + 1) > 5 * LARGEST_TERM:  # coupled recurrences unfold along many routes
                raise ClaimError(_TOO_LARGE)


def check_size(statement: Statement) -> None:
    for term in map(statement.expand, statement.terms()):
        depths: dict[Term, int] = {}
        for part in term.walk():
            depths[part] = 1 + max((depths[arg] for arg in part.args), default=0)
        if term.size > LARGEST_TERM or depths[term] > DEEPEST_TERM:
            raise ClaimError(_TOO_LARGE)


def is_too_large_a_power(base: Term, exponent: Term) -> bool:
    times = _estimate(exponent)
    if times is None:
        return False
    digits = _digits(base)
    return abs(times) > 1e100 or (digits is not None and abs(times * digits) > LARGEST_POWER)


def is_too_large_a_factorial(argument: Term) -> bool:
    count = _estimate(argument) or 0
    return count > 1e100 or (count > 1 and math.lgamma(count + 1) / math.log(10) > LARGEST_POWER)


def _digits(term: Term) -> float | None:
    """The decimal logarithm, which stays in range where the value does not."""
    if term.op == "pow":
        digits, times = _digits(term.args[0]), _estimate(term.args[1])
        return None if digits is None or times is None else digits * times
    value = _estimate(term)
    return math.log10(abs(value)) if value else None


def _estimate(term: Term) -> float | None:
    value = None if term.free else estimate(term, {})
    return None if value is None or math.isnan(value) else value
