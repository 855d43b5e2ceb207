"""A table of LaTeX formulas, with the keys of a claim file, becomes a claim."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..language.claim import Claim
from ..language.shapes import validated
from ..language.statement import Statement, Variable
from ..language.terms import PI, TRUE, ClaimError, E, Term, conjuncts, op, sym
from . import vocabulary
from .conditions import Conditions
from .conventions import MODULI, with_conventions
from .doubts import refuse_doubtful_letters
from .formula import is_series
from .grammar import Node, parse
from .limits import check_size, check_unfolding
from .names import Names, Spelling
from .recurrences import Where, entries_of, find_sequences
from .sorts import Sorts
from .source import Formula

_TEXTS = ("id", "source", "note", "expect", "corrects", "origin")
_LISTS = ("shows", "given", "where", "reals", "integers", "vectors")
_FLAGS = ("convex", "quadratic")
_HEAD = r"\s*([a-zA-Z]+[0-9]*)(_\S+?|\(.*?\))?\s*:?="  # the left side of an entry of where
Locate = Callable[[str], Formula]


def latex_claim(id: str, shows: str, **keys: Any) -> Claim:
    """A claim from LaTeX, with the keys of a TOML claim."""
    return read_table({"id": id, "shows": shows, **keys})


def read_table(table: Mapping[str, Any], locate: Locate = Formula, fallback_id: str = "claim") -> Claim:
    """A claim that cannot be read is returned with its problem, so that the others are still checked."""
    about = {key: table[key] for key in _TEXTS if isinstance(table.get(key), str)}
    identifier = about.pop("id", "") or fallback_id
    try:
        _check_keys(table, (*_TEXTS, *_LISTS, "function", "examples"), locate)
        for key in _TEXTS:
            if (key in table or key == "id") and not isinstance(table.get(key), str):
                raise locate(key).error(0, f"{key} must be given, as text in quotes")
        shows: Statement | ClaimError = _Assembly(table, locate).statement()
        examples = table.get("examples", [])
        if not isinstance(examples, list) or not all(isinstance(example, dict) for example in examples):
            raise locate("examples").error(0, "examples is a list of tables, such as [{ x = '1/2' }]")
    except ClaimError as error:
        shows, examples = error, []
    except RecursionError:
        shows, examples = locate("shows").error(0, "the formulas are nested too deeply"), []
    claim = Claim(identifier, shows=shows, examples=examples, **about)
    if claim.problem and not isinstance(shows, ClaimError):
        claim.problem = str(locate("expect" if "expect" in claim.problem else "shows").error(0, claim.problem))
    return claim


def _check_keys(table: Mapping[str, Any], keys: Iterable[str], locate: Locate) -> None:
    for key in table:
        if key not in keys:
            close = difflib.get_close_matches(key.lower(), list(keys), 1)
            advice = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(keys)}"
            raise locate(key).error(0, f"unknown key {key!r}: {advice}")


class _Assembly:
    def __init__(self, table: Mapping[str, Any], locate: Locate) -> None:
        self.table, self.locate, self.names = table, locate, Names()
        self.function = table.get("function")
        self.formulas = {key: self._formulas(key, table.get(key, [])) for key in _LISTS}
        if not self.formulas["shows"]:
            raise locate("id").error(0, "a claim needs shows, the relation that it claims")
        if self.function is not None:
            if not isinstance(self.function, dict):
                raise locate("function").error(0, "function is a table, such as { convex = true, smooth = 'L' }")
            _check_keys(self.function, (*_FLAGS, *MODULI, "minimizer", "name"), locate)
            for key in (*MODULI, "minimizer", "name"):
                if key in self.function:
                    value = self.function[key]
                    self.formulas[key] = self._formulas(key, str(value) if type(value) is int else value)[:1]
            for key in _FLAGS:
                if not isinstance(self.function.get(key, False), bool):
                    raise locate(key).error(0, f"{key} is true or false")

    def _formulas(self, key: str, value: Any) -> list[Formula]:
        texts = [value] if isinstance(value, str) else value
        if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
            raise self.locate(key).error(0, f"{key} takes formulas in single quotes")
        if len(texts) > 100:
            raise self.locate(key).error(0, f"{key} may have 100 entries")
        return [self.locate(text) for text in texts]

    def _parse_all(self) -> dict[str, list[tuple[Formula, Node]]]:
        declaring = [f.text for key in ("reals", "integers", "vectors", "name") for f in self.formulas.get(key, ())]
        heads = [re.match(_HEAD, f.text[:200]) for f in self.formulas["where"]]
        words = {word for text in declaring for word in re.findall(r"(?<![\\a-zA-Z_{])[a-zA-Z]+[0-9]*", text)}
        words = {word for word in words | {head[1] for head in heads if head} if len(word) > 1}
        words -= {*vocabulary.LETTERS, *vocabulary.ABBREVIATIONS, *vocabulary.FUNCTIONS}
        everything = [f for formulas in self.formulas.values() for f in formulas]
        if all(any(macro in f.text for f in everything) for macro in (r"\epsilon", r"\varepsilon")):
            formula = next(f for f in everything if r"\varepsilon" in f.text)
            raise formula.error(
                formula.text.index(r"\varepsilon"), "\\epsilon is used too: spell it one way throughout"
            )
        return {key: [(f, parse(f, frozenset(words))) for f in formulas] for key, formulas in self.formulas.items()}

    def _declared(self, trees: list[tuple[Formula, Node]]) -> list[Term]:
        found = []
        for formula, tree in trees:
            for clause in tree.children[::2]:
                factor = clause.only("factor")
                if factor is not None and factor.children[0].type == "NAME":
                    self.names.declared.add(Spelling(factor).name)
                term = Conditions(formula, self.names).expression(clause)
                if term.op not in ("sym", "at"):
                    raise formula.error(clause.position, "this must be the name of a variable")
                self.names.declared.add(term.name)
                found.append(term)
        return found

    def statement(self) -> Statement:
        names, trees = self.names, self._parse_all()
        entries = [entry for formula, tree in trees["where"] for entry in entries_of(formula, tree)]
        for _, tree in (pair for pairs in trees.values() for pair in pairs):
            names.notice(tree)
        names.declared |= {
            e.target.children[0].value for e in entries if len(e.target.children) == 1 and not e.parameters
        }
        names.defined = {Spelling(entry.target).name for entry in entries}
        names.integers = {term.name for term in self._declared(trees["integers"])}
        find_sequences(entries, names, names.integers | _summed(trees))
        vectors, reals = self._declared(trees["vectors"]), self._declared(trees["reals"])
        names.vectors, names.reals = {term.name for term in vectors}, {term.name for term in reals}
        parameters: dict[str, Term] = {}
        if self.function is not None:
            model = self._declared(trees["name"])[0].name if trees.get("name") else "f"
            for key in (key for key in MODULI if trees.get(key)):
                parameters[key] = Conditions(trees[key][0][0], names).expression(trees[key][0][1])
            if trees.get("minimizer"):
                formula, tree = trees["minimizer"][0]
                names.minimizer = parameters["minimizer"] = Conditions(formula, names).expression(tree)
                names.vectors |= {names.minimizer.name} - {""}
            names.model = model
        where = Where(entries, names)
        given = [self._hypothesis(formula, tree) for formula, tree in trees["given"]]
        shows = op("and", *(Conditions(formula, names).conclusion(tree) for formula, tree in trees["shows"]))
        shows = shows.args[0] if len(shows.args) == 1 else shows
        if not conjuncts(shows):
            raise trees["shows"][0][0].error(0, "this claims nothing")
        where.settle_starts([shows, *given, *vectors, *reals])
        return self._typed(where, [term for term in given if term is not TRUE], shows, parameters)

    def _hypothesis(self, formula: Formula, tree: Node) -> Term:
        term = Conditions(formula, self.names).condition(tree)
        for part in conjuncts(term):
            if not part.free and {E, PI} & set(part.args):
                raise formula.error(0, "e and \\pi are constants: to use one as a variable, list it under reals")
        return term

    def _typed(self, where: Where, given: list[Term], shows: Term, parameters: dict[str, Term]) -> Statement:
        names = self.names
        dimension = names.dimension or sym("dim")
        sorts = Sorts(names, where.bodies(), dimension)
        bodies = [body for bodies in where.bodies().values() for body in bodies]
        sorts.infer([shows, *given, *bodies], where.starts, guess="vectors" not in self.table)

        def typed(term: Term, vector: bool = False) -> Term:
            return where.resolved(sorts.like(term, vector, term))

        statement = Statement(
            {},
            tuple(map(typed, given)),
            typed(shows),
            {name: typed(body, name in sorts.vectors) for name, body in where.definitions.items()},
            {
                name: replace(
                    sequence,
                    step=typed(sequence.step, name in sorts.vectors),
                    initial={k: typed(start, name in sorts.vectors) for k, start in sequence.initial.items()},
                )
                for name, sequence in where.sequences.items()
            },
        )
        variables = statement.variables
        if self.function is not None:
            constants = {key: typed(term, key == "minimizer") for key, term in parameters.items()}
            flags = tuple(flag for flag in _FLAGS if self.function.get(flag))
            variables[names.model] = Variable("function", (dimension,), constants, flags)
        for name in sorted(frozenset().union(*(term.free for term in statement.terms())) | dimension.free):
            if name not in (*variables, *statement.definitions, *statement.sequences):
                kind = "dimension" if name == dimension.name else "integer" if name in names.integers else "real"
                variables[name] = Variable("array", (dimension,)) if name in sorts.vectors else Variable(kind)
        try:
            check_unfolding(statement)
            statement = statement.pruned()
            check_size(statement)
            statement = validated(with_conventions(statement, names.reals, where.first_index))
        except ClaimError as error:
            raise self.formulas["where" if self.formulas["where"] else "shows"][0].error(0, str(error)) from None
        refuse_doubtful_letters(statement, names)
        return statement


def _summed(trees: dict[str, list[tuple[Formula, Node]]]) -> set[str]:
    """The letters in the limits of sums and products."""
    factors = (factor for pairs in trees.values() for _, tree in pairs for factor in tree.nodes("factor"))
    series = filter(is_series, factors)
    return {token.value for factor in series for token in factor.tokens() if token.type == "NAME"}
