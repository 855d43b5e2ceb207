"""Signs that follow at once from a goal's hypotheses."""

from __future__ import annotations

from functools import cached_property

from ..exact.algebra import Algebra, Rejected
from ..exact.intervals import Enclosures
from ..logic.terms import ZERO, Term, op, upward
from .goals import Goal


class Signs:
    """`knows(relation)` is True only if the relation holds wherever it is defined and the hypotheses hold."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.enclose = goal, Enclosures(goal.box)
        self._algebra = Algebra()
        self._known: dict[tuple[Term, bool], bool] = {}

    @cached_property
    def _slacks(self) -> list[tuple[Term, bool]]:
        """What each inequality among the hypotheses says is not negative, and whether it is strict."""
        relations = (h for h in map(upward, self.goal.given) if h.op in ("le", "lt"))
        return [(h.args[1] - h.args[0], h.op == "lt") for h in relations]

    def knows(self, relation: Term) -> bool:
        if relation in self.goal.given or self.enclose.truth(relation):
            return True
        if relation.op in ("and", "or"):
            return (all if relation.op == "and" else any)(map(self.knows, relation.args))
        low, high = upward(relation).args
        if relation.op == "ne":
            return self._positive(high - low, True) or self._positive(low - high, True)
        return relation.op != "eq" and self._positive(high - low, relation.op in ("lt", "gt"))

    def _positive(self, term: Term, strict: bool) -> bool:
        if (term, strict) not in self._known:
            self._known[term, strict] = False  # so that a circle of hypotheses proves nothing
            self._known[term, strict] = (
                self.enclose.truth(op("gt" if strict else "ge", term, ZERO)) is True
                or self._by_structure(term, strict)
                or self._by_hypothesis(term, strict)
            )
        return self._known[term, strict]

    def _by_structure(self, term: Term, strict: bool) -> bool:
        args = term.args
        match term.op:
            case "add":
                return all(self._positive(a, False) for a in args) and (
                    not strict or any(self._positive(a, True) for a in args)
                )
            case "mul" | "min":
                return all(self._positive(a, strict) for a in args)
            case "div":
                return self._positive(args[0], strict) and self._positive(args[1], False)
            case "max":
                return any(self._positive(a, strict) for a in args)
            case "pow":
                return self._positive(args[0], strict)
            case "log":
                return self._positive(args[0] - 1, strict)
            case "abs":
                return self._positive(args[0], strict) or self._positive(-args[0], strict)
            case "binomial" if not strict and args[0].is_integer:
                return self._positive(args[0], False)
            case "sum" if not strict and term.name not in self.goal.names | args[0].free:
                inside = self.goal.assuming(op("ge", term.bound, args[0]))
                return Signs(inside)._positive(args[2], False)
        return term.operator.sign == "positive" or (term.operator.sign == "kept" and self._positive(args[0], strict))

    def _by_hypothesis(self, term: Term, strict: bool) -> bool:
        """The term is a hypothesis's slack, times a positive constant or plus something positive."""
        algebra, most = self._algebra, max(3, term.size)
        for slack, is_strict in self._slacks:
            if slack.free.isdisjoint(term.free):
                continue
            try:
                own, known = algebra.ratio(term), algebra.ratio(slack)
                if not known:
                    continue
                multiple = algebra.ratio(term / slack).value if algebra.roots else own.over(known)
                left_over = algebra.ratio(term - slack) if algebra.roots else own - known
            except Rejected:
                continue
            # Where the slack is 0 the quotient is not defined, but its normal form still gives the identity.
            if multiple is not None and multiple > 0 and (is_strict or not strict):
                return True
            if len(left_over.top) > most or algebra.least_size(left_over) > most:
                continue
            rest = algebra.term(left_over)
            is_simpler = rest.size < 4 and term.name not in rest.free if term.op == "sym" else rest.size < term.size
            if is_simpler and self._positive(rest, strict and not is_strict):
                return True
        return False


def algebra_for(goal: Goal) -> Algebra:
    return Algebra(Signs(goal).knows)
