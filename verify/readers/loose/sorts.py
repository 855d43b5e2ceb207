"""Which letters are vectors or matrices. Nobody declares that in a proof, so it is told from use.

Where neither use nor the paper says anything, a letter is a number.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ...logic.loose import BINDERS, HALF, LINEAR, MATRIX, ROW, SCALAR, SYMMETRIC, VECTOR, Expr, product, stem, summands
from .letters import is_bold, is_capital, is_parameter, letter_of

CDOT = Expr("cdot")
MATRICES = (MATRIX, SYMMETRIC)
_TRANSPARENT = ("neg", "div", "pow", "transpose", *LINEAR)  # each is an array if its body is
_USUAL_MATRICES = ("A", "B", "H", "I", "M", "P", "Q", "W", r"\Sigma")


def head(expr: Expr) -> str:
    """What a symbol or an application has its sort by."""
    if expr.op != "apply":
        return expr.name if expr.op == "sym" else ""
    function = expr.args[0].args[0] if expr.args[0].op == "pow" else expr.args[0]
    if function.op == "sym" and function.name[0] in "e^" and function.name != "e" and expr.args[1:]:  # a script
        return f"{head(expr.args[1])}{function.name}("
    return f"{function.name}{function.args[0].name}(" if function.op == "grad" else f"{function.name}("


def _body(expr: Expr) -> Expr:
    return expr.args[-1 if expr.op in LINEAR else 0]


class Sorts:
    def __init__(self, declared: Mapping[str, str], sort_of: Callable[[Expr], str]) -> None:
        """`sort_of` gives the sort of an expression by what is known so far."""
        self.declared, self._now = declared, sort_of
        self.known: dict[str, str] = {}

    def learn(self, sides: list[Expr]) -> None:
        parts = [*(part for side in sides for part in side.walk()), Expr("add", tuple(sides))]
        for part in parts:  # what is said of a letter just here comes before what its use suggests
            if part.op == "sym" and (said := self.declared.get(f"{part.name} here")):
                self.known.setdefault(part.name, said)
        for part in parts:
            self._numbers_in(part)
        for part in parts:
            if (name := head(part)) and name not in self.known and (sort := self._by_name(part)):
                self.known[name] = sort
        for _ in range(3):
            count = len(self.known)
            for part in parts:
                self._arrays_in(part)
            if len(self.known) == count:
                break

    def suspect_capitals(self, sides: list[Expr]) -> None:
        """Beside a matrix, a capital may be another, and must not commute."""
        if any(sort in MATRICES for sort in self.known.values()):
            for factor in (arg for side in sides for part in side.walk() if part.op == "mul" for arg in part.args):
                if factor.op == "sym" and is_capital(factor.name) and not is_parameter(factor.name):
                    self.known.setdefault(factor.name, MATRIX)

    def _by_name(self, part: Expr) -> str:
        name = head(part)
        if part.op != "sym" or (is_capital(name) and len(part.args) > 1):  # the second is an entry
            return ""
        said, of_the_letter = (self.declared.get(each) for each in (name, stem(name.partition("?")[0])))
        if said in MATRICES or (said is None and of_the_letter in MATRICES):
            return said or MATRIX
        if is_bold(name):
            return MATRIX if is_capital(name) else VECTOR
        return VECTOR if stem(name) == r"\ones" or (said == VECTOR and not is_parameter(name)) else ""

    def _numbers_in(self, part: Expr) -> None:
        numbers: list[Expr] = []
        if part.op == "div":
            # The m_t / √v_t of adaptive methods divides entry by entry.
            roots = (each.args[0] for each in part.args[1].walk() if each.op == "pow" and each.args[1] is HALF)
            for moment in (name for root in roots for name in root.free if name[-1] == "_" and letter_of(name) == "v"):
                self.known.setdefault(moment, VECTOR)
            numbers = [part.args[1]]
        elif part.op == "pow":
            base, exponent = part.args
            is_numeric = exponent.value is not None and not any(map(is_capital, base.free - {"L", "T", "N"}))
            is_an_iterate = base.op == "sym" and not base.args and exponent.value != 2
            numbers = [exponent, base] if is_numeric and not is_an_iterate else [exponent]
        elif part.op == "add" and any(map(_is_a_measure, part.args)):
            numbers = [arg for arg in summands(part) if arg.op != "mul"]
        elif part.op == "mul" and part.args[-1].op != "sym" and any(map(_is_a_measure, part.args)):
            numbers = [arg for arg in part.args if all(map(is_parameter, arg.free))]
        elif part.op in BINDERS:
            numbers = list(part.args[1:3])
        elif part.op == "sym":
            numbers = [index for index in part.args if all(map(is_parameter, index.free))]
        for factor in (factor for each in numbers for factor in _plain_factors(each)):
            if name := head(factor):
                self.known.setdefault(name, SCALAR)

    def _arrays_in(self, part: Expr) -> None:
        match part.op:
            case "norm":
                self.need(part.args[0], MATRIX if part.args[1].name in ("F", r"\operatorname{op}") else "")
            case "dot" | "hadamard":
                sorts = set(map(self._now, part.args))
                for arg in part.args:
                    self.need(arg, VECTOR if VECTOR in sorts else MATRIX if sorts & {*MATRICES} else "")
            case "apply" if part.args[0].op == "grad" and len(part.args) == 2 and part.args[0].name in "12":
                if part.args[0].args[0].name != "of":
                    self.need(part.args[1], "")
            case "trace" | "loewner":
                self.need(part.args[0], MATRIX)
            case "transpose":
                self.need(part.args[0], MATRIX if _is_all_capital(part.args[0]) else "")
            case "add":
                sorts = set(map(self._now, part.args))
                for arg in part.args if sorts & {VECTOR, *MATRICES} else ():
                    self.need(arg, VECTOR if VECTOR in sorts else MATRIX, spares_constants=True)
            case "mul":
                self._arrays_of_a_product([arg for arg in part.args if arg is not CDOT])

    def _arrays_of_a_product(self, factors: list[Expr]) -> None:
        sorts = list(map(self._now, factors))
        for n, sort in enumerate(sorts):
            rest, later = factors[n + 1 :], set(sorts[n + 1 :])
            if sort == ROW and rest and not later & {VECTOR, ROW}:
                self.need(product(*rest), VECTOR)
            elif sort in MATRICES and later == {SCALAR} and not all(map(is_parameter, rest[-1].free)):
                self.need(rest[-1], MATRIX if _is_all_capital(rest[-1]) else VECTOR)
        arrays = [n for n, sort in enumerate(sorts) if sort != SCALAR]
        for n, factor in enumerate(factors[: max(arrays, default=0)]):
            is_within = n > arrays[0] and sorts[arrays[0]] != VECTOR
            capitals = (name for name in factor.free if is_capital(name) and (is_within or not is_parameter(name)))
            is_an_entry = factor.op == "sym" and len(factor.args) > 1
            if sorts[n] == SCALAR and factor.op in ("sym", "add", "pow") and any(capitals) and not is_an_entry:
                self.need(factor, MATRIX, spares_constants=True)

    def _may_be_an_array(self, expr: Expr) -> bool:
        if name := head(expr):
            return self.known.get(name) != SCALAR
        if expr.op in ("add", "mul"):
            return (all if expr.op == "add" else any)(map(self._may_be_an_array, expr.args))
        return expr.op == "hadamard" or (expr.op in _TRANSPARENT and self._may_be_an_array(_body(expr)))

    def need(self, expr: Expr, sort: str, spares_constants: bool = False) -> None:
        """Some factor of each term is an array. With no `sort`, its letter says which kind."""
        if expr.op != "add" and self._now(expr) != SCALAR:
            return
        if name := head(expr):
            if not (spares_constants and sort == MATRIX and is_parameter(name) and not is_capital(name)):
                self.known.setdefault(name, sort or (MATRIX if stem(name) in _USUAL_MATRICES else VECTOR))
        elif expr.op in ("add", "hadamard"):
            sorts = set(map(self._now, expr.args))
            sort = sort or (VECTOR if VECTOR in sorts else MATRIX if sorts & {*MATRICES} else "")
            for arg in expr.args:
                self.need(arg, sort, spares_constants)
        elif expr.op == "mul":
            able = [factor for factor in expr.args if self._may_be_an_array(factor)]
            likely = [factor for factor in able if not all(map(is_parameter, factor.free))]
            for factor in (likely or able)[-1:]:
                self.need(factor, sort, spares_constants)
        elif expr.op in _TRANSPARENT:
            self.need(_body(expr), sort, spares_constants)


def _is_a_measure(expr: Expr) -> bool:
    """A norm or an inner product, which is a number whatever its letters are."""
    if expr.op in _TRANSPARENT:
        return _is_a_measure(_body(expr))
    if expr.op == "mul":
        others = (arg for arg in expr.args if not _is_a_measure(arg))
        return _is_a_measure(expr.args[-1]) and all(is_parameter(name) for arg in others for name in arg.free)
    return expr.op in ("norm", "dot", "trace")


def _plain_factors(expr: Expr) -> list[Expr]:
    """Those of a number, unless it is a product of arrays."""
    has_a_row = expr.op == "mul" and any(arg.op == "transpose" or arg is CDOT for arg in expr.args)
    if expr.op in ("add", "neg", "div", "mul") and not has_a_row:
        return [factor for arg in expr.args for factor in _plain_factors(arg)]
    return _plain_factors(expr.args[0]) if expr.op == "pow" else [expr]


def _is_all_capital(expr: Expr) -> bool:
    parts = list(expr.walk())
    letters = [
        part.name for part in parts if part.op == "sym" and (is_capital(part.name) or not is_parameter(part.name))
    ]
    return bool(letters) and all(map(is_capital, letters)) and not any(part.op == "apply" for part in parts)
