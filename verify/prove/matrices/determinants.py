"""Facts about the determinants in a goal: their signs, updates of low rank, and whitening."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ...kernel.certificate import Proof, node
from ...logic.matrices import identity, is_matrix, is_positive, ordered_pair
from ...logic.terms import ONE, Term, eq, ne, num, op
from ..script import Script
from .numbers import Finisher
from .terms import PRODUCT, arrays_in, have_by, inverse, is_symmetric, measures_in, split_off, times

_SYLVESTER = "Sylvester's determinant identity"
_EIGENVALUES = "the determinant is the product of the eigenvalues"


def arguments_of_determinants(relation: Term) -> list[Term]:
    return [part.args[0] for part in measures_in(relation) if part.op == "det"]


def by_regularity(script: Script, matrix: Term, finish: Finisher) -> Iterator[Proof | None]:
    """The goal is that its determinant is not 0."""
    if _is_definite(positive := script.copy(), matrix):
        yield finish(positive)
    if (regular := script.copy()).apply("fact", "a singular matrix has a kernel", matrix):
        yield regular.close(node("assumed", [], []))


def add_updates(script: Script) -> None:
    """det(P + UVᵀ) = det P · det(I + VᵀP⁻¹U)."""
    for matrix in arguments_of_determinants(script.goal.shows):
        for rest, u, v in split_off(matrix):
            if rest.op == "identity":
                script.apply("fact", _SYLVESTER, u, v)
            elif script.have(ne(op("det", rest), 0)):
                moved = times(inverse(rest), u)
                update = op("matmul", moved, op("transpose", v)) if is_matrix(u) else op("outer", moved, v)
                script.apply("fact", PRODUCT, rest, identity(rest.shape[0]) + update)
                script.apply("fact", _SYLVESTER, moved, v)


def add_signs(script: Script) -> list[Term]:
    """It returns the matrices that are only known to be semidefinite, and whose determinants may or may not be 0."""
    shows, semidefinite = script.goal.shows, []
    for matrix in arguments_of_determinants(shows):
        if is_symmetric(script.goal, matrix) and not _is_definite(script, matrix):
            semidefinite += [matrix] * script.apply("fact", _EIGENVALUES, matrix)
    for power in (part for part in shows.walk() if part.op == "pow" and part.args[1].free and not part.shape):
        any(script.have(op(sense, power.args[0], 0)) for sense in ("gt", "ge"))  # it is compared by its logarithm
    return semidefinite


def _is_definite(script: Script, matrix: Term) -> bool:
    """If it is, the script comes to know that log det M = tr log M."""
    if not is_symmetric(script.goal, matrix) or not script.have(is_positive(matrix, strictly=True)):
        return False
    script.apply("fact", _EIGENVALUES, matrix, ONE)
    return True


def whitenings(script: Script, finish: Finisher) -> Iterator[tuple[Script, Term]]:
    """With two matrices P ≻ 0 and B, each determinant is det P times one of a function of C = P^(−1/2) B P^(−1/2).

    It yields the script that knows this, and the conclusion with I for P and C for B.
    """
    goal, matrices = script.goal, arguments_of_determinants(script.goal.shows)
    arrays = [goal.symbol(name) for name in sorted(goal.shows.scope) if goal.scope[name].kind == "array"]
    if not matrices or len(arrays) != 2 or not all(is_symmetric(goal, array) for array in arrays):
        return
    inverted = {part.args[0] for part in goal.shows.walk() if part.op == "inverse"}
    for metric, other in sorted((arrays, arrays[::-1]), key=lambda pair: pair[0] not in inverted):
        if not _is_definite(whitened := script.copy(), metric):
            continue
        root, back = (op("matrix_power", metric, num(Fraction(sign, 2))) for sign in (1, -1))
        change = {metric.name: identity(metric.shape[0]), other.name: times(back, other, back)}
        orders = [
            h for h in goal.given if ordered_pair(h) and other.name in h.free and arrays_in(h) <= arrays_in(goal.shows)
        ]
        for order in orders:
            whitened.have(order.substitute(change))
        if all(_factored(whitened, m, m.substitute(change), root, finish) for m in matrices if m is not metric):
            yield whitened, goal.shows.substitute(change).rewrite(_without_identities)


def _without_identities(term: Term) -> Term:
    if term.op == "matmul":
        return times(*term.args)
    if term.op in ("det", "inverse") and term.args[0].op == "identity":
        return ONE if term.op == "det" else term.args[0]
    return term


def _factored(script: Script, matrix: Term, white: Term, root: Term, finish: Finisher) -> bool:
    """The script comes to know that log det(R W R) = log det R² + tr log W."""
    size, metric, rest = op("det", matrix), op("det", root.args[0]), op("det", white)

    def by_products(inner: Script) -> Proof | None:
        inner.apply("fact", PRODUCT, white, root)
        inner.apply("fact", PRODUCT, root, times(white, root))
        return finish(inner)

    def by_the_product(inner: Script) -> Proof | None:
        return finish(inner) if have_by(inner, eq(size, metric * rest), by_products) else None

    logarithms = eq(op("log", size), op("log", metric) + op("log", rest))
    return _is_definite(script, white) and have_by(script, logarithms, by_the_product)
