"""A depth-first search for a proof, by the kernel's own rules, within a budget of work."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ..exact.algebra import Rejected
from ..kernel import rules, smt
from ..kernel.certificate import Proof, node
from ..kernel.goals import Goal
from ..kernel.signs import Signs
from ..logic.terms import RELATIONS
from ..logic.types import ClaimError
from .analysis import AllMoves
from .moves import Move, is_opaque, transcendental
from .samples import Samples
from .subdivision import subdivide
from .z3_costs import Z3_SECONDS, z3_work

_LIKELY, _GUESS = 1, 3  # what a move costs of a branch's depth
_DISCRETE = ("sum", "product", "factorial", "binomial", "pow")
_DEPTHS = (6, 14)


class Prover:
    def __init__(self, guided: bool = True) -> None:
        """If not `guided`, a goal is attempted even when samples show that it is false."""
        self.guided = guided
        self.work = 0.0
        self.proved: dict[Goal, Proof] = {}
        self._failed: dict[Goal, tuple[int, float]] = {}
        self.samples: dict[Goal, Samples] = {}
        self._open: set[Goal] = set()
        self._asked: set[tuple] = set()

    def prove(self, goal: Goal, allowance: float) -> Proof | None:
        until = self.work + allowance
        return self._prove(goal, _DEPTHS[0], self.work + allowance / 3) or self._prove(goal, _DEPTHS[1], until)

    def charge(self, work: float) -> None:
        self.work += work

    def _sampled(self, goal: Goal) -> Samples:
        if goal not in self.samples:
            self.samples[goal] = Samples(goal)
            self.work += self.samples[goal].work
        return self.samples[goal]

    def _at_once(self, goal: Goal) -> Proof | None:
        if goal not in self.proved and goal not in self.samples:
            self.work += 300 + goal.shows.size * (20 + 6 * max(0, len(goal.given) - 8))
            if Signs(goal).knows(goal.shows):
                self.proved[goal] = node("signs", [], [])
        return self.proved.get(goal)

    def _prove(self, goal: Goal, depth: int, until: float) -> Proof | None:
        if (proof := self._at_once(goal)) is not None:
            return proof
        tried_depth, tried_work = self._failed.get(goal, (-1, 0.0))
        allowed = until - self.work
        if (
            allowed <= 0
            or goal in self._open
            or len(self._open) > 40
            or (depth <= tried_depth and allowed <= 2 * tried_work)
        ):
            return None
        if self.guided and self._sampled(goal).is_false:
            return None
        self._open.add(goal)
        try:
            for cost, move in self._moves(goal, depth, until):
                forced = cost == 0 and move[0] not in ("factors", "side")
                limit = until if forced else self.work + self._share(until - self.work)
                if (proof := self._apply(goal, move, depth - cost, limit)) is not None:
                    self.proved[goal] = proof
                    return proof
                if self.work > until:
                    break
        except (Rejected, ClaimError):
            pass
        finally:
            self._open.remove(goal)
        self._failed[goal] = (depth, allowed)
        return None

    def _share(self, left: float) -> float:
        """A choice that may be wrong gets only part of what is left."""
        return 0.7 * left

    def _subgoals(self, goal: Goal, move: Move) -> list[Goal] | None:
        """None if the move does not apply, or leads to something false."""
        name, args = move
        self.work += 500 + 40 * goal.shows.size
        try:
            subgoals = rules.apply(goal, "factors" if name == "quotient" else name, args)
            if any(sub in self._open or sub.shows.size > 1500 for sub in subgoals):
                return None
            hopeless = (self._at_once(sub) is None and self._sampled(sub).is_false for sub in subgoals)
            return None if self.guided and any(hopeless) else subgoals
        except Rejected:
            return None

    def _apply(self, goal: Goal, move: Move, depth: int, until: float) -> Proof | None:
        name, args = move
        if name in ("z3", "boxes"):
            return node(name, args, [])
        if (subgoals := self._subgoals(goal, move)) is None:
            return None
        proofs = []
        for subgoal in subgoals:
            if name == "quotient" and subgoal is subgoals[-1]:
                # Factoring this would only undo the division.
                self._asked.add((subgoal, "quotient"))
            if (proof := self._prove(subgoal, depth, until)) is None:
                return None
            proofs.append(proof)
        return node("factors" if name == "quotient" else name, args, proofs)

    def _z3(self, goal: Goal, level: int, limit: int, whole: bool = False) -> Iterator[tuple[int, Move]]:
        if (goal, level, limit, whole) not in self._asked:
            self._asked.add((goal, level, limit, whole))
            proved, used = smt.decide(goal, level, whole, limit, Z3_SECONDS)
            self.work += z3_work(min(used, limit) * (1 if proved or used < limit else 1.5))
            if proved:
                yield 0, ("z3", [level, whole])

    def _boxes(self, goal: Goal, most: int) -> Iterator[tuple[int, Move]]:
        if (goal, most) not in self._asked and len(goal.shows.free) <= 3:
            self._asked.add((goal, most))
            cuts, count = subdivide(goal, most)
            self.work += count * 30 * (goal.shows.size + sum(h.size for h in goal.given))
            if cuts is not None:
                yield 0, ("boxes", [cuts])

    def _moves(self, goal: Goal, depth: int, until: float) -> Iterator[tuple[int, Move]]:
        shows = goal.shows
        if shows.op == "and":
            yield 0, ("parts", [])
            return
        samples = self._sampled(goal)
        moves = AllMoves(goal, samples, self.charge)
        opaque = is_opaque(goal)
        whole = bool(goal.integers & goal.names) or any(t.op in ("floor", "ceil") for t in shows.walk())

        def kinds(cost: int, *names: str) -> Iterator[tuple[int, Move]]:
            tactics = (getattr(AllMoves, name) for name in names)
            return ((cost, move) for move in moves.each(*tactics)) if depth >= cost else iter(())

        if shows.op not in ("le", "lt", "ge", "gt"):
            if shows.op in RELATIONS and moves.algebra.is_zero(shows.args[0] - shows.args[1]):
                yield 0, ("normalize", [False])
            yield from self._z3(goal, 0, 100_000)
            yield from kinds(0, "without_equations")
            if shows.op != "eq":
                yield from ((0, ("side", [n])) for n in range(len(shows.args)))
            yield from kinds(0, "pinned")
            if shows.op == "eq":
                yield from kinds(_LIKELY, "inductions", "branches")
                yield 0, ("parts", [])
            yield from self._z3(goal, 2, 100_000)
            if whole:
                yield from self._z3(goal, 1, 100_000, whole=True)
            return
        if not shows.free:
            yield from kinds(0, "normalized")
        if (goal, "quotient") in self._asked:
            yield from kinds(_LIKELY, "from_roots", "equality_points", "turning_points", "from_ends")
        if opaque and len(shows.free) == 1:
            yield from kinds(0, "expansions")
        if opaque and len(goal.names) > 3:
            yield from self._z3(goal, 0, 40_000)
        yield from self._z3(goal, int(opaque), 40_000)
        yield from kinds(0, "without_equations", "pinned")
        if len(goal.names) > 3:
            yield from islice(kinds(_LIKELY, "eliminations"), 1)
        if opaque and samples.margin > 1e-4:
            yield from self._boxes(goal, 60)
        if opaque and len(transcendental(shows)) <= 6 and (shows.size < 60 or len(self._open) == 1):
            yield from self._z3(goal, 2, 60_000)
        for _, move in kinds(0, "branches"):
            yield 0, move
            return
        for _, move in kinds(0, "relevant"):
            if self._subgoals(goal, move) is not None:
                yield 0, move
                yield from self._z3(goal, 2 * opaque, 300_000)
                return
        yield from kinds(_LIKELY, "from_infinity", "inductions", "stronger_sums", "tails")
        if any(atom.op in _DISCRETE for h in goal.given for atom in transcendental(h)):
            yield from kinds(_LIKELY, "eliminations")
        if transcendental(shows):
            yield from kinds(0, "monomial_factors", "coefficients", "merges")
            yield from kinds(_LIKELY, "from_roots")
        finite = all(type(end) is not float for name in shows.free for end in goal.box[name])
        if opaque and finite and samples.margin > 1e-7:
            yield from self._boxes(goal, 400)
        yield from kinds(0, "factored")
        for _, move in kinds(0, "normalized"):
            yield 0, move
            yield from kinds(_GUESS, "logarithms", "substitutions")
            return
        if whole and (not opaque or any(t.op in ("floor", "ceil") for t in shows.walk())):
            yield from self._z3(goal, int(opaque), 150_000, whole=True)
        if finite and (samples.margin > 1e-9 or shows.free <= goal.integers):
            yield from self._boxes(goal, int(min(20_000, (until - self.work) / (50 * shows.size))))
        if not transcendental(shows):
            yield from kinds(_LIKELY, "coefficients")
        if opaque:
            yield from kinds(_LIKELY, "equality_points", "turning_points")
            yield from self._z3(goal, 3, 100_000)
            yield from kinds(_LIKELY + 1, "isolations", "from_ends", "concave")
        yield from kinds(_LIKELY + opaque, "eliminations")
        if opaque:
            yield from kinds(_GUESS, "logarithms", "substitutions", "first_case")
            if depth >= _GUESS and any(transcendental(h) for h in goal.given):
                yield _GUESS, ("normalize", [True])
        if until - self.work > 4e5:
            yield from self._z3(goal, 2 * opaque, 600_000)
        if not opaque:
            yield from kinds(_GUESS, "from_roots", "equality_points", "from_ends")
