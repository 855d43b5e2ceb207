"""Each closed form of a named law, against scipy."""

import math

import numpy as np
import pytest
from scipy import stats

from verify.exact.distributions import Statistics
from verify.exact.evaluator import Evaluator
from verify.exact.rigorous import Exact
from verify.logic.chance import LAWS
from verify.logic.classes import Variable
from verify.logic.statement import Statement
from verify.logic.terms import ONE, TRUE, TWO, Term, at, eq, ge, gt, le, lt, num, op, sym
from verify.logic.types import INTEGER, Type, array
from verify.numeric.floats import Floats

THREE, FOUR = num(3), num(4)
PARAMETERS = {
    "G": ("gaussian", {"mean": ONE, "variance": FOUR}),
    "Z": ("gaussian", {"mean": num(0), "variance": FOUR}),
    "U": ("uniform", {"low": -ONE, "high": THREE}),
    "T": ("exponential", {"rate": TWO}),
    "C": ("chi_square", {"degrees": THREE}),
    "N": ("poisson", {"rate": THREE / TWO}),
    "B": ("binomial", {"trials": num(5), "chance": ONE / FOUR}),
}
VARIABLES = {name: Variable("sample", (), given, (law, "independent")) for name, (law, given) in PARAMETERS.items()}
VARIABLES["V"] = Variable("random", (THREE,), {"mean": op("zeros", 3), "variance": FOUR}, ("gaussian",))
VARIABLES["D"] = Variable("sample", (), PARAMETERS["G"][1], ("gaussian",))  # its terms may depend on each other
WORLD = Statement(VARIABLES, (), TRUE)
INDEX, V = sym("i", INTEGER), sym("V", array(THREE))


def term(name, index=ONE):
    return at(name, index, Type("sequence"))


def over(operation, body):
    return Term(operation, (ONE, THREE, body), "i")


def value(quantity, ar=None):
    ar = ar or Floats()
    with ar.active():
        return float(ar.floats(Evaluator(WORLD, ar, {})(quantity))[0])


CONTINUOUS = {
    "gaussian": (term("G"), stats.norm(1, 2)),
    "affine": (ONE - term("G") * 3, stats.norm(-2, 6)),
    "weighted sum": (over("sum", INDEX * term("G", INDEX)), stats.norm(6, math.sqrt(56))),
    "difference": (term("G") - term("Z") / 2, stats.norm(1, math.sqrt(5))),
    "folded": (op("abs", term("Z")), stats.halfnorm(0, 2)),
    "uniform": (term("U"), stats.uniform(-1, 4)),
    "exponential": (term("T"), stats.expon(0, 1 / 2)),
    "sum of exponentials": (over("sum", term("T", INDEX)), stats.gamma(3, 0, 1 / 2)),
    "chi-square": (term("C"), stats.chi2(3)),
    "two chi-squares": (term("C") + term("C", TWO), stats.chi2(6)),
    "sum of squares": (over("sum", term("Z", INDEX) ** 2), stats.chi2(3, 0, 4)),
    "squared length": (op("dot", V, V), stats.chi2(3, 0, 4)),
    "greatest": (over("greatest", term("U", INDEX)), stats.beta(3, 1, -1, 4)),
    "least": (over("least", term("T", INDEX)), stats.expon(0, 1 / 6)),
}
COUNTS = {
    "poisson": (term("N"), stats.poisson(1.5)),
    "sum of poissons": (over("sum", term("N", INDEX)), stats.poisson(4.5)),
    "binomial": (term("B"), stats.binom(5, 1 / 4)),
}
POINTS = [-TWO, ONE / FOUR, TWO, num(5) / 2, num(9)]


@pytest.mark.parametrize("name", CONTINUOUS)
def test_tails_and_densities(name):
    statistic, expected = CONTINUOUS[name]
    law = Statistics(WORLD, tuple(LAWS)).law(statistic)
    for point in POINTS:
        x = value(point)
        assert value(law.above(point)) == pytest.approx(expected.sf(x), rel=1e-9)
        assert value(op("probability", le(statistic, point)), Exact()) == pytest.approx(expected.cdf(x), rel=1e-9)
        if expected.support()[0] < x < expected.support()[1]:
            assert value(law.density(point)) == pytest.approx(expected.pdf(x), rel=1e-9)


@pytest.mark.parametrize("name", COUNTS)
def test_a_count_tells_strict_events_from_others(name):
    statistic, expected = COUNTS[name]
    for point in POINTS:
        x = value(point)
        above, there = expected.sf(x), expected.pmf(x)
        chances = {gt: above, ge: above + there, eq: there, lt: 1 - above - there}
        for relation, chance in chances.items():
            found = value(op("probability", relation(statistic, point)), Exact())
            assert found == pytest.approx(chance, rel=1e-9, abs=1e-15)


@pytest.mark.parametrize("name", [*CONTINUOUS, *COUNTS])
def test_moments_and_generating_functions(name):
    statistic, expected = (CONTINUOUS | COUNTS)[name]
    statistics, tilted = Statistics(WORLD, tuple(LAWS)), op("exp", -(statistic / 3))
    means = {statistic**power: expected.moment(power) for power in (1, 2, 3)}
    means[tilted] = expected.expect(lambda x: np.exp(-np.maximum(x, -500) / 3))
    for body, mean in means.items():
        formula, _ = statistics.mean(body, may_integrate=True)
        assert value(formula, Exact()) == pytest.approx(mean, rel=1e-6)


def test_a_tail_is_right_far_below_what_a_simulation_sees():
    assert value(op("probability", ge(term("C"), 100)), Exact()) == pytest.approx(
        stats.chi2(3).sf(100), rel=1e-9, abs=0
    )


def test_a_generating_function_has_no_value_past_its_pole():
    assert value(op("mean", op("exp", term("T")))) == pytest.approx(2)
    assert math.isnan(value(op("mean", op("exp", term("T") * 3))))


@pytest.mark.parametrize(
    "statistic",
    [
        term("G") + term("G"),
        over("sum", term("D", INDEX)),
        over("sum", term("G")),
        over("sum", term("G", INDEX) + term("G", INDEX + 1)),
        over("greatest", INDEX * term("G", INDEX)),
        term("G") ** 2,
        op("abs", term("G")),
        term("T") + term("C"),
    ],
    ids=repr,
)
def test_what_only_resembles_a_known_statistic_gets_no_law(statistic):
    assert Statistics(WORLD, tuple(LAWS)).law(statistic) is None
