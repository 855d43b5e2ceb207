"""The variable and the two ends of a range that is written as a condition, as under a supremum."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..logic.indices import index_of, tidy
from ..logic.terms import INFINITY, MINUS_INFINITY, MIRRORED, ONE, Term, conjuncts, op
from .drafts import integrality
from .grammar import Node
from .names import as_sum, starts_with_letter, text_of

if TYPE_CHECKING:
    from .formula import Reader

_ENDLESS = {"infinity": INFINITY, "+infinity": INFINITY, "-infinity": MINUS_INFINITY}


class End(NamedTuple):
    value: Term
    is_strict: bool


class Range(NamedTuple):
    variable: Term
    low: End | None
    high: End | None
    is_whole: bool  # whether it was said to be an integer


def range_of(reader: Reader, listed: Node) -> Range | None:
    """As in x, x > 0, 0 ≤ x < 1, |x| ≤ 1, x ∈ (0, 1] and i = 1, …, n."""
    sides = listed.children[0].children[0].children[::2]
    side = sides[len(sides) == 3]
    if len(sides) == 2 and not any(token.type == "NAME" for token in side.tokens()):
        side = sides[1]
    bracket = side.only("bracket")
    factor = (side if bracket is None else bracket.children[1]).only("factor")
    if not starts_with_letter(factor) or (variable := reader.expression(as_sum(factor))).op != "sym":
        return None
    if len(sides) == 2 and re.match(r"R\^", text_of(sides[1])):
        return None
    ends, is_whole = dict[str, End](), False
    for condition in conjuncts(reader.condition(listed)) if len(sides) > 1 or listed.children[1:] else ():
        if condition is integrality(variable):
            is_whole = True
            continue
        found = _ends(variable, condition)
        if not found or ends.keys() & found.keys():
            return None
        ends |= found
    return Range(variable, ends.get("g"), ends.get("l"), is_whole)


def _ends(variable: Term, condition: Term) -> dict[str, End]:
    if condition.op not in ("le", "lt", "ge", "gt"):
        return {}
    for sense, (this, other) in ((condition.op, condition.args), (MIRRORED[condition.op], condition.args[::-1])):
        if variable.name not in other.free and this is variable:
            return {sense[0]: End(other, sense[1] == "t")}
        if variable.name not in other.free and this is op("abs", variable) and sense[0] == "l":
            return {"l": End(other, sense[1] == "t"), "g": End(-other, sense[1] == "t")}
    return {}


def point_of(reader: Reader, node: Node, arrow: str = "to") -> tuple[Term, int]:
    """What something tends to; and 1 if it comes from above, as to 0⁺, or −1 if from below."""
    if (endless := _ENDLESS.get(text_of(node))) is not None:
        return endless, 0
    side, factor = {"to_from_above": 1, "to_from_below": -1}.get(arrow, 0), node.only("factor")
    if factor is not None and factor.children[-1].type == "MARK" and factor.children[-1].value in ("plus", "-"):
        side = 1 if factor.children[-1].value == "plus" else -1
        node = as_sum(Node("factor", factor.children[:-1]))
    return reader.expression(node), side


def whole_end(end: End, inward: int) -> Term:
    return tidy(end.value + inward) if end.is_strict else end.value


def integer_range(reader: Reader, listed: Node, body_at: Callable[[str], Term]) -> tuple[str, Term, Term, Term]:
    """An index, its ends and what is said of it. An end that is left out is that of the list that it indexes."""
    found = range_of(reader, listed)
    refusal = reader.error(listed, r"give a finite range of integers, as in i = 1, \dots, n")
    if found is None:
        raise refusal
    body = body_at(found.variable.name)
    indexed = [part for part in body.walk() if index_of(part) is found.variable]
    listed_ends = {reader.names.families.get(part.name, (ONE, INFINITY)) for part in indexed}
    first, last = listed_ends.pop() if len(listed_ends) == 1 else (INFINITY, INFINITY)
    low = first if found.low is None else whole_end(found.low, 1)
    high = last if found.high is None else whole_end(found.high, -1)
    if INFINITY in (low, high) or not (found.is_whole or reader.counts(found.variable, body, low, high)):
        raise refusal
    return found.variable.name, low, high, body
