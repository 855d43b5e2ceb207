"""The pytest plugin, in a user's own project."""

import json
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

TRUE = "[[claim]]\nid = 'true'\nshows = 'x^2 + 1 \\ge 2x'\n"
FALSE = "[[claim]]\nid = 'false'\nshows = 'x < x^2'\n"


@pytest.fixture
def run(pytester, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    installed = entry_points(group="pytest11", name="boundcheck")
    plugin = [] if installed else ["-p", "boundcheck_entry.plugin"]
    return lambda *options: pytester.runpytest_subprocess(*plugin, "--boundcheck-effort=quick", *options)


def test_each_claim_is_a_test_and_a_closing_section_sums_up(pytester, run):
    expected = FALSE.replace("'false'", "'known'") + "expect = 'refuted'\n"
    mistaken = TRUE.replace("'true'", "'mistaken'") + "expect = 'refuted'\n"
    pytester.makefile(".toml", paper=TRUE + FALSE + expected + mistaken, settings="[tool]\nname = 'x'")
    result = run()
    result.assert_outcomes(passed=1, failed=2, xfailed=1)
    result.stdout.fnmatch_lines(
        ["*It fails at x = *", "*left side*right side*", "*= boundcheck =*", "refuted*false", "* mistaken"]
    )


def test_a_package_of_theorems_with_relative_imports_is_selected_by_keyword(pytester, run):
    base = "from verify import *\nx, y = reals('x y')\nfirst = Claim('first', shows=x**2 >= 1)"
    more = "from .base import *\nsecond = Claim('second', shows=norm(Vector('v', Dimension('p'))) > -1)"
    pytester.makepyfile(**{"theorems/__init__": "", "theorems/base": base, "theorems/more": more})
    run("-k", "second").assert_outcomes(passed=1, deselected=1)
    assert not (pytester.path / ".hypothesis").exists()


def test_the_report_of_a_distributed_run_keeps_the_order_of_the_claims(pytester, run):
    pytester.makefile(".toml", paper=FALSE + "expect = 'refuted'\n" + TRUE)
    run("-n", "2", "--boundcheck-report", "out").assert_outcomes(passed=1, xfailed=1)
    records = json.loads((pytester.path / "out" / "results.json").read_text())["claims"]
    assert [(record["id"], record["passed"]) for record in records] == [("false", True), ("true", True)]


def test_a_duplicate_id_and_a_broken_table_fail_alone(pytester, run):
    pytester.makefile(".toml", a=TRUE + TRUE, b=TRUE + "[[claim]]\nid = \n")
    result = run()
    result.assert_outcomes(passed=1, failed=3)
    for message in ("a.toml:5: *already used", "b.toml:2: *already used in *a.toml", "b.toml:5: *not valid TOML"):
        result.stdout.fnmatch_lines([f"*{message}*"])


def test_a_project_without_claims_imports_nothing_heavy(pytester, run):
    pytester.makepyfile(
        """
        import sys

        def test_light():
            assert "boundcheck_entry.plugin" in sys.modules
            assert not {"verify", "sympy", "numpy", "scipy", "flint", "z3", "lark", "mpmath"} & set(sys.modules)
        """
    )
    result = run()
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*= boundcheck =*")


THEIR_SCRIPT = "open('ran', 'w').close()\nraise SystemExit('a script of the project')"


def test_a_project_with_a_verify_of_its_own_is_left_alone(pytester, run):
    pytester.makepyfile(verify=THEIR_SCRIPT, test_plain="def test_plain(): assert 1 < 2")
    pytester.makepyfile(**{"theorems/prove": "from verify import signature\nsignature()"})
    run().assert_outcomes(passed=1)
    assert not (pytester.path / "ran").exists()


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_a_claim_beside_another_verify_fails_with_the_clash_named(pytester, run, options):
    pytester.makepyfile(verify=THEIR_SCRIPT, test_plain="def test_plain(): assert 1 < 2")
    pytester.makefile(".toml", paper=TRUE)
    result = run(*options)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*verify.py has taken that name*"])
    assert not (pytester.path / "ran").exists()


def test_a_test_gets_its_own_verify_even_after_a_claim_was_collected(pytester, run):
    pytester.makefile(".toml", **{"a/paper": TRUE})
    pytester.makepyfile(
        **{"z/verify": "ANSWER = 42", "z/test_it": "import verify\ndef test_it(): assert verify.ANSWER"}
    )
    result = run()
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["FAILED a/paper.toml::true*"])


def test_the_command_works_beside_another_verify(pytester, monkeypatch):
    pytester.makepyfile(verify=THEIR_SCRIPT)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    script = "import sys; from boundcheck_entry.command import main; sys.exit(main())"
    assert pytester.run(sys.executable, "-c", script, "try", "1 < 2").ret == 0
    assert not (pytester.path / "ran").exists()


@pytest.mark.parametrize(
    ("option", "message"),
    [("--boundcheck-report=paper.toml", "*paper.toml is not a folder*"), ("--boundcheck-seed=-1", "*seed must be*")],
)
def test_a_slip_in_an_option_is_named_before_the_work(pytester, run, option, message):
    pytester.makefile(".toml", paper=TRUE)
    result = run(option)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([message])


def test_an_interrupted_run_keeps_its_verdicts(pytester, run):
    pytester.makefile(".toml", a=TRUE, z=FALSE)
    pytester.makepyfile(test_stop="def test_stop(): raise KeyboardInterrupt")
    assert run("--boundcheck-report", "out").ret == pytest.ExitCode.INTERRUPTED
    (file,) = (pytester.path / "out").iterdir()
    kept = json.loads(file.read_text())
    assert ([record["id"] for record in kept["claims"]], kept["unfinished"]) == (["true"], ["false"])


def test_an_interrupt_while_the_report_is_drawn_keeps_the_verdicts(pytester, run):
    pytester.makefile(".toml", paper=TRUE)
    pytester.makeconftest(
        "from verify.report import pages\ndef stop(*_): raise KeyboardInterrupt\npages.report_of_files = stop"
    )
    assert run("--boundcheck-report", "out").ret == pytest.ExitCode.INTERRUPTED
    assert json.loads((pytester.path / "out" / "results.partial.json").read_text())["claims"][0]["id"] == "true"


def test_a_list_of_claims_is_collected_unless_it_is_the_data_of_tests(pytester, run):
    listed = "from verify import latex_claim\none = latex_claim('{}', 'x < x^2')\n"
    listed += "ALL = [one, latex_claim('more', '2 < 1')]\n"
    pytester.makepyfile(test_alone=listed.format("a"), test_data=listed.format("b") + "def test_it(): assert ALL")
    case = "import unittest\nclass Cases(unittest.TestCase):\n    def test_it(self): assert ALL"
    pytester.makepyfile(test_unit=listed.format("c") + case)
    result = run("--collect-only", "-q")
    names = ["test_alone.py::a", "test_alone.py::more", "test_data.py::b", "test_data.py::test_it"]
    names += ["test_unit.py::c", "test_unit.py::Cases::test_it"]
    assert [line for line in result.outlines if "::" in line] == names


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_what_was_not_read_is_in_the_summary_and_the_report(pytester, run, options):
    pytester.makefile(".toml", paper=TRUE, other="[[claim]]\nstatement = 'a = b'")
    pytester.makepyfile(bare="from verify import latex_claim\nlatex_claim('lost', '2 < 1')")
    result = run("--boundcheck-report", "out", *options)
    result.stdout.fnmatch_lines(
        ["bare.py: skipped*'lost'*", "other.toml: skipped*", "*Not everything was read*2 messages*"]
    )
    for name in ("report.md", "report.html", "results.json"):
        assert "other.toml: skipped" in (pytester.path / "out" / name).read_text()


def test_a_verify_of_the_project_may_have_claims_of_its_own(pytester, run):
    pytester.makepyfile(verify="class Claim: ...", insure="from verify import Claim\nClaim()")
    assert run().ret == pytest.ExitCode.NO_TESTS_COLLECTED
