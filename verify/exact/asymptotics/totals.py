"""Expansions of sums and integrals whose ends move, by undoing a difference or a derivative one term at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import arb, fmpq

from ...logic.terms import INFINITY, ONE, TRUE, ZERO, Term, add, fresh, ge, gt, in_other_words, mul, num, sym
from .. import balls
from ..algebra import Algebra, Ratio, Rejected, require
from ..calculus import derivative
from ..intervals import EVERYTHING, Enclosures, Interval
from .expansions import Expansion
from .scales import Monomial, logarithm

if TYPE_CHECKING:
    from .expander import Expander

_HEAD = 4000  # terms of a sum that are added up to find its constant


@dataclass(frozen=True)
class Primitive:
    """Between any two points from the start on, the total is the change of `main`, give or take `bound` times the
    change of `rest`. That is positive, and tends steadily to ∞ if it `grows`, and else to 0.
    """

    main: Term
    rest: Term
    bound: arb
    grows: bool


def primitive(inner: Expander, body: Term, is_a_sum: bool) -> Primitive:
    """The change of a sum's primitive from k − 1 to k is the term at k."""
    k, left, main = inner.x, inner(body), list[Term]()

    def undone(monomial: Monomial) -> tuple[Term, Expansion, bool]:
        guess, grows = _guess(inner, monomial, is_a_sum)
        change = (
            inner.minus(inner(guess), inner(guess.substitute({k.name: k - 1})))
            if is_a_sum
            else inner(derivative(guess, k.name))
        )
        require(inner.leading(change)[0] == monomial, "this total has no expansion")
        return guess, change, grows

    while left.terms and len(main) < inner.length:
        guess, change, _ = undone(left.terms[0][0])
        share = inner.algebra.term(left.terms[0][1] / change.terms[0][1])
        main.append(share * guess)
        left = inner.minus(left, inner.scaled(change, share))
    for monomial, size in inner.envelope(left):
        guess, change, grows = undone(monomial)
        _, coefficient, _, small = inner.leading(change)
        bound = size * inner.size(ONE / coefficient) / (1 - inner.reach(small)) if inner.is_explicit else arb(0)
        return Primitive(add(*main), guess, bound, grows)
    return Primitive(add(*main), ZERO, arb(0), False)


def _guess(inner: Expander, monomial: Monomial, is_a_sum: bool) -> tuple[Term, bool]:
    """What changes at the rate of this monomial, but for a constant factor; and whether it grows."""
    powers, own = dict(monomial), inner.term(monomial)
    fastest = inner.by_size(monomial)[0][0] if monomial else 1
    if isinstance(fastest, int):
        for depth in range(len(powers) + 1):
            monomial = inner.product(monomial, logarithm(depth))
            if depth + 1 in dict(monomial):
                break
        return inner.term(monomial), inner.growth(monomial) > 0
    grows, speed = inner.growth(monomial) > 0, inner.compare(fastest, logarithm(0))
    if is_a_sum and speed >= 0:
        return own if grows or speed == 0 else own.substitute({inner.x.name: inner.x + 1}), grows
    rate = inner.leading(inner(derivative(inner.term(fastest), inner.x.name)))[0]
    monomial = inner.quotient(monomial, rate)
    return inner.term(monomial), inner.growth(monomial) > 0


def conditions(term: Term) -> Iterator[Term]:
    """Where these hold, a formula in numbers has a value."""
    for part in term.walk():
        require(part.op in ("num", "sym", "e", "pi") or part.operator.entrywise, f"{part.op} has no expansion here")
        if rule := part.operator.domain or part.operator.needs:
            needed = rule(*part.args)
            require(needed is not None, f"{part.op} has no expansion here")
            yield needed or TRUE


def is_continuous(term: Term, name: str) -> bool:
    """On its domain, if no base of a moving power is 0 there."""
    plain = ("sym", "add", "mul", "div", "pow", "min", "max", "gamma", "factorial")
    if name not in term.free:
        return True
    if (spelt := in_other_words(term)) is not None:
        return is_continuous(spelt, name)
    return (term.op in plain or bool(term.operator.derivative)) and all(is_continuous(arg, name) for arg in term.args)


def expansion(outer: Expander, term: Term) -> Expansion:
    low, high = (term.args[0], INFINITY) if term.op == "series" else term.args[:2]
    require(term.op == "int" or all(end is INFINITY or end.is_integer for end in (low, high)), "these are no indices")
    require(low.type.is_number, "this total has no expansion")
    k = sym(fresh("#index", term.free | outer.box.keys()), term.bound.type)
    pieces = _separated(term.body_at(k), k.name, outer.x.name)
    if len(pieces) > 1 or pieces[0][0] is not ONE:  # algebra may have cancelled a pole
        for needed in conditions(term.body_at(k)):
            outer.needs(needed, ge(k, low), ge(outer.x, num(balls.to_fraction(outer.start or fmpq(1)))))
    return outer.add(
        *(outer.times(outer(factor), _total(outer, term.op, k, low, high, body)) for factor, body in pieces)
    )


def _separated(body: Term, index: str, moving: str) -> list[tuple[Term, Term]]:
    """As a sum of products, each of a factor without the index and one without the moving variable."""
    if moving not in body.free:
        return [(ONE, body)]
    algebra = Algebra()
    ratio, pieces = algebra.ratio(body), []
    for powers, coefficient in ratio.top.terms():
        scale, factors = algebra.factors(Ratio.of(ratio.top.context().from_dict({powers: coefficient}), ratio.bottom))
        written = [algebra.polynomial(factor) ** power for factor, power in factors]
        require(not any({index, moving} <= factor.free for factor in written), "this total has no expansion")
        own = [factor for factor in written if index in factor.free]
        pieces.append((mul(num(scale), *(factor for factor in written if factor not in own)), mul(*own)))
    return pieces or [(ONE, ZERO)]


def _total(outer: Expander, operation: str, k: Term, low: Term, high: Term, body: Term) -> Expansion:
    is_a_sum = operation != "int"
    before = low - 1 if is_a_sum else low
    moving = [end for end in (before, high) if outer.x.name in end.free]
    if not moving:
        own = (low,) if operation == "series" else (low, high)
        return outer(Term(operation, (*own, body), k.name))
    require(high is INFINITY or high in moving, "this total has no expansion")
    start = None
    if outer.is_explicit and outer.start is not None:
        is_anchored = before not in moving
        start = min(outer.start, fmpq(_HEAD)) if is_anchored else outer.start
        start = fmpq((start * 3 / 4).floor())  # the ends of the range must lie beyond it
    for end in moving:
        outer.tends_to_infinity(end, int(start or 0))
    if len(moving) == 2:
        require(outer.holds(ge(high, before)), "this range is empty")
    inner = outer.another(k, start)
    found = primitive(inner, body, is_a_sum)
    outer.products += inner.products
    outer.ensure(inner.is_explicit)

    def at(end: Term) -> Expansion:
        main, rest = (outer(part.substitute({k.name: end})) for part in (found.main, found.rest))
        return outer.add(main, outer.bounded(found.bound, rest))

    if high is INFINITY:
        whole = at(before)
        if whole.terms and outer.growth(whole.terms[0][0]) > 0:
            raise Rejected("it diverges")
        require(not found.grows and inner.limit(found.main) is ZERO, "it may diverge")
        return outer.scaled(whole, -1)
    if len(moving) == 2:
        return outer.minus(at(high), at(before))
    return outer.add(at(high), outer.constant(_offset(outer, Term(operation, (low, k, body), k.name), found, start)))


def _offset(outer: Expander, total: Term, found: Primitive, start: fmpq | None) -> Term:
    """The number by which the total from a fixed lower end differs from its primitive."""
    low, k, body = total.args
    outer.constants[low] = None
    require(total.op == "sum" or is_continuous(body, k.name), "this integral may not exist")
    for needed in conditions(body):
        outer.needs(needed, ge(k, low))
    outer.ensure(start is not None and outer.knows(gt(num(balls.to_fraction(start or fmpq(0))), low)))
    if found.rest is ZERO and _is_exact_from(outer, total, found):
        return -found.main.substitute({k.name: low - 1 if total.op == "sum" else low})
    unknown, span = sym(fresh("#offset", outer.box.keys() | total.free)), EVERYTHING
    if outer.is_explicit and start is not None:
        end = num(balls.to_fraction(start))
        head = total.with_args((low, end, body)) - found.main.substitute({k.name: end})
        slack = ZERO if found.grows else found.rest.substitute({k.name: end}) * num(_above(found.bound))
        span = Interval(Enclosures(outer.box)(head - slack).low, Enclosures(outer.box)(head + slack).high)
    outer.box[unknown.name] = outer.unknowns[unknown] = span
    return unknown


def _is_exact_from(outer: Expander, total: Term, found: Primitive) -> bool:
    """Whether the primitive is one over the whole range, and not only far out."""
    low, k, body = total.args
    first = low - 1 if total.op == "sum" else low
    change = (
        found.main - found.main.substitute({k.name: k - 1}) if total.op == "sum" else derivative(found.main, k.name)
    )
    is_defined = all(outer.knows(needed, ge(k, first)) for part in (found.main, change) for needed in conditions(part))
    return is_defined and Algebra(lambda relation: outer.knows(relation, ge(k, low))).is_zero(change - body)


def _above(bound: arb) -> Fraction:
    above = balls.exact(bound.upper())
    if above is None:
        raise Rejected("a bound is too large")
    return balls.to_fraction(above)
