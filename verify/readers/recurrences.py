"""The entries of `where`: definitions, functions, recurrences and their starting values."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..language.statement import Recurrence
from ..language.terms import Term, num, rational, sym
from .conditions import Conditions
from .grammar import Node
from .names import Names, Spelling, is_call_bracket
from .source import Formula


@dataclass
class Entry:
    """`target = value`, where the target is a name, perhaps with an index or with parameters."""

    formula: Formula
    target: Node
    parameters: Node | None
    value: Node

    def index(self, script: str) -> tuple[str, int] | None:
        """(k, 1) for x_{k+1}, and ("", 0) for x_0."""
        group = Spelling(self.target, script).index
        tokens = (
            [t for t in group.tokens() if t.type in ("NAME", "NUMBER", "SIGN", "FUNC", "COMMA")]
            if group
            else []
        )
        letter = tokens.pop(0).value if tokens and tokens[0].type == "NAME" else ""
        offset = "".join(token.value for token in tokens)
        if len(letter) > 1 or not (letter or offset) or (letter and offset[:1].isdigit()):
            return None
        return (
            (letter, int(offset or 0))
            if offset.lstrip("+-").isdigit() and len(offset) < 6 or not offset
            else None
        )


def entries_of(formula: Formula, tree: Node) -> list[Entry]:
    found = []
    for clause in tree.children[::2]:
        chain = clause.only("chain")
        if chain is None or {relation.value for relation in chain.children[1::2]} != {"eq"}:
            raise formula.error(
                clause.position, "an entry of where is written name = formula; put conditions under given"
            )
        *targets, value = chain.children[::2]
        for target in targets:
            term = target.only("term")
            first, *rest = term.children if term else [target]
            named = first.type == "factor" and first.children[0].type == "NAME"
            if not named or (rest and not (len(rest) == 1 and is_call_bracket(rest[0]))):
                raise formula.error(
                    target.position, "the left side must be one name, such as c, x_{k+1} or g(x)"
                )
            found.append(Entry(formula, first, rest[0].children[0] if rest else None, value))
    return found


def find_sequences(entries: list[Entry], names: Names, counted: set[str]) -> None:
    """`c_p = …` names one number, unless p is an integer, or counts the steps of another sequence."""
    indexed = [
        (e, script, index)
        for e in entries
        for script in ("SUP", "SUB")
        if (index := e.index(script)) and index[0]
    ]
    for entry, _, (letter, offset) in indexed:
        stem = entry.target.children[0].value
        if offset or any(token.value == stem for token in entry.value.tokens()):
            counted.add(letter)
    for entry, script, (letter, _) in indexed:
        if letter in counted and entry.parameters is None:
            names.sequences[Spelling(entry.target, script).sequence] = script


class Where:
    def __init__(self, entries: list[Entry], names: Names) -> None:
        self.names = names
        self.definitions: dict[str, Term] = {}
        self.sequences: dict[str, Recurrence] = {}
        self.starts: dict[str, str] = {}  # a free starting value, and its sequence
        self._initial: dict[str, dict[int, Term]] = {name: {} for name in names.sequences}
        self._entries: dict[str, Entry] = {}
        for entry in sorted(entries, key=lambda entry: entry.parameters is None):
            self._read(entry)

    def _read(self, entry: Entry) -> None:
        names, formula = self.names, entry.formula
        script = names.sequences.get(Spelling(entry.target).sequence, "SUB")
        spelt, index = Spelling(entry.target, script), entry.index(script)
        name, reader = spelt.name, Conditions(formula, names)
        table: dict = self.definitions
        key: str | int = name
        if spelt.rest or name == names.model:
            raise reader.error(entry.target, "the left side must be a new name, with no exponent")
        if entry.parameters is not None:
            parameters = reader.arguments(entry.parameters)
            if any(parameter.op != "sym" for parameter in parameters):
                raise reader.error(entry.parameters, "a function's parameters must be names")
            table, value = names.functions, ([p.name for p in parameters], reader.expression(entry.value))
        elif spelt.sequence not in names.sequences:
            value = reader.expression(entry.value)  # type: ignore[assignment]
        elif index is None:
            raise reader.error(entry.target, "a sequence is defined at k, k+1 or a number")
        elif index[0]:
            step = Conditions(formula, names, (index[0],)).expression(entry.value)
            table, key, value = self.sequences, spelt.sequence, Recurrence(*index, step)  # type: ignore[assignment]
            self._entries[spelt.sequence] = entry
        else:
            table, key, value = self._initial[spelt.sequence], index[1], reader.expression(entry.value)  # type: ignore[assignment]
        if key in table:
            raise reader.error(entry.target, f"{name} is defined twice")
        table[key] = value

    def bodies(self) -> dict[str, list[Term]]:
        found = {name: [body] for name, body in self.definitions.items()}
        return found | {name: [s.step, *self._initial[name].values()] for name, s in self.sequences.items()}

    def settle_starts(self, terms: list[Term]) -> None:
        """A term that the recurrences cannot compute is a free variable, if the claim names it."""
        named: dict[str, set[int]] = {name: set(self._initial[name]) for name in self.sequences}
        for term in (
            part for top in (*terms, *(b for bs in self.bodies().values() for b in bs)) for part in top.walk()
        ):
            if term.op == "at" and (position := rational(term.args[0])) is not None:
                named[term.name].add(int(position))
        first = min((position for positions in named.values() for position in positions), default=0)
        if not any(named.values()):
            stepping = [
                name for name, s in self.sequences.items() if any(n == name for n, _ in self._needs(name, 9))
            ]
            named |= {name: {0} for name in stepping[:1]}
        last = first + 8
        known = {(name, position) for name in named for position in self._initial[name]}

        def computable(name: str, position: int, depth: int = 0) -> bool:
            if (name, position) not in known and first <= position and depth < 50:
                if all(computable(*need, depth + 1) for need in self._needs(name, position)):
                    known.add((name, position))
            return (name, position) in known

        for position, name in sorted((p, name) for name in named for p in named[name] if p <= last):
            if not computable(name, position):
                start = f"{name}_{position}"
                self._initial[name][position], self.starts[start] = sym(start), name
                known.add((name, position))
        for name, sequence in self.sequences.items():
            if not computable(name, last):
                entry, missing = self._entries[name], (name, last)
                for _ in range(60):
                    earlier = [need for need in self._needs(*missing) if need not in known]
                    missing = next(
                        (
                            need
                            for need in earlier
                            if need[1] >= first - (not named[need[0]] & {need[1] + 1} == set())
                        ),
                        missing,
                    )
                raise entry.formula.error(
                    entry.target.position,
                    f"the recurrence cannot start: give {missing[0]}_{{{missing[1]}}} under where",
                )
            self.sequences[name] = replace(sequence, initial=dict(sorted(self._initial[name].items())))

    def _needs(self, name: str, position: int) -> list[tuple[str, int]]:
        sequence = self.sequences[name]
        step = sequence.step.substitute({sequence.index: num(position - sequence.offset)})
        places = [(term.name, _constant(term.args[0])) for term in step.walk() if term.op == "at"]
        return [(other, place) for other, place in places if place is not None]

    def first_index(self, name: str) -> int:
        own = self._initial[name] or {p: None for initial in self._initial.values() for p in initial}
        free = [p for p in own if f"{name}_{p}" in self.starts]
        return min(free) if free else max(0, min(own, default=1))

    def resolved(self, term: Term) -> Term:
        """`x_0` is the variable itself, where that is a free starting value."""

        def rule(part: Term) -> Term:
            start = f"{part.name}_{rational(part.args[0])}" if part.op == "at" else ""
            if start in self.starts and part in self.names.places:
                self.names.places.setdefault(sym(start), self.names.places[part])
            return sym(start) if start in self.starts else part

        return term.rewrite(rule)


def _constant(term: Term) -> int | None:
    if term.op == "add":
        parts = [_constant(arg) for arg in term.args]
        return None if None in parts else sum(part or 0 for part in parts)
    value = rational(term)
    return None if value is None else int(value)
