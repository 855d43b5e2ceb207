"""What Python claims about extrema and orders are written with, beside sympy's `Integral`, `Sum` and `Limit`."""

from __future__ import annotations

import sympy

from ..logic.types import ClaimError
from .python import Expr
from .symbolic import Declaration, Declared, Operation


def Constant(name: str = "C") -> Expr:
    """A hidden constant: the claim is that some positive value serves. Only the conclusion may have it."""
    return Declared(name, Declaration("constant"))


def _end(closed: Expr, strict: Expr, endless: Expr) -> Expr:
    if closed is not None and strict is not None:
        raise ClaimError("give low or above, and high or below, but not both")
    if strict is not None and strict != endless:
        return Operation("open", "", strict)
    return endless if closed is None else closed


def infimum(
    variable: Expr, value: Expr, *, low: Expr = None, high: Expr = None, above: Expr = None, below: Expr = None
) -> Expr:
    """Over the reals from `low` to `high`. With `above` or `below`, that end is left out."""
    return Operation("inf", "", variable, _end(low, above, -sympy.oo), _end(high, below, sympy.oo), value)


def supremum(
    variable: Expr, value: Expr, *, low: Expr = None, high: Expr = None, above: Expr = None, below: Expr = None
) -> Expr:
    """With the range of `infimum`."""
    return Operation("sup", "", variable, _end(low, above, -sympy.oo), _end(high, below, sympy.oo), value)
