"""The worst case over quadratic functions, by a scan over one eigenvalue.

Each side is a sum over the eigenspaces of the Hessian. If nothing ties those together, and the right side is never
negative, the ratio is largest in one of them.
"""

from __future__ import annotations

import numpy as np

from ...exact.algebra import require
from ...exact.gram import CONSTANT
from ...kernel.methods.graphs import Graph
from ...numeric.lazy import Estimate, Tolerance
from ..horizon import Horizon
from .coordinates import ROUNDING, Coordinates
from .failures import NO_CONVERGENCE

_POINTS_A_PEAK = 12
_MOST_ZOOMS = 14  # each is by 4
_BATCH = 100


def scan(horizon: Horizon, coordinates: Coordinates, tolerance: Tolerance) -> Estimate | None:
    """None if the claim is not of this kind."""
    model, graphs = horizon.model, list(horizon.model.oracles.graphs.values())
    if len(graphs) != 1 or graphs[0].variable.kind != "function" or "quadratic" not in graphs[0].variable.flags:
        return None
    graph, given, flags = graphs[0], graphs[0].variable.parameters, graphs[0].variable.flags
    is_tied = any(not fact.name.startswith("minimality") for fact in horizon.knowledge.others) or model.sides
    if is_tied or CONSTANT in horizon.low | horizon.high or "smooth" not in given or "lipschitz" in given:
        return None
    most = model.numbers(given["smooth"])
    least = 0.0 if "convex" in flags or "minimizer" in given else -most
    least = max(least, model.numbers(given["strongly_convex"])) if "strongly_convex" in given else least
    try:
        return _highest_peak(_Ratios(horizon, coordinates, graph), least, 0 if "concave" in flags else most, tolerance)
    except np.linalg.LinAlgError:
        return None


class _Ratios:
    """Of the sides, where the Hessian is a multiple of the identity."""

    def __init__(self, horizon: Horizon, coordinates: Coordinates, graph: Graph) -> None:
        samples = coordinates.samples(graph)
        self.steps, self.turns = samples.points[1:] - samples.points[0], samples.slopes[1:] - samples.slopes[0]
        self.sides = []
        for side in (coordinates.rows([form]) for form in (horizon.low, horizon.high)):
            # A value rises from the first by the step times the mean of the two slopes.
            weights = np.linalg.solve(samples.values.numbers[:, :-1].T, side.numbers[0, :-1])
            if abs(weights.sum()) > ROUNDING * abs(weights).sum():
                raise np.linalg.LinAlgError("a constant that is added to the function changes a side")
            rises = weights[1:, None] * (samples.slopes[1:] + samples.slopes[0]) / 2
            self.sides.append((np.concatenate([side.u, rises]), np.concatenate([side.v, self.steps])))

    def __call__(self, curvatures: np.ndarray) -> np.ndarray:
        batches = np.array_split(curvatures.ravel(), -(-curvatures.size // _BATCH))
        return np.concatenate([self._at(batch) for batch in batches]).reshape(curvatures.shape)

    def _at(self, curvatures: np.ndarray) -> np.ndarray:
        zeros = self.turns - curvatures[:, None, None] * self.steps
        starts = np.linalg.qr(zeros.mT, "complete").Q[:, :, len(self.steps) :]
        low, high = (half + half.mT for half in ((u @ starts).mT @ (v @ starts) for u, v in self.sides))
        sizes, directions = np.linalg.eigh(high)
        low, noise = directions.mT @ low @ directions, ROUNDING * abs(sizes).max(axis=1, keepdims=True, initial=0)
        is_flat = sizes <= noise
        is_idle = abs(low).max(axis=2, initial=0) <= ROUNDING * sum(map(np.linalg.norm, self.sides[0])) ** 2
        if (sizes < -noise).any() or (is_flat & ~is_idle).any() or is_flat.all(axis=1).any():
            raise np.linalg.LinAlgError("the right side is not positive")
        scales = np.where(is_flat, np.inf, sizes) ** -0.5
        ratios = low * scales[:, :, None] * scales[:, None, :]
        floors = is_flat * 2 * abs(ratios).sum(axis=(1, 2))[:, None]  # so that an idle direction is never the largest
        return np.linalg.eigvalsh(ratios - floors[:, :, None] * np.eye(len(low[0])))[:, -1]


def _highest_peak(ratios: _Ratios, least: float, most: float, tolerance: Tolerance) -> Estimate:
    """The ends are approached and never met, since both sides may be 0 there."""
    peaks = len(ratios.steps) + 2  # a polynomial's crowd at the ends as Chebyshev's do
    grid = least + (most - least) * np.sin(np.linspace(0, np.pi / 2, _POINTS_A_PEAK * peaks)) ** 2
    found = np.concatenate([[-np.inf], ratios(grid[1:-1]), [-np.inf]])
    is_peak = (found[1:-1] >= np.maximum(found[:-2], found[2:])) & (found[1:-1] >= found.max() - 0.1 * abs(found.max()))
    places = np.flatnonzero(is_peak) + 1
    places = places[np.argsort(-found[places])[:peaks]]
    left, right, each = grid[places - 1], grid[places + 1], np.arange(len(places))
    for _ in range(_MOST_ZOOMS):
        grids = np.linspace(left, right, 9, axis=1)
        values = ratios(grids[:, 1:-1])
        spreads, best = np.ptp(values, axis=1), values.max()
        estimate = Estimate(float(best), float((values.max(axis=1) + spreads).max() - best))
        if tolerance.used_by(estimate) <= 1:
            return estimate
        highest = values.argmax(axis=1)
        left, right = grids[each, highest], grids[each, highest + 2]
    require(best > 1e4 * abs(found.max()), NO_CONVERGENCE)
    return Estimate(np.inf, 0)
