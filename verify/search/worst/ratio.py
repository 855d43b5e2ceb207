"""The largest ratio of a claim's left side to its right, over all that meets its hypotheses at given numbers."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, cast

import numpy as np

from ...exact.algebra import Rejected, require
from ...kernel.methods.facts import Fact
from ...kernel.methods.relations import links_of
from ...kernel.methods.timeline import world_of
from ...logic.statement import Statement
from ...logic.terms import Term
from ...notation.text import text
from ...numeric.interior import HIGH
from ...numeric.lazy import LEEWAY, Estimate, Tolerance, solve
from ..horizon import Horizon, InFloats
from .coordinates import Coordinates
from .extremes import cases_of
from .failures import NEVER_POSITIVE, NO_CONVERGENCE, is_unbounded
from .program import program_of
from .quadratics import scan
from .relaxations import left_out, relaxations
from .values import checked, conditions_of

_AIM = Tolerance(5e-6, 1e-10)


class Worst(NamedTuple):
    ratio: float  # infinite if no bound is found
    relaxed: tuple[str, ...]  # the reasons for which it is only an upper estimate


def worst_ratio(statement: Statement, values: Mapping[str, Fraction]) -> Worst:
    """`values` has each of its parameters. Raises `Rejected`, with the reason, if there is no estimate."""
    try:
        world = world_of(statement)
        links = links_of(world)
    except Rejected as error:
        raise _outside(error) from None
    holding = checked(world, values)
    for condition in (condition for condition, holds in holding.items() if not holds):
        raise Rejected(f"these values break the hypothesis {text(condition, world)}")
    try:
        with np.errstate(over="raise"):
            found = [_of_link(world, link, values) for link in links]
    except (FloatingPointError, OverflowError):
        raise Rejected("its coefficients are too large for double precision") from None
    unchecked = [left_out(world, condition) for condition in conditions_of(world) if condition not in holding]
    reasons = dict.fromkeys([*unchecked, *(reason for each in found for reason in each.relaxed)])
    return Worst(max(each.ratio for each in found), tuple(reasons))


def _outside(error: Rejected) -> Rejected:
    return Rejected(f"it is outside the model of methods: {error}")


def _of_link(world: Statement, link: Term, values: Mapping[str, Fraction]) -> Worst:
    try:
        horizon = Horizon.in_floats(world, link, values)
    except Rejected as error:
        raise _outside(error) from None
    left = horizon.model.timeline.local(link.args[0])
    require(not (horizon.squared and _is_negative(horizon, left)), "the left side is never positive")
    lengths = list(dict.fromkeys(cast(InFloats, horizon.model.numbers).lengths))
    if not lengths:
        return _of_horizon(horizon)
    # The model gives every length that is a coefficient the same value. That is no loss if it is one, and a mere scale.
    if len(lengths) == 1:
        with contextlib.suppress(Rejected):
            found, other = _of_horizon(horizon), _of_horizon(Horizon.in_floats(world, link, values, unit=3))
            if math.isclose(found.ratio, other.ratio, rel_tol=1e-4, abs_tol=1e-8):
                return found
    names = " and ".join(text(length, world) for length in lengths)
    raise Rejected(f"the ratio may depend on {names}: use a parameter that bounds a length in its place")


def _is_negative(horizon: Horizon, side: Term) -> bool:
    """Whether it is a length times a negative number, which its square would hide."""
    if horizon.model.timeline.is_pure(side):
        return horizon.model.numbers(side) < 0
    return side.op in ("mul", "div") and sum(_is_negative(horizon, factor) for factor in side.args) % 2 == 1


def _of_horizon(horizon: Horizon) -> Worst:
    require(horizon.high, NEVER_POSITIVE)
    coordinates = Coordinates(horizon)
    scanned = scan(horizon, coordinates, _AIM)
    reasons = list(relaxations(horizon, scanned is not None))
    if scanned is not None:
        return Worst(_rounded(scanned, horizon.squared), tuple(reasons))
    cases, is_exact = cases_of(horizon)
    reasons += [] if is_exact else ["a maximum is known only to be above its terms, or a minimum to be below"]
    estimates = (_solved(horizon, coordinates, facts) for facts in cases)
    return Worst(max(_rounded(estimate, horizon.squared) for estimate in estimates), tuple(reasons))


def _solved(horizon: Horizon, coordinates: Coordinates, facts: list[Fact]) -> Estimate:
    program, unit = program_of(horizon, coordinates, facts)
    # Where only a faint term of the right side counts, the ratio may be larger. The path gets there late.
    rows = program.rows
    terms = np.concatenate([np.linalg.norm(rows.u[rows.owner == HIGH], axis=1), abs(rows.numbers[HIGH])])
    require(terms.any(), NEVER_POSITIVE)
    faintest = terms[terms > 0].min() / terms.max()
    tolerance = Tolerance(min(_AIM.relative, 0.01 * faintest), min(_AIM.absolute / unit, 1e-8, 0.01 * faintest))
    found = solve(program, tolerance)
    if tolerance.used_by(found) <= LEEWAY:
        return Estimate(found.value * unit, found.error * unit)
    require(is_unbounded(program), NO_CONVERGENCE)
    return Estimate(math.inf, 0)


def _rounded(estimate: Estimate, is_squared: bool) -> float:
    """To six digits. Near 0, to the places that are known."""
    ratio = math.sqrt(max(estimate.value, 0)) if is_squared else estimate.value
    if estimate.error > LEEWAY * _AIM.relative * abs(estimate.value):
        ratio = round(ratio, 4 if is_squared else 8)
    return float(f"{ratio:.6g}") + 0.0  # never -0
