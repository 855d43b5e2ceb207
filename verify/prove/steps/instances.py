"""The values at which a premise about every point or index may serve a step."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator

from ...exact.algebra import Rejected
from ...exact.forms.normal import Forms
from ...kernel.steps.certificate import Use, has_sorts_of
from ...logic.loose import DIRECTION, SCALAR, VECTOR, Expr, Relation, symbol

Binding = dict[str, Expr]
_MOST_INSTANCES = 30
_ANCHORS = ("sym", "apply", "norm", "dot", "abs", "exp", "log", "pow", "raw", "trace")


def use_of(position: int, binding: Binding) -> Use:
    return Use(position, tuple(each for name in sorted(binding) for each in (symbol(name), binding[name])))


def instances(forms: Forms, position: int, premise: Relation, parts: list[Expr]) -> list[Use]:
    """`parts` are those of the step. A variable takes a value wherever a part of the premise matches one of them."""
    variables = premise.variables & premise.gap.free
    if not variables:
        return [Use(position)]
    anchors = [
        part for part in premise.gap.walk() if part.op in _ANCHORS and part.args and not variables.isdisjoint(part.free)
    ]
    partial: list[Binding] = []
    if DIRECTION in variables:
        vectors = (part.args[0] for part in parts if part.op in ("transpose", "dot") and part.args[0].sort == VECTOR)
        partial += [{DIRECTION: vector} for vector in dict.fromkeys(vectors)][:4]
    for anchor in anchors:
        for part in (part for part in parts if (part.op, part.name) == (anchor.op, anchor.name)):
            forms.charge(1)
            partial += [found for found in matches(forms, anchor, part, variables, {}) if found not in partial]
    whole, waiting = [], sorted(partial, key=len, reverse=True)[:_MOST_INSTANCES]
    for _ in range(3):
        whole += [binding for binding in waiting if len(binding) == len(variables)]
        longer = (
            binding | other
            for binding in waiting
            for other in partial
            if other.keys() - binding.keys() and all(binding.get(name, value) is value for name, value in other.items())
        )
        waiting = list(itertools.islice(longer, 4 * _MOST_INSTANCES))
    if not whole:  # a variable that no part fixes may be the step's own letter
        own = {part.name: part for part in parts if part.op == "sym" and not part.args}
        named = {name: own[letter] for name in variables if (letter := name.partition("?")[0]) in own}
        whole = [named | binding for binding in partial[:4] or [{}] if len(named | binding) == len(variables)]
    points = [part for part in parts if part.op == "sym" and part.sort == VECTOR][:5]
    for binding in [binding for binding in partial if len(binding) == len(variables) - 1][:3]:
        if not any(binding.items() <= other.items() for other in whole):  # or any of its points
            whole += [binding | dict.fromkeys(variables - binding.keys(), point) for point in points]
    uses = dict.fromkeys(use_of(position, binding) for binding in whole)
    return [use for use in uses if has_sorts_of(premise, use.args)][:_MOST_INSTANCES]


def matches(forms: Forms, pattern: Expr, expr: Expr, variables: frozenset[str], known: Binding) -> Iterator[Binding]:
    unknown = variables & pattern.free - known.keys()
    if not unknown:
        if _agree(forms, pattern.substitute(known), expr):
            yield known
    elif pattern.op == "sym" and not pattern.args:
        if (pattern.sort == SCALAR or expr.sort != SCALAR) and expr.op != "tuple":
            yield known | {pattern.name: expr}
    elif (offset := _offset(pattern, unknown)) is not None and expr.sort == SCALAR:
        with contextlib.suppress(Rejected):
            yield known | {min(unknown): forms.normal(expr - offset)}
    elif (pattern.op, pattern.name, len(pattern.args)) == (expr.op, expr.name, len(expr.args)):
        commutes = pattern.op in ("add", "dot") and len(expr.args) <= 3
        for args in itertools.permutations(expr.args) if commutes else [expr.args]:
            found = [known]
            for own, other in zip(pattern.args, args, strict=True):
                found = [more for binding in found for more in matches(forms, own, other, variables, binding)]
            yield from found


def _offset(pattern: Expr, unknown: frozenset[str]) -> Expr | None:
    """The 1 of k + 1."""
    if pattern.op == "add" and len(pattern.args) == 2 and len(unknown) == 1:
        variable, rest = pattern.args
        if variable.op == "sym" and not variable.args and variable.sort == SCALAR and not rest.free:
            return rest
    return None


def _agree(forms: Forms, first: Expr, second: Expr) -> bool:
    if first is second:
        return True
    if first.free != second.free or first.op == "grad":
        return False
    try:
        return forms(first) == forms(second)
    except Rejected:
        return False
