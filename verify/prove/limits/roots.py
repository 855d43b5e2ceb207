"""Proposals for where a formula in one variable vanishes, or changes its form."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from ...exact.algebra import Algebra, Rejected
from ...exact.calculus import derivative
from ...kernel.goals import Goal
from ...kernel.signs import algebra_for
from ...logic.statement import Statement
from ...logic.terms import TRUE, ZERO, Term, eq, op, sym
from ...search.isolation import isolate

_NOTHING = Statement({}, (), TRUE)


def roots(goal: Goal, term: Term, x: Term) -> list[Term]:
    found: list[Term] = []
    with contextlib.suppress(Rejected):
        algebra = algebra_for(goal)
        for factor, power in algebra.factors(algebra.ratio(term))[1]:
            if power > 0 and x.name in (polynomial := algebra.polynomial(factor)).free:
                found += map(algebra.normal, _of_a_factor(polynomial, x))
    return list(dict.fromkeys(found))


def _of_a_factor(polynomial: Term, x: Term) -> Iterator[Term]:
    """It must be of degree 1 or 2 in one part, which holds the variable."""
    y, algebra = sym("#unknown"), Algebra()
    algebra.ratio(polynomial)
    present = set(polynomial.walk())
    for atom in [atom for atom in algebra.atoms if x.name in atom.free and atom in present][::-1]:
        plain = polynomial.replace(atom, y)
        if x.name in plain.free:
            continue
        slope = algebra.normal(derivative(plain, y.name))
        bend = algebra.normal(derivative(slope, y.name))
        b, c = (each.substitute({y.name: ZERO}) for each in (slope, plain))
        if y.name in bend.free:
            values = [value for _, value in isolate(_NOTHING, y.name, eq(plain, 0)) or ()]
        else:
            root = op("sqrt", b**2 - bend * c * 2)
            values = [-c / b] if bend is ZERO else [(root - b) / bend, (-root - b) / bend]
        for value in values:
            yield from (solution for _, solution in isolate(_NOTHING, x.name, eq(atom, value)) or ())
        return
    # As in log x − log(1 − x) = c.
    if any(part.op == "log" for part in present):
        yield from (
            roots(Goal((), TRUE), op("exp", polynomial) - 1, x)
            if polynomial.size < 40 and _is_all_logs(polynomial, x)
            else ()
        )


def _is_all_logs(polynomial: Term, x: Term) -> bool:
    return x.name not in polynomial.rewrite(lambda part: ZERO if part.op == "log" else part).free


def kinks(goal: Goal, body: Term, x: Term) -> Iterator[Term]:
    for part in (part for part in body.walk() if x.name in part.free):
        if part.op in ("abs", "min", "max"):
            yield from roots(goal, part.args[0] - (ZERO if part.op == "abs" else part.args[1]), x)
        elif part.op in ("le", "lt", "ge", "gt"):
            yield from roots(goal, part.args[0] - part.args[1], x)
