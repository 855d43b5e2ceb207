"""The quantifiers that stand before and after a sentence."""

from __future__ import annotations

import re
from dataclasses import replace

from . import phrases
from .entries import Quantifier, Sense
from .phrasing import RELATION, SPACE, WORD_ENDS, PhraseFinder, pattern_of, whole_words

QUANTIFIER = (
    f"(?P<some>{phrases.FOR_SOME})|(?P<this>{phrases.FOR_THIS})|(?P<exists>{phrases.THERE_IS})|{phrases.FOR_ALL}"
)
_OF_AN_EVENT = re.compile(r"(?:P\}?|Pr\}?|ℙ|\{1\})(?:\s|\\!|\\left|\\[bB]igg?l?)*$")
_COUNTING = r"(?P<letter>[a-zA-Z])\s*(?:=|\\in\s*\\\{)[^=<>]*?(?:\\l?dotsc?|\\cdots|\.\.\.|…)[^=<>]*?"


class QuantifierReader(PhraseFinder):
    def around(self, start: int, end: int) -> tuple[int, int, list[Quantifier]]:
        """Those before and after the sentence, and where the rest of it lies."""
        found: list[Quantifier] = []
        while lead := whole_words(QUANTIFIER).match(self.view, start, end):
            cut, after = self._end_of_leading(lead, end)
            found.append(replace(self._quantifier(lead, cut), leads=True))
            start, end = self._trimmed(after, end)
        in_brackets = pattern_of(rf"\((?:{SPACE})*(?P<inside>(?:{QUANTIFIER}){WORD_ENDS}.*)\)", after="$")
        bracketed = in_brackets.search(self.view[:end], start)
        if bracketed and not _OF_AN_EVENT.search(self.view[: bracketed.start()]):
            return start, bracketed.start(), [*found, *self._trailing(*bracketed.span("inside"))]
        if marks := self._find(whole_words(QUANTIFIER), start, end):
            before = whole_words(phrases.THEN).search(self.view, start, marks[0].start())
            return start, (before or marks[0]).start(), [*found, *self._trailing(marks[0].start(), end)]
        # a_k ≤ 1, k = 1, …, n
        counting = re.compile(rf"(?:[,;]|\\q?quad\b){SPACE}*(\()?(?P<span>{_COUNTING})(?(1)\))$")
        for match in self._find(counting, start, end):
            head = self.view[start : match.start()]
            if RELATION.search(head) and re.search(rf"_\{{?[^{{}}]*{match['letter']}", head):
                return start, match.start(), [*found, Quantifier(self._formula(*match.span("span")))]
        return start, end, found

    def _trailing(self, start: int, end: int) -> list[Quantifier]:
        marks = list(whole_words(f"{QUANTIFIER}|{phrases.AND_ALL}").finditer(self.view, start, end))
        found = []
        for mark, stop in zip(marks, [*(later.start() for later in marks[1:]), end], strict=True):
            if joined := pattern_of("and ?$").search(self.view[:stop], mark.end()):
                stop = joined.start()
            found.append(self._quantifier(mark, stop))
        return found[::-1]

    def _end_of_leading(self, lead: re.Match[str], end: int) -> tuple[int, int]:
        """Where a quantifier that opens the sentence stops, and where what it governs starts."""
        start = lead.end()
        closers = [phrases.SUCH_THAT] * bool(lead["exists"]) + [phrases.THEN]
        marks = [*(m for words in closers for m in self._find(whole_words(words), start, end))]
        marks += self._find(re.compile(r":(?!=)|\\colon\b"), start, end)
        if marks:
            return min(marks, key=lambda mark: mark.start()).span()
        begin = self._trimmed(start, end)[0]
        commas = self._find(re.compile(rf"[,;]|{SPACE}*(?:\\q?quad\b|\\[ ,;:])"), begin, end)
        for comma, stop in zip(commas, [*(later.start() for later in commas[1:]), end], strict=False):
            # A range has no subscript, norm or call in it, but for those of a set such as ℝ_+.
            item = re.sub(r"\\mathbb\{.\}\S*|\\in\s*\(", "", self.view[comma.end() : stop])
            if stop == end or re.search(r"[_|(]|\\[lr][vV]ert|\\forall|∀|\bfor\b", item):
                return comma.span()
        raise self.prose.error(lead.start(), "end this quantifier with a comma or a colon, or put it last")

    def _quantifier(self, words: re.Match[str], end: int) -> Quantifier:
        start, end = self._trimmed(words.end(), end)
        more = []
        for condition in self._find(whole_words(phrases.SUCH_THAT), start, end)[:1]:
            more, end = [self._formula(condition.end(), end)], condition.start()
        for phrase, template in phrases.SORTS.items():
            if sort := whole_words(phrase).match(self.view, start, end):
                start, end = self._trimmed(sort.end(), end)
                relation = RELATION.search(self.view, start, end)
                more.append(self.prose.filled(template, start, relation.start() if relation else end))
                break
        if start >= end:
            raise self.prose.error(start, "name the variable that this is about")
        sense: Sense = "some" if words["some"] or words["exists"] else "this" if words["this"] else "all"
        return Quantifier(self._formula(start, end), tuple(more), sense, is_bare=words[0].lower() == "for")
