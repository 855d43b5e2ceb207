"""Functions of a matrix of exact numbers or Arb balls, given by its rows. This file is part of the trusted base."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from . import balls
from .arithmetic import to_float
from .balls import Number, exact, finite, maximum, minimum, root_of_square, widen
from .boxed import UNDEFINED, UNKNOWN, missing_among

Rows = list[list[Number]]


def _is_rational(*matrices: Rows) -> bool:
    return all(type(x) is fmpq for matrix in matrices for row in matrix for x in row)


def _rows(matrix: Any) -> Rows:
    return [[x if type(x) is fmpq else finite(x) for x in row] for row in matrix.tolist()]


def product(left: Rows, right: Rows) -> Rows:
    kind = fmpq_mat if _is_rational(left, right) else arb_mat
    return _rows(kind(left) * kind(right))


def solve(matrix: Rows, vector: list[Number]) -> Number:
    rational = _is_rational(matrix)
    if rational and fmpq_mat(matrix).det() == 0:
        return UNDEFINED
    if rational and _is_rational([vector]):
        return fmpq_mat(matrix).solve(fmpq_mat([[x] for x in vector])).entries()
    return [finite(x) for x in arb_mat(matrix).solve(arb_mat([[x] for x in vector]), nonstop=True).entries()]


def det(matrix: Rows) -> Number:
    return fmpq_mat(matrix).det() if _is_rational(matrix) else finite(arb_mat(matrix).det())


def inverse(matrix: Rows) -> Number:
    if not _is_rational(matrix):
        return _rows(arb_mat(matrix).inv(nonstop=True))
    return UNDEFINED if det(matrix) == 0 else _rows(fmpq_mat(matrix).inv())


def rank(matrix: Rows) -> Number:
    return fmpq(fmpq_mat(matrix).rank()) if _is_rational(matrix) else UNKNOWN


def expm(matrix: Rows) -> Number:
    if all(x == 0 for row in matrix for x in row):
        return [[fmpq(int(i == j)) for j in range(len(matrix))] for i in range(len(matrix))]
    return _rows(arb_mat(matrix).exp())


def _distinct_roots(matrix: fmpq_mat) -> list[tuple[Number, int]] | None:
    """From the characteristic polynomial, because `eig` fails on repeated eigenvalues. None unless all are real."""
    found = []
    for factor, multiplicity in matrix.charpoly().factor()[1]:
        if factor.degree() == 1:
            found.append((-factor[0] / factor[1], multiplicity))
            continue
        roots = [root for root, _ in factor.complex_roots()]
        if not all(root.imag.is_zero() for root in roots):  # FLINT marks each real root so
            return None
        found += [(root.real, multiplicity) for root in roots]
    return found


def _descending(roots: list[tuple[Number, int]]) -> list[Number]:
    values = [
        value for value, multiplicity in sorted(roots, key=lambda r: -to_float(r[0])) for _ in range(multiplicity)
    ]
    if all(a is b or a >= b for a, b in itertools.pairwise(values)):
        return values
    # A sorting network, since overlapping balls have no order.
    for last in range(len(values) - 1, 0, -1):
        for i in range(last):
            values[i], values[i + 1] = maximum(*values[i : i + 2]), minimum(*values[i : i + 2])
    return values


def _by_its_centre(matrix: Rows, spectrum: Callable[[fmpq_mat], list[Number]]) -> Number:
    """By Weyl's inequality, no value moves by more than the perturbation's entries add up to."""
    centres = [[x if type(x) is fmpq else exact(x.mid()) for x in row] for row in matrix]
    if any(x is None for row in centres for x in row):
        return UNKNOWN
    radius = sum(x.rad() for row in matrix for x in row if type(x) is arb)
    return [widen(value, radius) for value in spectrum(fmpq_mat(centres))]


def singular_values(matrix: Rows) -> Number:
    return _by_its_centre(
        matrix, lambda m: list(map(root_of_square, _descending(_distinct_roots(m * m.transpose()) or [])))
    )


def symmetric_eigenvalues(matrix: Rows) -> Number:
    """Those of (A + Aᵀ)/2."""
    return _by_its_centre(matrix, lambda m: _descending(_distinct_roots((m + m.transpose()) / 2) or []))


def eigenvalues(matrix: Rows) -> Number:
    """Complex ones have no order that authors agree on."""
    roots = _distinct_roots(fmpq_mat(matrix)) if _is_rational(matrix) else None
    return UNKNOWN if roots is None else _descending(roots)


def _of_symmetric(matrix: Rows, function: Callable[[Number], Number]) -> Number:
    """Lagrange's polynomial through the distinct eigenvalues, at the matrix. The caller sees to its symmetry."""
    rational, size = _is_rational(matrix), len(matrix)
    if rational:
        points = [root for root, _ in _distinct_roots(fmpq_mat(matrix)) or []]
    elif not isinstance(points := symmetric_eigenvalues(matrix), list):
        return UNKNOWN
    values = list(map(function, points))
    if lacking := missing_among(values):
        return lacking
    if not points or not all(a > b or a < b for a, b in itertools.combinations(points, 2)):
        return UNKNOWN
    kind = fmpq_mat if rational and _is_rational([points], [values]) else arb_mat
    whole, unit, result = (
        kind(matrix),
        kind([[int(i == j) for j in range(size)] for i in range(size)]),
        kind(size, size),
    )
    for n, (point, value) in enumerate(zip(points, values, strict=True)):
        projection = unit
        for other in points[:n] + points[n + 1 :]:
            projection = projection * (whole - unit * other) * (1 / (point - other))
        result += projection * value
    return _rows(result)


def symmetric_power(matrix: Rows, exponent: Number) -> Number:
    def power(x: Number) -> Number:
        return balls.power(x, exponent) if x > 0 or exponent > 0 or exponent < 0 else UNKNOWN

    return _of_symmetric(matrix, power)


def symmetric_log(matrix: Rows) -> Number:
    return _of_symmetric(matrix, balls.function("log"))


FUNCTIONS: dict[str, Callable[..., Number]] = {
    function.__name__: function
    for function in (
        solve, det, inverse, rank, expm, singular_values, symmetric_eigenvalues, eigenvalues, symmetric_power,
        symmetric_log,
    )
} | {"matrix_product": product}  # fmt: skip
