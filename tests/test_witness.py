"""What the kernel says of one instance, and which verdict follows."""

import json
from fractions import Fraction

import pytest
from sympy import Eq, Max, Rational, cos, exp, sin

from verify import (
    Budget,
    Claim,
    Function,
    Link,
    Vector,
    check,
    get_claim,
    latex_claim,
    norm,
    ode,
    ones,
    reals,
    root,
    slope,
    total,
    zeros,
)
from verify.exact.instances import from_json
from verify.kernel import laws
from verify.kernel.witness import Judge
from verify.replay.claims import replay
from verify.report import wording
from verify.run.second_opinion import Disagreement, confirmed

QUICK = Budget("quick")
a, s = reals("a s")
u = Vector("u", 1)


def judged(claim, **values):
    statement = claim.tasks[""].statement
    (judgement,) = Judge(statement)(from_json(statement, values))
    return judgement


@pytest.mark.parametrize(
    ("shows", "given", "x", "status"),
    [
        (r"x^2 \le x", [], "1", "holds"),
        (r"x^2 < x", [], "1", "violated"),
        (r"x^2 \le x", ["x < 2"], "2", "outside"),
        (r"e^x \le 1 + x", [], "1/1" + "0" * 200, "violated"),
        (r"e^x \ge 1 + x", [], "1/1" + "0" * 200, "holds"),
        (r"\sin(x)^2 + \cos(x)^2 \le 1", [], "1", "holds"),
        (r"\sin(x)^2 + \cos(x)^2 = 1", [], "1", "holds"),
        (r"\sin(\pi x) \le 0", [], "1", "holds"),
        (r"\log(e^x) < x", [], "2", "violated"),
        (r"\sin(2x) < 2\sin(x)\cos(x)", [], "1", "violated"),
        (r"\arctan x + \arctan(1/x) \le \pi/2", [], "2", "tie"),
        (r"\log x \le x", [], "0", "undefined"),
        (r"\frac{x}{x} = 1", [], "0", "undefined"),
        (r"\log x \le x \le -2", [], "-1", "violated"),
        (r"x \ge 5", [r"\log x \le 1"], "-1", "outside"),
        (r"x \ge 5", [r"\sin(\pi x) \ge 0"], "1", "unknown"),
        (r"\frac{1}{\sin(\pi x)} \le 0", [], "1", "unknown"),
    ],
)
def test_the_status_of_an_instance(shows, given, x, status):
    assert judged(latex_claim("c", shows, given=given), x=x).status == status


def test_an_integer_variable_takes_no_fraction():
    claim = latex_claim("c", r"k^2 \ge k", integers=["k"])
    assert judged(claim, k="1/2").status == "outside"


@pytest.mark.parametrize("sense", [r"\le", "<", "="])
@pytest.mark.slow
def test_ties_alone_are_no_evidence(sense):
    claim = latex_claim("c", rf"\arctan x + \arctan(1/x) {sense} \pi/2", given=["1 < x < 2"])
    record = check(claim, Budget("quick", proving=0))
    assert record["verdict"] == "undecided" and record["search"]["ties"] >= 100


@pytest.mark.parametrize(
    ("shows", "verdict"),
    [(r"1 + e^{-x} \le 1", "refuted"), (r"1 + e^{-x} = 1", "refuted"), (r"1 - e^{-x} < 1", "proved")],
)
def test_a_difference_that_no_ball_can_see_is_decided(shows, verdict):
    assert check(latex_claim("c", shows, given=[r"x \ge 20000"]), QUICK)["verdict"] == verdict


def test_a_side_with_no_value_makes_the_claim_undefined():
    record = check(latex_claim("c", r"\sqrt{x} \ge 0"), QUICK)
    assert record["verdict"] == "undefined"
    assert Fraction(record["witness"]["values"]["x"]) < 0


@pytest.mark.parametrize("given", [["x > 1", "x < 0"], [r"e^x < 0"], [r"\log(-x^2) \le 1"]])
def test_contradictory_hypotheses_are_undecided(given):
    assert check(latex_claim("c", r"x^2 \ge 0", given=given), QUICK)["verdict"] == "undecided"


@pytest.mark.slow
def test_an_empty_class_is_undecided():
    f = Function(strongly_convex=2, smooth=1)
    assert check(Claim("c", shows=norm(f.grad(Vector("x"))) <= -1), QUICK)["verdict"] == "undecided"


def test_mpmath_confirms_a_witness_and_contests_a_false_one():
    statement = latex_claim("c", r"e^x \le 3").tasks[""].statement
    (violation,) = Judge(statement)(from_json(statement, {"x": "2"}))
    assert confirmed(statement, from_json(statement, {"x": "2"}), violation)
    with pytest.raises(Disagreement):
        confirmed(statement, from_json(statement, {"x": "1"}), violation)


def function(inner, outer):
    return {"mirrors": [], "knots": [["1"]], "curvatures": [[inner], [outer]], "slope": ["0"], "level": "0"}


def test_a_twice_differentiable_claim_needs_such_a_witness():
    f = Function(size=1, convex=True, twice_differentiable=True)
    claim = Claim("c", shows=f(u) <= 0)
    assert judged(claim, u=["2"], f=function("1", "1")).status == "violated"
    assert judged(claim, u=["2"], f=function("1", "2")).status == "suspect"


def test_a_kink_in_the_gradient_has_no_hessian_to_refute_with():
    claim = Claim("c", shows=norm(Function(size=1).hessian(u) @ u) <= 1)
    assert judged(claim, u=["2"], f=function("1", "2")).status == "violated"
    assert judged(claim, u=["1"], f=function("1", "2")).status == "unknown"


@pytest.mark.parametrize(
    ("shows", "at"),
    [
        (Eq(total(ode(u, -3 * ones(1), a * ones(1), a / 3)), 0), "1"),
        (Eq(total(ode(u, -u, ones(1), a)), exp(-a)), "30"),
        (Eq(slope(s, sin(s), a), cos(a)), "1000000"),
        (Eq(slope(s, Max(s, 1), a), 1), "1000001/1000000"),
        (Eq(slope(s, s**5, a), 5 * a**4), "1/2" + "0" * 67),
        (Eq(slope(s, 1 - 1 / (1 + s / 10**6), a), 1 / (10**6 * (1 + a / 10**6) ** 2)), "1/1000000000"),
        (Eq(total(root(u, (u - a) ** 3, zeros(1))), a), "1/1" + "0" * 108),
    ],
    ids=[
        "ends at zero",
        "decays",
        "oscillates",
        "near a kink",
        "slope underflows",
        "slope is rounded away",
        "root underflows",
    ],
)
def test_numerical_error_raises_no_suspicion(shows, at):
    assert judged(Claim("c", shows=shows), a=at).status in ("tie", "unknown")


@pytest.mark.parametrize("path", [total(ode(u, u, ones(1), a)), slope(s, exp(s), a)], ids=["ode", "slope"])
def test_a_numerical_violation_is_suspect_and_never_certain(path):
    assert judged(Claim("c", shows=path <= Rational(9999, 10000) * exp(a)), a="1").status == "suspect"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["theorem-6", "corollary-7-stopping"])
def test_an_exact_law_refutes_a_claim_and_not_its_correction(name):
    printed, corrected = (
        laws.consequence(get_claim(f"paths/{name}{suffix}").tasks[""].statement).statement
        for suffix in ("", "-corrected")
    )
    assert check(Claim("c", shows=printed), QUICK)["verdict"] == "refuted"
    assert check(Claim("c", shows=corrected), QUICK)["verdict"] == "survived"


def test_a_link_vouches_for_nothing():
    link = Link("a = O(1/a)", "order", a, (1 / a,))
    record = check(Claim("c", given=[a >= 1], shows=a <= 2 * a, link=link), QUICK)
    assert [(part["name"], part["verdict"]) for part in record["parts"]] == [("", "proved"), ("as printed", "refuted")]
    assert (record["verdict"], replay(json.loads(json.dumps(record))).fault) == ("refuted", "")
    assert check(Claim("c", given=[a >= 1], shows=a <= 2 * a, link=Link("a = O(a^2)", "order", a)), QUICK)["passed"]
    record = check(Claim("c", given=[a >= 1], shows=a <= 2 * a, link=Link("b = O(1/a)", "order", a)), QUICK)
    assert (record["verdict"], record["link"]["checked"], record["link"]["reason"]) == (
        "proved",
        False,
        "the claim has no b",
    )
    assert "printed form is unchecked" in wording.headline(record)
    assert "implies" not in " ".join(wording.describe(record))
    assert "unknown rule" in Claim("c", shows=a <= a, link=Link("0", "trust me")).problem
