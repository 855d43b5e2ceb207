"""The value of a term on a batch of instances, in any arithmetic."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from ..logic.analysis import ANALYTIC
from ..logic.chance import AVERAGES
from ..logic.classes import KINDS
from ..logic.matrices import OPERATORS as OF_MATRICES
from ..logic.methods import is_deviation
from ..logic.operators import NUMERICAL
from ..logic.statement import Statement
from ..logic.terms import CONNECTIVES, OVER_INDICES, QUANTIFIERS, TWO, Term, in_other_words, sym
from ..logic.types import ClaimError
from . import averages, laws, matrices, minimisers, outcomes, quantified
from .arithmetic import Arithmetic, Array, Truth, entrywise_and, entrywise_or
from .loops import History, accumulate, extreme, side_by_side
from .nested import is_nested, separated

_OPERATORS = {"add": operator.add, "mul": operator.mul}
_UNROUNDED = ("neg", "abs", "min", "max", "floor", "ceil", "sign")
MOST_OUTCOMES = 5000


class Evaluator:
    """`values` holds an array for each number, vector and matrix, and an object for each model."""

    def __init__(
        self, statement: Statement, ar: Arithmetic, values: dict[str, Any], known: dict[Term, Array] | None = None
    ) -> None:
        self.statement, self.ar, self.values = statement, ar, values
        self.parent: Evaluator | None = None
        self.bound = ""
        self._known = known or {}
        self._histories: dict[str, History] = {}

    def within(self, name: str, value: Array) -> Evaluator:
        """A scope in which `name` has this value. What does not depend on it is shared with this one."""
        inner = object.__new__(Evaluator)
        inner.statement, inner.ar, inner.values = self.statement, self.ar, {**self.values, name: value}
        inner.parent, inner.bound, inner._known, inner._histories = self, name, {}, {}
        return inner

    def afresh(self) -> Evaluator:
        """With the same values, and nothing computed yet."""
        return Evaluator(self.statement, self.ar, self.values)

    def value(self, term: Term) -> Array:
        value = self._known.get(term)
        if value is None:
            is_shared = self.parent is not None and self.bound not in self.statement.depends(term)
            value = self.parent.value(term) if is_shared else self._compute(term)  # type: ignore[union-attr]
            self._known[term] = value
        return value

    __call__ = value  # within this class the method is used, which Python calls faster

    def truth(self, condition: Term) -> Truth:
        if condition.op in CONNECTIVES:
            join, neutral = (entrywise_and, 1.0) if condition.op == "and" else (entrywise_or, 0.0)
            return reduce(join, map(self.truth, condition.args), np.full(1, neutral))
        if condition.op in QUANTIFIERS:
            return quantified.truth(self, condition)
        return self.ar.holds(condition.op, *map(self, condition.args))

    def size(self, dimension: Term) -> int:
        sizes = self.ar.floats(self(dimension))
        if sizes[0] % 1 != 0 or sizes[0] < 1 or (len(sizes) > 1 and (sizes != sizes[0]).any()):
            raise ClaimError("the size of a vector must be a Dimension or a positive integer")
        return int(sizes[0])

    def history(self, name: str) -> History:
        if name not in self._histories:
            if self.parent is not None and self.bound not in self.statement.depends(sym(name)):
                return self.parent.history(name)
            self._histories[name] = History(self, name)
        return self._histories[name]

    def _compute(self, term: Term) -> Array:
        ar, operation = self.ar, term.op
        ar.work += 2
        if operation == "sym" and term.name not in self.statement.random_names:
            if term.name in self.values:
                return self.values[term.name]
            return ar.trim(self.value(self.statement.definitions[term.name]))
        if operation == "num":
            return ar.number(term.value)
        if operation == "pow" and term.args[0].op in ("norm", "frobenius") and term.args[1] is TWO and not ar.rounds:
            x = self(term.args[0].args[0])
            x = x.reshape(-1, x.shape[-1]) if term.args[0].op == "frobenius" else x
            return ar.total(x * x)  # rational, where the norm is not
        if term.operator.entrywise:
            if not term.operator.library and (spelt := in_other_words(term)) is not None:
                return self(spelt)
            args = [self.value(arg) for arg in term.args]
            if operation in _OPERATORS:
                value = reduce(_OPERATORS[operation], args)
                ar.charge(value.size * (len(args) - 1))
            elif operation == "neg":
                value = -args[0]
            elif operation in ("min", "max"):
                value = (ar.minimum if operation == "min" else ar.maximum)(*args)
            else:
                value = ar.apply(operation, *args)
            return ar.blur(value) if _is_rounded(term) else value
        if self.statement.random_names and (value := self._by_chance(term)) is not None:
            return value
        match operation:
            case "e" | "pi":
                return ar.apply(operation, ar.number(0))
            case "at":
                sequence = self.history(term.name) if term.name in self.statement.sequences else self.values[term.name]
                return sequence.at(self.value(term.args[0]))
            case "call":
                return ar.blur(outcomes.deviation(self, term) if is_deviation(term) else self._call(term))
            case "argmin" | "suboptimality" | "concavity":
                return getattr(minimisers, operation)(self, term)
            case "uniform":
                return outcomes.draw(self, self(term.args[1]), self(term.args[0]))
            case "mean":
                return outcomes.mean(self, term)
            case "cases":
                return self._cases(term.args)
            case "sum" | "product":
                return ar.blur(self._total(term))
            case "least" | "greatest":
                return extreme(self, term)
            case "expectation":
                return self._expectation(term)
            case "ones" | "zeros":
                return ar.zeros(*map(self.size, term.args)) + int(operation == "ones")
        if operation in OF_MATRICES:
            return ar.blur(matrices.value_of(self, term))
        if operation in ANALYTIC and ar.encloses_limits:
            from .analysis import value_of  # it rests on intervals, which rest on this

            return value_of(self, term)
        if operation in (*NUMERICAL, *ANALYTIC):
            from ..numeric.estimates import estimate  # it marks the arithmetic, so that nothing is taken as certain

            return estimate(self, term)
        return ar.blur(self._array(operation, *map(self, term.args)))

    def _total(self, term: Term) -> Array:
        ar = self.ar
        simpler = (
            separated(self.statement.expand(term)) if is_nested(term) and not self.statement.random_names else None
        )
        if simpler is not None:
            value = self(simpler)
            is_known = np.isfinite(value) if ar.rounds else ~np.isnan(ar.floats(value))
            if is_known.all():
                return value
        value = accumulate(self, term)
        if simpler is not None:
            return np.where(is_known, self(simpler), value)
        if ar.encloses_limits and self.parent is None and side_by_side(self, term.name, term.args[2]):
            from .analysis import with_long_totals  # it rests on intervals, which rest on this

            return with_long_totals(self, term, value)
        return value

    def _by_chance(self, term: Term) -> Array | None:
        if term.op in ("sym", "at") and term.name in self.statement.random_names:
            return laws.drawn(self, term)
        if term.op in AVERAGES:
            return self.ar.blur(averages.average(self, term))
        if term.op in OVER_INDICES:
            return laws.tally(self, term)
        return laws.conditional(self, term) if term.op == "conditional" else None

    def _call(self, term: Term) -> Array:
        member, *args = term.args
        method = getattr(self.value(member), term.name)
        if member.shape:
            return method(*[self.value(arg) for arg in args])
        # A function of one real variable is kept as one of vectors with one entry.
        about = KINDS[member.type.kind].methods[term.name]
        points = [self(arg)[None] if axes else self(arg) for arg, axes in zip(args, about.arguments, strict=True)]
        return method(*points)[(0,) * len(about.result)]

    def _array(self, operation: str, *args: Array) -> Array:
        ar, x = self.ar, args[0]
        match operation:
            case "norm":
                return ar.norm(x)
            case "norm1":
                return ar.total(ar.apply("abs", x))
            case "pnorm":
                powers = ar.total(ar.apply("pow", ar.apply("abs", x), args[1]))
                return ar.where(ar.holds("gt", args[1]), ar.apply("nth_root", powers, args[1]), ar.missing(False))
            case "total":
                return ar.total(x)
            case "largest" | "smallest":
                return (ar.maximum if operation == "largest" else ar.minimum)(*np.moveaxis(x, -2, 0))
            case "dot":
                return ar.total(x * args[1])
            case "matmul":
                return ar.matmul(x, args[1])
            case "transpose":
                return x.swapaxes(0, 1)
            case "along":  # an integrand, carried as one more coordinate of a field
                return np.stack(np.broadcast_arrays(*x, args[1]))
            case "outer":
                return x[:, None] * args[1][None]
            case "diag":
                return ar.identity(len(x)) * x
            case "stack":
                return np.stack(np.broadcast_arrays(*args))
            case "entry":
                return ar.gather(x, ar.integers(args[1]) - 1, ar.missing(True))
        return ar.linear(operation, *args)

    def _cases(self, args: tuple[Term, ...]) -> Array:
        """The first case that applies. The others need not be defined."""
        if not args:
            return self.ar.missing(True)
        truth = self.truth(args[1])
        if truth.ndim == 1 and (truth == 1).all():
            return self(args[0])
        return self.ar.where(truth, self(args[0]), self._cases(args[2:]))

    def _expectation(self, term: Term) -> Array:
        ar = self.ar
        chances, draws = self(term.args[0]), ar.integers(self(term.args[1]))
        valid = entrywise_and(ar.holds("ge", ar.minimum(*chances)), np.where(draws >= 1, 1.0, np.nan))
        if not ar.rounds:
            valid = entrywise_and(valid, ar.holds("eq", ar.total(chances), 1))
        mean, room = ar.missing(False), MOST_OUTCOMES
        # A batch shares the room, so that many large samples cannot use up the work of the small ones.
        for count in map(int, np.unique(draws[draws >= 1])):
            room -= count_outcomes(len(chances), count)
            if room < 0:
                ar.limit_passed = f"an expectation may have {MOST_OUTCOMES:,} outcomes"
                break
            summands = []
            for counts in _tallies(len(chances), count):
                shares = np.stack([ar.number(Fraction(n, count)) for n in counts])
                value = self.within(term.name, shares)(term.args[2])
                chance = _chance_of(ar, chances, counts)
                share = chance * value
                if not ar.rounds:  # an outcome that cannot happen need not have a value
                    share = np.where(ar.sign(chance) == 0, chance, share)
                summands.append(share)
            mean = np.where(draws == count, reduce(operator.add, summands), mean)
        return ar.where(valid, mean, ar.missing(True))


def count_outcomes(atoms: int, draws: int) -> int:
    return math.comb(draws + atoms - 1, atoms - 1)


def _tallies(atoms: int, draws: int) -> Iterator[list[int]]:
    """Each way to share the draws among the atoms."""
    # One atom needs no cut, and itertools would still list the places for one.
    for cuts in itertools.combinations_with_replacement(range(draws + 1) if atoms > 1 else (), atoms - 1):
        yield [high - low for low, high in itertools.pairwise((0, *cuts, draws))]


def _chance_of(ar: Arithmetic, chances: Array, counts: list[int]) -> Array:
    """That each atom is drawn so many times."""
    orders = math.prod(map(math.comb, itertools.accumulate(counts), counts))
    drawn = [(chance, ar.number(count)) for chance, count in zip(chances, counts, strict=True) if count]
    ar.charge(len(counts) * chances[0].size)
    if ar.rounds:  # in floats, the orders of a large sample overflow and its powers underflow
        return ar.apply("exp", math.log(orders) + sum(count * ar.apply("log", chance) for chance, count in drawn))
    return math.prod((ar.apply("pow", chance, count) for chance, count in drawn), start=ar.number(orders))


@lru_cache(maxsize=16_384)
def _is_rounded(term: Term) -> bool:
    return term.op not in _UNROUNDED and not _is_whole(term)


def _is_whole(term: Term) -> bool:
    """Floats compute these without rounding, as long as they are small."""
    return term.is_integer or (term.op in ("add", "mul", "neg", "pow") and all(map(_is_whole, term.args)))
