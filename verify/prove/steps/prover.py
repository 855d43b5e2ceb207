"""The search for a step's certificate: choose the definitions to write out, and then weigh the facts."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from ...exact.algebra import Rejected
from ...exact.arithmetic import OutOfWork
from ...exact.forms import polynomials as poly
from ...exact.forms.normal import Forms, Setting
from ...kernel.steps.certificate import Certificate, Scope, Use, check_step, setting_of, signs_from
from ...logic.loose import ZERO, Expr, Relation
from . import definitions
from .views import Meter, View
from .weights import System

_MOST_VIEWS = 4
_AMPLE = 15_000  # with less work, fewer views are weighed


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
        known = {part for view in views[:1] for monomial in view.gap for part in poly.written(monomial).walk()}
        views[1:] = sorted(views[1:], key=lambda view: _complexity(view, known))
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


def _complexity(view: View, known: set[Expr]) -> float:
    """A definition that brings in symbols which the step does not have is seldom the one meant."""
    parts = {part for monomial in view.gap for part in poly.written(monomial).walk() if part.op == "sym"}
    strangers = {part for part in parts if part.args} - known
    return len(view.gap) + len(view.start.definitions) / 2 + len(strangers)


def _is_a_vanishing_gradient(premise: Relation) -> bool:
    is_a_gradient = premise.low.op == "apply" and premise.low.args[0].op == "grad"
    return (
        premise.sense == "eq"
        and is_a_gradient
        and premise.high is ZERO
        and premise.variables.isdisjoint(premise.low.free)
    )
