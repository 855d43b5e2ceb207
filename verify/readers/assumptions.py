"""sympy simplifies by what it assumes of a symbol. So each assumption becomes a hypothesis, or is refused."""

from __future__ import annotations

from typing import Any

import sympy

from ..logic.terms import TRUE, ZERO, Term, all_of, eq, ne, op
from ..logic.types import ClaimError

# The first that applies says all that there is to say of the sign.
_SIGNS = {"zero": "eq", "positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}


def conditions_of(symbol: Any, variable: Term) -> Term:
    stated = symbol.assumptions0
    try:
        real = sympy.Symbol(symbol.name, **{**stated, "real": True}) if stated.get("real") is not False else None
    except ValueError:  # the assumptions rule out a real number
        real = None
    if real is None:
        raise ClaimError(f"{symbol} is assumed not to be a real number, and claims are about real numbers")
    known, kept, found = real.assumptions0, {"real": True}, []
    if sign := next((key for key in _SIGNS if known.get(key)), None):
        kept[sign] = True
        found.append(op(_SIGNS[sign], variable, ZERO))
    if known.get("integer") is not None:
        kept["integer"] = known["integer"]
        found.append(TRUE if known["integer"] else ne(variable, op("floor", variable)))
    if parity := next((key for key in ("even", "odd") if known.get(key) and sign != "zero"), None):
        kept[parity] = True
        found.append(eq(op("mod", variable, 2), int(parity == "odd")))
    translated = sympy.Symbol(symbol.name, **kept).assumptions0
    if lost := sorted(key for key, value in known.items() if translated.get(key) != value):
        raise ClaimError(f"{symbol} has an assumption that claims cannot hold ({lost[0]}); state it under given")
    return all_of(*found)
