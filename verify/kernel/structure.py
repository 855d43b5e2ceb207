"""Rules about quantifiers, sequences, sums and vectors. They lead to goals about numbers alone."""

from __future__ import annotations

import itertools
from dataclasses import replace

from ..exact.algebra import Rejected, require
from ..exact.arithmetic import OutOfWork
from ..exact.evaluator import Evaluator
from ..exact.rigorous import Exact
from ..logic.indices import constant
from ..logic.quantifiers import every, guard_and_body, is_endless, opened
from ..logic.terms import INFINITY, ONE, OVER_INDICES, TRUE, ZERO, Term, add, eq, ge, gt, le, lt, mul, op
from ..logic.types import INTEGER
from ..logic.vectors import sides_of
from .abstraction import abstracted
from .goals import Goal
from .rules import general_rule, totally

_MOST_WORK = 2e7
_OVER_COORDINATES = {"total": "sum", "largest": "greatest", "smallest": "least"}


def _rewritten(goal: Goal, old: Term, new: Term) -> Goal:
    """Sound if `new` has the value of `old` wherever that has one."""
    given = (term.replace(old, new) for term in goal.given)
    return replace(goal, given=()).assuming(*given).showing(goal.shows.replace(old, new))


def _in_range(goal: Goal, binder: Term, index: Term) -> list[Goal]:
    require(index.is_integer, "an index must be an integer")
    return totally(goal, ge(index, binder.args[0]), le(index, binder.args[1]))


@general_rule
def arbitrary(goal: Goal) -> list[Goal]:
    """What holds of an arbitrary index or point holds of all."""
    require(goal.shows.op in ("every", "forall"), "the goal is not about every index or point")
    guard, body = opened(goal.shows, goal.new_symbol("any", goal.shows.bound.type))
    return [goal.assuming(guard).showing(body)]


@general_rule
def invariant(goal: Goal) -> list[Goal]:
    """Induction: it holds at the first index, and is kept by each step. Each hypothesis stays at hand."""
    claim = goal.shows
    require(claim.op == "every" and guard_and_body(claim)[0] is TRUE, "the goal is not about a range of indices")
    low, high, _ = claim.args
    require(low.is_integer, "the first index must be an integer")
    m = goal.new_symbol("step", INTEGER)

    def within(index: Term) -> Term:
        return TRUE if high is INFINITY else le(index, high)

    # The conclusion is defined, and so is each of its instances.
    base = goal.assuming(within(low)).showing(claim.body_at(low))
    step = goal.assuming(ge(m, low), within(m + 1), claim.body_at(m)).showing(claim.body_at(m + 1))
    return [base, step]


@general_rule
def ranges(goal: Goal, cut: Term) -> list[Goal]:
    """The indices up to `cut`, and those after it."""
    claim = goal.shows
    require(claim.op == "every" and cut.is_integer, "the goal is not about a range of indices")
    low, high, body = claim.args
    halves = (claim.with_args((low, cut, body)), claim.with_args((cut + 1, high, body)))
    inside = [ge(cut + 1, low)] + ([] if high is INFINITY else [le(cut, high)])
    return [*totally(goal, *inside), *map(goal.showing, halves)]


@general_rule
def instance(goal: Goal, position: int, *values: Term) -> list[Goal]:
    """A hypothesis about every index or point, at these."""
    fact, goals = goal.given[position], []
    for value in values:
        require(fact.op in ("every", "forall"), "the hypothesis is not about every index or point")
        fits = value.is_integer if fact.op == "every" else value.type.has_entries and value.shape == fact.bound.shape
        require(fits, "the value has the wrong type")
        guard, fact = opened(fact, value)
        goals += goal.domain(value) + (totally(goal, guard) if guard is not TRUE else [])
    return [*goals, goal.assuming(fact)]


@general_rule
def unfold(goal: Goal, term: Term) -> list[Goal]:
    """A term of a recurrence is its starting value, or its step."""
    world = goal.world
    if world is None or term.op != "at" or term.name not in world.sequences or not term.args[0].is_integer:
        raise Rejected("this is no term of a recurrence")
    recurrence, (index,) = world.sequences[term.name], term.args
    if (position := constant(index)) is not None and position in recurrence.initial:
        value, goals = recurrence.initial[position], []
    else:
        first_step = world.first_step(term.name)
        value, goals = recurrence.step_at(index), totally(goal, ge(index, first_step))
    return [*goals, *goal.domain(value), _rewritten(goal, term, value)]


@general_rule
def peel(goal: Goal, term: Term, end: str) -> list[Goal]:
    """Take the "first" or the "last" term off a sum, product or extreme; or say that it has "one", or "none"."""
    require(term.op in OVER_INDICES and all(limit.is_integer for limit in term.args[:2]), "this has no terms")
    low, high, body = term.args
    is_extreme = term.op in ("least", "greatest")
    if end == "one":
        return [*totally(goal, eq(low, high)), _rewritten(goal, term, term.body_at(low))]
    if end == "none":
        require(term.op == "sum" or (term.op == "product" and not term.shape), "an empty range has no such value")
        neutral = op("zeros", *term.shape) if term.shape else ONE if term.op == "product" else ZERO
        return [*totally(goal, lt(high, low)), _rewritten(goal, term, neutral)]
    require(end in ("first", "last"), "a range has no such end")
    rest, index = ((low + 1, high), low) if end == "first" else ((low, high - 1), high)
    join = {"sum": "add", "product": "mul", "least": "min", "greatest": "max"}[term.op]
    value = op(join, term.with_args((*rest, body)), term.body_at(index))
    return [*totally(goal, (lt if is_extreme else le)(low, high)), _rewritten(goal, term, value)]


@general_rule
def rewrite(goal: Goal, position: int) -> list[Goal]:
    """Put the right side of an equation for its left."""
    sides = sides_of(goal.given[position])
    if sides is None:
        raise Rejected("the hypothesis is no equation")
    return [_rewritten(goal, *sides).assuming(goal.given[position])]


@general_rule
def member(goal: Goal, term: Term, index: Term) -> list[Goal]:
    """Each term is at least the least, at most the greatest, and at most a sum of terms that are not negative."""
    require(term.op in ("least", "greatest", "sum") and not term.shape, "this bounds no term")
    low, high, body = term.args
    goals = goal.domain(term) + _in_range(goal, term, index)
    if term.op == "sum":
        goals += totally(goal, every(term.bound, low, high, ge(body, 0)))
    return [*goals, goal.assuming((ge if term.op == "least" else le)(term.body_at(index), term))]


@general_rule
def attained(goal: Goal, term: Term) -> list[Goal]:
    """The least or the greatest of finitely many terms is one of them."""
    require(term.op in ("least", "greatest"), "this is no extreme")
    index = goal.new_symbol("best", INTEGER, term)
    known = (ge(index, term.args[0]), le(index, term.args[1]), eq(term, term.body_at(index)))
    return [*goal.domain(term), goal.assuming(*known)]


@general_rule
def telescope(goal: Goal, potential: Term, strict: bool, *weighted: Term) -> list[Goal]:
    """If w₁u(i) + w₂v(i) + … ≥ F(i + 1) − F(i) at each index, then w₁Σu + w₂Σv + … ≥ F(last + 1) − F(first).

    `potential` is written as the sum of F over that range, and `weighted` lists w₁, Σu, w₂, Σv and so on.
    """
    weights, sums = weighted[::2], weighted[1::2]
    same_range = all(s.op == "sum" and not s.shape and s.args[:2] == potential.args[:2] for s in (potential, *sums))
    require(same_range and len(weights) == len(sums), "these are no sums over one range")
    low, high, _ = potential.args
    require(low.is_integer and high.is_integer, "the limits of a sum must be integers")
    i, above = goal.new_symbol("each", INTEGER, potential, *weighted), gt if strict else ge
    terms = add(*(mul(weight, total.body_at(i)) for weight, total in zip(weights, sums, strict=True)))
    each = above(terms, potential.body_at(i + 1) - potential.body_at(i))
    summed = above(add(*map(mul, weights, sums)), potential.body_at(high + 1) - potential.body_at(low))
    return [
        *totally(goal, ge(high, low if strict else low - 1)),
        *totally(goal.assuming(ge(i, low), le(i, high)), each),
        *goal.domain(summed),
        goal.assuming(summed),
    ]


@general_rule
def termwise(goal: Goal, strict: bool, *weighted: Term) -> list[Goal]:
    """Sums compare as their terms do."""
    return telescope(goal, weighted[1].with_args((*weighted[1].args[:2], ZERO)), strict, *weighted)


@general_rule
def gram(goal: Goal, *vectors: Term) -> list[Goal]:
    """The matrix of inner products is positive semidefinite, and so its determinant is not negative."""
    require(0 < len(vectors) <= 4, "this takes one to four vectors")
    terms = []
    for order in itertools.permutations(range(len(vectors))):
        product = mul(*(op("dot", u, vectors[j]) for u, j in zip(vectors, order, strict=True)))
        terms.append(-product if sum(a > b for a, b in itertools.combinations(order, 2)) % 2 else product)
    return [*(part for vector in vectors for part in goal.domain(vector)), goal.assuming(ge(add(*terms), 0))]


@general_rule
def triangle(goal: Goal, u: Term, v: Term) -> list[Goal]:
    """‖u‖ ≤ ‖v‖ + ‖u − v‖. It follows from the Gram matrix of u and v, by algebra that z3 is slow at."""
    require(u.type.is_vector and u.type == v.type, "this takes two vectors of one size")
    fact = le(op("norm", u), op("norm", v) + op("norm", u - v))
    return [*goal.domain(u), *goal.domain(v), goal.assuming(fact)]


@general_rule
def coordinates(goal: Goal, term: Term) -> list[Goal]:
    """A norm, an inner product, a total or an extreme of a vector, by its definition."""
    require(term.op in ("norm", "norm1", "dot", *_OVER_COORDINATES) and not term.shape, "this has no coordinates")
    i = goal.new_symbol("coordinate", INTEGER, term)
    x, y = (_entry(vector, i) for vector in (term.args[0], term.args[-1]))
    body = {"norm": x**2, "norm1": op("abs", x), "dot": x * y}.get(term.op, x)
    value = Term(_OVER_COORDINATES.get(term.op, "sum"), (ONE, term.args[0].shape[0], body), i.name)
    if term.op != "norm":
        return [_rewritten(goal, term, value)]
    return [_rewritten(_rewritten(goal, term**2, value), term, op("sqrt", value))]


def _entry(vector: Term, index: Term) -> Term:
    if not vector.shape:
        return vector
    if vector.op in ("zeros", "ones"):
        return ZERO if vector.op == "zeros" else ONE
    if vector.operator.entrywise:
        return vector.with_args(tuple(_entry(arg, index) for arg in vector.args))
    return op("entry", vector, index)


@general_rule
def compute(goal: Goal) -> list[Goal]:
    """A relation with no variable in it, by exact arithmetic."""
    world = goal.world
    if world is None or world.depends(goal.shows) - set(world.sequences) or is_endless(goal.shows):
        raise Rejected("this cannot be computed")
    ar = Exact(512)
    ar.limit = _MOST_WORK
    try:
        with ar.active():
            truth = Evaluator(world, ar, {}).truth(goal.shows)
    except OutOfWork:
        truth = None
    require(truth is not None and not ar.estimated and bool((truth == 1).all()), "it was not computed to be true")
    return []


@general_rule
def abstract(goal: Goal) -> list[Goal]:
    """Forget what the terms of sequences, the sums and the inner products are: they are some numbers."""
    return [abstracted(goal)[0]]
