"""What is read is what was meant, and whatever could mean two things is refused."""

import math
import random
from fractions import Fraction

import mpmath
import pytest
import sympy

from verify.logic.terms import PI, E, Term, num, op, sym
from verify.logic.types import INTEGER, REAL
from verify.notation.latex import equations, latex, ranges
from verify.notation.sympy_form import srepr, to_sympy
from verify.notation.text import plain, text
from verify.readers.table import latex_claim

VALUES = {"x": "7/10", "y": "13/10", "a": "2", "b": "3", "c": "5/4", "n": "6", "k": "2", "M": "9/2", "t": "1/5"}
VALUES |= {"mu": "1/4", "L": "8", "eta": "1/16", "epsilon": "1/100", "theta": "3/2", "x_0": "11", "x_12": "17"}
VALUES |= {"x_star": "19", "xhat": "23", "xbar": "29", "thetatilde_0": "31", "lambda_max": "37", "xprime": "41"}
VALUES |= {"gamma": "43", "E": "47", "I": "53", "N": "59", "S": "61"}
x, y, a, b, c, n, k, M, t, mu, L, eta, eps, theta = (float(Fraction(v)) for v in list(VALUES.values())[:14])
log, exp, sqrt, sin, cos = math.log, math.exp, math.sqrt, math.sin, math.cos


def statement_of(shows, **keys):
    claim = latex_claim("claim", shows, **keys)
    assert not claim.problem, claim.problem
    return claim.tasks[""].statement


def left_side(formula, **keys):
    statement = statement_of(formula + r" \le 9", **keys)
    return statement.expand(statement.shows.args[0])


def value_in_results(term):
    """As an outside script gets it: stock sympy on the text in the results file."""
    values = {sympy.Symbol(name): sympy.Rational(value) for name, value in VALUES.items()}
    return float(sympy.sympify(srepr(to_sympy(term))).subs(values).doit())


READINGS = {
    r"\frac12 x + \frac1n + \frac x2 + \frac\pi2": x / 2 + 1 / n + x / 2 + math.pi / 2,
    r"\tfrac{1}{2}x - \dfrac ab c + {a \over b+1}": x / 2 - a / b * c + a / (b + 1),
    r"\frac\mu L + \frac1{2L} + \frac{1}2 + \frac1\eta": mu / L + 1 / (2 * L) + 0.5 + 1 / eta,
    "a/b/c + a/b*c + 1 - - x": a / b / c + a / b * c + 1 + x,
    r"\sqrt2 x + \sqrt x y + \sqrt\frac{a}{b}": sqrt(2) * x + sqrt(x) * y + sqrt(a / b),
    r"\sqrt[3]{-x} + \sqrt[n]{y}": -(x ** (1 / 3)) + y ** (1 / n),
    "√x + √(x+1) + 1/√n": sqrt(x) + sqrt(x + 1) + 1 / sqrt(n),
    "e^{-cMt} + e^-x + e^x y + e^(-x)": exp(-c * M * t) + 2 * exp(-x) + exp(x) * y,
    r"\mathrm{e}^{x^2} + \exp\{-x\} + \exp(x)^2": exp(x**2) + exp(-x) + exp(2 * x),
    "x^2y + y^10 + x^2.5 + x^-1 + x^3/2": x * x * y + y**10 + x**2.5 + 1 / x + x**3 / 2,
    "2^n-1 + n2^n - 2^2": 2**n - 1 + n * 2**n - 4,
    "x_12 + x_0^2 + x^2_0": 17 + 2 * 11**2,
    r"c(1-c) + \eta(1-\eta L/2) + n(n+1)/2": c * (1 - c) + eta * (1 - eta * L / 2) + n * (n + 1) / 2,
    "x(1-x)^2 + L^2(1+x)": x * (1 - x) ** 2 + L**2 * (1 + x),
    r"\log\log n/\log n + \log n/n": log(log(n)) / log(n) + log(n) / n,
    r"\log^2 n + \log x^2 + log(x)^2": log(n) ** 2 + log(x * x) + log(x) ** 2,
    r"\log_2n + \log_{10} x + \log_b a + \log_2^2 n": log(n, 2) + log(x, 10) + log(a, b) + log(n, 2) ** 2,
    r"\log 2x + \log 2 \cdot x + \ln\frac1\epsilon": log(2 * x) + log(2) * x + log(1 / eps),
    r"\log n! + \log|x - y| + \log (1+x) (1-x)": log(720) + log(y - x) + log(1 + x) * (1 - x),
    r"\sin x\cos x + \sin^2 y + \sin 2\pi x": sin(x) * cos(x) + sin(y) ** 2 + sin(2 * math.pi * x),
    r"\tanh x + \arctan y": math.tanh(x) + math.atan(y),
    r"\operatorname{artanh}(x) + \cot x": math.atanh(x) + 1 / math.tan(x),
    "W(x)e^{W(x)} + W_0(y e^y) + W₋₁(−b e^{-b})": x + y - b,
    r"W^2(x e^x) + \Gamma(n)": x**2 + 120,
    r"\min\{a,b\}^2 + \max(a,b,c) + (x-y)_+": a**2 + b,
    r"\lfloor y \rfloor + \lceil x/2 \rceil + ⌊M⌋": 1 + 1 + 4,
    r"||x|-|y|| + 2|x||y| + \left|x - \big|y\big|\right|": 2 * (y - x) + 2 * x * y,
    "a*|x - y| + a∗b": a * (y - x) + a * b,
    r"n! + (2k)! + 2k! + \binom nk + {n \choose 3}": 720 + 24 + 4 + 15 + 20,
    r"\sum_{i=1}^n i^2 + 1": 92,
    r"\sum_{i=1}^n \frac1i - \log n": 2.45 - log(6),
    r"\sum_{i=1}^k\sum_{j=1}^i ij + \sum\limits_{1\le i<n} i": 7 + 15,
    r"\sum_{i=1}^n i / \sum_{i=1}^n i^2": 21 / 91,
    r"y\prod_{i=1}^n (1+1/i) + \prod_{i=1}^k x": 7 * y + x * x,
    r"\begin{cases} x, & x \ge 1 \\[2pt] -x, & \text{otherwise.} \end{cases}": -x,
    r"\begin{cases} a & \text{if } 0 < x \le 1 \\ b & x > 1 \end{cases}": a,
    r"1e-3 + 2.5e3 + .5 + 2{,}000 + 3e^2 + x\,2": 0.001 + 2500.5 + 2000 + 3 * exp(2) + 2 * x,
    r"\hat x + 2\bar{x} + 3\tilde\theta_0 + 4x' + \lambda_{\max}": 23 + 58 + 93 + 164 + 37,
    r"x^* + x_* + x^\star + x∗ - x* - {x^*}^2": 3 * 19 - 19**2,
    "eps + 2epsilon + mu/L + xy": 3 * eps + mu / L + x * y,
    "gamma*E + I + N + S": 43 * 47 + 53 + 59 + 61,
    "x**2*y + x**-1 - x**(1/2) + x*-y": x * x * y + 1 / x - sqrt(x) - x * y,
    "ln(x) + sqrt(x) + exp(-x) + abs(-x) + x log x": log(x) + sqrt(x) + exp(-x) + x + x * log(x),
    "θ² + x₀ − µ·L + x⁻¹ + ½𝑥 + ηL + x̂": theta**2 + 11 - mu * L + 1 / x + x / 2 + eta * L + 23,
    r"\displaystyle\Bigl(1-\frac{\mu}{L}\Bigr)^{\!k} \color{red} + \boxed{x}": (1 - mu / L) ** 2 + x,
}  # fmt: skip


@pytest.mark.parametrize("formula", READINGS)
def test_a_formula_has_the_value_meant(formula):
    assert value_in_results(left_side(formula)) == pytest.approx(READINGS[formula], rel=1e-12)


@pytest.mark.parametrize(
    ("formula", "echo"),
    [
        (r"$x \le 1e-3$.", "x ≤ 10⁻³"),
        (r"x \le 1e-3.", "x ≤ 10⁻³"),
        ("x <= 5e-4", "x ≤ 5 · 10⁻⁴"),
        ("x!=0", "x ≠ 0"),
        (r"a_{k+1} \le a_k + \pi^*", "a_(k+1) ≤ a_k + π*"),
        (r"\begin{align} a &\le b \nonumber \\ &\quad + c \\[1ex] &< d. \label{e} \end{align}", "a ≤ b + c < d"),
        (r"a \overset{(i)}{\le} b \stackrel{\text{CS}}= c", "a ≤ b = c"),
        (r"\frac{\log\log x}{\log x} \le e^{cMt}", "log(log(x))/log(x) ≤ e^(c M t)"),
        (r"\sum_{k=3}^{43} k \le e^{x^2} + \frac{x^k}{2}", "Σ[k=3..43] k ≤ e^(x²) + (x^k)/2"),
        (r"||x|-|y|| \le \frac{|x - y|}{2} z", "||x| - |y|| ≤ (|x - y|/2) z"),
        ("||x+y|| <= ||x|| + ||y||", "‖x + y‖ ≤ ‖x‖ + ‖y‖"),
        (r"x^Ty + x^\top (y - x) \le ‖x‖₂² \|y\|_\infty", "⟨x, y⟩ + ⟨x, y - x⟩ ≤ ‖x‖² ‖y‖_∞"),
        (r"\left<x,y\right> \le \lVert x \rVert_1", "⟨x, y⟩ ≤ ‖x‖_1"),
    ],
)
def test_the_reading_is_echoed(formula, echo):
    assert text(statement_of(formula).shows) == echo


@pytest.mark.parametrize(
    ("hypothesis", "echo", "kind"),
    [
        (r"x \in (0,1]", "x > 0, x ≤ 1", "real"),
        (r"x, L > 0", "x > 0, L > 0", "real"),
        ("x in [0, inf)", "x ≥ 0", "real"),
        (r"x \in \mathbb{R}_+", "x ≥ 0", "real"),
        (r"x \in \mathbb{R}^+", "x > 0", "real"),
        (r"x \in \mathbb{R}_{\ge 1}", "x ≥ 1", "real"),
        (r"x \in \mathbb{Z}_{\ge 0}", "x ≥ 0", "integer"),
        (r"x \in \mathbb{Z}_{> 0}", "x ≥ 1", "integer"),
        (r"x \in \mathbb{N}", "x ≥ 1", "integer"),
        (r"x \in \mathbb{N}_0", "x ≥ 0", "integer"),
        (r"x = 0, 1, 2, \dots", "x ≥ 0", "integer"),
        (r"x \in \{1,\dots,n\}", "x ≥ 1, x ≤ n", "integer"),
        (r"x < 0 \text{ or } x > 1", "x < 0 or x > 1", "real"),
    ],
)
def test_a_range_is_read(hypothesis, echo, kind):
    statement = statement_of(r"x \le 1", given=[hypothesis])
    assert ([text(term) for term in statement.given], statement.variables["x"].kind) == ([echo], kind)


SMOOTH = {"convex": True, "smooth": "L", "minimizer": "x^*"}
DESCENT = r"x_{k+1} = x_k - \frac1L \nabla f(x_k)"
MOMENTUM = r"x_{k+1} = x_k - \frac1L \nabla f(x_k) + \frac12 (x_k - x_{k-1})"
FISTA = [
    r"x_k = y_k - \frac1L\nabla f(y_k)",
    r"t_{k+1} = \frac{1+\sqrt{1+4t_k^2}}{2}",
    r"y_{k+1} = x_k + \frac{t_k-1}{t_{k+1}}(x_k-x_{k-1})",
    "y_1 = x_0",
]
RATE = r"f(x_k) - f^* \le \frac{L\|x_0-x^*\|^2}{2k}"


def reading(statement):
    parts = [text(term, statement) for term in (statement.shows, *statement.given, *equations(statement))]
    return "; ".join([*parts, *map(plain, ranges(statement))])


@pytest.mark.parametrize(
    ("where", "shows", "expected"),
    [
        ([DESCENT], RATE, ["f(x_k) - f(x*) ≤ (L ‖x_0 - x*‖²)/(2 k); k ≥ 1; L > 0", "k ∈ ℤ", "x_0 ∈ ℝ^dim"]),
        ([DESCENT], r"f(x_{k+1}) \le f(x_k)", ["k ≥ 0", "x_0 ∈"]),
        ([DESCENT], r"f(x_T) \le f(x_1)", ["T ≥ 1", "x_1 ∈"]),
        ([r"x^{(k+1)} = x^{(k)} - \nabla f(x^{(k)})"], r"f(x^k) \le f(x^0)", ["x_(k+1) = x_k - ∇f(x_k)"]),
        ([MOMENTUM, "x_{-1} = x_0"], RATE, ["x_(-1) = x_0", "x_0 ∈"]),
        ([MOMENTUM, "x_1 = x_0"], RATE, ["x_1 = x_0", "x_0 ∈"]),
        ([*FISTA, "t_1 = 1"], RATE, ["t_1 = 1", "y_1 = x_0", "x_0 ∈"]),
        ([r"x_{k+1} = \operatorname{prox}_{2 c f}(x_k)"], RATE, ["x_(k+1) = ridge(x_k, 2 c)"]),
        ([DESCENT, r"\bar x_k = \frac1k\sum_{i=1}^k x_i"], r"f(\bar x_k) \le f(x_0)", ["(1/k) (Σ[i=1..k] x_i)"]),
        ([r"x_{k+1} = x_k - \eta_k \nabla f(x_k)", r"\eta_t = 1/(t+1)"], RATE, ["η_t = 1/(t + 1)", "η_k ∇f"]),
        ([r"x^+ = x - \nabla f(x)"], r"f(x^+) \ge f(x) + \nabla f(x)^T(x^+ - x)", ["⟨∇f(x), x^+ - x⟩"]),
        (["a_n = (1+1/n)^n"], r"a_{n+1} \ge a_n", ["a_n = (1 + 1/n)^n", "n ∈ ℤ"]),
        (["L_g = 2L"], r"L_g \ge L", ["L_g = 2 L"]),
        ([r"h(p) = -p\log p"], r"h(1-q) \le 1", ["-(1 - q) log(1 - q) ≤ 1"]),
    ],
)
def test_a_method_is_read(where, shows, expected):
    echo = reading(statement_of(shows, where=where, function=SMOOTH))
    assert [part for part in expected if part not in echo] == [], echo


@pytest.mark.parametrize("operator", [r"\sum", r"\prod", r"\max", r"\sup", r"\inf"])
def test_a_listed_range_is_read_on_the_right_side_too(operator):
    listed, bounded = (
        latex_claim("c", rf"0 \le {operator}{limits} a_i^2") for limits in (r"_{i=1,\dots,n}", "_{i=1}^{n}")
    )
    assert listed.tasks[""].statement.shows is bounded.tasks[""].statement.shows


def test_a_declared_name_is_not_a_product():
    assert left_side("lr x1", reals=["lr", "x1"]) is op("mul", sym("lr"), sym("x1"))


def test_the_domain_of_what_was_typed_is_kept():
    assert left_side("x/x") is op("div", sym("x"), sym("x"))


def test_a_stated_lower_bound_replaces_the_implied_one():
    given = [statement_of(r"\sum_{i=1}^n i \ge n", given=[h]).given for h in (r"n \le 9", r"n \ge 0")]
    assert [list(map(text, terms)) for terms in given] == [["n ≤ 9", "n ≥ 1"], ["n ≥ 0"]]


# The caret is expected where § stands.
@pytest.mark.parametrize(
    ("marked", "advice"),
    [
        (r"§\foo{x} < 1", "unknown macro"),
        ("1§/2x < 1", "a/(bc)"),
        ("a§/bc < 1", "a/(bc)"),
        ("1§/2(x+1) < 1", "a/(bc)"),
        ("§f(x) < 1", "not a known function"),
        ("§g^2(x) < 1", "not a known function"),
        (r"§\Phi^{-1}(1-p) < 1", "not a known function"),
        ("x^§1/2 < 1", "braces"),
        ("x^§-1/2 < 1", "braces"),
        ("e^§2x < 1", "braces"),
        ("e^§xy < 1", "braces"),
        ("x_§ij < 1", "braces"),
        ("x§^{(k)} < 1", "recurrence"),
        ("(k+1)§2 < 1", "^2"),
        ("x§2 < 1", "^2"),
        ("1§,000 < x", "commas"),
        ("0§,5 < x", "commas"),
        (r"x \le §2e-3", "ambiguous"),
        ("n§!=n(n-1)!", "factorial"),
        (r"x \le a §\wedge b", r"\min"),
        ("|2|x§|-1| < 1", r"\left|"),
        (r"\log(x)§^2 < 1", "ambiguous"),
        (r"\log x§/2 < 1", "brackets"),
        (r"\sin§^{-1} x < 1", r"\arcsin"),
        (r"§\prod_{i=1}^n (1-1/i) y < 1", "brackets"),
        (r"1/§\sum_{i=1}^n i \cdot x < 1", "brackets"),
        (r"\sum_{i=1}^n i + §i^2 < 1", "bracket"),
        (r"§a_{k+1} \le q^k a_0", "sequence"),
        (r"§\frac{d}{dx} x^2 < 1", "derivative"),
        (r"§a_k \le a_0", "sequence"),
        (r"§\overline{x+y} < 1", "one letter"),
        (r"\mathbf{§x} < x", "two fonts"),
        (r"§\Delta t < 1", "one quantity"),
        (r"§\{x\} < 1", "ambiguous"),
        (r"§x^+ \ge 0", "positive part"),
        (r"a \le b \\ §-c \le d", "second formula"),
        (r"$a \le b$ $§c \le d$", "second formula"),
        (r"a \le b \quad §(3.1)", "equation number"),
        (r"a \le b §\text{ always}", "words"),
        (r"a \le b§, x > 0", "given"),
        ("a < b §> c", "one way"),
        ("x < 1§)", "closes nothing"),
        ("x + 1§", "relation"),
        (r"\|x\| \le §x", "vector"),
        (r"x^§T x \ge 0", "inner product"),
        (r"\|§Ax\| \le \|x\|", "matrices"),
        (r"x < \tilde{§O}(n)", "orders of growth"),
        (r"x §\ll n", "orders of growth"),
        (r"§\mathbb{E}[X] < 1", "nothing here is random"),
        ("10§^{10^{10}} > 1", "too large"),
        ("(10^{999999})§^{100} > 1", "too large"),
        ("1000000000§! > 1", "too large"),
    ],
)
def test_a_doubtful_formula_is_refused_at_its_place(marked, advice):
    problem, _, caret = latex_claim("claim", marked.replace("§", "")).problem.split("\n")
    assert advice in problem
    assert caret.index("^") - 4 == marked.index("§")


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"where": FISTA}, "give t_{0}"),
        ({"where": [MOMENTUM]}, "give x_{-1}"),
        ({"where": [r"x_{k+1} = x_k - \nabla f(x_{k+1})"]}, "depends on itself"),
        ({"where": [r"x_{k+1} = x_k - \eta_k \nabla f(x_k)"]}, "changes with its index"),
        ({"where": [DESCENT, DESCENT]}, "defined twice"),
        ({"where": [DESCENT], "function": {"smooth": "L"}}, "minimizer"),
        ({"shows": r"f(x) \ge f(x^*)", "function": {"convex": True}}, "minimizer"),
        ({"shows": "c_2 < c_q", "where": ["c_p = 2^p"]}, "other subscripts"),
        ({"shows": "a < 1", "where": ["a = b", "b = a"]}, "in terms of itself"),
        ({"shows": "x < 1", "given": ["0 < x, y < 1"]}, "ambiguous"),
        ({"shows": "x < e", "given": ["e > 0"]}, "constants"),
    ],
)
def test_a_doubtful_claim_is_refused(keys, advice):
    assert advice in latex_claim("claim", **{"shows": RATE, "function": SMOOTH, **keys}).problem


MEANINGS = {
    "add": lambda p, q: p + q, "mul": lambda p, q: p * q, "div": lambda p, q: p / q, "pow": lambda p, q: p**q,
    "min": min, "max": max, "log_base": mpmath.log, "neg": lambda p: -p, "abs": abs, "sqrt": mpmath.sqrt,
    "exp": mpmath.exp, "log": mpmath.log, "sin": mpmath.sin, "atan": mpmath.atan, "tanh": mpmath.tanh,
    "floor": mpmath.floor, "W": mpmath.lambertw, "e": lambda: +mpmath.e, "pi": lambda: +mpmath.pi,
}  # fmt: skip
BINARY, UNARY = list(MEANINGS)[:7], list(MEANINGS)[7:-2]


def random_term(draw, depth, names):
    if depth == 0 or draw.random() < 0.15:
        decimal = Term("num", value=Fraction(draw.randrange(1, 400), 100))
        symbols = [sym(name, INTEGER if name in "ijlm" else REAL) for name in names]
        return draw.choice([E, PI, decimal, num(draw.randrange(1, 13)), *symbols])
    if draw.random() < 0.1:
        index = "ijlm"[len(names) % 4]
        body = random_term(draw, min(depth - 1, 2), [*names, index])
        return Term(draw.choice(["sum", "product"]), (num(1), num(3), body), index)
    operation = draw.choice(["add", "mul"] * 3 + BINARY + UNARY)
    return op(operation, *(random_term(draw, depth - 1, names) for _ in range(1 + (operation in BINARY))))


def evaluate(term, values):
    if term.op in ("num", "sym"):
        return mpmath.mpmathify(values[term.name] if term.op == "sym" else term.value)
    if term.op in ("sum", "product"):
        parts = [evaluate(term.args[2], values | {term.name: index}) for index in (1, 2, 3)]
        return sum(parts) if term.op == "sum" else math.prod(parts)
    args = [evaluate(arg, values) for arg in term.args]
    if any(arg.imag or not abs(arg) < 1e4 for arg in args):
        raise ArithmeticError
    return {"add": sum, "mul": math.prod}[term.op](args) if term.op in ("add", "mul") else MEANINGS[term.op](*args)


@pytest.mark.slow
def test_printed_terms_read_back_to_the_same_value():
    draw, compared = random.Random(0), 0
    names = ["x", "y", "mu", "x_0", "x_star", "xhat", "thetatilde_0", "lambda_max", "xprime"]
    values = {name: Fraction(draw.randrange(1, 300), 101) for name in names}
    for _ in range(700):
        term = random_term(draw, 4, names)
        try:
            meant = evaluate(term, values)
        except ArithmeticError:
            continue
        if mpmath.isfinite(meant):
            read = evaluate(left_side(latex(term), reals=[latex(sym(name)) for name in names]), values)
            assert abs(read - meant) <= 1e-9 * (1 + abs(meant)), latex(term)
            compared += 1
    assert compared > 300


@pytest.mark.slow
def test_damaged_formulas_give_readings_or_clean_errors():
    draw, outcomes = random.Random(1), {True: 0, False: 0}
    scraps = [*"{}()[]^_|&,=<!'*/ -2xkfe\0‖²∗", r"\\", r"\frac", r"\sum", r"\nabla", r"\in", r"\text{if}"]
    scraps += [r"\hat", r"\sqrt", r"\dots", r"\mathbb{N}", r"\|", r"\top", r"\infty", r"\min", "_{k+1}", "prox"]
    claims = [{"shows": formula + " < 1"} for formula in READINGS]
    claims += [{"shows": RATE, "where": [*FISTA, "t_1 = 1"], "function": SMOOTH}] * 15
    claims += [{"shows": "x < n", "given": [r"x \in (0,1]", r"n \in \{1,\dots,m\}", "a, b > 0"]}] * 15

    def damaged(formula):
        for _ in range(draw.choice([0, 1, 1, 2])):
            at = draw.randrange(len(formula) + 1)
            formula = formula[:at] + draw.choice(["", *scraps]) + formula[at + draw.choice([0, 0, 1, 3]) :]
        return formula

    for _ in range(2500):
        keys = dict(draw.choice(claims))
        key = draw.choice(sorted(set(keys) - {"function"}))
        keys[key] = (
            damaged(keys[key]) if key == "shows" else [damaged(f) if draw.random() < 0.5 else f for f in keys[key]]
        )
        claim = latex_claim("claim", **keys)
        assert claim.problem.endswith("^") if claim.problem else reading(claim.tasks[""].statement), keys
        outcomes[bool(claim.problem)] += 1
    assert min(outcomes.values()) > 300


def test_a_line_that_starts_with_a_minus_may_be_a_second_formula():
    assert "second formula" in latex_claim("c", "x <= 0", given="x <= 1\n-y <= 0").problem
    for continued in ("x <= 1\n+ y <= 2", "x <= 1\n- y", "x <= (1\n- y) <= 2"):
        assert latex_claim("c", "x <= 0", given=continued).problem == ""


@pytest.mark.parametrize("space", [r"\,", r"\;", "~", "\\"])
@pytest.mark.parametrize("second", ["-y <= 0", "y <= 0"])
def test_a_thin_space_does_not_hide_the_end_of_a_line(space, second):
    assert "second formula" in latex_claim("c", "x <= 0", given=f"x <= a {space}\n{second}").problem
    assert latex_claim("c", "x <= 0", given=f"x <= a {space}\n+ y <= 2").problem == ""
