"""With the search switched off, the prover fails on claims that are known to be false."""

import itertools
from pathlib import Path

import pytest

from benchmarks.near_misses import QUANTIFIED, blind_attempt, claims_in, is_false_proof, long_attempt, near_misses
from verify import Budget, catalogue, check, latex_claim
from verify.logic.task import Task

pytestmark = pytest.mark.slow

FALSE = ("refuted", "undefined", "suspect")


def proves(tasks):
    return all("proof" in blind_attempt(task) for task in tasks)


def test_no_near_miss_is_proved():
    misses = list(itertools.islice(near_misses(seed=1), 30))
    assert len(misses) == 30
    assert [miss.name for miss in misses if is_false_proof(blind_attempt(Task(miss.statement)), miss)] == []


@pytest.mark.parametrize("file", ["scalars.toml", "functions.toml", "sequences.toml"])
def test_no_false_case_is_proved(file):
    false = [claim for claim in claims_in(Path(__file__).parent / "cases" / file) if claim.expect in FALSE]
    assert false
    assert [claim.id for claim in false if proves(claim.tasks.values())] == []


def test_no_near_miss_about_sequences_is_proved():
    misses = list(itertools.islice(near_misses(seed=1, sources=QUANTIFIED), 12))
    assert [miss.name for miss in misses if is_false_proof(long_attempt(Task(miss.statement)), miss)] == []
    assert len(misses) == 12


def test_no_false_claim_of_the_catalogue_is_proved():
    false = [claim for claim in catalogue().values() if claim.expect in FALSE]
    assert len(false) > 10 and all(claim.tasks for claim in false)
    assert [claim.id for claim in false if proves(claim.tasks.values())] == []


def test_the_same_budget_does_prove_true_claims():
    true = [claim for claim in claims_in(Path(__file__).parent / "cases" / "scalars.toml") if not claim.expect]
    proved = (claim for claim in true if proves([Task(claim.tasks[""].statement)]))
    assert len(list(itertools.islice(proved, 5))) == 5


@pytest.mark.parametrize(
    ("shows", "sound", "unsound"),
    [
        ("f(x) < f(x) + 1", ["f is convex"], ["f is closed, proper and convex"]),
        ("c \\le 0", ["f is convex", r"f(x) + c \le f(x)"], ["f is closed and convex", r"f(x) + c \le f(x)"]),
    ],
)
def test_a_value_that_may_be_infinite_is_no_number(shows, sound, unsound):
    assert check(latex_claim("c", shows, given=sound), Budget("quick"))["verdict"] == "proved"
    assert check(latex_claim("c", shows, given=unsound), Budget("quick"))["verdict"] != "proved"


def test_a_part_of_an_index_must_have_a_value_though_it_cancels():
    def verdict(part):
        shows = rf"\sum_{{i=1}}^{{n + \lfloor {part} \rfloor - \lfloor {part} \rfloor}} a_i^2 \ge 0"
        return check(latex_claim("c", shows, given=[r"n \ge 0"]), Budget("quick"))["verdict"]

    assert verdict("x") == "proved"
    assert verdict("1/(x^2 - 2)") != "proved"
