"""A second run of a paper rechecks only what changed, and trusts nothing that others could have written."""

import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from made_units import made_units

from verify import paper_commands
from verify.cli import main
from verify.kernel import backstop
from verify.logic.terms import sym
from verify.logic.types import INTEGER, REAL
from verify.run import workers
from verify.run.budget import Budget
from verify.run.paper import cache, digests
from verify.run.paper.cache import Cache, could_come_with
from verify.run.paper.outcomes import as_json, outcomes
from verify.run.serving import Failure, Job

FILE = Path("outcomes", "outcomes.sqlite3")


class CountingPool:
    """Runs jobs here, and notes the argument of each."""

    def __init__(self):
        self.ran = []

    def run(self, jobs):
        for position, wrapped in enumerate(jobs):
            (job,) = wrapped.args
            self.ran += job.args
            yield position, Failure("undecided", "time ran out") if job.args == ("hang",) else as_json(job)


def ran(folder, *texts):
    pool, kept = CountingPool(), Cache(folder)
    found = dict(outcomes([Job("json:loads", (text,), 1) for text in texts], pool, kept))
    kept.close()
    assert all(text == "hang" or found[position] == json.loads(text) for position, text in enumerate(texts))
    return pool.ran


def test_only_new_jobs_are_run_and_equal_ones_once(tmp_path):
    assert ran(tmp_path, "1", "[2]", "1") == ["1", "[2]"]
    assert ran(tmp_path, "3", "[2]", "1") == ["3"]
    assert ran(None, "1") == ["1"]


def test_what_a_clock_or_a_failure_decided_is_not_kept(tmp_path, monkeypatch):
    unsure = ["hang", '{"parts": [{"cut_short": "z3"}]}']
    assert ran(tmp_path, "1", *unsure) == ["1", *unsure]
    assert ran(tmp_path, "1", *unsure) == unsure
    monkeypatch.setattr(backstop, "_firings", 0)
    assert as_json(Job("verify.kernel.backstop:note_firing", (), 1)) == ("null", False)


def test_a_digest_tells_apart_whatever_could_change_an_outcome(monkeypatch):
    def digest(*args, function="a:b"):
        return digests.job_digest(Job(function, args, 1))

    usual = digest(sym("n", REAL), Budget())
    others = [digest(sym("n", INTEGER), Budget()), digest(sym("n", REAL), Budget(seed=1))]
    others += [digest(sym("n", REAL), Budget(), function="a:c"), digest("n", Budget())]
    assert digest(sym("n", REAL), Budget()) == usual
    assert digest({1, 9}) == digest({9, 1})
    monkeypatch.setattr(digests, "checker_digest", lambda: "of other code")
    assert usual not in [*others, digest(sym("n", REAL), Budget())]


def test_a_corrupt_cache_costs_only_time(tmp_path):
    ran(tmp_path, "1", "2", "3")
    with closing(sqlite3.connect(tmp_path / FILE)) as database, database:
        database.execute("UPDATE outcomes SET outcome = (SELECT outcome FROM outcomes WHERE rowid = 3) WHERE rowid = 1")
        database.execute("UPDATE outcomes SET outcome = 'spoilt' WHERE rowid = 2")
    assert ran(tmp_path, "1", "2", "3") == ["1", "2"]
    (tmp_path / FILE).write_bytes(b"no database" * 100)
    assert ran(tmp_path, "1") == ["1"]
    assert ran(tmp_path, "1") == []


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX permissions")
def test_the_cache_is_private_and_one_that_others_can_write_is_not_read(tmp_path):
    ran(tmp_path, "1")
    assert [(tmp_path / path).stat().st_mode & 0o777 for path in (FILE, FILE.parent)] == [0o600, 0o700]
    (tmp_path / FILE.parent).chmod(0o777)
    assert ran(tmp_path, "1") == ["1"]


def test_the_least_recently_used_outcomes_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "LARGEST_CACHE", 1400)
    for text in ("1", "2", "3", "1", "4"):
        ran(tmp_path, text)
    assert ran(tmp_path, "1", "2", "4") == ["2"]


def test_runs_at_once_share_a_cache(tmp_path):
    shares = [[str(100 * run + number) for number in range(30)] for run in range(4)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda texts: ran(tmp_path, *texts), shares)) == shares
    assert ran(tmp_path, *(text for share in shares for text in share)) == []


def test_which_folders_could_come_with_a_paper(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for folder in (".git", "project/.git", "project/paper", "elsewhere"):
        (tmp_path / folder).mkdir(parents=True)
    paper = tmp_path / "project" / "paper"
    (paper / "link").symlink_to(tmp_path / "elsewhere")
    assert all(could_come_with(paper, folder) for folder in (paper / "a", paper.parent / "a", paper / "link" / "a"))
    assert not could_come_with(paper, tmp_path / ".cache")
    assert not could_come_with(tmp_path, tmp_path / ".cache")


@pytest.mark.slow
def test_the_command_starts_no_worker_for_what_it_has_checked(tmp_path, monkeypatch, capsys):
    def workers_started(folder, *options):
        monkeypatch.setenv("BOUNDCHECK_CACHE", str(tmp_path / folder))
        started.clear()
        assert main(["check", str(paper), *options]) == 0
        out, err = capsys.readouterr()
        assert "proved: it holds" in out
        return len(started), err

    paper, started, real = tmp_path / "paper" / "main.tex", [], workers._Worker.ask
    paper.parent.mkdir()
    paper.write_text(r"\documentclass{article}\begin{document}sound\end{document}")
    records = {"sound": {"verdict": "proved", "message": "it holds"}}
    monkeypatch.setattr(paper_commands, "units_of", lambda paper, _: made_units(paper, records))
    monkeypatch.setattr(workers._Worker, "ask", lambda *args: started.append(1) or real(*args))
    assert [workers_started("cache"), workers_started("cache")] == [(1, ""), (0, "")]
    assert workers_started("cache", "--no-cache") == (1, "")
    (tmp_path / "file").touch()
    assert "will not be quicker" in workers_started("file")[1]
    (tmp_path / "cache").rename(paper.parent / "shipped")
    count, err = workers_started("paper/shipped")
    assert count == 1
    assert "is not trusted" in err
