"""`decide` checks each piece of evidence itself, whoever offers it."""

import copy
import re
from pathlib import Path

import pytest

import verify
import verify.run.proving
from verify import Budget, check, latex_claim
from verify.exact.algebra import Rejected
from verify.exact.instances import from_json
from verify.kernel.certificate import certificate, node
from verify.kernel.decide import Case, Decision, Evidence, decide, under_both
from verify.logic.terms import num, to_tree
from verify.prove.continuation import complete
from verify.run.runner import check_task

QUICK = Budget("quick", searching=0.3)
BY_SIGNS = certificate(None, [node("signs", [], [])])
ALL = r" \text{ for all } k \ge 0"


def statement_of(shows, *given, **keys):
    return latex_claim("c", shows, given=list(given), **keys).tasks[""].statement


def points(statement, values):
    return [from_json(statement, {"x": str(value)}) for value in values]


def test_a_witness_must_fail_the_claim_and_meet_the_hypotheses():
    statement = statement_of(r"x^2 \ge x", "x > 1/4")
    assert decide(statement, Evidence(witness=Case({"x": "1/2"}))).verdict == "refuted"
    for value, fault in (("1", "the claim holds"), ("1/5", "a hypothesis fails")):
        with pytest.raises(Rejected, match=fault):
            decide(statement, Evidence(witness=Case({"x": value})))


def test_a_proof_needs_a_sound_certificate_and_an_example():
    statement = statement_of(r"x^2 \ge 0", "x > 1")
    assert decide(statement, Evidence(certificate=BY_SIGNS, example=Case({"x": "2"}))).verdict == "proved"
    assert decide(statement, Evidence(certificate=BY_SIGNS)).verdict == "undecided"
    with pytest.raises(Rejected):
        decide(statement, Evidence(certificate=BY_SIGNS, example=Case({"x": "0"})))
    with pytest.raises(Rejected):
        decide(statement_of(r"x^2 \ge 2", "x > 1"), Evidence(certificate=BY_SIGNS, example=Case({"x": "2"})))


def test_a_prover_is_not_believed(monkeypatch):
    monkeypatch.setattr(verify.run.proving, "attempt", lambda *_, **__: {"proof": {"certificate": BY_SIGNS}})
    result = check_task(latex_claim("c", r"e^x \ge 1 + x").tasks[""], QUICK)
    assert result["verdict"] == "error" and "proof" not in result


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        (range(1, 101), "survived"),
        (range(1, 100), "undecided"),
        ([1] * 200, "undecided"),
        (range(-99, 99), "undecided"),
    ],
    ids=["enough", "too few", "one, repeated", "most outside"],
)
def test_survival_counts_distinct_instances_that_the_kernel_has_judged(values, verdict):
    statement = statement_of(r"x^2 \ge x", r"x \ge 1")
    assert decide(statement, Evidence(instances=points(statement, values))).verdict == verdict


def test_a_few_instances_are_enough_only_if_they_are_all_and_all_hold():
    for shows, verdict in ((r"x^2 \le 9", "survived"), (r"x^2 \le 8", "undecided")):
        statement = statement_of(shows, r"x \in \{1, \dots, 3\}")
        assert decide(statement, Evidence(instances=points(statement, [1]))).verdict == verdict


def test_an_instance_that_fails_never_counts_toward_survival():
    statement = statement_of(r"x \le 100")
    with pytest.raises(Rejected, match="violated"):
        decide(statement, Evidence(instances=points(statement, range(102))))


def table(*terms):
    return {"first": "0", "terms": list(map(str, terms))}


def test_a_witness_must_extend_to_every_index():
    statement = statement_of(r"a_1 \le 1", r"a_k \ge 0" + ALL, r"a_{k+1} \le a_k/2" + ALL)
    values = {"a": table(4, 2)}
    completion = complete(statement, from_json(statement, values), 1e6)
    assert decide(statement, Evidence(witness=Case(values, completion))).verdict == "refuted"
    staying = copy.deepcopy(completion) | {"rules": {"a": to_tree(num(2))}}
    for offered in (None, staying, completion | {"rules": {}}, completion | {"certificate": BY_SIGNS}):
        with pytest.raises(Rejected):
            decide(statement, Evidence(witness=Case(values, offered)))
    with pytest.raises(Rejected):
        decide(statement, Evidence(witness=Case({"a": table(4, 2, -1)}, completion)))


@pytest.mark.slow
def test_a_start_that_cannot_go_on_refutes_nothing():
    """Each step loses c, so only c ≤ 0 lasts for ever. Any finite table has room for a small c > 0."""
    given = [r"a_k \ge 0" + ALL, r"a_{k+1} \le a_k - c" + ALL]
    assert check(latex_claim("c", r"c \le 0", given=given), QUICK)["verdict"] == "undecided"
    assert check(latex_claim("c", "c < 0", given=given), QUICK)["verdict"] == "refuted"


@pytest.mark.slow
def test_hypotheses_that_no_endless_sequence_meets_prove_nothing():
    given = [r"a_k \ge 0" + ALL, r"a_{k+1} \le a_k - 1" + ALL]
    assert check(latex_claim("c", r"a_1 \le a_0", given=given), QUICK)["verdict"] == "undecided"


def test_a_witness_must_meet_a_hypothesis_at_every_point():
    """The hypothesis fails only on a sliver, unless c ≤ 0."""
    given = [r"(1000 x - 1234)^2 \ge c \text{ for all } x"]
    assert check(latex_claim("c", r"c \le 0", given=given), QUICK)["verdict"] != "refuted"
    assert check(latex_claim("c", r"c \le -1", given=given), QUICK)["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("first", "other", "verdict"),
    [
        ("proved", "undecided", "proved"),
        ("refuted", "refuted", "refuted"),
        ("refuted", "suspect", "suspect"),
        ("refuted", "proved", "error"),
        ("undefined", "undecided", "error"),
    ],
)
def test_a_failure_stands_only_under_both_readings(first, other, verdict):
    assert under_both(Decision(first), Decision(other), "It has two readings.").verdict == verdict


def test_only_the_kernel_makes_a_decision():
    files = [
        file for file in Path(verify.__file__).parent.rglob("*.py") if re.search(r"\bDecision\(", file.read_text())
    ]
    assert {file.parent.name for file in files} == {"kernel"}
