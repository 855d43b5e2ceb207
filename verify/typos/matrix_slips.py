"""Slips with matrices. A Loewner order or an equation is edited as the two sides that were typed."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from ..logic.matrices import compared, is_matrix, is_positive, precedes
from ..logic.statement import Statement
from ..logic.terms import ONE, RELATIONS, Term, num, op, rational, upward
from ..logic.types import IllTyped
from ..logic.vectors import equation
from .slips import Site, Slip

# Beside each operator's twin.
_MISTAKEN_FOR = {
    "spectral_norm": ("sigma_min", "nuclear", "lambda_max"), "frobenius": ("nuclear",), "nuclear": ("spectral_norm",),
    "sigma_min": ("lambda_min",), "lambda_min": ("sigma_min",),
    "lambda_max": ("trace", "spectral_norm"), "trace": ("lambda_max",), "norm": ("norm1",), "norm1": ("norm",),
}  # fmt: skip
_POWERS = {Fraction(2): 1.2, Fraction(1, 2): 1.3}


def opened(formula: Term) -> Term:
    """With ≤, < and = between the arrays themselves."""

    def open_one(term: Term) -> Term:
        pair = compared(term)
        return op({"ge": "le", "gt": "lt"}.get(term.op, "eq"), *pair) if pair else term

    return formula.rewrite(open_one)


def closed(formula: Term) -> Term:
    """The reverse. It raises `IllTyped` if two sides can no longer be compared, or are the same."""

    def close_one(term: Term) -> Term:
        if term.op not in RELATIONS or not term.shape:
            return term
        low, high = upward(term).args
        if low is high or low.shape != high.shape:
            raise IllTyped("this compares nothing")
        return equation(low, high) if term.op == "eq" else precedes(low, high, term.op in ("lt", "gt"))

    return formula.rewrite(close_one)


def entrywise_count(formula: Term) -> int:
    """How many of its operations treat an array entry by entry, as 1/A or A + 1 would. A slip adds none."""

    def is_linear(term: Term) -> bool:
        arrays = [arg for arg in term.args if arg.shape]
        if term.op in ("add", "neg"):
            return len(arrays) == len(term.args) and len({arg.shape for arg in arrays}) == 1
        return len(arrays) == 1 and (term.op == "mul" or (term.op == "div" and not term.args[1].shape))

    return sum(part.operator.entrywise and bool(part.shape) and not is_linear(part) for part in formula.walk())


def matrix_slips(site: Site, statement: Statement) -> Iterator[Slip]:
    term = site.term
    if term.op in RELATIONS or term.op == "identity":
        return
    for other in _MISTAKEN_FOR.get(term.op, ()):
        with contextlib.suppress(IllTyped):
            yield Slip("function", op(other, *term.args), 1.4)
    if term.op == "matmul" and not (site.parent is not None and site.parent.op == "matmul"):
        yield from _swaps(term)
    if term.op == "matmul":
        yield from (Slip("factor", arg, 1.6) for arg in term.args if arg.shape == term.shape)
    if term.op == "dot" and term.args[1].op != "matmul":
        yield from _weights(term, statement)
    if site.is_side and term.free:
        yield from _dimensions(term, statement)
    if term.op == "transpose":
        yield Slip("transpose", term.args[0], 0.9)
    elif term.op == "inverse":
        yield Slip("inverse", term.args[0], 0.9)
    elif term.op == "matrix_power" and (power := rational(term.args[1])) is not None:
        options = {Fraction(1): 1.0, -power: 1.0, 2 * power: 1.2, power / 2: 1.2, Fraction(1, 2): 1.3}
        yield from (Slip("power", _raised(term.args[0], new), cost) for new, cost in options.items() if new != power)
    elif is_matrix(term) and term.shape[0] is term.shape[1] and term.op in ("sym", "add"):
        yield from _of_a_square(site, statement)


def _raised(matrix: Term, power: Fraction) -> Term:
    return matrix if power == 1 else op("inverse", matrix) if power == -1 else op("matrix_power", matrix, num(power))


def _of_a_square(site: Site, statement: Statement) -> Iterator[Slip]:
    term, above = site.term, site.parent.op if site.parent else ""
    variable = statement.variables.get(term.name)
    if above != "transpose" and variable is not None and "symmetric" not in variable.flags:
        yield Slip("transpose", op("transpose", term), 0.9)
    if above not in ("inverse", "matrix_power"):
        yield Slip("inverse", op("inverse", term), 1.0)
        yield from (Slip("power", _raised(term, power), cost) for power, cost in _POWERS.items())


def _factors(product: Term) -> list[Term]:
    return [factor for arg in product.args for factor in _factors(arg)] if product.op == "matmul" else [product]


def _swaps(product: Term) -> Iterator[Slip]:
    factors = _factors(product)
    for first, second in itertools.combinations(range(len(factors)), 2):
        swapped = list(factors)
        swapped[first], swapped[second] = factors[second], factors[first]
        with contextlib.suppress(IllTyped):
            term = reduce(lambda left, right: op("matmul", left, right), swapped)
            yield from [Slip("order", term, 0.9 if second == first + 1 else 1.2)] * (swapped != factors)


def _weights(product: Term, statement: Statement) -> Iterator[Slip]:
    u, v = product.args
    for matrix in (each for each in _matrices(statement) if each.shape == v.shape * 2):
        for weight in (matrix, op("inverse", matrix)):
            yield Slip("factor", op("dot", u, op("matmul", weight, v)), 1.3)


def _matrices(statement: Statement) -> list[Term]:
    arrays = (statement.symbol(name) for name, variable in statement.variables.items() if variable.kind == "array")
    return list(filter(is_matrix, arrays))


def _dimensions(side: Term, statement: Statement) -> Iterator[Slip]:
    for size in (statement.symbol(name) for name, v in statement.variables.items() if v.kind == "dimension"):
        for factor in (size, op("sqrt", size)):
            yield from (Slip("factor", factor * side, 1.3), Slip("factor", side / factor, 1.5))


def unsaid(statement: Statement) -> Iterator[tuple[Term, float]]:
    """Hypotheses about its square matrices that an author may have taken for granted, with their costs."""
    matrices = _matrices(statement)
    squares = [matrix for matrix in matrices if matrix.shape[0] is matrix.shape[1]]
    for matrix in squares:
        unit = op("identity", matrix.shape[0])
        yield from ((is_positive(matrix), 1.1), (is_positive(matrix, strictly=True), 1.25))
        yield from ((precedes(unit, matrix), 1.7), (precedes(matrix, unit), 1.7))
    yield from ((op("le", op("spectral_norm", matrix), ONE), 1.7) for matrix in matrices)
    for a, b in itertools.combinations(squares, 2):
        if a.shape == b.shape:
            yield equation(op("matmul", a, b), op("matmul", b, a)), 1.3
