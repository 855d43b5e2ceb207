"""From almost sure hypotheses to what they say at one outcome."""

from __future__ import annotations

from collections.abc import Iterator

from ..exact.algebra import require
from ..exact.means import copies_of, with_draws
from ..logic.chance import LAWS, draws_in, has_bound_draws, is_identical, law_of, sure_event, varies
from ..logic.quantifiers import every, guard_and_body
from ..logic.statement import Statement
from ..logic.terms import INFINITY, TRUE, ZERO, Term, all_of, at, conjuncts, fresh, sym
from ..logic.types import INTEGER


class Outcome:
    """Gives each random variable a new name, for its value at the outcome. A mean keeps the old ones, so nothing
    that is learnt of the outcome can reach into it.
    """

    def __init__(self, world: Statement, taken: frozenset[str]) -> None:
        self.world, self.taken, self._names = world, set(taken | world.names), dict[object, str]()
        self.index = sym(self._name("index", "copy"), INTEGER)

    def _name(self, key: object, stem: str) -> str:
        if key not in self._names:
            self._names[key] = fresh(f"{stem}@", self.taken)
            self.taken.add(self._names[key])
        return self._names[key]

    def __call__(self, term: Term) -> Term:
        if not varies(term, self.world):
            return term
        if term.op == "conditional":
            return sym(self._name(term, "given"), term.type)
        if term.op == "sym":
            return sym(self._name(("random", term.name), term.name), term.type)
        if term.op == "at":
            require(not varies(term.args[0], self.world), "an index is random")
            return at(self._name(("random", term.name), term.name), term.args[0], term.scope[term.name])
        require(
            not (term.operator.binds and any(varies(end, self.world) for end in term.args[:-1])), "an end is random"
        )
        is_bound = term.operator.binds and any(t.op == "conditional" and term.name in t.free for t in term.walk())
        require(not is_bound, "proofs do not cover a conditional mean that changes with an index")
        return term.with_args(tuple(map(self, term.args)))

    def known(self, hypotheses: tuple[Term, ...]) -> Iterator[Term]:
        """These all hold outside one event of chance 0, since they are countably many."""
        for hypothesis in hypotheses:
            if (event := self._sure(hypothesis)) is not TRUE:
                yield from map(self, (event, *self._of_its_copies(event)))
        for name in sorted(self.world.random_names):
            variable = self.world.variables[name]
            if (law := law_of(variable)) is not None and not variable.shape:
                draw = self.world.symbol(name) if variable.kind == "random" else self.world.term_of(name, self.index)
                support = LAWS[law[0]].support(draw, *law[1])
                yield self(
                    support if draw.op == "sym" or support is TRUE else every(self.index, ZERO, INFINITY, support)
                )

    def _sure(self, hypothesis: Term) -> Term:
        if hypothesis.op != "every":
            return sure_event(hypothesis) or TRUE
        guard, body = guard_and_body(hypothesis)
        sure = all_of(*map(self._sure, conjuncts(body)))
        return TRUE if sure is TRUE else every(hypothesis.bound, hypothesis.args[0], hypothesis.args[1], sure, guard)

    def _of_its_copies(self, event: Term) -> Iterator[Term]:
        draws = set(draws_in(event, self.world))
        if len(draws) != 1 or has_bound_draws(event, self.world) or any(t.op == "conditional" for t in event.walk()):
            return
        (draw,) = draws
        if draw.op == "sym":
            yield from (with_draws(event, {draw: copy}, self.world) for copy in copies_of(draw, self.world))
        elif is_identical(self.world.variables[draw.name]):
            yield every(
                self.index, ZERO, INFINITY, with_draws(event, {draw: draw.with_args((self.index,))}, self.world)
            )
