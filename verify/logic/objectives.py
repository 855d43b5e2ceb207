"""What is minimised in a step, or said to be convex: a combination of the claim's functions, and a quadratic."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from .terms import ONE, TWO, ZERO, Term, add, mul, op
from .types import ClaimError

_UNKNOWN = "an objective may add up multiples of f(u), of inner products with u, and of squared distances from u"


class Summand(NamedTuple):
    weight: Term
    function: Term
    over: Term | None = None  # the sum that runs through a family, if there is one


@dataclass
class Objective:
    """Σ weight·function(u) + ⟨linear, u⟩ + curvature·‖u‖²/2, up to a constant."""

    summands: list[Summand] = field(default_factory=list)
    linear: list[Term] = field(default_factory=list)
    curvature: Term = ZERO
    constants: list[Term] = field(default_factory=list)  # they change no minimiser, but must have values


class Line(NamedTuple):
    """function(start + t·direction)."""

    function: Term
    start: Term
    direction: Term


@lru_cache(maxsize=1024)
def objective_of(binder: Term) -> Objective:
    """Of a binder over vectors. Raises `ClaimError` if its body has another form."""
    found = Objective()
    _collect(binder.args[-1], ONE, binder.bound, found)
    return found


def _collect(term: Term, weight: Term, u: Term, found: Objective) -> None:
    args = term.args
    if u.name not in term.free:
        found.constants.append(weight * term)
    elif term.op in ("add", "neg"):
        for arg in args:
            _collect(arg, weight if term.op == "add" else -weight, u, found)
    elif (scaled := _scaled(term, u)) is not None:
        _collect(scaled[1], weight * scaled[0], u, found)
    elif _is_a_value(term, u):
        found.summands.append(Summand(weight, args[0]))
    elif term.op == "sum" and _is_a_value(args[2], u) and args[2].args[0].args == (term.bound,):
        if u.name in args[0].free | args[1].free:
            raise ClaimError(_UNKNOWN)
        found.summands.append(Summand(weight, args[2].args[0], term))
    elif term.op == "dot" or (term.op == "pow" and args[0].op == "norm" and args[1] is TWO):
        (a, b), (c, d) = (_affine(side, u) for side in (args if term.op == "dot" else args[0].args * 2))
        found.linear += [mul(weight, x, y) for x, ys in ((a, d), (c, b)) for y in ys if x is not ZERO]
        if ZERO not in (a, c):
            found.curvature += mul(TWO, weight, a, c)
    else:
        raise ClaimError(_UNKNOWN)


def _is_a_value(term: Term, u: Term) -> bool:
    return term.op == "call" and term.name == "value" and term.args[1] is u and u.name not in term.args[0].free


def _scaled(term: Term, u: Term) -> tuple[Term, Term] | None:
    """A factor that does not depend on u, and what it multiplies."""
    if term.op == "div" and u.name not in term.args[1].free:
        return ONE / term.args[1], term.args[0]
    moving = [arg for arg in term.args if u.name in arg.free]
    if term.op != "mul" or len(moving) != 1:
        return None
    return mul(*(arg for arg in term.args if u.name not in arg.free)), moving[0]


def _affine(term: Term, u: Term) -> tuple[Term, list[Term]]:
    """term = multiple·u + the sum of the rest. One of u and its multiple is a number."""
    if term is u:
        return ONE, []
    if u.name not in term.free:
        return ZERO, [term]
    if term.op == "add":
        parts = [_affine(arg, u) for arg in term.args]
        return add(*(multiple for multiple, _ in parts)), [rest for _, rests in parts for rest in rests]
    if term.op == "neg":
        multiple, rests = _affine(term.args[0], u)
        return -multiple, [-rest for rest in rests]
    if (scaled := _scaled(term, u)) is None or (scaled[0].shape and u.shape):
        raise ClaimError(_UNKNOWN)
    multiple, rests = _affine(scaled[1], u)
    return scaled[0] * multiple, [scaled[0] * rest for rest in rests]


@lru_cache(maxsize=1024)
def line_of(argmin: Term) -> Line:
    """Of an argmin over numbers."""
    body, t = argmin.args[1], argmin.bound
    is_a_value = body.op == "call" and body.name == "value" and t.name not in body.args[0].free
    if not is_a_value or not body.args[1].shape or t.name not in body.free:
        raise ClaimError("a minimiser among numbers must be that of a line search, as in f(x - t d)")
    direction, rests = _affine(body.args[1], t)
    start = add(*rests) if rests else op("zeros", *direction.shape)
    if not direction.shape == start.shape == body.args[1].shape:
        raise ClaimError(_UNKNOWN)
    return Line(body.args[0], start, direction)
