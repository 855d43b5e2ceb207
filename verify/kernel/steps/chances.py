"""The textbook facts about chance that a step may use."""

from __future__ import annotations

import re

from ...exact.algebra import Rejected, require
from ...exact.forms.events import sides_of
from ...exact.forms.normal import Forms
from ...exact.forms.signs import INDICATOR, PROBABILITY, VARIANCE
from ...logic.loose import HOLE, NOTHING, ONE, SCALAR, VECTOR, ZERO, Expr, Relation, total
from .facts import Conclusion, at_most, fact, size

_EXISTS = re.compile(r"\\exists (?:\\in|\\le) [:,] (?=(?:[<>]|\\[lg]e)$)")
_PLAIN_RANGES = (["□"], ["□", r"\in"])


def _event(chance: Expr) -> tuple[Expr, str, Expr]:
    found = sides_of(chance.args[-1]) if chance.op == "apply" and chance.args[0].name == PROBABILITY else None
    if found is None:
        raise Rejected("this is not the probability that one number is below another")
    return found


@fact("Markov's inequality")
def markov(forms: Forms, chance: Expr, label: Expr, function: Expr) -> Conclusion:
    """φ(a) P(X ≥ a) ≤ E φ(X), where a is not random. With a hole for its argument, φ is x, x² or exp(λx)."""
    level, _, value = _event(chance)
    require(level.free | function.free <= forms.setting.fixed | {HOLE.name}, "the level may be random")
    require(label.op == "raw", "the mean is conditional")
    if function.op == "exp":
        rate, *rest = function.args[0].args or (HOLE,)
        is_linear = function.args[0].op == "mul" and rest == [HOLE] and HOLE.name not in rate.free
        require(is_linear and rate.sort == SCALAR, "the exponent is not linear")
        nonnegative = rate
    else:
        require(function in (HOLE, HOLE**2), "the function is not known to rise")
        nonnegative = value if function is HOLE else level
    at_the_level, at_the_value = (function.substitute({HOLE.name: each}) for each in (level, value))
    holds = at_most(at_the_level * chance, Expr("mean", (label, at_the_value)))
    return Conclusion(holds, (at_most(ZERO, nonnegative),))


@fact("the union bound")
def two_sided(_: Forms, chance: Expr) -> Conclusion:
    level, sign, value = _event(chance)
    require(value.op == "abs", "the event has one side")
    tails = (chance.with_body(Expr("tuple", (level, each), sign)) for each in (value.args[0], -value.args[0]))
    return Conclusion(at_most(chance, total(*tails)))


@fact("the union bound")
def union(_: Forms, chance: Expr, series: Expr) -> Conclusion:
    """Of "max_i X_i > a" or "∃ i ∈ S: A_i". Only the index and the range of `series` are taken."""
    require(chance.op == "apply" and chance.args[0].name == PROBABILITY and series.op == "sum", "no chance or no sum")
    event, index = chance.args[-1], series.args[0]
    if event.op == "tuple" and (opening := _EXISTS.match(event.name)):
        variable, own = event.args[1], Expr("tuple", event.args[3:], event.name[opening.end() :])
        require(event.args[0] is NOTHING, "something stands before the quantifier")
    else:
        level, sign, value = _event(chance)
        require(value.op == "max" and value.args[0].name.split()[:2] in _PLAIN_RANGES, "it is no maximum")
        variable, own = value.args[0].args[0], Expr("tuple", (level, value.args[1]), sign)
        require(sign == "<" or series.args[2] is not NOTHING, "a supremum need not be attained")
        require(variable.name not in level.free and series.args[2].name != r"\infty", "the level moves")
    require(variable is index and index.name not in chance.args[1].free, "the indices differ")
    holds = at_most(chance, series.with_body(chance.with_body(own)))
    return Conclusion(holds, proviso="the union and the sum have the same range, which is not random")


@fact("monotonicity")
def implied(_: Forms, first: Expr, second: Expr) -> Conclusion:
    (a, sign, b), (c, other, d) = _event(first), _event(second)
    require(first.args[:-1] == second.args[:-1] and (sign, other) != (r"\le", "<"), "the events are of two kinds")
    return Conclusion(at_most(first, second), (at_most(b - a, d - c),))


@fact()
def uncorrelated(_: Forms, mean: Expr, series: Expr) -> Conclusion:
    require(mean.op == "mean" and series.op == "sum" and series.sort in (SCALAR, VECTOR), "it is no mean, or no sum")
    require(series.args[0].name not in mean.args[0].free, "the mean moves with the index")
    whole, each = (mean.with_body(size(value) ** 2) for value in (series, series.args[-1]))
    return Conclusion(Relation(whole, "eq", series.with_body(each)), proviso="the terms of the sum are uncorrelated")


@fact()
def certain(_: Forms, chance: Expr) -> Conclusion:
    require(chance.op == "apply" and chance.args[0].name in (PROBABILITY, INDICATOR), "this is no probability")
    return Conclusion(at_most(chance, ONE))


@fact()
def variance(_: Forms, spread: Expr, label: Expr) -> Conclusion:
    is_plain = spread.op == "apply" and len(spread.args) == 2 and spread.args[1].sort == SCALAR and label.op == "raw"
    require(is_plain and spread.args[0].name == VARIANCE, "this is not the variance of a number")
    value = spread.args[1]
    return Conclusion(Relation(spread, "eq", Expr("mean", (label, value**2)) - Expr("mean", (label, value)) ** 2))
