"""Random variables of any law, or of a named one, and what can be said of them.

A variable of kind `random` is one random number or vector, and a `sample` has one at each integer. Nothing is assumed
of how they depend on each other, but that all those with the same flag from `GROUPS` are mutually independent, and
that the terms of an `identical` sample have one law, as have all `identical` variables of kind `random`.
 They stand only inside the operators in `AVERAGES`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from .indices import offset
from .terms import ONE, TRUE, ZERO, Term, all_of, eq, ge, gt, le, lt, op
from .types import ClaimError

if TYPE_CHECKING:
    from .classes import Variable
    from .statement import Statement

RANDOM_KINDS = ("random", "sample")
GROUPS = ("independent", "independent_2", "independent_3")
AVERAGES = ("mean", "probability", "violation", "variance", "covariance")


class Law(NamedTuple):
    parameters: tuple[str, ...]
    latex: str
    exists: Callable[..., Term]  # of the parameters
    support: Callable[..., Term]  # of a value, and then the parameters


def _is_whole(x: Term) -> Term:
    return all_of(ge(x, 0), eq(x, op("floor", x)))


# A Gaussian vector has independent entries of one variance. The others are laws of numbers.
LAWS = {
    "gaussian": Law(("mean", "variance"), r"\mathcal{N}", lambda _, v: gt(v, 0), lambda *_: TRUE),
    "uniform": Law(("low", "high"), r"\mathrm{Unif}", lt, lambda x, a, b: all_of(gt(x, a), lt(x, b))),
    "exponential": Law(("rate",), r"\mathrm{Exp}", lambda rate: gt(rate, 0), lambda x, _: gt(x, 0)),
    "chi_square": Law(("degrees",), r"\chi^2", lambda n: all_of(ge(n, 1), _is_whole(n)), lambda x, _: gt(x, 0)),
    "poisson": Law(("rate",), r"\mathrm{Poisson}", lambda rate: gt(rate, 0), lambda x, _: _is_whole(x)),
    "rademacher": Law((), r"\mathrm{Rademacher}", lambda: TRUE, lambda x: op("or", eq(x, -1), eq(x, 1))),
    "bernoulli": Law(
        ("chance",),
        r"\mathrm{Bernoulli}",
        lambda p: all_of(ge(p, 0), le(p, 1)),
        lambda x, _: op("or", eq(x, 0), eq(x, 1)),
    ),
    "binomial": Law(
        ("trials", "chance"),
        r"\mathrm{Binomial}",
        lambda n, p: all_of(ge(n, 1), _is_whole(n), ge(p, 0), le(p, 1)),
        lambda x, n, _: all_of(_is_whole(x), le(x, n)),
    ),
}
FINITE_LAWS = ("bernoulli", "rademacher", "binomial")
PARAMETERS = {key: "0" * (key == "mean") for law in LAWS.values() for key in law.parameters}


def law_of(variable: Variable) -> tuple[str, list[Term]] | None:
    """The name of its law and the parameters, if it has a named one."""
    name = next((flag for flag in variable.flags if flag in LAWS), None) if variable.kind in RANDOM_KINDS else None
    return None if name is None else (name, [variable.parameters[key] for key in LAWS[name].parameters])


def group_of(variable: Variable) -> str:
    return next((flag for flag in variable.flags if flag in GROUPS), "")


def is_identical(variable: Variable) -> bool:
    return "identical" in variable.flags or law_of(variable) is not None


def almost_surely(event: Term) -> Term:
    """`violation` is the chance that an event fails."""
    return le(op("violation", event), ZERO)


def sure_event(relation: Term) -> Term | None:
    is_sure = relation.op == "le" and relation.args[0].op == "violation" and relation.args[1] is ZERO
    return relation.args[0].args[0] if is_sure else None


def indicator(event: Term) -> Term:
    return op("cases", ONE, event, ZERO, TRUE)


def draws_in(term: Term, statement: Statement) -> Iterator[Term]:
    """The random variables and the terms of samples that make a term random: those outside every average."""
    if term.op in AVERAGES or not statement.depends(term) & statement.random_names:
        return
    if term.op in ("sym", "at") and term.name in statement.random_names:
        yield term
    elif term.op == "sym":
        yield from draws_in(statement.definitions[term.name], statement)
    elif term.op == "at" and term.name in statement.sequences:
        yield term
    # E[X | Y] is a function of Y.
    for arg in term.args[term.op == "conditional" :]:
        yield from draws_in(arg, statement)


def varies(term: Term, statement: Statement) -> bool:
    return any(True for _ in draws_in(term, statement))


def has_bound_draws(term: Term, statement: Statement) -> bool:
    """Whether one draw, as it is written, stands for several."""
    return any(part.operator.binds and varies(part, statement) for part in term.walk())


def _are_in_one_group(draws: list[Term], statement: Statement) -> bool:
    groups = {group_of(statement.variables[draw.name]) for draw in draws}
    return len(groups) == 1 and "" not in groups


def are_independent(a: Term, b: Term, statement: Statement) -> bool:
    left, right = (list(draws_in(term, statement)) for term in (a, b))
    if not left or not right:
        return True
    is_plain = not (has_bound_draws(a, statement) or has_bound_draws(b, statement))
    return _are_in_one_group(left + right, statement) and all(
        x.name != y.name or (is_plain and x.op == "at" and bool(offset(x.args[0], y.args[0])))
        for x in left
        for y in right
    )


def has_independent_terms(binder: Term, statement: Statement) -> bool:
    """Whether each term of a sum or an extreme draws only at its own index, from independent samples."""
    body = binder.args[-1]
    draws = list(draws_in(body, statement))
    is_own = all(draw.args == (binder.bound,) for draw in draws) and not has_bound_draws(body, statement)
    return is_own and _are_in_one_group(draws, statement)


def check_chance(statement: Statement) -> None:
    for name in statement.random_names:
        variable = statement.variables[name]
        laws = [flag for flag in variable.flags if flag in LAWS]
        wanted = LAWS[laws[0]].parameters if laws else ()
        if len(laws) > 1 or set(variable.parameters) != set(wanted) or len(set(variable.flags) & set(GROUPS)) > 1:
            raise ClaimError(
                f"{name} must have one law, with all of its parameters, and one group to be independent in"
            )
        if variable.kind == "random" and laws and "identical" in variable.flags:
            raise ClaimError(f"give {name} and each of its copies the same named law")
        if variable.shape and laws not in ([], ["gaussian"]):
            raise ClaimError(f"{name} is a vector, and this is a law of numbers")
    if len({v.shape for v in statement.variables.values() if v.kind == "random" and "identical" in v.flags}) > 1:
        raise ClaimError("variables with one law must have one size")
    fixed = [*statement.given, statement.shows, *(t for name in statement.variables for t in statement.parts_of(name))]
    if any(varies(term, statement) for term in fixed):
        raise ClaimError("a random quantity may stand only inside a mean, a probability, or an almost sure relation")
    if any(statement.depends(t) & statement.random_names for n in statement.sequences for t in statement.parts_of(n)):
        raise ClaimError("a recurrence cannot depend on a random variable: write its terms as a sum")
    for term in statement.subterms():
        inner = term.args[1:] if term.op == "conditional" else ()
        if any(arg.op not in ("sym", "at") or arg.name not in statement.random_names for arg in inner):
            raise ClaimError("a mean can be conditional on random variables, or on an event")
        indices = term.args[:-1] if term.operator.binds else term.args if term.op == "at" else ()
        if any(varies(index, statement) for index in indices):
            raise ClaimError("an index, or the end of a range, cannot be random")
        if any(arg.op == "violation" for arg in term.args) and sure_event(term) is None:
            raise ClaimError("this is no almost sure relation")
