"""Building and taking apart the terms that the tactics speak of."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...logic.matrices import OF_EIGENVALUES, OF_SINGULAR_VALUES, identity, is_matrix, ordered_pair
from ...logic.terms import CONNECTIVES, RELATIONS, ZERO, Term, add, mul, op, rational, upward
from ...logic.vectors import equated
from ..script import Script

EXTREMES = (*OF_EIGENVALUES, *OF_SINGULAR_VALUES)
CAUCHY_SCHWARZ, RAYLEIGH = "the Cauchy–Schwarz inequality", "Rayleigh's bounds"
BELOW_THE_TRACE, PRODUCT = "the trace is the sum of the eigenvalues", "determinants multiply"
MAXIMA = ("lambda_max", "spectral_norm")


def times(*factors: Term) -> Term:
    kept = [factor for factor in factors if factor.op != "identity"] or list(factors[:1])
    return kept[0] if len(kept) == 1 else op("matmul", kept[0], times(*kept[1:]))


def turned(matrix: Term) -> Term:
    return (
        matrix if matrix.op == "identity" else matrix.args[0] if matrix.op == "transpose" else op("transpose", matrix)
    )


def inverse(matrix: Term) -> Term:
    return matrix if matrix.op == "identity" else matrix.args[0] if matrix.op == "inverse" else op("inverse", matrix)


def unit_like(matrix: Term) -> Term:
    return identity(matrix.shape[1])


def is_square(term: Term) -> bool:
    return is_matrix(term) and term.shape[0] is term.shape[1]


def gap_between(low: Term, high: Term) -> Term:
    return high if low.op == "zeros" else -low if high.op == "zeros" else high - low


def measured(extreme: Term) -> Term:
    return gap_between(*extreme.args) if extreme.op == "definiteness" else extreme.args[0]


def has_a_matrix(goal: Goal) -> bool:
    return any(is_matrix(part) for term in (goal.shows, *goal.given) for part in term.walk())


def arrays_in(term: Term) -> frozenset[str]:
    return frozenset(name for name, kind in term.scope.items() if kind.shape)


def measures_in(term: Term) -> list[Term]:
    """The numbers in it that are made from arrays, and are not within an array themselves."""
    if term.is_scalar or term.op == "converges":
        return []
    if term.operator.is_arithmetic:
        return list(dict.fromkeys(part for arg in term.args for part in measures_in(arg)))
    return [term] * term.type.is_number


def plain_hypotheses(goal: Goal) -> list[Term]:
    """Those that compare numbers, and not matrices or vectors."""
    relations = (h for h in goal.given if h.op in (*RELATIONS, *CONNECTIVES))
    return [h for h in relations if not ordered_pair(h) and not equated(h)]


def to_attain(relation: Term, is_assumed: bool = False) -> list[Term]:
    """The extremes that are of no use without a vector that attains them: a maximum that must be small, say."""
    if relation.op in CONNECTIVES:
        return list(dict.fromkeys(term for part in relation.args for term in to_attain(part, is_assumed)))
    if relation.op not in RELATIONS:
        return []
    low, high = upward(relation).args
    if is_assumed and low is ZERO and high.op in OF_SINGULAR_VALUES:
        return []
    direction = 0 if relation.op in ("eq", "ne") else -1 if is_assumed else 1
    found = (term for term, rises in _directions(high - low, direction) if rises != (1 if term.op in MAXIMA else -1))
    return list(dict.fromkeys(found))


def _directions(term: Term, rises: int) -> Iterator[tuple[Term, int]]:
    """Each extreme, and whether the whole rises (1) or falls (−1) with it. Factors are taken to be positive."""
    if term.op in EXTREMES:
        yield term, rises
    elif not term.is_scalar and term.operator.scalar:
        for n, arg in enumerate(term.args):
            falls = term.op == "neg" or (term.op == "div" and n == 1)
            falls = falls or (term.op == "pow" and (rational(term.args[1]) or 0) < 0)
            yield from _directions(arg, 0 if term.op == "abs" else -rises if falls else rises)


def split_off(matrix: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Ways to write it as P + UVᵀ, where U and V are both vectors or both matrices."""
    for n, part in enumerate(matrix.args if matrix.op == "add" else ()):
        if (pair := _as_a_product(part)) is not None:
            yield add(*matrix.args[:n], *matrix.args[n + 1 :]), *pair


def _as_a_product(term: Term) -> tuple[Term, Term] | None:
    if term.op == "outer":
        return term.args[0], term.args[1]
    if term.op == "matmul":
        return term.args[0], turned(term.args[1])
    arrays = [arg for arg in term.args if arg.shape]
    if term.op not in ("neg", "mul", "div") or len(arrays) != 1 or (pair := _as_a_product(arrays[0])) is None:
        return None
    scaled = tuple(pair[0] if arg.shape else arg for arg in term.args)
    return mul(*scaled) if term.op == "mul" else term.with_args(scaled), pair[1]


def is_symmetric(goal: Goal, term: Term) -> bool:
    return is_square(term) and not goal.symmetry(term)


def have_by(script: Script, relation: Term, tactic: Callable[[Script], Proof | None]) -> bool:
    """Make it a hypothesis by this tactic. That it has a value is a side goal like any other."""
    wanted = script.goal.showing(relation).shows
    return wanted in script.goal.given or script.apply(
        "have", relation, by=lambda goal: tactic(script.fork(goal)) if goal.shows is wanted else script.side(goal)
    )
