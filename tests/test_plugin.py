"""The pytest plugin, in a user's own project."""

import json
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
    plugin = [] if installed else ["-p", "verify.pytest_plugin"]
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
            assert "verify.pytest_plugin" in sys.modules
            assert not {"sympy", "numpy", "scipy", "flint", "z3", "lark", "mpmath"} & set(sys.modules)
        """
    )
    result = run()
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*= boundcheck =*")
