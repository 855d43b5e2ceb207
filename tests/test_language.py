"""Python claims: what sympy would lose or change is refused or kept, and the public API is whole."""

import pytest
import sympy
from sympy import Rational, exp, log

import verify
from verify import (
    Budget,
    Claim,
    Dimension,
    Function,
    Normal,
    Part,
    Vector,
    check,
    define,
    get_claim,
    norm,
    probability,
    reals,
)

QUICK = Budget("quick")


def test_every_public_name_loads():
    assert all(getattr(verify, name) is not None for name in verify.__all__)


def test_a_catalogue_claim_comes_with_its_sympy_expression():
    x = sympy.Symbol("x")
    lower, upper = get_claim("paths/lambert-bounds").expression.args
    assert lower.free_symbols == {x}
    assert {bool(side.doit().subs(x, 100)) for side in (lower, upper)} == {True}
    with pytest.raises(KeyError, match="boundcheck list"):
        get_claim("paths/theorem-99")


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda x: x == 1, "Eq(a, b)"),
        (lambda x: x <= 1 / 3, "Rational"),
        (lambda x: sympy.Symbol("p", positive=True) > 0, "assumptions"),
        (lambda x: Vector("v") <= x, "take a norm"),
        (lambda x: norm(Vector("u", Dimension("n")) + Vector("v", Dimension("d"))) >= x, "sizes differ"),
        (lambda x: define("x", 2 * x) >= x, "both called x"),
        (lambda x: sympy.zeta(x) >= 0, "zeta"),
    ],
)
def test_a_faulty_claim_is_an_error_that_says_why(make, advice):
    result = check(Claim("faulty", shows=make(reals("x"))))
    assert result["verdict"] == "error"
    assert advice in result["reason"]


def test_a_symbols_assumptions_become_hypotheses():
    assumed, free = sympy.Symbol("x", positive=True), sympy.Symbol("x")
    assert check(Claim("kept", shows=assumed + 1 / assumed >= 2), QUICK)["verdict"] == "proved"
    assert check(Claim("free", shows=free + 1 / free >= 2), QUICK)["verdict"] == "refuted"


def test_a_claim_gets_its_worst_parts_verdict():
    x = reals("x")
    parts = {"true": Part(exp(x) >= 1 + x), "false": Part(log(x) <= x / 3, given=[x > 0])}
    result = check(Claim("parts", parts=parts), QUICK)
    assert [part["verdict"] for part in result["parts"]] == ["proved", "refuted"]
    assert (result["verdict"], result["part"], result["passed"]) == ("refuted", "false", False)


def test_an_expectation_passes_only_with_that_verdict():
    x = reals("x")
    assert check(Claim("false", shows=x**2 >= x, expect="refuted"), QUICK)["passed"]
    assert not check(Claim("true", shows=x**2 >= x - 1, expect="refuted"), QUICK)["passed"]


def test_a_pinned_example_is_certified_anew():
    x = reals("x")

    def pinned(value):
        return check(Claim("pin", given=[x > 0], shows=x**2 >= x, examples=[{"x": value}]), QUICK)

    assert pinned(Rational(1, 7))["witness"] | {"values": {"x": "1/7"}, "pinned": True} == pinned("1/7")["witness"]
    assert pinned("1/7")["witness"]["values"] == {"x": "1/7"}
    assert not pinned(2)["witness"]["pinned"]
    assert pinned(-1)["verdict"] == "error"


@pytest.mark.slow
def test_a_proof_for_quadratics_leaves_the_wider_claim_survived():
    L, x = reals("L"), Vector("x")

    def descends(quadratic):
        f = Function(convex=True, smooth=L, quadratic=quadratic)
        return check(Claim("slope", given=[L > 0], shows=norm(f.grad(f.flow(x, 1))) <= norm(f.grad(x))), QUICK)

    assert descends(True)["verdict"] == "proved"
    assert (descends(False)["verdict"], descends(False)["partial"]["scope"]) == ("survived", "for quadratics")


def test_a_tail_bound_on_a_normal_vector_is_simulated():
    d, x = Dimension("d", most=5), reals("x")

    def result(deviation):
        event = norm(Normal("g", d)) <= sympy.sqrt(d) + deviation
        return check(Claim("tail", given=[x > 0], shows=probability(event) >= 1 - exp(-x)))

    assert result(sympy.sqrt(2 * x))["verdict"] == "survived"
    too_bold = result(sympy.sqrt(x) / 2)
    assert too_bold["verdict"] == "suspect"
    assert too_bold["simulation"]["interval"][0] > too_bold["simulation"]["allowed"]
