"""The one source of verdicts. Whoever found the evidence, every piece of it is checked here."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..exact.algebra import Rejected, require
from ..exact.instances import Instances, chosen, from_json, identity
from ..exact.irrational import irrationals_from
from ..exact.nested import cost_exponent
from ..logic.statement import Statement
from ..logic.task import VERDICTS, Verdict
from . import laws
from .certificate import Certificate, Trusted, check_certificate
from .chance import Tally
from .completion import Completion, check_completion
from .finite import holds_everywhere
from .trends import Trend, failing_size
from .witness import Judge, Judgement, recalled

ENOUGH_INSTANCES = 100
_ENOUGH_BY_DEPTH = (ENOUGH_INSTANCES,) * 3 + (16, 8)
_CLEAR_INSTANCES = 10  # on a numerical path, beside ties
_VERDICT_OF: dict[str, Verdict] = {"violated": "refuted", "undefined": "undefined", "suspect": "suspect"}
FAILING = tuple(_VERDICT_OF.values())
_FOUND = {"outside": "a hypothesis fails", "holds": "the claim holds", "tie": "the sides agree"}


@dataclass(frozen=True)
class Case:
    """An exact instance, as results spell it. If the statement has endless hypotheses, a proof that it meets them."""

    values: Mapping[str, Any]
    completion: Completion | None = None
    bits: int = 0  # the precision that it takes to judge it, if more than is usually tried
    irrational: Mapping[str, Any] = field(default_factory=dict)  # the trees of what some of the values stand for


@dataclass(frozen=True)
class Evidence:
    witness: Case | None = None  # for a simulated model, against what an exact law derives from the claim
    certificate: Certificate | None = None
    example: Case | None = None  # shows that the hypotheses can be met
    instances: Sequence[Instances] = ()  # at which the claim did not fail
    unfinished: Instances | None = None  # fails the claim, but was not shown to meet its endless hypotheses
    tally: Tally | None = None  # of the worst instance of a simulation
    obstacle: str = ""  # a limit that the search met. It can explain `undecided`, and changes no verdict
    estimates: Mapping[str, int] = field(default_factory=dict)  # at moderate numbers: how many have each status
    is_indirect: bool = False  # whether the witness is against a consequence, though nothing is simulated
    trend: Trend | None = None
    worst_case: float = 0.0  # a ratio above 1, in floats and with no instance. It can only keep a claim from `survived`


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str = ""  # where the evidence does not make it plain
    trusted: Trusted = field(default_factory=Trusted)


def decide(statement: Statement, evidence: Evidence) -> Decision:
    """Raises `Rejected` if a witness, an example or a certificate is not what it is offered as."""
    require(not statement.is_an_order, "no instance and no plain proof decides a claim that hides a constant")
    against = None if evidence.witness is None else _against(statement, evidence.witness, evidence.is_indirect)
    trusted = None if evidence.certificate is None else check_certificate(statement, evidence.certificate)
    if against and trusted is not None:
        return Decision("error", "there is both a proof and an instance against the claim: the checker is at fault")
    if against:
        return Decision(against)
    if evidence.tally is not None and statement.is_random and evidence.tally.is_suspect:
        judged(statement, evidence.tally.instance, "holds")
        if statement.eventually:
            return Decision("undecided", "it fails in simulation, but claims only large samples")
        return Decision("suspect")
    if evidence.example is not None:
        _checked(statement.for_examples if trusted else statement, evidence.example, "holds", "tie")
        if trusted is not None:
            return Decision("proved", trusted=trusted)
    if evidence.trend is not None:
        failing_size(statement, evidence.trend)
        return Decision("suspect")
    return _by_instances(statement, evidence)


def _against(statement: Statement, witness: Case, is_indirect: bool) -> Verdict:
    if statement.is_random or is_indirect:
        if (implied := laws.consequence(statement)) is None:
            raise Rejected("no exact law applies to this claim")
        return _VERDICT_OF[_checked(implied.statement, witness, "violated").status]
    return _VERDICT_OF[_checked(statement, witness, *_VERDICT_OF).status]


def _checked(statement: Statement, case: Case, *statuses: str) -> Judgement:
    instance = from_json(statement, case.values)
    if case.irrational:
        (judgement,) = Judge(statement, irrationals_from(statement, case.irrational))(instance)
        require_status(judgement, *statuses)
        return judgement
    judgement = judged(statement, instance, *statuses, bits=case.bits)
    if statement.endless:
        if case.completion is None:
            raise Rejected("the instance is not shown to meet the hypotheses at every index and point")
        check_completion(statement, instance, case.completion)
    return judgement


def judged(statement: Statement, instance: Instances, *statuses: str, bits: int = 0) -> Judgement:
    judgement = recalled(statement, instance, bits)
    require_status(judgement, *statuses)
    return judgement


def require_status(judgement: Judgement, *statuses: str) -> None:
    if judgement.status not in statuses:
        raise Rejected(f"at the stored instance {_FOUND.get(judgement.status, 'the claim is ' + judgement.status)}")


def _by_instances(statement: Statement, evidence: Evidence) -> Decision:
    if evidence.unfinished is not None and recalled(statement, evidence.unfinished).status in _VERDICT_OF:
        return Decision(
            "undecided",
            "it fails at an instance that meets the hypotheses as far as they were tried, but that instance could "
            "not be shown to meet them at every index and point",
        )
    if evidence.worst_case > 1:
        return Decision(
            "undecided",
            f"it seems to fail: a numerical worst case has a ratio of {evidence.worst_case:.4g}, but no exact instance "
            "could be built from it; `boundcheck worst` shows such ratios",
        )
    distinct = {identity(instance): instance for instance in evidence.instances}
    judgements = [recalled(statement, instance) for instance in distinct.values()]
    counts = Counter(judgement.status for judgement in judgements)
    if failed := counts.keys() & _VERDICT_OF.keys():
        raise Rejected(f"at an instance that is offered for the claim, it is {min(failed)}")
    decided = counts["holds"]
    if statement.is_estimated:  # an estimate can do no more for an equation than to agree
        ties = [j.link.op for j in judgements if j.status == "tie" and j.link is not None]
        decided += ties.count("eq") + (ties.count("le") + ties.count("ge")) * (
            decided >= _CLEAR_INSTANCES or not statement.is_numerical
        )
    if decided and statement.endless and evidence.example is None:
        return Decision("undecided", "no instance was shown to meet the hypotheses at every index and point")
    if decided and (doubt := _doubt_from(Counter(evidence.estimates))):
        return Decision("undecided", doubt)
    if decided and _multiplies_hessians(statement):
        return Decision(
            "undecided", "in each function that is tried the Hessians commute, which in general they do not"
        )
    if decided >= enough_instances(statement) or (decided and (not chosen(statement) or holds_everywhere(statement))):
        return Decision("survived")
    if evidence.obstacle and not counts["tie"]:
        found = f"only {decided} instances" if decided else "no instance"
        return Decision("undecided", f"{found} could be decided within the limits: {evidence.obstacle}")
    ties_alone = "; elsewhere the sides agreed too closely for their order to be told" * bool(counts["tie"])
    if not decided and ties_alone:
        return Decision(
            "undecided", "wherever the hypotheses held, the sides agreed too closely for their order to be told"
        )
    if not decided:
        return Decision("undecided", "no instance was found that meets the hypotheses and can be decided")
    return Decision(
        "undecided",
        f"only {decided} instances could be decided, and it takes {enough_instances(statement)}{ties_alone}",
    )


def enough_instances(statement: Statement) -> int:
    """Where three sums are nested, a claim about integers alone has only a few instances that can be computed."""
    is_discrete = all(variable.kind == "integer" for variable in statement.variables.values())
    return _ENOUGH_BY_DEPTH[min(cost_exponent(statement), 4)] if is_discrete else ENOUGH_INSTANCES


def _doubt_from(estimates: Counter[str]) -> str:
    if estimates["suspect"]:
        return "it seems to fail at moderate numbers, but only by an estimate whose error could not be bounded"
    if 10 * estimates["unknown"] > estimates["holds"] + estimates["tie"]:
        return "at many moderate numbers a side could not be estimated: it may diverge there"
    return ""


def _multiplies_hessians(statement: Statement) -> bool:
    """Those at several points, in a conclusion that is more than linear in them."""
    parts = list(statement.expand(statement.shows).walk())
    hessians = {part for part in parts if (part.op, part.name) == ("call", "hessian")}
    products = (part for part in parts if part.op in ("matmul", "matrix_power") and len(part.shape) == 2)
    return len(hessians) > len({part.args[0] for part in hessians}) and any(hessians & {*p.walk()} for p in products)


def under_both(first: Decision, other: Decision, doubt: str) -> Decision:
    """Of two plausible readings, the other assumes more. So a pass carries over to it, and a failure may not."""
    if first.verdict not in FAILING:
        return first
    if other.verdict in FAILING:
        return min(first, other, key=lambda decision: VERDICTS.index(decision.verdict))
    return Decision("error", f"{doubt}\nIt is {first.verdict} under the first, and {other.verdict} under the second.")
