"""The values of the operators on matrices, in any arithmetic."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..logic.statement import Statement
from ..logic.terms import Term
from .algebra import Rejected
from .arithmetic import Arithmetic, Array, Truth, both
from .words import Words

if TYPE_CHECKING:
    from .evaluator import Evaluator

_HIGHEST_POWER = 2**20
_FLOAT_NOISE = 1e-14  # of an eigenvalue, relative to the entries


def symmetric_names(statement: Statement) -> frozenset[str]:
    return frozenset(name for name, variable in statement.variables.items() if "symmetric" in variable.flags)


@lru_cache(maxsize=1024)
def is_symmetric_by_form(matrix: Term, names: frozenset[str]) -> bool:
    try:
        return Words(names).is_symmetric(matrix)
    except Rejected:
        return False


def is_symmetric(ar: Arithmetic, matrix: Array) -> Truth:
    return ar.agree(matrix, matrix.swapaxes(0, 1), np.abs(matrix).max(axis=(0, 1)) if ar.rounds else 0)


def _symmetry(scope: Evaluator, matrix: Term) -> Truth:
    """Balls never show two entries to be equal, but algebra may."""
    statement = scope.statement
    if is_symmetric_by_form(statement.expand(matrix), symmetric_names(statement)):
        return np.ones(1)
    return is_symmetric(scope.ar, scope(matrix))


def value_of(scope: Evaluator, term: Term) -> Array:
    ar, args = scope.ar, term.args
    if term.op == "identity":
        return ar.identity(scope.size(args[0]))
    x = scope(args[0])
    match term.op:
        case "trace":
            return ar.total(x[np.arange(len(x)), np.arange(len(x))])
        case "frobenius":
            return ar.norm(x.reshape(-1, x.shape[-1]))
        case "spectral_norm" | "sigma_min" | "nuclear":
            values = ar.linear("singular_values", x if x.shape[0] <= x.shape[1] else x.swapaxes(0, 1))
            return ar.total(values) if term.op == "nuclear" else values[0 if term.op == "spectral_norm" else -1]
        case "eigenvalues" | "lambda_max" | "lambda_min":
            values, symmetric = ar.linear("symmetric_eigenvalues", x), _symmetry(scope, args[0]) == 1
            values = values if symmetric.all() else np.where(symmetric, values, ar.linear("eigenvalues", x))
            return values if term.op == "eigenvalues" else values[0 if term.op == "lambda_max" else -1]
        case "definiteness":
            return _definiteness(scope, *args)
        case "matrix_power" if args[1].is_integer:
            return _integer_power(ar, x, ar.integers(scope(args[1])))
        case "matrix_power" | "logm":
            value = ar.linear("symmetric_log" if term.op == "logm" else "symmetric_power", x, *map(scope, args[1:]))
            return np.where(_symmetry(scope, args[0]) == 1, value, ar.missing(False))
    return ar.linear(term.op, x)


def _definiteness(scope: Evaluator, low: Term, high: Term) -> Array:
    """Authors differ on the order of matrices that are not symmetric, but all deny it where a form is negative."""
    ar = scope.ar
    least = ar.linear("symmetric_eigenvalues", scope(high) - scope(low))[-1]
    if ar.rounds:
        size = (np.abs(scope(high)) + np.abs(scope(low))).sum(axis=(0, 1))
        least = np.where(np.abs(least) < _FLOAT_NOISE * size, 0.0, least)
    is_known = (both(_symmetry(scope, low), _symmetry(scope, high)) == 1) | (ar.sign(least) < 0)
    lacking = least if ar.rounds else np.where(np.isnan(ar.floats(least)), least, ar.missing(False))
    return np.where(is_known, least, np.nan if ar.rounds else lacking)


def _integer_power(ar: Arithmetic, x: Array, counts: Array) -> Array:
    """By squaring, each instance to its own exponent."""
    ar.keep_to(_HIGHEST_POWER, np.abs(counts), "a power of a matrix may be {}")
    usable = np.abs(counts) <= _HIGHEST_POWER
    left = np.where(usable, np.abs(counts), 0).astype(int)
    square = np.where(counts < 0, ar.linear("inverse", x), x) if (counts < 0).any() else x
    result = ar.identity(len(x)) + 0 * square
    while left.any():
        result, left = np.where(left % 2 == 1, ar.trim(ar.matmul(result, square)), result), left // 2
        square = ar.trim(ar.matmul(square, square)) if left.any() else square
    return np.where(usable, result, ar.missing(False))
