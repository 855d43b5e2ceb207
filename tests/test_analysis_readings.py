"""Series, integrals, limits, extrema over the reals, and orders of growth."""

import pytest
from readings import claim_of, echo, read_back, statement_of

LARGE, SMALL = r"n \to \infty", r"x \to 0"
READ = [
    ([], r"\sum_{k > 0} 2^{-k} = 1", "Σ[k=1..∞] 2^(-k) = 1"),
    ([r"a_k \le 2^{-k} \text{ for all } k"], r"\sum_{k=0}^\infty a_k \le 2", "for all integers k ≥ 0"),
    ([], r"\int_1^x \frac{dt}{t} = \log x", "∫[1..x] (1/t) dt = log(x)"),
    ([], r"\int_0^1 1 + t \, \mathrm{d}t + 2 = 3", "∫[0..1] (1 + t) dt + 2 = 3"),
    ([], r"\int_{\mathbb{R}} \int_0^x x \sin y \, dy \, dx = 0", "∫[-∞..∞] ∫[0..x] x sin(y) dy dx = 0"),
    ([r"d \ge 1"], r"\int_0^1 d r^{d-1} dr = 1", "∫[0..1] d r^(d-1) dr = 1"),
    ([], r"\lim_{x \downarrow 0} x^x = \lim_{x \to 1^-} x", "lim[x → 0^+] x^x = lim[x → 1^-] x"),
    ([], r"\min_{\eta > 0} (1/\eta + \eta) = \max_{|x| \le 2} x", "inf[η ∈ (0, ∞)] (1/η + η) = sup[x ∈ [-2, 2]] x"),
    ([], r"\sup_x (xy - x^2) \ge 0", "sup[x ∈ (-∞, ∞)]"),
    ([], r"\sup_{1 \le i \le n} 1/i = 1", "max[i=1..n] 1/i = 1"),
    ([r"x \ge 1"], r"x \gtrsim \log x", "log(x) ≤ C x for some constant C > 0"),
    (["C > 0"], r"C \asymp 2C", "C ≤ K · 2 C and 2 C ≤ K_1 C for some constants K, K_1 > 0"),
    ([LARGE], r"n^2 + n = n^2 + O(n)", "|n² + n - n²| ≤ C |n| for some constant C > 0; n ∈ ℤ; n → ∞"),
    ([r"x \ge 1"], r"\log(1 + x) \le \log x + O(1)", "log(1 + x) - log(x) ≤ C for"),
    ([r"x \to \infty"], r"e^x = \Omega(x)", "|x| ≤ C |e^x| for some constant C > 0; x ∈ ℝ; x → ∞"),
    ([LARGE], r"2n = \Theta(n)", "|2 n| ≤ C |n| and |n| ≤ C_1 |2 n|"),
    ([r"x \to 0^+"], r"\sin x = O(x)", "x > 0; x → 0"),
    ([], r"e^x = 1 + x + o(x) \text{ as } x \to 0", "lim[x → 0] (e^x - (1 + x))/x = 0"),
    ([LARGE, r"n \ge 1", "where a = n + 1"], r"a \sim n", "lim[n → ∞] (n + 1)/n = 1"),
    ([], r"n^2 \le 2^n \text{ for all sufficiently large } n", "n² ≤ 2^n; n ∈ ℤ; n → ∞"),
    ([], r"There is a constant $C$ such that for all $x \ge 1$, $x \le C x^2$", "for some constant C > 0; x ≥ 1"),
    (["x > 1"], r"x^2 \le C x \text{ for sufficiently large } C", "x² ≤ C x for some constant C > 0"),
    ([r"\epsilon > 0"], r"\lim_{\epsilon \to 0} e^{-1/\epsilon} = 0", "lim[ε → 0^+]"),
    ([LARGE], r"n + 1 = n (1 + O(1/n))", "|n + 1 - n| ≤ C |(1/n) n|"),
    ([LARGE], r"n + 1 = (1 + o(1)) n", "lim[n → ∞] (n + 1 - n)/n = 0"),
    ([LARGE], r"n^2 = \omega(n)", "lim[n → ∞] n/n² = 0"),
    ([LARGE], r"1 - 1/n \ge 1 - o(1)", "lim[n → ∞] max("),
    (["p > 1"], r"\sum_{k=1}^\infty k^{-p} < \infty", "-∞ < Σ[k=1..∞] k^(-p) < ∞"),
    (["$c$ is an absolute constant", "c > 0"], r"c x^2 \le e^{|x|}", "for some constant c > 0; x ∈ ℝ"),
]


@pytest.mark.parametrize(("given", "shows", "expected"), READ)
def test_a_claim_is_read_and_reads_back(given, shows, expected):
    assert expected in echo(given, shows)
    statement = statement_of(given, shows)
    assert read_back(statement).to_json() == statement.to_json()


@pytest.mark.parametrize(
    ("limit", "kind"),
    [
        (r"\lim_{n \to \infty} \sin(\pi n)", "sequence_limit"),
        (r"\lim_{x \to \infty} \sin(\pi x)", "limit"),
        (r"\lim_{t \to \infty} \sum_{i=1}^t 2^{-i}", "sequence_limit"),
        (r"\lim_{T \to \infty} (T - \lfloor T \rfloor)", "limit"),
        (r"\lim_{T \to \infty} \int_0^T \cos(\pi s) \, ds", "limit"),
    ],
)
def test_a_limit_is_over_integers_only_if_its_variable_counts(limit, kind):
    assert statement_of([], f"{limit} = 0").shows.args[0].op == kind


@pytest.mark.parametrize(
    ("given", "shows", "advice"),
    [
        ([], r"\prod_{k=1}^\infty (1 + 2^{-k}) \le 3", "infinite product"),
        ([], r"\limsup_{n \to \infty} 1/n = 0", r"write \lim"),
        ([], r"\int_0^1 x = 1", "differential"),
        ([], r"\int_1^2 dt / t = 1", "differential last"),
        ([], r"\int t \, dt = 1", "both ends"),
        ([], r"\lim_{n \to \infty} 1/n + 1/n^2 = 0", "bracket the whole"),
        ([r"\eta > 0"], r"\min_\eta (1/\eta + \eta) = 2", "say what this ranges over"),
        ([], r"\max_{1 \le t \le T} \sin(\pi t) = 0", "say what this ranges over"),
        ([], r"\sup_{n \ge 1} \sin(\pi n) = 0", "both ends"),
        ([], r"\sup_{x \in \mathbb{R}^d} \|x\| \ge 0", "over one number"),
        ([], r"\log n = o(n)", "what tends to what"),
        ([], r"n \sim n + 1", "what tends to what"),
        ([LARGE, "n is even"], r"(-1)^n \sim 1", "no hypothesis can restrict"),
        ([LARGE, SMALL], r"x = O(n)", "only one variable"),
        ([LARGE], r"n = \tilde{O}(n)", "orders of growth"),
        ([LARGE], r"n = e^{O(\log n)}", "orders of growth"),
        ([LARGE], r"n = n \log n (1 + o(1))", "argument of log"),
        ([LARGE], r"\cos(1/n) = 1 - \Theta(n^{-2})", "several readings"),
        ([r"a \lesssim b"], r"a \le b", "only a conclusion"),
        ([r"a_n \le 1 \text{ for all sufficiently large } n"], r"a_1 \le 1", "only a conclusion"),
        ([], r"x^2 \ge x + C \text{ for some constant } C", "say C > 0"),
        ([LARGE], r"a n \le C n \text{ for some absolute constant } C", "may depend on the other variables"),
        (["x > 0"], r"\sum_{k > x} k^{-2} \le 1/x", "may be real"),
        (["x > 0"], r"\inf_{x \le y} y = x", "which its term lacks"),
        ([], r"\max_{0 \le m \le 1} m(1 - m) = 0", "say what this ranges over"),
        ([], r"3n^2 + n = O(n^2)", "say what n tends to"),
        ([], r"e^x = 1 + x + O(x^2)", "say what x tends to"),
        ([LARGE], r"\forall x \in \mathbb{R}: x \le n", "may the threshold depend on x"),
        ([LARGE], r"\sum_{k=1}^n 1/k = \log n + \gamma + o(1)", "Euler's constant"),
        (["p > 1", "x > 1"], r"\log x \le C_p x^{p-1} \text{ for some constant } C_p > 0", "cannot depend"),
        (["p > 1"], r"1 \le C/p \text{ for some constant } C > 0 \text{ depending on } p", "cannot depend"),
    ],
)
def test_what_is_doubtful_is_refused(given, shows, advice):
    assert advice in claim_of(given, shows).problem
