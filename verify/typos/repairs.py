"""What a false claim was meant to say: the smallest edits that make it pass, the tight ones first."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..arithmetic.base import Array
from ..budget import Budget
from ..language.statement import Statement
from ..language.terms import Term, conjuncts
from ..models.instances import from_json
from ..results import Record
from .bench import Bench, Trial, is_trivial
from .edits import Edit, Place, edits_of, narrowings, places
from .landscape import Landscape
from .units import Units

MOST_REPAIRS = 3


@dataclass
class Candidate:
    edit: Edit
    trial: Trial
    penalty: float


def diagnose(statement: Statement, witness: Record, budget: Budget) -> Record:
    if statement.is_random:
        return {"repairs": [], "no_repair": "edits are not tried on claims about chance"}
    bench = Bench(statement, budget)
    bench.witnesses.append(from_json(statement, witness["values"]))
    landscape = Landscape(bench)
    found = {
        "where": landscape.where(),
        "constant": landscape.constant()[0],
        "units": Units(statement).disagreement(),
    }
    allowance = budget.scale * (6e6 if statement.is_scalar else 18e6)
    repairs = []
    for edit in ranked(bench, allowance):
        record = bench.full_check(edit)
        if record["verdict"] in ("proved", "survived") and not _only_ties(record, statement):
            repairs.append(record)
        if len(repairs) == MOST_REPAIRS or bench.work > 1.3 * allowance:
            break
    result: Record = {"repairs": repairs, "diagnosis": {key: text for key, text in found.items() if text}}
    return (
        result
        if repairs
        else result | {"no_repair": "no single edit was found that makes it true and still says something"}
    )


def _only_ties(record: Record, statement: Statement) -> bool:
    """An inequality that became an identity, or was narrowed to its equality case, is not what was meant."""
    search = record["search"]
    return search["ties"] == search["certified"] and all(
        link.op != "eq" for link in conjuncts(statement.shows)
    )


def ranked(bench: Bench, allowance: float) -> Iterator[Edit]:
    """Edits that outlast a short search, the best first."""
    statement, candidates = bench.statement, []
    conflicts = Units(statement).conflicts()
    edits = sorted(
        [*edits_of(statement), *narrowings(statement), *_constants(bench)], key=lambda edit: edit.cost
    )
    until = bench.work + 0.4 * allowance
    # Edits of the conclusion share their samples, and cost far less than the others.
    for edit in sorted(edits, key=lambda edit: edit.cost + 0.5 * (not edit.in_conclusion)):
        if bench.work > until:
            break
        bench.work += 400
        if not edit.is_well_formed(statement) or (
            not edit.in_conclusion and bench.known_to_fail(edit.statement, 1)
        ):
            continue
        trial = bench.trial(edit)
        if not trial.fails and not is_trivial(edit, trial):
            penalty = (
                edit.cost
                + _looseness(edit, trial, bench)
                + 0.9 * (Units(edit.statement).conflicts() - conflicts)
            )
            candidates.append(Candidate(edit, trial, penalty))
    offered: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: candidate.penalty):
        if bench.work > allowance or (offered and candidate.penalty > offered[0].penalty + 2.5):
            return
        edit = candidate.edit
        if any(_same(candidate, other) for other in offered) or bench.known_to_fail(edit.statement):
            continue
        if (
            not bench.certified_to_fail(edit, candidate.trial)
            and not bench.hunt(edit.statement, 0.12).against
        ):
            offered.append(candidate)
            yield edit


def _same(a: Candidate, b: Candidate) -> bool:
    """Two spellings of one repair. Of several ranges for one variable, the first is enough."""
    if (
        a.edit.in_hypothesis
        and b.edit.in_hypothesis
        and a.edit.term.free == b.edit.term.free
        and len(a.edit.term.free) == 1
    ):
        return True
    first, second = a.trial.links, b.trial.links
    alike = first.shape == second.shape and np.allclose(first, second, rtol=1e-7, atol=1e-10, equal_nan=True)
    return alike and not (a.edit.in_hypothesis or b.edit.in_hypothesis)


def _looseness(edit: Edit, trial: Trial, bench: Bench) -> float:
    """A bound in print is nearly attained somewhere, is of the right size elsewhere, and covers many cases."""
    met = ~np.isnan(trial.tightness)
    rows = [row[~np.isnan(row)] for row in trial.links]

    def slack(tightness: Array) -> Array:
        return np.log((1 - tightness) / np.maximum(1 + tightness, 1e-4))

    # The instances that broke the original are where the right bound must be close.
    before = bench.original.links
    same_samples = not edit.in_hypothesis and before.shape == trial.links.shape
    mended = trial.links[(before > 0) & ~np.isnan(trial.links)] if same_samples else np.zeros(0)
    at_best = np.mean([min(float(slack(row.max())), 1.5) for row in rows])
    typical = np.mean([float(np.minimum(slack(row), 4).mean()) for row in rows])
    where_it_failed = float(np.minimum(slack(mended), 4).mean()) if len(mended) else typical
    lost = 0.0
    if edit.in_hypothesis:
        kept = np.concatenate(
            [batch.shortfall(edit.statement.hypotheses) == 0 for batch in bench.original.batches]
        )
        lost = 1 - kept[~np.isnan(bench.original.tightness)].mean() if met.any() and kept.any() else 0.6
    return 0.8 * at_best + 0.2 * typical + 0.2 * where_it_failed + 0.6 * lost + 3 * trial.broken.mean()


def _constants(bench: Bench) -> Iterator[Edit]:
    """A decimal constant, moved just far enough: what a rounding in the wrong direction calls for."""
    statement = bench.statement
    for place in places(statement):
        for old in (term for term in place.term.walk() if term.op == "num" and _is_measured(term.value)):
            for direction in (1, -1):
                if (edit := _moved(bench, place, old, direction)) is not None:
                    yield edit


def _is_measured(value: Fraction) -> bool:
    return value.denominator > 1 or (value > 12 and value % 10 != 0)


def _moved(bench: Bench, place: Place, old: Term, direction: int) -> Edit | None:
    unit = Fraction(1, 10 ** next(n for n in range(1001) if (old.value * 10**n).denominator == 1))

    def edit(steps: int) -> Edit:
        new = Term("num", value=old.value + direction * steps * unit)
        term = place.term.rewrite(lambda part: new if part is old else part)
        # The further it moves, the less it looks like rounding.
        return Edit(
            "constant",
            0.5 + place.cost + 0.25 * math.log10(steps) + 3 * float(steps * unit / old.value),
            place,
            term,
            old,
            new,
        )

    def fails(steps: int) -> bool:
        moved = edit(steps)
        return bool(bench.known_to_fail(moved.statement, 3)) or bench.trial(moved).fails

    low, high = 0, int(old.value / unit / 4)
    for _ in range(4):
        if not high or fails(high):
            return None
        least = high
        while least - low > 1:
            middle = (low + least) // 2
            low, least = (middle, least) if fails(middle) else (low, middle)
        if not bench.hunt(edit(least).statement, 0.12).against:
            return edit(least)
        low = least
    return None
