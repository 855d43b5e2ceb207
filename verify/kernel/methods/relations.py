"""An inequality as one form that is not negative. Between lengths, it is that between their squares."""

from __future__ import annotations

from typing import NamedTuple

from ...exact.algebra import require
from ...exact.gram import Linear
from ...logic.statement import Statement
from ...logic.terms import ONE, Term, conjuncts, ge, gt, le, mul, op, upward
from .model import Model


class Squared(NamedTuple):
    square: Term
    sign: Term  # a coefficient with the sign of the whole
    has_length: bool = True
    has_root: bool = False  # of a form, so it has a value only if its square is not negative
    has_mean: bool = False  # of a length. Then `square` is no less than the square, by Jensen's inequality.


def links_of(world: Statement) -> list[Term]:
    """The conclusion, as inequalities with the smaller side first."""
    links = []
    for link in map(upward, conjuncts(world.shows)):
        require(link.op in ("le", "eq"), "proofs about methods are of inequalities that are not strict")
        links += [link] if link.op == "le" else [le(*link.args), le(*link.args[::-1])]
    return links


def slack_to_show(model: Model, link: Term) -> Linear:
    """The link holds if this is not negative."""
    low, high = sides_to_show(model, link)
    return model.form(high) - model.form(low)


def sides_to_show(model: Model, link: Term) -> tuple[Term, Term]:
    low, high = (_squared(model, side) for side in link.args)
    if low is None or high is None or not (low.has_length or high.has_length) or low.has_root or high.has_mean:
        return link.args[0], link.args[1]
    model.numbers(low.sign)
    model.numbers.need((gt if high.has_root else ge)(high.sign, 0))
    return low.square, high.square


def slack_given(model: Model, hypothesis: Term) -> Linear:
    """This is not negative if the inequality holds, and 0 if the equation does."""
    relation = upward(hypothesis)
    require(relation.op in ("le", "lt", "eq"), "a hypothesis is no inequality")
    low, high = (_squared(model, side) for side in relation.args)
    if low is None or high is None or not (low.has_length or high.has_length) or low.has_mean or high.has_mean:
        return model.form(relation.args[1]) - model.form(relation.args[0])
    require(relation.op == "eq" or model.numbers.knows(ge(low.sign, 0)), "a side may be negative")
    return model.form(high.square) - model.form(low.square)


def _squared(model: Model, term: Term) -> Squared | None:
    """Of a coefficient, or of its product with one length."""
    args = term.args
    if term.op == "norm":
        return Squared(term**2, ONE)
    if term.op == "sqrt" and not model.is_coefficient(term):
        return Squared(args[0], ONE, has_root=True)
    if term.op in ("mean", "least", "greatest") and not model.timeline.is_pure(term):
        inside = _squared(model, args[-1])
        if inside is None or inside.sign is not ONE or inside.has_root:
            return None
        square = term.with_args((*args[:-1], inside.square))
        return inside._replace(square=square, has_mean=inside.has_mean or term.op == "mean")
    if term.op in ("mul", "div"):
        factors = list(args) if term.op == "mul" else [args[0], op("div", ONE, args[1])]
        others = [factor for factor in factors if not model.timeline.is_pure(factor)]
        if len(others) == 1 and others[0] in args and (inside := _squared(model, others[0])) and inside.has_length:
            scale = mul(*(factor for factor in factors if factor is not others[0]))
            return inside._replace(square=scale**2 * inside.square, sign=scale * inside.sign)
    return Squared(term**2, term, has_length=False) if model.is_coefficient(term) else None
