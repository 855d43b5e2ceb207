"""Facts from Gram matrices: complete the squares in a gap, or bound inner products by lengths."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ..exact.algebra import Algebra, Rejected
from ..exact.calculus import derivative
from ..kernel.abstraction import Abstraction, abstracted
from ..kernel.certificate import Proof
from ..kernel.goals import Goal
from ..logic.terms import ZERO, Term, add, mul, op, upward
from .facts import terms_of
from .script import Prove, Script

_MOST_VECTORS = 8
_COMPLETING = 20_000  # the work of one elimination


def _basis_of(script: Script, abstraction: Abstraction) -> list[Term]:
    """The irreducible vectors whose inner products the goal has."""
    inside = [arg for term in terms_of(script) if term.op in ("norm", "dot") and not term.shape for arg in term.args]
    return list(dict.fromkeys(vector for arg in inside for vector in abstraction.combination(arg)))


def triangles(script: Script) -> None:
    """For each length in the conclusion, by way of each other one in sight that shares a part with it."""
    abstraction = Abstraction()
    vectors = [term.args[0] for term in terms_of(script) if term.op == "norm" and not term.shape]
    wanted = [u for u in vectors if op("norm", u) in set(script.goal.shows.walk())]
    pairs = [(u, v) for u in wanted for v in vectors if u is not v and u.shape == v.shape]
    for u, v in pairs[: 4 * _MOST_VECTORS]:
        if len(abstraction.combination(u - v)) < len(abstraction.combination(u)):
            script.apply("triangle", u, v)


def cauchy_schwarz(script: Script) -> None:
    """For each product, and each pair of summands."""
    pairs: list[tuple[Term, ...]] = []
    for term in terms_of(script):
        if term.op == "dot" and term.args[0] is not term.args[1]:
            pairs.append(term.args)
        elif term.op == "norm" and term.args[0].op == "add" and not term.shape:
            pairs += itertools.combinations([part for part in term.args[0].args if part.shape][:3], 2)
    for pair in pairs[:_MOST_VECTORS]:
        script.apply("gram", *pair)


def all_minors(script: Script) -> None:
    basis = _basis_of(script, Abstraction())
    for size in (2, 3) if len(basis) <= 3 else ():
        for group in itertools.combinations(basis, size):
            script.apply("gram", *group)


def by_squares(script: Script, numbers: Prove) -> Proof | None:
    """The gap, less some hypotheses, as a sum of squared lengths with weights that are not negative."""
    try:
        for used in _slacks(script.goal):
            script.charge(_COMPLETING)
            squares = _completed(script, script.goal.gap - add(*used))
            if squares and (proof := _summed(script.copy(), squares, used, numbers)):
                return proof
    except Rejected:
        pass
    return None


def _slacks(goal: Goal) -> Iterator[list[Term]]:
    """No hypothesis; each one that has lengths in it; and each two."""
    relations = [upward(term) for term in goal.given if upward(term).op in ("le", "lt") and not term.is_scalar]
    slacks = [r.args[1] - r.args[0] for r in relations if any(part.op in ("norm", "dot") for part in r.walk())][-6:]
    for count in (0, 1, 2):
        yield from map(list, itertools.combinations(slacks, count))


def _completed(script: Script, gap: Term) -> list[tuple[Term, Term]] | None:
    """Weights and vectors, by symmetric elimination. What has no inner product in it is left over."""
    abstraction, algebra = Abstraction(), Algebra()
    basis = _basis_of(script, abstraction)
    if len(basis) > _MOST_VECTORS or len({vector.shape for vector in basis}) > 1:
        return None
    form = algebra.normal(abstraction(gap.rewrite(_as_products)))
    lengths = [abstraction(op("norm", u)) for u in basis]
    hidden = {symbol.name for meaning, symbol in abstraction.names.items() if meaning.op in ("norm", "dot")}

    def entry(i: int, j: int) -> Term:
        if i == j:
            return algebra.normal(derivative(derivative(form, lengths[i].name), lengths[i].name) / 2)
        return algebra.normal(derivative(form, abstraction(op("dot", basis[i], basis[j])).name) / 2)

    matrix = {(i, j): entry(i, j) for i in range(len(basis)) for j in range(len(basis))}
    if any(value.free & hidden for value in matrix.values()):
        return None
    squares, rest = [], list(range(len(basis)))
    while (
        pivot := min((i for i in rest if matrix[i, i] is not ZERO), key=lambda i: matrix[i, i].size, default=None)
    ) is not None:
        weight = matrix[pivot, pivot]
        shares = {j: algebra.normal(matrix[pivot, j] / weight) for j in rest}
        vector = add(*(mul(abstraction.restored(share), basis[j]) for j, share in shares.items() if share is not ZERO))
        squares.append((abstraction.restored(weight), vector))
        rest.remove(pivot)
        for i, j in itertools.product(rest, repeat=2):
            matrix[i, j] = algebra.normal(matrix[i, j] - shares[i] * shares[j] * weight)
    return None if any(matrix[i, j] is not ZERO for i in rest for j in rest) else squares


def _as_products(term: Term) -> Term:
    is_square = term.op == "pow" and term.args[0].op == "norm" and term.args[1].value == 2 and not term.shape
    return op("dot", *term.args[0].args * 2) if is_square else term


def _summed(script: Script, squares: list[tuple[Term, Term]], used: list[Term], numbers: Prove) -> Proof | None:
    for _, vector in squares:
        if not (script.apply("gram", vector) or op("ge", op("dot", vector, vector), 0) in script.goal.given):
            return None
    goal, abstraction = abstracted(script.goal)
    algebra = Algebra()
    parts = [op("mul", abstraction(weight), abstraction(op("dot", v, v))) for weight, v in squares]
    parts += map(abstraction, used)
    rest = algebra.normal(goal.gap - add(*parts))
    if not script.apply("abstract"):
        return None
    return script.finish("summands", rest, *parts, by=numbers)
