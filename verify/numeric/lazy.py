"""Solve a program with few of its rows, and show that the others change nothing. Most never bind."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .interior import HIGH, LOW, Path, Program
from .rows import Rows

MOST_ROWS = 4000  # in use at once
LEEWAY = 4  # so many times a tolerance is still accepted, where rounding stops the path
_MOST_STEPS = 120
_EARLY = 20  # steps, in which an iterate that is far from the end violates rows to no purpose
_MOST_STARTS = 6
_SMALL = 700  # rows, with which it is cheap to take up all that may be needed
_NUDGE = 0.01  # of the value


class Estimate(NamedTuple):
    value: float
    error: float


class Tolerance(NamedTuple):
    relative: float
    absolute: float

    def used_by(self, estimate: Estimate) -> float:
        """At most 1 if it is met."""
        share = estimate.error / max(self.relative * abs(estimate.value), self.absolute)
        return share if math.isfinite(share) else math.inf


@dataclass
class _Work:
    """A step costs the cube of its count of rows. Work is counted, so that load cannot change a result."""

    left: float


_SPENT = {"work": 0.0}


def work_so_far() -> float:
    """Of all solving in this process, in nominal microseconds. A caller takes differences."""
    return _SPENT["work"]


def solve(program: Program, tolerance: Tolerance, most_work: float = 6e11) -> Estimate:
    """If the tolerance is never met, this is the best that was reached."""
    found, work = [], _Work(most_work)
    with np.errstate(all="ignore"):
        for start in range(_MOST_STARTS):
            if start % 2 == 0 and len(program.rows) > _SMALL and not program.is_likely.all():
                path = Path(program)
                found.append(_with_likely_rows(path, program, tolerance, work))
                if tolerance.used_by(found[-1]) <= LEEWAY or _is_too_small(path, tolerance):
                    break
            path = Path(program)
            found.append(_follow(path, tolerance, work, takes_up=True))
            if tolerance.used_by(found[-1]) <= LEEWAY:
                break
            is_likely = path.in_use | _violated_at_the_end(path)
            if not is_likely[path.is_lazy].any() or is_likely.sum() > MOST_ROWS or work.left < 0:
                break
            program = replace(program, is_likely=is_likely)
    return min(found, key=tolerance.used_by)


def _follow(path: Path, tolerance: Tolerance, work: _Work, takes_up: bool) -> Estimate:
    best, last_error, short_steps = Estimate(math.nan, math.inf), math.inf, 0
    for count in range(_MOST_STEPS):
        estimate = Estimate(path.value, path.error)
        used = tolerance.used_by(estimate)
        if used <= 1 or (takes_up and (path.error < 0.03 * abs(path.value) or count > _EARLY)):
            most = min(2 * len(path.levels), MOST_ROWS - len(path.rows)) if takes_up else 0
            error = estimate.error + path.rounding() + path.check_lazy_rows(max(most, 0))
            estimate = Estimate(estimate.value, error)
            best = min(best, estimate, key=tolerance.used_by)
        is_settled = not takes_up and used <= 1 and estimate.error > 0.7 * last_error  # the violation stays
        last_error = estimate.error if used <= 1 else math.inf
        if tolerance.used_by(best) <= 1 or is_settled or path.has_no_end or work.left < 0:
            break
        work.left -= len(path.rows) ** 3
        _SPENT["work"] += 0.02 * len(path.rows) ** 2
        length = path.advance()
        # Rows that come late can jam the path. It is then quicker to start again with them.
        short_steps += length < 0.3 and path.in_use[path.is_lazy].any()
        if not length or short_steps > 3:
            break
    return best


def _is_too_small(path: Path, tolerance: Tolerance) -> bool:
    """For double precision. More rows could only make the value smaller still."""
    return abs(path.value) < 1e-9 and tolerance.used_by(Estimate(path.value, path.error + path.rounding())) > LEEWAY


def _violated_at_the_end(path: Path) -> np.ndarray:
    """If the rows in use leave the ratio unbounded, the others may still bound it."""
    values = np.where(path.in_use, 0, path.values())
    is_violated = values < -1e-9 * np.sum(path.factor() ** 2)
    is_violated[np.argsort(values)[4 * len(path.levels) :]] = False
    return is_violated


def _with_likely_rows(path: Path, program: Program, tolerance: Tolerance, work: _Work) -> Estimate:
    """They bound the value from above. It remains to find one worst case that meets the other rows too.

    The path ends amid all the worst cases, and may violate thousands of rows there. A small price on the lengths of
    the vectors moves its end to a simple one, at a loss of second order. That suits gradients. The images under a
    map are simplest where they are longest, so a reward is tried next.
    """
    above = _follow(path, tolerance, work, takes_up=False)
    if tolerance.used_by(above) <= 1 or tolerance.used_by(Estimate(path.value, path.error)) > 1:
        return above
    squares = np.sum(path.factor() ** 2, axis=1) / path.weights[LOW]
    each = _NUDGE * abs(path.value) / len(squares)
    for prices in (each / np.maximum(squares, each / _NUDGE), np.full(len(squares), -0.1 * each / squares.max())):
        nudged = Path(replace(program, rows=_with_squares(program.rows, LOW, -prices)))
        below, values = _follow(nudged, tolerance, work, takes_up=False), nudged.values()
        reached = (values[LOW] + prices @ np.sum(nudged.factor() ** 2, axis=1)) / -values[HIGH]
        found = Estimate(path.value, max(path.error, below.error, abs(path.value - reached)))
        above = min(above, found, key=tolerance.used_by)
        if tolerance.used_by(above) <= LEEWAY:
            break
    return above


def _with_squares(rows: Rows, row: int, weights: np.ndarray) -> Rows:
    """With a weighted sum of the vectors' squared lengths added to one row."""
    place = np.searchsorted(rows.owner, row)
    return Rows(
        np.insert(rows.u, place, np.diag(weights), axis=0),
        np.insert(rows.v, place, np.eye(len(weights)), axis=0),
        np.insert(rows.owner, place, [row] * len(weights)),
        rows.numbers,
    )
