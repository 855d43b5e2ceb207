"""The rules of proof. Each takes a goal to the goals that together imply it, or raises `Rejected`.

Here are those of logic and those about numbers. `structure` has the others.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq

from ..exact.algebra import Rejected, require
from ..exact.balls import from_fraction
from ..exact.calculus import continuity, derivative
from ..exact.intervals import Box, Enclosures, Interval, less
from ..logic.records import LEVELS
from ..logic.terms import (
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    add,
    conjuncts,
    mul,
    negation,
    num,
    op,
    rational,
    read_rational,
    sym,
    upward,
)
from ..logic.types import INTEGER, REAL, TRUTH, ClaimError
from .goals import Goal, implied
from .signs import Signs, algebra_for

Rule = Callable[..., list[Goal]]
RULES: dict[str, Rule] = {}
_GENERAL: set[str] = set()
Z3_LIMIT = 20_000_000


def rule(function: Rule) -> Rule:
    """A rule for goals about numbers alone."""
    RULES[function.__name__] = function
    return function


def general_rule(function: Rule) -> Rule:
    _GENERAL.add(function.__name__)
    return rule(function)


def totally(goal: Goal, *relations: Term) -> list[Goal]:
    """Goals for each relation to be defined and true."""
    return [part for relation in relations for part in goal.showing(relation).total()]


@rule
def signs(goal: Goal) -> list[Goal]:
    require(Signs(goal).knows(goal.shows), "the sign does not follow at once")
    return []


@rule
def z3(goal: Goal, level: int, whole: bool) -> list[Goal]:
    from . import smt  # z3 loads only when a proof needs it

    require(level in LEVELS and smt.proves(goal, level, whole, Z3_LIMIT), "z3 does not prove it")
    return []


def settles(goal: Goal, box: Box) -> bool:
    """Whether the goal is plain on this box: the conclusion holds on it, or a hypothesis fails."""
    if any(less(high, low) for low, high in box.values()):
        return True
    enclose = Enclosures(box)
    if enclose.truth(goal.shows) is True or any(enclose.truth(h) is False for h in goal.given):
        return True
    return upward(goal.shows).op in ("le", "lt") and _by_mean_value(goal, enclose)


@lru_cache(maxsize=64)
def _slopes(gap: Term) -> tuple[dict[str, Term], list[Term]] | None:
    """The partial derivatives, and the conditions under which they and the gap are defined."""
    try:
        slopes = {name: derivative(gap, name) for name in sorted(gap.free)}
        needs = Goal((), TRUE).domain(add(gap, *slopes.values()))
    except Rejected:
        return None
    return None if any(need.given for need in needs) else (slopes, [need.shows for need in needs])


def _by_mean_value(goal: Goal, enclose: Enclosures) -> bool:
    """gap(centre) + slopes × offsets. Near a tight point, its error shrinks with the square of the width."""
    box, found = enclose.box, _slopes(goal.gap)
    if found is None or any(type(end) is float for name in found[0] for end in box[name]):
        return False
    slopes, needs = found
    if not all(map(enclose.truth, needs)):
        return False
    centre = {name: (box[name].low + box[name].high) / 2 for name in slopes}
    pieces = {"value": Enclosures({name: Interval(x, x) for name, x in centre.items()})(goal.gap)}
    for name, slope in slopes.items():
        pieces[f"slope {name}"] = enclose(slope)
        pieces[f"offset {name}"] = Interval(*(end - centre[name] for end in box[name]))
    form = add(sym("value"), *(sym(f"slope {name}") * sym(f"offset {name}") for name in slopes))
    return Enclosures(pieces).truth(goal.signed(form).shows) is True


def halves(goal: Goal, box: Box, name: str, cut: fmpq) -> tuple[Box, Box]:
    low, high = box[name]
    left, right = (fmpq(cut.floor()), fmpq(cut.floor() + 1)) if name in goal.integers else (cut, cut)
    return {**box, name: Interval(low, left)}, {**box, name: Interval(right, high)}


@rule
def boxes(goal: Goal, cuts: list[str]) -> list[Goal]:
    """A binary subdivision in preorder: "x 1/2" cuts the current box, and "" says that it is settled."""
    pending: list[Box] = [goal.box]
    for cut in cuts:
        require(bool(pending), "there are more boxes than the cuts make")
        box = pending.pop()
        if cut:
            name, _, text = cut.rpartition(" ")
            value = read_rational(text)
            pending += halves(goal, box, name, from_fraction(value))[::-1]
        else:
            require(settles(goal, box), "a box is not settled")
    require(not pending, "the boxes do not cover the domain")
    return []


@general_rule
def parts(goal: Goal) -> list[Goal]:
    """Each link of a chain; both directions of an equality."""
    if goal.shows.op == "eq":
        return [goal.showing(op(sense, *goal.shows.args)) for sense in ("le", "ge")]
    require(goal.shows.op == "and", "the goal has one part")
    return [goal.showing(part) for part in goal.shows.args]


@general_rule
def side(goal: Goal, which: int) -> list[Goal]:
    """One alternative of an `or`; one direction of ≠."""
    if goal.shows.op == "ne":
        return [goal.showing(op("gt" if which else "lt", *goal.shows.args))]
    require(goal.shows.op == "or", "the goal has no alternatives")
    return [goal.showing(goal.shows.args[which])]


@rule
def normalize(goal: Goal, hypotheses: bool) -> list[Goal]:
    require(goal.shows.op in RELATIONS, "the goal is not a relation")
    algebra, relation = algebra_for(goal), upward(goal.shows)
    gap = algebra.normal(relation.args[1] - relation.args[0])
    shows = op({"le": "ge", "lt": "gt"}.get(relation.op, relation.op), gap, ZERO)
    given = [
        h.with_args(tuple(map(algebra.normal, h.args))) if hypotheses and h.op in RELATIONS else h for h in goal.given
    ]
    return [Goal(tuple(dict.fromkeys(given)), shows)]


@general_rule
def keep(goal: Goal, positions: list[int]) -> list[Goal]:
    return [replace(goal, given=tuple(goal.given[n] for n in positions))]


@general_rule
def have(goal: Goal, relation: Term) -> list[Goal]:
    return [*totally(goal, relation), goal.assuming(relation)]


@general_rule
def split(goal: Goal, relation: Term) -> list[Goal]:
    return [*goal.domain(relation), goal.assuming(relation), goal.assuming(negation(relation))]


@rule
def factors(goal: Goal, *terms: Term) -> list[Goal]:
    """The gap is a product of terms, none of them negative."""
    require(algebra_for(goal).is_zero(goal.gap - mul(*terms)), "the product is not the gap")
    goal = _with_domain(goal)
    return [part for term in terms for part in goal.signed(term).total()]


@rule
def summands(goal: Goal, first: Term, *rest: Term) -> list[Goal]:
    """The gap is a sum of terms, none of them negative. In a strict goal, the first is positive."""
    require(algebra_for(goal).is_zero(goal.gap - add(first, *rest)), "the sum is not the gap")
    goal = _with_domain(goal)
    return [*goal.signed(first).total(), *(part for term in rest for part in goal.signed(term, False).total())]


def _with_domain(goal: Goal) -> Goal:
    """Keep what the old conclusion's being defined says, for when it gives way to another."""
    known = Signs(goal)
    return goal.assuming(*(need for need in implied(goal.shows) if not known.knows(need)))


@rule
def logarithms(goal: Goal, low: Term, high: Term) -> list[Goal]:
    require(algebra_for(goal).is_zero(goal.gap - (high - low)), "the difference is not the gap")
    positive = op("gt", low, ZERO), op("gt", high, ZERO)
    return [*totally(goal, *positive), goal.assuming(*positive).signed(op("log", high) - op("log", low))]


@rule
def equals(goal: Goal, variable: Term, value: Term) -> list[Goal]:
    require(variable.op == "sym" and variable.name not in value.free, "this does not remove a variable")
    return [*totally(goal, op("eq", variable, value)), goal.substitute(variable.name, value)]


@rule
def substitute(goal: Goal, old: Term, new: Term, forward: Term, back: Term, known: Term) -> list[Goal]:
    """Put new = forward(old), where old = back(new) and `known` holds of new."""
    require(old.op == new.op == "sym" and new.type == REAL, "this is no change of a variable")
    require(new.name not in goal.names | forward.free, "the name is taken")
    require(old.name not in back.free | known.free, "the old variable must go")
    require(not any(part.name for t in (goal.shows, *goal.given) for part in t.walk() if part.args), "it has a sum")

    def changed(term: Term) -> Term:
        return term.replace(forward, new).substitute({old.name: back})

    premises = (term.substitute({new.name: forward}) for term in (op("eq", back, old), *conjuncts(known)))
    after = Goal(tuple(map(changed, goal.given)), changed(goal.shows)).assuming(known)
    return [*totally(goal, *premises), after]


def _segment(goal: Goal, x: Term, up: bool, *anchors: Term) -> tuple[Goal, list[tuple[str, Term]]]:
    """What is known without x, and the far bounds on the points between the anchor and the given x.

    Those points are real, even if x is an integer.
    """
    end = goal.new_symbol(x.name, REAL, *anchors)
    goal = replace(goal, given=tuple(h for h in goal.given if h.op != "ne" or x.name not in h.free))
    bounds = {hypothesis: (sense, other) for hypothesis, sense, other in goal.bounds(x.name)}
    about_x = [h for h in goal.given if x.name in h.free]
    rest = Goal(tuple(h for h in goal.given if h not in about_x), goal.shows.substitute({x.name: sym(x.name)}))
    if any(h not in bounds or h.op == "eq" for h in about_x):
        return rest.assuming(*(h.substitute({x.name: end}) for h in about_x)), [("le" if up else "ge", end)]
    lows, highs = ([(s, b) for s, b in bounds.values() if s[0] == letter] for letter in "gl")
    pairs = [op("lt" if "t" in s + t else "le", a, b) for s, a in lows for t, b in highs if a.free | b.free]
    return rest.assuming(*pairs), highs if up else lows


@rule
def monotone(goal: Goal, x: Term, anchor: Term, up: bool, strictly: bool) -> list[Goal]:
    """The gap starts right at the anchor, and does not fall on the way to x: the mean value theorem.

    For a strict goal, either the gap starts above 0, or it rises `strictly`.
    """
    require(x.op == "sym" and x.name not in anchor.free, "the anchor must not depend on the variable")
    strictly, beyond = strictly and goal.is_strict, "g" if up else "l"
    (rest, ends), point = _segment(goal, x, up, anchor), sym(x.name)
    closed = rest.assuming(op(beyond + "e", point, anchor), *(op(sense, point, end) for sense, end in ends))
    inside = rest.assuming(op(beyond + "t", point, anchor), *(op(sense[0] + "t", point, end) for sense, end in ends))
    gap = rest.gap
    slope = derivative(gap, x.name)
    return [
        *totally(goal, op(beyond + ("t" if strictly else "e"), x, anchor)),
        *rest.signed(gap.substitute({x.name: anchor}), goal.is_strict and not strictly).total(),
        *closed.domain(gap),
        *map(closed.showing, continuity(gap, x.name)),
        *inside.signed(slope if up else -slope, strictly).total(),
    ]


@rule
def concave(goal: Goal, x: Term, low: Term, high: Term) -> list[Goal]:
    """A concave gap is least at an end of the interval."""
    require(x.op == "sym" and x.name not in low.free | high.free, "the ends must not depend on the variable")
    (rest, _), point = _segment(goal, x, True, low, high), sym(x.name)
    closed, inside = (rest.assuming(op("g" + e, point, low), op("l" + e, point, high)) for e in "et")
    gap = rest.gap
    slope = derivative(gap, x.name)
    return [
        *totally(goal, op("ge", x, low), op("le", x, high)),
        *(part for end in (low, high) for part in rest.signed(gap.substitute({x.name: end})).total()),
        *closed.domain(gap),
        *map(closed.showing, continuity(gap, x.name)),
        *inside.domain(slope),
        *inside.signed(-derivative(slope, x.name), False).total(),
    ]


@rule
def induction(goal: Goal, n: Term, base: Term) -> list[Goal]:
    start = rational(base)
    require(n.op == "sym" and n.type == INTEGER, "induction needs an integer variable")
    require(isinstance(start, Fraction) and start.denominator == 1, "the base must be an integer")
    rest = replace(goal, given=tuple(h for h in goal.given if n.name not in h.free))
    step = rest.assuming(op("ge", n, base), goal.shows)
    return [
        *totally(goal, op("ge", n, num(start or 0))),
        *totally(rest, goal.shows.substitute({n.name: base})),
        *totally(step, goal.shows.substitute({n.name: n + 1})),
    ]


def apply(goal: Goal, name: str, args: list[Any]) -> list[Goal]:
    require(name in RULES, f"there is no rule {name!r}")
    if name not in _GENERAL:
        scalar = goal.is_scalar and all(arg.is_scalar for arg in args if isinstance(arg, Term))
        require(scalar, f"the rule {name} is about numbers alone")
        goal = goal if goal.world is None else Goal(goal.given, goal.shows)
    try:
        goals = RULES[name](goal, *args)
    except ClaimError as error:
        raise Rejected(f"the rule {name} does not apply: {error}") from None
    require(all(term.type == TRUTH for each in goals for term in (each.shows, *each.given)), "a relation is missing")
    return goals
