"""Replay rechecks a results file from its JSON alone, and refuses one that was altered."""

import copy
import json
import subprocess
import sys

import pytest

from verify import Budget, Claim, Part, check, get_claim, latex_claim, reals
from verify.run.replay import replay


@pytest.fixture(scope="module")
def stored():
    x = reals("x")
    claims = {
        "scalar": latex_claim("c", r"x^2 \ge x", given=["x > 0"]),
        "undefined": latex_claim("c", r"\log x \le x"),
        "proved": latex_claim("c", r"\log(1+x) \le x", given=["x > -1"]),
        "parts": Claim("c", parts={"true": Part(x**2 >= 0), "false": Part(x**2 >= x)}),
        "function": get_claim("paths/theorem-2"),
        "data": get_claim("paths/theorem-9-margin"),
        "chance": get_claim("paths/theorem-6-least-squares"),
    }
    return json.loads(json.dumps({name: check(claim, Budget("quick")) for name, claim in claims.items()}))


def test_records_recheck_with_no_search_loaded(stored):
    script = (
        "import json, sys; from verify.run.replay import replay\n"
        "found = {name: replay(record) for name, record in json.load(sys.stdin).items()}\n"
        "loaded = [name for name in sys.modules if name.startswith(('verify.search', 'verify.prove'))]\n"
        "print(json.dumps([found, loaded]))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(stored), capture_output=True, text=True, check=True
    )
    found, searchers = json.loads(run.stdout)
    assert searchers == []
    for name, (done, fault) in found.items():
        assert fault == ""
        assert ("proof" if name == "proved" else "witness") in done


def altered(record, path, value):
    """A copy with one entry replaced, or removed if the value is None."""
    record = holder = copy.deepcopy(record)
    *outer, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in outer:
        holder = holder[key]
    if value is None:
        del holder[last]
    else:
        holder[last] = value
    return record


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("scalar", "witness.values.x", "1", "the claim holds"),
        ("scalar", "witness.values.x", "-1/2", "a hypothesis fails"),
        ("scalar", "verdict", "undefined", "the claim is refuted"),
        ("scalar", "verdict", "survived", "cannot be survived"),
        ("scalar", "verdict", "fine", "not a verdict"),
        ("scalar", "statement.latex", r"x^2 \ge 0", "printed statement"),
        ("scalar", "claim.given", [], "printed statement"),
        ("undefined", "witness.values.x", "2", "the claim holds"),
        ("undefined", "verdict", "refuted", "the claim is undefined"),
        ("proved", "proof.certificate.proofs", [], "0 proofs"),
        ("proved", "proof.lemmas", ["triangle"], "other lemmas"),
        ("proved", "proof.instance.values.x", "-2", "a hypothesis fails"),
        ("parts", "verdict", "proved", "worst part"),
        ("parts", "parts.1.witness.values.x", "2", "the claim holds"),
        ("function", "witness.values.f.curvatures.0.0", "-1", "a hypothesis fails"),
        ("data", "witness.values.Z.weights.0", "-1", "a hypothesis fails"),
        ("chance", "witness.values.p", "1", "the claim holds"),
    ],
)
def test_an_altered_record_is_rejected(stored, name, path, value, message):
    assert message in replay(altered(stored[name], path, value))[1]


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("scalar", "witness", None, "malformed"),
        ("scalar", "claim", None, "malformed"),
        ("scalar", "verdict", None, "malformed"),
        ("scalar", "witness.values.x", None, "exactly these variables"),
        ("scalar", "witness.values.x", 0.5, "not an integer or p/q"),
        ("scalar", "witness.values.x", "1/0", "not an integer or p/q"),
        ("scalar", "witness.values.x", "1e999999999", "not an integer or p/q"),
        ("scalar", "witness.values.x", ["1/2"], "shape"),
        ("scalar", "claim.shows", ["exec", "print(1)"], "no operator"),
        ("scalar", "claim.shows.1", "named", "not a term"),
        ("proved", "proof.certificate", [], "malformed"),
        ("proved", "proof.certificate.proofs.0", 7, "malformed"),
        ("function", "witness.values.f.knots", None, "must give exactly"),
    ],
)
def test_a_malformed_record_gets_a_message(stored, name, path, value, message):
    assert message in replay(altered(stored[name], path, value))[1]


def test_a_suspect_verdict_needs_its_witness(stored):
    assert replay(altered(altered(stored["scalar"], "witness", None), "verdict", "suspect"))[1]
