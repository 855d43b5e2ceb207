"""Lengths, inner products and equations, written once for numbers and for vectors."""

from __future__ import annotations

from .terms import ZERO, Term, eq, op


def length(u: Term) -> Term:
    return op("norm" if u.shape else "abs", u)


def inner(u: Term, v: Term) -> Term:
    return op("dot", u, v) if u.shape else u * v


def equation(left: Term, right: Term) -> Term:
    """Relations are between numbers, so two arrays are equal when their difference has no length."""
    if not left.shape:
        return eq(left, right)
    return eq(op("frobenius" if len(left.shape) == 2 else "norm", op("add", left, op("neg", right))), ZERO)


def sides_of(relation: Term) -> tuple[Term, Term] | None:
    """The two numbers or arrays that a relation says are equal."""
    if relation.op != "eq":
        return None
    left, right = relation.args
    if left.op not in ("norm", "frobenius") or right is not ZERO:
        return left, right
    (gap,) = left.args
    if gap.op == "add" and all(part.shape == gap.shape for part in gap.args):
        first, *rest = gap.args
        return first, -(rest[0] if len(rest) == 1 else op("add", *rest))
    return gap, op("zeros", *gap.shape)


def equated(relation: Term) -> tuple[Term, Term] | None:
    """The sides of an equation between arrays."""
    sides = sides_of(relation)
    return sides if sides and sides[0].shape else None
