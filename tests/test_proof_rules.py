"""Each rule proves a true goal and refuses a near miss, and the kernel refuses a tampered certificate."""

import copy
import re
from random import Random

import pytest
from flint import arb
from random_terms import NAMES, evaluate, random_point, random_term
from sympy import Abs, Eq, Or

from verify import Budget, Claim, Function, Vector, dot, latex_claim, norm, reals, stack, total
from verify.exact.algebra import Rejected
from verify.exact.boxed import Missing
from verify.exact.rigorous import Exact
from verify.kernel import rules, smt
from verify.kernel.certificate import Trusted, certificate, check_certificate, check_proof, node
from verify.kernel.goals import Goal
from verify.kernel.scope import restricted, restrictions
from verify.logic.records import LEVELS
from verify.logic.terms import ONE, TRUE, ZERO, num, op, sym
from verify.logic.types import INTEGER
from verify.prove.prover import Prover
from verify.prove.subdivision import subdivide
from verify.run.proving import attempt

x, y, u, n = *map(sym, "xyu"), sym("n", INTEGER)
SIGNS, Z3 = node("signs", [], []), node("z3", [0, False], [])


def statement_of(shows, *given):
    whole = ["n"] if re.search(r"(?<![a-z\\])n", shows) else []
    return latex_claim("c", shows, given=list(given), integers=whole).tasks[""].statement


def goal_of(shows, *given):
    return Goal.of(statement_of(shows, *given))


def proof_by(goal, rule, *args):
    """A checked proof that starts with this rule, or None. No sample may warn the prover off."""
    try:
        children = [Prover(guided=False).prove(each, 1.5e5) for each in rules.apply(goal, rule, list(args))]
    except Rejected:
        return None
    if None in children:
        return None
    check_proof(goal, proof := node(rule, list(args), children))
    return proof


# The rule and its arguments, then a true goal and a false one, each as its conclusion and hypotheses.
CASES = [
    (["signs"], ["x y > 0", "x > 0", "y > 0"], ["x y > 0", "x > 0", r"y \ge 0"]),
    (["signs"], [r"x^y \ge 0", r"x \ge 0"], [r"x^y \ge 0", r"x \ge -1"]),
    (["z3", 0, False], [r"x^2 + y^2 \ge 2 x y"], ["x^2 + y^2 > 2 x y"]),
    (["z3", 0, True], [r"n^2 \ge n"], [r"x^2 \ge x"]),
    (["z3", 1, False], [r"x^y \ge 1 + y(x-1)", "x > 0", r"y \ge 1"], [r"x^y \ge 1 + y(x-1)", "x > 0", "y > 0"]),
    (["z3", 2, False], [r"\log x \le x - 1"], [r"\log x < x - 1"]),
    (["boxes", ["n 1/2", "", ""]], [r"|2n - 1| \ge 1"], [r"|2n - 1| \ge 2"]),
    (["parts"], [r"0 \le x^2 \le 1", r"|x| \le 1"], [r"0 < x^2 \le 1", r"|x| \le 1"]),
    (["parts"], ["|x| = x", r"x \ge 0"], ["|x| = x", r"x \ge -1"]),
    (["side", 1], [r"x^2 + 1 \ne 0"], [r"x^2 \ne 0"]),
    (["normalize", False], [r"\sqrt{x^2} \le x", "x > 0"], [r"\sqrt{x^2} \le x"]),
    (["normalize", True], [r"e^{x+y} \ge e^x e^y"], [r"e^{x y} \ge e^x e^y"]),
    (["keep", [0]], ["x > 0", "x > 1", "y > 1"], ["y > 0", "x > 1", "y > -1"]),
    (["have", op("gt", x, ONE)], ["x^2 > 1", "x > 2"], ["x^2 > 1", "x > 0"]),
    (["have", op("ge", op("sqrt", x), ZERO)], [r"x \ge 0", "x > 1"], [r"x \ge 0"]),
    (["split", op("gt", op("log", x), ZERO)], [r"x \ge 0", "x > 0"], [r"x \ge 0", "x > -1"]),
    (["factors", x, x - 1], [r"x^2 \ge x", r"x \ge 1"], [r"x^2 \ge x", r"x \ge 0"]),
    (["factors", *[op("sqrt", x)] * 2], [r"x \ge 0", "x > 1"], [r"x \ge 0"]),
    (["summands", ONE, x**2], ["x^2 + 1 > 0"], ["x^2 - 1 > 0"]),
    (["summands", x**2, y**2], ["x^2 + y^2 > 0", "x > 0"], ["x^2 + y^2 > 0"]),
    (["logarithms", x, x**2], [r"x \le x^2", "x > 1"], [r"x \le x^2", "x > 0"]),
    (["equals", x, y], [r"e^x \le e^y", "x - y = 0"], [r"e^x \le e^y", r"x - y \ge 0"]),
    (["substitute", x, u, op("log", x), op("exp", u), TRUE], ["x^3 > 0", "x > 0"], ["x^3 > 0", r"x \ge 0"]),
    (["substitute", x, u, x**2, op("sqrt", u), op("ge", u, ZERO)], ["x > -1", "x > 0"], ["x > -1"]),
    (["monotone", x, ZERO, True, False], [r"e^x \ge 1 + x", r"x \ge 0"], [r"e^x \ge 1 + 2x", r"x \ge 0"]),
    (["monotone", x, ZERO, True, True], ["e^x > 1 + x", "x > 0"], ["e^x > 1 + x", r"x \ge 0"]),
    (["monotone", x, ZERO, False, False], [r"x^3 \le 0", r"x \le 0"], [r"x^3 \le 0", r"x \le 1"]),
    (
        ["monotone", x, num(-1), True, False],
        [r"\frac{1}{x} \le -1", r"-1 \le x < 0"],
        [r"\frac{1}{x} \le -1", r"x \ge -1", r"x \ne 0"],
    ),
    (["monotone", x, ZERO, True, False], [r"2^x \ge 1", r"x \ge 0"], [r"0^x \ge 1", r"x \ge 0"]),
    (["concave", x, ZERO, ONE], [r"x^2 \le x", r"0 \le x \le 1"], [r"x^2 \ge x", r"0 \le x \le 1"]),
    (["concave", x, -ONE, ONE], [r"x^2 \le 1", r"-1 \le x \le 1"], [r"|x| \ge 1", r"-1 \le x \le 1"]),
    (
        ["induction", n, ONE],
        [r"\sum_{k=1}^n (2k - 1) \ge n^2", r"n \ge 1"],
        [r"\sum_{k=1}^n (2k - 1) \ge n^2", r"n \ge -1"],
    ),
    (["induction", n, ZERO], [r"2^n \ge 1", r"n \ge 0"], [r"2^n \ge 2", r"n \ge 0"]),
    (["induction", n, ZERO], [r"n \ge 0", r"0 \le n \le 5"], [r"n \le 4", r"0 \le n \le 5"]),
]


@pytest.mark.parametrize(("step", "true", "false"), CASES, ids=[f"{c[0][0]}: {c[2][0]}" for c in CASES])
def test_a_rule_proves_a_true_goal_and_refuses_a_near_miss(step, true, false):
    assert_tells_apart(step, true, false)


def assert_tells_apart(step, true, false):
    proof = proof_by(goal_of(*true), *step)
    assert proof is not None
    assert proof_by(goal_of(*false), *step) is None
    with pytest.raises(Rejected):
        check_proof(goal_of(*false), proof)


def test_every_rule_about_numbers_has_a_case():
    assert {step[0] for step, _, _ in CASES} == {
        name for name, rule in rules.RULES.items() if rule.__module__ == rules.__name__
    }


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.slow
def test_z3_proves_nothing_that_fails_at_a_point(level):
    """The point is pinned, and each term is said to miss its value there: a false fact would prove that."""
    random, tried = Random(level), 0
    while tried < 60:
        terms, point, ar = [random_term(random, 2) for _ in range(3)], random_point(random), Exact(256)
        with ar.active():
            values = [evaluate(term, ar, point) for term in terms]
            if any(type(value) is Missing or not abs(value) < 1000 for value in values):
                continue
            floors = [int((arb(value) * 1000).mid().floor().unique_fmpz()) for value in values]
        given = [op("eq", sym(name), num(point[name])) for name in NAMES]
        for term, floor in zip(terms, floors, strict=True):
            given += [op("ge", term * 1000, num(floor - 1)), op("le", term * 1000, num(floor + 2))]
        assert not smt.decide(Goal(tuple(given), op("lt", ONE, ZERO)), level, False, 20_000)[0], (terms, point)
        tried += 1


@pytest.mark.parametrize(
    "fact",
    [
        ["lt", "", ["num", "0"], ["pow", "", ["num", "2"], ["num", "-1"]]],
        ["le", "", ["add", "named", ["num", "1"], ["num", "1"]], ["num", "0"]],
        ["add", "", ["num", "1"], ["num", "2"]],
    ],
    ids=["a negative literal", "a named sum", "a number as a condition"],
)
def test_a_term_that_no_claim_can_hold_proves_nothing(fact):
    for first in (SIGNS, Z3):
        for second in (SIGNS, Z3, node("boxes", [[""]], [])):
            with pytest.raises(Rejected):
                check_certificate(
                    statement_of("1 < 0"), certificate(None, [["have", [{"term": fact}], [first, second]]])
                )


def test_a_subdivision_with_any_box_removed_is_rejected():
    goal = goal_of(r"e^x \ge 2.7 x", r"0 \le x \le 3")
    cuts, _ = subdivide(goal, 1000)
    check_proof(goal, node("boxes", [cuts], []))
    assert len(cuts) > 6
    for position in range(len(cuts)):
        with pytest.raises(Rejected):
            check_proof(goal, node("boxes", [cuts[:position] + cuts[position + 1 :]], []))
    for altered in ([""], [*cuts, ""], ["x -1", *cuts]):
        with pytest.raises(Rejected):
            check_proof(goal, node("boxes", [altered], []))
    with pytest.raises(Rejected):
        check_proof(goal_of(r"e^x \ge 2.72 x", r"0 \le x \le 3"), node("boxes", [cuts], []))


def certified(statement):
    data = attempt(Claim("c", shows=statement).tasks[""], Budget())["proof"]["certificate"]
    assert check_certificate(statement, data) == Trusted()
    return data


def test_a_certificate_with_a_step_altered_is_rejected():
    statement = statement_of(r"\log(1+x) \ge x - \frac{x^2}{2}", r"x \ge 0")
    data = certified(statement)
    assert data["proofs"][-1][2]
    for alter in (
        lambda proofs: proofs.pop(0),
        lambda proofs: proofs[-1][2].pop(),
        lambda proofs: proofs.__setitem__(-1, SIGNS),
        lambda proofs: proofs[-1].__setitem__(0, "trust me"),
        lambda proofs: proofs[-1].__setitem__(1, ["x"] * 9),
    ):
        altered = copy.deepcopy(data)
        alter(altered["proofs"])
        with pytest.raises(Rejected):
            check_certificate(statement, altered)
    with pytest.raises(Rejected):
        check_certificate(statement_of(r"\log(1+x) \ge x - \frac{x^2}{3}", r"x \ge 0"), data)


def test_a_proof_shows_that_both_sides_are_defined():
    data = certified(statement_of(r"\sqrt{x} \ge 0", r"x \ge 0"))
    with pytest.raises(Rejected):
        check_certificate(statement_of(r"\sqrt{x} \ge 0", r"x \ge -1"), data)


def hidden_faults():
    a, b = reals("a b")
    v, w, pair = Vector("v"), Vector("w"), stack(a, b)
    return {
        "an unused branch": Claim("c", given=[Or(norm(v / a + w) <= 1, Eq(a, 0))], shows=a**2 > 0),
        "a shadowed index": latex_claim("c", r"\sum_{k=1}^{3} k = 3k", where=["k = 1"]),
        "a vector of numbers": Claim(
            "c", given=[total(Abs(pair)) > total(pair), total(Abs(pair)) > total(-pair)], shows=a > 100
        ),
    }


@pytest.mark.parametrize("fault", ["an unused branch", "a shadowed index", "a vector of numbers"])
def test_a_false_claim_that_hides_its_fault_is_not_proved(fault):
    claim = hidden_faults()[fault]
    assert claim.problem or "proof" not in attempt(claim.tasks[""], Budget(proving=0.05), guided=False)


def test_a_proof_for_quadratics_does_not_cover_the_class():
    f, v, w = Function(convex=True), Vector("v"), Vector("w")
    # The trapezoid rule is exact for quadratics alone.
    task = Claim("c", shows=Eq(2 * f(v) - 2 * f(w), dot(f.grad(v) + f.grad(w), v - w))).tasks[""]
    found = attempt(task, Budget())
    assert set(found) == {"partial"} and found["partial"]["scope"] == "for quadratics"
    check_certificate(restricted(task.statement, "for quadratics"), found["partial"]["certificate"])
    with pytest.raises(Rejected):
        check_certificate(task.statement, found["partial"]["certificate"])


def test_a_proof_for_small_integers_does_not_cover_the_rest():
    statement = statement_of(r"n^2 \le 100", r"n \ge 0")
    partial = attempt(Claim("c", shows=statement).tasks[""], Budget(proving=0.1))["partial"]
    check_certificate(restricted(statement, partial["scope"]), partial["certificate"])
    with pytest.raises(Rejected):
        check_certificate(statement, partial["certificate"])
    with pytest.raises(Rejected, match="not a scope"):
        restricted(statement, "for n ≤ 1000")


def test_no_scope_is_offered_that_the_hypotheses_rule_out():
    assert not restrictions(statement_of(r"n^2 \le 100", r"n \ge 11"))
