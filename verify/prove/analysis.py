"""Moves by calculus: anchors for the sign of a derivative, places to split, and substitutions."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import fmpq

from ..exact.algebra import Rejected
from ..exact.arithmetic import to_float
from ..exact.asymptotics.expander import LENGTHS, Expander
from ..exact.asymptotics.scales import TooShort
from ..exact.balls import from_float, to_fraction
from ..exact.calculus import derivative
from ..exact.intervals import Enclosures
from ..kernel.analysis import expander_for
from ..logic.terms import ONE, PI, ZERO, E, Term, add, all_of, num, op, upward
from ..logic.types import REAL, ClaimError
from ..search.isolation import isolate
from ..search.knobs import simplest_near
from .moves import Move, Moves, transcendental

_TAILS = (10, 30, 100, 300)  # from which an expansion may take over
_PRODUCT_WORK = 70


class AllMoves(Moves):
    def ends(self, name: str) -> list[tuple[bool, Term]]:
        """Bounds on a variable, as (is a lower bound, bound): the variable ones, then the best constants."""
        found = []
        for hypothesis in self.goal.given:
            found += [(s[0] == "g", b) for s, b in isolate(self.samples.statement, name, hypothesis) or () if s != "eq"]
        enclose = Enclosures(self.goal.box)
        best = {True: self.goal.box[name].low, False: self.goal.box[name].high}
        stale = [(up, b) for up, b in found if not b.free and enclose(b)[not up] != best[up]]
        found = [end for end in found if end not in stale]
        found += [
            (up, num(to_fraction(end)))
            for up, end in best.items()
            if type(end) is not float and not any(u == up and not b.free for u, b in found)
        ]
        return sorted(dict.fromkeys(found), key=lambda end: not end[1].free)

    def is_root(self, name: str, anchor: Term) -> bool:
        return self.samples.vanishes(self.goal.gap.substitute({name: anchor}), self.goal.gap)

    def from_roots(self) -> Iterator[Move]:
        """The gap vanishes at an end of a variable's range, and may grow from there."""
        return self._monotone(True)

    def from_ends(self) -> Iterator[Move]:
        return self._monotone(False)

    def _monotone(self, at_root: bool) -> Iterator[Move]:
        for name in self.variables:
            for up, end in self.ends(name):
                if self.is_root(name, end) == at_root:
                    yield "monotone", [self.goal.symbol(name), end, up, self.goal.is_strict and at_root]

    def _settles(self, name: str, start: fmpq) -> int | None:
        """The length of an expansion that proves the goal from there on."""
        for length in LENGTHS[:3]:
            with contextlib.suppress(Rejected, ClaimError):
                expander = expander_for(self.goal, self.goal.symbol(name), length, start)
                if not self.holds_by(expander, self.goal.shows):
                    return None
                if expander.is_explicit:
                    return length
        return None

    def _holds_far_out(self, name: str) -> bool:
        """With no bound on the rest, an expansion is much quicker."""
        for length in LENGTHS[:3]:
            with contextlib.suppress(TooShort):
                return self.holds_by(expander_for(self.goal, self.goal.symbol(name), length), self.goal.shows)
        return False

    def holds_by(self, expander: Expander, relation: Term) -> bool:
        try:
            return expander.holds(relation)
        finally:
            self.charge(_PRODUCT_WORK * expander.products)

    def expansions(self) -> Iterator[Move]:
        (name,) = self.variables
        low, high = self.goal.box[name]
        if type(high) is float and low >= _TAILS[0] and (length := self._settles(name, low)):
            yield "expansion", [self.goal.symbol(name), length]

    def tails(self) -> Iterator[Move]:
        """Leave the large values of a count to an expansion, and the others to be computed."""
        is_discrete = any(atom.op in ("sum", "factorial", "binomial") for atom in transcendental(self.goal.shows))
        for name in filter(self._holds_far_out, self.variables) if is_discrete and len(self.variables) == 1 else ():
            low, high = self.goal.box[name]
            starts = (start for start in _TAILS if type(high) is float and type(low) is fmpq and low < start)
            if start := next((start for start in starts if self._settles(name, fmpq(start))), None):
                yield "split", [op("ge", self.goal.symbol(name), start)]

    def from_infinity(self) -> Iterator[Move]:
        """A bound on a tail is tight only in the limit."""
        for tail in (atom for atom in transcendental(self.goal.shows) if atom.op == "erfc"):
            for name in (name for name in sorted(tail.free) if type(self.goal.box[name].high) is float):
                yield "from_infinity", [self.goal.symbol(name), LENGTHS[1]]

    def concave(self) -> Iterator[Move]:
        for name in self.variables:
            ends = dict(reversed(self.ends(name)))
            if len(ends) == 2:
                yield "concave", [self.goal.symbol(name), ends[True], ends[False]]

    def equality_points(self) -> Iterator[Move]:
        """Split where the two sides touch, so that each half has an anchor."""
        for name in self.variables:
            x, others = self.goal.symbol(name), [self.goal.symbol(other) for other in self.variables if other != name]
            candidates = [ZERO, ONE, *others, *(-other for other in others), -ONE, E, num(Fraction(1, 2)), num(2)]
            with contextlib.suppress(Rejected):
                slope = derivative(self.goal.gap, name)
                for form in (slope, self.algebra.polynomial(self.algebra.ratio(slope).top), _collected(slope)):
                    candidates += [b for _, b in isolate(self.samples.statement, name, op("eq", form, ZERO)) or ()]
            for anchor in dict.fromkeys(candidates):
                inside = self.samples.values(x - anchor)
                if (inside > 0).any() and (inside < 0).any() and self.is_root(name, anchor):
                    with contextlib.suppress(Rejected):
                        anchor = self.algebra.normal(anchor)
                    yield "split", [op("ge", x, anchor)]
                    break

    def turning_points(self) -> Iterator[Move]:
        """In one variable: cut off an end on which the gap is monotone, and leave the middle to intervals."""
        if len(self.variables) != 1:
            return
        (name,), gap = self.variables, self.goal.gap
        low, high = (to_float(end) for end in self.goal.box[name])
        steps = np.geomspace(1e-3, 1e3, 300)
        if np.isinf(low) and np.isinf(high):
            yield "split", [op("ge", self.goal.symbol(name), ZERO)]
            return
        grid = (
            low + steps
            if np.isinf(high)
            else high - steps[::-1]
            if np.isinf(low)
            else low + (high - low) * steps / (1 + steps)
        )
        slope, height = (self.samples.along(term, name, grid) for term in (derivative(gap, name), gap))
        usable = np.isfinite(slope) & (np.abs(slope) > 1e-13)
        grid, slope, height = grid[usable], slope[usable], height[usable]
        turns = np.flatnonzero(np.diff(np.sign(slope)))
        cuts = []
        for turn in turns[:4]:
            for point in (_simple(grid[turn], grid[turn + 1]), E, PI, PI / 2):
                value = self.samples.values(point)
                if grid[turn] <= value.min(initial=np.inf) <= grid[turn + 1] and self.is_root(name, point):
                    cuts.append(point)
        if len(turns):
            first, last = grid[turns[0]], grid[turns[-1] + 1]
            if np.isinf(low) or abs(height[0]) < 0.02 * np.abs(height[: turns[0] + 1]).max():
                cuts.append(
                    _simple(first - 2 - abs(first), first - 1)
                    if np.isinf(low)
                    else _simple(low + (first - low) * 0.25, low + (first - low) * 0.45)
                )
            if np.isinf(high) or abs(height[-1]) < 0.02 * np.abs(height[turns[-1] :]).max():
                cuts.append(
                    _simple(last + 1 + abs(last), last + 2 + 2 * abs(last))
                    if np.isinf(high)
                    else _simple(high - (high - last) * 0.45, high - (high - last) * 0.25)
                )
        elif np.isinf(high) and low < 2:
            cuts.append(num(2) if low >= 1 else ONE)
        for cut in cuts[:2]:
            yield "split", [op("ge", self.goal.symbol(name), cut)]

    def isolations(self) -> Iterator[Move]:
        """Divide by a logarithm's coefficient, or by an exponential, so that one derivative removes it."""
        ratio = self.algebra.ratio(self.goal.gap)
        for atom in (a for a in list(self.algebra.atoms) if a.op in ("log", "atan", "asin", "exp") and a.free):
            parts = self._by_power(ratio, atom)
            if len(parts) == 2 and max(parts) == 1:
                weight = parts[1] if atom.op == "exp" else self.algebra.normal(parts[1] / atom)
                if weight.free & atom.free and (sign := self.samples.sign(weight)):
                    weight = weight if sign > 0 else self.algebra.normal(-weight)
                    yield ("quotient", [weight, add(*(self.algebra.normal(part / weight) for part in parts.values()))])

    def logarithms(self) -> Iterator[Move]:
        low, high = upward(self.goal.shows).args
        if low is ZERO:
            terms = high.args if high.op == "add" else ()
            low, high = add(*(-t for t in terms if t.op == "neg")), add(*(t for t in terms if t.op != "neg"))
        has_powers = any(atom.op in ("exp", "pow") for atom in transcendental(low + high))
        has_powers = has_powers and not (low.op == high.op == "log")
        if has_powers and all(side is not ZERO and self.samples.sign(side) > 0 for side in (low, high)):
            yield "logarithms", [low, high]

    def merges(self) -> Iterator[Move]:
        """Name a product, if the goal then has fewer variables."""
        for move in self.substitutions() if len(self.variables) > 1 else ():
            x, _, forward, back, _ = move[1]
            if len(forward.free) > 1:
                _, factors = self.algebra.factors(self.algebra.ratio(self.goal.gap.substitute({x.name: back})))
                if max((len(self.algebra.polynomial(f).free) for f, _ in factors), default=0) < len(self.variables):
                    yield move

    def substitutions(self) -> Iterator[Move]:
        """x = u·eᵘ for W, x = eᵘ for log, one name for a product, and 1/x for a tail."""
        goal = self.goal
        u = goal.new_symbol("u", REAL)
        backs = {"W": u * op("exp", u), "Wm1": u * op("exp", u), "log": op("exp", u), "sqrt": u**2}
        atoms = [part for part in goal.shows.walk() if part.op in (*backs, "exp") and part.free]
        for name in self.variables:
            x, options = self.goal.symbol(name), []
            for atom in (atom for atom in atoms if name in atom.free):
                inner = atom.args[0].args[0] if atom.args[0].op == "neg" else atom.args[0]
                if len(inner.free) > 1 and not transcendental(inner):
                    options += [
                        (inner, b, 0) for _, b in isolate(self.samples.statement, name, op("eq", inner, u)) or ()
                    ]
                elif atom.op in backs:
                    found = isolate(self.samples.statement, name, op("eq", atom.args[0], backs[atom.op])) or ()
                    options += [(atom, b, 1 if atom.op[0] == "W" else 3) for _, b in found]
            if type(goal.box[name].high) is float and self.signs.knows(op("gt", x, ZERO)):
                options.append((ONE / x, ONE / u, 2))
            for forward, back, _ in sorted(dict.fromkeys(options), key=lambda option: option[2])[:3]:
                yield "substitute", [x, u, forward, back, self.range_of(forward, u)]

    def range_of(self, forward: Term, u: Term) -> Term:
        """Simple bounds on the new variable."""
        known = [op("gt", u, ZERO)] if self.signs.knows(op("gt", forward, ZERO)) else []
        for sense, outward, end in zip(("ge", "le"), (-1, 1), Enclosures(self.goal.box)(forward), strict=True):
            if type(end) is not float:
                short = to_fraction(end).limit_denominator(1000)
                exact = abs(short - to_fraction(end)) < Fraction(1, 10**30)
                known.append(op(sense, u, num(short if exact else short + Fraction(outward, 1000))))
        return all_of(*known)


def _collected(slope: Term) -> Term:
    """A power's derivative, p·xᵖ/x, with the variable in one place."""

    def rule(term: Term) -> Term:
        if term.op == "div" and term.args[0].op == "pow" and term.args[0].args[0] is term.args[1]:
            return term.args[1] ** (term.args[0].args[1] - 1)
        return term

    return slope.rewrite(rule)


def _simple(low: float, high: float) -> Term:
    middle = (low + high) / 2
    if low <= 0 <= high:
        return ZERO
    return num(to_fraction(simplest_near(from_float(float(middle)), from_float(float(abs((high - low) / 2 / middle))))))
