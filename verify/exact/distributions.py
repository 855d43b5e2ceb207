"""The named laws, the sums and extremes that have a known law too, and their tails and moments in closed form.

Proofs and witnesses both trust these formulas. `tests/test_distributions.py` checks each against scipy.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..logic.chance import are_independent, draws_in, has_independent_terms, law_of
from ..logic.statement import Statement
from ..logic.terms import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    Term,
    add,
    all_of,
    fresh,
    ge,
    gt,
    lt,
    mul,
    op,
    rational,
    sym,
)  # fmt: skip
from ..logic.types import INTEGER
from .algebra import Algebra, Rejected
from .calculus import derivative
from .means import with_draws
from .words import Words

_TILT, _HIGHEST_MOMENT = sym("#tilt"), 8


@dataclass(frozen=True)
class Distribution:
    above: Callable[[Term], Term] | None  # P(T > x)
    density: Callable[[Term], Term] | None  # or the chance of one value, if it `counts`
    generating: Term | None = None  # E exp(_TILT · T)
    tilt_below: Term | None = None  # past this, that is infinite
    low: Term = MINUS_INFINITY
    high: Term = INFINITY
    counts: bool = False  # its values are 0, 1, 2 and so on
    needs: Term = TRUE


def _exp(x: Term) -> Term:
    return op("exp", x)


def _gaussian(mean: Term, variance: Term) -> Distribution:
    return Distribution(
        lambda x: op("erfc", (x - mean) / op("sqrt", TWO * variance)) / 2,
        lambda x: _exp(-((x - mean) ** 2) / (TWO * variance)) / op("sqrt", TWO * PI * variance),
        _exp(_TILT * mean + _TILT**2 * variance / 2),
        needs=gt(variance, 0),
    )


def _gamma(shape: Term, rate: Term) -> Distribution:
    def above(x: Term) -> Term:
        return _exp(-(rate * op("max", x, 0))) if shape is ONE else op("chi2_tail", TWO * shape, TWO * rate * x)

    def density(x: Term) -> Term:
        power = ONE if shape is ONE else (rate * x) ** (shape - 1) / op("gamma", shape)
        return rate * power * _exp(-(rate * x))

    needs = all_of(gt(shape, 0), gt(rate, 0))
    return Distribution(above, density, (rate / (rate - _TILT)) ** shape, rate, ZERO, needs=needs)


def _poisson(rate: Term) -> Distribution:
    return Distribution(
        lambda x: op("cases", ONE, lt(x, 0), ONE - op("chi2_tail", TWO * op("floor", x) + 2, TWO * rate), TRUE),
        lambda k: _exp(-rate) * rate**k / op("factorial", k),
        _exp(rate * (_exp(_TILT) - 1)),
        low=ZERO,
        counts=True,
        needs=gt(rate, 0),
    )


def _uniform(low: Term, high: Term) -> Distribution:
    def above(x: Term) -> Term:
        return op("min", 1, op("max", 0, (high - x) / (high - low)))

    return Distribution(above, lambda _: ONE / (high - low), low=low, high=high, needs=lt(low, high))


def _extreme(law: Distribution, count: Term, is_greatest: bool) -> Distribution | None:
    above, density = law.above, law.density
    if law.counts or above is None or density is None:
        return None

    def beaten(x: Term) -> Term:
        return ONE - above(x) if is_greatest else above(x)

    return Distribution(
        lambda x: ONE - beaten(x) ** count if is_greatest else beaten(x) ** count,
        lambda x: count * beaten(x) ** (count - 1) * density(x),
        low=law.low,
        high=law.high,
        needs=all_of(law.needs, ge(count, 1)),
    )


def _folded(variance: Term) -> Distribution:
    """Of |Z|, where Z is Gaussian with mean 0."""
    whole = _gaussian(ZERO, variance)
    above, density = whole.above, whole.density
    assert above is not None and density is not None
    return Distribution(lambda x: TWO * above(op("max", x, 0)), lambda x: TWO * density(x), low=ZERO, needs=whole.needs)


class Statistics:
    """Finds the one number through which a term depends on the variables of these `laws`."""

    def __init__(self, statement: Statement, laws: tuple[str, ...]) -> None:
        self.statement, self.laws = statement, laws

    def draws(self, term: Term) -> list[Term]:
        return [draw for draw in draws_in(term, self.statement) if self.named(draw)[0] in self.laws]

    def named(self, draw: Term) -> tuple[str, list[Term]]:
        variable = self.statement.variables.get(draw.name) if draw.op in ("sym", "at") else None
        return (variable and law_of(variable)) or ("", [])

    def __call__(self, term: Term) -> Iterator[tuple[Distribution, Term, Term]]:
        """Its law, a symbol for it, and the term in that symbol."""
        if any(part.op == "conditional" for part in term.walk()):
            return
        term = term.rewrite(lambda t: op("sqrt", op("dot", *t.args * 2)) if t.op == "norm" and self.draws(t) else t)
        taken = self.statement.names | {part.name for part in term.walk()}
        for part in (part for part in term.walk() if part.type.is_number and part.free <= term.free):
            if self.draws(part) and (law := self.law(part)) is not None:
                value = sym(fresh("#value", taken))
                if not self.draws(rest := self._replaced(term, part, value)):
                    yield law, value, rest

    def _replaced(self, term: Term, part: Term, value: Term) -> Term:
        """A mean within the term is a constant, and keeps its own draws."""
        if term is part or not self.draws(term):
            return value if term is part else term
        if term.operator.binds and term.name in part.free:
            return term
        return term.with_args(tuple(self._replaced(arg, part, value) for arg in term.args))

    def law(self, term: Term) -> Distribution | None:
        name, parameters = self.named(term)
        if name == "uniform":
            return _uniform(*parameters)
        if name == "binomial":
            return Distribution(None, None, (ONE - parameters[1] + parameters[1] * _exp(_TILT)) ** parameters[0])
        if (moments := self.gaussian(term)) is not None:
            return _gaussian(*moments)
        if term.op == "abs" and (variance := self._centred(term.args[0])) is not None:
            return _folded(variance)
        if term.op in ("least", "greatest") and self._are_copies(term) and (each := self.law(term.args[2])):
            return _extreme(each, term.args[1] - term.args[0] + 1, term.op == "greatest")
        if (added := self.additive(term)) is not None:
            return _poisson(added[0]) if added[1] is None else _gamma(added[0], added[1])
        return None

    def _are_copies(self, binder: Term) -> bool:
        """Whether its terms are independent, and differ only in their draws."""
        firsts = {draw: draw.with_args((ONE,)) for draw in self.draws(binder.args[2]) if draw.op == "at"}
        blank = with_draws(binder.args[2], firsts, self.statement)
        return self._has_independent_terms(binder) and binder.name not in blank.free

    def _has_independent_terms(self, binder: Term) -> bool:
        own = self.draws(binder.args[2]) == list(draws_in(binder.args[2], self.statement))
        return own and has_independent_terms(binder, self.statement)

    def _are_independent(self, terms: tuple[Term, ...]) -> bool:
        return all(are_independent(a, b, self.statement) for n, a in enumerate(terms) for b in terms[:n])

    def gaussian(self, term: Term) -> tuple[Term, Term] | None:
        """The mean, and the variance of each entry. Those of a vector are independent."""
        if not self.draws(term):
            return term, ZERO
        name, parameters = self.named(term)
        if name == "gaussian":
            return parameters[0], parameters[1]
        drawn = [arg for arg in term.args if self.draws(arg)]
        moments = [each for arg in drawn if (each := self.gaussian(arg)) is not None]
        if not drawn or len(moments) < len(drawn):
            return None
        centres = dict(zip(drawn, (mean for mean, _ in moments), strict=True))
        args, variance = tuple(centres.get(arg, arg) for arg in term.args), moments[0][1]
        others = [arg for arg in term.args if arg not in centres]
        if term.op == "add" and self._are_independent(tuple(drawn)) and all(a.shape == term.shape for a in term.args):
            return term.with_args(args), add(*(variance for _, variance in moments))
        if term.op == "sum" and self._has_independent_terms(term):
            return term.with_args(args), term.with_args((*term.args[:2], variance))
        if len(drawn) > 1 or (term.op != "dot" and any(other.shape for other in others)):
            return None
        if term.op in ("neg", "entry", "mul", "dot") or (term.op == "div" and drawn[0] is term.args[0]):
            size = op("dot", *others * 2) if term.op == "dot" else mul(*others) ** 2
            scaled = {"mul": variance * size, "dot": variance * size, "div": variance / size}
            return term.with_args(args), scaled.get(term.op, variance)
        return None

    def _centred(self, term: Term) -> Term | None:
        """The variance, if it is Gaussian with mean 0."""
        if (moments := self.gaussian(term)) is None:
            return None
        try:
            is_centred = not Words(frozenset())(moments[0]) if term.shape else Algebra().is_zero(moments[0])
        except Rejected:
            return None
        return moments[1] if is_centred else None

    def additive(self, term: Term) -> tuple[Term, Term | None] | None:
        """What adds up over independent terms: a gamma law's shape, beside its rate; or Poisson's rate alone."""
        name, parameters = self.named(term)
        if name in ("exponential", "chi_square", "poisson"):
            (own,) = parameters
            return {"exponential": (ONE, own), "chi_square": (own / 2, ONE / 2), "poisson": (own, None)}[name]
        is_square = (term.op == "pow" and term.args[1] is TWO) or (term.op == "dot" and term.args[0] is term.args[1])
        if is_square and (variance := self._centred(term.args[0])) is not None:
            return mul(*term.args[0].shape) / 2, ONE / (TWO * variance)
        if term.op == "sum" and self._are_copies(term) and (each := self.additive(term.args[2])) is not None:
            return op("max", term.args[1] - term.args[0] + 1, 0) * each[0], each[1]
        if term.op == "add" and self._are_independent(term.args):
            parts = [each for arg in term.args if (each := self.additive(arg)) is not None]
            if len(parts) == len(term.args) and len({rate for _, rate in parts}) == 1:
                return add(*(size for size, _ in parts)), parts[0][1]
        return None

    def mean(self, body: Term, may_integrate: bool) -> tuple[Term, Term] | None:
        """The mean over these variables alone, and the condition under which it is that."""
        is_a_square = body.op == "dot" and body.args[0] is body.args[1]
        if (moments := self.gaussian(vector := body.args[0] if is_a_square else body)) is not None:
            return op("dot", moments[0], moments[0]) + vector.shape[0] * moments[1] if is_a_square else moments[0], TRUE
        if body.shape:
            return None
        found = list(self(body))
        for law, value, rest in found:
            if (moment := _moment(law, value, rest)) is not None:
                return moment
        for law, value, rest in found if may_integrate else ():
            if law.density is not None:
                point = sym(value.name, INTEGER) if law.counts else value
                weighted = rest.substitute({value.name: point}) * law.density(point)
                ends = (law.low,) if law.counts else (law.low, law.high)
                return Term("series" if law.counts else "int", (*ends, weighted), value.name), law.needs
        return None


def _moment(law: Distribution, value: Term, body: Term) -> tuple[Term, Term] | None:
    """E[c Tᵏ exp(sT)] is c times a derivative of the moment generating function."""
    if (form := _as_tilted_power(body, value)) is None or not 0 <= form[1] <= _HIGHEST_MOMENT:
        return None
    scale, power, tilt = form
    if law.generating is None:
        if tilt is not ZERO or law.density is None or law.density(value).free & value.free or law.high is INFINITY:
            return None
        ends = (law.high ** (power + 1) - law.low ** (power + 1)) / (power + 1)
        return scale * law.density(value) * ends, law.needs
    generating = law.generating
    for _ in range(power):
        generating = derivative(generating, _TILT.name)
    finite = TRUE if law.tilt_below is None else lt(tilt, law.tilt_below)
    return scale * generating.substitute({_TILT.name: tilt}), all_of(law.needs, finite)


def _as_tilted_power(term: Term, value: Term) -> tuple[Term, int, Term] | None:
    if value.name not in term.free or term is value:
        return (ONE, 1, ZERO) if term is value else (term, 0, ZERO)
    if term.op == "exp":
        try:
            slope = Algebra().normal(derivative(term.args[0], value.name))
        except Rejected:
            return None
        # With a kink or a pole, a constant derivative would not make it a line.
        is_line = value.name not in slope.free and is_polynomial(term.args[0], value)
        return (term.substitute({value.name: ZERO}), 0, slope) if is_line else None
    if term.op == "pow" and term.args[0].op == "sqrt" and term.args[1] is TWO:
        return _as_tilted_power(term.args[0].args[0], value) if term.args[0].args[0] is value else None
    exponents = {"mul": [1] * len(term.args), "div": [1, -1]}.get(term.op)
    if term.op == "pow" and term.args[1].is_integer and (count := rational(term.args[1])) is not None:
        exponents = [int(count)]
    parts = [part for arg in term.args[: len(exponents or ())] if (part := _as_tilted_power(arg, value)) is not None]
    if not exponents or len(parts) < len(exponents):
        return None
    pairs = list(zip(parts, exponents, strict=True))
    return (
        mul(*(scale**times for (scale, _, _), times in pairs if scale is not ONE)),
        sum(power * times for (_, power, _), times in pairs),
        add(*(tilt * times for (_, _, tilt), times in pairs if tilt is not ZERO)),
    )


def is_polynomial(term: Term, value: Term) -> bool:
    if value.name not in term.free or term is value:
        return True
    linear = term.op in ("add", "neg", "mul") or (term.op == "div" and value.name not in term.args[1].free)
    return linear and all(is_polynomial(arg, value) for arg in term.args)
