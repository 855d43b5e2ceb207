"""Monomials such as eˣ x² log x, and their order of growth.

A monomial is exp(Σ cᵢ sᵢ). Each scale sᵢ tends to ∞: the integer k stands for the k-fold logarithm of x, and any other
scale is itself a monomial. So x² is exp(2 log x), and of two different monomials one outgrows the other.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cmp_to_key
from typing import Any

from flint import arb, fmpq

from ...logic.terms import ONE, ZERO, Term, gt, lt, mul, op, rational
from ..algebra import Algebra, Rejected
from ..intervals import Box, Enclosures

Monomial = frozenset[tuple[Any, Term]]  # each scale with its coefficient
UNIT: Monomial = frozenset()
Knows = Callable[..., bool]  # of a relation, and then of any that may be assumed


class Unsettled(Rejected):
    """The expansion depends on something that is not known. It could go on if one of the `options` were."""

    def __init__(self, *options: Term) -> None:
        super().__init__("the expansion depends on a sign that is not known")
        self.options = options


class TooShort(Rejected):
    """All the terms that were kept have cancelled."""


def logarithm(depth: int) -> Monomial:
    """x itself at depth 0."""
    return frozenset({(depth + 1, ONE)})


def as_monomial(scale: Any) -> Monomial:
    return logarithm(scale) if isinstance(scale, int) else scale


def as_scale(monomial: Monomial) -> Any:
    depth = next((scale - 1 for scale, _ in monomial if isinstance(scale, int)), 0)
    return depth if depth and monomial == logarithm(depth) else monomial


class Scales:
    """Coefficients may have parameters, of which `knows` tells. They lie in the `box`.

    Beside each order of growth, it keeps track of bounds that hold for all x from `start` on. Once one of those cannot
    be had, `is_explicit` is false, and what is found holds only for large enough x.
    """

    def __init__(self, x: Term, knows: Knows, box: Box, start: fmpq | None) -> None:
        self.x, self.box, self.start = x, dict(box), start
        self.is_explicit, self._knows = start is not None, knows
        self.algebra = Algebra(self.knows)
        self._signs: dict[Term, int] = {}
        self._orders: dict[Monomial, int] = {}
        self._greatest: dict[Monomial, arb] = {}

    def knows(self, relation: Term, *assuming: Term) -> bool:
        return Enclosures(self.box).truth(relation) is True or self._knows(relation, *assuming)

    def sign(self, constant: Term) -> int:
        """Never 0, unless the constant is that in so many signs."""
        if (value := rational(constant)) is not None:
            return (value > 0) - (value < 0)
        if constant not in self._signs:
            options = gt(constant, 0), lt(constant, 0)
            if not any(map(self.knows, options)):
                raise Unsettled(*options)
            self._signs[constant] = 1 if self.knows(options[0]) else -1
        return self._signs[constant]

    # Orders of growth.

    def product(self, a: Monomial, b: Monomial, power: Term = ONE) -> Monomial:
        """a times a power of b."""
        if not b or (not a and power is ONE):
            return a or b
        powers = dict(a)
        for scale, coefficient in b:
            powers[scale] = self.algebra.normal(powers.get(scale, ZERO) + power * coefficient)
        return frozenset(pair for pair in powers.items() if pair[1] is not ZERO)

    def quotient(self, a: Monomial, b: Monomial) -> Monomial:
        return self.product(a, b, -ONE)

    def by_size(self, monomial: Monomial) -> list[tuple[Any, Term]]:
        """Its scales, the fastest first."""

        def compare(a: tuple[Any, Term], b: tuple[Any, Term]) -> int:
            if isinstance(a[0], int) and isinstance(b[0], int):
                return a[0] - b[0]
            return self.compare(as_monomial(b[0]), as_monomial(a[0]))

        return sorted(monomial, key=cmp_to_key(compare))

    def growth(self, monomial: Monomial) -> int:
        """1 if it tends to ∞, −1 if it tends to 0, and 0 if it is 1."""
        if monomial not in self._orders:
            self._orders[monomial] = self.sign(self.by_size(monomial)[0][1]) if monomial else 0
        return self._orders[monomial]

    def compare(self, a: Monomial, b: Monomial) -> int:
        if a == b:
            return 0
        if not (quotient := self.quotient(a, b)):
            raise Rejected("one monomial is spelt in two ways")
        return self.growth(quotient)

    def term(self, monomial: Monomial) -> Term:
        factors = []
        for scale, coefficient in self.by_size(monomial):
            if isinstance(scale, int):
                factors.append(self._iterated_log(scale - 1) ** coefficient)
            else:
                factors.append(op("exp", coefficient * self.term(scale)))
        return mul(*factors)

    def _iterated_log(self, depth: int) -> Term:
        return op("log", self._iterated_log(depth - 1)) if depth else self.x

    # Bounds from `start` on.

    def give_up(self) -> arb:
        self.is_explicit = False
        return arb(0)

    def ensure(self, condition: bool) -> None:
        self.is_explicit = self.is_explicit and bool(condition)

    def highest(self, constant: Term, box: Box | None = None) -> arb:
        if not self.is_explicit:
            return arb(0)
        high = Enclosures({**self.box, **(box or {})})(constant).high
        return arb(high) if type(high) is fmpq else self.give_up()

    def size(self, constant: Term, box: Box | None = None) -> arb:
        return self.highest(op("abs", constant), box)

    def greatest(self, monomial: Monomial) -> arb:
        """No value of a monomial that does not grow is above this."""
        if not monomial or not self.is_explicit:
            return arb(1)
        if monomial not in self._greatest:
            (fastest, coefficient), *slower = self.by_size(monomial)
            rate = self.highest(coefficient)
            for scale, other in slower:
                rate += self.highest(other).max(0) * self._share(scale, fastest)
            self.ensure(rate < 0)
            self._greatest[monomial] = (rate * self.least(fastest)).exp().upper() if self.is_explicit else arb(1)
        return self._greatest[monomial]

    def least(self, scale: Any) -> arb:
        """A positive number that the scale is never below."""
        if not isinstance(scale, int):
            return (1 / self.greatest(self.quotient(UNIT, scale))).lower()
        value = arb(self.start or 1)
        for _ in range(scale):
            value = value.log()
            if not value > 0:
                return self.give_up() + 1
        return value.lower()

    def _share(self, slower: Any, faster: Any) -> arb:
        """The ratio of two scales lies between 0 and this."""
        self.least(slower)
        if not (isinstance(slower, int) and isinstance(faster, int)):
            return self.greatest(self.quotient(as_monomial(slower), as_monomial(faster)))
        least = self.least(faster)  # log(y)/y is greatest at e, and falls from there
        return (least.log() / least if least > 3 else 1 / arb.const_e()).upper()
