"""Build a matrix or a vector that meets the bounds which `matrix_bounds` found for it."""

from __future__ import annotations

from fractions import Fraction

from ..exact.arithmetic import Array
from ..exact.evaluator import Evaluator
from ..logic.terms import ZERO, Term, op
from .builders import Draw, draw_direction, just_inside
from .isolation import Bound
from .matrix_bounds import LOWER, UPPER, degree
from .matrix_forms import DENSE, DIAGONAL, FEW, RANK_ONE, ROTATED, TRIANGULAR, Forms, outer, quotient, turned

# For each variant of a layout: how many sizes above the least it reaches, and the family of its matrices.
LAYOUTS = (
    (1, DENSE), (2, DIAGONAL), (2, DENSE), (2, RANK_ONE), (2, DENSE), (2, ROTATED), (2, TRIANGULAR), (3, DENSE),
    (1, DIAGONAL), (3, DIAGONAL), (3, RANK_ONE), (3, ROTATED), (3, TRIANGULAR), (4, DENSE), (6, DIAGONAL), (7, FEW),
)  # fmt: skip
FEW_KNOBS = len(LAYOUTS) - 1
_LARGEST_DENSE = 8


def family_of(variant: int, sizes: dict[str, int]) -> str:
    return FEW if max(sizes.values(), default=1) > _LARGEST_DENSE else LAYOUTS[variant % len(LAYOUTS)][1]


class ArrayBuilder:
    def __init__(self, draw: Draw, scope: Evaluator, name: str, bounds: list[Bound], family: str) -> None:
        self.draw, self.ar, self.scope, self.name = draw, draw.ar, scope, name
        powers = (term.args[1] for term in scope.statement.subterms() if term.op == "matrix_power")
        self.forms = Forms(draw, family, with_roots=not all(power.is_integer for power in powers))
        symbol = scope.statement.symbol(name)
        self.shape = tuple(map(scope.size, symbol.shape))
        # A plain bound on a vector is on its length.
        self.bounds = [
            ("measure", op(s, op("norm", symbol), b)) if s in ("le", "lt", "eq") else (s, b) for s, b in bounds
        ]
        self.is_symmetric = "symmetric" in scope.statement.variables[name].flags or bool(self._terms("symmetric"))

    def build(self) -> Array:
        if values := self._terms("is"):
            return self.scope(values[0])
        value = self._unscaled()
        for residual in self._terms("sends"):
            value = self._sending(value, residual)
        centres, measures = self._terms("centre"), self._terms("measure")
        if not measures:
            return value
        centre = self.scope(centres[0]) if centres else 0
        is_held = any(centres or term.op != "zeros" for term in self._terms(*LOWER, *UPPER))
        value = value - centre if is_held else value
        for n, relation in enumerate(sorted(measures, key=lambda relation: relation.op != "eq")):
            value = self._scaled(value, relation, freely=not (n or is_held))
        return centre + value

    def _terms(self, *senses: str) -> list[Term]:
        return [term for sense, term in self.bounds if sense in senses]

    def _unscaled(self) -> Array:
        forms, ar, size = self.forms, self.ar, self.shape[0]
        if len(self.shape) == 1:
            is_on_a_sphere = any(
                relation.op == "eq" and relation.args[1] is not ZERO for relation in self._terms("measure")
            )
            return draw_direction(self.draw, size) if is_on_a_sphere and forms.family != FEW else forms.vector(size)
        if self._terms("projection"):
            return forms.projection(size, self.is_symmetric)
        if self._terms("involution") or (self._terms("orthogonal") and self.is_symmetric):
            return 2 * forms.projection(size, self.is_symmetric) - ar.identity(size)
        if self._terms("orthogonal"):
            return forms.orthogonal(*self.shape)
        if self._terms("normal"):
            return self.draw("real") * ar.identity(size) + self.draw("real") * forms.orthogonal(size, size)
        if self._terms("nilpotent"):
            return self._nilpotent()
        if self._terms("skew"):
            return (free := forms.free(size, size)) - turned(free)
        for other in map(self.scope, self._terms("commutes")):
            return self._commuting(other)
        return self._ordered() if self.is_symmetric else forms.free(*self.shape)

    def _nilpotent(self) -> Array:
        ar, size = self.ar, self.shape[0]
        kept = self.forms.projection(size, True)
        return ar.matmul(kept, ar.matmul(self.forms.free(size, size), ar.identity(size) - kept))

    def _commuting(self, other: Array) -> Array:
        """A polynomial in the other matrix, unless that is diagonal."""
        ar, forms, size = self.ar, self.forms, self.shape[0]
        if forms.family == DIAGONAL:
            return self._ordered() if self.is_symmetric else forms.free(size, size)
        unit, knob = ar.identity(size), "gap" if self._terms(*LOWER) else "real"
        shifted = other + self.draw("coordinate") * unit
        value = self.draw(knob) * unit + self.draw(knob) * other + self.draw(knob) * ar.matmul(shifted, shifted)
        return value + sum(self._end(low, "ge") for low in self._terms(*LOWER)[:1])

    def _ordered(self) -> Array:
        ar, forms, size = self.ar, self.forms, self.shape[0]
        lows, highs = (
            [self._end(term, sense) for term in self._in_turn(side)] for side, sense in ((LOWER, "ge"), (UPPER, "le"))
        )
        if lows and highs:
            return lows[0] + forms.share_of(highs[0] - lows[0])
        if not lows and not highs:
            return forms.symmetric(size)
        sign, (first, *others) = 1 if lows else -1, lows or highs
        value = first + sign * forms.positive(size, bool(self._terms("succ", "prec")))
        for other in others:
            lack = -ar.linear("symmetric_eigenvalues", sign * (value - other))[-1]
            value = value + sign * just_inside(ar, ar.maximum(lack, ar.number(0)), "ge") * ar.identity(size)
        return value

    def _in_turn(self, side: tuple[str, ...]) -> list[Term]:
        """The first is built on. That is mostly the one that says the most."""
        terms = sorted(self._terms(*side), key=lambda term: (term.op == "neg", term.op == "zeros"))
        return terms[::-1] if len(terms) > 1 and self.draw.choice(4) == 3 else terms

    def _end(self, bound: Term, sense: str) -> Array:
        value = just_inside(self.ar, self.scope(bound), sense)
        return self.ar.div(value + turned(value), self.ar.number(2))

    def _sending(self, matrix: Array, residual: Term) -> Array:
        """The nearest matrix at which Ax − b is 0."""
        ar, (image, rest) = self.ar, residual.args
        x = self.scope(image.args[1])
        miss, dual = -self.scope(rest) - ar.matmul(matrix, x), quotient(ar, x, ar.total(x * x))
        change = outer(miss, dual)
        return matrix + (
            change + turned(change) - ar.total(miss * x) * outer(dual, dual) if self.is_symmetric else change
        )

    def _scaled(self, value: Array, relation: Term, freely: bool) -> Array:
        """If `freely`, to anywhere within the bound, and else no more than it takes."""
        ar, (measure, level) = self.ar, relation.args
        size = self.scope.within(self.name, value)(measure)
        power = degree(measure, self.name) or Fraction(1)
        if level is ZERO:  # a linear equation, which a combination of any two meets
            other = self._unscaled()
            return value - quotient(ar, size, self.scope.within(self.name, other)(measure)) * other
        ratio = quotient(ar, self.scope(level), size)
        factor = ar.apply("pow", ar.apply("abs", ratio), ar.number(1 / power))
        if relation.op == "eq":
            return value * (ratio if power == 1 else factor)
        is_a_cap = (relation.op in ("le", "lt")) == (power > 0)
        factor = just_inside(ar, factor, "le" if is_a_cap else "ge")
        if freely:
            return value * factor * (1 - self.draw("fraction") if is_a_cap else 1 + self.draw("gap"))
        return value * (ar.minimum if is_a_cap else ar.maximum)(factor, ar.number(1))
