"""The simulations of Section 5, in floating point. They illustrate the claims and certify nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.int64]

REGRESSION_STEP_SIZE = 0.01
LOGISTIC_STEP_SIZE = 0.123
# Neighbours are 5% apart, which finds the least risk of ridge to about a part in 10⁴.
RIDGE_GRID = np.geomspace(0.01, 100, 190)


def true_parameter(dimension: int) -> Floats:
    return np.full(dimension, dimension**-0.5)


@dataclass(frozen=True)
class Regression:
    """Least squares in the eigenbasis of XᵀX/n, where both paths act on each coordinate separately."""

    curvatures: Floats
    truth: Floats
    fitted_noise: Floats

    @classmethod
    def diagonalise(cls, inputs: Floats, truth: Floats, unit_noise: Floats) -> Regression:
        samples, dimension = inputs.shape
        if samples < dimension:
            raise ValueError(f"{samples} samples cannot determine {dimension} coefficients")
        curvatures, basis = np.linalg.eigh(inputs.T @ inputs / samples)
        return cls(curvatures, truth @ basis, unit_noise @ inputs @ basis / (samples * curvatures))

    def descent_risks(self, steps: Integers, step_size: float, sigma: float) -> Floats:
        return self._risks((1 - step_size * self.curvatures) ** steps[:, None], sigma)

    def ridge_risks(self, nus: Floats, sigma: float) -> Floats:
        return self._risks(1 / (1 + np.outer(nus, self.curvatures)), sigma)

    def _risks(self, residuals: Floats, sigma: float) -> Floats:
        errors = (1 - residuals) * sigma * self.fitted_noise - residuals * self.truth
        return np.sum(errors**2, axis=1)


@dataclass(frozen=True)
class RiskCurves:
    """Mean ‖θ − θ*‖², a row per sample size and a column per step of descent, or per ν of `RIDGE_GRID`."""

    descent: Floats
    ridge: Floats

    @property
    def best_steps(self) -> Integers:
        return self.descent.argmin(axis=1)

    @property
    def best_risk_ratios(self) -> Floats:
        return self.descent.min(axis=1) / self.ridge.min(axis=1)


def regression_risks(
    sizes: Sequence[int], sigmas: Sequence[float], *, dimension: int, trials: int, last_step: int, seed: int
) -> list[RiskCurves]:
    """One set of curves per noise level. The levels share their data, so only σ sets them apart."""
    rng = np.random.default_rng(seed)
    steps = np.arange(last_step + 1)
    descent = np.zeros((len(sigmas), len(sizes), len(steps)))
    ridge = np.zeros((len(sigmas), len(sizes), len(RIDGE_GRID)))
    for row, samples in enumerate(sizes):
        for _ in range(trials):
            inputs = rng.standard_normal((samples, dimension))
            problem = Regression.diagonalise(inputs, true_parameter(dimension), rng.standard_normal(samples))
            for level, sigma in enumerate(sigmas):
                descent[level, row] += problem.descent_risks(steps, REGRESSION_STEP_SIZE, sigma)
                ridge[level, row] += problem.ridge_risks(RIDGE_GRID, sigma)
    if any(np.any(risks.argmin(axis=2) == risks.shape[2] - 1) for risks in (descent, ridge)):
        raise ValueError("a risk is still falling where its path ends, so its least value is unknown")
    return [RiskCurves(*curves) for curves in zip(descent / trials, ridge / trials, strict=True)]


def separable_points(samples: int, dimension: int, seed: int) -> Floats:
    """Rows zᵢ = yᵢxᵢ, for Gaussian xᵢ labelled by the sign of ⟨θ*, xᵢ⟩."""
    inputs = np.random.default_rng(seed).standard_normal((samples, dimension))
    return inputs * np.sign(inputs @ true_parameter(dimension))[:, None]


def in_own_span(points: Floats) -> Floats:
    """The points in an orthonormal basis of their span. Neither path leaves it, so nothing is lost."""
    return points @ np.linalg.qr(points.T).Q


def logistic_descent(points: Floats, steps: Integers, step_size: float) -> Floats:
    """The iterates of gradient descent on the mean logistic loss, from 0, at the given rising steps."""
    from scipy.special import expit

    theta = np.zeros(points.shape[1])
    scaled_points = step_size * points / len(points)
    path = []
    for stretch in np.diff(steps, prepend=0):
        for _ in range(stretch):
            theta = theta + expit(-(points @ theta)) @ scaled_points
        path.append(theta)
    return np.array(path)


def logistic_ridge(points: Floats, nus: Floats) -> Floats:
    """The minimisers of the mean logistic loss plus ‖θ‖²/(2ν), each solve starting from the last."""
    path: list[Floats] = [np.zeros(points.shape[1])]
    for nu in nus:
        path.append(_newton_minimiser(points, nu, start=path[-1]))
    return np.array(path[1:])


def _newton_minimiser(points: Floats, nu: float, start: Floats) -> Floats:
    from scipy.special import expit

    weight = nu / len(points)

    # ν times the objective is 1-strongly convex, so this gradient's norm bounds the distance to θ_ν.
    def gradient_at(theta: Floats) -> Floats:
        return theta - weight * expit(-(points @ theta)) @ points

    theta = start
    for _ in range(200):
        gradient = gradient_at(theta)
        if np.linalg.norm(gradient) <= 1e-10 * np.linalg.norm(theta):
            return theta
        scores = points @ theta
        hessian = np.eye(len(theta)) + weight * (points.T * expit(scores) * expit(-scores)) @ points
        move = np.linalg.solve(hessian, gradient)
        # Damp by the gradient: near the minimum, changes in the objective drown in rounding.
        while np.linalg.norm(gradient_at(theta - move)) > np.linalg.norm(gradient):
            move /= 2
        theta = theta - move
    raise ArithmeticError(f"Newton's method did not converge at ν = {nu:g}")


def margins(points: Floats, path: Floats) -> Floats:
    return (path @ points.T).min(axis=1) / np.linalg.norm(path, axis=1)


def best_margin(points: Floats) -> float:
    """γ for separable points, by reducing min ‖θ‖ subject to Zθ ≥ 1 to non-negative least squares."""
    from scipy.optimize import nnls

    target = np.append(np.zeros(points.shape[1]), 1)
    weights, _ = nnls(np.vstack([points.T, np.ones(len(points))]), target)
    return float(np.linalg.norm(weights @ points) / weights.sum())


@dataclass(frozen=True)
class PairedPaths:
    """Logistic descent beside the ridge path, with one ν assigned to each recorded step."""

    nus: Floats
    descent_norms: Floats
    ridge_norms: Floats
    descent_margins: Floats
    ridge_margins: Floats

    @classmethod
    def measure(cls, points: Floats, descent: Floats, nus: Floats) -> PairedPaths:
        ridge = logistic_ridge(points, nus)
        return cls(
            nus,
            descent_norms=np.linalg.norm(descent, axis=1),
            ridge_norms=np.linalg.norm(ridge, axis=1),
            descent_margins=margins(points, descent),
            ridge_margins=margins(points, ridge),
        )

    @property
    def margin_differences(self) -> Floats:
        return np.abs(self.ridge_margins - self.descent_margins)


def logistic_paths(points: Floats, steps: Integers) -> dict[str, PairedPaths]:
    """One run of descent under two pairings: Theorem 10's ν = kη, and ν = k/η as we read the text."""
    points = in_own_span(points)
    descent = logistic_descent(points, steps, LOGISTIC_STEP_SIZE)
    return {
        "ν = kη": PairedPaths.measure(points, descent, steps * LOGISTIC_STEP_SIZE),
        "ν = k/η": PairedPaths.measure(points, descent, steps / LOGISTIC_STEP_SIZE),
    }


def log_spaced_steps(last_step: int, per_decade: int = 20) -> Integers:
    count = round(per_decade * np.log10(last_step)) + 1
    return np.unique(np.geomspace(1, last_step, count).round().astype(np.int64))


def linear_fit(x: Floats, y: Floats | Integers) -> tuple[float, float]:
    """The slope of the least-squares line, and the share R² of the variance that it explains."""
    return float(np.polyfit(x, y, 1)[0]), float(np.corrcoef(x, y)[0, 1] ** 2)
