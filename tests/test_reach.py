"""How far a range, a quantifier or a convention reaches. Each doubtful wording stands beside a clear one."""

import pytest

from verify import Budget, check, latex_claim

FALLS = r"a_{k+1} \le a_k for all k \ge 0"
SHRINKS = r"a_{k+1} \le q a_k for all k \ge 0"
RATE = r"a_n \le q^n a_0"
LIPSCHITZ = r"f(y) \le f(x) + L \|x - y\|"
TANGENT = r"f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle"
HALVES = [r"x_{k+1} = x_k/2 \text{ for } k = 0, \dots, 5", "x_0 = 1"]
PASSES = ("proved", "survived")


def result_of(shows, given, where=()):
    return check(latex_claim("c", shows, given=list(given), where=list(where)), Budget("quick", searching=0.2))


@pytest.mark.parametrize(
    ("shows", "given", "advice"),
    [
        (r"k a_k \le a_1", ["(k a_k) is nonincreasing"], "more than a subscript moves"),
        (r"\eta_n \ge \eta_1", [r"(t \eta_t) is nondecreasing"], "more than a subscript moves"),
        (r"g(x) \ge 0", ["g is nonnegative"], "not a known function"),
        (r"f(x + y) \ge f(x - y)", ["f is positive"], "not a known function"),
        (r"\sum_{i=1}^n a_i \ge 0", ["a is nonnegative"], "may stand for every term"),
        (LIPSCHITZ, ["f is $L$-Lipschitz continuously differentiable"], "write L-smooth"),
        (r"\sum_{1 \le i \le x} 1 \ge x", [r"x \ge 1"], "may be real"),
        (RATE, [SHRINKS + ", 0 < q < 1"], "may be about every q"),
        (r"x \le 2y", [r"x \le y for y > 0"], "may be about every y"),
        (r"a_n \le m", [r"a_k \le 1 for all k \ge 0 with m \in \mathbb{N}"], "say what m is"),
        (r"a_2 \le 1", [r"a_k \le 1 for k = n, \dots, 1"], "upward"),
        (r"x^2 \le 1 for all x \in [0, 2]", [r"x \le 1"], "has x too"),
        (r"a_t \le 1 for all t \in [T]", [r"a_s \le 1 for all s = 1, \dots, t"], "has t too"),
        (r"a_n \le 1 for all n \in \mathbb{Z}", [r"a_k \le 1 for all k \ge 1"], "has a first term"),
        (r"\eta_1 = \eta_2", [r"\eta_k is constant"], "if the terms are equal"),
        ("f(x) = f(y)", ["f is a constant function"], "f is a function"),
        (r"e^x \ge 1 for all x \ge 0 and e^x \le 2 for all x \le 5", [], "two ranges"),
        (r"e^x \ge 1 for all x \ge 0 and e^x \le 2", [], "may be a statement"),
        (r"\forall x \ge 0, \; e^x \le 2, \; e^x \ge 1", [], "may be a statement"),
        (r"x \le 2x for all x with x \ge 0 and y \le y^2 for all y", [], "a second statement"),
        (r"a_n \le 1", [r"a_k \le b_k for all k \ge 0 and b_k \le 1"], "may be a statement"),
        (r"a_0 \le 2", [r"\forall k \ge 0, k \ge k_0, a_k \le 2"], "a part of the range"),
        (r"a_1 \ge a_2", [r"a_k is nonincreasing for all k \ge 5"], "two ranges"),
        (r"a_1 \le a_2", [r"a_m \le a_n for all m \le n"], "about every n too"),
        (LIPSCHITZ, [r"f : \mathbb{R}_+ \to \mathbb{R} is convex"], "the whole space"),
        (LIPSCHITZ, [r"Let $f$ be $L$-smooth and $g$ $\mu$-strongly convex"], "another function"),
        (LIPSCHITZ, [r"\nabla f and g are $L$-Lipschitz"], "which of these"),
        (r"m + n \ge 2", ["Let $0 < m, n$ be integers"], "which of these"),
        (r"\|x\| \le \sqrt{d} \|x\|_\infty", [r"d \ge 1"], "may be the dimension"),
        (r"xyt \le 1 for all x, y and t \in [0, 1]", [], "may or may not be"),
        (r"x^2 + 1 \ge 2x", ["Now $x > 0$"], "cannot be read"),
        (r"x^2 + 1 \ge 2x", ["(ii) $x > 0$"], "cannot be read"),
        (r"x^2 + 1 \ge 2x", ["If x > 0"], "cannot be read"),
        (r"\sum_{i=1}^n a_i \ge 0", ["The $a_i$ are nonnegative"], "cannot be read"),
        (r"\eta^2 \ge \eta for any step \eta > 0", [], "name the variable"),
        ("c > 0", ["the banana is fixed"], "cannot be read"),
        ("c > 0", [r"Let $x \ge c$ be positive"], "which of these"),
        (r"f'(x) \le 1", ["f is convex", "$f'$ is $L$-Lipschitz"], "may be a derivative"),
        (r"f^*(y) \ge -f(y)", [r"x^* minimizes f"], "conjugates"),
        (LIPSCHITZ, ["f is $C^1$-smooth"], "write differentiable"),
        (r"f(x) \le f(y) for all x, y", ["x minimizes f"], "is a minimizer"),
        (r"\sum_{i=1}^n \sum_{j=1}^n a_{ij} \ge 0", [r"a_{ij} \ge 0"], "two indices"),
        (r"r^k \le 1", [r"r^{k+1} \le q r^k for all integers k \ge 0"], "may number a sequence"),
        (r"\sum_{t=1}^T \eta \le T", [r"\eta = 1/t"], "may change at each step"),
    ],
)
def test_a_doubtful_wording_is_refused(shows, given, advice):
    assert advice in latex_claim("c", shows, given=given).problem


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shows", "given", "settling"),
    [
        (r"a_n \le 1", [r"a_k \le 1 for all k \ge 5"], r"n \ge 5"),
        (r"a_n < a_1", [r"a_{k+1} < a_k for k = 1, \dots, n-1"], r"n \ge 2"),
        (r"a_5 \le 1", [r"a_1, \dots, a_n \le 1", r"n \ge 1"], r"n \ge 5"),
        (r"\sum_{i=1}^n 1 = n", [r"n \in \mathbb{Z}"], r"n \ge 1"),
        (r"a_n < a_0", [r"a_{k+1} < a_k for all k \in \mathbb{N}", r"n \in \mathbb{N}"], r"n \ge 1"),
        (r"a_t \le 1 for all 0 \le t \le n", [r"a_n \le 1"], "n = 0"),
        (r"a_t \le 1 for all t \ge m", [r"a_m \le 1", r"m \ge 1"], r"a_{k+1} \le a_k for all k \ge 1"),
        (r"a_t \le 1", [r"a_j \le 1", r"t \ge j"], "t = j"),
        (r"a_t \le 1", [r"a_m \le 1", r"m \le t"], "t = m"),
        (r"a_t \le 1", [r"a_k \le 1", r"0 \le t \le k"], "t = k"),
        (r"a_T \le 1", [r"a_k \le 1", r"T \ge k"], "T = k"),
        (r"a_{t+1} \le 1", [r"a_k \le 1", r"t + 1 \le k"], "t + 1 = k"),
        (r"a_t < a_0 for all t \ge n", [r"a_{k+1} < a_k for all k \in \mathbb{N}", r"n \in \mathbb{N}"], r"n \ge 1"),
        (r"a_t \le a_1 for t = 1, \dots, n", [r"a_{n+1} \le a_n"], "n = 1"),
        (r"a_k \le 2", [r"a_k \le 1 for k = 1, \dots, n"], r"k \le n"),
        ("c > 0", [r"c > 0 and a_i \le c for all i = 1, \dots, n", r"n \ge 0"], r"n \ge 1"),
        (r"a_1 \le 1", [r"Let $j \in [T]$", r"a_j \le 1"], "T = 1"),
        (r"a_1 \le a_2", [r"a_j = \min_{1 \le i \le n} a_i", r"1 \le j \le n", r"n \ge 2"], "j = 1"),
        (r"a_1 + a_2 \le a_0/4", [r"a_t = a_0/(t + 2)", r"a_0 \ge 0"], r"a_0 \le 0"),
        (r"a_1 \le a_0", [r"a_{k+1} \le a_k + b_k", r"b_k \le 0, k \ge 1", "b_0 = 0"], r"a_1 \le a_0 + b_0"),
    ],
)
def test_readings_that_disagree_give_no_verdict_until_a_hypothesis_settles_it(shows, given, settling):
    assert "two readings" in result_of(shows, given)["reason"]
    assert result_of(shows, [*given, settling])["verdict"] in PASSES


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shows", "enough", "too_little"),
    [
        (RATE, [SHRINKS + " with 0 < q < 1"], [SHRINKS + " with -1 < q < 1"]),
        (r"a_n \le 1", [FALLS + r" and a_0 \le 1"], [FALLS + r" and a_0 \le 2"]),
        (r"a_0 \le 1", [r"a_k \le 1 for k \in \mathbb{N}"], [r"a_k \le 1 for k \in \mathbb{N} with k \ge 1"]),
        (r"a_k \le 1 for all k \ge 0", [r"a_k \le 1, \quad k \ge 0"], [r"a_k \le 1, \quad k \ge 1"]),
        (r"a_k \le 1 for all k \in [n]", [r"a_k \le 1", r"k \ge 1"], [r"a_k \le 1", r"k \ge 2"]),
        (
            r"\sum_{k=0}^{n-1} b_k \le a_0",
            [r"a_{k+1} \le a_k - b_k, \quad 0 \le k < n", r"a_k \ge 0, \quad 0 \le k \le n"],
            [r"a_{k+1} \le a_k - b_k, \quad 0 \le k \le n", r"a_k \ge 0, \quad 0 \le k < n"],
        ),
        (r"\log x \le x - 1 for all x", ["x > 0"], [r"x \ge 0"]),
        (r"\mu > 0", [r"f is $\mu$-strongly convex"], [r"f is $\mu$-strongly convex", r"\mu/L \in [0, 1]"]),
        (r"\eta < 1", [r"Let $\eta \in (0, 1)$ be fixed"], [r"Let $\eta \in (0, 1]$ be fixed"]),
        (r"n \ge m + 1", ["Let $m < n$ be integers"], ["Let $m < n$ be constants"]),
        (r"\mu > 0", [r"Let $\mu \le L$ be a positive number"], [r"Let $L \ge \mu$ be a positive number"]),
        (r"\mu > 1", [r"f is smooth with constant $\mu > 1$"], [r"f is smooth with constant $\mu \ge 1$"]),
        (r"a_n \le a_0", [r"$(a_k)_{k \ge 0}$ is nonincreasing"], [r"$(a_k)_{k \ge 1}$ is nonincreasing"]),
        (r"xy > 0 for all x > 0 and y > c", ["c = 0"], ["c = -1"]),
        (r"a_1 \le 0", [r"a_j \le 0"], [r"a_j \le 0", "Let j be fixed"]),
        (r"a_{n+1} \le a_n", [r"a_1, \dots, a_n \ge 0", FALLS], [r"a_1, \dots, a_n \ge 0"]),
        (TANGENT, [r"f is $\mu$-strongly convex"], [r"f is $\mu$-strongly convex", r"\mu \in [-L, L]"]),
        (TANGENT, [r"f is $(-\rho)$-strongly convex", r"\rho \le 0"], [r"f is $(-\rho)$-strongly convex"]),
        (r"a \le 1", ["$a, b$ are nonnegative and $a + b = 1$"], ["$a, b$ are nonnegative and $a - b = 1$"]),
        (r"a \ge 0", [r"n is an integer and a, b \ge 0"], [r"n is an integer and c, b \ge 0"]),
        (r"x \le 1/2", [r"Let $n \ge 1$ and $x < 1$ be an integer"], [r"Let $x < 1$ and $n \ge 1$ be an integer"]),
        (r"xt \le x^2 + c for all x and all t \in [0, 1]", ["c = 1/4"], ["c = 1/5"]),
        ("x < 1", [r"Fix $x \in (0, 1)$"], [r"Fix $x \in (0, 1]$"]),
        (r"n \ge 2", ["Let n be an integer such that n > 1"], ["Let n be a number such that n > 1"]),
        (r"x! \ge 1", [r"x \in \{0, \dots, 3\}"], [r"0 \le x \le 1"]),
        (r"c \le 1", [r"c \le i for all i \in [n]", r"n \ge 1"], [r"c \le i for all i \in [n]", r"n \ge 0"]),
        (r"\|g_n\|_\infty \le 1", [r"\|g_t\|_\infty \le 1 for all t \ge 1"], [r"\|g_t\|_\infty \le 2 for all t \ge 1"]),
        (r"n c \le \sum_{i=1}^n a_i", [r"c \le a_k"], [r"c \le a_k + 1"]),
        (r"a_2 \le a_1", [r"a_t \le a_s for s \in [t]", "t = 2"], [r"a_t \le a_s for s \in [t]", r"t \ge 2"]),
    ],
)
def test_a_range_means_what_it_says(shows, enough, too_little):
    assert result_of(shows, enough)["verdict"] in PASSES
    assert result_of(shows, too_little)["verdict"] in ("refuted", "undefined")


def test_a_recurrence_ends_where_it_is_said_to():
    assert not latex_claim("c", r"x_6 \le 1", where=HALVES).problem
    assert not latex_claim("c", r"x_k \le 1", where=HALVES, given=[r"k \le 6"]).problem
    assert "later term" in latex_claim("c", r"x_7 \le 1", where=HALVES).problem
    assert "later term" in latex_claim("c", r"x_k \le 1", where=HALVES).problem


@pytest.mark.parametrize(
    ("where", "given", "advice"),
    [
        ([r"x_{k+1} = x_k + \gamma"], [r"\gamma = 2/(k + 2)"], "may change at each step"),
        (["x_{k+1} = x_k + 1", "x_1 = 1"], [], "starts after"),
        ([r"x_{k+1} = x_k - \nabla f(x_k)"], ["x_T minimizes f"], "cannot depend on f"),
    ],
)
def test_a_doubtful_recurrence_is_refused(where, given, advice):
    assert advice in latex_claim("c", r"|x_n - x_0| \le 1", where=where, given=given).problem


def test_a_subscript_in_a_definition_may_count():
    steps = [r"\gamma_k = 2/(k + 2)"]
    assert "two readings" in result_of(r"\gamma_k \le 1", [], steps)["reason"]
    assert result_of(r"\gamma_k \le 1", [r"k \ge 0"], steps)["verdict"] == "proved"


def test_a_multiple_of_an_index_starts_at_the_first_term():
    assert result_of("x_{2k} = x_0", [], ["x_{k+1} = -x_k"])["verdict"] in PASSES
    assert result_of("x_{2k} < x_0", [], ["x_{k+1} = x_k - 1"])["verdict"] == "refuted"


def test_a_bracket_after_a_number_is_still_a_product():
    assert result_of(r"f(1 - f) \le 1/4", ["0 < f < 1"])["verdict"] == "proved"
    assert not latex_claim("c", LIPSCHITZ, given=["f is $L$-Lipschitz and differentiable"]).problem
