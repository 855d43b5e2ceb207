"""Looking at the outcomes of a mean one by one, and keeping them few."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable

import numpy as np

from ..exact.algebra import Rejected
from ..exact.arithmetic import Array
from ..exact.evaluator import Evaluator
from ..exact.laws import OUTCOMES, TooMany, over_outcomes, shares_its_draw, tallied_range
from ..logic.chance import AVERAGES, FINITE_LAWS, draws_in, has_bound_draws, law_of
from ..logic.statement import Statement
from ..logic.terms import Term, mul, op

# For each variant of a layout: the atoms of a law, the laws of a sample, and how far a count may pass its least value.
SHAPES = (
    (2, 1, 1), (1, 1, 3), (2, 1, 3), (3, 1, 1), (2, 1, 8), (3, 2, 2), (2, 2, 2), (2, 1, 30),
    (3, 1, 5), (4, 3, 1), (2, 3, 4), (2, 1, 400), (3, 1, 12), (2, 1, 100), (3, 3, 2), (4, 2, 2),
)  # fmt: skip
_MOST_SEARCHED = 512


def has_finite_outcomes(statement: Statement, term: Term) -> bool:
    laws = (law_of(statement.variables[name]) for name in statement.depends(term) & statement.random_names)
    return all(law is None or law[0] in FINITE_LAWS for law in laws)


def each_outcome(
    scope: Evaluator, body: Term, value_in: Callable[[Evaluator, Term], Array] = Evaluator.__call__
) -> tuple[Array, Array]:
    """A row of values for each outcome of the body's draws, and whether that outcome can happen."""
    found = [scope.ar.missing(False)[None], np.ones((1, 1), dtype=bool)]

    def record(inner: Evaluator) -> Array:
        value, outcomes = value_in(inner, body), inner.values[OUTCOMES]
        found[:] = outcomes.by_outcome(value), scope.ar.sign(outcomes.chances) > 0
        return scope.ar.number(0)

    with contextlib.suppress(TooMany, Rejected):
        over_outcomes(scope, body, record)
    return found[0], found[1]


def size_of_average(statement: Statement, term: Term) -> Term | None:
    """How large a mean would be if its outcomes did not cancel, where they may."""
    may_cancel = term.op == "mean" and term.args[0].op in ("sym", "at", "mul", "add", "dot", "pow")
    if not (may_cancel or term.op in ("covariance", "conditional")) or not has_finite_outcomes(statement, term):
        return None
    return mul(*(op("mean", op("abs", arg)) for arg in term.args[: 1 + (term.op == "covariance")]))


def affordable(statement: Statement, variant: int, wanted: int) -> int:
    """The largest count of copies, up to the one `wanted`, at which each mean has few enough outcomes."""
    atoms, laws, _ = SHAPES[variant % len(SHAPES)]
    bodies = [statement.expand(term.args[0]) for term in statement.subterms() if term.op in AVERAGES]

    def outcomes(body: Term, name: str, count: int) -> int:
        variable, law = statement.variables[name], law_of(statement.variables[name])
        if shares_its_draw(statement, name) or (law and law[0] not in FINITE_LAWS):
            return 1
        each = atoms if law is None else count + 1 if law[0] == "binomial" else 2
        if variable.kind != "sample" or not has_bound_draws(body, statement):
            return each
        has_one_law = law is not None or "identical" in variable.flags or (laws == 1 and not statement.free_sequences)
        is_tallied = has_one_law and tallied_range(statement, name, body)
        return math.comb(count + each - 1, count) if is_tallied else each**count

    def most(count: int) -> int:
        names = ({draw.name for draw in draws_in(body, statement)} for body in bodies)
        return max(
            (math.prod(outcomes(b, name, count) for name in each) for b, each in zip(bodies, names, strict=True)),
            default=1,
        )

    while wanted > 1 and most(wanted) > _MOST_SEARCHED:
        wanted = wanted * 4 // 5
    return wanted
