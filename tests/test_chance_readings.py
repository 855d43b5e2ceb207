"""Claims about chance are read with just the laws and the independence that they state."""

import pytest
from readings import claim_of, echo, read_back, statement_of

from verify.logic.chance import group_of

ONE, TWO = "$X$ is a random variable", "$X$ and $Y$ are random variables"
IID, INDEPENDENT = r"$X_1, \dots, X_n$ are i.i.d.", r"$X_1, \dots, X_n$ are independent random variables"
SUM = r"\mathbb{E}\left[\sum_{i=1}^n X_i\right] \le n"
READ = [
    ([ONE], r"E[X \mid X > t] \ge t", "P(X > t) > 0"),
    ([ONE, r"X \ge 0"], r"P(X > t) \le E[X]/t", "P(X > t) ≤ E[X]/t; X ≥ 0 almost surely"),
    ([ONE], r"\mathbb{E}[X]^2 \le \mathbb{E} X^2", "(E[X])² ≤ E[X²]"),
    ([TWO], r"\mathbb{E} X Y \le \mathbb{E}|X| \mathbb{E}|Y|", "E[X Y] ≤ E[|X|] E[|Y|]"),
    ([ONE], r"\Pr(|X - \mathbb{E}[X]| \ge 1) \le \mathrm{Var}(X)", "P(|X - E[X]| ≥ 1) ≤ Var(X)"),
    ([ONE], r"\mathbb{E}[X | X > 0] \ge 0", "E[1{X > 0} X]/P(X > 0) ≥ 0"),
    ([TWO], r"\mathbb{P}(X > 0 \mid Y > 0) \le 1", "P(X > 0, Y > 0)/P(Y > 0) ≤ 1"),
    ([TWO], r"\mathbb{E}[X \mid Y] \le \mathbb{1}_{\{Y > 0\}}", "E[X | Y] ≤ 1{Y > 0} almost surely"),
    ([ONE, r"X \in \mathbb{Z}"], r"X^2 \ge X \text{ a.s.}", "X² ≥ X almost surely; X = ⌊X⌋ almost surely"),
    ([TWO, "S = X + Y"], r"\operatorname{Cov}(S, X) \ge 0", "Cov(S, X) ≥ 0; S = X + Y;"),
    ([IID, r"X_i \le 1"], SUM, "; X_1 ≤ 1 almost surely;"),
    ([INDEPENDENT, r"X_i \le 1"], SUM, "X_i ≤ 1 almost surely for all i = 1, …, n; n ≥ 1"),
    ([IID, r"X_i \le i"], SUM, "X_i ≤ i almost surely for all i = 1, …, n"),
    ([IID, "$Y$ is a random variable", r"X_i \le Y"], SUM, "X_i ≤ Y almost surely for all i = 1, …, n"),
    ([IID, r"where S_n = \sum_{i=1}^n X_i"], r"\mathbb{E} S_n = n", "E[Σ[i=1..n] X_i] = n"),
    ([IID], r"\mathbb{P}(\exists i \le n : X_i > t) \le n", "P(X_i > t for some i = 1, …, n) ≤ n"),
    (["$X$ and $Y$ are i.i.d."], r"\mathbb{E}[X - Y] = 0", "X = Z_1; Y = Z_2; Z_1, Z_2, … are identically"),
    ([r"X \sim \mathcal{N}(\mu, \sigma^2)"], r"\mathbb{E} X = \mu", "E[X] = μ; σ > 0;"),
    ([r"Z \sim N(0, \sigma^2 I_d)"], r"\mathbb{E}\|Z\|^2 = d", "d ≥ 1 (a dimension); σ ∈ ℝ; Z ~ N(0, σ² I_d)"),
    ([r"S_n \sim \mathrm{Bin}(n, p)"], r"\mathbb{E} S_n = np", "n ≥ 1; p ≥ 0; p ≤ 1; n ∈ ℤ"),
    ([r"X \sim \chi^2_k", r"Y \sim U[0, 1]"], r"\mathbb{E}[XY] = k", "X ~ χ²_k; Y ~ Unif(0, 1)"),
    ([r"$X$ is a centered random variable with variance $v$"], r"\mathbb{E} X^2 = v", "E[X] = 0; Var(X) = v"),
    ([ONE, r"\mathbb{E}[e^{\lambda X}] \le e^{\lambda^2} \text{ for all } \lambda"], r"\mathbb{E} X = 0", "all λ ∈ ℝ"),
    ([r"Z \sim N(0, 1)"], r"\mathbb{P}(Z \le t) = \Phi(t)", "= erfc((-t)/sqrt(2))/2"),
    ([r"Z \sim N(0, 1 - \rho^2)"], r"\mathbb{E} Z \le \rho", "E[Z] ≤ ρ; 1 - ρ² > 0;"),
    ([ONE, r"\mathbb{E} X^2 \le \sigma^2"], r"\mathbb{E} X \le \sigma", "≤ σ²; σ > 0;"),
    ([IID], r"\mathbb{E}|X_1 + \dots + X_n| \le n", "E[|Σ[i=1..n] X_i|] ≤ n"),
    ([r"$p$ is a probability vector in $\mathbb{R}^n$"], r"\sum_i p_i^2 \le 1", "p ∈ ℝ^n (simplex)"),
]


@pytest.mark.parametrize(("given", "shows", "expected"), READ)
def test_a_claim_is_read_and_reads_back(given, shows, expected):
    assert expected in echo(given, shows)
    statement = statement_of(given, shows)
    assert read_back(statement).to_json() == statement.to_json()


@pytest.mark.parametrize(
    ("given", "groups"),
    [
        (["$X$, $Y$ and $Z$ are random variables"], ["", "", ""]),
        ([r"X, Y, Z \sim N(0, 1)"], ["", "", ""]),
        (["$X$ and $Y$ are independent", "$Z$ is an independent standard Gaussian"], ["independent"] * 3),
        (["$X$ and $Y$ are independent", "$Z$ is a random variable"], ["independent", "independent", ""]),
        (["$X$ and $Y$ are independent", "$Z$ is independent of $X$ and $Y$"], ["independent"] * 3),
        ([r"X, Y, Z \overset{\text{iid}}{\sim} \mathrm{Exp}(1)"], ["independent"] * 3),
    ],
)
def test_only_the_stated_independence_is_assumed(given, groups):
    variables = statement_of(given, r"\mathbb{E}[XYZ] = 0").variables
    assert [group_of(variables[name]) for name in "XYZ"] == groups


def test_a_level_that_stands_nowhere_else_may_be_meant_for_all_its_values():
    task = claim_of([ONE, r"\mathbb{P}(X \ge t) \le e^{-t}", "t > 0"], r"\mathbb{E} X \le 1").tasks[""]
    assert not task.statement.endless
    assert task.other_reading.statement.endless


@pytest.mark.parametrize(
    ("sentence", "formula"),
    [
        (r"with probability at least $1 - \delta$, $X_1 \le 1$", r"\mathbb{P}(X_1 \le 1) \ge 1 - \delta"),
        (r"X_1 > 1 \text{ w.p. at most } \delta", r"\mathbb{P}(X_1 > 1) \le \delta"),
        (
            r"With probability at least $1/2$ we have $X_i \le 1$ for all $i \in [n]$",
            r"\mathbb{P}(\forall i \in [n] : X_i \le 1) \ge 1/2",
        ),
        (
            r"For all $t > 0$, with probability at least $1/2$, $X_1 \le t$",
            r"\mathbb{P}(X_1 \le t) \ge 1/2 \text{ for all } t > 0",
        ),
    ],
)
def test_with_probability_is_a_bound_on_a_probability(sentence, formula):
    assert statement_of([IID], sentence).to_json() == statement_of([IID], formula).to_json()


@pytest.mark.parametrize(
    ("given", "shows", "advice"),
    [
        ([], r"\mathbb{P}(X > 0) \le 1", "nothing here is random"),
        ([ONE], r"\mathbb{E}[XY] = 0", "a random variable too"),
        ([ONE], r"\mathbb{E}[X] = \mathbb{E}[W]", "nothing in this average is random"),
        ([ONE], r"\mathbb{E}(X - 1)^2 \ge 0", "ambiguous"),
        ([ONE], r"\mathbb{E}[X - 1]^2 \ge 0", "ambiguous"),
        ([TWO], r"\mathbb{E}(X - 1)(Y - 1) \ge 0", "how far this mean reaches"),
        ([TWO], r"\mathbb{E} X / Y \ge 0", "how far this mean reaches"),
        ([ONE], r"\|X\|_1 \le \|X\|_2", "of a random number"),
        ([r"$X$ is $\sigma$-sub-Gaussian"], r"\mathbb{E} X = 0", r"\text{ for all } \lambda"),
        (["$X$ is Gaussian"], r"\mathbb{E} X = 0", "mean and variance"),
        ([r"X \sim N(0, \Sigma)"], r"\mathbb{E}\|X\| \ge 0", "only have the covariance"),
        ([r"X \sim \mathrm{Bernoulli}(2)"], r"\mathbb{E} X = 2", "no such parameters"),
        ([r"X \sim \mathrm{Exp}(1)", r"X \sim \mathrm{Exp}(2)"], r"\mathbb{E} X = 1", "another law"),
        ([r"X_i \sim \mathrm{Bernoulli}(p_i) \text{ for } i = 1, \dots, n"], SUM, "share the parameters"),
        (["$X$ and $Y$ are independent", "$Y$ and $Z$ are independent"], r"\mathbb{E}[XZ] = 0", "in one sentence"),
        ([TWO, "$Z$ is independent of $X$ and $Y$"], r"\mathbb{E}[XYZ] = 0", "in one sentence"),
        ([IID, "$Y$ is independent of $X_i$"], r"\mathbb{E}[X_1 Y] = 0", "each term, or all at once"),
        ([r"$X_1, \dots, X_n$ are pairwise independent"], SUM, "write independent"),
        ([IID], r"\mathbb{E}[2 X_1 + \dots + X_n] = 0", "write a sum"),
        ([r"X \sim \mathrm{Geom}(p)"], r"X \ge 0", "the known laws"),
        ([IID], r"\mathbb{E}[X_{n+1}] = 0", "outside this list"),
        ([IID], r"\mathbb{E}\left[\sum_{i=0}^n X_i\right] = 0", "outside this list"),
        ([IID], r"for all $i \in [n]$, $X_i \le 1$ with probability at least $1/2$", "each value, or all at once"),
        ([ONE], r"$X \le 1$ with probability $1/2$", "at least or at most"),
        ([ONE], r"$X \le 1$ with high probability", "say how likely"),
        ([TWO, r"X \overset{d}{=} Y"], "E[(X - Y)^2] = 0", "compares laws"),
        ([r"X \sim \mathrm{Exp}(1)"], r"E[1/X] < \infty", "taken to be finite"),
        ([ONE, r"|\xi| \le 1 \text{ almost surely}"], r"E[X \xi] = 0", "nothing here is said to be random"),
        ([ONE], r"\mathrm{Cov}(X, a) = 0", "nothing in this average is random"),
        ([IID], "E[X_1 S_n] = 0", "define this"),
        (["$(X_i)$ and $(Y_i)$ are independent"], "E[X_1 X_2] = 0", "its own terms"),
        ([IID, "$X$ has mean zero"], "E[X_1] = 0", "the whole sample"),
        ([TWO, "$Z$ is an independent standard Gaussian"], "E[XYZ] = 0", "independent of"),
        ([r"X \sim \chi_2"], "E[X] = 2", "the known laws"),
        ([IID], r"E[\frac1n \sum_{i=1}^n X_i]^2 \le 1", "ambiguous"),
        ([TWO, r"E[X \mid Y = y] = 0"], "E[X] = 0", "for every value"),
        ([IID, "where S_0 = 0", "where S_{k+1} = S_k + X_{k+1}"], r"\mathbb{E} S_n = 0", "as a sum"),
    ],
)
def test_what_is_doubtful_is_refused(given, shows, advice):
    assert advice in claim_of(given, shows).problem
