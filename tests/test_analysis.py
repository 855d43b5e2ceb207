"""Limits, integrals, series, extrema and orders: each way of passing has a near miss that must not pass."""

import copy
import json
from pathlib import Path

import pytest

from verify import Budget, latex_claim
from verify.cli import main
from verify.exact.algebra import Rejected
from verify.kernel import rules
from verify.kernel.decide import Evidence, decide
from verify.kernel.facts import FACTS
from verify.kernel.obligations import obligations
from verify.kernel.orders import PARAMETER, OrderEvidence, decide_order, expansion_goals
from verify.logic.terms import ONE, ZERO, Term, num, op, sym, to_tree
from verify.prove.structure import StructureProver
from verify.readers.files import load
from verify.replay.claims import replay
from verify.report import wording
from verify.run.proving import attempt
from verify.run.results import claim_result
from verify.run.runner import check_task
from verify.typos.orders import diagnose_order

KNOWN = {claim.id: claim for claim in load([Path(__file__).parent / "cases" / "analysis.toml"]).claims}
BRIEF = Budget(searching=0.2)


def claim_of(shows, *given):
    claim = latex_claim("c", shows, given=list(given))
    assert not claim.problem, claim.problem
    return claim


def checked(claim, budget=BRIEF):
    return json.loads(json.dumps(claim_result(claim, {"": check_task(claim.tasks[""], budget)})))


@pytest.mark.slow
@pytest.mark.parametrize("name", KNOWN)
def test_a_known_claim_is_proved_or_refuted_and_replays(name):
    result = checked(KNOWN[name])
    assert result["verdict"] == (KNOWN[name].expect or "proved")
    assert replay(result).fault == ""


PAIRS = [
    (r"\sum_{k=1}^\infty k^{-p} \le \frac{p}{p - 1}", r"\sum_{k=1}^\infty k^{-p} \le \frac{1}{p - 1}", "p > 1"),
    (r"\sum_{k=0}^\infty q^k = \frac{1}{1 - q}", r"\sum_{k=0}^\infty q^k = \frac{1}{1 + q}", "|q| < 1"),
    (r"\sum_{k=1}^\infty \frac{x^k}{k!} = e^x - 1", r"\sum_{k=1}^\infty \frac{x^k}{k!} = e^x", "x > 0"),
    (
        r"\sum_{k=1}^\infty \frac{x}{k^2} = \frac{x \pi^2}{6}",
        r"\sum_{k=2}^\infty \frac{x}{k^2} = \frac{x \pi^2}{6}",
        "x > 0",
    ),
    (r"\sum_{k=1}^\infty \frac{x^k}{k} = -\log(1 - x)", r"\sum_{k=1}^\infty \frac{x^k}{k} = \log(1 + x)", "0 < x < 1"),
    (r"\int_0^\infty t^{s-1} e^{-t} dt = \Gamma(s)", r"\int_0^\infty t^{s} e^{-t} dt = \Gamma(s)", "s > 0"),
    (r"\int_1^x \frac{dt}{t^2} = 1 - \frac1x", r"\int_{-1}^x \frac{dt}{t^2} = -1 - \frac1x", r"x \ge 1"),
    (r"\int_0^x \frac{dt}{\sqrt{t}} = 2\sqrt{x}", r"\int_0^x \frac{dt}{t} \ge 0", "x > 0"),
    (r"\int_0^\infty \min(1, a e^{-t}) dt = 1 + \log a", r"\int_0^\infty \min(1, a e^{-t}) dt = a", r"a \ge 1"),
    (r"\sup_{s > 0} \frac{s}{s + a} = 1", r"\sup_{s > 0} \frac{s}{s + a} = 2", "a > 0"),
    (r"\max_{0 \le p \le 1} a p (1 - p) = a/4", r"\max_{0 \le p \le 1/3} a p (1 - p) = a/4", "a > 0"),
    (r"\lim_{n \to \infty} (a^n + b^n)^{1/n} = b", r"\lim_{n \to \infty} (a^n + b^n)^{1/n} = a", r"0 < a \le b"),
    (r"\lim_{x \to 0^+} \frac{|a x|}{x} = a", r"\lim_{x \to 0} \frac{|a x|}{x} = a", "a > 0"),
    (
        r"\operatorname{erfc}(x) \le \frac{e^{-x^2}}{x \sqrt{\pi}}",
        r"\operatorname{erfc}(x) \le \frac{e^{-x^2}}{2x}",
        "x > 0",
    ),
    (r"\sum_{k=1}^\infty k^{-p-1} < \infty", r"\sum_{k=1}^\infty k^{-p} < \infty", "p > 0"),
    (r"\sum_{k=1}^n \frac1k \ge \log n + 0.57", r"\sum_{k=1}^n \frac1k \ge \log n + 0.578", r"n \ge 100"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("true", "false", "given"), PAIRS)
def test_the_prover_alone_proves_a_claim_and_not_its_near_miss(true, false, given):
    task = claim_of(true, given).tasks[""]
    certificate = attempt(task, Budget())["proof"]["certificate"]
    assert decide(task.statement, Evidence(certificate=certificate)).verdict == "undecided"  # for want of an example
    assert "proof" not in attempt(claim_of(false, given).tasks[""], Budget(proving=0.15), guided=False)


def is_proved_by(goal, rule, *args):
    try:
        return all(StructureProver().prove(each, 3e5) for each in rules.apply(goal, rule, list(args)))
    except Rejected:
        return False


def test_a_primitive_must_have_a_value_on_the_whole_range():
    t = sym("t")
    for low, holds in ((1, True), (-1, False)):
        shows = rf"\int_{{{low}}}^x \frac{{dt}}{{t^2}} \le 1"
        goal = obligations(claim_of(shows, r"x \ge 1").tasks[""].statement)[-1]
        term = goal.shows.args[0]
        potential = Term("int", (*term.args[:2], -ONE / t), "t")
        assert is_proved_by(goal, "fundamental", term, potential, "eq", [False, False]) is holds


@pytest.mark.parametrize(
    ("total", "exists"),
    [(r"\sum_{k=1}^\infty \frac{a}{k^{1.1}}", True), (r"\sum_{k=2}^\infty \frac{a}{k \log k}", False)],
)
def test_only_what_is_small_enough_is_integrable(total, exists):
    goal = obligations(claim_of(total + r" \ge 0", "a > 0").tasks[""].statement)[0]
    assert is_proved_by(goal, "integrable", goal.shows.args[0], [False, False], 4) is exists


ORDERS = [
    (r"\log(1 + x) = x - x^2/2 + O(x^3)", r"\log(1 + x) = x + x^2/2 + O(x^3)", [r"x \to 0"]),
    (r"n^p q^n = O(1/n)", r"n^p q^n = O(q^n)", [r"n \to \infty", "0 < q < 1", "p > 0"]),
    (r"\lfloor x \rfloor^2 = x^2 + O(x)", r"\lfloor x \rfloor^2 = x^2 + O(1)", [r"x \to \infty"]),
    (r"\sqrt{a + b} \gtrsim \sqrt{a} + \sqrt{b}", r"\sqrt{ab} \gtrsim a + b", ["a, b > 0"]),
    (r"\|x\|_2 \lesssim \|x\|_1 + \|x\|_2", r"\|x\|_1 \lesssim \|x\|_2", [r"x \in \mathbb{R}^d"]),
]


@pytest.mark.slow
@pytest.mark.parametrize(("true", "false", "given"), ORDERS)
def test_an_order_is_proved_by_its_constants_and_refuted_by_a_path(true, false, given):
    proved, refuted = (checked(claim_of(shows, *given)) for shows in (true, false))
    assert (proved["verdict"], refuted["verdict"]) == ("proved", "refuted")
    assert wording.evidence(proved)[0].startswith("It holds with C = ")
    assert "whatever the constant is" in wording.evidence(refuted)[0]
    assert replay(proved).fault == replay(refuted).fault == ""


def order(shows, *given):
    return claim_of(shows, *given).tasks[""].statement


def test_the_threshold_must_be_one_from_which_the_constant_serves():
    statement = order(r"\log x + 5 = O(\log x)", r"x \to \infty")
    assert expansion_goals(statement, {"constants": {"C": to_tree(num(2))}, "threshold": 1000}, [], 2) is not None
    for constant, threshold in ((num(2), 100), (ONE, None)):
        with pytest.raises(Rejected):
            expansion_goals(statement, {"constants": {"C": to_tree(constant)}, "threshold": threshold}, [], 4)


def test_a_constant_may_not_depend_on_what_moves():
    statement = order("x^2 = O(x)", r"x \to \infty")
    with pytest.raises(Rejected, match="depends"):
        expansion_goals(statement, {"constants": {"C": to_tree(sym("x") * 2)}, "threshold": None}, [], 2)


@pytest.mark.parametrize(
    ("shows", "given", "path"),
    [
        ("a x = O(x)", [r"x \to \infty", "a > 0"], {"a": PARAMETER, "x": PARAMETER}),  # a is fixed
        ("1/x = O(1)", [r"x \to \infty"], {"x": ONE / PARAMETER}),  # it goes elsewhere
        (r"1/x \lesssim 1", [r"x \ge 1"], {"x": ONE / PARAMETER}),  # it leaves the hypotheses
        (r"1 \lesssim \log n", [r"n \ge 1"], {"n": ONE}),
        (r"1 \lesssim \log n", [r"n \ge 1"], {"n": ONE + ONE / PARAMETER}),
        (r"x \lesssim 1", ["x > 0"], {"x": PARAMETER * op("log", ZERO - 1)}),
    ],
)
def test_a_path_that_the_claim_is_not_about_refutes_nothing(shows, given, path):
    with pytest.raises(Rejected):
        decide_order(
            order(shows, *given), OrderEvidence(against={name: to_tree(value) for name, value in path.items()})
        )


@pytest.mark.parametrize(
    ("shows", "given"),
    [
        ("k^2 = O(n)", [r"n \to \infty", r"1 \le k \le n"]),
        (r"\|v\| \le n", [r"n \to \infty", r"v \in \mathbb{R}^n"]),
        (r"x^{1/\sqrt{2}} \ge 2 x^{\sqrt{2}/2}", [r"x \to \infty"]),
        (r"\sum_{t=1}^{T-1} \frac{1}{t (T - t)} \lesssim \frac{1}{T}", [r"T \ge 2"]),
        (r"\min_{t \in \mathbb{R}} \|x - t y\|^2 = \|x\|^2", [r"x, y \in \mathbb{R}^d"]),
        (r"\sum_{k=0}^\infty \|A^k\| < \infty", [r"A \in \mathbb{R}^{d \times d}"]),
        (r"\|(I + tA)(I + tB) - (I + tB)(I + tA)\| = O(t^3)", [r"A, B \succeq 0", r"t \to 0"]),
        (r"\lim_{x \to 0} \frac{x^{1/3}}{|x|^{1/3}} = 1", []),
    ],
)
@pytest.mark.slow
def test_a_false_claim_that_no_path_refutes_does_not_pass(shows, given):
    assert checked(claim_of(shows, *given))["verdict"] == "undecided"


@pytest.mark.parametrize(
    "shows", [r"\sum_{k=1}^\infty 1/k < \infty", r"\inf_{x > 0} \log x > -\infty", r"\int_0^1 \frac{dx}{x} < \infty"]
)
def test_what_diverges_is_not_finite(shows):
    result = checked(claim_of(shows))
    assert result["verdict"] == "refuted"
    assert wording.evidence(result)[1].endswith(" is infinite.")


def test_a_series_that_diverges_only_at_the_end_of_a_range_is_refuted():
    assert checked(claim_of(r"\sum_{k=1}^\infty k^{-p} < \infty", r"p \ge 1"))["witness"]["values"] == {"p": "1"}


def test_a_narrow_peak_that_the_estimate_misses_is_found():
    assert checked(claim_of(r"\int_0^\infty e^{-(x - 100000)^2} dx \le 1"))["verdict"] == "refuted"


def test_an_extremum_is_tried_only_at_a_number():
    goal = obligations(order(r"\inf_{x \in \mathbb{R}} \|x u - v\| \le \|v\|", r"u, v \in \mathbb{R}^d"))[-1]
    assert rules.apply(goal, "extremum", [goal.shows.args[0], ZERO, ZERO])
    with pytest.raises(Rejected):
        rules.apply(goal, "extremum", [goal.shows.args[0], ZERO, goal.symbol("v")])


def test_no_instance_decides_an_order():
    with pytest.raises(Rejected, match="hides a constant"):
        decide(order(r"x \lesssim 1", "x > 0"), Evidence())


def test_a_forged_order_does_not_replay():
    proved, refuted = (checked(KNOWN[name]) for name in ("stirling-order", "stirling-order-slip"))
    smaller, unlisted, faster, swapped = map(copy.deepcopy, (proved, proved, refuted, refuted))
    smaller["order"]["constants"]["C"] = to_tree(num(2))
    smaller["order"]["text"] = smaller["order"]["text"].replace("C = 3", "C = 2")
    unlisted["expansion"]["lemmas"] = []
    faster["path"]["growth"] = "n"
    swapped |= {key: proved[key] for key in ("claim", "statement")}
    assert all(replay(forged).fault for forged in (smaller, unlisted, faster, swapped))


@pytest.mark.slow
def test_the_first_repair_of_an_order_is_the_factor_that_it_lacks():
    claim = KNOWN["lambert-expansion-slip"]
    result = checked(claim)
    result |= diagnose_order(claim.tasks[""].statement, result["path"], Budget("quick"))
    assert result["repairs"][0]["edit"].startswith("missing factor")
    assert r"C \log(\log(x))" in result["repairs"][0]["after"]
    assert replay(json.loads(json.dumps(result))).fault == ""


def test_each_fact_that_a_proof_names_is_listed(capsys):
    assert main(["list", "--facts"]) == 0
    listing = capsys.readouterr().out
    (name,) = checked(KNOWN["stirling-order"])["expansion"]["lemmas"]
    assert name in listing
    assert all(name in listing and schema.__doc__ for name, schema in FACTS.items())


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (r"\int_{-2}^{2} x \sqrt{x^2-1} \, dx \ge 1", "undecided"),
        (r"\int_{-2}^{2} (\sqrt{x^2-1})^2 \, dx \le 2", "undecided"),
        (r"\int_{-2}^{2} x \sqrt{x^2+1} \, dx \ge 1", "refuted"),
    ],
)
def test_an_integral_has_no_value_where_imaginary_parts_cancel(formula, verdict):
    assert check_task(latex_claim("c", formula).tasks[""], Budget(proving=0))["verdict"] == verdict
