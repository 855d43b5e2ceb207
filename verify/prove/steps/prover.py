"""The search for a step's certificate: choose the definitions to write out, and then weigh the facts."""

from __future__ import annotations

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from ...exact.algebra import Rejected
from ...exact.arithmetic import OutOfWork
from ...exact.forms import polynomials as poly
from ...exact.forms.normal import Forms, Setting
from ...kernel.steps.certificate import (
    Argument,
    Certificate,
    Part,
    Scope,
    Use,
    check_step,
    conclusion_of,
    instance,
    setting_of,
    signs_from,
)
from ...logic.loose import BINDERS, HOLE, SCALAR, ZERO, Expr, Relation, summands
from . import candidates, definitions, squares
from .candidates import Written
from .columns import Column, Columns
from .instances import instances
from .weights import System

_MOST_VIEWS, _DEEPEST = 4, 2
_LAST_WORK = 4000
_AMPLE = 15_000  # with less work, fewer views are weighed


class Meter:
    """Counts work, in units of about three microseconds."""

    def __init__(self) -> None:
        self.left = 0.0

    def __call__(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfWork


class View:
    """A step with one choice of definitions written out."""

    def __init__(self, step: Relation, scope: Scope, start: Certificate, forms: Forms, meter: Meter) -> None:
        self.step, self.scope, self.start, self.forms, self.meter = step, scope, start, forms, meter
        self.gap = self.forms(step.gap)
        self._proofs: dict[Relation, Argument | None] = {}

    @cached_property
    def system(self) -> System:
        return self._system(self.step, 0)

    @property
    def has_weighed_facts(self) -> bool:
        return "system" in vars(self)

    def certificate(
        self, step: Relation, with_facts: bool, with_slack: bool = True, widely: bool = True
    ) -> Certificate | None:
        """For this step, or for one that differs from it by an edit."""
        gap = self.forms(step.gap)
        parts = () if self.forms.is_zero(gap) else self.system.solve(gap, with_slack, widely) if with_facts else None
        return None if parts is None else replace(self.start, parts=parts)

    def _prove(self, goal: Relation, depth: int) -> Argument | None:
        if goal not in self._proofs:
            self._proofs[goal] = None
            gap = self.forms(goal.gap)
            if self.forms.is_zero(gap):
                self._proofs[goal] = ()
            elif goal.sense != "eq" and goal.low is ZERO and self.forms.signs(goal.high):
                self._proofs[goal] = (Part(HOLE, Use("sign", (goal.high,))),)
            else:
                self._proofs[goal] = self._system(goal, depth).solve(gap)
        return self._proofs[goal]

    def _system(self, goal: Relation, depth: int) -> System:
        forms, gap, is_an_equation = self.forms, self.forms(goal.gap), goal.sense == "eq"
        written = Written(forms, goal.low, goal.high, [each for pair in forms.setting.equal for each in pair])
        sums = (part for each in (goal.gap, *written.parts) for part in each.walk() if part.op in BINDERS)
        indices = list(dict.fromkeys(part.args[0] for part in sums))
        columns = Columns(forms, indices)
        for use in self._uses(written, columns, goal, depth):
            with contextlib.suppress(Rejected):
                holds, needs, _ = conclusion_of(forms, self.scope, use)
                if (holds.sense == "eq" or not is_an_equation) and (
                    proofs := self._proofs_of(use, needs, depth)
                ) is not None:
                    columns.learn(use._replace(proofs=proofs), holds)
        try:
            columns.grow(gap, is_an_equation)
        except OutOfWork:
            if depth or not columns.columns:
                raise
            self.meter.left = _LAST_WORK  # the columns so far are the likeliest
        found = columns.columns
        if (denominator := forms.denominator(gap)) and not is_an_equation:
            if forms.signs.of_powers(denominator):
                columns.grow(
                    forms.cleared(gap, denominator), False, poly.written((poly.inverse(denominator), ())) * HOLE
                )
            left = dict.fromkeys([*gap, *(m for column in found for m in column.value)])
            signed = [m for m in left if columns.is_nonnegative(m)]
            found = [
                *found,
                *(Column(Part(HOLE, Use("sign", (poly.written(m),))), poly.of_monomial(m)) for m in signed),
            ]
        return System(forms, found, denominator, is_an_equation)

    def _proofs_of(self, use: Use, needs: tuple[Relation, ...], depth: int) -> tuple[Argument, ...] | None:
        if use.proofs:
            return use.proofs
        found = []
        for need in needs:
            if (proof := self._prove(need, depth + 1)) is None:
                return None
            found.append(proof)
        return tuple(found)

    def _uses(self, written: Written, columns: Columns, goal: Relation, depth: int) -> Iterator[Use]:
        premises = list(self._premises(written, goal))
        yield from premises
        if goal.sense == "eq":
            yield from (
                use for use in _safely(candidates.plain_facts(written)) if use.name in ("geometric", "variance")
            )
        else:
            yield from _safely(self._products(written, premises))
            yield from _safely(candidates.plain_facts(written))
            yield from _safely(squares.from_written(written))
            forms_by_context = defaultdict(list)
            for monomial, coefficient in self.forms(goal.gap).items():
                for context, inner, _ in columns.places(monomial):
                    outer = tuple(
                        pair for pair in monomial[0] if inner is not monomial and pair not in columns.core(monomial[0])
                    )
                    operators = tuple(part.args[:-1] for part in context.walk() if part.op in ("sum", "mean", "total"))
                    forms_by_context[operators].append(((poly.merged(inner[0], outer), inner[1]), coefficient))
            for monomials in forms_by_context.values():
                yield from _safely(squares.by_elimination(self.forms, monomials))
            for use in [use for use in premises if use.args][: 4 * (not depth)]:  # a premise may leave a square
                with contextlib.suppress(Rejected):
                    rest = self.forms(goal.gap - instance(self.scope, use).gap)
                    yield from squares.by_elimination(self.forms, list(rest.items()))
        if depth < _DEEPEST:
            yield from _safely(candidates.conditional_facts(written, goal.sense == "eq"))

    def _premises(self, written: Written, goal: Relation) -> Iterator[Use]:
        names = frozenset().union(*(part.free for part in (goal.gap, *(new for _, new in self.forms.setting.equal))))
        gradients = (part for part in written.parts if part.op == "apply" and part.args[0].op == "grad")
        parts = [
            *written.parts,
            *(Expr("apply", (each.args[0].args[0], *each.args[1:]), each.name) for each in gradients),
        ]
        for position, premise in enumerate(self.scope.premises):
            own = premise.gap.free - premise.variables
            is_related = not own or not (own - self.scope.fixed or own).isdisjoint(names)
            if is_related and (premise.sense == "eq" or goal.sense != "eq"):
                yield from instances(self.forms, position, premise, parts)

    def _products(self, written: Written, premises: list[Use]) -> Iterator[Use]:
        """A bound on a norm is squared. One on constants is multiplied by each square, and by each other bound."""
        bounds = [
            (use, holds)
            for use in premises
            if (holds := instance(self.scope, use)).sense != "eq" and holds.low.sort == SCALAR
        ]
        fixed, signs = self.scope.fixed, self.forms.signs

        def by(use: Use) -> Argument:
            return (Part(HOLE, use),)

        for use, holds in bounds:
            yield from (Use("sign", (term,)) for term in summands(holds.low) if term.op == "pow" and signs(term))
            if holds.low is not ZERO and signs(holds.low) and holds.low.op != "pow":
                yield Use("monotone", (holds.low**2, holds.high**2), (by(use), by(Use("sign", (holds.low,)))))
        constants = [(use, holds.gap) for use, holds in bounds if holds.gap.free <= fixed and holds.low is not ZERO][:3]
        factors = [
            part
            for part in written.parts
            if part.op == "add" and part.free <= fixed and part.sort == SCALAR and signs(part)
        ]
        others = [
            (Use("sign", (part,)), part)
            for part in written.parts
            if part.op == "pow" and part.args[1].value == 2 and signs(part) and not part.free <= fixed
        ][:4]
        others += (
            [(use, use.args[0]) for use in itertools.islice(squares.from_written(written), 4)] if constants else []
        )
        others += [(use, holds.gap) for use, holds in bounds if not holds.gap.free <= fixed][:8]
        for first, a in [*constants, *((Use("sign", (part,)), part) for part in factors[:3])]:
            yield from (Use("product", (a, b), (by(first), by(second))) for second, b in others)


def _is_a_vanishing_gradient(premise: Relation) -> bool:
    is_a_gradient = premise.low.op == "apply" and premise.low.args[0].op == "grad"
    return (
        premise.sense == "eq"
        and is_a_gradient
        and premise.high is ZERO
        and premise.variables.isdisjoint(premise.low.free)
    )


def _safely(uses: Iterable[Use]) -> Iterator[Use]:
    with contextlib.suppress(Rejected):
        yield from uses


class StepProver:
    """For the steps of one chain, which share their sides and so their normal forms."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.meter = scope, Meter()
        self._forms: dict[Certificate, Forms] = {}
        self._signs = tuple(n for n, each in enumerate(scope.premises) if each.gap.size < 30 and _gives_a_sign(each))
        # A gradient that vanishes is seldom written in the step, but comes in with the facts.
        self._zeros = tuple(Use(n) for n, each in enumerate(scope.premises) if _is_a_vanishing_gradient(each))

    def prove(self, step: Relation, allowance: float) -> tuple[Certificate | None, list[View]]:
        """Also the views that were tried, the simplest first. Raises `Rejected` if the step makes no sense."""
        self.meter.left = allowance / 2
        views: list[View] = []
        with contextlib.suppress(OutOfWork):
            for view in self._views(step):
                with contextlib.suppress(Rejected):
                    if found := view.certificate(step, with_facts=False):
                        return found, []
                    views.append(view)
        views[1:] = sorted(views[1:], key=lambda view: len(view.gap) + len(view.start.definitions) / 2)
        distinct = {frozenset(view.gap): view for view in reversed(views)}
        views = [view for view in views if distinct[frozenset(view.gap)] is view]
        for n, view in enumerate(views[: _MOST_VIEWS if allowance >= _AMPLE else 2]):
            self.meter.left = allowance / (2 + 2 * n)
            try:
                if found := view.certificate(step, with_facts=True):
                    return found, []
            except (OutOfWork, Rejected):
                view.system = System(view.forms, [], (), True)
        return None, views

    def _view(self, step: Relation, chosen: tuple[Use, ...], telescopes: bool) -> View:
        start = Certificate((), (*self._zeros, *chosen), self._signs, telescopes)
        return View(step, self.scope, start, self._forms_for(start), self.meter)

    def _forms_for(self, start: Certificate) -> Forms:
        if start not in self._forms:
            fewer = replace(start, definitions=start.definitions[:-1])
            plainer = self._forms_for(fewer) if len(start.definitions) > len(self._zeros) else None
            self._forms[start] = Forms(setting_of(self.scope, start), self.meter, plainer)
        return self._forms[start]

    def _views(self, step: Relation) -> Iterator[View]:
        yield (plain := self._view(step, (), False))
        has_sums = any(part.op == "sum" for part in step.gap.walk())
        left = {part for monomial in plain.gap for part in poly.written(monomial).walk()}
        for chosen in definitions.choices(plain.forms, self.scope, step.gap, {part.name for part in left}):
            for telescopes in (False, True)[not chosen : 1 + has_sums]:
                with contextlib.suppress(Rejected):
                    yield self._view(step, chosen, telescopes)


def _gives_a_sign(premise: Relation) -> bool:
    try:
        return bool(Forms(Setting(signs := tuple(signs_from(premise)))) and signs)
    except Rejected:
        return False


def leanest(step: Relation, scope: Scope, certificate: Certificate, doubtful: set[int]) -> Certificate:
    """Without the signs and definitions that it does not need. Raises `Rejected` if the kernel does not accept it."""

    def is_accepted(shorter: Certificate) -> bool:
        try:
            return check_step(step, scope, shorter).provisos <= provisos
        except Rejected:
            return False

    provisos = check_step(step, scope, certificate).provisos
    if is_accepted(shorter := replace(certificate, signs=())):
        certificate = shorter
    for position in sorted(certificate.signs, key=lambda n: (n not in doubtful, -n)):
        if is_accepted(shorter := replace(certificate, signs=tuple(n for n in certificate.signs if n != position))):
            certificate = shorter
    for use in certificate.definitions:
        others = tuple(other for other in certificate.definitions if other != use)
        if is_accepted(shorter := replace(certificate, definitions=others)):
            certificate = shorter
    return certificate
