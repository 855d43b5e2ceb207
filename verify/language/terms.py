"""Terms: the tree of a sympy expression, frozen exactly as it was written.

sympy rewrites as it builds (x/x is 1, 10**10**10 is computed), which changes a claim's domain and
can hang. So a claim is copied once into this inert tree, and everything else reads the copy.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, ClassVar
from weakref import WeakValueDictionary

RELATIONS = ("le", "lt", "ge", "gt", "eq", "ne")
CONNECTIVES = ("and", "or")
# A binder names a variable in `name`, which is bound in its last argument only.
BINDERS = ("sum", "product", "least", "greatest", "ode", "integral", "root", "slope", "expectation")
NEGATED = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne", "ne": "eq"}
MIRRORED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt", "eq": "eq", "ne": "ne"}


class ClaimError(ValueError):
    """A claim that cannot be understood. The message says what to write."""


class Term:
    """An operation on arguments. Equal terms are one object, so comparing and hashing cost nothing."""

    __slots__ = ("__weakref__", "args", "free", "name", "op", "size", "value")
    _known: ClassVar[WeakValueDictionary[tuple, Term]] = WeakValueDictionary()

    op: str
    args: tuple[Term, ...]
    name: str
    value: Fraction
    free: frozenset[str]
    size: int

    def __new__(cls, op: str, args: tuple[Term, ...] = (), name: str = "", value: Fraction = Fraction(0)) -> Term:
        key = (op, args, name, value.numerator, value.denominator)
        term = cls._known.get(key)
        if term is None:
            term = super().__new__(cls)
            term.op, term.args, term.name, term.value = op, args, name, value
            names = [arg.free for arg in args]
            if op in BINDERS:
                names[-1] -= {name}
            elif op in ("sym", "at"):
                names.append(frozenset([name]))
            term.free = frozenset().union(*names)
            term.size = 1 + sum(arg.size for arg in args)
            cls._known[key] = term
        return term

    def __reduce__(self) -> tuple:
        return Term, (self.op, self.args, self.name, self.value)

    def __repr__(self) -> str:
        if self.op in ("num", "sym"):
            return self.name or str(self.value)
        return f"{self.op}{':' * bool(self.name)}{self.name}({', '.join(map(repr, self.args))})"

    def __add__(self, other: Term | int) -> Term:
        return add(self, _term(other))

    def __sub__(self, other: Term | int) -> Term:
        return add(self, -_term(other))

    def __mul__(self, other: Term | int) -> Term:
        return mul(self, _term(other))

    def __truediv__(self, other: Term | int) -> Term:
        return self if _term(other) is ONE else op("div", self, _term(other))

    def __pow__(self, other: Term | int) -> Term:
        return self if _term(other) is ONE else op("pow", self, _term(other))

    def __neg__(self) -> Term:
        if self is ZERO:
            return self
        return self.args[0] if self.op == "neg" else op("neg", self)

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return Term(self.op, args, self.name, self.value)

    def walk(self) -> Iterator[Term]:
        """Each distinct subterm once, arguments before the terms that use them."""
        seen: set[Term] = set()

        def visit(term: Term) -> Iterator[Term]:
            seen.add(term)
            for arg in term.args:
                if arg not in seen:
                    yield from visit(arg)
            yield term

        return visit(self)

    def rewrite(self, rule: Callable[[Term], Term]) -> Term:
        """Apply `rule` to every subterm, from the leaves up."""
        done: dict[Term, Term] = {}
        for term in self.walk():
            done[term] = rule(term.with_args(tuple(done[arg] for arg in term.args)))
        return done[self]

    def replace(self, old: Term, new: Term) -> Term:
        """With `new` in place of every occurrence of `old`."""
        return self.rewrite(lambda part: new if part is old else part)

    def substitute(self, values: Mapping[str, Term]) -> Term:
        """Replace free symbols, renaming a bound variable that would capture one of theirs."""
        values = {name: value for name, value in values.items() if name in self.free}
        if not values:
            return self
        if self.op == "sym":
            return values[self.name]
        if self.op not in BINDERS:
            return self.with_args(tuple(arg.substitute(values) for arg in self.args))
        *outer, body = self.args
        inner = {name: value for name, value in values.items() if name != self.name}
        incoming = frozenset().union(*(value.free for value in inner.values()))
        bound = fresh(self.name, incoming | body.free) if self.name in incoming else self.name
        body = body.substitute({**inner, self.name: sym(bound)})
        return Term(self.op, (*(arg.substitute(values) for arg in outer), body), bound)


def op(operation: str, *args: Term) -> Term:
    return Term(operation, args)


def sym(name: str) -> Term:
    return Term("sym", name=name)


def num(value: int | Fraction) -> Term:
    """A rational, spelt as people do: a literal is never negative, and only a decimal is fractional."""
    value = Fraction(value)
    if value < 0:
        return op("neg", num(-value))
    if value.denominator == 1:
        return Term("num", value=value)
    return op("div", num(value.numerator), num(value.denominator))


ZERO, ONE, TWO = num(0), num(1), num(2)
E, PI, TRUE = op("e"), op("pi"), op("and")


def _term(value: Term | int) -> Term:
    return value if isinstance(value, Term) else num(value)


def _flat(operation: str, terms: tuple[Term, ...], neutral: Term) -> Term:
    args = [part for term in terms for part in (term.args if term.op == operation else (term,))]
    args = [arg for arg in args if arg is not neutral]
    return op(operation, *args) if len(args) > 1 else args[0] if args else neutral


def add(*terms: Term) -> Term:
    return _flat("add", terms, ZERO)


def mul(*terms: Term) -> Term:
    return _flat("mul", terms, ONE)


def all_of(*terms: Term) -> Term:
    return _flat("and", terms, TRUE)


def conjuncts(term: Term) -> tuple[Term, ...]:
    return tuple(part for arg in term.args for part in conjuncts(arg)) if term.op == "and" else (term,)


def negation(condition: Term) -> Term:
    if condition.op in NEGATED:
        return op(NEGATED[condition.op], *condition.args)
    return op("or" if condition.op == "and" else "and", *map(negation, condition.args))


def upward(relation: Term) -> Term:
    """The same relation with its smaller side first."""
    if relation.op in ("ge", "gt"):
        return op(MIRRORED[relation.op], *reversed(relation.args))
    return relation


def rational(term: Term) -> Fraction | None:
    """The value of a literal such as 3, -1/2 or 0.25."""
    if term.op == "num":
        return term.value
    if term.op not in ("neg", "div"):
        return None
    values = [value for arg in term.args if (value := rational(arg)) is not None]
    if len(values) < len(term.args):
        return None
    if term.op == "neg":
        return -values[0]
    return values[0] / values[1] if values[1] else None


def fresh(stem: str, taken: frozenset[str] | set[str]) -> str:
    while stem in taken:
        stem += "prime"
    return stem


def to_tree(term: Term) -> Any:
    """The term as JSON: `[op, name or value, *arguments]`."""
    return [term.op, str(term.value) if term.op == "num" else term.name, *map(to_tree, term.args)]


def from_tree(tree: Any) -> Term:
    operation, label, *args = tree
    if operation == "num":
        return Term("num", value=read_rational(label))
    if not isinstance(operation, str) or not isinstance(label, str):
        raise ClaimError(f"{tree!r} is not a term")
    return Term(operation, tuple(map(from_tree, args)), label)


def read_rational(text: str) -> Fraction:
    """Digits or p/q. `Fraction` alone would also expand 1e999999999."""
    numerator, _, denominator = text.partition("/")
    return Fraction(int(numerator), int(denominator or 1))
