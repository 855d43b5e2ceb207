"""Matrices of every size: the Loewner order, symmetry, and which terms speak of them.

Relations are between numbers. So A ⪯ B says that `definiteness(A, B)`, the least eigenvalue of B − A, is not
negative, and two matrices are equal when their difference has no length.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from .terms import RELATIONS, ZERO, Term, ge, gt, op
from .types import ClaimError
from .vectors import sides_of

if TYPE_CHECKING:
    from .statement import Statement

OF_EIGENVALUES = ("lambda_max", "lambda_min", "definiteness")
OF_SINGULAR_VALUES = ("spectral_norm", "sigma_min")
OPERATORS = (
    *OF_EIGENVALUES, *OF_SINGULAR_VALUES, "inverse", "matrix_power", "logm", "identity", "trace", "det", "rank",
    "eigenvalues", "frobenius", "nuclear",
)  # fmt: skip


def is_matrix(term: Term) -> bool:
    return term.type.has_entries and len(term.shape) == 2


def identity(size: Term) -> Term:
    return op("identity", size)


def precedes(low: Term, high: Term, strictly: bool = False) -> Term:
    """low ⪯ high, or low ≺ high. Each side is then symmetric."""
    return (gt if strictly else ge)(op("definiteness", low, high), ZERO)


def is_positive(matrix: Term, strictly: bool = False) -> Term:
    return precedes(op("zeros", *matrix.shape), matrix, strictly)


def ordered_pair(relation: Term) -> tuple[Term, Term] | None:
    """The lower and the higher matrix, if the relation is the Loewner order."""
    if relation.op in ("ge", "gt") and relation.args[0].op == "definiteness" and relation.args[1] is ZERO:
        return relation.args[0].args[0], relation.args[0].args[1]
    return None


def has_matrices(statement: Statement) -> bool:
    """Whether it is about matrices as such. An array of rows, as of data, does not make it so."""
    return any(term.op in OPERATORS for term in statement.subterms()) or any(
        "symmetric" in variable.flags for variable in statement.variables.values()
    )


def has_only_plain_arrays(statement: Statement) -> bool:
    """Whether some variable is a matrix, and none is more than a number or an array."""
    variables = statement.variables.values()
    plain = all(variable.kind in ("real", "integer", "dimension", "array") for variable in variables)
    return plain and (has_matrices(statement) or any(len(variable.shape) == 2 for variable in variables))


def with_symmetry(statement: Statement) -> Statement:
    """A hypothesis in the Loewner order says of the matrices that it compares that they are symmetric."""
    for term in statement.subterms():
        if any(arg.op == "definiteness" for arg in term.args) and not (term.op in RELATIONS and ordered_pair(term)):
            raise ClaimError("two matrices can only be compared, as in A \\preceq B")
    sides = (side for term in statement.hypotheses for side in ordered_pair(statement.expand(term)) or ())
    variables = dict(statement.variables)
    for name in {name for side in sides for name in _summed(side)}:
        if variables[name].kind == "array" and "symmetric" not in variables[name].flags:
            variables[name] = replace(variables[name], flags=(*variables[name].flags, "symmetric"))
    return statement if variables == statement.variables else replace(statement, variables=variables)


def _summed(side: Term) -> Iterator[str]:
    """The variable that a side is a multiple of, perhaps shifted by one of the identity. A + Aᵀ says nothing of A."""
    matrices = [arg for arg in side.args if is_matrix(arg) and any(part.op == "sym" for part in _matrices_in(arg))]
    if side.op == "sym":
        yield side.name
    elif side.op in ("add", "neg", "mul", "div") and len(matrices) == 1:
        yield from _summed(matrices[0])


def _matrices_in(term: Term) -> Iterator[Term]:
    yield term
    for arg in (arg for arg in term.args if arg.shape):
        yield from _matrices_in(arg)


def compared(relation: Term) -> tuple[Term, Term] | None:
    """The two arrays that it orders or equates."""
    sides = ordered_pair(relation) or sides_of(relation)
    return sides if sides and sides[0].shape else None
