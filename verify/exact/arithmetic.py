"""What an arithmetic offers.

Every value is a numpy array whose last axis runs over a batch of instances, so a number is `(B,)`,
a vector `(d, B)` and a matrix `(n, d, B)`, and numpy's broadcasting does the rest. `+`, `-` and `*`
are numpy's. Signs and truths are float arrays, with NaN where the answer is not known.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

Array = Any
Truth = Any

SIGNS_OF = {"le": (-1, 0), "lt": (-1,), "ge": (0, 1), "gt": (1,), "eq": (0,), "ne": (-1, 1)}


class OutOfWork(Exception):
    """An evaluation passed its arithmetic's `limit`."""


class Arithmetic(ABC):
    # Work is counted in nominal microseconds, and never timed, so that a seed fixes every result.
    call_cost = 3.0
    entry_cost = 0.003
    rounds = False  # whether a sum of shares may miss 1
    encloses_limits = False  # whether integrals, series, limits and extrema get a bound on their error, at a cost

    def __init__(self) -> None:
        self.work = 0.0
        self.limit = np.inf
        self.most_steps = 100_000  # of a recurrence; later terms are not computed
        self.most_summands = 4_000_000
        self.leaps = False  # whether far terms of an affine recurrence come from a power of its matrix
        self.estimated = False  # whether a value without an error bound has been used
        self.limit_passed = ""  # the limit for which a value was last left uncomputed

    def keep_to(self, most: int, counts: Array | int, rule: str) -> None:
        """Remember why, if some of these are too many to compute."""
        if np.any(counts > most):
            self.limit_passed = rule.format(f"{most:,}")

    def charge(self, size: float) -> None:
        self.work += self.call_cost + size * self.entry_cost
        if self.work > self.limit:
            raise OutOfWork

    @abstractmethod
    def active(self) -> AbstractContextManager:
        """Computing happens inside this, because precision is global to flint and to mpmath."""

    @abstractmethod
    def array(self, rationals: Array) -> Array:
        """From an object array of `fmpq`."""

    @abstractmethod
    def number(self, value: int | Fraction) -> Array: ...

    @abstractmethod
    def apply(self, function: str, *args: Array) -> Array:
        """An entrywise function."""

    @abstractmethod
    def sign(self, x: Array) -> Array: ...

    @abstractmethod
    def floats(self, x: Array) -> Array: ...

    @abstractmethod
    def near(self, centre: Array, radius: Array | None = None) -> Array:
        """A value known to lie within `radius` of the floats `centre`."""

    @abstractmethod
    def linear(self, operation: str, *args: Array) -> Array:
        """One of the functions in `ball_matrices`."""

    @abstractmethod
    def missing(self, undefined: bool) -> Array:
        """The value of what certainly has none, or of what could not be computed."""

    def integers(self, x: Array) -> Array:
        """The values as floats where they are certainly integers, and NaN elsewhere."""
        rounded = np.rint(self.floats(x))
        return np.where(self.sign(x - self.near(rounded)) == 0, rounded, np.nan)

    def only_integer(self, x: Array) -> int | None:
        """The value, if it is certainly one integer for the whole batch, as the index of a recurrence is."""
        value = self.integers(x).item() if x.shape == (1,) else math.nan
        return int(value) if math.isfinite(value) else None

    def trim(self, x: Array) -> Array:
        """Keep a value that is fed back into a loop from growing without end."""
        return x

    def blur(self, x: Array) -> Array:
        """A hook for estimating rounding error."""
        return x

    def div(self, a: Array, b: Array) -> Array:
        return self.apply("div", a, b)

    def minimum(self, *args: Array) -> Array:
        return reduce(lambda a, b: self.apply("min", a, b), args)

    def maximum(self, *args: Array) -> Array:
        return reduce(lambda a, b: self.apply("max", a, b), args)

    def clip(self, x: Array, low: Array | None, high: Array | None) -> Array:
        x = x if low is None else self.maximum(x, low)
        return x if high is None else self.minimum(x, high)

    def total(self, x: Array) -> Array:
        self.charge(x.size)
        return x[..., 0, :] if x.shape[-2] == 1 else np.add.reduce(x, axis=-2)

    def norm(self, x: Array) -> Array:
        return self.apply("root_of_square", self.total(x * x))

    def matmul(self, a: Array, b: Array) -> Array:
        self.charge(a.shape[0] * b[..., 0].size * max(a.shape[-1], b.shape[-1]))
        return np.einsum("ij...,j...->i..." if b.ndim == 2 else "ij...,jk...->ik...", a, b)

    def identity(self, size: int) -> Array:
        return self.near(np.eye(size)[..., None])

    def zeros(self, *shape: int) -> Array:
        return self.near(np.zeros((*shape, 1)))

    def holds(self, relation: str, left: Array, right: Array | int = 0) -> Truth:
        sign = self.sign(left - right)
        wanted = SIGNS_OF[relation]
        return (sign == wanted[0]) + (sign == wanted[-1]) + 0 * sign

    def agree(self, left: Array, right: Array, size: Array | int) -> Truth:
        """Whether they are equal. Floats forgive the rounding of numbers of this size."""
        if not self.rounds:
            return both(self.holds("eq", left, right))
        return both(self.holds("le", np.abs(left - right), 1e-12 * (size + np.abs(left))))

    def gather(self, rows: Array, positions: Array, outside: Array) -> Array:
        """For each instance, the row at its position, counted from 0. Rows of numbers take a block of positions."""
        inside = (positions >= 0) & (positions < len(rows))
        picked = rows[np.where(inside, positions, 0).astype(int), ..., np.arange(rows.shape[-1])]
        picked = np.moveaxis(picked, 0, -1) if rows.ndim > 2 else picked
        self.charge(picked.size / 4)
        if inside.all():
            return picked
        return np.where(inside, picked, np.where(np.isnan(positions), self.missing(False), outside))

    def where(self, truth: Truth, yes: Array, no: Array) -> Array:
        unknown = np.isnan(truth)
        self.charge(unknown.size)
        chosen = np.where(truth == 1, yes, no)
        return np.where(unknown, self.missing(False), chosen) if np.count_nonzero(unknown) else chosen


def both(*truths: Truth) -> Truth:
    """Three-valued `and`, over the arguments and over every axis but the batch."""
    result = np.ones(1)
    for truth in truths:
        rows = np.reshape(truth, (-1, np.shape(truth)[-1]))
        if len(rows) == 1:
            result = entrywise_and(result, rows[0])
        elif len(rows):
            result = entrywise_and(result, np.where((rows == 0).any(axis=0), 0.0, rows.min(axis=0)))
    return result


def entrywise_and(a: Truth, b: Truth) -> Truth:
    return np.where((a == 0) | (b == 0), 0.0, a * b)


def entrywise_or(a: Truth, b: Truth) -> Truth:
    return 1 - entrywise_and(1 - a, 1 - b)


def or_else(x: Array, stand_in: float) -> Array:
    """With `stand_in` for each NaN, in a fraction of the time of `np.nan_to_num`."""
    return np.where(np.isnan(x), stand_in, x)


def spread(x: Array, count: int) -> Array:
    """A value for each instance, where one may stand for the whole batch."""
    return x if x.shape[-1] == count else x.repeat(count, axis=-1)


def to_float(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        return np.inf if value > 0 else -np.inf
