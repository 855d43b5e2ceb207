"""The last step for a claim about chance: a relation about a random quantity holds almost surely.

It takes drafts as well as typed statements, so that LaTeX and Python mean the same.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..logic.chance import AVERAGES, LAWS, almost_surely, indicator, is_identical, law_of, varies
from ..logic.indices import offset
from ..logic.statement import Statement
from ..logic.terms import INFINITY, ONE, TWO, ZERO, Term, all_of, conjuncts, gt, lt, upward
from ..logic.types import ClaimError
from ..notation.latex import latex_name
from .estimates import estimate


def with_chance(statement: Statement) -> Statement:
    if not statement.random_names:
        return statement
    for term in (term for term in statement.subterms() if term.op in AVERAGES):
        if not all(statement.depends(arg) & statement.random_names for arg in term.args):
            raise ClaimError("nothing in this average is random: say which of its letters are random variables")
    given = [_surely(_of_the_first(term, statement), statement) for term in statement.given]
    given = list(dict.fromkeys([*given, *_needs_of_laws(statement), *_needs_of_conditions(statement)]))
    return replace(statement, given=tuple(given), shows=_surely(statement.shows, statement))


def _surely(relation: Term, statement: Statement) -> Term:
    if not varies(relation, statement):
        return relation
    if relation.op == "and":
        return all_of(*(_surely(part, statement) for part in relation.args))
    *outer, inside = relation.args
    has_a_random_guard = inside.op == "implies" and varies(inside.args[0], statement)
    if relation.op in ("every", "forall", "implies") and not has_a_random_guard:
        return relation.with_args((*outer, _surely(inside, statement)))
    return almost_surely(relation)


def _of_the_first(hypothesis: Term, statement: Statement) -> Term:
    """Terms with one law meet a hypothesis together, if it is about one of them and nothing else that is random."""
    if hypothesis.op in ("and", "forall"):
        return hypothesis.with_args(tuple(_of_the_first(arg, statement) for arg in hypothesis.args))
    if hypothesis.op != "every":
        return hypothesis
    low, high, body = hypothesis.args
    draws = {part for part in statement.expand(body).walk() if part.name in statement.random_names}
    draw = draws.pop() if len(draws) == 1 else ZERO
    if draw.op != "at" or draw.args[0].op != "sym" or draw.args[0].name != hypothesis.name or low.op != "num":
        return hypothesis
    stated = list(map(upward, statement.hypotheses))
    starts = (h.args[0] for h in stated if h.op in ("le", "lt") and h.args[1] is high)
    has_a_term = high is INFINITY or any((offset(end, low) or 0) >= 0 for end in (high, *starts) if not end.free)
    first = body.replace(draw, draw.with_args((ONE if low is ZERO and high is INFINITY else low,)))
    is_alike = is_identical(statement.variables[draw.name]) and hypothesis.name not in first.free
    return first if has_a_term and is_alike else hypothesis


def _needs_of_laws(statement: Statement) -> Iterator[Term]:
    """That each law exists, unless that is plain or was said."""
    stated = set(map(upward, statement.hypotheses))
    for name, variable in statement.variables.items():
        law = law_of(variable)
        for need in conjuncts(LAWS[law[0]].exists(*law[1])) if law else ():
            if not need.free and estimate(need, {}) == 0:
                raise ClaimError(f"the law of {latex_name(name)} has no such parameters")
            if (need.free or estimate(need, {}) != 1) and not _is_plain(need, stated, statement):
                stated.add(upward(need))
                yield need


def _needs_of_conditions(statement: Statement) -> Iterator[Term]:
    """An event that the conclusion conditions on can happen."""
    shows = statement.expand(statement.shows)
    for quotient in (term for term in shows.walk() if term.op == "div" and term.args[1].op == "probability"):
        average, (event,) = quotient.args[0], quotient.args[1].args
        joint = average.args[0] if average.op in ("mean", "probability") else ZERO
        is_given = (joint.op == "and" and joint.args[-1] is event) or joint.args[:1] == (indicator(event),)
        need = gt(quotient.args[1], 0)
        if is_given and event.free <= shows.free and upward(need) not in map(upward, statement.hypotheses):
            yield need


def _is_plain(need: Term, stated: set[Term], statement: Statement) -> bool:
    if need.op == "eq":
        kind = statement.variables.get(need.args[0].name)
        return need.args[0].op == "sym" and kind is not None and kind.kind in ("integer", "dimension")
    low, high = upward(need).args
    lower_ends = (h.args[0] for h in stated if h.op in ("le", "lt") and h.args[1] is high)
    if upward(need) in stated or lt(low, high) in stated or any((offset(end, low) or 0) > 0 for end in lower_ends):
        return True
    is_a_square = low is ZERO and high.op == "pow" and high.args[1] is TWO
    return is_a_square and _is_plain(gt(high.args[0], 0), stated, statement)
