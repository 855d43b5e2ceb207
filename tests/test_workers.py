"""A crash or a hang costs one job, and no worker outlives its pool."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from verify import Budget, check, latex_claim
from verify.report import wording
from verify.run import session
from verify.run.serving import Failure, Job
from verify.run.workers import Pool, in_order

SEVEN = Job("operator:add", (3, 4), 60)
QUICK = Budget("quick")


def square():
    return latex_claim("square", r"x^2 + 1 \ge 2x")


def outcomes(*jobs, size=1):
    with Pool(size) as pool:
        return list(in_order(pool.run(jobs)))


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


def test_an_abandoned_run_leaves_no_stale_result():
    with Pool(2) as pool:
        run = pool.run([SEVEN, Job("time:sleep", (600,), 600)])
        assert next(run) == (0, 7)
        run.close()
        assert list(pool.run([Job("operator:neg", (1,), 60)])) == [(0, -1)]


def test_no_worker_outlives_its_pool():
    for process in outcomes(*[Job("os:getpid", (), 60)] * 2, size=2):
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)


def test_a_job_whose_worker_is_killed_once_is_run_again(tmp_path):
    mark = str(tmp_path / "killed")
    first_time = f"not os.path.exists({mark!r}) and (os.mkdir({mark!r}) or os.kill(os.getpid(), {signal.SIGKILL}))"
    assert outcomes(Job("builtins:eval", (f"(lambda os: ({first_time}) or 'done')(__import__('os'))",), 60)) == ["done"]
    assert os.path.exists(mark)


def test_a_job_that_prints_or_reads_garbles_nothing():
    printed, read, after = outcomes(Job("os:write", (1, b"noise"), 60), Job("os:read", (0, 9), 60), SEVEN)
    assert (printed, read, after) == (5, b"", 7)


class Crashing:
    def run(self, jobs):
        return ((position, Failure("error", "it crashed", crashed=True)) for position, _ in enumerate(jobs))


@pytest.mark.slow
def test_a_claim_that_keeps_crashing_loses_its_proof_and_says_so():
    claims = [square(), latex_claim("false", r"x^2 \ge x")]
    true, false = session.verdicts(claims, QUICK, Crashing())
    assert true["verdict"] == "survived" and "it crashed" in true["cut_short"]
    assert "cut short" in wording.headline(true) and "cut 1 check short" in wording.summary([true, false])
    assert false["verdict"] == "refuted" and "cut_short" not in false
    assert "cut_short" not in check(square(), QUICK)


def test_check_has_a_time_limit_and_works_again_afterwards():
    long = latex_claim("long", r"\sum_{i=1}^{3000} \sum_{j=1}^{3000} \sin(ij) \le 0")
    assert "time ran out" in check(long, Budget("deep", timeout=0.2))["reason"]
    assert check(square(), QUICK)["verdict"] == "proved"


def verdict_of_the_square(_):
    return check(square(), QUICK)["verdict"]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_check_works_from_threads_and_from_forked_workers():
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(verdict_of_the_square, range(3))) == ["proved"] * 3
    with multiprocessing.get_context("fork").Pool(2) as forks:
        assert forks.map(verdict_of_the_square, range(2)) == ["proved"] * 2
    assert verdict_of_the_square(0) == "proved"


SCRIPT = r"""
from hypothesis import configuration
from verify import Budget, check, latex_claim

print("started")
record = check(latex_claim("c", r"\|x + y\| \le \|x\| + \|y\|"), Budget("quick", proving=0))
print(record["search"]["hypothesis"] > 0, configuration.storage_directory().path)
"""


@pytest.mark.slow
def test_a_script_that_calls_check_runs_once_and_keeps_its_hypothesis_home(tmp_path):
    project, scratch = tmp_path / "project", tmp_path / "scratch"
    for folder in (project, scratch):
        folder.mkdir()
    (project / "script.py").write_text(SCRIPT)
    environment = os.environ | {"TMPDIR": str(scratch), "PYTHONPATH": str(Path(__file__).parents[1])}
    run = subprocess.run(
        [sys.executable, "-X", "dev", "script.py"], cwd=project, env=environment, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr) == (f"started\nTrue {project / '.hypothesis'}\n", "")
    assert (os.listdir(project), os.listdir(scratch)) == (["script.py"], [])
