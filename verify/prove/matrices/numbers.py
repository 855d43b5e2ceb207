"""The last step of each tactic: multiply out, and prove what is left as a goal about numbers."""

from __future__ import annotations

from collections.abc import Callable

from ...exact.intervals import Enclosures
from ...kernel import smt
from ...kernel.certificate import Proof, node
from ...kernel.goals import Goal
from ...logic.terms import Term, upward
from ..facts import linked_names
from ..moves import is_opaque
from ..script import Script
from ..selection import Z3_LIMIT
from ..z3_costs import Z3_SECONDS, z3_work

GLANCE, SIDE_WORK, STEP_WORK = 2e4, 1.5e5, 6e5


class Finisher:
    def __init__(self, numbers: Callable[[Goal, float], Proof | None], work: float) -> None:
        """`numbers` proves a goal about numbers within so much work."""
        self.numbers, self.work = numbers, work

    def __call__(self, script: Script) -> Proof | None:
        script = script.copy()
        if not script.apply("multiply_out") and not script.goal.is_scalar:
            return None
        while (position := _definition(script.goal)) is not None:
            equation = script.goal.given[position]
            script.apply("rewrite", position)
            script.apply("keep", [n for n, term in enumerate(script.goal.given) if term is not equation])
        script.apply("keep", _relevant(script.goal))
        goal = Goal(script.goal.given, script.goal.shows)
        if not goal.is_scalar:
            return None
        if self.work > GLANCE and len(goal.names) > 3 and not is_opaque(goal):
            proved, used = smt.decide(goal, 0, False, 2 * Z3_LIMIT, Z3_SECONDS)
            script.charge(z3_work(used))
            if proved or used < 2 * Z3_LIMIT:  # z3 is complete for polynomials
                return script.close(node("z3", [0, False], []) if proved else None)
        return self._in_logarithms(script.copy()) or script.close(self._prove(goal))

    def _prove(self, goal: Goal) -> Proof | None:
        return self.numbers(Goal(goal.given, goal.shows), self.work)

    def _in_logarithms(self, script: Script) -> Proof | None:
        """A bound such as det A ≤ cⁿ, where what is known is of log det A."""
        shows = upward(script.goal.shows)
        has_a_power = shows.op in ("le", "lt") and any(side.op == "pow" and side.args[1].free for side in shows.args)
        if not has_a_power or not any(part.op == "log" for term in script.goal.given for part in term.walk()):
            return None
        if script.apply("logarithms", *shows.args, by=self._prove) and script.apply("normalize", False):
            return script.close(self._prove(script.goal))
        return None


def _definition(goal: Goal) -> int | None:
    """The position of an equation that gives the value of a variable."""
    for n, term in enumerate(goal.given):
        if (
            term.op == "eq"
            and term.args[0].op == "sym"
            and not term.args[0].is_integer
            and term.args[0].name not in term.args[1].free
        ):
            return n
    return None


def _relevant(goal: Goal) -> list[int]:
    """The hypotheses that say something, and are linked to the conclusion by their variables."""
    telling = {
        n: term for n, term in enumerate(goal.given) if term.op not in ("eq", "le", "ge") or len(set(term.args)) > 1
    }
    names = linked_names(goal.shows, list(telling.values()))
    return [n for n, term in telling.items() if term.free & names or _is_false(term)]


def _is_false(hypothesis: Term) -> bool:
    return not hypothesis.free and Enclosures({}).truth(hypothesis) is False
