"""Instances of a statement with random variables: first most numbers, then the laws, and last the numbers that are
solved from the laws, such as a bound on a moment or the threshold of an event.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..exact.arithmetic import Array
from ..exact.evaluator import Evaluator
from ..exact.instances import Instances, assign
from ..exact.laws import shares_its_draw
from ..exact.members import stacked
from ..logic.chance import draws_in, sure_event, varies
from ..logic.statement import Statement
from ..logic.terms import RELATIONS, Term, num, sym
from ..logic.vectors import sides_of
from .bounds import Slot
from .builders import Draw, just_inside
from .isolation import Bound, isolate
from .law_bounds import COPY, LawBounds, stand_in
from .law_builder import Law, LawBuilder, average, mirrored, turned
from .outcomes import SHAPES, each_outcome, has_finite_outcomes

_NUDGE = 1e-12  # keeps a tie in floats on the side on which the exact tie counts


class ChancePlan:
    def __init__(self, statement: Statement, variant: int, horizon: int) -> None:
        self.statement, self.horizon = statement, horizon
        self.atoms, self.laws, _ = SHAPES[variant % len(SHAPES)]
        self.bounds = bounds = LawBounds(statement)
        plain = [h for h in map(statement.expand, statement.hypotheses) if not h.free & statement.random_names]
        late = [name for name in self._free_reals(plain) if self._measures(name)]
        bounds.take_spreads([h for h, _ in bounds.leftover if any(self._solved(name, h) for name in late)])
        free = self._free_reals(plain)
        self.late = [name for name in late if name in free]
        self.threshold = self._threshold([name for name in free if name not in late], variant)
        self.late += [self.threshold[0]] if self.threshold else []
        self._plain = [h for h in plain if h.free & set(self.late)]
        self.before_the_laws = replace(
            statement,
            variables={n: v for n, v in statement.variables.items() if n not in (*self.late, *statement.random_names)},
            given=(*(h for h in plain if h not in self._plain), *bounds.room()),
        )

    def _free_reals(self, plain: list[Term]) -> list[str]:
        """Those on which neither a law nor a table rests."""
        statement = self.statement
        terms = [term for demands in self.bounds.demands.values() for term in demands.terms()]
        terms += [part for name in (*statement.variables, *statement.sequences) for part in statement.parts_of(name)]
        terms += [h for h in plain if not h.is_scalar]
        needed = statement.counters.union(*map(statement.depends, terms))
        return [name for name, v in statement.variables.items() if v.kind == "real" and name not in needed]

    def _measures(self, name: str) -> bool:
        return any(self._solved(name, hypothesis) for hypothesis, _ in self.bounds.leftover)

    def _solved(self, name: str, hypothesis: Term) -> list[Bound] | None:
        """The bounds are random if the hypothesis is almost sure. A root would not be rational."""
        bounds = isolate(self.statement, name, sure_event(hypothesis) or hypothesis)
        is_a_root = any(sense == "eq" and bound.op in ("pow", "sqrt") for sense, bound in bounds or ())
        return None if is_a_root or not has_finite_outcomes(self.statement, hypothesis) else bounds

    def _threshold(self, names: list[str], variant: int) -> tuple[str, Bound] | None:
        """In two layouts out of three, a number that puts the edge of an event on a value that is attained."""
        statement, found = self.statement, []
        taken = frozenset().union(*(h.free for h, _ in self.bounds.leftover))
        for term in statement.expand(statement.shows).walk():
            if term.op in RELATIONS and varies(term, statement) and term.free <= statement.names:
                for name in names if has_finite_outcomes(statement, term) else ():
                    found += [(name, bound) for bound in (isolate(statement, name, term) or ()) if name not in taken]
        return found[variant // 2 % len(found)] if found and variant % 3 != 1 else None

    def build(self, draw: Draw, scope: Evaluator, instances: Instances, number: Callable[[Slot], Array]) -> None:
        """Add the laws and the late numbers to the scope and the instances."""
        self._build_laws(draw, scope, instances)
        for hypothesis, _ in self.bounds.leftover:
            if not hypothesis.free & set(self.late):
                self._adjust(draw, scope, instances, hypothesis)
        for position, name in enumerate(self.late):
            slot, waiting = Slot(name), set(self.late[position + 1 :])
            for hypothesis in (*self._plain, *(h for h, _ in self.bounds.leftover)):
                for sense, bound in () if hypothesis.free & waiting else self._solved(name, hypothesis) or ():
                    known = sym(f"#bound{len(scope.values)}")
                    scope.values[known.name] = self._strictest(scope, sense, bound)
                    slot.bounds.append((sense, known))
            value = number(slot)
            if self.threshold and self.threshold[0] == name:
                value = self._attained(draw, scope, slot, value, self.threshold[1])
            instances[name] = scope.values[name] = value

    def _build_laws(self, draw: Draw, scope: Evaluator, instances: Instances) -> None:
        statement, ar = self.statement, draw.ar
        shared: Array | None = None
        alike: dict[str, Array] | None = None
        for name, demands in self.bounds.demands.items():
            variable, laws = statement.variables[name], list[Law]()
            is_a_copy = variable.kind == "random" and "identical" in variable.flags
            shares, shape = shares_its_draw(statement, name), tuple(map(scope.size, variable.shape))
            repeats = name in self.bounds.conditioned_on and self.atoms > 2
            for index in range(1, 1 + self._count_of_laws(name)) if not (is_a_copy and alike) else ():
                chances = shared if shares and not self._is_built_apart(name) else None
                own = scope.within(COPY.name, ar.number(index))
                scopes = [
                    self._at_an_atom(own, index, n) for n in range(self.atoms if chances is None else len(chances))
                ]
                law = LawBuilder(draw, scopes, demands, shape).build(chances, repeats)
                if shares and chances is None and shared is not None:
                    law = self._beside_the_others(scope, instances, law, shared)
                    law = law if demands.bounds else (turned(draw, *law), law[1])
                laws.append(mirrored(ar, *law) if self.bounds.wants_symmetry() and not (shares and laws) else law)
                shared = laws[-1][1] if shares else shared
            data = (
                {"values": stacked([x for x, _ in laws]), "chances": stacked([p for _, p in laws])} if laws else alike
            )
            alike = data if is_a_copy else alike
            instances[name] = data
            assign(scope, name, data)

    def _is_built_apart(self, name: str) -> bool:
        """The chances of another variable seldom allow a given variance with rational atoms."""
        spread, is_single = self.bounds.demands[name].spread, self.statement.variables[name].kind == "random"
        return self.atoms == 2 and self.horizon > 1 and is_single and spread is not None and spread[0] == "eq"

    def _beside_the_others(self, scope: Evaluator, instances: Instances, law: Law, shared: Array) -> Law:
        """The shared draw is refined, so that this variable is independent of those that have it already."""
        old, new = np.indices((len(shared), len(law[1]))).reshape(2, -1)
        chances = shared[old] * law[1][new]
        for name in self.bounds.demands:
            if name in instances and shares_its_draw(self.statement, name):
                values = instances[name]["values"][:, old]
                instances[name] = {"values": values, "chances": stacked([chances] * len(values))}
                assign(scope, name, instances[name])
        return law[0][new], chances

    def _count_of_laws(self, name: str) -> int:
        variable = self.statement.variables[name]
        if variable.kind != "sample" or "identical" in variable.flags:
            return 1
        is_indexed = any(COPY.name in term.free for term in self.bounds.demands[name].terms())
        return min(self.horizon + 1, 12) if is_indexed else self.laws

    def _at_an_atom(self, scope: Evaluator, index: int, atom: int) -> Evaluator:
        for name in self.bounds.demands.keys() & scope.values.keys():
            symbol, values = stand_in(self.statement, name), scope.values[name].data["values"]
            value = values[(index - 1) % len(values), atom % values.shape[1]]
            scope = scope.within(symbol.name, value if symbol.shape else value[0])
        return scope

    def _adjust(self, draw: Draw, scope: Evaluator, instances: Instances, hypothesis: Term) -> None:
        """Move the atoms of one variable to meet an equation that is linear in them, such as Cov(X, Y) = 0."""
        statement, ar, event = self.statement, draw.ar, sure_event(hypothesis)
        sides = sides_of(event or hypothesis)
        names = [name for name in self.bounds.demands if name in hypothesis.free]
        if not (sides and names and hypothesis.free <= statement.names and has_finite_outcomes(statement, hypothesis)):
            return
        gap, data = sides[0] - sides[1], instances[names[-1]]
        if event is None and not gap.shape:
            step = draw("coordinate", *data["values"].shape[1:-1])
            step = step - average(ar, step, data["chances"][0])
        elif event is not None and all(shares_its_draw(statement, d.name) for d in draws_in(event, statement)):
            step = ar.number(1)
        else:
            return

        def gap_at(values: Array) -> Array:
            assign(scope, names[-1], {**data, "values": values})
            fresh = Evaluator(statement, ar, scope.values)
            if event is None:
                return fresh(gap)
            rows = each_outcome(fresh, gap)[0]
            return rows.swapaxes(0, 1) if rows.ndim > 2 else rows[:, None]

        before, after = gap_at(data["values"]), gap_at(data["values"] + step)
        share = ar.where(ar.holds("eq", before, after), ar.number(0), ar.div(before, before - after))
        instances[names[-1]] = {**data, "values": data["values"] + share * step}
        assign(scope, names[-1], instances[names[-1]])

    def _strictest(self, scope: Evaluator, sense: str, bound: Term) -> Array:
        """Over the laws of each sample, and over the outcomes."""
        ar, values = scope.ar, []
        count = max(map(self._count_of_laws, self.bounds.demands), default=1) if COPY.name in bound.free else 1
        for index in range(1, count + 1):
            own = bound.substitute({COPY.name: num(index)})
            values += list(each_outcome(scope, own)[0]) if varies(own, self.statement) else [scope(own)]
        return (ar.minimum if sense[0] == "l" else ar.maximum)(*values)

    def _attained(self, draw: Draw, scope: Evaluator, slot: Slot, otherwise: Array, edge: Bound) -> Array:
        """On the edge at one outcome; or just beside it, where the event has changed."""
        ar, (sense, bound) = draw.ar, edge
        rows, possible = each_outcome(scope, bound)
        rank = np.ceil(ar.floats(draw("uniform")) * possible.sum(axis=0)).clip(1, None)
        picked = np.argmax(possible.cumsum(axis=0) >= rank, axis=0)
        value = ar.gather(rows, picked.astype(float), ar.missing(False))
        is_rising = sense in ("le", "gt")
        beside = ar.maximum(draw("coordinate"), ar.number(0))
        offset = ar.div(beside, 10 * (1 + beside)) - (_NUDGE if ar.rounds and sense not in ("eq", "ne") else 0)
        value = value + ar.apply("abs", value) * (offset if is_rising else -offset)
        value = just_inside(ar, value, "le" if is_rising else "ge")
        fits = ar.holds("eq", value, value)
        for own, known in slot.bounds:
            fits = fits * ar.holds(own, value, scope(known))
        return np.where(fits == 1, value, otherwise)
