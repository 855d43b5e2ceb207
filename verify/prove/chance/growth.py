"""The forms that a bound on a moment generating function takes, and the best slope for each."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ...logic.terms import ONE, TWO, ZERO, Term, all_of, ge, gt, lt, op
from .lemmas import chord, exp
from .terms import line


@dataclass(frozen=True)
class Growth:
    """log E exp(kZ) ≤ k·mean + spread·shape(k). With c for the `scale`, the shape of each `kind` is:

    quadratic  k²/(2(1 − ck)), where 0 ≤ ck < 1
    poisson    (exp(ck) − 1 − ck)/c²
    gamma      (−log(1 − ck) − ck)/c²
    coin       log(1 − c + c exp(k)); here the mean is 0, and the spread counts the coins
    """

    mean: Term
    spread: Term
    scale: Term = ZERO
    kind: str = "quadratic"

    def shape(self, slope: Term) -> Term:
        c = self.scale
        match self.kind:
            case "poisson":
                return (exp(c * slope) - 1 - c * slope) / c**2
            case "gamma":
                return (-op("log", ONE - c * slope) - c * slope) / c**2
            case "coin":
                return op("log", chord(c, slope))
        return slope**2 / (TWO if c is ZERO else TWO * (ONE - c * slope))

    def exponent(self, slope: Term) -> Term:
        return line(slope, self.mean, self.spread * self.shape(slope))

    def allows(self, size: Term, unit: Term) -> Term:
        """Of a slope that is `unit`, which is ±1, times this size."""
        if self.kind in ("poisson", "coin"):
            return gt(size, 0)
        return ge(size, 0) if self.scale is ZERO else all_of(ge(size, 0), lt(self.scale * size * unit, 1))

    def sizes(self, level: Term, bound: Term, unit: Term, tidy: Callable[[Term], Term]) -> list[Term]:
        """Of the best slope for the tail beyond a level, or of one that leads to a simpler bound.

        A logarithm is kept whole, since its sign is plain only then.
        """
        distance, spread, scale = (level - self.mean) * unit, self.spread, self.scale * unit
        if self.kind == "coin":
            odds = level * (ONE - self.scale) / (self.scale * (spread - level))
            return [op("log", tidy(odds if unit is ONE else ONE / odds))]
        if self.kind == "poisson":
            return [op("log", ONE + tidy(scale * distance / spread)) / scale, tidy(distance / spread)]
        options = [distance / (spread + scale * distance)]
        if self.scale is not ZERO and any(part.op == "sqrt" for part in level.walk()):
            root = op("sqrt", -(TWO * op("log", bound) / spread))
            options.insert(0, root / (ONE + scale * root))
        return list(map(tidy, options))
