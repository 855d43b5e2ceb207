"""What a clause is about, and whether it defines that."""

from __future__ import annotations

import re

from .displays import signs_of
from .symbols import FORMULA, NAME, plain_notation, symbols_in

_DEFINES = ("=", r"\gets", r"\leftarrow", r"\coloneqq", r"\triangleq")
_NEXT_TERM = re.compile(r"[_^]\s*\{\s*\(?\s*([a-zA-Z])\s*\+\s*1\s*\)?\s*\}")
_ANY_TERM = re.compile(r"_\s*\{?\s*([ijknst])\s*\}?\s*$|\^\s*\{\s*\(([ijknst])\)\s*\}")
_CALL = re.compile(rf"(?P<name>{NAME.pattern})(?:\\left)?\((?:{NAME.pattern},?)+(?:\\right)?\)\s*")
_MANY = re.compile(rf"(?:(?:{NAME.pattern}|\s*\\dots\s*)(?:,|$))+")
_VERB = re.compile(r"\b(?:is|are|be|has|have|denotes?|minimi[sz]es|satisf(?:y|ies))\b")


def left_of(formula: str) -> str:
    return next((formula[: sign.start()] for sign in signs_of(formula)), formula).replace("&", "").strip().rstrip(": ")


def defined_by(formula: str) -> str:
    """The left side, if the formula is one equation with a name or a function there."""
    formula = plain_notation(formula)
    signs, left = [sign[0] for sign in signs_of(formula)], left_of(formula)
    is_named = len(left) < 80 and (NAME.fullmatch(left) or _CALL.fullmatch(left)) and symbols_in(left)
    return left if len(signs) == 1 and signs[0] in _DEFINES and is_named else ""


def index_of_a_step(formula: str) -> str:
    """The k of x_{k+1} = …, or of x_k = … x_{k-1} …."""
    left = defined_by(formula)
    if following := _NEXT_TERM.search(left):
        return following[1]
    own = _ANY_TERM.search(left)
    index = (own[1] or own[2]) if own else ""
    return index if index and re.search(rf"\b{re.escape(index)}\s*-\s*1", formula) else ""


def named_in(formula: str) -> tuple[str, ...]:
    """The x of x > 0, of 0 < x ≤ 1, of x : A → B and of x(t) = …; the x and y of x, y ∈ C."""
    formula = plain_notation(formula)
    left = re.split(r":|\\colon", left_of(formula))[0]
    if len(left) > 80:
        return ()
    if not (symbols := symbols_in(left)):
        return symbols_in(formula) if len(formula) < 40 else ()
    listed = re.fullmatch(r"\s*(?:\\left)?(?:\(|\\\{)(.*)(?:\)|\\\})(?:[_^].*)?\s*", left)
    if NAME.fullmatch(left) or _CALL.fullmatch(left) or (listed and _MANY.fullmatch(listed[1])):
        return symbols[:1]
    if _MANY.fullmatch(left):
        return tuple(symbol for name in left.split(",") for symbol in symbols_in(name)[:1])
    return ()


def subjects_of(clause: str) -> set[str]:
    """With the constants of its classes, such as the L of L-smooth."""
    verb = _VERB.search(FORMULA.sub(lambda formula: "$" * len(formula[0]), clause))
    formulas = list(FORMULA.finditer(clause))
    return {
        symbol
        for formula in formulas
        if verb is None or formula.start() < verb.start() or _is_a_constant(clause, formula)
        for symbol in named_in(formula[1])
    }


def _is_a_constant(clause: str, formula: re.Match[str]) -> bool:
    leads = ("below by ", "bounded by ", "diameter ", "diameter at most ", "constant ", "modulus ", "minimizer ")
    return clause.startswith("-", formula.end()) or clause.endswith(leads, 0, formula.start())


def definition_and_bound(formula: str) -> tuple[str, str] | None:
    """Of q = 1 - a < 1: that q = 1 - a, and that q < 1."""
    signs = list(signs_of(formula))
    if len(signs) != 2 or signs[1][0] in _DEFINES or not (name := defined_by(formula[: signs[1].start()])):
        return None
    return formula[: signs[1].start()], f"{name} {formula[signs[1].start() :]}"


def bounded_sides(clause: str) -> set[tuple[str, str]]:
    """Of a clause that is one formula: each variable that it bounds, with "below" or "above"."""
    formula = plain_notation(clause.strip("$"))
    signs = [sign[0] for sign in signs_of(formula)]
    sides = {"below" if re.match(r">|\\g", sign) else "above" for sign in signs}
    if len(signs) > 1 or (signs == [r"\in"] and "," in formula.partition(r"\in")[2]):
        sides = {"below", "above"}
    elif signs == [r"\in"]:
        sides = set()
    elif not symbols_in(left_of(formula)):
        sides = {"below", "above"} - sides
    return {(symbol, side) for symbol in named_in(formula) for side in sides}
