"""Random scalar terms, and a reference evaluator in mpmath that shares no code with the engine."""

from fractions import Fraction

import mpmath
import numpy as np
from flint import fmpq
from mpmath import mpf

from verify.exact.evaluator import Evaluator
from verify.logic.records import OPERATORS
from verify.logic.statement import Statement, Variable
from verify.logic.terms import PI, RELATIONS, TRUE, E, Term, num, op, sym
from verify.logic.types import INTEGER, REAL

NAMES = ("x", "y")
CORNERS = [Fraction(n, d) for n, d in ((0, 1), (1, 1), (-1, 1), (2, 1), (-2, 1), (3, 1), (1, 2), (-1, 2), (1, 4))]
EXPONENTS = [Fraction(n, d) for n, d in ((0, 1), (2, 1), (3, 1), (-1, 1), (-2, 1), (1, 2), (1, 3), (-3, 2))]
UNARY = tuple(name for name, operator in OPERATORS.items() if operator.entrywise and operator.arity == 1)
COMMON = ("neg", "sqrt", "exp", "log", "abs")


def random_value(random):
    if random.random() < 0.4:
        return random.choice(CORNERS)
    return Fraction(random.randint(-300, 400), random.choice((64, 97, 100, 1000)))


def random_point(random):
    return {name: random_value(random) for name in NAMES}


def random_term(random, depth, names=NAMES):
    if depth == 0 or random.random() < 0.1:
        if random.random() < 0.7:
            return sym(name := random.choice(names), INTEGER if name == "k" else REAL)
        return random.choice([E, PI, *map(num, CORNERS)])

    def inner(names=names):
        return random_term(random, depth - 1, names)

    kind = random.random()
    if kind < 0.3:
        return op(random.choice(random.choice((UNARY, COMMON))), inner())
    if kind < 0.42:
        return op("pow", inner(), num(random.choice(EXPONENTS)))
    if kind < 0.46:
        return op(random.choice(("nth_root", "binomial")), inner(), num(random.choice((2, 3, 4))))
    if kind < 0.5:
        return op("cases", inner(), op(random.choice(RELATIONS), inner(), inner()), inner(), TRUE)
    if kind < 0.54:
        limits = num(random.randint(-1, 2)), num(random.randint(0, 3))
        return Term(random.choice(("sum", "product")), (*limits, inner((*names, "k"))), "k")
    binary = ("add", "add", "add", "mul", "mul", "div", "div", "pow", "min", "max", "log_base")
    return op(random.choice(binary), inner(), inner())


def evaluate(term, ar, point):
    """The engine's value. Call it inside `ar.active()`."""
    statement = Statement({name: Variable() for name in point}, (), TRUE)
    exact = {name: np.array([fmpq(x.numerator, x.denominator)], dtype=object) for name, x in point.items()}
    return Evaluator(statement, ar, {name: ar.array(x) for name, x in exact.items()})(term)[0]


class NoValue(Exception):
    pass


class OutOfReach(Exception):
    """Too large to compute, or so near a jump or a domain's edge that rounding would pick the side."""


def _settled(*edges):
    if any(abs(gap) < mpf(10) ** -40 for gap in edges):
        raise OutOfReach


def _power(base, exponent):
    if (base == 0 and exponent < 0) or (base < 0 and exponent != int(exponent)):
        raise NoValue
    return base**exponent


def _root(x, degree):
    return -_power(-x, 1 / degree) if x < 0 and degree % 2 else _power(x, 1 / degree)


def _factorial(x):
    if x < 0:
        raise NoValue
    return mpmath.factorial(x)


_FUNCTIONS = {
    "add": lambda *xs: mpmath.fsum(xs),
    "mul": lambda *xs: mpmath.fprod(xs),
    "neg": lambda x: -x,
    "div": lambda a, b: a / b,
    "abs": abs,
    "min": min,
    "max": max,
    "pow": _power,
    "nth_root": _root,
    "factorial": _factorial,
    "log_base": lambda x, base: _real(mpmath.log(x)) / _real(mpmath.log(base)),
    "W": mpmath.lambertw,
    "Wm1": lambda x: mpmath.lambertw(x, -1),
}
_HOLDS = {"le": (-1, 0), "lt": (-1,), "ge": (0, 1), "gt": (1,), "eq": (0,), "ne": (-1, 1)}
_TOTAL = ("add", "mul", "neg", "abs", "min", "max", "exp", "sin", "cos", "atan", "sinh", "cosh", "tanh", "erf")


def _real(value):
    if value.imag != 0 or not mpmath.isfinite(value):
        raise NoValue
    if value != 0 and not mpf(10) ** -12 < abs(value) < 10**6:
        raise OutOfReach
    return value.real


def reference(term, point):
    """The value by the textbook definitions. Call it at a high precision."""
    if term.op in ("num", "sym"):
        value = term.value if term.op == "num" else point[term.name]
        return mpf(value.numerator) / value.denominator
    if term.op in ("e", "pi"):
        return +getattr(mpmath.mp, term.op)
    if term.op == "cases":
        value, condition, otherwise, _ = term.args
        try:
            left, right = (reference(side, point) for side in condition.args)
        except NoValue:
            raise OutOfReach from None
        if not all(map(_is_leaf, condition.args)):
            _settled(left - right)
        return reference(value if mpmath.sign(left - right) in _HOLDS[condition.op] else otherwise, point)
    if term.op in ("sum", "product"):
        low, high = (int(reference(limit, point)) for limit in term.args[:2])
        values = [reference(term.args[2], {**point, term.name: k}) for k in range(low, high + 1)]
        return _real((mpmath.fsum if term.op == "sum" else mpmath.fprod)(values) + mpf(0))
    args = [reference(arg, point) for arg in term.args]
    if term.op not in _TOTAL:
        # Every jump and edge is at an integer, but for those of tan and Lambert's W.
        _settled(*(x - mpmath.nint(x) for x, arg in zip(args, term.args, strict=True) if not _is_leaf(arg)))
        _settled(args[0] + 1 / mpmath.e if term.op in ("W", "Wm1") else 1)
    try:
        return _real((_FUNCTIONS.get(term.op) or getattr(mpmath, term.op))(*args))
    except (ZeroDivisionError, ValueError):
        raise NoValue from None


def _is_leaf(term):
    """Whether its value is an integer in mpmath only when it truly is one."""
    return not term.args or (term.op == "neg" and _is_leaf(term.args[0]))
