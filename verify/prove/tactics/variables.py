"""Moves that leave a goal with plainer or fewer variables."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator

from ...exact.algebra import Polynomial, Ratio, Rejected
from ...exact.asymptotics.expander import LENGTHS
from ...exact.calculus import derivative
from ...kernel.signs import algebra_for
from ...logic.terms import ONE, ZERO, Term, all_of, eq, ge, gt, le, mul, num, op
from ...logic.types import REAL
from ...search.isolation import isolate
from ..analysis import AllMoves
from ..moves import Move


def critical_points(moves: AllMoves) -> Iterator[Move]:
    """Where the gap is least in one variable. On either side it is monotone, and there it has a variable less."""
    for name in (name for name in moves.variables if name not in moves.goal.integers):
        x = moves.goal.symbol(name)
        with contextlib.suppress(Rejected):
            for anchor in _roots(moves, derivative(moves.goal.gap, name), x):
                inside = moves.samples.values(x - anchor)
                if (inside > 0).any() and (inside < 0).any():
                    yield "split", [ge(x, anchor)]


def touching_points(moves: AllMoves) -> Iterator[Move]:
    """Those at which the gap is 0. No argument can do without them."""
    for move in itertools.chain(critical_points(moves), moves.equality_points()):
        x, anchor = move[1][0].args
        if moves.is_root(x.name, anchor):
            yield move


def from_limits(moves: AllMoves) -> Iterator[Move]:
    """The gap is monotone toward an end that the range lacks: ∞, or one where it has no value."""
    goal, u = moves.goal, moves.goal.new_symbol("inverse", REAL)
    for name in moves.variables:
        x, ends = goal.symbol(name), moves.ends(name)
        if all(is_low for is_low, _ in ends):
            yield "from_infinity", [x, LENGTHS[1]]
        for is_low, end in ends if not x.is_integer else ():
            distance = x - end if is_low else end - x
            if moves.signs.knows(gt(distance, 0)) and not len(moves.samples.values(goal.gap.substitute({name: end}))):
                back = end + ONE / u if is_low else end - ONE / u
                inverted: Move = "substitute", [x, u, ONE / distance, back, moves.range_of(ONE / distance, u)]
                yield "plan", [inverted, ("from_infinity", [u, LENGTHS[1]])]


def _roots(moves: AllMoves, slope: Term, x: Term) -> Iterator[Term]:
    algebra = moves.algebra
    for factor, power in algebra.factors(algebra.ratio(slope))[1]:
        term = algebra.polynomial(factor)
        if power < 0 or x.name not in term.free:
            continue
        rate = algebra.normal(derivative(term, x.name))
        if x.name not in rate.free and rate is not ZERO:
            yield algebra.normal(x - term / rate)
        else:
            forms = [term, *_in_logarithms(moves, factor)]
            solved = (isolate(moves.samples.statement, x.name, eq(form, ZERO)) for form in forms)
            yield from (root for _, root in next(filter(None, solved), ()))


def _in_logarithms(moves: AllMoves, polynomial: Polynomial) -> Iterator[Term]:
    """Another term with its zeros, if it has two monomials: there x and xᵖ come together, as a multiple of log x."""
    if len(polynomial) == 2:
        algebra, ring = moves.algebra, polynomial.context()
        first, second = (op("log", algebra.polynomial(ring.from_dict({m: abs(c)}))) for m, c in polynomial.terms())
        gap = algebra.normal(first - second)
        for log in (part for part in gap.walk() if part.op == "log" and part.args[0].op == "sym"):
            rest = algebra.normal(gap.replace(log, ZERO))
            yield log + algebra.normal(rest / (gap.replace(log, ONE) - rest))


def ratios(moves: AllMoves) -> Iterator[Move]:
    """A goal that is homogeneous in two variables is one about their ratio."""
    goal, u = moves.goal, moves.goal.new_symbol("ratio", REAL)
    reals = [goal.symbol(name) for name in moves.variables if name not in goal.integers]
    for x, unit in itertools.permutations(reals, 2) if len(reals) == 2 else ():
        if moves.signs.knows(gt(unit, 0)):
            known = moves.range_of(x / unit, u)
            known = all_of(known, *(r for r in (le(u, 1), ge(u, 1)) if moves.signs.knows(r.with_args((x, unit)))))
            algebra, gap = algebra_for(goal.assuming(known)), goal.gap.substitute({x.name: u * unit})
            with contextlib.suppress(Rejected):
                rest = algebra.normal(gap.substitute({unit.name: ONE}))
                if u.name not in (scale := algebra.normal(gap / rest)).free:
                    yield "plan", [("substitute", [x, u, x / unit, u * unit, known]), ("factors", [scale, rest])]
                    return


def logarithms(moves: AllMoves) -> Iterator[Move]:
    """Where the gap is the difference of two products of powers, its logarithms are sums."""
    algebra, ratio = moves.algebra, moves.algebra.ratio(moves.goal.gap)
    is_a_power = [atom.op in ("exp", "factorial") and bool(atom.free) for atom in algebra.atoms]
    groups: dict[tuple, dict] = {}
    for powers, coefficient in ratio.top.terms():
        key = tuple(power for power, counts in zip(powers, is_a_power, strict=False) if counts)
        groups.setdefault(key, {})[powers] = coefficient
    if len(groups) != 2 or any(part.op == "sum" for part in _outside_exponents(moves.goal.shows)):
        return
    parts = [Ratio.of(ratio.top.context().from_dict(terms), ratio.bottom) for terms in groups.values()]
    high, low = parts if moves.samples.sign(algebra.term(parts[0])) > 0 else parts[::-1]
    sides = [_factored(moves, side) for side in (-low, high)]
    for name in sorted(sides[0].free):
        for is_low, end in moves.ends(name):
            off = op("gt" if is_low else "lt", moves.goal.symbol(name), end)
            if not moves.signs.knows(off) and moves.samples.vanishes(sides[0].substitute({name: end}), sides[0]):
                yield "split", [off]
                return
    yield "plan", [("logarithms", sides), ("normalize", [False])]


def one_logarithm(moves: AllMoves) -> Iterator[Move]:
    """The other way: a gap that is a sum of logarithms compares two products."""
    algebra, ratio = moves.algebra, moves.algebra.ratio(moves.goal.gap)
    terms = [(algebra.polynomial(ratio.top.context().from_dict({m: 1})), c) for m, c in ratio.top.terms()]
    if len(terms) > 2 and ratio.bottom.is_one() and all(t.op == "log" and c.q == 1 and abs(c) < 7 for t, c in terms):
        high, low = (mul(*(t.args[0] ** int(side * c.p) for t, c in terms if side * c > 0)) for side in (1, -1))
        yield "summands", [op("log", high) - op("log", low)]


def _outside_exponents(term: Term) -> Iterator[Term]:
    yield term
    yield from (part for arg in term.args if term.op != "exp" for part in _outside_exponents(arg))


def _factored(moves: AllMoves, ratio: Ratio) -> Term:
    """With each factor positive, so that its sign is plain."""
    scale, factors = moves.algebra.factors(ratio)
    above, below = [num(abs(scale))], list[Term]()
    for factor, power in factors:
        sign = moves.samples.sign(moves.algebra.polynomial(factor)) or 1
        (above if power > 0 else below).append(moves.algebra.polynomial(sign * factor) ** abs(power))
    return mul(*above) / mul(*below)
