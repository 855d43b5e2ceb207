"""Moves on factorials, binomials and the gamma function."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ...exact.balls import to_fraction
from ...kernel import rules
from ...logic.terms import ZERO, Term, gt, le, num, op, upward
from ...logic.types import INTEGER
from ...search.sequence_bounds import outermost
from ..moves import Move, Moves, transcendental
from .bounding import by_a_fact, needs_above, with_bound
from .tidying import is_discrete


def _parts(moves: Moves, *operations: str) -> list[Term]:
    return [part for part in dict.fromkeys(outermost(moves.goal.shows)) if part.op in operations and part.free]


def gamma_ratios(moves: Moves) -> Iterator[Move]:
    for low, high in itertools.permutations(_parts(moves, "gamma"), 2):
        (x,), (y,) = low.args, high.args
        if moves.samples.sign(y - x) > 0 and moves.samples.sign(x + 1 - y) > 0:
            yield from by_a_fact(moves, high, "Wendel's inequality", x, y)


def as_a_term(moves: Moves) -> Iterator[Move]:
    """Beside a power of n, a binomial is one term of the binomial theorem."""
    parts = _parts(moves, "binomial")
    for part in parts if len(parts) == 1 and needs_above(moves, parts[0]) else ():
        (n, k), index = part.args, moves.goal.new_symbol("i", INTEGER)
        if any(n.free & power.args[1].free for power in _parts(moves, "pow")) and k.free - n.free:
            total = Term("sum", (k, k, op("binomial", n, index)), index.name)
            yield from with_bound(moves, part, total)


def rewritten(moves: Moves) -> Iterator[Move]:
    for n, k in (part.args for part in _parts(moves, "binomial")):
        if not (moves.signs.knows(le(k, n)) or moves.signs.knows(gt(k, n))):
            yield "split" if (moves.samples.values(k - n) > 0).any() else "have", [le(k, n)]
    if _parts(moves, "binomial", "gamma", "factorial") and rules.apply(moves.goal, "in_factorials", []) != [moves.goal]:
        yield "in_factorials", []


def estimates(moves: Moves) -> Iterator[Move]:
    for low, high in itertools.permutations(_parts(moves, "digamma"), 2):
        if needs_above(moves, low):
            yield from with_bound(moves, low, high, ("fact", ["the convexity of log Γ", *low.args, *high.args]))
    for part in _parts(moves, "digamma"):
        yield from by_a_fact(moves, part, "the growth of Γ′/Γ", *part.args)
    for part in _parts(moves, "factorial")[:1] if not any(map(is_discrete, moves.goal.given)) else ():
        if moves.signs.knows(gt(part.args[0], 0)):
            yield from by_a_fact(moves, part, "Stirling's formula", *part.args)
        else:
            yield "split", [gt(part.args[0], 0)]


def by_ratio(moves: Moves) -> Iterator[Move]:
    """The step of an induction in which each side is multiplied by something."""
    for hypothesis in (upward(h) for h in moves.goal.given if is_discrete(h) and upward(h).op in ("le", "lt")):
        for before, after in zip(hypothesis.args, upward(moves.goal.shows).args, strict=True):
            if before is not ZERO and not is_discrete(weight := moves.algebra.normal(after / before)):
                yield moves.less_a_multiple(hypothesis, weight)


def inductions(moves: Moves) -> Iterator[Move]:
    """On an integer that another bounds, from either of its bounds."""
    goal = moves.goal
    for name in (name for name in moves.variables if name in goal.integers):
        others = [h for h in goal.given if name in h.free and len(h.free) > 1]
        if moves.is_a_step(name) or not others or not any(name in atom.free for atom in transcendental(goal.shows)):
            continue
        low = goal.box[name].low
        bases = [other for _, sense, other in goal.bounds(name) if sense == "ge" and other.free and other.is_integer]
        for base in bases if bases or type(low) is float else [num(to_fraction(low))]:
            yield "induction_within", [goal.symbol(name), base]
