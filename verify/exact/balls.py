"""Real functions of one exact number or Arb ball. Each returns a rational where it can.

This file is part of the trusted base. A function answers UNDEFINED only when the whole ball lies
outside its domain, and a number only when the whole ball lies inside. Zero is tested with `==`, because
`fmpq(0).is_zero()` is False in python-flint 0.9.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from ..logic.records import OPERATORS, Operator
from ..logic.terms import Term, conjuncts, rational, sym, upward
from .boxed import UNDEFINED, UNKNOWN, Missing, missing_among

Number = Any
ZERO, ONE = fmpq(0), fmpq(1)
LARGEST_EXACT_BITS = 20_000


def known_sign(x: Number) -> float:
    """Comparisons of balls are False on overlap, so each sign is asked for by itself."""
    return 1.0 if x > 0 else -1.0 if x < 0 else 0.0 if x == 0 else math.nan


def finite(x: Number) -> Number:
    return x if x.is_finite() else UNKNOWN


def from_float(x: float) -> fmpq:
    return fmpq(*x.as_integer_ratio())


def from_fraction(x: int | Fraction) -> fmpq:
    return fmpq(x.numerator, x.denominator)


def to_fraction(x: fmpq) -> Fraction:
    return Fraction(int(x.p), int(x.q))


def exact(x: Number) -> fmpq | None:
    """The rational that `x` certainly is."""
    if type(x) is fmpq:
        return x
    if not (x.is_exact() and x.is_finite()):
        return None
    mantissa, exponent = x.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent) if abs(exponent) <= LARGEST_EXACT_BITS else None


def trim(x: Number) -> Number:
    return arb(x) if type(x) is fmpq and x.height_bits() > 4 * ctx.prec else x


def div(a: Number, b: Number) -> Number:
    if b == ZERO:
        return UNDEFINED
    quotient = a / b
    # Of a ball, != says that it certainly is not 0.
    return quotient if type(quotient) is fmpq or (b != ZERO and quotient.is_finite()) else UNKNOWN


def _exact_root(x: Number, degree: int) -> fmpq | None:
    if type(x) is not fmpq or degree > max(x.height_bits(), 2):
        return None
    root = fmpq(x.p.root(degree), x.q.root(degree))
    return root if root**degree == x else None


def root_of_square(x: Number) -> Number:
    """The square root of something known not to be negative."""
    if x == 0:
        return ZERO
    return _exact_root(x, 2) or finite(arb(x).nonnegative_part().sqrt())


def power(base: Number, exponent: Number) -> Number:
    """0⁰ is 1. A negative base needs an integer exponent."""
    ratio, side = exact(exponent), known_sign(base)
    if ratio is not None and ratio.q == 1:
        return _integer_power(base, ratio.p, side)
    if side > 0:
        if base == 1:
            return ONE
        root = None if ratio is None or ratio.q > 64 else _exact_root(base, int(ratio.q))
        if ratio is not None and root is not None:
            return _integer_power(root, ratio.p, side)
        return finite(arb(base) ** arb(exponent))
    if side == 0:
        return ZERO if exponent > 0 else UNDEFINED if exponent < 0 else UNKNOWN
    return UNDEFINED if side < 0 and (ratio is not None or not exponent.contains_integer()) else UNKNOWN


def _integer_power(base: Number, n: fmpz, side: float) -> Number:
    if n == 0:
        return ONE
    if side == 0:
        return ZERO if n > 0 else UNDEFINED
    if math.isnan(side):
        return finite(arb(0, (base.abs_upper() ** n).upper())) if n > 0 else UNKNOWN
    if type(base) is fmpq and base.height_bits() * abs(n) <= max(4096, 8 * ctx.prec):
        return base ** int(n)
    size = ONE if abs(base) == 1 else finite(abs(arb(base)) ** n)
    return -size if side < 0 and n % 2 else size


def nth_root(x: Number, degree: Number) -> Number:
    exponent, n = div(ONE, degree), exact(degree)
    if type(exponent) is Missing:
        return exponent
    if n is not None and n.q == 1 and n.p % 2 and x < 0:
        return -power(-x, exponent)
    return UNKNOWN if n is None and not x >= 0 else power(x, exponent)


def log_base(x: Number, base: Number) -> Number:
    top, bottom = map(function("log"), (x, base))
    if type(top) is Missing or type(bottom) is Missing:
        return top + bottom
    value = div(top, bottom)
    if type(value) is arb and abs(value) < 2**20 and (n := value.unique_fmpz()) is not None:
        candidate = _integer_power(base, n, 1)
        if type(candidate) is fmpq and type(x) is fmpq and candidate == x:
            return fmpq(n)
    return value


def floor(x: Number) -> Number:
    if type(x) is fmpq:
        return fmpq(x.floor())
    n = x.floor().unique_fmpz() if abs(x) < arb(2) ** LARGEST_EXACT_BITS else None
    return UNKNOWN if n is None else fmpq(n)


def mod(x: Number, y: Number) -> Number:
    quotient = div(x, y)
    return quotient if type(quotient) is Missing else x - y * floor(quotient)


def gamma(x: Number) -> Number:
    n = exact(x)
    if n is not None and n.q == 1 and n <= 1000:
        return fmpq(fmpz.fac_ui(int(n.p) - 1)) if n > 0 else UNDEFINED
    return finite(arb(x).gamma())


def digamma(x: Number) -> Number:
    return UNDEFINED if gamma(x) is UNDEFINED else finite(arb(x).digamma())


def binomial(n: Number, k: Number) -> Number:
    top, count = exact(n), exact(k)
    if count is None or count.q != 1:
        return UNKNOWN if count is None else UNDEFINED
    if top is not None and top.q == 1 and top >= 0:
        count = min(count, top - count)
    if count < 0:
        return ZERO
    if top is not None and count * top.height_bits() <= LARGEST_EXACT_BITS and count <= 2000:
        if top.q == 1 and 0 <= top < 2**60:
            return fmpq(fmpz.bin_uiui(int(top.p), int(count.p)))
        return math.prod((top - j for j in range(int(count.p))), start=ONE) / fmpz.fac_ui(int(count.p))
    return finite(arb(n - count + 1).rising(arb(count)) / arb(count + 1).gamma())


def minimum(a: Number, b: Number) -> Number:
    return a if a <= b else b if b <= a else arb(a).min(arb(b))


def maximum(a: Number, b: Number) -> Number:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def _tail(compute: Callable[..., arb]) -> Callable[..., Number]:
    def tail(*args: Number) -> Number:
        *degrees, x = args
        if any(degree <= 0 for degree in degrees):
            return UNDEFINED
        if not all(0 < degree < 10**6 for degree in degrees):
            return UNKNOWN
        return ONE if x <= 0 else finite(compute(*map(arb, args))) if x > 0 else UNKNOWN

    return tail


def widen(x: Number, radius: Number) -> Number:
    return x if radius == 0 else x + arb(0, arb(radius).abs_upper())


def rational_above(x: Number) -> Number:
    if type(x) is fmpq:
        return x
    above = exact((x + abs(x) * arb(2) ** (28 - ctx.prec)).upper())
    return UNKNOWN if above is None else above


def softplus(x: Number) -> Number:
    return finite(x + arb(-x).exp().log1p() if x > 0 else arb(x).exp().log1p())


def sign(x: Number) -> Number:
    side = known_sign(x)
    return UNKNOWN if math.isnan(side) else fmpq(int(side))


def _from_library(method: str, exact_at: dict[Fraction, Fraction], *branch: int) -> Callable[[Number], Number]:
    compute = getattr(arb, method)
    pairs = [tuple(from_fraction(x) for x in pair) for pair in exact_at.items()]

    def value(x: Number) -> Number:
        for point, there in pairs:
            if x == point:
                return there
        result = compute(arb(x), *branch)
        return result if result.is_finite() else UNKNOWN

    return value


def _formula(term: Term) -> Callable[[Number], Number]:
    """A side of a domain's condition, which is a short formula in one variable."""
    if term.op == "sym":
        return lambda x: x
    if (value := rational(term)) is not None:
        constant = from_fraction(value)
        return lambda x: constant
    outer, inner = function(term.op), [_formula(arg) for arg in term.args] or [lambda x: x]
    return lambda x: missing_among(args := [each(x) for each in inner]) or outer(*args)


def _within(domain: Term, inside: Callable[[Number], Number]) -> Callable[[Number], Number]:
    signs = {"le": (0, 1), "lt": (1,), "ne": (-1, 1)}
    tests = [(signs[t.op], _formula(t.args[0]), _formula(t.args[1])) for t in map(upward, conjuncts(domain))]

    def guarded(x: Number) -> Number:
        sure = True
        for allowed, low, high in tests:
            gap = high(x) - low(x)
            side = math.nan if type(gap) is Missing else known_sign(gap)
            if math.isnan(side):
                sure = False
            elif side not in allowed:
                return UNDEFINED
        return inside(x) if sure else UNKNOWN

    return guarded


_log1p = _from_library("log1p", {Fraction(0): Fraction(0)})
_OWN: dict[str, Callable[..., Number]] = {
    "e": lambda _: arb.const_e(),
    "pi": lambda _: arb.pi(),
    "neg": lambda x: -x,
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: math.prod(xs),
    "sqrt": root_of_square,
    "expm1": _from_library("expm1", {Fraction(0): Fraction(0)}),
    "log1p": lambda x: _log1p(x) if x > -1 else UNDEFINED if x <= -1 else UNKNOWN,
    "factorial": lambda x: gamma(x + 1) if x >= 0 else UNDEFINED if x < 0 else UNKNOWN,
    "abs": abs,
    "ceil": lambda x: -floor(-x),
    "pow": power,
    "min": minimum,
    "max": maximum,
    "chi2_tail": _tail(lambda p, x: (x / 2).gamma_upper(p / 2, regularized=1)),
    "f_tail": _tail(lambda a, b, x: (b / (b + a * x)).beta_lower(b / 2, a / 2, regularized=1)),
    "rounded": arb,
    "midpoint": lambda x: arb(x).mid(),
    **{
        function.__name__: function
        for function in (
            known_sign, from_float, trim, div, root_of_square, nth_root, log_base, floor, mod, gamma, digamma,
            binomial, widen, softplus, sign, rational_above,
        )
    },
}  # fmt: skip


def _rational_values(operator: Operator) -> dict[Fraction, Fraction]:
    pairs = [(rational(point), rational(value)) for point, value in operator.exact_at]
    return {point: value for point, value in pairs if point is not None and value is not None}


@cache
def function(name: str) -> Callable[..., Number]:
    """Code of our own, or else Arb's, within the domain that the function's record gives."""
    operator = OPERATORS.get(name)
    if operator is None:
        return _OWN[name]
    value = _OWN.get(name) or _from_library(operator.library, _rational_values(operator), *operator.branch)
    return _within(operator.domain(sym("x")), value) if operator.domain and operator.arity == 1 else value
