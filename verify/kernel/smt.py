"""z3 decides polynomial goals. Each other function becomes a variable, with true facts about it.

Every fact is guarded by its function's domain, so any real point extends to a model of all of them.
"""

from __future__ import annotations

import itertools
from fractions import Fraction
from functools import reduce
from typing import Any

import z3
from flint import fmpq

from ..language.terms import CONNECTIVES, RELATIONS, ZERO, E, Term, num, op, rational
from .algebra import in_other_words
from .goals import Goal
from .intervals import Enclosures

Formula = Any
LEVELS = 4  # each adds facts to the one before, which helps some goals and slows the others
_COMPARE = {"le": "__le__", "lt": "__lt__", "ge": "__ge__", "gt": "__gt__", "eq": "__eq__", "ne": "__ne__"}
_INCREASING = ("atan", "asinh", "erf", "floor", "ceil", "sign")


def _root_degree(term: Term) -> int:
    """q, if the term is a q-th root of low degree, and else 0."""
    exponent = Fraction(1, 2) if term.op == "sqrt" else rational(term.args[1]) if term.op == "pow" else None
    return exponent.denominator if exponent and exponent.numerator == 1 and 1 < exponent.denominator <= 6 else 0


class Encoding:
    def __init__(self, goal: Goal, level: int, whole: bool) -> None:
        self.goal, self.level, self.whole = goal, level, whole
        self.context = z3.Context()
        self.facts: list[Formula] = []
        self.atoms: dict[Term, Formula] = {}
        self.curve: list[tuple[Formula, Formula, Formula]] = []  # (guard, x, y) with y = e^x
        self._known: dict[Term, Formula] = {}
        self._enclosures = Enclosures(goal.box)
        # An enclosure says nothing of a term that has no value, as one in an unused case may not.
        self._all_defined = not any(part.op in ("cases", "or") for h in goal.given for part in h.walk())
        self._all_defined &= not any(part.op == "cases" for part in goal.shows.walk())

    def number(self, value: Any) -> Formula:
        return z3.RealVal(str(value), self.context)

    def __call__(self, term: Term) -> Formula:
        if term not in self._known:
            self._known[term] = self._encode(term)
        return self._known[term]

    def _variable(self, integer: bool = False) -> Formula:
        return z3.ToReal(z3.FreshInt("n", self.context)) if integer and self.whole else z3.FreshReal("x", self.context)

    def _encode(self, term: Term) -> Formula:
        if term.op == "num":
            return self.number(term.value)
        if term.op == "sym":
            value = self._variable(term.name in self.goal.integers)
            self._enclose(term, value)
            return value
        if term.op in CONNECTIVES:
            return (z3.And if term.op == "and" else z3.Or)([self(arg) for arg in term.args], self.context)
        if term.op in RELATIONS:
            left, right = map(self, term.args)
            if term.op in ("lt", "gt") and all(map(self.goal.is_integer, term.args)):
                return left + 1 <= right if term.op == "lt" else left >= right + 1
            return getattr(left, _COMPARE[term.op])(right)
        if (other := in_other_words(term)) is not None:
            return self(other)
        exponent = rational(term.args[1]) if term.op == "pow" else None
        if (
            exponent is not None
            and abs(exponent.numerator) <= 40
            and exponent.denominator <= 6
            and not _root_degree(term)
        ):
            base = self(term.args[0] ** num(Fraction(1, exponent.denominator)))
            power = reduce(lambda a, _: a * base, range(abs(exponent.numerator)), self.number(1))
            return power if exponent >= 0 else 1 / power
        args = [] if term.name else [self(arg) for arg in term.args]
        match term.op:
            case "add" | "mul":
                return z3.Sum(args) if term.op == "add" else z3.Product(args)
            case "neg":
                return -args[0]
            case "div":
                return args[0] / args[1]
            case "abs":
                return z3.If(args[0] >= 0, args[0], -args[0])
            case "sign":
                return z3.If(args[0] > 0, self.number(1), z3.If(args[0] < 0, self.number(-1), self.number(0)))
            case "min" | "max":
                return reduce(lambda a, b: z3.If(a <= b if term.op == "min" else a >= b, a, b), args)
            case "cases":
                pairs = list(zip(args[::2], args[1::2], strict=True))
                return reduce(lambda rest, pair: z3.If(pair[1], pair[0], rest), pairs[::-1], self._variable())
        value = self._known[term] = self.atoms[term] = self._variable(term.op in ("floor", "ceil"))
        self._describe(term, value, args)
        return value

    def _enclose(self, term: Term, value: Formula, guard: Formula = None) -> None:
        """Sound only together with the hypotheses, from which the box comes."""
        for end, side in zip(self._enclosures(term), (-1, 1), strict=True):
            if type(end) is fmpq and abs(end) < fmpq(10) ** 30:
                # Long fractions slow z3 down badly.
                unit = fmpq(1, 10 ** (4 if term.free else 6 * (1 + self.level)))
                end = end if end.height_bits() < 40 else side * (side * end / unit).ceil() * unit
                fact = value >= self.number(end) if side < 0 else value <= self.number(end)
                self.facts.append(fact if guard is None else z3.Implies(guard, fact))

    def _describe(self, term: Term, y: Formula, args: list[Formula]) -> None:
        x: Formula = args[0] if args else None
        guard = true = z3.BoolVal(True, self.context)
        facts = []
        if degree := _root_degree(term):
            self.facts.append(z3.Implies(x >= 0, z3.And(y >= 0, z3.Product([y] * degree) == x)))
            return
        match term.op:
            case "e":
                self.curve.append((true, self.number(1), y))
            case "exp":
                self.curve.append((true, x, y))
            case "log":
                guard = x > 0
                self.curve.append((guard, y, x))
            case "pow":
                guard, facts = x > 0, [y > 0]
                self._power(term, y, *args)
            case "W" | "Wm1":
                guard = (
                    self(self.goal.condition(term))
                    if term.op == "Wm1" or not self._is_nonnegative(term.args[0])
                    else x >= 0
                )
                facts = [y >= -1 if term.op == "W" else y <= -1, y * self(op("exp", term)) == x]
                if self.level and term.op == "W":
                    self.curve.append((x > 0, y + self(op("log", term)), x))
            case "floor" | "ceil":
                facts = [y <= x, x < y + 1] if term.op == "floor" else [y >= x, x > y - 1]
            case "sin" | "cos":
                if self.level and term.op == "cos":
                    facts = [y * y + self(op("sin", *term.args)) * self(op("sin", *term.args)) == 1, y >= 1 - x * x / 2]
                elif term.op == "sin":
                    facts = [z3.If(x >= 0, z3.And(y <= x, -y <= x), z3.And(y >= x, -y >= x))]
            case "atan" | "asinh":
                facts = [z3.If(x > 0, z3.And(y > 0, y < x), z3.If(x < 0, z3.And(x < y, y < 0), y == 0))]
            case "factorial" if self.goal.is_integer(term):
                guard, facts = x >= 0, [y >= 1, y >= x]
            case _ if term.free:
                return
        self.facts += [z3.Implies(guard, fact) for fact in facts]
        if not term.free or (self._all_defined and (self.level or term.op in ("sin", "cos"))):
            self._enclose(term, y, guard)

    def _is_nonnegative(self, term: Term) -> bool:
        return self._enclosures.truth(op("ge", term, ZERO)) is True

    def _power(self, term: Term, y: Formula, base: Formula, exponent: Formula) -> None:
        """Signs, and Bernoulli's inequality on both sides of exponent 1."""
        line, whole = 1 + exponent * (base - 1), self.goal.is_integer(term.args[1])
        self.facts += [
            z3.Implies(exponent == 0, y == 1),
            z3.Implies(z3.And(base == 0, exponent > 0), y == 0),
            z3.Implies(z3.And(base >= 0, exponent >= 0), z3.If(base <= 1, y <= 1, y >= 1)),
            z3.Implies(z3.And(base >= (-1 if whole and self.level else 0), exponent >= (0 if whole else 1)), y >= line),
            z3.Implies(z3.And(base >= 0, exponent >= 1), z3.If(base <= 1, y <= base, y >= base)),
        ]
        if whole:
            self.facts.append(z3.Implies(z3.And(base >= -1, base <= 1, exponent >= 0), z3.And(y >= -1, y <= 1)))
        else:
            self.facts.append(z3.Implies(z3.And(base >= 0, exponent >= 0, exponent <= 1), y <= line))
        if self.level == 3:
            above = self(op("exp", term.args[1] * (term.args[0] - 1)))
            self.facts.append(z3.Implies(z3.And(base >= 0, exponent >= 0), z3.And(y >= 0, y <= above)))
        if self.level == 2:
            self.curve.append((base > 0, exponent * self(op("log", term.args[0])), y))

    def relate(self) -> None:
        """Points of y = e^x are in order, and each lies above the tangent at each other."""
        origin = (z3.BoolVal(True, self.context), self.number(0), self.number(1))
        if self.level >= 3 and self.curve:
            self(E)
        self.facts += [z3.Implies(guard, y > 0) for guard, _, y in self.curve]
        constants = [value for term, value in self.atoms.items() if not term.free]
        for first, second in itertools.combinations([origin, *self.curve], 2):
            (g, a, p), (h, b, q) = first, second
            facts = [(a <= b) == (p <= q), (b <= a) == (q <= p)]
            if first is not origin and (self.level == 1 or (self.level and any(p is e or q is e for e in constants))):
                facts += [(a + b <= 0) == (p * q <= 1), (a + b >= 0) == (p * q >= 1)]
            if self.level >= (1 if first is origin else 2):
                facts += [z3.Or(a == b, z3.And(q > p * (1 + b - a), p > q * (1 + a - b)))]
            self.facts.append(z3.Implies(z3.And(g, h), z3.And(facts)))
        if self.level >= 3 and self.curve:
            self.facts += [
                z3.Implies(z3.And(g, h), p * (b - a) * self(E) <= q)
                for (g, a, p), (h, b, q) in itertools.permutations(self.curve, 2)
            ]
        for (s, p), (t, q) in itertools.combinations(list(self.atoms.items()), 2):
            if s.op == t.op and s.args and not s.name:
                same = z3.And([self(a) == self(b) for a, b in zip(s.args, t.args, strict=True)])
                self.facts.append(z3.Implies(same, p == q))
                if s.op in _INCREASING:
                    a, b = self(s.args[0]), self(t.args[0])
                    self.facts += [z3.Implies(a <= b, p <= q), z3.Implies(b <= a, q <= p)]


def refutation_problem(goal: Goal, level: int, whole: bool, limit: int, seconds: float) -> tuple[Any, Encoding]:
    """A solver whose constraints any counterexample to the goal would satisfy.

    `whole` tells z3 which variables are integers; without it, z3 uses its complete method for the reals.
    `limit` is in z3's own units of work, and `seconds` is a backstop for where z3 does not count it.
    """
    encode = Encoding(goal, level, whole)
    assumed = [*goal.given]
    for term in (*(h for h in goal.given if h.op in RELATIONS), goal.shows):
        assumed += goal.implied(term)
    claims = [*map(encode, dict.fromkeys(assumed)), z3.Not(encode(goal.shows))]
    encode.relate()
    solver = z3.Solver(ctx=encode.context) if whole else z3.Tactic("qfnra-nlsat", encode.context).solver()
    solver.set(rlimit=limit, timeout=int(1000 * seconds), ctrl_c=False)
    solver.add(*claims, *encode.facts)
    return solver, encode


def decide(goal: Goal, level: int, whole: bool, limit: int, seconds: float = 30) -> tuple[bool, int]:
    """Whether z3 proves the goal, and how much of `limit` it used."""
    solver, _ = refutation_problem(goal, level, whole, limit, seconds)
    answer = solver.check()
    return answer == z3.unsat, limit if answer == z3.unknown else dict(list(solver.statistics())).get("rlimit count", 0)
