"""One plan: which facts and features it seems to need, and then the degrees at which an exact proof is sought."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal

from ...exact.algebra import Rejected, require
from ...kernel.methods.certificate import Argument
from ...kernel.methods.conditions import Conditions, Plan
from ...logic.statement import Statement
from ...logic.terms import eq, num
from ...search.parameters import Point
from .cones import Equations
from .faces import Charge, interior_of
from .matching import NATURAL, WIDEST, Support, TooWide, matched, sampled
from .rounding import exact
from .sparsity import fewest_groups, needed, thinned
from .systems import Ansatz, System
from .writing import argument_of

_WIDEST = (1500, 2500, 4000, 4000, WIDEST)  # unknowns of one system, at each effort
EFFORTS = len(_WIDEST)
_SAMPLED_DEGREE = 2  # in a parameter that stays when the real ones are fixed, such as a horizon
_MOST_SYMBOLS = 80


class Attempt:
    def __init__(self, world: Statement, plan: Plan, ansatz: Ansatz, point: Point, charge: Charge) -> None:
        self.world, self.plan, self.ansatz, self.charge = world, plan, ansatz, charge
        time = plan.induction and plan.induction.count
        reals = [world.symbol(name) for name in point if world.variables[name].kind == "real"]
        reals = [real for real in reals if real is not time]
        self.fixing = [eq(real, num(point[real.name])) for real in reals] if len(reals) > 1 else []
        self.support: Support | None = None
        self._waiting: dict[tuple, Equations | Literal[False] | None] = {}  # None once tried, and False if too wide

    def _system(self, plan: Plan) -> System:
        conditions = Conditions(self.world, plan).all()
        self.charge(1e4 + 300 * len(self.ansatz.features) + 300 * sum(len(c.model.symbols) ** 2 for c in conditions))
        require(all(len(each.model.symbols) <= _MOST_SYMBOLS for each in conditions), "the program is too large")
        return System(conditions, self.ansatz)

    @cached_property
    def system(self) -> System:
        return self._system(self.plan)

    @cached_property
    def fixed(self) -> System:
        """At one choice of the real parameters."""
        return self._system(replace(self.plan, case=(*self.plan.case, *self.fixing))) if self.fixing else self.system

    def is_promising(self) -> bool:
        """Whether its conditions seem to have a solution at a few points. This is quick."""
        with contextlib.suppress(Rejected):
            self.support = self._lowest(Support(max((feature.degree for feature in self.ansatz.features), default=0)))
        return self.support is not None

    def _lowest(self, support: Support) -> Support | None:
        """With the least degree in the clock that will do."""
        found, features = None, self.ansatz.features
        for degree in (support.degree, *range(support.degree)):
            if found is not None and degree >= found.degree:
                break
            face = sampled(self.fixed, replace(support, degree=degree), _SAMPLED_DEGREE).whole()
            unknowns = needed(face, self.charge)
            if unknowns is not None:
                used = max((features[unknown.about[0]].degree for unknown in unknowns if unknown.about), default=0)
                found = Support(used, frozenset(unknown.group for unknown in unknowns))
            elif found is None:
                break
        return found

    def arguments(self, number: int, effort: int) -> Iterator[Argument]:
        """For the link with this number. Each is right but for its side conditions."""
        with contextlib.suppress(Rejected):
            tries = self._tries if self.ansatz.features else self._tries_with_no_invariant
            for support, degree, bump in (each for level in range(effort + 1) for each in tries(level)):
                if (equations := self._untried(support, degree, bump, _WIDEST[effort])) is not None:
                    yield from filter(None, [self._solved(number, equations)])

    def _tries(self, effort: int) -> Iterator[tuple[Support, int, int]]:
        """Each is a support, a degree of the invariant in the parameters, and a bump. The small systems come first."""
        assert self.support is not None
        system, lowest = self.system, self.support.degree
        divides = any(each.moving(each.cleared_features(each.facts)[0].denominator) for each in system.equations)
        supports, degrees, bumps = [
            (self._narrow, (0, 1, 2), (NATURAL, 0)),
            ([Support(lowest)], (0, 1, 2), (NATURAL, 0)),
            (self._narrow, (3, 4), (NATURAL, 0)),
            ([Support(lowest + 1)], (0, 1, 2), (NATURAL, 0)),
            ([Support(lowest)], (0, 1, 2, 3), (1,)),
        ][effort]
        for degree in (degree for degree in degrees if system.parameters or not degree):
            for bump in (bump for bump in bumps if divides or bump != NATURAL):
                yield from ((support, degree, bump) for support in supports)

    def _tries_with_no_invariant(self, effort: int) -> Iterator[tuple[Support, int, int]]:
        has_parameters = bool(self.system.equations[0].domain.variables)
        for bump in ((0, 1, 2), (3, 4), (), (), ())[effort]:
            yield from ((support, 0, bump) for support in self._narrow if has_parameters or not bump)

    @cached_property
    def _narrow(self) -> list[Support]:
        """With as few features as can be: by the plain inequalities alone if they will do, and then by all."""
        assert self.support is not None
        features: set[Hashable] = {feature.term for feature in self.ansatz.features}
        plain, found = _plain_groups(self.fixed), []
        plainly = self._lowest(Support(self.support.degree, plain)) if plain else None
        every_fact = frozenset((each.number, label) for each in self.system.equations for label in each.facts)
        for support, facts in ((plainly, (plain or frozenset()) - features), (self.support, every_fact)):
            if support is not None:
                face = sampled(self.fixed, support, _SAMPLED_DEGREE).whole()
                groups = fewest_groups(face, features, self.charge)
                found.append(Support(support.degree, facts | (features & groups)))
        if self.system.parameters:  # a system is then large, so first with facts only about the points that were used
            abouts = {
                (each.number, label): frozenset(fact.about)
                for each in self.system.equations
                for label, fact in each.facts.items()
            }
            used = {(group[0], abouts[group]) for group in abouts if self.support.has(group)}
            near = (group for group in abouts if (group[0], abouts[group]) in used or len(abouts[group]) < 3)
            found.insert(-1, Support(self.support.degree, frozenset((features & groups).union(near))))
        return found

    def _untried(self, support: Support, degree: int, bump: int, widest: int) -> Equations | None:
        """None if they are too many for now, as those of a higher degree then are."""
        key, below = (support, degree, bump), (support, degree - 1, bump)
        if key not in self._waiting and (not degree or self._waiting.get(below, False) is None):
            try:
                self._waiting[key] = matched(self.system, support, degree, bump, self.charge)
            except TooWide:
                self._waiting[key] = False
        if not (equations := self._waiting.get(key)) or equations.width > widest:
            return None
        self._waiting[key] = None
        return equations

    def _solved(self, number: int, equations: Equations) -> Argument | None:
        interior = interior_of(equations.whole(), self.charge)
        for each in [thinned(interior, self.charge), interior] if interior else []:
            if (solution := exact(each, self.charge)) is not None:
                return argument_of(number, self.plan, self.system, equations, solution)
        return None


def _plain_groups(system: System) -> frozenset[Hashable] | None:
    """All but the sharp inequalities of a smooth class, which textbook proofs do without. None if there are none."""
    facts = {(each.number, label): fact for each in system.equations for label, fact in each.facts.items()}
    plainer = {fact.about for fact in facts.values() if fact.is_implied and len(fact.about) == 3}
    groups = (group for group, fact in facts.items() if fact.is_implied or fact.about not in plainer)
    return frozenset([*groups, *(feature.term for feature in system.ansatz.features)]) if plainer else None
