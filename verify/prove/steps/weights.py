"""Weights, none of them negative, with which some columns add up to a gap. Floats find them, and are then dropped."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from scipy.optimize import nnls

from ...exact.forms import polynomials as poly
from ...exact.forms.normal import Forms
from ...exact.forms.polynomials import Monomial, Polynomial, Powers
from ...kernel.steps.certificate import Argument, Part, Use
from ...logic.loose import HOLE, ONE, number
from .columns import Column

_SLACK = Use("sign", (ONE,))


class System:
    """Each row is a monomial, once `denominator` is cleared."""

    def __init__(self, forms: Forms, columns: list[Column], denominator: Powers, is_an_equation: bool) -> None:
        self.forms, self.denominator = forms, denominator
        self.columns = [each._replace(value=forms.cleared(each.value, denominator)) for each in columns]
        self._direct = [each for each in self.columns if each.is_direct]
        self._has_slack = not is_an_equation and bool(forms.signs.of_powers(denominator))
        self._signed = {(m, c > 0) for column in self.columns for m, c in column.value.items()}
        self._nonnegative: dict[Monomial, bool] = {}

    def _may_be_left(self, monomial: Monomial) -> bool:
        if monomial not in self._nonnegative:
            self._nonnegative[monomial] = not monomial[1] and bool(self.forms.signs.of_powers(monomial[0]))
        return self._has_slack and self._nonnegative[monomial]

    def solve(self, gap: Polynomial, with_slack: bool = True, widely: bool = True) -> Argument | None:
        """With the direct columns, which give the plainest proof; and then, if `widely`, with all."""
        target = self.forms.cleared(gap, self.denominator)
        found = self._solve(target, self._direct, with_slack)
        if found is None and widely and len(self.columns) > len(self._direct):
            return self._solve(target, self.columns, with_slack)
        return found

    def _solve(self, target: Polynomial, columns: list[Column], with_slack: bool) -> Argument | None:

        def may_be_left(monomial: Monomial, is_positive: bool) -> bool:
            return with_slack and is_positive and self._may_be_left(monomial)

        if not all((m, c > 0) in self._signed or may_be_left(m, c > 0) for m, c in target.items()):
            return None
        count = -1
        while count != len(columns):  # a column is of no use if nothing can make up for one of its terms
            count = len(columns)
            self.forms.charge(count)
            offered = {(m, c > 0) for column in columns for m, c in column.value.items()}
            offered |= {(m, c < 0) for m, c in target.items()}
            columns = [
                column
                for column in columns
                if all((m, c < 0) in offered or may_be_left(m, c < 0) for m, c in column.value.items())
            ]
        if not all((m, c > 0) in offered or may_be_left(m, c > 0) for m, c in target.items()):
            return None
        rows = {m: n for n, m in enumerate(dict.fromkeys([*target, *(m for column in columns for m in column.value)]))}
        under = poly.inverse(self.denominator)
        slack = [m for m in rows if may_be_left(m, True)]
        columns = [
            Column(Part(poly.written((poly.merged(m[0], under), ())) * HOLE, _SLACK), poly.of_monomial(m))
            for m in slack
        ] + columns
        return self._weighed(columns, rows, target) if columns else None

    def _weighed(self, columns: list[Column], rows: dict[Monomial, int], target: Polynomial) -> Argument | None:
        self.forms.charge(20 + len(rows) * len(columns) // 40)
        matrix = np.zeros((len(rows), len(columns) + 1))
        for n, value in enumerate([*(column.value for column in columns), target]):
            for monomial, coefficient in value.items():
                matrix[rows[monomial], n] = float(coefficient)
        try:
            found, residual = nnls(matrix[:, :-1], matrix[:, -1])
        except (RuntimeError, ValueError):
            return None
        if residual > 1e-9 * np.abs(matrix[:, -1]).max():
            return None
        chosen = [(w, c) for x, c in zip(found, columns, strict=True) if (w := Fraction(x).limit_denominator(10**6))]
        left = poly.combined([(-1, target), *((poly.constant(w)[poly.UNIT], c.value) for w, c in chosen)])
        return None if left else tuple(Part(number(w) * c.part.context, c.part.use) for w, c in chosen)


def has_slack(parts: Argument) -> bool:
    return any(part.use.name == "sign" for part in parts)
