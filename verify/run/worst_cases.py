"""Worst cases of many claims at many values, on worker processes. They are estimates, and never verdicts."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, NotRequired, TypedDict

from ..logic.statement import Statement
from ..readers.claim import Claim
from ..readers.settings import Settings, parameters_of, parameters_of_claim
from .serving import Failure, Job
from .workers import Pool, in_order

MOST_STEPS = 150
_MEMBERS = ("function", "family", "map", "set")


class Row(TypedDict):
    at: dict[str, str]
    ratio: float | None
    unbounded: NotRequired[bool]
    reason: NotRequired[str]  # why there is no ratio
    relaxed: NotRequired[list[str]]  # why it is only an upper estimate


class WorstCase(TypedDict):
    id: str
    worst: list[Row]
    reason: NotRequired[str]  # why there is no row


class Curve(NamedTuple):
    """What a report shows. Names are as they are printed."""

    counter: str
    counts: list[int]
    ratios: list[float]
    at: dict[str, str]
    relaxed: list[str]


def is_answered(record: WorstCase) -> bool:
    return "reason" not in record and not any("reason" in row for row in record["worst"])


def is_about_a_method(statement: Statement) -> bool:
    return any(variable.kind in _MEMBERS and variable.shape for variable in statement.variables.values())


def estimates(
    claims: list[Claim], settings: Settings, pool: Pool, seconds: float, records: list[WorstCase]
) -> Iterator[WorstCase]:
    """Yields each claim's record once it is whole. `records` gets each row as it comes, in case the run is stopped."""
    faults = [_fault_of(claim, settings) for claim in claims]
    tables = [[] if fault else _table_of(claim, settings) for claim, fault in zip(claims, faults, strict=True)]
    jobs = [
        Job("verify.run.worst_ratios:row_of", ({n: task.statement for n, task in claim.tasks.items()}, values), seconds)
        for claim, table in zip(claims, tables, strict=True)
        for values in table
    ]
    outcomes = in_order(pool.run(jobs))
    for claim, fault, table in zip(claims, faults, tables, strict=True):
        records.append(WorstCase(id=claim.id, worst=[]))
        if fault:
            records[-1]["reason"] = fault
        for values, row in zip(table, outcomes, strict=False):
            records[-1]["worst"].append(row_without_ratio(values, row.reason) if isinstance(row, Failure) else row)
        yield records[-1]


def written(values: dict[str, Fraction]) -> dict[str, str]:
    return {name: str(value) for name, value in values.items()}


def row_without_ratio(values: dict[str, Fraction], reason: str) -> Row:
    return {"at": written(values), "ratio": None, "reason": reason}


def _table_of(claim: Claim, settings: Settings) -> list[dict[str, Fraction]]:
    names = parameters_of_claim(claim)
    return [dict(zip(names, values, strict=True)) for values in itertools.product(*(settings[n] for n in names))]


def _fault_of(claim: Claim, settings: Settings) -> str:
    if claim.problem:
        return claim.problem
    statements = [task.statement for task in claim.tasks.values()]
    if not all(map(is_about_a_method, statements)):
        return "it is not about a method: it has no function, map or set of vectors whose class could be searched"
    if missing := [name for name in parameters_of_claim(claim) if name not in settings]:
        return f"it needs a value for {', '.join(missing)}: add --at {' '.join(f'{name}=…' for name in missing)}"
    for statement in statements:
        for name in parameters_of(statement):
            if statement.variables[name].kind != "real" and settings[name][0].denominator != 1:
                return f"{name} is an integer, and {settings[name][0]} is not"
            if name in statement.counters and max(map(abs, settings[name])) > MOST_STEPS:
                return f"{name} counts steps, and may be at most {MOST_STEPS}"
    return ""
