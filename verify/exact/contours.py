"""Integrals over a finite range, by Arb. It asks for the integrand on complex balls, and must be told wherever that
may fail to be analytic. This file is part of the trusted base.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import reduce

from flint import acb, arb, ctx, fmpq

from ..logic.terms import CONNECTIVES, RELATIONS, Term, in_other_words, rational, upward
from . import balls
from .algebra import Rejected
from .arithmetic import Arithmetic
from .balls import from_fraction
from .boxed import UNKNOWN

_PRECISION, _MOST_VALUES = 96, 40_000
_NAN = acb("nan")
_MEROMORPHIC = ("exp", "sin", "cos", "erf", "erfc", "gamma")
_WITH_A_FLAG = {
    "sqrt": "sqrt", "log": "log", "abs": "real_abs", "sign": "real_sgn", "floor": "real_floor", "ceil": "real_ceil",
    "min": "real_min", "max": "real_max",
}  # fmt: skip
# Arb has no flag for these. Each is analytic where its test holds.
_AWAY_FROM_CUTS: dict[str, tuple[str, Callable[[acb], bool]]] = {
    "atan": ("atan", lambda z: abs(z.imag) < 1 or z.real > 0 or z.real < 0),
    "asinh": ("asinh", lambda z: abs(z.imag) < 1 or z.real > 0 or z.real < 0),
    "asin": ("asin", lambda z: abs(z.real) < 1),
    "acos": ("acos", lambda z: abs(z.real) < 1),
    "W": ("lambertw", lambda z: z.real > fmpq(-9, 25)),
}


def integral(
    ar: Arithmetic, body: Term, name: str, constants: Mapping[str, arb], low: balls.Number, high: balls.Number
) -> balls.Number:
    count = 0

    def integrand(z: acb, analytic: bool) -> acb:
        nonlocal count
        count += 1
        return _Point({**constants, name: z}, name, analytic)(body)

    with ctx.workprec(_PRECISION):
        integrand(acb(low), False)  # an exception must not be raised inside Arb
        value = acb.integral(
            integrand,
            acb(low),
            acb(high),
            rel_tol=arb(2) ** -56,
            abs_tol=arb(2) ** -300,
            eval_limit=_MOST_VALUES,
            depth_limit=400,
            use_heap=True,
        )
    ar.charge(2 * count * body.size)
    # A root or a logarithm of a negative number would show in the imaginary part.
    return value.real if value.is_finite() and value.imag.contains(0) else UNKNOWN


class _Point:
    def __init__(self, values: Mapping[str, acb | arb], moving: str, analytic: bool) -> None:
        self.values, self.moving, self.analytic = values, moving, analytic

    def __call__(self, term: Term) -> acb:
        if term.op == "sym":
            return acb(self.values[term.name])
        if (value := rational(term)) is not None:
            return acb(from_fraction(value))
        if (spelt := in_other_words(term)) is not None:
            return self(spelt)
        if term.op == "cases":
            return self._cases(term.args)
        if not term.operator.scalar or term.operator.binds:
            raise Rejected(f"{term.op} cannot be integrated")
        result = self._apply(term, list(map(self, term.args)), self.analytic and self.moving in term.free)
        # On the real line, a part that is not real has no value, even if the whole comes out real.
        return result if self.analytic or result.imag.contains(0) else _NAN

    def _apply(self, term: Term, args: list[acb], analytic: bool) -> acb:
        match term.op:
            case "e" | "pi":
                return acb(arb.const_e() if term.op == "e" else arb.pi())
            case "add" | "mul":
                return sum(args, acb(0)) if term.op == "add" else math.prod(args, start=acb(1))
            case "neg":
                return -args[0]
            case "div":
                return args[0] / args[1]
            case "pow":
                is_whole = args[1].is_exact() and args[1].imag.is_zero() and args[1].real.is_integer()
                if is_whole and self.moving not in term.args[1].free:
                    return args[0] ** args[1].real.unique_fmpz()
                if not analytic and args[0].contains(0) and args[1].imag.is_zero() and args[1].real > 0:
                    return acb(arb(0, (args[0].abs_upper() ** args[1].real).upper()))
                return args[0].pow(args[1], analytic=analytic)
            case "factorial":
                return (args[0] + 1).gamma() if args[0].real > -1 else _NAN
            case "chi2_tail" if self.moving not in term.args[0].free:
                if args[1].real > 0:
                    return (args[1] / 2).gamma_upper(args[0] / 2, regularized=1)
                return _NAN if analytic else acb(arb(0.5, 0.5))
            case "min" | "max":
                return reduce(lambda a, b: getattr(a, _WITH_A_FLAG[term.op])(b, analytic=analytic), args)
        if term.op in _MEROMORPHIC:
            return getattr(args[0], term.op)()
        if term.op in _WITH_A_FLAG:
            return getattr(args[0], _WITH_A_FLAG[term.op])(analytic=analytic)
        if term.op not in _AWAY_FROM_CUTS:
            raise Rejected(f"{term.op} cannot be integrated")
        method, is_clear = _AWAY_FROM_CUTS[term.op]
        return getattr(args[0], method)() if is_clear(args[0]) or not analytic else _NAN

    def _cases(self, args: tuple[Term, ...]) -> acb:
        if not args:
            return _NAN
        truth, first, others = self._truth(args[1]), self(args[0]), self._cases(args[2:])
        if truth is None:
            return _NAN if self.analytic else first.union(others)
        return first if truth else others

    def _truth(self, condition: Term) -> bool | None:
        """If it is the same on the whole ball."""
        if condition.op in CONNECTIVES:
            truths, decisive = list(map(self._truth, condition.args)), condition.op == "or"
            return decisive if decisive in truths else None if None in truths else not decisive
        if condition.op not in RELATIONS:
            raise Rejected("a quantifier cannot be integrated")
        low, high = map(self, upward(condition).args)
        gap, sense = (high - low).real, upward(condition).op
        return sense != "eq" if gap > 0 else sense == "ne" if gap < 0 else None
