"""Sentences about chance: which letters are random, their laws, and "with probability at least"."""

from __future__ import annotations

import re
from dataclasses import replace

from . import chance_phrases, phrases
from .entries import Drawn, Property, Randomness
from .lists import LIST, spelt_with_an_index
from .phrasing import SPACE, PhraseFinder, pattern_of, whole_words
from .prose import Prose
from .quantifiers import QUANTIFIER
from .source import Formula

Place = tuple[int, int]
_NOTE = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_SIM = re.compile(
    rf"\\(?:overset|stackrel|underset)\s*(?P<note>{_NOTE})\s*(?:\{{\s*\\sim\s*\}}|\\sim)"
    rf"|(?:\\sim(?![a-z])|∼)(?:[_^](?P<script>{_NOTE}))?"
)
_LAW = re.compile(
    r"(?:\\(?:operatorname|math[a-z]+|text[a-z]*)\s*\{\s*(?P<dressed>[a-zA-Z]+)\s*\}|\\(?:mathcal\s+)?(?P<macro>[a-zA-Z]+)"
    r"|(?P<plain>[a-zA-Z]+|χ|𝒩))\s*"
)
_SIZING = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])|\\!")
_DEGREES = r"(?:\^\{?2\}?|²)?\s*(?:_\{(?P<a>.*?)\}|_(?P<b>\\?[a-zA-Z]+|\d+)|\((?P<c>.*)\))\s*(?:\^\{?2\}?)?"
_WHOLE_SEQUENCE = (
    r"(?:the sequence )?(?:\(|\\\{) ?(?P<term>[^_(){},]+_\{?(?P<index>[a-z])\}?) ?(?:\)|\\\})"
    r"(?:_\{?(?P=index)\}?|_\{(?P=index) ?(?:\\geq?|≥|=) ?(?P<first>\d+)\}(?:\^\{?(?P<last>[^{}]+?)\}?)?)?"
)


class ChanceReader(PhraseFinder):
    def __init__(self, prose: Prose, taken: str) -> None:
        super().__init__(prose)
        self.taken = taken

    def subjects(self, start: int, end: int) -> tuple[Drawn, ...]:
        """As in X and Y, in X_1, …, X_n, and in (X_i)."""
        lists = [match.span() for match in self._find(LIST, start, end)]
        joints = self._find(pattern_of(r",? ?\band\b|(?<!\\),"), start, end)
        joints = [joint for joint in joints if not any(a <= joint.start() < b for a, b in lists)]
        edges = [start, *(edge for joint in joints for edge in joint.span()), end]
        return tuple(self._subject(*self._trimmed(a, b)) for a, b in zip(edges[::2], edges[1::2], strict=True))

    def _subject(self, start: int, end: int) -> Drawn:
        if whole := pattern_of(_WHOLE_SEQUENCE).fullmatch(self.view, start, end):
            last = "" if whole["last"] in (None, r"\infty") else f", {whole['last']}"
            span = whole["first"] and self._ours(rf"{whole['index']} = {whole['first']}, \dots{last}")
            return Drawn(self._formula(*whole.span("term")), span or None, is_whole=True, is_bracketed=True)
        name, span = next(spelt_with_an_index(self._formula(start, end), self.taken))
        return Drawn(name, span, is_whole=span is not None)

    def described(self, places: list[Place], meaning: Property, match: re.Match[str]) -> Randomness:
        subjects = tuple(subject for place in places for subject in self.subjects(*place))
        slots = {key: self._trimmed(*match.span(key)) for key, text in match.groupdict().items() if text}
        values = tuple(self._formula(*slots[key]) for key in ("first", "second") if key in slots)
        said = Randomness(subjects, meaning.chance, meaning.law, values)
        if meaning.law == "standard":
            said = replace(said, law="gaussian", values=(self._ours("0"), self._ours("1")))
        if "space" in slots:
            said = replace(said, space=self._formula(*slots["space"]))
        return replace(said, independent_of=self.subjects(*slots["others"])) if "others" in slots else said

    def laws(self, start: int, end: int) -> tuple[list[Randomness], int]:
        """Of X ~ N(0, 1), and of each that follows. Also where they end."""
        found: list[Randomness] = []
        while (signs := self._find(_SIM, start, end)) and (law := self.law(signs[0].end(), end)):
            name, values, stop = law
            note = re.sub(r"\\[a-z]+|[^a-z]", "", (signs[0]["note"] or signs[0]["script"] or "").lower())
            if note not in ("", "iid", "ind", "indep"):
                raise self.prose.error(signs[0].start(), r"the note on \sim can only be i.i.d.")
            words = rf"(?:{SPACE}|,)*\(?(?:are )?(?:{chance_phrases.IID}|independent(?:ly)?(?! of))(?![a-zA-Z])\)?"
            after = pattern_of(words).match(self.view, stop, end)
            before = pattern_of(f"(?:are )?(?:{chance_phrases.IID}) ?$").search(self.view[: signs[0].start()], start)
            subjects = self.subjects(start, before.start() if before else signs[0].start())
            if after and found:
                if "indep" not in after[0].lower():
                    raise self.prose.error(after.start(), "say in a sentence of its own which of these are independent")
                found.append(Randomness((*(s for each in found for s in each.subjects), *subjects), ("independent",)))
            found.append(Randomness(subjects, ("independent",) * bool(note or after or before), name, values))
            joint = pattern_of(rf"(?:{SPACE}|[,;.]|and\b)*").match(self.view, after.end() if after else stop, end)
            start = joint.end() if joint else end
        return found, start

    def law(self, start: int, end: int) -> tuple[str, tuple[Formula, ...], int] | None:
        head = _LAW.match(self.view, self._trimmed(start, end)[0], end)
        word = "" if head is None else (head["dressed"] or head["macro"] or head["plain"])
        if head is None or word in ("n", "u") or (word == "exp" and not head["dressed"]):
            return None
        word = {"χ": "chi", "𝒩": "n"}.get(word, word.lower())
        name = next((law for law, words in chance_phrases.LAW_NAMES.items() if re.fullmatch(words, word)), None)
        joints = self._find(
            pattern_of(rf"(?<!\\)[,;]|\band\b|{SPACE}\(?(?:i\.? ?i|are\b|indep|random|variable)"), head.end(), end
        )
        stop = joints[0].start() if joints else end
        rest = _SIZING.sub("", self.view[head.end() : self._trimmed(head.start(), stop)[1]]).strip()
        if name == "chi_square" and re.search(r"\^\{?2|²", rest) and (degrees := re.fullmatch(_DEGREES, rest)):
            return name, (self._ours(degrees["a"] or degrees["b"] or degrees["c"]),), stop
        signs = re.sub(r"[\s()+]", "", rest) in (r"\{-1,1\}", r"\{1,-1\}", r"\{\pm1\}")
        if (name == "rademacher" and not rest) or (name == "uniform" and signs):
            return "rademacher", (), stop
        if name is None or not (inside := re.fullmatch(r"\(\s*\[(.*)\]\s*\)|[(\[](.*)[)\]]", rest)):
            return None
        listed = PhraseFinder(Prose(self._ours(inside[1] or inside[2])))
        edges = [-1, *(comma.start() for comma in listed._find(re.compile(r"(?<!\\),"), 0, len(listed.view)))]
        ends = [*edges[1:], len(listed.view)]
        return name, tuple(self._ours(listed.view[a + 1 : b]) for a, b in zip(edges, ends, strict=True)), stop

    def with_probability(self, start: int, end: int) -> str | None:
        """The same sentence, as a bound on ℙ(…)."""
        for vague in self._find(whole_words(r"with (?:high|overwhelming) probability|w\.h\.p\.?"), start, end):
            raise self.prose.error(vague.start(), r'say how likely, as in "with probability at least 1 - \delta"')
        marks = self._find(whole_words(chance_phrases.WITH_PROBABILITY), start, end)
        if not marks:
            return None
        if marks[1:]:
            raise self.prose.error(marks[1].start(), "give each probability in an entry of its own")
        sign, level, rest = self._level(marks[0].end(), end)
        before, after = self._trimmed(start, marks[0].start()), self._trimmed(rest, end)
        leads = before[0] == before[1] or not self._has_an_event(*before)
        event, outside = (after, before) if leads else (before, after)
        letters = set(re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", self.view[slice(*level)]))
        for last in self._find(whole_words(QUANTIFIER), *event)[-1:] if leads and before[0] == before[1] else ():
            if last.start() > event[0] and letters.intersection(self._variables(last.start(), event[1])):
                event, outside = (event[0], last.start()), (last.start(), event[1])  # the level depends on its variable
        if outside[0] < outside[1] and not whole_words(QUANTIFIER).match(self.view, *outside):
            raise self.prose.error(outside[0], "put the probability before the whole event, or after it")
        is_far = bool(whole_words(QUANTIFIER).match(self.view, *event)) or outside[0] < outside[1]
        moves_the_level = any(first in letters for first in self._variables(*outside))
        if (not leads and is_far and not moves_the_level) or letters.intersection(self._variables(*event)):
            advice = r'write "for all i, with probability …" or "with probability …, for all i: …"'
            raise self.prose.error(marks[0].start(), f"this may be about each value, or all at once: {advice}")
        if not self._variables(*event):
            self.prose.refuse_words(*event)
        inside = whole_words(phrases.THEN).sub(" ", self.view[slice(*event)])
        return rf"\mathbb{{P}}({inside}) {sign} {self.view[slice(*level)]} {self.view[slice(*outside)]}"

    def _has_an_event(self, start: int, end: int) -> bool:
        """False of "for all t > 0" alone."""
        if not whole_words(QUANTIFIER).match(self.view, start, end):
            return True
        return len(self._find(pattern_of(r"[<>≤≥]|\\[lg]eq?(?![a-z])|\\in(?![a-z])|="), start, end)) > 1 and any(
            re.search(r"[_|]|\\sum|[A-Z]", self.view[joint.end() : end].replace(r"\mathbb{R}", ""))
            for joint in self._find(re.compile("[,:]"), start, end)[-1:]
        )

    def _variables(self, start: int, end: int) -> list[str]:
        """The first letter after each quantifier."""
        after = (self.view[mark.end() : end] for mark in self._find(whole_words(QUANTIFIER), start, end))
        return [letter[0] for text in after if (letter := re.search(r"\\(?![lg]eq?\b)[a-zA-Z]+|\b[a-zA-Z]\b", text))]

    def _level(self, start: int, end: int) -> tuple[str, Place, int]:
        start, sign = self._trimmed(start, end)[0], ""
        for words, own in chance_phrases.BOUNDS.items():
            if not sign and (bound := pattern_of(words, after="(?![a-z])").match(self.view, start, end)):
                start, sign = bound.end(), own
        closers = rf"(?<!\\)[,;:]|\b(?:{chance_phrases.OVER_THE_DRAW}|{phrases.THEN})\b|(?=\bfor\b|\\forall)"
        stop = rest = next((mark.start() for mark in self._find(pattern_of(closers), start, end)), end)
        while (more := pattern_of(f" ?(?:{closers})").match(self.view, rest, end)) and more.end() > rest:
            rest = more.end()
        level = self._trimmed(start, stop)
        self.prose.refuse_words(*level)
        if not sign and not re.match(r"1\s*[-−]", self.view[slice(*level)]):
            raise self.prose.error(start, r"write at least or at most, or \mathbb{P}(…) = p for an exact probability")
        return sign or r"\ge", level, rest
