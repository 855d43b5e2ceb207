"""The squares behind a use of Young's inequality."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator

from flint import fmpq

from ...exact.forms import polynomials as poly
from ...exact.forms.normal import Forms
from ...exact.forms.polynomials import Monomial, Polynomial
from ...kernel.steps.certificate import Use
from ...kernel.steps.facts import size
from ...logic.loose import NOTHING, VECTOR, Expr, number, total
from .candidates import Written, halves_of, weighted

_MOST_HALVES = 8


def _square(value: Expr) -> Use:
    return Use("sign", (size(value) ** 2,))


def from_written(written: Written) -> Iterator[Use]:
    """‖w u ± v‖², where w is 1, or what the weights of ‖u‖² and ⟨u, v⟩ call for."""
    terms = list(weighted(written.high - written.low))
    squares = [
        (weight, part.args[0].args[0])
        for weight, part in terms
        if part.op == "pow"
        and part.args[1].value == 2
        and part.args[0].op == "norm"
        and part.args[0].args[1] is NOTHING
    ]
    pairs = written.inner_products()
    vectors = list(dict.fromkeys(vector for _, vector in squares if vector.sort == VECTOR))[:6]
    vectors.sort(key=lambda vector: vector.size)
    for u, v in [*pairs, *itertools.combinations(vectors, 2)]:
        yield from (_square(u + v), _square(u - v))
    for weight, part in terms:
        for u, v in filter(None, [halves_of(part)]):
            for (own, vector), (first, second) in itertools.product(squares, ((u, v), (v, u))):
                if written.forms(size(vector) ** 2) == written.forms(size(first) ** 2):
                    yield _square(Expr("div", (number(2) * own, weight)) * first + second)


def by_elimination(forms: Forms, monomials: list[tuple[Monomial, fmpq]]) -> Iterator[Use]:
    """Complete the square of a quadratic form, as far as each pivot is a single positive term."""
    for of_vectors in (True, False):
        form: dict[frozenset[Expr], Polynomial] = defaultdict(dict)
        for monomial, coefficient in monomials:
            if found := _halves(forms, monomial, of_vectors):
                pair, weight = found
                form[pair] = poly.combined([(1, form[pair]), (coefficient / len(pair), {weight: fmpq(1)})])
        if any(len(pair) == 2 for pair in form):
            yield from _eliminated(forms, form)


def _halves(forms: Forms, monomial: Monomial, of_vectors: bool) -> tuple[frozenset[Expr], Monomial] | None:
    core = [(atom, power) for atom, power in monomial[0] if not atom.free <= forms.setting.fixed]
    weight = tuple(pair for pair in monomial[0] if pair not in core), ()
    if monomial[1] or sum(power * (1 + (atom.op == "dot" and of_vectors)) for atom, power in core) != 2:
        return None
    if not of_vectors:
        return (frozenset(atom for atom, _ in core), weight) if all(power in (1, 2) for _, power in core) else None
    atom = core[0][0]
    if len(core) == 1 and (
        atom.op == "dot" or (atom.op == "norm" and atom.args[0].sort == VECTOR and atom.args[1] is NOTHING)
    ):
        return frozenset(atom.args[: 1 + (atom.op == "dot")]), weight
    return None


def _eliminated(forms: Forms, form: dict[frozenset[Expr], Polynomial]) -> Iterator[Use]:
    halves = sorted({half for pair in form for half in pair}, key=lambda half: half.key)
    while 1 < len(halves) <= _MOST_HALVES:
        pivots = [
            h for h in halves if len(form[frozenset([h])]) == 1 and forms.signs.of_polynomial(form[frozenset([h])])
        ]
        if not pivots:
            return
        halves.remove(pivot := pivots[0])
        (((powers, _), coefficient),) = form[frozenset([pivot])].items()
        inverse = poly.scaled(forms.of_powers(poly.inverse(powers)), 1 / coefficient)
        ratios = {half: forms.times(form[frozenset([pivot, half])], inverse) for half in halves}
        if any(ratios.values()):
            yield _square(total(pivot, *(poly.expression(ratio) * half for half, ratio in ratios.items() if ratio)))
        for a, b in itertools.combinations_with_replacement(halves, 2):
            pair = frozenset([a, b])
            form[pair] = poly.difference(form[pair], forms.times(ratios[a], form[frozenset([pivot, b])]))
