"""A search for proofs about quantifiers, sequences, sums and vectors. `Prover` does the part about numbers."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from ..exact.algebra import Rejected
from ..exact.arithmetic import OutOfWork
from ..kernel.abstraction import is_fresh
from ..kernel.certificate import Proof
from ..kernel.goals import Goal
from ..logic.indices import canonical, lower_bounds, lowest, offset, tidy
from ..logic.matrices import has_matrices, has_only_plain_arrays
from ..logic.quantifiers import every, guard_and_body, is_endless
from ..logic.terms import INFINITY, QUANTIFIERS, TRUE, Term, all_of, ge, gt, le, num, op, upward
from ..logic.types import INTEGER, IllTyped
from ..search.sequence_bounds import outermost
from . import facts, series, squares
from .chance.prover import ChanceProver, is_about_chance
from .chance.steps import Provers
from .limits.prover import LimitProver, is_analytic
from .matrices.prover import MatrixProver
from .matrices.terms import has_a_matrix
from .prover import Prover
from .script import Script

_BY_COORDINATES = ("norm1", "total", "largest", "smallest", "entry")
_SIDE_WORK, _STEP_WORK, _DEEPEST_SIDE = 4e4, 2.5e5, 3
_FIRST_TRY, _THOROUGH = 0.1, 2  # allowances, for a goal about numbers that the usual moves leave


class StructureProver:
    def __init__(self, guided: bool = True, goes_on: Callable[[], bool] | None = None) -> None:
        """With `goes_on`, a goal about numbers gets a second search. It is asked before that becomes costly."""
        self._goes_on = goes_on
        self.numbers = Prover(guided)
        self._limits = LimitProver(self._script, self._by_numbers, lambda goal: self._side(goal) or self._whole(goal))
        self._matrices = MatrixProver(self._by_numbers, self._charge)
        self._chance = ChanceProver(Provers(self._charge, self._by_numbers, self._side, self._direct, self._whole))
        self._until, self._depth = 0.0, 0
        self._known: dict[tuple[str, Goal], Proof | None] = {}

    @property
    def work(self) -> float:
        return self.numbers.work

    def prove(self, goal: Goal, allowance: float) -> Proof | None:
        if goal.world is None:
            return self.numbers.prove(goal, allowance) or self._thoroughly(goal, allowance)
        self._until, self._depth = self.work + allowance, 0
        with contextlib.suppress(OutOfWork, Rejected, IllTyped):
            is_about_matrices = has_only_plain_arrays(goal.world) and not goal.world.sequences
            if is_about_matrices and (proof := self._matrices.prove(goal)):
                return proof
            if is_about_chance(goal):
                return self._chance.prove(goal)
            if proof := self._chance.of_a_written_law(goal):
                return proof
            proof = self._side(goal) or (None if is_analytic(goal) else self._whole(goal))
            return proof or self._chance.over_probability_vectors(goal)
        return None

    def _thoroughly(self, goal: Goal, allowance: float) -> Proof | None:
        seen = self.numbers.samples.get(goal)
        if self._goes_on is None or (self.numbers.guided and seen is not None and seen.is_false):
            return None
        from .thorough import ThoroughProver  # few goals get this far

        if proof := ThoroughProver(self.numbers).prove(goal, _FIRST_TRY * allowance):
            return proof
        return ThoroughProver(self.numbers).prove(goal, _THOROUGH * allowance) if self._goes_on() else None

    def _script(self, goal: Goal) -> Script:
        return Script(goal, self._side, self._charge)

    def _charge(self, work: float) -> None:
        self.numbers.charge(work)
        if self.work > self._until:
            raise OutOfWork

    def _by_numbers(self, goal: Goal, work: float) -> Proof | None:
        return self.numbers.prove(goal, min(work, self._until - self.work))

    # Goals that need no induction.

    def _side(self, goal: Goal) -> Proof | None:
        """A side condition. Most are about indices, and follow from the hypotheses about numbers."""
        if is_analytic(goal):
            return self._limits.prove(goal)
        if ("side", goal) not in self._known:
            self._known["side", goal] = None
            self._depth += 1
            try:
                self._known["side", goal] = self._from_numbers(goal) or (
                    self._direct(goal, _SIDE_WORK)
                    if self._depth <= _DEEPEST_SIDE and not _is_about_indices(goal)
                    else None
                )
            finally:
                self._depth -= 1
        return self._known["side", goal]

    def _from_numbers(self, goal: Goal) -> Proof | None:
        if not goal.shows.is_scalar:
            return None
        scalar = [n for n, term in enumerate(goal.given) if term.is_scalar]
        names = facts.linked_names(goal.shows, [goal.given[n] for n in scalar], most_links=3)
        script = self._script(goal)
        script.apply("keep", [n for n in scalar if goal.given[n].free <= names])
        return script.close(self._by_numbers(Goal(script.goal.given, goal.shows), _SIDE_WORK))

    def _direct(self, goal: Goal, work: float = _STEP_WORK) -> Proof | None:
        script, shows = self._script(goal), goal.shows
        if _is_closed(goal) and (proof := script.finish("compute", by=self._side)):
            return proof
        if shows.op == "and":
            return script.finish("parts", by=lambda part: self._direct(part, work))
        if shows.op in ("every", "forall"):
            return script.finish("arbitrary", by=lambda part: self._direct(part, work))
        if shows.op in QUANTIFIERS:
            return None
        tried: set[Goal] = set()
        for eager in (False, True) if work > _SIDE_WORK else (False,):
            script = self._script(goal)
            facts.saturate(script, eager)
            facts.sign_sums(script, eager, in_hypotheses=self._depth == 0)
            for chosen in _with_points(script, eager):
                if chosen.goal not in tried and (proof := self._as_numbers(chosen, work)):
                    return proof
                tried.add(chosen.goal)
        return None

    def _as_numbers(self, script: Script, work: float) -> Proof | None:
        world = script.goal.world
        if world and has_matrices(world) and has_a_matrix(script.goal) and (proof := self._matrices.prove(script.goal)):
            return script.close(proof)
        has_vectors = any(term.op in ("norm", "dot") for term in facts.terms_of(script))
        if proof := self._abstracted(script.copy(), min(work, _SIDE_WORK) if has_vectors else work):
            return proof
        if not has_vectors or work <= _SIDE_WORK:
            return None
        if upward(script.goal.shows).op in ("le", "lt") and (proof := squares.by_squares(script, self._summand)):
            return proof
        for add_facts in (squares.triangles, squares.cauchy_schwarz, squares.all_minors):
            bounded = script.copy()
            add_facts(bounded)
            if bounded.goal != script.goal and (proof := self._abstracted(bounded, work / 2)):
                return proof
        return None

    def _summand(self, goal: Goal) -> Proof | None:
        """A weight times a square: each factor by itself."""
        product = goal.shows.args[0]
        if product.op == "mul" and len(product.args) == 2 and goal.shows.op == "ge":
            return self._script(goal).finish("factors", *product.args, by=self._from_own_names)
        return self._from_own_names(goal)

    def _from_own_names(self, goal: Goal) -> Proof | None:
        """Without the hypotheses about other inner products, which only slow each step."""
        script, known = self._script(goal), goal.shows.free | {name for name in goal.names if not is_fresh(name)}
        script.apply("keep", [n for n, term in enumerate(goal.given) if term.free <= known])
        return script.close(self._by_numbers(script.goal, _SIDE_WORK))

    def _abstracted(self, script: Script, work: float) -> Proof | None:
        script.apply("abstract")
        goal = script.goal
        if not goal.is_scalar:
            return None
        # Only normal forms show that ρ^(m+1) is ρ·ρ^m.
        powers = {part for top in (goal.shows, *goal.given) for part in top.walk() if _is_a_growing_power(part)}
        normal = script.copy()
        if len(powers) > 1 and normal.apply("normalize", True) and (proof := self._by_numbers(normal.goal, work)):
            return normal.close(proof)
        return script.close(self._by_numbers(goal, work))

    # Sums and induction.

    def _whole(self, goal: Goal, with_lemmas: bool = True) -> Proof | None:
        script, shows = self._script(goal), goal.shows
        if shows.op == "and":
            return script.finish("parts", by=lambda part: self._side(part) or self._whole(part, with_lemmas))
        if shows.op == "forall":
            return script.finish("arbitrary", by=self._whole)
        if proof := self._over_a_range(goal) if shows.op == "every" else self._relation(goal):
            return proof
        if with_lemmas and self._add_lemmas(script):
            return script.close(self._whole(script.goal, with_lemmas=False))
        return script.finish("parts", by=lambda part: self._whole(part, False)) if shows.op == "eq" else None

    def _relation(self, goal: Goal) -> Proof | None:
        script = self._script(goal)
        if any(term.op in _BY_COORDINATES for term in facts.terms_of(script)) or _speaks_of_coordinates(goal):
            while any(
                script.apply("coordinates", term) for term in facts.terms_of(script)[::-1] if _has_coordinates(term)
            ):
                pass
        goal = script.goal
        if proof := self._direct(goal):
            return script.close(proof)
        for attempt in self._with_sums(goal):
            if proof := attempt.close(self._direct(attempt.goal)):
                return script.close(proof)
        for invariant, count in _invariants(goal):
            if proof := self._by_invariant(goal, invariant, count):
                return script.close(proof)
        return None

    def _with_sums(self, goal: Goal) -> Iterator[Script]:
        if upward(goal.shows).op not in ("le", "lt"):
            return
        aligned = self._script(goal)
        for _ in range(4):
            sums = [part for part in outermost(aligned.goal.shows) if part.op == "sum"]
            if not any(aligned.apply("peel", term, end) for term in sums for end in _overhangs(term, sums)):
                break
        with contextlib.suppress(Rejected):
            for rule, *args in (*series.comparisons(aligned.goal), *series.summed_hypotheses(aligned.goal)):
                if (script := aligned.copy()).apply(rule, *args, by=self._each_term):
                    yield script

    def _each_term(self, goal: Goal) -> Proof | None:
        return self._side(goal) or (None if _is_about_indices(goal) else self._direct(goal))

    def _by_invariant(self, goal: Goal, invariant: Term, count: Term) -> Proof | None:
        """The invariant is proved only if it would give the conclusion."""

        def conclude(assuming: Goal) -> Proof | None:
            script = self._script(assuming)
            script.apply("instance", assuming.given.index(canonical(invariant)), count)
            return script.close(self._direct(script.goal))

        script = self._script(goal)
        if canonical(invariant) in goal.given or (last := conclude(goal.assuming(invariant))) is None:
            return None
        return script.close(last) if script.apply("have", invariant, by=self._by_induction) else None

    def _by_induction(self, goal: Goal) -> Proof | None:
        """A goal about every index, or one of the conditions for it to have a value."""
        if goal.shows.op != "every":
            return self._each_term(goal)
        if ("induction", goal) not in self._known:
            self._known["induction", goal] = self._over_a_range(goal, only_induction=True)
        return self._known["induction", goal]

    def _over_a_range(self, goal: Goal, only_induction: bool = False) -> Proof | None:
        if goal.shows.op != "every":
            return self._side(goal)
        script, (low, high, _) = self._script(goal), goal.shows.args
        if _is_closed(goal):
            return script.finish("compute", by=self._side)
        tail = _tail(goal)
        if tail is not None and high is INFINITY and (start := lowest(low, {})) is not None and start < tail:
            return script.finish("ranges", num(tail - 1), by=lambda half: self._over_a_range(half, only_induction))
        if not only_induction and (proof := self._direct(goal)):
            return proof
        return script.finish("invariant", by=self._direct) if guard_and_body(goal.shows)[0] is TRUE else None

    def _add_lemmas(self, script: Script) -> bool:
        """Signs and simple bounds of each sequence, which a step often needs of the term before."""
        before = script.goal
        for alternatives in _lemmas(before):
            any(script.apply("have", lemma, by=self._by_induction) for lemma in alternatives)
        return script.goal != before


def _is_about_indices(goal: Goal) -> bool:
    return goal.shows.is_scalar and goal.shows.free <= goal.integers


def _is_closed(goal: Goal) -> bool:
    world = goal.world
    closed = world is not None and bool(goal.shows.free) and world.depends(goal.shows) <= set(world.sequences)
    return closed and not is_endless(goal.shows)


def _is_a_growing_power(term: Term) -> bool:
    return term.op in ("pow", "exp") and any(found == INTEGER for found in term.args[-1].scope.values())


def _has_coordinates(term: Term) -> bool:
    return term.op in ("norm", "dot", *_BY_COORDINATES[:4]) and not term.shape


def _speaks_of_coordinates(goal: Goal) -> bool:
    return any(part.op == "entry" for term in (goal.shows, *goal.given) for part in term.walk())


def _with_points(script: Script, eager: bool) -> Iterator[Script]:
    """With the hypotheses about one point, and each in turn of those about two."""
    hypotheses = facts.about_points(script)
    pairs = [term for term in hypotheses if guard_and_body(term)[1].op == "forall"]
    for hypothesis in (term for term in hypotheses if term not in pairs):
        facts.use_at_points(script, hypothesis, eager)
    for hypothesis in pairs:
        chosen = script.copy()
        facts.use_at_points(chosen, hypothesis, eager)
        facts.rewrite_vectors(chosen)
        yield chosen
    if not pairs:
        yield script


def _overhangs(term: Term, others: list[Term]) -> Iterator[str]:
    for other in others:
        starts, ends = offset(other.args[0], term.args[0]), offset(term.args[1], other.args[1])
        if starts is not None and ends is not None:
            yield from ["first"] * (starts > 0) + ["last"] * (ends > 0)


def _tail(goal: Goal) -> int | None:
    """In a world of numbers written out, an index from which on every term that is looked at follows its rule."""
    world = goal.world
    if world is None or world.variables or not any(recurrence.initial for recurrence in world.sequences.values()):
        return None
    return max(position for recurrence in world.sequences.values() for position in recurrence.initial) + 3


def _first_value(goal: Goal, n: Term) -> Term | None:
    others = [other for _, sense, other in goal.bounds(n.name) if sense == "ge" and other.is_integer and other.free]
    low = lower_bounds(goal.given, goal.integers).get(n.name)
    return others[0] if others and others[0].free <= goal.shows.free else None if low is None else num(low)


def _invariants(goal: Goal) -> Iterator[tuple[Term, Term]]:
    """Statements about every index up to a count, each with that count."""
    m = goal.new_symbol("m", INTEGER)
    inequality = upward(goal.shows).op in ("le", "lt")
    for n in series.counts_of(goal):
        if (first := _first_value(goal, n)) is None:
            continue
        own = goal.shows.substitute({n.name: m})
        yield every(m, first, n, own), n
        with contextlib.suppress(Rejected):
            for bound, start in series.closed_forms(goal, m):
                for end in dict.fromkeys(
                    part.args[0] for part in outermost(goal.shows) if part.op == "at" and n.name in part.free
                ):
                    yield every(m, start, end, bound), end
            for stronger in series.strengthenings(goal, n) if inequality else ():
                yield every(m, first, n, stronger.substitute({n.name: m})), n
        if _looks_two_back(goal):
            yield every(m, first, n, all_of(own, own.substitute({m.name: m + 1}))), n


def _looks_two_back(goal: Goal) -> bool:
    index = goal.new_symbol("i", INTEGER)
    for slack, _, _ in series.slacks(goal, index):
        aheads = [offset(part.args[0], index) for part in outermost(slack) if part.op == "at"]
        if (known := [ahead for ahead in aheads if ahead is not None]) and max(known) - min(known) > 1:
            return True
    return False


def _lemmas(goal: Goal) -> Iterator[list[Term]]:
    """For each sequence of numbers, groups of statements of which the first that holds is enough."""
    world, m = goal.world, goal.new_symbol("m", INTEGER)
    assert world is not None
    firsts = {name: num(min(each.initial)) for name, each in world.sequences.items() if each.initial}
    for slack, first, _ in series.slacks(goal, m):
        linked = [
            part
            for part in outermost(series.potential(slack, m))
            if part.op == "at" and offset(part.args[0], m) is not None
        ]
        firsts = {part.name: tidy(part.args[0].substitute({m.name: first})) for part in linked} | firsts
    tail = _tail(goal)
    for name in sorted(
        firsts.keys() & world.depends(op("and", goal.shows, *goal.given) if tail is None else goal.shows)
    ):
        term = world.term_of(name, m)
        for first in (
            dict.fromkeys([firsts[name], *([] if tail is None else [num(tail - 3)])]) if not term.shape else ()
        ):
            start = world.term_of(name, first)
            for group in ([gt(term, 0), ge(term, 0)], [le(term, start)], [ge(term, start)], [le(term, 1)]):
                yield [every(m, first, INFINITY, relation) for relation in group]
