"""The expansion of a term. If there is one, the term has a value wherever the expansion holds, provided that its
`constants` have.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise

from flint import arb, fmpq

from ...logic.indices import linear
from ...logic.terms import (
    CONNECTIVES,
    ONE,
    PI,
    RELATIONS,
    TWO,
    ZERO,
    Term,
    add,
    conjuncts,
    gt,
    in_other_words,
    lt,
    negation,
    num,
    op,
    rational,
)  # fmt: skip
from ..algebra import Algebra, Rejected, require
from ..arithmetic import SIGNS_OF
from ..calculus import derivative
from ..intervals import Box, Interval
from . import totals
from .expansions import SHIFT, Expansion, Expansions, NoValue
from .scales import UNIT, Knows, TooShort, Unsettled, logarithm

LENGTHS = (2, 4, 7, 11)  # of expansions, to be tried in turn
_SMOOTH_EVERYWHERE = ("sin", "cos", "atan", "asinh", "erf", "erfc")
_SMOOTH_AT_ZERO = ("asin", "acos", "W")
STIRLING, LAMBERT, MILLS = "Stirling's series", "the growth of W", "the asymptotic series of erfc"
TRUSTED = {
    STIRLING: "For x > 0, log x! is (x + ½) log x − x + ½ log 2π + 1/(12x) − 1/(360x³), to within 1/(1260x⁵).",
    LAMBERT: "For x ≥ e, log x − log log x ≤ W(x) ≤ log x.",
    MILLS: "For x > 0, x √π exp(x²) erfc(x) is 1 − 1/(2x²), to within 3/(4x⁴).",
}


class Expander(Expansions):
    def __init__(self, x: Term, knows: Knows, box: Box, start: fmpq | None, length: int) -> None:
        super().__init__(x, knows, box, start, length)
        self.constants: dict[Term, None] = {}
        self.unknowns: dict[Term, Interval] = {}  # numbers that exist, such as Euler's constant, and where they lie
        self._expansions: dict[Term, Expansion] = {}

    def another(self, x: Term, start: fmpq | None) -> Expander:
        other = Expander(x, self._knows, self.box, start, self.length)
        other.constants, other.unknowns, other.box = self.constants, self.unknowns, self.box
        return other

    def __call__(self, term: Term) -> Expansion:
        if term not in self._expansions:
            if self.x.name in term.free:
                self._expansions[term] = self._expand(term)
            else:
                require(term.type.is_number, "only numbers have expansions")
                self.constants[term] = None
                self._expansions[term] = self.constant(term)
        return self._expansions[term]

    def holds(self, condition: Term) -> bool:
        """Whether it is true from some point on, or else false from some point on."""
        if condition.op in CONNECTIVES:
            decisive, failure = condition.op == "or", None
            for part in condition.args:
                try:
                    if self.holds(part) == decisive:
                        return decisive
                except Rejected as error:
                    failure = failure or error
            if failure:
                raise failure
            return not decisive
        require(condition.op in RELATIONS, "this has no expansion")
        if self.x.name not in condition.free:
            self.constants |= dict.fromkeys(condition.args)
            if self.knows(condition) or self.knows(negation(condition)):
                return self.knows(condition)
        left, right = map(self, condition.args)
        gap = self.minus(left, right)
        if gap.terms or not gap.error:
            return self.sign_of(gap) in SIGNS_OF[condition.op]
        return (self._outweighs(left, right) or -self._outweighs(right, left, or_else=True)) in SIGNS_OF[condition.op]

    def _outweighs(self, u: Expansion, v: Expansion, or_else: bool = False) -> int:
        """The sign of u, if the bounds show it to be the larger in size, though the two are of one order."""
        if u.terms and self.is_explicit:
            monomial, coefficient, sign, small = self.leading(u)
            ((other, size),) = self.envelope(v) or [(monomial, arb(0))]
            is_larger = other == monomial and size * self.size(ONE / coefficient) < 1 - self.reach(small)
            if is_larger and self.is_explicit:
                return sign
        if or_else:
            raise TooShort("the expansion is too short")
        return 0

    def limit(self, term: Term) -> Term | int:
        """±1 stands for ±∞."""
        u = self(term)
        if u.terms and self.growth(u.terms[0][0]) > 0:
            return self.sign_of(u)
        return self.parts(u)[1]

    def needs(self, condition: Term, *assuming: Term) -> None:
        for part in conjuncts(condition):
            if not self.knows(part, *assuming):
                raise Unsettled(*[part] * (not assuming))

    def _expand(self, term: Term) -> Expansion:
        args = term.args
        require(term.type.is_number, "only numbers have expansions")
        match term.op:
            case "sym":
                return self.monomial(logarithm(0))
            case "add":
                return self.add(*map(self, args))
            case "neg":
                return self.scaled(self(args[0]), -1)
            case "mul":
                return reduce(self.times, map(self, args))
            case "div":
                return self.times(self(args[0]), self.power(self(args[1]), -ONE))
            case "sqrt" | "nth_root":
                return self._power(args[0], ONE / (args[1] if args[1:] else TWO), is_a_root=bool(args[1:]))
            case "pow":
                return self._power(args[0], args[1])
            case "exp":
                return self._exp(args[0])
            case "log":
                return self.log(self(args[0]))
            case "abs":
                return self._absolute(self(args[0]))
            case "sign":
                return self.constant(num(self.sign_of(self(args[0]))))
            case "min" | "max":
                return reduce(lambda u, v: self._extreme(u, v, 1 if term.op == "max" else -1), map(self, args))
            case "cases":
                chosen = (value for value, test in zip(args[::2], args[1::2], strict=True) if self.holds(test))
                if (value := next(chosen, None)) is None:
                    raise NoValue
                return self(value)
            case "floor" | "ceil":
                parts = args[0].args if args[0].op == "add" else args
                if self.x.name in (rest := add(*(part for part in parts if not part.is_integer))).free:
                    return self.add(self(args[0]), self.bounded(1))
                return self.add(*(self(part) for part in parts if part.is_integer), self(op(term.op, rest)))
            case "factorial" | "gamma":
                return self._factorial(term)
            case "binomial":
                return self._binomial(*args)
            case "sum" | "series" | "int":
                return totals.expansion(self, term)
            case "product":
                return self(op("exp", Term("sum", (*args[:2], op("log", args[2])), term.name)))
        if (spelt := in_other_words(term)) is not None:
            return self(spelt)
        require(term.op in (*_SMOOTH_EVERYWHERE, *_SMOOTH_AT_ZERO), f"{term.op} has no expansion")
        return self._special(term)

    def _power(self, base: Term, exponent: Term, is_a_root: bool = False) -> Expansion:
        count = rational(exponent)
        if count is not None and count.denominator == 1 and 0 <= count <= 12:
            return reduce(self.times, [self(base)] * int(count), self.monomial(UNIT))
        if is_a_root:  # an odd root of a negative number has a value
            require(self.sign_of(self(base)) > 0, "this root has no expansion")
        if self.x.name not in exponent.free:
            self(exponent)
            is_zero = not self(base).terms and not self(base).error
            return self(base) if is_zero and self.knows(gt(exponent, 0)) else self.power(self(base), exponent)
        if self.sign_of(self(base)) == 0 and self.holds(gt(exponent, 0)):
            return self(base)
        if exponent.is_integer and self.sign_of(self(base)) < 0:
            size, parity = self._power(-base, exponent), linear(exponent)
            is_fixed = all(times % 2 == 0 for part, times in parity.items() if part is not ONE)
            return self.scaled(size, (-1) ** (parity.get(ONE, 0) % 2)) if is_fixed else self.bounded(1, size)
        return self._exp(exponent * op("log", base))

    def _exp(self, exponent: Term) -> Expansion:
        u = self(exponent)
        if not (u.error and self.growth(u.error[0]) >= 0 and u.terms and self.sign_of(u) < 0):
            return self.exp(u)
        # The exponent is not known to within 1. But it is soon below half of its first term.
        half = self.scaled(Expansion(u.terms[:1]), ONE / TWO)
        self.sign_of(self.minus(u, half))
        return self.bounded(1, self.exp(half))

    def _absolute(self, u: Expansion) -> Expansion:
        try:
            return self.scaled(u, self.sign_of(u)) if u.terms else u
        except Unsettled:  # ||u| − |c·m|| is at most |u − c·m|
            (monomial, coefficient), *rest = u.terms
            size = self.monomial(monomial, self.algebra.ratio(op("abs", self.algebra.term(coefficient))))
            return self.add(size, self.bounded(1, Expansion(tuple(rest), u.error)))

    def _extreme(self, u: Expansion, v: Expansion, side: int) -> Expansion:
        gap = self.minus(u, v)
        return (u if self.sign_of(gap) == side else v) if gap.terms else self.add(v, gap)

    def tends_to_infinity(self, term: Term, least: int) -> None:
        u = self(term)
        require(u.terms and self.growth(u.terms[0][0]) > 0 and self.holds(gt(term, least)), "it does not tend to ∞")

    def _factorial(self, term: Term) -> Expansion:
        """Near a point, only its value there is known, and a bound on its slope."""
        (x,), u = term.args, self(term.args[0])
        if u.terms and self.growth(u.terms[0][0]) > 0:
            return self.exp(self._log_factorial(x if term.op == "factorial" else x - 1))
        require(self.holds(gt(x, 0)), f"{term.op} has no expansion here")
        if term.op == "gamma":
            return self(op("factorial", x) / x)
        _, centre, small = self.parts(u)
        value = op("factorial", centre + SHIFT)
        return self.taylor(small, (value, derivative(value, SHIFT.name)).__getitem__, 1)

    def _log_factorial(self, n: Term) -> Expansion:
        """Stirling's series stops short of log n! by less than its next term."""
        self.tends_to_infinity(n, 0)
        series = (n + ONE / 2) * op("log", n) - n + op("log", TWO * PI) / 2 + ONE / (n * 12) - ONE / (n**3 * 360)
        return self.add(self(series), self.bounded(1, self(ONE / (n**5 * 1260))))

    def _binomial(self, n: Term, k: Term) -> Expansion:
        require(k.is_integer, "this binomial has no expansion")
        for count in (rational(self.algebra.normal(each)) for each in (k, n - k)):
            if count is not None and count.denominator == 1 and 0 <= count <= 12:
                self.tends_to_infinity(n, 12)
                return reduce(self.times, (self((n - j) / (j + 1)) for j in range(int(count))), self.monomial(UNIT))

        def log_factorial(m: Term) -> Expansion:
            m = self.algebra.normal(m)
            if self.x.name in m.free:
                return self._log_factorial(m)
            self.needs(op("ge", m, ZERO))
            return self.constant(op("log", op("factorial", m)))

        return self.exp(self.minus(log_factorial(n), self.add(log_factorial(k), log_factorial(n - k))))

    def _special(self, term: Term) -> Expansion:
        (x,) = term.args
        u = self(x)
        first = u.terms[0][0] if u.terms else u.error[0] if u.error else UNIT
        if self.growth(first) > 0 or (u.error and self.growth(u.error[0]) >= 0):
            return self.bounded(1) if term.op in ("sin", "cos") else self._far_out(term.op, x)
        _, centre, small = self.parts(u)
        if term.op in ("asin", "acos") and (side := rational(centre)) in (1, -1):
            angle = TWO * op("asin", op("sqrt", (ONE - centre * x) / 2))  # acos|x|, by the half-angle formula
            return self(centre * (PI / 2 - angle) if term.op == "asin" else angle if side == 1 else PI - angle)
        require(term.op in _SMOOTH_EVERYWHERE or centre is ZERO, f"{term.op} has no expansion here")
        self.ensure(term.op in _SMOOTH_EVERYWHERE or self.reach(small) < arb(1) / 3)
        derivatives, algebra = [op(term.op, centre + SHIFT)], Algebra()

        def nth(k: int) -> Term:
            while len(derivatives) <= k:
                derivatives.append(algebra.normal(derivative(derivatives[-1], SHIFT.name)))
            return derivatives[k]

        return self.taylor(small, nth, self.length if term.op in ("sin", "cos") else min(self.length, 6))

    def _far_out(self, function: str, x: Term) -> Expansion:
        if function in ("atan", "asinh", "erf", "erfc") and self.holds(lt(x, 0)):
            mirrored = op(function, -x)
            return self(TWO - mirrored if function == "erfc" else -mirrored)
        self.tends_to_infinity(x, 3 if function == "W" else 0)
        match function:
            case "atan":
                return self(PI / 2 - op("atan", ONE / x))
            case "asinh":
                return self(op("log", x + op("sqrt", x**2 + 1)))
            case "erf":
                return self(ONE - op("erfc", x))
            case "erfc":  # the series stops short by less than its next term
                series = self.add(self(ONE - ONE / (x**2 * 2)), self.bounded(1, self(num(3) / (x**4 * 4))))
                return self.times(self(op("exp", -(x**2)) / (x * op("sqrt", PI))), series)
        require(function == "W", f"{function} has no expansion here")
        # W = log x − log W, and each round of that sharpens the bounds that it starts from.
        log, loglog = self(op("log", x)), self(op("log", op("log", x)))
        value = self.add(log, self.bounded(1, loglog))
        for _ in range(self.length):
            value = self.minus(log, self.log(value))
        return value


def facts_in(term: Term) -> Iterator[str]:
    """The names of the trusted expansions that a term may call for."""
    operations = {part.op for part in term.walk()}
    for name, functions in ((STIRLING, {"factorial", "gamma", "binomial"}), (LAMBERT, {"W"}), (MILLS, {"erf", "erfc"})):
        yield from [name] * bool(operations & functions)


def limit_of(
    term: Term, knows: Knows, box: Box, length: int, start: fmpq | None = None
) -> tuple[Term | int, list[Expander]]:
    """Of a `limit` or a `sequence_limit`. A side on which the body has no value does not count."""
    y = term.bound
    if term.op == "sequence_limit" or term.args[0].type.kind == "infinity":
        paths = [-y if term.args[0].op == "minus_infinity" else y]
    else:
        require(y.name not in term.args[0].free, "the point of this limit has the name of its variable")
        paths = [term.args[0] + num(side) / y for side in (1, -1) if rational(term.args[1]) in (0, side)]
    values, used = [], []
    for path in paths:
        expander = Expander(y, knows, box, start, length)
        try:
            values.append(expander.limit(term.body_at(path)))
        except NoValue:
            continue
        used.append(expander)
    if not values:
        raise NoValue
    require(len(used) == 1 or not any(each.unknowns for each in used), "the two sides may differ")
    gaps = [
        a - b if isinstance(a, Term) and isinstance(b, Term) else ZERO if a == b else ONE for a, b in pairwise(values)
    ]
    if not all(map(used[0].algebra.is_zero, gaps)):
        raise NoValue if all(Algebra().ratio(gap).value for gap in gaps) else Rejected("the two sides may differ")
    return values[0], used
