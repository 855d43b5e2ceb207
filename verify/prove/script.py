"""A proof under construction: rules applied one after another to a goal, with their side goals proved on the way."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..exact.algebra import Rejected
from ..kernel import rules
from ..kernel.certificate import Proof, node
from ..kernel.goals import Goal
from ..logic.terms import Term

Prove = Callable[[Goal], Proof | None]


class Script:
    def __init__(self, goal: Goal, side: Prove, charge: Callable[[float], None]) -> None:
        self.goal, self.side, self.charge = goal, side, charge
        self._steps: tuple[tuple[str, list[Any], list[Proof]], ...] = ()

    def copy(self) -> Script:
        other = Script(self.goal, self.side, self.charge)
        other._steps = self._steps
        return other

    def fork(self, goal: Goal) -> Script:
        """A script of its own for another goal."""
        return Script(goal, self.side, self.charge)

    def have(self, relation: Term) -> bool:
        """Whether it is a hypothesis, or could be made one."""
        return relation in self.goal.given or self.apply("have", relation)

    def follow(self, other: Script) -> None:
        """Go on from where a copy has got to."""
        self.goal, self._steps = other.goal, other._steps

    def subgoals(self, rule: str, *args: Any) -> list[Goal] | None:
        self.charge(200 + 3 * (self.goal.shows.size + sum(term.size for term in self.goal.given)))
        try:
            return rules.apply(self.goal, rule, list(args))
        except Rejected:
            return None

    def apply(self, rule: str, *args: Any, by: Prove | None = None) -> bool:
        """Go on with the rule's last goal, if the others can be proved. Nothing changes otherwise."""
        goals = self.subgoals(rule, *args)
        if not goals or goals[-1] == self.goal:
            return False
        # The later side goals are the likelier to fail.
        if (proofs := prove_all(goals[-2::-1], by or self.side)) is None:
            return False
        self._steps += ((rule, list(args), proofs[::-1]),)
        self.goal = goals[-1]
        return True

    def finish(self, rule: str, *args: Any, by: Prove) -> Proof | None:
        """The whole proof, if each of the rule's goals can be proved."""
        goals = self.subgoals(rule, *args)
        proofs = None if goals is None else prove_all(goals, by)
        return None if proofs is None else self.close(node(rule, list(args), proofs))

    def close(self, proof: Proof | None) -> Proof | None:
        """The whole proof, from one of the present goal."""
        for rule, args, sides in reversed(self._steps) if proof is not None else ():
            assert proof is not None
            proof = node(rule, args, [*sides, proof])
        return proof


def prove_all(goals: list[Goal], prove: Prove) -> list[Proof] | None:
    proofs = []
    for goal in goals:
        if (proof := prove(goal)) is None:
            return None
        proofs.append(proof)
    return proofs
