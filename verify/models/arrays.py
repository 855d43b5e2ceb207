"""Vectors and matrices with plain restrictions on their entries."""

from __future__ import annotations

import numpy as np

from ..arithmetic.base import Arithmetic, Array, Truth, both
from .base import Data, Draw, draw_direction, stacked


def between(draw: Draw, low: Array | None, high: Array | None, *shape: int) -> Array:
    if low is not None and high is not None:
        return low + (high - low) * draw("fraction", *shape)
    if low is not None:
        return low + draw("gap", *shape)
    return draw("real", *shape) if high is None else high - draw("gap", *shape)


def build_array(draw: Draw, shape: tuple[int, ...], parameters: Data, flags: tuple[str, ...]) -> Array:
    ar = draw.ar
    if "unit" in flags:
        rows = [draw_direction(draw, shape[-1]) for _ in range(shape[0] if len(shape) == 2 else 1)]
        return stacked(rows) if len(shape) == 2 else rows[0]
    if "simplex" in flags:
        weights = draw("positive", *shape)
        return ar.div(weights, ar.total(weights)[..., None, :])
    if "signs" in flags:
        return ar.where(ar.holds("lt", draw("coordinate", *shape)), ar.number(-1), ar.number(1))
    if parameters:
        return between(draw, parameters.get("low"), parameters.get("high"), *shape)
    if "positive" in flags:
        return draw("positive", *shape)
    entries = draw("positive") * draw("coordinate", *shape)
    if len(shape) == 2 or shape[0] == 1:
        return entries
    # Worst cases lie along one eigenvector, so half of the vectors keep one coordinate.
    slot = ar.floats(draw("uniform")) * 2 * shape[0] - shape[0]
    keep = (slot < 0) | (np.minimum(np.floor(slot), shape[0] - 1) == np.arange(shape[0])[:, None])
    return np.where(keep, entries, ar.number(0))


def array_belongs(ar: Arithmetic, x: Array, parameters: Data, flags: tuple[str, ...]) -> Truth:
    conditions = [ar.holds("ge" if key == "low" else "le", x, bound) for key, bound in parameters.items()]
    if "positive" in flags:
        conditions.append(ar.holds("gt", x))
    if "unit" in flags:
        conditions.append(ar.holds("eq", ar.total(x * x), 1))
    if "simplex" in flags:
        conditions += [ar.holds("ge", x), ar.holds("eq", ar.total(x), 1)]
    if "signs" in flags:
        conditions.append(ar.holds("eq", x * x, 1))
    return both(*conditions)
