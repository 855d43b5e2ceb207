"""`replay` rechecks the results of a paper, and refuses what could not have come from one."""

import json

import pytest

from verify import Budget, check, latex_claim
from verify.cli import main
from verify.replay.claims import replay

PLACE = {"kind": "statement", "location": {"file": "main.tex", "line": 3}}
UNREAD = {"unread": ["$x$ is tame"]}
UNCHECKED = {"id": "lem:a", "reason": "no inequality"} | PLACE


@pytest.fixture(scope="module")
def refuted():
    record = check(latex_claim("lem:square", r"x \le x^2"), Budget("quick"))
    return record | PLACE | {"message": "it fails", "mends": [{"edit": "e", "before": "a", "after": "b"}]}


def test_a_witness_refutes_only_if_nothing_is_unread(refuted):
    assert replay(refuted).fault == ""
    assert "cannot be refuted" in replay(refuted | UNREAD).fault
    assert replay(refuted | UNREAD | {"verdict": "suspect"}).fault == ""
    assert "is refuted" in replay(refuted | {"verdict": "suspect"}).fault
    harmless = refuted["witness"] | {"values": {"x": 2}}
    assert replay(refuted | UNREAD | {"verdict": "suspect", "witness": harmless}).fault


@pytest.mark.parametrize(
    "forged",
    [
        {"kind": "remark"},
        {"location": {"file": "main.tex", "line": "3"}},
        {"message": ["it fails"]},
        {"mends": [{"edit": "e", "before": "a", "after": "b", "verdict": "proved"}]},
        {"step": {}},
        {"verdict": "proved", "passed": True},
    ],
    ids=lambda forged: next(iter(forged)),
)
def test_a_malformed_record_is_rejected(refuted, forged):
    assert replay(refuted | forged).fault


@pytest.mark.parametrize(
    ("entry", "status"), [(UNCHECKED, 0), (UNCHECKED | {"verdict": "proved"}, 2), ({"id": "a"}, 2), ("text", 2)]
)
def test_what_is_unchecked_is_counted_and_can_hold_no_verdict(tmp_path, capsys, entry, status):
    (tmp_path / "out.json").write_text(json.dumps({"schema": 1, "claims": [], "unchecked": [entry]}))
    assert main(["replay", str(tmp_path / "out.json")]) == status
    assert ("left 1 statement and 0 steps unchecked" in capsys.readouterr().out) == (status == 0)
