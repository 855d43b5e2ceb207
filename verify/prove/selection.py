"""Choose the few of many true facts that a goal about numbers needs. z3 is slow with a dozen that it does not.

z3 gives a counterexample to the goal under the facts chosen so far. A fact that it violates is added, and so on. If it
violates none, the facts that speak of a few further variables are asked whether those can have any values at all.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import z3

from ..kernel import smt
from ..kernel.goals import Goal
from ..logic.terms import RELATIONS, TRUE, Term
from .moves import is_opaque
from .z3_costs import Z3_SECONDS, z3_work

Z3_LIMIT = 150_000
_GROUP_LIMIT = 5000
_GROUP_WORK, _FACT_WORK = 900, 150  # nominal microseconds
_MOST_FACTS, _MOST_SETBACKS, _MOST_GROUPS = 24, 3, 60


class Selection(NamedTuple):
    chosen: list[int]  # positions among the facts
    suffices: bool  # whether z3 proves the goal from them. If not, a prover that knows more of exp and log still may.
    is_too_hard: bool = False  # whether z3 gave no answer for them


def select(goal: Goal, facts: Sequence[Term], charge: Callable[[float], None], most_new: int = 2) -> Selection:
    """Earlier facts are preferred. Those added together, unless they are linear, bring in `most_new` variables."""
    return _Selector(goal, facts, charge, most_new).run()


def _degree(term: Term, names: frozenset[str]) -> int:
    """As a polynomial in these variables. Anything above 1 is as good as 2."""
    if not term.free & names or term.op == "sym":
        return int(bool(term.free & names))
    degrees = [_degree(arg, names) for arg in term.args]
    if term.op == "mul":
        return sum(degrees)
    return max(degrees) if term.op in ("add", "neg", *RELATIONS) or (term.op == "div" and not degrees[1]) else 2


class _Selector:
    def __init__(self, goal: Goal, facts: Sequence[Term], charge: Callable[[float], None], most_new: int) -> None:
        self.goal, self.facts, self.charge, self.most_new = goal, facts, charge, most_new
        self.encode = smt.Encoding(Goal((), TRUE), 1, False)
        self.solver = smt.over_the_reals(self.encode.context)
        self.solver.set(rlimit=_GROUP_LIMIT, ctrl_c=False)

    def run(self) -> Selection:
        chosen: list[int] = []
        added: list[int] = []
        banned: list[int] = []
        stalls: list[list[int]] = []
        while len(chosen) <= _MOST_FACTS:
            answer, values = self._counterexample(chosen)
            if answer == z3.unsat:
                return Selection(self._pruned(chosen), True)
            if answer == z3.unknown:
                stalls.append(list(chosen))
                if not added or len(stalls) > _MOST_SETBACKS:
                    break
                banned, chosen, added = banned + added[-1:], chosen[: -len(added)], []
            elif added := self._violated(values, [n for n in range(len(self.facts)) if n not in chosen + banned]):
                chosen += added
            else:
                break
        return Selection(stalls[0] if stalls else chosen, False, bool(stalls))

    def _counterexample(self, chosen: list[int], limit: int = Z3_LIMIT) -> tuple[Any, dict[Term, str]]:
        """z3's answer, and a rational near the value of each variable and function."""
        goal = self.goal.assuming(*(self.facts[n] for n in chosen))
        solver, encode = smt.refutation_problem(goal, int(is_opaque(goal)), False, limit)
        answer = smt.solve(solver, False, Z3_SECONDS)
        used = limit if answer == z3.unknown else dict(list(solver.statistics())).get("rlimit count", 0)
        self.charge(z3_work(min(used, limit)))
        if answer != z3.sat:
            return answer, {}
        model, values = solver.model(), {}
        for term in (*map(goal.symbol, sorted(goal.names)), *encode.atoms):
            value = model.eval(encode(term), model_completion=True)
            value = value.approx(12) if z3.is_algebraic_value(value) else value
            values[term] = value.as_string() if z3.is_rational_value(value) else "0"
        return answer, values

    def _pruned(self, chosen: list[int]) -> list[int]:
        for n in list(chosen[:-1]):
            fewer = [other for other in chosen if other != n]
            if self._counterexample(fewer, Z3_LIMIT // 4)[0] == z3.unsat:
                chosen = fewer
        return chosen

    def _violated(self, values: dict[Term, str], open_facts: list[int]) -> list[int]:
        """Facts that cannot all hold where the known variables have these values."""
        model, known = z3.Model(self.encode.context), {term.name for term in values if term.op == "sym"}
        for term, value in values.items():
            model.update_value(self.encode(term), self.encode.number(value))
        left: dict[int, Any] = {}

        def rest_of(n: int) -> Any:
            if n not in left:
                self.charge(_FACT_WORK)
                left[n] = model.eval(self.encode(self.facts[n]))
            return left[n]

        unknowns = {n: self.facts[n].free - known for n in open_facts}
        for n in open_facts:
            if not unknowns[n] and z3.is_false(rest_of(n)):
                return [n]
        linear = {n: rest_of(n) for n in open_facts if unknowns[n] and _degree(self.facts[n], unknowns[n]) <= 1}
        if core := self._linear_core(linear):
            return core
        for group in self._groups(unknowns):
            group = [n for n in group if not z3.is_true(rest_of(n))]
            about_functions = (
                [model.eval(fact) for fact in self.encode.facts] if self.encode.atoms.keys() - values else []
            )
            if group and self._clash([*about_functions, *map(rest_of, group)]):
                for n in group[::-1]:
                    fewer = [other for other in group if other != n]
                    group = fewer if fewer and self._clash([*about_functions, *map(rest_of, fewer)]) else group
                return group
        return []

    def _linear_core(self, formulas: dict[int, Any]) -> list[int]:
        """Linear facts are cheap enough to ask all at once, however many variables they have."""
        self.charge(_GROUP_WORK + _FACT_WORK * len(formulas))
        solver = z3.SimpleSolver(ctx=self.encode.context)
        solver.set("core.minimize", True)
        solver.set(rlimit=Z3_LIMIT, ctrl_c=False)
        for n, formula in formulas.items():
            solver.assert_and_track(formula, str(n))
        is_unsat = smt.solve(solver, False, Z3_SECONDS) == z3.unsat
        return sorted(int(str(label)) for label in solver.unsat_core()) if is_unsat else []

    def _groups(self, unknowns: dict[int, frozenset[str]]) -> Iterator[list[int]]:
        """For each small set of new variables, the facts that have no others. A variable in one fact only is free."""
        near = {n: names for n, names in unknowns.items() if len(names) <= self.most_new}
        sets = dict.fromkeys(near.values())
        sets |= dict.fromkeys(a | b for a in sets for b in sets if a & b and len(a | b) <= self.most_new)
        count = 0
        for names in sorted(sets, key=len):
            group = [n for n, own in near.items() if own <= names and (own or not names)]
            uses = Counter(name for n in group for name in near[n])
            if all(uses[name] > 1 for name in names) and (count := count + 1) <= _MOST_GROUPS:
                yield group

    def _clash(self, formulas: list[Any]) -> bool:
        self.charge(_GROUP_WORK)
        self.solver.push()
        self.solver.add(*formulas)
        answer = smt.solve(self.solver, False, Z3_SECONDS)
        self.solver.pop()
        return bool(answer == z3.unsat)
