"""Functions of one matrix, by what they do to one eigenvalue."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...logic.matrices import is_matrix, is_positive, precedes
from ...logic.terms import TWO, Term, op, upward
from ..script import Prove, Script
from .numbers import Finisher
from .terms import BELOW_THE_TRACE, CAUCHY_SCHWARZ, arrays_in, have_by, is_symmetric, measured, measures_in, unit_like
from .weights import extremes_of, rayleigh_facts

_MOST_BASES = 8


def by_eigenvalue(script: Script, extreme: Term, finish: Finisher) -> Proof | None:
    """The goal needs this extreme to be attained."""
    base = _base_of(script, extreme)
    if base is None:
        return None
    script = script.copy()
    for other in extremes_of(script.goal):
        for fact in rayleigh_facts(other) if other is not extreme and arrays_in(other) <= arrays_in(base) else ():
            script.apply("fact", *fact)
    for trace in (part for part in measures_in(script.goal.shows) if part.op == "trace"):
        if trace.args[0].op in ("expm", "inverse", "matrix_power") and arrays_in(trace) <= arrays_in(base):
            script.apply("fact", BELOW_THE_TRACE, trace.args[0])
    if proof := _in_each_case(script, extreme, base, finish):
        return proof
    if base.op == "sym" or not is_symmetric(script.goal, base):
        return None
    for strictly in (False, True):
        if not script.apply("have", is_positive(base, strictly)):
            continue
        if proof := _in_each_case(script, extreme, base, finish):
            return proof
    return None


def _in_each_case(script: Script, extreme: Term, base: Term, finish: Finisher) -> Proof | None:
    def prove(goal: Goal) -> Proof | None:
        return finish(script.fork(goal)) if goal.shows is script.goal.shows else script.side(goal)

    return script.finish("eigenvalue", extreme, base, by=prove)


def with_a_form(script: Script, liftings: Iterable[tuple[Term, Term]], finish: Finisher) -> Iterator[Script]:
    """For each (x, M) where M is a function of one matrix and is shown to be ⪰ 0, the script that knows xᵀMx ≥ 0."""
    for array, matrix in dict.fromkeys(liftings):
        known, claim = script.copy(), is_positive(matrix)
        if _base_of(script, op("spectral_norm", matrix)) is None:
            continue
        for extreme in extremes_of(script.goal):
            known.apply("fact", *rayleigh_facts(extreme)[0])

        if have_by(known, claim, lambda inner: _is_positive(inner, finish)):
            known.apply("fact", CAUCHY_SCHWARZ, array, array, matrix)
            yield known


def _is_positive(script: Script, finish: Finisher) -> Proof | None:
    script.apply("defined")
    return by_eigenvalue(script, script.goal.shows.args[0], finish)


def _base_of(script: Script, extreme: Term) -> Term | None:
    """The smallest matrix of which the measured one is a function, other than itself."""
    matrix = measured(extreme)
    parts = (part for part in _matrix_parts(matrix) if part.op == "sym" or (arrays_in(part) and part is not matrix))
    bases = sorted(dict.fromkeys(parts), key=lambda part: part.size)[:_MOST_BASES]
    return next((base for base in bases if script.subgoals("eigenvalue", extreme, base) is not None), None)


def _matrix_parts(term: Term) -> Iterator[Term]:
    if is_matrix(term):
        yield term
        yield from (part for arg in term.args for part in _matrix_parts(arg))


def by_two_orders(script: Script, prove: Prove, finish: Finisher) -> Proof | None:
    """‖M‖ ≤ c for a symmetric M, from −cI ⪯ M ⪯ cI. An eigenvector says more than a singular vector does."""
    shows, script = upward(script.goal.shows), script.copy()
    low, high = shows.args
    norm, bound = (low.args[0], op("sqrt", high)) if low.op == "pow" and low.args[1] is TWO else (low, high)
    if shows.op != "le" or norm.op != "spectral_norm" or not is_symmetric(script.goal, matrix := norm.args[0]):
        return None
    for other in (extreme for extreme in extremes_of(script.goal) if extreme is not norm):
        script.apply("fact", *rayleigh_facts(other)[0])
    level = bound * unit_like(matrix)
    if not all(script.apply("have", precedes(*pair), by=prove) for pair in ((matrix, level), (-level, matrix))):
        return None
    return _in_each_case(script, norm, matrix, finish)
