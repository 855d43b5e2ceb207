"""Solve for a missing piece of the conclusion: a constant, a power, a factor or a term.

At each sample, bisection finds by how much one part must change for the sides to meet. A product of powers of the
claim's own quantities is then fitted to those needs: from the safe side, or exactly for an equation.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from ..exact.arithmetic import Array
from ..exact.evaluator import Evaluator
from ..logic.matrices import compared
from ..logic.statement import Statement
from ..logic.terms import ONE, PI, TWO, E, Term, conjuncts, fresh, op, rational, sym, upward
from ..logic.types import IllTyped
from ..numeric.floats import Floats
from .bench import Bench
from .changes import change_to, typing_distance
from .edits import Edit, places, tidy
from .monomials import Monomial, Powers, addends_of, factors_with_powers, like_term, monomial_of, plus, times
from .readings import Readings
from .simple_numbers import awkwardness, recognised, rounded

Path = tuple[int, ...]  # from a relation down to one of its parts

_MOST_SITES, _MOST_ATOMS, _LARGEST_ATOM, _LARGEST_EXPONENT = 24, 16, 12, 4
_BEST_SINGLES, _BEST_PAIRS, _WIDEST_CONSTANT = 3, 2, 2.8  # the last is a logarithm
_DEAREST = 3.1  # beyond this cost, a fit is no slip
_STEPS = np.geomspace(1e-8, 1e8, 33)  # how far a part is moved: the logarithm of a factor, or a term over the part
_HALF = Fraction(1, 2)
_COMMON = [sign * Fraction(power) for power in (1, 2, _HALF) for sign in (1, -1)]
_RARE = [sign * Fraction(power) for power in ("3", "4", "3/2", "1/3", "2/3", "1/4", "1/6", "5/2") for sign in (1, -1)]
_PAIRS = [(p, q) for p in _COMMON for q in _COMMON if abs(p) == abs(q) != 2 or 1 in (abs(p), abs(q))]


def solved_edits(bench: Bench) -> Iterator[Edit]:
    statement = bench.statement
    place = next(places(statement))
    for link in conjuncts(statement.shows):
        is_of_numbers = upward(link).op in ("le", "lt", "eq") and not compared(link)
        if not is_of_numbers or not (readings := Readings(bench, link)).failing.any():
            continue
        solver = _Solver(statement, link, readings)
        for path in itertools.islice(_sites(link), _MOST_SITES):
            bench.work += 2e4
            old = _part(link, path)
            for new in solver.mended(path):
                with contextlib.suppress(IllTyped):
                    side = link.args[path[0]]
                    term = _with_side(statement.shows, side, _put(side, path[1:], new))
                    if term is not statement.shows and (cost := _cost(old, new)) < _DEAREST:
                        yield change_to(place, term, cost)


def _with_side(shows: Term, old: Term, new: Term) -> Term:
    """In each link that has it: the middle of a chain is typed once, and stored twice."""
    if shows.op == "and":
        return shows.with_args(tuple(_with_side(link, old, new) for link in shows.args))
    return shows.with_args(tuple(new if side is old else side for side in shows.args))


def _cost(old: Term, new: Term) -> float:
    """Any constant may be mistyped, but each further symbol makes a slip less likely."""
    numbers = [_numbers(term) for term in (old, new)]
    symbols = 0.35 * typing_distance(old, new) + 0.3 * (len(addends_of(new)) > len(addends_of(old)))
    symbols += 0.3 * (old.op != "add" and new.op == "add" and all(addend.free for addend in new.args))
    nearest = [min(abs(math.log2(value / other)) for other in numbers[0] | {1}) for value in numbers[1] - numbers[0]]
    oddness = sum(0.1 * awkwardness(value) + 0.25 * bool(symbols) for value in numbers[1] - numbers[0])
    return 1.25 + symbols + oddness + 0.1 * sum(nearest)


def _numbers(term: Term) -> set[Fraction]:
    return {abs(monomial_of(addend).coefficient) for addend in addends_of(term)} - {0, 1}


def _sites(link: Term) -> Iterator[Path]:
    """The parts that only functions of numbers stand over, the outermost first."""
    waiting: list[Path] = [(1,), (0,)]
    for path in waiting:
        term = _part(link, path)
        yield path
        if term.operator.entrywise and rational(term) is None and not any(arg.shape for arg in term.args):
            waiting += [(*path, n) for n in range(len(term.args))]


def _part(term: Term, path: Path) -> Term:
    return _part(term.args[path[0]], path[1:]) if path else term


def _put(term: Term, path: Path, new: Term) -> Term:
    if not path:
        return new
    args = list(term.args)
    args[path[0]] = _put(args[path[0]], path[1:], new)
    return tidy(term.with_args(tuple(args)))


class _Solver:
    def __init__(self, statement: Statement, link: Term, readings: Readings) -> None:
        self.statement, self.link, self.readings = statement, link, readings
        self.is_equation = link.op == "eq"
        self.hole = sym(fresh("hole", statement.names))
        atoms = self._atoms()
        self.products = [Powers(), *({atom: power} for atom in atoms for power in (*_COMMON, *_RARE))]
        self.first_pair = len(self.products)
        self.products += [{a: p, b: q} for a, b in itertools.combinations(atoms, 2) for p, q in _PAIRS]
        exponents = np.array([[float(powers.get(atom, 0)) for atom in atoms] for powers in self.products])
        logs = np.array([readings.logarithm(atom) for atom in atoms]).reshape(len(atoms), readings.count)
        self.logs = exponents @ logs
        self.lengths = np.array([_length(powers) for powers in self.products])

    def _atoms(self) -> list[Term]:
        """The quantities that the claim speaks of, the shortest first, and a few that bounds often have."""
        statement = self.statement
        names = [statement.symbol(n) for n in sorted(statement.names) if statement.type_of(n).is_number]
        parts = [part for term in (self.link, *statement.given) for part in term.walk() if part.size <= _LARGEST_ATOM]
        own = [term for term in dict.fromkeys((*names, *parts)) if self._is_an_atom(term)]
        usual = [each for x in own if x.op == "sym" for each in (x + 1, op("log", x) if x.is_integer else ONE - x)]
        vectors = (
            statement.symbol(n) for n, v in statement.variables.items() if v.kind == "array" and v.type.is_vector
        )
        usual += [op("norm", x) for x in vectors if x.name in self.link.free and op("norm", x) is not self.link.args[0]]
        found = [term for term in dict.fromkeys((*sorted(own, key=lambda t: t.size), *usual)) if self._varies(term)]
        return found[:_MOST_ATOMS] + [TWO, PI, E] * self.is_equation

    def _is_an_atom(self, term: Term) -> bool:
        """But not what the claim is about."""
        is_subject = term.op == "probability" or (term.args and term is self.link.args[0])
        is_plain = term.type.is_number and factors_with_powers(term) == [(term, 1)]
        return bool(is_plain and term.free and not is_subject and self.readings.has(term))

    def _varies(self, term: Term) -> bool:
        """And keeps its sign, unless the claim is an equation: there sizes are fitted, and a trial checks the sign."""
        values = self.readings.signed(term)
        is_usable = np.isfinite(values).all() and (self.is_equation or (values >= 0).all())
        return bool(is_usable and np.ptp(values) > 1e-9 * np.abs(values).max())

    def mended(self, path: Path) -> Iterator[Term]:
        """What the part at this place could have been."""
        term, parent = _part(self.link, path), _part(self.link, path[:-1])
        if not self.readings.has(term):
            return
        in_product, is_literal = parent.op in ("mul", "div", "neg"), rational(term) is not None
        if parent.op == "pow" and is_literal:
            numbers = ((new, rational(new)) for new in self._factors(path, term))
            yield from (new for new, value in numbers if value is not None and abs(value) <= _LARGEST_EXPONENT)
            return
        if not in_product and rational(term) != 0 and not (parent.op == "pow" and path[-1] == 0 and term.op == "sym"):
            yield from self._factors(path, term)
        is_denominator = parent.op == "div" and path[-1] == 1
        may_be_a_sum = parent is self.link or term.op == "add" or term.is_integer or is_denominator
        if may_be_a_sum and parent.op not in ("add", "neg") and not (in_product and is_literal):
            sums = self._terms(path, term)
            yield from (new for new in sums if rational(new) != 0 and (new.is_integer or not term.is_integer))

    def _factors(self, path: Path, term: Term) -> Iterator[Term]:
        own, excess = abs(monomial_of(term).coefficient), self._excess(path)
        up, down = (self._crossings(excess, term, partial(_scaled, way)) for way in (1, -1))
        if self.is_equation:
            fits = self._exact(np.where(np.isnan(down) | (up < down), up, -down))
            yield from (times(term, Monomial(number / own, p)) for p, c in fits if (number := recognised(c * own)))
            return
        for way, mends, breaks in ((1, up, down), (-1, down, up)):
            for powers, least in self._envelopes(np.where(self.readings.failing, mends, -breaks), way):
                numbers = rounded(least * own, way > 0)
                if powers:  # the author's constant need not be the best, and stays if it serves
                    serves = way * math.log(least) < 1e-6
                    numbers = [own] if serves else sorted(numbers, key=lambda n: (n != 1, awkwardness(n)))[:1]
                    numbers += [Fraction(1)] * (serves and own != 1 and way * math.log(least * own) < 1e-6)
                yield from (times(term, Monomial(number / own, powers)) for number in numbers)

    def _terms(self, path: Path, term: Term) -> Iterator[Term]:
        excess, size = self._excess(path), _size(self.readings.signed(term))
        up, down = (self._crossings(excess, term, partial(_shifted, way)) for way in (1, -1))
        for way, steps in ((1, up), (-1, down)):
            steps = np.fmin(up, down) if self.is_equation else steps  # there the term may have either sign
            needs = np.where(self.readings.failing, np.log(steps * size), np.nan)
            for powers, least in self._exact(needs) if self.is_equation else self._envelopes(needs, 1):
                like = like_term(term, powers)
                own = monomial_of(like).coefficient if like else Fraction(0)
                totals = self._coefficients(own + way * least, way)
                yield from (plus(term, Monomial(total - own, powers)) for total in totals[: 1 if powers else 3])

    def _coefficients(self, value: float, way: int) -> list[Fraction]:
        sign = 1 if value > 0 else -1
        if abs(value) < 1e-9:
            return [Fraction(0)]
        if self.is_equation:
            return [sign * number] if (number := recognised(abs(value))) else []
        return sorted((sign * number for number in rounded(abs(value), way == sign)), key=awkwardness)

    def _excess(self, path: Path) -> Callable[[Array], Array]:
        """The smaller side less the larger, for rounds of values of one part."""
        link, beside = self.link, list[Term]()
        for depth, position in enumerate(path):
            beside += [arg for n, arg in enumerate(_part(link, path[:depth]).args) if n != position]
        holed = self.hole
        for depth in reversed(range(len(path))):
            above = _part(link, path[:depth])
            holed = above.with_args((*above.args[: path[depth]], holed, *above.args[path[depth] + 1 :]))
        low, high = upward(holed).args

        def excess(values: Array) -> Array:
            known, ar = {term: np.resize(self.readings.signed(term), len(values)) for term in beside}, Floats()
            with ar.active():
                scope = Evaluator(self.statement, ar, {self.hole.name: values}, known)
                return scope(low) - scope(high)

        return excess

    def _crossings(self, excess: Callable[[Array], Array], term: Term, move: Callable[[Array, Array], Array]) -> Array:
        """For each sample, the least step at which the sides change places. NaN if they never do."""
        values, count = self.readings.signed(term), self.readings.count
        with np.errstate(all="ignore"):
            start = np.sign(excess(values))
            crossed = excess(move(values, _STEPS[:, None]).ravel()).reshape(-1, count) * start <= 0
            if not crossed.any():
                return np.full(count, np.nan)
            high = _STEPS[crossed.argmax(axis=0)]
            low = high * _STEPS[0] / _STEPS[1]
            for _ in range(28):
                middle = np.sqrt(low * high)
                is_past = excess(move(values, middle)) * start <= 0
                low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
        return np.where(crossed.any(axis=0), high, np.nan)

    def _envelopes(self, needs: Array, way: int) -> Iterator[tuple[Powers, float]]:
        """Products that cover the needs closely, each with the constant that it takes. The empty one is first."""
        known, failing = np.isfinite(needs), self.readings.failing
        if known[failing].mean() < 0.9:
            return
        lacks = needs[known] - way * self.logs[:, known]
        most = lacks.max(axis=1)
        waste = np.minimum(most[:, None] - lacks[:, self.readings.hard[known]], 3).mean(axis=1)
        # Where the product is the one that was left out, it needs no constant, or a small one.
        merit = np.where(np.abs(most) < _WIDEST_CONSTANT, 0.6 * waste + 0.3 * (self.lengths + np.abs(most)), np.inf)
        singles, pairs = (
            1 + np.argsort(merit[1 : self.first_pair]),
            self.first_pair + np.argsort(merit[self.first_pair :]),
        )
        for n in (0, *singles[:_BEST_SINGLES], *pairs[:_BEST_PAIRS]):
            if np.isfinite(merit[n]) and (n == 0 or merit[n] <= min(merit[0] + 0.3, merit.min() + 1)):
                yield self.products[n], math.exp(way * most[n])

    def _exact(self, needs: Array) -> Iterator[tuple[Powers, float]]:
        known = np.isfinite(needs) & self.readings.failing
        if known.sum() < 0.8 * self.readings.failing.sum():
            return
        lacks = needs[known] - self.logs[:, known]
        middle = np.median(lacks, axis=1)
        fitting = np.flatnonzero(((np.abs(lacks - middle[:, None]) < 1e-4).mean(axis=1) > 0.8) & (np.abs(middle) < 9))
        for n in sorted(fitting, key=lambda n: self.lengths[n])[:60]:
            yield self.products[n], math.exp(middle[n])


def _scaled(way: int, values: Array, steps: Array) -> Array:
    return values * np.exp(way * steps)


def _shifted(way: int, values: Array, steps: Array) -> Array:
    return values + way * steps * _size(values)


def _size(values: Array) -> Array:
    return np.where(values != 0, np.abs(values), 1)


def _length(powers: Powers) -> float:
    """Roughly how much there is to leave out."""
    return sum(1 + 0.1 * (base.size - 1) + 0.3 * (abs(p) != 1) + 0.6 * (p not in _COMMON) for base, p in powers.items())
