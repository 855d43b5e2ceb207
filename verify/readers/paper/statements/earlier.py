"""An index of what a paper says of each symbol outside its statements, for later statements to look up."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from ..document import Block
from . import wording
from .clauses import LONGEST_SENTENCE
from .meaning import CONVENTIONS
from .skeleton import NOTE, Skeletons, sentences_of, words
from .subjects import defined_by, index_of_a_step, named_in
from .symbols import symbols_in

ANY_SYMBOL = ""  # the key of what is said of all functions, all constants and the like
_OF_ALL = (
    r"(?:functions?|matri(?:x|ces)|constants?|parameters?|numbers?|variables?|vectors?|sequences?|scalars?|reals?"
    r"|integers?|quantit(?:y|ies)|objectives?|loss(?:es)?|step[- ]?sizes?|iterates?|points?|sets?|letters?|symbols?)\b"
)
_IS_GENERAL = (
    rf"\b(?:all|every|each|only|(?:to|on|with|consider)(?= (?:positive|non|convex|smooth|symmetric|bounded)))"
    rf" (?:[\w-]+ ){{0,3}}{_OF_ALL}(?! @)|\b{_OF_ALL} (?:\w+ )?(?:is|are|will|denotes?|to be)\b"
)
_IS_A_RULE = (
    rf"^(?:here,? )?(?:all|every|each) (?:[\w-]+ ){{0,2}}{_OF_ALL}(?! @)|\bletters (?:\w+ )?(?:denote|are"
    r"|stand|for|to)\b"
)
_LOOKS_AHEAD = (
    r"^(?:in|for) the (?:next|following) (?:\w+ )?(?:lemma|theorem|proposition|result|statement)s?,? "
    r"(?!we (?:show|prove|give|bound|state|establish|present|derive))"
)
_DESCRIBES = r"\b(?:let|denote|all|every)\b|@ (?:is|are|will)\b|#"
_KINDS = (
    "function|matrix|matrices|vector|set|variable|point|constant|parameter|operator|domain|sequence|size|graph|norm"
    "|space|number|integer"
)
_NAMES = "@(?:(?:,| and) @)*"
_INTRODUCES = (
    rf"\b(?:let|denote[ds]?(?: by)?|define|write|call(?:ed)?|where|fix|given|consider|(?:{_KINDS})s?) {_NAMES}(?!-)"
    rf"|{_NAMES} (?:is|are|be|denotes?|to denote|stands for|for the)\b"
)
_SHORT_NAMES = {"sgd": "stochasticgd", "pgd": "projectedgd", "ogd": "onlinegd"}
_DECLARES = re.compile(r"\\in\b|\\subset|\\colon|\\sim\b|:|=|\\triangleq|\\coloneqq|\\gets")


@dataclass(frozen=True)
class Remark:
    """A sentence of the earlier text."""

    position: int  # of its paragraph
    skeleton: str
    block: Block | None
    method: str = ""  # the name of the method whose update it displays


class Shelf:
    """Remarks under keys, each list in the order of the paper."""

    def __init__(self) -> None:
        self._remarks: dict[str, list[Remark]] = defaultdict(list)

    def add(self, keys: set[str], remark: Remark) -> None:
        for key in keys:
            self._remarks[key].append(remark)

    def latest(self, key: str, start: int, end: int, count: int = 1) -> list[Remark]:
        remarks = self._remarks.get(key, [])
        first, last = (bisect_left(remarks, at, key=lambda remark: remark.position) for at in (start, end))
        return remarks[max(first, last - count) : last]


class Earlier:
    def __init__(self, skeletons: Skeletons) -> None:
        self.skeletons, self.paper = skeletons, skeletons.paper
        self._chapters = [0, *(heading.position for heading in self.paper.headings if heading.level == 0)]
        sections = [heading for heading in self.paper.headings if heading.level <= 1]
        self._sections = [0, *(heading.position for heading in sections)]
        self._titles = ["", *(heading.title for heading in sections)]
        self.introduced = Shelf()  # in the running text, a definition or an assumption
        self.defined_aside = Shelf()  # in a statement, a proof, an example or an algorithm
        self.assumed = Shelf()  # perhaps only for a while
        self.assumed_widely = Shelf()
        self.conventions = Shelf()
        self.algorithms = Shelf()  # under each name that its caption gives it
        self.updates = Shelf()  # under the name of a method, and under its sequence
        for start, end, block in self._paragraphs():
            self._note(start, end, block)

    def chapter(self, position: int) -> int:
        return self._chapters[bisect_right(self._chapters, position) - 1]

    def section(self, position: int) -> int:
        return self._sections[bisect_right(self._sections, position) - 1]

    def sets_the_scene(self, position: int) -> bool:
        return bool(words(wording.SETTING).search(self._titles[bisect_right(self._sections, position) - 1]))

    def _paragraphs(self) -> Iterator[tuple[int, int, Block | None]]:
        """Each with its innermost environment."""
        paper, opened = self.paper, list[Block]()
        blocks = {block.start: block for block in paper.blocks}
        breaks = (gap.start() for gap in re.finditer(r"\n\n(?=\s*[A-Z])", paper.text))
        edges = {0, len(paper.text), *blocks, *(block.end for block in paper.blocks), *self._sections}
        ordered = sorted(edges.union(at for at in breaks if not self.skeletons.math_at(at)))
        for start, end in pairwise(ordered):
            opened = [block for block in (*opened, blocks.get(start)) if block is not None and start < block.end]
            local = [block for block in opened if block.kind not in ("definition", "assumption")]
            yield start, end, next(reversed(local or opened), None)

    def _note(self, start: int, end: int, block: Block | None) -> None:
        if block is not None and block.kind == "algorithm" and start == block.start:
            self.algorithms.add(_names_of(block), Remark(start, "", block))
        if block is not None and block.kind not in ("definition", "assumption"):
            self._note_definitions(start, end, block)
            return
        method = ""
        for sentence in _of_a_usual_length(sentences_of(self.skeletons.of(start, end))):
            named = [name_of(found["method"]) for found in words(wording.METHOD).finditer(sentence)]
            remark = Remark(start, sentence, block, named[-1] if named else method)
            method = named[-1] if named else ""
            formulas = [atom.text for atom in self.skeletons.formulas(sentence)]
            self.introduced.add(self._introduced_by(sentence), remark)
            self._note_assumption(remark, formulas)
            steps = {symbol for formula in formulas if index_of_a_step(formula) for symbol in named_in(formula)}
            self.updates.add(steps | {remark.method} - {""} if steps else set(), remark)
            spelt = self.skeletons.spelt(sentence)
            self.conventions.add({name for name, rule in CONVENTIONS.items() if rule.is_about.search(spelt)}, remark)

    def _note_definitions(self, start: int, end: int, block: Block) -> None:
        for math in self.skeletons.maths_in(start, end):
            formula = self.paper.text[math.start : math.end]
            if "=" in formula and len(formula) < 400 and defined_by(formula):
                self.defined_aside.add(set(named_in(formula)), Remark(start, self.skeletons.of_math(math), block))

    def _introduced_by(self, sentence: str) -> set[str]:
        atoms = [atom for found in words(_INTRODUCES).finditer(sentence) for atom in self.skeletons.formulas(found[0])]
        atoms += [atom for atom in self.skeletons.formulas(sentence) if _DECLARES.search(atom.text[:100])]
        return {symbol for atom in atoms for symbol in named_in(atom.text)}

    def _note_assumption(self, remark: Remark, formulas: list[str]) -> None:
        sentence = remark.skeleton
        is_stated_as_one = remark.block is not None and remark.block.kind == "assumption"
        is_everywhere = words(wording.EVERYWHERE).search(sentence)
        is_in_this_part = words(wording.IN_THIS_PART).search(sentence) and words(_DESCRIBES).search(sentence)
        is_a_rule = words(rf"{wording.RESTRICTS}|{wording.STUDIES}|{_LOOKS_AHEAD}|{_IS_A_RULE}").search(sentence)
        if not (is_stated_as_one or is_everywhere or is_in_this_part or is_a_rule):
            return
        keys = {symbol for formula in formulas for symbol in symbols_in(formula)}
        is_of_none = not keys and (is_stated_as_one or words(rf"{_LOOKS_AHEAD}|{_IS_A_RULE}|&").search(sentence))
        if words(_IS_GENERAL).search(sentence) or is_of_none:
            keys.add(ANY_SYMBOL)
        is_wide = is_stated_as_one or is_everywhere or is_in_this_part or self.sets_the_scene(remark.position)
        (self.assumed_widely if is_wide else self.assumed).add(keys, remark)

    def reaches(self, remark: Remark, position: int) -> bool:
        """Whether a sentence that is not local by its own words may still hold at this position."""
        if words(r"\b(?:this|the) (?:sub)?(?:section|lecture)\b").search(remark.skeleton):
            is_lecture = "lecture" in remark.skeleton and len(self._chapters) > len(self._sections) / 8
            return remark.position >= (self.chapter(position) if is_lecture else self.section(position))
        if remark.position >= self.chapter(position):
            return True
        is_everywhere = words(f"{wording.EVERYWHERE}|{wording.IN_THIS_PART}").search(remark.skeleton)
        return "chapter" not in remark.skeleton and bool(is_everywhere or self._is_in_the_notation(remark.position))

    def _is_in_the_notation(self, position: int) -> bool:
        titles = (self._titles[bisect_right(self._sections, at) - 1] for at in (position, self.chapter(position)))
        return any(words("notation|convention").search(title) for title in titles)


def name_of(method: str) -> str:
    """However it is spaced or set."""
    letters = re.sub(r"\\[a-zA-Z]+|[^a-zA-Z]", "", method).lower()
    letters = _SHORT_NAMES.get(letters, letters)
    return re.sub("gd$|gradient(?:method|algorithm)", "gradientdescent", letters.removeprefix("the"))


def _names_of(algorithm: Block) -> set[str]:
    """As in "Gradient descent (GD)"."""
    return {name_of(name) for name in re.split("[()]", algorithm.title)} - {""}


def _of_a_usual_length(sentences: Iterable[str]) -> Iterator[str]:
    """An endless one is cut into notes, which are never read, and may each assume something."""
    for sentence in sentences:
        if len(sentence) <= LONGEST_SENTENCE:
            yield sentence
        else:
            cuts = re.findall(rf"\S.{{0,{LONGEST_SENTENCE // 4}}}(?= |$)", sentence)
            assumes = "assume " * bool(words(f"{wording.RESTRICTS}|{wording.EVERYWHERE}").search(sentence))
            yield from (f"{NOTE} {assumes}… {cut}" for cut in cuts)
