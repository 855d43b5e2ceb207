"""Sides that agree to many digits. Algebra cancels what they share, and leaves a difference whose sign may show."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from flint import fmpq

from ..logic.indices import linear
from ..logic.terms import ONE, Term, add, mul, num, op
from .algebra import Algebra, Rejected
from .balls import to_fraction

_MOST_ANGLES = 8


@lru_cache(maxsize=256)
def cancelled(gap: Term) -> Term:
    """A term with the same value wherever `gap` has one."""
    try:
        return Algebra().normal(gap.rewrite(_single_angles))
    except Rejected:
        return gap


def cancelled_at(gap: Term, point: Mapping[str, fmpq]) -> Term:
    """At a point, every sign is known, and so more identities apply."""
    try:
        return Algebra().normal(cancelled(gap).substitute({name: num(to_fraction(x)) for name, x in point.items()}))
    except Rejected:
        return gap


def _single_angles(term: Term) -> Term:
    """sin(2x − y) in the sines and cosines of x and y."""
    if term.op not in ("sin", "cos") or term.shape:
        return term
    parts = linear(term.args[0])
    angles = [(num(count), 1) if part is ONE else (part, count) for part, count in parts.items()]
    if not 0 < sum(abs(count) for _, count in angles) <= _MOST_ANGLES:
        return term
    sine, cosine = num(0), ONE
    for angle, count in angles:
        rise, run = op("sin", angle) * (1 if count > 0 else -1), op("cos", angle)
        for _ in range(abs(count)):
            sine, cosine = add(mul(sine, run), mul(cosine, rise)), mul(cosine, run) - mul(sine, rise)
    return sine if term.op == "sin" else cosine
