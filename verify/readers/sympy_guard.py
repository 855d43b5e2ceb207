"""Keeps sympy from rewriting a claim's domain away as the claim is written.

sympy turns exp(log(x)) and sqrt(x)**2 into x, and x/x into 1, before a claim can see them, and has no hook for this.
So its operators and functions are wrapped. Where the code that writes a claim would lose a condition for having a
value, or gain a complex number, the expression is built unevaluated. Any other call, and all that sympy does
within itself, gets sympy's own result.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, wraps
from types import FrameType
from typing import Any

import sympy
from sympy.core.function import DefinedFunction

from ..logic.records import OPERATORS

_PACKAGE = __name__.partition(".")[0]
_PARTIAL = {getattr(sympy, o.sympy) for o in OPERATORS.values() if o.sympy and (o.domain or o.needs)} - {sympy.Pow}
_COMPLEX = (sympy.re, sympy.im, sympy.arg, sympy.conjugate, sympy.atan2, sympy.I, sympy.zoo, sympy.nan)
_watched: set[Any] = set()


def watched(symbols: Any) -> Any:
    """These were made for claims, so they are guarded in helper modules too."""
    _watched.update(sympy.flatten([symbols]))
    return symbols


def _sum(a: Any, b: Any) -> Any:
    return sympy.Add(a, b, evaluate=False)


def _product(a: Any, b: Any) -> Any:
    return sympy.Mul(a, b, evaluate=False)


def _power(a: Any, b: Any) -> Any:
    return sympy.Pow(a, b, evaluate=False)


def _applied(kind: Any, *args: Any) -> Any:
    """sympy knows a logarithm's base, and the principal branch of W, only as input that it evaluates away."""
    if kind is sympy.log and len(args) == 2:
        return _product(_applied(kind, args[0]), _power(sympy.log(args[1]), -1))
    if kind is sympy.LambertW and args[1:] == (0,):
        args = args[:1]
    return kind(*args, evaluate=False)


_AS_WRITTEN: dict[str, Callable[[Any, Any], Any]] = {
    "add": _sum,
    "sub": lambda a, b: _sum(a, _product(-1, b)),
    "mul": _product,
    "truediv": lambda a, b: _product(a, _power(b, -1)),
    "pow": _power,
}


@cache
def install() -> None:
    for name, written in _AS_WRITTEN.items():
        _wrap(sympy.Expr, f"__r{name}__", lambda a, b, written=written: written(b, a))
        for kind in (sympy.Expr, sympy.Rational, sympy.Integer):
            if f"__{name}__" in vars(kind):
                _wrap(kind, f"__{name}__", written)
    _wrap(sympy.Expr, "__abs__", lambda a: sympy.Abs(a, evaluate=False))
    for kind in (DefinedFunction, sympy.Pow, sympy.Add, sympy.Mul, sympy.Min, sympy.Max):
        _wrap(kind, "__new__", _applied)


def _wrap(owner: type, method: str, as_written: Callable[..., Any]) -> None:
    original = getattr(owner, method)

    @wraps(original)
    def guarded(*args: Any, **options: Any) -> Any:
        result = original(*args, **options)
        if options or not _writes_a_claim(sys._getframe(1), args) or not isinstance(result, sympy.Expr):
            return result
        written = as_written(*args)
        gains_complex = result.has(*_COMPLEX) and not written.has(*_COMPLEX)
        return written if gains_complex or _conditions(written) - _conditions(result) else result

    setattr(owner, method, staticmethod(guarded) if method == "__new__" else guarded)


def _writes_a_claim(caller: FrameType, args: tuple[Any, ...]) -> bool:
    names = caller.f_globals
    if names.get("__name__", "sympy").partition(".")[0] in ("sympy", _PACKAGE):
        return False
    symbols = set().union(*(arg.free_symbols for arg in args if isinstance(arg, sympy.Expr)))
    if not symbols:
        return False
    if any(symbol in _watched or hasattr(symbol, "declaration") for symbol in symbols):
        return True
    imported = (names.get("Claim"), names.get("Part"))
    has_the_package = names.get(_PACKAGE) is sys.modules.get(_PACKAGE, False)  # and not a function of that name
    return has_the_package or any(_is_ours(kind) for kind in imported)


def _is_ours(kind: Any) -> bool:
    return getattr(kind, "__module__", "") == f"{_PACKAGE}.readers.claim"


@lru_cache(maxsize=4096)
def _conditions(expression: Any) -> frozenset[tuple[Any, ...]]:
    """What must hold for the expression to have a real value, as far as sympy does not know it already."""
    own: list[tuple[Any, ...]] = []
    if expression.is_Pow:
        base, exponent = expression.args
        if not (exponent.is_integer or base.is_nonnegative):
            own.append(("not negative", _unscaled(base)))
        if not exponent.is_nonnegative:
            own += [("not zero", factor) for factor in _factors(base) if factor.is_zero is not False]
    elif type(expression) in _PARTIAL and not _is_plainly_defined(expression):
        own.append((type(expression), *expression.args))
    return frozenset(own).union(*(_conditions(arg) for arg in expression.args if isinstance(arg, sympy.Basic)))


def _unscaled(base: Any) -> Any:
    coefficient, rest = base.as_coeff_Mul()
    return -rest if coefficient.is_negative else rest


def _factors(base: Any) -> Iterator[Any]:
    for factor in sympy.Mul.make_args(base):
        yield from _factors(factor.base) if factor.is_Pow else [factor]


def _is_plainly_defined(value: Any) -> bool:
    """Of a constant, sympy's own value can be trusted to show a fault, by being complex or infinite."""
    return not value.free_symbols or (isinstance(value, sympy.log) and bool(value.args[0].is_positive))
