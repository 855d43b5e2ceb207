"""The facts about sums, chances and constants that a step may have used."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator

from ...exact.balls import to_fraction
from ...exact.forms import polynomials as poly
from ...exact.forms.constants import NAMED
from ...exact.forms.polynomials import Monomial, Polynomial
from ...exact.forms.signs import INDICATOR, PROBABILITY, VARIANCE
from ...kernel.steps.certificate import Use
from ...logic.loose import BINDERS, HALF, HOLE, LINEAR, NOTHING, ONE, SCALAR, Expr, number, product, symbol
from .candidates import TWO, Written


def facts(written: Written) -> Iterator[Use]:
    for source in (_chances, _uncorrelated, _geometric, _splits, _cauchy, _constants):
        yield from source(written)


def _chances(written: Written) -> Iterator[Use]:
    label = next((mean.args[0] for mean in written.of_kind("mean")), NOTHING)
    rates = {name for power in written.of_kind("exp") for name in power.free & written.forms.setting.fixed}
    rising = [HOLE, HOLE**2, *(Expr("exp", (symbol(name) * HOLE,)) for name in sorted(rates)[:4])]
    for part in (part for part in written.parts if part.op == "apply"):
        if part.args[0].name in (PROBABILITY, INDICATOR):
            yield from (Use("certain", (part,)), Use("two_sided", (part,)))
            yield from (Use("markov", (part, label, function)) for function in rising)
            yield from (Use("union", (part, series)) for series in written.of_kind("sum")[:2])
        elif part.args[0].name == VARIANCE:
            yield Use("variance", (part, label))


def _uncorrelated(written: Written) -> Iterator[Use]:
    """Only where each term is something less its mean, or a stochastic gradient less the true one."""
    for mean in written.of_kind("mean"):
        squares = (part for part in mean.walk() if part.op == "pow" and part.args[1] is TWO)
        for series in (part for square in squares for part in square.walk() if part.op == "sum"):
            term = series.args[-1]
            if term.op == "add" and len(term.args) == 2 and term.args[1].op == "neg":
                drawn, centre = term.args[0], term.args[1].args[0]
                is_a_gradient = centre.op == "apply" and centre.args[0].op == "grad"
                is_at_another_point = drawn.op == "apply" and is_a_gradient and drawn.args[1] is not centre.args[1]
                if centre.op == "mean" or (is_a_gradient and not is_at_another_point):
                    yield Use("uncorrelated", (mean, series))


def _geometric(written: Written) -> Iterator[Use]:
    for each in (each for each in written.of_kind("sum") if each.args[2] is not NOTHING):
        variable, low, high, body = each.args
        for powers, _ in written.forms(body):
            if (exponent := dict(powers).get(variable, 0)) < 0:
                yield Use("power_sum", (variable, high, number(-exponent)))
        for power in (part for part in body.walk() if part.op == "pow" and variable.name in part.args[1].free):
            slope = written.forms(power.args[1]).get((((variable, 1),), ()))
            if slope is not None and variable.name not in power.args[0].free:
                yield Use("geometric", (variable, low, high, power.args[0] ** to_fraction(slope)))


def _splits(written: Written) -> Iterator[Use]:
    sums = [each for each in written.of_kind("sum") if each.args[2] is not NOTHING]
    for whole, part in itertools.permutations(sums, 2):
        has_one_start = whole.args[1] is part.args[1] and whole.args[0] is part.args[0]
        is_endless = whole.args[2].name == r"\infty"
        # Unless the rest is written too, nothing says which of the two is the longer.
        rest = written.forms(part.args[2] + ONE)
        has_the_rest = any(each.args[2] is whole.args[2] and written.forms(each.args[1]) == rest for each in sums)
        if has_one_start and whole.args[2] is not part.args[2] and (is_endless or has_the_rest):
            yield Use("split", (whole, part.args[2]))


def _cauchy(written: Written) -> Iterator[Use]:
    """Two sums or means that stand under a root, or in one product."""
    for factors in itertools.islice(filter(None, map(_factors, written.above)), 12):
        averages = [each for factor in factors if (each := _under_a_root(factor)).op in LINEAR]
        if len(averages) == 2 and all(each.sort == SCALAR for each in averages):
            first, second = averages
            if first.op == second.op and first.op in BINDERS:
                second = first.with_body(second.args[-1].substitute({second.args[0].name: first.args[0]}))
            a, b = (_root(each.args[-1]) for each in (first, second))
            for pair in dict.fromkeys([(a, b), (Expr("abs", (a,)), Expr("abs", (b,)))]):
                yield from (Use("cauchy_of_terms", (first, *pair, power)) for power in (ONE, TWO))


def _factors(part: Expr) -> tuple[Expr, ...]:
    """Σa · Σb is read as one sum within another."""
    if part.op in LINEAR and (body := part.args[-1]).op == "mul" and body.args[-1].op == part.op:
        return part.with_body(product(*body.args[:-1])), body.args[-1]
    return part.args if part.op == "mul" else ()


def _under_a_root(factor: Expr) -> Expr:
    return factor.args[0] if factor.op == "pow" and factor.args[1] in (HALF, Expr("div", (ONE, TWO))) else factor


def _root(term: Expr) -> Expr:
    return term.args[0] if term.op == "pow" and term.args[1] is TWO else term**HALF


def _constants(written: Written) -> Iterator[Use]:
    """The coefficient of each term, where it has roots, logarithms, e or π."""
    coefficients: dict[Monomial, Polynomial] = defaultdict(dict)
    for (powers, word), weight in written.forms(written.high - written.low).items():
        constant = tuple(pair for pair in powers if pair[0].free <= NAMED)
        coefficients[tuple(pair for pair in powers if pair not in constant), word][constant, ()] = weight
    yield from (Use("computed", (poly.expression(each),)) for each in coefficients.values() if len(each) > 1)
