"""All that bears on each conclusion of a statement, as plain text that holds no place and no label of its own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import get_args

from ..document import Block, Paper
from . import wording
from .citations import MOST_CLAUSES, Citations
from .clauses import Said
from .conclusions import Clause, Conclusion, Force
from .earlier import Earlier
from .methods import with_methods_spelt_out
from .problems import with_problems_spelt_out
from .shapes import Part
from .skeleton import Atom, Skeletons, sentences_of, words
from .standing import Standing
from .symbols import symbols_of

_LONGEST_STATEMENT = 20_000  # characters
_MOST_PARTS = 12
_START = r"\s*([a-z][_^](?:\d|\{-?\d\}))\s*"
_SAME_START = re.compile(rf"\${_START}={_START}(\\in(?![a-z])[^$]*)\$")
_AFTER_A_RANGE = re.compile(r"(\$[^$]+\$ for (?:all|every|each|any) \$[^$]+\$),? and (\$[^$]+(?:[<>]|\\[lg]e)[^$]+\$)")
_NEARBY = 1000  # characters


def statement_ids(paper: Paper) -> Iterator[tuple[str, Block]]:
    """Each statement under its label, or else its place."""
    counts: dict[str, int] = {}
    for block in (block for block in paper.blocks if block.kind == "statement"):
        name = block.label or "{}:{}".format(*paper.origins.locate(block.begin))
        counts[name] = counts.get(name, 0) + 1
        yield (name if counts[name] == 1 else f"{name} ({counts[name]})"), block


def _apart(clause: Clause) -> list[Clause]:
    """x_0 = y_0 ∈ ℝᵈ says two things. So does "A for all t and B", if B has no letter of A or of t."""
    texts = [clause.text]
    if found := _SAME_START.fullmatch(clause.text):
        texts = [f"${found[1]} = {found[2]}$", f"${found[2]} {found[3]}$"]
    elif (found := _AFTER_A_RANGE.fullmatch(clause.text)) and symbols_of([found[1]]).isdisjoint(symbols_of([found[2]])):
        texts = [found[1], found[2]]
    return [clause] if clause.is_obscure else [clause._replace(text=text) for text in texts]


class Gatherer:
    def __init__(self, paper: Paper) -> None:
        self.paper, self.skeletons = paper, Skeletons(paper)
        self.citations = Citations(self.skeletons)
        self._lacks_text = any(why.startswith("the file ") for _, why in paper.unread)
        self._skeleton_of: dict[str, str] = {}  # each text that was handed out, as of the latest statement to have it

    @cached_property
    def _standing(self) -> Standing:
        return Standing(Earlier(self.skeletons), self.citations)

    def conclusions(self, block: Block) -> tuple[Conclusion, ...]:
        if block.end - block.start > _LONGEST_STATEMENT:
            return (Conclusion("", obstacle=f"it has more than {_LONGEST_STATEMENT} characters"),)
        parts = self.citations.shape(block).parts
        if len(parts) > _MOST_PARTS:
            return (Conclusion("", obstacle=f"it has more than {_MOST_PARTS} conclusions"),)
        return tuple(self._conclusion(part, block) for part in parts)

    def _conclusion(self, part: Part, block: Block) -> Conclusion:
        if part.obstacle:
            return Conclusion(self._text(part.shows), obstacle=part.obstacle)
        cited: set[Block] = {block}
        stated = list(islice(self.citations.followed(part.stated, cited), MOST_CLAUSES + 1))
        if len(stated) > MOST_CLAUSES:
            return Conclusion(self._text(part.shows), obstacle=f"it has more than {MOST_CLAUSES} hypotheses")
        stated, taken = with_methods_spelt_out(stated, block, self._standing.earlier)
        stated = [self._standing.with_its_problem(said, block.begin) for said in stated]
        cited |= {remark.block for remark in taken if remark.block is not None}
        found: list[tuple[Said, Force]] = [(said, "stated") for said in stated]
        found += [(said, "possible") for said in part.possible]
        found += self._inherited(block)
        found += self._standing.bearing_on(block, part.shows, stated, cited, taken)
        clauses: dict[tuple[str, bool], Clause] = {}
        for said, force in sorted(found, key=lambda each: get_args(Force).index(each[1])):  # the strongest counts
            text = self._text(said.skeleton)
            clauses.setdefault((text, force == "convention"), Clause(text, force, said.binds, said.is_obscure))
        shows = self._text(part.shows)
        apart = [each for clause in clauses.values() for each in _apart(clause)]
        return Conclusion(shows, tuple(with_problems_spelt_out(shows, apart)))

    def _inherited(self, block: Block) -> Iterator[tuple[Said, Force]]:
        """A corollary, a claim within a proof, or a statement that says "also" may go on from other hypotheses."""
        around = self.citations.around[block]
        opening = self.skeletons.spelt(self.skeletons.of(block.start, block.end))[:80]
        before = Said("what the statement before it assumes", is_obscure=True)
        if words(rf"{wording.ADDS}|\b(?:same|above|previous|this|these)\b").search(opening.partition("hen")[0]):
            yield before, "possible"
        elif re.search("(?i)cor", block.name) and r"\ref" not in opening:
            yield before, "earlier"
        if around is not None and around.kind == "proof":
            yield Said("what the proof around it assumes", is_obscure=True), "possible"
        if words(r"\$|\b(?:informal|sketch|heuristic|for|if|when|with|under|case|asymptotic|restate)|\\ref").search(
            block.title
        ):
            yield Said(f"its title, {self.skeletons.spelt(block.title)}", is_obscure=True), "distant"
        yield from ((Said(sentence, is_obscure=True), "distant") for sentence in self._afterthoughts(block))
        if self._lacks_text:
            yield Said("what the files that were not read assume", is_obscure=True), "distant"

    def _afterthoughts(self, block: Block) -> Iterator[str]:
        """As in "Here n is even", just after the statement."""
        text = self.paper.text
        stop = re.compile(r"\\(?:begin|(?:sub)*section|chapter)\b|$").search(text, block.end, block.end + _NEARBY)
        assert stop is not None
        for sentence in islice(sentences_of(self.skeletons.of(block.end, stop.start())), 2):
            if words(rf"^(?:here|where)\b|{wording.RESTRICTS}").search(sentence):
                yield sentence

    def _text(self, skeleton: str) -> str:
        text = self.skeletons.spelt(skeleton)
        self._skeleton_of[text] = skeleton
        return text

    def sources(self, conclusions: tuple[Conclusion, ...]) -> Sources:
        """Ask for these before the next statement is gathered."""
        texts = [text for each in conclusions for text in (each.shows, *(clause.text for clause in each.clauses))]
        return Sources(self.skeletons, {text: self._skeleton_of.get(text, "") for text in texts})


class Sources:
    """Leads from the texts of one statement back to the paper."""

    def __init__(self, skeletons: Skeletons, skeleton_of: dict[str, str]) -> None:
        self._skeletons, self._skeleton_of = skeletons, skeleton_of

    def typed(self, text: str) -> str:
        return self._skeletons.spelt(self._skeleton_of.get(text, ""), as_typed=True) or text

    def formulas(self, text: str) -> list[Atom]:
        return self._skeletons.formulas(self._skeleton_of.get(text, ""))
