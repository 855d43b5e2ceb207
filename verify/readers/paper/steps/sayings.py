"""Every relation in a paper, and whether the words around it assert it, suppose it, or only aim at it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from ...loose.chains import Chain, chains_of
from ...loose.groups import outermost
from ...loose.letters import INDICES, letter_of
from ...loose.tokens import ACCENTS, DEFINES, RELATIONS, WORDS, Token, braces_in, is_letter, spelt, tokenize
from ..document import Block, Math, Paper

Role = Literal["asserted", "supposed", "doubted"]

_FORMULA = "\x00"  # stands for each character of a formula in the prose
_SENTENCE_END = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!s\.t)(?<!Eq)(?<!resp)(?<!w\.r\.t)[.!?](?=\s|$)|\n\n|\\item\b")
_DOUBTS = re.compile(
    r"\b(?:(?:to|will|shall|we|us|must|now|first|next) (?:show|prove|establish|verify|check|ensure|guarantee)|claim"
    r"|suffic(?:es|ient to)|enough to|needs?|wants?|wish|goal|aim|hope|would|might|were|contradict\w*|contrary|not"
    r"|never|cannot|unless|conjectur\w+|whether|iff|only if|equivalent\w*|either|subject to|requires?|wrong|false"
    r"|(?:since|because|as|for),? otherwise"
    r"|incorrect\w*|(?:ha(?:ve|s) to|must) (?:solve|satisfy|hold|come))\b|n't|\bor\W*$",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"\W*(?:or|iff|if and only)\b|[^\x00,;]*\b(?:false|fails?|not|cannot|wrong|violated|conjectur\w+)\b"
)
_SUPPOSING = (
    r"let|assum\w+|suppos\w+|if|when|whenever|where|with|such that|defin\w+|denot\w+|given|choo?s\w+|set|setting|fix"
    r"|consider|take|taking|pick\w*|for|provided|case|satisfying"
)
_ASSERTING = (
    "then|have|has|get|gets|obtain|holds?|satisf(?:y|ies)|gives?|yields?|impl(?:y|ies)|follows?|thus|hence|therefore"
    "|so|since|because|using|used?|note|observe|bounded|achieves?|guarantees?|exists?|converges?|at (?:most|least)"
)
_CONDITIONAL = re.compile(r"\\forall|if|when|such that|for|provided|case|satisfying|assum|suppos", re.IGNORECASE)
_CUE = re.compile(rf"\b(?:(?P<supposing>{_SUPPOSING})|{_ASSERTING})\b", re.IGNORECASE)
_OPENS_A_HYPOTHESIS = re.compile(
    r"\W*(?:let|assume|suppose|consider|define|denote|fix|set|choose|take)\b", re.IGNORECASE
)
_CONCLUDES = re.compile(
    r"\b(?:then|we (?:have|get|obtain)|it holds|one has|implies|there exists?|iff|only if)\b", re.IGNORECASE
)
_NOTED = re.compile(r"\$([^$]{3,300})\$")
_GIVES_A_SOURCE = re.compile(r"\W*(?:by|since|because|from|using)\b")
_ADDS_A_CASE = re.compile(
    r"(?=.*\b(?:if|when)\b).*\b(?:moreover|furthermore|further|in addition|additionally|also)\b",
    re.IGNORECASE | re.DOTALL,
)
_LONGEST_LEAD = 1500


@dataclass(eq=False)
class Saying:
    chain: Chain
    math: Math
    role: Role
    block: Block | None  # the innermost
    sentence: tuple[int, int]
    is_hypothesis: bool = False  # of its statement
    is_conditional: bool = False  # it follows "if", "for" or "such that", and so holds only for what is said next
    is_a_note: bool = False  # it bounds what a brace spans, perhaps only in the sum or the mean around that

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for side in self.chain.sides for name in names_in(side))

    @cached_property
    def words(self) -> list[str]:
        """Each side, in plain LaTeX."""
        return list(map(spelt, self.chain.sides))

    @cached_property
    def defines(self) -> str:
        """The letter that it gives a value, if it has the form of a definition."""
        chain = self.chain
        if chain.signs[0].text not in ("=", *DEFINES):
            return ""
        side = chain.sides[-1] if chain.signs[-1].text == "=:" else chain.sides[0]
        if not is_a_symbol(side):
            return ""
        name = next(names_in(side), "")
        is_a_range = (
            len(side) == 1
            and (name in INDICES or name == "T")
            and (len(chain.sides[1]) == 1 or is_a_symbol(chain.sides[1]))
        )
        return "" if is_a_range else name


def names_in(tokens: list[Token]) -> Iterator[str]:
    return (token.text for token in tokens if is_letter(token.text))


def is_a_symbol(side: list[Token]) -> bool:
    """A letter with its accents, scripts and arguments, or the gradient of one."""
    outer = [side[n].text for n in outermost(side) if not n or side[n - 1].text not in ("^", "_")]
    plain = [text for text in outer if text not in ("^", "_", "'", r"\nabla", *ACCENTS)]
    is_accented = side[0].text in ACCENTS and not plain
    if any(token.text == r"\top" and after.text == "(" for token, after in pairwise(side)):
        return False  # that bracket is a factor
    return side[0].text not in ("(", "[", "{") and (is_accented or (len(plain) == 1 and is_letter(plain[0])))


def is_a_name(side: list[Token]) -> bool:
    """A symbol that is no power and no value of a function."""
    texts = [token.text for token in side]
    is_a_power = any(text == "^" and after[0].isdigit() for text, after in pairwise(texts))
    return is_a_symbol(side) and not is_a_power and "(" not in texts


class Sayings:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.tokens = {math: tokenize(paper.text, math.start, math.end) for math in paper.maths}
        self.prose = self._prose()
        self._ends = [0, *(match.end() for match in _SENTENCE_END.finditer(self.prose)), len(self.prose)]
        self._begins = [block.begin for block in paper.blocks]
        self._parents = _parents(paper.blocks)
        self.all = [
            saying
            for math in paper.maths
            for saying in (*self._of(math), *self._of_notes(math), *self._of_braces(math))
        ]
        self.all.sort(key=lambda saying: saying.chain.start)
        for saying in _passing_values(self.all):
            saying.role = "doubted"
        self.starts = [saying.chain.start for saying in self.all]

    def _prose(self) -> str:
        """The text with its formulas masked, but for a full stop that ends one."""
        pieces, position = [], 0
        for math, tokens in self.tokens.items():
            last = next((token.text for token in reversed(tokens) if token.text not in ("\\\\", r"\quad", "&")), "")
            mask = _FORMULA * (math.end - math.start)
            pieces += [
                self.paper.text[position : math.start],
                mask[:-2] + ". " if last == "." and len(mask) > 2 else mask,
            ]
            position = math.end
        text = "".join([*pieces, self.paper.text[position:]])
        return re.sub(r"\\(?:label|ref|cite|begin|end)\{[^{}]*\}", lambda match: " " * len(match[0]), text)

    def block_at(self, position: int) -> Block | None:
        found = bisect_right(self._begins, position) - 1
        while found >= 0 and self.paper.blocks[found].end < position:
            found = self._parents[found]
        return self.paper.blocks[found] if found >= 0 else None

    def sentence_at(self, position: int) -> tuple[int, int]:
        after = min(bisect_right(self._ends, position), len(self._ends) - 1)
        start, end = (
            max(self._ends[after - 1], position - _LONGEST_LEAD),
            min(self._ends[after], position + _LONGEST_LEAD),
        )
        block = self.block_at(position)
        return (max(start, block.start), min(end, block.end)) if block else (start, end)

    def math_at(self, position: int) -> Math:
        """The last that starts here or before."""
        maths = self.paper.maths
        return maths[max(0, bisect_right(maths, position, key=lambda math: math.start) - 1)]

    def inline_between(self, start: int, end: int) -> list[tuple[int, list[Token]]]:
        """Each inline formula that starts in this stretch, with its place."""
        first, last = (bisect_left(self.paper.maths, edge, key=lambda math: math.start) for edge in (start, end))
        maths = (math for math in self.paper.maths[first:last] if not math.is_display)
        return [(math.start, self.tokens[math]) for math in maths if self.tokens[math]]

    def is_in_doubt(self, position: int) -> bool:
        return bool(_DOUBTS.search(self.prose, self.sentence_at(position)[0], position))

    def opens_a_hypothesis(self, sentence: int) -> bool:
        return bool(_OPENS_A_HYPOTHESIS.match(self.prose, sentence))

    def between(self, start: int, end: int) -> list[Saying]:
        return self.all[bisect_right(self.starts, start - 1) : bisect_right(self.starts, end - 1)]

    def is_hypothesis(self, position: int) -> bool:
        """Of a statement. When in doubt it is not, or a proof could rest on what it is to prove."""
        start, end = self.sentence_at(position)
        lead, rest = self.prose[start:position], self.prose[position:end]
        if _CONCLUDES.search(lead) or re.search(r"\b(?:iff|only if)\b", rest):
            return False
        block = self.block_at(position)
        if block is not None and _is_of_one_part(
            self.prose[block.start : start], lead + rest, self.prose[end : block.end]
        ):
            return False
        goes_on = block is not None and bool(re.search(r"[\w\x00]", self.prose[end : block.end]))
        if block is not None and self.prose[:start].endswith(r"\item"):
            before, after = self.prose[block.start : start], self.prose[end : block.end]
            return bool(
                _OPENS_A_HYPOTHESIS.search(before) and not _CONCLUDES.search(before) and re.search(r"\bThen\b", after)
            )
        is_before_then = bool(re.search(r"\bthen\b", rest, re.IGNORECASE))
        opens = bool(_OPENS_A_HYPOTHESIS.match(lead))
        return (opens and (goes_on or is_before_then)) or (
            is_before_then and bool(re.search(r"\b(?:if|assum\w+)\b", lead, re.IGNORECASE))
        )

    def _of_notes(self, display: Math) -> Iterator[Saying]:
        """The formulas in the reasons that stand beside the rows of a display."""
        for match in _NOTED.finditer(self.paper.text, display.start, display.end):
            math = Math(*match.span(1), is_display=False)
            self.tokens[math] = tokenize(self.paper.text, math.start, math.end)
            for chain in (chain for chain in chains_of(self.tokens[math]) if chain.is_whole):
                yield Saying(chain, math, "supposed", self.block_at(math.start), match.span())

    def _of_braces(self, display: Math) -> Iterator[Saying]:
        """A note under a brace names the terms above it, or bounds them."""
        for body, note in braces_in(self.paper.text, display.start, display.end):
            if (chain := _noted(body, note)) is not None:
                math = Math(body[0].start, note[-1].end, is_display=False)
                self.tokens.setdefault(math, [])
                sentence, is_a_note = self.sentence_at(display.start), chain.signs[0].text != "=:"
                yield Saying(chain, math, "asserted", self.block_at(math.start), sentence, is_a_note=is_a_note)

    def _of(self, math: Math) -> Iterator[Saying]:
        chains = chains_of(self.tokens[math])
        sentence, block = self.sentence_at(math.start), self.block_at(math.start)
        lead, rest = self.prose[sentence[0] : math.start], self.prose[math.end : sentence[1]]
        cues = list(_CUE.finditer(lead))
        # In "if A, B" and "for all x, B", the supposing ends at the comma.
        is_supposed = bool(cues) and bool(cues[-1]["supposing"])
        if (
            is_supposed
            and re.search(r"\x00.*[,:]\W*$|\x00\W*\\\[\s*$", lead[cues[-1].end() :], re.DOTALL)
            and math.is_display
        ):
            is_supposed = not re.match("for|if|when|given", cues[-1][0], re.IGNORECASE)
        is_doubted = bool(_DOUBTS.search(lead) or _DENIED.match(rest))
        is_doubted |= any(
            chain.after in (r"\iff", r"\lor", "or", r"\exists")
            or "s.t" in chain.after
            or "subject" in chain.after.lower()
            for chain in chains
        )
        for n, chain in enumerate(chains):
            if not chain.is_whole:
                continue
            is_aside = bool(re.match(r"\\forall|for|if|when|where|with", chain.after))
            is_condition = not math.is_display and any(later.after == r"\implies" for later in chains[n + 1 :])
            role: Role = (
                "doubted" if is_doubted or is_condition else "supposed" if is_supposed or is_aside else "asserted"
            )
            role = "supposed" if block is not None and block.kind == "algorithm" else role
            saying = Saying(chain, math, role, block, sentence)
            cue = chain.after if is_aside else cues[-1][0] if is_supposed else ""
            saying.is_conditional = bool(_CONDITIONAL.match(cue)) and not (block and block.kind == "algorithm")
            if block is not None and block.kind == "statement":
                is_small = sum(map(len, chain.sides)) <= 12 and not math.is_display
                is_by_the_way = (is_supposed or is_aside) and (bool(saying.defines) or is_small)
                is_by_the_way &= (
                    not saying.is_conditional or len(re.findall(r"\b[Ii]f\b", self.prose[block.start : block.end])) < 2
                )
                saying.is_hypothesis = not is_doubted and (self.is_hypothesis(math.start) or is_by_the_way)
            yield saying


def _passing_values(sayings: list[Saying]) -> Iterator[Saying]:
    """What an algorithm assigns to a variable that it goes on to change, as "x ← 0" and "x ← x − g" do."""
    assignments = defaultdict(list)
    for each in sayings:
        if each.block is not None and each.block.kind == "algorithm" and each.defines:
            assignments[each.block.start, each.words[0]].append(each)
    for (_, variable), found in assignments.items():
        is_a_start = "_" not in variable and "^" not in variable and any(each.words[1] == "0" for each in found)
        if is_a_start or len({each.words[1] for each in found}) > 1:
            yield from found


def _noted(body: list[Token], note: list[Token]) -> Chain | None:
    """From a note such as T₁, =: T₁ or ≤ 0. One small letter may only count the terms."""
    if any(token.text == WORDS and not _GIVES_A_SOURCE.match(token.mark) for token in note):
        return None  # as "in expectation" does, the words may qualify it
    if note[0].text not in RELATIONS:
        is_a_count = len(note) == 1 and letter_of(note[0].text).islower() and "operatorname" not in note[0].text
        if is_a_count or not is_a_symbol(note):
            return None
        note = [note[0]._replace(text="=:"), *note]
    elif note[0].text in ("=", *DEFINES) and note[1:] and is_a_symbol(note[1:]):
        note = [note[0]._replace(text="=:"), *note[1:]]
    chains = chains_of([*body, *note])
    return chains[0] if chains and chains[0].is_whole and chains[0].sides[0] == body else None


def _is_of_one_part(before: str, sentence: str, after: str) -> bool:
    """Of a statement with several conclusions, each with hypotheses of its own."""
    concludes = [bool(re.search(r"\bthen\b", text, re.IGNORECASE)) for text in (before, sentence, after)]
    return concludes[0] or (concludes[1] and concludes[2]) or bool(before.strip() and _ADDS_A_CASE.match(sentence))


def _parents(blocks: list[Block]) -> list[int]:
    found: list[int] = []
    for n, block in enumerate(blocks):
        parent = n - 1
        while parent >= 0 and blocks[parent].end < block.begin:
            parent = found[parent]
        found.append(parent)
    return found
