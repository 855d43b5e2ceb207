"""A printed limit or order, beside the inequality that makes it explicit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

# How a reader may get from the inequality to the printed form. Nothing checks that one of these applies.
ARGUMENTS = {
    "order": "A quantity below a constant times a rate, for all large values of a variable, is O(rate); "
    "between two such multiples it is Θ(rate).",
    "limit": "A distance below a constant times a rate that tends to 0 tends to 0.",
    "lyapunov": "If a flow conserves a function, and on its level set a second function decays at a fixed "
    "exponential rate and bounds the distance to a point, then the flow converges to that point.",
    "nearest minimiser": "Let f be convex. If f(θ) tends to its least value along a path, and θ is never "
    "further from θ₀ than any minimiser is, then θ tends to the minimiser nearest θ₀.",
    "tail ratio": "Let ψ be non-increasing, with ψ((1 − ε)u)/ψ(u) → ∞ as u rises to T, for each ε > 0. If "
    "ψ(a) ≤ nψ(b) with a ≤ b along a path on which b rises to T, then a/b → 1.",
}


@dataclass(frozen=True)
class Link:
    """Its printed form is checked as a further part of the claim. If it cannot be, it is shown as unchecked."""

    printed: str
    rule: str
    variable: Any = None
    rates: tuple[Any, ...] = ()
