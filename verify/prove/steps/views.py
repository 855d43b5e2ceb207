"""A step with some definitions written out, and the facts that are weighed against its gap."""

from __future__ import annotations

import contextlib
import itertools
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from ...exact.algebra import Rejected
from ...exact.arithmetic import OutOfWork
from ...exact.forms import polynomials as poly
from ...exact.forms.normal import Forms
from ...exact.forms.polynomials import Polynomial
from ...kernel.steps.certificate import Argument, Certificate, Part, Scope, Use, conclusion_of, instance
from ...logic.loose import BINDERS, HOLE, SCALAR, ZERO, Expr, Relation, summands
from . import candidates, series, squares
from .candidates import Written
from .columns import Column, Columns
from .instances import instances
from .weights import System

_DEEPEST, _LAST_WORK, _MOST_SURROUNDINGS = 2, 4000, 3
_EQUATIONS = ("geometric", "variance", "split", "uncorrelated")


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
        columns = Columns(forms, indices, list(dict.fromkeys(_surroundings(goal.gap)))[:_MOST_SURROUNDINGS])
        self._learn(columns, self._uses(written, columns, goal, depth), is_an_equation, depth)
        rounds = _rounds(columns, gap, is_an_equation)
        next(rounds)
        if (system := _system_of(columns, gap, is_an_equation)).solve(gap) is not None:
            return system
        try:
            # What needs a proof of its own costs most, and so comes after the plain facts have had their turn.
            conditional = (
                _safely(candidates.conditional_facts(written, is_an_equation)) if depth < _DEEPEST else iter(())
            )
            deque(rounds, 0)
            if (system := _system_of(columns, gap, is_an_equation)).solve(gap) is not None:
                return system
            if self._learn(columns, conditional, is_an_equation, depth):
                deque(_rounds(columns, gap, is_an_equation), 0)
        except OutOfWork:
            if depth:
                raise
            self.meter.left = _LAST_WORK  # the columns so far are the likeliest
        return _system_of(columns, gap, is_an_equation)

    def _learn(self, columns: Columns, uses: Iterable[Use], is_an_equation: bool, depth: int) -> bool:
        """Whether any of them holds."""
        found = False
        for use in uses:
            with contextlib.suppress(Rejected):
                holds, needs, _ = conclusion_of(self.forms, self.scope, use)
                proofs = self._proofs_of(use, needs, depth) if holds.sense == "eq" or not is_an_equation else None
                if proofs is not None:
                    columns.learn(use._replace(proofs=proofs), holds)
                    found = True
        return found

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
            yield from (use for use in _safely(series.facts(written)) if use.name in _EQUATIONS)
        else:
            yield from _safely(self._products(written, premises))
            yield from _safely(candidates.plain_facts(written))
            yield from _safely(series.facts(written))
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


def _surroundings(expr: Expr) -> Iterator[Expr]:
    """Each nest of sums and means that has a further sum within it, with a hole for that."""
    if expr.op in ("sum", "mean"):
        body = expr.args[-1]
        if any(part.op == "sum" for part in body.walk()):
            yield expr.with_body(HOLE)
            yield from map(expr.with_body, _surroundings(body))
    elif expr.op in ("add", "neg", "mul", "div"):
        for arg in expr.args:
            yield from _surroundings(arg)


def _rounds(columns: Columns, gap: Polynomial, is_an_equation: bool) -> Iterator[None]:
    forms, denominator = columns.forms, columns.forms.denominator(gap)
    if denominator and not is_an_equation and forms.signs.of_powers(denominator):
        outside = poly.written((poly.inverse(denominator), ())) * HOLE
        next(columns.grow(forms.cleared(gap, denominator), False, outside))
    return columns.grow(gap, is_an_equation)


def _system_of(columns: Columns, gap: Polynomial, is_an_equation: bool) -> System:
    found, denominator = list(columns.columns), columns.forms.denominator(gap)
    if denominator and not is_an_equation:  # once that is cleared, a term's sign no longer shows
        left = filter(columns.is_nonnegative, dict.fromkeys([*gap, *(m for column in found for m in column.value)]))
        found += [Column(Part(HOLE, Use("sign", (poly.written(m),))), poly.of_monomial(m)) for m in left]
    return System(columns.forms, found, denominator, is_an_equation)


def _safely(uses: Iterable[Use]) -> Iterator[Use]:
    with contextlib.suppress(Rejected):
        yield from uses
