"""Build members of each class from knobs. They are meant to be valid, and the kernel checks that they are."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

import numpy as np

from ..exact.arithmetic import Arithmetic, Array
from ..exact.members import Data, reflect, stacked
from ..exact.piecewise import Profile, curvature_range


class Draw(Protocol):
    """A source of free choices. Searches and Hypothesis turn the same knobs, so each model builds once."""

    ar: Arithmetic
    plain: bool  # whether to leave out rotations and shifts, which seldom matter and are hard to read

    def __call__(self, knob: str, *shape: int) -> Array:
        """`positive`, `gap` (≥ 0), `real`, `coordinate` (a real of modest size), or in [0, 1]: `fraction`, which is
        drawn to the ends, and `uniform`.
        """

    def choice(self, count: int) -> int:
        """One of `count` options, the same for the whole batch. The first is the simplest."""


def draw_mirrors(draw: Draw, size: int) -> Array:
    return draw("coordinate", 0 if draw.plain or size == 1 else min(2, size - 1), size)


def draw_direction(draw: Draw, size: int) -> Array:
    """A rational unit vector: the first axis, reflected."""
    return reflect(draw.ar, draw("coordinate", 1, size), draw.ar.identity(size)[0])


def just_inside(ar: Arithmetic, bound: Array, sense: str) -> Array:
    """An irrational bound gives way to a rational just inside it, because instances are exact."""
    return ar.apply("rational_above", bound) if sense in ("ge", "gt") else -ar.apply("rational_above", -bound)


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


def build_function(draw: Draw, shape: tuple[int, ...], parameters: Data, flags: tuple[str, ...]) -> Data:
    ar, (size,) = draw.ar, shape or (1,)
    low, high = curvature_range(ar, parameters, flags)
    family = 0 if "quadratic" in flags else draw.choice(5)
    if "lipschitz" in parameters and family == 4:
        family = 1  # a straight line is the only quadratic of this class
    if family in (0, 4):
        knots, curvatures = ar.zeros(0, size), between(draw, low, high, 1, size)
    elif family == 1:  # Huber's function, and its like
        knot, (inner, outer) = draw("positive", size), between(draw, low, high, 2, size)
        knots, curvatures = stacked([-knot, knot]), stacked([outer, inner, outer])
    else:
        count = 2 * family - 2
        steps = draw("positive", 2, count // 2, size).cumsum(axis=1)
        knots = np.concatenate([-steps[0, ::-1], steps[1]])
        curvatures = between(draw, low, high, count + 1, size)
    if "centred" in parameters and "convex" not in flags:  # a minimiser of a sum is recognised only if that is convex
        curvatures = ar.apply("abs", curvatures)
    elif "minimizer" in parameters and "convex" not in flags and "strongly_convex" not in parameters:
        # A function with a minimiser cannot bend down for ever.
        tails = np.isin(np.arange(len(curvatures)), (0, len(curvatures) // 2, len(curvatures) - 1))
        curvatures = np.where(tails[:, None, None], ar.apply("abs", curvatures), curvatures)
    if "lipschitz" in parameters:
        ends = np.isin(np.arange(len(curvatures)), (0, len(curvatures) - 1))
        curvatures = np.where(ends[:, None, None], ar.number(0), curvatures)
    mirrors, slope = ar.zeros(0, size) if "upright" in parameters else draw_mirrors(draw, size), ar.zeros(size)
    is_flat = "minimizer" in parameters or "centred" in parameters
    if not is_flat and ("anchor" in parameters or not draw.plain or draw.choice(2)):
        slope = draw("real", size)
    if not is_flat and "anchor" in parameters:
        # The drawn slope is then the gradient at that point: chance would never make it small there.
        at = reflect(ar, mirrors, parameters["anchor"])
        slope = slope - Profile(ar, knots, curvatures, ar.zeros(size)).derivative(at)
    if "lipschitz" in parameters:
        # Stretching the axes scales the gradient and keeps the curvatures.
        steepest = ar.apply("root_of_square", Profile(ar, knots, curvatures, slope).steepest_squared())
        wanted = parameters["lipschitz"] * (1 - draw("fraction"))
        stretch = ar.where(ar.holds("eq", steepest), ar.number(1), ar.div(wanted, ar.apply("rational_above", steepest)))
        knots, slope = knots * stretch, slope * stretch
    level = ar.number(0) if draw.plain else draw("real")
    return {"mirrors": mirrors, "knots": knots, "curvatures": curvatures, "slope": slope, "level": level}


def build_operator(draw: Draw, shape: tuple[int, ...], parameters: Data, flags: tuple[str, ...]) -> Data:
    top = draw("positive")[None]
    return {
        "left": draw_mirrors(draw, shape[0]),
        "spectrum": np.concatenate([top, top * draw("fraction", min(shape) - 1)]),
        "right": draw_mirrors(draw, shape[1]),
    }


def build_separable(draw: Draw, shape: tuple[int, ...], parameters: Data, flags: tuple[str, ...]) -> Data:
    ar, (count, size), margin = draw.ar, shape, parameters["margin"]
    distinct = min(count, (2, 12, 3, 6)[draw.choice(4)])
    support = max(1, min(distinct, (2, size, 1, distinct, size + 1)[draw.choice(5)]))
    # In a frame where the separator is the first axis, a support point is (margin, offset), and the
    # weighted offsets cancel.
    shares = draw("positive", support)
    shares = ar.div(shares, ar.total(shares))
    offsets = draw("positive") * draw("coordinate", distinct, size - 1)
    centre = ar.total((offsets[:support] * shares[:, None]).swapaxes(0, 1)) if size > 1 else 0
    heights = [margin + 0 * shares, margin * (1 + draw("positive", distinct - support))]
    rows = [
        np.concatenate(_same_batch(height[None], offset - centre if n < support else offset))
        for n, (height, offset) in enumerate(zip([*heights[0], *heights[1]], offsets, strict=True))
    ]
    mirrors = draw_mirrors(draw, size)
    rows = [reflect(ar, mirrors, row) for row in rows]
    # Extra points repeat a support point, all points in turn, or the last, which may lie far beyond the margin.
    repeat = draw.choice(3)
    order = [n if n < distinct else (0, n % distinct, distinct - 1)[repeat] for n in range(count)]
    weights = ar.div(shares, margin * margin)
    return {
        "points": stacked(rows)[order],
        "separator": ar.div(reflect(ar, mirrors, ar.identity(size)[0]), margin),
        "weights": stacked([*weights, *[ar.number(0)] * (count - support)]),
    }


def _same_batch(*arrays: Array) -> list[Array]:
    batch = max(array.shape[-1] for array in arrays)
    return [np.broadcast_to(array, (*array.shape[:-1], batch)) for array in arrays]


def build_family(draw: Draw, shape: tuple[int, ...], parameters: Data, flags: tuple[str, ...]) -> Data:
    """Its members have the same form, and numbers of their own."""
    choices: list[int] = []
    members = [
        build_function(_Replaying(draw, choices), shape, parameters, flags) for _ in range(1 + (draw.choice(3) + 1) % 3)
    ]
    if "centred" in parameters and draw.choice(2) == 0:  # copies that are tilted apart make noise, and nothing else
        members = members[:1] * len(members)
    return {key: stacked([member[key] for member in members]) for key in members[0]}


class _Replaying:
    """Makes the `choices` that were made before, and adds any new one to them."""

    def __init__(self, draw: Draw, choices: list[int]) -> None:
        self.draw, self.ar, self.plain, self.choices, self.made = draw, draw.ar, draw.plain, choices, 0

    def __call__(self, knob: str, *shape: int) -> Array:
        return self.draw(knob, *shape)

    def choice(self, count: int) -> int:
        self.choices += [self.draw.choice(count)] if self.made == len(self.choices) else []
        self.made += 1
        return self.choices[self.made - 1]


def build_set(draw: Draw, shape: tuple[int, ...], parameters: Data, flags: tuple[str, ...]) -> Data:
    """A box that holds 0."""
    return {"lower": -draw("gap", *shape), "upper": draw("gap", *shape)}


def build_map(draw: Draw, shape: tuple[int, ...], parameters: Data, flags: tuple[str, ...]) -> Data:
    """Each property keeps the eigenvalues in a disc or a half-plane."""
    ar, (size,) = draw.ar, shape
    stretches, turns = [], []
    least = parameters.get("strongly_monotone", ar.number(0) if "monotone" in flags else None)
    for first in range(0, size, 2):
        along, across = draw_direction(draw, 2) if first + 1 < size else (2 * draw("fraction") - 1, 0)
        if "cocoercive" in parameters:
            centre = radius = ar.div(ar.number(1), 2 * parameters["cocoercive"])
        elif "averaged" in parameters:
            centre, radius = 1 - parameters["averaged"], parameters["averaged"]
        else:
            centre, radius = ar.number(0), parameters.get("lipschitz", draw("positive"))
        radius = radius * (1 - draw("fraction"))
        stretch = centre + radius * along
        stretches.append(
            stretch if least is None else ar.maximum(stretch, least, -stretch * ("lipschitz" in parameters))
        )
        turns += [radius * across] * (first + 1 < size)
    offset = ar.zeros(size) if "centred" in parameters or draw.plain else draw("real", size)
    return {"stretches": stacked(stretches), "turns": stacked(turns) if turns else ar.zeros(0), "offset": offset}


def build_deviation(draw: Draw, shape: tuple[int, ...], parameters: Data, flags: tuple[str, ...]) -> Data:
    shares = [(1 - draw("fraction")) * draw_direction(draw, *shape) for _ in range(1 + draw.choice(3))]
    signs = (draw.ar.where(draw.ar.holds("lt", draw("coordinate")), -share, share) for share in shares)
    return {"shares": stacked(list(signs))}


Builder = Callable[[Draw, tuple[int, ...], Data, tuple[str, ...]], Data]
BUILDERS: dict[str, Builder] = {
    "function": build_function,
    "family": build_family,
    "set": build_set,
    "map": build_map,
    "deviation": build_deviation,
    "separable": build_separable,
    "operator": build_operator,
}
