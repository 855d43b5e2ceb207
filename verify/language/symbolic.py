"""The bridge to sympy: expressions in, with their declarations, and stock expressions out."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.symbol import Str

from .statement import Recurrence, Statement, Variable
from .terms import BINDERS, ONE, PI, TRUE, ZERO, ClaimError, E, Term, add, all_of, mul, negation, num, op, sym

_STOCK = {
    "exp": sympy.exp, "log": sympy.log, "abs": sympy.Abs, "sign": sympy.sign, "floor": sympy.floor,
    "ceil": sympy.ceiling, "factorial": sympy.factorial, "gamma": sympy.gamma, "erf": sympy.erf,
    "binomial": sympy.binomial, "min": sympy.Min, "max": sympy.Max, "W": sympy.LambertW,
    "le": sympy.Le, "lt": sympy.Lt, "ge": sympy.Ge, "gt": sympy.Gt, "eq": sympy.Eq, "ne": sympy.Ne,
    "and": sympy.And, "or": sympy.Or, "add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow,
    **{
        prefix + name: getattr(sympy, prefix + name)
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
        for prefix in ("", "a")
    },
}  # fmt: skip
_OPERATION_OF = {kind: name for name, kind in _STOCK.items()}
_ASSUMED = {"positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}
_serials = itertools.count()


class ArrayOperators:
    """numpy's spellings, on the expressions that can be vectors or matrices."""

    def __matmul__(self, other: Any) -> Operation:
        return Operation("matmul", "", self, other)

    def __rmatmul__(self, other: Any) -> Operation:
        return Operation("matmul", "", other, self)

    @property
    def T(self) -> Operation:
        return Operation("transpose", "", self)


class Operation(ArrayOperators, sympy.Expr):
    """An operation that sympy does not have, and so leaves alone."""

    is_commutative = True
    is_number = False

    def __new__(cls, operation: str | Str, name: str | Str, *args: Any) -> Any:
        return sympy.Expr.__new__(cls, Str(str(operation)), Str(str(name)), *map(expression, args))

    def _sympystr(self, printer: Any) -> str:
        operation, name, *args = self.args
        return f"{name.name or operation.name}({', '.join(map(printer._print, args))})"


@dataclass
class Declaration:
    """What a `Declared` symbol stands for. Its terms are still sympy expressions."""

    kind: str
    shape: tuple[Any, ...] = ()
    parameters: Any = None
    flags: tuple[str, ...] = ()


class Declared(ArrayOperators, sympy.Symbol):
    """A symbol that carries its declaration, so that a claim needs no list of its variables."""

    declaration: Declaration
    serial: int

    def __new__(cls, name: str, declaration: Declaration) -> Any:
        symbol = sympy.Symbol.__xnew__(cls, name)
        symbol.declaration, symbol.serial = declaration, next(_serials)
        return symbol

    @property
    def meaning(self) -> Any:
        """What a name from `define` stands for."""
        return self.declaration.parameters

    def _hashable_content(self) -> tuple:
        return (*super()._hashable_content(), self.serial)


def expression(value: Any) -> Any:
    if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
        raise ClaimError(
            f"a relation became {bool(value)} before the checker saw it. Python's == and sympy's own "
            "evaluation do that: write Eq(a, b) or Le(a, b, evaluate=False), on symbols without assumptions"
        )
    if isinstance(value, float | sympy.Float):
        raise ClaimError(f"{value} is a float, which is not exact: write Rational(1, 3) or Rational('0.25')")
    if isinstance(value, int | Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    if not isinstance(value, sympy.Basic):
        raise ClaimError(f"{value!r} is not a sympy expression")
    return value


class Lowering:
    """Copies sympy expressions into terms, and gathers the declarations that they carry."""

    def __init__(self) -> None:
        self.owners: dict[str, Any] = {}
        self.variables: dict[str, Variable] = {}
        self.definitions: dict[str, Term] = {}
        self.sequences: dict[str, Recurrence] = {}
        self.assumed: dict[str, Term] = {}

    def statement(self, given: Iterable[Any], shows: Any, eventually: Any = None) -> Statement:
        conclusion = self.condition(shows)
        hypotheses = tuple(map(self.condition, given))
        statement = Statement(
            dict(self.variables),
            hypotheses,
            conclusion,
            dict(self.definitions),
            dict(self.sequences),
            self(eventually).name if eventually is not None else "",
        ).pruned()
        assumed = tuple(term for name, term in self.assumed.items() if name in statement.variables)
        return Statement(**{**statement.__getstate__(), "given": assumed + hypotheses})

    def condition(self, value: Any) -> Term:
        return all_of(*map(self.condition, value)) if isinstance(value, list | tuple) else self(value)

    def __call__(self, value: Any) -> Term:
        value = expression(value)
        if value.is_Rational:
            return num(Fraction(value.p, value.q))
        if value in (sympy.E, sympy.pi):
            return E if value == sympy.E else PI
        if value.is_Symbol:
            return self._symbol(value)
        if isinstance(value, Operation):
            operation, name, *args = value.args
            if operation.name == "at":
                return Term("at", (self(args[1]),), self(args[0]).name)
            if operation.name in BINDERS:
                return Term(operation.name, tuple(map(self, args[1:])), self(args[0]).name)
            return Term(operation.name, tuple(map(self, args)), name.name)
        if value.is_Add:
            terms = [self(term) for term in value.as_ordered_terms()]
            return add(*sorted(terms, key=lambda term: term.op == "neg"))
        if value.is_Mul or value.is_Pow:
            return self._quotient(value)
        if isinstance(value, sympy.Sum | sympy.Product):
            term = self(value.function)
            for index, *limits in value.limits:
                kind = "sum" if isinstance(value, sympy.Sum) else "product"
                term = Term(kind, (*map(self, limits), term), self(index).name)
            return term
        if isinstance(value, sympy.Piecewise):
            pairs = [(self(v), TRUE if c is sympy.true else self(c)) for v, c in value.args]
            return op("cases", *itertools.chain.from_iterable(pairs))
        if isinstance(value, sympy.Not):
            return negation(self(value.args[0]))
        if isinstance(value, sympy.LambertW) and value.args[1:] == (-1,):
            return op("Wm1", self(value.args[0]))
        if type(value) in _OPERATION_OF:
            return op(_OPERATION_OF[type(value)], *map(self, value.args))
        raise ClaimError(f"{value} uses {type(value).__name__}, which claims cannot hold")

    def _quotient(self, value: Any) -> Term:
        coefficient, rest = value.as_coeff_Mul()
        coefficient = expression(coefficient)
        if not coefficient.is_Rational:
            raise ClaimError(f"{value} is not finite")
        above, below = [num(abs(coefficient.p))], [num(coefficient.q)]
        for factor in rest.as_ordered_factors():
            if not factor.is_Pow:
                above.append(self(factor))
                continue
            base, exponent = factor.args
            inverted = exponent.is_Rational and exponent < 0
            power = self(-exponent if inverted else exponent)
            root = power is num(Fraction(1, 2))
            (below if inverted else above).append(op("sqrt", self(base)) if root else self(base) ** power)
        # A bracket reads better beside a fraction than on top of it.
        beside = [term for term in above if term.op == "add" and term.size > 8 and mul(*below) is not ONE]
        if mul(*(term for term in above if term not in beside)) is ONE:
            beside = []
        term = mul(mul(*(term for term in above if term not in beside)) / mul(*below), *beside)
        return -term if coefficient < 0 else term

    def _symbol(self, symbol: Any) -> Term:
        name = symbol.name
        if name in self.owners:
            if self.owners[name] != symbol:
                raise ClaimError(f"two different things are both called {name}")
            return sym(name)
        self.owners[name] = symbol
        declaration = getattr(symbol, "declaration", None)
        if declaration is None:
            self._assume(symbol)
        elif declaration.kind == "definition":
            self.definitions[name] = self(declaration.parameters)
        elif declaration.kind == "sequence":
            if declaration.parameters is None:
                raise ClaimError(f"the sequence {name} has no step: call its define()")
            index, offset, step, initial = declaration.parameters
            starts = {position: self(value) for position, value in initial.items()}
            self.sequences[name] = Recurrence(self(index).name, offset, self(step), starts)
        else:
            parameters = {k: self(v) for k, v in (declaration.parameters or {}).items() if v is not None}
            shape = tuple(map(self, declaration.shape))
            self.variables[name] = Variable(declaration.kind, shape, parameters, declaration.flags)
        return sym(name)

    def _assume(self, symbol: Any) -> None:
        """sympy may have simplified with a symbol's assumptions, so they become hypotheses."""
        known = symbol.assumptions0
        if any(known.get(key) for key in ("even", "odd", "prime", "composite", "irrational", "imaginary")):
            raise ClaimError(f"{symbol} has an assumption that claims cannot hold; state it under given")
        self.variables[symbol.name] = Variable("integer" if symbol.is_integer else "real")
        for key, relation in _ASSUMED.items():
            if known.get(key):
                self.assumed[symbol.name] = op(relation, sym(symbol.name), ZERO)
                break


def to_sympy(term: Term) -> Any:
    """The term in stock sympy classes, unevaluated. Other operations become undefined functions."""
    done: dict[Term, Any] = {}
    with sympy.evaluate(False):
        for part in term.walk():
            done[part] = _raise(part, [done[arg] for arg in part.args])
    return done[term]


def _raise(term: Term, args: list[Any]) -> Any:
    match term.op:
        case "num":
            return sympy.Rational(term.value.numerator, term.value.denominator)
        case "sym":
            return sympy.Symbol(term.name)
        case "e" | "pi":
            return sympy.E if term.op == "e" else sympy.pi
        case "neg":
            return sympy.Integer(-args[0].p) if args[0].is_Integer else sympy.Mul(-1, args[0])
        case "div":
            if args[0].is_Integer and args[1].is_Integer and args[1] != 0:
                return sympy.Rational(args[0].p, args[1].p)
            return sympy.Mul(args[0], sympy.Pow(args[1], -1))
        case "sqrt":
            return sympy.Pow(args[0], sympy.S.Half)
        case "nth_root":
            inverse = sympy.Pow(args[1], -1)
            if args[1].is_Integer and args[1].p % 2:
                return sympy.Mul(sympy.sign(args[0]), sympy.Pow(sympy.Abs(args[0]), inverse))
            return sympy.Pow(args[0], inverse)
        case "log_base":
            return sympy.Mul(sympy.log(args[0]), sympy.Pow(sympy.log(args[1]), -1))
        case "Wm1":
            return sympy.LambertW(args[0], -1)
        case "min" | "max":
            # Their constructor asks sympy whether each argument is real, and it can be wrong.
            extreme = sympy.Expr.__new__(_STOCK[term.op], *args)
            extreme._argset = frozenset(args)
            return extreme
        case "cases":
            return sympy.Piecewise(*zip(args[::2], args[1::2], strict=True))
        case "and" if not args:
            return sympy.true
        case "call":
            return sympy.Function(f"{term.args[0].name}.{term.name}")(*args[1:])
        case "at":
            return sympy.Function(term.name)(*args)
        case "sum" | "product":
            return (sympy.Sum if term.op == "sum" else sympy.Product)(args[2], (sympy.Symbol(term.name), *args[:2]))
        case kind if kind in _STOCK:
            return _STOCK[kind](*args)
    return sympy.Function(term.op)(*[sympy.Symbol(term.name)] * bool(term.name), *args)


def srepr(term: Term) -> str:
    """sympy's own `srepr`, without the sorting that would evaluate the expression."""
    return sympy.srepr(to_sympy(term), order="none")
