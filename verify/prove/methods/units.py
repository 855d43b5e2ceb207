"""Dimensional analysis. A parameter that only sets a scale is made 1 for the search, and put back afterwards.

The kernel sees the claim's own parameters, so a bound that is not homogeneous cannot slip through here.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from fractions import Fraction

from flint import fmpq_mat, fmpz_mat

from ...exact.algebra import Algebra, Ratio
from ...exact.balls import to_fraction
from ...exact.gram import Linear, total
from ...logic.terms import Term

Unit = Linear  # a power of each scale
Dimension = Linear  # a multiple of each atom's and each symbol's unit


class Units:
    def __init__(self) -> None:
        self._balances: set[frozenset] = set()
        self._units: dict[Hashable, Unit] = {}
        self.scales: list[Term] = []

    def equate(self, one: Dimension, other: Dimension) -> None:
        self._balances.add(frozenset((one - other).items()))

    def of_number(self, algebra: Algebra, number: Ratio) -> Dimension:
        """It also notes that all terms of a sum have one dimension."""
        found = []
        for polynomial in (number.top, number.bottom):
            monomials = [] if polynomial.is_constant() else algebra.narrowed(polynomial).monoms()
            each = [
                Linear({a: int(n) for a, n in zip(algebra.atoms, powers, strict=True) if n}) for powers in monomials
            ]
            for other in each[1:]:
                self.equate(each[0], other)
            found.append(each[0] if each else Linear())
        return found[0] - found[1]

    def of_form(self, algebra: Algebra, place: Hashable, form: Linear) -> Dimension:
        """`place` tells the symbols of one model from those of another."""
        each = [
            self.of_number(algebra, number).include(((place, symbol), 1) for symbol in key)
            for key, number in form.items()
        ]
        for other in each[1:]:
            self.equate(each[0], other)
        return each[0] if each else Linear()

    def note_atoms(self, algebra: Algebra) -> None:
        """A root has a share of its radicand's dimension. Integers and the arguments of functions have none."""
        for position, atom in enumerate(list(algebra.atoms)):
            own = Linear({atom: 1})
            if position in algebra.roots:
                degree, radicand = algebra.roots[position]
                self.equate(own.times(degree), self.of_number(algebra, radicand))
            elif atom.op != "sym" or atom.is_integer or atom.name.startswith("#power"):
                self.equate(own, Linear())
                for arg in (arg for arg in atom.args if not atom.operator.binds):
                    self.equate(self.of_number(algebra, algebra.ratio(arg)), Linear())

    def choose(self, positive: list[Term], squared: list[Term]) -> None:
        """The scales, from those that are positive, and then from those of which only the square occurs."""
        others = sorted({key for balance in self._balances for key, _ in balance} - {*positive, *squared}, key=repr)
        keys: list[Hashable] = [*positive, *squared, *others]
        if not keys:
            return
        rows = [[dict(balance).get(key, 0) for key in keys] for balance in self._balances] or [[0] * len(keys)]
        kernel, nullity = fmpz_mat(rows).nullspace()
        scalings = fmpq_mat(kernel.transpose()).rref()[0].tolist()[:nullity]
        for scaling in scalings:
            moved = [key for key, power in zip(keys, scaling, strict=True) if power != 0]
            alone = not any(isinstance(key, Term) for key in moved[1:])
            if isinstance(scale := moved[0], Term) and (scale in positive or (scale in squared and alone)):
                self.scales.append(scale)
                for key, power in zip(keys, scaling, strict=True):
                    self._units.setdefault(key, Linear()).include([(scale, to_fraction(power))])

    def unit(self, dimension: Dimension) -> Unit:
        return total(self._units.get(key, Linear()).times(Fraction(power)) for key, power in dimension.items())


def atoms_in(algebra: Algebra, numbers: Iterable[Ratio]) -> set[Term]:
    """With those under their roots."""
    found: set[int] = set()
    for polynomial in (part for number in numbers for part in (number.top, number.bottom) if not part.is_constant()):
        found.update(n for n, degree in enumerate(algebra.narrowed(polynomial).degrees()) if degree > 0)
    radicands = [algebra.roots[n][1] for n in found if n in algebra.roots]
    return {algebra.atoms[n] for n in found} | (atoms_in(algebra, radicands) if radicands else set())
