"""Hypotheses that an author may have left unsaid."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..logic.classes import Variable
from ..logic.matrices import has_matrices, is_matrix, is_positive, with_symmetry
from ..logic.methods import has_members_of_classes
from ..logic.quantifiers import every
from ..logic.statement import Statement
from ..logic.terms import INFINITY, ONE, TWO, ZERO, E, Term, all_of, call, fresh, ge, gt, le, lt, num, op, sym
from ..logic.types import INTEGER, IllTyped
from ..notation.text import plain_name
from .chance import missing_relations, with_independence
from .edits import Edit, Place
from .matrix_slips import unsaid

_RANGES = {
    ("ge", ZERO): 1.2, ("gt", ZERO): 1.25, ("ge", ONE): 1.45, ("le", ONE): 1.45, ("gt", ONE): 1.55, ("lt", ONE): 1.55,
    ("ge", TWO): 1.5, ("ge", E): 1.7, ("ge", num(3)): 1.9, ("ne", ZERO): 1.3, ("le", ZERO): 2.0, ("le", ONE / 2): 1.9,
    ("ge", num(4)): 2.1, ("ne", ONE): 1.5, ("ge", -ONE): 1.4, ("gt", -ONE): 1.45,
}  # fmt: skip


def with_hypothesis(statement: Statement, relation: Term, cost: float = 0) -> Edit:
    def put(term: Term) -> Statement:
        return with_symmetry(replace(statement, given=(*statement.given, term)))

    return Edit("range", cost, Place("hypothesis", op("and"), put), relation)


def _assuming(words: str, narrower: Statement, cost: float) -> Edit:
    """One that changes what a variable ranges over."""
    return Edit(words, cost, Place("hypothesis", op("and"), partial(_always, narrower)), op("and"))


def _always(statement: Statement, _: Term) -> Statement:
    return statement


def narrowings(statement: Statement) -> Iterator[Edit]:
    relations = [*_of_numbers(statement), *missing_relations(statement), *_of_vectors(statement)]
    relations += [*_of_sequences(statement), *_of_matrices(statement)]
    yield from (with_hypothesis(statement, relation, cost) for relation, cost in relations)
    yield from independence(statement)
    yield from _of_functions(statement)
    yield from _symmetry(statement)
    yield from _integrality(statement)


def spoken_numbers(statement: Statement) -> list[Term]:
    """The numbers that the conclusion depends on. A dimension counts if it is written there."""
    sizes = {size.name for variable in statement.variables.values() for size in variable.shape}
    spoken = statement.depends(statement.shows) - sizes | statement.expand(statement.shows).free
    names = (name for name, v in statement.variables.items() if v.type.is_number and v.kind != "constant")
    return [statement.symbol(name) for name in names if name in spoken - statement.random_names]


def _of_numbers(statement: Statement) -> Iterator[tuple[Term, float]]:
    numbers = [*spoken_numbers(statement), *map(statement.symbol, statement.constants)]
    for x in numbers:
        yield from ((op(sense, x, end), cost) for (sense, end), cost in _RANGES.items())
        if not x.is_integer:
            yield from ((le(op("abs", x), ONE), 1.6), (lt(op("abs", x), ONE), 1.65))
            yield from ((all_of(le(0, x), le(x, 1)), 1.6), (all_of(lt(0, x), lt(x, 1)), 1.65))
    for x, y in itertools.permutations(numbers, 2):
        yield from ((le(x, y), 1.8), (lt(x, y), 1.9))
        if x.name < y.name:
            yield from ((op("ne", x, y), 1.6), (le(x * y, ONE), 1.9), (le(x * y, TWO), 2.1), (lt(x * y, ONE), 2.1))
    # A step size is usually limited by a norm of the problem.
    scales = [call(statement.symbol(name), "norm") for name, v in statement.variables.items() if v.kind == "operator"]
    yield from ((le(x * scale**2, ONE), 1.6) for x in numbers for scale in scales)


def _of_vectors(statement: Statement) -> Iterator[tuple[Term, float]]:
    index = sym(fresh("i", statement.names), INTEGER)
    below_a_line = {name for term in statement.subterms() if term.op == "div" for name in term.args[1].free}
    has_entries = any(term.op in ("entry", "total") for term in statement.subterms())
    # A class of functions is the same wherever the origin lies. Unless the claim names it, a point there mends nothing.
    has_an_origin = not has_members_of_classes(statement) or any(
        term.op == "zeros" or (term.op == "norm" and term.args[0].op in ("sym", "at")) for term in statement.subterms()
    )
    for name, variable in statement.variables.items():
        if variable.kind != "array" or len(variable.shape) != 1:
            continue
        x = statement.symbol(name)
        yield from ((le(op("norm", x), bound), 1.7) for bound in (*spoken_numbers(statement), ONE))
        if not (variable.parameters or variable.flags):
            if has_an_origin:
                yield from ((op("eq", op("norm", x), ZERO), 1.2), (op("eq", op("norm", x), ONE), 1.9))
            yield from [(gt(op("norm", x), ZERO), 1.4)] * (name in below_a_line)
            yield from [(every(index, ONE, variable.shape[0], ge(op("entry", x, index), 0)), 1.3)] * has_entries


def _of_sequences(statement: Statement) -> Iterator[tuple[Term, float]]:
    """Its terms have a sign, or are in order: from the first that the hypotheses speak of."""
    index = sym(fresh("i", statement.names), INTEGER)
    for name in statement.free_sequences:
        ranges = (term for term in statement.subterms() if term.op in ("every", "sum", "product") and name in term.free)
        first = min((term.args[0] for term in ranges if term.args[0].op == "num"), key=lambda t: t.value, default=ZERO)
        this, following = statement.term_of(name, index), statement.term_of(name, index + 1)
        relations = [(ge(this, 0), 1.2), (gt(this, 0), 1.3), (le(this, 1), 1.7)] if not this.shape else []
        relations += [(le(following, this), 1.5), (ge(following, this), 1.5)] if not this.shape else []
        yield from ((every(index, first, INFINITY, relation), cost) for relation, cost in relations)


def _of_matrices(statement: Statement) -> Iterator[tuple[Term, float]]:
    yield from unsaid(statement) if has_matrices(statement) or _squares(statement) else ()


def _squares(statement: Statement) -> dict[str, Variable]:
    arrays = {name: v for name, v in statement.variables.items() if v.kind == "array"}
    return {name: v for name, v in arrays.items() if is_matrix(statement.symbol(name)) and len(set(v.shape)) == 1}


def _symmetry(statement: Statement) -> Iterator[Edit]:
    symmetric = {name: replace(v, flags=("symmetric",)) for name, v in _squares(statement).items() if not v.flags}
    for group in [*({name: variable} for name, variable in symmetric.items()), *[symmetric] * (len(symmetric) > 1)]:
        narrower = replace(statement, variables={**statement.variables, **group})
        shown = " and ".join(plain_name(name) for name in group)
        yield _assuming(f"assume that {shown} {'are' if len(group) > 1 else 'is'} symmetric", narrower, 0.9)
    squares = [statement.symbol(name) for name in _squares(statement)]
    if len(squares) > 1:
        yield with_hypothesis(statement, all_of(*map(is_positive, squares)), 1.4)


def independence(statement: Statement) -> Iterator[Edit]:
    yield from (_assuming(words, apart, 1.0) for words, apart in with_independence(statement))


def _of_functions(statement: Statement) -> Iterator[Edit]:
    for name, variable in statement.variables.items():
        is_bent = {"convex", "concave"} & set(variable.flags) or "strongly_convex" in variable.parameters
        for shape, cost in (("convex", 1.0), ("concave", 1.5)) if variable.kind in ("function", "family") else ():
            if not is_bent:
                variables = {**statement.variables, name: replace(variable, flags=(*variable.flags, shape))}
                yield _assuming(f"assume that {name} is {shape}", replace(statement, variables=variables), cost)


def _integrality(statement: Statement) -> Iterator[Edit]:
    for x in spoken_numbers(statement):
        if statement.variables[x.name] == Variable("real"):
            with contextlib.suppress(IllTyped):
                whole = statement.map(partial(Term.substitute, values={x.name: sym(x.name, INTEGER)}))
                whole = replace(whole, variables={**whole.variables, x.name: Variable("integer")})
                cost = 1.2 if x.name.lower() in tuple("ijkmn") else 2.2
                yield _assuming(f"assume that {plain_name(x.name)} is an integer", whole, cost)
