"""The textbook facts that outlines may cite. They are trusted, and searched like any other claim."""

from __future__ import annotations

from typing import Any

from sympy import Abs, Eq, exp, log

from ..language.claim import Claim
from ..language.exhibits import Source
from ..language.notation import Dimension, Function, Separable, Vector, dot, maximum, norm, reals, smallest, total

MOST_LEMMAS = 15
LEMMAS: dict[str, Claim] = {}
_source = Source("Trusted lemmas", note="Textbook facts that proofs may cite. They are searched, not proved.")


def _lemma(name: str, note: str, shows: Any, *given: Any) -> None:
    LEMMAS[name] = Claim(f"lemmas/{name}", shows=shows, given=given, note=note, source=_source, origin="quoted")


m, M, nu, a, gamma = reals("m M nu a gamma")
u, v, x, y = Vector("u"), Vector("v"), Vector("x"), Vector("y")
_lemma("cauchy-schwarz", "The Cauchy–Schwarz inequality.", dot(u, v) <= norm(u) * norm(v))
_lemma("triangle", "The triangle inequality.", norm(u + v) <= norm(u) + norm(v))

f = Function(strongly_convex=m, smooth=M)
curved, ridge = (m > 0, m <= M), f.ridge(x, nu)
_lemma(
    "strong-monotonicity",
    "The gradient of a strongly convex function is strongly monotone.",
    dot(f.grad(x) - f.grad(y), x - y) >= m * norm(x - y) ** 2,
    *curved,
)
convex = Function(convex=True)
_lemma(
    "convex-tangent", "A convex function lies above its tangents.", convex(y) >= convex(x) + dot(convex.grad(x), y - x)
)
_lemma("fermat", "The gradient vanishes at a minimiser.", Eq(dot(Function(minimizer=y).grad(y), u), 0))
_lemma(
    "ridge-stationary",
    "The optimality condition of the ridge path.",
    Eq(dot(nu * convex.grad(convex.ridge(x, nu)) + convex.ridge(x, nu), u), dot(x, u)),
    nu >= 0,
)
_lemma(
    "ridge-gradient",
    "The proximal map shrinks the gradient.",
    norm(f.grad(ridge)) <= norm(f.grad(x)) / (1 + m * nu),
    *curved,
    nu >= 0,
)
_twice = Function(strongly_convex=m, smooth=M, twice_differentiable=True)
_gradient = _twice.grad(_twice.ridge(x, nu))
_lemma(
    "ridge-velocity",
    "The ridge path moves by −(I + ν∇²f)⁻¹∇f, and the Hessian's eigenvalues lie between m and M.",
    norm(a * _twice.ridge_velocity(x, nu) + _gradient)
    <= maximum(Abs(a / (1 + m * nu) - 1), Abs(a / (1 + M * nu) - 1)) * norm(_gradient),
    *curved,
    nu >= 0,
)

n, p = Dimension("n", most=50), Dimension("p", most=8)
Z, w = Separable("Z", n, p, margin=gamma), Vector("w", p)


def _risk(theta: Any) -> Any:
    return total(exp(-(Z.points @ theta))) / n


fitted, separable = Z.ridge(nu), (gamma > 0, nu > 0)
_lemma(
    "best-margin", "No direction has more than the best margin.", smallest(Z.points @ w) <= gamma * norm(w), gamma > 0
)
_lemma(
    "largest-loss", "A sum of losses is at least its largest.", exp(-smallest(Z.points @ w)) <= n * _risk(w), gamma > 0
)
_lemma(
    "exponential-ridge-stationary",
    "Stationarity of the ridge path, taken along the best direction.",
    gamma * nu * _risk(fitted) <= norm(fitted),
    *separable,
)
_lemma(
    "exponential-ridge-sphere",
    "A ridge solution has the least risk on its sphere, which also holds the best direction.",
    _risk(fitted) <= exp(-gamma * norm(fitted)),
    *separable,
)
_lemma(
    "exponential-ridge-jensen",
    "Stationarity along the solution itself, and Jensen's inequality.",
    norm(fitted) ** 2 <= nu * _risk(fitted) * log(1 / _risk(fitted)),
    *separable,
)


def trusted_lemmas() -> dict[str, Claim]:
    """Each lemma that `cite` accepts, as a claim."""
    return dict(LEMMAS)
