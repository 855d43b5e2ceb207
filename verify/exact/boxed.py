"""Arithmetics whose numbers are Python objects, held in object arrays."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import numpy as np

from .arithmetic import Arithmetic, Array, to_float

_RANKS = {"det": 0, "rank": 0} | dict.fromkeys(("solve", "singular_values", "eigenvalues", "symmetric_eigenvalues"), 1)
_MANY = 16  # entries, from which one look for missing values costs less than a guard on each
_CHEAP = ("solve", "det", "rank", "inverse", "matrix_product")


class Missing:
    """In place of a number. It absorbs every operation, where a NaN ball can vanish (`nan**0` is 1)."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name

    def __float__(self) -> float:
        return np.nan

    def _absorb(self, other: Any = None) -> Missing:
        return other if other is UNDEFINED else self

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __neg__ = _absorb


UNDEFINED = Missing("undefined")  # certainly has no real value
UNKNOWN = Missing("unknown")  # could not be computed at this precision


def missing_among(values: Any) -> Missing | None:
    found = None
    for value in values:
        if type(value) is Missing and found is not UNDEFINED:
            found = value
    return found


def has_missing(*arrays: Array) -> bool:
    return any(Missing in map(type, array.flat) for array in arrays)


@cache
def lifted(function: Callable[..., Any], arity: int, guarded: bool = True) -> Callable[..., Array]:
    """The function on object arrays. If it is `guarded`, it never sees a missing value."""
    if not guarded:
        return np.frompyfunc(function, arity, 1)
    if arity == 1:
        return np.frompyfunc(lambda x: x if type(x) is Missing else function(x), 1, 1)
    if arity == 2:  # spelt out, because this is the hottest path
        return np.frompyfunc(lambda a, b: a + b if type(a) is Missing or type(b) is Missing else function(a, b), 2, 1)
    return np.frompyfunc(lambda *xs: missing_among(xs) or function(*xs), arity, 1)


def boxed(value: Any) -> Array:
    array = np.empty(1, dtype=object)
    array[0] = value
    return array


class Boxed(Arithmetic):
    call_cost = 4.0

    def __init__(self, precision: int) -> None:
        super().__init__()
        self.precision = precision
        self.entry_cost = 0.8 + (precision / 700) ** 1.5

    @contextmanager
    def active(self) -> Iterator[None]:
        with self.numbers(), np.errstate(all="ignore"):
            yield

    @abstractmethod
    def numbers(self) -> AbstractContextManager:
        """Sets the library's precision."""

    @abstractmethod
    def function(self, name: str) -> Callable[..., Any]: ...

    def apply(self, function: str, *args: Array) -> Array:
        guarded = args[0].size < _MANY or has_missing(*args)
        result = lifted(self.function(function), len(args), guarded)(*args)
        self.charge(3 * result.size)
        return result

    def sign(self, x: Array) -> Array:
        return self.apply("known_sign", x).astype(float)

    def floats(self, x: Array) -> Array:
        try:
            return x.astype(float)
        except OverflowError:
            return lifted(to_float, 1)(x).astype(float)

    def missing(self, undefined: bool) -> Array:
        return boxed(UNDEFINED if undefined else UNKNOWN)

    def near(self, centre: Array, radius: Array | None = None) -> Array:
        finite = np.isfinite(centre)
        value = lifted(self.function("from_float"), 1)(np.where(finite, centre, 0.0))
        if radius is not None:
            value = self.apply("widen", value, self.near(radius))
        return value if finite.all() else np.where(finite, value, self.missing(False))

    def linear(self, operation: str, *args: Array) -> Array:
        batch = max(arg.shape[-1] for arg in args)
        shape = args[0].shape[: _RANKS.get(operation, 2)]
        shape = (len(args[0]), args[1].shape[1]) if operation == "matrix_product" else shape
        result = np.empty((*shape, batch), dtype=object)
        self.charge(batch * (50 + min(len(args[0]), 20) * len(args[0]) ** 2) * (1 if operation in _CHEAP else 8))
        for column in range(batch):
            entries = [arg[..., min(column, arg.shape[-1] - 1)] for arg in args]
            lacking = missing_among(value for array in entries for value in array.flat)
            answer = lacking or self.function(operation)(*(array.tolist() for array in entries))
            result[..., column] = np.array(answer, dtype=object) if isinstance(answer, list) else answer
        return result
