"""The facts that a step may have used, to judge by what it has written."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ...exact.forms import polynomials as poly
from ...exact.forms.arrays import is_euclidean
from ...exact.forms.normal import Forms
from ...exact.forms.signs import PROBABILITY
from ...kernel.steps.certificate import Use
from ...logic.loose import (
    BINDERS,
    EXTREMES,
    HALF,
    HOLE,
    LINEAR,
    MATRIX,
    NOTHING,
    ONE,
    ROW,
    SCALAR,
    SYMMETRIC,
    VECTOR,
    Expr,
    number,
    product,
    summands,
    symbol,
    total,
)

_MOST = 7  # of one kind of part
TWO = number(2)


class Written:
    """The parts of the two sides of a relation."""

    def __init__(self, forms: Forms, low: Expr, high: Expr, more: list[Expr]) -> None:
        """Only those count whose symbols are left in the gap. `more` are the definitions that are written out."""
        self.forms, self.low, self.high = forms, low, high
        left = forms.setting.fixed.union(*(poly.written(m).free for m in forms(high - low)), *(e.free for e in more))
        bound = {part.args[0].name for side in (low, high) for part in side.walk() if part.op in BINDERS}

        def parts_of(*exprs: Expr) -> list[Expr]:
            return [part for expr in exprs for part in expr.walk() if part.free - bound <= left]

        self.below, self.above = parts_of(low), parts_of(high)
        self.parts = list(dict.fromkeys([*self.below, *self.above, *parts_of(*more)]))
        shared = set(self.below) & set(self.above)
        self.parts.sort(key=shared.__contains__)  # what changed comes first

    def of_kind(self, *ops: str) -> list[Expr]:
        return [part for part in self.parts if part.op in ops][:_MOST]

    def inner_products(self) -> list[tuple[Expr, Expr]]:
        return [pair for part in self.parts if (pair := halves_of(part))][:_MOST]


def halves_of(part: Expr) -> tuple[Expr, Expr] | None:
    """Of an inner product, written with angles or with a transpose."""
    if part.op == "dot":
        return part.args[0], part.args[1]
    arrays = [factor for factor in part.args if factor.sort != SCALAR] if part.op == "mul" else []
    if len(arrays) < 2 or (arrays[0].sort, arrays[-1].sort) != (ROW, VECTOR):
        return None
    column = arrays[0].args[0] if arrays[0].op == "transpose" else Expr("transpose", (arrays[0],))
    return column, product(*arrays[1:])


def plain_facts(written: Written) -> Iterator[Use]:
    for part in written.parts:
        if part.op == "pow" and part.args[1].value == 2 and part.sort == SCALAR:
            yield Use("sign", (part,))
        elif part.op == "abs":
            yield from (Use("magnitude", (value,)) for value in (part.args[0], -part.args[0]))
        elif part.op in ("least", "greatest"):
            yield from (Use("attained", (part, item)) for item in part.args)
    for part in written.of_kind("exp", "log"):
        yield Use("tangent", (part,))
    for source in (_cauchy, _triangles, _operators, _jensen, _extremes):
        yield from source(written)


def _cauchy(written: Written) -> Iterator[Use]:
    norms = [norm for norm in written.of_kind("norm") if norm.args[0].sort != SCALAR]
    pairs = list(itertools.combinations(norms, 2))
    for u, v in written.inner_products():
        pairs += [(Expr("norm", (u, a)), Expr("norm", (v, b))) for a, b in _kinds(norms)]
    for first, second in dict.fromkeys(pairs):
        if first.args[0].sort == second.args[0].sort:
            inner = Expr("dot", (first.args[0], second.args[0]))
            yield from (Use("cauchy", (first, second, power)) for power in (ONE, TWO))
            yield from (Use("magnitude", (value,)) for value in (inner, -inner))


def _kinds(norms: list[Expr]) -> list[tuple[Expr, Expr]]:
    kinds = list(dict.fromkeys(norm.args[1] for norm in norms)) or [NOTHING]
    return list(itertools.product(kinds[:2], kinds[:2]))


def _triangles(written: Written) -> Iterator[Use]:
    sizes = written.of_kind("norm", "abs")
    for each in sizes:
        kind, terms = each.args[1] if each.op == "norm" else NOTHING, summands(each.args[0])
        if 1 < len(terms) <= 6:
            yield Use("triangle", (kind, *terms))
        for other in (other for other in sizes if other is not each and other.args[1:] == each.args[1:]):
            if other.args[0].sort == each.args[0].sort and not other.free.isdisjoint(each.free):
                for part in (other.args[0], -other.args[0]):
                    yield Use("triangle", (kind, part, each.args[0] - part))
    for side in (written.low, written.high):  # the sizes of one side, with their weights, may add up to the other's
        for below in dict.fromkeys(each.args[1:] for each in sizes):
            parts = [
                weight * part.args[0]
                for weight, part in weighted(side)
                if part.op in ("norm", "abs") and part.args[1:] == below
            ]
            if 1 < len(parts) <= 4 and len({part.sort for part in parts}) == 1:
                for signs in itertools.product((False, True), repeat=len(parts) - 1):
                    signed = [-part if flips else part for part, flips in zip(parts[1:], signs, strict=True)]
                    yield Use("triangle", (*(below or (NOTHING,)), parts[0], *signed))


def weighted(expr: Expr, weight: Expr = ONE) -> Iterator[tuple[Expr, Expr]]:
    """Each term as a weight and its last factor that is more than a symbol, looking within sums and means."""
    if expr.op == "add":
        for arg in expr.args:
            yield from weighted(arg, weight)
    elif expr.op == "neg":
        yield from weighted(expr.args[0], -weight)
    elif expr.op in LINEAR:
        yield from weighted(expr.args[-1], weight)
    elif expr.op == "div":
        yield from weighted(expr.args[0], Expr("div", (weight, expr.args[1])))
    elif expr.op == "mul" and any(arg.sort != SCALAR for arg in expr.args):
        numbers = [arg for arg in expr.args if arg.sort == SCALAR]
        yield product(weight, *numbers), product(*(arg for arg in expr.args if arg.sort != SCALAR))
    elif expr.op == "mul":
        main = max(
            reversed(expr.args), key=lambda arg: any(part.sort != SCALAR or part.op == "abs" for part in arg.walk())
        )
        position = expr.args.index(main)
        yield from weighted(main, product(weight, *expr.args[:position], *expr.args[position + 1 :]))
    else:
        yield weight, expr


def _operators(written: Written) -> Iterator[Use]:
    norms = written.of_kind("norm")
    pairs = [(a.args[0], b.args[0], b.args[1]) for a in norms for b in norms if a.args[0].sort in (MATRIX, SYMMETRIC)]
    for norm in norms:
        arrays = [factor for factor in norm.args[0].args if factor.sort != SCALAR] if norm.args[0].op == "mul" else []
        pairs += [(product(*arrays[:n]), product(*arrays[n:]), norm.args[1]) for n in range(1, len(arrays))]
    for pair in dict.fromkeys(pairs):
        yield from (Use("operator", (*pair, power)) for power in (ONE, TWO))


def _function_and_argument(part: Expr) -> tuple[Expr, Expr] | None:
    if part.op == "pow" and part.args[1].value == 2 and part.args[0].op in ("norm", "abs"):
        function, argument = part.args[0].with_args((HOLE, *part.args[0].args[1:])), part.args[0].args[0]
        return function**2, argument
    if part.op in ("norm", "abs", "exp", "log") or (part.op == "pow" and part.args[1] in (TWO, HALF)):
        return part.with_args((HOLE, *part.args[1:])), part.args[0]
    return (part.with_body(HOLE), part.args[1]) if part.op in EXTREMES else None


def _jensen(written: Written) -> Iterator[Use]:
    for part in written.parts:
        if part.op in LINEAR:
            for _, inner in itertools.islice(weighted(part.args[-1]), 4):
                if found := _function_and_argument(inner):
                    yield Use("jensen", (found[0], part.with_body(found[1])))
        elif found := _function_and_argument(part):
            averages = (each for each in found[1].walk() if each.op in LINEAR and each.sort == found[1].sort)
            yield from (Use("jensen", (found[0], average)) for average in itertools.islice(averages, 2))


def _extremes(written: Written) -> Iterator[Use]:
    extremes = written.of_kind(*EXTREMES)
    for extreme in (each for each in extremes if each.args[0].args):
        label, body = extreme.args
        variable = next((part for part in body.walk() if (part.op, part.name) == ("sym", label.args[0].name)), None)
        places = [part for part in body.walk() if part.op == "apply" and variable in part.args]
        points = [
            other.args[place.args.index(variable)]
            for place in places
            for other in written.parts
            if other.op == "apply" and other.args[0] is place.args[0] and len(other.args) == len(place.args)
        ]
        if variable is not None:
            points += [
                part
                for part in written.parts
                if part.op == "sym" and part.name[:1] == variable.name[:1] and part.sort == variable.sort
            ]
        yield from (Use("attained", (extreme, point)) for point in list(dict.fromkeys(points))[:4])
    yield from (Use("averaged", pair) for pair in itertools.product(extremes, written.of_kind("sum")))
    for first, second in itertools.permutations(extremes, 2):
        if first.args[0] is second.args[0]:
            a, b = (each.args[1] if each.op == "max" else -each.args[1] for each in (first, second))
            yield from (Use("subadditive", (first.args[0], a, other)) for other in (b, b - a))


def _unrolled(written: Written) -> Iterator[Use]:
    """A power with a counter in its exponent may come from a contraction, applied again and again."""
    index = symbol("%index")
    for power in (part for part in written.above if part.op == "pow" and part.args[1].value is None):
        for name, term in itertools.product(sorted(power.args[1].free), _varying_factors(written)):
            if name in term.free and name not in power.args[0].free:
                general = term.substitute({name: index})
                for first in (number(n) for n in (0, 1, -1)):
                    start = written.forms(general.substitute({index.name: first}))
                    if any(written.forms(part) == start for part in written.above if part.op == term.op):
                        yield Use("unrolled", (index, general, power.args[0], first, symbol(name)))


def _multiplies_out(part: Expr) -> bool:
    return part.op == "pow" and part.args[1] is TWO and part.args[0].op == "norm" and is_euclidean(part.args[0])


def _varying_factors(written: Written) -> list[Expr]:
    factors = written.low.args if written.low.op == "mul" else (written.low,)
    return [factor for factor in factors if not factor.free <= written.forms.setting.fixed][:2]


def conditional_facts(written: Written, is_an_equation: bool) -> Iterator[Use]:
    """Those that need a proof of their own: mostly, one function of two different arguments."""
    below, above = set(written.below), set(written.above)
    pairs = [
        (a, b)
        for a in written.below
        for b in written.above
        if a.op == b.op and a not in above and b not in below and (a.name, len(a.args)) == (b.name, len(b.args))
    ]
    for a, b in [(a, b) for a, b in pairs if a.op in ("norm", "abs", "apply", "exp", "log", "pow", *EXTREMES)][:_MOST]:
        is_whole = a.op == "pow" and a.args[1].value is not None and a.args[1].value.denominator == 1
        if (a.op != "apply" or a.args[0] is b.args[0]) and (is_an_equation or a.free == b.free):
            yield from [] if is_whole else [Use("congruence", (a, b))]
    if is_an_equation:
        return
    yield from itertools.islice(_unrolled(written), 2)
    yield from (Use("implied", (a, b)) for a, b in pairs if a.op == "apply" and a.args[0].name == PROBABILITY)
    inverses = [(a.args[1] ** -1, b.args[1] ** -1) for a, b in pairs if a.op == "div" and a.args[1] is not b.args[1]]
    monotone = ("exp", "log", "pow", "least", "greatest", *EXTREMES)
    pairs = [(a, b) for a, b in pairs if a.op in monotone and a.sort == SCALAR and not _multiplies_out(a)]
    for a, b in [
        *pairs,
        *(pair for pair in inverses if any(each.args[0].free - written.forms.setting.fixed for each in pair)),
    ][:_MOST]:
        yield from (Use("monotone", pair) for pair in ((a, b), (b, a)))
        if a.op == "pow" and a.args[0] is b.args[0]:
            yield Use("decaying", (a.args[0], a.args[1], b.args[1]))
    for part in written.of_kind("pow"):
        if part.args[1].value is None and written.of_kind("exp"):
            yield Use("compound", part.args)
        elif part.args[1] is HALF and 1 < len(terms := summands(part.args[0])) <= 4:
            yield Use("roots", tuple(terms))
    has_roots = any(
        part.op in ("norm", "abs") or (part.op == "pow" and part.args[1] is HALF)
        for _, part in (*weighted(written.low), *weighted(written.high))
    )
    if has_roots and len(summands(total(written.low, written.high))) <= 4:
        yield Use("by_squares", (written.low, written.high))
