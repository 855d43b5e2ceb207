"""The formulas and sentences of one claim, read together: what each name is, and what is said."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import chain

from ..logic.indices import lower_bounds, lowest_uses, offset
from ..logic.methods import is_draw
from ..logic.statement import Statement
from ..logic.terms import INFINITY, PI, TRUE, E, Term, all_of, conjuncts, op
from ..notation.latex import latex
from ..notation.text import plain
from . import vocabulary
from .averages import with_blackboard_letters
from .binders import is_series
from .choices import ChoiceFinder
from .comparators import ranges_of_comparators
from .conditions import Conditions
from .drafting import Drafting
from .drafts import integrality, named
from .entries import Entry, Quantifier, Relation
from .estimates import has_no_value
from .grammar import Node, parse
from .implicit import two_readings
from .lists import with_sums
from .matrix_notation import notice_matrices
from .names import Names, Spelling, is_call_bracket, starts_with_letter
from .randomness import RandomNames
from .recurrences import Equation, Where, equations_of, find_sequences, subscripts_that_may_count
from .scope_doubts import refuse_doubtful_scopes
from .scopes import Scopes
from .source import Formula
from .spans import Said, bound_apart, conditions_of, with_asides
from .subscripts import Uses, bound_letters, free_sequences, letters_of, uses_in
from .traits import Traits

_HEAD = r"\s*([a-zA-Z]+[0-9]*)(_\S+?|\(.*?\))?\s*:?="  # the left side of an entry of where
_FIXED = r"\b(?:be|is|are) (?:an? )?fixed\b"


@dataclass(frozen=True)
class Written:
    """A claim with its words taken off."""

    entries: dict[str, list[Entry]]  # under shows, given and where
    declarations: dict[str, list[Formula]]  # under reals, integers and vectors, if that key is there
    pinned_names: frozenset[str]  # of its examples

    @property
    def every_entry(self) -> list[Entry]:
        return [entry for entries in self.entries.values() for entry in entries]


@dataclass(frozen=True)
class Choices:
    """What one pass over a claim takes for granted."""

    wider: bool = False  # the reading that assumes more, wherever there are two
    maps: bool = False  # whether what is only called Lipschitz is a map, and no function
    coordinates: frozenset[str] = frozenset()
    opens: dict[Formula, frozenset[int]] = field(default_factory=dict)


class Assembly:
    def __init__(self, written: Written, choices: Choices) -> None:
        self.written, self.choices = written, choices
        self.names = Names(coordinates=choices.coordinates)
        self.doubts: list[str] = []  # each says where there are two readings
        self._relations = {key: [r for e in entries for r in e.relations] for key, entries in written.entries.items()}
        self._anywhere = next(iter(self._relations["where"] or self._relations["shows"])).formula
        self._fixed: set[str] = set()
        self._restated: set[str] = set()
        randomness = [said for key in ("given", "where") for entry in written.entries[key] for said in entry.randomness]
        self._take_limits()
        self._trees = self._parse_all(has_chance=any("simplex" not in said.flags for said in randomness))
        self._traits = self._read_traits()
        self._random = RandomNames(randomness, self.tree, self.names)
        self._random.take_definitions(self._relations)
        self._random.check_sure(written.entries["given"])
        self._choices = ChoiceFinder(self._relations, self.tree, self.names)
        self._scopes = Scopes(self._relations, self.tree)
        refuse_doubtful_scopes(self._scopes)

    def _take_limits(self) -> None:
        """With "as n → ∞" after the conclusion, n → ∞ is a hypothesis."""
        for key, entries in self.written.entries.items():
            for entry in entries:
                said = [*entry.limits, *(each.names for each in entry.constants)]
                if said and key != "shows" and entry.relations:
                    raise said[0].error(0, "only a conclusion can hide a constant or a threshold: give this one a name")
                if entry.limits and key == "shows" and not all(other.limits for other in entries):
                    raise said[0].error(0, "say this of each conclusion, or once under given")
                self._relations["given"] += map(Relation, entry.limits)

    def _parse_all(self, has_chance: bool) -> dict[Formula, Node]:
        written = self.written
        declaring = [formula for formulas in written.declarations.values() for formula in formulas]
        named_here = [t.subject for entry in written.entries["given"] for t in entry.traits if not t.subject.shown]
        words = {w for f in (*declaring, *named_here) for w in re.findall(r"(?<![\\a-zA-Z_{])[a-zA-Z]+[0-9]*", f.text)}
        heads = [re.match(_HEAD, relation.formula.text.strip()[:200]) for relation in self._relations["where"]]
        words = {word for word in words | {head[1] for head in heads if head} if len(word) > 1}
        words -= {*vocabulary.LETTERS, *vocabulary.ABBREVIATIONS, *vocabulary.FUNCTIONS}
        everything = [*(f for e in written.every_entry for f in e.formulas()), *declaring]
        if all(any(macro in f.text for f in everything) for macro in (r"\epsilon", r"\varepsilon")):
            formula = next(f for f in everything if r"\varepsilon" in f.text)
            raise formula.error(
                formula.text.index(r"\varepsilon"), "\\epsilon is used too: spell it one way throughout"
            )
        taken = " ".join(formula.text for formula in everything)

        def prepared(formula: Formula) -> Formula:
            text = with_sums(with_blackboard_letters(formula.text), taken) if has_chance else formula.text
            opens = self.choices.opens.get(formula, formula.opens)
            return replace(formula.respelt(text), opens=opens)

        return {formula: parse(prepared(formula), frozenset(words)) for formula in everything}

    def _read_traits(self) -> Traits:
        """First, since what is a map or a set decides how a relation is read."""
        terms = (next(self.tree(relation.formula).nodes("term")).children for relation in self._relations["where"])
        heads = (
            term[0] for term in terms if len(term) == 2 and starts_with_letter(term[0]) and is_call_bracket(term[1])
        )
        said = [trait for entry in self.written.every_entry for trait in entry.traits]
        traits = Traits(said, self.tree, self.names, {Spelling(head).name for head in heads})
        if self.choices.maps:
            traits.mark_maps()
        traits.mark_sets(self._trees.values())
        return traits

    def tree(self, formula: Formula) -> Node:
        return self._trees[formula]

    def statement(self) -> Statement:
        names = self.names
        equations = self._equations()
        self._learn_names(equations)
        self._random.declare()
        where = Where(equations, names)
        where.definitions |= self._random.copies
        self._note_families()
        given = [said for relation in self._relations["given"] for said in self._hypotheses(relation)]
        given += self._traits.hypotheses()
        implied = (
            *where.fixed_terms,
            *self._declared_integers(where),
            *self._choices.hypotheses,
            *self._random.hypotheses,
        )
        given += [Said(term, self._anywhere) for term in implied]
        shows, ranges = self._conclusions()
        written_out = where.write_out(names.random_letters)
        given, shows, ranges = ([said.map(written_out) for said in group] for group in (given, shows, ranges))
        self._random.note_deviations([said.term for said in given], [said.term for said in shows])
        names.reals |= names.random.keys() - names.vectors
        stated = [part for said in (*given, *ranges) for term in said.terms() for part in conjuncts(term)]
        constants = [term for model in names.models.values() for term in model.parameters.values()]
        guards = ranges_of_comparators(names, shows, stated, [*constants, *chain(*where.bodies().values())])
        ranges += [Said(guard, shows[0].formula) for guard in guards]
        terms = [term for said in (*shows, *given, *ranges) for term in said.terms()]
        self._settle_starts(where, terms)
        self._random.check_ranges([*terms, *where.definitions.values()])
        self._forget_outgrown_families(terms)
        self._traits.check_ranges([*terms, *where.definitions.values()], where.sequences)
        drafting = Drafting(
            names,
            wider=self.choices.wider,
            lists_vectors="vectors" in self.written.declarations,
            fixed=self._fixed,
            restated=self._restated,
            doubts=self.doubts,
            anywhere=self._anywhere,
        )
        statement = drafting.statement(where, given, shows, ranges)
        self._choices.check_used(statement)
        independent = [each for entry in self.written.every_entry for each in entry.independent]
        self._choices.check_conditioning(statement, where.sequences, independent)
        return statement

    # What each name is.

    def _equations(self) -> list[Equation]:
        """A sentence under where is a hypothesis like any other."""
        found = []
        for relation in self._relations["where"]:
            tree = self.tree(relation.formula)
            if relation.formula.shown and not any(token.value == "eq" for token in tree.tokens()):
                self._relations["given"].append(relation)
            else:
                found += equations_of(relation.formula, tree)
        self._relations["where"] = [r for r in self._relations["where"] if r not in self._relations["given"]]
        self._relations["where"] += self._choices.read
        return found + self._choices.equations

    def _learn_names(self, equations: list[Equation]) -> None:
        names, declarations = self.names, self.written.declarations
        for tree in self._trees.values():
            names.notice(tree)
        notice_matrices(self._trees.values(), names)
        names.declared |= {
            e.target.children[0].value for e in equations if len(e.target.children) == 1 and not e.parameters
        }
        names.defined = {Spelling(equation.target).name for equation in equations}
        names.integers = self._declared(declarations.get("integers", []))
        relations = [relation for group in self._relations.values() for relation in group]
        quantified = set[str]().union(*map(self._scopes.bound, relations))
        summed = {letter for tree in self._trees.values() for letter in _letters_in_limits(tree)}
        self._find_sequences(equations, names.integers | summed | quantified)
        self._find_free_sequences(equations)
        names.vectors, names.reals = (self._declared(declarations.get(key, [])) for key in ("vectors", "reals"))
        entries = self.written.every_entry
        for hidden in (each for entry in entries for each in entry.constants):
            names.constants |= dict.fromkeys(self._declared([hidden.names]), hidden)
        for entry in self.written.entries["shows"]:
            drawn = (said.subjects[0].name for said in entry.randomness)
            for formula in (*(trait.subject for trait in entry.traits), *entry.dimensions, *entry.independent, *drawn):
                raise formula.error(self.tree(formula).position, "state this conclusion as an inequality")
        for formula in (formula for entry in entries for formula in entry.dimensions):
            size = Conditions(formula, names).expression(self.tree(formula))
            names.dimension = names.dimension if size is named("dim") else size
            names.shapes_of_constants.add(size)
        self._traits.note_constants()

    def _find_sequences(self, equations: list[Equation], counted: set[str]) -> None:
        reals = (letters_of(self.tree(formula)) for formula in self.written.declarations.get("reals", []))
        may_count = subscripts_that_may_count(equations).difference(*reals)
        find_sequences(equations, self.names, counted | may_count if self.choices.wider else counted)
        others = (each for each in equations if Spelling(each.target).sequence not in self.names.sequences)
        for letter in sorted(subscripts_that_may_count(others) & may_count):
            self.doubts.append(f"The subscript {letter} has two readings: list it under reals, or under integers.")

    def _declared(self, formulas: list[Formula]) -> set[str]:
        found = set()
        for formula in formulas:
            for clause in self.tree(formula).children[::2]:
                factor = clause.only("factor")
                if factor is not None and factor.children[0].type == "NAME":
                    self.names.declared.add(Spelling(factor).name)
                term = Conditions(formula, self.names).expression(clause)
                if term.op not in ("sym", "at"):
                    raise formula.error(clause.position, "this must be the name of a variable")
                self.names.declared.add(term.name)
                self.names.declared_terms.append(term)
                found.add(term.name)
        return found

    def _find_free_sequences(self, equations: list[Equation]) -> None:
        names, shows = self.names, self._relations["shows"]

        def uses(key: str) -> list:
            found = []
            for relation in self._relations[key]:
                running = self._scopes.bound(relation)
                parts = (relation.formula, *(more for each in relation.quantifiers for more in each.more))
                found += [use for part in parts for use in uses_in(self.tree(part), running)]
            return found

        steps = [e for e in equations if Spelling(e.target).sequence in names.sequences]
        others = [e for e in equations if e not in steps]
        free = set[str]().union(
            *map(self._scopes.free, shows), *(letters_of(e.value) - bound_letters(e.value) for e in others)
        )
        every = Uses(
            uses("shows"),
            uses("given"),
            [use for e in others for use in uses_in(e.value)],
            [use for e in steps for use in uses_in(e.value, letters_of(e.target) - {e.target.children[0].value})],
            free,
        )
        listed = [self.tree(f) for key in ("reals", "vectors") for f in self.written.declarations.get(key, [])]
        declared = {Spelling(f).name for tree in listed for f in tree.nodes("factor") if f.children[0].type == "NAME"}
        fixed = {name for r in self._relations["given"] for name in self._scopes.named(r)}
        found, doubtful = free_sequences(every, names, declared | self.written.pinned_names, self.choices.wider)
        found -= {name for name, model in names.models.items() if model.kind == "family"}
        names.free_sequences = found | self._random.samples
        doubtful = [use for use in doubtful if use.stem not in self._random.samples]
        for relation in self._relations["given"]:
            own = [use for use in uses_in(self.tree(relation.formula)) if use in doubtful and not use.letters & fixed]
            if own:
                self.doubts.append(two_readings(Said(TRUE, relation.formula), sorted(own[0].letters)[:1]))

    def _note_families(self) -> None:
        for relation in self._relations["given"]:
            for quantifier in (each for each in relation.quantifiers if each.lists_a_family):
                (index,) = self._scopes.variables(quantifier, relation)
                ends = conjuncts(conditions_of(quantifier, self.tree, replace(self.names, integers=set())))
                for use in uses_in(self.tree(relation.formula)):
                    if use.name == f"{use.stem}_{index}":
                        last = ends[1].args[1] if len(ends) > 1 else INFINITY
                        is_chain = f"{use.name}+1" in self.names.indices[use.stem] and last.op == "add"
                        self.names.families.setdefault(use.stem, (ends[0].args[1], last.args[0] if is_chain else last))

    def _forget_outgrown_families(self, terms: list[Term]) -> None:
        """Beside a_0 or a_{n+1}, the list a_1, …, a_n is not the whole sequence, and so limits no other range."""
        for part in (part for term in terms for part in term.walk() if part.op == "at"):
            if part.name in self.names.families:
                first, last = self.names.families[part.name]
                beyond = None if last is INFINITY else offset(part.args[0], last)
                if max(offset(first, part.args[0]) or 0, beyond or 0) > 0:
                    del self.names.families[part.name]

    # Hypotheses and conclusions.

    def _said(self, relation: Relation, quantifiers: tuple[Quantifier, ...], is_conclusion: bool) -> Said:
        running = tuple(name for quantifier in quantifiers for name in self._scopes.variables(quantifier, relation))
        reader, tree = Conditions(relation.formula, self.names, running), self.tree(relation.formula)
        # Under a quantifier, x ∈ ℕ is a relation. What a_k ∈ ℝ^d says of the sequence is still a declaration.
        scratch = replace(self.names, integers=set()) if quantifiers else self.names
        if is_conclusion:
            term = reader.conclusion(tree)
        else:
            term = Conditions(relation.formula, scratch, running).hypothesis(tree)
            self.names.dimension = scratch.dimension
            if quantifiers and scratch.integers:
                term = all_of(term, *(integrality(named(n)) for n in sorted(scratch.integers)))
        spans, renaming = [], dict[str, Term]()
        for quantifier in quantifiers:
            span, more = bound_apart(quantifier, self._scopes.variables(quantifier, relation), self.tree, self.names)
            spans.append(replace(span, conditions=tuple(c.substitute(renaming) for c in span.conditions)))
            renaming |= more
        return Said(term.substitute(renaming), relation.formula, tuple(spans))

    def _hypotheses(self, relation: Relation) -> list[Said]:
        naming = self._scopes.naming(relation)
        self._fixed |= set(map(self.names.letter, self._scopes.named(relation)))
        if re.search(_FIXED, relation.formula.shown) and not self._scopes.subscripts(relation):
            self._fixed |= set(map(self.names.letter, self._scopes.free(relation)))
        found = [Said(conditions_of(quantifier, self.tree, self.names), relation.formula) for quantifier in naming]
        said = self._said(relation, relation.quantifiers[len(naming) :], is_conclusion=False)
        for part in conjuncts(said.term):
            if not part.free and {E, PI} & set(part.args):
                raise relation.formula.error(
                    0, "e and \\pi are constants: to use one as a variable, list it under reals"
                )
        return [each for each in (*found, *with_asides(said)) if each.term is not TRUE]

    def _declared_integers(self, where: Where) -> list[Term]:
        """A defined name cannot be given a type, so that it is an integer is a hypothesis."""
        defined = sorted(self.names.integers & {*where.definitions, *self.names.random})
        return [integrality(named(name)) for name in defined]

    def _conclusions(self) -> tuple[list[Said], list[Said]]:
        """A "for all" around the whole conclusion is the claim's own, and its range joins the hypotheses."""
        relations, ranges = self._relations["shows"], []
        quantifiers = relations[0].quantifiers
        while len(relations) == 1 and quantifiers and quantifiers[0].is_universal:
            self._restated |= set(map(self.names.letter, self._scopes.variables(quantifiers[0], relations[0])))
            ranges.append(Said(conditions_of(quantifiers[0], self.tree, self.names), relations[0].formula))
            quantifiers = quantifiers[1:]
        shows = [self._said(r, quantifiers if r is relations[0] else r.quantifiers, True) for r in relations]
        if not any(conjuncts(said.term) for said in shows):
            raise relations[0].formula.error(0, "this claims nothing")
        return shows, [said for said in ranges if said.term is not TRUE]

    def _settle_starts(self, where: Where, terms: list[Term]) -> None:
        terms = [*terms, *self.names.declared_terms]
        first, letters = 0, op("and", *filter(_is_relation, terms)).free
        lows = lower_bounds((part for term in terms for part in conjuncts(term)), letters) if where.sequences else {}
        if where.sequences and not where.names_a_term(terms):
            used = min(
                (low for t in terms for at, low in lowest_uses(t, lows) if at.name in where.sequences), default=0
            )
            steps = [s.step for s in where.sequences.values()]
            breaks = any(has_no_value(step, {s.index: 0}) for s in where.sequences.values() for step in steps)
            if used >= 1 and not breaks:
                name = next(iter(where.sequences))
                self.doubts.append(
                    f"The claim names no first term, so it has two readings: from {name}_1, or from {name}_0. "
                    f"List the first term under {'vectors' if self.names.models else 'reals or vectors'}."
                )
            first = int(breaks or (used >= 1 and not self.choices.wider))
        for start, cause in list(where.earlier_starts(terms, lows, first)):
            advice = f"The claim speaks of {plain(latex(cause))}, but never of {plain(latex(start))}"
            if cause.name in where.sequences and is_draw(where.sequences[cause.name].step):
                raise self._anywhere.error(0, f"{advice}: list that under vectors")
            self.doubts.append(
                f"{advice}, so it has two readings: with that term, or without. "
                "List the first term under reals or vectors."
            )
            terms += [start] * self.choices.wider
        where.settle_starts(terms, first)
        for relation in (each for each in self._relations["where"] if each.formula not in where.written_out):
            for quantifier in relation.quantifiers:
                condition = conditions_of(quantifier, self.tree, replace(self.names, integers=set(), naturals=set()))
                natural = any(
                    token.value == "N" and token.type == "WORD" for token in self.tree(quantifier.span).tokens()
                )
                formula, uses = self._choices.defining(relation), [*terms, *where.definitions.values()]
                where.check_range(formula, TRUE if natural else condition, quantifier.is_universal, uses)


def _is_relation(term: Term) -> bool:
    return term.op not in ("sym", "at")


def _letters_in_limits(tree: Node) -> set[str]:
    return {letter for factor in filter(is_series, tree.nodes("factor")) for letter in letters_of(factor)}
