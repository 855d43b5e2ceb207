"""Gradient flow and the ridge path, on the contours of one quadratic."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import sympy

from verify import Figure

from .section_2_paths import M, c, m, matching_nu
from .source import paper

if TYPE_CHECKING:
    import matplotlib.figure

CURVATURES, START = {m: 1, M: 6}, (3, 1)


def draw_paths(figure: matplotlib.figure.Figure) -> list[str]:
    import numpy as np

    from verify import Quadratic

    f = Quadratic(list(CURVATURES.values()), mirrors=[(1, 4)])
    axes: Any = figure.subplots()
    grid = np.stack(np.meshgrid(np.linspace(-1, 3.6, 60), np.linspace(-1.3, 1.3, 40)))
    heights = np.einsum("iab,ij,jab->ab", grid, np.array(f.hessian().tolist(), dtype=float), grid) / 2
    axes.contour(*grid, np.sqrt(heights), levels=12, colors="0.82", linewidths=0.7)

    times = [sympy.Rational(step, 25) ** 2 for step in range(61)]
    penalties = [matching_nu(time).subs(c, c.meaning).subs(CURVATURES) for time in times]
    flow = np.array([list(f.flow(START, time)) for time in times], dtype=float)
    ridge = np.array([list(f.ridge(START, str(nu.evalf(30)))) for nu in penalties], dtype=float)
    for pair in zip(flow[::4], ridge[::4], strict=True):
        axes.plot(*np.transpose(pair), color="0.35", linewidth=0.7, marker=".", markersize=3)
    axes.plot(*flow.T, color="#0072b2", label="gradient flow θ(t)")
    axes.plot(*ridge.T, color="#e69f00", linestyle="--", label="ridge path at ν(t)")
    for name, point in (("start", START), ("minimiser", (0, 0))):
        axes.annotate(name, point, xytext=(-6, 7), textcoords="offset points", ha="center")
    axes.set(aspect="equal", xlabel="θ₁", ylabel="θ₂")
    axes.legend(loc="upper left", framealpha=1)
    return [f"Here the matched points are at most {np.linalg.norm(flow - ridge, axis=1).max():.3f} apart."]


paths = Figure(
    "paths/figure-two-paths",
    paper("Theorem 1"),
    "Our illustration: both paths on a rotated quadratic with m = 1 and M = 6. Grey segments join the points "
    "that Theorem 1 matches.",
    draw_paths,
    inches=(7.5, 4.4),
)
