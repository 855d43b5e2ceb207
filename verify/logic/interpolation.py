"""What a class says of any two points of a member's graph. Proofs about methods trust these inequalities.

Those for smooth convex functions are due to Taylor, Hendrickx and Glineur (2017).
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .classes import Variable, least_curvatures
from .terms import ONE, TWO, ZERO, Term


class PairRule(NamedTuple):
    """gap·(f(x) − f(y) − ⟨h, x − y⟩) + xx·‖x − y‖² + xg·⟨x − y, g − h⟩ + gg·‖g − h‖² + constant ≥ 0.

    g and h are the member's gradients, subgradients, normals or images at x and at y.
    """

    name: str
    gap: Term = ZERO
    xx: Term = ZERO
    xg: Term = ZERO
    gg: Term = ZERO
    constant: Term = ZERO
    is_equation: bool = False
    is_implied: bool = False  # by the others, except where the class has one curvature. It often reads better.


def pair_rules(variable: Variable) -> list[PairRule]:
    if variable.kind == "set":
        return [PairRule("convexity of the set", gap=ONE)]
    return list(_of_a_map(variable) if variable.kind == "map" else _of_a_function(variable))


def diameter_rule(diameter: Term) -> PairRule:
    return PairRule("the diameter", xx=-ONE, constant=diameter**2)


def _of_a_function(variable: Variable) -> Iterator[PairRule]:
    curvatures, L = least_curvatures(variable), variable.parameters.get("smooth")
    for m in curvatures:
        name = "convexity" if m is ZERO else "strong convexity"
        yield PairRule(name, ONE, ZERO if m is ZERO else -(m / 2), is_implied=L is not None)
    if "concave" in variable.flags:
        yield PairRule("concavity", -ONE)
    if "quadratic" in variable.flags:
        yield PairRule("being quadratic", TWO, xg=-ONE, is_equation=True)
    if L is not None:
        yield PairRule("the descent lemma", -ONE, L / 2, is_implied=True)
        for m in curvatures or [-L]:
            name = "smoothness" + " and convexity" * (m is ZERO) + " and strong convexity" * (m not in (ZERO, -L))
            bends = (ZERO, ZERO) if m is ZERO else (-(m * L), TWO * m)
            yield PairRule(name, TWO * (L - m), *bends, -ONE)


def _of_a_map(variable: Variable) -> Iterator[PairRule]:
    given = variable.parameters
    if "monotone" in variable.flags:
        yield PairRule("monotonicity", xg=ONE)
    if (m := given.get("strongly_monotone")) is not None:
        yield PairRule("strong monotonicity", xx=-m, xg=ONE)
    if (beta := given.get("cocoercive")) is not None:
        yield PairRule("cocoercivity", xg=ONE, gg=-beta)
    if (L := given.get("lipschitz")) is not None:
        yield PairRule("nonexpansiveness" if L is ONE else "Lipschitz continuity", xx=L**2, gg=-ONE)
    if (a := given.get("averaged")) is not None:  # ‖g − h − (1 − a)(x − y)‖ ≤ a‖x − y‖
        yield PairRule("averagedness", xx=TWO * a - 1, xg=TWO * (ONE - a), gg=-ONE)
