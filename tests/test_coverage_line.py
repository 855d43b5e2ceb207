"""Each `survived` says in one line how far the search went, and how near it came."""

import json
import re
from functools import cache

import pytest

from verify import Budget, check, latex_claim
from verify.cli import main
from verify.pytest_claims import _closing_lines
from verify.replay.claims import replay
from verify.report import coverage, wording
from verify.report.paper import wording as paper_wording

UNPROVED = Budget("quick", proving=0)


@cache
def survivor(shows, *given):
    result = check(latex_claim("c", shows, given=list(given)), UNPROVED)
    assert result["verdict"] == "survived"
    return result


def nearness(shows, *given):
    return coverage.line(survivor(shows, *given)).partition("; ")[2]


def test_it_gives_the_count_the_magnitudes_and_the_ratio():
    result = survivor(r"x \le 8", r"2 \le x \le 4")
    count = result["search"]["certified"]
    assert coverage.line(result) == (
        f"No violation in {count:,} instances, with magnitudes from 2 to 4; nearest ratio 0.5."
    )


@pytest.mark.slow
def test_it_gives_the_largest_index_and_dimension():
    assert "n up to 1,234;" in coverage.line(survivor(r"1/n \le 2", r"n \in \mathbb{N}", r"n \le 1234"))
    assert "dimension up to 3 " in coverage.line(survivor(r"\|x\| \le 2 \|x\|_1", r"x \in \mathbb{R}^d", r"d \le 3"))


@pytest.mark.parametrize("shows", [r"x^2 + 3 \ge 0", r"-x^2 - 4 \le -1", r"-1 \le x^2 + 2", r"x^2 + 4 \ne 1"])
def test_a_gap_stands_in_where_a_ratio_says_nothing(shows):
    assert nearness(shows) == "smallest gap 3."


def test_only_equality_prints_as_a_ratio_of_one():
    assert nearness(r"x \le 1.000001", r"0 \le x \le 1") == "nearest ratio 0.999999."
    assert nearness(r"x \le 1", r"0 \le x \le 1") == "nearest ratio 1."


def test_no_ratio_is_given_of_an_equation_or_of_alternatives():
    assert "equation" in nearness("(x + 1)^2 = x^2 + 2x + 1")
    assert not re.search(r"\d", nearness(r"x \le 1 \text{ or } x \ge 1/2"))


@pytest.mark.parametrize(
    ("stored", "shown"),
    [("1e+100", "1e100"), ("20000", "20,000"), ("2.5e+9", "2.5e9"), ("0.25", "0.25"), ("0.0001", "1e-4"), ("0", "0"),
     ("3.5e-597", "3.5e-597"), ("-1e+" + "9" * 30, "-1e" + "9" * 30)],
)  # fmt: skip
def test_numbers_are_compact(stored, shown):
    assert coverage.compact(stored) == shown


@pytest.mark.slow
def test_an_order_names_its_constant_and_a_step_that_no_search_was_made():
    assert re.match(r"It was searched with C = .*No violation in", coverage.line(survivor(r"\sin x \lesssim 1")))
    assert paper_wording.grounds({"verdict": "survived", "step": {}})[0].startswith("No search was made")
    assert paper_wording.grounds({"verdict": "proved", "step": {}}) == []


def test_it_is_said_once_in_each_view_and_of_no_other_verdict():
    result = survivor(r"x^2 + 3 \ge 0")
    edit = result | {"edit": "", "before": "", "after": ""}
    views = [wording.describe(result), wording.describe(result, False, False), wording.describe_edits([edit])]
    for lines in (*views, _closing_lines(result), paper_wording.details(result, with_evidence=False)):
        assert "\n".join(lines).count(coverage.line(result)) == 1
    assert coverage.line(result | {"verdict": "undecided"}) == ""


def test_it_replays_with_the_new_keys_and_without():
    result = json.loads(json.dumps(survivor(r"x^2 + 3 \ge 0")))
    assert not replay(result).fault
    del result["search"]["gap"], result["search"]["magnitudes"]
    assert not replay(result).fault
    assert coverage.line(result).startswith("No violation in")


@pytest.mark.slow
def test_the_terminal_and_both_pages_have_it(tmp_path, capsys):
    claims, out = tmp_path / "claims.toml", tmp_path / "report"
    # It holds because π is irrational, which no prover knows.
    claims.write_text("[[claim]]\nid = 'c'\nintegers = ['n']\nshows = '|\\sin(n^2 + 1)| > 0'\n")
    main(["report", str(claims), "--out", str(out), "--jobs", "1", "--effort", "quick"])
    for text in (capsys.readouterr().out, (out / "report.html").read_text(), (out / "report.md").read_text()):
        assert re.search(r"No violation in [\d,]+ instances, with n up to .*; smallest gap", text)
