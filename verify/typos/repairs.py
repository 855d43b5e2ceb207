"""What a false claim was meant to say: the smallest edits that make it pass, the tight ones first."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from typing import cast

from ..exact.arithmetic import OutOfWork
from ..exact.instances import from_json
from ..logic.statement import Statement
from ..logic.task import PASSING
from ..logic.terms import conjuncts
from ..run.budget import Budget
from ..run.records import Diagnosis, Instance, Result
from .bench import Bench, Trial, checked
from .changes import changes_only_numbers
from .comparisons import Candidate, adds_to, only_tightens, plainest
from .edges import moved_decimals, ranges_without_failures
from .edits import Edit, edits_of
from .hardest import keeps_rising
from .landscape import Landscape
from .narrowings import independence, narrowings
from .nonsense import fault_of_form, fault_on_samples
from .ranking import UNPROVED, Ranking, has_an_awkward_number
from .solving import solved_edits
from .units import mended_disagreement

MOST_REPAIRS = 3
NONE_FOUND = "no single edit was found that makes it true and still says something"
_HYPOTHESIS_BONUS, _LARGEST_LAG = 2.5, 4.5  # in units of the ranking's penalty


def allowance_for(statement: Statement, budget: Budget) -> float:
    return budget.scale * (7e6 if statement.is_scalar else 18e6)


def diagnose(statement: Statement, witness: Instance | None, budget: Budget) -> Result:
    """The witness is None if the claim fails only through a consequence."""
    if statement.is_random:
        return {"repairs": [], "no_repair": "edits are not tried on claims that can only be simulated"}
    if witness is None:
        return _with_independence(statement, budget)
    bench = Bench(statement, budget, balances=True)
    bench.witnesses.append(from_json(statement, witness["values"]))
    landscape = Landscape(bench)
    found = Diagnosis(where=landscape.where(), constant=landscape.constant())
    repairs = repairs_on(bench)
    found["units"] = mended_disagreement(statement, repairs)
    result: Result = {
        "repairs": repairs,
        "diagnosis": cast(Diagnosis, {key: text for key, text in found.items() if text}),
    }
    return result if repairs else result | {"no_repair": NONE_FOUND}


def _with_independence(statement: Statement, budget: Budget) -> Result:
    """Samples draw its variables independently, and so cannot tell other edits apart."""
    records = (checked(edit, replace(budget, searching=1)) for edit in independence(statement))
    if repairs := [record for record in records if record["verdict"] in PASSING]:
        return {"repairs": repairs}
    return {"repairs": [], "no_repair": "it outlasts the search if its random variables are drawn independently"}


def repairs_on(bench: Bench) -> list[Result]:
    """Records of the likeliest edits that pass a whole check. Of two about as likely, a proved one is first."""
    allowance, offered = allowance_for(bench.statement, bench.budget), list[tuple[Candidate, Result]]()
    waiting = candidates(bench, 0.4 * allowance)
    while waiting and len(offered) < MOST_REPAIRS and bench.work < allowance * (1 if offered else 1.5):
        # A missing hypothesis is another kind of explanation, so it is favoured for the last place.
        is_last = len(offered) == MOST_REPAIRS - 1 and not any(other.edit.in_hypothesis for other, _ in offered)
        penalties = [each.penalty - _HYPOTHESIS_BONUS * (is_last and _narrows(each.edit)) for each in waiting]
        if offered and min(penalties) > offered[0][0].penalty + _LARGEST_LAG:
            break
        candidate = plainest(waiting.pop(penalties.index(min(penalties))), waiting)
        if all(adds_to(candidate, other) for other, _ in offered) and (record := _passing(bench, candidate)):
            offered.append((candidate, record))
    offered.sort(key=lambda pair: pair[0].penalty + UNPROVED * (pair[1]["verdict"] != "proved"))
    return [record for _, record in offered]


def _narrows(edit: Edit) -> bool:
    """Whether it adds a hypothesis, or moves the end of a range."""
    return edit.old is None or (edit.in_hypothesis and edit.kind == "constant")


def _passing(bench: Bench, candidate: Candidate) -> Result | None:
    """The cheapest ways to refute it come first."""
    edit = candidate.edit
    if bench.known_to_fail(edit.statement) or bench.fails_far_out(edit):
        return None
    if bench.certified_to_fail(edit, candidate.trial) or bench.hunt(edit.statement, 0.12, is_brief=True).against:
        return None
    if bench.fails_in_the_worst_case(edit.statement):
        return None
    # If no sample fails, nothing tells a repair from an edit that moves the failure a little further out.
    is_far_out = ((bench.hard.tightness > 0) | bench.hard.broken).sum() <= 1  # the witness is among those samples
    if is_far_out and postpones_failure(bench, edit):
        return None
    record = bench.full_check(edit)
    if record["verdict"] not in PASSING or _only_ties(record, bench.statement):
        return None
    is_a_constant = edit.in_conclusion and changes_only_numbers(edit.place.term, edit.term)
    if record["verdict"] == "survived" and is_a_constant and _is_overfitted(bench.statement, edit):
        return None
    is_doubtful = record["verdict"] == "survived" and is_a_constant and not is_far_out
    return None if is_doubtful and postpones_failure(bench, edit) else record


def _is_overfitted(statement: Statement, edit: Edit) -> bool:
    """Laws are searched only in small samples, so a constant such as 7/3 is just the best for those."""
    return bool(statement.random_names and statement.counters) and has_an_awkward_number(edit.term, edit.place.term)


def postpones_failure(bench: Bench, edit: Edit) -> bool:
    """Whether it seems to move the failure beyond the search, as a larger constant does where none would serve."""
    allowance = 0.2 * bench.budget.allowance(edit.statement)
    bench.work += allowance
    return keeps_rising(edit.statement, bench.layouts, allowance, bench.budget.seed)


def _only_ties(record: Result, statement: Statement) -> bool:
    """An inequality that became an identity, or was narrowed to its equality case, is not what was meant."""
    search = record["search"]
    return search["ties"] == search["certified"] and all(link.op != "eq" for link in conjuncts(statement.shows))


def candidates(bench: Bench, allowance: float) -> list[Candidate]:
    """The edits that make sense and outlast the float samples, the likeliest first."""
    statement, ranking, found = bench.statement, Ranking(bench), []
    solved: list[Edit] = []
    for solver in (solved_edits, moved_decimals, ranges_without_failures):
        with contextlib.suppress(OutOfWork):
            solved += solver(bench)
    cheapest: dict[tuple, Edit] = {}
    for edit in sorted((*edits_of(statement, with_rarer=True), *narrowings(statement), *solved), key=lambda e: e.cost):
        cheapest.setdefault((edit.place.label, edit.place.term, edit.term, edit.kind * (edit.old is None)), edit)

    def delay(edit: Edit) -> float:
        """Edits of the conclusion share their samples, and cost far less. Those solved for are likely to stand."""
        return edit.cost + 0.6 * (not edit.in_conclusion) - 0.6 * (edit in solved)

    until = bench.work + allowance
    for edit in sorted(cheapest.values(), key=delay):
        if bench.work > until:
            break
        with contextlib.suppress(OutOfWork):
            if (trial := _standing(bench, edit)) is not None:
                found.append(Candidate(edit, trial, ranking.penalty(edit, trial)))
    return sorted(found, key=lambda candidate: candidate.penalty)


def _standing(bench: Bench, edit: Edit) -> Trial | None:
    statement = bench.statement
    bench.work += 400
    if (
        not edit.is_well_formed(statement, is_a_repair=True)
        or fault_of_form(edit, statement)
        or bench.fails_as_before(edit)
    ):
        return None
    if not edit.in_conclusion and bench.known_to_fail(edit.statement, 1):
        return None
    trial = bench.trial(edit)
    if edit.in_conclusion and only_tightens(edit, trial, bench.original):
        return None
    return None if bench.rejects(edit, trial) or fault_on_samples(edit, trial, bench) else trial
