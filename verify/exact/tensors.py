"""A normal form in index notation: polynomials in atoms, of which a sum over indices is one.

Sums are linear, and may be taken in any order, so ⟨Xu, v⟩ and ⟨u, Xᵀv⟩ come out alike. Every range of a sum has at
least one index. Wherever an expression has a value, its form has the same one. Two forms that differ prove nothing.
"""

from __future__ import annotations

import hashlib
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from .algebra import Rejected, require

MOST_MONOMIALS, MOST_ORDERS = 3000, 200
_serials = itertools.count()


def _digest(*parts: object) -> bytes:
    """It only puts forms in an order, which must be the same in every process."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=12).digest()


class Atom:
    """Some function of its arguments, which `kind` and `label` name. Equal atoms are one object."""

    _known: ClassVar[WeakValueDictionary[tuple, Atom]] = WeakValueDictionary()
    kind: str
    label: Any
    args: tuple[Form, ...]
    bound: tuple[Atom, ...]  # indices, in the last argument. Each argument before that is the range of one.
    free: frozenset[Atom]  # indices
    height: int  # how deeply binders are nested in it
    key: bytes

    def __new__(cls, kind: str, label: Any = "", args: tuple[Form, ...] = (), bound: tuple[Atom, ...] = ()) -> Atom:
        if (atom := cls._known.get((kind, label, args, bound))) is None:
            atom = cls._known[kind, label, args, bound] = super().__new__(cls)
            atom.kind, atom.label, atom.args, atom.bound = kind, label, args, bound
            atom.free = frozenset([atom] if kind == "index" else ()).union(*(arg.free for arg in args)) - set(bound)
            atom.height = max((arg.height for arg in args), default=0) + bool(bound)
            atom.key = _digest(kind, label, *(arg.key for arg in args))
        return atom


Monomial = tuple[tuple[Atom, int], ...]  # a power may be negative


class Form:
    def __init__(self, terms: Mapping[Monomial, Fraction]) -> None:
        require(len(terms) <= MOST_MONOMIALS, "the algebra is too large")
        kept = [item for item in terms.items() if item[1]]
        if len(kept) > 1:
            kept.sort(key=lambda item: [(atom.key, power) for atom, power in item[0]])
        self.terms = tuple(kept)
        self._hash: int | None = None

    @cached_property
    def free(self) -> frozenset[Atom]:
        return frozenset[Atom]().union(*(atom.free for monomial, _ in self.terms for atom, _ in monomial))

    @cached_property
    def height(self) -> int:
        return max((atom.height for monomial, _ in self.terms for atom, _ in monomial), default=0)

    @cached_property
    def key(self) -> bytes:
        return _digest(*(([(atom.key, power) for atom, power in m], c) for m, c in self.terms))

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(tuple(monomial for monomial, _ in self.terms))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self.terms == getattr(other, "terms", None)

    def __add__(self, other: Form) -> Form:
        return total((self, other))

    def __sub__(self, other: Form) -> Form:
        return self + other.times(-1)

    def times(self, scale: Fraction | int) -> Form:
        return self if scale == 1 else Form({monomial: scale * c for monomial, c in self.terms})

    def __mul__(self, other: Form) -> Form:
        require(len(self.terms) * len(other.terms) <= 10 * MOST_MONOMIALS, "the algebra is too large")
        return total(_product(m + n).times(a * b) for m, a in self.terms for n, b in other.terms)

    def __pow__(self, power: int) -> Form:
        if power >= 0:
            return product([self] * power)
        require(self.terms, "a denominator is zero")
        monomial, lead = self.terms[-1]
        if len(self.terms) > 1:
            monomial = ((Atom("bracket", args=(self.times(1 / lead),)), 1),)
        return _product(tuple((atom, own * power) for atom, own in monomial)).times(lead**power)

    @property
    def value(self) -> Fraction | None:
        return None if any(monomial for monomial, _ in self.terms) else sum((c for _, c in self.terms), Fraction(0))

    @property
    def atom(self) -> Atom | None:
        """The atom that it is, if it is no more than one."""
        match self.terms:
            case [([(atom, 1)], 1)]:
                return atom
        return None


def number(value: Fraction | int) -> Form:
    return Form({(): Fraction(value)})


@lru_cache(maxsize=1 << 12)
def of_atom(atom: Atom) -> Form:
    return Form({((atom, 1),): Fraction(1)})


def total(forms: Iterable[Form]) -> Form:
    if len(forms := list(forms)) == 1:
        return forms[0]
    found: dict[Monomial, Fraction] = {}
    for form in forms:
        for monomial, coefficient in form.terms:
            found[monomial] = found[monomial] + coefficient if monomial in found else coefficient
    return Form(found)


def product(forms: Iterable[Form]) -> Form:
    return reduce(Form.__mul__, list(forms) or [number(1)])


@lru_cache(maxsize=1 << 14)
def _product(factors: Monomial) -> Form:
    """A bracket stays shut only in a denominator, and a square root only to the power 1 or −1."""
    powers: dict[Atom, int] = {}
    for atom, power in factors:
        powers[atom] = powers.get(atom, 0) + power
    opened = []
    for atom, power in powers.items():
        whole = {"bracket": max(power, 0), "sqrt": int(power / 2)}.get(atom.kind, 0)
        if whole:
            opened.append(atom.args[0] ** whole)
            powers[atom] -= whole * (2 if atom.kind == "sqrt" else 1)
    monomial = tuple(sorted((item for item in powers.items() if item[1]), key=lambda item: item[0].key))
    return reduce(Form.__mul__, opened, Form({monomial: Fraction(1)}))


def applied(kind: str, *args: Form, label: Any = "") -> Form:
    """An atom. Kronecker's `delta` takes a size and two indices, and `symmetric` a matrix and two indices."""
    if kind == "bracket" or (kind == "sqrt" and args[0].value in (0, 1)):
        return args[0]
    if kind == "delta" and (gap := (args[1] - args[2]).value) is not None:
        return number(gap == 0)
    fixed = {"delta": 1, "symmetric": 1, "min": 0, "max": 0}.get(kind, len(args))
    args = (*args[:fixed], *sorted(args[fixed:], key=lambda arg: arg.key))
    return of_atom(Atom(kind, label, args))


# Binders.


def new_index() -> Atom:
    return Atom("index", next(_serials))


def span(low: Form, high: Form) -> Form:
    return applied("span", low, high)


def renamed(form: Form, values: Mapping[Atom, Form]) -> Form:
    """No value may hold a binder: a bound index is named after the height of what lies below it."""
    if form.free.isdisjoint(values):
        return form

    def factor(atom: Atom) -> Form:
        return _renamed(atom, frozenset((index, values[index]) for index in atom.free if index in values))

    return total(product(factor(atom) ** power for atom, power in m).times(c) for m, c in form.terms)


@lru_cache(maxsize=1 << 14)
def _renamed(atom: Atom, pairs: frozenset[tuple[Atom, Form]]) -> Form:
    values = dict(pairs)
    if not values or atom.kind == "index":
        return values.get(atom) or of_atom(atom)
    if not atom.bound:
        return applied(atom.kind, *(renamed(arg, values) for arg in atom.args), label=atom.label)
    ranges, body = _opened(atom)
    ranges, body = {index: renamed(each, values) for index, each in ranges.items()}, renamed(body, values)
    return summed(ranges, body) if atom.kind == "sum" else _function(*ranges.popitem(), body)


def _opened(atom: Atom) -> tuple[dict[Atom, Form], Form]:
    indices = [new_index() for _ in atom.bound]
    body = renamed(atom.args[-1], {old: of_atom(new) for old, new in zip(atom.bound, indices, strict=True)})
    return dict(zip(indices, atom.args[:-1], strict=True)), body


def _closed(ranges: Mapping[Atom, Form], body: Form) -> tuple[tuple[Atom, ...], Form]:
    height = max(form.height for form in (body, *ranges.values()))
    names = tuple(Atom("index", (height, position)) for position in range(len(ranges)))
    return names, renamed(body, {index: of_atom(name) for index, name in zip(ranges, names, strict=True)})


def function(domain: Form, body: Callable[[Form], Form]) -> Form:
    """A function as the argument of an atom, such as a vector given by its entries."""
    index = new_index()
    return _function(index, domain, body(of_atom(index)))


def _function(index: Atom, domain: Form, body: Form) -> Form:
    names, body = _closed({index: domain}, body)
    return of_atom(Atom("function", args=(domain, body), bound=names))


def summed(ranges: Mapping[Atom, Form], body: Form) -> Form:
    """A range is a `span` of integers, or a `law` whose weights add up to 1. None depends on these indices."""
    return total(_summed(ranges, monomial).times(coefficient) for monomial, coefficient in body.terms)


def _summed(ranges: Mapping[Atom, Form], monomial: Monomial) -> Form:
    for atom, power in monomial:
        if power < 0 or atom.free.isdisjoint(ranges):
            continue
        if atom.kind == "sum" and all(each.free.isdisjoint(ranges) for each in atom.args[:-1]):
            inner, body = _opened(atom)
            return summed({**ranges, **inner}, _product((*monomial, (atom, -1))) * body)
        for this, other in itertools.permutations(atom.args[1:]) if atom.kind == "delta" else ():
            # Both are indices of an axis of this size, so the other is met exactly once.
            index = this.atom
            is_whole = index is not None and ranges.get(index) == span(number(1), atom.args[0])
            if index and is_whole and index not in other.free and not other.height:
                rest = {each: extent for each, extent in ranges.items() if each is not index}
                return summed(rest, renamed(_product(monomial), {index: other}))
    outside = _product(tuple(factor for factor in monomial if factor[0].free.isdisjoint(ranges)))
    return product([outside, *(_one_sum(group, monomial) for group in _linked(ranges, monomial))])


def _linked(ranges: Mapping[Atom, Form], monomial: Monomial) -> Iterator[dict[Atom, Form]]:
    """Indices that share no factor are summed apart."""
    groups = [{index} for index in ranges]
    for atom, _ in monomial:
        if joined := set[Atom]().union(*(group for group in groups if group & atom.free)):
            groups = [joined, *(group for group in groups if not group & joined)]
    return ({index: ranges[index] for index in ranges if index in group} for group in groups)


def _one_sum(ranges: dict[Atom, Form], monomial: Monomial) -> Form:
    factors = tuple(factor for factor in monomial if not factor[0].free.isdisjoint(ranges))
    if not factors:
        (extent,) = (each.atom for each in ranges.values())
        assert extent is not None
        return extent.args[1] - extent.args[0] + number(1) if extent.kind == "span" else number(1)
    spellings = []
    for order in _orders(ranges, factors):
        names, body = _closed({index: ranges[index] for index in order}, _product(factors))
        ((inside, scale),) = body.terms
        spellings.append(
            (Atom("sum", args=(*(ranges[index] for index in order), _product(inside)), bound=names), scale)
        )
    atom, scale = min(spellings, key=lambda spelling: (spelling[0].key, spelling[1]))
    return of_atom(atom).times(scale)


def _orders(ranges: Mapping[Atom, Form], factors: Monomial) -> Iterator[list[Atom]]:
    """The orders of the indices that are left to try, once each is told from the others by where it stands."""

    def places(index: Atom) -> tuple[bytes, list[tuple[bytes, int]]]:
        marks = {other: of_atom(Atom("index", "this" if other is index else "other")) for other in ranges}
        try:
            found = [(renamed(of_atom(atom), marks), power) for atom, power in factors if index in atom.free]
        except Rejected:  # 1/(xᵢ − xⱼ), with both indices marked alike
            found = []
        return ranges[index].key, sorted((_unscaled(form).key, power) for form, power in found)

    known = {index: places(index) for index in ranges} if len(ranges) > 1 else dict.fromkeys(ranges, (b"", []))
    alike = [list(group) for _, group in itertools.groupby(sorted(ranges, key=known.__getitem__), known.get)]
    require(math.prod(math.factorial(len(group)) for group in alike) <= MOST_ORDERS, "a sum has too many indices")
    for choice in itertools.product(*map(itertools.permutations, alike)):
        yield [index for group in choice for index in group]


def _unscaled(form: Form) -> Form:
    return form.times(1 / form.terms[0][1]) if form.terms else form


# Signs.

UNKNOWN, NOT_NEGATIVE, POSITIVE = range(3)


def sign(form: Form) -> int:
    """What its shape alone says of its sign."""
    each = [min([POSITIVE * (c > 0), *(_sign_of_power(*factor) for factor in m)]) for m, c in form.terms]
    return max(each, default=NOT_NEGATIVE) if all(each) else UNKNOWN


def _sign_of_power(atom: Atom, power: int) -> int:
    own = UNKNOWN
    if atom.kind in ("sum", "bracket", "sqrt"):
        own = sign(atom.args[-1])
    elif atom.kind in ("max", "exp"):
        own = POSITIVE if atom.kind == "exp" else max(map(sign, atom.args))
    if power % 2 == 0 or atom.kind in ("sqrt", "abs", "delta"):
        own = max(own, NOT_NEGATIVE)
    return POSITIVE if own and power < 0 else own
