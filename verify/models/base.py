"""What a model is: a way to build members from knobs, to recognise them, and to compute with them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from ..arithmetic.base import Arithmetic, Array, Truth

Data = dict[str, Array]


class Draw(Protocol):
    """A source of free choices. Searches and Hypothesis turn the same knobs, so each model builds once."""

    ar: Arithmetic
    plain: bool  # whether to leave out rotations and shifts, which seldom matter and are hard to read

    def __call__(self, knob: str, *shape: int) -> Array:
        """`positive`, `gap` (≥ 0), `real`, `coordinate` (a real of modest size) or `fraction` (in [0, 1])."""

    def choice(self, count: int) -> int:
        """One of `count` options, the same for the whole batch. The first is the simplest."""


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
    @abstractmethod
    def build(cls, draw: Draw, shape: tuple[int, ...], parameters: Data, flags: tuple[str, ...]) -> Data:
        """The arrays of `layout`, for a member that is valid by construction."""

    @abstractmethod
    def belongs(self) -> Truth:
        """Whether this really is a member. The kernel trusts this, and never `build`."""

    def can_witness(self) -> Truth:
        """False for a member that is searched, but lacks something that the claim assumes."""
        return np.ones(1)

    @abstractmethod
    def describe(self, name: str) -> list[str]:
        """The first member of the batch, written out."""


def reflect(ar: Arithmetic, mirrors: Array, x: Array, back: bool = False) -> Array:
    """Apply Householder reflections, which are exactly orthogonal whatever rationals they are made of."""
    for mirror in mirrors[::-1] if back else mirrors:
        square = ar.total(mirror * mirror)
        share = ar.where(ar.holds("eq", square), square, ar.div(2 * ar.total(mirror * x), square))
        x = x - share * mirror
    return x


def draw_mirrors(draw: Draw, size: int) -> Array:
    return draw("coordinate", 0 if draw.plain or size == 1 else min(2, size - 1), size)


def draw_direction(draw: Draw, size: int) -> Array:
    """A rational unit vector: the first axis, reflected."""
    return reflect(draw.ar, draw("coordinate", 1, size), draw.ar.identity(size)[0])


def rows_of(ar: Arithmetic, linear_map: Callable[[Array], Array], size: int) -> Array:
    """The matrix whose rows are the images of the axes."""
    return stacked([linear_map(axis) for axis in ar.identity(size)])


def stacked(arrays: Any) -> Array:
    return np.stack(np.broadcast_arrays(*arrays))


def spelt(array: Array) -> str:
    """The first instance of an exact array."""
    return str(array.flat[0]) if array[..., 0].size == 1 else "(" + ", ".join(map(spelt, array)) + ")"
