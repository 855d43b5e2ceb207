"""Closed-form paths on a quadratic, in mpmath at any precision."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from mpmath import mp

from ..exact.arithmetic import Array
from ..exact.boxed import Missing
from ..exact.piecewise import PiecewiseQuadratic
from .precise import Precise

Number = Any  # int, Fraction, decimal text or mpf


@dataclass(frozen=True)
class Quadratic:
    """f(x) = ½ (x − minimizer)ᵀ H (x − minimizer), where H has these eigenvalues.

    H's axes are the coordinate axes, turned by a Householder reflection in each of `mirrors`. Every
    method returns an mpmath matrix, computed with `digits` significant digits.

    >>> Quadratic([1, 3]).ridge([1, 1], 1).T
    matrix(
    [['0.5', '0.25']])
    """

    eigenvalues: Sequence[Number]
    minimizer: Sequence[Number] | None = None
    mirrors: Sequence[Sequence[Number]] = ()

    def hessian(self, digits: int = 50) -> Any:
        return self._compute(digits, lambda f, x: f.hessian(x), [0] * len(self.eigenvalues))

    def gradient(self, x: Sequence[Number], digits: int = 50) -> Any:
        return self._compute(digits, lambda f, x: f.grad(x), x)

    def flow(self, start: Sequence[Number], time: Number, digits: int = 50) -> Any:
        """Gradient flow: minimizer + e^(−tH)(start − minimizer)."""
        return self._compute(digits, lambda f, x, t: f.flow(x, t), start, time)

    def ridge(self, start: Sequence[Number], nu: Number, digits: int = 50) -> Any:
        """argmin f(x) + ‖x − start‖²/(2ν): minimizer + (I + νH)⁻¹(start − minimizer)."""
        return self._compute(digits, lambda f, x, nu: f.ridge(x, nu), start, nu)

    def descent(self, start: Sequence[Number], step: Number, steps: int, digits: int = 50) -> Any:
        """Gradient descent: minimizer + (I − step·H)^steps (start − minimizer)."""
        return self._compute(digits, lambda f, x, step: f.descent(x, step, steps), start, step)

    def _compute(self, digits: int, path: Callable[..., Array], point: Sequence[Number], *numbers: Number) -> Any:
        size = len(self.eigenvalues)
        if any(len(vector) != size for vector in (point, self.minimizer or point, *self.mirrors)):
            raise ValueError(f"every vector must have {size} entries, as the eigenvalues do")
        ar = Precise(4 * digits + 64)

        def array(values: Any, *shape: int) -> Array:
            exact = [Fraction(x) if isinstance(x, str) else x for x in np.array(values, dtype=object).flat]
            return ar.array(np.array(exact, dtype=object).reshape(*shape, 1))

        with ar.active():
            data = {
                "mirrors": array(self.mirrors, len(self.mirrors), size),
                "knots": ar.zeros(0, size),
                "curvatures": array(self.eigenvalues, 1, size),
                "slope": ar.zeros(size),
                "minimizer": array(self.minimizer or [0] * size, size),
            }
            result = path(PiecewiseQuadratic(ar, data), array(point, size), *(array([x]) for x in numbers))
            if any(type(entry) is Missing for entry in result.flat):
                raise ValueError("the path does not exist there: time and ν must not be negative")
            return mp.matrix(result[..., 0].tolist())
