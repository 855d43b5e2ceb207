"""What the hypotheses ask of each law, in a form that it can be built to meet. These are proposals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..exact.means import with_draws
from ..logic.chance import LAWS, almost_surely, draws_in, has_bound_draws, is_identical, law_of, sure_event
from ..logic.quantifiers import every, guard_and_body
from ..logic.statement import Statement
from ..logic.terms import MIRRORED, ONE, TWO, ZERO, Term, conjuncts, ge, le, num, op, sym, upward
from ..logic.types import INTEGER
from ..logic.vectors import sides_of
from .isolation import Bound, isolate

COPY = sym("#copy", INTEGER)  # the index of a sample's term
_MOMENT = sym("#moment")


@dataclass
class Demands:
    """Of a vector, `bounds` are on its norm. They may speak of the stand-ins of variables that are built earlier."""

    bounds: list[Bound] = field(default_factory=list)
    choices: list[Term] = field(default_factory=list)  # the only values that it may take
    mean: Term | None = None
    spread: Bound | None = None  # on its variance, or on its mean square
    is_central: bool = False  # whether that is its variance

    def terms(self) -> list[Term]:
        bounds = [*self.bounds, *filter(None, [self.spread])]
        return [*(bound for _, bound in bounds), *self.choices, *filter(None, [self.mean])]


def stand_in(statement: Statement, name: str) -> Term:
    """A symbol for one atom."""
    return sym(f"#{name}", _draw(statement, name).type)


def _draw(statement: Statement, name: str) -> Term:
    return statement.term_of(name, COPY) if statement.variables[name].kind == "sample" else statement.symbol(name)


def simple_hypotheses(statement: Statement) -> Iterator[tuple[Term, Term | None]]:
    """Each about chance, with `COPY` for its index, and then the quantifier that this came from."""

    def parts(term: Term, over: Term | None) -> Iterator[tuple[Term, Term | None]]:
        event = sure_event(term)
        if term.op == "and":
            yield from (part for arg in term.args for part in parts(arg, over))
        elif term.op == "every" and over is None:
            yield from parts(guard_and_body(term)[1].substitute({term.name: COPY}), term)
        elif event is not None and event.op == "and":
            yield from (part for arg in event.args for part in parts(almost_surely(arg), over))
        elif event is not None and event.op == "every" and over is None:
            yield from parts(almost_surely(guard_and_body(event)[1].substitute({event.name: COPY})), event)
        else:
            yield term.rewrite(at_any_copy), over

    def at_any_copy(term: Term) -> Term:
        is_a_copy = term.op == "at" and term.name in statement.random_names and term.args[0].op == "num"
        return term.with_args((COPY,)) if is_a_copy and is_identical(statement.variables[term.name]) else term

    for hypothesis in map(statement.expand, statement.hypotheses):
        if hypothesis.free & statement.random_names:
            yield from parts(hypothesis, None)


class LawBounds:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        names = [name for name, v in statement.variables.items() if name in statement.random_names and not law_of(v)]
        given = {arg.name for term in statement.subterms() if term.op == "conditional" for arg in term.args[1:]}
        self.conditioned_on = given
        self.demands = {name: Demands() for name in sorted(names, key=lambda name: name not in given)}
        self._over: dict[str, Term] = {}
        self.leftover = list(simple_hypotheses(statement))
        for take in (self._take_mean, self._take_generating, self._take_range):
            self._take(take)

    def take_spreads(self, solved: list[Term]) -> None:
        """But for those that are `solved` for a number instead."""
        self._take(lambda hypothesis: hypothesis not in solved and self._take_spread(hypothesis))

    def _take(self, take: Callable[[Term], bool]) -> None:
        for hypothesis, over in list(self.leftover):
            if take(hypothesis):
                self.leftover.remove((hypothesis, over))
                self._over |= dict.fromkeys(hypothesis.free & self.demands.keys(), over) if over else {}

    def _is_fixed(self, term: Term) -> bool:
        return not term.free & self.statement.random_names

    def _take_mean(self, hypothesis: Term) -> bool:
        sides = sides_of(hypothesis)
        for name, demands in self.demands.items():
            mean = op("mean", _draw(self.statement, name))
            for this, other in (sides, sides[::-1]) if sides and demands.mean is None else ():
                if this is mean and self._is_fixed(other):
                    demands.mean = other
                    return True
        return False

    def _with_means(self, term: Term) -> Term:
        for name, demands in self.demands.items():
            if demands.mean is not None:
                term = term.replace(op("mean", _draw(self.statement, name)), demands.mean)
        return term

    def _take_generating(self, hypothesis: Term) -> bool:
        """E exp(λY) ≤ exp(cλ²) holds at every λ if Y is centred, and Y² ≤ 2c."""
        relation = upward(guard_and_body(hypothesis)[1]) if hypothesis.op == "forall" else hypothesis
        if relation is hypothesis or relation.op != "le" or hypothesis.bound.shape:
            return False
        low, high = (side.substitute({hypothesis.name: ONE}) for side in relation.args)
        low, high = (low.args[0], op("exp", high)) if low.op == "log" else (low, high)
        draws = list(draws_in(low.args[0], self.statement)) if low.op == "mean" and low.args[0].op == "exp" else []
        if len(draws) != 1 or draws[0].name not in self.demands or draws[0].shape or high.op != "exp":
            return False
        demands, exponent = self.demands[draws[0].name], low.args[0].args[0]
        if demands.mean is None:
            offset = with_draws(exponent, {draws[0]: ZERO}, self.statement)
            demands.mean = -offset if self._is_fixed(offset) else ZERO
        return self._take_range(almost_surely(le(op("abs", exponent), op("sqrt", TWO * high.args[0]))))

    def _take_range(self, hypothesis: Term) -> bool:
        statement, event = self.statement, sure_event(hypothesis)
        if event is None or has_bound_draws(event, statement):
            return False
        event = self._with_means(event)
        draws = {draw: stand_in(statement, draw.name) for draw in draws_in(event, statement)}
        names = [name for name in self.demands if any(draw.name == name for draw in draws)]
        if len(names) != len(draws) or not draws or not self._is_fixed(event := with_draws(event, draws, statement)):
            return False
        demands, atom = self.demands[names[-1]], stand_in(statement, names[-1])
        if event.op == "or" and all(part.op == "eq" and part.args[0] is atom for part in event.args):
            demands.choices = [part.args[1] for part in event.args]
            demands.bounds += [("ge", op("min", *demands.choices)), ("le", op("max", *demands.choices))]
            return True
        bounds = isolate(statement, atom.name, event)
        demands.bounds += bounds or []
        return bounds is not None

    def _take_spread(self, hypothesis: Term) -> bool:
        for name, demands in self.demands.items():
            draw = _draw(self.statement, name)
            centres = [op("mean", draw), *filter(None, [demands.mean])]
            moments = {_mean_square(draw): False} | ({} if draw.shape else {op("variance", draw): True})
            moments |= {_mean_square(draw - centre): True for centre in centres}
            for moment, is_central in moments.items() if demands.spread is None else ():
                relation = hypothesis.replace(moment, _MOMENT)
                bounds = isolate(self.statement, _MOMENT.name, relation) if self._is_fixed(relation) else None
                if bounds and bounds[0][0] in ("le", "eq"):
                    demands.spread, demands.is_central = bounds[0], is_central
                    return True
        return False

    def wants_symmetry(self) -> bool:
        """Whether there is one variable, and its third moment vanishes."""
        means = (h.args[0] for h, _ in self.leftover if h.op == "eq" and h.args[1] is ZERO and h.args[0].op == "mean")
        return len(self.demands) == 1 and any(mean.args[0].args[1:] == (num(3),) for mean in means)

    def room(self) -> Iterator[Term]:
        """What the other variables must meet for there to be such laws."""
        statement = self.statement
        for name in sorted(statement.random_names):
            if (law := law_of(statement.variables[name])) is not None:
                yield from (part for part in conjuncts(LAWS[law[0]].exists(*law[1])) if part.op != "eq")
        for name, demands in self.demands.items():
            for relation in _room(demands, bool(statement.variables[name].shape)):
                if COPY.name in relation.free and name in self._over:
                    relation = every(COPY, self._over[name].args[0], self._over[name].args[1], relation)
                if relation.free and relation.free <= statement.names:
                    yield relation


def _mean_square(x: Term) -> Term:
    return op("mean", (op("norm", x) if x.shape else x) ** 2)


def _room(demands: Demands, is_vector: bool) -> Iterator[Term]:
    lows, highs = ([bound for sense, bound in demands.bounds if sense[0] == letter] for letter in "gl")
    mean = demands.mean
    if is_vector:
        yield from (le(ZERO if mean is None or mean.op == "zeros" else op("norm", mean), high) for high in highs)
    elif mean is None:
        yield from (ge(high, 0) if low is -high else le(low, high) for low in lows for high in highs)
    else:
        yield from (op(MIRRORED[sense], bound, mean) for sense, bound in demands.bounds)
    if demands.spread is not None and demands.spread[1].op != "pow":
        yield ge(demands.spread[1], 0)
