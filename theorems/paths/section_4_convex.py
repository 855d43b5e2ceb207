"""Section 4: without strong convexity, the two paths may end at different minimisers."""

from sympy import Eq, Expr, Rational, diff, exp, sqrt

from verify import (
    Claim,
    Dimension,
    Function,
    Link,
    Operator,
    Part,
    Vector,
    cite,
    define,
    entry,
    norm,
    ode,
    reals,
    root,
    stack,
)

from .section_2_paths import p, start, t
from .source import paper

nu = reals("nu")
minimizer = Vector("theta_dagger", p)
f = Function("f", p, convex=True, minimizer=minimizer)
ridge = define("theta_nu", f.ridge(start, nu))

# Every convex quadratic with a minimiser is ‖Xθ − y‖²/2 and a constant.
rows = Dimension("n")
X, targets = Operator("X", rows, p), Vector("y", rows)
residual = targets - X @ start
nearest = define("theta_dagger", start + X.pinv(residual))
quadratic_ridge = define("theta_nu", start + X.tikhonov(1 / nu, residual))
least_curvature = define("lambda", X.least**2)
still_to_go = norm(quadratic_ridge - nearest)
limit_latex = r"\lim_{\nu \to \infty} \theta_\nu = \theta^\dagger"

theorem_8 = Claim(
    "paths/theorem-8",
    source=paper("Theorem 8"),
    origin="ours",
    given=[nu > 0],
    parts={
        "convex": Part(
            norm(ridge - minimizer) ** 2 + norm(ridge - start) ** 2 + 2 * nu * (f(ridge) - f(minimizer))
            <= norm(minimizer - start) ** 2,
            link=Link(limit_latex, "nearest minimiser"),
            proof=[
                cite("convex-tangent", f=f, x=ridge, y=minimizer),
                cite("ridge-stationary", f=f, x=start, nu=nu, u=ridge - minimizer),
            ],
        ),
        "quadratic": Part(still_to_go <= norm(nearest - start) / (1 + nu * least_curvature), given=[X.norm > 0]),
        "quadratic, limit": Part(
            still_to_go <= norm(nearest - start) / (nu * least_curvature),
            given=[X.norm > 0],
            link=Link(limit_latex, "limit", nu, (1 / nu,)),
        ),
    },
    note="The paper states that the ridge path tends to the minimiser nearest θ₀. The first inequality holds "
    "for every minimiser θ†. It makes each cluster point of the path a minimiser that is no farther from θ₀ "
    "than θ†, which gives the limit. On quadratics there is a rate, with λ the least positive eigenvalue.",
)

# Lemma 1: both paths start at (2, 1), and every point with x = −1 is a minimiser.
x, y = reals("x y")
valley = (x + 1) ** 2 / (y + 100)
origin = {x: 2, y: 1}
field = {variable: -diff(valley, variable) for variable in origin}
energy = (y + 100) ** 2 + (x + 1) ** 2 / 2
level = energy.subs(origin)
decay_rate = 4 / sqrt(level)
flow_limit = {x: -1, y: define("y_flow", sqrt(level) - 100)}
ridge_limit = {x: -1, y: 1}
on_level_set = {x: x, y: define("y", sqrt(level - (x + 1) ** 2 / 2) - 100)}
ridge_constant = 22
flow_limit_latex = r"\lim_{t \to \infty} \theta(t) = (-1, \sqrt{20411/2} - 100)"

Point = dict[Expr, Expr]


def along_flow(quantity: Expr) -> Expr:
    """The derivative in time. The speeds have names, so that sympy leaves the cancelling to the checker."""
    return sum(diff(quantity, each) * define(f"v_{each}", speed) for each, speed in field.items())


def squared_distance(a: Point, b: Point) -> Expr:
    return sum((a[variable] - b[variable]) ** 2 for variable in origin)


def ridge_objective(point: Point) -> Expr:
    """2ν times the objective."""
    return 2 * nu * valley.subs(point) + squared_distance(point, origin)


anywhere = {x: x, y: y}

lemma_1 = Claim(
    "paths/lemma-1",
    source=paper("Lemma 1"),
    origin="ours",
    parts={
        "conservation": Part(Eq(along_flow(energy), 0), given=[y > -100]),
        "decay": Part(along_flow((x + 1) ** 2) <= -decay_rate * (x + 1) ** 2, given=[y > -100, energy <= level]),
        "flow's limit": Part(
            squared_distance(on_level_set, flow_limit) <= Rational(3, 2) * (x + 1) ** 2,
            given=[(x + 1) ** 2 < 2 * level],
            link=Link(flow_limit_latex, "lyapunov"),
        ),
        "ridge path's limit": Part(
            squared_distance(anywhere, ridge_limit) <= ridge_constant**2 / nu,
            given=[y > -100, nu > 0, ridge_objective(anywhere) <= ridge_objective(ridge_limit)],
        ),
        "the limits differ": Part(flow_limit[y] > ridge_limit[y]),
    },
    note="The paper states that for f = (x + 1)²/(y + 100), from (2, 1), the two paths have different "
    "limits; these steps are ours. The flow conserves (y + 100)² + (x + 1)²/2 and so ends at (−1, 1.0222…). "
    "The ridge path does at least as well as (−1, 1) in its own objective, and so ends there.",
)


def as_vector(point: Point) -> Expr:
    return stack(point[x], point[y])


state = Vector("z", 2)
velocity = as_vector(field).subs({x: entry(state, 1), y: entry(state, 2)})
integrated_flow = ode(state, velocity, as_vector(origin), t)
solved_ridge = root(state, state - as_vector(origin) - nu * velocity, as_vector(origin))
flow_rate = exp(-decay_rate * t / 2)

lemma_1_integrated = Claim(
    "paths/lemma-1-integrated",
    source=paper("Lemma 1"),
    origin="ours",
    parts={
        "flow": Part(
            norm(integrated_flow - as_vector(flow_limit)) <= 4 * flow_rate,
            given=[t >= 0],
            link=Link(flow_limit_latex, "limit", t, (flow_rate,)),
        ),
        "ridge path": Part(
            norm(solved_ridge - as_vector(ridge_limit)) <= ridge_constant / sqrt(nu),
            given=[nu > 0],
            link=Link(r"\lim_{\nu \to \infty} \theta_\nu = (-1, 1)", "limit", nu, (1 / sqrt(nu),)),
        ),
    },
    note="Both limits of Lemma 1 again, from numerical solutions that make no use of the conserved quantity.",
)
