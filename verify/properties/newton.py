"""The ridge path on separable data, by Newton's method in mpmath."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable
from typing import Any

from mpmath import fp, mp, mpf

from .operations import Undefined, Unsettled, solve

# From a context, `fp` or `mp`, and a margin: the loss, and its first two derivatives.
Loss = Callable[[Any, Any], tuple[Any, Any, Any]]


def _exponential(context: Any, u: Any) -> tuple[Any, Any, Any]:
    value = context.exp(-u)
    return value, -value, value


def _logistic(context: Any, u: Any) -> tuple[Any, Any, Any]:
    odds = context.exp(-u)
    wrong = odds / (1 + odds)
    return context.ln(1 + odds) if odds > 1e-8 else odds, -wrong, wrong / (1 + odds)  # the value only guides the steps


def _squared_hinge(_: Any, u: Any) -> tuple[Any, Any, Any]:
    return ((1 - u) ** 2, 2 * (u - 1), 2) if u < 1 else (0, 0, 0)


def _reciprocal(_: Any, u: Any) -> tuple[Any, Any, Any]:
    return (1 / (1 + u), -1 / (1 + u) ** 2, 2 / (1 + u) ** 3) if u >= 0 else (1 - u, -1, 0)


_LOSSES: dict[str, Loss] = {
    "exponential": _exponential,
    "logistic": _logistic,
    "squared_hinge": _squared_hinge,
    "reciprocal": _reciprocal,
}


def ridge(points: Any, nu: Any, loss: str, near: list[Any] | None = None) -> list[Any]:
    """argmin of the mean loss plus ‖θ‖²/(2ν), at the working precision. Floats find a start, unless `near` is one."""
    if nu < 0:
        raise Undefined
    counts = Counter(map(tuple, points))
    rows, weights = list(counts), [mpf(nu) * count / len(points) for count in counts.values()]
    if near is None:
        near = [0.0] * len(rows[0])
        with contextlib.suppress(ArithmeticError, Undefined, Unsettled):
            near = _minimise(
                fp, [[*map(float, row)] for row in rows], [*map(float, weights)], _LOSSES[loss], near, 1e-7
            )
    # Each step doubles the digits, so after one this short they are all there.
    short = mp.ldexp(1, -mp.prec // 2 - 10)
    with mp.extraprec(40):
        return _minimise(mp, rows, weights, _LOSSES[loss], [mpf(x) for x in near], short)


def _minimise(context: Any, rows: Any, weights: list[Any], loss: Loss, theta: list[Any], short: Any) -> list[Any]:
    """Of Σ weight·loss(⟨row, θ⟩) + ‖θ‖²/2, which is strongly convex, so damped steps reach it from anywhere."""
    dot, columns = context.fdot, list(zip(*rows, strict=True))

    def height(point: list[Any]) -> Any:
        try:
            return dot(weights, [loss(context, dot(row, point))[0] for row in rows]) + dot(point, point) / 2
        except OverflowError:
            return context.inf

    for _ in range(200):
        values, slopes, bends = zip(*(loss(context, dot(row, theta)) for row in rows), strict=True)
        slopes, bends = (tuple(w * x for w, x in zip(weights, each, strict=True)) for each in (slopes, bends))
        gradient = [x + dot(column, slopes) for x, column in zip(theta, columns, strict=True)]
        bent = [[b * z for b, z in zip(bends, column, strict=True)] for column in columns]
        hessian = [[dot(a, b) + (i == j) for j, b in enumerate(columns)] for i, a in enumerate(bent)]
        step = solve(hessian, gradient)
        level, gain, length = dot(weights, values) + dot(theta, theta) / 2, dot(step, gradient), 1.0
        while True:
            moved = [x - length * s for x, s in zip(theta, step, strict=True)]
            # Heights cannot tell a gain so small from rounding.
            if length * gain <= 1e-12 * level or height(moved) <= level - length * gain / 4:
                break
            length /= 2
            if length < 1e-30:
                raise Unsettled
        theta = moved
        if max(map(abs, step)) <= short * max(map(abs, theta)):
            return theta
    raise Unsettled
