"""Real functions of one exact number or Arb ball. Each returns a rational where it can.

This file is part of the trusted base. A function answers UNDEFINED only when the whole ball lies
outside its domain, and a number only when the whole ball lies inside. Zero is tested with `==`, because
`fmpq(0).is_zero()` is False in python-flint 0.9.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpz

from .boxed import UNDEFINED, UNKNOWN, Missing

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


def to_fraction(x: fmpq) -> Fraction:
    return Fraction(int(x.p), int(x.q))


def exact(x: Number) -> fmpq | None:
    """The rational that `x` certainly is."""
    if type(x) is fmpq:
        return x
    if not x.is_exact():
        return None
    mantissa, exponent = x.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent) if abs(exponent) <= LARGEST_EXACT_BITS else None


def trim(x: Number) -> Number:
    return arb(x) if type(x) is fmpq and x.height_bits() > 4 * ctx.prec else x


def _within(domain: Callable[[Number], Number], closed: bool, function: Callable[[Number], Number]) -> Callable:
    """`function`, where `domain(x)` is positive, or zero too if `closed`."""

    def guarded(x: Number) -> Number:
        side = known_sign(domain(x))
        if side > 0 or (side == 0 and closed):
            return function(x)
        return UNKNOWN if math.isnan(side) else UNDEFINED

    return guarded


def _arb(method: str, at: int | None = None, value: int = 0) -> Callable[[Number], Number]:
    """A method of `arb`, with the one rational point at which it has a rational value."""
    compute = getattr(arb, method)

    def function(x: Number) -> Number:
        return fmpq(value) if at is not None and x == at else finite(compute(arb(x)))

    return function


def div(a: Number, b: Number) -> Number:
    if b == 0:
        return UNDEFINED
    quotient = a / b
    return quotient if type(quotient) is fmpq else finite(quotient) if b > 0 or b < 0 else UNKNOWN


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


log = _within(lambda x: x, False, _arb("log", 1))


def log_base(x: Number, base: Number) -> Number:
    top, bottom = log(x), log(base)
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


def gamma(x: Number) -> Number:
    n = exact(x)
    if n is not None and n.q == 1 and n <= 1000:
        return fmpq(fmpz.fac_ui(int(n.p) - 1)) if n > 0 else UNDEFINED
    return finite(arb(x).gamma())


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


def _lambert(branch: int) -> Callable[[Number], Number]:
    def value(x: Number) -> Number:
        return ZERO if x == 0 else finite(arb(x).lambertw(branch))

    principal = _within(lambda x: x + arb(-1).exp(), True, value)
    if branch == 0:
        return principal
    return lambda x: UNDEFINED if x >= 0 else principal(x) if x < 0 else UNKNOWN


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


def solve(matrix: list[list[Number]], vector: list[Number]) -> Number:
    rational = all(type(x) is fmpq for row in matrix for x in row)
    if rational and fmpq_mat(matrix).det() == 0:
        return UNDEFINED
    if rational and all(type(x) is fmpq for x in vector):
        return fmpq_mat(matrix).solve(fmpq_mat([[x] for x in vector])).entries()
    return [finite(x) for x in arb_mat(matrix).solve(arb_mat([[x] for x in vector]), nonstop=True).entries()]


def expm(matrix: list[list[Number]]) -> Number:
    if all(x == 0 for row in matrix for x in row):
        return [[fmpq(int(i == j)) for j in range(len(matrix))] for i in range(len(matrix))]
    return [[finite(x) for x in row] for row in arb_mat(matrix).exp().tolist()]


def singular_values(matrix: list[list[Number]]) -> Number:
    """From the characteristic polynomial, because `eig` fails on repeated eigenvalues."""
    centres = [[x if type(x) is fmpq else exact(x.mid()) for x in row] for row in matrix]
    if any(x is None for row in centres for x in row):
        return UNKNOWN
    centre = fmpq_mat(centres)
    values = []
    for factor, multiplicity in (centre * centre.transpose()).charpoly().factor()[1]:
        linear = factor.degree() == 1
        squares = [-factor[0] / factor[1]] if linear else [root.real for root, _ in factor.complex_roots()]
        values += [root_of_square(square) for square in squares] * multiplicity
    # A sorting network, since overlapping balls have no order.
    for last in range(len(values) - 1, 0, -1):
        for i in range(last):
            values[i], values[i + 1] = maximum(*values[i : i + 2]), minimum(*values[i : i + 2])
    # By Weyl's inequality, no singular value moves by more than the perturbation's entries add up to.
    radii = [x.rad() for row in matrix for x in row if type(x) is arb]
    return [widen(value, sum(radii)) for value in values] if radii else values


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


FUNCTIONS: dict[str, Callable[..., Number]] = {
    **{name: _arb(name, 0) for name in ("sin", "tan", "atan", "sinh", "tanh", "asinh", "erf", "expm1")},
    **{name: _arb(name, 0, 1) for name in ("exp", "cos", "cosh")},
    "e": lambda _: arb.const_e(),
    "pi": lambda _: arb.pi(),
    "sqrt": _within(lambda x: x, True, root_of_square),
    "log1p": _within(lambda x: x + 1, False, _arb("log1p", 0)),
    "asin": _within(lambda x: 1 - abs(x), True, _arb("asin", 0)),
    "acos": _within(lambda x: 1 - abs(x), True, _arb("acos", 1)),
    "atanh": _within(lambda x: 1 - abs(x), False, _arb("atanh", 0)),
    "acosh": _within(lambda x: x - 1, True, _arb("acosh", 1)),
    "factorial": _within(lambda x: x, True, lambda x: gamma(x + 1)),
    "abs": abs,
    "ceil": lambda x: -floor(-x),
    "pow": power,
    "min": minimum,
    "max": maximum,
    "W": _lambert(0),
    "Wm1": _lambert(-1),
    "chi2_tail": _tail(lambda p, x: (x / 2).gamma_upper(p / 2, regularized=1)),
    "f_tail": _tail(lambda a, b, x: (b / (b + a * x)).beta_lower(b / 2, a / 2, regularized=1)),
    "rounded": arb,
    "midpoint": lambda x: arb(x).mid(),
    **{
        function.__name__: function
        for function in (
            known_sign, from_float, trim, div, root_of_square, nth_root, log_base, floor, gamma, binomial,
            solve, expm, singular_values, widen, softplus, sign, rational_above,
        )
    },
    "log": log,
}  # fmt: skip
