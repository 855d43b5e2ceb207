"""Solve a hypothesis for one matrix or vector. As in `isolation`, the answer is a proposal.

A bound's sense says what its term is:

    succeq, succ, preceq, prec   a matrix on that side of the variable, in the Loewner order
    is                           the variable's value
    sends                        Ax − b, which the matrix A must make 0
    commutes                     a matrix that the variable commutes with
    measure                      a relation whose left side is homogeneous in the variable less its `centre`
    one of `_STRUCTURES`         nothing more: the name says it
"""

from __future__ import annotations

import contextlib
from fractions import Fraction
from functools import lru_cache

from ..exact.algebra import Rejected
from ..exact.matrices import symmetric_names
from ..exact.words import Words
from ..logic.classes import Variable
from ..logic.matrices import has_matrices, has_only_plain_arrays, identity, is_matrix, ordered_pair, precedes
from ..logic.statement import Statement
from ..logic.terms import MIRRORED, ONE, ZERO, Term, add, mul, op, rational
from ..logic.vectors import sides_of
from .isolation import Bound, isolate

LOWER, UPPER = ("succeq", "succ"), ("preceq", "prec")
_STRUCTURES = {
    "orthogonal": lambda a, t: [op("matmul", t, a) - identity(a.shape[1]), op("matmul", a, t) - identity(a.shape[0])],
    "projection": lambda a, t: [op("matmul", a, a) - a],
    "involution": lambda a, t: [op("matmul", a, a) - identity(a.shape[0])],
    "nilpotent": lambda a, t: [op("matmul", a, a)],
    "symmetric": lambda a, t: [a - t],
    "skew": lambda a, t: [a + t],
    "normal": lambda a, t: [op("matmul", a, t) - op("matmul", t, a)],
}
PINNING = ("is", "sends", "commutes", *_STRUCTURES)
_KEEPS_DEGREE = (
    "neg", "abs", "transpose", "trace", "norm", "norm1", "pnorm", "total", "largest", "smallest", "frobenius",
    "spectral_norm", "sigma_min", "nuclear", "lambda_max", "lambda_min", "entry",
)  # fmt: skip


@lru_cache(maxsize=64)
def is_about_matrices(statement: Statement) -> bool:
    return has_matrices(statement) or has_only_plain_arrays(statement)


def is_plain_array(variable: Variable) -> bool:
    return variable.kind == "array" and not variable.parameters and set(variable.flags) <= {"symmetric"}


def solve_for(statement: Statement, name: str, relation: Term, cautious: bool) -> list[Bound] | None:
    """`isolate`, for any variable of a statement about matrices."""
    variable = statement.variables[name]
    if variable.is_number:
        return isolate(statement, name, _as_an_eigenvalue(relation), cautious)
    if not is_plain_array(variable) or relation.op not in MIRRORED:
        return None
    unknown = statement.symbol(name)
    if pair := ordered_pair(relation):
        return _in_order(unknown, *pair, strict=relation.op == "gt") if "symmetric" in variable.flags else None
    if (sides := sides_of(relation)) and sides[0].shape:
        return _from_equation(statement, unknown, *sides)
    if relation.op == "ne":
        return []
    if sum(name in side.free for side in relation.args) != 1:
        return None
    if name not in relation.args[0].free:
        relation = op(MIRRORED[relation.op], *relation.args[::-1])
    return ("symmetric" in variable.flags and _on_the_spectrum(unknown, relation)) or _by_measure(unknown, relation)


def room_between(bounds: list[Bound]) -> list[Term]:
    """What the variables drawn earlier must meet, for a matrix to fit between these bounds."""
    found = []
    for below, low in (bound for bound in bounds if bound[0] in LOWER):
        for above, high in (bound for bound in bounds if bound[0] in UPPER):
            strict, ends = below == "succ" or above == "prec", [multiple_of_identity(end) for end in (low, high)]
            if ends[0] is not None and ends[1] is not None:
                found += [op("lt" if strict else "le", ends[0], ends[1])] * bool(low.free | high.free)
            elif low.op == high.op == "sym" or ends != [None, None]:
                found.append(precedes(low, high, strict))
    return found


def multiple_of_identity(matrix: Term) -> Term | None:
    if matrix.op in ("zeros", "identity"):
        return ZERO if matrix.op == "zeros" else ONE
    inner = [arg for arg in matrix.args if arg.shape]
    if matrix.op not in ("neg", "mul", "div") or len(inner) != 1 or (factor := multiple_of_identity(inner[0])) is None:
        return None
    args = tuple(factor if arg.shape else arg for arg in matrix.args)
    return mul(*args) if matrix.op == "mul" else matrix.with_args(args)


def degree(term: Term, name: str) -> Fraction | None:
    """k, if scaling the variable by t > 0 scales the term by tᵏ."""
    if name not in term.free or term.op == "sym":
        return Fraction(name in term.free)
    found = [known for arg in term.args if (known := degree(arg, name)) is not None]
    if len(found) < len(term.args):
        return None
    if term.op in _KEEPS_DEGREE or (term.op == "add" and len(set(found)) == 1):
        return found[0]
    if term.op in ("mul", "matmul", "dot", "outer"):
        return sum(found, Fraction(0))
    if term.op in ("pow", "matrix_power") and (power := rational(term.args[1])) is not None:
        return found[0] * power
    first, last = found[0], found[-1]
    return {"div": first - last, "solve": last - first, "inverse": -first, "sqrt": first / 2}.get(term.op)


def _as_an_eigenvalue(relation: Term) -> Term:
    """XᵀX ⪰ μI bounds μ. A ⪰ μI is better left to bound A."""
    low, high = ordered_pair(relation) or (ZERO, ZERO)
    for side, other, extreme, sense in (
        (low, high, "lambda_min", relation.op),
        (high, low, "lambda_max", MIRRORED.get(relation.op, "")),
    ):
        if other.shape and other.op != "sym" and (level := multiple_of_identity(side)) is not None:
            return op(sense, op(extreme, other), level)
    return relation


def _peeled(unknown: Term, side: Term, other: Term) -> tuple[Term, bool] | None:
    """The value at which `side` is `other`, and whether it rises with the variable. Factors are taken as positive."""
    if side is unknown:
        return other, True
    inner = [arg for arg in side.args if unknown.name in arg.free]
    if len(inner) != 1 or inner[0].shape != side.shape:
        return None
    rest = [arg for arg in side.args if arg is not inner[0]]
    if side.op == "add" and all(arg.shape == side.shape for arg in rest):
        other = other - add(*rest)
    elif side.op in ("mul", "div") and not any(arg.shape for arg in rest):
        other = other / mul(*rest) if side.op == "mul" else rest[0] * other
    elif side.op in ("neg", "inverse"):
        other = op(side.op, other)
    else:
        return None
    found = _peeled(unknown, inner[0], other)
    return found and (found[0], found[1] != (side.op in ("neg", "inverse")))


def _in_order(unknown: Term, low: Term, high: Term, strict: bool) -> list[Bound] | None:
    if (unknown.name in low.free) == (unknown.name in high.free):
        return None
    is_high = unknown.name in high.free
    if (found := _peeled(unknown, *((high, low) if is_high else (low, high)))) is None:
        return None
    if any(part.op == "inverse" and part.args[0].op == "zeros" for part in found[0].walk()):
        return None
    return [((LOWER if found[1] == is_high else UPPER)[strict], found[0])]


def _from_equation(statement: Statement, unknown: Term, left: Term, right: Term) -> list[Bound] | None:
    for side, other in ((left, right), (right, left)):
        if unknown.name not in other.free and (found := _peeled(unknown, side, other)):
            return [("is", found[0])]
    if not is_matrix(unknown):
        return None
    for side, other in ((left, right), (right, left)):
        is_an_image = side.op == "matmul" and side.args[0] is unknown and side.type.is_vector
        if is_an_image and unknown.name not in side.args[1].free | other.free:
            return [("sends", op("add", side, -other))]
    if left.op == right.op == "matmul" and left.args == right.args[::-1] and all(a.op == "sym" for a in left.args):
        return [("commutes", left.args[left.args[0] is unknown])]
    words, turned = Words(symmetric_names(statement)), op("transpose", unknown)
    with contextlib.suppress(Rejected):
        gap = words(left - right)
        for name, patterns in _STRUCTURES.items():
            applies = name == "orthogonal" or unknown.shape[0] is unknown.shape[1]
            for form in map(words, patterns(unknown, turned) if applies else ()):
                if not form - gap or not form + gap:
                    return [(name, ZERO)] if gap else []
    return None


def _on_the_spectrum(unknown: Term, relation: Term) -> list[Bound] | None:
    (measure, level), strict = relation.args, relation.op in ("lt", "gt")
    if measure.args != (unknown,):
        return None
    multiple = level * identity(unknown.shape[0])
    if relation.op in ("le", "lt") and measure.op in ("lambda_max", "spectral_norm"):
        return [(UPPER[strict], multiple)] + [(LOWER[strict], -multiple)] * (measure.op == "spectral_norm")
    return [(LOWER[strict], multiple)] if relation.op in ("ge", "gt") and measure.op == "lambda_min" else None


def _by_measure(unknown: Term, relation: Term) -> list[Bound] | None:
    measure, level = relation.args
    if level is ZERO and not (relation.op == "eq" and measure.op in ("dot", "trace")):
        return None  # no scaling changes a sign
    if degree(measure, unknown.name):
        return [("measure", relation)]
    for offset in (part for part in measure.walk() if part.op == "add" and part.shape == unknown.shape):
        centre = _peeled(unknown, offset, op("zeros", *unknown.shape))
        is_a_shift = unknown in offset.args or -unknown in offset.args
        if centre and is_a_shift and degree(shifted := measure.replace(offset, unknown), unknown.name):
            return [("centre", centre[0]), ("measure", op(relation.op, shifted, level))]
    return None
