"""The outline of a LaTeX claim: a list of formulas, and of tables that name a step."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ..logic.classes import Variable
from ..logic.statement import Statement
from ..logic.task import Outline, Step
from ..logic.terms import TRUE, ZERO, Term, all_of, at, conjuncts, from_tree, num, sym, to_tree
from ..logic.types import OPEN, ClaimError
from ..notation.latex import latex_name
from .claim import Claim
from .outline import cite
from .outline_lowering import outline_from
from .table import Locate, check_keys, formulas_of

_MOST_STEPS = 100
# The keys of each step, beside its own name, `given` and `using`.
_KEYS: dict[str, tuple[str, ...]] = {
    "have": (),
    "termwise": (),
    "unfold": (),
    "times": (),
    "either": ("if",),
    "induction": ("index", "low"),
    "summed": ("index", "low", "high"),
    "compare": ("time", "low"),
    "cite": ("at", "part"),
    "hypothesis": ("at",),
    "axiom": ("of", "at"),
    "at": (),
}


def _draft(term: Term) -> Term:
    return from_tree(to_tree(term))


class OutlineReader:
    """A formula is read as one more conclusion of the claim, so that each letter means what it does there."""

    def __init__(
        self,
        statement: Statement,
        with_conclusion: Callable[[str, list[str]], Statement],
        locate: Locate,
        earlier: Mapping[str, Claim],
    ) -> None:
        self.statement, self.with_conclusion, self.locate, self.earlier = statement, with_conclusion, locate, earlier
        self.variables, self.definitions = dict(statement.variables), dict(statement.definitions)
        self.indices: list[str] = []

    def read(self, entries: Any) -> Outline:
        if not isinstance(entries, list) or not 0 < len(entries) <= _MOST_STEPS:
            raise self.locate("proof").error(0, f"proof is a list of up to {_MOST_STEPS} steps")
        tables = [entry if isinstance(entry, dict) else {"have": entry} for entry in entries]
        self.indices = list(dict.fromkeys(self._text(table, "index") for table in tables if "index" in table))
        steps: list[Step] = []
        waiting: list[Step] = []  # those that no step has used yet
        for table in tables:
            numbers = table.get("using", [steps.index(step) + 1 for step in waiting] * _uses_others(table))
            if not isinstance(numbers, list) or not all(type(n) is int and 0 < n <= len(steps) for n in numbers):
                raise self.locate("using").error(0, "using lists the numbers of earlier steps, counted from 1")
            using = tuple(steps[number - 1] for number in numbers)
            given = tuple(
                self._relation(each.text) for each in formulas_of("given", table.get("given", []), self.locate)
            )
            steps.append(replace(self._step(table, using), using=using, given=given, origin=f"entry {len(steps) + 1}"))
            waiting = [step for step in waiting if step not in using] + steps[-1:]
        return outline_from(waiting, _as_it_is, self._names, self.statement)

    def _names(self) -> Statement:
        names = Statement(self.variables, (), TRUE, self.definitions, self.statement.sequences).map(_draft)
        variables = {name: replace(v, shape=tuple(map(_draft, v.shape))) for name, v in names.variables.items()}
        return replace(names, variables=variables)

    def _step(self, table: dict[str, Any], using: tuple[Step, ...]) -> Step:
        rule = next((rule for rule in _KEYS if rule in table), None)
        if rule is None:
            raise self.locate("proof").error(0, f"a step is a formula, or has one of the keys {', '.join(_KEYS)}")
        check_keys(table, (rule, *_KEYS[rule], "given", "using"), self.locate)
        if rule in ("at", "times") and not using:
            raise self.locate(rule).error(0, f"{rule} needs an earlier step")
        match rule:
            case "unfold":
                return Step(rule, values={"term": self._as_a_term(self._value(self._text(table, rule)))})
            case "times":
                return Step(rule, values={"weight": self._value(self._text(table, rule))})
            case "at":
                return Step(rule, values=self._named(table))
            case "cite":
                name, part = self._text(table, rule), str(table.get("part", ""))
                return replace(cite(self.earlier.get(name, name), part=part), values=self._named(table))
            case "axiom":
                member = {"member": self._value(self._text(table, "of"))}
                return Step(rule, name=self._text(table, rule), values=member | self._points(table))
            case "hypothesis":
                endless, number = self.statement.endless, table[rule]
                if type(number) is not int or not 0 < number <= len(endless):
                    problem = f"count among the {len(endless)} hypotheses about every index or point, from 1"
                    raise self.locate(rule).error(0, problem)
                return Step(rule, _draft(endless[number - 1]), values=self._points(table))
        values = {key: self._local(table, key) for key in _KEYS[rule] if key in ("index", "time")}
        values |= {"condition": self._relation(self._text(table, "if"))} if rule == "either" else {}
        return Step(rule, self._relation(self._text(table, rule)), values=values)

    def _as_a_term(self, value: Term) -> Term:
        """Where a claim gives a recurrence no start, x_0 is a variable of its own, which the recurrence starts from."""
        for name, recurrence in self.statement.sequences.items():
            for position, start in recurrence.initial.items():
                if value.op == "sym" and _draft(start) is value and value.name.startswith(f"{name}_"):
                    return at(name, num(position), OPEN)
        return value

    def _text(self, table: dict[str, Any], key: str) -> str:
        value = table.get(key)
        if not isinstance(value, str | int):
            raise self.locate(key if key in table else "proof").error(0, f"this step needs {key}, as one formula")
        return formulas_of(key, str(value), self.locate)[0].text

    def _named(self, table: dict[str, Any]) -> dict[str, Term]:
        values = table.get("at", {})
        if not isinstance(values, dict):
            raise self.locate("at").error(0, "at is a table of names, such as { k = 'n' }")
        return {name: self._value(self._text(values, name)) for name in values}

    def _points(self, table: dict[str, Any]) -> dict[str, Term]:
        listed = table.get("at", [])
        texts = [str(each) if type(each) is int else each for each in listed] if isinstance(listed, list) else listed
        points = formulas_of("at", texts, self.locate)
        return {str(position): self._value(point.text) for position, point in enumerate(points)}

    def _local(self, table: dict[str, Any], key: str) -> Term:
        symbol = self._value(self._text(table, key))
        if symbol.op != "sym" or (symbol.name in self.statement.names and key == "index"):
            raise self.locate(key).error(0, f"{key} must be a letter that the claim does not have")
        if symbol.name not in self.statement.names:
            ends = {end: self._value(self._text(table, end)) for end in table if end in ("low", "high")}
            self.variables[symbol.name] = Variable("integer" if key == "index" else "real", parameters=ends)
        return symbol

    def _relation(self, text: str) -> Term:
        wider = self.with_conclusion(text, self.indices)
        self.variables, self.definitions = wider.variables | self.variables, self.definitions | wider.definitions
        return _draft(all_of(*conjuncts(wider.shows)[len(conjuncts(self.statement.shows)) :]))

    def _value(self, text: str) -> Term:
        """A name of the claim, or a formula for a number or a vector."""
        for name in (name for name in self.statement.names if text.strip("$ ") in (name, latex_name(name))):
            return at(name, ZERO, OPEN) if name in self.statement.sequences else sym(name, OPEN)
        # Numbers and vectors alike can stand in an equation, and a fraction keeps its top in one piece.
        relation = self._relation(rf"{text.strip('$')} = \frac{{{text.strip('$')}}}{{2}}")
        if not (halves := [part for part in relation.walk() if part.op == "div"]):
            raise self.locate(text).error(0, "a number or a vector belongs here")
        return max(halves, key=lambda half: half.size).args[0]


def _uses_others(table: dict[str, Any]) -> bool:
    """A fact that is brought in stands beside the earlier steps."""
    return table.keys().isdisjoint(("cite", "hypothesis", "axiom", "unfold"))


def _as_it_is(value: Term | ClaimError) -> Term:
    if isinstance(value, ClaimError):
        raise value
    return value
