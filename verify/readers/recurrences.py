"""The entries of `where`: definitions, functions, recurrences and their starting values."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ..logic.indices import constant, lowest_uses
from ..logic.statement import Recurrence, Statement
from ..logic.terms import ZERO, Term, call, conjuncts, num, op, upward
from ..notation.latex import latex_name
from .conditions import Conditions
from .drafts import indexed, named
from .formula import FLOWS
from .grammar import Node
from .names import Names, Spelling, as_sum, is_call_bracket
from .source import Formula
from .starts import Starts, Unreachable, first_need, stays_within
from .vocabulary import COUNTERS


@dataclass
class Equation:
    """`target = value`, where the target is a name, perhaps with an index or with parameters."""

    formula: Formula
    target: Node
    parameters: Node | None
    value: Node
    read: Callable[[Conditions], Term] | None = None  # for a choice, which is no plain expression
    counts: bool = False  # whether it is a sequence whatever else the claim says

    def right_side(self, reader: Conditions) -> Term:
        return reader.expression(self.value) if self.read is None else self.read(reader)

    def index(self, script: str) -> tuple[str, int] | None:
        """(k, 1) for x_{k+1}, and ("", 0) for x_0."""
        group = Spelling(self.target, script).index
        tokens = [t for t in group.tokens() if t.type in ("NAME", "NUMBER", "SIGN", "FUNC", "COMMA")] if group else []
        letter = tokens.pop(0).value if tokens and tokens[0].type == "NAME" else ""
        offset = "".join(token.value for token in tokens)
        if len(letter) > 1 or not (letter or offset) or (letter and offset[:1].isdigit()):
            return None
        return (letter, int(offset or 0)) if re.fullmatch(r"([+-]?[0-9]{1,4})?", offset) else None


def equations_of(formula: Formula, tree: Node) -> list[Equation]:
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
                raise formula.error(target.position, "the left side must be one name, such as c, x_{k+1} or g(x)")
            found.append(Equation(formula, first, rest[0].children[0] if rest else None, value))
    return found


def subscripts_that_may_count(entries: Iterable[Equation]) -> set[str]:
    """The k of γ_k = 2/(k + 2), which is a number like any other unless something makes it an integer."""
    indexed = ((entry, index[0]) for entry in entries if entry.parameters is None and (index := entry.index("SUB")))
    return {letter for entry, letter in indexed if any(t.value == letter for t in entry.value.tokens())} & COUNTERS


def find_sequences(entries: list[Equation], names: Names, counted: set[str]) -> None:
    """`c_p = …` names one number, unless p is an integer, or counts the steps of another sequence."""
    indexed = [
        (e, script, index) for e in entries for script in ("SUP", "SUB") if (index := e.index(script)) and index[0]
    ]
    for entry, script, (letter, offset) in indexed:
        spelt = Spelling(entry.target, script)
        varies = any(token.value == letter for token in entry.value.tokens())
        # Were a_n one number, a_{n+1} would silently be an unrelated variable.
        reused = varies and script == "SUB" and len(names.indices.get(spelt.sequence, ())) > 1
        if reused and not offset and letter not in COUNTERS | counted and entry.parameters is None:
            advice = f"define {spelt.stem}({letter}), or list {letter} under integers"
            raise entry.formula.error(entry.target.position, f"this is used with other subscripts too: {advice}")
        recurs = varies and script == "SUP" and any(token.value == spelt.stem for token in entry.value.tokens())
        if offset or reused or recurs or entry.counts:
            counted.add(letter)
    for entry, script, (letter, _) in indexed:
        if letter in counted and entry.parameters is None:
            names.sequences[Spelling(entry.target, script).sequence] = script


class Where:
    def __init__(self, entries: list[Equation], names: Names) -> None:
        self.names = names
        self.definitions: dict[str, Term] = {}
        self.sequences: dict[str, Recurrence] = {}
        self.starts: dict[str, str] = {}  # a free starting value, and its sequence
        self.fixed_terms: list[Term] = []  # of sequences with no recurrence, as hypotheses
        self._initial: dict[str, dict[int, Term]] = {name: {} for name in names.sequences}
        self.written_out: set[Formula] = set()
        self._entries: dict[str, Equation] = {}
        for entry in sorted(self._without_flows(entries), key=lambda entry: entry.parameters is None):
            self._read(entry)

    def _without_flows(self, entries: list[Equation]) -> list[Equation]:
        """ẋ(t) = −∇f(x(t)) makes x the gradient flow from x(0), which is x_0 unless it is given."""
        names, left = self.names, list(entries)
        functions = [name for name, model in names.models.items() if model.kind == "function"]
        for entry in entries:
            rate = re.fullmatch(r"(.+?)(dot|prime)", Spelling(entry.target).name)
            descends = functions and entry.parameters and any(token.value == "nabla" for token in entry.value.tokens())
            if rate is not None and rate[2] == "dot" and not descends and "\\dot" in entry.formula.text:
                raise entry.formula.error(entry.target.position, FLOWS)
            if rate is None or not descends:
                continue
            reader, start = Conditions(entry.formula, names), named(f"{rate[1]}_0")
            for other in (each for each in entries if Spelling(each.target).name == rate[1] and each.parameters):
                if Conditions(other.formula, names).arguments(other.parameters or other.target) == [ZERO]:
                    start = Conditions(other.formula, names).expression(other.value)
                    left.remove(other)
            time, *more = reader.arguments(entry.parameters or entry.target)
            flow = call(named(functions[0]), "flow", start, time)
            names.functions[rate[1]] = [time.name], flow
            if more or reader.expression(entry.value) is not -call(flow.args[0], "grad", flow):
                raise reader.error(entry.value, FLOWS)
        return left

    def _read(self, entry: Equation) -> None:
        names, formula = self.names, entry.formula
        script = names.sequences.get(Spelling(entry.target).sequence, "SUB")
        spelt, index = Spelling(entry.target, script), entry.index(script)
        name, reader = spelt.name, Conditions(formula, names)
        if spelt.rest or (name in names.models and (names.models[name].kind != "family" or not entry.parameters)):
            raise reader.error(entry.target, "the left side must be a new name, with no exponent")

        def enter(table: dict, key: str | int, value: object) -> None:
            if key in table:
                raise reader.error(entry.target, f"{name} is defined twice")
            table[key] = value

        if entry.parameters is not None:
            parameters = reader.arguments(entry.parameters)
            if any(parameter.op != "sym" for parameter in parameters):
                raise reader.error(entry.parameters, "a function's parameters must be names")
            enter(names.functions, name, ([p.name for p in parameters], reader.expression(entry.value)))
        elif spelt.index is not None and {spelt.sequence, name} & (names.free_sequences | names.coordinates):
            self.fixed_terms.append(op("eq", reader.expression(as_sum(entry.target)), entry.right_side(reader)))
        elif spelt.index is None or spelt.sequence not in names.sequences:
            enter(self.definitions, names.letter(name), entry.right_side(reader))
        elif index is None:
            raise reader.error(entry.target, "a sequence is defined at k, k+1 or a number")
        elif index[0]:
            step = entry.right_side(Conditions(formula, names, (index[0],)))
            enter(self.sequences, spelt.sequence, Recurrence(*index, step))
            self._entries[spelt.sequence] = entry
        else:
            enter(self._initial[spelt.sequence], index[1], entry.right_side(reader))

    def write_out(self, letters: set[str]) -> Callable[[Term], Term]:
        """Drops those of these sequences that a formula in the index gives. What it returns puts that formula in."""
        explicit = {
            name: sequence
            for name, sequence in self.sequences.items()
            if name in letters and not self._initial[name] and not sequence.step.free & self.sequences.keys() - letters
        }
        for name in (
            name for name in explicit if name in Statement({}, (), ZERO, {}, explicit).depends(explicit[name].step)
        ):
            raise self._entries[name].formula.error(0, "a recurrence cannot be random: write its terms as a sum")

        def written_out(term: Term) -> Term:
            return term.rewrite(
                lambda t: written_out(explicit[t.name].step_at(t.args[0])) if t.op == "at" and t.name in explicit else t
            )

        for name in explicit:
            self.written_out.add(self._entries.pop(name).formula)
            del self.sequences[name], self._initial[name], self.names.sequences[name]
        self.definitions = {name: written_out(body) for name, body in self.definitions.items()}
        return written_out

    def bodies(self) -> dict[str, list[Term]]:
        found = {name: [body] for name, body in self.definitions.items()}
        return found | {name: [s.step, *self._initial[name].values()] for name, s in self.sequences.items()}

    def settle_starts(self, terms: list[Term], unnamed: int) -> None:
        """A term that the recurrences cannot compute is a free variable, if the claim names it.

        If it names none, the first has the index `unnamed`.
        """
        starts = self._starts(terms, unnamed)
        try:
            free = starts.free()
        except Unreachable as gap:
            entry, shown = self._entries[gap.name], latex_name(gap.name, str(gap.position))
            problem = f"the recurrence cannot start: give {shown} under where"
            if gap.circular:
                problem = f"{shown} depends on itself: write a proximal step as \\operatorname{{prox}}_{{t f}}(x_k)"
            raise entry.formula.error(entry.target.position, problem) from None
        for name, position in free:
            if starts.is_cut_off((name, position)):
                entry, shown = self._entries[name], latex_name(name, str(position))
                problem = f"the recurrence starts after {shown}: give {shown} under where too, or start from it"
                raise entry.formula.error(entry.target.position, problem)
            start = f"{name}_{position}"
            self._initial[name][position], self.starts[start] = named(start), name
        for name, sequence in self.sequences.items():
            self.sequences[name] = replace(sequence, initial=dict(sorted(self._initial[name].items())))

    def earlier_starts(self, terms: list[Term], lows: dict[str, int], unnamed: int) -> Iterator[tuple[Term, Term]]:
        """As x_0 and γ_0, if the first term that is named is x_1, and γ_0 could serve only the step to it."""
        spoken = [pair for term in (*terms, *self.definitions.values()) for pair in lowest_uses(term, lows)]
        least = {name: min(initial) for name, initial in self._initial.items() if initial}
        for use, low in spoken:
            least[use.name] = min(least.get(use.name, low), low)
        with contextlib.suppress(Unreachable):
            for name, position in self._starts(terms, unnamed).free():
                step = self.sequences[name]
                uses = lowest_uses(step.step, {step.index: position - step.offset})
                latest = dict(sorted(((use.name, low) for use, low in uses), key=lambda pair: -pair[1]))
                for other, low in latest.items() if name in latest else ():
                    if other != name and least.get(other, low + 1) <= low and position > 0:
                        yield indexed(name, num(position - 1)), indexed(other, num(low))

    def _starts(self, terms: list[Term], unnamed: int) -> Starts:
        return Starts(self.sequences, self._initial, self._with_bodies(terms), unnamed)

    def _with_bodies(self, terms: list[Term]) -> list[Term]:
        return [*terms, *(body for bodies in self.bodies().values() for body in bodies)]

    def names_a_term(self, terms: list[Term]) -> bool:
        everything = (part for term in self._with_bodies(terms) for part in term.walk())
        fixed = (
            part.op == "at" and part.name in self.sequences and constant(part.args[0]) is not None
            for part in everything
        )
        return any(self._initial.values()) or any(fixed)

    def first_index(self, name: str) -> int:
        own = [*self._initial[name]] or [p for initial in self._initial.values() for p in initial]
        free = [p for p in own if f"{name}_{p}" in self.starts]
        return min(free) if free else max(0, min(own, default=1))

    def check_range(self, formula: Formula, condition: Term, is_universal: bool, terms: list[Term]) -> None:
        """A recurrence holds from its start on, so a range that is stated with one must have all that `terms` use."""
        for name in (name for name, entry in self._entries.items() if entry.formula is formula):
            recurrence = self.sequences[name]
            index, stated = named(recurrence.index), [upward(part) for part in conjuncts(condition)]
            firsts = [
                constant(low + int(part.op == "lt")) for part in stated for low, high in [part.args] if high is index
            ]
            step = max(recurrence.initial, default=None)
            needed = first_need(name, self.sequences) - recurrence.offset
            starts = [n for n in (0, 1) if n <= needed] if step is None else [step + 1 - recurrence.offset]
            from_start = all(first in starts for first in firsts)
            if is_universal and from_start and all(part.op in ("le", "lt") and index in part.args for part in stated):
                for part in (part for part in stated if part.args[0] is index):
                    last = part.args[1] - int(part.op == "lt") + recurrence.offset
                    if not stays_within(name, last, terms, self.sequences):
                        raise formula.error(0, "the claim may use a later term: bound its index, or drop this end")
                return
            if self._entries[name].read is not None:
                raise formula.error(0, "say this of every step that the method takes, from its first")
        raise formula.error(0, "under where, a recurrence holds from its first step on: put this one under given")
