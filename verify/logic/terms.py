"""Terms: inert trees, frozen exactly as they were written, and type-checked once, as they are built.

sympy rewrites as it builds (x/x is 1, 10**10**10 is computed), which changes a claim's domain and can hang.
So a claim is copied into these trees, and everything else reads the copy.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from fractions import Fraction
from functools import lru_cache
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from .records import OPERATORS, Operator, record
from .types import INTEGER, OPEN, REAL, TRUTH, ClaimError, IllTyped, Type, array

RELATIONS = ("le", "lt", "ge", "gt", "eq", "ne")
CONNECTIVES = ("and", "or")
QUANTIFIERS = ("every", "some", "forall")  # the first two over a range of indices, the last over a space
OVER_INDICES = ("sum", "product", "least", "greatest")
POLYNOMIAL = ("num", "sym", "add", "neg", "mul")  # these have a value wherever their arguments do
NEGATED = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne", "ne": "eq"}
MIRRORED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt", "eq": "eq", "ne": "ne"}
_NO_VALUE = Fraction(0)


class Term:
    """An operator on arguments. Equal terms are one object, so comparing and hashing cost nothing."""

    __slots__ = ("__weakref__", "args", "free", "is_scalar", "name", "op", "operator", "scope", "size", "type", "value")
    _known: ClassVar[WeakValueDictionary[tuple, Term]] = WeakValueDictionary()
    _recent: ClassVar[deque[Term]] = deque(maxlen=30_000)  # provers drop a term and build it again, many times

    op: str
    operator: Operator
    args: tuple[Term, ...]
    name: str
    value: Fraction
    type: Type
    scope: Mapping[str, Type]  # the type of each free name
    free: frozenset[str]
    size: int
    is_scalar: bool  # made of numbers alone: no vector, sequence or quantifier

    def __new__(
        cls,
        op: str,
        args: tuple[Term, ...] = (),
        name: str = "",
        value: Fraction = _NO_VALUE,
        declared: Type | None = None,
    ) -> Term:
        """`declared` is the type of the name in a `sym`, or of the sequence in an `at`."""
        key = (op, args, name, (0, 1) if value is _NO_VALUE else value.as_integer_ratio(), declared)
        term = cls._known.get(key)
        if term is None:
            if op not in OPERATORS:
                raise IllTyped(f"there is no operator {op!r}")
            term = super().__new__(cls)
            term.op, term.operator, term.args, term.name, term.value = op, OPERATORS[op], args, name, value
            term.type = _type(term, declared)
            term.scope = _scope(term, declared)
            term.free = frozenset(term.scope)
            term.size = 1 + sum(arg.size for arg in args)
            plain = term.operator.scalar and term.type in (REAL, INTEGER, TRUTH)
            term.is_scalar = plain and all(arg.is_scalar for arg in args)
            cls._known[key] = term
            cls._recent.append(term)
        return term

    def __reduce__(self) -> tuple:
        return Term, (self.op, self.args, self.name, self.value, self._declared)

    def __repr__(self) -> str:
        if self.op in ("num", "sym"):
            return self.name or str(self.value)
        return f"{self.op}{':' * bool(self.name)}{self.name}({', '.join(map(repr, self.args))})"

    @property
    def _declared(self) -> Type | None:
        return self.scope[self.name] if self.op in ("sym", "at") else None

    @property
    def shape(self) -> tuple[Term, ...]:
        return self.type.shape

    @property
    def is_integer(self) -> bool:
        return self.type == INTEGER

    @property
    def bound(self) -> Term:
        """The variable of a binder."""
        assert self.operator.binds is not None
        return sym(self.name, self.args[-1].scope.get(self.name) or self.operator.binds(self.args))

    def __add__(self, other: Term | int) -> Term:
        return add(self, as_term(other))

    def __sub__(self, other: Term | int) -> Term:
        return add(self, -as_term(other))

    def __mul__(self, other: Term | int) -> Term:
        return mul(self, as_term(other))

    def __truediv__(self, other: Term | int) -> Term:
        return self if as_term(other) is ONE else op("div", self, as_term(other))

    def __pow__(self, other: Term | int) -> Term:
        return self if as_term(other) is ONE else op("pow", self, as_term(other))

    def __neg__(self) -> Term:
        if self is ZERO:
            return self
        return self.args[0] if self.op == "neg" else op("neg", self)

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return self if args == self.args else Term(self.op, args, self.name, self.value, self._declared)

    def walk(self) -> Iterator[Term]:
        """Each distinct subterm once, arguments before the terms that use them."""
        return iter(_subterms(self))

    def rewrite(self, rule: Callable[[Term], Term]) -> Term:
        """Apply `rule` to every subterm, from the leaves up."""
        done: dict[Term, Term] = {}
        for term in self.walk():
            done[term] = rule(term.with_args(tuple(map(done.__getitem__, term.args))))
        return done[self]

    def replace(self, old: Term, new: Term) -> Term:
        """With `new` for each occurrence of `old`, but not under a binder that would capture a name of either."""
        if self is old:
            return new
        if self.size <= old.size:
            return self
        args = [arg.replace(old, new) for arg in self.args[:-1]]
        captures = self.operator.binds and self.name in old.free | new.free
        return self.with_args((*args, self.args[-1] if captures else self.args[-1].replace(old, new)))

    def substitute(self, values: Mapping[str, Term]) -> Term:
        """Replace free symbols, renaming a bound variable that would capture one of theirs."""
        values = {name: value for name, value in values.items() if name in self.free}
        if not values:
            return self
        if self.op == "sym":
            return values[self.name]
        if not self.operator.binds:
            return self.with_args(tuple(arg.substitute(values) for arg in self.args))
        *outer, body = self.args
        inner = {name: value for name, value in values.items() if name != self.name}
        incoming = frozenset().union(*(value.free for value in inner.values()))
        bound = fresh(self.name, incoming | body.free) if self.name in incoming else self.name
        body = body.substitute({**inner, self.name: sym(bound, self.bound.type)})
        return Term(self.op, (*(arg.substitute(values) for arg in outer), body), bound)

    def body_at(self, value: Term) -> Term:
        """What a binder ranges over, at one value of its variable."""
        return self.args[-1].substitute({self.name: value})


@lru_cache(maxsize=4096)
def _subterms(root: Term) -> tuple[Term, ...]:
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        for arg in term.args:
            if arg not in found:
                visit(arg)
        found[term] = None

    visit(root)
    return tuple(found)


def _type(term: Term, declared: Type | None) -> Type:
    operator, args = term.operator, term.args
    named = operator.binds is not None or term.op in ("sym", "at", "call")
    if bool(term.name) != named or (declared is not None) != (term.op in ("sym", "at")) or term.value < 0:
        raise IllTyped(f"{term!r} is not a term")
    if operator.arity not in (0, len(args)):
        raise IllTyped(f"{term.op} takes {operator.arity} argument{'s' * (operator.arity > 1)}")
    if declared == OPEN or any(arg.type is OPEN for arg in args):
        return OPEN
    result = operator.signature(args, term.name)
    if declared is not None:
        if (declared.kind in ("sequence", "family")) != (term.op == "at"):
            raise IllTyped(f"{term.name} is {'not ' * (term.op == 'at')}a sequence")
        if declared.kind == "family":
            return Type("function", declared.shape)
        return array(*declared.shape) if term.op == "at" else declared
    if operator.binds and args[-1].scope.get(term.name) not in (None, operator.binds(args)):
        raise IllTyped(f"{term.name} must be {operator.binds(args)} here")
    return INTEGER if term.op == "num" and term.value.denominator == 1 else result


def _scope(term: Term, declared: Type | None) -> Mapping[str, Type]:
    scopes = [arg.scope for arg in term.args]
    if declared is not None:
        scopes.append({term.name: declared})
    elif term.operator.binds:
        scopes[-1] = {name: kind for name, kind in scopes[-1].items() if name != term.name}
    joint: Mapping[str, Type] = {}
    for scope in scopes:
        if not joint:
            joint = scope
        elif not scope.items() <= joint.items():
            for name in scope.keys() & joint.keys():
                if scope[name] != joint[name]:
                    raise IllTyped(f"two different things are both called {name}")
            joint = {**joint, **scope}
    return joint


def _leaf(result: Type) -> Callable[[tuple[Term, ...], str], Type]:
    def signature(args: tuple[Term, ...], _: str) -> Type:
        if args:
            raise IllTyped("a name or a constant takes no argument")
        return result

    return signature


def _connective(args: tuple[Term, ...], _: str) -> Type:
    for position, arg in enumerate(args):
        if arg.type.kind != "truth":
            raise IllTyped("expected a relation, such as a <= b", position)
    if len({arg.shape for arg in args} - {()}) > 1:
        raise IllTyped("the sizes differ")
    return max((arg.type for arg in args), key=lambda kind: len(kind.shape), default=TRUTH)


# The constants below are made of these. The other records are in `operators` and `functions`.
record(Operator("num", _leaf(REAL), scalar=True))
record(Operator("sym", _leaf(REAL), scalar=True))
record(Operator("e", _leaf(REAL), scalar=True, latex="e"))
record(Operator("pi", _leaf(REAL), scalar=True, latex=r"\pi"))
record(Operator("infinity", _leaf(Type("infinity")), latex=r"\infty"))  # only the end of a range
record(Operator("minus_infinity", _leaf(Type("infinity")), latex=r"-\infty"))
record(Operator("and", _connective, scalar=True, sympy="And"))
record(Operator("or", _connective, scalar=True, sympy="Or"))


@lru_cache(maxsize=32_768)
def op(operation: str, *args: Term | int) -> Term:
    return Term(operation, tuple(map(as_term, args)))


def sym(name: str, declared: Type = REAL) -> Term:
    return Term("sym", name=name, declared=declared)


def at(sequence: str, index: Term, declared: Type) -> Term:
    """A term of a sequence."""
    return Term("at", (index,), sequence, declared=declared)


def call(member: Term, method: str, *args: Term) -> Term:
    return Term("call", (member, *args), method)


def num(value: int | Fraction) -> Term:
    """A rational, spelt as people do: a literal is never negative, and only a decimal is fractional."""
    return _literal(*(value if type(value) is int else Fraction(value)).as_integer_ratio())


@lru_cache(maxsize=4096)
def _literal(numerator: int, denominator: int) -> Term:
    if numerator < 0:
        return op("neg", _literal(-numerator, denominator))
    if denominator == 1:
        return Term("num", value=Fraction(int(numerator)))
    return op("div", _literal(numerator, 1), _literal(denominator, 1))


def as_term(value: Term | int) -> Term:
    return value if isinstance(value, Term) else num(value)


ZERO, ONE, TWO = num(0), num(1), num(2)
E, PI, TRUE, INFINITY, MINUS_INFINITY = op("e"), op("pi"), op("and"), op("infinity"), op("minus_infinity")


def _flat(operation: str, terms: tuple[Term, ...], neutral: Term) -> Term:
    args = [part for term in terms for part in (term.args if term.op == operation else (term,))]
    args = [arg for arg in args if arg is not neutral]
    return Term(operation, tuple(args)) if len(args) > 1 else args[0] if args else neutral


def add(*terms: Term) -> Term:
    return _flat("add", terms, ZERO)


def mul(*terms: Term) -> Term:
    return _flat("mul", terms, ONE)


def all_of(*terms: Term) -> Term:
    return _flat("and", terms, TRUE)


def le(a: Term | int, b: Term | int) -> Term:
    return op("le", a, b)


def lt(a: Term | int, b: Term | int) -> Term:
    return op("lt", a, b)


def ge(a: Term | int, b: Term | int) -> Term:
    return op("ge", a, b)


def gt(a: Term | int, b: Term | int) -> Term:
    return op("gt", a, b)


def eq(a: Term | int, b: Term | int) -> Term:
    return op("eq", a, b)


def ne(a: Term | int, b: Term | int) -> Term:
    return op("ne", a, b)


def conjuncts(term: Term) -> tuple[Term, ...]:
    return tuple(part for arg in term.args for part in conjuncts(arg)) if term.op == "and" else (term,)


def negation(condition: Term) -> Term:
    args = condition.args
    if condition.op in NEGATED:
        return op(NEGATED[condition.op], *args)
    if condition.op in CONNECTIVES:
        return op("or" if condition.op == "and" else "and", *map(negation, args))
    if condition.op in ("every", "some") and args[1] is not INFINITY and args[2].op != "implies":
        return Term("some" if condition.op == "every" else "every", (*args[:2], negation(args[2])), condition.name)
    raise ClaimError("only a relation, or a quantifier over finitely many indices, can be negated")


@lru_cache(maxsize=4096)
def in_other_words(term: Term) -> Term | None:
    """A function in terms of more basic ones, if its record has that."""
    return term.operator.means(*term.args) if term.operator.means else None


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


def fresh(stem: str, taken: AbstractSet[str]) -> str:
    while stem in taken:
        stem += "prime"
    return stem


def to_tree(term: Term) -> Any:
    """The term as JSON: `[op, name or value, *arguments]`. Types are left out, as they follow from the names."""
    return [term.op, str(term.value) if term.op == "num" else term.name, *map(to_tree, term.args)]


def from_tree(tree: Any) -> Term:
    """A draft, for `typing` to give types to."""
    operation, label, *args = tree
    if operation == "num":
        return Term("num", value=read_rational(label))
    if not isinstance(operation, str) or not isinstance(label, str):
        raise ClaimError(f"{tree!r} is not a term")
    return Term(operation, tuple(map(from_tree, args)), label, declared=OPEN if operation in ("sym", "at") else None)


def read_rational(text: str) -> Fraction:
    """Digits or p/q. `Fraction` alone would also expand 1e999999999."""
    numerator, _, denominator = text.partition("/")
    return Fraction(int(numerator), int(denominator or 1))
