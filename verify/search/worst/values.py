"""Whether numbers meet a claim's hypotheses, and simple ones that do."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Mapping
from fractions import Fraction

from ...exact.algebra import Rejected
from ...kernel.methods.hypotheses import pure_hypotheses
from ...kernel.methods.timeline import Timeline
from ...logic.classes import constraints
from ...logic.statement import Statement
from ...logic.terms import Term, upward
from ..horizon import InFloats, counts_of

_REALS = tuple(map(Fraction, ("1", "1/2", "1/10", "2", "10", "1/100", "0")))
_MODULI = tuple(map(Fraction, ("1/10", "1/2", "1", "1/100")))  # with μ = L, a class has one member
_INTEGERS = tuple(map(Fraction, (3, 10, 2, 1)))
_MOST_TRIES = 500


def conditions_of(world: Statement) -> list[Term]:
    """What the claim and its classes ask of the numbers."""
    of_classes = [relation for variable in world.variables.values() for relation in constraints(variable)]
    return [*pure_hypotheses(world.hypotheses, Timeline(world, {}).is_pure), *of_classes]


def checked(world: Statement, values: Mapping[str, Fraction]) -> dict[Term, bool]:
    """Whether each condition holds. One that floats cannot decide, such as one about every index, is left out."""
    numbers, found = InFloats(Timeline(world, counts_of(world, values)), values), {}
    for condition in conditions_of(world):
        with contextlib.suppress(Rejected):
            found[condition] = _holds(numbers, numbers.timeline.local(condition))
    return found


def _holds(numbers: InFloats, condition: Term) -> bool:
    relation = upward(condition)
    if relation.op not in ("le", "lt", "eq"):
        return numbers.knows(condition)
    low, high = map(numbers, relation.args)
    if abs(high - low) <= 1e-13 * abs(high):  # as for γ = 2/(μ + L), whose two sides are rounded apart
        return relation.op != "lt"
    return low < high and relation.op != "eq"


def simple_values(world: Statement, names: list[str]) -> Iterator[dict[str, Fraction]]:
    """The simplest first. They need not meet the hypotheses."""
    keys = ("strongly_convex", "strongly_monotone")
    moduli = {"mu"}.union(*(v.parameters[k].free for v in world.variables.values() for k in keys if k in v.parameters))
    choices = [_INTEGERS if world.variables[n].kind != "real" else _MODULI if n in moduli else _REALS for n in names]
    by_total = (
        changes
        for total in range(sum(map(len, choices)) + 1)
        for changes in itertools.combinations_with_replacement(range(len(names))[::-1], total)
    )
    for changes in itertools.islice(by_total, _MOST_TRIES):
        ranks = [changes.count(place) for place in range(len(names))]
        if all(rank < len(options) for rank, options in zip(ranks, choices, strict=True)):
            yield {name: options[rank] for name, options, rank in zip(names, choices, ranks, strict=True)}
