"""Rates and single steps with known answers. Each true claim has a near miss, and the provers get it unaided."""

import json
from functools import cache
from pathlib import Path
from random import Random

import pytest

from benchmarks.false_rates import alterations, false_rates, is_accepted
from benchmarks.memberships import is_in_its_class, members_of
from verify import Budget, check, latex_claim
from verify.exact.algebra import Rejected
from verify.exact.instances import from_json
from verify.kernel.scope import restricted
from verify.prove.methods.search import MethodProver
from verify.readers.files import load
from verify.replay.claims import replay
from verify.run.runner import check_task

pytestmark = pytest.mark.slow

CASES = Path(__file__).parent / "cases"
CLAIMS = {claim.id: claim for claim in load([CASES / "methods.toml", CASES / "steps.toml"]).claims}
TRUE = [name for name, claim in CLAIMS.items() if not claim.expect]
UNPROVED = ["nesterov-k", "gd-quadratic"]
PROVED = [name for name in TRUE if name not in UNPROVED]
SMOOTH = ["$f$ is convex and $L$-smooth", "$x^*$ minimizes $f$"]


def statement_of(name):
    return CLAIMS[name].tasks[""].statement


@cache
def certificate_of(name):
    return json.loads(json.dumps(MethodProver(statement_of(name), Budget().method_allowance).whole()))


def replayed(result):
    outcome = replay(json.loads(json.dumps(result)))
    assert not outcome.fault
    return outcome.done


@pytest.mark.parametrize("name", PROVED)
def test_a_certificate_proves_its_claim_and_neither_its_near_miss_nor_when_altered(name):
    certificate = certificate_of(name)
    assert certificate and is_accepted(statement_of(name), certificate)
    assert not is_accepted(statement_of(f"{name}-slip"), certificate)
    forged = list(alterations(certificate))
    assert not any(is_accepted(statement_of(name), each) for each in Random(0).sample(forged, min(4, len(forged))))


@pytest.mark.parametrize("name", TRUE)
def test_a_near_miss_is_refuted_by_members_of_its_classes_and_never_proved(name):
    statement, result = statement_of(f"{name}-slip"), check(CLAIMS[f"{name}-slip"])
    assert result["verdict"] == "refuted"
    assert replayed(result) == ["witness"]
    assert all(map(is_in_its_class, members_of(statement, from_json(statement, result["witness"]["values"]))))
    assert MethodProver(statement, Budget("quick").method_allowance / 3).whole() is None


@pytest.mark.parametrize("name", ["gd", "frank-wolfe", "sgd-interpolation", "online-gradient", "halpern", "flow"])
def test_a_run_proves_a_rate_and_it_replays(name):
    result = check(CLAIMS[name], Budget(searching=0.2))
    assert result["verdict"] == "proved"
    assert replayed(result) == ["proof"]


def test_a_rate_with_no_invariant_is_proved_for_few_steps():
    result = check(CLAIMS["nesterov-k"], Budget(searching=0.2))
    assert (result["verdict"], result["partial"]["scope"]) == ("survived", "for n ≤ 10")
    assert replayed(result) == ["partial proof"]
    statement, certificate = statement_of("nesterov-k"), result["partial"]["certificate"]
    assert not is_accepted(statement, certificate)
    fewer = certificate | {"arguments": certificate["arguments"][:-1]}
    assert not is_accepted(restricted(statement, "for n ≤ 10"), fewer)


def test_a_tight_bound_shrunk_by_a_hair_is_refuted_and_not_proved():
    rates = [(name, statement_of(name), certificate_of(name)) for name in ("gd", "halpern")]
    misses = false_rates(rates, seed=0)
    for kind, miss, certificate in (next(misses), next(misses)):
        assert kind == "shrunk"
        assert not is_accepted(miss.statement, certificate)
        assert MethodProver(miss.statement, Budget("quick").method_allowance).whole() is None


@pytest.mark.parametrize(
    ("given", "where", "shows"),
    [
        ([], [], r"\|\nabla f(x_0)\|^2 \le 0.999 L \langle \nabla f(x_0), x_0 - x^* \rangle"),
        (
            ["n \\ge 1"],
            [r"x_{k+1} = x_k - \frac1L \nabla f(x_k)"],
            r"f(x_n) - f^* \le \frac{L \|x_0 - x^*\|^2}{4n + 2.01}",
        ),
    ],
)
def test_the_worst_case_alone_gives_a_witness(given, where, shows):
    from verify.search.interpolants.scouting import counterexample
    from verify.search.ledger import Ledger

    statement = latex_claim("c", shows, given=[*SMOOTH, *given], where=where).tasks[""].statement
    finding = counterexample(Ledger(statement, 2e6), 2e6)
    (function,) = members_of(statement, finding.instance)
    assert finding.judgement.status == "violated" and "levels" in function.data
    assert is_in_its_class(function)


def test_a_bound_on_a_moment_that_no_step_can_meet_refutes_nothing():
    moments = [
        r"\mathbb{E}[g_k \mid \mathcal{F}_k] = \nabla f(x_k)",
        r"\mathbb{E}[\|g_k\|^2 \mid \mathcal{F}_k] \le G^2",
    ]
    where = [r"x_{k+1} = x_k - \gamma g_k"]
    shows = r"\mathbb{E}\|\nabla f(x_n)\|^2 \le %s G^2"
    verdicts = [
        check(latex_claim("c", shows % share, given=[*SMOOTH, *moments, r"n \ge 0"], where=where))["verdict"]
        for share in ("", "0.9")
    ]
    assert verdicts[0] in ("proved", "survived") and verdicts[1] == "refuted"


def test_a_claim_that_holds_along_orthogonal_axes_is_refuted_in_the_plane():
    step = [r"x_{k+1} = x_k - \frac1L \nabla f(x_k)"]
    result = check(latex_claim("c", r"\|x_k - x_0\| \le \|x_0 - x^*\|", given=SMOOTH, where=step))
    assert result["verdict"] == "refuted" and replayed(result) == ["witness"]
    values = result["witness"]["values"]
    assert (values["dim"], values["k"]) == ("2", "2") and len(values["f"]["levels"]) <= 3


def test_a_late_step_is_left_to_the_usual_search():
    def prover(last):
        step = [r"x_{k+1} = x_k - \frac1L \nabla f(x_k)"]
        return MethodProver(
            latex_claim("c", f"f(x_{{{last}}}) <= f(x_0)", given=SMOOTH, where=step).tasks[""].statement, 1e7
        )

    assert prover(4).whole()
    with pytest.raises(Rejected, match="too late"):
        prover(500)


@pytest.mark.slow
@pytest.mark.parametrize(("convex", "passes"), [("", False), ("convex and ", True)])
def test_a_rate_whose_worst_case_fails_does_not_survive_for_lack_of_a_witness(convex, passes):
    claim = latex_claim(
        "c",
        r"\|\nabla f(x_k)\|^2 \le \frac{2L(f(x_0) - f(x^*))}{\sqrt{k}}",
        given=[f"f is {convex}L-smooth", "x^* minimizes f", r"k \ge 1", "L > 0"],
        where=[r"x_{k+1} = x_k - \frac1L \nabla f(x_k)"],
    )
    assert (check_task(claim.tasks[""], Budget(proving=0))["verdict"] == "survived") == passes
