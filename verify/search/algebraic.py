"""For a polynomial claim, z3 can name a counterexample that no sampling would hit, such as a lone point."""

from __future__ import annotations

import contextlib

import z3
from flint import fmpq

from ..exact.algebra import Rejected
from ..kernel import smt
from ..kernel.goals import Goal
from .exact_points import submit_values
from .knobs import as_columns
from .ledger import Ledger


def ask_z3(ledger: Ledger) -> None:
    statement = ledger.statement
    goal = Goal.of(statement)
    if not goal.is_scalar:
        return
    whole = bool(goal.integers)
    with contextlib.suppress(Rejected):
        solver, encode = smt.refutation_problem(goal, 0, whole, 100_000)
        if smt.solve(solver, whole, seconds=1) == z3.sat:
            model = solver.model()
            values = {
                name: model.eval(encode(statement.symbol(name)), model_completion=True) for name in statement.variables
            }
            values = {
                name: value if z3.is_rational_value(value) else value.approx(40) for name, value in values.items()
            }
            exact = {
                name: fmpq(value.numerator_as_long(), value.denominator_as_long()) for name, value in values.items()
            }
            submit_values(ledger, {name: as_columns([[value]], 1)[0] for name, value in exact.items()})
