"""Goals about real and integer variables.

A goal says: wherever the hypotheses are defined and true, and the conclusion is defined, it is true.
That a term is defined is a separate list of goals, which `total` adds.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq

from ..language.statement import Statement
from ..language.terms import (
    CONNECTIVES,
    MIRRORED,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    E,
    Term,
    all_of,
    conjuncts,
    fresh,
    negation,
    op,
    rational,
    sym,
    upward,
)
from .algebra import Rejected
from .intervals import EVERYTHING, Enclosures, Interval, greatest, least

_ALWAYS_DEFINED = (
    "num", "sym", "e", "pi", "add", "mul", "neg", "exp", "abs", "min", "max", "sign", "floor",
    "ceil", "sin", "cos", "atan", "sinh", "cosh", "tanh", "asinh", "erf", *RELATIONS, *CONNECTIVES,
)  # fmt: skip


@dataclass(frozen=True)
class Goal:
    given: tuple[Term, ...]
    shows: Term
    integers: frozenset[str] = frozenset()

    @staticmethod
    def of(statement: Statement) -> Goal:
        integers = frozenset(n for n, v in statement.variables.items() if v.kind in ("integer", "dimension"))
        given = tuple(statement.expand(term) for term in statement.hypotheses)
        return Goal(given, statement.expand(statement.shows), integers)

    @cached_property
    def names(self) -> frozenset[str]:
        return self.shows.free.union(*(term.free for term in self.given))

    def showing(self, shows: Term) -> Goal:
        return Goal(self.given, shows, self.integers)

    def assuming(self, *more: Term) -> Goal:
        given = dict.fromkeys((*self.given, *(part for term in more for part in conjuncts(term))))
        return replace(self, given=tuple(given))

    def substitute(self, name: str, value: Term) -> Goal:
        given = tuple(term.substitute({name: value}) for term in self.given)
        return Goal(given, self.shows.substitute({name: value}), self.integers)

    @cached_property
    def gap(self) -> Term:
        """The term that an inequality says is not negative."""
        relation = upward(self.shows)
        if relation.op not in ("le", "lt"):
            raise Rejected("the goal is not an inequality")
        return relation.args[1] - relation.args[0]

    @property
    def is_strict(self) -> bool:
        return self.shows.op in ("lt", "gt")

    def signed(self, term: Term, strict: bool | None = None) -> Goal:
        return self.showing(op("gt" if (self.is_strict if strict is None else strict) else "ge", term, ZERO))

    def bounds(self, name: str) -> Iterator[tuple[Term, str, Term]]:
        """Each hypothesis that has the variable alone on one side, as (hypothesis, sense, other side)."""
        for term in self.given:
            if term.op in MIRRORED:
                for sense, (this, other) in ((term.op, term.args), (MIRRORED[term.op], term.args[::-1])):
                    if this is sym(name) and name not in other.free:
                        yield term, sense, other

    @cached_property
    def box(self) -> dict[str, Interval]:
        """A closed box around every point that meets the hypotheses."""
        box = dict.fromkeys(sorted(self.names), EVERYTHING)
        for _ in range(3):
            for name, (low, high) in box.items():
                for _, sense, other in self.bounds(name):
                    reach, whole = Enclosures(box)(other), name in self.integers
                    if sense in ("ge", "gt", "eq") and type(reach.low) is fmpq:
                        step = reach.low.floor() + 1 if sense == "gt" else reach.low.ceil()
                        low = greatest(low, fmpq(step) if whole else reach.low)
                    if sense in ("le", "lt", "eq") and type(reach.high) is fmpq:
                        step = reach.high.ceil() - 1 if sense == "lt" else reach.high.floor()
                        high = least(high, fmpq(step) if whole else reach.high)
                box[name] = Interval(low, high)
        return box

    def is_integer(self, term: Term) -> bool:
        if term.op in ("sym", "num"):
            return term.name in self.integers if term.op == "sym" else term.value.denominator == 1
        if term.op == "pow":
            exponent = term.args[1]
            return exponent.op == "num" and exponent.value >= 0 and all(map(self.is_integer, term.args))
        closed = ("add", "mul", "neg", "abs", "min", "max", "factorial", "binomial")
        return term.op in ("floor", "ceil", "sign") or (term.op in closed and all(map(self.is_integer, term.args)))

    def condition(self, term: Term) -> Term:
        """When the term has a value, given that its arguments have. It may ask for more than is needed."""
        if term.op in _ALWAYS_DEFINED:
            return TRUE
        x, y = term.args[0], term.args[-1]
        match term.op:
            case "div":
                return op("ne", y, ZERO)
            case "log" | "gamma":
                return op("gt", x, ZERO)
            case "sqrt" | "factorial":
                return op("ge", x, ZERO)
            case "log_base":
                return all_of(op("gt", x, ZERO), op("gt", y, ZERO), op("ne", y, ONE))
            case "pow" if (exponent := rational(y)) is not None:
                if exponent.denominator == 1:
                    return TRUE if exponent >= 0 else op("ne", x, ZERO)
                return op("ge" if exponent > 0 else "gt", x, ZERO)
            case "pow" if self.is_integer(y):
                return op("or", op("ne", x, ZERO), op("ge", y, ZERO))
            case "pow":
                return op("or", op("gt", x, ZERO), all_of(op("ge", x, ZERO), op("ge", y, ZERO)))
            case "nth_root" if (rational(y) or 0) > 0:
                return TRUE if y.value % 2 == 1 else op("ge", x, ZERO)
            case "nth_root":
                return all_of(op("ge", x, ZERO), op("gt", y, ZERO))
            case "W":
                return op("ge", x, -(ONE / E))
            case "Wm1":
                return all_of(op("ge", x, -(ONE / E)), op("lt", x, ZERO))
            case "tan":
                return op("ne", op("cos", x), ZERO)
            case "asin" | "acos" | "atanh":
                return op("lt" if term.op == "atanh" else "le", op("abs", x), ONE)
            case "acosh":
                return op("ge", x, ONE)
            case "binomial" if self.is_integer(y):
                return TRUE
        raise Rejected(f"proofs do not cover {term.op}")

    def implied(self, term: Term) -> list[Term]:
        """What follows from the term's being defined. Only conditions that are necessary may be assumed."""
        if term.op in ("cases", "or") or (term.name and term.args):
            return []
        inner = [condition for arg in term.args for condition in self.implied(arg)]
        literal_power = term.op == "pow" and rational(term.args[1]) is not None
        if literal_power or term.op in ("div", "log", "sqrt", "log_base", "atanh", "asin", "acos", "acosh"):
            return inner + [condition for condition in conjuncts(self.condition(term)) if condition.free]
        return inner

    def domain(self, term: Term) -> list[Goal]:
        """Goals that together show the term to be defined, the innermost first."""
        if term.op == "cases":
            goals, rest = [], self
            for value, condition in zip(term.args[::2], term.args[1::2], strict=True):
                goals += rest.domain(condition) + rest.assuming(condition).domain(value)
                rest = rest.assuming(negation(condition))
            return goals if term.args[-1] is TRUE else [*goals, self.showing(op("or", *term.args[1::2]))]
        if term.op in ("sum", "product"):
            low, high, body = term.args
            if not (self.is_integer(low) and self.is_integer(high)):
                raise Rejected("the limits of a sum must be integers")
            index = sym(fresh(term.name, self.names | term.free | self.integers))
            inside = replace(self, integers=self.integers | {index.name})
            inside = inside.assuming(op("ge", index, low), op("le", index, high))
            return self.domain(low) + self.domain(high) + inside.domain(body.substitute({term.name: index}))
        goals = [goal for arg in term.args for goal in self.domain(arg)]
        return list(dict.fromkeys(goals + [self.showing(part) for part in conjuncts(self.condition(term))]))

    def total(self) -> list[Goal]:
        """Goals for: wherever the hypotheses hold, the conclusion is defined, and true."""
        return [*self.domain(self.shows), self]
