"""The shape of a statement: which of its words conclude, and which hypotheses govern each conclusion."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from . import wording
from .assertions import assertion_in, halves, is_an_order, is_short, may_conclude
from .chords import chord_inequality
from .clauses import MOST_LISTS, Said, hypotheses_in, without_its_title
from .ranges import ambiguity, bounds_alike, bounds_apart, subjects_in
from .skeleton import NOTE, OPEN_LIST, Atom, Skeletons, items_of, sentences_of, tidied, trimmed, words
from .subjects import defined_by

NO_RELATION = "it concludes no inequality or equation"
_UNCLEAR = "its conditions were not told from its conclusions"
_IF = r"(?:if|when|whenever|provided|assuming|as long as|so long as|given that)\b"
_IFF = r"(?:if,? and only if,?|iff|is equivalent to)"
# Words that a formula then spells out.
_GLOSS = (
    rf"(?:^|, )(?P<words>(?:the (?:[\w-]+ ){{1,2}}(?:% )?|% )(?:is|are) (?!{wording.TWISTS})(?:firmly )?(?:%-)?[\w-]+)"
    r"[,;:] (?:i\.e\.|that is|more precisely|namely)[,:]? (?:we have )?(?=#|for\b)"
)
_MOST_FORMULAS = 150
_TWISTS = {
    r"\b(?:iff|only if|equivalent|necessary and sufficient)\b": "it states an equivalence",
    wording.EXISTS: "it says that something exists",
    wording.BY_CHANCE: "it holds only with some probability",
    wording.TWISTS: "its relation is not simply asserted",
}


@dataclass
class Part:
    """One conclusion. If it has an `obstacle`, `shows` is its whole sentence."""

    shows: str
    stated: list[Said] = field(default_factory=list)
    possible: list[Said] = field(default_factory=list)  # these may govern it, or may not
    obstacle: str = ""


class Shape:
    def __init__(self, skeleton: str, skeletons: Skeletons) -> None:
        self.skeletons = skeletons
        self.parts: list[Part] = []
        if len(words("@").findall(skeleton)) > _MOST_FORMULAS or skeleton.count(OPEN_LIST) > MOST_LISTS:
            self.parts.append(Part("", obstacle=f"it has more than {_MOST_FORMULAS} formulas, or {MOST_LISTS} lists"))
        else:
            restates = words(rf"\((?:restate\w+ (?:of )?)?({wording.REFERENCES})(?:,? restated)?\)[.:]? ?").match(
                skeleton
            )
            possible = [Said(f"the assumptions of {restates[1]}", is_obscure=True)] if restates else []
            body = re.sub(r"^\[citation\][.:]? ?", "", skeleton[restates.end() if restates else 0 :])
            self._passage(without_its_title(body), [], possible)

    @property
    def hypotheses(self) -> list[Said]:
        """For a statement that cites them. What the first conclusion ranges over may be one of them, or not."""
        if not self.parts or self.parts[0].obstacle:
            rest = Said(self.parts[0].shows if self.parts else "its hypotheses", is_obscure=True)
            return [*(self.parts[0].stated if self.parts else ()), rest]
        first = self.parts[0]
        found = [said._replace(is_obscure=said.is_obscure or said.is_a_range) for said in first.stated]
        later = (said for part in self.parts for said in (*part.stated, *part.possible) if said not in first.stated)
        return found + [said._replace(is_obscure=True) for said in dict.fromkeys(later)]

    def _passage(self, text: str, stated: list[Said], possible: list[Said]) -> None:
        first, conditions = len(self.parts), list[Said]()
        concluded = first  # how many parts there were at the latest hypothesis
        for sentence in map(self._with_its_verb_first, sentences_of(text)):
            assumed, claimed = halves(sentence)
            if sentence.startswith(NOTE) or words(r"\(.*\)?").fullmatch(sentence):
                possible = [*possible, aside := Said(sentence, is_obscure=True)]
                for part in self.parts[first:]:
                    part.possible.append(aside)
                if self.parts and words(r"\b(?:holds?|true|in fact|same|converse\w*|we (?:\w+ )?have)\b").search(
                    sentence
                ):
                    self.parts.append(Part(sentence, obstacle="its aside may claim more"))
                continue
            if words(r"(?:here|where)\b").match(sentence) and self.parts[first:]:
                stated = stated + (said := list(hypotheses_in(sentence, binds=True)))
                for part in self.parts[first:]:
                    part.stated += said
                continue
            if words(wording.OPENS).match(sentence) or not claimed:
                said, assumed = list(hypotheses_in(assumed)), ""
                if len(self.parts) > concluded and not words(wording.ADDS).search(sentence):
                    stated, doubtful = self._outlasting(stated, said)
                    possible, conditions = possible + doubtful + conditions, []
                stated, concluded = stated + said, len(self.parts)
            if claimed and may_conclude(assumed.removesuffix(" and"), self.skeletons):
                self.parts.append(Part(sentence, list(stated), list(possible), _UNCLEAR))
            elif claimed:
                own = self._head(assumed)
                # After "If A, then B", the next sentence is still under A, unless it has a condition of its own.
                has_its_own = words(rf"\b(?:{wording.CONDITIONS}|conversely|general)").search(sentence)
                is_qualified = has_its_own or any(not self.skeletons.formulas(said.skeleton) for said in own)
                if words(wording.LIFTS).search(sentence) or (is_qualified and not words(wording.ADDS).search(assumed)):
                    possible, conditions = possible + conditions, []
                if self.parts and not words(wording.ADDS).search(assumed):
                    old = [said for said in stated if any(bounds_alike(self.skeletons, said, new) for new in own)]
                    stated, possible = [said for said in stated if said not in old], possible + old
                conditions = conditions + own + self._claim(claimed, stated + conditions + own, possible)

    def _with_its_verb_first(self, sentence: str) -> str:
        """For "For x > 0, define h(x) = …"."""
        match = words(r"for (?:all |any |every |each )?(#), (?:define|let|set) (#)").fullmatch(sentence)
        is_a_function = match and re.search(r"[^{]\(", defined_by(self.skeletons.atom(match[2]).text))
        return f"Let {match[1]} and let {match[2]}" if match and is_a_function else sentence

    def _outlasting(self, old: list[Said], new: list[Said]) -> tuple[list[Said], list[Said]]:
        """Fresh hypotheses after a conclusion may replace the old. What was introduced stays, unless it is so again."""
        again = subjects_in(self.skeletons, [said for said in new if said.binds])
        only_introduces = all(said.binds for said in new)
        kept = [
            said for said in old if (said.binds or only_introduces) and not again & subjects_in(self.skeletons, [said])
        ]
        return kept, [said._replace(is_obscure=True) for said in old if said not in kept]

    def _claim(self, claim: str, stated: list[Said], possible: list[Said]) -> list[Said]:
        """Adds its parts, and gives the hypotheses that stand at its head."""
        claim = words(f"^{wording.LINKS}").sub("", claim)
        if OPEN_LIST in claim:
            return self._list(claim, stated, possible)
        if equality := words(r",? (?=with equality\b)").search(claim):
            own = self._claim(claim[: equality.start()], stated, possible)
            self.parts.append(Part(claim[equality.end() :], obstacle="it says when equality holds"))
            return own
        if self._both_ways(claim, stated, possible) or self._convexity(claim, stated, possible):
            return []
        if gloss := words(_GLOSS).search(claim):
            possible = [*possible, Said(gloss["words"], is_obscure=True)]
            claim = f"{claim[: gloss.start('words')]}we have {claim[gloss.end() :]}"
        riders = words(wording.IN_A_CONCLUSION).findall(claim)
        plain = trimmed(tidied(words(wording.IN_A_CONCLUSION).sub("", claim)))
        assertion = assertion_in(plain, self.skeletons)
        head, relations, tail = assertion or ("", [], "")
        around = words(r"\bfor some #(?=$|,)").sub("", head) + " " + tail
        if obstacle := _twist(around) if assertion else _without_an_assertion(plain):
            self.parts.append(Part(claim, list(stated), list(possible), obstacle))
            return []
        own = self._head(head)
        after, further = self._tail(tail)
        trailing = words(" and ?$").sub("", tail.removesuffix(further))
        if may_conclude(head, self.skeletons) or may_conclude(trailing, self.skeletons):
            self.parts.append(Part(claim, list(stated), list(possible), _UNCLEAR))
            return []
        if obstacle := ambiguity(self.skeletons, plain, [*own, *after], stated):
            self.parts.append(Part(claim, list(stated), list(possible), obstacle))
            return []
        if self.parts:
            stated, possible = self._ranging_afresh([*own, *after], stated, possible)
        after, bounds = (
            bounds_apart(self.skeletons, after, stated) if words(r",? ?(?:where|with)\b").match(tail) else (after, [])
        )
        possible = possible + bounds
        for relation in [*relations, *(bound.skeleton for bound in bounds)]:
            shows = " ".join([*(r + "," for r in riders if claim.find(r) < claim.find(relation)), relation])
            shows = " ".join([shows, *(r for r in riders if claim.find(r) > claim.find(relation))])
            self.parts.append(Part(shows, [*stated, *own, *after], list(possible)))
        if further:
            self._claim(further, stated + own, possible + after)
        return own

    def _both_ways(self, claim: str, stated: list[Said], possible: list[Said]) -> bool:
        """An equivalence of two formulas is two implications. So is one of a function's convexity and an inequality."""
        sides = words(rf"(?:we have(?: that)?:? )?(#|% is convex),? {_IFF} (.*)").fullmatch(claim)
        if sides is None:
            return False
        ranges = rf"{wording.FOR_ALL} @(?:(?:,| and) @)*"
        other = words(
            rf"(?:(?P<before>{ranges})(?:,? we have(?: that)?)?[,:]? )?(?P<it>#)(?:,? (?P<after>{ranges}))?"
        ).fullmatch(sides[2])
        span = other and (other["before"] or other["after"])
        if other is None or (other["before"] and other["after"]) or bool(span) != sides[1].endswith("convex"):
            return False
        if not all(
            is_an_order(atom.text)
            for atom in self.skeletons.formulas(f"{other['it']} {sides[1]}" if not span else other["it"])
        ):
            return False
        formula = f"{other['it']} {span}" if span else other["it"]
        possible = possible if stated else [*possible, Said("a range for its variables", is_obscure=True)]
        self._claim(formula, [*stated, Said(sides[1])], possible)
        self.parts, earlier = [], self.parts  # the converse ranges over nothing that the first direction did
        self._claim(sides[1], [*stated, Said(formula)], possible)
        self.parts = earlier + self.parts
        return True

    def _convexity(self, claim: str, stated: list[Said], possible: list[Said]) -> bool:
        found = words(r"(?:the (?:function|map) )?(@) is (convex|concave)(?: (?:on|over) (%))?").fullmatch(claim)
        if found is None:
            return False
        function, region = (token and self.skeletons.atom(token).text for token in (found[1], found[3]))
        if not (own := chord_inequality(function, region, found[2])):
            return False
        shows, *ranges = (self.skeletons.token(Atom(formula)) for formula in own)
        defines = [Said(found[1], binds=True)] if words("#").fullmatch(found[1]) else []
        self.parts.append(
            Part(shows, [*stated, *defines, *(Said(each, binds=True) for each in ranges)], list(possible))
        )
        return True

    def _ranging_afresh(
        self, own: list[Said], stated: list[Said], possible: list[Said]
    ) -> tuple[list[Said], list[Said]]:
        """A later "for all x > 0" is free of what an earlier conclusion assumed of x."""
        again = subjects_in(self.skeletons, [said for said in own if said.is_a_range])
        old = [said for said in stated if said in self.parts[-1].stated and again & subjects_in(self.skeletons, [said])]
        return [said for said in stated if said not in old], possible + old

    def _list(self, claim: str, stated: list[Said], possible: list[Said]) -> list[Said]:
        lead, items, rest = items_of(claim)
        if obstacle := _twist(" ".join([lead, *(item[-3:] for item in items)])):
            self.parts.append(Part(claim, list(stated), list(possible), obstacle))
            return []
        own = self._head(words(rf"{wording.LEADS_IN}|{wording.THE_FOLLOWING}").sub(",", lead))
        after, further = self._tail(rest)
        for item in items:
            self._passage(without_its_title(re.sub(r",? and$", "", item)), [*stated, *own, *after], possible)
        if further:
            self._claim(further, stated + own, possible)
        return own

    def _head(self, head: str) -> list[Said]:
        head = trimmed(words(f"^{wording.LINKS}").sub("", tidied(head)))
        found: list[Said] = []
        if words(_IF).match(head):
            rest = words(
                r"^(?:[as]\w long as|\w+)(?: that)?(?:,? (?:in addition|additionally|further|also|moreover),?)?"
            )
            subject = words(rf", (?=the (?:iterat|sequence|output)|algorithm|{wording.METHOD})").search(head)
            assumed = list(hypotheses_in(trimmed(rest.sub("", head[: subject.start()] if subject else head))))
            return assumed + (self._head(head[subject.end() :]) if subject else [])
        cuts = words(
            rf"(?:^|,? and |, )(?={wording.CONDITIONS}|the |any |running |algorithm |(?-i:[A-Z]{{2}})|{wording.METHOD})"
            rf"|(?<=\S) (?=(?:{wording.FOR_ALL}|if\b|under\b))"
        )
        starts = sorted({0, *(mark.end() for mark in cuts.finditer(head))})
        for start, end in zip(starts, [*starts[1:], len(head)], strict=True):
            phrase = trimmed(re.sub(r"\band $", "", head[start:end]))
            if words(_IF).match(phrase):
                return found + self._head(head[start:])
            opening = words(rf"(?:{wording.FOR_ALL}|(?!under|after|running|in ){wording.CONDITIONS}) ?").match(phrase)
            binds = bool(words(r"for|given|where|letting").match(phrase))
            clauses = hypotheses_in(phrase[opening.end() :] if opening else phrase, binds)
            found += (said._replace(is_a_range=phrase.lower().startswith("for ")) for said in clauses)
        return found

    def _tail(self, tail: str) -> tuple[list[Said], str]:
        """The conditions that follow a conclusion, and any further claim."""
        tail = trimmed(words(r"^,? ?(?:holds?(?: true)?|is (?:true|satisfied|valid))\b").sub("", tail))
        if not tail:
            return [], ""
        if words(r"\(?(?:i\.e\.|that is|in other words)").match(tail) and not words("#").search(tail):
            return [], ""  # the same again, in words
        if not words(rf"\(?{wording.CONDITIONS}").match(tail):
            return [], tail
        tail, _, further = tail.partition("; ")
        for joint in words(r",? and (?=(?P<relation>#)|(?:moreover|also|hence|thus|therefore|we have)\b)").finditer(
            tail
        ):
            relation, rest = joint["relation"], tail[joint.end() :]
            # After a range, a long relation is a second conclusion. So is one with a condition of its own.
            is_long = relation and not is_short(self.skeletons.atom(relation).text)
            is_in_a_condition = words(rf"\b(?:{_IF}|where|with|such that)").search(tail[: joint.start()])
            if not relation or (is_long and not is_in_a_condition) or words(rf"# (?:{_IF}|for\b)").match(rest):
                tail, further = tail[: joint.start()], f"{rest}; {further}"
                break
        return self._head(re.sub(r"^\((.*)\)$", r"\1", tail)), trimmed(further)


def _without_an_assertion(claim: str) -> str:
    return (
        (_twist(claim) or "none of its relations was read as its conclusion")
        if words("#").search(claim)
        else NO_RELATION
    )


def _twist(text: str) -> str:
    return next((why for phrase, why in _TWISTS.items() if words(phrase).search(text)), "")
