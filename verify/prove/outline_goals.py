"""Proofs of the goals of an outline. Each is small, so the cheapest readings are tried first."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator
from functools import partial

from ..exact.algebra import Rejected
from ..kernel import smt
from ..kernel.abstraction import has_quantifier, is_fresh
from ..kernel.certificate import Proof, node
from ..kernel.goals import Goal
from ..kernel.signs import Signs
from ..logic.terms import Term
from ..logic.vectors import sides_of
from .combinations import Combiner
from .facts import linked_names
from .moves import is_opaque
from .prover import Prover
from .script import Prove, Script
from .z3_costs import Z3_SECONDS

_IRREDUCIBLE = ("sym", "at", "under", "call", "sum")
_QUICK_Z3, _SIDE_WORK = 60_000, 3e5
_MOST_REWRITES = 12
_MANY_HYPOTHESES, _LONG_FORMULA = 4, 25


class GoalProver:
    def __init__(self, guided: bool = True) -> None:
        self.numbers = Prover(guided)

    def prove(self, goal: Goal, allowance: float) -> Proof | None:
        script, shows = self._script(goal), goal.shows
        if shows in goal.given:
            return node("assumed", [], [])
        if shows.op in ("and", "every", "forall"):
            rule = "parts" if shows.op == "and" else "arbitrary"
            return script.finish(rule, by=lambda part: self.prove(part, allowance))
        if proof := self._from_its_own_terms(script.copy()):
            return proof
        readings: dict[Goal, Script] = {}
        for reading in self._readings(script):
            if reading.goal not in readings:
                readings[reading.goal] = reading
                # Sign rules are slow to give up on a long formula.
                first_tries = [self._at_once, self._by_weights][:: 1 if reading.goal.shows.size < _LONG_FORMULA else -1]
                if proof := next(filter(None, (self._attempt(reading.goal, each) for each in first_tries)), None):
                    return reading.close(proof)
        tactics: list[Prove] = [
            partial(_by_z3, limit=_QUICK_Z3),
            self._by_cancelling,
            partial(self.numbers.prove, allowance=allowance / 12),
            partial(_by_z3, limit=int(allowance / 8)),  # samples can mislead the prover where there are equations
            partial(self.numbers.prove, allowance=allowance / 2),
        ]
        for tactic, reading in itertools.product(tactics, readings.values()):
            if proof := self._attempt(reading.goal, tactic):
                return reading.close(proof)
        script = self._script(goal)  # as inner products alone, which leaves the fewest variables
        is_new = script.apply("abstract") and script.goal.is_scalar and script.goal not in readings
        return script.close(self.numbers.prove(script.goal, allowance)) if is_new else None

    def _script(self, goal: Goal) -> Script:
        return Script(goal, self._side, lambda _: None)

    def _side(self, goal: Goal) -> Proof | None:
        """A plain condition on numbers."""
        if goal.shows.op == "and":
            return self._script(goal).finish("parts", by=self._side)
        if not goal.shows.is_scalar:
            return node("assumed", [], []) if goal.shows in goal.given else None
        script = self._script(goal)
        script.apply("keep", _connected(goal, lambda term: term.is_scalar))
        return script.close(self._at_once(script.goal) or self.numbers.prove(script.goal, _SIDE_WORK))

    def _at_once(self, goal: Goal) -> Proof | None:
        with contextlib.suppress(Rejected):
            if goal.is_scalar and Signs(goal).knows(goal.shows):
                return node("signs", [], [])
        return None

    def _from_its_own_terms(self, script: Script) -> Proof | None:
        """A side condition has every earlier fact at hand, and seldom needs one about anything else."""
        goal = script.goal
        own = goal.shows.free.union(*(size.free for kind in goal.shows.scope.values() for size in kind.shape))
        kept = [n for n, term in enumerate(goal.given) if term.is_scalar or term.free <= own]
        if len(goal.given) - len(kept) < _MANY_HYPOTHESES:
            return None
        script.apply("keep", kept)
        self._instantiate(script)
        script.apply("in_numbers", False)
        return script.close(self._at_once(script.goal))

    def _readings(self, script: Script) -> Iterator[Script]:
        """Goals about numbers, the smallest first."""
        if script.goal.shows.is_scalar:
            plain = script.copy()
            plain.apply("keep", _connected(plain.goal, lambda term: term.is_scalar))
            yield plain
        self._instantiate(script)
        rewritten = script.copy()
        _rewrite(rewritten)
        # An equation between arrays has done its work, and is costly to multiply out.
        rewritten.apply("keep", [n for n, term in enumerate(rewritten.goal.given) if not _names_an_array(term)])
        self._instantiate(rewritten)
        for each in (rewritten, script) if rewritten.goal != script.goal else (script,):
            for multiplied_out in (False, True):
                reading = each.copy()
                reading.apply("in_numbers", multiplied_out)
                if reading.goal.is_scalar:
                    for wanted in (lambda term: not _defines_a_root(term), lambda _: True):
                        narrow = reading.copy()
                        narrow.apply("keep", _connected(narrow.goal, wanted))
                        yield narrow

    def _instantiate(self, script: Script) -> None:
        """Each hypothesis about every entry, at each index at which an axis of that length is read."""
        done: set[tuple[Term, Term]] = set()
        for _ in range(2):
            goal = script.goal
            parts = [part for term in (goal.shows, *goal.given) if not has_quantifier(term) for part in term.walk()]
            read = dict.fromkeys((part.args[0].shape[0], part.args[1]) for part in parts if part.op == "entry")
            for fact in (term for term in goal.given if term.op == "every"):
                for size, index in read:
                    if size is fact.args[1] and index.free <= goal.names and (fact, index) not in done:
                        done.add((fact, index))
                        script.apply("instance", script.goal.given.index(fact), index)

    def _attempt(self, goal: Goal, tactic: Prove) -> Proof | None:
        """Weights are found for inequalities only."""
        with contextlib.suppress(Rejected):
            if goal.shows.op == "eq" and tactic in (self._by_weights, self._by_cancelling):
                return self._script(goal).finish("parts", by=tactic)
            return tactic(goal)
        return None

    def _combined(self, goal: Goal, weights: dict[int, Term], by: Prove) -> Proof | None:
        return self._script(goal).finish("combination", list(weights), *weights.values(), by=by)

    def _by_weights(self, goal: Goal) -> Proof | None:
        weights = Combiner(goal).constant_weights()
        return None if weights is None else self._combined(goal, weights, self._side)

    def _by_cancelling(self, goal: Goal) -> Proof | None:
        def about_parameters(each: Goal) -> Proof | None:
            script = self._script(each)
            script.apply("keep", _connected(each, lambda term: not any(is_fresh(name) for name in term.free)))
            return script.close(self._side(script.goal))

        proofs = (self._combined(goal, weights, about_parameters) for weights in Combiner(goal).cancelling_weights())
        return next(filter(None, proofs), None)


def _by_z3(goal: Goal, limit: int) -> Proof | None:
    for level in (0, 1) if is_opaque(goal) else (0,):
        if smt.decide(goal, level, False, limit, Z3_SECONDS)[0]:
            return node("z3", [level, False], [])
    return None


def _rewrite(script: Script) -> None:
    """Put in what each equation says that an array or a term of a recurrence is."""
    for _ in range(_MOST_REWRITES):
        goal = script.goal
        for position, sides in enumerate(map(sides_of, goal.given)):
            others = (goal.shows, *goal.given[:position], *goal.given[position + 1 :])
            is_of_use = sides and _can_give_way(*sides) and any(sides[0] in term.walk() for term in others)
            if is_of_use and script.apply("rewrite", position):
                break
        else:
            return


def _can_give_way(left: Term, right: Term) -> bool:
    is_named = left.op in _IRREDUCIBLE and (bool(left.shape) or left.op not in ("sym", "call"))
    return is_named and left not in right.walk()


def _names_an_array(hypothesis: Term) -> bool:
    sides = sides_of(hypothesis)
    return sides is not None and bool(sides[0].shape) and (sides[0] is sides[1] or _can_give_way(*sides))


def _connected(goal: Goal, is_wanted: Callable[[Term], bool]) -> list[int]:
    """The positions of the wanted hypotheses that share a variable with the conclusion, or with one that does."""
    wanted = [n for n, term in enumerate(goal.given) if is_wanted(term)]
    names = linked_names(goal.shows, [goal.given[n] for n in wanted])
    return [n for n in wanted if goal.given[n].free & names or not goal.given[n].free]


def _defines_a_root(term: Term) -> bool:
    if term.op != "eq":
        return False
    left = term.args[0]
    return left.op == "pow" and left.args[0].op == "sym" and is_fresh(left.args[0].name)
