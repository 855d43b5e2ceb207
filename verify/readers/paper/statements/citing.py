"""A paper as a claim file cites it: for its macros, and for the conclusion at a label."""

from __future__ import annotations

import difflib
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ....logic.statement import Statement
from ....logic.types import ClaimError
from ...source import Formula
from ..reading import expand_macros, is_paper, read_paper
from .citations import Citations
from .clauses import Said
from .conclusions import Clause
from .doubts import numbers_of
from .entries import entry_of, only_names
from .meaning import changes_meaning
from .shapes import Part, Shape
from .skeleton import Skeletons


class CitedPaper:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise ClaimError(f"there is no file {path}")
        if not is_paper(path):
            raise ClaimError("a paper is a main .tex file, or an archive of its sources")
        self.paper = read_paper(path)
        self.skeletons = Skeletons(self.paper)

    @cached_property
    def _citations(self) -> Citations:
        return Citations(self.skeletons)

    def expanded(self, text: str) -> str:
        return expand_macros(self.paper, text, is_formula="$" not in text)

    def completed(
        self, formulas: dict[str, list[Formula]], label: Formula | None, part: int | None
    ) -> dict[str, list[Formula]]:
        """A claim's formulas with the macros expanded. Without `shows`, it takes the conclusion at its label."""
        found = {key: list(map(self._expanded, group)) for key, group in formulas.items() if key != "unread"}
        if label is not None:
            parts = self._parts(label)
            for key, texts in ({} if "shows" in found else self._conclusion(parts, label, part)).items():
                found[key] = [*found.get(key, []), *(replace(label, text=text) for text in texts)]
        among = [_with_dollars(formula.text) for group in found.values() for formula in group]
        read = {key: [replace(f, text=_entry(f.text, among)) for f in group] for key, group in found.items()}
        return read | {"unread": formulas.get("unread", [])}

    def _expanded(self, formula: Formula) -> Formula:
        try:
            return replace(formula, text=self.expanded(formula.text))
        except ClaimError as error:
            raise formula.error(0, str(error)) from None

    def _parts(self, label: Formula) -> list[Part]:
        if label.text not in self.paper.labels:
            close = difflib.get_close_matches(label.text, list(self.paper.labels), 1)
            raise label.error(0, "the paper has no such label" + "".join(f": did you mean {each}?" for each in close))
        block = self._citations.block_of(label.text)
        if block is not None and block.kind == "statement" and block.label == label.text:
            return self._citations.shape(block).parts
        if equation := self._citations.equation(label.text):
            return Shape(equation, self.skeletons).parts
        raise label.error(0, "this is not the label of a statement, nor of a relation")

    def _conclusion(self, parts: list[Part], label: Formula, number: int | None) -> dict[str, list[str]]:
        """With the ranges and definitions that stand in its own display."""
        if number is not None and number > len(parts):
            raise label.error(0, f"it has no part {number}")
        parts = parts if number is None else [parts[number - 1]]
        for obstacle in (part.obstacle for part in parts or [Part("", obstacle="it is empty")] if part.obstacle):
            raise label.error(
                0, f"{obstacle}: give the conclusion under shows" + ", or choose a part" * len(parts[1:2])
            )
        if any(part.stated != parts[0].stated for part in parts):
            raise label.error(0, f"its {len(parts)} conclusions have different hypotheses: choose one, as in part = 1")
        given = [self.skeletons.spelt(said.skeleton) for said in beside_its_conclusion(parts[0], self.skeletons)]
        shows = [self.skeletons.spelt(part.shows) for part in parts]
        return {"shows": shows, "given": [text for text in given if not only_names(text)]}


def beside_its_conclusion(part: Part, skeletons: Skeletons) -> list[Said]:
    displays = {skeletons.math_at(atom.start) for atom in skeletons.formulas(part.shows)}
    formulas = ((said, skeletons.formulas(said.skeleton)) for said in part.stated)
    return [said for said, own in formulas if own and all(skeletons.math_at(a.start) in displays for a in own)]


def may_change_meaning(unread: list[str], texts: dict[str, list[str]], statement: Statement) -> bool:
    read = [_with_dollars(text) for key in ("shows", "given", "where") for text in texts.get(key, [])]
    return any(changes_meaning(Clause(text), read, numbers_of(statement)) for text in unread)


def _with_dollars(text: str) -> str:
    return text if "$" in text else f"${text}$"


def _entry(text: str, among: list[str]) -> str:
    entry = entry_of(_with_dollars(text), among)
    return entry if "$" in text else entry.replace("$", "")
