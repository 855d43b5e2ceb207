"""Rules and facts about matrices. Each holds in every dimension."""

from __future__ import annotations

import contextlib
import itertools

from ..exact.algebra import Rejected, require
from ..exact.matrices import symmetric_names
from ..exact.words import Words
from ..logic.matrices import (
    OF_EIGENVALUES,
    OF_SINGULAR_VALUES,
    identity,
    is_matrix,
    is_positive,
    ordered_pair,
    precedes,
)
from ..logic.terms import ONE, ZERO, Term, add, eq, ge, gt, le, mul, ne, op
from ..logic.types import REAL, array
from ..logic.vectors import equated, equation
from .facts import Instance, as_numbers, named
from .goals import Goal
from .rules import general_rule
from .signs import Signs


def _times(*factors: Term) -> Term:
    return factors[0] if len(factors) == 1 else op("matmul", factors[0], _times(*factors[1:]))


def _turned(matrix: Term) -> Term:
    return op("transpose", matrix)


def words_for(goal: Goal) -> Words:
    """The algebra in which the goal's equations between matrices or vectors hold."""
    words = Words(symmetric_names(goal.world) if goal.world else frozenset(), Signs(goal).knows)
    for left, right in filter(None, map(equated, goal.given)):
        words.assume(left - right)
    return words


@general_rule
def multiply_out(goal: Goal) -> list[Goal]:
    """Expand every product, and forget what the forms, traces, determinants and eigenvalues are."""
    return [as_numbers(goal, words_for(goal).number)[0]]


def _measured(term: Term) -> Term:
    """The matrix that an extreme eigenvalue or singular value belongs to."""
    require(term.op in (*OF_EIGENVALUES, *OF_SINGULAR_VALUES), "this is no extreme eigenvalue or singular value")
    return term.args[1] - term.args[0] if term.op == "definiteness" else term.args[0]


def _symmetric(*matrices: Term) -> list[Term]:
    return [equation(matrix, _turned(matrix)) for matrix in matrices]


def _has_a_value(goal: Goal, term: Term) -> list[Goal]:
    """A matrix that is not symmetric may have real eigenvalues too, so symmetry is never taken for granted."""
    return goal.domain(term) + (goal.symmetry(term.args[0]) if term.op in ("lambda_max", "lambda_min") else [])


@general_rule
def eigenvector(goal: Goal, term: Term) -> list[Goal]:
    """An extreme eigenvalue or singular value is attained at a unit vector."""
    matrix = _measured(term)
    v = goal.new_symbol("unit", array(matrix.shape[1]), term)
    image, goals = _times(matrix, v), _has_a_value(goal, term)
    if term.op in OF_EIGENVALUES:
        known = [eq(op("dot", v, image), term), equation(image, term * v)]
    else:
        known = [
            ge(term, 0),
            eq(op("dot", image, image), term**2),
            equation(_times(_turned(matrix), image), term**2 * v),
        ]
    return [*goals, goal.assuming(eq(op("dot", v, v), 1), *known)]


class _Profile:
    """What a function of one matrix does to one of its eigenvectors, as a function of the eigenvalue `s`.

    Of a base that is not symmetric, `s` is a positive singular value. Each axis of a term then lies on the `sides`
    of the base's left or right singular vectors. With no `s`, the vector is one that the base sends to 0.
    """

    def __init__(self, words: Words, base: Term, s: Term | None) -> None:
        self.words, self.base, self.s = words, base, s
        self.sides = (0,) if words.is_symmetric(base) else (0, 1)

    def __call__(self, term: Term, rows: int, columns: int) -> Term:
        value = self._of(term, rows, columns)
        return ZERO if self.s is None and rows != columns else value

    def _of(self, term: Term, rows: int, columns: int) -> Term:
        args, last = term.args, self.sides[-1]
        for base, sides in ((self.base, (0, last)), (_turned(self.base), (last, 0))):
            if (rows, columns) == sides and term.shape == base.shape and not self.words(term - base):
                return self.s or ZERO
        matrices = [arg for arg in args if is_matrix(arg)]
        is_linear = {
            "add": len(matrices) == len(args),
            "neg": True,
            "mul": len(matrices) == 1 == sum(bool(arg.shape) for arg in args),
            "div": not args[-1].shape if args else False,
        }
        if term.op == "zeros":
            return ZERO
        if is_linear.get(term.op):
            return term.with_args(tuple(self(arg, rows, columns) if arg.shape else arg for arg in args))
        if term.op == "transpose":
            return self(args[0], columns, rows)
        for middle in self.sides if term.op == "matmul" else ():
            with contextlib.suppress(Rejected):
                value = mul(self(args[0], rows, middle), self(args[1], middle, columns))
                return ZERO if self.s is None and middle != rows else value
        require(rows == columns, "this is no function of the matrix")
        if term.op == "identity":
            return ONE
        function = {"inverse": "div", "matrix_power": "pow", "expm": "exp", "logm": "log"}.get(term.op)
        require(function, "this is no function of the matrix")
        return op(function or "", *[ONE] * (term.op == "inverse"), self(args[0], rows, rows), *args[1:])

    def known(self, goal: Goal, sides: tuple[int, ...]) -> list[Term]:
        """What the hypotheses about functions of the base say of this eigenvalue."""
        found = []
        for hypothesis, side in itertools.product(goal.given, sides):
            if pair := ordered_pair(hypothesis) or equated(hypothesis):
                with contextlib.suppress(Rejected):
                    require(is_matrix(pair[0]), "these are vectors")
                    found.append(op(hypothesis.op, self(pair[1], side, side), self(pair[0], side, side)))
        return found


@general_rule
def eigenvalue(goal: Goal, term: Term, base: Term) -> list[Goal]:
    """The eigenvalues of a function of one matrix are that function of its eigenvalues, or of its singular values."""
    require(is_matrix(base), "this is no matrix")
    matrix, s = _measured(term), goal.new_symbol("eigenvalue", REAL, term, base)
    words = Words(symmetric_names(goal.world) if goal.world else frozenset())
    profile, at_zero = _Profile(words, base, s), _Profile(words, base, None)
    for rows, columns in itertools.product(profile.sides, repeat=2):
        with contextlib.suppress(Rejected):
            require(rows == columns or term.op in OF_SINGULAR_VALUES, "it has no eigenvalues")
            cases = [(profile, [gt(s, 0)] * (len(profile.sides) > 1) + profile.known(goal, profile.sides))]
            cases += [(at_zero, at_zero.known(goal, (rows,) * (rows == columns)))] * (len(profile.sides) > 1)
            values = [each(matrix, rows, columns) for each, _ in cases]
            values = [op("abs", value) if term.op in OF_SINGULAR_VALUES else value for value in values]
            goals = [goal.assuming(*known, eq(term, value)) for value, (_, known) in zip(values, cases, strict=True)]
            return [*goal.domain(base), *_has_a_value(goal, term), *goals]
    raise Rejected("this is no function of the matrix")


@named("the Cauchy–Schwarz inequality")
def _cauchy_schwarz(_: Goal, u: Term, v: Term, *weights: Term) -> Instance:
    """If H, K ⪰ 0, then ⟨U, V⟩ = tr(UᵀHVK) has ⟨U, U⟩ ≥ 0 and ⟨U, V⟩² ≤ ⟨U, U⟩⟨V, V⟩. So has uᵀHv."""
    require(u.shape == v.shape and len(weights) <= len(u.shape), "this takes two arrays, and a weight for each axis")

    def form(x: Term, y: Term) -> Term:
        weighted = _times(*weights[:1], y, *weights[1:])
        return op("trace", _times(_turned(x), weighted)) if is_matrix(x) else op("dot", x, weighted)

    cross = [ge(form(v, v), 0), le(form(u, v) ** 2, form(u, u) * form(v, v))] if u is not v else []
    return [is_positive(weight) for weight in weights if weight.op != "identity"], [ge(form(u, u), 0), *cross]


@named("Rayleigh's bounds")
def _rayleigh(goal: Goal, term: Term) -> Instance:
    """λ_min(A) I ⪯ A ⪯ λ_max(A) I if A is symmetric; AᵀA ⪯ ‖A‖² I; and σ_min(A)² I ⪯ AᵀA unless A is wide."""
    matrix = _measured(term)
    unit, is_upper = identity(matrix.shape[1]), term.op in ("lambda_max", "spectral_norm")
    if term.op in OF_EIGENVALUES:
        sides, premises, signs = (matrix, term * unit), _symmetric(matrix), []
    else:
        sides, signs = (_times(_turned(matrix), matrix), term**2 * unit), [ge(term, 0)]
        premises = [] if is_upper or matrix.shape[0] is matrix.shape[1] else [ge(*matrix.shape)]
    return premises, [*signs, precedes(sides[not is_upper], sides[is_upper])]


@named("the trace is the sum of the eigenvalues")
def _below_the_trace(_: Goal, matrix: Term) -> Instance:
    """If A ⪰ 0, then A ⪯ tr(A) I."""
    return [is_positive(matrix)], [precedes(matrix, op("trace", matrix) * identity(matrix.shape[0]))]


@named("the determinant is the product of the eigenvalues")
def _by_eigenvalues(_: Goal, matrix: Term, *strictly: Term) -> Instance:
    """If A ⪰ 0, then det A ≥ 0, and det A > 0 just when A ≻ 0. In that case log det A = tr log A."""
    size, least = op("det", matrix), is_positive(matrix, strictly=True)
    if not strictly:
        return [is_positive(matrix)], [
            ge(size, 0),
            op("or", le(size, 0), least),
            op("or", gt(size, 0), le(*least.args)),
        ]
    return [least], [gt(size, 0), eq(op("log", size), op("trace", op("logm", matrix)))]


@named("determinants multiply")
def _determinants_multiply(_: Goal, left: Term, right: Term) -> Instance:
    """det(AB) = det A det B."""
    return [], [eq(op("det", _times(left, right)), op("det", left) * op("det", right))]


@named("Sylvester's determinant identity")
def _sylvester(_: Goal, u: Term, v: Term) -> Instance:
    """det(I + UVᵀ) = det(I + VᵀU)."""
    if not is_matrix(u):
        return [], [eq(op("det", add(identity(*u.shape), op("outer", u, v))), ONE + op("dot", v, u))]
    sides = (_times(u, _turned(v)), _times(_turned(v), u))
    return [], [eq(*(op("det", add(identity(side.shape[0]), side)) for side in sides))]


@named("a singular matrix has a kernel")
def _regular(_: Goal, matrix: Term) -> Instance:
    """If σ_min(A) > 0, then det A ≠ 0."""
    return [gt(op("sigma_min", matrix), 0)], [ne(op("det", matrix), 0)]


@named("an invertible matrix cancels")
def _cancels(_: Goal, matrix: Term, left: Term, right: Term) -> Instance:
    """If det A ≠ 0 and AU = AV, then U = V."""
    require(left.shape == right.shape, "this takes two arrays of one shape")
    return [ne(op("det", matrix), 0), equation(_times(matrix, left), _times(matrix, right))], [equation(left, right)]
