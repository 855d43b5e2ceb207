"""From what is said of each function to its class."""

from __future__ import annotations

from collections.abc import Iterable

from ..logic.classes import Variable, constraints
from ..logic.terms import TRUE, TWO, Term
from .conditions import Conditions
from .conventions import MODULI
from .drafts import named
from .entries import Trait
from .names import Model, Names, Spelling
from .spans import Trees
from .subscripts import letters_of
from .vocabulary import COUNTERS

_KEPT = ("convex", "concave", "quadratic", "twice_differentiable")
_DIFFERENTIABLE = {"differentiable", "quadratic", "twice_differentiable"}


def subjects(trait: Trait, trees: Trees) -> list[str]:
    found = []
    for clause in trees(trait.subject).children[::2]:
        factor = clause.only("factor")
        spelt = Spelling(factor) if factor is not None and factor.children[0].type == "NAME" else None
        if spelt is None or spelt.rest:
            raise trait.subject.error(clause.position, "this must be the name of a function, such as f")
        if spelt.index is not None and letters_of(spelt.index) & COUNTERS:
            raise trait.subject.error(
                clause.position, "a family of functions is not supported: say this of one function"
            )
        found.append(spelt.name)
    return found


def note_traits(traits: list[Trait], trees: Trees, names: Names) -> None:
    for trait in traits:
        for name in subjects(trait, trees):
            names.models.setdefault(name, Model()).flags |= dict.fromkeys(trait.flags)
    for trait in traits:
        if any(name.endswith("prime") for name in subjects(trait, trees)):
            advice = "say this of the function itself, as in f is L-smooth, or use another letter"
            raise trait.subject.error(trees(trait.subject).position, f"this may be a derivative: {advice}")
        for model in (names.models[name] for name in subjects(trait, trees)):
            if trait.domain is not None:
                if Conditions(trait.domain, names).hypothesis(trees(trait.domain)) is not TRUE:
                    raise trait.domain.error(trees(trait.domain).position, "a function's domain is the whole space")
                model.on_numbers = "argument" in names.reals
                names.reals.discard("argument")
            if trait.value is not None:
                value = Conditions(trait.value, names).expression(trees(trait.value))
                if model.parameters.setdefault(trait.parameter, value) is not value:
                    raise trait.value.error(trees(trait.value).position, "this function has such a constant already")
                names.moduli += [value] * (trait.parameter in MODULI)


def class_of(name: str, model: Model, dimension: Term, parameters: dict[str, Term], terms: Iterable[Term]) -> Variable:
    """A function need not be differentiable unless it is called so, is smooth, or has its gradient taken."""
    asked = {part.name for term in terms for part in term.walk() if part.op == "call" and part.args[0].name == name}
    differentiable = _DIFFERENTIABLE & set(model.flags) or "smooth" in parameters or asked - {"value", "ridge"}
    flags = [flag for flag in _KEPT if flag in model.flags]
    if not differentiable:
        finite = "finite" in model.flags or "lipschitz" in parameters
        flags += ["nonsmooth", *["extended"] * ("extended" in model.flags and not finite)]
    return Variable("function", () if model.on_numbers else (dimension,), parameters, tuple(flags))


def left_by_an_unused_class(variable: Variable, used: frozenset[str]) -> list[Term]:
    """A function that the claim never mentions still exists, and that says something of its constants."""
    found = constraints(variable)
    return found if any(term.free & used for term in found) else []


def as_lipschitz(hypothesis: Term, models: dict[str, Model]) -> tuple[str, Term] | None:
    """‖∇f(x)‖ ≤ G for all x says that f is G-Lipschitz, and such functions can be built where none would be met."""
    if hypothesis.op != "forall" or hypothesis.args[1].op not in ("le", "ge"):
        return None
    length, bound = hypothesis.args[1].args[:: 1 if hypothesis.args[1].op == "le" else -1]
    if length.op == "pow" and length.args[1] is TWO and bound.op == "pow" and bound.args[1] is TWO:
        length, bound = length.args[0], Term("abs", bound.args[:1])
    if length.op not in ("norm", "abs") or length.args[0].op != "call" or length.args[0].name != "grad":
        return None
    function, point = length.args[0].args
    constant = not bound.free & {hypothesis.name, *models} and not any(part.op == "at" for part in bound.walk())
    if point is not named(hypothesis.name) or not constant or "lipschitz" in models[function.name].parameters:
        return None
    return function.name, bound
