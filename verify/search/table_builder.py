"""Build the first terms of sequences, one index after another, within the bounds that the hypotheses give."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..exact.arithmetic import Arithmetic, Array
from ..exact.evaluator import Evaluator
from ..exact.instances import assign
from ..exact.members import reflect
from ..exact.quantified import MARGIN
from ..logic.indices import constant, linear, lower_bounds, lowest_uses
from ..logic.statement import Statement
from ..logic.terms import ONE, RELATIONS, Term, rational
from .builders import Draw, just_inside
from .sequence_bounds import POSITION, TermBound, outermost

# How the terms of a table vary, and how far past its least value a count goes. Worst cases are mostly regular.
PATTERNS = (
    ("first apart", 4), ("each apart", 3), ("all alike", 64), ("power", 48), ("each apart", 8), ("alternating", 24),
    ("step", 24), ("first apart", 24), ("geometric", 12), ("each apart", 2), ("power", 12), ("each apart", 20),
    ("all alike", 6), ("step", 6), ("first apart", 150), ("power", 150),
)  # fmt: skip
_SHARED_KNOBS = {"all alike": 1, "power": 1, "geometric": 1, "first apart": 2, "alternating": 3, "step": 3}
_LARGEST_START = 400


def extent(statement: Statement, horizon: int) -> tuple[int, int]:
    """The first and the last index that tables need."""
    lows = lower_bounds(statement.hypotheses, statement.counters)
    terms = [statement.expand(term) for term in (statement.shows, *statement.given)]
    uses = [low for term in terms for _, low in lowest_uses(term, lows)]
    for recurrence in statement.sequences.values():
        first_step = max(recurrence.initial, default=0) + 1 - recurrence.offset
        uses += [low for _, low in lowest_uses(statement.expand(recurrence.step), {recurrence.index: first_step})]
    parts = list(statement.subterms())
    indices = [part.args[0] for part in parts if part.op == "at"]
    limits = [part.args[1] for part in parts if part.operator.binds and len(part.args) == 3]
    fixed = [value for index in (*indices, *limits) if (value := constant(index)) is not None]
    count = min(max([1, *lows.values()]), _LARGEST_START) + horizon * bool(statement.counters)
    stretch = max(
        (sum(n for part, n in linear(index).items() if n > 0 and part is not ONE) for index in indices), default=1
    )
    ahead = max((linear(index).get(ONE, 0) for index in indices if index.free), default=0)
    first = min([1, *uses]) if uses else 0
    return first, max(min(stretch, 3) * count + max(ahead, 0), min(max(fixed, default=0), _LARGEST_START)) + MARGIN // 2


@dataclass
class _Plan:
    """The knobs of one table, by position."""

    first: int
    rows: Array
    shares: Array  # where between its bounds each term lies
    scales: Array  # how far from a single bound
    directions: Array  # for a term with no bound, and for a vector
    from_above: bool


class TableBuilder:
    def __init__(self, draw: Draw, scope: Evaluator, bounds: list[TermBound], pattern: str, span: tuple[int, int]):
        self.draw, self.ar, self.scope, self.bounds, self.pattern, self.span = (
            draw,
            draw.ar,
            scope,
            bounds,
            pattern,
            span,
        )

    def build(self, tables: list[str], leftover: list[Term]) -> dict[str, Any]:
        plans = {name: self._plan(name) for name in tables}
        first = min(plan.first for plan in plans.values())
        inner = self.scope
        for position in range(first, max(plan.first + len(plan.rows) for plan in plans.values())):
            for name, plan in plans.items():
                if 0 <= position - plan.first < len(plan.rows):
                    # A scope remembers what it found missing, so the first terms get fresh ones.
                    inner = self._scope_with(plans) if position < first + 3 else inner
                    here = inner.within(POSITION.name, self.ar.number(position))
                    plan.rows[position - plan.first] = self._term(name, plan, position - plan.first, here)
        for hypothesis in leftover:
            self._adjust(plans, hypothesis)
        return {name: self._value(name, plan.first, plan.rows) for name, plan in plans.items()}

    def _value(self, name: str, first: int, rows: Array) -> Any:
        is_sequence = name in self.scope.statement.free_sequences
        return {"first": self.ar.number(first), "terms": rows} if is_sequence else rows

    def _scope_with(self, plans: dict[str, _Plan], **changed: Array) -> Evaluator:
        scope = Evaluator(self.scope.statement, self.ar, dict(self.scope.values))
        for name, plan in plans.items():
            assign(scope, name, self._value(name, plan.first, changed.get(name, plan.rows)))
        return scope

    def _plan(self, name: str) -> _Plan:
        draw, statement = self.draw, self.scope.statement
        shape = tuple(map(self.scope.size, statement.variables[name].shape))
        first, last = self.span if name in statement.free_sequences else (1, shape[0])
        shape, count = shape if name in statement.free_sequences else (), last - first + 1
        own = [bound for bound in self.bounds if bound.table == name]
        knobs = _SHARED_KNOBS.get(self.pattern, count)
        scale = draw("positive")
        shares = draw("fraction", knobs) if own else self.ar.zeros(knobs)
        everywhere = any(bound.applies.op != "eq" and not _may_look_ahead(bound) for bound in own)
        directions = draw("coordinate", knobs if shape or not everywhere else 1, *shape)
        scales = scale * self._profile(count)
        if self.pattern == "first apart":
            scales = np.concatenate([draw("positive")[None], scales[1:]])
        rows = np.broadcast_to(self.ar.missing(False), (count, *shape, scale.shape[-1])).copy()
        slots = self._slots(count)
        return _Plan(
            first, rows, self._spread(shares, slots), scales, self._spread(directions, slots), not draw.choice(3) % 2
        )

    def _profile(self, count: int) -> Array:
        """How the size of the terms changes, in short binary fractions."""
        steps = np.arange(count)[:, None]
        if self.pattern not in ("power", "geometric"):
            return self.ar.zeros(count) + 1
        rate = 4 * self.ar.floats(self.draw("uniform")) - 2
        mantissa, exponent = np.frexp((steps + 1.0) ** rate if self.pattern == "power" else 2.0 ** (rate * steps))
        return self.ar.near(np.ldexp(np.rint(mantissa * 256) / 256, exponent))

    def _slots(self, count: int) -> Array:
        """Which of the shared knobs each position takes."""
        steps = np.arange(count)[:, None]
        if self.pattern == "step":
            cut = np.floor(count ** self.ar.floats(self.draw("uniform")))
            return 1 + np.sign(steps - cut)
        if self.pattern == "alternating":
            return np.where(steps == 0, 0, 1 + steps % 2)
        return np.minimum(steps, _SHARED_KNOBS.get(self.pattern, count) - 1)

    def _spread(self, knobs: Array, slots: Array) -> Array:
        slots = np.minimum(slots, len(knobs) - 1).astype(int)
        if slots.shape[-1] == 1:
            return knobs[slots[:, 0]]
        return np.stack([self.ar.gather(knobs, row, self.ar.missing(False)) for row in slots])

    def _term(self, name: str, plan: _Plan, row: int, here: Evaluator) -> Array:
        ar, share, scale = self.ar, plan.shares[row], plan.scales[row]
        free = scale * plan.directions[row]
        applying = [
            (b, truth) for b in self.bounds if b.table == name and ((truth := here.truth(b.applies)) == 1).any()
        ]
        if plan.rows.ndim > 2:
            return self._in_ball(*applying[0], share, plan.directions[row], free, here) if applying else free
        ends: dict[str, tuple[Array, Array, bool]] = {}  # for each side: the bound, where there is one, if strict
        for bound, truth in applying:
            value = ar.trim(here(bound.bound))
            known = (truth == 1) & ~np.isnan(ar.floats(value))
            for side in "gl" if bound.sense == "eq" else bound.sense[0]:
                new = np.where(known, just_inside(ar, value, "le" if bound.sense == "eq" else bound.sense), free)
                old, had, strict = ends.get(side, (new, known, False))
                tighter = (ar.maximum if side == "g" else ar.minimum)(old, new) if side in ends else new
                ends[side] = (
                    np.where(known, np.where(had, tighter, new), old),
                    had | known,
                    strict or "t" in bound.sense,
                )
        return _between(ar, ends, share, scale, free, plan.from_above)

    def _in_ball(
        self, bound: TermBound, truth: Array, share: Array, axis: Array, free: Array, here: Evaluator
    ) -> Array:
        ar = self.ar
        assert bound.centre is not None
        radius = just_inside(ar, here(bound.bound), "le") * (1 if bound.sense == "eq" else 1 - share)
        direction = reflect(ar, axis[None], ar.identity(len(axis))[0])
        return np.where(truth == 1, just_inside(ar, ar.trim(here(bound.centre)), "le") + radius * direction, free)

    def _adjust(self, plans: dict[str, _Plan], hypothesis: Term) -> None:
        """Meet a hypothesis such as Σaᵢ = 1 by scaling a table, or Σaᵢ = 0 by shifting it."""
        ar, involved = self.ar, [name for name in plans if name in self.scope.statement.depends(hypothesis)]
        if hypothesis.op not in RELATIONS or not involved:
            return
        name, gap = involved[-1], hypothesis.args[0] - hypothesis.args[1]
        rows = plans[name].rows
        other = rows + 1 if any(rational(side) == 0 for side in hypothesis.args) else 0 * rows
        now, there = (self._scope_with(plans, **{name: each})(gap) for each in (rows, other))
        moved = rows + just_inside(ar, ar.div(now, now - there), "ge") * (other - rows)
        plans[name].rows = np.where(ar.holds(hypothesis.op, now) == 0, moved, rows)


def _may_look_ahead(bound: TermBound) -> bool:
    """A bound by a_n is not known until that term is built, so the terms before it are drawn freely."""
    own = (part.args[0] for part in outermost(bound.bound) if part.op == "at" and part.name == bound.table)
    return any(index.free and POSITION.name not in index.free for index in own)


def _between(ar: Arithmetic, ends: dict, share: Array, scale: Array, free: Array, from_above: bool) -> Array:
    """At a share of 0 the term meets a bound, unless that is strict."""
    if not ends:
        return free
    absent = (free, np.zeros(1, dtype=bool), False)
    (low, has_low, low_is_strict), (high, has_high, high_is_strict) = ends.get("g", absent), ends.get("l", absent)
    size = ar.floats(share)
    value = free
    if "g" in ends:
        value = np.where(
            has_low, low + scale * (np.where(size == 0, share + 1, share) if low_is_strict else share), value
        )
    if "l" in ends:
        value = np.where(
            has_high, high - scale * (np.where(size == 0, share + 1, share) if high_is_strict else share), value
        )
    if len(ends) == 2:
        strict = (high_is_strict, low_is_strict) if from_above else (low_is_strict, high_is_strict)
        inner = np.where(((size == 0) & strict[0]) | ((size == 1) & strict[1]), ar.number(1) / 2, share)
        value = np.where(
            has_low & has_high, high - (high - low) * inner if from_above else low + (high - low) * inner, value
        )
    return value
