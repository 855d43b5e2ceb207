"""Why a program did not converge. Each question is put as a program whose unknowns are bounded, which does."""

from __future__ import annotations

import numpy as np

from ...exact.algebra import require
from ...numeric.interior import HIGH, LOW, Program
from ...numeric.lazy import Tolerance, solve
from ...numeric.rows import Rows

NEVER_POSITIVE = "the right side is never positive, so there is no ratio"
NO_CONVERGENCE = "the solver did not converge in double precision; fewer steps may help"
_WORK = 1e11
_ROUGH = Tolerance(1e-2, 1e-9)


def is_unbounded(program: Program) -> bool:
    """Whether the ratio grows as the unknowns may, beside the right side. Raises `Rejected` if that is never positive.

    A ratio often grows only as their root, and then there is no ray that could show it.
    """
    rows, size, limits = _with_a_size(program.rows)
    low, high = (rows.chosen(np.arange(len(rows)) == row) for row in (LOW, HIGH))
    facts = rows.chosen(np.arange(len(rows)) > HIGH)

    def largest(above: Rows, below: Rows, *more: Rows) -> float:
        added = np.ones(len(limits) + len(more), bool)
        kinds = np.concatenate([program.is_equation, ~added]), np.concatenate([program.is_likely, added])
        found = solve(Program(Rows.stacked([above, below, facts, limits, *more]), *kinds), _ROUGH, _WORK)
        return found.value if _ROUGH.used_by(found) <= 1 else np.nan

    share = largest(high, size)
    require(not share <= 2 * _ROUGH.absolute, NEVER_POSITIVE)
    ratios = [0.0]
    for room in (1e2, 1e4, 1e6):
        both = Rows.stacked([high, size.times(np.array([-share / room]))])
        ratios.append(largest(low, high, Rows(both.u, both.v, 0 * both.owner, both.numbers.sum(axis=0, keepdims=True))))
        if not ratios[-1] > 5 * ratios[-2]:
            return False
    return True


def _with_a_size(rows: Rows) -> tuple[Rows, Rows, Rows]:
    """The rows with one more number; that number plus the trace; and rows that keep it above each of the others."""
    vectors, count = rows.u.shape[1], rows.numbers.shape[1]
    size = Rows(np.eye(vectors), np.eye(vectors), np.zeros(vectors, int), np.eye(1, count + 1, count))
    above = np.column_stack([np.vstack([np.eye(count), -np.eye(count)]), np.ones(2 * count)])
    limits = Rows(rows.u[:0], rows.v[:0], rows.owner[:0], above)
    return Rows(rows.u, rows.v, rows.owner, np.pad(rows.numbers, ((0, 0), (0, 1)))), size, limits
