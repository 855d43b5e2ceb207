"""Three pictures of iterative regularization. The examples are ours, not copies of the slides' plots."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from verify import Figure

from .source import talk

if TYPE_CHECKING:
    import matplotlib.figure

Floats = NDArray[np.float64]

SEED = 0
# Dashes as well as colours tell the curves apart, for colour-blind readers and for print.
LINE_STYLES = (("tab:blue", "-"), ("tab:orange", "--"), ("black", "-."))


@dataclass(frozen=True)
class DiagonalProblem:
    """ŷ = Xθ† + ξ in the singular basis of X.

    A linear method is known there by its residual factors: the share of each coordinate of X⁺ŷ that it
    has yet to fit. They come as a row per step, or per λ.
    """

    singular_values: Floats
    solution: Floats
    noise: Floats

    def estimates(self, residuals: Floats) -> Floats:
        return (1 - residuals) * (self.solution + self.noise / self.singular_values)

    def errors(self, residuals: Floats) -> Floats:
        return np.linalg.norm(self.estimates(residuals) - self.solution, axis=1)

    def approximation_errors(self, residuals: Floats) -> Floats:
        return np.linalg.norm(residuals * self.solution, axis=1)

    def stability_errors(self, residuals: Floats) -> Floats:
        return np.linalg.norm((1 - residuals) * self.noise / self.singular_values, axis=1)


def two_scale_problem() -> DiagonalProblem:
    """The signal lies in the direction that is fitted fast, and the noise in the slow one."""
    return DiagonalProblem(np.array([1, 0.1]), solution=np.array([1.0, 0]), noise=np.array([0, 0.1]))


def ill_posed_problem(noise_level: float, seed: int, dimension: int = 200) -> DiagonalProblem:
    """‖X‖ = 1, ‖ξ‖ = δ and θ† = (XᵀX)^½w with ‖w‖ = 1. The seed alone fixes w and the direction of ξ."""
    singular_values = np.geomspace(1, 1e-3, dimension)
    # Equal weight at every scale makes θ† no smoother than the source condition says.
    source, direction = np.random.default_rng(seed).choice([-1, 1], (2, dimension)) / np.sqrt(dimension)
    return DiagonalProblem(singular_values, singular_values * source, noise_level * direction)


def descent_residuals(singular_values: Floats, step_size: float, last_step: int) -> Floats:
    return (1 - step_size * singular_values**2) ** np.arange(last_step + 1)[:, None]


def ridge_residuals(singular_values: Floats, penalties: Floats) -> Floats:
    return penalties[:, None] / (penalties[:, None] + singular_values**2)


def nu_method_residuals(singular_values: Floats, step_size: float, last_step: int, nu: float = 1) -> Floats:
    """The ν-method's recurrence is that of the Jacobi polynomials, scaled to be 1 at s = 0."""
    from scipy.special import eval_jacobi

    degrees = np.arange(last_step + 1)[:, None]
    arguments = 1 - 2 * step_size * singular_values**2
    return eval_jacobi(degrees, 2 * nu - 0.5, -0.5, arguments) / eval_jacobi(degrees, 2 * nu - 0.5, -0.5, 1)


def nesterov_residuals(singular_values: Floats, step_size: float, last_step: int, beta: float = 3) -> Floats:
    contraction = 1 - step_size * singular_values**2
    residuals = np.ones((last_step + 1, len(singular_values)))
    for k in range(last_step):
        momentum = (k - 1) / (k + beta) * (residuals[k] - residuals[k - 1]) if k > 1 else 0
        residuals[k + 1] = contraction * (residuals[k] + momentum)
    return residuals


def first_step_within(errors: Floats, target: float) -> int:
    reached = np.flatnonzero(errors <= target)
    if len(reached) == 0:
        raise ValueError(f"the error never falls to {target:g}: its least value is {errors.min():g}")
    return int(reached[0])


@dataclass(frozen=True)
class Race:
    """A target error per noise level, and each method's errors: a row per level, a column per step."""

    noise_levels: Floats
    targets: Floats
    errors: dict[str, Floats]

    def arrivals(self, method: str) -> list[int]:
        return [first_step_within(*run) for run in zip(self.errors[method], self.targets, strict=True)]

    def exponent(self, method: str) -> float:
        """The a for which δ⁻ᵃ best fits the number of steps needed."""
        return float(-np.polyfit(np.log(self.noise_levels), np.log(self.arrivals(method)), 1)[0])


def race_to_best_error(noise_levels: Floats, seed: int, slack: float = 1.1) -> Race:
    """The target is `slack` times the least error of descent: the methods' own minima differ a little."""
    problems = [ill_posed_problem(level, seed) for level in noise_levels]

    def errors_of(method: Callable[[Floats, float, int], Floats], last_step: float) -> Floats:
        residuals = method(problems[0].singular_values, 1, int(last_step))
        return np.array([problem.errors(residuals) for problem in problems])

    # The best steps are of order 1/δ and 1/√δ; each run goes beyond its own.
    horizon = 2 / noise_levels.min()
    errors = {
        "gradient descent": errors_of(descent_residuals, horizon),
        "the ν-method": errors_of(nu_method_residuals, 3 * np.sqrt(horizon)),
        "Nesterov's method": errors_of(nesterov_residuals, 3 * np.sqrt(horizon)),
    }
    return Race(noise_levels, slack * errors["gradient descent"].min(axis=1), errors)


def _draw_semiconvergence(figure: matplotlib.figure.Figure) -> list[str]:
    problem = two_scale_problem()
    residuals = descent_residuals(problem.singular_values, step_size=0.5, last_step=2000)
    errors = problem.errors(residuals)
    best = int(errors.argmin())
    error_panel, path_panel = figure.subplots(1, 2, width_ratios=(2, 1))
    error_panel.plot(errors, "o-", markevery=[best], color="tab:blue", linewidth=3, label="error")
    error_panel.plot(problem.approximation_errors(residuals), "--", color="tab:orange", label="approximation")
    error_panel.plot(problem.stability_errors(residuals), ":", color="black", label="stability")
    error_panel.set_xscale("symlog", linthresh=1, linscale=0.3)
    error_panel.set(title="(a) The error and its two parts", xlabel="step t", ylabel="distance", xlim=(0, None))
    error_panel.legend(frameon=False)
    path = problem.estimates(residuals)
    path_panel.plot(*path.T, ".-", color="tab:blue", markersize=3, label="iterates")
    path_panel.plot(*problem.solution, "*", color="tab:orange", markersize=12, label="true solution")
    path_panel.plot(*problem.estimates(np.zeros(2)), "s", color="black", label="fit to the noisy data")
    path_panel.set(title="(b) The path", xlabel="first coordinate", ylabel="second coordinate")
    path_panel.legend(frameon=False)
    return [
        f"The error starts at {errors[0]:.3g}, is least ({errors[best]:.6f}) at step {best}, "
        f"and is back at {errors[-1]:.4f} by step {len(errors) - 1}."
    ]


def _draw_descent_and_ridge(figure: matplotlib.figure.Figure) -> list[str]:
    problem = ill_posed_problem(noise_level=0.01, seed=SEED)
    descent = descent_residuals(problem.singular_values, step_size=1, last_step=10_000)[1:]
    steps = np.arange(1, len(descent) + 1)
    ridge = ridge_residuals(problem.singular_values, 1 / steps)
    filter_panel, error_panel = figure.subplots(1, 2)
    methods = {"gradient descent": descent, "ridge, λ = 1/t": ridge}
    shown_steps = (10, 1000)
    for (name, residuals), (colour, dashes) in zip(methods.items(), LINE_STYLES, strict=False):
        for step in shown_steps:
            filter_panel.semilogx(problem.singular_values**2, 1 - residuals[step - 1], dashes, color=colour)
        error_panel.loglog(steps, problem.errors(residuals), dashes, color=colour, label=name)
    for step in shown_steps:
        filter_panel.text(0.5 / step, 0.5, f"t = {step}", horizontalalignment="right")
    filter_panel.set(title="(a) What each method fits", xlabel="eigenvalue of XᵀX", ylabel="share fitted")
    error_panel.set(title="(b) Error along both paths", xlabel="t = 1/λ", ylabel="error")
    error_panel.legend(frameon=False)
    descent_errors, ridge_errors = problem.errors(descent), problem.errors(ridge)
    ratios = descent_errors / ridge_errors
    return [
        f"Gradient descent is best at t = {steps[descent_errors.argmin()]}, with error "
        f"{descent_errors.min():.4f}; ridge at 1/λ = {steps[ridge_errors.argmin()]}, with error "
        f"{ridge_errors.min():.4f}.",
        f"Over {len(steps)} steps, the error of gradient descent stays between {ratios.min():.2f} and "
        f"{ratios.max():.2f} times that of ridge.",
    ]


def _draw_acceleration(figure: matplotlib.figure.Figure) -> list[str]:
    race = race_to_best_error(np.geomspace(1e-2, 1e-4, 7), SEED)
    shown = len(race.noise_levels) // 2
    level, target = race.noise_levels[shown], race.targets[shown]
    error_panel, cost_panel = figure.subplots(1, 2)
    sentences = []
    for (name, errors), (colour, dashes) in zip(race.errors.items(), LINE_STYLES, strict=True):
        arrivals = race.arrivals(name)
        steps = np.arange(1, errors.shape[1])
        error_panel.loglog(steps, errors[shown, steps], dashes, color=colour, label=name)
        cost_panel.loglog(race.noise_levels, arrivals, dashes, marker="o", markersize=4, color=colour)
        sentences.append(
            f"At δ = {level:g}, {name} reaches the target {target:.4f} in {arrivals[shown]} steps, and "
            f"its least error is {errors[shown].min():.4f}. Its step count grows like "
            f"(1/δ)^{race.exponent(name):.2f}."
        )
    error_panel.axhline(target, linestyle=":", color="0.4", label="target")
    error_panel.set(title=f"(a) Error at δ = {level:g}", xlabel="step t", ylabel="error")
    cost_panel.set(title="(b) Steps to reach the target", xlabel="noise level δ", ylabel="steps")
    figure.legend(*error_panel.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return sentences


semiconvergence_figure = Figure(
    "tour/figure-semiconvergence",
    talk("Gradient descent"),
    "Semiconvergence, on an example of ours: X = diag(1, 1/10), true solution (1, 0), noise (0, 1/10), "
    "step size ½. Gradient descent fits the signal first and the noise later, so it passes close to the "
    "true solution and then leaves it. The approximation error is that of a run on clean data; the "
    "stability error is the distance between the clean and the noisy run.",
    _draw_semiconvergence,
)

descent_and_ridge_figure = Figure(
    "tour/figure-gd-and-ridge",
    talk("Gradient descent"),
    "The number of steps plays the part of 1/λ. Either method fits the directions whose eigenvalue is well "
    "above 1/t and leaves those well below it, so their errors fall and rise together. The example is "
    "ours: 200 singular values from 1 down to 10⁻³, a source condition of order ½, noise of norm 0.01 "
    "and step size 1.",
    _draw_descent_and_ridge,
)

acceleration_figure = Figure(
    "tour/figure-acceleration",
    talk("Acceleration"),
    "The ν-method (ν = 1) and Nesterov's method (β = 3) reach about the same error as gradient descent, in "
    "order 1/√δ steps where it needs 1/δ, and they fit the noise sooner too. The target is 10% above the "
    "least error of gradient descent. The example is ours: 200 singular values from 1 down to 10⁻³, a "
    "source condition of order ½, noise of norm δ and step size 1.",
    _draw_acceleration,
    inches=(10, 3.5),
)
