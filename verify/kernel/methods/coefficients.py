"""The numbers that multiply vectors and values: step sizes, moduli, counts and rates."""

from __future__ import annotations

import contextlib
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable

from ...exact.algebra import Algebra, Ratio, Rejected, require
from ...exact.gram import Number
from ...logic.indices import canonical
from ...logic.terms import ONE, OVER_INDICES, ZERO, Term, add, ge, gt, le, lt, mul, num, op, sym
from ..goals import Goal
from ..signs import Signs
from .timeline import Timeline

_HIGHEST_DEGREE = 4


class Coefficients(ABC):
    """Each is first made a term about numbers alone, with a symbol for whatever cannot be unfolded."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.meanings: dict[str, Term] = {}  # of those symbols
        self.translated: dict[Term, Term] = {}
        self._values: dict[Term, Number] = {}

    def __call__(self, term: Term) -> Number:
        if term not in self._values:
            self._values[term] = self.value(self.scalar(term))
        return self._values[term]

    @abstractmethod
    def value(self, scalar: Term) -> Number: ...

    @abstractmethod
    def knows(self, relation: Term) -> bool: ...

    @abstractmethod
    def need(self, relation: Term) -> None:
        """The model is right only if this holds."""

    @abstractmethod
    def need_sign(self, number: Number, sense: str) -> None: ...

    def settled(self, scalar: Term) -> Term:
        """What stands for a term of a recurrence from now on."""
        return scalar

    def scalar(self, term: Term) -> Term:
        if term not in self.translated:
            self.translated[term] = self._translated(term)
        return self.translated[term]

    def symbol(self, meaning: Term, name: str = "") -> Term:
        name = name or f"#{canonical(meaning)!r}"
        self.meanings.setdefault(name, meaning)
        return sym(name)

    def _translated(self, term: Term) -> Term:
        timeline, world = self.timeline, self.timeline.world
        require(not term.shape, "a vector stands among the coefficients")
        if term.op == "sym":
            require(term.type.is_number and term.name not in world.definitions, "a choice is a coefficient")
            return term
        if term.op == "norm" or (term.op == "call" and term.name == "diameter"):
            require(timeline.is_fixed(term), "a coefficient depends on the iterates")
            return self.symbol(term)
        if term.op == "sum" and (closed := self._closed_form(term)) is not None:
            return self.scalar(closed)
        if term.op == "at" and term.name in world.free_sequences:
            timeline.earliest(term.args[0])
            return self.symbol(term)
        if term.op == "at" or (term.op in OVER_INDICES and timeline.position(term.args[1]) is not None):
            if timeline.is_carried(term):
                require(timeline.is_pure(term), "a coefficient depends on the iterates")
                return self.symbol(term)
            require(term.op != "at" or term.name in world.sequences, "a function stands among the coefficients")
            for earlier in timeline.milestones(term) if term.op == "at" else ():
                self.scalar(earlier)
            return self.settled(self.scalar(timeline.unfolded(term)))
        require(term.operator.scalar, f"a coefficient has {term.op} in it")
        return term.with_args(tuple(map(self.scalar, term.args)))

    def _closed_form(self, series: Term) -> Term | None:
        """Of a polynomial, by Newton's differences."""
        low, high, body = series.args
        degree = _degree(body, series.name)
        count, parts = high - low + 1, []
        if degree > _HIGHEST_DEGREE or not count.is_integer or not self.knows(ge(count, 0)):
            return None
        for order in range(int(degree) + 1):
            samples = (
                num((-1) ** (order - n) * math.comb(order, n)) * series.body_at(low + n) for n in range(order + 1)
            )
            parts.append(mul(add(*samples), *(count - n for n in range(order + 1))) / math.factorial(order + 1))
        return add(*parts)


def _degree(term: Term, name: str) -> float:
    if name not in term.free or term.op == "sym":
        return int(name in term.free)
    degrees = [_degree(arg, name) for arg in term.args]
    if term.op in ("add", "neg", "mul"):
        return sum(degrees) if term.op == "mul" else max(degrees)
    if term.op == "div" and not degrees[1]:
        return degrees[0]
    is_a_power = term.op == "pow" and term.args[1].op == "num" and term.args[1].is_integer
    return degrees[0] * max(1, int(term.args[1].value)) if is_a_power else math.inf


class Symbolic(Coefficients):
    """Quotients of polynomials. What they need, to have values and signs, is left as goals about numbers."""

    def __init__(self, timeline: Timeline, given: Iterable[Term]) -> None:
        super().__init__(timeline)
        self.algebra, self.rates = Algebra(), dict[str, Term]()
        self.given: list[Term] = []
        self._needs: dict[Term, None] = {}
        self._evaluated: dict[Term, None] = {}
        self._premises: dict[Term, None] = {}  # must have values before anything is assumed of a power
        self._signs = Signs(Goal((), ge(ONE, 0)))
        self.assume(given)
        self._signs = Signs(Goal(tuple(self.given), ge(ONE, 0)))
        self.algebra = Algebra(self._signs.knows)

    def assume(self, relations: Iterable[Term]) -> None:
        """But for those with a growing power, whose symbol is right only once the rate is known to have a value."""
        for relation in relations:
            if any(map(self._grows, relation.walk())):
                continue
            with contextlib.suppress(Rejected):  # a proof from fewer hypotheses is still a proof
                self.given.append(self.scalar(relation))

    def value(self, scalar: Term) -> Ratio:
        self._evaluated[scalar] = None
        return self.algebra.ratio(scalar)

    def knows(self, relation: Term) -> bool:
        return self._signs.knows(self.scalar(relation))

    def need(self, relation: Term) -> None:
        self.need_scalar(self.scalar(relation))

    def need_scalar(self, relation: Term) -> None:
        self._needs[relation] = self._evaluated[relation] = None

    def need_sign(self, number: Ratio, sense: str) -> None:
        term = self.algebra.term(number)
        self._evaluated[term] = self._needs[op(sense, term, ZERO)] = None

    def _grows(self, term: Term) -> bool:
        clock = self.timeline.clock
        if term.op not in ("pow", "exp") or clock is None or not clock.is_integer:
            return False
        return _degree(term.args[-1], clock.name) == 1 and not any(map(self.timeline.moves, term.args[:-1]))

    def _translated(self, term: Term) -> Term:
        """With a rate r that does not move, r to the number of steps taken is a symbol."""
        timeline, clock = self.timeline, self.timeline.clock
        if clock is None or not self._grows(term):
            return super()._translated(term)
        *base, exponent = term.args
        first, second = (self.scalar(exponent.substitute({clock.name: num(timeline.start + n)})) for n in (0, 1))
        base = list(map(self.scalar, base))
        rate, at_start = (op(term.op, *base, self.algebra.normal(power)) for power in (second - first, first))
        self._premises |= dict.fromkeys((first, second, rate, at_start))
        meaning = self.in_the_claim(rate.with_args((*base, rate.args[-1] * (clock - timeline.start))))
        power = self.symbol(meaning, f"#power {self.algebra.normal(rate)!r}")
        self.rates[power.name] = self.algebra.normal(rate)
        return power * at_start

    def in_the_claim(self, scalar: Term) -> Term:
        """With each symbol replaced by what it means."""
        return scalar.substitute(self.meanings)

    def hypotheses(self) -> tuple[Term, ...]:
        given = list(self.given)
        for name, meaning in self.meanings.items():
            if (rate := self.rates.get(name)) is not None:
                given += [op("or", lt(rate, 0), ge(sym(name), 0)), op("or", le(rate, 0), gt(sym(name), 0))]
            elif meaning.op in ("norm", "call"):
                given.append(ge(sym(name), 0))
        return tuple(dict.fromkeys(given))

    def goals(self) -> list[Goal]:
        setting = Goal(self.hypotheses(), ge(ONE, 0))
        domains = [goal for scalar in self._premises for goal in Goal(tuple(self.given), ge(ONE, 0)).domain(scalar)]
        domains += [goal for scalar in self._evaluated for goal in setting.domain(scalar)]
        return list(dict.fromkeys([*domains, *map(setting.showing, self._needs)]))
