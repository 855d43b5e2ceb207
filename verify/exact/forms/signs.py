"""Signs that can be seen at a glance."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...logic.loose import EXTREMES, NOTHING, SCALAR, Expr
from . import polynomials as poly
from .polynomials import Exponent, Polynomial, Powers

if TYPE_CHECKING:
    from .normal import Forms

UNKNOWN, NONNEGATIVE, POSITIVE = 0, 1, 2
PROBABILITY, INDICATOR, VARIANCE = r"\Pr", r"\indicator", r"\operatorname{Var}"


class Signs:
    def __init__(self, forms: Forms) -> None:
        self.forms = forms
        self._of_names: dict[str, int] = {}  # at every index
        self._of_shapes: dict[Expr, int] = {}
        self._known: dict[Expr, int] = {}

    def learn(self, signs: Iterable[tuple[Expr, bool]]) -> None:
        for expr, is_strict in sorted(signs, key=lambda pair: pair[0].op != "sym"):
            sign = POSITIVE if is_strict else NONNEGATIVE
            if expr.op == "sym":
                self._of_names[expr.name] = max(sign, self._of_names.get(expr.name, UNKNOWN))
            elif polynomial := self.forms(expr):
                shape = self._shape(polynomial)
                self._of_shapes[shape] = max(sign, self._of_shapes.get(shape, UNKNOWN))
            self._known.clear()

    def _shape(self, polynomial: Polynomial) -> Expr:
        """The same for all its positive multiples."""
        common = tuple(pair for pair in poly.common_powers(polynomial) if self(pair[0]) == POSITIVE)
        reduced = {(poly.merged(powers, poly.inverse(common)), word): c for (powers, word), c in polynomial.items()}
        return poly.expression(poly.scaled(reduced, 1 / abs(poly.leading(reduced))))

    def __call__(self, expr: Expr) -> int:
        found = self._known.get(expr)
        if found is None:
            self._known[expr] = UNKNOWN
            found = self._evident(expr) if expr.sort == SCALAR else UNKNOWN
            found = max(found, self._of_shapes.get(expr, UNKNOWN))
            if found < POSITIVE and expr.op == "add" and expr.sort == SCALAR and self._of_shapes:
                found = max(found, self.of_polynomial(self.forms(expr)))
            self._known[expr] = found
        return found

    def of_polynomial(self, polynomial: Polynomial) -> int:
        terms = [self.of_powers(powers) if c > 0 and not word else UNKNOWN for (powers, word), c in polynomial.items()]
        found = _of_a_sum(terms)
        if found < POSITIVE and self._of_shapes and 0 < len(polynomial) <= 6:
            return max(found, self._of_shapes.get(self._shape(polynomial), UNKNOWN))
        return found

    def of_powers(self, powers: Powers) -> int:
        return min([self.of_power(*pair) for pair in powers], default=POSITIVE)

    def of_power(self, base: Expr, exponent: Exponent) -> int:
        """A root has a value only where its base is not negative, and an inverse only where that is not 0."""
        sign = self(base)
        if base.sort == SCALAR and (exponent.denominator > 1 or exponent.numerator % 2 == 0):
            sign = max(sign, NONNEGATIVE if exponent.denominator % 2 == 0 or exponent.numerator % 2 == 0 else UNKNOWN)
        return POSITIVE if sign and exponent < 0 else sign

    def _evident(self, expr: Expr) -> int:
        op, args = expr.op, expr.args
        match op:
            case "num":
                value = expr.value or 0
                return POSITIVE if value > 0 else NONNEGATIVE if value == 0 else UNKNOWN
            case "sym":
                return POSITIVE if expr.name == r"\pi" else self._of_names.get(expr.name, UNKNOWN)
            case "exp":
                return POSITIVE
            case "norm" | "abs":
                return NONNEGATIVE
            case "dot":
                return NONNEGATIVE if args[0] is args[1] else UNKNOWN
            case "apply":
                return NONNEGATIVE if args[0].name in (PROBABILITY, INDICATOR, VARIANCE) else UNKNOWN
            case "add":
                return _of_a_sum(list(map(self, args)))
            case "mul" | "least":
                return min(map(self, args))
            case "greatest":
                return max(map(self, args))
            case "div":
                return min(self(args[0]), self.of_power(args[1], -1))
            case "pow":
                return self(args[0]) if args[1].value is None else self.of_power(args[0], args[1].value)
            case "group" | "mean":
                return self(args[-1])
            case "log":
                return (
                    self(args[0] - Expr("num", name="1"))
                    if args[0].op != "num"
                    else POSITIVE * ((args[0].value or 0) > 1)
                )
        keeps_signs = op in ("sum", "total", *EXTREMES) or (op == "integral" and self.runs_upward(expr))
        return min(NONNEGATIVE, self(args[-1])) if keeps_signs else UNKNOWN

    def runs_upward(self, integral: Expr) -> bool:
        _, low, high, _ = integral.args
        return high is NOTHING or high.name == r"\infty" or bool(self.of_polynomial(self.forms(high - low)))


def _of_a_sum(signs: list[int]) -> int:
    return max(signs, default=NONNEGATIVE) if all(signs) else UNKNOWN
