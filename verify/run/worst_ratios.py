"""What a worker does for a worst case: one row of a table, or the curve that a report shows."""

from __future__ import annotations

import math
from fractions import Fraction

from ..exact.algebra import Rejected
from ..kernel.methods.timeline import world_of
from ..logic.statement import Statement
from ..notation.text import plain_name
from ..readers.settings import parameters_of
from ..search.horizon import counts_of
from ..search.worst.ratio import Worst, worst_ratio
from ..search.worst.values import checked, simple_values
from .worst_cases import Curve, Row, is_about_a_method, row_without_ratio, written

_LAST_COUNT = 10  # of a curve
_FEWEST_POINTS = 3


def row_of(parts: dict[str, Statement], values: dict[str, Fraction]) -> Row:
    """A claim has the largest ratio of its parts."""
    found = []
    for name, statement in parts.items():
        try:
            found.append(worst_ratio(statement, {key: values[key] for key in parameters_of(statement)}))
        except Rejected as error:
            return row_without_ratio(values, f"part “{name}”: {error}" if name else str(error))
    row: Row = {"at": written(values), "ratio": max(each.ratio for each in found)}
    if row["ratio"] == math.inf:
        row["ratio"], row["unbounded"] = None, True
    if reasons := _reasons(found):
        row["relaxed"] = reasons
    return row


def _reasons(found: list[Worst]) -> list[str]:
    return list(dict.fromkeys(reason for each in found for reason in each.relaxed))


def curve_of(statement: Statement) -> Curve | None:
    """At the simplest values that meet the hypotheses. None if the claim has no count of steps, or no program."""
    if not is_about_a_method(statement):
        return None
    try:
        world = world_of(statement)
    except Rejected:
        return None
    names = parameters_of(statement)
    whole = counts_of(world, dict.fromkeys(names, Fraction(1)))
    counter = next((name for name in reversed(names) if name in statement.counters and name in whole), None)
    if counter is None:
        return None
    for values in simple_values(world, [name for name in names if name != counter]):
        rows = [values | {counter: Fraction(count)} for count in range(_LAST_COUNT + 1)]
        if all(checked(world, rows[-1]).values()) or all(checked(world, rows[1]).values()):
            rows = [row for row in rows if all(checked(world, row).values())]
            if len(rows) >= _FEWEST_POINTS:
                return _curve(statement, counter, rows)
    return None


def _curve(statement: Statement, counter: str, rows: list[dict[str, Fraction]]) -> Curve | None:
    found: dict[int, Worst] = {}
    for tried, row in enumerate(rows):
        if tried - len(found) > 1:  # the first count may have no ratio. More failures would only cost time.
            break
        try:
            worst = worst_ratio(statement, row)
        except Rejected:
            continue
        if math.isfinite(worst.ratio):
            found[int(row[counter])] = worst
    if len(found) < _FEWEST_POINTS:
        return None
    ratios = [float(f"{each.ratio:.4g}") for each in found.values()]  # so that the solver's last digits change no page
    at = {plain_name(name): str(value) for name, value in rows[0].items() if name != counter}
    return Curve(plain_name(counter), list(found), ratios, at, _reasons(list(found.values())))
