"""What Python claims about matrices are written with. `*` acts entry by entry, and `@` is the matrix product."""

from __future__ import annotations

from .python import DIMENSION, Expr, operation
from .symbolic import Operation

inverse = operation("inverse", "The inverse of a square matrix.")
matrix_power = operation("matrix_power", "`matrix_power(A, p)`. `A**p` would raise each entry.")
logm = operation("logm", "The matrix logarithm.")
trace = operation("trace", "The sum of the diagonal.")
det = operation("det", "The determinant.")
rank = operation("rank", "The rank of a matrix.")
lambda_max = operation("lambda_max", "The largest eigenvalue of a symmetric matrix.")
lambda_min = operation("lambda_min", "The smallest eigenvalue of a symmetric matrix.")
eigenvalues = operation("eigenvalues", "The eigenvalues of a symmetric matrix, largest first.")
spectral_norm = operation("spectral_norm", "The largest singular value.")
sigma_min = operation("sigma_min", "The smallest of as many singular values as the shorter side is long.")
frobenius = operation("frobenius", "The root of the sum of the squares of all entries.")
nuclear = operation("nuclear", "The sum of the singular values.")
pnorm = operation("pnorm", "`pnorm(x, p)` is ‖x‖_p, of a vector.")


def identity(size: Expr = DIMENSION) -> Expr:
    return Operation("identity", "", size)


def precedes(low: Expr, high: Expr, *, strictly: bool = False) -> Expr:
    """The Loewner order, low ⪯ high or low ≺ high. One side may be 0."""
    return Operation("gt" if strictly else "ge", "", Operation("definiteness", "", low, high), 0)
