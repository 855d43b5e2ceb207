"""The value of a term on a batch of instances, in any arithmetic."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from ..language.operations import ELEMENTWISE, NUMERICAL
from ..language.statement import Statement
from ..language.terms import BINDERS, CONNECTIVES, RELATIONS, ClaimError, Term
from . import numerical
from .base import Arithmetic, Array, Truth, entrywise_and, entrywise_or
from .floats import Floats
from .loops import History, accumulate, extreme

_OPERATORS = {"add": operator.add, "mul": operator.mul}
_KEEP_INTEGERS = ("add", "mul", "pow", "factorial", "binomial")
_UNROUNDED = ("neg", "abs", "min", "max", "floor", "ceil", "sign")
MOST_DRAWS = 64
MOST_OUTCOMES = 5000
_UNDERFLOW = 1e-40  # a modest power of anything smaller is 0 in floats, which no error estimate shows


class Evaluator:
    """`values` holds an array for each number, vector and matrix, and an object for each model."""

    def __init__(self, statement: Statement, ar: Arithmetic, values: dict[str, Any]) -> None:
        self.statement, self.ar, self.values = statement, ar, values
        self.parent: Evaluator | None = None
        self.bound = ""
        self._known: dict[Term, Array] = {}
        self._histories: dict[str, History] = {}
        self._integers = {name for name, v in statement.variables.items() if v.kind != "real"}

    def within(self, name: str, value: Array, integer: bool = False) -> Evaluator:
        """A scope in which `name` has this value. What does not depend on it is shared with this one."""
        inner = object.__new__(Evaluator)
        inner.statement, inner.ar, inner.values = self.statement, self.ar, {**self.values, name: value}
        inner.parent, inner.bound, inner._known, inner._histories = self, name, {}, {}
        inner._integers = self._integers | {name} if integer else self._integers
        return inner

    def __call__(self, term: Term) -> Array:
        value = self._known.get(term)
        if value is None:
            if self.parent is not None and self.bound not in self.statement.depends(term):
                return self.parent(term)
            value = self._known[term] = self._compute(term)
        return value

    def truth(self, condition: Term) -> Truth:
        if condition.op in CONNECTIVES:
            join, neutral = (entrywise_and, 1.0) if condition.op == "and" else (entrywise_or, 0.0)
            return reduce(join, map(self.truth, condition.args), np.full(1, neutral))
        return self.ar.holds(condition.op, *map(self, condition.args))

    def size(self, dimension: Term) -> int:
        sizes = self.ar.floats(self(dimension))
        if sizes[0] % 1 != 0 or sizes[0] < 1 or (len(sizes) > 1 and (sizes != sizes[0]).any()):
            raise ClaimError("the size of a vector must be a Dimension or a positive integer")
        return int(sizes[0])

    def history(self, name: str) -> History:
        if name not in self._histories:
            start = Term("at", (Term("num"),), name)
            if self.parent is not None and self.bound not in self.statement.depends(start):
                return self.parent.history(name)
            self._histories[name] = History(self, self.statement.sequences[name])
        return self._histories[name]

    def _compute(self, term: Term) -> Array:
        ar, operation = self.ar, term.op
        ar.work += 2
        if operation in ELEMENTWISE:
            args = [self(arg) for arg in term.args]
            if operation in _OPERATORS:
                value = reduce(_OPERATORS[operation], args)
                ar.charge(value.size * (len(args) - 1))
            elif operation == "neg":
                value = -args[0]
            elif operation in ("min", "max"):
                value = (ar.minimum if operation == "min" else ar.maximum)(*args)
            else:
                value = ar.apply(operation, *args)
            whole = operation in _KEEP_INTEGERS and value.ndim == 1 and self._is_whole(term)
            return value if whole or operation in _UNROUNDED else ar.blur(value)
        match operation:
            case "num":
                return ar.number(term.value)
            case "e" | "pi":
                return ar.apply(operation, ar.number(0))
            case "sym":
                if term.name in self.values:
                    return self.values[term.name]
                return ar.trim(self(self.statement.definitions[term.name]))
            case "at":
                return self.history(term.name).at(self(term.args[0]))
            case "call":
                method = getattr(self.values[term.args[0].name], term.name)
                return ar.blur(method(*map(self, term.args[1:])))
            case "cases":
                return self._cases(term.args)
            case "sum" | "product":
                return ar.blur(accumulate(self, term))
            case "least" | "greatest":
                return extreme(self, term)
            case "expectation":
                return self._expectation(term)
            case "ones" | "zeros":
                return ar.zeros(self.size(term.args[0])) + int(operation == "ones")
        if operation in NUMERICAL:
            return self._numerical(term)
        return ar.blur(self._array(operation, *map(self, term.args)))

    def _is_whole(self, term: Term) -> bool:
        if term.op == "sym":
            return term.name in self._integers
        if term.op == "num":
            return term.value.denominator == 1
        return term.op in _KEEP_INTEGERS + _UNROUNDED and all(map(self._is_whole, term.args))

    def _array(self, operation: str, *args: Array) -> Array:
        ar, x = self.ar, args[0]
        match operation:
            case "norm":
                return ar.norm(x)
            case "norm1":
                return ar.total(ar.apply("abs", x))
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
                index = ar.integers(args[1])
                value: Array = np.where(np.isnan(index), ar.missing(False), ar.missing(True))
                for position, row in enumerate(x, 1):
                    value = np.where(index == position, row, value)
                return value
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
        if not isinstance(ar, Floats):
            valid = entrywise_and(valid, ar.holds("eq", ar.total(chances), 1))
        mean = ar.missing(False)
        for count in map(int, np.unique(draws[(draws >= 1) & (draws <= MOST_DRAWS)])):
            if math.comb(count + len(chances) - 1, count) > MOST_OUTCOMES:
                continue
            outcomes = []
            for picks in itertools.combinations_with_replacement(range(len(chances)), count):
                counts = [picks.count(atom) for atom in range(len(chances))]
                orders = math.factorial(count) // math.prod(map(math.factorial, counts))
                shares = np.stack([ar.number(Fraction(n, count)) for n in counts])
                value = self.within(term.name, shares)(term.args[2])
                chance = math.prod((chances[atom] for atom in picks), start=ar.number(orders))
                ar.charge(count * chance.size)
                share = chance * value
                if not isinstance(ar, Floats):  # an outcome that cannot happen need not have a value
                    share = np.where(ar.sign(chance) == 0, chance, share)
                outcomes.append(share)
            mean = np.where(draws == count, reduce(operator.add, outcomes), mean)
        return ar.where(valid, mean, ar.missing(True))

    def _numerical(self, term: Term) -> Array:
        ar = self.ar
        ar.estimated = True
        if isinstance(ar, Floats):
            # Blurring inside a solver would only slow the search. Rough columns get a looser tolerance.
            return ar.blur(self._solve(term, Floats(), ar.tolerance, lambda x: x))
        batch = max(
            x.shape[-1] if isinstance(x, np.ndarray) else x.batch for x in (ar.number(0), *self.values.values())
        )
        floats = Floats(np.arange(2 * batch) >= batch, 1e-8 if getattr(ar, "precision", 0) <= 128 else 1e-11)

        def twice(x: Array) -> Array:
            return np.tile(ar.floats(x), 2 if x.shape[-1] == batch else 1)

        value = self._solve(term, floats, floats.tolerance, twice)
        fine, rough = np.split(np.broadcast_to(value, (*value.shape[:-1], 2 * batch)), 2, axis=-1)
        size, spread = (np.abs(x).reshape(-1, batch).max(axis=0) for x in (fine, fine - rough))
        return ar.near(fine, 30 * spread + 100 * floats.tolerance[0] * size + _UNDERFLOW)

    def _solve(self, term: Term, floats: Floats, tolerance: Any, convert: Callable[[Array], Array]) -> Array:
        floats.tolerance, floats.limit = tolerance, self.ar.limit - self.ar.work
        values = {
            name: convert(value) if isinstance(value, np.ndarray) else value.converted(floats, convert)
            for name, value in self.values.items()
        }
        scope = Evaluator(self.statement, floats, values)
        # What does not move along the path keeps the accuracy of this arithmetic.
        for fixed in (*term.args[:-1], *self._fixed(term.args[-1], {term.name})):
            scope._known[fixed] = convert(self(fixed))
        try:
            with floats.active():
                return numerical.SOLVERS[term.op](
                    floats, lambda x: scope.within(term.name, x)(term.args[-1]), *map(scope, term.args[:-1])
                )
        finally:
            self.ar.work += floats.work

    def _fixed(self, term: Term, moving: set[str]) -> Iterator[Term]:
        """The largest parts of a term that depend on none of these names."""
        if term.op not in (*RELATIONS, *CONNECTIVES) and not self.statement.depends(term) & moving:
            yield term
        elif term.op == "sym" and term.name in self.statement.definitions:
            yield from self._fixed(self.statement.definitions[term.name], moving)
        else:
            for arg in term.args[term.op == "call" :]:
                yield from self._fixed(arg, moving | {term.name} if term.op in BINDERS else moving)
