"""What authors leave unsaid: counts are integers from their first value on, and moduli are positive.

A convention fills a gap. It never overrides a range that was stated.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..logic.classes import Variable
from ..logic.indices import constant, linear, lower_bounds, offset, tidy
from ..logic.statement import Statement
from ..logic.terms import INFINITY, ONE, OVER_INDICES, ZERO, Term, ge, gt, le, num, op, rational, upward
from ..logic.types import ClaimError
from ..notation.latex import GREEK, latex_name
from ..notation.text import plain
from .drafts import named
from .estimates import estimate
from .names import Names

MODULI = ("strongly_convex", "smooth", "lipschitz", "strongly_monotone", "cocoercive")

_RATIONAL = ("num", "sym", "add", "mul", "neg", "abs", "min", "max", "dot")
_DOMAINS = {"div": "ne", "sqrt": "ge", "log": "gt"}  # how the last argument must compare with 0
_REAL_LETTERS = frozenset((*GREEK, "x", "y", "z"))
_POWERS = frozenset("jkmn")  # as the exponent of a matrix, these are integers
_FAR_BELOW, _ABOVE = (-1000, -1001), (1, 2, 3, 10, 1000, 10**9)


def two_starts(name: str, early: int | None, late: int) -> str:
    shown = latex_name(name)
    first = f"from {plain(shown)} = {early}" if early is not None else f"for every integer {plain(shown)}"
    return f"The claim has two readings: {first}, or from {late}. Add the range, as in {shown} \\ge {late}."


def with_conventions(
    statement: Statement, names: Names, first_index: Callable[[str], int], size_of: Callable[[Term], Term], wider: bool
) -> tuple[Statement, list[str]]:
    """Whatever is added here is shown in the reading. Also where there are two readings, of which `wider` picks one."""
    variables, implied = dict(statement.variables), list[Term]()
    late, early = dict[str, int](), dict[str, int]()
    stated = [upward(statement.expand(term)) for term in statement.hypotheses]
    lows = lower_bounds(stated, variables)
    outer = [
        pair for term in (statement.shows, *statement.given) for pair in _parts(statement.expand(term), frozenset())
    ]
    for term, bound in outer:
        for count, least in _counts(term, first_index):
            for name, shift in _whole_parts(count):
                if name in bound or name not in variables or not variables[name].is_number:
                    continue
                if variables[name].kind == "real" and _is_stated_real(name, term, stated, names):
                    continue
                variables[name] = Variable("integer")
                # An empty sum has a value, so any lower bound that the author states may mean to allow one.
                if (
                    least is not None
                    and shift is not None
                    and not _has_lower_bound(name, stated, term.op in ("sum", "product"))
                ):
                    start = least - min(shift, 0)
                    late[name] = max(start, late.get(name, start))
                    if (sure := _sure_start(name, term, start, shift, names)) is not None:
                        early[name] = max(sure, early.get(name, sure))
        for name, start in _starts_of_multiples(term, first_index):
            if name in variables and name not in bound and not _has_lower_bound(name, stated, True):
                late[name], early[name] = (max(start, starts.get(name, start)) for starts in (late, early))
        for limit in _within_its_list(term, bound, stated, names, size_of):
            index, last = limit.args
            if index.free or last.name not in lows:
                implied.append(limit)
            elif (needed := constant(index) or 0) > lows[last.name]:  # the stated range allows a shorter list
                late[last.name], early[last.name] = max(needed, late.get(last.name, needed)), lows[last.name]
    for name in names.counts:
        if variables.get(name) == Variable() and not _is_stated_real(name, ONE, stated, names):
            variables[name] = Variable("integer")
    denominators = [term.args[1] for term, bound in outer if term.op == "div" and not bound & late.keys()]
    for name, least in (late if wider else early).items():
        least = 1 if least == 0 and any(_vanishes(d, name) for d in denominators) else least
        implied += [ge(named(name), num(least))] * (not _rules_out(stated, name, least))
    implied += [gt(modulus, ZERO) for modulus in names.moduli if _lacks_a_sign(modulus, stated)]
    given = (*statement.given, *(term for term in dict.fromkeys(implied) if upward(term) not in stated))
    doubts = [two_starts(name, early.get(name), least) for name, least in late.items() if early.get(name) != least]
    return _with_equations_solved(replace(statement, variables=variables, given=given)), doubts


def _starts_of_multiples(term: Term, first_index: Callable[[str], int]) -> list[tuple[str, int]]:
    """In x_{2k} and x_{m+n}, each letter counts from 0, or from where the sequence has a term."""
    index = linear(term.args[0]) if term.op == "at" else {}
    shift = index.pop(ONE, 0)
    if sum(index.values()) < 2 or any(part.op != "sym" or count < 0 for part, count in index.items()):
        return []
    start = math.ceil((first_index(term.name) - shift) / sum(index.values())) if len(index) == 1 else 0
    return [(part.name, max(start, 0)) for part in index]


def _sure_start(name: str, term: Term, start: int, shift: int, names: Names) -> int | None:
    """The term suggests that this count begins at `start`. How far up does it begin on any reading?"""
    if term.op in ("every", "some"):  # k = 1, …, n − 1 may be empty
        return min(start, 1)
    if term.op == "at" and term.name in names.free_sequences - names.families.keys():
        if name in names.all_integers:
            raise ClaimError(f"a sequence has a first term: say where its index starts, as in {name} \\ge {start}")
        return min(start, 1 - min(shift, 0))  # it has terms before those that a hypothesis is about
    return None if term.op in ("sum", "product", "matrix_power") and name in names.all_integers else start


def _lacks_a_sign(modulus: Term, stated: list[Term]) -> bool:
    if not modulus.free or any(t.op in ("le", "lt") and t.args[1] is modulus and not t.args[0].free for t in stated):
        return False
    from_below_zero = any(t.op in ("le", "lt") and t.args[0].op == "neg" and t.args[1] is modulus for t in stated)
    if modulus.op != "sym" or from_below_zero:  # as of a weakly convex function
        return not (from_below_zero or modulus.op == "neg")
    # As in 0 ≤ μ/L, and in μ = qL with 0 ≤ q.
    from_zero = [term.args[1] for term in stated if term.op == "le" and term.args[0] is ZERO]
    values = [term.args[1] for term in stated if term.op == "eq" and term.args[0] is modulus]
    factors = {modulus.name, *(name for value in values for name in value.free if _vanishes(value, name))}
    may_be_zero = any(_vanishes(term, name) for term in from_zero for name in factors)
    return not (
        may_be_zero or _has_lower_bound(modulus.name, stated, False) or _rules_out(stated, modulus.name, 1e-300)
    )


def _parts(term: Term, bound: frozenset[str]) -> Iterator[tuple[Term, frozenset[str]]]:
    """Each subterm, with the names that are bound where it stands."""
    seen: set[tuple[Term, frozenset[str]]] = set()

    def visit(part: Term, bound: frozenset[str]) -> Iterator[tuple[Term, frozenset[str]]]:
        if (part, bound) not in seen:
            seen.add((part, bound))
            for arg in part.args:
                yield from visit(arg, bound | {part.name} if part.operator.binds and arg is part.args[-1] else bound)
            yield part, bound

    return visit(term, bound)


def _counts(term: Term, first_index: Callable[[str], int]) -> Iterator[tuple[Term, int | None]]:
    """The arguments of this term that must be integers, each with its least value if that is known."""
    if term.op in (*OVER_INDICES, "every", "some"):
        low = rational(term.args[0])
        yield from ((term.args[0], None), (term.args[1], None if low is None else int(low)))
    elif term.op == "matrix_power" and term.args[1].free <= _POWERS:
        letters = _whole_parts(term.args[1])
        is_shifted = any(shift is not None for _, shift in letters)
        yield from [(term.args[1], 0)] if is_shifted else ((named(name), 0) for name, _ in letters)
    elif term.op == "series":
        yield term.args[0], None
    elif term.op == "at":
        yield term.args[0], first_index(term.name)
    elif term.op == "entry":
        yield term.args[1], 1
    elif term.op == "factorial":
        yield term.args[0], 0
    elif term.op == "binomial":
        generalised = term.args[0].free & _REAL_LETTERS
        yield from ((arg, 0) for arg in term.args[bool(generalised) :])


def _within_its_list(
    term: Term, bound: frozenset[str], stated: list[Term], names: Names, size_of: Callable[[Term], Term]
) -> list[Term]:
    """A coordinate, or a member of a_1, …, a_n, is one that there is."""
    if term.op == "entry":
        index, last = term.args[1], size_of(term.args[0])
    elif term.op == "at" and term.name in names.families:
        index, last = term.args[0], names.families[term.name][1]
    else:
        return []
    if (
        last is INFINITY
        or index.free & bound
        or index is ONE
        or index.free & last.free
        or not (index.free or last.free)
    ):
        return []
    limited = any(h.op in ("le", "lt", "eq") and h.args[0].op == "sym" and h.args[0].name in index.free for h in stated)
    beyond = (
        term.op == "at"
        and not index.free
        and offset(index, names.families[term.name][0]) is not None
        and (rational(index) or 0) <= 1
    )
    return [] if limited or beyond else [le(tidy(index), last)]


def _is_stated_real(name: str, counted_in: Term, stated: list[Term], names: Names) -> bool:
    """By a declaration; or by a range with fractions in it, or next to no integers."""
    if name in names.reals:
        return True
    own = [term for term in stated if term.free == {name}]
    if not own:
        return False
    members = [x for x in range(-3, 4) if all(estimate(term, {name: x}) != 0 for term in own)]
    between = [x / 8 for x in range(-24, 25) if x % 8 and all(estimate(term, {name: x / 8}) == 1 for term in own)]
    beyond = any(all(estimate(term, {name: x}) != 0 for term in own) for x in (-3.5, 3.5))
    narrow = bool(between) and not beyond and len(members) <= 1
    # A limit or an index has no value between the integers, but a factorial or a binomial's top has.
    fractional = any((rational(side) or 0) % 1 for term in own for side in term.args)
    in_an_interval = name in names.in_intervals or (bool(between) and not beyond and name in _REAL_LETTERS)
    return narrow or (counted_in.op in ("factorial", "binomial") and (fractional or in_an_interval))


def _has_lower_bound(name: str, stated: list[Term], by_others: bool) -> bool:
    """Whether a hypothesis rules out very negative values; if not `by_others`, one about this variable alone."""
    for term in (term for term in stated if name in term.free and (by_others or term.free == {name})):
        if term.op in ("le", "lt") and term.args[1] is named(name):
            return True
        others = dict.fromkeys(term.free, 1.0)
        fails_far_below = all(estimate(term, others | {name: x}) == 0 for x in _FAR_BELOW)
        if fails_far_below and (term.free == {name} or any(estimate(term, others | {name: x}) == 1 for x in _ABOVE)):
            return True
    return False


def _rules_out(stated: list[Term], name: str, least: float) -> bool:
    """Whether an upper bound leaves nothing from `least` on."""
    upper = (t for t in stated if t.op in ("le", "lt") and t.free == {name} and t.args[0] is named(name))
    return any(estimate(term, {name: least}) == 0 for term in upper)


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


def _vanishes(term: Term, name: str) -> bool:
    """Whether the term is plainly 0 when this variable is, as in a rate of 1/k."""
    if term.op in ("sqrt", "pow", "div"):
        return _vanishes(term.args[0], name)
    return term is named(name) or (term.op == "mul" and any(_vanishes(arg, name) for arg in term.args))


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
