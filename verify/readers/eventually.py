"""From a draft that speaks of limits and hidden constants to a statement that has them, or to a question."""

from __future__ import annotations

from dataclasses import replace

from ..logic.analysis import is_infinite, moving_names
from ..logic.classes import Variable
from ..logic.methods import signed_summands
from ..logic.statement import Statement
from ..logic.terms import INFINITY, RELATIONS, ZERO, Term, all_of, conjuncts, eq, num, op, rational, upward
from ..logic.types import ClaimError
from ..notation.latex import latex_name
from ..notation.text import plain
from .binders import limit_of, moves_by_whole_steps
from .drafts import named
from .estimates import estimate
from .names import Moving, Names
from .order_sentences import DEPENDENT
from .vocabulary import COUNTERS

_SMALL_AND_POSITIVE = ("epsilon", "varepsilon", "delta", "eta", "lambda", "alpha", "gamma", "sigma", "tau", "mu")


def with_orders(draft: Statement, names: Names, restated: set[str], wider: bool) -> tuple[Statement, list[str]]:
    """`restated` are the variables of the conclusion's own "for all". Also gives where there are two readings."""
    for name in sorted(names.unranged.keys() & draft.variables.keys()):
        raise names.unranged[name]  # a hypothesis about that letter may be meant as its range
    sides = _Sides(draft, wider)
    draft = _with_constants(sides.of_limits(), names)
    if names.moving:
        draft = _with_the_limit(draft, names, sides.of(names.moving[0]))
    else:
        _refuse_unsaid_limits(draft, names)
    _refuse_eulers_constant(draft, names)
    for name in sorted(restated & draft.variables.keys() - moving_names(draft) if draft.eventually else ()):
        advice = "If so, give its range under given. If not, write the threshold out"
        raise ClaimError(f"may the threshold depend on {latex_name(name)}? {advice}")
    return draft, sides.doubts


class _Sides:
    """From which side a variable comes to its point, where the arrow does not say."""

    def __init__(self, draft: Statement, wider: bool) -> None:
        self.draft, self.wider, self.doubts = draft, wider, list[str]()

    def of(self, moving: Moving) -> Moving:
        name, point, side = moving
        if side or is_infinite(point):
            return moving
        stated = {upward(term).args for term in self.draft.hypotheses if upward(term).op in ("le", "lt")}
        side = ((point, named(name)) in stated) - ((named(name), point) in stated)
        if not side and point is ZERO and name in _SMALL_AND_POSITIVE:
            shown = latex_name(name)
            self.doubts.append(
                f"{plain(shown)} → 0 has two readings: from both sides, or from above. Write {shown} \\to 0^+ for that."
            )
            side = int(self.wider)
        return Moving(name, point, side)

    def of_limits(self) -> Statement:
        """Beside lim over ε, the hypothesis ε > 0 is about that ε, unless the claim has another."""
        draft, used = self.draft, set[Term]()

        def sided(term: Term) -> Term:
            if term.op != "limit" or term.name in draft.depends(draft.shows):
                return term
            moving = self.of(Moving(term.name, term.args[0], int(rational(term.args[1]) or 0)))
            used.update(about_it := [h for h in draft.hypotheses if term.name in h.free])
            _refuse_restrictions(about_it, moving)
            return term.with_args((term.args[0], num(moving.side), term.args[2]))

        shows = draft.shows.rewrite(sided)
        given = tuple(term for term in draft.hypotheses if term not in used) if used else draft.given
        return replace(draft, shows=shows, given=given)


def _refuse_restrictions(hypotheses: list[Term], moving: Moving) -> None:
    if not all(_holds_in_the_end(upward(term), moving) for term in hypotheses):
        raise ClaimError(f"a limit is over every {latex_name(moving.name)}, so no hypothesis can restrict that")


def _refuse_unsaid_limits(draft: Statement, names: Names) -> None:
    """In 3n² + n = O(n²) and eˣ = 1 + O(x), the variable is not meant to be any number."""
    if not names.hidden:
        return
    ranged = set().union(*map(draft.depends, draft.hypotheses), names.integers)
    numbers = {name for name, variable in draft.variables.items() if variable.kind == "real"}
    counts = {name for part in draft.subterms() if part.operator.binds for end in part.args[:-1] for name in end.free}
    counts |= {name for part in draft.subterms() if part.op == "at" for name in part.args[0].free}
    is_alone = names.has_a_remainder and len(draft.variables.keys() - set(draft.constants)) == 1
    for name in sorted(name for name in numbers - ranged - counts if is_alone or name in COUNTERS - {"t"}):
        shown = latex_name(name)
        raise ClaimError(rf"say what {shown} tends to, as in {shown} \to \infty under given, or give its range")


def _refuse_eulers_constant(draft: Statement, names: Names) -> None:
    ranged = set().union(*map(draft.depends, draft.hypotheses), names.reals)
    if "gamma" not in draft.variables.keys() - ranged:
        return
    parts = list(draft.expand(draft.shows).walk())
    totals = [part for part in parts if part.op in ("sum", "series", "int")]
    if totals and any(part.op == "log" for part in parts) and not any("gamma" in total.free for total in totals):
        raise ClaimError(r"Euler's constant is not supported. If \gamma is a variable, give its range")


def _with_the_limit(draft: Statement, names: Names, moving: Moving) -> Statement:
    name, point, side = moving
    variable = named(name)

    def as_a_limit(term: Term) -> Term:
        if term.op != "tends":
            return term
        value, target = (draft.expand(arg) if name in draft.depends(arg) else arg for arg in term.args)
        if name in target.free or name not in value.free:
            raise ClaimError(f"what tends to a limit must depend on {latex_name(name)}, and the limit must not")
        return eq(limit_of(variable, point, side, value, names), target)

    shows = draft.shows.rewrite(as_a_limit)
    if shows is not draft.shows:
        about_it = [term for term in draft.hypotheses if name in draft.depends(term)]
        _refuse_restrictions(about_it, moving)
        if name not in draft.depends(shows):
            return replace(draft, shows=shows, given=tuple(term for term in draft.hypotheses if term not in about_it))
    if draft.variables.keys() - {name, *draft.constants}:
        for said in (said for said in names.constants.values() if said.is_absolute):
            advice = r"give the range of the limit's variable, as in n \ge 2"
            raise said.names.error(0, f"in a limit, a constant may depend on the other variables: {advice}")
    kind = draft.variables.get(name, Variable())
    if point is not INFINITY:
        if kind.kind != "real":
            raise ClaimError(f"{latex_name(name)} must be a real number to tend to one")
        kind = Variable(parameters={"toward": point})
        beside = op("lt", *(point, variable)[:: side or 1])
        if side and beside not in map(upward, draft.hypotheses):
            draft = replace(draft, given=(*draft.given, beside))
    elif kind.kind == "real" and moves_by_whole_steps(variable, draft.expand(shows), names):
        kind = Variable("integer")
    variables = {other: Variable() for other in point.free} | draft.variables | {name: kind}
    return replace(draft, variables=variables, shows=shows, eventually=name)


def _holds_in_the_end(relation: Term, moving: Moving) -> bool:
    variable = named(moving.name)
    if relation.op not in ("le", "lt") or variable not in relation.args:
        return False
    is_above = relation.args[1] is variable
    end = relation.args[not is_above]
    if moving.name in end.free or moving.point is INFINITY:
        return moving.name not in end.free and is_above
    if end is moving.point:
        return moving.side == (1 if is_above else -1)
    return estimate(op("lt", *relation.args).substitute({moving.name: moving.point}), {}) == 1


def _with_constants(draft: Statement, names: Names) -> Statement:
    hidden = {*names.hidden, *names.constants}
    if not hidden:
        return draft
    for name, said in names.constants.items():
        if not names.moving and {*name.partition("_")[2].split(",")} & draft.variables.keys():
            raise said.names.error(0, DEPENDENT)
    signs = {op("lt", ZERO, named(name)) for name in hidden}
    given = [all_of(*(part for part in conjuncts(term) if upward(part) not in signs)) for term in draft.given]
    unsigned = {name for name, said in names.constants.items() if not said.is_positive}
    unsigned -= {name for term in draft.hypotheses if upward(term) in signs for name in term.free}
    for link in (upward(link) for link in draft.shows.walk() if link.op in RELATIONS):
        for sign, part in signed_summands(link.args[1] - link.args[0]):
            if part.op == "sym" and part.name in unsigned and (sign < 0 or link.op not in ("le", "lt")):
                raise ClaimError(f"a hidden constant is positive: say {latex_name(part.name)} > 0, if that is meant")
    variables = {name: Variable("constant") if name in hidden else each for name, each in draft.variables.items()}
    return replace(draft, variables=variables, given=tuple(term for term in given if conjuncts(term)))
