"""The ways in which one subterm gets mistyped. Each has a cost: the lower, the likelier the slip."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ..logic.analysis import LIMITS
from ..logic.terms import ONE, RELATIONS, TWO, ZERO, Term, add, mul, num, op, rational

_WRAPPERS = ("sqrt", "log", "exp", "abs")
_RELATION_SLIPS = {
    "le": ("ge",), "ge": ("le",), "lt": ("le", "gt"), "gt": ("ge", "lt"), "eq": ("le", "ge"), "ne": (),
}  # fmt: skip


class Slip(NamedTuple):
    kind: str
    term: Term
    cost: float


class Site(NamedTuple):
    """A subterm in its place."""

    term: Term
    parent: Term | None
    position: int

    @property
    def is_factor(self) -> bool:
        return self.parent is not None and self.parent.op == "mul"

    @property
    def is_base(self) -> bool:
        return self.parent is not None and self.parent.op in ("pow", "sqrt") and self.position == 0

    @property
    def is_exponent(self) -> bool:
        return self.parent is not None and self.parent.op == "pow" and self.position == 1

    @property
    def is_side(self) -> bool:
        return self.parent is None or self.parent.op in RELATIONS


def factors_of(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "mul" else () if term is ONE else (term,)


def power_of(term: Term) -> tuple[Term, Fraction]:
    if term.op == "sqrt":
        return term.args[0], Fraction(1, 2)
    exponent = rational(term.args[1]) if term.op == "pow" else None
    return (term, Fraction(1)) if exponent is None else (term.args[0], exponent)


def raised(base: Term, exponent: Fraction) -> Term:
    return op("sqrt", base) if exponent == Fraction(1, 2) else base ** num(exponent)


def slips(site: Site, symbols: list[Term], numbers: list[Term]) -> Iterator[Slip]:
    """`symbols` could stand in the subterm's place; `numbers` are the claim's scalar names."""
    term = site.term
    if term.op in RELATIONS:
        tends = term.op == "eq" and term.args[0].op in LIMITS  # o(g) and ∼ have no one-sided form
        for other in () if tends else _RELATION_SLIPS[term.op]:
            turned = other[0] != term.op[0] and term.op != "eq"
            yield Slip("direction" if turned else "strictness", op(other, *term.args), 1.0 if turned else 0.6)
        return
    yield from _signs(site)
    yield from (Slip("symbol", symbol, 1.4) for symbol in symbols)
    if term.operator.twin:
        yield Slip("function", op(term.operator.twin, *term.args), 1.1)
    if term.op == "mul":
        for n, factor in enumerate(term.args):
            yield Slip("factor", mul(*term.args[:n], *term.args[n + 1 :]), 1.2 if factor.op == "num" else 1.7)
    if term.op == "div":
        yield from _fractions(term)
    if term.op == "sym" and not term.shape and site.parent is not None and site.parent.op == "eq":
        yield Slip("fraction", ONE / term, 1.3)
    if term.op == "num":
        yield from _literals(site)
    elif rational(term) is None:
        yield from _factors(site, numbers)
    if term.type.is_number and rational(term) is None:
        yield from _powers(site)
        yield from _off_by_one(site)
    yield from _scopes(term)


def _signs(site: Site) -> Iterator[Slip]:
    term, parent = site.term, site.parent
    if term.op == "add":
        for count, cost in ((1, 1.0), (2, 1.2)):
            for flipped in (
                itertools.combinations(range(len(term.args)), count) if len(term.args) < 8 or count == 1 else ()
            ):
                yield Slip("sign", add(*(-a if n in flipped else a for n, a in enumerate(term.args))), cost)
        for n, addend in enumerate(term.args):
            yield Slip("term", add(*term.args[:n], *term.args[n + 1 :]), 1.5 if rational(addend) is not None else 2.2)
    elif term is not ZERO and (site.is_side or site.is_exponent or (parent and parent.op == "exp") or term.op == "neg"):
        yield Slip("sign", -term, 1.0 if not site.is_side else 1.3)


def _literals(site: Site) -> Iterator[Slip]:
    value = site.term.value
    if value.denominator == 1:
        options = {value + 1: 1.3, value - 1: 1.3, 2 * value: 1.15, value / 2: 1.15, 4 * value: 1.9, value / 4: 1.9}
    else:
        options = {2 * value: 1.3, value / 2: 1.3, 10 * value: 1.6, value / 10: 1.6}
    may_be_zero = site.is_side or (
        site.parent is not None and site.parent.op in ("sum", "series", "product", "at", "max", "min")
    )
    for new, cost in options.items():
        cost += 0.3 * (value.denominator == 1 and new.denominator > 1)
        if value.denominator > 1:
            yield Slip("constant", Term("num", value=new), cost)
        elif new.denominator <= 2 and not site.is_exponent and new != value and (new > 0 or (new == 0 and may_be_zero)):
            yield Slip("constant", num(new), cost)


def _factors(site: Site, numbers: list[Term]) -> Iterator[Slip]:
    term, parent = site.term, site.parent
    if site.is_factor or term.op == "neg" or (parent is not None and parent.op in ("at", "norm", "sum", "product")):
        return
    has_constant = any(f.op == "num" for part in (term.args if term.op == "div" else (term,)) for f in factors_of(part))
    on_fraction = parent is not None and parent.op == "div"
    if not has_constant and not on_fraction:
        yield from (Slip("factor", TWO * term, 1.2), Slip("factor", _divided(term, TWO), 1.2))
        yield from (Slip("factor", num(4) * term, 2.0), Slip("factor", _divided(term, num(4)), 2.0))
    for symbol in numbers if not on_fraction and not site.is_base else ():
        if symbol not in term.walk():
            yield from (Slip("factor", symbol * term, 1.9), Slip("factor", _divided(term, symbol), 1.9))


def _divided(term: Term, by: Term) -> Term:
    return term.args[0] / (by * term.args[1]) if term.op == "div" else term / by


def _fractions(term: Term) -> Iterator[Slip]:
    top, bottom = map(factors_of, term.args)
    yield Slip("fraction", mul(*bottom) / mul(*top), 1.1)
    for n, factor in enumerate(bottom):
        rest = mul(*bottom[:n], *bottom[n + 1 :])
        if factor.op != "num" or len(bottom) == 1:
            yield Slip("fraction", mul(*top, factor) / rest, 1.3)
        if len(bottom) == 1:
            yield Slip("factor", mul(*top), 1.2 if factor.op == "num" else 1.7)
    for n, factor in enumerate(top):
        if factor.op in ("sym", "pow", "sqrt", "log"):
            yield Slip("fraction", mul(*top[:n], *top[n + 1 :]) / mul(*bottom, factor), 1.3)
    if len(top) == 1:
        yield Slip("factor", ONE / term.args[1], 1.2 if top[0].op == "num" else 1.7)
    if not any(factor.op == "num" for factor in (*top, *bottom)):
        return
    if not any(factor.op == "num" for factor in top):
        yield Slip("factor", TWO * term.args[0] / term.args[1], 1.4)


def _powers(site: Site) -> Iterator[Slip]:
    if site.is_base or site.term.op in ("neg", "exp") or (site.parent is not None and site.parent.op == "at"):
        return
    base, exponent = power_of(site.term)
    whole = base.op in ("add", "mul", "div") and exponent == 1
    options = {exponent + 1: 1.3, exponent - 1: 1.3, Fraction(1, 2): 1.2, exponent * 2: 1.0, exponent / 2: 1.1}
    options |= {Fraction(1): 0.9, Fraction(2): 0.9}
    for new, cost in options.items():
        if new != exponent and new != 0 and new.denominator <= 2:
            yield Slip("exponent", raised(base, new), cost + 0.15 * whole)


def _off_by_one(site: Site) -> Iterator[Slip]:
    term, parent = site.term, site.parent
    if (parent is not None and parent.op in ("add", "neg")) or term.op == "neg":
        return
    if term.op == "add" and any(rational(addend) is not None for addend in term.args):
        return
    counts = parent is not None and (parent.op in ("at", "sum", "series", "product") or site.is_exponent)
    cost = 1.1 if counts else 1.5 if term.op in ("sym", "mul", "add") else 2.0
    yield from (Slip("off by one", term + 1, cost), Slip("off by one", term - 1, cost))
    if term.op == "mul" and len(term.args) > 2:
        yield from (Slip("off by one", (mul(*term.args[:-1]) + step) * term.args[-1], 1.6) for step in (1, -1))


def _scopes(term: Term) -> Iterator[Slip]:
    """A bracket, root or exponent that covers too much or too little."""

    def is_cover(part: Term) -> bool:
        return part.op in _WRAPPERS or (part.op == "pow" and not part.args[1].free)

    def cover(like: Term, inside: Term) -> Term:
        return like.with_args((inside, *like.args[1:]))

    def rebuilt(like: Term, args: list[Term]) -> Term:
        return {"add": add, "mul": mul}[like.op](*args) if like.op != "div" else args[0] / args[1]

    if is_cover(term) and term.args[0].op in ("add", "mul", "div"):
        inner = term.args[0]
        for n, part in enumerate(inner.args):
            if part.free:
                covered = -cover(term, -part) if part.op == "neg" and inner.op == "add" else cover(term, part)
                yield Slip("scope", rebuilt(inner, [*inner.args[:n], covered, *inner.args[n + 1 :]]), 1.3)
    if term.op in ("add", "mul", "div"):
        for n, part in enumerate(term.args):
            if is_cover(part):
                yield Slip(
                    "scope", cover(part, rebuilt(term, [*term.args[:n], part.args[0], *term.args[n + 1 :]])), 1.3
                )
    if term.op == "mul" and term.args[-1].op == "add":
        first, *rest = term.args[-1].args
        yield Slip("scope", add(mul(*term.args[:-1], first), *rest), 1.4)
    if term.op == "div":
        top, bottom = term.args
        if top.op == "add":
            yield Slip("scope", add(*top.args[:-1], top.args[-1] / bottom), 1.4)
        if bottom.op == "add":
            yield Slip("scope", add(top / bottom.args[0], *bottom.args[1:]), 1.4)
    for n, (a, b) in enumerate(itertools.pairwise(term.args if term.op == "add" else ())):
        merged = (
            [mul(*a.args[:-1], a.args[-1] + b)]
            if a.op == "mul"
            else [a.args[0] / (a.args[1] + b)]
            if a.op == "div"
            else []
        )
        merged += [(a + b.args[0]) / b.args[1]] if b.op == "div" else []
        yield from (Slip("scope", add(*term.args[:n], one, *term.args[n + 2 :]), 1.5) for one in merged)
