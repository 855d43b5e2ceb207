"""Random samples of a Gaussian linear model, drawn through their sufficient statistics."""

from __future__ import annotations

import numpy as np

from ..exact.arithmetic import Array
from ..exact.members import Data


class RegressionSample:
    """One sample for each column. Its cost does not grow with the number of observations."""

    def __init__(self, generator: np.random.Generator, size: int, parameters: Data, batch: int) -> None:
        samples = np.broadcast_to(parameters["samples"], batch)
        if not (samples >= size).all():
            samples = np.where(samples >= size, samples, np.nan)
        # Bartlett: XᵀX = TTᵀ with T lower triangular, and then Xᵀw is T times a normal vector.
        factor = np.tril(generator.standard_normal((batch, size, size)), -1)
        degrees = np.nan_to_num(samples, nan=size)[:, None] - np.arange(size)
        factor += np.sqrt(generator.chisquare(degrees))[:, :, None] * np.eye(size)
        if "spectrum" in parameters:
            factor *= np.sqrt(np.nan_to_num(np.abs(parameters["spectrum"])).T)[:, :, None]
        noise = np.einsum("bij,bj->ib", factor, generator.standard_normal((batch, size)))
        values, self.axes = np.linalg.eigh(factor @ factor.transpose(0, 2, 1))
        self.curvatures = values.T / samples
        self.truth = self._into_axes(parameters["truth"])
        self.noise = self._into_axes(parameters["noise"] * noise / samples)

    def _into_axes(self, x: Array) -> Array:
        return np.einsum("bij,ib->jb", self.axes, np.broadcast_to(x, self.curvatures.shape))

    def _estimate(self, fitted: Array) -> Array:
        return np.einsum("bij,jb->ib", self.axes, fitted * (self.truth + self.noise / self.curvatures))

    def least_squares(self) -> Array:
        return self._estimate(1.0)

    def ridge(self, nu: Array) -> Array:
        return self._estimate(1 / (1 + 1 / (nu * self.curvatures)))

    def flow(self, time: Array) -> Array:
        return self._estimate(-np.expm1(-time * self.curvatures))
