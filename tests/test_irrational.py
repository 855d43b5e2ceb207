"""Witnesses at irrational points, and sides with no value inside an "or"."""

import json

import mpmath
import pytest

from verify import Budget, check, latex_claim
from verify.exact.algebra import Rejected
from verify.kernel.decide import Case, Evidence, decide
from verify.logic.terms import ONE, E, eq, num, op, sym, to_tree
from verify.replay.claims import replay
from verify.report.review import snippet

SEARCH = Budget(proving=0, searching=0.5)
x = sym("x")
ROOT_OF_2, NEAR_ROOT_OF_2 = op("sqrt", num(2)), "1414213562373/1000000000000"


def checked(shows, *given, budget=SEARCH):
    result = check(latex_claim("c", shows, given=list(given)), budget)
    assert replay(json.loads(json.dumps(result))).fault == ""
    return result


def verdict_at(shows, term, near=NEAR_ROOT_OF_2, given=(), **options):
    statement = latex_claim("c", shows, given=list(given), **options).tasks[""].statement
    return decide(statement, Evidence(Case({"x": near}, irrational={"x": to_tree(term)}))).verdict


@pytest.mark.parametrize(
    ("false", "true", "given", "verdict", "place"),
    [
        ("(x^2 - 5)^2 > 0", r"(x^2 - 5)^2 \ge 0", ["x > 0"], "refuted", "x = sqrt(5)"),
        ("|x^5 - x - 1| > 0", "|x^5 - x - 1| > 0 \\text{ or } x > 1", [], "refuted", "the root of x⁵ - x - 1"),
        ("x^x > e^{-1/e}", r"x^x \ge e^{-1/e}", ["x > 0"], "refuted", "x = 1/e"),
        (r"\sin x + \cos x < \sqrt{2}", r"\sin x + \cos x \le \sqrt{2}", ["0 < x < 3"], "refuted", "π"),
        (r"(x - e^{-x})^2 > 0", r"(x - e^{-x})^2 + 10^{-30} > 0", ["0 < x < 1"], "refuted", "the root of"),
        (r"\frac{1}{(e^x - 3)^2} > 0", r"\frac{1}{(e^x - 3)^2 + 10^{-30}} > 0", [], "undefined", "x = log(3)"),
        (r"\tan^2 x \ge 0", r"\tan^2 (x/2) \ge 0", ["0 < x < 3"], "undefined", "π"),
        (r"\log(xy) < (x + y)/e", r"\log(xy) \le (x + y)/e", ["x, y > 0"], "refuted", "x = e, y = e"),
        (r"\log x \le x \text{ or } x > 5", r"\log x \le x \text{ or } x \le 0", [], "undefined", "x = "),
    ],
)
@pytest.mark.slow
def test_a_lone_failure_is_found_and_its_neighbour_survives(false, true, given, verdict, place):
    result = checked(false, *given)
    assert result["verdict"] == verdict
    assert place in result["witness"]["text"][0]
    assert checked(true, *given)["verdict"] == "survived"


@pytest.mark.slow
def test_hypotheses_with_no_rational_point_can_be_met():
    assert checked("x < 3/2", "x^2 = 2", budget=Budget())["verdict"] == "proved"
    assert checked("x < 7/5", "x^2 = 2", budget=Budget())["verdict"] == "refuted"
    assert checked("x < 3/2", "x^2 = -2", budget=Budget())["verdict"] == "undecided"


@pytest.mark.parametrize("term", [ROOT_OF_2, eq(x**2, 2), eq(x**3, x * 2)])
def test_the_kernel_takes_a_constant_or_a_root_only_where_the_claim_fails(term):
    assert verdict_at("x^3 \\ne 2x", term) == "refuted"
    with pytest.raises(Rejected):
        verdict_at("x^3 \\ne 2x + 10^{-9000}", term)
    with pytest.raises(Rejected):
        verdict_at("x^3 \\ne 2x", term, given=["x^2 < 2"])


@pytest.mark.parametrize(
    "term",
    [
        E,  # far from its rational
        op("sqrt", -ONE),
        eq((x**2 - 2) ** 2 + ONE / 10**40, 0),  # nearly a double root
        eq(ONE / (x**2 - 2), 0),  # it changes sign at a pole
        eq(x, x),
        x,
    ],
)
def test_the_kernel_refuses_a_number_that_is_not_shown_to_exist(term):
    with pytest.raises(Rejected):
        verdict_at("x < 0", term)


def test_an_integer_is_never_irrational():
    with pytest.raises(Rejected):
        verdict_at("x^2 \\ne 2", ROOT_OF_2, integers=["x"])


@pytest.mark.parametrize("shows", [r"x^3 - 2 \ne 0", r"x^5 - x - 1 \ne 0"])
def test_the_snippet_for_a_review_computes_at_the_irrational_itself(shows):
    names = {}
    with mpmath.workdps(15):  # the snippet sets its own, for good
        exec(snippet(checked(shows)), names)
    assert names["left"] == names["right"] == 0


def test_replay_needs_the_irrational_itself():
    result = json.loads(json.dumps(checked("(x^2 - 5)^2 > 0")))
    del result["witness"]["irrational"]
    assert replay(result).fault
