"""Moves by algebra and logic: which rules are worth trying on a goal, and with what arguments."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, Self

from ..exact.algebra import Ratio, Rejected
from ..exact.balls import to_fraction
from ..kernel.goals import Goal
from ..kernel.signs import Signs, algebra_for
from ..logic.terms import ONE, RELATIONS, ZERO, Term, conjuncts, mul, negation, num, op, rational, upward
from ..logic.types import ClaimError
from ..search.isolation import isolate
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


def is_opaque(goal: Goal) -> bool:
    return any(transcendental(term) for term in (goal.shows, *goal.given))


class Moves:
    def __init__(self, goal: Goal, samples: Samples, charge: Callable[[float], None]) -> None:
        self.charge = charge
        self.goal, self.samples, self.signs = goal, samples, Signs(goal)
        self.algebra = algebra_for(goal)
        atoms = transcendental(goal.shows)
        # A variable that occurs in few places is the likeliest to drop out.
        self.variables = sorted(goal.shows.free, key=lambda n: (sum(n in atom.free for atom in atoms), n))

    def each(self, *tactics: Callable[[Self], Iterator[Move]]) -> Iterator[Move]:
        for tactic in tactics:
            with contextlib.suppress(Rejected, ClaimError):
                yield from tactic(self)

    def pinned(self) -> Iterator[Move]:
        """Remove a variable that an equation, or two equal bounds, fix."""
        goal = self.goal
        for name in sorted(goal.names):
            low, high = goal.box[name]
            if low == high:
                yield "equals", [self.goal.symbol(name), num(to_fraction(low))]
                return
        for hypothesis in (h for h in goal.given if h.op == "eq"):
            for name in sorted(hypothesis.free & goal.shows.free):
                for _, value in (isolate(self.samples.statement, name, hypothesis) or [])[:1]:
                    if not any(part.op == "pow" and name in part.args[0].free for part in hypothesis.walk()):
                        yield "equals", [self.goal.symbol(name), value]
                        return

    def branches(self) -> Iterator[Move]:
        """Split on the first case, absolute value, minimum or maximum that is still open."""
        for part in self.goal.shows.walk():
            if part.op == "cases":
                tests = conjuncts(part.args[1])
            elif part.op in ("abs", "min", "max"):
                tests = (op("ge", part.args[0], ZERO if part.op == "abs" else part.args[1]),)
            else:
                continue
            for test in tests:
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
        alone = Goal(tuple(goal.given[n] for n in kept), goal.shows)
        for name in sorted(goal.shows.free):
            x = self.goal.symbol(name)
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
                odd, side = power % 2, 1 if power > 0 else -1
                powers = [side] * odd + [power - side * odd] * (abs(power) > 1)
                terms += [base**n if n > 0 else ONE / base**-n for n in powers]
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
            parts = self._by_power(self.algebra.ratio(self.goal.gap), self.goal.symbol(name))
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
        algebra = self.algebra
        ratio = algebra.ratio(self.goal.gap)
        for atom in sorted(algebra.atoms, key=lambda atom: sum(atom in set(h.walk()) for h in self.goal.given)):
            ours = self._by_power(ratio, atom)
            if max(ours, default=0) != 1 or any(
                atom in set(other.walk()) for other in algebra.atoms if other is not atom
            ):
                continue
            for hypothesis in (
                upward(h) for h in self.goal.given if upward(h).op in ("le", "lt", "eq") and h.free & atom.free
            ):
                theirs = self._by_power(algebra.ratio(hypothesis.args[1] - hypothesis.args[0]), atom)
                if max(theirs, default=0) == 1 and len(theirs) == 2:
                    multiple = algebra.normal(ours[1] / theirs[1])
                    if hypothesis.op == "eq" or self.samples.sign(multiple) > 0:
                        yield self.less_a_multiple(hypothesis, multiple)

    def less_a_multiple(self, hypothesis: Term, multiple: Term) -> Move:
        """The hypothesis has its smaller side first."""
        used = op("mul", multiple, hypothesis.args[1] - hypothesis.args[0])
        rest = self.algebra.normal(self.goal.gap - used)
        return "summands", [used, rest] if hypothesis.op == "lt" else [rest, used]

    def is_a_step(self, name: str) -> bool:
        """Whether the goal is the step of an induction on this variable already."""
        return any(name in atom.free for h in self.goal.given for atom in transcendental(h) if atom.op != "log")

    def inductions(self) -> Iterator[Move]:
        goal = self.goal
        for name in (name for name in self.variables if name in goal.integers and not self.is_a_step(name)):
            low = goal.box[name].low
            if type(low) is not float and any(
                name in atom.free and atom.op in ("sum", "product", "factorial", "pow", "binomial")
                for atom in transcendental(goal.shows)
            ):
                yield "induction", [self.goal.symbol(name), num(to_fraction(low))]

    def stronger_sums(self) -> Iterator[Move]:
        """What an induction needs to go through: a geometric sum's closed form, or a bound less a tail."""
        goal = self.goal
        known = {part for h in goal.given for part in h.walk()}
        for total in (
            part for part in goal.shows.walk() if part.op == "sum" and part.args[1].free and part not in known
        ):
            low, high, body = total.args

            def term(index: Term, body: Term = body, name: str = total.name) -> Term:
                return body.substitute({name: index})

            index = total.bound
            quotient = algebra_for(goal.assuming(op("ge", index, low))).normal(term(index + 1) / body)
            if total.name not in quotient.free and quotient is not ONE and total.name not in goal.names:
                closed = op("eq", total, (term(low) - term(high + 1)) / (ONE - quotient))
                if goal.shows.op != "eq":
                    yield "have", [closed]
            elif upward(goal.shows).args[0] is total and not upward(goal.shows).args[1].free & high.free:
                for times in (1, 2):
                    yield "have", [op("le", total, upward(goal.shows).args[1] - high * term(high) * times)]

    def first_case(self) -> Iterator[Move]:
        """Set the least value of an integer apart, where an induction or a derivative fails only there."""
        for name in self.variables:
            low = self.goal.box[name].low
            if name in self.goal.integers and type(low) is not float and low < 4:
                yield "split", [op("le", self.goal.symbol(name), num(to_fraction(low)))]


def _monomials(term: Term) -> object:
    """The term up to the order of its sums and products, which a normal form does not fix."""
    parts = [_monomials(arg) for arg in term.args]
    return (term.op, term.name, term.value, (frozenset if term.op in ("add", "mul") else tuple)(parts), len(parts))
