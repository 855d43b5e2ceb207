"""Whether numbers, vectors and matrices are put together as they may be."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

from ...logic.loose import MATRIX, ROW, SCALAR, SYMMETRIC, VECTOR, Expr


@lru_cache(maxsize=4096)
def count_of_faults(expr: Expr) -> int:
    return _is_faulty(expr) + sum(map(count_of_faults, expr.args))


def _is_faulty(expr: Expr) -> bool:
    sorts = [MATRIX if arg.sort == SYMMETRIC else arg.sort for arg in expr.args if arg.value != 0]
    match expr.op:
        case "add" | "dot":
            return len(set(sorts)) > 1 or (expr.op == "dot" and SCALAR in sorts)
        case "mul":
            arrays = [sort for sort in sorts if sort != SCALAR]
            pairs = pairwise(arrays)
            return any((a == VECTOR) != (b == ROW) for a, b in pairs) and not (
                ROW in arrays and arrays.count(VECTOR) > 1
            )
        case "div":
            return expr.args[1].sort != SCALAR
        case "pow" | "exp" | "log":
            return expr.args[0].sort in (VECTOR, ROW) or (expr.args[-1].sort != SCALAR and expr.op == "pow")
    return False
