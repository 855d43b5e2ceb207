"""An entry of a claim is a formula or a sentence. Here the words are taken off, and formulas are left.

A sentence with one unknown word is not read.
"""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from . import phrases
from .chance_sentences import ChanceReader
from .entries import Entry, Quantifier, Randomness, Relation, Trait
from .lists import spelt_with_an_index
from .order_sentences import OrderReader
from .phrasing import RELATION, SPACE, WORD_ENDS, PhraseFinder, pattern_of, whole_words
from .prose import Prose
from .quantifiers import QUANTIFIER, QuantifierReader
from .source import Formula
from .vocabulary import ABBREVIATIONS, COUNTERS, LETTERS

_WHICH = "it is unclear which of these is meant: say this in a sentence of its own"
_EVERY_TERM = r"(\\?[a-zA-Z]+)_(?:\{?([a-z])\}?|\{?[01]\}?(?:\s*,\s*\1_\{?\d\}?)*\s*,\s*\\l?dots)"
_OF_VARIABLES = r"random (?:variable|vector)|\\sim|identically|Rademacher|standard"
_DOMAIN = r"\mathrm{argument} \in #"  # `traits` gives the function the sort of this name
_SECOND_SUBJECT = r"(?:[fghrFRH]|\\(?:var)?p[hs]i)\s+\S.*-"  # as in "f is L-smooth and g μ-strongly convex"


def read_entry(formula: Formula, taken: str) -> Entry:
    """`taken` is the text of the whole claim, whose letters a new index must avoid."""
    reader = _SentenceReader(Prose(formula), taken)
    reader.sentence(0, len(formula.text))
    reader.entry.relations += reader.implied
    return reader.entry


class _SentenceReader(PhraseFinder):
    def __init__(self, prose: Prose, taken: str) -> None:
        super().__init__(prose)
        self.taken, self.entry = taken, Entry()
        self.chance = ChanceReader(prose, taken)
        self.implied: list[Relation] = []  # by a phrase. No quantifier of the sentence governs these.

    def sentence(self, start: int, end: int) -> None:
        start, end = self._trimmed(start, end)
        if opening := whole_words(phrases.OPENINGS).match(self.view, start, end):
            start, end = self._trimmed(opening.end(), end)
        if role := whole_words(phrases.ROLES).match(self.view, start, end):
            start, end = self._trimmed(role.end(), end)
        rest = OrderReader(self.prose).around(start, end, self.entry)
        if rest != (start, end):
            if rest[0] < rest[1]:
                self.sentence(*rest)
            return
        if (bound := self.chance.with_probability(start, end)) is not None:
            self.entry.relations += read_entry(self._ours(bound), self.taken).relations
            return
        goes_on = opening or self._find(whole_words("random (?:variable|vector)s?"), start, end)
        for clause in self._find(whole_words("such that|satisfying"), start, end)[:1] if goes_on else ():
            if not self._find(whole_words(QUANTIFIER), start, clause.start()):  # as in "Let x be positive such that"
                self.sentence(start, clause.start())
                self.sentence(clause.end(), end)
                return
        start, end, quantifiers = QuantifierReader(self.prose).around(start, end)
        first_relation, first_trait = len(self.entry.relations), len(self.entry.traits)
        first_draw = len(self.entry.randomness)
        self._core(*self._trimmed(start, end))
        for n, said in list(enumerate(self.entry.randomness))[first_draw:] if quantifiers else ():
            if len(quantifiers) > 1 or not quantifiers[0].is_universal or quantifiers[0].more:
                raise self.prose.error(start, r'say this of a whole list, as in "X_1, \dots, X_n are independent"')
            subjects = (
                replace(s, span=s.span or quantifiers[0].span) if "_" in s.name.text else s for s in said.subjects
            )
            self.entry.randomness[n] = replace(said, subjects=tuple(subjects))
        for n, trait in list(enumerate(self.entry.traits))[first_trait:] if quantifiers else ():
            if len(quantifiers) > 1 or not quantifiers[0].is_universal or trait.family is not None:
                raise self.prose.error(start, 'say this of a whole family, as in "f_t is convex for all t"')
            self.entry.traits[n] = replace(trait, family=quantifiers[0])
        for n, relation in list(enumerate(self.entry.relations))[first_relation:]:
            self.entry.relations[n] = replace(relation, quantifiers=(*quantifiers, *relation.quantifiers))

    def _core(self, start: int, end: int) -> None:
        if size := pattern_of(r"(?P<name>@) ?\\ge ?1 ?\(a dimension\)").fullmatch(self.view, start, end):
            self.entry.dimensions.append(self._formula(*size.span("name")))
            return
        if printed := pattern_of(r"(?P<relation>.*\\in.*?) ?\( ?(?P<word>symmetric|simplex) ?\)").fullmatch(
            self.view, start, end
        ):
            self._properties(printed.span("relation"), *printed.span("word"))
            return
        if self._drawn(start, end) or self._independent(start, end) or self._in_other_words(start, end):
            return
        verbs = self._find(whole_words(f"{phrases.VERBS}|(?=has )has|(?=have )have|minimi[sz]es"), start, end)
        ends_in_a_law = not verbs or self._find(re.compile(r"\\sim(?![a-z])|∼"), verbs[0].start(), end)
        if ends_in_a_law and self._laws(start, end):
            return
        if verbs and self._starts_with_a_formula(start, verbs[0].start(), end):
            return
        if self._minimizer(start, end) or self._signature(start, verbs[0].start() if verbs else end, end):
            return
        if verbs:
            owns = verbs[0][0].lower() in ("has", "have")
            self._properties((start, verbs[0].start()), verbs[0].start() if owns else verbs[0].end(), end)
        elif bare := pattern_of(r"(?P<subject>@) (?P<what>odd|even|convex|concave)").fullmatch(self.view, start, end):
            if RELATION.search(bare["subject"]):
                self._relation(start, end)
            else:
                self._properties(bare.span("subject"), bare.start("what"), end)
        else:
            self._relation(start, end)

    def _in_other_words(self, start: int, end: int) -> bool:
        for phrase, formula in phrases.FORMULAS.items():
            if match := pattern_of(phrase).fullmatch(self.view, start, end):
                self.prose.refuse_words(*match.span("point"))
                self._add(self._ours(formula.format(**match.groupdict())))
                return True
        return False

    def _drawn(self, start: int, end: int) -> bool:
        """As in "i_0, i_1, … are independent and uniform on {1, …, m}"."""
        match = pattern_of(phrases.DRAWN).fullmatch(self.view, start, end)
        subject = match and re.fullmatch(_EVERY_TERM, match["subject"].strip())
        if match is None or subject is None:
            return False
        if not whole_words(f"{phrases.INDEPENDENT}|at random").search(self.view, start, end):
            raise self.prose.error(start, "say whether the indices are independent")
        stem, size = subject[1], match["last"] or match["size"]
        used = re.search(rf"(?<![a-zA-Z]){re.escape(stem)}_\{{?([a-z])", self.taken)
        index = subject[2] or (used[1] if used else "k")
        self.entry.relations.append(Relation(self._ours(f"{stem}_{{{index}}} = {size}"), is_a_draw=True))
        self.implied.append(Relation(self._ours(rf"{size} \in \mathbb{{Z}}_{{\ge 1}}")))
        return True

    def _independent(self, start: int, end: int) -> bool:
        """Of the noise in a method."""
        is_a_method = re.search(r"[-+]\s*1\s*\}", self.taken) and not re.search(_OF_VARIABLES, self.taken)
        match = pattern_of(phrases.ARE_INDEPENDENT).fullmatch(self.view, start, end) if is_a_method else None
        subject = match and re.fullmatch(_EVERY_TERM, match["subject"].strip())
        self.entry.independent += [self._ours(subject[1])] if subject else []
        return bool(subject)

    def _trait(self, subject: Formula, *about: Any, **more: Any) -> None:
        """A list such as f_1, …, f_m is a family."""
        for own, span in spelt_with_an_index(subject, self.taken):
            family = None if span is None else Quantifier(span)
            self.entry.traits.append(replace(Trait(own, *about, **more), family=family))

    def _starts_with_a_formula(self, start: int, verb: int, end: int) -> bool:
        """As in "L > 0 and f is convex"."""
        relations = self._find(RELATION, start, verb)
        joints = self._find(whole_words("and"), relations[-1].end(), verb) if relations else []
        joints = joints or (self._find(re.compile("[,;]"), relations[-1].end(), verb) if relations else [])
        for joint in joints[:1]:
            is_plural = re.match(rf"are\b|be\b.*\b(?:{phrases.PLURALS})\b", self.view[verb:end])
            if is_plural and len(self._subjects((joint.end(), verb))) == 1:
                raise self.prose.error(joint.start(), _WHICH)
            self._relation(start, joint.start())
            self.sentence(joint.end(), end)
        return bool(joints)

    def _laws(self, start: int, end: int) -> bool:
        laws, rest = self.chance.laws(start, end)
        self.entry.randomness += laws
        if laws and rest < end:
            self.sentence(rest, end)
        return bool(laws)

    def _relation(self, start: int, end: int) -> None:
        if self._laws(start, end):
            return
        whole = (start, end) == self._trimmed(0, len(self.view)) and not self.prose.says_surely
        self.prose.refuse_words(start, end)
        self._add(self.prose.formula if whole else self._formula(start, end))

    def _add(self, formula: Formula) -> None:
        self.entry.says_surely |= self.prose.says_surely
        for relation, span in spelt_with_an_index(formula, self.taken):
            self.entry.relations.append(Relation(relation, (Quantifier(span, lists_a_family=True),) if span else ()))

    def _minimizer(self, start: int, end: int) -> bool:
        stops = [*(joint.start() for joint in self._find(pattern_of(r",|;|\band\b"), start, end)), end]
        for phrase, stop in ((phrase, stop) for stop in stops for phrase in phrases.MINIMIZES):
            if match := pattern_of(phrase).fullmatch(self.view, *self._trimmed(start, stop)):
                subject, point = (self._formula(*match.span(group)) for group in ("function", "point"))
                region = match.groupdict().get("region") and self._formula(*match.span("region"))
                self._trait(subject, parameter="minimizer", value=point, region=region or None)
                if match.groupdict().get("size"):
                    self.entry.dimensions.append(self._formula(*match.span("size")))
                if stop < end:
                    self.sentence(stop, end)
                return True
        return False

    def _signature(self, start: int, verb: int, end: int) -> bool:
        """f : ℝ^d → ℝ, and then what f is, in words or in brackets."""
        reals = r"(?:\\mathbb ?\{?R\}?|ℝ|\\R\b|R)"
        infinity = r"(?P<infinite> ?\\cup ?\\\{ ?\+?\\infty ?\\\})?"
        arrow = rf"(?P<subject>@) ?(?::|\\colon) ?(?P<domain>{reals}[^-→]*?) ?(?:\\to\b|\\rightarrow|\\mapsto|→|->) ?"
        match = pattern_of(rf"{arrow}{reals}(?P<image>\^(?:\{{[^{{}}]*\}}+|\w))?{infinity}").match(
            self.view, start, verb
        )
        if match is None:
            return False
        subject, (rest, stop) = match.span("subject"), self._trimmed(match.end(), end)
        domain = self.prose.filled(_DOMAIN, *match.span("domain"))
        domain = replace(domain, text=re.sub(r"(?<![\\{a-z])R(?![a-z])", "ℝ", domain.text))
        if match["image"] and not match["domain"].strip().endswith(match["image"]):
            raise self.prose.error(match.start("image"), "a map takes a space to itself")
        flags = ("map" if match["image"] else "extended" if match["infinite"] else "finite",)
        self._trait(self._formula(*subject), flags, domain=domain)
        if self.view[rest : rest + 1] == "(" and self.view[stop - 1] == ")":
            self._properties(subject, rest + 1, stop - 1, phrases.PRINTED)
        elif rest < stop:
            word = whole_words(phrases.VERBS).match(self.view, rest, stop)
            self._properties(subject, word.end() if word else rest, stop)
        return True

    def _properties(self, subject: tuple[int, int], start: int, end: int, first: dict | None = None) -> None:
        book = [*(first or {}).items(), *phrases.PROPERTIES.items()]
        stop = rf"(?={SPACE}*(?:$|[,;.])|{SPACE}+(?:and|with)\b)"
        position, said, before = start, False, len([*self.entry.formulas()])
        subjects = self._without_its_range(self._without_its_space(subject), self.view[start:end])
        self._refuse_a_still_sequence(subjects[0], start, end)
        drawn = len(self.entry.randomness)
        while (gap := self._gap(position, end)).end() < end:
            if (law := self.chance.law(gap.end(), end)) is not None and not RELATION.search(
                self.view, gap.end(), law[2]
            ):
                everyone = tuple(each for place in subjects for each in self.chance.subjects(*place))
                self.entry.randomness.append(Randomness(everyone, law=law[0], values=law[1]))
                position, said = law[2], True
                continue
            matches = (
                (match, meaning)
                for phrase, meaning in book
                if (
                    match := pattern_of(phrase, after=stop if phrase.rstrip(")")[-1] == "@" else WORD_ENDS).match(
                        self.view, gap.end(), end
                    )
                )
            )
            match, meaning = next(matches, (None, phrases.Property()))
            if match is None or self._is_a_sentence(gap, match):
                if said and re.search(r",|and", gap[0]) and self._is_a_sentence(gap, None, end):
                    break
                condition = whole_words("with").match(self.view, gap.end(), end)
                has_a_noun = self.entry.randomness[drawn:] or "matri" in self.view[start:position]
                if condition and has_a_noun and RELATION.search(self.view, gap.end(), end):
                    self.sentence(condition.end(), end)
                    return
                word = re.match(r"\S*", self.view[gap.end() : end])
                raise self.prose.error(
                    gap.end(), f"{word and word[0]!r} is not in the phrase book: say this in a formula"
                )
            if said and re.match(_SECOND_SUBJECT, match[0]):
                raise self.prose.error(match.start(), 'if this is another function, put "is" after it')
            if meaning.chance or meaning.law:
                self.entry.randomness.append(self.chance.described(subjects, meaning, match))
            for each in subjects:
                self._property(each, meaning, match)
            position, said = match.end(), True
        if not said:
            raise self.prose.error(end, "the sentence ends too early")
        if len([*self.entry.formulas()]) == before:
            self._add(self.prose.filled(phrases.NAMES_A_VALUE, *self._term_of(subjects[0])))
        if gap.end() < end:
            self.sentence(gap.end(), end)

    def _without_its_space(self, subject: tuple[int, int]) -> tuple[int, int]:
        """As in "C ⊆ ℝ^d is convex"."""
        for sign in self._find(re.compile(r"\\subset(?:eq)?(?![a-z])|[⊂⊆]"), *subject)[:1]:
            domain = self.prose.filled(_DOMAIN, sign.end(), subject[1])
            self._trait(self._formula(subject[0], sign.start()), ("set",), domain=domain)
            return subject[0], sign.start()
        return subject

    def _gap(self, start: int, end: int) -> re.Match[str]:
        """The words that say nothing. The a of "and a + b = 1" is no article."""
        between = pattern_of(rf"(?:{SPACE}|,|(?:and|{phrases.FILLERS}){WORD_ENDS}(?!{SPACE}*-))*")
        goes_on = pattern_of(rf"{SPACE}*(?:[-+*/^_,]|{RELATION.pattern}|(?:\\cdot|and|{phrases.VERBS}){WORD_ENDS})")
        gap = between.match(self.view, start, end)
        assert gap is not None
        for letter in re.compile(r"(?<![a-zA-Z\\])[aA](?![a-zA-Z])").finditer(self.view, start, gap.end()):
            is_a_name = self.prose.is_math(letter.start()) or letter[0] == "A" or goes_on.match(self.view, letter.end())
            if is_a_name:
                return self._gap(start, letter.start())
        return gap

    def _without_its_range(self, subject: tuple[int, int], predicate: str) -> list[tuple[int, int]]:
        """In "Let n ≥ 2 be an integer" and "Let 0 < μ ≤ L be constants", the subject is a hypothesis too."""
        start, end = self._trimmed(*subject)
        if not self._find(RELATION, start, end):
            return [(start, end)]
        self._relation(start, end)
        return self._described(start, end, predicate)

    def _described(self, start: int, end: int, predicate: str) -> list[tuple[int, int]]:
        """The names in these relations that the predicate is about."""
        signs = self._find(RELATION, start, end)
        is_plural = re.search(rf"\b(?:{phrases.PLURALS})\b", predicate)
        is_singular = re.match(r"\W*(?:an?|fixed|arbitrary)\b", predicate)
        between = (signs[0].end(), signs[-1].start())
        for joint in (self._find(whole_words("and"), *between) or self._find(re.compile(","), *between))[-1:]:
            if not (is_plural or is_singular):
                raise self.prose.error(joint.start(), _WHICH)
            earlier = self._described(start, joint.start(), predicate) if is_plural else []
            return earlier + self._described(joint.end(), end, predicate)
        edges = [start, *(edge for sign in signs for edge in sign.span()), end]
        sides = [self._trimmed(*side) for side in zip(edges[::2], edges[1::2], strict=True)]
        named = [side for side in sides if re.search(r"[^\W\d]", self.view[slice(*side)].replace("\\infty", ""))]
        if len(named) < 2 or signs[0][0] in ("\\in", "∈", "\\sim", "∼") or "," in self.view[slice(*sides[0])]:
            return named[:1] or sides[:1]
        if is_plural:
            return named
        if len(sides) > 3 or not is_singular:
            raise self.prose.error(start, _WHICH)
        return [sides[len(sides) - 2]]

    def _refuse_a_still_sequence(self, subject: tuple[int, int], start: int, end: int) -> None:
        sequence, words = self._sequence(subject), self.view[start:end]
        if sequence and sequence["index"] in COUNTERS and re.search(r"\b(?:constant|fixed)\b", words):
            raise self.prose.error(start, "if the terms are equal, say so in a formula, or drop the subscript")

    def _term_of(self, subject: tuple[int, int]) -> tuple[int, int]:
        sequence = self._sequence(subject)
        return sequence.span("term") if sequence else subject

    def _is_a_sentence(self, gap: re.Match[str], match: re.Match[str] | None, end: int = 0) -> bool:
        """Whether a relation, or a verb with a subject before it, comes next."""
        text = match[0].partition("with")[0] if match else self.view[gap.end() : end]  # "with modulus μ > 0" is none
        verb = whole_words(f"{phrases.VERBS}|minimi[sz]es|has").search(text)
        return bool(RELATION.search(text)) if match or not verb else verb.start() > 0

    def _property(self, subject: tuple[int, int], meaning: phrases.Property, match: re.Match[str]) -> None:
        if meaning.refusal:
            raise self.prose.error(match.start(), meaning.refusal)
        value = None
        if "value" in match.re.groupindex:
            value = self._formula(*self._without_its_range(match.span("value"), "a")[0])
        value = self._ours(meaning.constant) if meaning.constant else value
        gradient = re.compile(rf"(?:\\nabla|∇|grad\b|[Tt]he gradient of\b){SPACE}*").match(self.view, *subject)
        if gradient and len(self._subjects(subject)) > 1:
            raise self.prose.error(subject[0], _WHICH)
        if gradient and meaning.parameter == "lipschitz":
            self._trait(self._formula(gradient.end(), subject[1]), parameter="smooth", value=value)
        elif meaning.domain:
            domain = self.prose.filled(_DOMAIN, *match.span("value"))
            self._trait(self._formula(*subject), meaning.flags, domain=domain)
        elif meaning.flags or meaning.parameter:
            own = self._formula(*subject)
            self._trait(own, meaning.flags, meaning.parameter, value if meaning.parameter else None)
            if meaning.also and value is not None:
                sentence = meaning.also.replace("#", own.text.strip()).replace("@", value.text.strip())
                self.implied += read_entry(self._ours(sentence), self.taken).relations
        elif meaning.sequence:
            self._monotone(subject, meaning.sequence)
        elif meaning.formula:
            filling = value.text.strip() if value else ""
            template = meaning.formula.replace("@", filling)
            sequence = self._sequence(subject)
            if sequence and sequence["bracket"]:
                relation = self.prose.filled(template, *sequence.span("term"))
                self.entry.relations.append(Relation(relation, (self._over(sequence),)))
            elif meaning.chance:
                for drawn in self.chance.subjects(*subject):
                    listed = (Quantifier(drawn.span, lists_a_family=True),) if drawn.span else ()
                    relation = self._ours(template.replace("#", drawn.name.text.strip()))
                    self.entry.relations.append(Relation(relation, listed))
            else:
                for piece in (part.replace("@", filling) for part in meaning.formula.split(", ")):
                    for each in self._subjects(subject) if piece[:2] != "# " or "bmod" in piece else [subject]:
                        self._add(self.prose.filled(piece, *each))

    def _subjects(self, subject: tuple[int, int]) -> list[tuple[int, int]]:
        joints = self._find(pattern_of(r",|\band\b"), *subject)
        starts, ends = [subject[0], *(j.end() for j in joints)], [*(j.start() for j in joints), subject[1]]
        return list(zip(starts, ends, strict=True))

    def _sequence(self, subject: tuple[int, int]) -> re.Match[str] | None:
        """a_k, (a_k) or {a_k}, perhaps after "the sequence"."""
        term = r"(?P<term>(?P<stem>[^_(){}]+|\\[a-z]+\{[^{}]*\})_\{?(?P<index>[a-zA-Z])\}?)"
        start = r"(?:\\geq?|≥) ?\d+|\\in ?(?:\\mathbb ?\{N\}|ℕ)(?:_0)?"
        ends = rf"(?:_\{{?[a-zA-Z]\}}?|_\{{(?P<range>(?P=index) ?(?:{start}))\}})?"
        whole = rf"(?:the sequence )?(?P<bracket>\(|\\\{{)? ?{term} ?(?(bracket)(?:\)|\\\}}){ends})"
        return pattern_of(whole).fullmatch(self.view, *subject)

    def _monotone(self, subject: tuple[int, int], sign: str) -> None:
        if (sequence := self._sequence(subject)) is None:
            raise self.prose.error(subject[0], "only a sequence, written a_k or (a_k), can be said to rise or fall")
        words = re.findall(r"(?<![\\a-zA-Z])[a-zA-Z]+", sequence["stem"])
        if any(sequence["index"] in word for word in words if word not in (*LETTERS, *ABBREVIATIONS)):
            raise self.prose.error(subject[0], "more than a subscript moves here: compare two terms in a formula")
        template = f"# {sign} {sequence['stem']}_{{{sequence['index']}+1}}"
        relation = self.prose.filled(template, *sequence.span("term"))
        self.entry.relations.append(Relation(relation, (self._over(sequence),)))

    def _over(self, sequence: re.Match[str]) -> Quantifier:
        return Quantifier(self._formula(*sequence.span("range" if sequence["range"] else "index")))
