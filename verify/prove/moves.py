"""Which rules are worth trying on a goal, and with what arguments, the most promising first."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from ..arithmetic.balls import from_float, to_fraction
from ..arithmetic.floats import to_float
from ..kernel.algebra import Ratio, Rejected
from ..kernel.calculus import derivative
from ..kernel.goals import Goal
from ..kernel.intervals import Enclosures
from ..kernel.signs import Signs, algebra_for
from ..language.terms import (
    ONE,
    PI,
    RELATIONS,
    ZERO,
    E,
    Term,
    add,
    all_of,
    conjuncts,
    fresh,
    mul,
    negation,
    num,
    op,
    rational,
    sym,
    upward,
)
from ..models.bounds import isolate
from ..models.knobs import simplest_near
from .samples import Samples

Move = tuple[str, list[Any]]
_ALGEBRAIC = (
    "num",
    "sym",
    "add",
    "mul",
    "neg",
    "div",
    "sqrt",
    "abs",
    "min",
    "max",
    "cases",
    "sign",
    "e",
    "pi",
    "and",
    "or",
)


def transcendental(term: Term) -> list[Term]:
    """The parts that vary, and that z3 cannot see into."""

    def is_algebraic(part: Term) -> bool:
        exponent = rational(part.args[1]) if part.op == "pow" else None
        return part.op in (*_ALGEBRAIC, *RELATIONS) or (exponent is not None and exponent.denominator <= 6)

    return [part for part in term.walk() if part.free and not is_algebraic(part)]


class Moves:
    def __init__(self, goal: Goal, samples: Samples) -> None:
        self.goal, self.samples, self.signs = goal, samples, Signs(goal)
        self.algebra = algebra_for(goal)
        atoms = transcendental(goal.shows)
        # A variable that occurs in few places is the likeliest to drop out.
        self.variables = sorted(goal.shows.free, key=lambda n: (sum(n in atom.free for atom in atoms), n))

    def each(self, *kinds: str) -> Iterator[Move]:
        for kind in kinds:
            with contextlib.suppress(Rejected):
                yield from getattr(self, kind)()

    def pinned(self) -> Iterator[Move]:
        """Remove a variable that an equation, or two equal bounds, fix."""
        goal = self.goal
        for name in sorted(goal.names):
            low, high = goal.box[name]
            if low == high:
                yield "equals", [sym(name), num(to_fraction(low))]
                return
        for hypothesis in (h for h in goal.given if h.op == "eq"):
            for name in sorted(hypothesis.free & goal.shows.free):
                for _, value in (isolate(self.samples.statement, name, hypothesis) or [])[:1]:
                    if not any(part.op == "pow" and name in part.args[0].free for part in hypothesis.walk()):
                        yield "equals", [sym(name), value]
                        return

    def branches(self) -> Iterator[Move]:
        for part in self.goal.shows.walk():
            tests = {"cases": conjuncts(part.args[1])[:1] if part.op == "cases" else ()}
            if part.op in ("abs", "min", "max"):
                tests[part.op] = (op("ge", part.args[0], ZERO if part.op == "abs" else part.args[1]),)
            for test in tests.get(part.op, ()):
                if test.free and test.free <= self.goal.names and not self._is_decided(test):
                    yield "split", [test]
                    return

    def _is_decided(self, test: Term) -> bool:
        return self.signs.knows(test) or self.signs.knows(negation(test))

    def relevant(self) -> Iterator[Move]:
        """Drop the hypotheses about variables that the conclusion does not have, keeping what they imply."""
        goal = self.goal
        kept = [n for n, h in enumerate(goal.given) if h.free <= goal.shows.free and h.free]
        if len(kept) == len(goal.given):
            return
        alone = Goal(tuple(goal.given[n] for n in kept), goal.shows, goal.integers)
        for name in sorted(goal.shows.free):
            x = sym(name)
            ends = [
                op(s, x, num(to_fraction(e)))
                for s, e in zip(("ge", "le"), goal.box[name], strict=True)
                if type(e) is not float and e.height_bits() < 40
            ]
            for bound in (op("gt", x, ZERO), *ends):
                if self.signs.knows(bound) and not Signs(alone).knows(bound):
                    yield "have", [bound]
                    return
        yield "keep", [kept]

    def without_equations(self) -> Iterator[Move]:
        """The inner products that a norm opens into are often not needed, and they slow z3 down."""
        kept = [n for n, h in enumerate(self.goal.given) if h.op != "eq" or len(h.free) < 3]
        if len(kept) < len(self.goal.given):
            yield "keep", [kept]

    def factored(self) -> Iterator[Move]:
        """Split off the denominator and every factor that keeps its sign."""
        scale, factors = self.algebra.factors(self.algebra.ratio(self.goal.gap))
        if not scale:
            return
        terms, rest = [], []
        for polynomial, power in factors:
            term = self.algebra.polynomial(polynomial)
            sign = 1 if power % 2 == 0 else self.samples.sign(term)
            if len(factors) == 1 and power == 1:
                return
            if sign:
                base = term if sign > 0 else self.algebra.polynomial(-polynomial)
                scale *= sign
                size = base ** (abs(power) if power % 2 == 0 else 1)
                terms += [size if power > 0 else ONE / size] + [base ** num(power - (1 if power > 0 else -1))] * (
                    power % 2 and abs(power) > 1
                )
            else:
                rest.append(term ** num(power))
        if rest and scale < 0:
            rest, scale = [-rest[0], *rest[1:]], -scale
        if terms and scale > 0:
            yield "factors", [num(scale), *terms, *[self.algebra.normal(mul(*rest))] * bool(rest)]

    def monomial_factors(self) -> Iterator[Move]:
        """Factor at once if that removes a variable."""
        for move in self.factored():
            if all(len(term.free) < len(self.variables) for term in move[1]):
                yield move

    def normalized(self) -> Iterator[Move]:
        if _monomials(self.algebra.normal(self.goal.gap)) != _monomials(self.goal.gap):
            yield "normalize", [False]

    def coefficients(self) -> Iterator[Move]:
        """A polynomial in a variable, whose terms each keep their sign."""
        inside_atoms = frozenset().union(*(atom.free for atom in transcendental(self.goal.shows)))
        for name in [name for name in self.variables if name not in inside_atoms][:4]:
            parts = self._by_power(self.algebra.ratio(self.goal.gap), sym(name))
            if len(parts) > 1 and all(self.samples.sign(part) > 0 for part in parts.values()):
                yield "summands", list(parts.values())

    def _by_power(self, ratio: Ratio, atom: Term) -> dict[int, Term]:
        algebra = self.algebra
        if atom not in algebra.atoms or ratio.bottom.degrees()[position := algebra.atoms.index(atom)]:
            return {}
        grouped: dict[int, dict] = {}
        for powers, coefficient in ratio.top.terms():
            grouped.setdefault(int(powers[position]), {})[powers] = coefficient
        ring = ratio.top.context()
        return {n: algebra.term(Ratio.of(ring.from_dict(terms), ratio.bottom)) for n, terms in sorted(grouped.items())}

    def eliminations(self) -> Iterator[Move]:
        """Subtract a multiple of a hypothesis, so that something that both have to the first power drops out."""
        algebra, gap = self.algebra, self.goal.gap
        ratio = algebra.ratio(gap)
        for atom in sorted(list(algebra.atoms), key=lambda atom: sum(atom in set(h.walk()) for h in self.goal.given)):
            ours = self._by_power(ratio, atom)
            if max(ours, default=0) != 1 or any(
                atom in set(other.walk()) for other in algebra.atoms if other is not atom
            ):
                continue
            for hypothesis in (
                upward(h) for h in self.goal.given if upward(h).op in ("le", "lt", "eq") and h.free & atom.free
            ):
                slack = hypothesis.args[1] - hypothesis.args[0]
                theirs = self._by_power(algebra.ratio(slack), atom)
                if max(theirs, default=0) == 1 and len(theirs) == 2:
                    multiple = algebra.normal(ours[1] / theirs[1])
                    if hypothesis.op == "eq" or self.samples.sign(multiple) > 0:
                        used = op("mul", multiple, slack)
                        rest = algebra.normal(gap - used)
                        yield "summands", [used, rest] if hypothesis.op == "lt" else [rest, used]

    def inductions(self) -> Iterator[Move]:
        goal = self.goal
        for name in (name for name in self.variables if name in goal.integers):
            low = goal.box[name].low
            if any(name in atom.free for h in goal.given for atom in transcendental(h) if atom.op != "log"):
                continue  # this is the step of an induction already
            if type(low) is not float and any(
                name in atom.free and atom.op in ("sum", "product", "factorial", "pow", "binomial")
                for atom in transcendental(goal.shows)
            ):
                yield "induction", [sym(name), num(to_fraction(low))]

    def first_case(self) -> Iterator[Move]:
        """Set the least value of an integer apart, where an induction or a derivative fails only there."""
        for name in self.variables:
            low = self.goal.box[name].low
            if name in self.goal.integers and type(low) is not float and low < 4:
                yield "split", [op("le", sym(name), num(to_fraction(low)))]

    def _ends(self, name: str) -> list[tuple[bool, Term]]:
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

    def _is_root(self, name: str, anchor: Term) -> bool:
        return self.samples.vanishes(self.goal.gap.substitute({name: anchor}), self.goal.gap)

    def from_roots(self) -> Iterator[Move]:
        """The gap vanishes at an end of a variable's range, and may grow from there."""
        return self._monotone(True)

    def from_ends(self) -> Iterator[Move]:
        return self._monotone(False)

    def _monotone(self, at_root: bool) -> Iterator[Move]:
        for name in self.variables:
            for up, end in self._ends(name):
                if self._is_root(name, end) == at_root:
                    yield "monotone", [sym(name), end, up, self.goal.is_strict and at_root]

    def concave(self) -> Iterator[Move]:
        for name in self.variables:
            ends = dict(reversed(self._ends(name)))
            if len(ends) == 2:
                yield "concave", [sym(name), ends[True], ends[False]]

    def equality_points(self) -> Iterator[Move]:
        """Split where the two sides touch, so that each half has an anchor."""
        for name in self.variables:
            x, others = sym(name), [sym(other) for other in self.variables if other != name]
            candidates = [
                ZERO,
                ONE,
                *others,
                *(-other for other in others),
                -ONE,
                E,
                num(Fraction(1, 2)),
                num(2),
            ]
            with contextlib.suppress(Rejected):
                slope = derivative(self.goal.gap, name)
                for form in (
                    slope,
                    self.algebra.polynomial(self.algebra.ratio(slope).top),
                    _collected(slope),
                ):
                    candidates += [b for _, b in isolate(self.samples.statement, name, op("eq", form, ZERO)) or ()]
            for anchor in dict.fromkeys(candidates):
                inside = self.samples.values(x - anchor)
                if (inside > 0).any() and (inside < 0).any() and self._is_root(name, anchor):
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
            yield "split", [op("ge", sym(name), ZERO)]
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
                if grid[turn] <= value.min(initial=np.inf) <= grid[turn + 1] and self._is_root(name, point):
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
            yield "split", [op("ge", sym(name), cut)]

    def isolations(self) -> Iterator[Move]:
        """Divide by a logarithm's coefficient, or by an exponential, so that one derivative removes it."""
        ratio = self.algebra.ratio(self.goal.gap)
        for atom in (a for a in list(self.algebra.atoms) if a.op in ("log", "atan", "asin", "exp") and a.free):
            parts = self._by_power(ratio, atom)
            if len(parts) == 2 and max(parts) == 1:
                weight = parts[1] if atom.op == "exp" else self.algebra.normal(parts[1] / atom)
                if weight.free & atom.free and (sign := self.samples.sign(weight)):
                    weight = weight if sign > 0 else self.algebra.normal(-weight)
                    yield (
                        "quotient",
                        [weight, add(*(self.algebra.normal(part / weight) for part in parts.values()))],
                    )

    def logarithms(self) -> Iterator[Move]:
        low, high = upward(self.goal.shows).args
        if low is ZERO:
            terms = high.args if high.op == "add" else ()
            low, high = add(*(-t for t in terms if t.op == "neg")), add(*(t for t in terms if t.op != "neg"))
        if any(atom.op in ("exp", "pow") for atom in transcendental(low + high)) and low is not ZERO is not high:
            if self.samples.sign(low) > 0 and self.samples.sign(high) > 0:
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
        u = sym(fresh("u", goal.names | goal.integers))
        backs = {"W": u * op("exp", u), "Wm1": u * op("exp", u), "log": op("exp", u), "sqrt": u**2}
        atoms = [part for part in goal.shows.walk() if part.op in (*backs, "exp") and part.free]
        for name in self.variables:
            x, options = sym(name), []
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
                yield "substitute", [x, u, forward, back, self._range(name, forward, u)]

    def _range(self, name: str, forward: Term, u: Term) -> Term:
        """Simple bounds on the new variable."""
        known = [op("gt", u, ZERO)] if self.signs.knows(op("gt", forward, ZERO)) else []
        if self.signs.knows(op("le", forward, ONE)) and Enclosures(self.goal.box)(forward).high == np.inf:
            known.append(op("le", u, ONE))
        for sense, outward, end in zip(("ge", "le"), (-1, 1), Enclosures(self.goal.box)(forward), strict=True):
            if type(end) is not float:
                short = Fraction(to_fraction(end)).limit_denominator(1000)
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


def _monomials(term: Term) -> object:
    """The term up to the order of its sums and products, which a normal form does not fix."""
    parts = [_monomials(arg) for arg in term.args]
    return (
        term.op,
        term.name,
        term.value,
        (frozenset if term.op in ("add", "mul") else tuple)(parts),
        len(parts),
    )
