"""Antiderivatives and antidifferences: guess which terms occur, and solve for their coefficients."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from functools import reduce

from ...exact.algebra import Algebra, Ratio, Rejected, constant
from ...exact.calculus import derivative
from ...exact.gram import Linear
from ...logic.terms import ONE, TWO, ZERO, Term, add, mul, num, op
from ..elimination import weights_for

_MOST_GUESSES = 36


class Ansatz:
    def __init__(self, algebra: Algebra, x: Term, is_a_sum: bool) -> None:
        self.algebra, self.x, self.is_a_sum = algebra, x, is_a_sum

    def rate(self, term: Term) -> Term:
        if self.is_a_sum:
            return term.substitute({self.x.name: self.x + 1}) - term
        return derivative(term, self.x.name)

    def undone(self, body: Term, known: Sequence[Term] = ()) -> tuple[Term, list[Term]] | None:
        """F and weights w, such that the body is the rate of F plus Σ wⱼ·knownⱼ."""
        with contextlib.suppress(Rejected):
            guesses, rates = [], []
            for guess in list(dict.fromkeys(self._guesses(body)))[:_MOST_GUESSES]:
                with contextlib.suppress(Rejected):
                    guess = self.algebra.normal(guess)
                    rates.append(self.algebra.ratio(self.rate(guess)))
                    guesses.append(guess)
            columns = [*rates, *map(self.algebra.ratio, known)]
            if (solution := self._solved(columns, self.algebra.ratio(body))) is not None:
                weights = list(map(self.algebra.term, solution))
                parts = (
                    mul(weight, guess) for weight, guess in zip(weights, guesses, strict=False) if weight is not ZERO
                )
                return add(*parts), weights[len(guesses) :]
        return None

    def _moves(self, term: Term) -> bool:
        return self.x.name in term.free

    def _monomials(self, body: Term) -> Iterator[list[tuple[Term, int]]]:
        """The factors that move, in each summand."""
        algebra = self.algebra
        for summand in body.args if body.op == "add" else (body,):
            ratio = algebra.ratio(summand)
            for powers, _ in ratio.top.terms():
                monomial = Ratio.of(ratio.top.context().from_dict({powers: 1}), ratio.bottom)
                factors = ((algebra.polynomial(factor), power) for factor, power in algebra.factors(monomial)[1])
                yield [factor for factor in factors if self._moves(factor[0])]

    def _guesses(self, body: Term) -> Iterator[Term]:
        x, later = self.x, list[Term]()
        for factors in self._monomials(body):
            whole = _written(factors)
            degree = dict(factors).get(x, 0)
            logs = [(base, power) for base, power in factors if base.op == "log"]
            yield from (whole * x, whole, *(whole / x**j for j in range(1, min(degree, 6) + 1)))
            for base, power in logs:
                yield from (whole * x / base**j for j in range(1, power + 1))
                later += [whole * x * base, op("log", base)]
            for base, power in (factor for factor in factors if factor[0].op != "exp"):
                inner = base.args[0] if base.op in ("sqrt", "pow") else base
                later += [whole * inner] * (inner is not x or power < 0) + [ONE / base**-j for j in range(power, 0)]
                later += [] if self.is_a_sum else self._of_a_factor(base, power, whole)
                if self.is_a_sum and power < 0:
                    later += [ONE / base.substitute({x.name: x + shift}) for shift in (1, -1, 2)]
        yield from later
        for part in body.walk() if not self.is_a_sum else ():
            if part.op == "exp" and (square := self._square(-part.args[0])) is not None:
                yield op("erfc", square[0])

    def _of_a_factor(self, base: Term, power: int, whole: Term) -> list[Term]:
        if base.op in ("sin", "cos"):
            turned = whole / base * op("cos" if base.op == "sin" else "sin", *base.args)
            return [turned, turned * self.x, turned / self.x, whole * base, self.x, base * turned / whole * base]
        if power > 0:
            return []
        found = [op("log", base), op("log", -base)]
        if (square := self._square(base)) is not None and square[1] is not ZERO:
            found.append(op("atan", square[0] / op("sqrt", square[1])))
        return found

    def _square(self, quadratic: Term) -> tuple[Term, Term] | None:
        """A line and a constant, such that the quadratic is the line's square plus the constant."""
        with contextlib.suppress(Rejected):
            slope = derivative(quadratic, self.x.name)
            half = self.algebra.normal(derivative(slope, self.x.name) / TWO)
            if half is not ZERO and not self._moves(half):
                line = self.algebra.normal(slope / TWO) / op("sqrt", half)
                return line, self.algebra.normal(quadratic - slope**2 / (half * 4))
        return None

    def _solved(self, columns: list[Ratio], target: Ratio) -> list[Ratio] | None:
        """By elimination, preferring the earlier columns."""
        common = reduce(lambda a, b: a * b / a.gcd(b), (ratio.bottom for ratio in (*columns, target)))
        *vectors, wanted = (
            self._by_monomial(self.algebra.reduced(ratio * Ratio.of(common))) for ratio in (*columns, target)
        )
        weights = weights_for(wanted, dict(enumerate(vectors)))
        return None if weights is None else [weights.get(n, constant(0)) for n in range(len(columns))]

    def _by_monomial(self, ratio: Ratio) -> Linear:
        moving = [self._moves(atom) for atom in self.algebra.atoms]
        if self._moves(self.algebra.polynomial(ratio.bottom)):
            raise Rejected("a denominator is left")
        found = Linear()
        for powers, coefficient in ratio.top.terms():
            key = tuple((n, power) for n, power in enumerate(powers) if power and moving[n])
            fixed = tuple(0 if power and moving[n] else power for n, power in enumerate(powers))
            found.include([(key, Ratio.of(ratio.top.context().from_dict({fixed: coefficient}), ratio.bottom))])
        return found


def _written(factors: list[tuple[Term, int]]) -> Term:
    above, below = (
        mul(*(base ** num(sign * power) for base, power in factors if sign * power > 0)) for sign in (1, -1)
    )
    return above / below
