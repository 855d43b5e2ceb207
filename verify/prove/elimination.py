"""Gaussian elimination, where the coefficients are formulas."""

from __future__ import annotations

from ..exact.algebra import Ratio, constant
from ..exact.gram import Linear

_TARGET = -1


def weights_for(target: Linear, vectors: dict[int, Linear]) -> dict[int, Ratio] | None:
    """With which the vectors add up to the target, preferring the earlier ones. No weight is 0."""
    basis: list[tuple[object, Linear, Linear]] = []
    for n, vector in (*vectors.items(), (_TARGET, target)):
        made_of = Linear({n: constant(1)})
        for pivot, other, its_parts in basis:
            if pivot in vector:
                share = vector[pivot] / other[pivot]
                vector, made_of = vector - other.times(share), made_of - its_parts.times(share)
        if vector:
            basis.append((next(iter(vector)), vector, made_of))
    return None if vector else {n: -share for n, share in made_of.items() if n != _TARGET}
