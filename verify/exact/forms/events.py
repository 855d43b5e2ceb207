"""An event that compares two numbers, in normal form: some gap is positive, or is not negative."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...logic.loose import SCALAR, ZERO, Expr
from . import polynomials as poly
from .signs import POSITIVE

if TYPE_CHECKING:
    from .normal import Forms

_UPWARD = {r"\le": r"\le", "<": "<", r"\ge": r"\le", ">": "<"}


def sides_of(event: Expr) -> tuple[Expr, str, Expr] | None:
    """The smaller first."""
    if event.op != "tuple" or event.name not in _UPWARD or any(side.sort != SCALAR for side in event.args):
        return None
    low, high = event.args if event.name == _UPWARD[event.name] else event.args[::-1]
    return low, _UPWARD[event.name], high


def canonical(forms: Forms, event: Expr) -> Expr | None:
    if (found := sides_of(event)) is None:
        return None
    low, sign, high = found
    gap = forms(high.args[0] - low.args[0] if low.op == high.op == "exp" else high - low)
    if gap:
        common = tuple(pair for pair in poly.common_powers(gap) if forms.signs(pair[0]) == POSITIVE)
        gap = forms.times(forms.of_powers(poly.inverse(common)), gap)
        gap = poly.scaled(gap, 1 / abs(poly.leading(gap)))
    return Expr("tuple", (ZERO, poly.expression(gap)), sign)
