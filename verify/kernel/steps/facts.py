"""The textbook facts that a step may use. Each gives a relation, and the relations that it needs."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from ...exact.algebra import Rejected, require
from ...exact.forms.constants import enclosure
from ...exact.forms.normal import Forms
from ...exact.forms.signs import POSITIVE
from ...logic.loose import (
    EXTREMES,
    HALF,
    HOLE,
    LINEAR,
    MATRIX,
    NOTHING,
    ONE,
    SCALAR,
    SYMMETRIC,
    VECTOR,
    ZERO,
    Expr,
    Relation,
    number,
    symbol,
    total,
)


class Conclusion(NamedTuple):
    holds: Relation
    needs: tuple[Relation, ...] = ()
    proviso: str = ""  # a condition that nothing checks


FACTS: dict[str, Callable[..., Conclusion]] = {}
NAMES: dict[str, str] = {}  # of those that a reader would want to be told of
_INFINITY = symbol(r"\infty")


def fact(name: str = "") -> Callable[[Callable[..., Conclusion]], Callable[..., Conclusion]]:
    def register(function: Callable[..., Conclusion]) -> Callable[..., Conclusion]:
        FACTS[function.__name__] = function
        NAMES.update({function.__name__: name} if name else {})
        return function

    return register


def at_most(low: Expr, high: Expr) -> Relation:
    return Relation(low, "le", high)


def size(body: Expr, kind: Expr = NOTHING) -> Expr:
    return Expr("abs", (body,)) if body.sort == SCALAR else Expr("norm", (body, kind))


def _is_a_norm(kind: Expr) -> bool:
    """‖·‖₀ and ‖·‖_{1/2} are none."""
    return all(part.value is None or part.value >= 1 for part in kind.walk()) and kind.op != "div"


def _order_of(kind: Expr) -> str:
    """What must be so of the p of ‖·‖_p."""
    return next((f"{name} ≥ 1" for name in sorted(kind.free) if name in ("p", "q", "r")), "")


@fact()
def sign(forms: Forms, expr: Expr) -> Conclusion:
    require(forms.signs(expr), "its sign is not evident")
    return Conclusion(Relation(ZERO, "lt" if forms.signs(expr) == POSITIVE else "le", expr))


@fact()
def product(_: Forms, first: Expr, second: Expr) -> Conclusion:
    require(first.sort == second.sort == SCALAR, "only numbers have a sign")
    return Conclusion(at_most(ZERO, first * second), (at_most(ZERO, first), at_most(ZERO, second)))


@fact()
def congruence(_: Forms, first: Expr, second: Expr) -> Conclusion:
    require((first.op, first.name, first.sort) == (second.op, second.name, second.sort), "the functions differ")
    pairs = [(n, a, b) for n, (a, b) in enumerate(zip(first.args, second.args, strict=True)) if a is not b]
    is_a_label = first.op in ("apply", "grad", *LINEAR, *EXTREMES)
    require(
        first.op != "raw" and first.name != "unread" and all(n or not is_a_label for n, _, _ in pairs),
        "only values can be equal",
    )
    return Conclusion(Relation(first, "eq", second), tuple(Relation(a, "eq", b) for _, a, b in pairs))


@fact("monotonicity")
def monotone(forms: Forms, low: Expr, high: Expr) -> Conclusion:
    require(low.op == high.op and low.sort == high.sort == SCALAR, "the functions differ")
    holds = at_most(low, high)
    if low.op in ("exp", "log", *EXTREMES):
        require(low.args[:-1] == high.args[:-1], "the ranges differ")
        return Conclusion(holds, (at_most(low.args[-1], high.args[-1]),))
    if low.op in ("least", "greatest"):
        return Conclusion(holds, tuple(at_most(a, b) for a, b in zip(low.args, high.args, strict=True)))
    require(low.op == "pow", "this function is not monotone")
    (a, exponent), (b, other) = low.args, high.args
    if a is b:
        return Conclusion(holds, (at_most(ONE, a), at_most(exponent, other)))
    require(exponent is other, "both base and exponent differ")
    if forms.signs(exponent):
        is_a_root = exponent.value is not None and exponent.value.denominator % 2 == 0
        return Conclusion(holds, (at_most(a, b), *([] if is_a_root else [at_most(ZERO, a)])))
    require(forms.signs(forms.normal(-exponent)), "the sign of the exponent is not evident")
    return Conclusion(holds, (at_most(b, a), at_most(ZERO, b)))  # b is not 0, as its inverse has a value


@fact("monotonicity")
def decaying(_: Forms, base: Expr, more: Expr, less: Expr) -> Conclusion:
    require(base.sort == SCALAR, "only numbers are ordered")
    return Conclusion(at_most(base**more, base**less), (at_most(ZERO, base), at_most(base, ONE), at_most(less, more)))


@fact("comparing squares")
def by_squares(_: Forms, low: Expr, high: Expr) -> Conclusion:
    require(low.sort == high.sort == SCALAR, "only numbers are ordered")
    return Conclusion(at_most(low, high), (at_most(ZERO, high), at_most(low**2, high**2)))


def _are_dual(first: Expr, second: Expr, sort: str) -> bool:
    names = {first.name, second.name}
    if sort != VECTOR:
        return names == {"F"} or (names == {"", "*"} and NOTHING in (first, second))
    return first is second is NOTHING or names in ({"1", r"\infty"}, {"primal", "*"})


@fact("the Cauchy–Schwarz or Hölder inequality")
def cauchy(_: Forms, first: Expr, second: Expr, power: Expr) -> Conclusion:
    """Of two norms."""
    require(first.op == second.op == "norm" and power.value in (1, 2), "it is about two norms")
    (u, kind), (v, other) = first.args, second.args
    require(_are_dual(kind, other, u.sort), "the norms are not dual")
    return Conclusion(at_most(Expr("abs", (Expr("dot", (u, v)),)) ** power, (first * second) ** power))


@fact()
def magnitude(_: Forms, value: Expr) -> Conclusion:
    require(value.sort == SCALAR, "only numbers are ordered")
    return Conclusion(at_most(value, size(value)))


@fact("the triangle inequality")
def triangle(_: Forms, kind: Expr, *parts: Expr) -> Conclusion:
    require(_is_a_norm(kind) and len({part.sort == SCALAR for part in parts}) == 1, "this is no norm")
    return Conclusion(
        at_most(size(total(*parts), kind), total(*(size(part, kind) for part in parts))), proviso=_order_of(kind)
    )


@fact("the operator norm")
def operator(_: Forms, matrix: Expr, operand: Expr, kind: Expr, power: Expr) -> Conclusion:
    require(
        matrix.sort in (MATRIX, SYMMETRIC) and operand.sort != SCALAR and power.value in (1, 2), "it needs a matrix"
    )
    require(kind is NOTHING or (kind.name == "F" and operand.sort != VECTOR), "the norms do not agree")
    return Conclusion(at_most(size(matrix * operand, kind) ** power, (size(matrix) * size(operand, kind)) ** power))


@fact("Jensen's inequality")
def jensen(forms: Forms, function: Expr, average: Expr) -> Conclusion:
    """`function` has a hole for its argument."""
    require(average.op in LINEAR and (average.op != "integral" or forms.signs.runs_upward(average)), "no average")
    is_squared = function.op == "pow" and function.args[1].value == 2
    base = function.args[0] if is_squared else function
    body = average.args[-1]
    if base.op == "norm" or base is HOLE:
        require(body.sort != SCALAR if base.op == "norm" else body.sort == SCALAR and is_squared, "the sorts differ")
    require(base is HOLE or base.args[base.op in EXTREMES] is HOLE, "the argument is not plain")
    others = base.free - {HOLE.name}
    require(others.isdisjoint(average.args[0].free), "the function moves with the average")
    outside, inside = (
        function.substitute({HOLE.name: average}),
        average.with_body(function.substitute({HOLE.name: body})),
    )
    if base is HOLE or (base.op == "norm" and _is_a_norm(base.args[1])) or base.op == "abs":
        proviso = _order_of(base.args[1]) if base.op == "norm" else ""
        return Conclusion(at_most(outside, average.with_body(ONE) * inside if is_squared else inside), proviso=proviso)
    require(not is_squared and body.sort == SCALAR, "this function is neither convex nor concave")
    if base.op in EXTREMES:
        return Conclusion(at_most(outside, inside) if base.op == "max" else at_most(inside, outside))
    mass = average.with_body(ONE)
    outside = mass * function.substitute({HOLE.name: Expr("div", (average, mass))})
    require(
        base.op in ("exp", "log") or (base.op == "pow" and base.args[1] is HALF), "it is neither convex nor concave"
    )
    return Conclusion(at_most(outside, inside) if base.op == "exp" else at_most(inside, outside))


@fact("1 + x ≤ eˣ")
def tangent(_: Forms, value: Expr) -> Conclusion:
    require(value.op in ("exp", "log") and value.sort == SCALAR, "it is about exp and log")
    return Conclusion(at_most(ONE + value.args[0], value) if value.op == "exp" else at_most(value, value.args[0] - ONE))


@fact("1 + x ≤ eˣ")
def compound(_: Forms, base: Expr, exponent: Expr) -> Conclusion:
    require(base.sort == SCALAR, "only numbers are ordered")
    bound = Expr("exp", (exponent * (base - ONE),))
    return Conclusion(at_most(base**exponent, bound), (at_most(ZERO, base), at_most(ZERO, exponent)))


@fact("√(a + b) ≤ √a + √b")
def roots(_: Forms, *parts: Expr) -> Conclusion:
    holds = at_most(total(*parts) ** Fraction(1, 2), total(*(part ** Fraction(1, 2) for part in parts)))
    return Conclusion(holds, tuple(at_most(ZERO, part) for part in parts))


@fact("the geometric sum")
def geometric(_: Forms, variable: Expr, low: Expr, high: Expr, ratio: Expr) -> Conclusion:
    """An endless one has a value only where its terms tend to 0."""
    require(
        variable.name not in ratio.free and ratio.sort == SCALAR and high is not NOTHING,
        "the ratio is not a constant number",
    )
    last = ZERO if high is _INFINITY else ratio ** (high + ONE)
    return Conclusion(
        Relation((ONE - ratio) * Expr("sum", (variable, low, high, ratio**variable)), "eq", ratio**low - last)
    )


@fact("the integral test")
def power_sum(_: Forms, variable: Expr, high: Expr, power: Expr) -> Conclusion:
    """Σ t^(−p) from 1, for p > 0. The bound with a logarithm has a value only if the sum has a term."""
    p, is_endless = power.value, high is _INFINITY
    if p is None or p <= 0 or high is NOTHING or (is_endless and p <= 1):
        raise Rejected("the terms do not fall like a power")
    bound = (
        high ** (1 - p) * number(1 / (1 - p))
        if p < 1
        else ONE + Expr("log", (high,))
        if p == 1
        else number(p / (p - 1))
    )
    return Conclusion(at_most(Expr("sum", (variable, ONE, high, variable**-p)), bound))


@fact("induction")
def unrolled(_: Forms, index: Expr, term: Expr, ratio: Expr, first: Expr, last: Expr) -> Conclusion:
    """From a_{j+1} ≤ ρ a_j, where j is a letter that nothing else speaks of. `last` is a count from `first`."""
    require(
        index.name.startswith("%") and index.name not in ratio.free | first.free | last.free, "the index is not new"
    )
    require(term.sort == ratio.sort == SCALAR, "only numbers are ordered")
    at_first, at_last, following = (term.substitute({index.name: each}) for each in (first, last, index + ONE))
    return Conclusion(
        at_most(at_last, ratio ** (last - first) * at_first), (at_most(ZERO, ratio), at_most(following, ratio * term))
    )


@fact("the definition of an extremum")
def averaged(_: Forms, extreme: Expr, series: Expr) -> Conclusion:
    require(extreme.op in EXTREMES and series.op == "sum" and series.args[-1] is extreme.args[-1], "the terms differ")
    require(extreme.args[0].args[:1] == series.args[:1], "the indices differ")
    scaled = series.with_body(ONE) * extreme
    holds = at_most(series, scaled) if extreme.op == "max" else at_most(scaled, series)
    return Conclusion(holds, proviso="the extremum and the sum have the same range")


@fact("the definition of an extremum")
def attained(_: Forms, extreme: Expr, point: Expr) -> Conclusion:
    if extreme.op in ("least", "greatest"):
        require(point in extreme.args, "this is none of the items")
        return Conclusion(at_most(point, extreme) if extreme.op == "greatest" else at_most(extreme, point))
    require(extreme.op in EXTREMES and extreme.args[0].name.split()[:2] in (["□"], ["□", r"\in"]), "no plain variable")
    label, body = extreme.args
    value = body.substitute({label.args[0].name: point})
    proviso = "" if label.name == "□" else "the point lies in the range of the extremum"
    return Conclusion(at_most(value, extreme) if extreme.op == "max" else at_most(extreme, value), proviso=proviso)


@fact("max(a + b) ≤ max a + max b")
def subadditive(_: Forms, label: Expr, *parts: Expr) -> Conclusion:
    return Conclusion(
        at_most(Expr("max", (label, total(*parts))), total(*(Expr("max", (label, part)) for part in parts)))
    )


@fact("the Cauchy–Schwarz or Hölder inequality")
def cauchy_of_terms(forms: Forms, average: Expr, first: Expr, second: Expr, power: Expr) -> Conclusion:
    """For a sum, a mean or an integral of products."""
    require(average.op in LINEAR and (average.op != "integral" or forms.signs.runs_upward(average)), "no average")
    require(first.sort == second.sort == SCALAR and power.value in (1, 2), "it is about numbers")
    a, b = (average.with_body(each**2) ** (power * HALF) for each in (first, second))
    return Conclusion(at_most(average.with_body(first * second) ** power, a * b))


@fact()
def split(_: Forms, series: Expr, middle: Expr) -> Conclusion:
    require(series.op == "sum" and series.args[2] is not NOTHING and middle is not _INFINITY, "it has no two ends")
    variable, low, high, body = series.args
    require(middle.sort == SCALAR and variable.name not in middle.free, "this is no index")
    halves = (series.with_args((variable, *ends, body)) for ends in ((low, middle), (middle + ONE, high)))
    proviso = "" if high is _INFINITY else "the sum is split at an index within its range"
    return Conclusion(Relation(series, "eq", total(*halves)), proviso=proviso)


@fact("computation")
def computed(_: Forms, value: Expr) -> Conclusion:
    require(enclosure(value) > 0, "it is not surely positive")
    proviso = " and ".join(sorted(value.free)).replace(r"\pi", "π")
    return Conclusion(Relation(ZERO, "lt", value), proviso=proviso and f"by {proviso} the usual constant is meant")
