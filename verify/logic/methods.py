"""The terms that only methods have: choices, random steps, and hypotheses about sets and minimisers.

A *choice* is any one of several values, such as a subgradient. A claim is about every way of choosing, made anew
at each place where the term stands. So it may stand only as a whole step or definition, or in an inclusion.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from .chance import AVERAGES
from .matrices import has_matrices
from .objectives import line_of, objective_of
from .terms import ZERO, Term, call, le, op, sym
from .types import ClaimError

if TYPE_CHECKING:
    from .statement import Statement

SELECTIONS = ("subgradient", "element")  # of a function's subdifferential, and of a map's image
NOISES = ("noisy", "bounded")
DEVIATIONS = ("near", *NOISES)
METHOD_KINDS = ("set", "map", "family", "deviation")
_OPERATORS = ("argmin", "suboptimality", "concavity", "uniform")


def is_selection(term: Term) -> bool:
    return term.op == "call" and term.name in SELECTIONS


def is_deviation(term: Term) -> bool:
    return term.op == "call" and term.name in DEVIATIONS


def is_draw(term: Term) -> bool:
    return term.op == "uniform" or (term.op == "call" and term.name in NOISES)


def is_choice(term: Term) -> bool:
    return term.op in ("argmin", "uniform") or is_selection(term) or is_deviation(term)


def has_method_terms(statement: Statement) -> bool:
    return any(variable.kind in METHOD_KINDS for variable in statement.variables.values()) or any(
        term.op in _OPERATORS or is_choice(term) or (term.op == "mean" and not statement.random_names)
        for term in statement.subterms()
    )


def has_members_of_classes(statement: Statement) -> bool:
    """Whether it has functions of vectors, maps or sets, and nothing that the model of methods is sure to lack."""
    kinds = {variable.kind for variable in statement.variables.values() if variable.shape}
    is_plain = kinds <= {"function", *METHOD_KINDS, "array", "sequence"} and not statement.is_numerical
    is_plain = is_plain and not (statement.random_names or statement.is_analytic or has_matrices(statement))
    return is_plain and bool(kinds & {"function", *METHOD_KINDS})


def random_sequences(statement: Statement) -> list[str]:
    return [name for name, recurrence in statement.sequences.items() if is_draw(recurrence.step)]


def lies_in(point: Term, convex_set: Term) -> Term:
    return le(call(convex_set, "distance", point), ZERO)


def minimizes(point: Term, domain: Term, variable: str, body: Term) -> Term:
    return le(Term("suboptimality", (domain, point, body), variable), ZERO)


def is_convex(space: Term, variable: str, body: Term) -> Term:
    return le(Term("concavity", (space, body), variable), ZERO)


def vanishing(relation: Term) -> Term | None:
    """The distance, suboptimality or concavity that one of the three relations above says is 0."""
    if relation.op != "le" or relation.args[1] is not ZERO:
        return None
    measure = relation.args[0]
    is_distance = measure.op == "call" and measure.name == "distance"
    return measure if is_distance or measure.op in ("suboptimality", "concavity") else None


def signed_summands(term: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op not in ("add", "neg"):
        yield sign, term
    for arg in term.args if term.op in ("add", "neg") else ():
        yield from signed_summands(arg, sign if term.op == "add" else -sign)


def zero_sum(relation: Term) -> list[tuple[int, Term]]:
    """The vectors, with their signs, that an equation says add up to 0. With a selection among them, it is an
    inclusion.
    """
    if relation.op != "eq" or relation.args[0].op != "norm" or relation.args[1] is not ZERO:
        return []
    return list(signed_summands(relation.args[0].args[0]))


def check_methods(statement: Statement) -> None:
    for term in statement.subterms():
        if term.op == "argmin" and not term.shape:
            line_of(term)
        elif term.op in ("argmin", "suboptimality", "concavity"):
            _check_objective(statement, term)
    for term in _ordinary_parts(statement):
        if any(is_choice(part) or part.op in ("suboptimality", "concavity") for part in term.walk()):
            raise ClaimError(
                "give a subgradient or a minimiser a name under where, as in g_k \\in \\partial f(x_k), and use that"
            )
    _check_chance(statement)


def _check_objective(statement: Statement, binder: Term) -> None:
    objective = objective_of(binder)
    if binder.op == "argmin" and any(summand.over is not None for summand in objective.summands):
        raise ClaimError("a step cannot minimise a sum over a family")
    for name in binder.args[-1].free - {binder.name}:
        if name in statement.definitions and binder.name in statement.depends(sym(name)):
            raise ClaimError(f"{name} depends on {binder.name}, which an argmin binds: rename one of the two")


def _ordinary_parts(statement: Statement) -> Iterator[Term]:
    """All of the statement, but for the choices and measures that stand where they may."""
    yield statement.shows
    for hypothesis in statement.hypotheses:
        if (measure := vanishing(hypothesis)) is not None:
            yield from measure.args
        elif summands := zero_sum(hypothesis):
            yield from (part for _, term in summands for part in (term.args if is_selection(term) else (term,)))
        else:
            yield hypothesis
    for name in statement.variables:
        yield from statement.parts_of(name)
    for name, recurrence in statement.sequences.items():
        yield from recurrence.initial.values()
        step = recurrence.step
        if is_draw(step) or is_deviation(step):
            occasion = step.args[1]
            if recurrence.initial or recurrence.offset or occasion.op != "sym" or occasion.name != recurrence.index:
                raise ClaimError(f"say what {name} is at every index, with no start and no shift")
        if is_deviation(step):
            centre = step.args[2]
            yield from (*(centre.args if is_selection(centre) else (centre,)), step.args[3])
        else:
            yield from step.args if is_choice(step) else (step,)
    for body in statement.definitions.values():
        yield from body.args if body.op == "argmin" or is_selection(body) else (body,)


def _check_chance(statement: Statement) -> None:
    """One sequence may be random, and only the conclusion's expectations may speak of it."""
    random = random_sequences(statement)
    if len(random) > 1:
        raise ClaimError(f"only one sequence may be drawn at random, and here {' and '.join(random)} are")
    means = {term.op for term in statement.subterms()} & {*AVERAGES, "conditional"} - {"probability"}
    if means and not (random or statement.random_names):
        raise ClaimError(
            "nothing here is random: say that X is a random variable, "
            "or give the conditional mean of a direction, or the law of an index"
        )
    if random and (statement.random_names or means - {"mean"}):
        raise ClaimError("of a method with random steps, only a plain mean can be taken")
    if not random:
        return
    drawn = statement.sequences[random[0]]
    if statement.depends(drawn.step.args[0]) & {*random, drawn.index}:
        raise ClaimError("the range of a random index must be fixed")
    outside = statement.expand(statement.shows).rewrite(_without_means)
    fixed = [outside, *statement.given, *(part for name in statement.variables for part in statement.parts_of(name))]
    if any(random[0] in statement.depends(term) for term in fixed):
        raise ClaimError("a random quantity may stand only in the conclusion, inside \\mathbb{E}[…]")
    if any(term.op == "mean" for name in statement.sequences for p in statement.parts_of(name) for term in p.walk()):
        raise ClaimError("a recurrence cannot take an expectation")
    if any(statement.variables[name].shape for name in statement.free_sequences):
        raise ClaimError("beside a random step, each sequence of vectors needs a recurrence")


def _without_means(term: Term) -> Term:
    if term.op != "mean":
        return term
    return op("zeros", *term.shape) if term.shape else ZERO
