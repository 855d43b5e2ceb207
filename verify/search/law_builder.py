"""Build finite laws from knobs, with rational atoms and chances that meet their `Demands`."""

from __future__ import annotations

import numpy as np

from ..exact.arithmetic import Arithmetic, Array
from ..exact.evaluator import Evaluator
from ..exact.members import stacked
from ..logic.terms import Term
from .builders import Draw, between, draw_direction, just_inside
from .law_bounds import Demands

Law = tuple[Array, Array]  # the atoms, each a vector, and their chances


class LawBuilder:
    def __init__(self, draw: Draw, scopes: list[Evaluator], demands: Demands, shape: tuple[int, ...]) -> None:
        """There is a scope for each atom, in which the variables built so far have their values there."""
        self.draw, self.ar, self.scopes, self.demands = draw, draw.ar, scopes, demands
        self.count, self.size = len(scopes), shape[0] if shape else 1
        self.mean = None if demands.mean is None else scopes[0](demands.mean)
        self.low, self.high = self._end("g"), self._end("l")
        if shape and self.high is not None:
            self.low = -self.high
        self._is_vector = bool(shape)

    def _end(self, letter: str) -> Array | None:
        """For each atom."""
        sense, join = letter + "e", self.ar.maximum if letter == "g" else self.ar.minimum
        bounds = [bound for own, bound in self.demands.bounds if own[0] in (letter, "e")]
        return join(*(just_inside(self.ar, self._each(bound), sense) for bound in bounds)) if bounds else None

    def _each(self, term: Term) -> Array:
        return stacked([scope(term) for scope in self.scopes])

    def build(self, chances: Array | None, repeats: bool) -> Law:
        """With these `chances`, if another variable has fixed them. If it `repeats`, its atoms come in pairs."""
        ar, spread = self.ar, self.demands.spread
        is_pinned = spread is not None and spread[0] == "eq" and self.count > 1
        if self.size > 1 and not is_pinned:
            return self._vectors(self._or_new(chances), repeats)
        centre = ar.number(0)
        if self._is_vector and self.mean is not None:
            centre, self.mean = (self.mean, ar.number(0)) if self.size > 1 else (centre, self.mean[0])
        if is_pinned:
            atoms, chances = self._with_variance(chances, centre)
        elif chances is None and self.mean is not None and self.count > 1 and not repeats:
            atoms, chances = self._balanced(self.mean)
        else:
            atoms, chances = _paired(self._atoms(self.low, self.high), repeats), self._or_new(chances)
            if self.mean is not None:
                atoms = self._moved(atoms, chances, self.mean)
        atoms = atoms[:, None] * (draw_direction(self.draw, self.size) if self.size > 1 else ar.number(1)) + centre
        return (atoms if is_pinned else self._narrowed(atoms, chances)), chances

    def _or_new(self, chances: Array | None) -> Array:
        return self._chances() if chances is None else chances

    def _chances(self) -> Array:
        weights = stacked([self.ar.number(1), *self.draw("positive", self.count - 1)])
        return self.ar.div(weights, self.ar.total(weights))

    def _atoms(self, low: Array | None, high: Array | None) -> Array:
        """The simplest knobs put them at either end in turn."""
        ar, senses = self.ar, {sense for sense, _ in self.demands.bounds}
        if low is not None and high is not None:
            shares = self.draw("fraction", self.count)
            atoms = low + (high - low) * stacked([1 - x if n % 2 else x for n, x in enumerate(shares)])
        elif senses & {"lt", "gt"}:
            steps = self.draw("positive", self.count)
            atoms = low + steps if high is None else high - steps
        else:
            atoms = between(self.draw, low, high, self.count)
        nearest, *others = list(map(self._each, self.demands.choices)) or [atoms]
        for other in others:
            is_nearer = ar.holds("le", ar.apply("abs", other - atoms), ar.apply("abs", nearest - atoms))
            nearest = ar.where(is_nearer, other, nearest)
        return nearest

    def _toward(self, end: Array | None, mean: Array, sign: int) -> Array:
        if end is None:
            return mean + sign * self.draw("positive")
        return end if self.demands.choices else end + (mean - end) * self.draw("fraction")

    def _balanced(self, mean: Array) -> Law:
        """A mixture of pairs of atoms, each of which has this mean."""
        ar = self.ar
        below = self._toward(None if self.low is None else self.low[0], mean, -1)
        above = self._toward(None if self.high is None else self.high[1], mean, 1)
        others = list(self._atoms(self.low, self.high)[2:]) if self.count > 2 else []

        def share(atom: Array, partner: Array) -> Array:
            return ar.where(ar.holds("eq", atom, partner), ar.number(1), ar.div(mean - partner, atom - partner))

        weights = [1 - share(above, below), share(above, below)]
        for atom in others:
            weight, is_above = self.draw("positive"), ar.holds("gt", atom, mean)
            own = weight * share(atom, ar.where(is_above, below, above))
            weights[0] = weights[0] + ar.where(is_above, weight - own, ar.number(0))
            weights[1] = weights[1] + ar.where(is_above, ar.number(0), weight - own)
            weights.append(own)
        if ar.rounds and not others:  # a tiny chance would be lost in the difference from 1
            weights[0] = np.where(above == below, 0, share(below, above))
        return stacked([below, above, *others]), ar.div(stacked(weights), ar.total(stacked(weights)))

    def _moved(self, atoms: Array, chances: Array, mean: Array) -> Array:
        """Shifted to this mean, and drawn toward it until they are within the bounds."""
        ar, scale = self.ar, self.ar.number(1)
        offsets = atoms - ar.total(atoms * chances)
        for end, sense in ((self.low, "lt"), (self.high, "gt")):
            if end is not None:
                allowed = ar.where(ar.holds(sense, offsets), ar.div(end - mean, offsets), ar.number(1))
                scale = ar.minimum(scale, *allowed)
        return mean + scale * offsets

    def _with_variance(self, chances: Array | None, centre: Array) -> Law:
        """Atoms at +u and −v/u from the mean have variance v, and so has any reflection of them."""
        ar, draw, mean = self.ar, self.draw, self.mean
        assert self.demands.spread is not None
        variance = self.scopes[0](self.demands.spread[1])
        low, high = (None if end is None else end[0] for end in (self.low, self.high))
        mean = between(draw, low, high) if mean is None else mean
        if not self.demands.is_central:
            variance = variance - mean * mean - (ar.total(centre * centre) if centre.ndim > 1 else 0)
        if chances is None:
            weights = stacked([ar.number(1), *draw("positive", self.count - 2)])
            weights = ar.div(weights, ar.total(weights))
            wide = ar.div(variance, weights[0])  # the other atoms are at the mean
            least = ar.number(0) if low is None else ar.div(wide, mean - low)
            is_free = low is None and high is None
            up = draw("positive") if is_free else between(draw, least, None if high is None else high - mean)
            offsets = [-ar.div(wide, up), up]
            pair = [weights[0] * ar.div(square, up * up + wide) for square in (up * up, wide)]
            chances = stacked([*pair, *weights[1:]])
        else:  # the root is rational if these chances were made for a variance that is a square
            pair = [chances[0], chances[1]]
            unit = ar.apply("sqrt", ar.div(variance, pair[0] * pair[1] * (pair[0] + pair[1])))
            offsets = [-unit * pair[1], unit * pair[0]]
        atoms = stacked([*offsets, *[ar.number(0)] * (self.count - 2)])
        return mean + (atoms if self.demands.bounds else turned(draw, atoms[:, None], chances)[:, 0]), chances

    def _vectors(self, chances: Array, repeats: bool) -> Law:
        ar, draw = self.ar, self.draw
        if self.high is None:
            atoms = draw("positive") * draw("coordinate", self.count, self.size)
        else:
            atoms = stacked([radius * (1 - draw("fraction")) * draw_direction(draw, self.size) for radius in self.high])
        atoms = _paired(atoms, repeats)
        if self.mean is not None:
            offsets = atoms - average(ar, atoms, chances)
            if self.high is not None:
                room = self.high - just_inside(ar, ar.norm(self.mean), "ge")
                reach = ar.maximum(*just_inside(ar, ar.norm(offsets), "ge"))
                offsets = offsets * ar.where(ar.holds("gt", reach, room[0]), ar.div(room[0], reach), ar.number(1))
            atoms = self.mean + offsets
        return self._narrowed(atoms, chances), chances

    def _narrowed(self, atoms: Array, chances: Array) -> Array:
        """Drawn together until the variance, or the mean square, is within its bound."""
        ar, demands = self.ar, self.demands
        if demands.spread is None:
            return atoms
        allowed, centre = self.scopes[0](demands.spread[1]), ar.zeros(self.size)
        if demands.is_central or demands.mean is not None:
            centre = average(ar, atoms, chances)
            allowed = allowed if demands.is_central else allowed - ar.total(centre * centre)
        spread = ar.total(chances * ar.total((atoms - centre) * (atoms - centre)))
        scale = just_inside(ar, ar.apply("sqrt", ar.div(allowed, spread)), "le")
        return centre + (atoms - centre) * ar.where(ar.holds("gt", spread, allowed), scale, ar.number(1))


def average(ar: Arithmetic, atoms: Array, chances: Array) -> Array:
    return ar.total((atoms * chances[:, None]).swapaxes(0, 1))


def turned(draw: Draw, atoms: Array, chances: Array) -> Array:
    """Other atoms with these chances, and the same mean and variance: their reflection in a centred variable."""
    ar, mirror = draw.ar, draw("coordinate", len(atoms))
    mirror = mirror - ar.total(mirror * chances)
    square = ar.total(mirror * mirror * chances)
    along = 2 * average(ar, atoms, mirror * chances)
    return atoms - mirror[:, None] * ar.where(ar.holds("eq", square), square, ar.div(along, square))


def mirrored(ar: Arithmetic, atoms: Array, chances: Array) -> Law:
    """With the same mean and variance, and symmetric about that mean."""
    halves = ar.div(chances, ar.number(2))
    return stacked([*atoms, *(2 * average(ar, atoms, chances) - atoms)]), stacked([*halves, *halves])


def _paired(atoms: Array, repeats: bool) -> Array:
    """A mean that is conditional on a variable is of interest only where its atoms repeat."""
    return atoms[np.arange(len(atoms)) // 2] if repeats else atoms
