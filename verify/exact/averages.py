"""The value of a mean or a probability: named laws by their formulas, and the rest over its outcomes."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, reduce
from typing import TYPE_CHECKING

import numpy as np

from ..logic.chance import FINITE_LAWS, GROUPS, LAWS, group_of, law_of
from ..logic.statement import Statement
from ..logic.terms import CONNECTIVES, ONE, RELATIONS, TRUE, TWO, ZERO, Term, add, in_other_words, mul, op
from .algebra import Algebra, Rejected, require
from .arithmetic import Array
from .boxed import UNDEFINED
from .calculus import derivative
from .distributions import Distribution, Statistics, is_polynomial
from .laws import OUTCOMES, TooMany, over_outcomes, repeated
from .means import Means

if TYPE_CHECKING:
    from .evaluator import Evaluator

_INFINITE = tuple(law for law in LAWS if law not in FINITE_LAWS)


@lru_cache(maxsize=64)
def _as_drawn(statement: Statement) -> Statistics:
    """With all the independence that an instance has."""
    world = statement.map(statement.expand)
    variables = {
        name: replace(v, flags=(GROUPS[0], *(flag for flag in v.flags if flag not in GROUPS)))
        for name, v in world.variables.items()
        if name in world.random_names and (group_of(v) or law_of(v))
    }
    return Statistics(replace(world, variables=world.variables | variables), _INFINITE)


def average(scope: Evaluator, term: Term) -> Array:
    if (outcomes := scope.values.get(OUTCOMES)) is not None:
        names = scope.statement.depends(term) & scope.values.keys()
        bound = {name: scope.values[name] for name in names if scope.values[name] is not outcomes.values.get(name)}
        if all(value.shape[-1] == 1 for value in bound.values()):  # it is the same at each outcome
            outer = reduce(lambda inner, name: inner.within(name, bound[name]), sorted(bound), outcomes.outer)
            return repeated(outer(term), outcomes.count)
    if (spelt := in_other_words(term)) is not None:
        return scope(spelt)
    try:
        return _average(scope, term.op, scope.statement.expand(term.args[0]))
    except (TooMany, Rejected) as error:
        scope.ar.limit_passed = str(error) or scope.ar.limit_passed
        return scope.ar.zeros(*map(scope.size, term.shape)) + scope.ar.missing(False)


def _average(scope: Evaluator, operation: str, body: Term) -> Array:
    ar, has_densities = scope.ar, bool(_as_drawn(scope.statement).draws(body))
    if operation == "mean" and not has_densities:
        return over_outcomes(scope, body, lambda inner: inner(body))
    if operation == "mean":
        value, needs = _integrated(scope.statement, body)
        return over_outcomes(scope, value, lambda inner: ar.where(inner.truth(needs), inner(value), ar.missing(False)))
    fails = operation == "violation"
    if has_densities:
        return over_outcomes(scope, body, lambda inner: _chance(inner, body, fails))
    return over_outcomes(scope, body, lambda inner: _counted(inner, body, ar.number(1), fails))


def _counted(scope: Evaluator, event: Term, chance: Array, fails: bool) -> Array:
    """The chance, where the event holds; or if it `fails`, where it does not."""
    ar, truth = scope.ar, scope.truth(event)
    value = ar.where(1 - truth if fails else truth, chance, ar.number(0))
    if np.isnan(truth).any() and not ar.rounds:
        # Where balls cannot tell, the chance may or may not count. A side with no value is another matter.
        sides = [scope(side) for part in _relations(event) for side in part.args]
        have_values = reduce(np.logical_and, (~np.isnan(ar.floats(side)) for side in sides), np.array([bool(sides)]))
        half = ar.div(chance, ar.number(2))
        value = np.where(np.isnan(truth) & have_values, ar.apply("widen", half, half), value)
        if event.op in RELATIONS:
            value = np.where((sides[0] == UNDEFINED) | (sides[1] == UNDEFINED), ar.missing(True), value)
    return value


def _relations(event: Term) -> list[Term]:
    """None at all, if the event has a quantifier."""
    parts = [_relations(arg) for arg in event.args] if event.op in CONNECTIVES else [[event] * (event.op in RELATIONS)]
    return [relation for part in parts for relation in part] if all(parts) else []


@lru_cache(maxsize=512)
def _integrated(statement: Statement, body: Term) -> tuple[Term, Term]:
    """The mean over the variables that have endlessly many values, and when it is that."""
    statistics = _as_drawn(statement)
    if (closed := statistics.mean(body, may_integrate=False)) is not None:
        return closed
    normal = Means(statistics.statement)(op("mean", body))
    # Splitting a mean is safe where each part has a closed form, and so is finite.
    parts = [part.args[0] for part in normal.walk() if part.op == "mean" and part not in set(body.walk())]
    with contextlib.suppress(Rejected):
        if body not in parts and all(_is_closed(statement, part) for part in parts):
            return normal, TRUE
    if (integral := statistics.mean(body, may_integrate=True)) is None:
        raise Rejected("a mean over named laws must depend on one sum or extreme of them, or be a polynomial")
    return integral


def _is_closed(statement: Statement, body: Term) -> bool:
    if not _as_drawn(statement).draws(body):
        return True
    return not any(part.op in ("int", "series") for part in _integrated(statement, body)[0].walk())


@lru_cache(maxsize=512)
def _in_one_number(statement: Statement, event: Term) -> tuple[Distribution, Term, Term, list[Term]]:
    """A law, its symbol, the event in that symbol, and all the values at which the event may start or stop."""
    by_gaps = event.rewrite(lambda t: t.with_args((t.args[0] - t.args[1], ZERO)) if t.op in RELATIONS else t)
    for law, value, rest in (found for each in (event, by_gaps) for found in _as_drawn(statement)(each)):
        with contextlib.suppress(Rejected):
            require(_relations(rest) and law.above, "")
            cuts = (cut for part in _relations(rest) for cut in _solutions(part.args[0] - part.args[1], ZERO, value))
            return law, value, rest, list(dict.fromkeys(cuts))
    raise Rejected("an event about named laws must bound one sum or extreme of them")


def _solutions(side: Term, level: Term, value: Term) -> Iterator[Term]:
    """Between these, the side is continuous and stays off the level or on it. Those with no value do not count."""
    moving = [arg for arg in side.args if value.name in arg.free]
    if side is value or not moving:
        yield from [level] * (side is value)
        return
    if len(moving) > 1:
        slope = Algebra().normal(derivative(side, value.name)) if is_polynomial(side, value) else value
        require(value.name not in slope.free, "")
        yield (level - side.substitute({value.name: ZERO})) / slope
        return
    (x,), rest = moving, [arg for arg in side.args if arg is not moving[0]]
    is_first, size = x is side.args[0], op("abs", level)
    levels = {
        "add": lambda: [level - add(*rest)],
        "neg": lambda: [-level],
        "mul": lambda: [level / mul(*rest)],
        "div": lambda: [level * rest[0]] if is_first else [rest[0] / level, ZERO],
        "abs": lambda: [level, -level],
        "sqrt": lambda: [level**2, ZERO],
        "exp": lambda: [op("log", level)],
        "log": lambda: [op("exp", level), ZERO],
        "max": lambda: [level],
        "min": lambda: [level],
        "pow": lambda: (
            [size ** (ONE / rest[0]), -(size ** (ONE / rest[0])), ZERO]
            if is_first
            else [op("log_base", level, rest[0])]
        ),
    }
    require(side.op in levels, "")
    for inner in levels[side.op]():
        yield from _solutions(x, inner, value)


def _chance(scope: Evaluator, event: Term, fails: bool) -> Array:
    """The sum of the chances of those stretches between the cuts on which the event holds."""
    ar, (law, value, rest, terms) = scope.ar, _in_one_number(scope.statement, event)
    assert law.above is not None
    if law.counts:
        terms = [cut for term in terms for cut in (op("ceil", term) - ONE / TWO, op("floor", term) + ONE / TWO)]
    cuts = [np.where(np.isnan(x) if ar.rounds else x == UNDEFINED, ar.number(0), x) for x in map(scope, (ZERO, *terms))]
    if law.counts:
        cuts = [ar.apply("floor", cut) + scope(ONE / TWO) for cut in cuts]
    for last in range(len(cuts) - 1, 0, -1):
        for i in range(last):
            cuts[i], cuts[i + 1] = ar.minimum(*cuts[i : i + 2]), ar.maximum(*cuts[i : i + 2])
    tails = [ar.number(1), *(scope.within(value.name, cut)(law.above(value)) for cut in cuts), ar.number(0)]
    ends = [cuts[0] - 1 - (0 if law.counts else ar.apply("abs", cuts[0])), *cuts]
    ends.append(cuts[-1] + 1 + ar.apply("abs", cuts[-1]))
    total = ar.number(0)
    for n in range(len(cuts) + 1):
        inside = ends[n] + scope(ONE / TWO) if law.counts else ar.div(ends[n] + ends[n + 1], ar.number(2))
        chance = tails[n] - tails[n + 1]
        counted = _counted(scope.within(value.name, inside), rest, chance, fails)
        total = total + np.where(ar.sign(chance) == 0, ar.number(0), counted)
    return ar.where(scope.truth(law.needs), total, ar.missing(False))
