"""The `boundcheck` command, as scripts and people see it."""

import json
import os
import re
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from verify.cli import main
from verify.run import session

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


@pytest.fixture(autouse=True)
def interruptible():
    """A shell starts a background job with Ctrl-C ignored, and the command would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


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


@pytest.mark.parametrize("option", [["--jobs", "0"], ["--timeout", "nan"], ["--effort", "huge"], ["--seed", "-1"]])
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
def test_an_interrupt_leaves_no_worker_and_keeps_both_the_old_results_and_the_new():
    Path("paper.toml").write_text("".join(CLAIMS.replace("id = '", f"id = '{n}") for n in range(100)))
    main(["check", "paper.toml", "--only", "0true", "--json", "out.json"])
    complete = Path("out.json").read_bytes()
    command = [sys.executable, "-m", "verify", "check", "paper.toml", "--jobs", "1", "--json", "out.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as run:
        run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
        # Workers share these pipes, so the end of the output shows that all of them have gone.
        _, errors = run.communicate(timeout=60)
    assert run.returncode == 130
    assert re.fullmatch(
        rb"boundcheck: kept \d+ of 300 verdicts in out.partial.json.*\nboundcheck: interrupted\n", errors
    )
    assert sorted(os.listdir()) == ["out.json", "out.partial.json", "paper.toml"]
    assert Path("out.json").read_bytes() == complete
    kept = json.loads(Path("out.partial.json").read_text())
    assert kept["partial"] is True and len(kept["claims"]) + len(kept["unfinished"]) == 300
    assert results("out.partial.json")["0true"]["verdict"] == "proved"
    assert main(["replay", "out.partial.json"]) == 0


def command(*arguments, **streams):
    return subprocess.Popen([sys.executable, "-m", "verify", *arguments], stderr=subprocess.PIPE, text=True, **streams)


@pytest.mark.slow
def test_a_verdict_that_waits_for_an_earlier_one_is_kept_too(monkeypatch):
    real = session.as_finished

    def second_then_interrupt(claims, budget, pool):
        yield 1, next(real(claims[1:2], budget, pool))[1]
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(session, "as_finished", second_then_interrupt)
    assert main(["check", "paper.toml", "--json", "out.json"]) == 130
    assert json.loads(Path("out.json").read_text())["unfinished"] == ["true", "known-false"]
    assert main(["report", "paper.toml", "--out", "out"]) == 130
    assert os.listdir("out") == ["results.partial.json"]
    assert list(results()) == list(results("out/results.partial.json")) == ["false"]


@pytest.mark.parametrize("module", ["lark", "verify.logic.terms", "rich", "verify.cli"])
def test_an_interrupt_during_start_up_gives_one_line(module):
    script = (
        "import signal, sys\n"
        f"sys.addaudithook(lambda e, a: e == 'import' and a[0] == {module!r} and signal.raise_signal(signal.SIGINT))\n"
        "from boundcheck_entry.command import main\n"
        "sys.exit(main())"
    )
    run = subprocess.run([sys.executable, "-c", script, "check", "paper.toml"], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (130, "", "boundcheck: interrupted\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no device that is always full")
@pytest.mark.slow
def test_a_full_disk_is_named_and_loses_no_verdict(capsys):
    assert main(["try", "1 < 2", "--json", "/dev/full"]) == 2
    assert "/dev/full: cannot write it: No space left" in capsys.readouterr().err
    with open("/dev/full", "w") as full, command("try", "1 < 2", "--json", "out.json", stdout=full) as run:
        assert run.communicate()[1].endswith("boundcheck: cannot write the output: No space left on device\n")
    assert (run.returncode, list(results())) == (2, ["formula"])


@pytest.mark.slow
def test_results_sent_to_standard_output_do_not_replace_the_file_behind_it():
    Path("log").write_text("earlier\n")
    with open("log", "a") as log, command("try", "1 < 2", "--json", "/dev/stdout", stdout=log) as run:
        assert run.communicate()[1] == ""
    assert re.match(r'earlier\nproved.*"schema": 1', Path("log").read_text(), re.DOTALL)


def test_a_folder_with_something_skipped_is_not_said_to_pass_in_all(capsys):
    Path("paper.toml").write_text("[[claim]]\nid = 'true'\nshows = '1 < 2'")
    Path("more.toml.txt").write_text(CLAIMS)
    assert main(["check", "."]) == 0
    output, errors = capsys.readouterr()
    assert "more.toml.txt: skipped" in errors and "Not everything was read" in output and "All passed" not in output


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ([r"\sum_{i=1}^{10^9} \sin(i)/i \le 3"], "4,000,000 terms"),
        ([r"\sum_{i=1}^{n} \sin(i)/i \le 3", "--given", r"n \ge 10^9"], "4,000,000 terms"),
        ([r"\max_{1 \le i \le 10^6} \sin i \le 1/2"], "index 100,000"),
        ([r"a_{200000} \le 1", "--where", "a_0 = 1", "--where", r"a_{k+1} = \cos(a_k)"], "index 100,000"),
        ([r"\|x\| \le \|x\|_1", "--given", r"x \in \mathbb{R}^d", "--given", "d > 1000"], "searched up to 20"),
        (["x < 1", "--given", "x^2 < -1"], "meets the hypotheses"),
    ],
)
@pytest.mark.slow
def test_an_undecided_claim_is_told_which_limit_it_met(arguments, limit, capsys):
    assert main(["try", *arguments, "--effort", "quick"]) == 1
    assert limit in capsys.readouterr().out
