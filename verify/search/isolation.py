"""Solve a relation for one variable. The answer is a proposal: unknown factors are taken to be positive."""

from __future__ import annotations

from ..logic.indices import lower_bounds, lowest
from ..logic.quantifiers import guard_and_body
from ..logic.statement import Statement
from ..logic.terms import INFINITY, MIRRORED, ONE, TWO, Term, add, conjuncts, mul, op, rational

Bound = tuple[str, Term]  # ("le", b) says that the variable is at most b


def isolate(statement: Statement, name: str, relation: Term, cautious: bool = False) -> list[Bound] | None:
    """Bounds on `name` that say what `relation` does. If `cautious`, only bounds that it surely implies."""

    def mentions(term: Term) -> bool:
        return name in statement.depends(term)

    def peel(side: Term, sense: str, other: Term) -> list[Bound] | None:
        if (side.op, side.name) == ("sym", name):
            return [(sense, other)]
        if side.op == "norm" and (side.args[0].op, side.args[0].name) == ("sym", name) and sense in ("le", "lt", "eq"):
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
            case "div" if x is side.args[1] and rational(other) == 0 and sense != "eq":
                return peel(x, "lt" if above else "gt", other)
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
        return peel(x, sense, op(side.operator.inverse, other)) if side.operator.inverse else None

    if relation.op == "every" and relation.name != name and not any(map(mentions, relation.args[:2])):
        return _at_every_index(statement, name, relation, cautious)
    if relation.op not in MIRRORED or relation.op == "ne":
        return None
    left, right = relation.args
    if mentions(left) == mentions(right):
        return None
    return peel(left, relation.op, right) if mentions(left) else peel(right, MIRRORED[relation.op], left)


def _at_every_index(statement: Statement, name: str, relation: Term, cautious: bool) -> list[Bound] | None:
    """A bound that holds at each index holds at the worst."""
    low, high = relation.args[:2]
    if cautious and (lowest(high - low, lower_bounds(statement.hypotheses, high.free)) or 0) < 0:
        return None  # the range may be empty
    found: list[Bound] = []
    for part in (part for part in conjuncts(guard_and_body(relation)[1]) if name in statement.depends(part)):
        bounds = isolate(statement, name, part, cautious)
        if bounds is None or high is INFINITY or any(sense == "eq" for sense, _ in bounds):
            return None
        for sense, bound in bounds:
            worst = Term("least" if sense[0] == "l" else "greatest", (low, high, bound), relation.name)
            found.append((sense, worst if relation.name in bound.free else bound))
    return found


def _joined(first: list[Bound] | None, second: list[Bound] | None) -> list[Bound] | None:
    return None if first is None or second is None else first + second
