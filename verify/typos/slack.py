"""Slack in a true claim. A typo that loosens a bound cannot be refuted, but its undoing can be found."""

from __future__ import annotations

import numpy as np

from ..budget import Budget
from ..language.statement import Statement
from ..results import Record
from .bench import Bench, Trial
from .edits import Edit, edits_of

MOST_STRONGER = 12  # checked in full; any more are listed as unsettled
_NOISE = 1e-7


def survey(statement: Statement, budget: Budget) -> Record:
    if statement.is_random:
        return {"skipped": "edits are not tried on claims about chance"}
    bench = Bench(statement, budget)
    edits = [edit for edit in edits_of(statement) if edit.is_well_formed(statement)]
    counts, standing, unsettled = {"refuted": 0, "weaker": 0}, [], []
    for edit in edits:
        if bench.work > budget.scale * 60e6:
            unsettled.append(f"{edit.description} (not tried)")
            continue
        trial = bench.trial(edit)
        failure = bench.certified_to_fail(edit, trial)
        order = "" if failure else _order(edit, trial, bench)
        if order == "weaker":
            counts["weaker"] += 1
            continue
        failure = (
            failure or bench.known_to_fail(edit.statement) or next(iter(bench.hunt(edit.statement, 0.15).against), "")
        )
        if failure in ("violated", "undefined"):
            counts["refuted"] += 1
        elif order == "stronger" and not failure:
            standing.append(edit)
        else:
            unsettled.append(edit.description + (" (suspect)" if failure else " (stands, but is not comparable)"))
    stronger: list[Record] = []
    # An improvement to the bound itself is of more interest than a wider range.
    for edit in sorted(standing, key=lambda edit: (edit.in_hypothesis, edit.cost)):
        record = (
            bench.full_check(edit)
            if len(stronger) < MOST_STRONGER
            else {"verdict": "stronger, and not checked in full"}
        )
        if record["verdict"] in ("proved", "survived"):
            stronger.append(record)
        elif record["verdict"] in ("refuted", "undefined"):
            counts["refuted"] += 1
        else:
            unsettled.append(f"{edit.description} ({record['verdict']})")
    return {"edits": len(edits), **counts, "stronger": stronger, "unsettled": unsettled}


def _order(edit: Edit, trial: Trial, bench: Bench) -> str:
    """Weaker (or equivalent), stronger, or neither, as far as float samples show."""
    original = bench.original
    if edit.in_hypothesis:
        wider = _has_instance_outside(trial, bench.statement)
        narrower = _has_instance_outside(original, edit.statement)
    elif trial.links.shape != original.links.shape:
        return ""
    elif edit.kind == "strictness":
        narrower, wider = (edit.new is not None and (edit.new.op[1] == "t") == strict for strict in (False, True))
    else:
        with np.errstate(invalid="ignore"):
            # Rounding error only ever lowers a score, so one that is near 0 says little when it falls.
            change = trial.links - original.links
            wider, narrower = (
                (side * change > _NOISE * (1 + trial.links)).mean() > 0.002 * (side < 0) for side in (1, -1)
            )
    return "weaker" if not wider else "" if narrower else "stronger"


def _has_instance_outside(trial: Trial, statement: Statement) -> bool:
    return any(
        ((batch.unmet == 0) & (batch.shortfall(statement.hypotheses) > 1e-9)).any()
        for batch in trial.batches
        if (batch.unmet == 0).any()
    )
