"""Which tactics to try on a goal about matrices, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...exact.algebra import Rejected
from ...kernel.certificate import Proof, node
from ...kernel.goals import Goal
from ...logic.terms import RELATIONS, ZERO, Term, gt, op, upward
from ...logic.types import IllTyped
from ...logic.vectors import equated
from ..script import Script
from . import determinants, identities, lifting, spectra
from .forms import Forms
from .numbers import GLANCE, SIDE_WORK, STEP_WORK, Finisher
from .terms import EXTREMES, have_by, measures_in, plain_hypotheses, to_attain

_DEEPEST, _MOST_EIGENVECTORS = 5, 3
_PARTIAL = ("inverse", "matrix_power", "logm", "definiteness", "lambda_max", "lambda_min")
_Attempts = Iterator[Proof | None]


class MatrixProver:
    def __init__(self, numbers: Callable[[Goal, float], Proof | None], charge: Callable[[float], None]) -> None:
        """`numbers` proves a goal about numbers within so much work."""
        self._charge = charge
        self._glance, self._briefly, self._fully = (Finisher(numbers, work) for work in (GLANCE, SIDE_WORK, STEP_WORK))
        self._proved: dict[Term, list[tuple[Goal, Proof]]] = {}
        self._failed: set[tuple[Goal, bool]] = set()
        self._open: list[Term] = []

    def prove(self, goal: Goal, thorough: bool = True) -> Proof | None:
        if goal.shows in goal.given:
            return node("assumed", [], [])
        for earlier, proof in self._proved.get(goal.shows, ()):
            if earlier.world is goal.world and set(earlier.given) <= set(goal.given):
                return proof if earlier == goal else node("keep", [list(map(goal.given.index, earlier.given))], [proof])
        if (goal, thorough) in self._failed or goal.shows in self._open or len(self._open) > _DEEPEST:
            return None
        self._open.append(goal.shows)
        try:
            found = next(filter(None, self._attempts(goal, thorough)), None)
        except (Rejected, IllTyped):
            found = None
        finally:
            self._open.pop()
        if found is None:
            self._failed.add((goal, thorough))
        else:
            self._proved.setdefault(goal.shows, []).append((goal, found))
        return found

    def _side(self, goal: Goal) -> Proof | None:
        """Without what is known of eigenvectors that it does not mention, so that one proof serves many goals."""
        script = Script(goal, self._side, self._charge)
        strangers = goal.names - goal.shows.free - (goal.world.names if goal.world else goal.names)
        if goal.shows not in goal.given:
            script.apply(
                "keep",
                [n for n, term in enumerate(goal.given) if not term.free & strangers and not _is_idle(term, goal)],
            )
        return script.close(self.prove(script.goal, thorough=False))

    def _attempts(self, goal: Goal, thorough: bool) -> _Attempts:
        script, shows = Script(goal, self._side, self._charge), goal.shows
        if shows.op == "and":
            yield script.finish("parts", by=lambda part: self.prove(part, thorough))
        if shows.op == "or":
            yield from (script.finish("side", n, by=self._side) for n in range(len(shows.args)))
        if shows.op not in RELATIONS:
            return
        if not equated(shows):
            yield (self._briefly if shows.is_scalar else self._glance)(script)
        if shows.is_scalar and not any(not h.is_scalar and h.free & shows.free for h in goal.given):
            return
        if any(part.op in _PARTIAL for part in shows.walk()):
            script.apply("defined")
        if thorough:
            identities.add_other_products(script, self._briefly)
        if equated(shows):
            yield identities.by_algebra(script, self._briefly)
            if thorough and not any(part.op == "inverse" for part in shows.walk()):
                yield Forms(script, [], self._fully).prove(wide=False)
            return
        if shows.op == "ne" and shows.args[0].op == "det" and shows.args[1] is ZERO:
            yield from determinants.by_regularity(script, shows.args[0].args[0], self._briefly)
        for simpler in identities.without_updates(script):
            yield from self._relation(simpler, thorough)
        yield from self._relation(script, thorough)

    def _relation(self, script: Script, thorough: bool) -> _Attempts:
        """One between numbers, or in the Loewner order."""
        script, shows, finish = script.copy(), script.goal.shows, self._fully if thorough else self._briefly
        semidefinite = []
        if determinants.arguments_of_determinants(shows):
            determinants.add_updates(script)
            semidefinite = determinants.add_signs(script)
            yield self._briefly(script)
        if thorough and semidefinite:
            yield script.finish("split", gt(op("det", semidefinite[0]), 0), by=self._after_a_split)
        elif shows.op != "eq" or not to_attain(shows):
            yield from self._by_forms(script, thorough, finish)
        if shows.op == "eq" and (thorough or to_attain(shows)):
            yield script.finish("parts", by=lambda part: self.prove(part, thorough))

    def _after_a_split(self, goal: Goal) -> Proof | None:
        script = Script(goal, self._side, self._charge)
        if goal.given[-1].op == "gt":
            return next(filter(None, self._relation(script, thorough=True)), None)
        return self._side(goal) or next(filter(None, self._by_forms(script, False, self._briefly)), None)

    def _by_forms(self, script: Script, thorough: bool, finish: Finisher) -> _Attempts:
        shows = script.goal.shows
        assumed = [h for h in plain_hypotheses(script.goal) if h.op in RELATIONS and measures_in(h)]
        own = to_attain(shows)
        needed = list(dict.fromkeys(own + [t for h in assumed if h.op != "eq" for t in to_attain(h, is_assumed=True)]))
        if len(own or needed) == 1:
            yield spectra.by_eigenvalue(script, needed[0], finish)
        may_lift = upward(shows).op in ("le", "lt") and not own
        if may_lift:
            yield from self._by_lifting(script, thorough, finish)
        if not needed and all(part.op in EXTREMES for part in measures_in(shows)):
            needed = measures_in(shows)[-1:]  # Rayleigh's bounds need some vector to act on
        forms, squared = self._attained(script, needed, finish), lifting.squared(shows) if thorough else None
        if squared is not None and lifting.is_a_triangle(shows):
            yield self._from_its_square(script, squared, needed, wide=False)
        yield forms.prove(wide=False)
        if not thorough:
            return
        if may_lift:
            yield from map(finish, spectra.with_a_form(script, lifting.tangents(shows), finish))
        yield spectra.by_two_orders(script, self.prove, finish)
        if squared is not None:
            yield self._from_its_square(script, squared, needed, wide=True)
        yield forms.prove(wide=True)
        if pinned := [term for h in assumed if h.op == "eq" for term in to_attain(h) if term not in needed]:
            yield self._attained(script, needed + pinned, finish).prove(wide=True)

    def _from_its_square(self, script: Script, squared: Term, needed: list[Term], wide: bool) -> Proof | None:
        """z3 is far quicker without the roots."""
        script = script.copy()
        if not have_by(script, squared, lambda inner: self._attained(inner, needed, self._fully).prove(wide)):
            return None
        return Forms(script, [], self._fully).prove(wide=False)

    def _by_lifting(self, script: Script, thorough: bool, finish: Finisher) -> _Attempts:
        shows = script.goal.shows
        for known in spectra.with_a_form(script, lifting.liftings(shows), finish):
            yield finish(known)
            yield Forms(known, [], finish).prove(wide=False)
        for whitened, white in determinants.whitenings(script, self._briefly) if thorough else ():
            yield from map(finish, spectra.with_a_form(whitened, lifting.liftings(white), finish))

    def _attained(self, script: Script, extremes: list[Term], finish: Finisher) -> Forms:
        attained = script.copy()
        for extreme in extremes[:_MOST_EIGENVECTORS]:
            attained.apply("eigenvector", extreme)
        return Forms(attained, [h for h in attained.goal.given if equated(h) and h not in script.goal.given], finish)


def _is_idle(hypothesis: Term, goal: Goal) -> bool:
    """The logarithm of a determinant only slows a goal that has no determinant."""
    has_one = any(part.op == "log" and part.args[0].op == "det" for part in hypothesis.walk())
    return has_one and hypothesis.op == "eq" and not determinants.arguments_of_determinants(goal.shows)
