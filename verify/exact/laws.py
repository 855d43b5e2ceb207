"""Finite laws, and the exact value of a mean or a probability as a sum over outcomes.

In an instance, each variable that is said to be independent, and each with a named law, is drawn by itself. All the
others share one draw. That is one of the joint laws that the claim allows.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..logic.chance import AVERAGES, FINITE_LAWS, LAWS, draws_in, group_of, law_of
from ..logic.statement import Statement
from ..logic.terms import OVER_INDICES, Term
from .algebra import require
from .arithmetic import Arithmetic, Array, Truth, both
from .members import Member, spelt, stacked

if TYPE_CHECKING:
    from .evaluator import Evaluator

MOST_OUTCOMES, MOST_CONDITIONED = 4096, 81
OUTCOMES = "#outcomes"  # among the values of an evaluator whose batch runs over outcomes too
Draw = tuple[str, int | None]  # a variable, and a sample's index; with no index, how often each atom comes up in it
_SHARED: Draw = ("", 0)


class FiniteLaw(Member):
    """The terms of a sample take its laws in turn, from index 1. A number is kept as a vector of one entry."""

    layout: ClassVar = {"values": ("laws", "atoms", "0"), "chances": ("laws", "atoms")}

    def belongs(self) -> Truth:
        ar, values, chances = self.ar, self.data["values"], self.data["chances"]
        if (
            values.shape[:2] != chances.shape[:2]
            or 0 in chances.shape
            or ("identical" in self.flags and len(values) > 1)
        ):
            return np.zeros(1)
        return both(ar.holds("ge", chances), ar.agree(ar.total(chances), ar.number(1), 1))

    def landmarks(self) -> list[Array]:
        """A bound on every tail is the likeliest to fail at an atom, or just short of one."""
        ar, values, chances = self.ar, self.data["values"][0], self.data["chances"][0]
        sizes = [*ar.apply("abs", values), *ar.apply("abs", values - (values * chances[:, None]).sum(axis=0))]
        return [*sizes, *(size - ar.div(size, ar.number(10**9)) for size in sizes)]

    def atoms(self) -> list[list[tuple[str, Any]]]:
        """For each law of the first member, its values written out, and their chances."""
        laws = zip(self.data["values"], self.data["chances"][..., 0], strict=True)
        return [list(zip(map(spelt, values), chances, strict=True)) for values, chances in laws]

    def describe(self, name: str) -> list[str]:
        """Nothing: the laws of an instance are described together, since they may share a draw."""
        return []


def shares_its_draw(statement: Statement, name: str) -> bool:
    return not group_of(statement.variables[name]) and law_of(statement.variables[name]) is None


def is_a_joint_law(scope: Evaluator) -> Truth:
    """That the laws of an instance fit together, and that each named one exists."""
    statement, ar, conditions = scope.statement, scope.ar, []
    shared, alike = list[Array](), list[dict[str, Array]]()
    for name in sorted(statement.random_names):
        variable = statement.variables[name]
        if (law := law_of(variable)) is not None:
            conditions.append(scope.truth(LAWS[law[0]].exists(*law[1])))
            continue
        data = scope.values[name].data
        conditions.append(np.full(1, float(variable.kind == "sample" or len(data["chances"]) == 1)))
        shared += list(data["chances"]) * shares_its_draw(statement, name)
        alike += [data] * (variable.kind == "random" and "identical" in variable.flags)
    for arrays in (shared, [data["values"] for data in alike], [data["chances"] for data in alike]):
        for x, y in itertools.pairwise(arrays):
            conditions.append(ar.agree(x, y, 0) if x.shape[:-1] == y.shape[:-1] else np.zeros(1))
    return both(*conditions)


class _Undrawn(Exception):
    def __init__(self, draw: Draw) -> None:
        self.draw = draw


class TooMany(Exception):
    """The outcomes of a mean are more than may be gone through."""


class Outcomes:
    """Every outcome of some draws, side by side in a batch that is so many times as long as the `outer` one."""

    def __init__(self, outer: Evaluator, draws: list[Draw], ranges: dict[str, tuple[Term, ...]]) -> None:
        self.outer, self.ar, self.ranges, self.batch = outer, outer.ar, ranges, batch_of(outer)
        tables = [self._tally(name) if index is None else self._single((name, index)) for name, index in draws]
        self.count = math.prod(len(chances) for _, chances in tables)
        self._keep_to(self.count)
        self.ar.charge(3 * self.count * self.batch * (1 + len(tables)))
        picks: Array = np.indices([len(chances) for _, chances in tables]).reshape(len(tables), self.count)
        self.picked = {draw: table[0][row] for draw, table, row in zip(draws, tables, picks, strict=True)}
        factors = (chances[row] for (_, chances), row in zip(tables, picks, strict=True))
        self.chances = np.broadcast_to(reduce(np.multiply, factors, self.ar.number(1)), (self.count, self.batch))
        self.values = {name: repeated(value, self.count) for name, value in outer.values.items() if name != OUTCOMES}

    def _keep_to(self, count: float) -> None:
        self.ar.keep_to(MOST_OUTCOMES, count, "a mean or a probability may have {} outcomes")
        if not count <= MOST_OUTCOMES:
            raise TooMany

    def law(self, name: str, index: int) -> tuple[Array, Array]:
        """Its atoms and their chances."""
        scope, ar = self.outer, self.ar
        if (named := law_of(scope.statement.variables[name])) is None:
            data = scope.values[name].data
            turn = (index - 1) % len(data["values"])
            return data["values"][turn], data["chances"][turn]
        require(named[0] in FINITE_LAWS, "a conditional mean is computed only for laws with finitely many values")
        chance = scope(named[1][-1]) if named[1] else ar.div(ar.number(1), ar.number(2))
        if named[0] != "binomial":
            return stacked([ar.number(-(named[0] == "rademacher")), ar.number(1)])[:, None], stacked(
                [1 - chance, chance]
            )
        counts, chances = self._multinomial(scope(named[1][0]), stacked([chance, 1 - chance]))
        return counts[:, :1], chances

    def _single(self, draw: Draw) -> tuple[Array, Array]:
        statement = self.outer.statement
        name = draw[0] or min(name for name in statement.random_names if shares_its_draw(statement, name))
        chances = self.law(name, draw[1] or 0)[1]
        return np.arange(len(chances)), chances

    def _tally(self, name: str) -> tuple[Array, Array]:
        low, high = map(self.outer, self.ranges[name])
        return self._multinomial(self.ar.maximum(high - low + 1, self.ar.number(0)), self.law(name, 1)[1])

    def _multinomial(self, trials: Array, chances: Array) -> tuple[Array, Array]:
        """Each way in which the atoms can share the trials, and its chance. With too many trials it is 0."""
        ar, whole = self.ar, self.ar.integers(trials)
        most, others = int(np.nan_to_num(whole).clip(0, 10 * MOST_OUTCOMES).max()), len(chances) - 1
        self._keep_to(math.comb(most + others, others))
        bars = np.array(list(itertools.combinations(range(most + others), others)), dtype=float)
        first: Array = np.diff(bars.reshape(len(bars), others), prepend=-1) - 1
        ar.charge(40 * first.size * self.batch)
        left, counts = trials[None], []
        chance = np.where(np.isnan(whole[None]), ar.missing(False), ar.number(1))
        for atom, own in enumerate(chances):
            count = ar.near(first[:, [atom]]) if atom < others else left
            chance = chance * ar.apply("binomial", left, count) * ar.apply("pow", own, count)
            left = ar.maximum(left - count, ar.number(0))
            counts.append(count)
        possible = first.sum(axis=1)[:, None] <= np.nan_to_num(whole, nan=np.inf)
        return np.stack(np.broadcast_arrays(*counts), axis=1), np.where(possible, chance, ar.number(0))

    def flat(self, rows: Array) -> Array:
        """From a row for each outcome, to the long batch."""
        rows = np.broadcast_to(rows, (self.count, *rows.shape[1:-1], self.batch))
        return np.moveaxis(rows, 0, -2).reshape(*rows.shape[1:-1], -1)

    def by_outcome(self, x: Array) -> Array:
        return np.broadcast_to(x, (*x.shape[:-1], self.count * self.batch)).reshape(*x.shape[:-1], -1, self.batch)

    def drawn(self, name: str, index: int) -> Array:
        if name in self.ranges:  # there, the index of a sum runs over the atoms
            return repeated(self.law(name, 1)[0][index], self.count)
        draw = _SHARED if shares_its_draw(self.outer.statement, name) else (name, index)
        if draw not in self.picked:
            raise _Undrawn(draw)
        atoms = self.law(name, index)[0]
        return self.flat(atoms[np.minimum(self.picked[draw], len(atoms) - 1)])


def batch_of(scope: Evaluator) -> int:
    def length(value: Any) -> int:
        return (
            value.count * value.batch if isinstance(value, Outcomes) else getattr(value, "batch", 0) or value.shape[-1]
        )

    return max(map(length, scope.values.values()), default=1)


def repeated(value: Any, times: int) -> Any:
    if isinstance(value, Member):
        return value.converted(value.ar, lambda array: repeated(array, times))
    return np.tile(value, times) if value.shape[-1] > 1 else value


def weighted(ar: Arithmetic, chances: Array, values: Array) -> Array:
    """An outcome that cannot happen need not have a value."""
    return ar.total(np.where(ar.sign(chances) == 0, chances, chances * values))


def over_outcomes(scope: Evaluator, body: Term, value_in: Callable[[Evaluator], Array]) -> Array:
    """The mean of a value, over whatever it turns out to draw. Copies that only count as a whole are tallied."""
    statement = scope.statement
    alike = (n for n in statement.random_names if law_of(statement.variables[n]) or _has_one_law(scope.values.get(n)))
    ranges = {name: ends for name in alike if (ends := tallied_range(statement, name, body))}
    draws: list[Draw] = [(name, None) for name in sorted(ranges)]
    while True:
        outcomes = Outcomes(scope, draws, ranges)
        try:
            value = value_in(type(scope)(scope.statement, scope.ar, {**outcomes.values, OUTCOMES: outcomes}))
        except _Undrawn as undrawn:
            draws.append(undrawn.draw)
        else:
            return weighted(scope.ar, outcomes.chances, outcomes.by_outcome(value))


def _has_one_law(member: FiniteLaw | None) -> bool:
    return member is not None and len(member.data["values"]) == 1


def tallied_range(statement: Statement, name: str, body: Term) -> tuple[Term, ...] | None:
    """The one range over which all uses of an independent sample run, if their indices serve for nothing else."""
    variable, law = statement.variables[name], law_of(statement.variables[name])
    is_finite = law is None or law[0] in ("bernoulli", "rademacher")
    if not (variable.kind == "sample" and is_finite) or shares_its_draw(statement, name):
        return None
    if any(term.op == "conditional" and name in statement.depends(term) for term in body.walk()):
        return None
    ranges: set[tuple[Term, ...] | None] = set()

    def visit(term: Term, indices: frozenset[str]) -> None:
        own = [draw for draw in draws_in(term, statement) if draw.name == name]
        if term in own and (term.args[0].op != "sym" or term.args[0].name not in indices):
            ranges.add(None)
        elif own and term.operator.binds and any(term.name in draw.free for draw in own):
            blank = term.args[-1].rewrite(
                lambda t: t.with_args(term.args[:1]) if (t.op, t.name, t.args) == ("at", name, (term.bound,)) else t
            )
            ends = term.args[:2]
            is_plain = term.op in OVER_INDICES and term.name not in blank.free
            is_plain = is_plain and not any(end.free & _bound_in(body) for end in ends)
            ranges.add(ends if is_plain and not _has_two_copies(term, name) else None)
            visit(term.args[-1], indices | {term.name})
        elif own:
            for arg in term.args:
                visit(arg, indices - {term.name} if term.operator.binds else indices)

    visit(body, frozenset())
    return ranges.pop() if len(ranges) == 1 else None


def _bound_in(term: Term) -> set[str]:
    return {part.name for part in term.walk() if part.operator.binds}


def _has_two_copies(binder: Term, name: str) -> bool:
    """An inner mean, such as that of XᵢXⱼ, can tell whether two indices are equal. Their atoms cannot."""
    averages = (part for part in binder.args[-1].walk() if part.op in AVERAGES and binder.name in part.free)
    return any(len({t for t in part.walk() if (t.op, t.name) == ("at", name)}) > 1 for part in averages)


def drawn(scope: Evaluator, term: Term) -> Array:
    """A random variable, or a term of a sample. Outside a mean it is not known."""
    ar, outcomes = scope.ar, scope.values.get(OUTCOMES)
    value = ar.zeros(*map(scope.size, term.shape)) + ar.missing(False)
    if outcomes is None:
        return value
    indices = ar.integers(scope(term.args[0])) if term.args else np.ones(1)
    for index in np.unique(indices[np.isfinite(indices)]):
        own = outcomes.drawn(term.name, int(index))
        value = np.where(indices == index, own if term.shape else own[0], value)
    return value


def tally(scope: Evaluator, term: Term) -> Array | None:
    """A sum, product or extreme over copies, from how often each atom comes up. None if they are not tallied."""
    ar, outcomes = scope.ar, scope.values.get(OUTCOMES)
    names = [d.name for d in draws_in(term, scope.statement) if term.name in d.free]
    if outcomes is None or not names or names[0] not in outcomes.ranges:
        return None
    value = {"sum": ar.number(0), "product": ar.number(1)}.get(term.op, ar.missing(True))
    seen = np.zeros(1, dtype=bool)
    for atom, count in enumerate(outcomes.flat(outcomes.picked[names[0], None])):
        own, occurs = scope.within(term.name, ar.number(atom))(term.args[2]), ar.sign(count) != 0
        if term.op in ("sum", "product"):
            joined = value + count * own if term.op == "sum" else value * ar.apply("pow", own, count)
        else:
            joined = np.where(seen, (ar.minimum if term.op == "least" else ar.maximum)(value, own), own)
        value, seen = np.where(occurs, joined, value), seen | occurs
    return value


def conditional(scope: Evaluator, term: Term) -> Array:
    """At each outcome, the mean over those at which the given variables have the same values."""
    ar, outcomes = scope.ar, scope.values.get(OUTCOMES)
    value, *given = map(scope, term.args)
    if outcomes is None or outcomes.count > MOST_CONDITIONED:
        return value + ar.missing(False)
    # A later draw starts the whole mean again, so these are all the outcomes that there are.
    rows = [row for x in given for row in outcomes.by_outcome(x).reshape(-1, outcomes.count, outcomes.batch)]
    same = reduce(np.multiply, (ar.holds("eq", row[:, None], row[None]) for row in rows))
    chances = ar.where(same, outcomes.chances[None], ar.number(0))
    means = ar.div(weighted(ar, chances, outcomes.by_outcome(value)[..., None, :, :]), ar.total(chances))
    return means.reshape(*means.shape[:-2], -1)
