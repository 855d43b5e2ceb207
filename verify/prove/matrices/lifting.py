"""A matrix M such that an inequality says xᵀMx ≥ 0, or tr M ≥ 0. These are guesses, which later steps check."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from ...exact.algebra import Rejected
from ...exact.calculus import derivative
from ...logic.matrices import identity, is_matrix
from ...logic.terms import ONE, TWO, ZERO, Term, add, le, mul, op, sym, upward
from ...logic.types import IllTyped
from .terms import arrays_in, measures_in, times, turned

_LENGTHS = ("norm", "frobenius", "sqrt")
_SCALAR_OF = {"inverse": lambda s: ONE / s, "logm": lambda s: op("log", s), "expm": lambda s: op("exp", s)}


def liftings(relation: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs (x, M). For a trace, x is the identity."""
    for gap in _gaps(relation):
        for x in _vectors_of(gap):
            with contextlib.suppress(Rejected, IllTyped):
                yield x, _as_a_form(gap, x)
        sizes = [part.args[0].shape[1] for part in measures_in(gap) if part.op in ("trace", "det", "frobenius")]
        for size in sizes[:1]:
            with contextlib.suppress(Rejected, IllTyped):
                yield identity(size), _as_a_trace(gap, size)


def squared(relation: Term) -> Term | None:
    """The square of a bound on a length."""
    low, high = upward(relation).args
    has_a_length = any(part.op in (*_LENGTHS, "spectral_norm") for part in (low, *low.args))
    return le(_squared(low), _squared(high)) if upward(relation).op == "le" and has_a_length else None


def is_a_triangle(relation: Term) -> bool:
    low, high = upward(relation).args
    return low.op in _LENGTHS and high.op == "add"


def _gaps(relation: Term) -> Iterator[Term]:
    """What must not be negative: as it stands, with both sides squared, and with both in logarithms."""
    low, high = upward(relation).args
    yield high - low
    if any(part.op in _LENGTHS for part in relation.walk()):
        yield _squared(high) - _squared(low)
    if any(part.op == "det" for part in relation.walk()):
        yield _logarithm(high) - _logarithm(low)


def _squared(term: Term) -> Term:
    if term.op in ("mul", "div"):
        return term.with_args(tuple(map(_squared, term.args)))
    return term.args[0] if term.op == "sqrt" else term**2


def _logarithm(term: Term) -> Term:
    match term.op:
        case "mul":
            return add(*map(_logarithm, term.args))
        case "div":
            return _logarithm(term.args[0]) - _logarithm(term.args[1])
        case "pow":
            return term.args[1] * _logarithm(term.args[0])
    return term.args[0] if term.op == "exp" else ZERO if term is ONE else op("log", term)


def _as_a_form(gap: Term, x: Term) -> Term:
    """M with gap = xᵀMx. It raises `Rejected` if there is no plain one."""

    def acting(vector: Term) -> Term:
        if vector is x:
            return identity(x.shape[0])
        if vector.op == "matmul" and not vector.args[0].free & x.free - _sizes(x):
            return times(vector.args[0], acting(vector.args[1]))
        return _linear(vector, lambda part: bool(part.shape), acting)

    def lift(term: Term) -> Term:
        if term.op == "dot":
            return times(turned(acting(term.args[0])), acting(term.args[1]))
        if term.op == "pow" and term.args[1] is TWO and term.args[0].op in ("norm", "sqrt"):
            (inner,) = term.args[0].args
            return lift(op("dot", inner, inner) if inner.shape else inner)
        return _linear(term, lambda part: bool(part.free & x.free - _sizes(x)), lift)

    return lift(gap)


def _as_a_trace(gap: Term, size: Term) -> Term:
    """M with gap = tr M. It raises `Rejected` if there is no plain one."""

    def varies(term: Term) -> bool:
        return any(part.op in ("trace", "det", "frobenius") for part in measures_in(term))

    def lift(term: Term) -> Term:
        inner = term.args[0] if term.args else term
        if term is ZERO:
            return op("zeros", size, size)
        if term.op == "trace" and inner.shape[0] is size:
            return inner
        if term.op == "pow" and term.args[1] is TWO and inner.op == "frobenius" and inner.args[0].shape[1] is size:
            return times(turned(inner.args[0]), inner.args[0])
        if term.op == "log" and inner.op == "det" and inner.args[0].shape[0] is size:
            return op("logm", inner.args[0])
        if term.op == "log" and (split := _logarithm(inner)) is not term:
            return lift(split)
        if not varies(term):
            return term / size * identity(size)
        return _linear(term, varies, lift)

    return lift(gap)


def tangents(gap: Term) -> Iterator[tuple[Term, Term]]:
    """For Jensen's inequality: f(A) less the tangent to f at the mean eigenvalue of A, or the reverse."""
    for part in (part for part in measures_in(gap) if part.op in ("det", "trace")):
        function = op("logm", part.args[0]) if part.op == "det" else part.args[0]
        if function.op not in (*_SCALAR_OF, "matrix_power") or arrays_in(function) != arrays_in(gap):
            continue
        base, s = function.args[0], sym("#eigenvalue")
        scalar = s ** function.args[1] if function.op == "matrix_power" else _SCALAR_OF[function.op](s)
        mean, unit = op("trace", base) / base.shape[0], identity(base.shape[0])
        value, slope = (term.substitute({s.name: mean}) for term in (scalar, derivative(scalar, s.name)))
        tangent = value * unit + slope * (base - mean * unit)
        yield unit, tangent - function if function.op == "logm" else function - tangent
        yield from [(unit, tangent - function)] * (function.op == "matrix_power")


def _vectors_of(gap: Term) -> list[Term]:
    """Those that the matrices act on."""
    found = []
    for measure in measures_in(gap):
        for vector in (arg for arg in measure.args if arg.type.is_vector):
            found += [part.args[1] for part in vector.walk() if part.op == "matmul" and not is_matrix(part)][:1]
    return list(dict.fromkeys(found))


def _sizes(array: Term) -> frozenset[str]:
    return frozenset(name for name, kind in array.scope.items() if not kind.shape and kind.kind != "sequence")


def _linear(term: Term, varies: Callable[[Term], bool], lift: Callable[[Term], Term]) -> Term:
    """`lift` carried through a sum, or a multiple."""
    if term.op in ("add", "neg"):
        return term.with_args(tuple(map(lift, term.args)))
    varying = [arg for arg in term.args if varies(arg)]
    if term.op == "mul" and len(varying) == 1:
        return mul(*(lift(arg) if arg is varying[0] else arg for arg in term.args))
    if term.op == "div" and varying == [term.args[0]]:
        return lift(term.args[0]) / term.args[1]
    raise Rejected("this is not linear")
