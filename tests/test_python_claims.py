"""A Python claim means what was written, whatever sympy would make of it."""

import subprocess
import sys

import pytest
import sympy
from sympy import Abs, Eq, Integer, LambertW, Sum, Symbol, exp, log, sqrt

from verify import (
    Budget,
    Claim,
    Dimension,
    FreeSequence,
    Function,
    Regression,
    Vector,
    check,
    dot,
    exists,
    forall,
    integers,
    integral,
    latex_claim,
    norm,
    ones,
    probability,
    reals,
    total,
    zeros,
)
from verify.logic.types import ClaimError
from verify.report import wording
from verify.run.results import about, reading_of

QUICK = Budget("quick", searching=0.2)
x, (i, n) = reals("x"), integers("i n")


def verdict(shows, *given):
    return check(Claim("c", shows=shows, given=given), QUICK)["verdict"]


@pytest.mark.parametrize(
    "shows",
    [
        lambda: exp(log(x)) <= x + x**2,
        lambda: sqrt(x) ** 2 <= x + 1,
        lambda: x / x <= 2 + x**2,
        lambda: log(x) - log(x) <= x**2,
    ],
)
def test_a_domain_is_not_rewritten_away(shows):
    assert verdict(shows()) == "undefined"
    assert verdict(shows(), x > 0) == "proved"


@pytest.mark.slow
def test_a_plain_symbol_is_guarded_in_a_new_process():
    script = """
from sympy import Symbol, exp, log
from verify import Claim, check
x = Symbol("x")
print(check(Claim("c", shows=exp(log(x)) <= x + x**2))["verdict"])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "undefined\n"


def test_sympy_is_unchanged_for_code_that_writes_no_claim():
    namespace = {"__name__": "elsewhere", "sympy": sympy}
    exec("t = sympy.Symbol('unrelated'); result = sympy.exp(sympy.log(t)) + t / t == t + 1", namespace)
    assert namespace["result"] is True


@pytest.mark.parametrize(
    ("assumption", "true", "false"),
    [
        ({"zero": False}, lambda t: t**2 + t**4 > t**4, lambda t: t > 0),
        ({"odd": True}, lambda t: t**2 >= 2 - t**4, lambda t: t**2 > 1),
        ({"integer": False, "real": True}, lambda t: t**2 >= t - 1, lambda t: t**2 >= t),
    ],
)
def test_an_assumption_becomes_a_hypothesis(assumption, true, false):
    t = Symbol("t", **assumption)
    assert verdict(true(t)) in ("proved", "survived")
    assert verdict(false(t)) == "refuted"


@pytest.mark.parametrize("assumption", ["prime", "irrational", "imaginary"])
def test_any_other_assumption_is_refused(assumption):
    t = Symbol("t", **{assumption: True})
    assert "assum" in Claim("c", shows=Eq(t**2, t + x)).problem


def test_a_second_argument_that_sympy_evaluates_away():
    assert verdict(log(x, 2) >= log(x), x >= 1) == "proved"
    assert verdict(log(x, 2) <= log(x), x >= 1) == "refuted"
    assert verdict(log(1, x) <= x**2, x > 0) == "undefined"
    assert verdict(LambertW(x, 0) >= 0, x >= 0) == "proved"


def test_an_absolute_value_of_a_product():
    t = Symbol("t")
    assert verdict(Abs(t * exp(-t)) <= 1, t >= 0) in ("proved", "survived")
    assert verdict(Abs(t * exp(-t)) <= 1) == "refuted"


@pytest.mark.parametrize(("last", "value"), [(-2, 0), (0, 0), (3, 6)])
def test_a_reversed_sum_is_empty_in_the_exported_expression_too(last, value):
    claim = Claim("c", shows=Eq(Sum(i, (i, 1, n)), value), given=[Eq(n, last)])
    assert check(claim, QUICK)["passed"]
    assert claim.expression.lhs.subs(Symbol("n"), last).doit() == value


@pytest.mark.parametrize(("shows", "advice"), [(lambda: x <= Integer(10**5000), "digits"), (list, "claims nothing")])
def test_a_faulty_claim_gets_a_message(shows, advice):
    assert advice in Claim("c", shows=shows()).problem


def test_python_and_latex_say_the_same():
    a, u, v = FreeSequence("a"), Vector("u"), Vector("v")
    given = [
        forall(i, a[i] >= 0, low=1),
        exists(i, a[i] <= 1, low=1, high=n),
        forall(v, dot(u, v) <= 1, where=norm(v) <= 1),
    ]
    typed = [
        r"a_i \ge 0 \text{ for all } i \ge 1",
        r"a_i \le 1 \text{ for some } i = 1, \dots, n",
        r"\langle u, v \rangle \le 1 \text{ for all } v \text{ with } \|v\| \le 1",
    ]
    python = Claim("c", given=[*given, n >= 1], shows=a[n] <= norm(u))
    latex = latex_claim("c", r"a_n \le \|u\|", given=[*typed, r"n \ge 1"])
    assert reading_of(python.tasks[""].statement) == reading_of(latex.tasks[""].statement)


def test_limits_do_not_make_a_real_variable_an_integer():
    with pytest.raises(ClaimError, match="count integers"):
        forall(x, x**2 >= x, low=0)
    with pytest.raises(ClaimError, match="count integers"):
        exists(x, x > 0, low=0, high=1)


def test_an_index_that_exists_meets_its_assumption():
    even = Symbol("j", even=True)
    assert verdict(exists(even, Eq(even, n), low=0, high=3), Eq(n, 2)) in ("proved", "survived")
    assert verdict(exists(even, Eq(even, n), low=0, high=3), Eq(n, 1)) == "refuted"


def test_a_range_with_no_first_index_excuses_no_other_conclusion():
    assert verdict([x > 0, forall(i, i * x >= 1, low=sympy.ceiling(1 / x))], x >= 0) != "proved"
    assert verdict([x >= 0, forall(i, i * x >= 0, low=0)], x >= 0) == "proved"


def test_a_function_named_verify_does_not_change_sympy():
    plain = {"__name__": "elsewhere", "x": sympy.Symbol("plain"), "verify": print}
    assert eval("x**2 / x", plain) == plain["x"]
    assert eval("x**2 / x", plain | {"verify": sys.modules["verify"]}) != plain["x"]


def test_the_least_size_of_a_dimension_may_be_a_formula():
    p = Dimension("p", most=4)
    q = Dimension("q", least=p + 1, most=6)
    assert check(Claim("c", shows=q > p), Budget("quick"))["passed"]
    values = check(Claim("c", shows=q > p + 1), Budget("quick"))["witness"]["values"]
    assert int(values["q"]) == int(values["p"]) + 1


@pytest.mark.slow
@pytest.mark.parametrize(("least", "verdict"), [(50, "survived"), (3, "refuted")])
def test_an_exact_law_keeps_the_least_number_of_samples(least, verdict):
    p, sigma = Dimension("p", most=2), reals("sigma")
    truth = Vector("theta", p)
    model = Regression("R", p, samples=Dimension("n", least=least, most=least + 10), noise=sigma, truth=truth)
    event = norm(model.least_squares - truth) ** 2 <= sigma**2
    claim = Claim("c", given=[sigma > 0, p <= 2], shows=probability(event) >= sympy.Rational(9, 10))
    assert check(claim, Budget("quick"))["verdict"] == verdict


@pytest.mark.slow
@pytest.mark.parametrize(("bound", "verdict"), [(sympy.Rational(9, 10), "survived"), (sympy.Rational(4, 5), "suspect")])
def test_an_integral_whose_mass_is_near_its_start_is_not_missed(bound, verdict):
    t, z = reals("t"), Vector("z", 1)
    gaussian = integral(z, ones(1), zeros(1), t, exp(-(total(z) ** 2)))  # √π/2 = 0.886…
    assert check(Claim("c", given=[t >= 50, t <= 1000], shows=gaussian <= bound), Budget("quick"))["verdict"] == verdict


def test_different_things_that_print_alike_are_pointed_out():
    (k, other, n), (start, t), a, v = integers("k k_ n"), reals("a_0 t"), FreeSequence("a"), Vector("v")
    f, g = (Function(name, smooth=1) for name in "fg")

    def caution(shows):
        return " ".join(wording.cautions(about(Claim("c", shows=shows).tasks[""].statement)))

    assert "k stands for the variable k and the variable k_" in caution(Sum(k, (other, 1, n)) <= n * k)
    assert "a_0 stands for the variable a_0 and a term of the sequence a" in caution(a[n] <= start)
    assert "that of f and that of g" in caution(norm(f.flow(v, t)) <= norm(g.flow(v, t)))
    assert caution(Sum(k, (k, 1, n)) + a[0] <= norm(f.flow(v, t))) == ""
