"""Failures at a large count or dimension: closed forms against independent values, paths, and trends."""

import json
import math

import mpmath
import pytest
from flint import arb

from verify import Budget, check, latex_claim
from verify.exact.boxed import UNDEFINED, Missing
from verify.exact.instances import bind, from_json
from verify.exact.rigorous import Exact
from verify.kernel.trends import doublings_to_fail
from verify.replay.claims import replay

SEARCH = Budget(proving=0)


def left_side(shows, where=(), leaps=True, **values):
    statement = latex_claim("c", shows + r" \le 0", where=list(where)).tasks[""].statement
    with (ar := Exact(768)).active():
        ar.leaps = leaps
        instance = from_json(statement, {name: str(value) for name, value in values.items()})
        return bind(statement, ar, instance)(statement.shows.args[0])[0]


def checked(shows, given=(), where=()):
    result = check(latex_claim("c", shows, given=list(given), where=list(where)), SEARCH)
    assert replay(json.loads(json.dumps(result))).fault == ""
    return result


N = 10**9


@pytest.mark.parametrize(
    ("total", "value", "accuracy"),
    [
        (r"\sum_{k=1}^n 1/k", lambda: mpmath.harmonic(N), 1e-9),
        (r"\sum_{k=1}^n k^{-3/2}", lambda: mpmath.zeta(1.5) - mpmath.zeta(1.5, N + 1), 1e-9),
        (r"\sum_{k=n}^{2n} 1/k", lambda: mpmath.harmonic(2 * N) - mpmath.harmonic(N - 1), 1e-9),
        (r"\sum_{k=1}^n \log k", lambda: mpmath.loggamma(N + 1), 1e-9),
        (r"\prod_{k=1}^n (1 + 1/k)", lambda: N + 1, 1e-8),
        (r"\sum_{k=1}^n \frac{1}{n + k}", lambda: mpmath.harmonic(2 * N) - mpmath.harmonic(N), 1e-3),
        (r"\sum_{k=1}^n \frac{n}{k (n + 1 - k)}", lambda: 2 * N * mpmath.harmonic(N) / (N + 1), 1e-2),
        (
            r"\sum_{i=1}^n \sum_{j=1}^i \frac{1}{i j}",
            lambda: (mpmath.harmonic(N) ** 2 + mpmath.zeta(2) - mpmath.zeta(2, N + 1)) / 2,
            1e-3,
        ),
        (r"\sum_{i=1}^n \sum_{j=1}^n \frac{1}{i j}", lambda: mpmath.harmonic(N) ** 2, 1e-9),
    ],
)
def test_a_long_sum_is_enclosed(total, value, accuracy):
    ball = arb(left_side(total, n=N))
    with mpmath.workdps(60):
        assert ball.overlaps(arb(mpmath.nstr(mpmath.mpf(value()), 50)))
    assert ball.rad() < accuracy * abs(ball)


@pytest.mark.parametrize("term", [r"\frac{1}{k - 5000000}", r"\sqrt{5000000 - k}", r"\frac{1}{(k - 7)^2}"])
def test_a_long_sum_with_a_term_that_has_no_value_is_given_none(term):
    assert type(left_side(rf"\sum_{{k=1}}^n {term}", n=N)) is Missing


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (r"\frac{(-1)^i i j^2}{k}", lambda i, j, k: (-1) ** i * i * j**2 / k),
        (r"(i + j - 2k)", lambda i, j, k: i + j - 2 * k),
        (r"\sqrt{(-i)(-j)} k", lambda i, j, k: math.sqrt(i * j) * k),
        (r"\frac{1}{i + j k}", lambda i, j, k: 1 / (i + j * k)),
        (r"\frac{k}{i - 1}", lambda i, j, k: k / (i - 1)),  # at i = 1 the inner sum is empty
    ],
)
def test_nested_sums_have_the_value_of_plain_loops(term, value):
    found = left_side(rf"\sum_{{i=1}}^n \sum_{{j=2}}^i \sum_{{k=1}}^j {term}", n=7)
    expected = sum(value(i, j, k) for i in range(1, 8) for j in range(2, i + 1) for k in range(1, j + 1))
    assert float(found) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    "where",
    [
        ["a_0 = 3", "a_{k+1} = 0.9999 a_k + 1"],
        ["a_0 = 1", "a_1 = 2", "a_{k+1} = 1.5 a_k - 0.5001 a_{k-1} + a_0"],
        ["a_0 = 1", "b_0 = 0", "a_{k+1} = a_k - b_k/1000", "b_{k+1} = b_k + a_{k+1}/1000"],
        ["a_0 = 1", "a_1 = 1", "b_k = a_k + (a_k - a_{k-1})/2", "a_{k+1} = 0.9999 b_k"],
        ["b_0 = 0", "b_{k+1} = b_k/2 + 1", "a_0 = b_1", "a_{k+1} = a_k/2 + b_k/4 + a_0/2"],
        ["a_0 = 0", "a_{5400} = 3", "a_{k+1} = 0.99 a_k + 1"],
        ["a_0 = 1", "a_{k+1} = a_k + 1/(k+1)"],  # the step depends on its index
        ["a_0 = 1", "a_{k+1} = a_k + 1/a_k"],
        ["a_0 = 1", "b_k = 1/(k+2)", "a_{k+1} = (1 - b_k) a_k"],
    ],
)
@pytest.mark.slow
def test_a_leap_lands_where_the_steps_do(where):
    leapt, stepped = (float(left_side("a_n", where, leaps, n=5500)) for leaps in (True, False))
    assert leapt == pytest.approx(stepped, rel=1e-12)


def test_only_an_affine_recurrence_is_followed_past_the_limit_on_steps():
    assert left_side("a_n", ["a_0 = 3", "a_{k+1} = a_k + 2"], n=N) == 2 * N + 3
    assert type(left_side("a_n", ["a_0 = 3", "a_{k+1} = a_k + k"], n=N)) is Missing


def test_each_far_term_of_a_sum_is_its_own():
    assert left_side(r"\sum_{j=n}^{n+2} a_j", ["a_0 = 0", "a_{k+1} = a_k + 1"], n=N) == 3 * N + 3


def test_a_leap_does_not_spread_a_start_that_has_no_value():
    where = ["a_0 = 0", "b_0 = 1/0", "a_{k+1} = b_k", "b_{k+1} = 1"]
    assert left_side("a_n", where, n=6000) is not UNDEFINED


def test_taking_factors_out_of_a_nested_sum_hides_no_pole():
    assert left_side(r"\sum_{i=1}^n \sum_{j=1}^n j \cdot 1^{1/(i-1)}", n=3) is UNDEFINED


SIZES = [2.0**power for power in range(5, 11)]


@pytest.mark.parametrize(
    ("ratio", "is_suspect"),
    [
        (lambda n: math.log(n) / 30, True),
        (lambda n: math.sqrt(n + 1) / 1000, True),
        (lambda n: 1.0005 - 1 / n + 1 / n**2, True),
        (lambda n: 1 - 1 / n + 1 / n**2, False),
        (lambda n: 1 - 1 / n - 1 / n**2, False),
        (lambda n: 1 - math.log(n) / n, False),
        (lambda n: 1 - 1 / math.log(n), False),
        (lambda n: 1 - n**-0.01, False),
        (lambda n: 1 - math.exp(-n / 1e5), False),
        (lambda n: n / (n + 1e6), False),
        (lambda n: 0.5, False),
    ],
)
def test_a_trend_is_only_a_rise_that_keeps_its_pace(ratio, is_suspect):
    assert math.isfinite(doublings_to_fail([ratio(n) for n in SIZES])) == is_suspect


@pytest.mark.slow
@pytest.mark.parametrize(
    ("false", "true", "where", "verdict", "evidence"),
    [
        (r"\sum_{k=1}^n k^{-1.1} \le 10", r"\sum_{k=1}^n k^{-1.1} \le 11", [], "refuted", "witness"),
        (r"\|x\|_1 \le 900 \|x\|_\infty", r"\|x\| \le \|x\|_1", [], "refuted", "path"),
        (
            r"\sum_{i=1}^n a_i \le 40 \sqrt{\sum_{i=1}^n a_i^2}",
            r"\sum_{i=1}^n a_i \le \sqrt{n \sum_{i=1}^n a_i^2}",
            [],
            "refuted",
            "path",
        ),
        (r"\sum_{i=1}^d |x_i| \le 40 \|x\|", r"\sum_{i=1}^d |x_i| \le \sqrt{d} \|x\|", [], "refuted", "path"),
        (r"a_n \le 999000", r"a_n \le 10^6", ["a_0 = 0", "a_{k+1} = 0.999999 a_k + 1"], "refuted", "witness"),
        (
            r"a_n \le 2000",
            r"a_n \le \sqrt{2n + 9} + \log(n + 1)",
            ["a_0 = 1", "a_{k+1} = a_k + 1/a_k"],
            "suspect",
            "trend",
        ),
    ],
)
def test_a_late_failure_does_not_survive_and_its_neighbour_does(false, true, where, verdict, evidence):
    given = [r"x \in \mathbb{R}^d"] * ("^d" in false)
    result = checked(false, given, where)
    assert (result["verdict"], evidence in result) == (verdict, True)
    assert checked(true, given, where)["verdict"] == "survived"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("given", "step"),
    [([r"n \le 10^6"], "a_k + 1/a_k"), ([], r"\min(1500, a_k + 1/a_k)"), ([], "a_k + 1/a_k - 10^{-12} a_k^3")],
)
def test_a_rise_that_the_claim_itself_ends_is_no_trend(given, step):
    assert checked(r"a_n \le 2000", given, ["a_0 = 1", f"a_{{k+1}} = {step}"])["verdict"] == "survived"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shows", "where"),
    [
        (r"|x_n - x_1| \le |x_1| + 1", [r"x_{k+1} = x_k - \frac{1}{k} \frac{x_k}{\max(1, |x_k|)}"]),
        (r"x_n \le 1", ["x_1 = 1/20", r"x_{k+1} = x_k + \frac{x_k (1 - x_k^{10})}{5k}"]),
        (r"\min(x_n, 19) \le 20", ["x_1 = 1", "x_{k+1} = x_k + 1/k"]),
    ],
)
def test_a_rise_that_levels_off_late_is_no_trend(shows, where):
    assert checked(shows, [r"n \ge 1"], where)["verdict"] == "survived"


@pytest.mark.slow
def test_replay_refuses_a_trend_or_a_path_that_was_changed():
    trend = json.loads(json.dumps(checked(r"a_n \le 2000", where=["a_0 = 1", "a_{k+1} = a_k + 1/a_k"])))
    trend["trend"]["values"][2] = {"n": "100"}
    path = json.loads(json.dumps(checked(r"\|x\|_1 \le 900 \|x\|_\infty")))
    path["path"]["values"]["x"] = ["num", "0"]
    assert replay(trend).fault and replay(path).fault
