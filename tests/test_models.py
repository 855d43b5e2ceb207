"""The models against independent computations, and members that they must refuse."""

from fractions import Fraction
from itertools import pairwise
from random import Random

import mpmath
import numpy as np
import pytest
from flint import arb
from hypothesis import HealthCheck, Phase, given, settings
from scipy.integrate import quad, solve_ivp
from scipy.optimize import brentq, nnls

from verify import Claim, Dimension, Function, Matrix, Operator, Quadratic, Separable, Vector, norm, reals, strategies
from verify.exact.boxed import UNDEFINED, UNKNOWN
from verify.exact.instances import bind, from_json, in_range
from verify.exact.piecewise import Profile
from verify.exact.rigorous import Exact
from verify.exact.separable import SeparableData
from verify.logic.classes import LOSSES
from verify.numeric.floats import Floats
from verify.numeric.regression import RegressionSample

m, M, gamma = reals("m M gamma")


def drawn(strategy, count):
    found = []

    @settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def collect(case):
        found.append(case)

    collect()
    return found


def at(model, ar=None, **values):
    """An evaluator at one instance of a model, or of an array. Its sizes are among the values."""
    if isinstance(model, Function):
        size = model(Vector("x", *model.symbol.declaration.shape))
        values["x"] = [0] * len(values["f"]["slope"])
    else:
        size = norm(norm(model.points)) if isinstance(model, Separable) else getattr(model, "norm", None)
    statement = Claim("c", shows=(norm(model) if size is None else size) >= 0).tasks[""].statement
    return bind(statement, ar or Exact(), from_json(statement, values))


def belongs(model, **values):
    with Exact().active():
        return in_range(at(model, **values)).tolist() == [1]


def vector(ar, *entries):
    return np.stack([ar.number(Fraction(entry)) for entry in entries])


def floats(values):
    return np.array(values, dtype=object).astype(float)


@pytest.mark.slow
def test_quadratics_are_valid_and_reach_every_range():
    cases = drawn(strategies.quadratics(), 250)
    for case in cases:
        assert 0 < case.m <= min(case.f.eigenvalues) <= max(case.f.eigenvalues) <= case.M
        assert len(case.start) == len(case.f.minimizer) == len(case.f.eigenvalues)
    spectra = [case.f.eigenvalues for case in cases]
    assert {1, 20} <= set(map(len, spectra))
    assert {1, 10**8} <= {case.M / case.m for case in cases}
    assert any(1 < len(set(spectrum)) < len(spectrum) for spectrum in spectra)
    assert any(case.m < case.M and {case.m, case.M} <= set(case.f.eigenvalues) for case in cases)
    assert any(any(map(any, case.f.mirrors)) and any(case.f.minimizer) for case in cases)
    for sizes in ([case.m for case in cases], [max(map(abs, case.start)) or 1 for case in cases]):
        assert min(sizes) < Fraction(1, 100) and max(sizes) > 100


@pytest.mark.slow
def test_piecewise_quadratics_belong_to_their_class():
    cases, f = drawn(strategies.piecewise_quadratics(), 60), Function(strongly_convex=m, smooth=M)
    for case in cases:
        assert belongs(f, f=case.member, m=case.m, M=case.M, dim=len(case.member["slope"]))
    assert {0, 2, 4} <= {len(case.member["knots"]) for case in cases}


@pytest.fixture(scope="module")
def data_sets():
    return drawn(strategies.separable_data(), 160)


@pytest.mark.slow
def test_separable_data_meet_the_optimality_conditions_and_reach_every_range(data_sets):
    for case in data_sets:
        points, separator, weights = (np.array(x) for x in (case.points, case.separator, case.weights))
        slack = points @ separator - 1
        assert min(slack) == 0 == slack @ weights and min(weights) >= 0
        assert (weights @ points == separator).all() and case.margin**2 * (separator @ separator) == 1
    shapes = [np.shape(case.points) for case in data_sets]
    assert min(shapes)[0] == 1 and max(shapes)[0] == 200
    assert any(p > n > 1 for n, p in shapes) and any(n > p > 1 for n, p in shapes)
    assert min(case.margin for case in data_sets) < 0.1 and max(case.margin for case in data_sets) > 10
    assert any(1 < len(set(map(tuple, case.points))) < len(case.points) for case in data_sets)
    lengths = [np.linalg.norm(floats(case.points), axis=1) for case in data_sets]
    assert any(each.max() > 1000 * each.min() for each in lengths)


def test_the_planted_margin_is_the_one_that_a_solver_finds(data_sets):
    compared = 0
    for case in data_sets:
        points = floats(case.points) / float(case.margin)
        if np.abs(points).max() < 1000:
            # Least-distance programming, after Lawson and Hanson: min ‖θ‖ subject to Zθ ≥ 1.
            system, target = np.vstack([points.T, np.ones(len(points))]), np.eye(points.shape[1] + 1)[-1]
            residual = system @ nnls(system, target)[0] - target
            separator = -residual[:-1] / residual[-1]
            assert separator == pytest.approx(floats(case.separator) * float(case.margin), abs=1e-7)
            compared += 1
    assert compared > 60


ROTATED = Quadratic(["1/3", 2, 2, 7], [1, "-1/2", 0, 3], [[1, 2, 0, -1], [0, 1, 1, 3]])
START = [2, 0, -1, 5]


def agree(left, right, digits):
    return mpmath.mnorm(left - right, 1) < mpmath.mpf(10) ** -digits


def test_a_quadratics_paths_match_an_ode_solve_a_linear_solve_and_an_iteration():
    with mpmath.workdps(40):
        identity, turn = mpmath.eye(4), mpmath.eye(4)
        for mirror in map(mpmath.matrix, ROTATED.mirrors):
            turn = (identity - 2 * mirror * mirror.T / mpmath.norm(mirror) ** 2) * turn
        hessian = turn.T * mpmath.diag([mpmath.mpf(1) / 3, 2, 2, 7]) * turn
        centre, start = mpmath.matrix([1, -0.5, 0, 3]), mpmath.matrix(START)
        assert agree(ROTATED.hessian(), hessian, 36)
        assert agree(ROTATED.gradient(START), hessian * (start - centre), 36)

        flow = mpmath.odefun(lambda _, x: list(hessian * (centre - mpmath.matrix(x))), 0, START)
        assert agree(ROTATED.flow(START, "3/4"), mpmath.matrix(flow(0.75)), 36)
        for nu in (0, 5, 10**12):
            solved = mpmath.lu_solve(identity + nu * hessian, start + nu * hessian * centre)
            assert agree(ROTATED.ridge(START, nu), solved, 36)
        x = start
        for steps in range(12):
            assert agree(ROTATED.descent(START, "1/4", steps), x, 36)
            x = x - hessian * (x - centre) / 4


def test_a_quadratics_paths_have_as_many_digits_as_were_asked_for():
    with mpmath.workdps(520):
        assert abs(Quadratic([3]).flow([1], "1/3", digits=500)[0] - mpmath.exp(-1)) < mpmath.mpf(10) ** -500


def test_a_quadratic_refuses_negative_time_and_wrong_sizes():
    with pytest.raises(ValueError, match="negative"):
        ROTATED.flow(START, -1)
    with pytest.raises(ValueError, match="4 entries"):
        ROTATED.ridge([1, 2], 1)


def piecewise(knots, curvatures, slope=0):
    columns = {"knots": [[x] for x in knots], "curvatures": [[x] for x in curvatures]}
    return {"mirrors": [], **columns, "slope": [slope], "level": 0}


def random_profiles(least_curvature):
    """Functions of one variable, each with its derivative worked out from the definition."""
    random = Random(least_curvature)
    for _ in range(120):
        knots = sorted(Fraction(random.randint(-6, 6), 2) for _ in range(random.randint(0, 4)))
        curvatures = [Fraction(random.randint(least_curvature, 4), 2) for _ in range(len(knots) + 1)]
        slope = Fraction(random.randint(-4, 4), 2)
        pieces = list(zip(pairwise([-np.inf, *floats(knots), np.inf]), floats(curvatures), strict=True))

        def derivative(u, pieces=pieces, slope=slope):
            return slope + sum(c * (min(max(u, a), b) - min(max(0, a), b)) for (a, b), c in pieces)

        start, time = Fraction(random.randint(-8, 8), 2), Fraction(random.randint(0, 12), 4)
        yield piecewise(knots, curvatures, slope), derivative, start, time


@pytest.mark.parametrize("least_curvature", [0, -3], ids=["convex", "not convex"])
@pytest.mark.slow
def test_piecewise_flows_and_values_match_numerical_integration(least_curvature):
    ar, unknown = Exact(), 0
    for member, derivative, start, time in random_profiles(least_curvature):
        with ar.active():
            f = at(Function(size=1), ar, f=member).values["f"]
            end, value = f.flow(vector(ar, start), ar.number(time))[0, 0], f.value(vector(ar, start))[0]
        kinks = [knot for knot in floats(member["knots"]).flat if min(0, start) < knot < max(0, start)]
        assert float(value) == pytest.approx(quad(derivative, 0, start, points=kinks or None)[0], abs=1e-9)
        if end is UNKNOWN:  # the path ends exactly on a knot
            unknown += 1
            continue
        solved = solve_ivp(
            lambda _, u, d=derivative: [-d(u[0])], (0, float(time)), [float(start)], rtol=1e-11, atol=1e-12
        )
        assert float(end) == pytest.approx(solved.y[0, -1], rel=1e-6, abs=1e-6), (member, start, time)
    assert unknown < 4


@pytest.mark.parametrize("least_curvature", [0, -3], ids=["convex", "not convex"])
def test_a_piecewise_ridge_point_is_the_minimiser_or_is_not_computed(least_curvature):
    ar = Exact()
    for member, derivative, start, nu in random_profiles(least_curvature):
        with ar.active():
            point = at(Function(size=1), ar, f=member).values["f"].ridge(vector(ar, start), ar.number(nu))[0, 0]
        if 1 + nu * min(member["curvatures"])[0] <= 0:
            assert point is UNKNOWN
        else:
            solved = brentq(lambda z, d=derivative, nu=nu, start=start: z + nu * d(z) - start, -1e4, 1e4)
            assert float(point) == pytest.approx(solved, abs=1e-9)


def test_no_path_runs_backwards():
    ar = Exact()
    with ar.active():
        f = at(Function(size=1), ar, f=piecewise([], [1])).values["f"]
        for path in (f.flow, f.ridge, f.ridge_velocity):
            assert path(vector(ar, 1), ar.number(Fraction(-1, 2)))[0, 0] is UNDEFINED


@pytest.mark.parametrize(
    ("options", "member", "outsider"),
    [
        ({"convex": True}, ([0], [1, 0]), ([0], [1, "-1/1000"])),
        ({"strongly_convex": 1}, ([0], [1, 2]), ([0], ["999/1000", 2])),
        ({"smooth": 2}, ([0], [-2, 2]), ([0], [-2, "2001/1000"])),
        ({"smooth": 2}, ([0], [-2, 2]), ([0], ["-2001/1000", 2])),
        ({"quadratic": True}, ([], [1]), ([0], [1, 2])),
        ({}, ([1, 2], [1, 2, 3]), ([2, 1], [1, 2, 3])),
        ({}, ([1], [1, 2]), ([1], [1, 2, 3])),
    ],
    ids=["convex", "strongly convex", "smooth above", "smooth below", "quadratic", "knot order", "piece count"],
)
def test_a_function_outside_its_class_is_refused(options, member, outsider):
    f = Function(size=1, **options)
    assert belongs(f, f=piecewise(*member))
    assert not belongs(f, f=piecewise(*outsider))


@pytest.mark.parametrize(
    ("member", "outsider"),
    [
        (([], [1], 0), ([], [1], "1/1000")),
        (([1, 2], [1, -1, 0], 0), ([1, "2001/1000"], [1, -1, 0], 0)),
        (([1, 3], [1, -1, 1], 0), ([1, 3], [1, -1, "999/1000"], 0)),
        (([-1], [0, 1], 0), ([-1], ["-1/1000", 1], 0)),
    ],
    ids=["not stationary", "falls along a line", "a deeper valley", "bends down for ever"],
)
def test_a_minimiser_must_be_global(member, outsider):
    f = Function(size=1, minimizer=Vector("c", 1))
    assert belongs(f, f=piecewise(*member), c=[5])
    assert not belongs(f, f=piecewise(*outsider), c=[5])


WEDGE = {"points": [[1, 1], [1, -1], [3, 5]], "separator": [1, 0], "weights": ["1/2", "1/2", 0]}


@pytest.mark.parametrize(
    ("change", "margin"),
    [
        ({}, "1001/1000"),
        ({}, -1),
        ({"points": [[1, 1], [1, -1], ["999/1000", 5]]}, 1),
        ({"separator": [2, 0], "weights": [1, 1, 0]}, "1/2"),
        ({"points": [[1, 1], [1, 2], [3, 5]], "weights": [2, -1, 0]}, 1),
        ({"points": [[1, 1], [1, 2], [3, 5]]}, 1),
    ],
    ids=["wrong", "negative", "a point inside", "slack support", "a negative weight", "not stationary"],
)
def test_a_wrong_margin_is_refused(change, margin):
    data = Separable("Z", 3, 2, margin=gamma)
    assert belongs(data, Z=WEDGE, gamma=1)
    assert not belongs(data, Z=WEDGE | change, gamma=margin)


@pytest.mark.parametrize(
    ("options", "member", "outsider"),
    [
        ({"form": "positive"}, [1, 2], [1, 0]),
        ({"form": "unit"}, ["3/5", "-4/5"], [1, "1/1000"]),
        ({"form": "simplex"}, [0, 1], [-1, 2]),
        ({"form": "simplex"}, [0, 1], [1, 1]),
        ({"form": "signs"}, [1, -1], [1, 0]),
        ({"low": 0, "high": 1}, [0, 1], [0, "1001/1000"]),
        ({"low": 0, "high": 1}, [0, 1], ["-1/1000", 1]),
    ],
)
def test_an_array_of_the_wrong_form_is_refused(options, member, outsider):
    rows = norm(Matrix("A", 2, 2, **options))
    assert belongs(rows, A=[member, member])
    assert not belongs(rows, A=[member, outsider])


def test_an_operator_acts_as_its_matrix():
    model, ar = Operator("X", Dimension("n"), Dimension("p")), Exact()
    member = {"left": [[1, 2, -1]], "spectrum": [2, 0, "1/2"], "right": [[1, 0, 3, 1], [2, 1, 1, -1]]}
    for spectrum in ([2, 0, "-1/2"], [2, 1]):
        assert not belongs(model, X=member | {"spectrum": spectrum}, n=3, p=4)
    assert belongs(model, X=member, n=3, p=4)
    with ar.active():
        X = at(model, ar, X=member, n=3, p=4).values["X"]
        x, y = vector(ar, 1, -2, 3, 5), vector(ar, 4, 1, -1)
        A, u, v = (ar.floats(array)[..., 0] for array in (X.matrix(), x, y))
        for found, expected in (
            (X.apply(x), A @ u),
            (X.adjoint(y), A.T @ v),
            (X.pinv(y), np.linalg.pinv(A, 1e-9) @ v),
            (X.tikhonov(ar.number(3), y), np.linalg.solve(A.T @ A + 3 * np.eye(4), A.T @ v)),
            (X.power(ar.number(2), x), A.T @ A @ A.T @ A @ u),
            (np.stack([X.norm(), X.least()]), np.linalg.svd(A)[1][:2]),
            (ar.linear("singular_values", X.matrix()), np.linalg.svd(A)[1]),
        ):
            assert ar.floats(found)[..., 0] == pytest.approx(expected, abs=1e-12)


LOSS_SLOPES = {
    "exponential": lambda u: -mpmath.exp(-u),
    "logistic": lambda u: -1 / (1 + mpmath.exp(u)),
    "squared_hinge": lambda u: -2 * max(1 - u, 0),
    "reciprocal": lambda u: -1 / (1 + max(u, 0)) ** 2,
}


@pytest.mark.parametrize("nu", [Fraction(1, 100), 3, 10**8, 10**12])
@pytest.mark.parametrize("loss", LOSSES)
def test_the_ridge_enclosure_is_narrow_and_holds_the_minimiser(loss, nu):
    ar, points = Exact(256), [[1, 10], [1, -1], [5, 3]]
    with ar.active():
        data = SeparableData(ar, {"points": np.stack([vector(ar, *row) for row in points])})
        balls = [arb(x) for x in getattr(data, f"{loss}_ridge")(ar.number(nu))[:, 0]]
    with mpmath.workdps(200):
        rows, weight = mpmath.matrix(points), mpmath.mpf(nu.numerator) / nu.denominator / 3

        def gradient(*theta):
            slopes = (rows * mpmath.matrix(theta)).apply(LOSS_SLOPES[loss])
            return list(mpmath.matrix(theta) + weight * rows.T * slopes)

        minimiser = mpmath.findroot(gradient, [float(ball) for ball in balls])
        for ball, coordinate in zip(balls, minimiser, strict=True):
            assert abs(mpmath.mpf(ball.mid()) - coordinate) <= mpmath.mpf(ball.rad()) < 1e-20


def test_the_reciprocal_ridge_path_is_found_in_floats_at_every_scale():
    ar = Floats()
    with ar.active():
        data = SeparableData(ar, {"points": floats([[0.01, 100], [0.01, -1], [5, 300]])[..., None]})
        assert np.isfinite(data.reciprocal_ridge(10.0 ** np.arange(-4, 13))).all()


def test_least_squares_samples_have_the_textbook_risk():
    p, n, trials = 3, 12, 40_000
    parameters = {"samples": np.array([n]), "noise": np.array([2.0]), "truth": np.ones((p, 1))}
    sample = RegressionSample(np.random.default_rng(0), p, parameters, trials)
    errors = ((sample.least_squares() - 1) ** 2).sum(axis=0)
    assert abs(errors.mean() - 4 * p / (n - p - 1)) < 4 * errors.std() / trials**0.5


def test_a_float_flow_keeps_its_digits_far_below_a_knot():
    ar = Floats()
    profile = Profile(ar, np.array([[[-1.0]]]), np.array([[[2.0]], [[1.0]]]), np.zeros((1, 1)))
    with ar.active():
        assert profile.flow(np.ones((1, 1)), np.array([50.0])).item() == pytest.approx(np.exp(-50), rel=1e-12, abs=0)
