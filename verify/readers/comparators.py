"""A minimum over points, as in regret. To subtract it on the smaller side is to claim the bound at every point."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..logic.indices import lower_bounds
from ..logic.methods import lies_in
from ..logic.terms import TRUE, ZERO, Term, conjuncts, upward
from . import steps
from .grammar import Node
from .names import Comparator, Names, as_sum

if TYPE_CHECKING:
    from .formula import Reader
    from .spans import Said

_WHERE = "a minimum over points may only be subtracted on the smaller side of the conclusion: name a minimizer"


def over_points(reader: Reader, token: Any, kind: str, limits: dict[str, Node], items: list[Any]) -> Term | None:
    """The rest of the product, at a point that is then a variable of the claim."""
    below = limits["SUB"].children[1] if set(limits) == {"SUB"} else None
    if below is None or not items or items[0].type != "factor":
        return None
    chain = below.only("chain")
    sides = chain.children if chain is not None else [below]
    region = steps.set_of(reader, sides[-1]) if len(sides) == 3 and sides[1].value == "in" else None
    is_anywhere = len(sides) == 1 or (len(sides) == 3 and sides[1].value == "in" and steps.is_a_space(sides[2]))
    if not reader.names.models or sides[0].only("factor") is None or not (region or is_anywhere):
        return None
    if len(sides) == 1 and not _is_an_argument(next(below.tokens()).value, items):
        return None
    point, body = reader.expression(sides[0]), reader.expression(as_sum(*items))
    if point.op != "sym" or point.name not in body.free:
        raise reader.error(below, "what is minimised does not depend on this variable")
    if len(sides) == 3 and region is None:
        reader.declare(point, sides[2])
    guard = TRUE if region is None else lies_in(point, region)
    error = reader.error(token, _WHERE)
    reader.names.comparators[body] = Comparator(point.name, guard, 1 if kind == "least" else -1, error)
    items.clear()
    return body


def _is_an_argument(letter: str, items: list[Any]) -> bool:
    brackets = (bracket.children[1] for bracket in Node("", items).nodes("bracket") if bracket.children[0].value == "(")
    return any([token.value for token in inside.tokens()] == [letter] for inside in brackets)


def ranges_of_comparators(names: Names, shows: list[Said], given: list[Term], others: list[Term]) -> Iterator[Term]:
    """`others` are the claim's terms beside its conclusion and its hypotheses."""
    lows = lower_bounds(given, frozenset().union(*(term.free for term in given)))
    for body, (point, guard, sense, error) in names.comparators.items():
        links = [upward(link) for said in shows if not said.spans for link in conjuncts(said.term)]
        signs = [
            sign * side
            for link in links
            for side, term in zip((-1, 1), link.args if link.op == "le" else (), strict=False)
            for sign in _signs(body, term, lows)
        ]
        uses = sum(_count(body, said.term) for said in shows)
        rest = [*given, *others, *(term.replace(body, ZERO) for said in shows for term in said.terms())]
        if signs != [sense] or uses != 1:
            raise error
        if any(point in term.free for term in rest):
            raise shows[0].formula.error(0, "the point of this minimum stands elsewhere too: give it another letter")
        yield from [guard] * (guard is not TRUE)


def _count(part: Term, term: Term) -> int:
    return 1 if term is part else sum(_count(part, arg) for arg in term.args if arg.size >= part.size)


def _signs(part: Term, term: Term, lows: dict[str, int]) -> Iterator[int]:
    """With which the term plainly grows in the part, at each place where it does."""
    if term is part:
        yield 1
    for n, arg in enumerate(term.args) if term is not part and term.op in ("add", "neg", "mul", "div") else ():
        beside = term.args[:n] + term.args[n + 1 :] if term.op in ("mul", "div") else ()
        if all(_is_positive(other, lows) for other in beside) and not (term.op == "div" and n):
            yield from (-sign if term.op == "neg" else sign for sign in _signs(part, arg, lows))


def _is_positive(term: Term, lows: dict[str, int]) -> bool:
    if term.op in ("add", "mul", "div", "sqrt"):
        return all(_is_positive(arg, lows) for arg in term.args)
    return term.value > 0 if term.op == "num" else term.op == "sym" and lows.get(term.name, 0) > 0
