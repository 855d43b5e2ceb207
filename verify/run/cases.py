"""From what a search found to cases that the kernel accepts: a small witness, and an example of the hypotheses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..exact.instances import identity
from ..kernel.completion import Completion
from ..kernel.scope import QUADRATICS, restrictions
from ..kernel.witness import THOROUGH
from ..logic.methods import has_members_of_classes, has_method_terms
from ..logic.statement import Statement
from ..search.hunt import Hunt, in_smaller_space
from ..search.ledger import Finding, Ledger
from ..search.shrink import shortened, shrink
from .budget import Budget
from .findings import digits_of, instance_record, values_record
from .records import Instance
from .second_opinion import confirmed

_AGAINST = ("violated", "undefined", "suspect")  # the strongest first
_LONG, _HARD_TO_READ = 40, 120  # bits of a witness
_MOST_TRIED = 10  # instances, in looking for one that meets the endless hypotheses


def strongest_against(ledger: Ledger) -> Finding | None:
    return next((ledger.against[status] for status in _AGAINST if status in ledger.against), None)


def witness_of(hunt: Hunt, budget: Budget) -> Instance | None:
    ledger = hunt.ledger
    first = strongest_against(ledger)
    if first is None or (found := _completed(ledger, _failures(hunt, first, budget), budget)) is None:
        return None
    finding, completion = found
    sources = (
        []
        if finding.pinned or finding.is_far or completion is not None or not budget.shrinking
        else [(_among_quadratics, _LONG), (_from_the_worst_case, _HARD_TO_READ)]
    )
    for source, longest in sources:
        if finding.length > longest and (other := source(hunt, budget)):
            finding = other if other.length < finding.length or finding.judgement.status != "violated" else finding
    return _written(ledger.statement, finding, completion)


def worst_witness_of(hunt: Hunt, budget: Budget) -> Instance | None:
    """For when random members of the classes showed nothing."""
    finding = _from_the_worst_case(hunt, budget)
    return None if finding is None else _written(hunt.statement, finding, None)


def _among_quadratics(hunt: Hunt, budget: Budget) -> Finding | None:
    narrower = restrictions(hunt.statement).get(QUADRATICS)
    if narrower is None or not has_method_terms(narrower) or narrower.endless:
        return None
    ledger = Hunt(narrower, budget.allowance(narrower) / 4, hunt.seed).run(0)
    if (found := ledger.against.get("violated")) is None:
        return None
    instance = shrink(ledger, in_smaller_space(ledger, found, hunt.seed), ledger.allowance).instance
    (judgement,) = hunt.ledger.judge(instance)
    return Finding(instance, judgement) if judgement.status == "violated" else None


def _from_the_worst_case(hunt: Hunt, budget: Budget) -> Finding | None:
    if not has_members_of_classes(hunt.statement):
        return None
    from ..search.interpolants.scouting import counterexample  # it loads the conic solvers

    return counterexample(hunt.ledger, budget.allowance(hunt.statement))


def _written(statement: Statement, finding: Finding, completion: Completion | None) -> Instance:
    record = instance_record(statement, finding.instance, finding.judgement, completion) | {"pinned": finding.pinned}
    if finding.judgement.status == "violated":
        record["digits"] = digits_of(finding.judgement.precision)
        record["confirmed_by_mpmath"] = confirmed(statement, finding.instance, finding.judgement)
    return record


def _failures(hunt: Hunt, first: Finding, budget: Budget) -> Iterator[Finding]:
    """The most readable first. Only endless hypotheses can make it necessary to go on."""
    ledger = hunt.ledger
    if (
        first.pinned
        or first.is_far
        or first.judgement.irrationals
        or not (budget.shrinking or ledger.statement.endless)
    ):
        yield first
    else:
        yield shrink(ledger, in_smaller_space(ledger, first, hunt.seed), ledger.allowance / 2)
        yield shortened(ledger, first)
    ledger.patient = True
    hunt.run(examples=0)
    others = sorted(ledger.violations, key=lambda finding: (_AGAINST.index(finding.judgement.status), finding.length))
    for finding in others[:: max(1, len(others) // (2 * _MOST_TRIED))]:
        yield shortened(ledger, finding)


def example_of(ledger: Ledger, budget: Budget) -> Instance | None:
    simplest = (shortened(ledger, f) for f in sorted(ledger.met, key=lambda finding: finding.length))
    met = ledger.met or filter(None, [ledger.irrational_example])
    if (found := _completed(ledger, simplest if ledger.statement.endless else met, budget)) is None:
        return None
    finding, completion = found
    record = values_record(finding.instance, finding.judgement)
    if completion is not None:
        record["completion"] = completion
    if finding.judgement.precision > THOROUGH[-1]:
        record["digits"] = digits_of(finding.judgement.precision)
    return record


def _completed(ledger: Ledger, findings: Iterable[Finding], budget: Budget) -> tuple[Finding, Completion | None] | None:
    """The first that is shown to meet every hypothesis, with the proof of that if it takes one."""
    tried: set[tuple] = set()
    for finding in findings:
        if not ledger.statement.endless:
            return finding, None
        if (key := identity(finding.instance)) not in tried:
            from ..prove.continuation import complete  # it loads z3

            if (completion := complete(ledger.statement, finding.instance, budget.completion_allowance)) is not None:
                return finding, completion
            tried.add(key)
        if len(tried) == _MOST_TRIED:
            break
    return None
