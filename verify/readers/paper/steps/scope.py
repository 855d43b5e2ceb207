"""What a chain may lean on: its statement's hypotheses, the proof so far, what that cites, and what stands."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cache, partial

from ...loose.letters import INDICES, is_parameter, letter_of
from ...loose.problems import Premise, Problem
from ...loose.tokens import tokenize
from ..document import Block, Paper
from .customs import customary
from .force import is_of_another_part, is_of_some_rounds, is_plainly_said, refuted_stretches, without_the_outdated
from .indices import narrowed, singled_out, summed_over
from .premises import (
    POINT_LETTERS,
    Source,
    defined_for,
    is_a_range,
    is_a_value,
    is_restricted,
    quantified,
    sources_of,
    subscripts,
)
from .sayings import Saying, Sayings, names_in
from .standing import NEARBY, Standing, is_local
from .traits import Traits, formulas_of, in_words

_MOST_PREMISES = 60
_MOST_ASSUMPTIONS, _MOST_REPEATED = 6, 8
_CASE = re.compile(
    r"\b(?:[Cc]ase \w|[Oo]therwise|[Cc]onversely|If\b|When\b|Suppose|Assume|[Ii]nducti\w+ step"
    r"|(?:Now|Next|First|Then|Finally),? (?:we )?(?:suppose|assume))"
)
_REFERENCE = re.compile(r"\\ref\{([^{}]*)\}")
_REASONS = re.compile(r"[^.\n]{0,160}?\b(?:(?:in)?equalit(?:y|ies)|steps?|lines?|Here|due to|we (?:have )?used)\b")


_GIVES_A_REASON = re.compile(
    r"\b(?:since|because|as|us(?:e[sd]?|ing)|by|due to|from|where|here|for|recall\w*)\b", re.IGNORECASE
)
_ARGUES = re.compile(r"\W*(?:Since|Because|As|By|Using|From|Due to)\b")  # from the chain, and not for it
_LOOKS_BACK = re.compile(r"\b(?:first|second|third|last|final|above) (?:\w+ )?(?:(?:in)?equalit|step|line)")
_DRAWS = re.compile(
    r"\b(?:so|thus|hence|therefore|consequently|impl\w+|gives?|yields?|shows?|proves?|means|obtain|get|conclude|deduce"
    r"|must|rearrang\w+|i\.e|that is|namely|then|equality if|equivalent\w*|which|this)\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\W*(?:If|When|For)\b(?! (?:all|any|every|each)\b)")


class Scopes:
    def __init__(self, paper: Paper) -> None:
        self.paper, self.sayings = paper, Sayings(paper)
        self.traits = Traits(self.sayings)
        self.standing = Standing(self.sayings)
        self.headings = [0, *(heading.position for heading in paper.headings if heading.level <= 2)]
        self.assumptions = [block for block in paper.blocks if block.kind == "assumption"]
        self.has_generic_constants = bool(re.search(r"from\s+(?:one\s+)?(?:line|place)\s+to", self.sayings.prose))
        self.is_plainly_said = cache(partial(is_plainly_said, sayings=self.sayings))

    def problem(self, saying: Saying) -> tuple[Problem, list[Source]]:
        scope, distinct = _Scope(self, saying), dict[tuple, Source]()
        for source in scope.sources():
            distinct.setdefault(source.premise[:2], source)
        sources = list(distinct.values())[:_MOST_PREMISES]
        sides, signs = tuple(saying.words), tuple(sign.text for sign in saying.chain.signs)
        declared = self.standing.kinds(saying.names, scope.positions)
        return Problem(sides, signs, tuple(source.premise for source in sources), declared), sources


class _Scope:
    def __init__(self, scopes: Scopes, saying: Saying) -> None:
        self.scopes, self.sayings, self.paper, self.saying = scopes, scopes.sayings, scopes.paper, saying
        self.start, self.block = start, block = saying.chain.start, saying.block
        self.statement = self.paper.blocks[block.proves] if block and block.proves is not None else None
        self.positions = [start, *([self.statement.end] if self.statement else [])]
        opening = block.start if block else scopes.headings[bisect_right(scopes.headings, start) - 1]
        self.opening, self.closing = max(opening, start - NEARBY * (4 if block else 1)), self._end_of_reasons()
        cases = [match.start() for match in _CASE.finditer(self.sayings.prose, self.opening, start)]
        self._over = [range(cases[0], cases[-1])] if cases else []  # cases that have ended
        self._over += refuted_stretches(self.sayings.prose, self.opening, start)
        self._case = cases[-1] if cases else None
        self.traits = [
            each
            for each in scopes.traits.between(self.opening, self.closing)
            if self._is_open(each.position) and not self.sayings.is_in_doubt(each.position)
        ]
        self.names = set(saying.names)

    def _end_of_reasons(self) -> int:
        """The sentence of a chain may go on with its reasons, and so may the next."""
        end, limit = (
            max(self.saying.sentence[1], self.saying.math.end),
            self.block.end if self.block else len(self.paper.text),
        )
        for _ in range(3):
            if end + 2 < limit and _REASONS.match(self.sayings.prose, end, limit):
                end = max(end + 1, self.sayings.sentence_at(end + 2)[1])
        return min(end, limit)

    def _is_open(self, position: int) -> bool:
        return not any(position in each for each in self._over) and self.sayings.block_at(position) is self.block

    def sources(self) -> Iterator[Source]:
        """The nearest first."""
        so_far = without_the_outdated(list(self._so_far()))
        near = [each for each in (*self._reasons(), *self._hypotheses(), *so_far) if each.role != "doubted"]
        near = [each for each in near if each.words != self.saying.words]
        cited, lemmas = self._cited()
        wanted = self.names.union(*(each.names for each in (*near, *cited) if each.defines in self.names))
        standing = [each for each in self.scopes.standing.about(wanted, self.positions) if self._is_elsewhere(each)]
        own = {_shape(each) for each in (*near, *cited) if each.defines and each.role == "supposed"}
        standing = [each for each in standing if not each.defines or _shape(each) not in own]
        definitions = [each for each in (*near, *cited, *standing) if each.defines in self.saying.names]
        self.names.update(*(each.names for each in definitions))
        summed = summed_over([self.saying, *definitions])
        particular, few = (summed and summed & self._indices(found_by) for found_by in (singled_out, narrowed))
        near = [each for each in near if particular.isdisjoint(self._own_indices(each))]
        uncited = set(so_far).difference(cited)
        for each in filter(self._is_related, near):
            proviso = self._condition(each) or self._of_one_term(each, summed, few)
            proviso = proviso or (self._doubt(each) if each in uncited else "")
            yield from sources_of(each, self._variables(each), proviso)
        for each in filter(self._is_related, cited):
            yield from sources_of(
                each, self._variables(each) | (set() if is_a_value(each) else subscripts(each)), self._condition(each)
            )
        yield from self._of_traits()
        for each in filter(self._is_related, standing):
            is_far = is_local(each) or self.scopes.standing.is_far(each, self.positions)
            meaning = (
                f"{each.defines} is as it is defined elsewhere" if each.defines else "a range given elsewhere holds"
            )
            yield from sources_of(each, self._variables(each), meaning * is_far or self._condition(each), is_far)
        for each in filter(self._is_related, near[:_MOST_REPEATED]):
            if each.role == "asserted" and subscripts(each) and not is_a_range(each) and not is_a_value(each):
                yield from sources_of(each, subscripts(each), "an earlier formula holds at other indices too")
        yield from self._of_lemmas(lemmas)
        latex = " ".join(side for each in (self.saying, *definitions) for side in each.words)
        words = self.sayings.prose[max(self.opening, self.start - 400) : self.closing]
        words += self.paper.text[self.start : self.saying.math.end]
        yield from customary(latex, words, self.scopes.traits.last_before(self.start))

    def _indices(self, found_by: Callable[[Sayings, int, int], set[str]]) -> set[str]:
        """In the proof so far, and in its statement."""
        found = found_by(self.sayings, self.opening, self.start)
        return found | found_by(self.sayings, self.statement.start, self.statement.end) if self.statement else found

    def _own_indices(self, saying: Saying) -> frozenset[str]:
        """Those that it is not said to hold of whatever their value."""
        return (saying.names & INDICES) - self._variables(saying) - summed_over([saying])

    def _of_one_term(self, saying: Saying, summed: set[str], few: set[str]) -> str:
        """What is supposed of uᵢ, with no "for all", may be meant of one i only."""
        is_supposed = saying.role == "supposed" or saying.is_hypothesis
        is_a_reason = saying.chain.start > self.start
        doubtful = sorted(summed & subscripts(saying) & self._own_indices(saying))
        if is_supposed and not is_a_reason and doubtful:
            return f"what is supposed of one {doubtful[0]} holds of each"
        if not is_a_reason and (doubtful := sorted(few & subscripts(saying) & self._own_indices(saying))):
            return f"what is shown of some {doubtful[0]} holds of each in the sum"
        return ""

    def _condition(self, saying: Saying) -> str:
        if saying.is_a_note:
            return "the note under the brace holds as it is used"
        if saying.sentence == self.saying.sentence:
            return ""
        if is_of_some_rounds(saying, self.sayings):
            return "the line of the algorithm that it uses applies here"
        is_of_a_case = saying.block is self.block and bool(_CONDITION.match(self.sayings.prose, *saying.sentence))
        is_limited = (is_of_a_case and not is_a_range(saying)) or is_restricted(saying, self.sayings)
        return "the formula that it uses, which is said of a case, holds here" * is_limited

    def _doubt(self, saying: Saying) -> str:
        """About a formula of the proof so far."""
        if saying.math is self.saying.math:
            return ""
        if self.scopes.has_generic_constants and not saying.names.isdisjoint("cC"):
            return "the constant is the same in each line that it uses"
        is_elsewhere = is_of_another_part(saying, self.sayings.prose, self.opening, self.start)
        is_sure = self.scopes.is_plainly_said(saying) and not is_elsewhere
        return "" if is_sure else "the earlier formula that it uses holds here, as it stands"

    def _reasons(self) -> list[Saying]:
        """Of what follows the chain, only the reasons that are given for it count, and not what is drawn from it."""
        after = self.sayings.between(self.start + 1, self.closing)
        beside = (each for each in after if each.math is self.saying.math and re.match("[a-z(]", each.chain.after))
        inline = (
            each
            for each in after
            if not each.math.is_display and (each.chain.start < self.saying.math.end or self._is_a_reason(each))
        )
        return [*beside, *inline]

    def _is_a_reason(self, saying: Saying) -> bool:
        between = self.sayings.prose[max(self.saying.math.end, saying.sentence[0]) : saying.chain.start]
        is_a_new_argument = _ARGUES.match(between) and not _LOOKS_BACK.search(self.sayings.prose, *saying.sentence)
        return bool(_GIVES_A_REASON.search(between)) and not (is_a_new_argument or _DRAWS.search(between))

    def _hypotheses(self) -> list[Saying]:
        if (statement := self.statement) is None:
            return []
        said = self.scopes.traits.between(statement.start, statement.end)
        self.traits += [each for each in said if each.kind == "positive" or self.sayings.is_hypothesis(each.position)]
        return [each for each in self.sayings.between(statement.start, statement.end) if each.is_hypothesis]

    def _so_far(self) -> Iterator[Saying]:
        chosen: set[str] = set()
        for each in reversed(self.sayings.between(self.opening, self.start)):
            if each.words[1].startswith(r"\partial"):  # a later choice of this subgradient ends an earlier one
                if each.words[0] in chosen:
                    continue
                chosen.add(each.words[0])
            is_this_sentence = each.sentence[1] >= self.saying.math.start
            is_this_case = (
                self.block is not None
                and self._case is not None
                and each.sentence[0] <= self._case + 1 <= each.sentence[1]
            )
            is_assumed = self.block is not None and self.sayings.opens_a_hypothesis(each.sentence[0])
            is_assumed &= not re.search(
                r"\b(?:set of|those|number of)\b", self.sayings.prose[each.sentence[0] : each.chain.start]
            )
            is_fleeting = (each.is_conditional and not is_a_range(each)) or (is_a_value(each) and self.block is None)
            if each.is_a_note and each.chain.start < self.saying.math.start:
                continue
            if self._is_open(each.chain.start) and (not is_fleeting or is_this_sentence or is_this_case or is_assumed):
                yield each

    def _is_elsewhere(self, saying: Saying) -> bool:
        is_own = saying.block is not None and saying.block in (self.block, self.statement)
        return not is_own and not (saying.block is self.block is None and saying.chain.start >= self.opening)

    def _cited(self) -> tuple[list[Saying], list[Saying]]:
        """What holds outright, and what has conditions of its own. What is cited in words joins the traits."""
        stretches = [(max(self.opening, self.start - NEARBY // 2), self.closing)]
        stretches += [(self.statement.start, self.statement.end)] if self.statement else []
        cited, lemmas = list[Saying](), list[Saying]()
        for match in (match for stretch in stretches for match in _REFERENCE.finditer(self.paper.text, *stretch)):
            if (target := self._target(match[1])) is None:
                continue
            start, end, block = target
            is_a_result = (
                block is not None and block.kind in ("statement", "proof", "aside") and block is not self.block
            )
            is_borrowed = self.statement is not None and self.statement.start <= match.start() < self.statement.end
            for trait in self.scopes.traits.between(start, end):
                self.traits += [trait] * (
                    not is_a_result or (is_borrowed and self.sayings.is_hypothesis(trait.position))
                )
            for each in self.sayings.between(start, end):
                is_circular = block is not None and block is self.statement and not each.is_hypothesis
                if each is not self.saying and not is_circular and each.role != "doubted":
                    (lemmas if is_a_result and block is not self.statement else cited).append(each)
        count = bisect_left(self.scopes.assumptions, self.positions[-1], key=lambda block: block.start)
        for block in self.scopes.assumptions[max(0, count - _MOST_ASSUMPTIONS) : count]:
            lemmas += [each for each in self.sayings.between(block.start, block.end) if each.role != "doubted"]
        return cited, [each for each in lemmas if each not in cited]

    def _target(self, label: str) -> tuple[int, int, Block | None] | None:
        """The formula or the block with this label, unless that comes later in the same proof."""
        if (position := self.paper.labels.get(label)) is None:
            return None
        block, math = self.sayings.block_at(position), self.sayings.math_at(position)
        if block is self.block and position >= self.saying.math.start:
            return None
        if math.start <= position < math.end:
            return math.start, math.end, block
        return None if block is None else (block.start, block.end, block)

    def _is_related(self, saying: Saying) -> bool:
        telling = {name for name in saying.names if not is_parameter(name)}
        return saying.defines in self.names or (
            not telling.isdisjoint(self.names) if telling else saying.names <= self.names | INDICES
        )

    def _variables(self, saying: Saying) -> set[str]:
        found = quantified(saying, self.sayings)
        if is_local(saying) and saying.role == "supposed" and not saying.is_hypothesis:
            found -= INDICES  # it may be the hypothesis of an induction
        if not saying.is_conditional and (saying.role == "supposed" or not is_local(saying)):
            found |= defined_for(saying)
        return found | (subscripts(saying) if is_a_range(saying) else set())

    def _of_lemmas(self, lemmas: list[Saying]) -> Iterator[Source]:
        for each in lemmas:
            points = {name for name in each.names if letter_of(name) in POINT_LETTERS}
            is_a_conclusion = each.block is not None and each.block.kind == "statement" and not each.is_hypothesis
            is_general = is_a_conclusion and not each.defines
            if self._is_related(each) or (
                is_general and all(name in points or is_parameter(name) for name in each.names)
            ):
                variables = (
                    self._variables(each)
                    | (set() if is_a_value(each) else subscripts(each))
                    | (points if is_general else set())
                )
                name = each.block.name.lower() if each.block else "formula"
                yield from sources_of(each, variables, f"the {name} that it uses applies here")

    def _of_traits(self) -> Iterator[Source]:
        convex = {trait.subject for trait in self.traits if trait.kind in ("convex", "strongly convex")}
        smooth = (trait for trait in self.traits if trait.kind == "smooth" and trait.subject in convex)
        for trait in (*self.traits, *(trait._replace(kind="convex and smooth") for trait in smooth)):
            if trait.kind == "positive" or not self.names.isdisjoint(names_in(tokenize(trait.subject))):
                yield from (Source(Premise(*each), trait.position, in_words(trait)) for each in formulas_of(trait))


def _shape(definition: Saying) -> tuple[str, bool]:
    """Its letter, and whether it is of every term or point. x_0 = 0 does not stand in for the update of x."""
    return definition.defines, bool(defined_for(definition)) or len(definition.chain.sides[0]) == 1
