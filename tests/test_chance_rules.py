"""Each rule and fact about chance proves a true goal, and refuses a near miss."""

import pytest
from readings import statement_of

from verify.exact.algebra import Rejected
from verify.kernel import rules
from verify.kernel.certificate import check_proof
from verify.kernel.obligations import obligations
from verify.logic.terms import ONE, ZERO, Term, eq, ge, le, lt, ne, op, sym
from verify.prove.chance.candidates import CAUCHY_SCHWARZ
from verify.prove.chance.generating import FORMULAS
from verify.prove.chance.steps import ORDER
from verify.prove.prover import Prover
from verify.prove.structure import StructureProver

ONE_VARIABLE, TWO_VARIABLES = "$X$ is a random variable", "$X$ and $Y$ are random variables"
INDEPENDENT, DEPENDENT = "$X$ and $Y$ are independent", r"$X_1, \dots, X_n$ are random variables"
IID, UNLIKE = r"$X_1, \dots, X_n$ are i.i.d.", r"$X_1, \dots, X_n$ are independent random variables"
MULTIPLY, SUM = "moment generating functions multiply", r"\sum_{i=1}^n X_i"
X, Y = sym("X"), sym("Y")


def goal_of(given, shows):
    return obligations(statement_of(given, shows))[-1]


def follows(goal, *steps):
    """Whether these rules, and then algebra alone, prove it."""
    for rule, *args in (*steps, ["abstract"]):
        goal = rules.apply(goal, rule, args)[-1]
    return Prover(guided=False).prove(goal, 1e5) is not None


def mean(body):
    return op("mean", body)


@pytest.mark.parametrize(
    ("shows", "enough", "too_little"),
    [
        ("E[XY] = E[X] E[Y]", [INDEPENDENT], [TWO_VARIABLES]),
        ("P(X > 0, Y > 0) = P(X > 0) P(Y > 0)", [INDEPENDENT], [TWO_VARIABLES]),
        ("E[X_1^2] = E[X_n^2]", [IID], [UNLIKE]),
        ("E[X_1 X_2] = E[X_1] E[X_2]", [UNLIKE, r"n \ge 2"], [DEPENDENT, r"n \ge 2"]),
        (rf"\mathrm{{Var}}({SUM}) = n \mathrm{{Var}}(X_1)", [IID], [UNLIKE]),
    ],
)
def test_means_expand_only_with_the_independence_and_the_equal_laws_that_are_given(shows, enough, too_little):
    assert follows(goal_of(enough, shows), ["expand_means"])
    assert not follows(goal_of(too_little, shows), ["expand_means"])


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        ([TWO_VARIABLES], "E[2X - Y] = 2 E[X] - E[Y]", "E[X/Y] = E[X]/E[Y]"),
        (
            [r"$X_1, \dots, X_{n+1}$ are independent random variables", r"n \ge 1"],
            "E[X_n X_{n+1}] = E[X_n] E[X_{n+1}]",
            "E[X_n X_1] = E[X_n] E[X_1]",
        ),
        ([TWO_VARIABLES], r"E[Y E[X \mid Y]] = E[XY]", r"E[X E[X \mid Y]] = E[X^2]"),
        ([IID], r"E[\sum_{i=1}^n X_i/n] = E[X_1]", r"E[\sum_{i=2}^n X_i/(n - 1)] = E[X_1]"),
        (
            [IID],
            r"E[\sum_{i=1}^n (X_i - \frac1n \sum_{j=1}^n X_j)^2] = (n - 1) \mathrm{Var}(X_1)",
            r"E[\sum_{i=1}^n (X_i - \frac1n \sum_{j=1}^n X_j)^2] = n \mathrm{Var}(X_1)",
        ),
        (
            [r"$X_1, \dots, X_n$ are i.i.d. random vectors in $\mathbb{R}^d$"],
            r"E[\sum_{i=1}^n \|X_i - \frac1n \sum_{j=1}^n X_j\|^2] = (n - 1) E\|X_1 - E[X_1]\|^2",
            r"E[\sum_{i=1}^n \|X_i - \frac1n \sum_{j=1}^n X_j\|^2] = (n - 1) E\|X_1\|^2",
        ),
        ([IID], "E[X_1 X_1] = E[X_2^2]", "E[X_1 X_2] = E[X_1^2]"),
    ],
)
def test_means_expand_by_the_laws_of_means_and_no_further(given, true, false):
    assert follows(goal_of(given, true), ["expand_means"])
    assert not follows(goal_of(given, false), ["expand_means"])


@pytest.mark.parametrize(("last", "expected"), [("n", True), ("n - 1", False)])
def test_an_equation_at_each_index_rewrites_only_sums_over_its_range(last, expected):
    goal = goal_of([UNLIKE, rf"E[X_i] = 0 \text{{ for all }} i = 1, \dots, {last}"], f"E[{SUM}] = 0")
    position = next(n for n, term in enumerate(goal.given) if term.op == "every")
    assert follows(goal, ["expand_means"], ["rewrite_terms", position]) == expected


def test_a_bound_at_each_index_rewrites_nothing():
    goal = goal_of([UNLIKE, r"E[X_i] \le 0"], f"E[{SUM}] = 0")
    for position in range(len(goal.given)):
        with pytest.raises(Rejected):
            rules.apply(goal, "rewrite_terms", [position])


def test_an_outcome_knows_what_is_almost_sure_but_not_what_holds_on_average():
    assert follows(goal_of([ONE_VARIABLE, r"X \ge 1"], r"X^2 \ge X"), ["outcome"])
    assert not follows(goal_of([ONE_VARIABLE, r"E[X] \ge 1"], r"X^2 \ge X"), ["outcome"])
    with pytest.raises(Rejected):
        rules.apply(goal_of([ONE_VARIABLE], r"E[X] \ge 0"), "outcome", [])


def test_what_is_learnt_of_one_outcome_does_not_reach_into_a_mean():
    (goal,) = rules.apply(goal_of([ONE_VARIABLE], r"X \le E[X]"), "outcome", [])
    there = goal.shows.args[0]
    _, if_zero, _ = [goal, *rules.apply(goal, "split", [eq(there, ZERO)])[-2:]]
    (rewritten,) = rules.apply(if_zero, "rewrite", [len(if_zero.given) - 1])
    assert rewritten.shows is le(ZERO, mean(X))
    with pytest.raises(Rejected):
        rules.apply(goal, "split", [eq(X, ZERO)])


def test_a_bound_on_one_copy_holds_of_each_only_if_they_have_one_law():
    for given, expected in ((IID, True), (UNLIKE, False)):
        goal = goal_of([given, r"X_1 \ge 0"], r"E[X_n] \ge 0")
        proof = StructureProver(guided=False).prove(goal, 3e5)
        assert (proof is not None) == expected
        assert proof is None or check_proof(goal, proof) is not None


def test_the_mean_keeps_an_order_that_is_almost_sure():
    goal = goal_of([TWO_VARIABLES, r"X \le Y"], r"E[X] \le E[Y]")
    assert rules.apply(goal, "fact", [ORDER, le(X, Y)]) == [goal.assuming(goal.shows)]
    for stronger in (lt(X, Y), ge(X, Y)):
        premise, _ = rules.apply(goal, "fact", [ORDER, stronger])
        assert not follows(premise, ["outcome"])
    with pytest.raises(Rejected):
        rules.apply(goal, "fact", [ORDER, ne(X, Y)])


def test_a_mean_that_a_fact_brings_in_must_have_a_value():
    goal = goal_of([TWO_VARIABLES, r"X > 0"], r"E[X] \le E[Y]")
    for divisor, expected in ((X, True), (Y, False)):
        needs = rules.apply(goal, "fact", [CAUCHY_SCHWARZ, X, ONE / divisor])[:-1]
        assert needs and all(map(follows, needs)) == expected


def test_cauchy_schwarz_bounds_by_mean_squares():
    steps = ["fact", CAUCHY_SCHWARZ, X, Y], ["expand_means"]
    assert follows(goal_of([TWO_VARIABLES], r"E[XY]^2 \le E[X^2] E[Y^2]"), *steps)
    assert not follows(goal_of([TWO_VARIABLES], r"E[XY]^2 \le E[X]^2 E[Y^2]"), *steps)


@pytest.mark.parametrize(
    ("given", "total", "is_allowed"),
    [
        (UNLIKE, SUM, True),
        (DEPENDENT, SUM, False),
        (UNLIKE, r"\sum_{i=1}^n X_1", False),
        (UNLIKE, r"\sum_{i=2}^n X_i X_{i-1}", False),
    ],
)
def test_generating_functions_multiply_only_over_independent_terms(given, total, is_allowed):
    goal = goal_of([given], rf"E[\exp({total})] \le e^n")
    summed = goal.shows.args[0].args[0].args[0]
    arguments = [MULTIPLY, ONE, summed, summed.with_args((*summed.args[:2], ONE))]
    if is_allowed:
        *premises, after = rules.apply(goal, "fact", arguments)
        assert "every" in {premise.shows.op for premise in premises} and after.given[-1].args[0] is goal.shows.args[0]
    else:
        with pytest.raises(Rejected):
            rules.apply(goal, "fact", arguments)


def test_the_bounds_on_generating_functions_are_fixed_and_over_the_same_range():
    goal = goal_of([UNLIKE], rf"E[\exp({SUM})] \le e^n")
    summed = goal.shows.args[0].args[0].args[0]
    for bounds in (summed, Term("sum", (ONE, ONE, ONE), "i")):
        with pytest.raises(Rejected):
            rules.apply(goal, "fact", [MULTIPLY, ONE, summed, bounds])


@pytest.mark.parametrize(
    ("law", "true", "false"),
    [
        (r"N(0, 4)", "E[X^2] = 4", "E[X^2] = 2"),
        (r"\mathrm{Bernoulli}(1/4)", "E[2^X] = 5/4", "E[2^X] = 7/4"),
        (r"\mathrm{Exp}(2)", r"P(X \ge 1) = e^{-2}", r"P(X \le 1) = e^{-2}"),
    ],
)
def test_a_named_law_gives_its_own_formula(law, true, false):
    for shows, expected in ((true, True), (false, False)):
        goal = goal_of([rf"X \sim {law}"], shows)
        assert follows(goal, ["fact", FORMULAS, goal.shows.args[0]]) == expected


@pytest.mark.parametrize(
    ("given", "shows"),
    [
        ([ONE_VARIABLE], "E[X] = 0"),
        ([r"X \sim \mathrm{Poisson}(1)"], r"P(X \ge 1) = 1"),
        ([r"X \sim N(0, 1)", "$Y$ is a random variable"], "E[XY] = 0"),
        ([r"X \sim N(0, 1)", "$Y$ is a random variable"], r"P(X \ge Y) = 0"),
    ],
)
def test_no_formula_is_given_where_the_law_does_not_fix_one(given, shows):
    goal = goal_of(given, shows)
    with pytest.raises(Rejected):
        rules.apply(goal, "fact", [FORMULAS, goal.shows.args[0]])


def test_a_generating_function_is_given_only_before_its_pole():
    for slope, expected in ((1, True), (3, False)):
        goal = goal_of([r"X \sim \mathrm{Exp}(2)"], rf"E[e^{{{slope} X}}] \le 2")
        assert all(map(follows, rules.apply(goal, "fact", [FORMULAS, goal.shows.args[0]])[:-1])) == expected


def test_a_proof_may_not_write_a_mean_that_may_be_infinite():
    goal = goal_of([r"X \sim \mathrm{Exp}(1)"], "E[X] \\le 2")
    assert goal.domain(mean(X**3)) == []
    assert not all(StructureProver().prove(need, 1e5) for need in goal.domain(mean(op("exp", X))))
    assert all(StructureProver().prove(need, 1e5) for need in goal.domain(mean(op("exp", X / 2))))
    with pytest.raises(Rejected, match="may be infinite"):
        goal.domain(mean(ONE / X))


def test_a_sum_with_a_random_end_is_not_averaged_term_by_term():
    goal = goal_of([r"X \sim \mathrm{Bernoulli}(1/2)"], r"E[X] \le 1")
    total = Term("sum", (ONE, op("floor", X * 2), sym("k", ONE.type)), "k")
    (expanded,) = rules.apply(goal.showing(le(mean(total), 1)), "expand_means", [])
    assert expanded.shows.args[0].op == "mean"


def test_a_size_in_a_proof_is_at_least_one():
    goal = goal_of([ONE_VARIABLE], r"E[X] \le 1")
    assert goal.domain(op("identity", ONE)) == []
    with pytest.raises(Rejected, match="dimension"):
        goal.domain(op("identity", ZERO))
