"""A crash or a hang costs one job, and no worker outlives its pool."""

import multiprocessing
import os

import pytest

from verify import Budget, latex_claim
from verify.run import session
from verify.run.session import in_order
from verify.run.workers import Failure, Job, Pool

SEVEN = Job("operator:add", (3, 4), 60)


def outcomes(*jobs, size=1):
    with Pool(size) as pool:
        return list(in_order(pool, list(jobs)))


def test_results_come_in_the_order_of_the_jobs():
    assert outcomes(Job("time:sleep", (0.5,), 60), SEVEN, Job("math:floor", (2.5,), 60), size=2) == [None, 7, 2]


def test_a_crash_costs_one_job():
    assert outcomes(Job("os:_exit", (3,), 60), SEVEN) == [
        Failure("error", "the checker crashed, with exit status 3", crashed=True),
        7,
    ]


def test_a_hang_costs_one_job():
    hung, after = outcomes(Job("time:sleep", (600,), 0.2), SEVEN)
    assert (hung.verdict, after) == ("undecided", 7)


def test_an_exception_is_reported_and_keeps_the_worker():
    process = Job("os:getpid", (), 60)
    before, failure, after = outcomes(process, Job("math:sqrt", (-1,), 60), process)
    assert failure.verdict == "error" and "ValueError" in failure.reason
    assert before == after != os.getpid()


def test_a_job_that_cannot_be_sent_costs_one_job():
    failure, after = outcomes(Job("builtins:id", (lambda: 0,), 60), SEVEN)
    assert (failure.verdict, after) == ("error", 7)


def test_an_abandoned_run_leaves_no_stale_result_and_no_worker():
    others = set(multiprocessing.active_children())
    with Pool(2) as pool:
        run = pool.run([SEVEN, Job("time:sleep", (600,), 600)])
        assert next(run) == (0, 7)
        run.close()
        assert list(pool.run([Job("operator:neg", (1,), 60)])) == [(0, -1)]
    assert set(multiprocessing.active_children()) <= others


@pytest.mark.slow
def test_a_claim_whose_worker_crashes_keeps_its_verdict_and_loses_only_its_proof():
    class Crashing:
        def run(self, jobs):
            return ((position, Failure("error", "it crashed", crashed=True)) for position in range(len(jobs)))

    claims = [latex_claim("square", r"x^2 + 1 \ge 2x")]
    with Pool(1) as pool:
        assert [record["verdict"] for record in session.verdicts(claims, Budget("quick"), pool)] == ["proved"]
    assert [record["verdict"] for record in session.verdicts(claims, Budget("quick"), Crashing())] == ["survived"]
