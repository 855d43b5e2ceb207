"""Following a statement's references: to assumptions, algorithms, equations and the hypotheses of other statements."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from ...source import LONGEST_FORMULA
from ..document import Block
from . import wording
from .algorithms import hypotheses_of_algorithm
from .clauses import Said, hypotheses_in, without_its_title
from .shapes import Shape
from .skeleton import NOTE, Skeletons, sentences_of, trimmed, words
from .subjects import subjects_of
from .symbols import symbols_of

_DEEPEST = 4  # references within references
MOST_CLAUSES = 60


class Citations:
    def __init__(self, skeletons: Skeletons) -> None:
        self.skeletons, self.paper = skeletons, skeletons.paper
        self._begins = [block.begin for block in self.paper.blocks]
        self.around: dict[Block, Block | None] = {}  # the environment that holds each
        opened: list[Block] = []
        for block in self.paper.blocks:
            opened = [other for other in opened if block.begin < other.end]
            self.around[block] = opened[-1] if opened else None
            opened.append(block)
        self._shapes: dict[Block, Shape] = {}
        self._said: dict[Block, list[Said]] = {}

    def shape(self, block: Block) -> Shape:
        if block not in self._shapes:
            self._shapes[block] = Shape(self._body(block), self.skeletons)
        return self._shapes[block]

    def _body(self, block: Block) -> str:
        """With each equation that it cites in the place of the reference."""

        def equation(reference: re.Match[str]) -> str:
            (label,) = self.skeletons.labels(reference[0])
            is_its_own = block.start <= self.paper.labels.get(label, -1) < block.end
            return reference[0] if is_its_own else self.equation(label) or reference[0]

        return words(wording.EQUATION).sub(equation, self.skeletons.of(block.start, block.end))

    def equation(self, label: str) -> str:
        """Its skeleton, if the label is that of a relation. Of a display with several labels, it is one row."""
        position = self.paper.labels.get(label, -1)
        if (math := self.skeletons.math_at(position)) is None or math.end - math.start > LONGEST_FORMULA:
            return ""
        text = self.paper.text
        if text.count(r"\label", math.start, math.end) > 1:
            start, end = text.rfind("\\\\", math.start, position), text.find("\\\\", position, math.end)
            math = replace(math, start=math.start if start < 0 else start + 2, end=math.end if end < 0 else end)
        skeleton = trimmed(self.skeletons.of_math(math))
        return skeleton if words(rf"#|{wording.FOR_ALL}").match(skeleton) else ""

    def block_of(self, label: str) -> Block | None:
        """The innermost environment that holds the label."""
        position = self.paper.labels.get(label, -1)
        last = bisect_right(self._begins, position)
        block = self.paper.blocks[last - 1] if last else None
        while block is not None and block.end <= position:
            block = self.around[block]
        return block

    def hypotheses(self, block: Block) -> list[Said]:
        if block not in self._said:
            self._said[block] = self._hypotheses(block)
        return self._said[block]

    def _hypotheses(self, block: Block) -> list[Said]:
        if block.kind == "algorithm":
            return hypotheses_of_algorithm(block, self.skeletons)
        return self.shape(block).hypotheses if block.kind == "statement" else _assumed(self._body(block))

    def followed(self, clauses: list[Said], cited: set[Block], depth: int = 0) -> Iterator[Said]:
        """A clause that only cites gives way to what it cites. Those blocks are noted in `cited`."""
        for said in clauses:
            found = None if said.is_obscure or depth == _DEEPEST else self._cited_by(said.skeleton, cited)
            yield from [said] if found is None else self.followed(found[: MOST_CLAUSES + 1], cited, depth + 1)

    def _cited_by(self, clause: str, cited: set[Block]) -> list[Said] | None:
        labels = self.skeletons.labels(clause)
        blocks = [block for block in map(self.block_of, labels) if block is not None]
        if not labels or len(blocks) < len(labels):
            return None
        citing = words(wording.CITES_ASSUMPTIONS).fullmatch(clause)
        if [block.kind for block in blocks] == ["algorithm"]:
            if not only_names_a_method(words(r"\(?(?:algorithm|alg\.)? ?&\)?").sub("", clause)):
                return None
        elif citing is None:
            return None
        elif words("&\\)? ?(?:-|to )").search(clause):
            first, last = (bisect_right(self._begins, block.begin) for block in (blocks[0], blocks[-1]))
            blocks = [b for b in self.paper.blocks[first - 1 : last] if b.name == blocks[0].name]
            labels = [block.label for block in blocks]
            if len(self.skeletons.labels(clause)) > 2 or len(blocks) < 2:
                return None
        found: list[Said] = []
        for label, block in zip(labels, blocks, strict=True):
            is_about_hypotheses = words("assumption|condition|hypothes|setting|as in").search(clause)
            if block.kind not in ("assumption", "algorithm") and not (
                block.kind == "statement" and is_about_hypotheses
            ):
                return None
            if label != block.label and block.kind == "assumption":
                found += self._item(label, block)
            elif block not in cited:
                found += self.hypotheses(block)
                cited.add(block)
        if citing and citing["subject"]:
            return self._about(citing["subject"], found)
        return found

    def _item(self, label: str, block: Block) -> list[Said]:
        text, position = self.paper.text, self.paper.labels[label]
        start = text.rfind(r"\item", block.start, position)
        if start < 0:
            return self.hypotheses(block)
        end = re.compile(r"\\item\b|\\end\s*\{(?:enumerate|itemize)|$").search(text, position, block.end)
        assert end is not None
        lead = self.skeletons.of(block.start, text.find(r"\item", block.start))
        around = [Said(lead, is_obscure=True)] if words("@").search(lead) else []
        return [*around, *_assumed(self.skeletons.of(start, end.start())[1:].strip())]

    def _about(self, subject: str, clauses: list[Said]) -> list[Said]:
        """For "f as in Theorem 1". The rest may bear on f, and is not assumed."""
        own = symbols_of([self.skeletons.spelt(subject)])
        spelt = [(said, self.skeletons.spelt(said.skeleton)) for said in clauses]
        return [said for said, text in spelt if own & subjects_of(text)]


def only_names_a_method(clause: str) -> bool:
    return not words(f"{wording.ABOUT_A_METHOD}|%|[ ,:()]").sub("", clause)


def _assumed(body: str) -> list[Said]:
    found: list[Said] = []
    for sentence in sentences_of(without_its_title(body)):
        found += [Said(sentence, is_obscure=True)] if sentence.startswith(NOTE) else hypotheses_in(sentence)
    return found
