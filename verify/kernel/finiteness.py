"""That a mean which a proof writes is finite.

Mostly there is nothing to show. By Richter's theorem a finite law matches any finitely many means, so a claim that
holds for finite laws holds wherever the means that it names exist. But no finite law can stand in for a named one with
endlessly many values, nor meet endlessly many conditions on means. There, each new mean must be seen to be finite.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..exact.algebra import Algebra, Rejected
from ..exact.distributions import Statistics
from ..exact.means import Means
from ..logic.analysis import ANALYTIC
from ..logic.chance import AVERAGES, FINITE_LAWS, LAWS, law_of, varies
from ..logic.indices import canonical
from ..logic.quantifiers import has_no_end
from ..logic.statement import Statement
from ..logic.terms import ONE, Term, conjuncts, ne, rational

_MOMENTS = ("mean", "variance", "covariance")
_POLYNOMIAL = (
    "add",
    "neg",
    "mul",
    "abs",
    "min",
    "max",
    "dot",
    "norm",
    "norm1",
    "matmul",
    "entry",
    "sum",
    "least",
    "greatest",
)


@lru_cache(maxsize=64)
def _unruly(world: Statement) -> frozenset[str]:
    """The variables that cannot be taken to have finitely many values."""
    laws = {name: law_of(world.variables[name]) for name in world.random_names}
    named = {name for name, law in laws.items() if law and law[0] not in FINITE_LAWS}
    for binder in (term for term in world.subterms() if has_no_end(term) or term.op in ANALYTIC):
        # One condition on each term of a sample is no more than one on each law.
        body = binder.args[-1].rewrite(_first) if binder.op == "every" else binder.args[-1]
        averages = (part for part in body.walk() if part.op in AVERAGES and binder.name in part.free)
        named |= {name for part in averages for name in part.free if name in laws and not laws[name]}
    return frozenset(named)


def _first(term: Term) -> Term:
    return term.with_args((ONE,)) if term.op == "at" else term


def conditions(world: Statement, term: Term, known: Iterable[Term]) -> list[Term]:
    """Under these the mean is finite, if those that are `known` are. Raises `Rejected` if none are found."""
    if term.op not in _MOMENTS or not term.free & _unruly(world) or canonical(term) in _named(world):
        return []
    normal = Means(world)
    given = {atom: [ne(factor, 0)] for mean in (*_named(world), *known) for atom, factor in _alone(normal, mean)}
    return [need for atom in _atoms(normal(term)) for need in _of_an_atom(world, atom, given)]


@lru_cache(maxsize=64)
def _named(world: Statement) -> frozenset[Term]:
    return frozenset(canonical(term) for term in world.subterms() if term.op in _MOMENTS)


def _atoms(term: Term) -> list[Term]:
    return [part for part in term.walk() if part.op == "mean"]


def _alone(normal: Means, mean: Term) -> Iterator[tuple[Term, Term]]:
    """The one irreducible mean that this is a multiple of, with the factor."""
    if mean.op == "mean" and not mean.shape and (atoms := _atoms(normal(mean))):
        factor = Algebra().normal(normal(mean) / atoms[-1])
        yield from [(atoms[-1], factor)] * (atoms[-1] not in _atoms(factor))


def _of_an_atom(world: Statement, atom: Term, given: dict[Term, list[Term]]) -> list[Term]:
    body = atom.args[0]
    if _grows_like_a_power(world, body) or atom in _named(world):
        return []
    if atom in given:
        return [need for need in given[atom] if need.args[0] is not ONE]
    closed = Statistics(world, tuple(LAWS)).mean(body, may_integrate=False)
    if closed is None or varies(closed[0], world):
        raise Rejected("this mean may be infinite")
    return list(conjuncts(closed[1]))


def _grows_like_a_power(world: Statement, term: Term) -> bool:
    """Of the named laws, each of which has every moment; and is bounded in the other unruly variables."""
    parts = [arg for arg in term.args if arg.type.has_entries]
    if not varies(term, world) or not term.free & _unruly(world):
        return True
    if term.op in ("sym", "at"):
        return law_of(world.variables[term.name]) is not None
    if term.op in ("sin", "cos", "sign"):
        return True
    is_a_power = term.op == "sqrt" or (term.op == "pow" and (rational(term.args[1]) or 0) > 0)
    is_scaled = term.op == "div" and not varies(term.args[1], world)
    is_plain = term.op in (*_POLYNOMIAL, "cases", "conditional") or is_a_power or is_scaled
    return is_plain and all(_grows_like_a_power(world, part) for part in parts)
