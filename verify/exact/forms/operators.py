"""Sums, integrals, expectations and extrema in normal form. Each is taken to be finite, and so to be linear."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq

from ...logic.loose import BINDERS, NOTHING, ONE, ROW, Expr, number, stem, symbol, total, unused
from . import arrays
from . import polynomials as poly
from .polynomials import Monomial, Polynomial
from .signs import INDICATOR, PROBABILITY

if TYPE_CHECKING:
    from .normal import Forms

_MOST_PEELED = 4
_INFINITY = symbol(r"\infty")


def linear(forms: Forms, expr: Expr) -> Polynomial:
    if expr.op in BINDERS:
        variable, low, high, body = expr.args
        expr = expr.with_args((variable, *(end if end is NOTHING else forms.normal(end) for end in (low, high)), body))
    parts = []
    for (factors, word), coefficient in forms(expr.args[-1]).items():
        moving = tuple(pair for pair in factors if _moves(forms, expr, pair[0]))
        still = tuple(pair for pair in factors if pair not in moving)
        outside, inside = (word, ()) if not any(_moves(forms, expr, atom) for atom, _, _ in word) else ((), word)
        key = (expr.op, expr.args[:-1], (moving, inside))
        if (value := forms.averaged.get(key)) is None:
            value = forms.averaged[key] = _over(forms, expr, (moving, inside))
        parts.append((coefficient, forms.times(value, forms.of_powers(still, outside))))
    return poly.combined(parts)


def _moves(forms: Forms, operator: Expr, atom: Expr) -> bool:
    """Whether the operator may act on this atom."""
    below, fixed = operator.args[0], forms.setting.fixed
    if operator.op in BINDERS:
        return below.name in atom.free
    if operator.op == "mean" and atom.op == "mean" and atom.args[0] is below:
        return False
    if operator.op == "mean":
        return _is_random(forms, atom)
    if atom.name == "unread":
        return True
    is_named = not below.free.isdisjoint(map(stem, atom.free))
    if operator.op == "total" and below.args:
        return is_named
    if below.name.startswith(r"□ \in") and below.args[0].name in operator.args[-1].free:
        return is_named  # its variable is written out, as that of a sum is
    # What an extremum or a bare Σ ranges over may have no name, so only plain constants are safe from it.
    return is_named or not atom.free <= fixed or any(part.op == "sym" and part.args for part in atom.walk())


def _is_random(forms: Forms, expr: Expr) -> bool:
    if expr in forms.known or expr is NOTHING:
        return False
    if expr.op == "sym" or expr.op in BINDERS:
        return not expr.free <= forms.setting.fixed
    return expr.name == "unread" or any(_is_random(forms, arg) for arg in expr.args)


def _with_a_known_half(forms: Forms, mean: Expr, monomial: Monomial) -> Expr | None:
    """E⟨u, v⟩ is ⟨E u, v⟩ if v is not random, and E[E[u | F]] is E u."""
    factors = [*monomial[0], *((atom, power * (1 + is_turned)) for atom, is_turned, power in monomial[1])]
    (atom, power), *others = factors
    if others or power != 1:
        return None
    if atom.op == "dot":
        for u, v in (atom.args, atom.args[::-1]):
            if not _is_random(forms, v):
                return Expr("dot", (mean.with_body(u), v))
    # Given an event, or over a law of its own, the inner mean is of something else.
    is_a_tower = (
        atom.op == "mean" and (atom.args[0].op, atom.args[0].name) == ("tuple", "|") and atom.args[0].args[0] is NOTHING
    )
    is_a_tower = is_a_tower and atom.args[0].args[1].op == "sym" and atom.args[0].args[1].name[0] in "\\XYZxyzw"
    return mean.with_body(atom.args[1]) if is_a_tower and mean.args[0] is NOTHING else None


def _over(forms: Forms, operator: Expr, monomial: Monomial) -> Polynomial:
    body = poly.written(monomial)
    if body.sort == ROW:
        return arrays.transpose(_over(forms, operator, (monomial[0], poly.transposed(monomial[1]))))
    if operator.op == "mean":
        if body is ONE:
            return poly.constant(1)
        is_an_event = body.op == "apply" and body.args[0].name == INDICATOR and body.args[1] is NOTHING
        if is_an_event and operator.args[0].op == "raw":
            return forms(body.with_args((symbol(PROBABILITY), operator.args[0], body.args[2])))
        if outer := _sum_to_lift(forms, operator, monomial) or _with_a_known_half(forms, operator, monomial):
            return forms(outer)
    if operator.op not in BINDERS:
        return forms.atom(operator.with_body(body))
    closed = None
    if operator.op == "integral":
        closed = _closed_form(operator, monomial)
    elif body is ONE and operator.args[2] is NOTHING and operator.args[1].name == "□":
        closed = Expr("abs", operator.args[1].args)  # the size of a set
    elif all(_is_whole(forms(end)) for end in operator.args[1:3]):
        closed = _closed_form(operator, monomial) or _shifted(forms, operator, body)
    if closed is not None:
        return forms(closed)
    if operator.op == "sum" and (outer := _sum_to_lift(forms, operator, monomial)) is not None:
        return forms(outer)
    return _with_canonical_variable(forms, operator, body)


def _is_whole(end: Polynomial) -> bool:
    """√n and n/2 need not be, and a sum up to one of those is not counted."""
    powers = (pair for factors, _ in end for pair in factors)
    return all(c.q == 1 for c in end.values()) and all(
        power > 0 and power.denominator == 1 and atom.op != "log" for atom, power in powers
    )


def _sum_to_lift(forms: Forms, operator: Expr, monomial: Monomial) -> Expr | None:
    """With its sum outermost: sums stand outside expectations, and each other in the order of their ranges."""
    factors = [*monomial[0], *((atom, power) for atom, is_turned, power in monomial[1] if not is_turned)]
    sums = [atom for atom, power in factors if atom.op == "sum" and power == 1]
    if len(sums) != 1 or (monomial[1] and len(monomial[1]) > 1):
        return None
    variable, low, high, body = (inner := sums[0]).args
    ends = low.free | high.free
    if operator.op == "mean" and ("_" in low.name or not ends <= forms.setting.fixed | {_INFINITY.name}):
        return None  # its range may be random
    if operator.op == "sum":
        is_in_order = (operator.args[1].key, operator.args[2].key) <= (low.key, high.key)
        if is_in_order or operator.args[0].name in ends:
            return None
    index = unused(poly.written(monomial).free | operator.free | operator.args[0].free)
    rest = (
        tuple(pair for pair in monomial[0] if pair[0] is not inner),
        tuple(l for l in monomial[1] if l[0] is not inner),
    )
    summand = poly.written(rest) * body.substitute({variable.name: index})
    return Expr("sum", (index, low, high, operator.with_body(summand)))


def _closed_form(operator: Expr, monomial: Monomial) -> Expr | None:
    """Of a power of the variable, and of a geometric sum whose ratio is a number."""
    variable, low, high, _ = operator.args
    if monomial[1] or len(monomial[0]) > 1 or NOTHING in (low, high) or _INFINITY.name in low.free | high.free:
        return None
    atom, power = monomial[0][0] if monomial[0] else (variable, 0)
    if atom is variable and power in range(3 if operator.op == "sum" else 9):
        if operator.op == "integral":
            return (high ** (power + 1) - low ** (power + 1)) * number(power + 1) ** -1
        return _powers_up_to(high, int(power)) - _powers_up_to(low - ONE, int(power))
    is_geometric = atom.op == "pow" and atom.args[1] is variable and variable.name not in atom.args[0].free
    if operator.op == "sum" and is_geometric and atom.args[0].value is not None:
        ratio = atom.args[0] ** power
        return Expr("div", (ratio ** (high + ONE) - ratio**low, ratio - ONE))
    return None


def _powers_up_to(n: Expr, power: int) -> Expr:
    triangle = n * (n + ONE) * number(2) ** -1
    return (n, triangle, triangle * (number(2) * n + ONE) * number(3) ** -1)[power]


def _shifted(forms: Forms, operator: Expr, body: Expr) -> Expr | None:
    """A sum whose terms have no offset and whose ends no constant, beside the terms that make up for that."""
    variable, low, high, _ = operator.args

    def at(index: Expr) -> Expr:
        return body.substitute({variable.name: index})

    if not forms.setting.telescopes or high is NOTHING:
        return None
    length = poly.constant_of(forms(high - low + ONE))
    if length is not None:
        is_short = length.denominator == 1 and 0 <= length <= _MOST_PEELED
        return total(*(at(low + number(n)) for n in range(length.numerator))) if is_short else None
    offsets = [
        offset
        for part in body.walk()
        for index in (part.args if part.op == "sym" else ())
        if (offset := poly.constant_of(forms(index - variable))) is not None
    ]
    if offsets and (offset := min(offsets)) and offset.denominator == 1:
        shift, index = number(offset), unused(body.free)  # a new letter, which no definition speaks of
        return Expr("sum", (index, low + shift, high + shift, at(index - shift)))
    if not offsets and any(power < 0 for m in forms(body) for _, power in m[0]):
        return None  # a term that is added may have no value
    start, end = (_whole_part(forms, each) for each in (low, high))
    if end and _INFINITY.name not in high.free:
        if end > 0:
            return Expr("sum", (variable, low, high - ONE, body)) + at(high)
        return Expr("sum", (variable, low, high + ONE, body)) - at(high + ONE)
    if start is not None and start != 1:
        if start < 1:
            return Expr("sum", (variable, low + ONE, high, body)) + at(low)
        return Expr("sum", (variable, low - ONE, high, body)) - at(low - ONE)
    return None


def _whole_part(forms: Forms, end: Expr) -> int | None:
    value = forms(end).get(poly.UNIT, fmpq())
    return int(value.p) if value.q == 1 and abs(value) <= _MOST_PEELED else None


def _with_canonical_variable(forms: Forms, operator: Expr, body: Expr) -> Polynomial:
    """Named by how deeply other variables are bound within it, so that none is captured."""
    variable, low, high, _ = operator.args
    forms.charge(body.size // 2)
    name = f"#{_height(body)}"
    while name in body.free - {variable.name}:
        name += "'"
    renamed = forms(body.substitute({variable.name: symbol(name)}))
    return poly.combined(
        (c, forms.atom(operator.with_args((symbol(name), low, high, poly.written(m))))) for m, c in renamed.items()
    )


def _height(expr: Expr) -> int:
    return max(map(_height, expr.args), default=0) + (expr.op in BINDERS)


def extreme(forms: Forms, expr: Expr) -> Polynomial:
    """Constants come out of it, and so do positive factors. A negative one turns max into min."""
    value = forms(expr.args[-1])
    moving = {m: c for m, c in value.items() if m[1] or any(_moves(forms, expr, atom) for atom, _ in m[0])}
    if not moving:
        return value
    common = tuple(p for p in poly.common_powers(moving) if not _moves(forms, expr, p[0]) and forms.signs.of_power(*p))
    rest = forms.times(forms.of_powers(poly.inverse(common)), moving)
    lead = poly.leading(rest)
    op = expr.op if lead > 0 else {"min": "max", "max": "min"}[expr.op]
    atom = Expr(op, (expr.args[0], poly.expression(poly.scaled(rest, 1 / lead))))
    return poly.combined([(lead, forms.times(forms.of_powers(common), forms.atom(atom))), (1, value), (-1, moving)])
