"""The points at which a proof has looked at a function, a map or a set."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...exact.gram import Linear
from ...logic.classes import Variable, least_curvatures
from ...logic.terms import ONE, Term, at, call, fresh, sym
from ...logic.types import INTEGER, Type, array


@dataclass(frozen=True)
class Symbol:
    """A vector or a number of which only the facts say anything."""

    term: Term  # its value; if it is hidden, the term for whose sake it exists
    is_vector: bool
    hidden: str = ""  # what it is, if the claim's language has no term for it


@dataclass
class Sample:
    term: Term
    point: Linear
    slope: Linear | None  # a gradient, a subgradient, an image or a normal
    value: Linear  # 0 for a map, and on a set


@dataclass
class Graph:
    """Each sample's point lies where the member is finite. `count` is set for the average of f_1, …, f_count."""

    member: Term
    variable: Variable
    count: Term | None = None
    samples: list[Sample] = field(default_factory=list)
    anchor: Sample | None = None  # a fixed one. New symbols are differences from it, which keeps a model small.

    @property
    def is_function(self) -> bool:
        return self.variable.kind in ("function", "family")

    @property
    def has_one_slope(self) -> bool:
        return self.variable.kind != "set" and not {"nonsmooth", "multivalued"} & set(self.variable.flags)

    @property
    def is_partial(self) -> bool:
        """Whether there may be points at which it has no value."""
        return self.variable.kind == "set" or bool({"extended", "multivalued"} & set(self.variable.flags))

    @property
    def has_slopes(self) -> bool:
        """Whether the rules of its class speak of slopes. Otherwise 0 need not be one at a minimiser."""
        return not self.is_function or self.has_one_slope or bool(least_curvatures(self.variable))

    @property
    def shown(self) -> Term:
        return self.member if self.count is None else self.value_term(sym("u", array(*self.member.shape)))

    def at(self, point: Linear) -> Sample | None:
        return next((sample for sample in self.samples if sample.point == point), None)

    def value_term(self, point: Term) -> Term:
        return self._asked("value", point)

    def slope_term(self, point: Term) -> Term:
        return self._asked("grad" if self.is_function else "apply", point)

    def _asked(self, method: str, point: Term) -> Term:
        if self.count is None:
            return call(self.member, method, point)
        index = sym(fresh("i", point.free | self.count.free), INTEGER)
        member = at(self.member.name, index, Type("family", self.member.shape))
        return Term("sum", (ONE, self.count, call(member, method, point)), index.name) / self.count
