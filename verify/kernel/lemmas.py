"""The textbook facts that outlines may cite. They are trusted, and searched like any other claim."""

from __future__ import annotations

from typing import NamedTuple

from ..logic.classes import Variable
from ..logic.statement import Statement
from ..logic.terms import ONE, Term, call, eq, ge, gt, le, mul, num, op, sym
from ..logic.types import INTEGER, Type, array
from ..logic.wellformed import validated


class Lemma(NamedTuple):
    statement: Statement
    note: str


MOST_LEMMAS = 15
LEMMAS: dict[str, Lemma] = {}

m, M, nu, a, gamma = map(sym, ("m", "M", "nu", "a", "gamma"))
dim, n, p = (sym(name, INTEGER) for name in ("dim", "n", "p"))
u, v, x, y = (sym(name, array(dim)) for name in "uvxy")
f, Z, w = sym("f", Type("function", (dim,))), sym("Z", Type("separable", (n, p))), sym("w", array(p))

_VARIABLES = {
    **{real.name: Variable() for real in (m, M, nu, a, gamma)},
    **{
        size.name: Variable("dimension", parameters={"least": ONE, "most": num(most)})
        for size, most in ((dim, 20), (n, 50), (p, 8))
    },
    **{vector.name: Variable("array", vector.shape) for vector in (u, v, x, y, w)},
    "Z": Variable("separable", (n, p), {"margin": gamma}),
}


def _lemma(name: str, note: str, shows: Term, *given: Term, flags: tuple[str, ...] = (), **parameters: Term) -> None:
    """`flags` and `parameters` give the class of f."""
    variables = {**_VARIABLES, "f": Variable("function", (dim,), parameters, flags)}
    LEMMAS[name] = Lemma(validated(Statement(variables, given, shows)), note)


def _norm(vector: Term) -> Term:
    return op("norm", vector)


def _grad(point: Term) -> Term:
    return call(f, "grad", point)


_lemma("cauchy-schwarz", "The Cauchy–Schwarz inequality.", le(op("dot", u, v), _norm(u) * _norm(v)))
_lemma("triangle", "The triangle inequality.", le(_norm(u + v), _norm(u) + _norm(v)))

curved, ridge = (gt(m, 0), le(m, M)), call(f, "ridge", x, nu)
_lemma(
    "strong-monotonicity",
    "The gradient of a strongly convex function is strongly monotone.",
    ge(op("dot", _grad(x) - _grad(y), x - y), m * _norm(x - y) ** 2),
    *curved,
    strongly_convex=m,
    smooth=M,
)
_lemma(
    "convex-tangent",
    "A convex function lies above its tangents.",
    ge(call(f, "value", y), call(f, "value", x) + op("dot", _grad(x), y - x)),
    flags=("convex",),
)
_lemma("fermat", "The gradient vanishes at a minimiser.", eq(op("dot", _grad(y), u), 0), minimizer=y)
_lemma(
    "ridge-stationary",
    "The optimality condition of the ridge path.",
    eq(op("dot", nu * _grad(ridge) + ridge, u), op("dot", x, u)),
    ge(nu, 0),
    flags=("convex",),
)
_lemma(
    "ridge-gradient",
    "The proximal map shrinks the gradient.",
    le(_norm(_grad(ridge)), _norm(_grad(x)) / (m * nu + 1)),
    *curved,
    ge(nu, 0),
    strongly_convex=m,
    smooth=M,
)
_lemma(
    "ridge-velocity",
    "The ridge path moves by −(I + ν∇²f)⁻¹∇f, and the Hessian's eigenvalues lie between m and M.",
    le(
        _norm(a * call(f, "ridge_velocity", x, nu) + _grad(ridge)),
        _norm(_grad(ridge)) * op("max", *(op("abs", a / (end * nu + 1) - 1) for end in (m, M))),
    ),
    *curved,
    ge(nu, 0),
    flags=("twice_differentiable",),
    strongly_convex=m,
    smooth=M,
)


def _margins(theta: Term) -> Term:
    return op("matmul", call(Z, "points"), theta)


def _losses(theta: Term) -> Term:
    """n times the exponential risk."""
    return op("total", op("exp", -_margins(theta)))


fitted, separable = call(Z, "exponential_ridge", nu), (gt(gamma, 0), gt(nu, 0))
_lemma(
    "best-margin",
    "No direction has more than the best margin.",
    le(op("smallest", _margins(w)), gamma * _norm(w)),
    gt(gamma, 0),
)
_lemma(
    "largest-loss",
    "A sum of losses is at least its largest.",
    le(op("exp", -op("smallest", _margins(w))), _losses(w)),
    gt(gamma, 0),
)
_lemma(
    "exponential-ridge-stationary",
    "Stationarity of the ridge path, taken along the best direction.",
    le(mul(gamma, nu, _losses(fitted)) / n, _norm(fitted)),
    *separable,
)
_lemma(
    "exponential-ridge-sphere",
    "A ridge solution has the least risk on its sphere, which also holds the best direction.",
    le(_losses(fitted) / n, op("exp", -(gamma * _norm(fitted)))),
    *separable,
)
_lemma(
    "exponential-ridge-jensen",
    "Stationarity along the solution itself, and Jensen's inequality.",
    le(_norm(fitted) ** 2, mul(nu, op("log", n / _losses(fitted)), _losses(fitted)) / n),
    *separable,
)
