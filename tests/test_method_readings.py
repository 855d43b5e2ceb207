"""What is read of a method. Each wording that is refused stands beside one that says enough."""

from pathlib import Path

import pytest

from verify import Budget, check, latex_claim
from verify.readers.files import load
from verify.report.wording import reading
from verify.run.results import reading_of

SMOOTH, SET, BEST = "$f$ is convex and $L$-smooth", "$C$ is a closed convex set", "$x^*$ minimizes $f$"
SGD, WALK = [r"x_{k+1} = x_k - \gamma g_k"], [r"x_{k+1} = x_k + \xi_k"]
VARIANCE = r"\mathbb{E}[\|g_k - \nabla f(x_k)\|^2] \le \sigma^2"
LAST, TWO_STEPS = r"\mathbb{E}[f(x_n)] \le 1", r"\mathbb{E}\|x_3 - x_1\|^2 \le \|x_0\|"


def claim_with(word, shows, given, where):
    def filled(text):
        return text.replace("§", word)

    return latex_claim("c", filled(shows), given=list(map(filled, given)), where=list(map(filled, where)))


def echo(claim):
    assert not claim.problem
    return "\n".join(text for _, text in reading(reading_of(claim.tasks[""].statement)))


@pytest.mark.parametrize(
    ("shows", "given", "where", "enough", "too_little", "message"),
    [
        (
            "f(x^*) < 1",
            [SMOOTH, "$x^*$ minimizes $f$ over $§$"],
            [],
            r"\mathbb{R}^d",
            r"\mathbb{R}^d_+",
            "name this set",
        ),
        (
            "f(y) < 1",
            [SMOOTH],
            [r"y = \arg\min_{u \in §} f(u) + \|u\|^2"],
            r"\mathbb{R}^d",
            r"\mathbb{R}^d_+",
            "not known",
        ),
        ("t > 0", [SMOOTH], [r"t = \arg\min_{s § 0} f(x + s v)"], r"\ge", ">", "write"),
        (
            LAST,
            [SMOOTH, r"\mathbb{E}[g_k \mid §] = \nabla f(x_k)", VARIANCE],
            SGD,
            r"\mathcal{F}_k",
            r"\mathcal{F}_0",
            "the past",
        ),
        (LAST, [SMOOTH, r"\mathbb{E}[g_k \mid §] = \nabla f(x_k)", VARIANCE], SGD, "x_k", "x_{k-1}", "the past"),
        (LAST, [SMOOTH, r"\mathbb{E}_§[g_k] = \nabla f(x_k)", VARIANCE], SGD, "k", "0", "the past"),
        (
            TWO_STEPS,
            [SMOOTH, r"\mathbb{E}[g_k \mid §] = \nabla f(x_k)", VARIANCE],
            SGD,
            r"x_0, \dots, x_k",
            "x_k",
            "several steps",
        ),
        (
            LAST,
            [SMOOTH, r"\mathbb{E}[\xi_k] = 0", r"\mathbb{E}\|\xi_k\|^2 \le 1", "§"],
            WALK,
            r"the $\xi_k$ are independent",
            "L > 0",
            "independent",
        ),
        (
            LAST,
            [SMOOTH, r"\mathbb{E}_k[g_k] = \nabla f(x_k)", r"\mathbb{E}[\|g_k\|§ \le 1"],
            SGD,
            "^2]",
            "]^2",
            "one bound",
        ),
        (LAST, [SMOOTH, r"\mathbb{E}_k[g_k] = \nabla f(x_k) for all k \ge §", VARIANCE], SGD, "0", "1", "every step"),
        (
            "§ < 1",
            [SMOOTH, r"\mathbb{E}_k[g_k] = \nabla f(x_k)", VARIANCE],
            SGD,
            r"\mathbb{E}[f(x_1)] - f(x_0)",
            "f(x_0)",
            "does not depend",
        ),
        (
            "f(x_§) < f(x_0)",
            ["f is convex", r"g_k \in \partial f(x_k) for k = 0, \dots, 3"],
            SGD,
            "4",
            "5",
            "later term",
        ),
        (
            "f(x_{§}) < f(x_0)",
            ["f is convex", r"g_k \in \partial f(x_k) for k = 0, \dots, n - 1"],
            SGD,
            "n",
            "n+1",
            "later term",
        ),
        (
            r"\|\nabla f(x)\| < 1",
            ["f is convex and §"],
            [],
            "differentiable",
            "not necessarily differentiable",
            "no gradient",
        ),
        ("f_1(x) < 1", ["f_t is convex for all t", "f_§ is L-smooth"], [], "t", "1", "one member"),
        ("f_1(x^*) < j", [r"$f_1, \dots, f_m$ are convex", "x^* minimizes f_§"], [], "i", "j", "one member"),
        ("f_§(x) < 1", [r"$f_1, \dots, f_m$ are convex", "m = 2"], [], "1", "3", "outside this range"),
        ("F^* < 1", [SMOOTH, "h is convex", "x^* minimizes §"], ["F(x) = f(x) + h(x)"], "F", "f", "needs a minimizer"),
        (r"f_{\min} \le f(y)", [SMOOTH, "§"], [], r"f is bounded below by f_{\min}", BEST, "needs a minimizer"),
        ("f^* < 1", [SMOOTH, SET, "x^* minimizes f over C", "§"], [], "L > 0", "z minimizes f", "one set or another"),
        (r"f(y) § \min_{u \in C} f(u) \le 1", [SMOOTH, SET], [], "-", "+", "only be subtracted"),
        (r"f(z) - \min_{§} f(§) \le \|y\|", [SMOOTH], [], "u", "y", "another letter"),
        (r"c (f(y) - \min_u f(u)) \le 1", [SMOOTH, "§"], [], r"c \ge 1", r"c \le 1", "only be subtracted"),
        ("f(x(t)) < 1", [SMOOTH, "t > 0"], [r"\dot{x}(t) = §\nabla f(x(t))"], "-", "-2", "only a gradient flow"),
        (
            r"\mathbb{E}[f_{i_1}(x)] < §",
            ["f_j is convex for all j", r"i_k are independent and uniform on \{1, \dots, §\}"],
            [],
            "m",
            "k",
            "must be fixed",
        ),
    ],
)
def test_what_says_too_little_is_refused(shows, given, where, enough, too_little, message):
    assert not claim_with(enough, shows, given, where).problem
    assert message in claim_with(too_little, shows, given, where).problem


@pytest.mark.parametrize(
    ("shows", "given", "where", "printed"),
    [
        (r"\|T(x)\| < 1", ["T is a contraction with constant q"], [], "q < 1"),
        (r"\|T(x)\| < 1", ["T is L-Lipschitz"], [], "T : ℝ^dim → ℝ^dim"),
        (r"|T(x)| < \|x\|", ["T is L-Lipschitz"], [], "T : ℝ^dim → ℝ ("),
        (r"f(y) - \min_{u \in C} f(u) \le 1", [SMOOTH, SET], [], "u ∈ C"),
        ("f(x(t)) < 1", [SMOOTH, "t > 0"], [r"\dot{x}(t) = -\nabla f(x(t))", "x(0) = z"], "f(flow(z, t))"),
        ("f(x^*) < 1", [SMOOTH, r"$x^*$ minimizes $f$ over $\mathbb{R}^2$"], [], "x* ∈ ℝ²"),
        ("f^* < 1", [SMOOTH, SET, r"x^* \in \arg\min_{x \in C} f(x)"], [], "x* ∈ argmin_(u ∈ C) f(u)"),
        (
            LAST,
            [SMOOTH, r"\mathbb{E}[g_k \mid x_0, \dots, x_k] = \nabla f(x_k)", VARIANCE, "n > 1"],
            SGD,
            "x_0 ∈ ℝ^dim",
        ),
        ("f(x_1) < 1", [SMOOTH, r"\|g_k - \nabla f(x_k)\|^{2p} \le 1"], SGD, "^(2 p)"),
    ],
)
def test_the_echo_shows_what_was_said(shows, given, where, printed):
    assert printed in echo(claim_with("", shows, given, where))


@pytest.mark.parametrize("name", ["methods.toml", "steps.toml"])
@pytest.mark.slow
def test_every_case_is_read(name):
    claims = load([Path(__file__).parent / "cases" / name]).claims
    assert len(claims) > 40
    assert [claim.id for claim in claims if claim.problem] == []


@pytest.mark.parametrize(
    ("history", "shows", "message"),
    [
        (r"x_0, \dots, x_k", r"\mathbb{E}[f(\frac{x_1 + x_2}{2})] < 1", ""),
        (r"x_0, \dots, x_k", r"\mathbb{E}\|g_0 + g_1\|^2 < 1", "may not tell"),
        (r"\mathcal{F}_k", r"\mathbb{E}\|g_0 + g_1\|^2 < \|x_0\|", ""),
        (r"g_0, \dots, g_{k-1}", r"\mathbb{E}\|g_0 + g_1\|^2 < \|x_0\|", ""),
        (r"g_1, \dots, g_{k-1}", r"\mathbb{E}\|g_0 + g_1\|^2 < \|x_0\|", "the past"),
        (r"x_5, \dots, x_k", r"\mathbb{E}[f(x_9)] < f(x_0)", "the past"),
    ],
)
def test_projected_iterates_hide_their_draws(history, shows, message):
    given = [SMOOTH, SET, r"\mathbb{E}[g_k \mid §] = \nabla f(x_k)", VARIANCE]
    problem = claim_with(history, shows, given, [r"x_{k+1} = \Pi_C(x_k - \gamma g_k)"]).problem
    assert message in problem and bool(problem) == bool(message)


def test_a_draw_before_the_first_named_iterate_is_refused():
    given = ["f_j is convex and L-smooth for all j", r"i_k are independent and uniform on \{1, \dots, m\}"]
    shows, where = r"\mathbb{E}[f_{i_§}(x_1) + f_1(x_2)] < 1", [r"x_{k+1} = x_k - \nabla f_{i_k}(x_k)"]
    assert not claim_with("1", shows, given, where).problem
    assert "never of x_0" in claim_with("0", shows, given, where).problem


@pytest.mark.slow
@pytest.mark.parametrize(("first", "verdict"), [("0", "error"), ("1", "refuted")])
def test_a_step_size_before_the_first_named_iterate_gives_two_readings(first, verdict):
    where = [r"\gamma_§ = 1/L", r"\gamma_{k+1} = \gamma_k/2", r"x_{k+1} = \Pi_C(x_k - \gamma_k \nabla f(x_k))"]
    assert check(claim_with(first, r"f(x_2) \le f(x_1)", [SMOOTH, SET], where), Budget("quick"))["verdict"] == verdict
