"""Finite laws in words, as in "X is 1 with probability 1/4, and otherwise 0"."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..logic.chance import group_of
from ..logic.statement import Statement
from .arrays import in_latex, written
from .latex import latex_name
from .text import plain_name

Atoms = list[tuple[str, Any]]  # each value as it is printed, with its chance


def laws_in_words(statement: Statement, laws: Mapping[str, list[Atoms]], typeset: bool = False) -> list[str]:
    """If `typeset`, the values are given in LaTeX, and each formula comes between dollar signs."""
    return _Writer(statement, laws, typeset).lines()


@dataclass
class _Writer:
    statement: Statement
    laws: Mapping[str, list[Atoms]]
    typeset: bool

    def lines(self) -> list[str]:
        """The terms of a sample take its laws in turn. The variables that are not independent share one draw."""
        shared = [name for name in self.laws if not group_of(self.statement.variables[name])]
        lines = [self._jointly(shared)] if shared else []
        for name in (name for name in self.laws if name not in shared):
            parts = [f"{self._math(label)} is {self._in_words(atoms)}" for label, atoms in self._labelled(name)]
            if self._is_sample(name):
                parts = [f"each {parts[0]}"] if len(parts) == 1 else [*parts, "and so on in turn"]
            lines.append("; ".join(parts) + ", independently" * (self._is_sample(name) or bool(lines)))
        return lines

    def _jointly(self, names: list[str]) -> str:
        columns = [pair for name in names for pair in self._labelled(name)]
        rows = zip(*(atoms for _, atoms in columns), strict=True)
        joint = [(self._listed([value for value, _ in row]), row[0][1]) for row in rows]
        line = f"{self._math(self._listed([label for label, _ in columns]))} is {self._in_words(joint)}"
        for name in filter(self._is_sample, names):
            period, each = len(self.laws[name]), self._name(name, "i")
            repeats = self._math(f"{self._name(name, f'i+{period}')} = {each}")
            line += f"; {repeats}" if period > 1 else f"; all the {self._math(each)} are equal"
        return line

    def _is_sample(self, name: str) -> bool:
        return self.statement.variables[name].kind == "sample"

    def _labelled(self, name: str) -> list[tuple[str, Atoms]]:
        laws = self.laws[name]
        indices = ["i" * self._is_sample(name)] if len(laws) == 1 else map(str, range(1, len(laws) + 1))
        return [(self._name(name, index), atoms) for index, atoms in zip(indices, laws, strict=True)]

    def _name(self, name: str, index: str) -> str:
        if self.typeset:
            return latex_name(name, index)
        return plain_name(name) + (f"_({index})" if "+" in index else f"_{index}" * bool(index))

    def _math(self, formula: str) -> str:
        return f"${formula}$" if self.typeset else formula

    def _listed(self, entries: list[str]) -> str:
        return entries[0] if len(entries) == 1 else (in_latex if self.typeset else written).around(", ".join(entries))

    def _in_words(self, atoms: Atoms) -> str:
        chances: dict[str, Any] = {}
        for value, chance in ((self._math(value), chance) for value, chance in atoms if chance):
            chances[value] = chances.get(value, 0) + chance

        def probability(value: str) -> str:
            return f"with probability {self._math((in_latex if self.typeset else written)(chances[value]))}"

        *rarer, likeliest = sorted(chances, key=chances.__getitem__)
        if not rarer:
            return f"always {likeliest}"
        if chances[rarer[0]] == chances[likeliest]:
            return f"{', '.join(rarer)} or {likeliest}, each {probability(likeliest)}"
        return "".join(f"{value} {probability(value)}, " for value in rarer) + f"and otherwise {likeliest}"
