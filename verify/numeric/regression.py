"""Random samples of a Gaussian linear model, drawn through their sufficient statistics."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..exact.arithmetic import Array
from ..exact.members import Data
from .floats import Floats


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
        self._covariance = factor @ factor.transpose(0, 2, 1) / np.nan_to_num(samples, nan=size)[:, None, None]
        signal = np.einsum("bij,jb->ib", self._covariance, np.broadcast_to(parameters["truth"], (size, batch)))
        self._moments = signal + parameters["noise"] * noise / samples  # Xᵀy/n, or NaN with too few observations

    def least_squares(self) -> Array:
        return self._solved(np.zeros(1))

    def ridge(self, nu: Array) -> Array:
        return np.where(nu == 0, 0 * self._moments, self._solved(1 / np.where(nu == 0, 1, nu)))

    def flow(self, time: Array) -> Array:
        curvatures, axes = self._spectrum
        along = np.einsum("bij,ib->jb", axes, self._moments)
        return np.einsum("bij,jb->ib", axes, -np.expm1(-time * curvatures.T) / curvatures.T * along)

    def _solved(self, shift: Array) -> Array:
        shifted = self._covariance + shift[:, None, None] * np.eye(len(self._moments))[None]
        return Floats().linear("solve", shifted.transpose(1, 2, 0), self._moments)

    @cached_property
    def _spectrum(self) -> tuple[Array, Array]:
        """Only the flow needs it, and it costs ten times a solution."""
        return np.linalg.eigh(self._covariance)
