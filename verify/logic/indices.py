"""Arithmetic on indices: x_{k+1-1} is x_k, and a sum is the same whatever its index is called."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from .terms import ONE, POLYNOMIAL, Term, add, mul, num, rational, sym, upward

Lows = Mapping[str, int]  # a least value for some integer variables


def linear(index: Term) -> dict[Term, int]:
    """The whole multiple of each irreducible part. The constant is the multiple of 1."""
    value = rational(index)
    if value is not None and value.denominator == 1:
        return {ONE: int(value)} if value else {}
    found: Counter[Term] = Counter()
    if index.op in ("add", "neg"):
        for arg in index.args:
            (found.update if index.op == "add" else found.subtract)(linear(arg))
    elif index.op == "mul" and len(index.args) == 2 and (times := constant(index.args[0])):
        found.update({part: times * count for part, count in linear(index.args[1]).items()})
    else:
        found[index] = 1
    return {part: count for part, count in found.items() if count}


@lru_cache(maxsize=8192)
def constant(index: Term) -> int | None:
    parts = linear(index)
    return parts.get(ONE, 0) if parts.keys() <= {ONE} else None


def offset(index: Term, other: Term) -> int | None:
    """By how much the first lies beyond the second, if that is a constant."""
    return constant(index - other)


@lru_cache(maxsize=8192)
def tidy(index: Term) -> Term:
    parts = sorted(linear(index).items(), key=lambda item: (item[0] is ONE, item[1] < 0, repr(item[0])))
    return add(*(mul(num(count), part) if count > 0 else -mul(num(-count), part) for part, count in parts))


@lru_cache(maxsize=8192)
def canonical(term: Term) -> Term:
    """With tidy indices and limits, and each bound variable named after the depth of the binders below it.

    It has a value just where the term has, and the same one.
    """
    if not term.args:
        return term
    args = list(map(canonical, term.args))
    for position in _index_positions(term):
        if args[position].is_integer and _keeps_its_domain(args[position]):
            args[position] = tidy(args[position])
    if not term.operator.binds:
        return term.with_args(tuple(args))
    name = f"#bound{sum(1 for _ in _nested(args[-1]))}"
    if name in args[-1].free - {term.name}:
        return term.with_args(tuple(args))
    args[-1] = args[-1].substitute({term.name: sym(name, term.bound.type)})
    return Term(term.op, tuple(args), name)


def _keeps_its_domain(index: Term) -> bool:
    """Whether each part that cancels in the tidy index is sure to have a value."""
    kept = {part for term in linear(index) for part in term.walk()}
    return all(part in kept or part.op in POLYNOMIAL for part in index.walk())


def _index_positions(term: Term) -> Iterable[int]:
    return {"at": (0,), "entry": (1,)}.get(term.op, (0, 1) if len(term.args) == 3 and term.operator.binds else ())


def _nested(term: Term) -> Iterator[str]:
    return iter({part.name for part in term.walk() if part.operator.binds})


def lower_bounds(hypotheses: Iterable[Term], integers: Iterable[str]) -> dict[str, int]:
    """What hypotheses such as n ≥ 1, and then m > n, say of these integers."""
    relations = [relation for relation in map(upward, hypotheses) if relation.op in ("le", "lt", "eq")]
    lows: dict[str, int] = {}
    for name in list(integers) * 2:
        for relation in relations:
            for below, above in (relation.args, relation.args[::-1])[: 1 + (relation.op == "eq")]:
                low = lowest(below, lows) if above.op == "sym" and above.name == name else None
                if low is not None:
                    lows[name] = max(low + (relation.op == "lt"), lows.get(name, low))
    return lows


def lowest(index: Term, lows: Lows) -> int | None:
    """A whole number that the index is never below, if that is plain."""
    total = 0
    for part, count in linear(index).items():
        if part is ONE:
            total += count
        elif part.op == "sym" and part.name in lows and count > 0:
            total += count * lows[part.name]
        else:
            return None
    return total


def index_of(term: Term) -> Term | None:
    """The index of a sequence's term, or of a coordinate."""
    return term.args[0] if term.op == "at" else term.args[1] if term.op == "entry" else None


def lowest_uses(term: Term, lows: Lows) -> Iterator[tuple[Term, int]]:
    """Each term of a sequence, with the least index at which it is used, where that is plain."""
    if term.op == "at" and (low := lowest(term.args[0], lows)) is not None:
        yield term, low
    for arg in term.args[: -1 if term.operator.binds else None]:
        yield from lowest_uses(arg, lows)
    if term.operator.binds:
        inner = {name: low for name, low in lows.items() if name != term.name}
        if (len(term.args) == 3 or term.op == "series") and (start := lowest(term.args[0], lows)) is not None:
            inner[term.name] = start
        yield from lowest_uses(term.args[-1], inner)
