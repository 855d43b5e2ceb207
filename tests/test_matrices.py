"""Claims about matrices: instances that meet the hypotheses, small witnesses, proofs and repairs."""

import json
from functools import cache
from pathlib import Path
from random import Random

import pytest
from flint import fmpq

from verify import Budget, check, latex_claim
from verify.exact.algebra import Rejected
from verify.kernel.certificate import check_certificate
from verify.logic.matrices import compared
from verify.logic.typing import from_json
from verify.notation.arrays import written
from verify.readers.files import load
from verify.replay.claims import replay
from verify.replay.edits import recheck_edit
from verify.replay.outcome import Replayed
from verify.run.proving import attempt
from verify.search import exact_points
from verify.search.ledger import Ledger
from verify.search.space import Space, layouts
from verify.typos.edits import edits_of
from verify.typos.matrix_slips import entrywise_count, opened
from verify.typos.repairs import diagnose

ROOT = Path(__file__).parent.parent
CASES, TEXTBOOK = ROOT / "tests" / "cases" / "matrices.toml", ROOT / "benchmarks" / "textbook_matrices.toml"
DECLARED = [r"A, B \in \mathbb{R}^{n \times n}", r"X \in \mathbb{R}^{n \times d}", r"x, y \in \mathbb{R}^n"]
TR = r"\operatorname{tr}"


@cache
def claims(path):
    return {claim.id: claim for claim in load([path]).claims}


def claim_of(shows, *given):
    claim = latex_claim("c", shows, given=[*DECLARED, *given])
    assert not claim.problem, claim.problem
    return claim


def statement_of(claim):
    return claim.tasks[""].statement


@pytest.mark.parametrize(
    "given",
    [
        [r"A \succeq B \succ 0"], [r"\mu I \preceq A \preceq L I", r"0 < \mu \le L"],
        [r"B \succ 0", r"B / 2 \preceq A \preceq 2B"], [r"A \succeq B", r"A \succeq 0"],
        ["$A$ is symmetric", r"\|A\|_2 \le 1/100"], [r"\|A - B\|_F \le 1/100"], [r"A \succeq 0", rf"{TR}(A) = 1"],
        [r"A \succ 0", r"x^\top A^{-1} x \le 1/1000"], [r"A^\top A = I"], ["A^2 = A"], ["A^2 = A", "$A$ is symmetric"],
        ["A^2 = I"], ["A^2 = 0"], [r"A^\top = -A"], [r"A^\top A = A A^\top"], ["AB = BA"], ["Ax = y"],
        ["Ax = 2x", "$A$ is symmetric"], [rf"{TR}(A) = 0"], [r"X^\top X \succeq \mu I"],
    ],
    ids=", ".join,
)  # fmt: skip
def test_most_instances_are_built_to_meet_the_hypotheses(given):
    statement, statuses = statement_of(claim_of(r"\|A\|_F \ge 0", *given)), []
    for layout in layouts(statement, 16, seed=0)[1:]:
        space = Space(statement, layout)
        found = Ledger(statement, 1e7).assess(space, exact_points.corners(space, 8, Random(0)))
        statuses += [finding.judgement.status for finding in found.values()]
    assert len(statuses) > 100
    assert statuses.count("holds") > 0.6 * len(statuses)


@pytest.mark.parametrize(
    ("shows", "given", "text"),
    [
        (r"\|A\|_F \le \|A\|_2", [r"A \succeq 0"], "n = 2, A = I"),
        (r"\|A\|_F \le 5 \|A\|_2", [], "n = 26, A = I"),
        (rf"{TR}(A) \le 40 \lambda_{{\max}}(A)", [r"A \succeq 0"], "n = 41, A = I"),
        (r"\log\det(I + A) \le 20", [r"0 \preceq A \preceq I"], "n = 29, A = I"),
    ],
)
@pytest.mark.slow
def test_a_witness_has_the_least_size(shows, given, text):
    result = check(claim_of(shows, *given))
    assert result["witness"]["text"] == [text]
    assert replay(json.loads(json.dumps(result))) == Replayed(["witness"])


def test_a_size_that_the_claim_excludes_is_no_witness():
    assert check(claim_of(r"\|A\|_F \le 5 \|A\|_2", r"n \le 25"), Budget(proving=0))["verdict"] == "survived"


def rows(size, entry):
    return [[fmpq(entry(i, j)) for j in range(size)] for i in range(size)]


@pytest.mark.parametrize(
    ("array", "text"),
    [
        ([[1, 1], [0, 1]], "[[1, 1], [0, 1]]"), ([[2, 0], [0, 0]], "diag(2, 0)"), ([[2, 0], [0, 2]], "2I"),
        ([[fmpq(-1, 2), 0], [0, fmpq(-1, 2)]], "-(1/2)I"), ([[0, 0], [0, 0]], "0"),
        ([[3]], "3"), ([[1], [0]], "[[1], [0]]"),
        ([1, 0], "(1, 0)"), ([2] + [1] * 20, "(2, 1, …, 1)"),
        (rows(9, lambda i, j: 2 - (i == j) + (i == j == 0)), "2·𝟏𝟏ᵀ - I + e₁e₁ᵀ"),
        (rows(9, lambda i, j: int(i <= j)), "I + U (U has ones above the diagonal)"),
    ],
)  # fmt: skip
def test_an_array_is_written_as_a_person_would(array, text):
    assert written(array) == text


def test_a_large_matrix_with_no_pattern_is_written_out():
    assert written(rows(7, lambda i, j: 7 * i + j)).startswith("[[0, 1, 2, 3, 4, 5, 6], [7, 8,")


@pytest.mark.parametrize("name", claims(CASES))
@pytest.mark.slow
def test_a_claim_is_proved_or_refuted_and_replays(name):
    claim = claims(CASES)[name]
    result = check(claim, Budget(searching=1 if claim.expect else 0.2))
    assert result["verdict"] == (claim.expect or "proved")
    assert replay(json.loads(json.dumps(result))) == Replayed(["witness" if claim.expect else "proof"])


@pytest.mark.parametrize("name", [name for name, claim in claims(CASES).items() if not claim.expect])
def test_a_proof_does_not_carry_over_to_the_false_neighbour(name):
    proof = attempt(claims(CASES)[name].tasks[""], Budget())["proof"]
    with pytest.raises(Rejected):
        check_certificate(statement_of(claims(CASES)[f"{name}-slip"]), proof["certificate"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "gaussian-divergence", "determinant-by-top", "woodbury", "weyl", "frobenius-triangle", "square-orthogonal",
        "trace-jensen", "best-step", "inverse-is-convex", "condition-number", "iterates-contract",
    ],
)  # fmt: skip
def test_each_tactic_proves_a_claim_and_not_its_false_neighbour(name):
    assert check(claims(TEXTBOOK)[name], Budget(searching=0.2))["verdict"] == "proved"
    assert "proof" not in attempt(claims(TEXTBOOK)[f"{name}-slip"].tasks[""], Budget(proving=0.3), guided=False)


@pytest.mark.slow
def test_the_norm_of_a_symmetric_matrix_is_bounded_by_two_orders():
    bound, positive = r"\|A - B\|_2 \le \max(\|A\|_2, \|B\|_2)", r"A \succeq 0"
    assert "proof" in attempt(claim_of(bound, positive, r"B \succeq 0").tasks[""], Budget())
    one_sided = claim_of(bound, positive, "$B$ is symmetric").tasks[""]
    assert "proof" not in attempt(one_sided, Budget(proving=0.4), guided=False)


@pytest.mark.parametrize("name", ["hat-matrix", "resolvent-identity"])
def test_an_edit_keeps_an_order_or_an_equation_between_matrices(name):
    edits = [edit for edit in edits_of(statement_of(claims(CASES)[name])) if edit.in_conclusion]
    assert {edit.kind for edit in edits} >= {"sign", "inverse"}
    assert all(compared(edit.term) and not entrywise_count(opened(edit.term)) for edit in edits)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shows", "given", "edit"),
    [
        (r"A^{-1} \succeq B^{-1}", [r"A \succeq B \succ 0"], "direction: B⁻¹ ⪯ A⁻¹ -> A⁻¹ ⪯ B⁻¹"),
        (r"(AB)^\top = A^\top B^\top", [], "order: Aᵀ Bᵀ -> Bᵀ Aᵀ"),
        (rf"\|A\|_F^2 = {TR}(A A)", [], "transpose: A A -> A Aᵀ"),
        (r"\|A\|_F \le \|A\|_2", [], "factor: ‖A‖_2 -> sqrt(n) ‖A‖_2"),
        (r"\|Ax\| \le \|x\|", ["A^2 = A"], "assume that A is symmetric"),
        (rf"{TR}(AB) \ge 0", [r"A \succeq 0", "$B$ is symmetric"], "add the hypothesis B ⪰ 0"),
    ],
)
def test_a_repair_is_found_and_replays(shows, given, edit):
    claim = claim_of(shows, *given)
    repairs = diagnose(statement_of(claim), check(claim)["witness"], Budget())["repairs"]
    assert edit in [repair["edit"] for repair in repairs]
    for repair in repairs:
        recheck_edit(statement_of(claim), from_json(repair["claim"]), repair)
