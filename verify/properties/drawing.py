"""Hypothesis draws numbers, arrays and members of classes, in exact fractions.

Each draw picks from a list of under 100 values, simplest first. In a wider range, Hypothesis would mix in constants
from whichever modules are loaded, and a seed would not fix the examples.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from typing import Any

from hypothesis import reject
from hypothesis import strategies as st

from ..numeric.quadratics import Quadratic
from .members import FactoredMatrix, QuadraticFunction, Row, SeparableData


def _listed(text: str) -> list[Fraction]:
    return [Fraction(word) for word in text.split()]


_MODEST = _listed("1 2 1/2 3 1/3 3/2 2/3 5 1/5 5/4 4/5 10 1/10")
_SIZES = [*_MODEST, *_listed("4 1/4 7/3 3/7 11/10 9/10 7 1/7 20 1/20 50 1/50 100 1/100 1000 1/1000")]
_ENTRIES = [Fraction(0), *(sign * size for size in _MODEST for sign in (1, -1))]
# Worst cases lie at the ends of a range, so those are listed more than once.
_SHARES = _listed("0 1 1/2 0 1 0 1 1/3 2/3 1/4 3/4 1/10 9/10 1/100 99/100 1/10000")
_GAPS = [Fraction(0), *_SIZES, Fraction(0), Fraction(0), Fraction(1, 10**6), Fraction(10**5)]
_STEPS = [0, 1, 2, 3, 4, 1, 2, 3, 5, 6, 8, 15]
_DIMENSIONS, _MANY = [0, 1, 2, 1, 2, 0, 1, 2, 3, 0, 1, 4], [7, 19, 59]


@cache
def _below(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)


def _pick(draw: st.DrawFn, options: Any) -> Any:
    return options[draw(_below(len(options)))] if len(options) > 1 else options[0]


def real(draw: st.DrawFn, low: Fraction | None, high: Fraction | None, excluded: Any = ()) -> Fraction:
    """Between the ends that there are. An end that is `excluded` is not drawn."""
    if low is not None and high is not None:
        if low > high:
            reject()
        value = low + (high - low) * _pick(draw, _SHARES)
        return (low + high) / 2 if value in excluded else value
    end = high if low is None else low
    if end is None:
        return _pick(draw, _GAPS) * _pick(draw, (1, -1))
    gap = _pick(draw, _SIZES if end in excluded else _GAPS) * (abs(end) or 1)
    return end - gap if low is None else end + gap


def integer(draw: st.DrawFn, low: int | None, high: int | None, may_be_large: bool) -> int:
    steps = _pick(draw, (_STEPS, _STEPS, range(99))) if may_be_large else _STEPS
    if low is None:
        return _pick(draw, steps) * _pick(draw, (1, -1)) if high is None else high - _pick(draw, steps)
    if high is None:
        return low + _pick(draw, steps)
    if low > high:
        reject()
    return _pick(draw, [*(low + step for step in steps if low + step < high), high])


def dimension(draw: st.DrawFn, low: int, high: int, may_be_large: bool) -> int:
    if low > high:
        reject()
    return _pick(draw, [low + step for step in _DIMENSIONS + _MANY * may_be_large if low + step <= high])


def _vector(draw: st.DrawFn, size: int) -> Row:
    return [_pick(draw, _ENTRIES) for _ in range(size)]


def _reflected(mirror: Row, x: Row) -> Row:
    if not (square := sum(a * a for a in mirror)):
        return x
    share = 2 * sum(a * b for a, b in zip(mirror, x, strict=True)) / square
    return [b - share * a for a, b in zip(mirror, x, strict=True)]


def _axis(size: int, position: int) -> Row:
    return [Fraction(i == position) for i in range(size)]


def _row(draw: st.DrawFn, size: int, low: Fraction | None, high: Fraction | None, flags: tuple[str, ...]) -> Row:
    if "unit" in flags:
        return _reflected(_vector(draw, size), _axis(size, 0))
    if "signs" in flags:
        return [Fraction(_pick(draw, (1, -1))) for _ in range(size)]
    if "simplex" in flags:
        weights = [abs(x) for x in _vector(draw, size)]
        return [x / sum(weights) for x in weights] if any(weights) else _axis(size, 0)
    if low is not None or high is not None:
        return [real(draw, low, high) for _ in range(size)]
    if "positive" in flags:
        return [_pick(draw, _SIZES) for _ in range(size)]
    scale = _pick(draw, _SIZES)
    return [scale * x for x in _vector(draw, size)]


def array(
    draw: st.DrawFn, shape: list[int], low: Fraction | None, high: Fraction | None, flags: tuple[str, ...]
) -> Any:
    rows = [_row(draw, shape[-1], low, high, flags) for _ in range(shape[0] if len(shape) == 2 else 1)]
    if "symmetric" in flags:
        rows = [[rows[min(i, j)][max(i, j)] for j in range(len(rows))] for i in range(len(rows))]
    for x in (x for row in rows for x in row):  # a form may conflict with a bound
        if (low is not None and x < low) or (high is not None and x > high) or ("positive" in flags and x <= 0):
            reject()
    return rows if len(shape) == 2 else rows[0]


def function(
    draw: st.DrawFn, size: int, low: Fraction | None, high: Fraction | None, has_minimizer: bool
) -> QuadraticFunction:
    """With eigenvalues from `low` to `high`."""
    eigenvalues = [real(draw, low, high) for _ in range(size)]
    mirrors = [_vector(draw, size)] if size > 1 and _pick(draw, (False, True, True)) else []
    centre = None if has_minimizer else _row(draw, size, None, None, ())
    return QuadraticFunction(Quadratic(eigenvalues, centre, mirrors), _pick(draw, _ENTRIES))


def separable(draw: st.DrawFn, count: int, size: int, margin: Fraction) -> SeparableData:
    """The optimality conditions are planted, so the best margin is exactly `margin`."""
    if margin <= 0:
        reject()
    distinct = min(count, _pick(draw, (2, 3, 4, 6)))
    support = min(distinct, _pick(draw, (1, 2, size, size, distinct)))
    shares = [_pick(draw, _MODEST) for _ in range(support)]
    shares = [share / sum(shares) for share in shares]
    # While the separator is the first axis, a support point is (margin, offset), and the weighted offsets cancel.
    scale = margin * _pick(draw, _MODEST)
    offsets = [[scale * x for x in _vector(draw, size - 1)] for _ in range(distinct)]
    centre = [sum(share * row[i] for share, row in zip(shares, offsets, strict=False)) for i in range(size - 1)]
    rows = [[margin, *(a - b for a, b in zip(row, centre, strict=True))] for row in offsets[:support]]
    rows += [[margin * (1 + _pick(draw, _SIZES)), *row] for row in offsets[support:]]
    mirror = _vector(draw, size) if _pick(draw, (False, True)) else []
    rows = [_reflected(mirror, row) for row in rows]
    copied = _pick(draw, rows) if count > distinct else []
    return SeparableData(
        rows + [copied] * (count - distinct),
        [x / margin for x in _reflected(mirror, _axis(size, 0))],
        [share / margin**2 for share in shares] + [Fraction(0)] * (count - support),
    )


def operator(draw: st.DrawFn, rows: int, columns: int) -> FactoredMatrix:
    """Of any rank, but seldom 0."""
    top = _pick(draw, [*_SIZES, Fraction(0)])
    spectrum = [top, *(top * _pick(draw, _SHARES) for _ in range(min(rows, columns) - 1))]
    left, right = (
        [_reflected(mirror, _axis(len(mirror), i)) for i in range(len(mirror))]
        for mirror in (_vector(draw, rows), _vector(draw, columns))
    )
    return FactoredMatrix(left, spectrum, right)
