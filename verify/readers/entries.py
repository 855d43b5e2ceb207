"""What is left of an entry of a claim once its words are taken off."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .source import Formula

Sense = Literal["all", "some", "this"]


class Property(NamedTuple):
    """What a phrase says of its subject."""

    flags: tuple[str, ...] = ()  # of a function
    parameter: str = ""  # of a function: the constant that `@` gives
    formula: str = ""  # of anything else: a relation, with `#` for the subject
    sequence: str = ""  # of a sequence: how each term compares with the next
    refusal: str = ""
    constant: str = ""  # the parameter's value, if the phrase itself fixes it
    also: str = ""  # a sentence that it implies, with `#` and `@`
    chance: tuple[str, ...] = ()  # of a random variable: the flags of a `Randomness`
    law: str = ""
    domain: bool = False  # of a function: `@` is the space that it acts on


@dataclass(frozen=True)
class Quantifier:
    """`span` holds the variables with their ranges, and `more` any further conditions on them."""

    span: Formula
    more: tuple[Formula, ...] = ()
    sense: Sense = "all"
    lists_a_family: bool = False  # as a_1, …, a_n does
    leads: bool = False  # it stands before what it governs
    is_bare: bool = False  # "for", with no "all"

    @property
    def is_universal(self) -> bool:
        return self.sense == "all"


@dataclass(frozen=True)
class Relation:
    formula: Formula
    quantifiers: tuple[Quantifier, ...] = ()  # the outermost first
    is_a_draw: bool = False  # i_k = m then says that i_k is uniform on 1, …, m


@dataclass(frozen=True)
class Trait:
    """Something said of one or more functions."""

    subject: Formula
    flags: tuple[str, ...] = ()
    parameter: str = ""
    value: Formula | None = None
    domain: Formula | None = None
    region: Formula | None = None  # the set over which the `value` minimises it
    family: Quantifier | None = None  # if the subject has an index, its range


@dataclass(frozen=True)
class Drawn:
    """A random variable, or a term of a sample with the range of its index."""

    name: Formula
    span: Formula | None = None
    is_whole: bool = False  # all terms are named at once, as in X_1, …, X_n
    is_bracketed: bool = False  # as in (X_i)


@dataclass(frozen=True)
class Randomness:
    """Something said of random variables, or of probability vectors."""

    subjects: tuple[Drawn, ...]
    flags: tuple[str, ...] = ()  # independent, identical, vector or simplex
    law: str = ""
    values: tuple[Formula, ...] = ()
    space: Formula | None = None
    independent_of: tuple[Drawn, ...] = ()


class Hidden(NamedTuple):
    """Constants that are said to exist."""

    names: Formula
    is_positive: bool
    is_absolute: bool


@dataclass
class Entry:
    relations: list[Relation] = field(default_factory=list)
    traits: list[Trait] = field(default_factory=list)
    dimensions: list[Formula] = field(default_factory=list)
    independent: list[Formula] = field(default_factory=list)  # the letters of random sequences
    randomness: list[Randomness] = field(default_factory=list)
    limits: list[Formula] = field(default_factory=list)  # as n → ∞
    constants: list[Hidden] = field(default_factory=list)
    says_surely: bool = False

    def formulas(self) -> Iterator[Formula]:
        for relation in self.relations:
            yield relation.formula
            yield from (part for each in relation.quantifiers for part in (each.span, *each.more))
        for trait in self.traits:
            yield from (part for part in (trait.subject, trait.value, trait.domain, trait.region) if part is not None)
            yield from [trait.family.span] if trait.family else []
        for said in self.randomness:
            named = (part for each in (*said.subjects, *said.independent_of) for part in (each.name, each.span))
            yield from (part for part in (*named, *said.values, said.space) if part is not None)
        yield from (*self.dimensions, *self.independent, *self.limits, *(each.names for each in self.constants))
