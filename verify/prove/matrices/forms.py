"""Prove a relation between numbers from a few instances of the Cauchy–Schwarz inequality."""

from __future__ import annotations

from ...kernel.certificate import Proof
from ...logic.matrices import is_positive
from ...logic.terms import Term, eq, op
from ..moves import is_opaque
from ..script import Script
from ..selection import select
from .inequalities import Candidate, Inequalities, Numbers
from .numbers import Finisher
from .terms import CAUCHY_SCHWARZ, have_by
from .weights import Weight, Weights, extremes_of, rayleigh_facts

_MOST_RETRIES = 3


class Forms:
    def __init__(self, script: Script, own_equations: list[Term], finish: Finisher) -> None:
        """`own_equations` are those of eigenvectors. As rules of the algebra they would hide more than they show."""
        self.script, self.own_equations, self.finish = script.copy(), own_equations, finish
        self._refused: set[Term] = set()

    def prove(self, wide: bool) -> Proof | None:
        self._add_signs()
        goal = self._without_own_equations(self.script).goal
        numbers = Numbers(goal, self.script.charge)
        source = Weights(goal, self._holds)
        is_strict = goal.shows.op in ("lt", "gt", "ne")
        weights = source.plain(with_margins=is_strict or wide)
        weights += source.further(numbers.distinct(weights)) if wide else ()
        weights = numbers.distinct(weights)
        vanishing = [h.args[0].args[0] for h in self.own_equations] * wide
        candidates = Inequalities(goal, numbers, weights, vanishing, wide).candidates()
        squares = [c for c in candidates if c.u is c.v or not c.weights]
        # Squares alone are linear in the forms, and so z3 never stalls on those that it does not need.
        return (wide and self._from(squares, numbers, wide)) or self._from(candidates, numbers, wide)

    def _from(self, candidates: list[Candidate], numbers: Numbers, wide: bool) -> Proof | None:
        for _ in range(_MOST_RETRIES):
            candidates = [c for c in candidates if not any(weight.matrix in self._refused for weight in c.weights)]
            found = select(numbers.goal, [c.relation for c in candidates], self.script.charge, most_new=2 + wide)
            chosen = [candidates[n] for n in found.chosen]
            if not (found.suffices or found.is_too_hard or is_opaque(numbers.goal)):
                return None
            # z3 may have been misled by how little it knows of the functions.
            if not found.suffices and not found.is_too_hard:
                chosen += [c for c in candidates if c.u is c.v and c.relation.free <= numbers.goal.names][:8]
            if (script := self._with(chosen)) is not None:
                return self.finish(script)
        return None

    def _holds(self, relation: Term) -> bool:
        return self.script.side(self.script.goal.showing(relation)) is not None

    def _add_signs(self) -> None:
        """A singular value is not negative."""
        for extreme in extremes_of(self.script.goal):
            if extreme.op in ("spectral_norm", "sigma_min"):
                any(self.script.apply("fact", *fact) for fact in rayleigh_facts(extreme)[:1])

    def _without_own_equations(self, script: Script) -> Script:
        script = script.copy()
        script.apply("keep", [n for n, h in enumerate(script.goal.given) if h not in self.own_equations])
        return script

    def _with(self, chosen: list[Candidate]) -> Script | None:
        script = self.script.copy()
        for weight in dict.fromkeys(weight for candidate in chosen for weight in candidate.weights):
            if weight.matrix.op != "identity" and not _know_positive(script, weight):
                self._refused.add(weight.matrix)
                return None
        for candidate in chosen:
            if candidate.weights:
                script.apply("fact", CAUCHY_SCHWARZ, candidate.u, candidate.v, *(w.matrix for w in candidate.weights))
            else:
                have_by(script, eq(op("dot", candidate.u, candidate.v), 0), self.finish)
        return self._without_own_equations(script)


def _know_positive(script: Script, weight: Weight) -> bool:
    for fact in weight.facts:
        script.apply("fact", *fact)
    return script.have(is_positive(weight.matrix))
