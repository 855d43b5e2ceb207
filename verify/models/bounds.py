"""Turn hypotheses into bounds on single variables, so that instances are built to meet them.

These are proposals: unknown factors are taken to be positive. The kernel checks each hypothesis anew.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

from ..language.statement import Statement
from ..language.terms import MIRRORED, ONE, TWO, Term, add, conjuncts, mul, num, op, rational, sym, upward
from .instances import chosen

Bound = tuple[str, Term]  # ("le", b) says that the variable is at most b
_INVERSES = {"exp": "log", "log": "exp", "sinh": "asinh", "tanh": "atanh", "atan": "tan"}


@dataclass
class Slot:
    name: str
    bounds: list[Bound] = field(default_factory=list)


def isolate(statement: Statement, name: str, relation: Term, cautious: bool = False) -> list[Bound] | None:
    """Bounds on `name` that say what `relation` does. If `cautious`, only bounds that it surely implies."""

    def mentions(term: Term) -> bool:
        return name in statement.depends(term)

    def peel(side: Term, sense: str, other: Term) -> list[Bound] | None:
        if side is sym(name):
            return [(sense, other)]
        if side.op == "norm" and side.args[0] is sym(name) and sense in ("le", "lt", "eq"):
            return [(sense, other)]
        inner = [arg for arg in side.args if mentions(arg)]
        if len(inner) != 1:
            return None
        (x,), rest = inner, [arg for arg in side.args if not mentions(arg)]
        flipped, above = MIRRORED[sense], sense in ("le", "lt")
        match side.op:
            case "add":
                return peel(x, sense, other - add(*rest))
            case "neg":
                return peel(x, flipped, -other)
            case "abs" if above:
                return _joined(peel(x, sense, other), peel(x, flipped, -other))
            case "max" if above:
                return peel(x, sense, other)
            case "min" if sense in ("ge", "gt"):
                return peel(x, sense, other)
        if cautious and not (side.op == "mul" and all((rational(arg) or 0) > 0 for arg in rest)):
            return None
        match side.op:
            case "mul":
                negatives = sum(arg.op == "neg" for arg in rest)
                return peel(x, flipped if negatives % 2 else sense, other / mul(*rest))
            case "div":
                return peel(x, sense, other * rest[0]) if x is side.args[0] else peel(x, flipped, rest[0] / other)
            case "sqrt":
                return peel(x, sense, other**2)
            case "abs":
                return peel(x, sense, other)
            case "pow" if x is side.args[1]:
                return peel(x, sense, op("log_base", other, rest[0]))
            case "pow" if rest[0] is TWO and above and x.op != "norm":
                return peel(op("abs", x), sense, op("sqrt", other))
            case "pow":
                return peel(x, flipped if rest[0].op == "neg" else sense, other ** (ONE / rest[0]))
            case function if function in _INVERSES:
                return peel(x, sense, op(_INVERSES[function], other))
        return None

    if relation.op not in MIRRORED or relation.op == "ne":
        return None
    left, right = relation.args
    if mentions(left) == mentions(right):
        return None
    return peel(left, relation.op, right) if mentions(left) else peel(right, MIRRORED[relation.op], left)


def _joined(first: list[Bound] | None, second: list[Bound] | None) -> list[Bound] | None:
    return None if first is None or second is None else first + second


def _implied(statement: Statement) -> list[Term]:
    """What the parameters of a model must meet for it to have any members."""
    found = []
    for variable in statement.variables.values():
        given = variable.parameters
        found += [op("le", given[a], given[b]) for a, b in _ORDERED if a in given and b in given]
        found += [op("gt", given["margin"], num(Fraction(0)))] if "margin" in given else []
    return found


_ORDERED = (("strongly_convex", "smooth"), ("low", "high"))


def drawing_order(statement: Statement, variant: int) -> list[Slot]:
    """Each variable after all that its bounds mention. Variants break ties differently; every third is cautious."""
    variables = chosen(statement)
    hypotheses = [statement.expand(term) for term in (*statement.hypotheses, *_implied(statement))]
    hypotheses = [part for term in hypotheses for part in conjuncts(term)]
    remaining = [name for name, variable in variables.items() if variable.kind != "dimension"]
    remaining = remaining[::-1] if variant % 2 else remaining
    slots: list[Slot] = []

    def solved(name: str) -> list[list[Bound] | None]:
        relevant = [term for term in hypotheses if name in statement.depends(term)]
        bounds = [isolate(statement, name, term, variant % 3 == 2) for term in relevant]
        plain = variables[name].kind == "array" and not (variables[name].parameters or variables[name].flags)
        return bounds if variables[name].is_number or plain else [None] * len(bounds)

    def merit(name: str) -> tuple:
        bounds = solved(name)
        pinned = any(sense == "eq" for found in bounds for sense, _ in found or ())
        coupled = any(statement.depends(b) for found in bounds for _, b in found or ())
        return pinned, None not in bounds, coupled, variables[name].kind == "real"

    while remaining:
        needed = {n for other in remaining for t in statement.parts_of(other) for n in statement.depends(t)}
        free = [name for name in remaining if name not in needed]
        # A function with no named minimiser comes after the vectors, so that it can be flat near one of them.
        if any(variables[n].kind == "function" and "minimizer" not in variables[n].parameters for n in free):
            free = [name for name in free if variables[name].kind != "array"]
        name = max(free, key=merit)
        bounds = [bound for found in solved(name) for bound in found or ()]
        hypotheses = [term for term in hypotheses if name not in statement.depends(term)]
        # The variables drawn earlier must leave room between this one's bounds.
        lows = [b for sense, b in bounds if sense in ("ge", "gt", "eq")]
        highs = [b for sense, b in bounds if sense in ("le", "lt", "eq")]
        hypotheses += [
            upward(op("le", low, high))
            for low in lows[:3]
            for high in highs[:3]
            if low is not high and all(end.op == "sym" or rational(end) is not None for end in (low, high))
        ]
        remaining.remove(name)
        slots.append(Slot(name, bounds))
    return slots[::-1]
