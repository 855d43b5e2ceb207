"""Judge exact instances: do the hypotheses certainly hold, and does the conclusion certainly fail?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from flint import arb

from ..exact.arithmetic import OutOfWork, both, spread
from ..exact.boxed import UNDEFINED, Missing
from ..exact.evaluator import Evaluator
from ..exact.instances import (
    Identity,
    Instances,
    arrays_of,
    batch_size,
    bind,
    chosen,
    columns,
    identities,
    identity,
    in_range,
)
from ..exact.irrational import AtIrrationals, Irrationals
from ..exact.members import Member
from ..exact.outcomes import can_go_on
from ..exact.rigorous import Exact
from ..exact.ties import cancelled, cancelled_at
from ..logic.quantifiers import as_relation
from ..logic.statement import Statement
from ..logic.terms import CONNECTIVES, RELATIONS, Term, conjuncts, upward

QUICK, THOROUGH = (128, 768), (128, 768, 4096, 16384)  # precisions, in bits
DEEPEST = (131_072,)
TIE_DIGITS = 100
_MOST_ENCLOSED, _MOST_IN_VAIN, _ENCLOSURE_WORK = 2, {"suspect": 12}, 5e6


@dataclass(slots=True)
class Judgement:
    """What is certain about one instance. Of endless hypotheses, it is only that none was seen to fail.

    outside    a hypothesis fails, or has no value
    holds      the hypotheses and the conclusion hold
    tie        the hypotheses hold, and the sides agree to 100 digits or a numerical path's accuracy, in no known order
    violated   the hypotheses hold, and the conclusion fails
    suspect    the same, but on a path with no error bound or for a function that the claim does not cover
    undefined  the hypotheses hold, and a side has no real value
    unknown    none of these could be told
    """

    status: str
    link: Term | None = None  # the relation of the conclusion that fails, or else the tightest
    left: Any = None
    right: Any = None
    precision: int = 0
    gap: Any = None  # left − right, where algebra had to cancel what the sides share
    irrationals: Irrationals = field(default_factory=dict)  # that the instance's rationals stand for
    identity: Identity | None = field(default=None, compare=False, repr=False)  # of the instance, which is slow to make

    @property
    def ratio(self) -> float | None:
        """If it is known to five digits."""
        ratio = self.ratio_ball
        return float(ratio) if ratio is not None and ratio.rad() < 1e-5 * (1 + abs(ratio)) else None

    @property
    def ratio_ball(self) -> arb | None:
        """The smaller side over the larger, when the larger is positive."""
        if self.link is None or any(type(side) is Missing for side in (self.left, self.right)):
            return None
        low, high = (self.left, self.right) if upward(self.link) is self.link else (self.right, self.left)
        low, high = (-high, -low) if low < 0 and high < 0 else (low, high)
        return arb(low) / high if high > 0 and low >= 0 and arb(low).is_finite() else None


# What has been judged of each statement, so that `decide` need not compute it again. Only `Judge` writes here.
_judged: WeakKeyDictionary[Statement, dict[Identity, Judgement]] = WeakKeyDictionary()


def recalled(statement: Statement, instance: Instances, bits: int = 0) -> Judgement:
    """The judgement of one instance."""
    if (known := _judged.get(statement, {}).get(identity(instance))) is not None:
        return known
    (judgement,) = Judge(statement)(instance, THOROUGH + DEEPEST * (bits > THOROUGH[-1]))
    return judgement


class Judge:
    """With `irrationals` it takes one instance at a time, and raises `Rejected` if they are not shown to exist."""

    def __init__(self, statement: Statement, irrationals: Irrationals | None = None) -> None:
        self.statement, self.irrationals = statement, irrationals or {}
        self.work = 0.0
        self.limit_passed = ""  # why an instance was last left unknown, if a limit on its size was the cause
        self.ran_out_of_work = False
        self._in_vain: Counter[str] = Counter()  # enclosures that showed no failure, by the status of the estimate
        self.moderate: Counter[str] = Counter()  # estimates at moderate numbers, by the status that they were left in
        self._gaps: dict[Term, tuple[Term, Term]] = {}

    def __call__(self, instances: Instances, precisions: tuple = THOROUGH, limit: float = np.inf) -> list[Judgement]:
        """Precision rises until each instance is settled, or `limit` work is spent."""
        found = [Judgement("unknown") for _ in range(batch_size(instances))]
        pending, limit = list(range(len(found))), self.work + limit
        numerical = self.statement.is_numerical
        if self.statement.is_estimated:
            precisions = (128, *(precision for precision in precisions if precision > 128))
        for precision in (128, 192) if numerical else precisions:
            unsettled_ones = instances if len(pending) == len(found) else columns(instances, pending)
            batch, estimated = self._at(precision, unsettled_ones, len(pending), limit)
            if batch is None:
                break
            if estimated and not numerical:
                found = self._with_enclosures(instances, batch)
                break
            unsettled = []
            for index, judgement in zip(pending, batch, strict=True):
                if numerical and judgement.status == "suspect" and precision == 128:
                    unsettled.append(index)  # it counts only if it outlasts a rise in accuracy
                    continue
                found[index] = judgement
                if judgement.status in ("unknown", "tie") and not numerical:
                    unsettled.append(index)
            pending = unsettled
            if not pending:
                break
        if self.irrationals:
            return [replace(judgement, irrationals=self.irrationals) for judgement in found]
        known = _judged.setdefault(self.statement, {})
        for key, judgement in zip(identities(instances), found, strict=True):
            judgement.identity = key
            if judgement.status != "unknown":
                known[key] = known.get(key, judgement) if judgement.status == "tie" else judgement
        return found

    def _at(
        self, precision: int, instances: Instances, count: int, limit: float
    ) -> tuple[list[Judgement] | None, bool]:
        """None if the work runs out. Also whether an estimate was used."""
        ar = Exact(precision)
        ar.limit = limit - self.work
        try:
            with ar.active():
                return self._judge(self._scope(ar, instances), count), ar.estimated
        except OutOfWork:
            self.ran_out_of_work = True
            return None, ar.estimated
        finally:
            self.work += ar.work
            self.limit_passed = ar.limit_passed or self.limit_passed

    def _scope(self, ar: Exact, instances: Instances) -> Evaluator:
        if self.irrationals:
            return AtIrrationals(self.statement, ar, instances, self.irrationals)
        return bind(self.statement, ar, instances)

    def _with_enclosures(self, instances: Instances, estimates: list[Judgement]) -> list[Judgement]:
        """An estimate of an integral or a limit counts against no claim. The first few that would get a bound on
        their error, and so do a few where there was no estimate, and a claim's only instance.
        """
        found, left = [], _MOST_ENCLOSED
        for n, judgement in enumerate(estimates):
            if judgement.status not in ("holds", "tie", "outside"):
                kind = judgement.status
                if left and self._in_vain[kind] < _MOST_IN_VAIN.get(kind, 3):
                    batch, _ = self._at(QUICK[-1], columns(instances, [n]), 1, self.work + _ENCLOSURE_WORK)
                    self._in_vain[kind] += not batch or batch[0].status not in ("violated", "undefined")
                    judgement, left = batch[0] if batch else Judgement("unknown"), left - 1
                    left *= judgement.status != "violated"
                else:
                    judgement = Judgement("unknown")
            elif not chosen(self.statement):
                batch, _ = self._at(QUICK[-1], instances, 1, self.work + _ENCLOSURE_WORK)
                judgement = batch[0] if batch and batch[0].status in ("violated", "undefined") else judgement
            if _is_moderate(columns(instances, [n])):
                self.moderate[(estimates[n] if judgement.status == "unknown" else judgement).status] += 1
            found.append(judgement)
        return found

    def _judge(self, scope: Evaluator, count: int) -> list[Judgement]:
        statement, ar = self.statement, scope.ar

        def each(array: Any) -> list:
            return spread(array, count).tolist()

        met = each(both(in_range(scope), *map(scope.truth, statement.hypotheses)))
        for hypothesis in statement.hypotheses:
            for side in hypothesis.args if hypothesis.op in RELATIONS else ():
                met = [0 if value is UNDEFINED else truth for truth, value in zip(met, each(scope(side)), strict=True)]
        if 1 not in met or statement.is_random:
            return [Judgement("outside" if truth == 0 else "holds" if truth == 1 else "unknown") for truth in met]
        links, precision = conjuncts(statement.shows), getattr(ar, "precision", 0)
        is_plain = len(links) == 1 and links[0].op in RELATIONS
        truth_of = cache(lambda condition: each(scope.truth(condition)))
        sides_of = cache(lambda relation: [each(scope(side)) for side in relation.args])
        members = [value for value in scope.values.values() if isinstance(value, Member)]
        covered, goes_on = each(both(*(member.can_witness() for member in members))), each(can_go_on(scope))

        def judge(n: int) -> Judgement:
            if met[n] != 1:
                return Judgement("outside" if met[n] == 0 else "unknown")

            if is_plain and truth_of(links[0])[n] == 1:  # as nearly every instance does
                left, right = sides_of(links[0])
                return Judgement("holds", links[0], left[n], right[n], precision)

            def fails(condition: Term) -> bool:
                return truth_of(condition)[n] == 0

            def lacks_a_value(condition: Term) -> bool:
                return condition.op in RELATIONS and any(side[n] is UNDEFINED for side in sides_of(condition))

            found = []
            for link in links:
                if link.op in CONNECTIVES and not fails(link) and (lacking := _lacking(link, fails, lacks_a_value)):
                    link = lacking
                shown = _shown(link, fails) if fails(link) else _shown(link, lambda _: True)
                left, right = sides_of(shown)
                found.append(self._link(scope, n, link, truth_of(link)[n], shown, left[n], right[n]))
            worst = max(found, key=lambda j: (_SEVERITY.index(j.status), j.ratio or 0) if len(found) > 1 else 0)
            if worst.status in ("violated", "undefined") and goes_on[n] != 1:
                worst.status = "unknown"
            elif worst.status in ("violated", "undefined") and (ar.estimated or covered[n] != 1):
                worst.status = "suspect" if worst.status == "violated" else "unknown"
            return worst

        return [judge(n) for n in range(count)]

    def _link(
        self, scope: Evaluator, n: int, link: Term, truth: float, shown: Term, left: Any, right: Any
    ) -> Judgement:
        precision = getattr(scope.ar, "precision", 0)
        if truth in (0, 1):
            status = "holds" if truth else "violated"
        elif link.op not in RELATIONS:
            status = "unknown"
        elif type(left) is Missing or type(right) is Missing:
            status = "undefined" if left is UNDEFINED or right is UNDEFINED else "unknown"
        else:
            return self._too_close(scope, n, Judgement("unknown", link, left, right, precision))
        return Judgement(status, shown, left, right, precision)

    def _too_close(self, scope: Evaluator, n: int, close: Judgement) -> Judgement:
        """Balls never settle an equality such as exp(1) = e, nor that 1 + e⁻²⁰⁰⁰⁰ > 1. Algebra may."""
        ar, link = scope.ar, close.link
        assert link is not None
        for term in self._differences(scope, n, link) if close.precision > 4 * TIE_DIGITS and not ar.estimated else ():
            values = scope(term)
            gap = values[[min(n, len(values) - 1)]]
            if (truth := ar.holds(link.op, gap)[0]) in (0, 1):
                return replace(close, status="holds" if truth else "violated", gap=gap[0])
        agree = _agree(arb(close.left), arb(close.right), ar.estimated, close.precision)
        return replace(close, status="tie") if agree else close

    def _differences(self, scope: Evaluator, n: int, link: Term) -> Iterator[Term]:
        if link not in self._gaps:
            gap = self.statement.expand(link.args[0] - link.args[1])
            self._gaps[link] = gap, cancelled(gap)
        gap, simpler = self._gaps[link]
        yield simpler
        if gap.is_scalar and not self.irrationals:
            scope.ar.work += 30 * gap.size
            yield cancelled_at(
                gap, {name: scope.values[name][min(n, len(scope.values[name]) - 1)] for name in gap.free}
            )


_SEVERITY = ("holds", "tie", "unknown", "undefined", "violated")


def _lacking(link: Term, fails: Callable[[Term], bool], lacks_a_value: Callable[[Term], bool]) -> Term | None:
    """A relation with no value, if the link certainly does not hold because of it. Any true alternative would do."""
    if link.op not in CONNECTIVES:
        return link if lacks_a_value(link) else None
    found = [_lacking(part, fails, lacks_a_value) for part in link.args]
    is_lost = link.op == "and" or all(own or fails(part) for own, part in zip(found, link.args, strict=True))
    return next(filter(None, found), None) if is_lost else None


def _shown(link: Term, fails: Callable[[Term], bool]) -> Term:
    """The relation whose sides are given. Of a chain within an "or", it is the first that fails."""
    if link.op not in CONNECTIVES:
        return as_relation(link)
    return _shown(next(filter(fails, link.args), link.args[0]) if link.op == "and" else link.args[0], fails)


def _agree(left: arb, right: arb, estimated: bool, precision: int) -> bool:
    size, gap = left.abs_lower().max(right.abs_lower()), (left - right).abs_upper()
    if estimated:
        return bool(gap <= 1e-3 * size) or (size.is_zero() and bool(gap < 1e-3))
    # Where both sides may be 0 there are no digits to compare, so the gap itself must be that small.
    return precision > 4 * TIE_DIGITS and bool(gap <= arb(10) ** -TIE_DIGITS * (1 if size.is_zero() else size))


def _is_moderate(instance: Instances) -> bool:
    """At such numbers an estimate is seldom far off."""
    return all(not x or 1 <= 10 * abs(x) <= 100 for array in arrays_of(instance) for x in array.flat)
