"""Finite laws in words, as in "X is 1 with probability 1/4, and otherwise 0"."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..logic.chance import group_of
from ..logic.statement import Statement
from .latex import latex_name
from .text import plain

Atoms = list[tuple[str, Any]]  # each value as it is printed, with its chance


def laws_in_words(statement: Statement, laws: Mapping[str, list[Atoms]]) -> list[str]:
    """The terms of a sample take its laws in turn. The variables that are not independent share one draw."""
    shared = [name for name in laws if not group_of(statement.variables[name])]
    lines = []
    if shared:
        columns = [pair for name in shared for pair in zip(_labels(statement, name, laws), laws[name], strict=True)]
        rows = zip(*(atoms for _, atoms in columns), strict=True)
        joint = [(_listed([value for value, _ in row]), row[0][1]) for row in rows]
        lines.append(f"{_listed([label for label, _ in columns])} is {_in_words(joint)}")
        for name in (name for name in shared if statement.variables[name].kind == "sample"):
            stem, period = plain(latex_name(name)), len(laws[name])
            lines[-1] += f"; {stem}_(i+{period}) = {stem}_i" if period > 1 else f"; all the {stem}_i are equal"
    for name in (name for name in laws if name not in shared):
        is_sample, each = statement.variables[name].kind == "sample", laws[name]
        parts = [f"{a} is {_in_words(b)}" for a, b in zip(_labels(statement, name, laws), each, strict=True)]
        if is_sample:
            parts = [f"each {parts[0]}"] if len(each) == 1 else [*parts, "and so on in turn"]
        lines.append("; ".join(parts) + ", independently" * (is_sample or bool(lines)))
    return lines


def _labels(statement: Statement, name: str, laws: Mapping[str, list[Atoms]]) -> list[str]:
    stem, count = plain(latex_name(name)), len(laws[name])
    if statement.variables[name].kind != "sample":
        return [stem]
    return [f"{stem}_{index}" for index in (["i"] if count == 1 else map(str, range(1, count + 1)))]


def _listed(entries: list[str]) -> str:
    return entries[0] if len(entries) == 1 else f"({', '.join(entries)})"


def _in_words(atoms: Atoms) -> str:
    chances: dict[str, Any] = {}
    for value, chance in atoms:
        if chance:
            chances[value] = chances.get(value, 0) + chance
    *rarer, likeliest = sorted(chances, key=chances.__getitem__)
    if not rarer:
        return f"always {likeliest}"
    if chances[rarer[0]] == chances[likeliest]:
        return f"{', '.join(rarer)} or {likeliest}, each with probability {chances[likeliest]}"
    return "".join(f"{value} with probability {chances[value]}, " for value in rarer) + f"and otherwise {likeliest}"
