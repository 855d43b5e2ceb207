"""From a model's facts to a program that a solver can take: well scaled, and with no idle unknown."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, null_space

from ...exact.algebra import require
from ...exact.gram import CONSTANT, Linear
from ...kernel.methods.facts import Fact, Pairs
from ...logic.terms import ZERO
from ...numeric.interior import HIGH, LOW, Program
from ...numeric.lazy import MOST_ROWS
from ...numeric.rows import Rows
from ..horizon import Horizon
from .coordinates import ROUNDING, Coordinates, Rule, Samples

_MOST_ENTRIES = 12_000_000  # pairs of samples times vectors; each takes about 200 bytes
_TOO_LARGE = "its program is too large: take fewer steps"
_FEW = 80  # so many facts cost less than finding out which of them bind


class Scaled(NamedTuple):
    program: Program
    unit: float  # the ratio of the sides, where the program's value is 1


def program_of(horizon: Horizon, coordinates: Coordinates, facts: list[Fact]) -> Scaled:
    """`facts` are those that are not about pairs."""
    needed = [pairs for pairs in horizon.knowledge.pairs if _is_needed(pairs, horizon, coordinates)]
    count = sum(len(pairs.graph.samples) ** 2 for pairs in needed) + len(facts)
    require(count * len(coordinates.units) <= _MOST_ENTRIES, _TOO_LARGE)
    facts = [fact for fact in facts if not fact.is_implied]
    forms = [horizon.low, horizon.high, Linear({CONSTANT: 1.0}), *(fact.form for fact in facts)]
    is_equation = np.array([False] * 3 + [fact.is_equation for fact in facts])
    is_likely = np.full(len(forms), len(forms) <= max(_FEW, 4 * len(horizon.model.symbols)))
    parts = [Program(coordinates.rows(forms), is_equation, is_likely)]
    parts += [_of_pairs(pairs, coordinates) for pairs in needed if len(pairs.graph.samples) > 1]
    rows = Rows.stacked([part.rows for part in parts])
    if len(zeros := np.concatenate(list(_zero_vectors(horizon, coordinates)))):
        rows = _on_the_face(rows, zeros)
    rows, factors = _equilibrated(_without_idle_unknowns(rows))
    kept = factors > 0
    kept[[LOW, HIGH]] = True
    is_equation = np.concatenate([part.is_equation for part in parts])[kept]
    is_likely = np.concatenate([part.is_likely for part in parts])[kept]
    require((is_equation | is_likely).sum() <= MOST_ROWS, _TOO_LARGE)
    program = Program(rows if kept.all() else rows.chosen(kept), is_equation, is_likely)
    return Scaled(program, float((factors[HIGH] or 1) / (factors[LOW] or 1)))


def _is_needed(pairs: Pairs, horizon: Horizon, coordinates: Coordinates) -> bool:
    if not pairs.rule.is_implied:
        return True
    beside = (other for other in horizon.knowledge.pairs if other.graph is pairs.graph)
    return any(_fixes_slopes(coordinates.rule(other)) for other in beside)


def _fixes_slopes(rule: Rule) -> bool:
    """Whether it is minus a square, as where μ = L."""
    is_square = abs(rule.xg**2 - 4 * rule.xx * rule.gg) <= ROUNDING * rule.xg**2
    return not rule.gap and not rule.constant and rule.gg < 0 and is_square


def _of_pairs(pairs: Pairs, coordinates: Coordinates) -> Program:
    """As `pair_form` at `Pairs.indices`, all at once."""
    samples, rule = coordinates.samples(pairs.graph), coordinates.rule(pairs)
    i, j = _indices(pairs, samples)
    step, turn = samples.points[i] - samples.points[j], samples.slopes[i] - samples.slopes[j]
    terms = [(rule.xx * step + rule.xg * turn - rule.gap * samples.slopes[j], step)]
    terms += [(rule.gg * turn, turn)] if rule.gg else []
    u, v = (np.stack(side, axis=1).reshape(-1, step.shape[1]) for side in zip(*terms, strict=True))
    numbers = rule.gap * (samples.values.numbers[i] - samples.values.numbers[j])
    numbers[:, -1] += rule.constant
    rows = Rows(u, v, np.arange(len(i)).repeat(len(terms)), numbers)
    # An optimum is looked at first.
    is_likely = (abs(i - j) == 1) | (i == 0) | (j == 0)
    return Program(rows, np.full(len(i), pairs.rule.is_equation), is_likely)


def _indices(pairs: Pairs, samples: Samples) -> tuple[np.ndarray, np.ndarray]:
    rule, count = pairs.rule, len(samples.points)
    wanted = ~np.tri(count, dtype=bool) if rule.gap is ZERO else ~np.eye(count, dtype=bool)
    needs_both = rule.xg is not ZERO or rule.gg is not ZERO
    if needs_both:
        wanted &= samples.has_slope[:, None]
    if needs_both or rule.gap is not ZERO:
        wanted &= samples.has_slope
    i, j = np.nonzero(wanted)
    return i, j


def _zero_vectors(horizon: Horizon, coordinates: Coordinates) -> Iterator[np.ndarray]:
    yield coordinates.vectors([vector for _, vector in horizon.model.equations])
    for pairs in horizon.knowledge.pairs:
        if _fixes_slopes(rule := coordinates.rule(pairs)):
            samples = coordinates.samples(pairs.graph)
            same = (rule.xg * samples.points + 2 * rule.gg * samples.slopes)[samples.has_slope]
            yield same[1:] - same[:1]


def _on_the_face(rows: Rows, zeros: np.ndarray) -> Rows:
    """A vector that must be 0 would leave the program no interior, so it is taken out of the basis."""
    lengths = np.linalg.norm(zeros, axis=1, keepdims=True)
    basis = null_space(zeros / np.where(lengths > 0, lengths, 1.0), ROUNDING)
    found = rows.in_basis(basis)
    # What is left of a row that vanishes there is rounding.
    size = basis.shape[1]
    probe = np.cos(np.add.outer(np.arange(size), np.arange(size)) ** 2.0)
    is_left = abs(found.at(probe)) > ROUNDING * rows.sizes()
    return Rows(found.u * is_left[rows.owner, None], found.v, rows.owner, rows.numbers)


def _without_idle_unknowns(rows: Rows) -> Rows:
    """Where a shift of every point, or of every value, changes no row, one of them may be taken to be 0."""
    lengths = [np.sqrt(np.vecdot(side, side)) for side in (rows.u, rows.v)]
    is_live = (lengths[0] > 0) & (lengths[1] > 0)
    u, v = rows.u[is_live], rows.v[is_live]
    vectors = _independent(np.concatenate([u / lengths[0][is_live, None], v / lengths[1][is_live, None]]))
    numbers = _equilibrated(rows)[0].numbers
    if not len(vectors):  # the solver needs one
        u, v, vectors = np.zeros((len(u), 1)), np.zeros((len(u), 1)), np.zeros(1, int)
    return Rows(u[:, vectors], v[:, vectors], rows.owner[is_live], rows.numbers[:, _independent(numbers)])


def _independent(matrix: np.ndarray) -> np.ndarray:
    """Columns that span the others."""
    if not matrix.any():
        return np.zeros(0, int)
    products = matrix.T @ matrix
    _, order, rank, _ = lapack.dpstrf(products, tol=ROUNDING * products.max())
    return np.sort(order[:rank] - 1)


def _equilibrated(rows: Rows) -> tuple[Rows, np.ndarray]:
    """With rows and numbers of size 1, and the factor of each row. That of an empty row is 0."""
    sizes, entries = rows.sizes(), abs(rows.numbers)
    factors = np.divide(1, sizes, out=np.zeros(len(rows)), where=sizes > 0)
    factors[[LOW, HIGH]] = 0  # a side may add things of very different sizes
    columns = (entries * factors[:, None]).max(axis=0)
    for row in np.flatnonzero(entries[:, columns == 0].any(axis=1))[::-1]:  # such as a minimum of values
        known = max(sizes[row], (entries[row, columns > 0] / columns[columns > 0]).max(initial=0))
        columns = np.where(columns > 0, columns, entries[row] / known if known else 0)
    columns[columns == 0] = 1
    sizes = np.maximum(sizes, (entries / columns).max(axis=1, initial=0))
    factors = np.divide(1, sizes, out=np.zeros(len(rows)), where=sizes > 0)
    return Rows(rows.u, rows.v, rows.owner, rows.numbers / columns).times(factors), factors
