"""Loose expressions: the sides of a step in a proof, whose symbols nobody has declared.

Unlike a `Term`, one may hold opaque parts. So it has no value, and can be shown to hold but never to fail.

| op | arguments |
|---|---|
| `sym` | its indices. The name ends in a `_` or `^` for each place that has some, so `x` is not `x_` |
| `apply`, `grad` | a function and its arguments; a function and what ∇ has below it |
| `raw`, `tuple` | the letters of unread text; the items of a list. The name has all the rest |
| `sum`, `integral` | a variable, two ends and a body |
| `total`, `mean`, `min`, `max` | what stands below the sign, and a body |
| `norm` | a body, and what stands below the bars |
| `group` | in a normal form, a sum or product that is under a root or in a denominator |
| `least`, `greatest` | the items of min{…} and max{…} |
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from .terms import read_rational

SCALAR, VECTOR, ROW, MATRIX, SYMMETRIC = "scalar", "vector", "row", "matrix", "symmetric"
BINDERS = ("sum", "integral")
LINEAR = (*BINDERS, "total", "mean")  # in their last argument
EXTREMES = ("min", "max")
DIRECTION = "direction"  # A ⪯ B says that zᵀAz ≤ zᵀBz for every z, which has this name
_TURNED = {VECTOR: ROW, ROW: VECTOR}


class Expr:
    """Equal expressions are one object. `key` orders them, and is the same in every process."""

    __slots__ = ("__weakref__", "_free", "args", "key", "name", "op", "size", "sort")
    _known: ClassVar[WeakValueDictionary[tuple, Expr]] = WeakValueDictionary()

    op: str
    args: tuple[Expr, ...]
    name: str
    sort: str
    key: int
    size: int
    _free: frozenset[str] | None

    def __new__(cls, op: str, args: tuple[Expr, ...] = (), name: str = "", sort: str = "") -> Expr:
        """Only a symbol or an application is told its sort."""
        sort = sort if sort and op in ("sym", "apply") else _sort_of(op, args)
        found = cls._known.get(identity := (op, args, name, sort))
        if found is None:
            found = cls._known[identity] = super().__new__(cls)
            found.op, found.args, found.name, found.sort, found._free = op, args, name, sort, None
            found.key = hash((_digest(op, name, sort), *[arg.key for arg in args]))
            found.size = 1 + sum([arg.size for arg in args])
        return found

    def __repr__(self) -> str:
        inside = f"({', '.join(map(repr, self.args))})" * bool(self.args)
        return f"{self.name}{inside}" if self.op in ("num", "sym") else f"{self.op}{self.name}{inside}"

    @property
    def value(self) -> Fraction | None:
        return _number(self.name) if self.op == "num" else None

    @property
    def free(self) -> frozenset[str]:
        if self._free is None:
            names = [arg.free for arg in self.args]
            if self.op in BINDERS:
                names = [*names[1:-1], names[-1] - names[0]]
            self._free = frozenset([self.name] if self.op == "sym" else ()).union(*names)
        return self._free

    def __add__(self, other: Expr) -> Expr:
        return Expr("add", (self, other))

    def __sub__(self, other: Expr) -> Expr:
        return Expr("add", (self, -other))

    def __mul__(self, other: Expr) -> Expr:
        return Expr("mul", (self, other))

    def __pow__(self, other: Expr | int | Fraction) -> Expr:
        return Expr("pow", (self, other if isinstance(other, Expr) else number(other)))

    def __neg__(self) -> Expr:
        return self.args[0] if self.op == "neg" else Expr("neg", (self,))

    def with_args(self, args: tuple[Expr, ...]) -> Expr:
        return self if args == self.args else Expr(self.op, args, self.name, self.sort)

    def with_body(self, body: Expr) -> Expr:
        return self.with_args((*self.args[:-1], body))

    def walk(self) -> Iterator[Expr]:
        """Each distinct part once, the whole before its parts."""
        seen, waiting = {self}, [self]
        while waiting:
            yield (part := waiting.pop())
            fresh = [arg for arg in dict.fromkeys(reversed(part.args)) if arg not in seen]
            seen.update(fresh)
            waiting += fresh

    def substitute(self, values: Mapping[str, Expr]) -> Expr:
        """Replace symbols that have no index, renaming a variable that would capture one of theirs."""
        if self.free.isdisjoint(values):
            return self
        if self.op == "sym" and not self.args:
            return values[self.name]
        if self.op not in BINDERS:
            return self.with_args(tuple(arg.substitute(values) for arg in self.args))
        variable, *ends, body = self.args
        inner = {name: value for name, value in values.items() if name != variable.name and name in body.free}
        incoming = frozenset().union(*(value.free for value in inner.values()))
        renamed = unused(incoming | body.free) if variable.name in incoming else variable
        body = body.substitute(inner | {variable.name: renamed})
        return self.with_args((renamed, *(end.substitute(values) for end in ends), body))


@lru_cache(maxsize=8192)
def _digest(*texts: str) -> int:
    return zlib.crc32("\0".join(texts).encode(errors="replace"))


_number = lru_cache(maxsize=4096)(read_rational)


def turned(sort: str) -> str:
    return _TURNED.get(sort, sort)


def _sort_of(op: str, args: tuple[Expr, ...]) -> str:
    if op == "mul":
        arrays = [arg.sort for arg in args if arg.sort != SCALAR]
        if not arrays:
            return SCALAR
        # A row at the start leaves one row, and a column at the end one column.
        return ((MATRIX, VECTOR), (ROW, SCALAR))[arrays[0] == ROW][arrays[-1] == VECTOR]
    if op == "add":
        sort = next((arg.sort for arg in args if arg.sort != SCALAR), SCALAR)
    elif op == "transpose":
        sort = turned(args[0].sort)
    elif op in LINEAR:
        sort = args[-1].sort
    elif op in ("neg", "div", "pow", "exp", "log", "group", "hadamard"):
        sort = args[0].sort
    else:
        sort = MATRIX if op == "identity" else SCALAR
    return MATRIX if sort == SYMMETRIC else sort


def number(value: int | Fraction) -> Expr:
    return Expr("num", name=str(value))


def symbol(name: str, sort: str = SCALAR) -> Expr:
    return Expr("sym", name=name, sort=sort)


def unused(taken: frozenset[str]) -> Expr:
    return symbol(next(name for n in range(len(taken) + 1) if (name := f"%{n}") not in taken))


ZERO, ONE, HALF = number(0), number(1), number(Fraction(1, 2))
NOTHING, IDENTITY, HOLE = Expr("raw"), Expr("identity"), symbol("□")


def total(*terms: Expr) -> Expr:
    return Expr("add", terms) if len(terms) > 1 else terms[0] if terms else ZERO


def product(*factors: Expr) -> Expr:
    factors = tuple(factor for factor in factors if factor is not ONE)
    return Expr("mul", factors) if len(factors) > 1 else factors[0] if factors else ONE


def summands(expr: Expr) -> list[Expr]:
    if expr.op == "neg":
        return [-part for part in summands(expr.args[0])]
    return [part for arg in expr.args for part in summands(arg)] if expr.op == "add" else [expr]


def stem(name: str) -> str:
    """A symbol's name without the marks of its indices."""
    return name.rstrip("_^")


def to_tree(expr: Expr) -> list[Any]:
    return [expr.op, expr.name, expr.sort if expr.op in ("sym", "apply") else "", *map(to_tree, expr.args)]


def from_tree(tree: list[Any]) -> Expr:
    op, name, sort, *args = tree
    return Expr(op, tuple(map(from_tree, args)), name, sort)


@dataclass(frozen=True)
class Relation:
    """`low` is at most `high`, or below it, or equal to it. It holds for all values of `variables`."""

    low: Expr
    sense: str  # "le", "lt" or "eq"
    high: Expr
    variables: frozenset[str] = frozenset()

    @cached_property
    def gap(self) -> Expr:
        return self.high - self.low

    def at(self, values: Mapping[str, Expr]) -> Relation:
        return Relation(self.low.substitute(values), self.sense, self.high.substitute(values))
