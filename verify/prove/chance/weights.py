"""Sums over the entries of probability vectors: a bound on each term, plus multiples of Σp = 1."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from fractions import Fraction

from ...exact.algebra import Algebra, Rejected
from ...exact.calculus import derivative
from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...logic.indices import canonical
from ...logic.terms import ONE, TWO, ZERO, Term, add, num, op, sym, upward
from ...logic.types import INTEGER
from .. import facts
from .steps import LAST_WORK, Steps
from .terms import world_of

_SHARES = [num(Fraction(*pair)) for pair in ((1, 1), (0, 1), (1, 2), (1, 3), (2, 3))]
_X = sym("#entry")


def by_weights(steps: Steps, goal: Goal) -> Proof | None:
    world, script = world_of(goal), steps.script(goal)
    vectors = [world.symbol(n) for n, v in world.variables.items() if "simplex" in v.flags and n in goal.shows.free]
    if not 0 < len(vectors) <= 2 or upward(goal.shows).op != "le" or len({vector.shape for vector in vectors}) > 1:
        return None
    for term in facts.terms_of(script)[::-1]:
        if term.op in ("total", "norm1", "norm", "dot"):
            script.apply("coordinates", term)
    facts.sign_sums(script, eager=False, in_hypotheses=False)
    i, size = goal.new_symbol("i", INTEGER), vectors[0].shape[0]
    entries = [op("entry", vector, i) for vector in vectors]
    totals = [canonical(Term("sum", (ONE, size, body), i.name)) for body in (*entries, ONE)]
    weighted, rest = _to_first_order(script.goal.gap)
    each = add(*(weight * total.body_at(i) for weight, total in weighted))
    for multiples in dict.fromkeys(_multiples(each, entries, rest, size)):
        attempt = script.copy()
        potential = totals[-1].with_args((ONE, size, -(multiples[-1] * totals[-1].bound)))
        flat = [term for pair in (*weighted, *zip(multiples[:-1], totals, strict=False)) for term in pair]
        if attempt.apply("telescope", potential, False, *flat, by=lambda part: _one_term(steps, part)):
            for total in totals[:-1]:
                attempt.apply("rewrite", attempt.goal.given.index(op("eq", total, ONE)))
            if proof := steps.combine(attempt.goal):
                return attempt.close(proof)
    return None


def _to_first_order(gap: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """Each sum with the slope of the gap in it, and what is left of the gap."""
    names: dict[Term, Term] = {}

    def named(term: Term) -> Term:
        if term.op == "sum":
            return names.setdefault(term, sym(f"#sum{len(names)}"))
        return term.with_args(tuple(map(named, term.args))) if term.operator.scalar else term

    gap, algebra = named(gap), Algebra()
    meanings = {symbol.name: term for term, symbol in names.items()}
    slopes = {symbol: algebra.normal(derivative(gap, symbol.name)) for symbol in names.values()}
    rest = algebra.normal(gap - add(*(slope * symbol for symbol, slope in slopes.items())))
    return [(slope.substitute(meanings), meanings[x.name]) for x, slope in slopes.items()], rest.substitute(meanings)


def _multiples(each: Term, entries: list[Term], rest: Term, size: Term) -> Iterator[tuple[Term, ...]]:
    """Of each vector's entry, and then of 1. Summed over the entries they come to the `rest`."""
    algebra, curve, slopes = Algebra(), each.replace(entries[0], _X), list[Term]()
    contact = entries[1] if len(entries) > 1 else ONE / size
    with contextlib.suppress(Rejected):  # the tangent where the vectors are equal, or the one vector is uniform
        slope = algebra.normal(derivative(curve, _X.name).substitute({_X.name: contact}))
        slopes += [slope] * (not slope.free & entries[0].args[1].free)
    if len(entries) == 1:
        yield from ((-slope, (rest + slope) / size) for slope in (-rest, *slopes))
        return
    for slope, share in itertools.product((*slopes, ZERO, ONE, -ONE), _SHARES):
        yield algebra.normal(share * rest - slope), algebra.normal((ONE - share) * rest + slope), ZERO


def _one_term(steps: Steps, goal: Goal) -> Proof | None:
    if upward(goal.shows).op != "le" or goal.shows.size < 20:
        return steps.side(goal)
    script = steps.script(goal)
    facts.saturate(script, eager=False)
    return script.close(steps.combine(script.goal, *_completed_square(script.goal), work=LAST_WORK))


def _completed_square(goal: Goal) -> Iterator[tuple[Term, ...]]:
    """Of a sum in which the gap is quadratic."""
    for total in (term for term in goal.shows.walk() if term.op == "sum"):
        with contextlib.suppress(Rejected):
            slope = Algebra().normal(derivative(goal.gap.replace(total, _X), _X.name))
            bend = Algebra().normal(derivative(slope, _X.name))
            if bend is not ZERO and _X.name not in bend.free:
                yield ONE / (TWO * bend), slope.substitute({_X.name: total}) ** 2
                return
