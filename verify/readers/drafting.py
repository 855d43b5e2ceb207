"""From what a claim says to a typed statement: the sort of each name, the quantifiers, and the variables."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ..logic.classes import KINDS, Variable
from ..logic.indices import lower_bounds, lowest_uses
from ..logic.statement import Statement
from ..logic.terms import INFINITY, ONE, TRUE, Term, conjuncts, ge, op, rational
from ..logic.types import ClaimError
from ..logic.typing import typed
from .binders import UNSTATED
from .conventions import two_starts, with_conventions
from .doubts import refuse_doubtful_letters
from .drafts import indexed, named
from .estimates import has_no_value
from .eventually import with_orders
from .implicit import Setting, closed
from .limits import check_size, check_unfolding
from .matrix_algebra import MatrixAlgebra
from .names import Model, Names
from .ranges import Ranges
from .recurrences import Where
from .sorts import Sorts
from .source import Formula
from .spans import Said
from .sure import with_chance
from .traits import as_diameter, as_lipschitz, class_of, left_by_an_unused_class


class HasCoordinates(Exception):
    """Some subscripts turn out to pick coordinates of a vector, so the claim must be read again."""

    def __init__(self, names: frozenset[str]) -> None:
        self.names = names


@dataclass
class Drafting:
    names: Names
    wider: bool  # the reading that assumes more, wherever there are two
    lists_vectors: bool  # if the claim does, no other name is taken for one
    fixed: set[str]  # letters that are said to be one value
    restated: set[str]  # the variables of the conclusion's own "for all"
    doubts: list[str]
    anywhere: Formula  # to show with a fault that has no place of its own

    def statement(self, where: Where, given: list[Said], shows: list[Said], ranges: list[Said]) -> Statement:
        names, bodies = self.names, where.bodies()
        sorts = (MatrixAlgebra if names.has_matrices else Sorts)(names, bodies, where.starts, self.anywhere)
        terms = [term for said in (*shows, *given, *ranges) for term in said.terms()]
        means = ((name, each.parameters["mean"]) for name, each in names.random.items() if "mean" in each.parameters)
        terms += [op("eq", _any_value(name, names), mean) for name, mean in means]  # for their sorts alone
        may_guess = None
        if self.lists_vectors:
            may_guess = names.bound | {
                name for name in (*names.free_sequences, *names.sequences) if f"{name}_" in names.vectors
            }
        sorts.infer([*terms, *(body for group in bodies.values() for body in group)], may_guess)
        self._look_for_coordinates(sorts)
        sorts.settle()
        resolved = sorts.resolved_as
        draft = Statement(
            {},
            (),
            TRUE,
            {name: resolved(body, name) for name, body in where.definitions.items()},
            {
                name: replace(
                    s, step=resolved(s.step, name), initial={k: resolved(t, name) for k, t in s.initial.items()}
                )
                for name, s in where.sequences.items()
            },
        )
        given, shows, ranges = ([said.map(sorts.resolved) for said in group] for group in (given, shows, ranges))
        draft, first_of = self._quantified(draft, sorts, given, shows, ranges)
        draft = self._with_variables(draft, sorts)
        try:
            check_unfolding(draft)
            draft, sides = with_orders(draft.pruned(), names, self.restated, self.wider)
            check_size(draft := draft.pruned())
            draft, doubts = with_conventions(
                draft,
                names,
                lambda name: first_of[name] if name in first_of else where.first_index(name),
                sorts.size_of,
                self.wider,
            )
            self.doubts += [*dict.fromkeys(sides), *doubts]
            if any(UNSTATED in term.free for term in draft.terms()):
                raise ClaimError("give both ends of each sum, as in _{i=1}^{n}")
            statement = typed(with_chance(draft), sorts.critic)
        except ClaimError as error:
            raise (error if str(error).endswith("^") else self.anywhere.error(0, str(error))) from None
        refuse_doubtful_letters(statement, names)
        return statement

    def _look_for_coordinates(self, sorts: Sorts) -> None:
        names = self.names
        found = {n for n in names.free_sequences if f"{n}_" in sorts.vectors and n not in sorts.vectors}
        for name, (stem, index) in names.subscripted.items():
            picks = re.fullmatch(r"[1-9][0-9]*|[ijkldn]([+-][0-9]+)?", index)
            if (
                picks
                and stem in sorts.vectors
                and name not in sorts.vectors | names.declared | names.reals | names.defined
            ):
                found.add(name)
        if found - names.coordinates:
            raise HasCoordinates(frozenset(found) | names.coordinates)

    def _quantified(
        self, draft: Statement, sorts: Sorts, given: list[Said], shows: list[Said], ranges: list[Said]
    ) -> tuple[Statement, dict[str, int]]:
        """With each quantifier made a term. Also the first index of each sequence that no recurrence defines."""
        names = self.names
        stated = [term for said in (*given, *shows) for span in said.spans for term in span.conditions]
        ends = op("and", *stated, *(ge(high, 0) for _, high in names.families.values() if high is not INFINITY)).free
        classes: list[Model | Variable] = [*names.models.values(), *names.random.values()]
        parameters = {name for each in classes for term in each.parameters.values() for name in term.free}
        in_definitions = {name for body in draft.definitions.values() for name in draft.depends(body)}
        fixed = {*self.fixed, *parameters, *draft.names, *sorts.starts, *in_definitions, "dim"}
        fixed |= {size.name for size in names.stated_sizes()}
        mere_ends = {*ends, *names.counts} - fixed - self.restated
        free = frozenset().union(*(draft.depends(said.term) for said in (*shows, *ranges))) - self.restated
        listed = names.declared & names.vectors
        own_ranges = [term for said in ranges for term in conjuncts(said.term)]
        fixed = fixed - self.restated | mere_ends
        setting = Setting(free, fixed, mere_ends, self.restated, listed, own_ranges, self.doubts)
        self._check_parameters(draft)
        given = [*closed(given, setting, names, self.wider), *ranges]

        def build(first: int | None) -> tuple[Statement, Ranges]:
            bind = Ranges(names, sorts, draft.sequences, first, free | self.restated, self.wider)
            conclusions = [bind.quantified(said) for said in shows]
            hypotheses = tuple(dict.fromkeys(bind.quantified(said) for said in given))
            return replace(
                draft, given=hypotheses, shows=op("and", *conclusions) if len(shows) > 1 else conclusions[0]
            ), bind

        starts = [position for recurrence in draft.sequences.values() for position in recurrence.initial]
        first = min([1, *starts, *_first_indices(build(None)[0]).values()])
        statement, bind = build(first)
        self.doubts += bind.doubts
        used_from = _first_indices(statement) if names.free_sequences else {}
        first_of = {name: used_from.get(name, first) for name in names.free_sequences}
        first_of |= {name: int(rational(low) or 0) for name, (low, _) in names.families.items()}
        first_of |= {name: 1 for name, model in names.models.items() if model.kind == "family"}
        if first == 1 and bind.links_indices:
            self.doubts.append(
                "A hypothesis about every index has two readings: from 1, or from 0. Add its range, as in k \\ge 0."
            )
            statement = build(0)[0] if self.wider else statement
        return self._with_zero_in_naturals(statement, free) if bind.counts_zero else statement, first_of

    def _with_zero_in_naturals(self, draft: Statement, in_conclusion: frozenset[str]) -> Statement:
        """If ℕ has 0 in one hypothesis, it may have it throughout."""
        given = draft.given
        for name in sorted(filter(self.names.may_start_at_zero, in_conclusion | draft.depends(draft.shows))):
            from_one = ge(named(name), 1)
            if from_one in given and not has_no_value(draft.expand(draft.shows), {name: 0}):
                self.doubts.append(two_starts(name, 0, 1))
                given = tuple(ge(named(name), 0) if term is from_one else term for term in given)
        return draft if self.wider else replace(draft, given=given)

    def _check_parameters(self, draft: Statement) -> None:
        for function, model in self.names.models.items():
            if any(function in draft.depends(term) for term in model.parameters.values()):
                raise self.anywhere.error(0, f"the class of {function} cannot depend on {function}: use a hypothesis")
            if (name := model.parameters.get("minimizer", TRUE).name) in self.restated:
                raise self.anywhere.error(0, f"{name} is a minimizer, and the conclusion is for all {name}: rename one")

    def _with_variables(self, draft: Statement, sorts: Sorts) -> Statement:
        names, given = self.names, []
        parameters = {
            name: {
                key: sorts.resolved_as(t, name) if key == "minimizer" and not model.on_numbers else sorts.resolved(t)
                for key, t in model.parameters.items()
            }
            for name, model in names.models.items()
        }
        names.moduli = [sorts.resolved(modulus) for modulus in names.moduli]
        for hypothesis in draft.given:
            found = as_lipschitz(hypothesis, names.models)
            if found is not None and "lipschitz" not in parameters[found[0]]:
                parameters[found[0]]["lipschitz"], hypothesis = found[1], ge(found[1], 0)
                names.models[found[0]].flags["differentiable"] = None
            given.append(as_diameter(hypothesis) or hypothesis)
        draft = replace(draft, given=tuple(given))
        variables = {
            name: class_of(name, model, sorts.shape_of(name), parameters[name], draft.terms())
            for name, model in names.models.items()
        }
        used = frozenset().union(*map(draft.depends, (draft.shows, *given)))
        for name in [name for name in variables if name not in used]:
            left = left_by_an_unused_class(variables.pop(name), used)
            given += [term for term in left if term.args[0] not in names.moduli or term.op != "ge"]
            used = used.union(*(term.free for term in left))
        variables |= {name: self._random_variable(name, sorts) for name in names.random if name in used}
        spoken = used.union(*(t.free for v in variables.values() for t in v.parameters.values()))
        names.moduli = [modulus for modulus in names.moduli if modulus.free <= spoken]
        draft = replace(draft, variables=variables, given=tuple(given))
        sizes = {size.name for size in names.stated_sizes() or [named("dim")] if size.op == "sym"}
        for name in sorted(frozenset().union(*(term.free for term in draft.terms())) | sizes):
            if name not in draft.names:
                variables[name] = Variable("dimension") if name in sizes else self._variable(name, sorts)
        return replace(draft, variables=variables)

    def _random_variable(self, name: str, sorts: Sorts) -> Variable:
        variable = self.names.random[name]
        parameters = {
            key: sorts.resolved_as(term, name) if key == "mean" else sorts.resolved(term)
            for key, term in variable.parameters.items()
        }
        flags = tuple(flag for flag in KINDS[variable.kind].flags if flag in variable.flags)
        return Variable(variable.kind, sorts.shape_of(name), parameters, flags)

    def _variable(self, name: str, sorts: Sorts) -> Variable:
        names, shape = self.names, sorts.shape_of(name)
        if name in names.free_sequences:
            if shape[1:]:
                raise self.anywhere.error(0, f"a sequence of matrices, such as {name}, needs a recurrence under where")
            return Variable("sequence", shape)
        if shape:
            forms = {"symmetric": names.symmetric, "simplex": names.simplices}
            return Variable("array", shape, flags=tuple(flag for flag, those in forms.items() if name in those))
        return Variable("integer" if name in names.integers else "real")


def _any_value(name: str, names: Names) -> Term:
    return indexed(name, ONE) if name in names.free_sequences else named(name)


def _first_indices(draft: Statement) -> dict[str, int]:
    """The least index at which each sequence is plainly used."""
    lows = lower_bounds(draft.hypotheses, frozenset().union(*(term.free for term in draft.given)))
    uses = [
        pair for term in (draft.shows, *draft.given, *draft.definitions.values()) for pair in lowest_uses(term, lows)
    ]
    for recurrence in (each for each in draft.sequences.values() if each.initial):
        uses += lowest_uses(recurrence.step, {recurrence.index: max(recurrence.initial) + 1 - recurrence.offset})
        uses += [pair for start in recurrence.initial.values() for pair in lowest_uses(start, {})]
    return {term.name: low for term, low in sorted(uses, key=lambda pair: -pair[1])}
