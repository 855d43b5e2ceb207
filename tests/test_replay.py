"""Replay rechecks a results file from its JSON alone, and refuses one that was altered."""

import copy
import json
import lzma
import re
import subprocess
import sys
from pathlib import Path

import pytest
from forgeries import MAY_CHANGE, forgeries

from verify import (
    Budget,
    Claim,
    Dimension,
    Link,
    Part,
    check,
    get_claim,
    identity,
    latex_claim,
    ones,
    reals,
    total,
    trace,
)
from verify.cli import main
from verify.replay.claims import replay
from verify.report.results_file import write_results
from verify.run.records import Run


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


@pytest.mark.slow
def test_records_recheck_with_no_search_loaded(stored):
    script = (
        "import json, sys; from verify.replay.claims import replay\n"
        "found = {name: vars(replay(record)) for name, record in json.load(sys.stdin).items()}\n"
        "loaded = [name for name in sys.modules if name.startswith(('verify.search', 'verify.prove'))]\n"
        "print(json.dumps([found, loaded]))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(stored), capture_output=True, text=True, check=True
    )
    found, searchers = json.loads(run.stdout)
    assert searchers == []
    for name, outcome in found.items():
        assert outcome["fault"] == ""
        assert ("proof" if name == "proved" else "witness") in outcome["done"]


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
    assert message in replay(altered(stored[name], path, value)).fault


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
    assert message in replay(altered(stored[name], path, value)).fault


def test_a_suspect_verdict_needs_its_witness(stored):
    assert replay(altered(altered(stored["scalar"], "witness", None), "verdict", "suspect")).fault


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Whole records, with repairs, slack, links, parts and simulations: of this release and of the first."""
    root, results = Path(__file__).parents[1], tmp_path_factory.mktemp("saved") / "results.json"
    assert main(["try", r"u^2 \le u", "--given", "u > 0", "--effort", "quick", "--json", str(results)]) == 1
    texts = [results.read_bytes()]
    texts += [
        lzma.decompress((root / f"tests/released/schema-1/{n}.json.xz").read_bytes()) for n in ("results", "typos")
    ]
    return {record["id"]: record for text in texts for record in json.loads(text)["claims"]}


def test_a_headline_cannot_stand_on_the_parts_of_another_claim(stored):
    honest = check(Claim("c", parts={"only": Part(reals("x") ** 2 >= 0)}), Budget("quick"))
    assert replay(honest).fault == ""
    forged = honest | {key: stored["scalar"][key] for key in ("claim", "statement")}
    assert "must repeat its worst part" in replay(forged).fault


@pytest.mark.slow
def test_the_proof_of_a_repair_does_not_stand_for_its_claim(saved):
    false = next(r for r in saved.values() if "parts" not in r and r.get("repairs") and "proof" in r["repairs"][0])
    repair = false["repairs"][0]
    passing = altered(false, "witness", None) | {"verdict": "proved", "passed": not false.get("expect")}
    assert "malformed" in replay(passing).fault
    assert replay(passing | {"proof": repair["proof"], "search": repair["search"]}).fault
    assert replay(passing | {"parts": [repair | {"name": "a"}], "part": "a"}).fault
    assert "has no repairs" in replay(passing | {k: repair[k] for k in ("claim", "statement", "proof", "search")}).fault
    assert "proof" not in replay(false).done


def test_a_repair_must_be_an_edit_of_its_own_claim(saved):
    first, *_, last = (r for r in saved.values() if r.get("repairs"))
    assert "no single edit of this claim" in replay(first | {"repairs": last["repairs"]}).fault


def test_a_link_must_name_a_rule_and_say_what_it_says():
    linked = check(Claim("c", shows=reals("x") ** 2 >= 0, link=Link(r"\text{it vanishes}", "limit")), Budget("quick"))
    assert replay(linked).fault == ""
    assert "unknown rule" in replay(altered(linked, "link.rule", "obvious")).fault
    assert "'says'" in replay(altered(linked, "link.says", "It is checked.")).fault
    assert "'checked'" in replay(altered(linked, "link.checked", True)).fault


def test_a_refutation_cannot_be_turned_into_a_pass(stored):
    assert "does not pass" in replay(stored["scalar"] | {"passed": True}).fault
    survived = altered(stored["scalar"], "witness", None) | {"verdict": "survived", "passed": True}
    assert "no instance is stored" in replay(survived).fault


@pytest.mark.slow
def test_no_word_can_be_changed_but_those_that_replay_names(saved, stored):
    false = next(r for r in saved.values() if r.get("repairs") and len(json.dumps(r)) < 9000)
    for record in (false, stored["undefined"], stored["proved"], stored["parts"], stored["function"]):
        accepted = [path for path, forged in forgeries(record) if not replay(forged).fault]
        assert [path for path in accepted if not MAY_CHANGE.search(path)] == []


def test_an_instance_that_takes_too_much_work_is_left_unchecked():
    record = check(latex_claim("c", r"\sum_{i=1}^n \sum_{j=1}^n \sin(ij) \le 0"), Budget("quick"))
    for n, limit in (("3000", "more work"), ("1000000000", "may have")):
        outcome = replay(altered(record, "witness.values.n", n), Budget("quick", searching=0.01))
        assert outcome.past_limit and limit in outcome.fault


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"verdict": "refuted"', '"verdict": "proved", "verdict": "refuted"', "'verdict' is repeated"),
        ('"seed": 0', '"seed": 0, "summary": "All proved"', "'summary' does not belong"),
        ('"id": "other"', '"id": "c"', "two claims have the id"),
    ],
)
@pytest.mark.slow
def test_a_file_that_shows_a_reader_something_else_is_refused(stored, tmp_path, capsys, old, new, message):
    path = tmp_path / "results.json"
    write_results(path, Run(copy.deepcopy([stored["scalar"], stored["proved"] | {"id": "other"}]), Budget()))
    assert main(["replay", str(path)]) == 0
    assert re.search(r"c: refuted, by its witness\n +shows  x² ≥ x", capsys.readouterr().out)
    path.write_text(path.read_text().replace(old, new))
    assert main(["replay", str(path)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("scalar", "witness.text.0", "x = 7", "'text' of the witness"),
        ("scalar", "witness.left", "0.2", "'left' of the witness"),
        ("scalar", "witness.completion", {"rules": {}}, "no hypothesis for a completion"),
        ("scalar", "claim.remark", "It is true.", "holds more or less"),
        ("proved", "search.tightest.left", "nan", "'left' of the tightest"),
        ("proved", "search.tightest.left", "1 +/- 1e10", "'left' of the tightest"),
    ],
)
def test_what_is_said_of_an_instance_is_rebuilt(stored, name, path, value, message):
    assert message in replay(altered(stored[name], path, value)).fault


def test_another_reading_must_be_of_the_same_conclusion(stored):
    other = {key: stored["undefined"][key] for key in ("verdict", "witness", "search", "statement", "claim")}
    assert "another conclusion" in replay(stored["scalar"] | {"verdict": "undefined", "other_reading": other}).fault


def test_a_huge_dimension_is_left_unchecked():
    record = check(Claim("c", shows=total(ones(Dimension("d"))) <= 2), Budget("quick"))
    assert replay(record).fault == "" and replay(altered(record, "witness.values.d", "1000000000")).past_limit


def test_a_large_identity_is_left_unchecked():
    record = check(Claim("c", shows=trace(identity(Dimension("d"))) <= 2), Budget("quick"))
    assert replay(record).fault == "" and replay(altered(record, "witness.values.d", "1001")).past_limit


def test_an_id_cannot_pass_for_a_line_of_ours(stored, tmp_path, capsys):
    forged = copy.deepcopy(stored["proved"]) | {"id": "a: proved\nok        b"}
    write_results(tmp_path / "results.json", Run([forged], Budget()))
    assert main(["replay", str(tmp_path / "results.json")]) == 0
    assert len(re.findall("^ok", capsys.readouterr().out, re.MULTILINE)) == 1
