"""z3 decides polynomial goals. Each other function becomes a variable, with the facts that its record lists.

Every fact is guarded by its function's domain, so any real point extends to a model of all of them.
"""

from __future__ import annotations

import itertools
import time
from fractions import Fraction
from functools import reduce
from typing import Any

import z3
from flint import fmpq

from ..exact.intervals import Enclosures
from ..logic.records import Fact
from ..logic.terms import CONNECTIVES, RELATIONS, E, Term, in_other_words, num, rational
from . import backstop
from .goals import Goal, condition, implied

Formula = Any
_SHORTEST_TIMER = 2  # seconds by the wall clock, after which z3's strategy for integers drops a method
_COMPARE = {"le": "__le__", "lt": "__lt__", "ge": "__ge__", "gt": "__gt__", "eq": "__eq__", "ne": "__ne__"}
_MOST_REMEMBERED = 2000
_proved: dict[tuple, int] = {}  # with the work that each took. Only `decide` writes here.


def _root_degree(term: Term) -> int:
    """q, if the term is a q-th root of low degree, and else 0."""
    exponent = Fraction(1, 2) if term.op == "sqrt" else rational(term.args[1]) if term.op == "pow" else None
    return exponent.denominator if exponent and exponent.numerator == 1 and 1 < exponent.denominator <= 6 else 0


class Encoding:
    def __init__(self, goal: Goal, level: int, whole: bool) -> None:
        self.level, self.whole = level, whole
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
            value = self._variable(term.is_integer)
            self._enclose(term, value)
            return value
        if term.op in CONNECTIVES:
            return (z3.And if term.op == "and" else z3.Or)([self(arg) for arg in term.args], self.context)
        if term.op in RELATIONS:
            left, right = map(self, term.args)
            if term.op in ("lt", "gt") and all(side.is_integer for side in term.args):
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

    def _guard(self, when: Term | None) -> Formula:
        if when is None or (self._all_defined and self._enclosures.truth(when) is True):
            return z3.BoolVal(True, self.context)
        # Between integers, > would become ≥ 1 + …, and the fact would say nothing of the reals in between.
        if when.op in RELATIONS:
            return getattr(self(when.args[0]), _COMPARE[when.op])(self(when.args[1]))
        return z3.And(list(map(self._guard, when.args)), self.context) if when.op == "and" else self(when)

    def _describe(self, term: Term, y: Formula, args: list[Formula]) -> None:
        if degree := _root_degree(term):
            self.facts.append(z3.Implies(args[0] >= 0, z3.And(y >= 0, z3.Product([y] * degree) == args[0])))
            return
        if term is E:
            self.curve.append((self._guard(None), self.number(1), y))
        operator = term.operator
        facts = list(operator.facts(term, *term.args)) if operator.facts else []
        for fact in (fact for fact in facts if self.level in fact.levels):
            if isinstance(fact, Fact):
                self.facts.append(z3.Implies(self._guard(fact.when), self(fact.holds)))
            else:
                self.curve.append((self._guard(fact.when), self(fact.x), self(fact.y)))
        if not term.free:
            self._enclose(term, y)  # which says nothing, unless the constant has a value
        elif (facts or operator.trend) and self._all_defined and (self.level or term.op in ("sin", "cos")):
            self._enclose(term, y, self._guard(condition(term)))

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
                trend = s.operator.trend
                if trend and not (trend.even or s.operator.domain or s.op == "exp"):
                    a, b = (self(term.args[0]) for term in ((s, t) if trend.rises else (t, s)))
                    self.facts += [z3.Implies(a <= b, p <= q), z3.Implies(b <= a, q <= p)]


def over_the_reals(context: z3.Context) -> Any:
    """z3's complete method, without its step of factoring: if a limit interrupts that, z3 5.5 may crash."""
    simplify = z3.With("simplify", elim_and=True, blast_distinct=True, ctx=context)
    purify = z3.With("purify-arith", complete=False, ctx=context)
    reduce = ("propagate-values", "solve-eqs", "elim-uncnstr", "elim-term-ite", purify, "solve-eqs", purify)
    return z3.Then(simplify, purify, *reduce, simplify, "tseitin-cnf-core", simplify, "nlsat", ctx=context).solver()


def refutation_problem(goal: Goal, level: int, whole: bool, limit: int) -> tuple[Any, Encoding]:
    """A solver whose constraints any counterexample to the goal would satisfy.

    `whole` tells z3 which variables are integers; without it, z3 uses its complete method for the reals.
    `limit` is in z3's own units of work.
    """
    encode = Encoding(goal, level, whole)
    assumed = [*goal.given]
    for term in (*(h for h in goal.given if h.op in RELATIONS), goal.shows):
        assumed += implied(term)
    claims = [*map(encode, dict.fromkeys(assumed)), z3.Not(encode(goal.shows))]
    encode.relate()
    solver = z3.Solver(ctx=encode.context) if whole else over_the_reals(encode.context)
    solver.set(rlimit=limit, ctrl_c=False)
    solver.add(*claims, *encode.facts)
    return solver, encode


def solve(solver: Any, whole: bool, seconds: float) -> Any:
    """z3's answer. `seconds` is a backstop, for where z3 does not count its work."""
    started = time.monotonic()
    with backstop.after(seconds, solver.ctx.interrupt) as alarm:
        answer = solver.check()
    its_own_clock = whole and answer == z3.unknown and time.monotonic() - started > _SHORTEST_TIMER
    if alarm.fired or its_own_clock:
        backstop.note_firing()
        return z3.unknown
    return answer


def decide(goal: Goal, level: int, whole: bool, limit: int, seconds: float = 30) -> tuple[bool, int]:
    """Whether z3 proves the goal, and how much of `limit` it used."""
    solver, _ = refutation_problem(goal, level, whole, limit)
    answer = solve(solver, whole, seconds)
    used = limit if answer == z3.unknown else dict(list(solver.statistics())).get("rlimit count", 0)
    if answer == z3.unsat:
        if len(_proved) >= _MOST_REMEMBERED:
            _proved.clear()
        _proved[goal.given, goal.shows, level, whole] = used
    return answer == z3.unsat, used


def proves(goal: Goal, level: int, whole: bool, limit: int) -> bool:
    """What z3 has just proved for a prover, it is not asked again."""
    return _proved.get((goal.given, goal.shows, level, whole), limit) < limit or decide(goal, level, whole, limit)[0]
