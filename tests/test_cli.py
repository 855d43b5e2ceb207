"""The `boundcheck` command, as scripts and people see it."""

import json
import os
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from verify.cli import main

CLAIMS = r"""
[[claim]]
id = 'true'
shows = 'x^2 + 1 \ge 2x'

[[claim]]
id = 'false'
where = ['c = 2\mu']
given = ['\mu > 0']
shows = 'c \le \mu^2'

[[claim]]
id = 'known-false'
shows = 'x < x^2'
expect = 'refuted'
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    Path("paper.toml").write_text(CLAIMS)


def results(name="out.json"):
    return {record["id"]: record for record in json.loads(Path(name).read_text())["claims"]}


@pytest.mark.slow
def test_check_writes_the_same_results_with_any_number_of_jobs_and_they_replay():
    for jobs in "12":
        assert main(["check", "paper.toml", "--effort", "quick", "--jobs", jobs, "--json", f"{jobs}.json"]) == 1
    assert Path("1.json").read_bytes() == Path("2.json").read_bytes()
    records = results("1.json")
    assert [record["passed"] for record in records.values()] == [True, False, True]
    witness = Fraction(records["false"]["witness"]["values"]["mu"])
    assert 0 < witness < 2
    mu = sympy.Symbol("mu")
    assert sympy.sympify(records["false"]["statement"]["sympy"]) == (2 * mu <= mu**2)
    assert main(["replay", "1.json"]) == 0
    assert sorted(os.listdir()) == ["1.json", "2.json", "paper.toml"]


def test_only_chooses_claims_and_an_expected_refutation_passes():
    assert main(["check", ".", "--only", "known-*", "--only", "true", "--jobs", "1", "--json", "out.json"]) == 0
    assert list(results()) == ["true", "known-false"]


def test_an_unreadable_claim_does_not_stop_the_others():
    Path("paper.toml").write_text(CLAIMS.replace("x < x^2", "1/2x < 1"))
    assert main(["check", ".", "--only", "known-*", "--only", "true", "--jobs", "1", "--json", "out.json"]) == 1
    assert [record["passed"] for record in results().values()] == [True, False]
    assert results()["known-false"]["verdict"] == "error"


def test_try_echoes_its_reading_and_takes_a_leading_minus(capsys):
    assert main(["try", "-n^2 <= -n", "--given", "-n<0", "--integer", "n", "--effort", "quick"]) == 0
    output = capsys.readouterr().out
    assert "-n² ≤ -n" in output and "n ∈ ℤ" in output


def test_a_claim_that_runs_out_of_time_is_undecided():
    assert main(["check", ".", "--only", "true", "--timeout", "0.001", "--json", "out.json"]) == 1
    assert results()["true"]["verdict"] == "undecided"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "missing.toml"], "no such file"),
        (["check", "paper.toml", "--only", "other"], "no id matches"),
        (["check", "paper.toml", "--json", "missing/out.json"], "cannot write"),
        (["check", "paper.toml", "--json", "paper.toml"], "source file"),
        (["replay", "paper.toml"], "not JSON"),
        (["replay", "missing.json"], "No such file"),
        (["try", "1/2x < 1"], "a/bc"),
    ],
)
def test_unusable_input_ends_with_status_2(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in "".join(capsys.readouterr())
    assert Path("paper.toml").read_text() == CLAIMS


@pytest.mark.parametrize("option", [["--jobs", "0"], ["--timeout", "nan"], ["--effort", "huge"]])
def test_a_bad_option_ends_with_status_2(option):
    with pytest.raises(SystemExit, match="2"):
        main(["check", "paper.toml", *option])


@pytest.mark.parametrize("command", ["list", "check"])
def test_a_users_text_is_shown_and_never_obeyed(command, capsys):
    Path("paper.toml").write_text('[[claim]]\nid = "[/red]:smile:\\u001b[2J"\nshows = "\\u001b[2J"')
    assert main([command, "paper.toml"]) == 1
    output = capsys.readouterr().out
    assert "[/red]:smile:\\x1b[2J" in output and "\x1b" not in output


@pytest.mark.slow
def test_an_interrupt_leaves_no_worker_and_keeps_the_old_results():
    Path("paper.toml").write_text("".join(CLAIMS.replace("id = '", f"id = '{n}") for n in range(100)))
    Path("out.json").write_text("old")
    command = [sys.executable, "-m", "verify", "check", "paper.toml", "--jobs", "1", "--json", "out.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as run:
        run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
        # Workers share these pipes, so the end of the output shows that all of them have gone.
        _, errors = run.communicate(timeout=60)
    assert (run.returncode, errors) == (130, b"boundcheck: interrupted\n")
    assert sorted(os.listdir()) == ["out.json", "paper.toml"]
    assert Path("out.json").read_text() == "old"
