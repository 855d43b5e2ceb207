"""A normal form for means, by linearity, independence, equal laws and the tower rule.

It has the value of the term wherever that has one, if the means that it writes exist.
"""

from __future__ import annotations

from collections.abc import Callable

from ..logic.chance import (
    are_independent,
    draws_in,
    has_bound_draws,
    has_independent_terms,
    indicator,
    is_identical,
    varies,
)
from ..logic.indices import canonical
from ..logic.statement import Statement
from ..logic.terms import ONE, POLYNOMIAL, TRUE, TWO, ZERO, Term, add, in_other_words, le, mul, num, op
from ..logic.vectors import inner
from .algebra import Ratio
from .matrices import symmetric_names
from .words import Words

_POLYNOMIAL = (*POLYNOMIAL, "at", "mean", "dot")
Factor = tuple[Term, int]  # with its power


class Means:
    def __init__(self, statement: Statement, knows: Callable[[Term], bool] = lambda _: False) -> None:
        """The statement's definitions must be written out in the terms that this is given."""
        self.statement, self.words = statement, Words(symmetric_names(statement), knows)
        self.knows = knows
        self._known: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if not term.free & self.statement.random_names and all(t.op != "mean" for t in term.walk()):
            return term
        if term not in self._known:
            self._known[term] = self._normal(term)
        return self._known[term]

    def _normal(self, term: Term) -> Term:
        if term.op in ("variance", "covariance"):
            return self(in_other_words(term) or term)
        if term.op == "violation":
            return term
        term = term.with_args(tuple(map(self, term.args)))
        if term.op == "probability":
            events = term.args[0].args if term.args[0].op == "and" else term.args
            return self._mean(mul(*map(indicator, events)))
        if term.op == "sum" and term.name not in term.args[2].free and self._has_a_value(term):
            return op("max", term.args[1] - term.args[0] + 1, 0) * term.args[2]
        return self._mean(term.args[0]) if term.op == "mean" else term

    def _has_a_value(self, total: Term) -> bool:
        """Whether its body has one wherever the sum has. That of an empty sum need not."""
        is_polynomial = all(
            part.op in _POLYNOMIAL or (part.op == "pow" and part.args[1] is TWO) for part in total.args[2].walk()
        )
        return is_polynomial or self.knows(le(*total.args[:2]))

    def _varies(self, term: Term) -> bool:
        return varies(term, self.statement)

    def _mean(self, body: Term) -> Term:
        if not self._varies(body):
            return body
        if any(self._varies(end) for part in body.walk() if part.operator.binds for end in part.args[:-1]):
            return op("mean", canonical(body))
        if (apart := self._taken_out(body)) is not None:
            return self._mean(apart)
        drawn = [n for n, arg in enumerate(body.args) if self._varies(arg)]
        is_linear = {"add": True, "neg": True, "sum": True, "div": drawn == [0], "entry": drawn == [0]}
        if is_linear.get(body.op) or (body.op in ("mul", "dot", "matmul") and len(drawn) == 1):
            return self(body.with_args(tuple(map(self._mean, body.args))))
        if body.shape:
            return self._product([(arg, 1) for arg in (body.args if body.op == "mul" else (body,))])
        algebra = self.words.algebra
        ratio = algebra.ratio(self.words.number(body))
        parts = []
        for powers, coefficient in ratio.top.terms():
            monomial = Ratio.of(ratio.top.context().from_dict({powers: coefficient}), ratio.bottom)
            parts.append(self._monomial(monomial))
        return add(*parts)

    def _taken_out(self, total: Term) -> Term | None:
        """Σ XᵢS as S ΣXᵢ, where S is another sum. Only whole sums are known to be independent term by term."""
        if total.op != "sum" or total.shape or not has_bound_draws(total.args[2], self.statement):
            return None
        if not self.knows(le(*total.args[:2])):
            return None  # a factor of the terms of an empty sum need not have a value
        algebra, (low, high, body), parts = self.words.algebra, total.args, []
        ratio = algebra.ratio(self.words.number(body))
        for powers, coefficient in ratio.top.terms():
            scale, found = algebra.factors(Ratio.of(ratio.top.context().from_dict({powers: coefficient}), ratio.bottom))
            factors = [(algebra.polynomial(factor), power) for factor, power in found]
            fixed = [factor for factor in factors if total.name not in factor[0].free]
            moving = _written([factor for factor in factors if factor not in fixed])
            pair = sorted(moving.args, key=lambda x: total.name in x.free) if moving.op == "dot" else []
            if pair and total.name not in pair[0].free:
                summed = op("dot", pair[0], total.with_args((low, high, pair[1])))
            elif has_bound_draws(moving, self.statement):
                return None
            else:
                summed = high - low + 1 if moving is ONE else total.with_args((low, high, moving))
            parts.append(mul(num(scale), _written(fixed), summed))
        return canonical(add(*parts))

    def _monomial(self, monomial: Ratio) -> Term:
        algebra = self.words.algebra
        scale, factors = algebra.factors(monomial)
        return mul(num(scale), self._product([(algebra.polynomial(factor), power) for factor, power in factors]))

    def _product(self, factors: list[Factor]) -> Term:
        """The mean of a product is that of the means of its independent parts."""
        fixed = [factor for factor in factors if not self._varies(factor[0])]
        parts: list[list[Factor]] = []
        for factor in (factor for factor in factors if factor not in fixed):
            linked = [part for part in parts if not are_independent(factor[0], _written(part), self.statement)]
            parts = [part for part in parts if part not in linked] + [[*(f for part in linked for f in part), factor]]
        return mul(_written(fixed), *map(self._irreducible, parts))

    def _irreducible(self, factors: list[Factor]) -> Term:
        factors = [(base, 1 if _is_an_indicator(base) and power > 0 else power) for base, power in factors]
        for n, (base, power) in enumerate(factors):
            others = [*factors[:n], (base, power - 1), *factors[n + 1 :]]
            if base.op == "conditional" and power > 0 and self._is_measurable(_written(others), base.args[1:]):
                return self._mean(mul(_written(others), base.args[0]))
        body = _written(sorted(factors, key=repr))
        pair = body.args if body.op in ("dot", "mul") else body.args[:1] * 2 if body.args[1:] == (TWO,) else ()
        if body.op in ("dot", "mul", "pow") and len(pair) == 2 and pair[0].shape == pair[1].shape and not body.shape:
            u, v = pair
            if not (self._varies(u) and self._varies(v)) or are_independent(u, v, self.statement):
                return inner(self._mean(u), self._mean(v))
            for given, other in ((u, v), (v, u)):
                if given.op == "conditional" and self._is_measurable(other, given.args[1:]):
                    return self._mean(inner(given.args[0], other))
            if (spread := self._covariance_of_sums(u, v)) is not None:
                return inner(self._mean(u), self._mean(v)) + spread
        if body.op == "sum":
            return self._mean(body)
        return op("mean", canonical(self._at_the_first_copy(body)))

    def _covariance_of_sums(self, u: Term, v: Term) -> Term | None:
        """Terms at different indices are independent, so only those at one index count."""
        if u.op != "sum" or v.op != "sum" or u.args[:2] != v.args[:2] or u.name in v.free:
            return None
        x, y = u.args[2], v.body_at(u.bound)
        if not has_independent_terms(u.with_args((*u.args[:2], inner(x, y))), self.statement):
            return None
        return self(u.with_args((*u.args[:2], self._mean(inner(x, y)) - inner(self._mean(x), self._mean(y)))))

    def _is_measurable(self, term: Term, given: tuple[Term, ...]) -> bool:
        return set(draws_in(term, self.statement)) <= set(given) and not has_bound_draws(term, self.statement)

    def _at_the_first_copy(self, body: Term) -> Term:
        draws = set(draws_in(body, self.statement))
        if len(draws) != 1 or has_bound_draws(body, self.statement) or any(t.op == "conditional" for t in body.walk()):
            return body
        (draw,) = draws
        return with_draws(body, {draw: copies_of(draw, self.statement)[0]}, self.statement)


def copies_of(draw: Term, statement: Statement) -> list[Term]:
    """Variables that are known to have the law of this one. A sample stands by its first term."""
    variable = statement.variables[draw.name]
    if draw.op == "at":
        return [draw.with_args((ONE,)) if is_identical(variable) else draw]
    alike = [name for name, v in statement.variables.items() if v.kind == "random" and "identical" in v.flags]
    return list(map(statement.symbol, alike)) if draw.name in alike else [draw]


def with_draws(term: Term, values: dict[Term, Term], statement: Statement) -> Term:
    """With these values for its draws. A mean within it is a constant, and keeps its own."""
    if term in values or not varies(term, statement):
        return values.get(term, term)
    return term.with_args(tuple(with_draws(arg, values, statement) for arg in term.args))


def _is_an_indicator(term: Term) -> bool:
    return term.op == "cases" and len(term.args) == 4 and (*term.args[::2], term.args[3]) == (ONE, ZERO, TRUE)


def _written(factors: list[Factor]) -> Term:
    above, below = (mul(*(base ** (sign * power) for base, power in factors if sign * power > 0)) for sign in (1, -1))
    return above / below
