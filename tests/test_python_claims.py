"""A Python claim means what was written, whatever sympy would make of it."""

import subprocess
import sys

import pytest
import sympy
from sympy import Abs, Eq, Integer, LambertW, Sum, Symbol, exp, log, sqrt

from verify import Budget, Claim, FreeSequence, Vector, check, dot, exists, forall, integers, latex_claim, norm, reals
from verify.logic.types import ClaimError
from verify.run.results import reading_of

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
