"""The certificate of a proof about a method, as results spell it, and its check.

Each condition has an identity: weight · target = Σ multiplier · fact + Σ squares. The weight is positive, and so is
each multiplier of an inequality, as a sum of products of `factors`. What it takes for these signs, and for every
term to have a value, is left as goals about numbers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypedDict

from flint import fmpq

from ...exact.algebra import Ratio, constant, require
from ...exact.balls import from_fraction
from ...exact.gram import Linear, inner, is_semidefinite, total
from ...logic.statement import Statement
from ...logic.terms import Term, all_of, from_tree, ge, ne, op, read_rational, to_tree
from ...logic.types import Type
from ...logic.typing import Typer
from ..goals import Goal
from .conditions import INVARIANT, Condition, Conditions, Induction, Plan
from .facts import Fact
from .model import Carried
from .relations import links_of
from .timeline import clock_of, world_of

Monomial = list[int]  # a power of each factor
Polynomial = list[tuple[str, Monomial]]  # rationals, and what they multiply
_HIGHEST_POWER, _LARGEST_SQUARES = 64, 400


class Squares(TypedDict):
    """scale · zᵀ matrix z, where each entry of z is a monomial times a vector symbol."""

    scale: Monomial
    entries: list[tuple[Monomial, str]]
    matrix: list[list[str]]


class Identity(TypedDict):
    factors: list[Any]
    weight: Polynomial
    leads: bool  # whether the weight's first term is positive by itself. If not, their sum is to be shown so.
    multipliers: dict[str, Polynomial]  # by the label of a fact
    squares: list[Squares]


class Argument(TypedDict):
    """For one link of the conclusion, in one case."""

    link: int
    case: list[Any]
    induction: dict[str, Any] | None
    invariant: Any
    identities: list[Identity]


class Checked(NamedTuple):
    goals: list[Goal]
    facts: list[str]  # the names of those that are used


def labelled(items: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Two things of one name are told apart by their order."""
    seen: Counter[str] = Counter()
    found = {}
    for name, item in items:
        found[name + "'" * seen[name]] = item
        seen[name] += 1
    return found


def fact_labels(facts: Iterable[Fact]) -> dict[str, Fact]:
    return labelled(("; ".join([fact.name, *map(repr, fact.about)]), fact) for fact in facts)


def symbol_labels(condition: Condition) -> dict[str, int]:
    symbols = enumerate(condition.model.symbols)
    return labelled((f"{symbol.term!r}{symbol.hidden}", number) for number, symbol in symbols if symbol.is_vector)


def written_induction(induction: Induction) -> dict[str, Any]:
    return {
        "count": induction.count.name,
        "ahead": induction.ahead,
        "start": induction.start,
        "carried": [[to_tree(term), to_tree(share), list(inside)] for term, share, inside in induction.carried],
        "lemmas": list(map(to_tree, induction.lemmas)),
        "asked": list(map(to_tree, induction.asked)),
    }


class Reading:
    """An argument, with its trees read as terms."""

    def __init__(self, statement: Statement, argument: Argument) -> None:
        self.world = world = world_of(statement)
        written = argument["induction"]
        self.clock = None if written is None else clock_of(world, not world.symbol(written["count"]).is_integer)
        self._typer = Typer(self._type_of)
        require(type(argument["link"]) is int and argument["link"] >= 0, "a link has no such number")
        case = tuple(map(Typer(world.type_of), map(from_tree, argument["case"])))
        self.plan = Plan(links_of(world)[argument["link"]], case, None if written is None else self._induction(written))
        self.invariant = None if written is None else self.term(argument["invariant"])

    def _type_of(self, name: str) -> Type:
        return self.clock.type if self.clock is not None and name == self.clock.name else self.world.type_of(name)

    def term(self, tree: Any) -> Term:
        return self._typer(from_tree(tree))

    def _induction(self, written: dict[str, Any]) -> Induction:
        ahead, start = written["ahead"], written["start"]
        require(all(type(n) is int and abs(n) <= 1000 for n in (ahead, start)), "an induction has no such start")
        return Induction(
            self.world.symbol(written["count"]),
            ahead,
            start,
            tuple(Carried(self.term(t), self.term(share), tuple(inside)) for t, share, inside in written["carried"]),
            tuple(map(self.term, written["lemmas"])),
            tuple(map(self.term, written["asked"])),
        )

    def conditions(self) -> Iterator[tuple[Condition, Linear, dict[str, Fact]]]:
        """Each with its target and its facts."""
        require(self.invariant is None or self.invariant.type.is_number, "the invariant is no number")
        for condition in Conditions(self.world, self.plan).all():
            if self.invariant is None:
                yield condition, condition.target, fact_labels(condition.facts)
            else:
                target, facts = condition.with_invariant(self.invariant)
                yield condition, target, fact_labels(facts)


def check_arguments(statement: Statement, arguments: list[Argument]) -> Checked:
    """Raises `Rejected` if an identity is false. Together, the goals then imply the statement."""
    world = world_of(statement)
    checked = [check_argument(statement, argument) for argument in arguments]
    goals = [goal for each in checked for goal in each.goals]
    for number, link in enumerate(links_of(world)):
        cases = [Reading(statement, argument).plan.case for argument in arguments if argument["link"] == number]
        require(cases, "a part of the conclusion has no proof")
        goals += [] if () in cases else coverage(world, link, cases)
    return Checked(list(dict.fromkeys(goals)), sorted({name for each in checked for name in each.facts}))


def coverage(world: Statement, link: Term, cases: list[tuple[Term, ...]]) -> list[Goal]:
    given = tuple(term for term in Conditions(world, Plan(link)).given if term.is_scalar)
    return Goal(given, op("or", *(all_of(*case) for case in cases))).total()


def check_argument(statement: Statement, argument: Argument) -> Checked:
    reading, goals, used = Reading(statement, argument), [], []
    conditions = list(reading.conditions())
    require(len(conditions) == len(argument["identities"]), "a condition has no identity")
    for (condition, target, facts), identity in zip(conditions, argument["identities"], strict=True):
        expansion = Expansion(reading, condition, identity)
        parts = [target.times(-expansion.weight()), *map(expansion.squares, identity["squares"])]
        for label, multiplier in identity["multipliers"].items():
            require(label in facts, f"{condition.name} has no fact {label!r}")
            parts.append(facts[label].form.times(expansion.polynomial(multiplier, not facts[label].is_equation)))
            used += [facts[label].name] * (bool(facts[label].about) and facts[label].name != INVARIANT)
        reduced = condition.numbers.algebra.reduced
        require(not any(map(reduced, total(parts).values())), f"the identity for {condition.name} is false")
        goals += condition.numbers.goals()
    return Checked(goals, used)


def _rational(text: str) -> fmpq:
    value = read_rational(text)
    return from_fraction(value)


class Expansion:
    """The parts of one identity as numbers and forms. Each asks for the signs that it relies on."""

    def __init__(self, reading: Reading, condition: Condition, identity: Identity) -> None:
        self.condition, self.numbers, self.identity = condition, condition.numbers, identity
        self.factors = [condition.model.timeline.local(reading.term(tree)) for tree in identity["factors"]]
        if condition.motion is not None:  # Grönwall's lemma needs the factors to be continuous
            for factor in self.factors:
                condition.motion.of_scalar(self.numbers.scalar(factor))

    def monomial(self, powers: Monomial, signed: bool) -> Ratio:
        require(all(type(n) is int and abs(n) <= _HIGHEST_POWER for n in powers), "a power is too high")
        found = constant(1)
        for factor, power in zip(self.factors, powers, strict=True):
            if power < 0:
                self.numbers.need(ne(factor, 0))
            if signed and power % 2:
                self.numbers.need(ge(factor, 0))
            found *= self.numbers(factor) ** power
        return found

    def polynomial(self, terms: Polynomial, signed: bool) -> Ratio:
        found = constant(0)
        for text, powers in terms:
            require(read_rational(text) > 0 or not signed, "a multiplier of an inequality is not positive")
            found += constant(read_rational(text)) * self.monomial(powers, signed)
        return found

    def weight(self) -> Ratio:
        terms = self.identity["weight"]
        weight = self.polynomial(terms, signed=True)
        if not self.identity["leads"]:
            self.numbers.need_sign(weight, "gt")
        for factor, power in zip(self.factors, terms[0][1], strict=True) if self.identity["leads"] else ():
            if power:
                self.numbers.need(ne(factor, 0))
        return weight

    def squares(self, squares: Squares) -> Linear:
        require(len(squares["entries"]) <= _LARGEST_SQUARES, "a sum of squares is too long")
        matrix = [list(map(_rational, row)) for row in squares["matrix"]]
        require(len(matrix) == len(squares["entries"]) and is_semidefinite(matrix), "a matrix is not semidefinite")
        symbols = symbol_labels(self.condition)
        entries = [Linear({symbols[label]: self.monomial(powers, False)}) for powers, label in squares["entries"]]
        rows = (
            total(z.times(constant(read_rational(text))) for text, z in zip(row, entries, strict=True))
            for row in squares["matrix"]
        )
        return total(map(inner, entries, rows)).times(self.monomial(squares["scale"], signed=True))
