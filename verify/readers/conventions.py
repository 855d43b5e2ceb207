"""What authors leave unsaid: counts are integers from their first value on, and moduli are positive."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from ..language.operations import BINDERS_OF_INDICES
from ..language.statement import Statement, Variable
from ..language.terms import ZERO, Term, num, op, rational, sym, upward

MODULI = ("strongly_convex", "smooth")

_RATIONAL = ("num", "sym", "add", "mul", "neg", "abs", "min", "max", "dot")
_DOMAINS = {"div": "ne", "sqrt": "ge", "log": "gt"}  # how the last argument must compare with 0


def with_conventions(statement: Statement, reals: set[str], first_index: Callable[[str], int]) -> Statement:
    """Whatever is added here is shown in the reading."""
    variables, least_of = dict(statement.variables), dict[str, int]()
    stated = [upward(term) for term in statement.hypotheses]
    outer = [part for term in (statement.shows, *statement.given) for part in statement.expand(term).walk()]
    for term in outer:
        for count, least in _counts(term, first_index):
            for name, offset in _whole_parts(count):
                if name not in variables or not variables[name].is_number or name in reals:
                    continue
                variables[name] = Variable("integer")
                # An empty sum has a value, so any lower bound that the author states may mean to allow one.
                bounded = _has_lower_bound(sym(name), stated, constant=term.op not in ("sum", "product"))
                if least is not None and offset is not None and not bounded:
                    start = least - min(offset, 0)
                    least_of[name] = max(start, least_of.get(name, start))
    denominators = [term.args[1] for term in outer if term.op == "div"]
    implied = [
        op("ge", sym(name), num(1 if least == 0 and any(_vanishes(d, name) for d in denominators) else least))
        for name, least in least_of.items()
    ]
    moduli = [v.parameters[key] for v in variables.values() for key in MODULI if key in v.parameters]
    implied += [op("gt", m, ZERO) for m in moduli if m.free and not _has_lower_bound(m, stated, constant=True)]
    return _with_equations_solved(
        replace(statement, variables=variables, given=(*statement.given, *dict.fromkeys(implied)))
    )


def _with_equations_solved(statement: Statement) -> Statement:
    """Given η = 1/√T, hardly any exact instance meets the hypothesis. As a definition it says the same."""
    for equation in (term for term in statement.given if term.op == "eq" and term.args[0].op == "sym"):
        name, value = equation.args[0].name, equation.args[1]
        parts = list(statement.expand(value).walk())
        is_real = name in statement.variables and statement.variables[name].kind == "real"
        if not is_real or name in statement.depends(value) or all(map(_keeps_rationals, parts)):
            continue
        if not all(_keeps_rationals(part) or part.op in (*_DOMAINS, "exp", "e", "pi", "norm") for part in parts):
            continue
        domain = [
            op(_DOMAINS[part.op], part.args[-1], ZERO) for part in parts if part.op in _DOMAINS and part.args[-1].free
        ]
        given = dict.fromkeys((*(term for term in statement.given if term is not equation), *domain))
        variables = {other: variable for other, variable in statement.variables.items() if other != name}
        solved = replace(
            statement, variables=variables, given=tuple(given), definitions={**statement.definitions, name: value}
        )
        return _with_equations_solved(solved.pruned())
    return statement


def _keeps_rationals(part: Term) -> bool:
    return part.op in (*_RATIONAL, "div") or (
        part.op == "pow" and part.args[1].op == "num" and part.args[1].value.denominator == 1
    )


def _counts(term: Term, first_index: Callable[[str], int]) -> Iterator[tuple[Term, int | None]]:
    """The arguments of this term that must be integers, each with its least value if that is known."""
    if term.op in BINDERS_OF_INDICES:
        low = rational(term.args[0])
        yield from ((term.args[0], None), (term.args[1], None if low is None else int(low)))
    elif term.op == "at":
        yield term.args[0], first_index(term.name)
    elif term.op == "factorial" or (term.op == "binomial" and term.args[1].free):
        yield from ((arg, 0) for arg in term.args)


def _has_lower_bound(value: Term, stated: list[Term], constant: bool) -> bool:
    for term in stated:
        if term.op in ("eq", "or") and term.free == value.free:
            return True
        if term.op in ("le", "lt") and term.args[1] is value and not (constant and term.args[0].free):
            return True
    return False


def _vanishes(term: Term, name: str) -> bool:
    """Whether the term is plainly 0 when this variable is, as in a rate of 1/k."""
    if term.op in ("sqrt", "pow"):
        return _vanishes(term.args[0], name)
    return term is sym(name) or (term.op == "mul" and any(_vanishes(arg, name) for arg in term.args))


def _whole_parts(count: Term) -> list[tuple[str, int | None]]:
    """The variables that must be integers for a count to be one, each with its offset if it stands alone."""
    if count.op == "sym":
        return [(count.name, 0)]
    if count.op not in ("add", "neg", "mul"):
        return []
    parts = [part for arg in count.args for part in _whole_parts(arg)]
    constants = [value for arg in count.args if (value := rational(arg)) is not None]
    if count.op == "add" and len(parts) == 1 and parts[0][1] == 0 and len(constants) == len(count.args) - 1:
        return [(parts[0][0], int(sum(constants)))]
    return [(name, None) for name, _ in parts]
