"""Python says the same as LaTeX of matrices, chance and limits."""

from dataclasses import replace

import pytest
from readings import statement_of
from sympy import Eq, Integral, Le, Limit, Product, Sum, Symbol, exp, log, oo, sin

import verify as v
from verify.logic.classes import Variable

n, d = v.Dimension("n"), v.Dimension("d")
A, B, S = v.Matrix("A", n, n), v.Matrix("B", n, d), v.Matrix("S", n, n, form="symmetric")
u = v.Vector("u", n)
p, t, x = v.reals("p t x")
i, k, m = v.integers("i k m")
X, Y = v.RandomVariable("X"), v.RandomVariable("Y")
U, W = (v.RandomVariable(name, independent=True, law="exponential", rate=p) for name in "UW")
Z = v.RandomVariable("Z", d, law="gaussian", mean=0, variance=1)
V = v.RandomSample("V", independent=True, identical=True)
C = v.Constant("C")

SQUARE, WIDE, SYMMETRIC = r"A \in \mathbb{R}^{n \times n}", r"B \in \mathbb{R}^{n \times d}", r"S \in \mathbb{S}^n"
BOTH = "$X$ and $Y$ are random variables"
PAIRS = [
    (
        {"given": [v.precedes(0, A, strictly=True)], "shows": v.precedes(v.logm(A), A - v.identity(n))},
        ([SQUARE, r"A \succ 0"], r"\log A \preceq A - I"),
    ),
    ({"shows": Eq(v.inverse(A) @ A, v.matrix_power(A, p))}, ([SQUARE], "A^{-1} A = A^p")),
    ({"given": [Eq(A @ u, 0)], "shows": v.det(A) <= v.trace(A)}, ([SQUARE, "A u = 0"], r"\det A \le \mathrm{tr}(A)")),
    ({"shows": v.lambda_min(S) <= v.lambda_max(S)}, ([SYMMETRIC], r"\lambda_{\min}(S) \le \lambda_{\max}(S)")),
    (
        {"shows": [v.sigma_min(B) <= v.spectral_norm(B), v.frobenius(B) <= v.nuclear(B)]},
        ([WIDE], r"\sigma_{\min}(B) \le \|B\| \text{ and } \|B\|_F \le \|B\|_*"),
    ),
    ({"shows": v.rank(B) <= v.pnorm(u, 3)}, ([WIDE, r"u \in \mathbb{R}^n"], r"\operatorname{rank} B \le \|u\|_3")),
    (
        {"given": [X >= 0, v.almost_surely(Y >= 0)], "shows": v.probability(t <= X) <= v.mean(Y * v.indicator(X > 0))},
        ([BOTH, r"X \ge 0", r"Y \ge 0"], r"\mathbb{P}(X \ge t) \le \mathbb{E}[Y \mathbf{1}\{X > 0\}]"),
    ),
    (
        {"shows": v.variance(v.conditional_mean(X, Y)) >= v.covariance(X, Y)},
        ([BOTH], r"\mathrm{Var}(\mathbb{E}[X \mid Y]) \ge \mathrm{Cov}(X, Y)"),
    ),
    ({"shows": v.mean(U * W) >= 0}, ([r"U, W \sim \mathrm{Exp}(p) \text{ independent}"], r"\mathbb{E}[UW] \ge 0")),
    ({"shows": v.mean(v.norm(Z)) <= d}, ([r"Z \sim N(0, I_d)"], r"\mathbb{E}\|Z\| \le d")),
    (
        {"given": [v.forall(i, V[i] <= 1, low=1, high=m), m >= 1], "shows": v.mean(Sum(V[i], (i, 1, m))) <= m},
        ([r"$V_1, \dots, V_m$ are i.i.d.", r"V_i \le 1"], r"\mathbb{E} \sum_{i=1}^m V_i \le m"),
    ),
    ({"shows": Integral(exp(t), (t, -oo, x)) <= exp(x)}, ([], r"\int_{-\infty}^x e^t dt \le e^x")),
    ({"shows": Sum(x**k, (k, 0, oo)) >= 1}, ([], r"\sum_{k \ge 0} x^k \ge 1")),
    (
        {"shows": Le(Limit(x / k, k, oo), Limit(sin(t), t, 0))},
        ([], r"\lim_{k \to \infty} x/k \le \lim_{t \to 0^+} \sin t"),
    ),
    (
        {"shows": v.infimum(t, exp(t), above=0) <= v.supremum(t, sin(t), high=x)},
        ([], r"\inf_{t > 0} e^t \le \sup_{t \le x} \sin t"),
    ),
    ({"shows": log(x) <= C * x, "eventually": x}, ([r"x \to \infty"], r"\log x \lesssim x")),
    ({"shows": abs(sin(x)) <= C * abs(x), "eventually": (x, 0)}, ([r"x \to 0"], r"\sin x = O(x)")),
]


def said_by(statement):
    """Without the sizes that are searched, which only Python can set."""
    sizes = {name: Variable("dimension") for name, each in statement.variables.items() if each.kind == "dimension"}
    return replace(statement, variables=statement.variables | sizes).to_json()


@pytest.mark.parametrize(("keys", "written"), PAIRS, ids=[written[1] for _, written in PAIRS])
def test_python_and_latex_give_one_statement(keys, written):
    claim = v.Claim("c", **keys)
    assert not claim.problem
    assert said_by(claim.tasks[""].statement) == said_by(statement_of(*written))


POSITIVE = Symbol("s", positive=True)


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"shows": v.precedes(A, 1)}, "its own shape"),
        ({"shows": Integral(x, x) >= 0}, "both ends"),
        ({"shows": Integral(POSITIVE * x, (POSITIVE, -1, 1)) >= 0}, "assumption"),
        ({"shows": Integral(k * x, (k, 0, 1)) >= 0}, "real variable"),
        ({"shows": Product(x**k, (k, 1, oo)) >= 0}, "only a Sum"),
        ({"given": [x <= C], "shows": x <= 2 * C}, "only the conclusion"),
        ({"shows": k <= C, "eventually": (k, 0)}, "real variable"),
    ],
)
def test_a_faulty_claim_says_why(keys, advice):
    assert advice in v.Claim("c", **keys).problem


def test_a_law_needs_its_parameters():
    with pytest.raises(ValueError, match="takes mean=… and variance=…"):
        v.RandomVariable("X", law="gaussian", variance=1)
