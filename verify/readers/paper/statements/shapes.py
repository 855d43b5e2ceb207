"""The shape of a statement: which of its words conclude, and which hypotheses govern each conclusion."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from . import wording
from .assertions import assertion_in, is_short
from .clauses import MOST_LISTS, Said, hypotheses_in, without_its_title
from .skeleton import NOTE, OPEN_LIST, Skeletons, items_of, sentences_of, tidied, trimmed, words
from .subjects import defined_by, subjects_of

NO_RELATION = "it concludes no inequality or equation"
_IF = r"(?:if|when|whenever|provided|assuming|as long as|so long as|given that)\b"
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
            self._passage(without_its_title(re.sub(r"^\[citation\][.:]? ?", "", skeleton)), [], [])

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
            assumed, claimed = _halves(sentence)
            if sentence.startswith(NOTE) or words(r"\(.*\)?").fullmatch(sentence):
                possible = [*possible, aside := Said(sentence, is_obscure=True)]
                for part in self.parts[first:]:
                    part.possible.append(aside)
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
            if claimed:
                own = self._head(assumed)
                # After "If A, then B", the next sentence is still under A, unless it has a condition of its own.
                has_its_own = words(rf"\b(?:{wording.CONDITIONS}|conversely|general)").search(sentence)
                if has_its_own and not words(wording.ADDS).search(assumed):
                    possible, conditions = possible + conditions, []
                conditions = conditions + own + self._claim(claimed, stated + conditions + own, possible)

    def _with_its_verb_first(self, sentence: str) -> str:
        """For "For x > 0, define h(x) = …"."""
        match = words(r"for (?:all |any |every |each )?(#), (?:define|let|set) (#)").fullmatch(sentence)
        is_a_function = match and re.search(r"[^{]\(", defined_by(self.skeletons.atom(match[2]).text))
        return f"Let {match[1]} and let {match[2]}" if match and is_a_function else sentence

    def _outlasting(self, old: list[Said], new: list[Said]) -> tuple[list[Said], list[Said]]:
        """Fresh hypotheses after a conclusion may replace the old. What was introduced stays, unless it is so again."""
        again = {symbol for said in new if said.binds for symbol in subjects_of(self.skeletons.spelt(said.skeleton))}
        only_introduces = all(said.binds for said in new)
        kept = [
            said
            for said in old
            if (said.binds or only_introduces) and not again & subjects_of(self.skeletons.spelt(said.skeleton))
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
        for relation in relations:
            shows = " ".join([*(r + "," for r in riders if claim.find(r) < claim.find(relation)), relation])
            shows = " ".join([shows, *(r for r in riders if claim.find(r) > claim.find(relation))])
            self.parts.append(Part(shows, [*stated, *own, *after], list(possible)))
        if further:
            self._claim(further, stated + own, possible + after)
        return own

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
            rf"(?:^|,? and |, )(?={wording.CONDITIONS}|the |any )|(?<=\S) (?=(?:{wording.FOR_ALL}|if\b|under\b))"
        )
        starts = sorted({0, *(mark.end() for mark in cuts.finditer(head))})
        for start, end in zip(starts, [*starts[1:], len(head)], strict=True):
            phrase = trimmed(re.sub(r"\band $", "", head[start:end]))
            if words(_IF).match(phrase):
                return found + self._head(head[start:])
            opening = words(rf"(?:{wording.FOR_ALL}|(?!under|after){wording.CONDITIONS}) ?").match(phrase)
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


def _halves(sentence: str) -> tuple[str, str]:
    """What a sentence assumes before "then", and what it claims."""
    is_opened = words(wording.OPENS).match(sentence)
    if words("given ").match(sentence) and not words(rf"\bthen\b|{wording.LEADS_IN}|[,:] (?!and|such)").search(
        sentence
    ):
        return sentence[len("given ") :], ""
    start = is_opened.end() if is_opened else len(words(wording.LINKS).findall(sentence)[0])
    hidden = re.sub(f"{OPEN_LIST}.*\ue006", lambda found: "_" * len(found[0]), sentence)
    then = words(r"\b(?:and )?then\b").search(hidden, start)
    if is_opened and then and words(r"^if\b|(?:that|:) if\b").search(hidden[start : then.start()]):
        then = None
    if then is None and is_opened:
        then = words(r", (?=(?:we have|it holds)\b)").search(hidden, start)
        return (sentence[: then.start()], sentence[then.end() :]) if then else (sentence, "")
    if then is None:
        implies = words(r"(#(?: and #)?) implies(?: that)? (?=#)").match(sentence, start)
        return (f"if {implies[1]}", sentence[implies.end() :]) if implies else ("", sentence)
    if not is_opened and not words(wording.CONDITIONS).match(sentence, start):
        return "", sentence
    return trimmed(sentence[: then.start()]), trimmed(sentence[then.end() :])


def _without_an_assertion(claim: str) -> str:
    return (_twist(claim) if words("#").search(claim) else "") or NO_RELATION


def _twist(text: str) -> str:
    return next((why for phrase, why in _TWISTS.items() if words(phrase).search(text)), "")
