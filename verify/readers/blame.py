"""Which formula is at fault, when two use one name in ways that do not fit.

The reader meets a conflict at the use that it comes to last. So the claim is read again without each entry in turn:
one that is at fault takes the conflict with it. Only the message changes, since the claim is refused either way.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from ..logic.types import ClaimError
from ..notation.latex import latex_name
from ..notation.text import plain_name
from .assembly import Assembly, Choices, Written
from .entries import Entry, Relation
from .names import Spelling, starts_with_letter
from .source import Conflict, Formula

_MOST_ENTRIES = 40  # each costs one more reading
_LONGEST_QUOTE = 60
_UNDECLARED = "list vectors under vectors|give the size of"  # all that is wrong with a name that lost its definition
_SORT = r"a (?:number|vector|matrix)"


class Blame:
    def __init__(self, written: Written, conflict: Conflict, read: Callable[[Written], object]) -> None:
        self.written, self.conflict, self.read = written, conflict, read
        self.entries = written.every_entry
        self._tree = Assembly(written, Choices()).tree

    def error(self) -> ClaimError:
        """A declaration outranks a use, and several uses outrank one. Of two equals, each is named."""
        conflict = self.conflict
        met = next((entry for entry in self.entries if conflict.formula in entry.formulas()), None)
        if met is None or len(self.entries) > _MOST_ENTRIES:
            return conflict
        rest = [entry for entry in self.entries if entry is not met]
        others = [entry for entry in rest if self._error_without(entry, met) is None]
        uses = [entry for entry in others if not _declares(entry)]
        remaining = self._error_without(met, met)
        if isinstance(remaining, Conflict) and not others:
            # Some entries cannot be left out, as a recurrence cannot.
            uses = list(filter(self._is_opposed, rest))
        if uses and (isinstance(remaining, Conflict) or _declares(met)):
            return self._moved(max(reversed(uses), key=lambda use: (self._is_opposed(use), bool(self._mentions(use)))))
        rivals = [entry for entry in others if self._mentions(entry) and (_declares(met) or not _declares(entry))]
        if not (rivals := rivals or (uses if remaining else [])):
            return conflict
        problem = f"{conflict.problem}; or else the fault is in {_quoted(next(rivals[0].formulas()))}"
        return conflict.formula.error(conflict.position, problem)

    def _moved(self, culprit: Entry) -> ClaimError:
        conflict, opposite = self.conflict, self._opposite(culprit)
        places = [*self._mentions(culprit), (next(culprit.formulas()), 0)]
        if opposite is not None:  # which is at the start of the term that holds the name
            places = [place for place in places if place[0] is opposite.formula and place[1] >= opposite.position]
            places.append((opposite.formula, opposite.position))
        (formula, position), other = places[0], _quoted(conflict.formula)
        found = re.match(rf"({_SORT}) stands where ({_SORT})|.* is ({_SORT}), but ({_SORT})", conflict.problem)
        if found is None or not conflict.name:
            return formula.error(position, f"this conflicts with {other}: {conflict.problem.replace(' here', '')}")
        here, there = filter(None, found.groups())
        name = plain_name(conflict.name)
        return formula.error(position, f"this makes {here} of {name}, which is {there} in {other}")

    def _error_without(self, left_out: Entry, met: Entry) -> ClaimError | None:
        entries = {key: [e for e in group if e is not left_out] for key, group in self.written.entries.items()}
        # A definition that nothing uses is never typed, so its conflict would only seem to go.
        kept_in_use = self._defined_by(met) if met is not left_out else ""
        if kept_in_use or not entries["shows"]:
            stand_in = Formula(f"{kept_in_use} = {kept_in_use}" if kept_in_use else r"0 \le 1")
            entries["shows"] = [*entries["shows"], Entry([Relation(stand_in)])]
        error = self._error_of(replace(self.written, entries=entries))
        is_undefined = isinstance(error, Conflict) and error.name not in self.conflict.names
        return None if is_undefined and self._defined_by(left_out) and re.search(_UNDECLARED, str(error)) else error

    def _defined_by(self, entry: Entry) -> str:
        """The left side of an entry of where."""
        is_a_definition = entry.relations and any(entry is other for other in self.written.entries["where"])
        return entry.relations[0].formula.text.partition("=")[0].rstrip(": ") if is_a_definition else ""

    def _error_of(self, written: Written) -> ClaimError | None:
        try:
            self.read(written)
        except ClaimError as error:
            return error
        return None

    def _opposite(self, entry: Entry) -> Conflict | None:
        """The conflict in this entry, if there is one once a name that was taken for an array is held to a number."""
        declarations = self.written.declarations
        for name in sorted(self.conflict.names):
            reals = [*declarations.get("reals", ()), Formula(latex_name(name))]
            error = self._error_of(replace(self.written, declarations=declarations | {"reals": reals}))
            if isinstance(error, Conflict) and error.formula in entry.formulas():
                return error
        return None

    def _is_opposed(self, entry: Entry) -> bool:
        return not _declares(entry) and self._opposite(entry) is not None

    def _mentions(self, entry: Entry) -> list[tuple[Formula, int]]:
        """Where the entry has a name of the conflict."""
        return [
            (formula, factor.position)
            for formula in entry.formulas()
            for factor in filter(starts_with_letter, self._tree(formula).nodes("factor"))
            if {Spelling(factor).name, Spelling(factor).sequence} & self.conflict.names
        ]


def _declares(entry: Entry) -> bool:
    """Whether it says what a name is, in words or with ∈."""
    if entry.traits or entry.randomness or entry.dimensions:
        return True
    formulas = (relation.formula for relation in entry.relations)
    return any(re.search(r"\\in\b|∈", each.text) or re.search(r"\b(is|are|be)\b", each.shown) for each in formulas)


def _quoted(formula: Formula) -> str:
    text = formula.entry
    return f"“{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '…'}”"
