"""The arithmetics against mpmath, and the kernel's enclosures and rewritings against the arithmetic."""

import operator
from collections import Counter
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest
from flint import arb, fmpq
from random_terms import NAMES, NoValue, OutOfReach, evaluate, random_point, random_term, random_value, reference

from verify.exact.algebra import Rejected
from verify.exact.boxed import UNDEFINED, UNKNOWN, Missing
from verify.exact.calculus import derivative
from verify.exact.evaluator import Evaluator
from verify.exact.intervals import INF, Enclosures, Interval
from verify.exact.rigorous import Exact
from verify.kernel.goals import Goal, implied
from verify.kernel.signs import Signs, algebra_for
from verify.logic.statement import Recurrence, Statement, Variable
from verify.logic.terms import ONE, TRUE, TWO, ZERO, Term, at, num, op, sym
from verify.logic.types import INTEGER, ClaimError, Type, array
from verify.numeric.floats import Floats
from verify.numeric.precise import Precise

x, y, k = sym("x"), sym("y"), sym("k", INTEGER)


def exactly(term, precision=256, **point):
    ar = Exact(precision)
    with ar.active():
        return evaluate(term, ar, {name: Fraction(value) for name, value in point.items()})


def as_mpf(value):
    return mpmath.mpf(int(value.p)) / int(value.q) if type(value) is fmpq else mpmath.mpf(value)


def rational(value):
    return fmpq(value.numerator, value.denominator)


def referenced(seed, count):
    """Random terms at random points, each with its value in mpmath at 900 bits, or None if it has none."""
    random = Random(seed)
    for _ in range(count):
        term, point = random_term(random, 3), random_point(random)
        try:
            with mpmath.workprec(900):
                expected = reference(term, point)
        except NoValue:
            expected = None
        except OutOfReach:
            continue
        yield term, point, expected


@pytest.mark.slow
def test_balls_hold_the_value_that_mpmath_finds():
    seen = Counter()
    for term, point, expected in referenced(0, 4000):
        value = exactly(term, 128, **point)
        seen[value if type(value) is Missing else type(value)] += 1
        if expected is None:
            assert type(value) is Missing, (term, point)
        elif value is not UNKNOWN:
            assert value is not UNDEFINED, (term, point)
            with mpmath.workprec(900):
                centre, radius = (value, fmpq(0)) if type(value) is fmpq else (value.mid(), value.rad())
                # The reference has its own rounding, 600 bits finer than the balls'.
                assert abs(as_mpf(centre) - expected) <= as_mpf(radius) + 2.0**-750, (term, point)
    assert min(seen[arb], seen[fmpq], seen[UNDEFINED]) > 300
    assert seen[UNKNOWN] < 0.01 * seen.total()


@pytest.mark.parametrize(("arithmetic", "accuracy"), [(Floats, 1e-7), (lambda: Precise(200), 1e-45)])
@pytest.mark.slow
def test_the_untrusted_arithmetics_compute_the_same_functions(arithmetic, accuracy):
    compared = 0
    for term, point, expected in referenced(1, 1500):
        if expected is not None:
            ar = arithmetic()
            with ar.active():
                assert abs(evaluate(term, ar, point) - expected) <= accuracy * (1 + abs(expected)), (term, point)
            compared += 1
    assert compared > 600


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (op("pow", ZERO, ZERO), 1),
        (op("pow", ZERO, num(Fraction(1, 2))), 0),
        (op("pow", ZERO, num(-1)), UNDEFINED),
        (op("pow", num(-2), num(3)), -8),
        (op("pow", num(-8), num(Fraction(1, 3))), UNDEFINED),
        (op("pow", num(-1), TWO ** num(70) + 1), -1),
        (op("pow", op("log", num(-1)), ZERO), UNDEFINED),
        (op("pow", num(-2), op("log", op("exp", TWO))), UNKNOWN),
        (op("nth_root", num(-8), num(3)), -2),
        (op("mul", ZERO, ONE / ZERO), UNDEFINED),
        (op("max", ONE, op("sqrt", num(-1))), UNDEFINED),
        (ONE / op("sin", op("pi")), UNKNOWN),
        (op("sqrt", op("sin", op("pi"))), UNKNOWN),
        (op("floor", op("log", op("exp", TWO))), UNKNOWN),
        (op("log_base", num(Fraction(1, 8)), TWO), -3),
        (op("log_base", TWO, ONE), UNDEFINED),
        (op("atanh", ONE), UNDEFINED),
        (op("Wm1", ZERO), UNDEFINED),
        (op("gamma", ZERO), UNDEFINED),
        (op("binomial", num(3), num(5)), 0),
        (op("binomial", num(-2), num(3)), -4),
        (Term("sum", (num(3), ONE, ONE / ZERO), "k"), 0),
        (Term("product", (ONE, ZERO, k), "k"), 1),
        (Term("sum", (num(-1), ONE, ONE / k), "k"), UNDEFINED),
        (Term("sum", (ONE, num(Fraction(5, 2)), k), "k"), UNKNOWN),
        (Term("sum", (ONE, num(3), Term("sum", (ONE, k, k), "k")), "k"), 10),
        (op("cases", ONE / ZERO, op("lt", ONE, ZERO), TWO, TRUE), 2),
        (op("cases", ONE, op("lt", ONE, ZERO)), UNDEFINED),
        (op("cases", ONE, op("lt", op("sin", op("pi")), ZERO), TWO, TRUE), UNKNOWN),
    ],
    ids=repr,
)
def test_values_at_the_edges(term, expected):
    assert exactly(term) == expected


def test_huge_and_tiny_powers_keep_their_order():
    huge = num(10) ** num(30)
    assert 0 < exactly(TWO**-huge) < exactly(op("exp", -(huge / 2))) < 1 < exactly(TWO ** (ONE / huge))


def batch(statement, term, values):
    ar = Exact()
    with ar.active():
        return list(Evaluator(statement, ar, {"x": np.array([*map(fmpq, values)], dtype=object)})(term))


def test_each_instance_of_a_batch_stops_at_its_own_index():
    ends = [-3, 0, 1, 511, 512, 513, 1500]
    statement = Statement({"x": Variable("integer")}, (), TRUE)
    for _ in range(2):  # the second time, from stored blocks
        assert batch(statement, Term("sum", (ONE, x, k), "k"), ends) == [max(n, 0) * (n + 1) // 2 for n in ends]


def test_a_sequence_has_no_value_before_its_start():
    doubling = Recurrence("k", 1, TWO * at("a", k, Type("sequence")), {1: ONE})
    statement = Statement({"x": Variable()}, (), TRUE, sequences={"a": doubling})
    assert batch(statement, at("a", x, Type("sequence")), [0, 1, 5, fmpq(3, 2)]) == [UNDEFINED, 1, 16, UNKNOWN]


def test_a_size_that_varies_within_a_batch_is_refused():
    with pytest.raises(ClaimError, match="size"):
        batch(Statement({"x": Variable("integer")}, (), TRUE), op("total", op("ones", sym("x", INTEGER))), [2, 3])


def test_an_outcome_that_cannot_happen_needs_no_value():
    inverse_share = ONE / op("entry", sym("w", array(TWO)), ONE)
    mean = Term("expectation", (op("stack", x, ONE - x), ONE, inverse_share), "w")
    assert (exactly(mean, x=1), exactly(mean, x="1/2")) == (1, UNDEFINED)


def mean_square_share(chances, draws):
    share = op("entry", sym("w", array(num(len(chances)))), ONE)
    return Term("expectation", (op("stack", *chances), draws, share**2), "w")


def test_an_expectation_is_limited_by_its_outcomes_and_not_by_its_draws():
    third, halves = fmpq(1, 3), (x, (ONE - x) / 2, (ONE - x) / 2)
    assert exactly(mean_square_share((x,), num(10**12)), x=1) == 1
    assert exactly(mean_square_share((x, ONE - x), num(500)), x="1/3") == third**2 + third * (1 - third) / 500
    assert exactly(mean_square_share(halves, num(98)), x="1/3") == third**2 + third * (1 - third) / 98
    assert exactly(mean_square_share(halves, num(99)), x="1/3") is UNKNOWN
    assert exactly(mean_square_share((x, ONE - x), num(5000)), x="1/3") is UNKNOWN


def test_floats_follow_an_expectation_over_thousands_of_draws():
    ar, chances = Floats(), np.array([0, 0.25, 1])
    with ar.active():
        scope = Evaluator(Statement({"x": Variable()}, (), TRUE), ar, {"x": chances})
        found = scope(mean_square_share((x, ONE - x), num(3000)))
    assert found == pytest.approx(chances**2 + chances * (1 - chances) / 3000)


def test_large_samples_in_a_batch_leave_room_for_the_small_ones():
    statement = Statement({"x": Variable("integer")}, (), TRUE)
    found = batch(statement, mean_square_share((ONE / 2, ONE / 2), sym("x", INTEGER)), [4999, 2, 1])
    assert list(found) == [UNKNOWN, fmpq(3, 8), fmpq(1, 2)]


def with_values(seed, count):
    """Random terms at points where they certainly have a value."""
    random = Random(seed)
    for _ in range(count):
        term, point = random_term(random, 3), random_point(random)
        if type(value := exactly(term, **point)) is not Missing and abs(value) < 10**30:
            yield random, term, point, value


@pytest.mark.slow
def test_enclosures_hold_the_values():
    bounded = 0
    for random, term, point, value in with_values(2, 4000):

        def reach(random=random):
            return random.choice((0, Fraction(1, 100), abs(random_value(random)), None))

        box = {
            name: Interval(
                -INF if (below := reach()) is None else rational(centre - below),
                INF if (above := reach()) is None else rational(centre + above),
            )
            for name, centre in point.items()
        }
        low, high = Enclosures(box)(term)
        with Exact(256).active():
            assert low == -INF if type(low) is float else not value < low, (term, point, box)
            assert high == INF if type(high) is float else not value > high, (term, point, box)
        bounded += type(low) is type(high) is fmpq
    assert bounded > 1000


def true_at(point):
    """A goal whose hypotheses give each variable's sign, and their order."""
    pairs = [(sym(name), ZERO, point[name]) for name in NAMES] + [(x, y, point["x"] - point["y"])]
    return Goal(tuple(op("gt" if gap > 0 else "le", a, b) for a, b, gap in pairs), TRUE)


@pytest.mark.slow
def test_normal_forms_keep_the_value():
    changed = 0
    for _, term, point, value in with_values(3, 2500):
        try:
            normal = algebra_for(true_at(point)).normal(term)
        except Rejected:
            continue
        after = exactly(normal, **point)
        assert after is not UNDEFINED, (term, point)
        if after is not UNKNOWN:
            with Exact(256).active():
                assert arb(after).overlaps(arb(value)), (term, point)
            changed += normal is not term
    assert changed > 700


@pytest.mark.slow
def test_known_signs_are_true():
    known = 0
    for _, term, point, value in with_values(4, 1500):
        signs = Signs(true_at(point))
        for sense, fails in (("ge", value < 0), ("gt", value <= 0), ("le", value > 0), ("ne", value == 0)):
            if signs.knows(op(sense, term, ZERO)):
                assert not fails, (sense, term, point)
                known += 1
    assert known > 800


def test_domain_conditions_are_enough_and_implied_ones_are_needed():
    random, seen = Random(5), Counter()
    for _ in range(2500):
        term, point = random_term(random, 2), random_point(random)
        if any(part.op in ("sum", "product") for part in term.walk()):
            continue

        def fails(*conditions, point=point):
            return [exactly(op("cases", ZERO, c, ONE, TRUE), **point) == 1 for c in conditions]

        goal, value = Goal((), TRUE), exactly(term, **point)
        if value is UNDEFINED:
            needs = [need.shows for need in goal.domain(term) if not any(fails(*need.given))]
            assert any(fails(*needs)), (term, point)
        elif value is not UNKNOWN:
            assert not any(fails(*implied(term))), (term, point)
        seen[value is UNDEFINED] += 1
    assert min(seen[True], seen[False]) > 300


@pytest.mark.slow
def test_derivatives_meet_the_mean_value_theorem():
    compared, step = 0, Fraction(1, 2**40)
    for _, term, point, value in with_values(6, 3000):
        try:
            slope = derivative(term, "x")
        except Rejected:
            continue
        moved = exactly(term, **{**point, "x": point["x"] + step})
        if "x" not in term.free or Missing in (type(moved), type(exactly(slope, **point))):
            continue
        box = {name: Interval(rational(at), rational(at + step * (name == "x"))) for name, at in point.items()}
        low, high = Enclosures(box)(slope)
        if type(low) is type(high) is fmpq:
            with Exact(256).active():
                quotient = (moved - value) / rational(step)
                assert not (quotient < low or quotient > high), (term, point)
            compared += 1
    assert compared > 400


@pytest.mark.parametrize("relation", ["le", "lt", "ge", "gt", "eq", "ne"])
def test_a_comparison_is_known_exactly_when_the_sign_of_the_difference_is(relation):
    ar = Exact()
    with ar.active():
        third = fmpq(1, 3)
        numbers = [fmpq(0), third, -third, arb(0), arb(third), arb(0, 0.1), arb(1, 0.5), arb(2), fmpq(2), arb("nan")]
        for values in (numbers, [*numbers, UNKNOWN, UNDEFINED]):
            row = np.array(values, dtype=object)
            signs = ar.sign(row[:, None] - row)
            expected = np.where(np.isnan(signs), np.nan, getattr(operator, relation)(signs, 0))
            np.testing.assert_array_equal(ar.holds(relation, row[:, None], row), expected)
            np.testing.assert_array_equal(ar.holds(relation, row), expected[:, 0])
