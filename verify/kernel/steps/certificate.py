"""The certificate of a step. Once some definitions are written out, the gap between its sides is a sum of parts.

Each part is a fact or a premise, in a context that keeps its sign: a factor that is not negative, a sum, a mean.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from ...exact.algebra import Rejected, require
from ...exact.forms import polynomials as poly
from ...exact.forms.normal import Forms, Setting
from ...exact.forms.signs import POSITIVE, PROBABILITY
from ...logic.loose import EXTREMES, HOLE, LINEAR, SCALAR, ZERO, Expr, Relation, from_tree, to_tree
from .facts import FACTS, NAMES, Conclusion

_PLAIN = re.compile(r"(?:\\math[a-z]+\{)?\\?[a-zA-Z]+\}?'?")  # with no accent and no index


class Use(NamedTuple):
    """A fact at some arguments, with a proof of each relation that it needs.

    A premise is named by its position, and its arguments are each variable and then its value.
    """

    name: str | int
    args: tuple[Expr, ...] = ()
    proofs: tuple[Argument, ...] = ()


class Part(NamedTuple):
    context: Expr  # with a hole for the gap of the fact
    use: Use


Argument = tuple[Part, ...]


@dataclass(frozen=True)
class Certificate:
    parts: Argument = ()
    definitions: tuple[Use, ...] = ()  # premises whose left side is replaced by their right
    signs: tuple[int, ...] = ()  # premises that give a sign
    telescopes: bool = False


@dataclass(frozen=True)
class Scope:
    premises: Sequence[Relation] = ()
    fixed: frozenset[str] = frozenset()  # the names that are not random
    known: frozenset[Expr] = frozenset()  # further symbols that are not


@dataclass
class Grounds:
    """What a step was shown to follow from."""

    premises: set[int] = field(default_factory=set)
    facts: set[str] = field(default_factory=set)
    provisos: set[str] = field(default_factory=set)


def check_step(step: Relation, scope: Scope, certificate: Certificate) -> Grounds:
    """Raises `Rejected` unless the step follows."""
    grounds = Grounds({*certificate.signs, *(int(use.name) for use in certificate.definitions)})
    forms = Forms(setting_of(scope, certificate))
    grounds.provisos.update(proviso for use in certificate.definitions if (proviso := _doubt(scope, use)))
    if not _check(forms, scope, step, certificate.parts, grounds) and step.sense == "lt":
        grounds.provisos.add("the sides are not equal")
    for premise in (scope.premises[n] for n in grounds.premises):
        for name in _ranging(step) & premise.gap.free - premise.variables:
            grounds.provisos.add(f"what is assumed of {name} holds throughout its range")
    return grounds


def _ranging(step: Relation) -> set[str]:
    """The variables of its integrals and extrema. A premise about such a letter may be about another number."""
    parts = list(step.gap.walk())
    letters = [part.args[0] for part in parts if part.op == "integral"]
    letters += [letter for part in parts if part.op in EXTREMES for letter in part.args[0].args[:1]]
    return {letter.name for letter in letters}


def setting_of(scope: Scope, certificate: Certificate) -> Setting:
    definitions = [instance(scope, use) for use in certificate.definitions]
    require(all(each.sense == "eq" for each in definitions), "a definition must be an equation")
    signs = tuple(sign for n in certificate.signs for sign in signs_from(scope.premises[n]))
    equal = tuple((each.low, each.high) for each in definitions)
    return Setting(signs, scope.fixed, equal, certificate.telescopes, scope.known)


@lru_cache(maxsize=1024)
def signs_from(premise: Relation) -> tuple[tuple[Expr, bool], ...]:
    return tuple(_signs_from(premise))


def _signs_from(premise: Relation) -> Iterator[tuple[Expr, bool]]:
    """Of its gap; and of a symbol that is above something which is not negative."""
    low, high, is_strict = premise.low, premise.high, premise.sense == "lt"
    if premise.sense == "eq" or high.sort != SCALAR or low.sort != SCALAR:
        return
    # A sign is kept by name, so it must be said of every index.
    if (
        high.op == "sym"
        and all(index.name in premise.variables for index in high.args)
        and len(set(high.args)) == len(high.args)
        and (sign := Forms().signs(low))
    ):
        yield high, is_strict or sign == POSITIVE
    if not premise.variables and not (low is ZERO and high.op == "sym" and not high.args):
        yield premise.gap, is_strict


def instance(scope: Scope, use: Use) -> Relation:
    require(isinstance(use.name, int) and 0 <= use.name < len(scope.premises), "there is no such premise")
    return _at(scope.premises[int(use.name)], use.args)


@lru_cache(maxsize=4096)
def _at(premise: Relation, args: tuple[Expr, ...]) -> Relation:
    values = {variable.name: value for variable, value in zip(args[::2], args[1::2], strict=True)}
    require(values.keys() <= premise.variables, "a premise is not about every value of this name")
    require(has_sorts_of(premise, args), "a number is put for a vector, or a vector for a number")
    return premise.at(values)


def has_sorts_of(premise: Relation, args: tuple[Expr, ...]) -> bool:
    """Whether these values suit its variables. One that is only an argument of functions may take any."""
    sorts = _sorts_of_operands(premise)
    pairs = zip(args[::2], args[1::2], strict=True)
    return all((sorts.get(name.name, value.sort) == SCALAR) == (value.sort == SCALAR) for name, value in pairs)


@lru_cache(maxsize=1024)
def _sorts_of_operands(premise: Relation) -> dict[str, str]:
    operands = (arg for part in premise.gap.walk() if part.op != "apply" for arg in part.args)
    return {operand.name: operand.sort for operand in operands if operand.op == "sym"}


def conclusion_of(forms: Forms, scope: Scope, use: Use) -> Conclusion:
    if isinstance(use.name, int):
        return Conclusion(instance(scope, use), proviso=_doubt(scope, use))
    require(use.name in FACTS, "there is no such fact")
    return FACTS[use.name](forms, *use.args)


def _doubt(scope: Scope, use: Use) -> str:
    """A mean for every point need not hold at one that the data choose. First terms are often an exception too."""
    averaged = _under_a_mean(scope.premises[int(use.name)])
    for variable, value in zip(use.args[::2], use.args[1::2], strict=True):
        is_a_plain_letter = value.op == "sym" and not value.args and _PLAIN.fullmatch(value.name)
        is_sure = all(name in scope.fixed or name[0] in "#%" for name in value.free)
        if variable.name in averaged and not (is_a_plain_letter or is_sure):
            return "the point that it puts under 𝔼 or ℙ is independent of what is random there"
    return "what holds of every index holds of the first ones" * any(value.op == "num" for value in use.args)


@lru_cache(maxsize=1024)
def _under_a_mean(premise: Relation) -> frozenset[str]:
    means = (p for p in premise.gap.walk() if p.op == "mean" or (p.op == "apply" and p.args[0].name == PROBABILITY))
    return frozenset(name for mean in means for name in mean.free)


def _check(forms: Forms, scope: Scope, goal: Relation, parts: Argument, grounds: Grounds) -> bool:
    """Whether the gap is even shown to be positive."""
    pieces, is_strict = [(1, forms(goal.gap))], False
    for context, use in parts:
        holds, needs, proviso = conclusion_of(forms, scope, use)
        require(len(needs) == len(use.proofs), "a fact lacks the proof of what it needs")
        for need, proof in zip(needs, use.proofs, strict=True):
            _check(forms, scope, need, proof, grounds)
        require(holds.sense == "eq" or goal.sense != "eq", "an equation cannot rest on an inequality")
        is_strict |= _keeps_sign(forms, context, holds.sense == "eq") == POSITIVE and holds.sense == "lt"
        pieces.append((-1, forms(filled(context, holds.gap))))
        grounds.provisos |= {proviso} - {""}
        if isinstance(use.name, int):
            grounds.premises.add(use.name)
        elif use.name in NAMES:
            grounds.facts.add(NAMES[use.name])
    require(forms.is_zero(poly.combined(pieces)), "the parts do not add up to the gap")
    return is_strict


def filled(context: Expr, value: Expr) -> Expr:
    """A sum in the context may capture an index of the value: what holds of an index holds of each term."""
    if context is HOLE:
        return value
    return (
        context.with_args(tuple(filled(arg, value) for arg in context.args)) if HOLE.name in context.free else context
    )


def _keeps_sign(forms: Forms, context: Expr, of_an_equation: bool) -> int:
    if context is HOLE:
        return POSITIVE
    inner = [arg for arg in context.args if HOLE.name in arg.free]
    require(len(inner) == 1, "a context has one hole")
    sign = _keeps_sign(forms, inner[0], of_an_equation)
    if context.op == "mul":
        sign = min(sign, *(forms.signs(arg) for arg in context.args if arg is not inner[0]))
    elif context.op in LINEAR and context.args[-1] is inner[0]:
        rises = context.op != "integral" or forms.signs.runs_upward(context)
        sign = min(sign, int(rises))
    else:
        raise Rejected("a context is made of factors, sums and means")
    require(sign or of_an_equation, "a factor may be negative")
    return sign


def to_json(certificate: Certificate) -> dict[str, Any]:
    def use(each: Use) -> list[Any]:
        return [each.name, list(map(to_tree, each.args)), list(map(argument, each.proofs))]

    def argument(parts: Argument) -> list[Any]:
        return [[to_tree(part.context), use(part.use)] for part in parts]

    return {
        "parts": argument(certificate.parts),
        "definitions": list(map(use, certificate.definitions)),
        "signs": list(certificate.signs),
        "telescopes": certificate.telescopes,
    }


def from_json(data: dict[str, Any]) -> Certificate:
    def use(entry: list[Any]) -> Use:
        return Use(entry[0], tuple(map(from_tree, entry[1])), tuple(map(argument, entry[2])))

    def argument(entries: list[Any]) -> Argument:
        return tuple(Part(from_tree(context), use(each)) for context, each in entries)

    definitions = tuple(map(use, data["definitions"]))
    return Certificate(argument(data["parts"]), definitions, tuple(data["signs"]), bool(data["telescopes"]))
