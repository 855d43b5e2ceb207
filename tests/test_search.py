"""The search's own power: each kind of hiding place, beside a true neighbour that must pass."""

from fractions import Fraction

import pytest

from verify import Budget, check, latex_claim

pytestmark = pytest.mark.slow

QUICK = Budget("quick", proving=0)
SMOOTH = {"convex": True, "smooth": "L", "minimizer": "x^*"}


def descent(bound):
    return latex_claim(
        "descent",
        rf"f(x_k) - f(x^*) \le {bound}",
        function=SMOOTH,
        vectors=["x_0"],
        where=[r"x_{k+1} = x_k - \frac1L \nabla f(x_k)"],
        given=["L > 0", r"k \ge 1"],
    )


@pytest.mark.parametrize(
    ("given", "false", "true"),
    [
        pytest.param([r"x \in [0, 3]"], "x^2 < 9", r"x^2 \le 9", id="an endpoint"),
        pytest.param([], "(7x-3)^2 + (11y-5)^2 > 0", r"(7x-3)^2 + (11y-5)^2 \ge 0", id="a lone point"),
        pytest.param([], "e^x > e x", r"e^x \ge e x", id="an irrational equality"),
        pytest.param([r"x^2 + y^2 \le 1"], r"x + y \le 1.41421356", r"x + y \le 1.41421357", id="a sliver"),
        pytest.param(
            ["x > 0"], r"\frac{\log x}{x} \le 0.36787944117144232159", r"\frac{\log x}{x} \le 0.3678794411714423216",
            id="a gap below float64",
        ),
        pytest.param([r"x \ge 3"], r"\log\log x \le 6.5", r"\log\log x \le \log x", id="a huge scale"),
        pytest.param(
            [r"x \in (0, 1)"], r"x^{0.01}\log(1/x) \le 36", r"x^{0.01}\log(1/x) \le 37", id="a tiny scale"
        ),
        pytest.param(
            [r"n \in \mathbb{N}"], r"(1+1/n)^n \le 2.71828182845", r"(1+1/n)^n \le 2.71828182846", id="a large integer"
        ),
        pytest.param(["p > 1", r"\frac1p + \frac1q = 1"], "pq > 4", r"pq \ge 4", id="an equality hypothesis"),
    ],
)  # fmt: skip
def test_it_finds_what_sampling_misses_and_raises_no_false_alarm(given, false, true):
    assert check(latex_claim("false", false, given=given))["verdict"] == "refuted"
    assert check(latex_claim("true", true, given=given), QUICK)["verdict"] in ("proved", "survived")


def test_a_pole_makes_a_claim_undefined():
    result = check(latex_claim("pole", r"\frac{1}{(7x - 26)^2} \ge 0"))
    assert result["verdict"] == "undefined"
    assert result["witness"]["values"] == {"x": "26/7"}


def test_a_witness_is_shrunk_to_small_numbers():
    values = check(latex_claim("cubic", r"x^3 + y \le 1000.5", given=["y > 0.3"]))["witness"]["values"]
    assert all(abs(Fraction(v).numerator) + Fraction(v).denominator <= 10_001 for v in values.values())


def test_the_witness_has_the_least_failing_step():
    result = check(latex_claim("sum", r"\sum_{i=1}^n \frac1i \le 6", given=[r"n \ge 1"]))
    assert result["witness"]["values"] == {"n": "227"}


def test_a_function_witness_is_written_out_in_one_dimension():
    result = check(descent(r"\frac{L \|x_0 - x^*\|^2}{4k+3}"))
    assert result["verdict"] == "refuted"
    assert result["witness"]["values"]["dim"] == "1"
    assert result["witness"]["values"]["f"]["knots"], "no quadratic breaks this bound"


def test_a_surviving_claim_reports_its_tightest_instance_and_its_hypothesis_count():
    result = check(descent(r"\frac{L \|x_0 - x^*\|^2}{4k+2}"), Budget(proving=0))
    assert result["verdict"] == "survived"
    assert result["search"]["certified"] >= 100
    assert result["search"]["hypothesis"] > 0
    assert 0.999 < result["search"]["tightest"]["ratio"] <= 1


def test_a_seed_fixes_the_result_and_another_seed_changes_it():
    claim = descent(r"\frac{L \|x_0 - x^*\|^2}{k}")
    first, again, other = (check(claim, Budget("quick", seed)) for seed in (3, 3, 4))
    assert first == again
    assert first["search"] != other["search"]


def test_a_claim_with_few_instances_survives_on_all_of_them():
    result = check(latex_claim("few", r"\sin(n)^2 + \cos(n)^2 = 1", given=[r"n \in \{1, \dots, 7\}"]), QUICK)
    assert (result["verdict"], result["search"]["certified"]) == ("survived", 7)


def test_a_minimum_over_an_index_looks_at_each_term_in_its_range():
    def result(formula):
        return check(latex_claim("extreme", formula, given=[r"k \ge 0"]), QUICK)

    assert result(r"\min_{0 \le i \le k} (i - 5)^2 \ge 1")["witness"]["values"] == {"k": "5"}
    assert result(r"\max_{i = 0, \dots, k} i(6 - i) \le 8")["witness"]["values"] == {"k": "3"}
    assert result(r"\max_{i=0}^{k} i(6 - i) \le 9")["verdict"] == "survived"
    assert result(r"\min_{0 \le i < k} i \ge 0")["verdict"] == "undefined"


def test_an_irrational_equation_among_the_hypotheses_still_has_instances():
    def verdict(bound):
        return check(latex_claim("step", rf"\eta T + 1/\eta \le {bound}", given=[r"\eta = \sqrt{2/T}"]), QUICK)[
            "verdict"
        ]

    assert verdict(r"2.1214\sqrt{T}") == "survived"
    assert verdict(r"2.1213\sqrt{T}") == "refuted"
