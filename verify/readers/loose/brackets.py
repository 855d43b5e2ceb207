"""Which brackets of a draft hold the arguments of a function, which are factors, and whether x^T is a transpose."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ...logic.loose import BINDERS, MATRIX, NOTHING, SYMMETRIC, Expr, stem, symbol
from .letters import INDICES, is_bold, is_capital, is_parameter
from .tokens import ORDERS

_SELDOM_FUNCTIONS = re.compile(r"\\(?:eta|alpha|beta|gamma|lambda|mu|tau|(?:var)?epsilon|kappa|delta)|[cnmktsij]")
_OFTEN_FUNCTIONS = (r"\sigma", r"\rho", "p", "q")
_T = symbol("T")


class Brackets:
    def __init__(self, own: list[Expr], others: list[Expr], declared: Mapping[str, str]) -> None:
        """Of a chain's own sides, and of those of its premises."""
        self.declared = declared
        self._unfolded: dict[Expr, Expr] = {}
        parts = [part for side in own for part in side.walk()]
        elsewhere = [part for side in others for part in side.walk()]
        self.bare = _bare(parts)
        said = {name for name, kind in declared.items() if kind in ("function", "map")}
        self.functions = _functions(parts) | ((_functions(elsewhere) | said) - self.bare)
        self.counts = {name for part in (*parts, *elsewhere) if part.op in BINDERS for name in part.args[2].free}
        self._ranges = _sole_ranges(parts)

    def __call__(self, draft: Expr) -> Expr:
        if draft not in self._unfolded:
            self._unfolded[draft] = self._unfold(draft)
        return self._unfolded[draft]

    def _unfold(self, draft: Expr) -> Expr:
        if draft.op == "raw":
            return draft
        if draft.op == "call":
            return self._call(draft)
        args = tuple(map(self, draft.args))
        if draft.op == "paren":
            return Expr("tuple", args, draft.name) if args[0].op == "tuple" else args[0]
        if draft.op == "mul":
            factors: list[Expr] = []
            for given, arg in zip(draft.args, args, strict=True):
                factors += arg.args if (given.op, arg.op) == ("call", "mul") else [arg]
            return Expr("mul", tuple(self._turned(f, n < len(factors) - 1) for n, f in enumerate(factors)))
        if draft.op == "sum" and draft.args[1:3] == (NOTHING, NOTHING) and draft.args[0] in self._ranges:
            return draft.with_args((draft.args[0], *map(self, self._ranges[draft.args[0]]), args[-1]))
        return self._turned(draft.with_args(args), False)

    def _turned(self, factor: Expr, is_followed: bool) -> Expr:
        if factor.op != "pow" or factor.args[1] is not _T:
            return factor
        base = factor.args[0]
        is_a_number = all(is_parameter(name) and not is_capital(name) for name in base.free)
        if base.op == "sym" and is_followed and "T" not in self.counts | self.bare:
            is_a_number = False
        return factor if is_a_number or ("T" in self.counts and not is_followed) else Expr("transpose", (base,))

    def _call(self, draft: Expr) -> Expr:
        function, bracket = draft.args
        scripts = []
        while bracket.op in ("pow", "transpose") or (bracket.op == "apply" and bracket.args[0].name == "entry"):
            scripts.append(bracket)
            bracket = bracket.args[bracket.op == "apply"]
        inside = bracket.args[0] if bracket.op == "paren" else bracket
        if draft.name != "applied" and self._is_a_product(function, inside, draft.name):
            return Expr("mul", (self._turned(self(function), True), self(draft.args[1])))
        args = inside.args if inside.op == "tuple" else (inside,)
        value = Expr("apply", tuple(map(self, (function, *args))), inside.name if inside.op == "tuple" else "")
        if function is symbol("P") and inside.op == "tuple" and inside.name in ORDERS:
            value = Expr("apply", (symbol(r"\Pr"), NOTHING, self(inside)))
        for script in reversed(scripts):
            others = list(map(self, script.args))
            others[script.op == "apply"] = value
            value = self._turned(script.with_args(tuple(others)), False)
        return value

    def _is_a_product(self, function: Expr, inside: Expr, bracket: str) -> bool:
        name = (function.args[0] if function.op == "pow" else function).name
        is_transposed = function.op == "pow" and function.args[1] is _T
        if inside.op == "tuple" or (name in self.functions and not is_transposed):
            return False
        is_a_matrix = self.declared.get(stem(name)) in (MATRIX, SYMMETRIC) or (is_bold(name) and is_capital(name))
        if is_transposed or is_a_matrix or name in self.bare or _SELDOM_FUNCTIONS.fullmatch(stem(name)):
            return True
        if name in ("a", "b") and inside.op == "add" and not inside.free <= INDICES:
            return True
        is_a_constant = is_parameter(name) and not name.endswith("_") and name not in _OFTEN_FUNCTIONS
        return is_a_constant and (inside.op == "add" or bracket == "[")


def _functions(parts: list[Expr]) -> set[str]:
    """The names that stand after ∇, or before a list or a single symbol."""
    found = {part.args[0].name for part in parts if part.op == "grad"}
    for function, bracket in (part.args for part in parts if part.op == "call"):
        while bracket.op in ("pow", "transpose"):
            bracket = bracket.args[0]
        inside = bracket.args[0] if bracket.op == "paren" else bracket
        is_an_iterate = inside.op == "pow" and inside.args[0].op == "sym" and not is_parameter(inside.args[0].name)
        is_a_value = inside.op == "num" and not _SELDOM_FUNCTIONS.fullmatch(function.name)
        if function.op == "sym" and (inside.op in ("sym", "tuple") or is_an_iterate or is_a_value):
            found.add(function.name)
    return found


def _bare(parts: list[Expr]) -> set[str]:
    """The names that stand somewhere as a value."""
    holders = ("add", "mul", "div", "neg", "norm", "dot", "paren", "transpose", *BINDERS)
    values = (arg.args[0] if arg.op == "pow" else arg for part in parts if part.op in holders for arg in part.args)
    return {value.name for value in values if value.op == "sym"}


def _sole_ranges(parts: list[Expr]) -> dict[Expr, tuple[Expr, ...]]:
    """Σ_i is short for the one sum over i whose range the chain gives."""
    ranges: dict[Expr, set[tuple[Expr, ...]]] = {}
    for part in (part for part in parts if part.op == "sum" and part.args[1] is not NOTHING):
        ranges.setdefault(part.args[0], set()).add(part.args[1:3])
    return {variable: found.pop() for variable, found in ranges.items() if len(found) == 1}
