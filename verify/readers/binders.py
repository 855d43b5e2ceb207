"""Sums, products, series, extrema, integrals and limits: the range of each, and how far it reaches."""

from __future__ import annotations

from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, Any

from ..logic.analysis import ANALYTIC
from ..logic.indices import index_of, linear
from ..logic.terms import INFINITY, MINUS_INFINITY, ONE, OVER_INDICES, ZERO, Term, conjuncts, num, op
from . import matrix_notation
from .bounds import End, Range, integer_range, point_of, range_of, whole_end
from .comparators import over_points
from .drafts import named
from .grammar import Node
from .names import Names, starts_with_letter, text_of
from .subscripts import one_sum_each
from .vocabulary import COUNTERS, INDEX_LETTERS

if TYPE_CHECKING:
    from .formula import Reader

UNSTATED = "#unstated"  # the ends of a sum that gives none, until it is known to run over coordinates
EXTREMES = {"min": "least", "inf": "least", "max": "greatest", "sup": "greatest"}
_BOTH_ENDS = "give both ends of the index, as in _{i=1}^{n} or _{0 \\le i \\le k}"
_REAL_OR_WHOLE = (
    r"say what this ranges over: write _{t \in [0, T]} or _{t \in [1, \infty)} for real numbers, "
    r"or _{i = 0, \dots, n} for integers"
)
_MAY_BE_REAL = r"this limit may be real: write \lfloor x \rfloor, or list it under integers"
_REACH = "it is unclear how far this reaches: put what it applies to in brackets"
_WHOLE_IN_A_LIMIT = tuple("nkmNTj")
Limits = dict[str, Node]


def _limits(scripts: list[Any]) -> Limits:
    return {script.children[0].type: script.children[1] for script in scripts if script.type == "script"}


def is_series(item: Any) -> bool:
    return item.type == "factor" and item.children[0].type == "WORD" and item.children[0].value in ("sum", "product")


def _is_series_over(item: Any, index: str) -> bool:
    return is_series(item) and any(a.value == index and b.value == "eq" for a, b in pairwise(item.tokens()))


def trailing(term: Term) -> list[Term]:
    """The sums whose summand a reader might take to run on into the next addend."""
    if term.op in ("mul", "neg", "times"):
        return trailing(term.args[-1])
    return [term] if term.op in (*OVER_INDICES, *ANALYTIC) and term.op != "int" else []


def _body(reader: Reader, token: Any, index: Term, items: list[Any]) -> Term:
    """It runs to the end of the product, or to the next sum over the same index."""
    if index.op != "sym" or not items or items[0].type != "factor":
        raise reader.error(token, "write a sum as in \\sum_{i=1}^{n} a, with brackets around a signed term")
    end = next((n for n, item in enumerate(items) if n and _is_series_over(item, index.name)), len(items))
    if token.value == "lim":
        end = next((n for n, item in enumerate(items[:end]) if n and text_of(item).startswith("lim_")), end)
    while items[end - 1].type != "factor":
        end -= 1
    own, items[:] = items[:end], items[end:]
    is_linear = token.value in ("sum", "lim")
    if not is_linear and any(item.type == "OP" and item.value == "*" for item in own):
        raise reader.error(token, _REACH)
    several = len(own) > 1
    body = reader.over(index.name).product(own)
    last = body.args[-1] if body.op in ("mul", "div") and several else body
    if not is_linear and last is not body and index.name not in last.free:
        raise reader.error(token, _REACH)
    return body


def series(reader: Reader, token: Any, scripts: list[Any], items: list[Any]) -> Term:
    """A sum or a product."""
    limits = _limits(scripts)
    if token.value == "sum" and (each := one_sum_each(limits)):
        items.insert(0, Node("factor", [token, *each[1]]))
        return series(reader, token, each[0], items)
    if (start := _start_of_a_series(reader, limits)) is None:
        return _over_integers(reader, token, token.value, limits, items)
    if token.value != "sum":
        raise reader.error(token, "an infinite product is not supported: take its logarithm, or a limit")
    index, low = start
    return reader.placed(Term("series", (low, _body(reader, token, index, items)), index.name), token)


def _start_of_a_series(reader: Reader, limits: Limits) -> tuple[Term, Term] | None:
    chain = limits["SUB"].children[1].only("chain") if "SUB" in limits else None
    senses = [relation.value for relation in chain.children[1::2]] if chain else []
    is_endless = "SUP" in limits and text_of(limits["SUP"]) in ("infinity", "+infinity")
    if chain is None or not ((senses == ["eq"] and is_endless) or (senses in (["ge"], ["gt"]) and len(limits) == 1)):
        return None
    index, low = map(reader.expression, chain.children[::2])
    letters = {part.name for part in linear(low) if part.op == "sym"} - reader.names.integers - {*reader.indices}
    if senses != ["eq"] and any(name[0] not in _WHOLE_IN_A_LIMIT or name[1:2].isalpha() for name in letters):
        raise reader.error(chain, _MAY_BE_REAL)
    return index, whole_end(End(low, senses == ["gt"]), 1)


def _over_integers(reader: Reader, token: Any, kind: str, limits: Limits, items: list[Any]) -> Term:
    chain = limits["SUB"].children[1].only("chain") if "SUB" in limits else None
    senses = [relation.value for relation in chain.children[1::2]] if chain else []
    if chain and senses == ["eq"] and "SUP" in limits:
        index, low, high = map(reader.expression, (*chain.children[::2], limits["SUP"]))
    elif chain and len(senses) == 2 and set(senses) <= {"le", "lt"} and "SUP" not in limits:
        low, index, high = map(reader.expression, chain.children[::2])
        low, high = low + int(senses[0] == "lt"), high - int(senses[1] == "lt")
        may_be_real = {part.name for part in linear(high)} & {"x", "y", "z"} - reader.names.integers
        if kind in ("sum", "product") and may_be_real:
            raise reader.error(token, _MAY_BE_REAL)
    elif chain and senses in (["le"], ["lt"]) and "SUP" not in limits and reader.names.families:
        found = integer_range(reader, limits["SUB"].children[1], lambda i: _body(reader, token, named(i), items))
        return reader.placed(Term(kind, found[1:], found[0]), token)
    else:
        index, low, high = _listed_range(reader, token, limits)
    body = _body(reader, token, index, items)
    if low is named(UNSTATED):
        low, high = _unstated_range(reader, token, index, body)
    return reader.placed(Term(kind, (low, high, body), index.name), token)


def _listed_range(reader: Reader, token: Any, limits: Limits) -> tuple[Term, Term, Term]:
    """As in i = 0, …, k, in i ∈ {0, …, k} and in i ∈ [n]. A bare i has its ends from what it indexes."""
    below = limits["SUB"].children[1] if set(limits) == {"SUB"} else None
    if below is not None and below.only("factor") is not None:
        return reader.expression(below), named(UNSTATED), named(UNSTATED)
    listed = below is not None and any(t.value in ("dots", "[") for t in below.tokens())
    conditions = conjuncts(reader.condition(below)) if below and listed else ()
    ends = [end for end in conditions if end.op != "eq"]
    if [end.op for end in ends] != ["ge", "le"] or len(ends) == len(conditions):
        raise reader.error(token, _BOTH_ENDS)
    return ends[0].args[0], ends[0].args[1], ends[1].args[1]


def _unstated_range(reader: Reader, token: Any, index: Term, body: Term) -> tuple[Term, Term]:
    names, ranges = reader.names, set()
    if names.has_matrices and (extent := matrix_notation.extent_of(index, body)) is not None:
        return ONE, extent
    for part in body.walk():
        if part.op == "coordinate" and part.args[1] is index:
            ranges.add((ONE, names.common_size))
        elif part.op == "at" and part.args[0] is index:
            ranges.add(names.families.get(part.name, (named(UNSTATED), named(UNSTATED))))
    if len(ranges) != 1:
        raise reader.error(token, _REAL_OR_WHOLE if not ranges and token.value in EXTREMES else _BOTH_ENDS)
    return ranges.pop()


def extreme(reader: Reader, token: Any, scripts: list[Any], items: list[Any]) -> Term:
    """Over the points of a function's domain, over a range of integers, or over an interval."""
    limits, kind = _limits(scripts), EXTREMES[token.value]
    if each := one_sum_each(limits):
        items.insert(0, Node("factor", [token, *each[1]]))
        return extreme(reader, token, each[0], items)
    if (at_a_point := over_points(reader, token, kind, limits, items)) is not None:
        return at_a_point
    found = range_of(reader, limits["SUB"].children[1]) if set(limits) == {"SUB"} else None
    if found is None and set(limits) == {"SUB"}:
        raise reader.error(token, r"an extreme is over one number in a range, as in _{x > 0} or _{i = 1, \dots, n}")
    if found is None or found.is_whole:
        return _over_integers(reader, token, kind, limits, items)
    ends = [end.value for end in (found.low, found.high) if end is not None]
    body, is_said = _body(reader, token, found.variable, items[:]), "in" in map(_value, limits["SUB"].tokens())
    is_used = found.variable.name in body.free and not _is_an_index(found.variable, body)
    if is_used and _looks_both_ways(found, is_said, reader.names):
        raise reader.error(token, _REAL_OR_WHOLE)
    if _is_an_index(found.variable, body) or (not is_said and reader.counts(found.variable, body, *ends)):
        return _over_integers(reader, token, kind, limits, items)
    if not is_said and _may_count(found, token.value, reader.names):
        raise reader.error(token, _REAL_OR_WHOLE)
    if found.variable.name not in body.free and any(end.op == "sym" and end.name in body.free for end in ends):
        raise reader.error(token, f"this is over {found.variable.name}, which its term lacks: write that letter first")
    if not is_said and not ends:
        reader.names.unranged[found.variable.name] = reader.error(token, _REAL_OR_WHOLE)
    low, high = (
        endless if end is None else op("open", end.value) if end.is_strict else end.value
        for end, endless in ((found.low, MINUS_INFINITY), (found.high, INFINITY))
    )
    parts = (low, high, _body(reader, token, found.variable, items))
    return reader.placed(Term("inf" if kind == "least" else "sup", parts, found.variable.name), token)


def _value(token: Any) -> str:
    return token.value


def _is_an_index(variable: Term, body: Term) -> bool:
    indices = (part.args[-1] if part.op in ("coordinate", "eigenvalue") else index_of(part) for part in body.walk())
    return any(index is not None and variable.name in index.free for index in indices)


def _looks_both_ways(found: Range, is_an_interval: bool, names: Names) -> bool:
    """The letter suggests an integer and the range does not, as in 0 ≤ m ≤ 1 and i ∈ [1, n]."""
    name, low, high = found.variable.name, found.low, found.high
    if name in names.reals | names.integers or name not in "ijklmn" or low is None or high is None:
        return False
    if is_an_interval:
        return low.value in (ZERO, ONE) and bool(high.value.free & COUNTERS - {"t"})
    return low.value is ZERO and high.value is ONE


def _may_count(found: Range, word: str, names: Names) -> bool:
    """As t may in 1 ≤ t ≤ T, and N in N ≥ 1."""
    name, low, high = found.variable.name, found.low, found.high
    if name in names.reals or name not in COUNTERS | INDEX_LETTERS:
        return False
    if name in COUNTERS - {"t"} and (low is None or high is None or high.value.free):
        return True
    from_a_whole = low is not None and not low.is_strict and low.value.op == "num" and low.value.is_integer
    if low is None or not from_a_whole or (word in ("inf", "sup") and (low.value is ZERO or high is None)):
        return False
    return (name == "t" and low.value is not ZERO) if high is None else bool(high.value.free & COUNTERS - {"t"})


def integral(reader: Reader, token: Any, scripts: list[Any], items: list[Any]) -> Term:
    limits = _limits(scripts)
    if len(limits) == len(scripts) == 2:
        low, high = (_end_of_an_integral(reader, limits[script].children[1]) for script in ("SUB", "SUP"))
    elif list(map(text_of, scripts)) == ["_R"]:
        low, high = MINUS_INFINITY, INFINITY
    else:
        raise reader.error(token, r"give both ends of this integral, as in \int_0^1, or write \int_{\mathbb{R}}")
    bracket, *after = items.pop(0).children
    integrand, _, letter = bracket.children[1].children
    variable = named(reader.names.letter(text_of(letter)))
    if after or low is INFINITY or high is MINUS_INFINITY:
        raise reader.error(token, "an integral runs up from its lower end, and over one plain letter")
    later = takewhile(lambda item: "int" not in map(_value, Node("", [item]).tokens()), items)
    goes_on = text_of(letter) in map(_value, Node("", list(later)).tokens())
    if goes_on or (items[1:] and text_of(items[0]) == "d" and starts_with_letter(items[1])):
        raise reader.error(items[0], "it is unclear where this integral ends: put its differential last")
    body = reader.over(variable.name).expression(integrand)
    return reader.placed(Term("int", (low, high, body), variable.name), token)


def _end_of_an_integral(reader: Reader, node: Node) -> Term:
    point, side = point_of(reader, node)
    if side:
        raise reader.error(node, "leave out this sign: an integral may be improper")
    return point


def limit(reader: Reader, token: Any, scripts: list[Any], items: list[Any]) -> Term:
    limits = _limits(scripts)
    chain = limits["SUB"].children[1].only("chain") if len(scripts) == 1 and "SUB" in limits else None
    if chain is None or len(chain.children) != 3 or not chain.children[1].value.startswith("to"):
        raise reader.error(token, r"write a limit as in \lim_{n \to \infty} or \lim_{x \to 0^+}")
    variable = reader.expression(chain.children[0])
    point, side = point_of(reader, chain.children[2], chain.children[1].value)
    return reader.placed(limit_of(variable, point, side, _body(reader, token, variable, items), reader.names), token)


def limit_of(variable: Term, point: Term, side: int, body: Term, names: Names) -> Term:
    if point is INFINITY and moves_by_whole_steps(variable, body, names):
        return Term("sequence_limit", (body,), variable.name)
    return Term("limit", (point, num(side), body), variable.name)


def moves_by_whole_steps(variable: Term, body: Term, names: Names) -> bool:
    """If it is said to, if it counts something, or else by its letter, unless it ends an integral or is rounded."""
    name = variable.name
    if name in names.integers | names.reals:
        return name in names.integers
    counts = [part.args[0] for part in body.walk() if part.op in ("factorial", "series")]
    counts += [part.args[1] for part in body.walk() if part.op == "binomial"]
    counts += [end for part in body.walk() if part.op in OVER_INDICES for end in part.args[:2]]
    counts += [index for part in body.walk() if (index := index_of(part)) is not None]
    ends = [end for part in body.walk() if part.op == "int" for end in part.args[:2]]
    ends += [part.args[0] for part in body.walk() if part.op in ("floor", "ceil")]
    return any(variable in linear(count) for count in counts) or (name in _WHOLE_IN_A_LIMIT and variable not in ends)
