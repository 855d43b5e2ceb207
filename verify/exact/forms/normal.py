"""The normal form of a loose expression. It has the same value wherever the expression has one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial, reduce

from flint import fmpq

from ...logic.loose import EXTREMES, LINEAR, SCALAR, Expr, stem
from ..algebra import require
from . import arrays, events, operators, powers
from . import polynomials as poly
from .polynomials import Monomial, Polynomial, Powers, Word
from .signs import INDICATOR, PROBABILITY, Signs

_DEEPEST_REWRITING = 12


@dataclass(frozen=True)
class Setting:
    """What a normal form may take for granted."""

    signs: tuple[tuple[Expr, bool], ...] = ()  # what is not negative, and whether it is positive
    fixed: frozenset[str] = frozenset()  # the names that are not random
    equal: tuple[tuple[Expr, Expr], ...] = ()  # each first is replaced by its second
    telescopes: bool = False  # whether sums are shifted to a common range
    known: frozenset[Expr] = frozenset()  # further symbols that are not random


@dataclass
class Forms:
    setting: Setting = field(default_factory=Setting)
    charge: Callable[[int], None] = lambda _: None  # is told of the work
    plainer: Forms | None = None  # with the first few of the replacements. It does what the others do not touch.

    def __post_init__(self) -> None:
        self._known: dict[Expr, Polynomial] = {}
        self._products: dict[tuple[Monomial, Monomial], Polynomial] = {}
        self._replacing: Mapping[Expr, Expr] = {}
        self._rewriting = 0
        own = self.setting.equal[len(self.plainer.setting.equal) :] if self.plainer else ()
        self._touched = {name for old, _ in own for name in ([old.name] if old.op == "sym" else old.args[0].free)}
        self.averaged: dict[tuple, Polynomial] = {}  # what a sum or a mean made of a monomial
        self.known = frozenset[Expr]()
        self.known = frozenset(map(self._with_normal_args, self.setting.known))
        self.signs: Signs = self.plainer.signs if self.plainer else Signs(self)
        self.signs.learn(() if self.plainer else self.setting.signs)
        self._replacing = {self._sole_atom(old): new for old, new in self.setting.equal}
        self._known, self._products, self.averaged = {}, {}, {}

    def _sole_atom(self, expr: Expr) -> Expr:
        require(expr.op in ("sym", "apply"), "only a symbol or the value of a function is replaced")
        return self._with_normal_args(expr)

    def __call__(self, expr: Expr) -> Polynomial:
        found = self._known.get(expr)
        if found is None:
            if self.plainer is not None and self._touched.isdisjoint(expr.free):
                return self.plainer(expr)
            self.charge(6 if expr.op in LINEAR else 3)
            found = self._known[expr] = self._convert(expr)
        return found

    def normal(self, expr: Expr) -> Expr:
        return poly.expression(self(expr))

    def _convert(self, expr: Expr) -> Polynomial:
        op, args = expr.op, expr.args
        if op in LINEAR:
            require(args[0] not in self._replacing, "a definition is of a bound variable")
            return operators.linear(self, expr)
        if op in EXTREMES:
            self._refuse_capture(expr)
            return operators.extreme(self, expr)
        match op:
            case "num":
                return poly.constant(expr.value or 0)
            case "group":
                return self(args[0])
            case "identity":
                return poly.constant(1)
            case "add":
                return poly.combined((1, self(arg)) for arg in args)
            case "neg":
                return poly.scaled(self(args[0]), -1)
            case "mul" | "div" | "pow":
                return powers.product_of(self, expr)
            case "transpose":
                return arrays.transpose(self(args[0]))
            case "dot":
                return arrays.inner(self, self(args[0]), self(args[1]))
            case "hadamard":
                return reduce(partial(arrays.entrywise, self), map(self, args))
            case "apply" if args[0].name in (PROBABILITY, INDICATOR) and (event := events.canonical(self, args[-1])):
                return self.atom(expr.with_body(event))
            case "trace":
                return arrays.trace(self, args[0])
            case "norm":
                return arrays.norm(self, expr)
            case "abs":
                return powers.absolute(self, self(args[0]))
            case "exp" if expr.sort == SCALAR:
                return powers.exponential(self, self(args[0]))
            case "log" if expr.sort == SCALAR:
                return powers.logarithm(self, self(args[0]))
            case "least" | "greatest":
                return self.atom(expr.with_args(tuple(sorted(map(self.normal, args), key=lambda arg: arg.key))))
            case "raw":
                return self.atom(expr)
        return self._replaced(self._with_normal_args(expr))

    def _with_normal_args(self, expr: Expr) -> Expr:
        """The function of an application is a name, and is not replaced as a value of that name would be."""
        if expr.op in ("apply", "grad") and expr.args[0].op != "raw":
            return expr.with_args((self._with_normal_args(expr.args[0]), *map(self.normal, expr.args[1:])))
        return expr if expr.op == "raw" or expr.name == "unread" else expr.with_args(tuple(map(self.normal, expr.args)))

    def _replaced(self, atom: Expr) -> Polynomial:
        if atom not in self._replacing:
            return self.atom(atom)
        require(self._rewriting < _DEEPEST_REWRITING, "the definitions go round in a circle")
        self._rewriting += 1
        try:
            return self(self._replacing[atom])
        finally:
            self._rewriting -= 1

    def _refuse_capture(self, extreme: Expr) -> None:
        """The x of min_x is not the x that a definition speaks of."""
        variables = {letter.name for letter in extreme.args[0].args[:1]}
        defined = {stem(old.name) for old in self._replacing if old.op == "sym" and not old.args}
        require(variables.isdisjoint(defined), "a definition is of a bound variable")

    def atom(self, atom: Expr, exponent: poly.Exponent = 1) -> Polynomial:
        exponent = poly.whole(exponent)
        if atom.sort != SCALAR:
            return poly.of_monomial(((), ((atom, False, exponent),)))
        return self.of_powers(((atom, exponent),))

    def of_powers(self, factors: Powers, word: Word = ()) -> Polynomial:
        """With each power multiplied out that algebra can open."""
        for position, (atom, exponent) in enumerate(factors):
            opened = None if atom.op in ("sym", "apply") else self._opened(atom, exponent)
            if opened is not None:
                value, left = opened
                rest = poly.merged(factors[:position] + factors[position + 1 :], ((atom, left),) if left else ())
                return self.times(value, self.of_powers(rest, word))
        return poly.of_monomial((factors, word))

    def _opened(self, atom: Expr, exponent: poly.Exponent) -> tuple[Polynomial, poly.Exponent] | None:
        """A factor of this power, and the exponent that is left."""
        if atom.op == "num" and not 0 < exponent < 1:
            return poly.constant(Fraction(atom.name) ** (exponent // 1)), poly.whole(exponent % 1)
        if atom.op == "group" and exponent >= 1:
            return self(atom.args[0]), poly.whole(exponent - 1)
        if atom.op == "abs" and exponent >= 2:
            return self.times(self(atom.args[0]), self(atom.args[0])), poly.whole(exponent - 2)
        if atom.op == "norm" and exponent >= 2 and arrays.opens(atom):
            return arrays.inner(self, self(atom.args[0]), self(atom.args[0])), poly.whole(exponent - 2)
        return None

    def times(self, first: Polynomial, second: Polynomial) -> Polynomial:
        self.charge(len(first) * len(second))
        if len(first) == len(second) == 1:
            ((m, a),), ((n, b),) = first.items(), second.items()
            return poly.scaled(self.product(m, n), a * b)
        require(len(first) * len(second) <= 4 * poly.MOST_TERMS, "it has too many terms once multiplied out")
        return poly.combined((a * b, self.product(m, n)) for m, a in first.items() for n, b in second.items())

    def times_all(self, factors: Iterable[Polynomial]) -> Polynomial:
        found = None
        for factor in factors:
            found = factor if found is None else self.times(found, factor)
        return poly.constant(1) if found is None else found

    def product(self, first: Monomial, second: Monomial) -> Polynomial:
        if first == poly.UNIT or second == poly.UNIT:
            return self.of_powers(*(second if first == poly.UNIT else first))
        found = self._products.get((first, second))
        if found is None:
            self.charge(1)
            factors = poly.merged(first[0], second[0])
            if first[1] and second[1]:
                found = self.times(self.of_powers(factors), arrays.joined(self, first[1], second[1]))
            else:
                found = self.of_powers(factors, first[1] or second[1])
            self._products[first, second] = found
        return found

    def denominator(self, monomials: Iterable[Monomial]) -> Powers:
        """Of these terms, as far as it does not cancel by itself: 1 − γ does not, against its own terms."""
        found: dict[Expr, poly.Exponent] = {}
        for factors, _ in monomials:
            for atom, exponent in factors:
                if exponent < 0 and (atom.op in ("group", "abs") or (atom.op == "norm" and arrays.opens(atom))):
                    found[atom] = max(found.get(atom, 0), -(exponent // 1))
        return tuple(sorted(found.items(), key=lambda pair: pair[0].key))

    def cleared(self, polynomial: Polynomial, denominator: Powers) -> Polynomial:
        return self.times(polynomial, {(denominator, ()): fmpq(1)}) if denominator else polynomial

    def is_zero(self, polynomial: Polynomial) -> bool:
        for _ in range(3):  # a denominator may hold another
            if not (denominator := self.denominator(polynomial)):
                break
            polynomial = self.cleared(polynomial, denominator)
        return not polynomial
