"""One plan: which facts and features it seems to need, and then the degrees at which an exact proof is sought."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property

from ...exact.algebra import Rejected, require
from ...kernel.methods.certificate import Argument
from ...kernel.methods.conditions import Conditions, Plan
from ...logic.statement import Statement
from ...logic.terms import eq, num
from ...search.parameters import Point
from .faces import Charge, interior_of
from .matching import NATURAL, Support, matched, sampled
from .rounding import exact
from .sparsity import fewest_groups, needed, thinned
from .systems import Ansatz, System
from .writing import argument_of

EFFORTS = 4
_WIDEST = 12_000  # unknowns of one system
_SAMPLED_DEGREE = 2  # in a parameter that stays when the real ones are fixed, such as a horizon
DEBUG = __import__("os").environ.get("DEBUG")


class Attempt:
    def __init__(self, world: Statement, plan: Plan, ansatz: Ansatz, point: Point, charge: Charge) -> None:
        self.world, self.plan, self.ansatz, self.charge = world, plan, ansatz, charge
        time = plan.induction and plan.induction.count
        reals = [world.symbol(name) for name in point if world.variables[name].kind == "real"]
        reals = [real for real in reals if real is not time]
        self.fixing = [eq(real, num(point[real.name])) for real in reals] if len(reals) > 1 else []
        self.support: Support | None = None
        self._tried: set[tuple] = set()

    def _system(self, plan: Plan) -> System:
        conditions = Conditions(self.world, plan).all()
        self.charge(1e4 + 300 * len(self.ansatz.features) + 300 * sum(len(c.model.symbols) ** 2 for c in conditions))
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
            DEBUG and print("  filter", degree, unknowns and len({u.group for u in unknowns}))
            if unknowns is not None:
                used = max((features[unknown.about[0]].degree for unknown in unknowns if unknown.about), default=0)
                found = Support(used, frozenset(unknown.group for unknown in unknowns))
            elif found is None:
                break
        return found

    def arguments(self, number: int, effort: int) -> Iterator[Argument]:
        """For the link with this number. Each is right but for its side conditions."""
        with contextlib.suppress(Rejected):
            for support in self._supports(effort):
                for degree, bump in self._degrees(effort):
                    if (argument := self._solved(number, support, degree, bump)) is not None:
                        yield argument
                        break

    def _supports(self, effort: int) -> Iterator[Support]:
        """With parameters a system is large, so a narrow support is worth finding."""
        assert self.support is not None
        found, whole = self.support, Support(self.support.degree)
        if effort == 0:
            plain = _plain_groups(self.fixed)
            plainly = self._lowest(Support(found.degree, plain)) if plain else None
            if self._has_parameters:
                face = sampled(self.fixed, plainly or found, _SAMPLED_DEGREE).whole()
                yield Support((plainly or found).degree, frozenset(fewest_groups(face, self.charge)))
                yield found
            else:
                yield from [Support(plainly.degree, plain), whole] if plainly else [whole]
        elif effort == 1:
            yield from (whole, found)
        else:
            yield Support(found.degree + 1) if effort == 2 and self.ansatz.features else whole

    @property
    def _has_parameters(self) -> bool:
        return bool(self.system.parameters if self.ansatz.features else self.system.equations[0].domain.variables)

    def _degrees(self, effort: int) -> list[tuple[int, int]]:
        """Of the invariant in each parameter, and what is added to that of each identity."""
        system = self.system
        if not self.ansatz.features:
            return [(0, bump) for bump in range(5 if self._has_parameters else 1)]
        divides = any(each.moving(each.cleared_features(each.facts)[0].denominator) for each in system.equations)
        bump = NATURAL if divides and effort in (0, 2) else int(effort == 3)
        return [(degree, bump) for degree in range(5 if system.parameters else 1)]

    def _solved(self, number: int, support: Support, degree: int, bump: int) -> Argument | None:
        if (support, degree, bump) in self._tried:
            return None
        self._tried.add((support, degree, bump))
        equations = matched(self.system, support, degree, bump)
        width = len(equations.unknowns) + sum(len(block.columns) for block in equations.blocks)
        self.charge(12 * width + 40 * len(equations.unknowns))
        require(width <= _WIDEST, "the system is too large")
        interior = interior_of(equations.whole(), self.charge)
        DEBUG and print(
            "  solve",
            degree,
            bump,
            support.degree,
            support.groups and len(support.groups),
            width,
            interior and interior.face.width,
            self.charge.__self__.work,
        )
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
