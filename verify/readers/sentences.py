"""An entry of a claim is a formula or a sentence. Here the words are taken off, and formulas are left.

A sentence with one unknown word is not read.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from . import phrases
from .lists import spelt_with_an_index
from .prose import Prose
from .source import Formula
from .vocabulary import ABBREVIATIONS, LETTERS

Sense = Literal["all", "some", "this"]


@dataclass(frozen=True)
class Quantifier:
    """`span` holds the variables with their ranges, and `more` any further conditions on them."""

    span: Formula
    more: tuple[Formula, ...] = ()
    sense: Sense = "all"
    lists_a_family: bool = False  # as a_1, …, a_n does
    is_bare: bool = False  # "for", with no "all"

    @property
    def is_universal(self) -> bool:
        return self.sense == "all"


@dataclass(frozen=True)
class Relation:
    formula: Formula
    quantifiers: tuple[Quantifier, ...] = ()  # the outermost first


@dataclass(frozen=True)
class Trait:
    """Something said of one or more functions."""

    subject: Formula
    flags: tuple[str, ...] = ()
    parameter: str = ""
    value: Formula | None = None
    domain: Formula | None = None


@dataclass
class Entry:
    relations: list[Relation] = field(default_factory=list)
    traits: list[Trait] = field(default_factory=list)
    dimensions: list[Formula] = field(default_factory=list)

    def formulas(self) -> Iterator[Formula]:
        for relation in self.relations:
            yield relation.formula
            yield from (part for each in relation.quantifiers for part in (each.span, *each.more))
        for trait in self.traits:
            yield from (part for part in (trait.subject, trait.value, trait.domain) if part is not None)
        yield from self.dimensions


_RELATION = re.compile(r"[<>=≤≥≠∈]|\\(?:[lg]e(?:q|qslant|qq)?|[lg]t|neq?|in)(?![a-zA-Z])")
_QUANTIFIER = (
    f"(?P<some>{phrases.FOR_SOME})|(?P<this>{phrases.FOR_THIS})|(?P<exists>{phrases.THERE_IS})|{phrases.FOR_ALL}"
)
_SPACE = r"(?:\s|\\[\s,;:!]|\\q?quad\b|~)"
_WORD_ENDS = r"(?![a-zA-Z])"
# A formula in a phrase holds no word, and no comma outside its brackets.
_SLOT = r"(?>\\[a-zA-Z]+|\\.|\{[^{}]*\}|\([^()]*\)|mu|eps|alpha|beta|lambda|sigma|[a-zA-Z](?![a-zA-Z])|[^a-zA-Z,;\\])+?"
_COUNTING = r"(?P<letter>[a-zA-Z])\s*(?:=|\\in\s*\\\{)[^=<>]*?(?:\\l?dotsc?|\\cdots|\.\.\.|…)[^=<>]*?"


@cache
def _pattern(phrase: str, before: str = "", after: str = "") -> re.Pattern[str]:
    spaced = phrase.replace("[- ]", f"(?:-|{_SPACE}+)").replace(" ?", f"{_SPACE}*").replace(" ", f"{_SPACE}+")
    slot = f"(?:{_SLOT})" if "(?P<" in phrase else f"(?P<value>{_SLOT})"
    return re.compile(f"{before}(?:{spaced.replace('@', slot)}){after}", re.IGNORECASE)


def _words(phrase: str) -> re.Pattern[str]:
    return _pattern(phrase, r"(?:(?<![a-zA-Z\\_^])|(?=[\\∀∃]))", _WORD_ENDS)


def read_entry(formula: Formula, taken: str) -> Entry:
    """`taken` is the text of the whole claim, whose letters a new index must avoid."""
    reader = _SentenceReader(Prose(formula), taken)
    reader.sentence(0, len(formula.text))
    return reader.entry


class _SentenceReader:
    def __init__(self, prose: Prose, taken: str) -> None:
        self.prose, self.view, self.taken = prose, prose.view, taken
        self.entry = Entry()

    def _find(self, pattern: re.Pattern[str], start: int, end: int) -> list[re.Match[str]]:
        return [match for match in pattern.finditer(self.view, start, end) if self.prose.depth[match.start()] == 0]

    def _trimmed(self, start: int, end: int) -> tuple[int, int]:
        inner = re.compile(rf"(?:{_SPACE}|[,;:])*+(.*?)(?:{_SPACE}|[,;:]|(?<!\.)\.)*", re.DOTALL)
        match = inner.fullmatch(self.view, start, end)
        assert match is not None
        return match.span(1)

    def _formula(self, start: int, end: int) -> Formula:
        return self.prose.part(*self._trimmed(start, end))

    def sentence(self, start: int, end: int) -> None:
        start, end = self._trimmed(start, end)
        if opening := _words(phrases.OPENINGS).match(self.view, start, end):
            start, end = self._trimmed(opening.end(), end)
        start, end, quantifiers = self._quantifiers(start, end)
        first_relation, first_trait = len(self.entry.relations), len(self.entry.traits)
        self._core(*self._trimmed(start, end))
        if quantifiers and len(self.entry.traits) > first_trait:
            raise self.prose.error(start, "a family of functions is not supported: say this of one function")
        for n, relation in list(enumerate(self.entry.relations))[first_relation:]:
            self.entry.relations[n] = replace(relation, quantifiers=(*quantifiers, *relation.quantifiers))

    # Quantifiers.

    def _quantifiers(self, start: int, end: int) -> tuple[int, int, list[Quantifier]]:
        """Those before and after the sentence, and where the rest of it lies."""
        found: list[Quantifier] = []
        while lead := _words(_QUANTIFIER).match(self.view, start, end):
            cut, after = self._end_of_leading(lead, end)
            found.append(self._quantifier(lead, cut))
            start, end = self._trimmed(after, end)
        if bracketed := _pattern(rf"\((?:{_SPACE})*(?P<inside>(?:{_QUANTIFIER}){_WORD_ENDS}.*)\)", after="$").search(
            self.view[:end], start
        ):
            return start, bracketed.start(), [*found, *self._trailing(*bracketed.span("inside"))]
        if marks := self._find(_words(_QUANTIFIER), start, end):
            before = _words(phrases.THEN).search(self.view, start, marks[0].start())
            return start, (before or marks[0]).start(), [*found, *self._trailing(marks[0].start(), end)]
        # a_k ≤ 1, k = 1, …, n
        counting = re.compile(rf"(?:[,;]|\\q?quad\b){_SPACE}*(\()?(?P<span>{_COUNTING})(?(1)\))$")
        for match in self._find(counting, start, end):
            head = self.view[start : match.start()]
            if _RELATION.search(head) and re.search(rf"_\{{?[^{{}}]*{match['letter']}", head):
                return start, match.start(), [*found, Quantifier(self._formula(*match.span("span")))]
        return start, end, found

    def _trailing(self, start: int, end: int) -> list[Quantifier]:
        marks = list(_words(_QUANTIFIER).finditer(self.view, start, end))
        found = []
        for mark, stop in zip(marks, [*(later.start() for later in marks[1:]), end], strict=True):
            if joined := _pattern("and ?$").search(self.view[:stop], mark.end()):
                stop = joined.start()
            found.append(self._quantifier(mark, stop))
        return found[::-1]

    def _end_of_leading(self, lead: re.Match[str], end: int) -> tuple[int, int]:
        """Where a quantifier that opens the sentence stops, and where what it governs starts."""
        start = lead.end()
        closers = [phrases.SUCH_THAT] * bool(lead["exists"]) + [phrases.THEN]
        marks = [*(m for words in closers for m in self._find(_words(words), start, end))]
        marks += self._find(re.compile(r":(?!=)|\\colon\b"), start, end)
        if marks:
            return min(marks, key=lambda mark: mark.start()).span()
        begin = self._trimmed(start, end)[0]
        commas = self._find(re.compile(rf"[,;]|{_SPACE}*(?:\\q?quad\b|\\[ ,;:])"), begin, end)
        for comma, stop in zip(commas, [*(later.start() for later in commas[1:]), end], strict=False):
            # A range has no subscript, norm or call in it, but for those of a set such as ℝ_+.
            item = re.sub(r"\\mathbb\{.\}\S*|\\in\s*\(", "", self.view[comma.end() : stop])
            if stop == end or re.search(r"[_|(]|\\[lr][vV]ert|\\forall|∀|\bfor\b", item):
                return comma.span()
        raise self.prose.error(lead.start(), "end this quantifier with a comma or a colon, or put it last")

    def _quantifier(self, words: re.Match[str], end: int) -> Quantifier:
        start, end = self._trimmed(words.end(), end)
        more = []
        for condition in self._find(_words(phrases.SUCH_THAT), start, end)[:1]:
            more, end = [self._formula(condition.end(), end)], condition.start()
        for phrase, template in phrases.SORTS.items():
            if sort := _words(phrase).match(self.view, start, end):
                start, end = self._trimmed(sort.end(), end)
                relation = _RELATION.search(self.view, start, end)
                more.append(self.prose.filled(template, start, relation.start() if relation else end))
                break
        if start >= end:
            raise self.prose.error(start, "name the variable that this is about")
        sense: Sense = "some" if words["some"] or words["exists"] else "this" if words["this"] else "all"
        return Quantifier(self._formula(start, end), tuple(more), sense, is_bare=words[0].lower() == "for")

    # What is said.

    def _core(self, start: int, end: int) -> None:
        if size := _pattern(r"(?P<name>@) ?\\ge ?1 ?\(a dimension\)").fullmatch(self.view, start, end):
            self.entry.dimensions.append(self._formula(*size.span("name")))
            return
        verbs = self._find(_words(f"{phrases.VERBS}|(?=has )has|(?=have )have|minimi[sz]es"), start, end)
        if verbs and self._starts_with_a_formula(start, verbs[0].start(), end):
            return
        if self._minimizer(start, end) or self._signature(start, verbs[0].start() if verbs else end, end):
            return
        if verbs:
            owns = verbs[0][0].lower() in ("has", "have")
            self._properties((start, verbs[0].start()), verbs[0].start() if owns else verbs[0].end(), end)
        elif bare := _pattern(r"(?P<subject>@) (?P<what>odd|even|convex|concave)").fullmatch(self.view, start, end):
            if _RELATION.search(bare["subject"]):
                self._relation(start, end)
            else:
                self._properties(bare.span("subject"), bare.start("what"), end)
        else:
            self._relation(start, end)

    def _starts_with_a_formula(self, start: int, verb: int, end: int) -> bool:
        """As in "L > 0 and f is convex"."""
        relations = self._find(_RELATION, start, verb)
        joints = self._find(_words("and"), relations[-1].end(), verb) if relations else []
        joints = joints or (self._find(re.compile("[,;]"), relations[-1].end(), verb) if relations else [])
        for joint in joints[:1]:
            self._relation(start, joint.start())
            self.sentence(joint.end(), end)
        return bool(joints)

    def _relation(self, start: int, end: int) -> None:
        whole = (start, end) == self._trimmed(0, len(self.view))
        self._add(self.prose.formula if whole else self._formula(start, end))

    def _add(self, formula: Formula) -> None:
        for relation, span in spelt_with_an_index(formula, self.taken):
            self.entry.relations.append(Relation(relation, (Quantifier(span, lists_a_family=True),) if span else ()))

    def _minimizer(self, start: int, end: int) -> bool:
        stops = [*(joint.start() for joint in self._find(_pattern(r",|;|\band\b"), start, end)), end]
        for phrase, stop in ((phrase, stop) for stop in stops for phrase in phrases.MINIMIZES):
            if match := _pattern(phrase).fullmatch(self.view, *self._trimmed(start, stop)):
                subject, point = (self._formula(*match.span(group)) for group in ("function", "point"))
                self.entry.traits.append(Trait(subject, parameter="minimizer", value=point))
                if stop < end:
                    self.sentence(stop, end)
                return True
        return False

    def _signature(self, start: int, verb: int, end: int) -> bool:
        """f : ℝ^d → ℝ, and then what f is, in words or in brackets."""
        reals = r"(?:\\mathbb ?\{?R\}?|ℝ|\\R\b|R)"
        infinity = r"(?P<infinite> ?\\cup ?\\\{ ?\+?\\infty ?\\\})?"
        arrow = rf"(?P<subject>@) ?(?::|\\colon) ?(?P<domain>{reals}[^-→]*?) ?(?:\\to\b|\\rightarrow|\\mapsto|→|->) ?"
        match = _pattern(arrow + reals + infinity).match(self.view, start, verb)
        if match is None:
            return False
        subject, (rest, stop) = match.span("subject"), self._trimmed(match.end(), end)
        domain = self.prose.filled(r"\mathrm{argument} \in #", *match.span("domain"))
        domain = replace(domain, text=re.sub(r"(?<![\\{a-z])R(?![a-z])", "ℝ", domain.text))
        flags = ("extended" if match["infinite"] else "finite",)
        self.entry.traits.append(Trait(self._formula(*subject), flags, domain=domain))
        if self.view[rest : rest + 1] == "(" and self.view[stop - 1] == ")":
            self._properties(subject, rest + 1, stop - 1, phrases.PRINTED)
        elif rest < stop:
            word = _words(phrases.VERBS).match(self.view, rest, stop)
            self._properties(subject, word.end() if word else rest, stop)
        return True

    def _properties(self, subject: tuple[int, int], start: int, end: int, first: dict | None = None) -> None:
        book = [*(first or {}).items(), *phrases.PROPERTIES.items()]
        between = _pattern(rf"(?:{_SPACE}|,|(?:and|{phrases.FILLERS}){_WORD_ENDS}(?!{_SPACE}*-))*")
        stop = rf"(?={_SPACE}*(?:$|[,;.])|{_SPACE}+(?:and|with)\b)"
        position, said = start, False
        while (gap := between.match(self.view, position, end)) and gap.end() < end:
            matches = (
                (match, meaning)
                for phrase, meaning in book
                if (
                    match := _pattern(phrase, after=stop if phrase[-1] == "@" else _WORD_ENDS).match(
                        self.view, gap.end(), end
                    )
                )
            )
            match, meaning = next(matches, (None, phrases.Property()))
            if match is None or self._is_a_sentence(gap, match):
                if said and re.search(r",|and", gap[0]) and self._is_a_sentence(gap, None, end):
                    self.sentence(gap.end(), end)
                    return
                word = re.match(r"\S*", self.view[gap.end() : end])
                raise self.prose.error(
                    gap.end(), f"{word and word[0]!r} is not in the phrase book: say this in a formula"
                )
            self._property(self._trimmed(*subject), meaning, match)
            position, said = match.end(), True
        if not said:
            raise self.prose.error(end, "the sentence ends too early")

    def _is_a_sentence(self, gap: re.Match[str], match: re.Match[str] | None, end: int = 0) -> bool:
        """Whether a relation, or a verb with a subject before it, comes next."""
        text = match[0] if match else self.view[gap.end() : end]
        verb = _words(f"{phrases.VERBS}|minimi[sz]es|has").search(text)
        return bool(_RELATION.search(text)) if match or not verb else verb.start() > 0

    def _property(self, subject: tuple[int, int], meaning: phrases.Property, match: re.Match[str]) -> None:
        value = self._formula(*match.span("value")) if "value" in match.re.groupindex else None
        if meaning.refusal:
            raise self.prose.error(match.start(), meaning.refusal)
        gradient = re.compile(rf"(?:\\nabla|∇|grad\b){_SPACE}*").match(self.view, *subject)
        if gradient and meaning.parameter == "lipschitz":
            self.entry.traits.append(Trait(self._formula(gradient.end(), subject[1]), parameter="smooth", value=value))
        elif meaning.flags or meaning.parameter:
            self.entry.traits.append(Trait(self._formula(*subject), meaning.flags, meaning.parameter, value))
        elif meaning.sequence:
            self._monotone(subject, meaning.sequence)
        elif meaning.formula:
            template = meaning.formula.replace("@", value.text.strip() if value else "")
            sequence = self._sequence(subject)
            if sequence and sequence["bracket"]:
                relation = self.prose.filled(template, *sequence.span("term"))
                self.entry.relations.append(Relation(relation, (Quantifier(self._formula(*sequence.span("index"))),)))
            else:
                for piece in template.split(", "):
                    for each in self._subjects(subject) if "|" in piece or "bmod" in piece else [subject]:
                        self._add(self.prose.filled(piece, *each))

    def _subjects(self, subject: tuple[int, int]) -> list[tuple[int, int]]:
        joints = self._find(_pattern(r",|\band\b"), *subject)
        starts, ends = [subject[0], *(j.end() for j in joints)], [*(j.start() for j in joints), subject[1]]
        return list(zip(starts, ends, strict=True))

    def _sequence(self, subject: tuple[int, int]) -> re.Match[str] | None:
        """a_k, (a_k) or {a_k}, perhaps after "the sequence"."""
        term = r"(?P<term>(?P<stem>[^_(){}]+|\\[a-z]+\{[^{}]*\})_\{?(?P<index>[a-zA-Z])\}?)"
        whole = rf"(?:the sequence )?(?P<bracket>\(|\\\{{)? ?{term} ?(?(bracket)(?:\)|\\\}})(?:_\{{?[a-zA-Z]\}}?)?)"
        return _pattern(whole).fullmatch(self.view, *subject)

    def _monotone(self, subject: tuple[int, int], sign: str) -> None:
        if (sequence := self._sequence(subject)) is None:
            raise self.prose.error(subject[0], "only a sequence, written a_k or (a_k), can be said to rise or fall")
        words = re.findall(r"(?<![\\a-zA-Z])[a-zA-Z]+", sequence["stem"])
        if any(sequence["index"] in word for word in words if word not in (*LETTERS, *ABBREVIATIONS)):
            raise self.prose.error(subject[0], "more than a subscript moves here: compare two terms in a formula")
        template = f"# {sign} {sequence['stem']}_{{{sequence['index']}+1}}"
        quantifier = Quantifier(self._formula(*sequence.span("index")))
        self.entry.relations.append(Relation(self.prose.filled(template, *sequence.span("term")), (quantifier,)))
