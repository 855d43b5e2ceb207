"""How large the sides of a relation about matrices are, in floats. An order or an equation has 0 on its right."""

from __future__ import annotations

import numpy as np

from ..exact.arithmetic import Array
from ..exact.evaluator import Evaluator
from ..logic.terms import Term

ROUNDING = 1e-11  # relative to the bulk: inverses and eigenvalues lose more digits than sums do
_MEASURES = ("trace", "frobenius", "spectral_norm", "sigma_min", "nuclear", "lambda_max", "lambda_min", "norm")


def bulk(scope: Evaluator, term: Term) -> Array:
    """A bound on the entries, if nothing in the term cancelled."""
    scope.ar.work += 2
    if term.op in ("add", "neg", "abs", "transpose", "definiteness", *_MEASURES):
        return sum(bulk(scope, arg) for arg in term.args)
    if term.op in ("mul", "matmul", "dot", "outer"):
        return np.prod(np.broadcast_arrays(*(bulk(scope, arg) for arg in term.args)), axis=0)
    if term.op == "det":
        return bulk(scope, term.args[0]) ** len(scope(term.args[0]))
    if term.op == "pow" and term.args[1].op == "num":
        return bulk(scope, term.args[0]) ** scope(term.args[1])
    value = np.abs(scope(term))
    return value.reshape(-1, value.shape[-1]).max(axis=0) + (term.op == "log")


def size_of_sides(scope: Evaluator, low: Term, high: Term, is_an_order: bool) -> Array:
    """Of two ordered matrices, it is that along the direction in which the order comes nearest to failing."""
    if not is_an_order or "zeros" in (low.op, high.op):
        return bulk(scope, low) + bulk(scope, high)
    sides = [np.moveaxis(side, -1, 0) for side in np.broadcast_arrays(scope(low), scope(high))]
    scope.ar.charge(len(sides[0]) * 12 * (200 + 15 * sides[0][0].size))
    v = np.linalg.eigh(np.nan_to_num(sides[1] - sides[0], nan=0, posinf=0, neginf=0)).eigenvectors[:, :, 0]
    return sum(np.abs(np.einsum("bi,bij,bj->b", v, side, v)) for side in sides)
