"""Slips that need no checking: a minimizer where a minimum is meant or the reverse, and a number added to a vector."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...logic.loose import EXTREMES, LINEAR, Expr, stem, summands
from .brackets import Brackets
from .letters import is_capital, is_parameter, letter_of
from .parser import parse
from .tokens import DEFINES, ORDERS, Token

_POINTS = ("x", "w", r"\theta", "y", "z", "u")
_MINIMIZERS = (r"\argmin", r"\argmax")


class Mismatch(NamedTuple):
    says: str
    token: str  # the one that is at fault
    new: str = ""  # in its place


def may_have_one(tokens: list[Token]) -> bool:
    texts = {token.text for token in tokens}
    return bool(texts & {*_MINIMIZERS, r"\min", r"\max"}) or (r"\nabla" in texts and bool(texts & {r"\|", r"\langle"}))


def mismatch(left: list[Token], sign: str, right: list[Token]) -> Mismatch | None:
    if sign not in (*ORDERS, *DEFINES, r"\in"):
        return None
    drafts = [parse(left), parse(right)]
    sides = list(map(Brackets(drafts, [], {}), drafts))
    sums = [part for side in sides for part in side.walk() if part.op == "add"]
    groups = [summands(each) for each in sums] + [[term for side in sides for term in summands(side)]] * (
        sign in ORDERS
    )
    found = [*(each for terms in groups for each in _minimizer_as_value(terms))]
    found += _minimum_as_point(*sides) if sign in ("=", r"\in", *DEFINES) else ()
    found += (each for terms in map(summands, sums) for each in _number_and_vector(terms))
    return found[0] if found else None


def _cores(term: Expr) -> Iterator[Expr]:
    """What is left of a term without its constant factors, sums and means."""
    if term.op in ("neg", "add"):
        yield from (core for arg in term.args for core in _cores(arg))
    elif term.op in LINEAR or term.op == "div":
        yield from _cores(term.args[0 if term.op == "div" else -1])
    elif term.op == "mul":
        varying = [arg for arg in term.args if not _is_constant(arg)]
        yield from _cores(varying[0]) if varying == [term.args[-1]] else ()  # a letter after it may be a vector
    else:
        yield term


def _is_constant(factor: Expr) -> bool:
    return all(is_parameter(name) and (name == "L" or not is_capital(name)) for name in factor.free) and not any(
        part.op in ("apply", "transpose", "norm", "dot") for part in factor.walk()
    )


def _function(core: Expr) -> str:
    return core.args[0].name if core.op == "apply" and core.args[0].op == "sym" else ""


def _minimizer_as_value(terms: list[Expr]) -> Iterator[Mismatch]:
    cores = [core for term in terms for core in _cores(term)]
    for point in (core for core in cores if _function(core) in _MINIMIZERS):
        objective = {_function(core) for core in _cores(point.args[-1])} - {""}
        if any(_function(core) in objective for core in cores):
            name = _function(point)[1:]
            says = f"{name} gives a point, but stands beside values of its objective: {name[3:]} may be meant"
            yield Mismatch(says, _function(point), "\\" + name[3:])


def _minimum_as_point(left: Expr, right: Expr) -> Iterator[Mismatch]:
    if left.op == "pow":  # an iterate with its index above
        left = left.args[0] if left.args[1].value is None else left
    if left.op == "sym" and right.op in EXTREMES and right.args[0].name.split()[:2] in (["□"], ["□", r"\in"]):
        variable, body = right.args[0].args[0].name, right.args[1]
        is_an_objective = any(core.op in ("apply", "pow") and variable in core.free for core in _cores(body))
        if letter_of(variable) in _POINTS and is_an_objective and letter_of(stem(left.name)) == letter_of(variable):
            says = f"{right.op} gives a value, but is taken for a point: arg{right.op} may be meant"
            yield Mismatch(says, "\\" + right.op, rf"\arg\{right.op}")


def _number_and_vector(terms: list[Expr]) -> Iterator[Mismatch]:
    cores = [core for term in terms for core in _cores(term)]
    measures = [core.args[0] if core.op == "pow" else core for core in cores]
    gradients = [core for core in cores if core.op == "apply" and (core.args[0].op, core.args[0].name) == ("grad", "1")]
    plain = [core for core in gradients if core.args[0].args[0].name != "of" and not core.args[0].args[1].name]
    if plain and any(each.op in ("norm", "dot") for each in measures):
        yield Mismatch(
            "a gradient, which is a vector, is added to a norm or an inner product, which is a number", r"\nabla"
        )
