"""A printed proof is read back as text, and each of its identities is computed on a function of the class."""

import re
from pathlib import Path

import numpy as np
import pytest

from verify import Budget, latex_claim
from verify.cli import main
from verify.exact.instances import from_json
from verify.kernel.witness import Judge
from verify.prove.methods.search import MethodProver
from verify.readers.files import load
from verify.report.arguments import as_latex, paragraphs

pytestmark = pytest.mark.slow

METHODS = Path(__file__).parent / "cases" / "methods.toml"
BOWL = {"mirrors": [], "knots": [], "curvatures": [["1/3", "5/7"]], "slope": ["0", "0"], "level": "1"}
VALUES = {"dim": 2, "f": BOWL, "L": 1, "mu": "1/4", "gamma": "2/3", "k": 3, "x_0": ["2", "-3"], "x_star": ["0", "0"]}


def written(name):
    (claim,) = load([METHODS]).only([name]).claims
    statement = claim.tasks[""].statement
    certificate = MethodProver(statement, Budget().method_allowance).whole()
    return paragraphs({"claim": statement.to_json(), "proof": {"certificate": certificate}})


def sides_of(identity, rules, invariant, step):
    def written_out(use):
        return "(" + re.sub(r"(?<![a-zA-Z\\])k(?![a-zA-Z])", f"({use[1]})", invariant) + ")"

    shows = re.sub(r"V_\{([^{}]*)\}", written_out, identity).replace(r"\left[", "(").replace(r"\right]", ")")
    given = [
        r"$f$ is $\mu$-strongly convex and $L$-smooth",
        "$x^*$ minimizes $f$",
        r"x_0 \in \mathbb{R}^{\mathrm{dim}}",
    ]
    claim = latex_claim("c", shows, given=given, where=[*step, *rules], integers=["k"], reals=[r"\gamma", "L"])
    assert not claim.problem
    statement = claim.tasks[""].statement
    (judgement,) = Judge(statement)(from_json(statement, {name: VALUES[name] for name in statement.variables}))
    return [float(judgement.left), float(judgement.right)]


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("gd", [r"x_{k+1} = x_k - \gamma \nabla f(x_k)"]),
        ("gradient-domination", [r"x_{k+1} = x_k - \frac1L \nabla f(x_k)"]),
    ],
)
def test_each_printed_identity_is_true_and_an_altered_one_is_not(name, step):
    formulas = [" ".join(rows).removesuffix(".").removesuffix(r" \ge 0") for _, rows in written(name) if rows]
    *rules, invariant, start, middle, end = formulas
    for identity in (start, middle, end):
        left, right = sides_of(identity, rules, invariant.partition(" = ")[2], step)
        assert left == pytest.approx(right, abs=1e-12)
    altered = middle.replace("Q_{1}", r"\cdot 2 Q_{1}", 1)
    assert not np.isclose(*sides_of(altered, rules, invariant.partition(" = ")[2], step))


@pytest.mark.parametrize("name", ["fista", "sgd-strongly-convex", "gradient-flow", "online-gradient", "gd-potential-1"])
def test_a_proof_is_short_and_has_only_the_claims_own_symbols(name):
    text = as_latex(written(name))
    assert len(text) < 4000 and "#" not in text
    assert text.count("{") == text.count("}") and text.count(r"\left") == text.count(r"\right")


def test_the_terminal_and_both_pages_show_the_proof(tmp_path, capsys):
    assert main(["check", str(METHODS), "--only", "halpern", "--effort", "quick"]) == 0
    assert r"\begin{proof}" in capsys.readouterr().out
    assert main(["report", str(METHODS), "--only", "halpern", "--effort", "quick", "--out", str(tmp_path)]) == 0
    assert "```latex\n\\begin{proof}" in (tmp_path / "report.md").read_text()
    page = (tmp_path / "report.html").read_text()
    assert "<summary>The proof</summary>" in page and 'class="unset"' not in page
