"""Fairness to authors: a witness shows what its note says, and a report says whose statement has which verdict."""

import json
import math
import re
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from verify import Claim, Dimension, Regression, Vector, catalogue, check, integers, norm, probability, reals
from verify.cli import main
from verify.replay.claims import replay
from verify.report import review, wording

CLAIMS = """
from verify import Claim, Part, Source, reals

x = reals("x")
paper, facts = Source("A paper"), Source("Facts", note="From textbooks.")
claims = [
    Claim("printed", source=paper("Lemma 1"), given=[x > 1], shows=x**2 > x, narrower="Only x > 1,\\nnot all x."),
    Claim("informal", source=paper("Slide 2"), origin="literal", shows=x**2 >= x, expect="refuted", note="A doubt."),
    Claim("own", source=paper("Slide 3"), origin="ours", shows=x**2 + 1 <= 2 * x, expect="refuted"),
    Claim(
        "mended", source=paper("Slide 3"), origin="ours", corrects="own",
        parts={"aside": Part(x**4 + 3 >= x), "turned": Part(x**2 + 1 >= 2 * x)},
    ),
    Claim("fact", source=facts, origin="quoted", shows=x**2 >= 0),
]
"""
NARROWER = "narrower than its source: Only x > 1, not all x."


@cache
def result(name):
    record = check(catalogue()[name])
    assert record["verdict"] == "refuted"
    return record


def numbers(value):
    if isinstance(value, dict):
        return {key: numbers(entry) for key, entry in value.items()}
    return np.array([numbers(entry) for entry in value]) if isinstance(value, list) else float(Fraction(value))


def witness(name):
    return numbers(result(name)["witness"]["values"])


def scale(values):
    return max(abs(values["X"]["spectrum"]))


PROPERTIES = {
    "paths/corollary-5": lambda v: np.any(v["theta_0"] != 0),
    "paths/theorem-6-least-squares": lambda v: v["n"] == v["p"] == 2,
    "paths/corollary-7-stopping": lambda v: v["p"] < 1000,
    "paths/theorem-9-margin": lambda v: (
        v["gamma"] == 1 / 2 and v["nu"] >= math.e and v["n"] <= math.e * v["nu"] / math.log(v["nu"])
    ),
    "paths/theorem-9-margin-unit": lambda v: v["gamma"] >= 1 and v["nu"] < math.e,
    "paths/theorem-9-margin-unit-late": lambda v: v["n"] > 10 * len(np.unique(v["Z"]["points"], axis=0)),
    "tour/tikhonov-stability-literal": lambda v: scale(v) > 1,
    "tour/gd-stability-literal": lambda v: v["eta"] * scale(v) > 1,
    "tour/homogeneous-max-margin-literal": lambda v: v["d"] > 1 and v["b"] @ v["v"] > np.linalg.norm(v["a"]),
    "tour/reparametrization-literal": lambda v: 0 < 2 * v["gamma"] * v["g"] < 1,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PROPERTIES)
def test_a_witness_has_the_property_that_its_note_names(name):
    assert PROPERTIES[name](witness(name))


@pytest.mark.slow
@pytest.mark.parametrize("method", ["tikhonov", "gd", "acceleration"])
def test_an_order_of_approximation_fails_by_a_long_source_vector(method):
    name = f"tour/{method}-approximation-literal"
    values = witness(name)
    assert len(values["X"]["left"]) == len(values["X"]["right"]) == 0  # so X is diagonal
    w = values["theta_star"] / values["X"]["spectrum"] ** 2
    assert np.linalg.norm(w) == pytest.approx(100 * np.linalg.norm(values["theta_star"]))
    assert "‖w‖ = 100‖θ" in result(name)["note"]
    assert scale(values) == values.get("eta", 1) == 1  # neither is to blame


@pytest.mark.slow
def test_theorem_2_fails_in_its_second_inequality():
    relation, chain = result("paths/theorem-2")["witness"]["relation"], result("paths/theorem-2")["statement"]["latex"]
    assert chain.endswith(relation) and chain != relation


@pytest.mark.slow
def test_the_late_failure_of_the_margin_is_at_a_negative_bound():
    assert float(result("paths/theorem-9-margin-unit-late")["witness"]["right"]) < 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["paths/theorem-6", "paths/corollary-7-path", "paths/corollary-7-stopping"])
def test_a_review_keeps_the_condition_on_the_sample_size(name):
    paragraph = review.paragraph(result(name), "")
    assert "and n is large enough." in paragraph
    assert "n ≥ c₁p log p" in paragraph
    assert "where r stands for ‖θ*‖" in paragraph
    assert "where r stands for ‖θ*‖" in wording.finding(result(name))


@pytest.mark.slow
def test_a_stand_in_is_explained_in_the_claims_own_names():
    r, n, p = reals("r"), integers("n"), Dimension("p")
    beta = Vector("beta", p)
    model = Regression("D", p, samples=n, noise=r, truth=beta)
    close = norm(model.least_squares - beta) ** 2 <= r**2 * p / n
    record = check(Claim("close", given=[r > 0, n >= p], shows=probability(close) >= 1 - 1 / p**2))
    (name,) = re.findall(r"where (\S+) stands for ‖β‖", review.paragraph(record, ""))
    assert name != "r"
    assert f"{name} = " in record["witness"]["text"][0]


@pytest.mark.slow
def test_the_incremental_step_is_not_called_false_as_printed():
    record = result("tour/incremental-step")
    paragraph = review.paragraph(record, "")
    assert record["origin"] == "ours"
    assert all(words in paragraph for words in ("does not print", "no inequality", "one sign", "transcription"))


@pytest.mark.parametrize(
    "name",
    ["paths/theorem-3", "tour/penalty-limit", "tour/dual-gd-error", "tour/primal-dual-gap", "tour/homogeneous-margin"],
)
def test_a_special_case_says_that_it_is_one(name):
    assert catalogue()[name].narrower


def test_a_claim_file_says_how_a_claim_is_narrower(tmp_path, capsys):
    table = "[[claim]]\nid = '{}'\nshows = 'x^2 \\ge 0'\nnarrower = {}\n"
    words = "'''Only\nsquares. ##[error]'''"
    (tmp_path / "claims.toml").write_text(table.format("words", words) + table.format("n", 3))
    assert main(["check", str(tmp_path / "claims.toml"), "--jobs", "1"]) != 0
    printed = capsys.readouterr().out
    assert re.search(r"^proved +words +\(narrower than its source: Only squares\.", printed, re.MULTILINE)
    assert "##[" not in printed
    assert "narrower must be given, as text" in printed


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fairness")
    (folder / "fair_claims.py").write_text(CLAIMS)
    assert main(["report", str(folder / "fair_claims.py"), "--out", str(folder / "out"), "--jobs", "1"]) == 0
    return {name: (folder / "out" / name).read_text() for name in ("report.md", "report.html", "results.json")}


@pytest.mark.slow
def test_both_pages_say_narrower_beside_the_verdict(report):
    markdown, html = (report[name].replace("&gt;", ">") for name in ("report.md", "report.html"))
    for page in (markdown, html):
        (line,) = (line for line in re.findall("<summary>(.*?)</summary>", page, re.DOTALL) if NARROWER in line)
        assert re.search("proved.*<b>printed</b>", line) and page.count("narrower than") == 1


@pytest.mark.slow
def test_replay_takes_narrower_as_the_authors_word(report):
    record, other, *_ = json.loads(report["results.json"])["claims"]
    assert "narrower" in record and "narrower" not in other
    assert not replay(record | {"narrower": "Any words."}).fault
    assert "must be text" in replay(record | {"narrower": ["x"]}).fault


@pytest.mark.slow
def test_the_summary_counts_by_source_and_by_origin(report):
    rows = [
        "| Source | Whose | Claims | proved | refuted |",
        "|---|---|---|---|---|",
        "| A paper | as printed | 1 | 1 | 0 |",
        "|  | our strict reading of an informal statement | 1 | 0 | 1 |",
        "|  | our statement | 2 | 1 | 1 |",
        "| Facts | quoted from other work | 1 | 1 | 0 |",
    ]
    assert "\n".join(rows) in report["report.md"]
    assert "<tr><td>our statement</td><td>2</td><td>1</td><td>1</td></tr>" in report["report.html"]


@pytest.mark.slow
def test_a_review_says_whose_statement_fails_and_offers_the_nearest_correction(report):
    informal, own = re.findall(r"^> (.*)", report["report.md"], re.MULTILINE)
    assert "False as printed" not in report["report.md"]
    assert "no erratum" in informal and "A doubt." in informal and "constant 1" not in informal
    assert own.startswith("Our own statement")
    assert own.endswith("A form that is proved is x² + 1 ≥ 2 x.")
    assert "part “turned”, proved" in report["report.md"]
