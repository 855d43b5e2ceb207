"""mpmath at any precision: a second opinion that shares no code with Arb."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath
from mpmath import mp, mpf

from ..exact.arithmetic import Array
from ..exact.boxed import UNDEFINED, Boxed, boxed, lifted
from ..logic.records import OPERATORS


def to_mpf(value: Any) -> Any:
    if hasattr(value, "denominator"):
        return mpf(int(value.numerator)) / int(value.denominator)
    return mpf(value)


def _singular_values(matrix: list[list[Any]]) -> list[Any]:
    values = sorted(mp.svd_r(mp.matrix(matrix), compute_uv=False), reverse=True)
    return (values + [mpf(0)] * len(matrix))[: len(matrix)]


def _symmetric_part(matrix: list[list[Any]]) -> Any:
    return (mp.matrix(matrix) + mp.matrix(matrix).T) / 2


def _of_symmetric(matrix: list[list[Any]], function: Callable[[Any], Any]) -> list[list[Any]]:
    values, axes = mp.eigsy(_symmetric_part(matrix))
    return (axes * mp.diag([mp.re(function(value)) for value in values]) * axes.T).tolist()


def _rank(matrix: list[list[Any]]) -> Any:
    values = _singular_values(matrix)
    return mpf(sum(value > values[0] * mp.sqrt(mp.eps) for value in values))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "e": lambda _: +mp.e,
    "pi": lambda _: +mp.pi,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "mod": lambda a, b: a % b,
    "abs": abs,
    "min": min,
    "max": max,
    "root_of_square": mpmath.sqrt,
    "nth_root": lambda x, n: -((-x) ** (1 / n)) if x < 0 and n % 2 == 1 else x ** (1 / n),
    "log_base": mpmath.log,
    "softplus": lambda x: mpmath.log1p(mpmath.exp(x)),
    "binomial": lambda n, k: mpf(0) if k < 0 else mpmath.binomial(n, k),
    "chi2_tail": lambda p, x: mpmath.gammainc(p / 2, max(x, 0) / 2, regularized=True),
    "f_tail": lambda a, b, x: mpmath.betainc(b / 2, a / 2, 0, b / (b + a * max(x, 0)), regularized=True),
    "known_sign": mpmath.sign,
    "from_float": mpf,
    "rounded": lambda x: x,
    "midpoint": lambda x: x,
    "widen": lambda x, _: x,
    "solve": lambda matrix, vector: list(mp.lu_solve(mp.matrix(matrix), mp.matrix(vector))),
    "expm": lambda matrix: mp.expm(mp.matrix(matrix)).tolist(),
    "singular_values": _singular_values,
    "det": lambda matrix: mpf(mp.det(mp.matrix(matrix))),
    "inverse": lambda matrix: mp.inverse(mp.matrix(matrix)).tolist(),
    "rank": _rank,
    "eigenvalues": lambda matrix: sorted(map(mp.re, mp.eig(mp.matrix(matrix))[0]), reverse=True),
    "symmetric_eigenvalues": lambda matrix: sorted(mp.eigsy(_symmetric_part(matrix), eigvals_only=True), reverse=True),
    "symmetric_power": lambda matrix, exponent: _of_symmetric(matrix, lambda value: value**exponent),
    "symmetric_log": lambda matrix: _of_symmetric(matrix, mp.log),
}


@cache
def _real(name: str) -> Callable[..., Any]:
    operator = OPERATORS.get(name)
    function = _FUNCTIONS.get(name) or getattr(mpmath, (operator and operator.library) or name)
    branch = operator.branch if operator else ()

    def real_valued(*args: Any) -> Any:
        try:
            value = function(*args, *branch)
        except (ZeroDivisionError, ValueError):
            return UNDEFINED
        if isinstance(value, list):
            return value
        return value.real if value.imag == 0 and mpmath.isfinite(value) else UNDEFINED

    return real_valued


class Precise(Boxed):
    def numbers(self) -> AbstractContextManager:
        return mp.workprec(self.precision)

    def array(self, rationals: Array) -> Array:
        return lifted(to_mpf, 1)(rationals)

    def number(self, value: int | Fraction) -> Array:
        return boxed(to_mpf(value))

    def function(self, name: str) -> Callable[..., Any]:
        return _real(name)
