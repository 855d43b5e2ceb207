"""Each rule about quantifiers, sequences, sums and vectors proves a true goal and refuses a near miss."""

import pytest

from verify import latex_claim
from verify.exact.algebra import Rejected
from verify.kernel import rules, structure
from verify.kernel.certificate import check_proof, node
from verify.kernel.obligations import obligations
from verify.logic.indices import canonical
from verify.logic.quantifiers import every
from verify.logic.statement import Recurrence, Statement
from verify.logic.terms import INFINITY, ONE, ZERO, Term, at, ge, gt, le, num, op, sym
from verify.logic.types import INTEGER, IllTyped, Type, array
from verify.prove.structure import StructureProver

i, n = sym("i", INTEGER), sym("n", INTEGER)
x, y = (sym(name, array(sym("dim", INTEGER))) for name in "xy")
ALL = r" \text{ for all } k \ge 1"
FALLING, HALVING = r"a_{k+1} \le a_k" + ALL, ["a_{k+1} = a_k/2", "a_1 = 1"]


def a(index):
    return at("a", num(index) if isinstance(index, int) else index, Type("sequence"))


def over(operation, body, last=n):
    return canonical(Term(operation, (ONE, last, body), "i"))


def goal_of(shows, *given, where=()):
    """A term in place of the conclusion keeps the first hypothesis's names in the claim."""
    claim = latex_claim(
        "c", shows if isinstance(shows, str) else r"a_n \ge a_1", given=[*given, r"n \ge 1"], where=where
    )
    assert not claim.problem, claim.problem
    goal = obligations(claim.tasks[""].statement)[-1]
    return goal if isinstance(shows, str) else goal.showing(shows)


def proof_by(goal, rule, *args):
    try:
        children = [StructureProver().prove(each, 3e5) for each in rules.apply(goal, rule, list(args))]
    except Rejected:
        return None
    if None in children:
        return None
    check_proof(goal, proof := node(rule, list(args), children))
    return proof


def each(relation, last=n):
    return every(i, ONE, last, relation)


SUM, LEAST = over("sum", a(i)), over("least", a(i))
S, M = r"\sum_{i=1}^n a_i", r"\min_{1 \le i \le n} a_i"
# The rule and its arguments, then a true goal and a false one.
CASES = [
    (["arbitrary"], (each(ge(a(i), 0)), "a_k > 0" + ALL), (each(ge(a(i - 1), 0)), "a_k > 0" + ALL)),
    (["invariant"], (each(le(a(i), a(1))), FALLING), (each(le(a(i), 0)), FALLING)),
    (["invariant"], (each(le(a(i), a(1)), INFINITY), FALLING), (each(ge(a(i), a(1)), INFINITY), FALLING)),
    (["ranges", ONE], (each(ge(a(i), 0)), "a_k > 0" + ALL), (each(ge(a(i), 0)), r"a_{k+1} > 0" + ALL)),
    (["instance", 0, n], (r"a_n \ge 0", "a_k > 0" + ALL), (r"a_n \ge 0", r"a_k > 0 \text{ for all } k \ge 2")),
    (
        ["instance", 0, n],
        (r"a_n \ge 0", r"a_k > 0 \text{ for } k = 1, \dots, n"),
        (r"a_n \ge 0", r"a_k > 0 \text{ for } k = 1, \dots, n - 1"),
    ),
    (
        ["instance", 0, n],
        (r"a_n \ge 0", r"a_k > 0" + ALL + r" \text{ with } k^2 \ge n"),
        (r"a_n \ge 0", r"a_k > 0" + ALL + r" \text{ with } k^2 > n"),
    ),
    (["peel", SUM, "last"], (S + r" \ge a_n", r"a_k \ge 0" + ALL), (S + " > a_n", r"a_k \ge 0" + ALL)),
    (["peel", SUM, "first"], (S + r" \ge a_1", r"a_k \ge 0" + ALL), (S + " > a_1", r"a_k \ge 0" + ALL)),
    (["peel", SUM, "one"], (S + " = a_1", r"n \le 1"), (S + " = a_1", r"n \le 2")),
    (
        ["peel", over("sum", a(i), n - 1), "none"],
        (r"\sum_{i=1}^{n-1} a_i = 0", r"n \le 1"),
        (r"\sum_{i=1}^{n-1} a_i = 0", r"n \le 2"),
    ),
    (["rewrite", 0], (r"\|x\| \le \|y\|", "x = y/2"), (r"\|x\| \le \|y\|", "x = 2y")),
    (["member", LEAST, n], (M + r" \le a_n",), (M + " < a_n",)),
    (["member", LEAST, num(2)], (M + r" \le a_2", r"n \ge 2"), (M + r" \le a_2",)),
    (["member", SUM, n], (S + r" \ge a_n", r"a_k \ge 0" + ALL), (S + r" \ge a_n", r"a_k \ge -1" + ALL)),
    (["attained", LEAST], (M + " > 0", "a_k > 0" + ALL), (M + " > 0", r"a_k \ge 0" + ALL)),
    (["termwise", False, ONE, SUM], (S + r" \ge 0", r"a_k \ge 0" + ALL), (S + r" \ge 0", r"a_{k+1} \ge 0" + ALL)),
    (["termwise", True, ONE, SUM], (S + " > 0", "a_k > 0" + ALL), (S + " > 0", r"a_k \ge 0" + ALL)),
    (
        ["telescope", over("sum", i**2), False, ONE, SUM],
        (S + r" \ge n^2 + 2n", r"a_k \ge 2k + 1" + ALL),
        (S + r" \ge n^2 + 2n", r"a_k \ge 2k" + ALL),
    ),
    (
        ["gram", x - y],
        (r"2\langle x, y \rangle \le \|x\|^2 + \|y\|^2",),
        (r"2\langle x, y \rangle < \|x\|^2 + \|y\|^2",),
    ),
    (["gram", x, y], (r"\langle x, y \rangle \le \|x\| \|y\|",), (r"\langle x, y \rangle \le \|x\|^2 \|y\|^2",)),
    (["triangle", x + y, x], (r"\|x + y\| \le \|x\| + \|y\|",), (r"\|x + y\| \le \|x\| - \|y\|",)),
    (["coordinates", op("norm1", x)], (r"\|x\|_1 \ge |x_1|",), (r"\|x\|_1 > |x_1|",)),
    (["abstract"], (r"\|x - y\| = \|y - x\|",), (r"\|x - y\| = \|y + x\|",)),
]
ABOUT_HALVING = [
    (["unfold", a(n + 1)], (r"2 a_{n+1} = a_n",), (r"2 a_{n+1} = a_{n+2}",)),
    (["unfold", a(1)], ("a_1 = 1",), ("a_1 = 1/2",)),
    (["unfold", a(n)], (r"a_n \le 1/2", r"n \ge 2"), (r"a_n \le 1/2",)),
    (["compute"], (r"a_{11} = 2^{-10}",), (r"a_{11} < 2^{-10}",)),
]


@pytest.mark.parametrize(
    ("step", "true", "false", "where"),
    [(*case, []) for case in CASES] + [(*case, HALVING) for case in ABOUT_HALVING],
    ids=[case[0][0] for case in CASES + ABOUT_HALVING],
)
def test_a_rule_proves_a_true_goal_and_refuses_a_near_miss(step, true, false, where):
    proof = proof_by(goal_of(*true, where=where), *step)
    assert proof is not None
    assert proof_by(goal_of(*false, where=where), *step) is None
    with pytest.raises((Rejected, IndexError)):
        check_proof(goal_of(*false, where=where), proof)


def test_every_rule_has_a_case():
    tested = {step[0] for step, _, _ in CASES + ABOUT_HALVING}
    assert tested == {name for name, rule in rules.RULES.items() if rule.__module__ == structure.__name__}


@pytest.mark.parametrize(
    "step",
    [["instance", 0, n / 2], ["instance", 0, x], ["instance", 1, n], ["monotone", n, ONE, True, False], ["gram", x, n]],
    ids=[
        "a fraction as an index",
        "a vector as an index",
        "no quantifier",
        "a rule about numbers",
        "a number as a vector",
    ],
)
def test_a_rule_refuses_what_it_is_not_about(step):
    with pytest.raises(Rejected):
        rules.apply(goal_of(r"a_n \ge \|x\|", "a_k > 0" + ALL), step[0], step[1:])


@pytest.mark.parametrize("ahead", [1, 2])
def test_a_recurrence_that_rests_on_itself_proves_nothing(ahead):
    def statement(ahead):
        return Statement({}, (), gt(a(1), 0), sequences={"a": Recurrence("i", 1, a(i + ahead) + 1, {0: ZERO})})

    assert obligations(statement(0))
    with pytest.raises(Rejected, match="rest on itself"):
        obligations(statement(ahead))


def test_a_step_must_have_a_value():
    def is_proved(step):
        statement = latex_claim("c", r"a_n^2 \ge 0", where=[step, "a_0 = 1"]).tasks[""].statement
        return all(StructureProver().prove(goal, 1e5) for goal in obligations(statement))

    assert is_proved(r"a_{k+1} = \frac{a_k}{k + 3}")
    assert not is_proved(r"a_{k+1} = \frac{a_k}{k - 3}")


@pytest.mark.parametrize(
    "build",
    [
        lambda: op("norm", n),
        lambda: op("dot", x, sym("z", array(n))),
        lambda: op("and", n),
        lambda: op("exp", le(n, ONE)),
        lambda: op("exp", n, n),
        lambda: n + sym("n"),
        lambda: sym("a", Type("sequence")),
        lambda: at("x", n, x.type),
        lambda: Term("sum", (ONE, n, sym("i")), "i"),
        lambda: Term("call", (x, x), "grad"),
        lambda: each(le(x, y)),
        lambda: INFINITY + 1,
    ],
)
def test_an_ill_typed_term_cannot_be_built(build):
    with pytest.raises(IllTyped):
        build()
