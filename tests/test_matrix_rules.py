"""Each rule and fact about matrices gives a true goal, and refuses a near miss."""

import pytest

from verify import latex_claim
from verify.exact.algebra import Rejected
from verify.kernel import rules
from verify.kernel.certificate import check_proof, node
from verify.kernel.facts import FACTS
from verify.kernel.obligations import obligations
from verify.logic.matrices import identity
from verify.logic.terms import ONE, op, sym
from verify.logic.types import INTEGER, array
from verify.prove.matrices.numbers import SIDE_WORK, Finisher
from verify.prove.prover import Prover
from verify.prove.script import Script, prove_all
from verify.prove.structure import StructureProver

n, d = sym("n", INTEGER), sym("d", INTEGER)
A, B = (sym(name, array(n, n)) for name in "AB")
X, (x, y), I = sym("X", array(n, d)), (sym(name, array(n)) for name in "xy"), identity(n)
DECLARED = [r"A, B \in \mathbb{R}^{n \times n}", r"X \in \mathbb{R}^{n \times d}", r"x, y \in \mathbb{R}^n"]
SYMMETRIC, PSD, PD = "$A$ is symmetric", r"A \succeq 0", r"A \succ 0"
TOP, BOTTOM, TR = r"\lambda_{\max}", r"\lambda_{\min}", r"\operatorname{tr}"
CAUCHY, RAYLEIGH = "the Cauchy–Schwarz inequality", "Rayleigh's bounds"
PRODUCT = "the determinant is the product of the eigenvalues"


def goal_of(shows, *given):
    claim = latex_claim("c", shows, given=[*DECLARED, *given])
    assert not claim.problem, claim.problem
    return obligations(claim.tasks[""].statement)[-1]


def times(left, right):
    return op("matmul", left, right)


def is_proved(goal, *steps):
    """By these steps and then by arithmetic alone. Any tactic may prove their side conditions."""

    def side(goal):
        return StructureProver(guided=False).prove(goal, 3e5)

    def prove(goal, steps):
        if not steps:
            return Finisher(Prover(guided=False).prove, SIDE_WORK)(Script(goal, side, lambda work: None))
        rule, *args = [goal.shows.args[0] if arg is None else arg for arg in steps[0]]
        try:
            goals = rules.apply(goal, rule, args)
        except Rejected:
            return None
        proofs = prove_all(goals, lambda each: prove(each, steps[1:]) if each.shows is goal.shows else side(each))
        return None if proofs is None else node(rule, args, proofs)

    if (proof := prove(goal, steps)) is not None:
        check_proof(goal, proof)
    return proof is not None


def fact(*args):
    return ["fact", *args]


def gap(low, high):
    return fact(CAUCHY, x, x, high - low)


top, norm, least = op("lambda_max", A), op("spectral_norm", X), op("sigma_min", X)
gram = times(X, op("transpose", X))
HAT = r"X (X^\top X + I)^{-1} X^\top"
# The steps, then a true goal and a false one. None stands for the left side of the conclusion.
CASES = {
    "traces turn": ([], [rf"{TR}(A B A^\top) = {TR}(A^\top A B)"], [rf"{TR}(A B A^\top) = {TR}(A A^\top B)"]),
    "transposes": ([], [r"x^\top A y = y^\top A x", SYMMETRIC], [r"x^\top A y = y^\top A x"]),
    "equations rewrite": ([], [r"A B A = A^2 B", "AB = BA"], [r"A B A = A^2 B", r"A B = B^\top A"]),
    "an equation's transpose": (
        [],
        [r"x^\top A^\top A x = 4 \|x\|^2", "Ax = 2x"],
        [r"x^\top A A^\top x = 4 \|x\|^2", "Ax = 2x"],
    ),
    "one side of a rectangle": ([], [r"X X^\top X = X", r"X^\top X = I"], [r"X X^\top = I", r"X^\top X = I"]),
    "eigenvector": (
        [["eigenvector", None]],
        [r"2 I \preceq (2 + t^2) I + 0 A", SYMMETRIC],
        [r"2 I \preceq (2 - t^2) I + 0 A", SYMMETRIC],
    ),
    "singular vector": (
        [["eigenvector", None]],
        [r"\|X\|_2 \le 1", r"X^\top X = I"],
        [r"\|X\|_2 < 1", r"X^\top X = I"],
    ),
    "an eigenvalue needs symmetry": (
        [["eigenvector", None]],
        [rf"{TOP}(A) \le 0", "A = 0 B", SYMMETRIC],
        [rf"{TOP}(A) \le 0", "A^2 = 0"],
    ),
    "eigenvalue": (
        [["eigenvalue", None, A]],
        [r"A^2 \preceq A", r"0 \preceq A \preceq I"],
        [r"A^2 \preceq A", r"A \preceq I"],
    ),
    "one matrix only": (
        [["eigenvalue", None, A]],
        [r"A^2 \succeq 0", SYMMETRIC],
        [r"AB + BA \succeq 0", PSD, r"B \succeq 0"],
    ),
    "a square is no Gram matrix": (
        [["eigenvalue", None, A]],
        [r"\|A^\top A\|_2 \ge 1", r"A^\top A \succeq I"],
        [r"\|A^2\|_2 \ge 1", r"A^\top A + A A^\top \succeq 2 I"],
    ),
    "singular value": ([["eigenvalue", None, X]], [rf"{HAT} \prec I"], [rf"{HAT} \succ 0"]),
    "the other side may have a kernel": (
        [["eigenvalue", None, X]],
        [r"X^\top X \succeq I / 2", r"X^\top X \succeq I"],
        [r"X X^\top \succeq I / 2", r"X^\top X \succeq I"],
    ),
    "Cauchy–Schwarz": (
        [fact(CAUCHY, x, y, A)],
        [r"(x^\top A y)^2 \le (x^\top A x)(y^\top A y)", PSD],
        [r"(x^\top A y)^2 \le (x^\top A x)(y^\top A y)", SYMMETRIC],
    ),
    "two weights": (
        [fact(CAUCHY, I, I, A, B)],
        [rf"{TR}(AB) \ge 0", PSD, r"B \succeq 0"],
        [rf"{TR}(AB) \ge 0", PSD, "$B$ is symmetric"],
    ),
    "Rayleigh": (
        [fact(RAYLEIGH, top), gap(A, top * I)],
        [rf"x^\top A x \le {TOP}(A) \|x\|^2", SYMMETRIC],
        [rf"x^\top A x \le {TOP}(A) \|x\|^2"],
    ),
    "a norm": (
        [fact(RAYLEIGH, op("spectral_norm", op("transpose", X))), gap(gram, norm**2 * I)],
        [r"\|X^\top x\| \le \|X\|_2 \|x\|"],
        [r"\|X^\top x\| \le \|X\|_2^2 \|x\|"],
    ),
    "a wide matrix has a kernel": (
        [fact(RAYLEIGH, op("sigma_min", op("transpose", X))), gap(least**2 * I, gram)],
        [r"\|X^\top x\| \ge \sigma_{\min}(X) \|x\|", r"d \ge n"],
        [r"\|X^\top x\| \ge \sigma_{\min}(X) \|x\|"],
    ),
    "below the trace": (
        [fact("the trace is the sum of the eigenvalues", A), gap(A, op("trace", A) * I)],
        [rf"x^\top A x \le {TR}(A) \|x\|^2", PSD],
        [rf"x^\top A x \le {TR}(A) \|x\|^2", SYMMETRIC],
    ),
    "a determinant's sign": ([fact(PRODUCT, A)], [r"\det(A) \ge 0", PSD], [r"\det(A) > 0", PSD]),
    "a determinant's logarithm": ([fact(PRODUCT, A, ONE)], [r"\det(A) > 0", PD], [r"\det(A) > 0", PSD]),
    "determinants multiply": (
        [fact("determinants multiply", A, I + B)],
        [r"\det(A + AB) = \det(A) \det(I + B)"],
        [r"\det(A + B) = \det(A) \det(I + B)"],
    ),
    "no product of rectangles": (
        [fact("determinants multiply", X, op("transpose", X))],
        None,
        [r"\det(X X^\top) = \det(X^\top X)"],
    ),
    "Sylvester": (
        [fact("Sylvester's determinant identity", X, X)],
        [r"\det(I + X X^\top) = \det(I + X^\top X)"],
        [r"\det(2I + X X^\top) = \det(2I + X^\top X)"],
    ),
    "rank one": (
        [fact("Sylvester's determinant identity", x, y)],
        [r"\det(I + x y^\top) = 1 + x^\top y"],
        [r"\det(I + x y^\top) = 1 + x^\top x"],
    ),
    "no kernel": (
        [fact("a singular matrix has a kernel", A)],
        [r"\det(A) \ne 0", r"\sigma_{\min}(A) \ge 1"],
        [r"\det(A) \ne 0", r"\|A\|_2 \ge 1"],
    ),
    "cancelling": (
        [fact("an invertible matrix cancels", A, x, y)],
        [r"\|x\|^2 = x^\top y", "Ax = Ay", r"\det(A) \ne 0"],
        [r"\|x\|^2 = x^\top y", "Ax = Ay"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_step_gives_a_true_goal_and_refuses_a_near_miss(name):
    steps, true, false = CASES[name]
    assert true is None or is_proved(goal_of(*true), *steps)
    assert not is_proved(goal_of(*false), *steps)


@pytest.mark.parametrize("name", [name for name, (steps, true, _) in CASES.items() if steps and true])
def test_the_step_is_needed(name):
    assert not is_proved(goal_of(*CASES[name][1]))


def test_every_fact_about_matrices_has_a_case():
    tested = {step[1] for steps, _, _ in CASES.values() for step in steps if step[0] == "fact"}
    assert tested == {name for name, schema in FACTS.items() if schema.__module__.endswith(".matrices")}


def test_a_term_is_known_to_have_a_value_only_once_the_goal_keeps_that_in_mind():
    goal, inverse = goal_of(r"x^\top A^{-1} x \le 1"), op("inverse", A)
    (kept,) = rules.apply(goal, "defined", [])
    assert goal.domain(inverse)
    assert not kept.domain(inverse)
    assert kept.domain(op("inverse", A + I))
