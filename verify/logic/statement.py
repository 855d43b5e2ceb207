"""A statement: all that search, provers and kernel may know of a claim."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from .analysis import ANALYTIC, LIMITS
from .chance import FINITE_LAWS, RANDOM_KINDS, law_of
from .classes import KINDS, Variable
from .operators import NUMERICAL
from .quantifiers import is_endless
from .terms import OVER_INDICES, Term, at, conjuncts, le, num, rational, sym, to_tree
from .types import INTEGER, ClaimError, Type, array


@dataclass(frozen=True)
class Recurrence:
    """`x[index + offset] = step`, from the given starting values on."""

    index: str
    offset: int
    step: Term
    initial: dict[int, Term] = field(default_factory=dict)

    def step_at(self, position: Term) -> Term:
        return self.step.substitute({self.index: position - self.offset})


@dataclass(frozen=True, eq=False)
class Statement:
    """For all `variables` that meet `given`, `shows` holds."""

    variables: dict[str, Variable]
    given: tuple[Term, ...]
    shows: Term
    definitions: dict[str, Term] = field(default_factory=dict)
    sequences: dict[str, Recurrence] = field(default_factory=dict)
    eventually: str = ""  # claimed only for all large enough values of this variable

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def type_of(self, name: str) -> Type:
        if name in self.definitions:
            return array(*self.definitions[name].shape)
        if name in self.sequences:
            return Type("sequence", self.sequences[name].step.shape)
        return self.variables[name].type

    def symbol(self, name: str) -> Term:
        return sym(name, self.type_of(name))

    def term_of(self, sequence: str, index: Term) -> Term:
        return at(sequence, index, self.type_of(sequence))

    def target(self, sequence: str) -> Term:
        """The left side of a recurrence."""
        recurrence = self.sequences[sequence]
        return self.term_of(sequence, sym(recurrence.index, INTEGER) + recurrence.offset)

    def first_index(self, sequence: str) -> int:
        """A recurrence has no term before this one."""
        anywhere = [position for recurrence in self.sequences.values() for position in recurrence.initial]
        return min(self.sequences[sequence].initial, default=min([0, *anywhere]))

    def first_step(self, sequence: str) -> int:
        """The first index whose term the recurrence gives, and no starting value."""
        return max(self.sequences[sequence].initial, default=self.first_index(sequence) - 1) + 1

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset((*self.variables, *self.definitions, *self.sequences))

    def parts_of(self, name: str) -> list[Term]:
        """The terms that say what a name stands for."""
        if name in self.definitions:
            return [self.definitions[name]]
        if name in self.sequences:
            return [*self.sequences[name].initial.values(), self.sequences[name].step]
        variable = self.variables.get(name, Variable())
        return [*variable.shape, *variable.parameters.values()]

    def depends(self, term: Term) -> frozenset[str]:
        """Every name that the term's value can depend on, through definitions and recurrences."""
        known = self._depends.get(term)
        return _reach(term, self._name_depends, self._depends) if known is None else known

    @cached_property
    def _depends(self) -> dict[Term, frozenset[str]]:
        return {}

    @cached_property
    def _name_depends(self) -> dict[str, frozenset[str]]:
        """Recurrences refer to each other in circles, so the sets grow until they are closed."""
        found = dict.fromkeys((*self.variables, *self.definitions, *self.sequences), frozenset[str]())
        growing = True
        while growing:
            growing = False
            for name, known in found.items():
                local = {self.sequences[name].index} if name in self.sequences else set()
                found[name] = known.union(*(_reach(part, found, {}) - local for part in self.parts_of(name)))
                growing |= found[name] != known
        return found

    def terms(self) -> Iterator[Term]:
        """Every term of the statement, conclusion first."""
        yield from (self.shows, *self.given)
        for name in (*self.definitions, *self.sequences, *self.variables):
            yield from self.parts_of(name)

    def subterms(self) -> Iterator[Term]:
        return iter(self._subterms)

    @cached_property
    def _subterms(self) -> tuple[Term, ...]:
        return tuple(part for term in self.terms() for part in term.walk())

    def expand(self, term: Term) -> Term:
        """The term with its definitions written out."""
        return term.rewrite(lambda t: self._expanded.get(t.name, t) if t.op == "sym" else t)

    @cached_property
    def _expanded(self) -> dict[str, Term]:
        done: dict[str, Term] = {}
        for name, body in self.definitions.items():
            done[name] = body.rewrite(lambda t: done.get(t.name, t) if t.op == "sym" else t)
        return done

    @cached_property
    def hypotheses(self) -> tuple[Term, ...]:
        return tuple(part for term in self.given for part in conjuncts(term))

    @cached_property
    def endless(self) -> tuple[Term, ...]:
        """The hypotheses about infinitely many indices or points. No evaluation can show that one holds."""
        return tuple(term for term in self.hypotheses if is_endless(term))

    @cached_property
    def free_sequences(self) -> tuple[str, ...]:
        """The sequences that no recurrence defines."""
        return tuple(name for name, variable in self.variables.items() if variable.kind == "sequence")

    @cached_property
    def is_scalar(self) -> bool:
        return all(variable.is_number for variable in self.variables.values())

    @cached_property
    def is_random(self) -> bool:
        return any(KINDS[variable.kind].random for variable in self.variables.values())

    @cached_property
    def random_names(self) -> frozenset[str]:
        """Of the variables whose laws are computed with. Those that make it `is_random` are only simulated."""
        return frozenset(name for name, variable in self.variables.items() if variable.kind in RANDOM_KINDS)

    @cached_property
    def constants(self) -> tuple[str, ...]:
        return tuple(name for name, variable in self.variables.items() if variable.kind == "constant")

    @cached_property
    def is_an_order(self) -> bool:
        """Whether it hides a constant or a threshold, so that no instance can refute it."""
        return bool(self.constants or self.eventually) and not self.is_random

    @cached_property
    def is_analytic(self) -> bool:
        return any(term.op in ANALYTIC for term in self.subterms())

    @cached_property
    def for_examples(self) -> Statement:
        """What an instance must pass to show that a proof is not vacuous. No limit of a moving array is computed."""
        limits = (term for term in self.expand(self.shows).walk() if term.op in LIMITS)
        moves = any(part.shape and term.name in self.depends(part) for term in limits for part in term.walk())
        return replace(self, shows=le(0, 1)) if moves else self

    @cached_property
    def is_numerical(self) -> bool:
        return any(term.op in NUMERICAL for term in self.subterms())

    @cached_property
    def is_estimated(self) -> bool:
        """Whether its instances may be judged on estimates. Those of a numerical path never get anything better."""
        laws = [law_of(self.variables[name]) for name in self.random_names]
        has_densities = any(law and law[0] not in FINITE_LAWS for law in laws)
        has_means = any(term.op in ("mean", "variance", "covariance") for term in self.subterms())
        return self.is_numerical or self.is_analytic or (has_densities and has_means)

    @cached_property
    def counters(self) -> frozenset[str]:
        """The variables that say how many steps or summands there are, and so what an instance costs."""
        names: set[str] = set()
        for term in self.subterms():
            if term.op == "at" and term.type.has_entries:
                indices = {sequence.index for sequence in self.sequences.values()}
                if term in self._outer_terms or not term.args[0].free & indices:
                    names |= self.depends(term.args[0])
            elif term.op in ("uniform", "series"):
                names |= self.depends(term.args[0])
            elif term.op in (*OVER_INDICES, "every", "some"):
                names |= self.depends(term.args[0]) | self.depends(term.args[1])
        names.update(*(self.depends(v.parameters.get("trials", num(1))) for v in self.variables.values()))
        return frozenset(n for n in names if n in self.variables and self.variables[n].is_number)

    @cached_property
    def _outer_terms(self) -> set[Term]:
        return {part for term in (self.shows, *self.given) for part in self.expand(term).walk()}

    def map(self, change: Callable[[Term], Term]) -> Statement:
        """The statement with `change` applied to each of its terms."""
        return Statement(
            {
                name: replace(variable, parameters={k: change(v) for k, v in variable.parameters.items()})
                for name, variable in self.variables.items()
            },
            tuple(map(change, self.given)),
            change(self.shows),
            {name: change(body) for name, body in self.definitions.items()},
            {
                name: replace(s, step=change(s.step), initial={k: change(v) for k, v in s.initial.items()})
                for name, s in self.sequences.items()
            },
            self.eventually,
        )

    def pruned(self) -> Statement:
        """Without unused names, and with each name after those that it needs."""
        ordered: dict[str, None] = {}
        visiting: list[str] = []

        def visit(names: frozenset[str]) -> None:
            for name in sorted(names):
                if name in visiting:
                    if not any(other in self.sequences for other in visiting[visiting.index(name) :]):
                        raise ClaimError(f"{name} is defined in terms of itself")
                elif name not in ordered:
                    visiting.append(name)
                    for part in self.parts_of(name):
                        visit(part.free)
                    ordered[visiting.pop()] = None

        used = frozenset().union(*map(self.depends, (self.shows, *self.given)))
        visit(used)
        return replace(
            self,
            variables={n: self.variables[n] for n in ordered if n in self.variables and n in used},
            definitions={n: self.definitions[n] for n in ordered if n in self.definitions},
            sequences={n: self.sequences[n] for n in ordered if n in self.sequences},
        )

    def size_range(self, dimension: str) -> tuple[int, int]:
        """The sizes that are searched. The claim itself has no largest size."""
        parameters = self.variables[dimension].parameters
        least, most = (rational(parameters.get(key, num(n))) for key, n in (("least", 1), ("most", 20)))
        return max(1, math.ceil(least or 1)), int(most or 1)

    def to_json(self) -> dict[str, Any]:
        return {
            "variables": {
                name: {
                    "kind": variable.kind,
                    "shape": [to_tree(size) for size in variable.shape],
                    "parameters": {key: to_tree(term) for key, term in variable.parameters.items()},
                    "flags": list(variable.flags),
                }
                for name, variable in self.variables.items()
            },
            "given": [to_tree(term) for term in self.given],
            "shows": to_tree(self.shows),
            "definitions": {name: to_tree(body) for name, body in self.definitions.items()},
            "sequences": {
                name: {
                    "index": sequence.index,
                    "offset": sequence.offset,
                    "step": to_tree(sequence.step),
                    "initial": {str(k): to_tree(term) for k, term in sequence.initial.items()},
                }
                for name, sequence in self.sequences.items()
            },
            "eventually": self.eventually,
        }


@lru_cache(maxsize=16_384)
def _has_a_binder(term: Term) -> bool:
    return term.operator.binds is not None or any(map(_has_a_binder, term.args))


def _reach(term: Term, through: dict[str, frozenset[str]], found: dict[Term, frozenset[str]]) -> frozenset[str]:
    if term not in found and not _has_a_binder(term):
        found[term] = term.free.union(*(through[name] for name in term.free if name in through))
    elif term not in found:
        names = [_reach(arg, through, found) for arg in term.args]
        if term.operator.binds:
            names[-1] -= {term.name}
        elif term.op in ("sym", "at"):
            names.append(through.get(term.name, frozenset()) | {term.name})
        found[term] = frozenset().union(*names)
    return found[term]
