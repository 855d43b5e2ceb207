"""An exact member of a class: how to recognise one, and to compute with it. The search builds them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Self

import numpy as np

from .arithmetic import Arithmetic, Array, Truth

Data = dict[str, Array]


class Member(ABC):
    """One member of a model for each instance of a batch. `data` also holds the model's parameters."""

    # The axes of each array that describes a member: a digit is a dimension, and a letter is any size.
    layout: ClassVar[dict[str, tuple[str, ...]]]

    def __init__(self, ar: Arithmetic, data: Data, flags: tuple[str, ...] = ()) -> None:
        self.ar, self.data, self.flags = ar, data, flags

    @property
    def batch(self) -> int:
        return max(array.shape[-1] for array in self.data.values())

    def converted(self, ar: Arithmetic, convert: Callable[[Array], Array]) -> Self:
        return type(self)(ar, {key: convert(array) for key, array in self.data.items()}, self.flags)

    @classmethod
    def sizes(cls, key: str, shape: list[int], given: tuple[int, ...]) -> list[int]:
        """The shape of one of the arrays, with the sizes that are free as they are `given`."""
        lengths = zip(cls.layout[key], (*given, 0, 0), strict=False)
        return [(shape or [1])[int(axis)] if axis.isdigit() else length for axis, length in lengths]

    @abstractmethod
    def belongs(self) -> Truth:
        """Whether this really is a member. The kernel trusts this, and never the way it was built."""

    def landmarks(self) -> list[Array]:
        """Points at which a hypothesis about this member is the likeliest to fail."""
        return []

    def is_quadratic(self) -> bool:
        """Whether it is a function with an affine gradient."""
        return False

    def can_witness(self) -> Truth:
        """False for a member that is searched, but lacks something that the claim assumes."""
        return np.ones(1)

    @abstractmethod
    def describe(self, name: str) -> list[str]:
        """The first member of the batch, written out."""


class Rotation:
    """Householder reflections, which are exactly orthogonal whatever rationals they are made of."""

    def __init__(self, ar: Arithmetic, mirrors: Array) -> None:
        self.ar, self.mirrors = ar, []
        for mirror in mirrors:
            square = ar.total(mirror * mirror)
            self.mirrors.append((mirror, ar.where(ar.holds("eq", square), square, ar.div(ar.number(2), square))))

    def __call__(self, x: Array, back: bool = False) -> Array:
        for mirror, weight in self.mirrors[::-1] if back else self.mirrors:
            x = x - weight * self.ar.total(mirror * x) * mirror
            self.ar.charge(3 * x.size)
        return x


def reflect(ar: Arithmetic, mirrors: Array, x: Array) -> Array:
    return Rotation(ar, mirrors)(x)


def rows_of(ar: Arithmetic, linear_map: Callable[[Array], Array], size: int) -> Array:
    """The matrix whose rows are the images of the axes."""
    return stacked([linear_map(axis) for axis in ar.identity(size)])


def first_where(ar: Arithmetic, truths: Iterable[Truth], values: Any) -> Array:
    """The first value whose condition certainly holds. If there is none, it is not known."""
    found = ar.missing(False)
    for truth, value in reversed(list(zip(truths, values, strict=True))):
        found = np.where(truth == 1, value, found)
    return found


def stacked(arrays: Any) -> Array:
    return np.stack(np.broadcast_arrays(*arrays))


def spelt(array: Array) -> str:
    """The first instance of an exact array."""
    return str(array.flat[0]) if array[..., 0].size == 1 else "(" + ", ".join(map(spelt, array)) + ")"
