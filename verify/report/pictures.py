"""Pictures, as SVG that is the same on every run. These run in worker processes."""

from __future__ import annotations

import contextlib
import io
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ..exact.boxed import Missing
from ..exact.instances import from_json
from ..kernel.witness import Judge
from ..logic import typing
from ..logic.statement import Statement
from ..logic.terms import conjuncts
from ..notation.latex import latex
from ..notation.text import plain_name
from ..readers.files import load
from ..run.records import Instance, Tree
from ..run.worst_cases import Curve
from ..search.knobs import as_columns

# As it loads, matplotlib reads any matplotlibrc in the working folder, and fails on a broken one.
with contextlib.chdir(Path(__file__).parent):
    import matplotlib as mpl
    from matplotlib.figure import Figure

# Every setting is given, so that no matplotlibrc has a say.
_STYLE: Any = {key: value for key, value in mpl.rcParamsDefault.items() if key != "backend"} | {
    "svg.hashsalt": "boundcheck",
    "svg.fonttype": "none",
    "font.size": 9,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Arial"],
}
_BLUE, _ORANGE, _RED = "#0072b2", "#e69f00", "#c0392b"


def _svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    content = buffer.getvalue().decode()
    content = " ".join(re.sub(r"<!--.*?-->", "", content[content.index("<svg") :], flags=re.DOTALL).split())
    # A tenth of a point is fine enough, and the groups' names are never used.
    content = re.sub(r' (?:d|x|y)="[^"]*"', lambda place: re.sub(r"(\.\d)\d+", r"\1", place[0]), content)
    return re.sub(r'(?<=<g) id="[^"]*"|(?<=>) (?=<)', "", content).encode()


def exhibit(paths: list[Path], name: str) -> tuple[bytes, list[str]]:
    """A figure of a source, and what it measured. It is loaded anew, since a function cannot be sent."""
    (wanted,) = (figure for figure in load(paths).figures if figure.id == name)
    with mpl.rc_context(_STYLE | {"svg.fonttype": "path"}):
        figure = Figure(figsize=wanted.inches, layout="constrained")
        measured = wanted.draw(figure)
        return _svg(figure), measured


def profile(claim: Tree, instance: Instance, failing: bool) -> tuple[bytes, str]:
    """Both sides as one variable moves and the others stay at the instance. Empty if none can move."""
    statement = typing.from_json(claim)
    links = [link for link in conjuncts(statement.shows) if latex(link, statement) == instance["relation"]]
    statement = replace(statement, shows=links[0] if links else statement.shows)
    point = from_json(statement, instance["values"])
    parameters = {n for v in statement.variables for t in statement.parts_of(v) for n in statement.depends(t)}
    movable = [n for n, v in statement.variables.items() if v.is_number and n in statement.depends(statement.shows)]
    movable.sort(
        key=lambda name: (name not in statement.counters, name in parameters, name not in ("t", "nu", "lambda", "x"))
    )
    for name in movable[:3]:
        rows = _sweep(statement, point, name)
        if len(rows) > 5 and np.isfinite(rows).all():
            return _draw(rows, plain_name(name), float(arb(point[name][0])), failing), plain_name(name)
    return b"", ""


def _sweep(statement: Statement, point: dict, name: str) -> np.ndarray:
    value = point[name][0]
    if statement.variables[name].kind == "integer":
        grid = sorted({fmpq((value + max(abs(value), fmpq(20)) * step / 20).floor()) for step in range(-20, 21)})
    else:
        reach = abs(value) or fmpq(1)
        grid = sorted(
            {value + reach * step / 12 for step in range(-24, 49)}
            | {value + reach * step / 400 for step in range(-8, 9)}
        )
    judgements = Judge(statement)({**point, name: as_columns([[x] for x in grid], 1)[0]}, (256,), 3e6)
    usable = [
        (x, j)
        for x, j in zip(grid, judgements, strict=True)
        if j.link is not None and Missing not in (type(j.left), type(j.right))
    ]
    with ctx.workprec(256):
        gaps = [arb(j.left - j.right) for _, j in usable]
        rows = [
            [
                float(arb(x)),
                float(arb(j.left)),
                float(arb(j.right)),
                0 if gap.contains(0) else float(gap),
                j.status in ("violated", "suspect"),
            ]
            for (x, j), gap in zip(usable, gaps, strict=True)
        ]
    return np.array([row for row in rows if max(map(abs, row)) < 1e150], dtype=float)


def _draw(rows: np.ndarray, label: str, marked: float, failing: bool) -> bytes:
    x, left, right, gap, fails = rows.T
    with mpl.rc_context(_STYLE):
        figure = Figure(figsize=(7, 2.3))
        sides, difference = figure.subplots(
            1, 2, gridspec_kw={"left": 0.09, "right": 0.98, "bottom": 0.2, "top": 0.84, "wspace": 0.3}
        )
        sides.plot(x, left, color=_BLUE, label="left side")
        sides.plot(x, right, color=_ORANGE, linestyle="--", label="right side")
        sides.legend(frameon=False, ncols=2, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
        difference.axhline(0, color="0.6", linewidth=0.8)
        difference.plot(x, gap, color="0.2")
        difference.set_title("left − right", fontsize=9, loc="right")
        if fails.any():
            difference.plot(x[fails > 0], gap[fails > 0], ".", color=_RED, label="fails")
            difference.legend(frameon=False)
            worst = np.abs(gap[fails > 0]).max()
            if 0 < 50 * worst < np.abs(gap).max():
                difference.set_ylim(-8 * worst, 8 * worst)  # or the violation would be too small to see
        for axes in (sides, difference):
            axes.axvline(marked, color=_RED if failing else "0.5", linewidth=0.8, linestyle=":")
            axes.set_xlabel(label, parse_math=False)
            axes.locator_params(nbins=4)
            axes.ticklabel_format(scilimits=(-3, 4))
            axes.spines[["top", "right"]].set_visible(False)
        return _svg(figure)


def worst_curve(claim: Tree) -> tuple[Curve, bytes] | None:
    """The worst ratio against the count of steps, if the claim has one."""
    from ..run.worst_ratios import curve_of

    if (curve := curve_of(typing.from_json(claim))) is None:
        return None
    with mpl.rc_context(_STYLE):
        figure = Figure(figsize=(7, 1.9))
        axes = figure.subplots(gridspec_kw={"left": 0.09, "right": 0.98, "bottom": 0.24, "top": 0.84})
        label = "worst case, at most" if curve.relaxed else "worst case"
        axes.plot(curve.counts, curve.ratios, "o-", color=_BLUE, markersize=4, label=label)
        axes.axhline(1, color=_ORANGE, linestyle="--", label="the bound")
        axes.legend(frameon=False, ncols=2, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
        axes.set_ylim(1.1 * min(0, *curve.ratios), 1.1 * max(1, *curve.ratios))
        axes.set_xticks(curve.counts)
        axes.set_xlabel(curve.counter, parse_math=False)
        axes.set_ylabel("left / right")
        axes.locator_params("y", nbins=3)
        axes.spines[["top", "right"]].set_visible(False)
        return curve, _svg(figure)
