"""Claims about chance from end to end: witnesses, proofs and repairs."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from readings import claim_of, statement_of

from verify import Budget, latex_claim
from verify.exact.instances import from_json
from verify.kernel.laws import consequence
from verify.kernel.witness import Judge
from verify.logic.wellformed import validated
from verify.readers.files import load
from verify.replay.claims import replay
from verify.replay.edits import recheck_edit
from verify.replay.outcome import Replayed
from verify.run.findings import describe
from verify.run.proving import attempt
from verify.run.results import about, claim_result
from verify.run.runner import check_task
from verify.search.knobs import exactly, from_genes
from verify.search.ledger import Ledger
from verify.search.screen import Batch
from verify.search.space import Space, layouts
from verify.typos.edits import edits_of
from verify.typos.narrowings import narrowings
from verify.typos.repairs import diagnose
from verify.typos.units import Units

ROOT = Path(__file__).parent.parent
ONE, TWO = "$X$ is a random variable", "$X$ and $Y$ are random variables"
IID, UNLIKE = r"$X_1, \dots, X_n$ are i.i.d.", r"$X_1, \dots, X_n$ are independent random variables"
VECTOR, SUM = r"$X$ is a random vector in $\mathbb{R}^d$", r"\sum_{i=1}^n X_i"
KNOWN = {claim.id: claim for claim in load([ROOT / "tests" / "cases" / "chance.toml"]).claims}


@cache
def textbook():
    return {claim.id: claim for claim in load([ROOT / "benchmarks" / "textbook_chance.toml"]).claims}


def checked(claim, budget):
    return json.loads(json.dumps(claim_result(claim, {"": check_task(claim.tasks[""], budget)})))


@pytest.mark.parametrize("name", [name for name, claim in KNOWN.items() if claim.expect])
def test_a_false_claim_gets_a_short_witness_that_replays(name):
    result = checked(KNOWN[name], Budget(proving=0))
    assert result["verdict"] == "refuted" and result["witness"]["confirmed_by_mpmath"]
    assert len("".join(result["witness"]["text"])) < 120
    assert replay(result) == Replayed(["witness"])


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, claim in KNOWN.items() if not claim.expect])
def test_a_true_claim_is_proved_and_replays(name):
    result = checked(KNOWN[name], Budget(searching=0.2))
    assert result["verdict"] == "proved"
    assert replay(result) == Replayed(["proof"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "cantelli", "jensen-convex", "conditional-noise", "variance-of-sum", "union-of-n", "hoeffding-general",
        "subgaussian-tail", "chernoff-lower", "gaussian-tail", "expected-maximum", "entropy-at-most",
    ],
)  # fmt: skip
def test_each_tactic_proves_its_claim_and_not_the_near_miss(name):
    true, false = textbook()[name], textbook()[f"{name}-slip"]
    assert checked(true, Budget(searching=0.3))["verdict"] == "proved"
    assert checked(false, Budget(proving=0))["verdict"] == "refuted"
    assert "proof" not in attempt(false.tasks[""], Budget(proving=0.3), guided=False)


@pytest.mark.parametrize(
    "given",
    [
        [ONE, r"a \le X \le b", "E[X] = 0"],
        [ONE, r"X \in \{0, 1\}", "E[X] = p"],
        [ONE, r"E[X] = \mu", r"\mathrm{Var}(X) = \sigma^2"],
        [ONE, "E[X] = 0", "E[X^2] = 1"],
        [ONE, "E[X] = 0", "E[X^2] = 1", "E[X^3] = 0"],
        [ONE, r"|X - E[X]| \le b", r"E[X^4] \le K"],
        [TWO, r"0 \le X \le Y", "E[X] = m"],
        [TWO, r"\mathrm{Cov}(X, Y) = 0", "E[X] = 0"],
        [TWO, r"E[X \mid Y] = Y"],
        [VECTOR, "E[X] = 0", r"\|X\| \le 1", r"E\|X\|^2 \le 1/4"],
        [UNLIKE, r"a_i \le X_i \le b_i", "E[X_i] = 0"],
    ],
    ids=lambda given: "; ".join(given[1:]),
)
def test_laws_are_built_to_meet_the_hypotheses_both_exactly_and_in_floats(given):
    statement = statement_of(
        given, r"E\|X\| \ge 0" if VECTOR in given else rf"E|{SUM if UNLIKE in given else 'X'}| \ge 0"
    )
    shares = []
    for layout in (layouts(statement, 16, 0)[variant] for variant in (0, 3, 5)):
        space = Space(statement, layout)
        knobs = from_genes(space.kinds, np.random.default_rng(0).random((len(space.kinds), 30)), 1)
        found = Ledger(statement, 1e7).assess(space, exactly(knobs, 3)).values()
        exact = sum(finding.judgement.status == "holds" for finding in found) / 30
        shares.append((exact, *((Batch(space, knobs, careful=care).unmet == 0).mean() for care in (True, False))))
    assert np.mean(shares, axis=0).min() > 0.4, shares


@pytest.mark.parametrize(
    ("given", "shows"),
    [
        ([ONE, r"X \ge 0", "E[X] > 0", "t > 0"], r"P(X \ge t) < E[X]/t"),  # only with the threshold on an atom
        ([ONE, "E[X] = 0", "E[X^2] = 1"], r"E[X^4] \le 10^9"),  # only with a rare atom
        ([IID, r"|X_i| \le 1", "E[X_i] = 0"], rf"E|{SUM}| \le 6"),  # only with many copies
        ([ONE, "E[X] = 0", r"|X| \le 1"], r"P(X = 0) P(X \ne 0) = 0"),  # only with three atoms
        ([TWO, r"\mathrm{Var}(X) = 1", r"\mathrm{Var}(Y) = 2"], r"\mathrm{Var}(X + Y) \le 5"),  # only with four
    ],
)
def test_a_thin_set_of_failures_is_found(given, shows):
    result = checked(claim_of(given, shows), Budget(proving=0))
    assert result["verdict"] == "refuted" and replay(result) == Replayed(["witness"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("given", "shows"),
    [
        ([r"S \sim \mathrm{Binomial}(100, 1/2)"], r"P(S \ge 60) \le 0.029"),
        ([IID, r"X_i \sim \mathrm{Rademacher}"], rf"E|{SUM}| \ge \sqrt{{n/2}}"),
        ([ONE, r"X \ge 0", r"P(X \ge t) \le e^{-t} \text{ for all } t \ge 0"], r"E[X] \le 1"),
    ],
)
def test_a_true_claim_with_few_instances_or_a_bound_on_every_tail_passes(given, shows):
    assert checked(claim_of(given, shows), Budget(proving=0))["verdict"] in ("survived", "proved")


@pytest.mark.parametrize("sense", [r"\le", "="])
def test_a_bound_on_a_moment_may_leave_no_room_for_a_law(sense):
    given = [TWO, "E[X] = m", "E[Y] = 0", rf"E[X^2] {sense} 1", rf"E[Y^2] {sense} m^3"]
    assert checked(claim_of(given, r"E[X] \le 1/2"), Budget(proving=0))["verdict"] == "refuted"


def law(values, *chances):
    return {"values": [[[x] for x in row.split()] for row in values], "chances": [row.split() for row in chances]}


@pytest.mark.parametrize(
    ("given", "laws", "words"),
    [
        (ONE, {"X": law(["0 1"], "3/4 1/4")}, "X is 1 with probability 1/4, and otherwise 0"),
        (ONE, {"X": law(["2 2 5"], "1/2 1/2 0")}, "X is always 2"),
        (
            TWO,
            {"X": law(["1 4"], "1/2 1/2"), "Y": law(["2 1"], "1/2 1/2")},
            "(X, Y) is (1, 2) or (4, 1), each with probability 1/2",
        ),
        (IID, {"X": law(["-1 1"], "1/2 1/2")}, "each X_i is -1 or 1, each with probability 1/2, independently"),
        (
            UNLIKE,
            {"X": law(["1", "2"], "1", "1")},
            "X_1 is always 1; X_2 is always 2; and so on in turn, independently",
        ),
    ],
)
def test_a_law_is_written_as_a_person_would(given, laws, words):
    statement = statement_of([given], {ONE: "E[X]", TWO: "E[XY]"}.get(given, f"E[{SUM}]") + r" \le 0")
    numbers = {"n": "2"} if "n" in statement.variables else {}
    assert describe(statement, from_json(statement, laws | numbers))[-1] == words


@pytest.mark.parametrize(
    "y", [law(["1 2"], "1/3 2/3"), law(["1 2"], "1/2 1/4"), law(["1 2"], "3/2 -1/2"), law(["1"], "1")]
)
def test_an_instance_whose_laws_do_not_fit_is_no_witness(y):
    statement, x = statement_of([TWO], r"E[XY] \le 0"), law(["1 2"], "1/2 1/2")
    assert Judge(statement)(from_json(statement, {"X": x, "Y": x}))[0].status == "violated"
    assert Judge(statement)(from_json(statement, {"X": x, "Y": y}))[0].status == "outside"


def test_edits_leave_the_words_almost_surely_alone_and_replay():
    statement = statement_of([TWO, r"|X| \le b"], r"P(X + Y \ge t) \le e^{-t}")
    edits = [edit for edit in (*edits_of(statement), *narrowings(statement)) if edit.is_well_formed(statement)]
    assert all(edit.old.op != "violation" and edit.old is not statement.given[0] for edit in edits if edit.old)
    by_words = {edit.description: edit for edit in edits}
    for words in (
        "absolute value: X + Y -> |X + Y|",
        "absolute value: |X| -> X (in the hypothesis)",
        "factor: e^(-t) -> 2 e^(-t)",
        "add the hypothesis Y ≥ 0 almost surely",
        "assume that X and Y are independent",
    ):
        edited = validated(by_words[words].statement)
        stored = by_words[words].written() | about(edited)
        recheck_edit(statement, edited, stored | {"given": stored["statement"]["given"]})


def test_a_variance_scales_as_a_square():
    given = [ONE, r"|X| \le b"]
    assert not Units(statement_of(given, r"\mathrm{Var}(X) \le b^2")).disagreement()
    assert "units disagree" in Units(statement_of(given, r"\mathrm{Var}(X) \le b")).disagreement()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "repair"),
    [
        ("markov-slip", "add the hypothesis X ≥ 0 almost surely"),
        ("ratio-of-means-slip", "assume that X and Y are independent"),
        ("hoeffding-slip", "factor: e^(-2 n t²) -> 2 e^(-2 n t²)"),
    ],
)
def test_the_usual_slips_are_repaired(name, repair):
    witness = checked(KNOWN[name], Budget(proving=0))["witness"]
    repairs = diagnose(KNOWN[name].tasks[""].statement, witness, Budget())["repairs"]
    assert repair in [each["edit"] for each in repairs]


GAUSSIANS = r"X, Y \sim \mathcal{N}(0, 1)"
SAMPLES = [IID, r"$Y_1, \dots, Y_n$ are i.i.d."]


@pytest.mark.parametrize(
    ("shows", "given", "independence"),
    [
        (r"\mathrm{Var}(X + Y) = 2", [GAUSSIANS], "$X$ and $Y$ are independent"),
        ("E[XY] = pq", [r"X \sim \mathrm{Ber}(p)", r"Y \sim \mathrm{Ber}(q)"], "$X$ and $Y$ are independent"),
        (rf"\mathrm{{Var}}({SUM}) \le n", [r"$X_1, \dots, X_n$ are Rademacher"], UNLIKE),
        ("E[X_1 Y_1] = E[X_1] E[Y_1]", SAMPLES, r"$X_1, \dots, X_n, Y_1, \dots, Y_n$ are independent"),
    ],
)
@pytest.mark.slow
def test_variables_may_be_equal_unless_they_are_said_to_be_independent(shows, given, independence):
    result = checked(latex_claim("c", shows, given=given), Budget(searching=0.2, proving=0))
    assert (result["verdict"], result["consequence"]["rule"]) == ("refuted", "equal draws")
    assert replay(result) == Replayed(["witness"])
    assert consequence(statement_of([*given, independence], shows)) is None


@pytest.mark.parametrize(
    "given",
    [
        [r"X \sim \mathcal{N}(0, 1)", r"Y \sim \mathcal{N}(0, 2)"],
        [r"X \sim \mathrm{Exp}(1)", r"Y \sim \mathrm{Poisson}(1)"],
    ],
)
def test_variables_of_different_laws_are_never_made_equal(given):
    assert consequence(statement_of(given, "E[XY] = 0")) is None


def test_a_mean_that_diverges_slowly_exceeds_any_bound():
    claim = latex_claim("c", r"E[1/X] \le 1000", given=[r"X \sim \mathrm{Unif}(0, 1)"])
    assert checked(claim, Budget(proving=0))["verdict"] == "refuted"


def test_a_density_is_integrated_at_each_outcome_of_a_finite_law():
    given = [r"X \sim \mathcal{N}(0, 1)", "$Y$ is Rademacher", "$X$ and $Y$ are independent"]
    claims = (latex_claim("c", rf"E|X + Y| \le {bound}", given=given) for bound in ("1.17", "1.16"))
    assert [checked(claim, Budget(proving=0))["verdict"] for claim in claims] == ["survived", "refuted"]
