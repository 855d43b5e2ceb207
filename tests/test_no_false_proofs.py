"""With the search switched off, the prover fails on claims that are known to be false."""

import itertools
from pathlib import Path

import pytest

from benchmarks.near_misses import QUANTIFIED, blind_attempt, claims_in, is_false_proof, long_attempt, near_misses
from verify import catalogue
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
