"""A second search. It tidies each goal, and then tries the moves that leave the simplest goals first."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from itertools import chain, islice

from ..exact.algebra import Ratio, Rejected
from ..kernel.certificate import Proof, node
from ..kernel.goals import Goal
from ..kernel.signs import algebra_for
from ..logic.terms import mul
from ..logic.types import ClaimError
from .analysis import AllMoves
from .moves import Move, is_opaque, transcendental
from .prover import Prover
from .script import prove_all
from .tactics import factorials, products, sums, tidying, variables
from .tactics.touching import Touching

Tactic = Callable[[AllMoves], Iterator[Move]]
_BEFORE_Z3: tuple[Tactic, ...] = (tidying.identity, tidying.plain_bounds, tidying.pinched, AllMoves.pinned)
_TIDYING: tuple[Tactic, ...] = (
    AllMoves.branches,
    tidying.positive_bases,
    tidying.lean,
    AllMoves.relevant,
    tidying.common_factors,
)
_DISCRETE: tuple[Tactic, ...] = (
    sums.bounds, products.as_sums, factorials.inductions, AllMoves.inductions, factorials.estimates,
    AllMoves.from_roots,
)  # fmt: skip
_CONTINUOUS: tuple[Tactic, ...] = (
    AllMoves.merges, AllMoves.from_roots, AllMoves.from_ends,
    variables.from_limits, AllMoves.concave, AllMoves.factored, AllMoves.coefficients, AllMoves.isolations,
)  # fmt: skip
_SPLITS: tuple[Tactic, ...] = (AllMoves.equality_points, variables.critical_points)
_LAST: tuple[Tactic, ...] = (
    AllMoves.eliminations, AllMoves.logarithms, AllMoves.substitutions, factorials.inductions, AllMoves.inductions,
    AllMoves.turning_points, AllMoves.first_case,
)  # fmt: skip
_WEIGHTS = {"sum": 8, "product": 8, "factorial": 5, "binomial": 8, "gamma": 5, "log": 1}  # of an atom; others count 2
_GLANCE, _DEPTH = 1.2e5, 9


class ThoroughProver(Prover):
    def __init__(self, usual: Prover) -> None:
        super().__init__(usual.guided)
        self.usual, self.proved, self.samples = usual, usual.proved, usual.samples
        self._known_subgoals: dict[tuple[Goal, str], list[Goal] | None] = {}

    def prove(self, goal: Goal, allowance: float) -> Proof | None:
        return self._prove(goal, _DEPTH, self.work + allowance)

    def _share(self, left: float) -> float:
        """Less than usual, since there are more moves; but enough for a few steps."""
        return min(left, max(0.5 * left, 5 * _GLANCE))

    def _subgoals(self, goal: Goal, move: Move) -> list[Goal] | None:
        if (key := (goal, repr(move))) not in self._known_subgoals:
            self._known_subgoals[key] = super()._subgoals(goal, move)
        return self._known_subgoals[key]

    def _apply(self, goal: Goal, move: Move, depth: int, until: float) -> Proof | None:
        if move[0] == "plan":
            return self._follow(goal, move[1], depth, until)
        if move[0] != "usual":
            return super()._apply(goal, move, depth, until)
        before, proof = self.usual.work, self.usual.prove(goal, min(move[1][0], until - self.work))
        self.work += self.usual.work - before
        return proof

    def _stages(self, goal: Goal, plan: list[Move]) -> tuple[list[tuple[Move, list[Goal]]], list[Goal]] | None:
        """Each move is made on the last goal of the one before. Gives each with its other goals, and the last goal."""
        stages, last = [], [goal]
        for move in plan:
            if not last or (subgoals := self._subgoals(last[0], move)) is None:
                return None
            last = subgoals[-1:]
            stages.append((move, subgoals[:-1]))
        return stages, last

    def _follow(self, goal: Goal, plan: list[Move], depth: int, until: float) -> Proof | None:
        stages, last = self._stages(goal, plan) or ([], [])
        proof = self._prove(last[0], depth, until) if last else None
        for (name, args), others in reversed(stages):
            proofs = proof and prove_all(others, lambda other: self._prove(other, depth, until))
            proof = None if proof is None or proofs is None else node(name, args, [*proofs, proof])
        return proof

    def _moves(self, goal: Goal, depth: int, until: float) -> Iterator[tuple[int, Move]]:
        moves = AllMoves(goal, self._sampled(goal), self.charge)
        if goal.shows.op not in ("le", "lt", "ge", "gt"):
            yield from ((0, move) for move in moves.each(factorials.rewritten, tidying.whole_quotients))
            yield from super()._moves(goal, depth, until)
            return
        if forced := self._first(moves, *_BEFORE_Z3):
            yield 0, forced
            return
        opaque = is_opaque(goal)
        yield from self._z3(goal, int(opaque), 40_000)
        if not opaque:
            yield 0, ("usual", [4 * _GLANCE])
            return
        if forced := self._first(moves, *_TIDYING):
            yield 0, forced
            return
        yield from ((1, move) for move in moves.each(factorials.gamma_ratios, tidying.whole_quotients) if depth)
        yield from ((2, move) for move in moves.each(factorials.as_a_term) if depth == _DEPTH)
        if forced := self._first(moves, factorials.rewritten):
            yield 0, forced
            return
        yield 0, ("usual", [_GLANCE])
        is_discrete = tidying.is_discrete(goal.shows)
        if len(moves.variables) == 1:
            yield from self._in_one_variable(moves, until)
        if not depth:
            return
        if not is_discrete:
            likeliest = moves.each(
                variables.one_logarithm, variables.ratios, variables.logarithms, variables.touching_points
            )
            yield from ((1, move) for move in islice(likeliest, 2))
        elif any(map(tidying.is_discrete, goal.given)):
            yield from ((1, move) for _, move in self._ranked(moves, factorials.by_ratio, AllMoves.eliminations)[:3])
        ranked, own = self._ranked(moves, *(_DISCRETE if is_discrete else _CONTINUOUS)), self._difficulty(goal)
        yield from ((1, move) for difficulty, move in ranked if difficulty < own - 0.5 or is_discrete)
        splits = moves.each(variables.logarithms, *(() if is_discrete and goal.integers else _SPLITS))
        yield from ((1, move) for move in splits)
        yield from ((1, move) for difficulty, move in ranked if not (difficulty < own - 0.5 or is_discrete))
        yield from self._z3(goal, 3, 100_000)
        if depth > 2:
            last = (AllMoves.eliminations, AllMoves.first_case) if is_discrete else _LAST
            yield from ((3, move) for _, move in self._ranked(moves, *last))

    def _first(self, moves: AllMoves, *tactics: Tactic) -> Move | None:
        return next((move for move in moves.each(*tactics) if self._left_by(moves.goal, move) is not None), None)

    def _left_by(self, goal: Goal, move: Move) -> list[Goal] | None:
        stages = self._stages(goal, move[1] if move[0] == "plan" else [move])
        return None if stages is None else [*(each for _, others in stages[0] for each in others), *stages[1]]

    def _ranked(self, moves: AllMoves, *tactics: Tactic) -> list[tuple[float, Move]]:
        ranked, is_a_quotient = [], (moves.goal, "quotient") in self._asked
        for move in moves.each(*tactics):
            is_futile = sums.only_lengthens(moves.goal, move) or (is_a_quotient and move[0] in ("factors", "quotient"))
            if not is_futile and (left := self._left_by(moves.goal, move)) is not None:
                hardest = sorted((self._difficulty(goal) for goal in left if goal not in self.proved), reverse=True)
                ranked.append((sum(each / 4**n for n, each in enumerate(hardest)), move))
        return sorted(ranked, key=lambda pair: pair[0])

    def _difficulty(self, goal: Goal) -> float:
        """Of the gap's numerator, without the factors that are plainly positive."""
        shows = goal.shows
        self.work += 30 * shows.size
        with contextlib.suppress(Rejected, ClaimError):
            algebra = algebra_for(goal)
            top = Ratio.of(algebra.ratio(goal.gap).top)
            shows = mul(*(algebra.polynomial(factor) for factor, _ in algebra.factors(top)[1] if len(factor) > 1))
        return sum(_WEIGHTS.get(atom.op, 2) for atom in transcendental(shows)) + len(shows.free) + shows.size / 50

    def _in_one_variable(self, moves: AllMoves, until: float) -> Iterator[tuple[int, Move]]:
        touching = Touching(moves)
        for move in chain(moves.each(AllMoves.equality_points), touching.at_ends(), touching.far_out()):
            yield 0, move
            return
        if all(type(end) is not float for end in moves.goal.box[touching.name]):
            yield from self._boxes(moves.goal, int(min(3000, (until - self.work) / (60 * moves.goal.shows.size))))
