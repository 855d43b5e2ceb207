"""Hypothesis strategies for the models. Each builds valid instances directly, in exact fractions."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from .exact.balls import to_fraction
from .exact.rigorous import Exact
from .numeric.floats import Floats
from .numeric.quadratics import Quadratic
from .search import knobs
from .search.builders import Builder, build_function, build_separable
from .search.space import Knobs, Layout

Row = list[Fraction]


@dataclass(frozen=True)
class QuadraticCase:
    """`f` is m-strongly convex and M-smooth."""

    f: Quadratic
    m: Fraction
    M: Fraction
    start: Row


@dataclass(frozen=True)
class PiecewiseCase:
    """An m-strongly convex, M-smooth function. `member` can be pinned in a claim's `examples`."""

    member: dict[str, Any]
    m: Fraction
    M: Fraction


@dataclass(frozen=True)
class SeparableCase:
    """`separator` is the shortest vector with margin 1, of length 1/`margin`. `weights` prove it so."""

    points: list[Row]
    separator: Row
    weights: Row
    margin: Fraction


def _numbers(draw: st.DrawFn, *kinds: str, decades: int = 6) -> Row:
    return [to_fraction(value) for value in draw(knobs.strategy(kinds, decades))]


def _member(
    draw: st.DrawFn, build: Builder, shape: tuple[int, ...], parameters: dict[str, Fraction], flags: tuple = ()
) -> dict[str, Any]:
    layout, ar = Layout(plain=draw(st.booleans()), variant=draw(st.integers(0, 59))), Exact()
    recorder = Knobs(Floats(), layout)
    with recorder.ar.active():
        build(recorder, shape, dict.fromkeys(parameters, np.ones(1)), flags)
    values = knobs.as_columns([draw(knobs.strategy(recorder.kinds, 6))], len(recorder.kinds))
    with ar.active():
        data = build(Knobs(ar, layout, values), shape, {key: ar.number(x) for key, x in parameters.items()}, flags)
    return {key: np.vectorize(to_fraction, otypes=[object])(array[..., 0]).tolist() for key, array in data.items()}


def _curvatures(draw: st.DrawFn) -> dict[str, Fraction]:
    (m,), (excess,) = _numbers(draw, "positive"), _numbers(draw, "gap", decades=12)
    return {"strongly_convex": m, "smooth": m * min(1 + excess, Fraction(10**8))}


@st.composite
def quadratics(draw: st.DrawFn, max_dimension: int = 20) -> QuadraticCase:
    """Condition numbers from 1 to 10⁸; repeated and extreme eigenvalues; rotated, shifted and scaled."""
    size, bounds = draw(st.integers(1, max_dimension)), _curvatures(draw)
    data = _member(draw, build_function, (size,), bounds, ("quadratic",))
    minimizer, start = (_numbers(draw, *["real"] * size) for _ in range(2))
    return QuadraticCase(
        Quadratic(data["curvatures"][0], minimizer, data["mirrors"]), bounds["strongly_convex"], bounds["smooth"], start
    )


@st.composite
def piecewise_quadratics(draw: st.DrawFn, max_dimension: int = 5) -> PiecewiseCase:
    """The same class with kinks in the gradient, Huber-like functions among them."""
    size, bounds = draw(st.integers(1, max_dimension)), _curvatures(draw)
    return PiecewiseCase(_member(draw, build_function, (size,), bounds), bounds["strongly_convex"], bounds["smooth"])


@st.composite
def separable_data(draw: st.DrawFn, max_points: int = 200, max_features: int = 12) -> SeparableCase:
    """Margins above and below 1; more features than points, and fewer; repeated and badly scaled points."""
    shape = (
        draw(st.integers(1, min(8, max_points)) | st.integers(1, max_points) | st.just(max_points)),
        draw(st.integers(1, max_features)),
    )
    (margin,) = _numbers(draw, "positive", decades=3)
    return SeparableCase(**_member(draw, build_separable, shape, {"margin": margin}), margin=margin)
