"""The shape of a statement: which of its words conclude, and which hypotheses govern each conclusion."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from . import wording
from .clauses import Said, hypotheses_in, without_its_title
from .displays import signs_of
from .skeleton import NOTE, OPEN_LIST, Skeletons, items_of, sentences_of, tidied, trimmed, words
from .subjects import left_of
from .symbols import NAME, symbols_in

NO_RELATION = "it concludes no inequality or equation"
_ORDERS = re.compile(r"[<>=≤≥]|\\(?:[lg][et]|ne|prec|succ|lesssim|gtrsim|asymp)")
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
        self.hypotheses: list[Said] = []  # those that stand before the first conclusion
        self._passage(without_its_title(re.sub(r"^\[citation\][.:]? ?", "", skeleton)), [], [])

    def _passage(self, text: str, stated: list[Said], possible: list[Said]) -> None:
        stated, first, conditions = list(stated), len(self.parts), list[Said]()
        for sentence in sentences_of(text):
            if sentence.startswith(NOTE):
                for part in self.parts[first:]:
                    part.possible.append(Said(sentence, is_obscure=True))
                continue
            assumed, claimed = _halves(sentence)
            if words(wording.OPENS).match(sentence):
                said = list(hypotheses_in(assumed))
                stated += said
                if words(r"here|where|recall").match(sentence):
                    for part in self.parts[first:]:
                        part.stated += said
                assumed = ""
            elif words(r"where\b").match(sentence) and self.parts:
                self.parts[-1].stated += hypotheses_in(sentence, binds=True)
                continue
            if not claimed:
                continue
            own = self._head(assumed)
            # After "If A, then B", the next sentence is still under A, unless it has an "if" of its own.
            inherits = not words(r"\b(?:if|when|for|conversely)\b").search(sentence) or words(wording.ADDS).search(
                assumed
            )
            before = (stated + conditions, possible) if inherits else (stated, possible + conditions)
            own += self._claim(claimed, before[0] + own, before[1])
            conditions = conditions + own if inherits or not conditions else own
            if not own and not inherits:
                possible = before[1]

    def _claim(self, claim: str, stated: list[Said], possible: list[Said]) -> list[Said]:
        """Adds its parts, and gives the hypotheses that stand at its head."""
        self.hypotheses = self.hypotheses or stated
        claim = words(f"^{wording.LINKS}").sub("", claim)
        if OPEN_LIST in claim:
            return self._list(claim, stated, possible)
        riders = words(wording.IN_A_CONCLUSION).findall(claim)
        plain = trimmed(tidied(words(wording.IN_A_CONCLUSION).sub("", claim)))
        split = self._split(plain)
        obstacle = _twist(words(r"\bfor some #$").sub("", split[0]) + " " + split[2]) if split else NO_RELATION
        if split is None or obstacle:
            self.parts.append(Part(claim, list(stated), list(possible), _twist(plain) if split else obstacle))
            self.parts[-1].obstacle = self.parts[-1].obstacle or obstacle
            return []
        head, relations, tail = split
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

    def _split(self, claim: str) -> tuple[str, list[str], str] | None:
        """What stands before the relations that it asserts, those, and what follows."""
        for run in words("#(?:(?:[,;]|,? and(?: also)?) #)*").finditer(claim):
            head, tail = trimmed(claim[: run.start()]), claim[run.end() :]
            relations = words("#").findall(run[0])
            leads = list(words(wording.LEADS_IN).finditer(head))
            if not head:
                start = 0
            elif leads and _is_all_ranges(head[leads[-1].end() :]) and self._ends(claim[: run.start()], relations):
                if words(rf"(?:{wording.CONDITIONS}|that|which)[^,]*$").search(head[: leads[-1].start()]) and (
                    words(wording.LEADS_IN).search(tail) or words(r", #").search(tail)
                ):
                    continue  # as in "if x satisfies …, we have …"
                start = (
                    len(relations) - 1 if words(r"\bfor\b[^,]*$").search(claim[leads[-1].end() : run.start()]) else 0
                )
                head = f"{head[: leads[-1].start()]}, {head[leads[-1].end() :]}"
            elif words(wording.CONDITIONS).match(head) and not words(wording.LEADS_IN).search(tail):
                is_apart = re.search("[,:] ?$", claim[: run.start()]) and not words("%$").search(head)
                commas = words("#, #").search(run[0])
                if is_apart or self.skeletons.atom(relations[0]).is_display or self._is_long(relations[0]):
                    start = 0
                elif commas:
                    start = max(n for n, each in enumerate(relations) if f", {each}" in run[0])
                else:
                    continue
            else:
                continue
            if start:
                head = f"{head} {trimmed(run[0][: run[0].find(relations[start])])}"
            relations = relations[start:]
            while (
                len(relations) > 1 and self._is_a_range(relations[-1], relations[0]) and f", {relations[-1]}" in run[0]
            ):
                tail = f" for {relations.pop()}{tail}"
            if all(self._is_an_order(relation) for relation in relations):
                return head, relations, tail
        return None

    def _ends(self, head: str, relations: list[str]) -> bool:
        """Whether the ranges after "we have" are over."""
        return not words(r"\bfor(?: \w+)* $").search(head) or len(relations) > 1

    def _is_long(self, relation: str) -> bool:
        text = self.skeletons.atom(relation).text
        return (
            self._is_an_order(relation)
            and len(symbols_in(text)) > 2
            and not NAME.fullmatch(left_of(text))
            and len(text) > 30
        )

    def _is_an_order(self, relation: str) -> bool:
        return all(_ORDERS.match(sign[0]) for sign in signs_of(self.skeletons.atom(relation).text))

    def _is_a_range(self, relation: str, of: str) -> bool:
        """As in "…, t > 0"."""
        text = self.skeletons.atom(relation).text
        own, others = symbols_in(left_of(text)) or symbols_in(text), self.skeletons.atom(of).text
        return (
            len(own) == 1
            and len(own[0].rstrip("_*")) == len(own[0])
            and len(text) < 30
            and own[0] in symbols_in(others)
        )

    def _head(self, head: str) -> list[Said]:
        head = trimmed(words(f"^{wording.LINKS}").sub("", tidied(head)))
        found: list[Said] = []
        if words(r"(?:if|when|whenever|provided|assuming|as long as|given that)\b").match(head):
            rest = words(r"^(?:as long as|\w+)(?: that)?(?:,? (?:in addition|additionally|further|also|moreover),?)?")
            subject = words(rf", (?=the (?:iterat|sequence|output)|algorithm|{wording.METHOD})").search(head)
            assumed = list(hypotheses_in(trimmed(rest.sub("", head[: subject.start()] if subject else head))))
            return assumed + (self._head(head[subject.end() :]) if subject else [])
        cuts = words(
            rf"(?:^|,? and |, )(?={wording.CONDITIONS}|the |any )|(?<=\S) (?=(?:{wording.FOR_ALL}|if\b|under\b))"
        )
        starts = sorted({0, *(mark.end() for mark in cuts.finditer(head))})
        for start, end in zip(starts, [*starts[1:], len(head)], strict=True):
            phrase = trimmed(re.sub(r"\band $", "", head[start:end]))
            if words(r"(?:if|when|whenever|provided|assuming|as long as|given that)\b").match(phrase):
                return found + self._head(head[start:])
            opening = words(rf"(?:{wording.FOR_ALL}|(?!under|after){wording.CONDITIONS}) ?").match(phrase)
            binds = bool(words(r"for|given|where|letting").match(phrase))
            found += hypotheses_in(phrase[opening.end() :] if opening else phrase, binds)
        return found

    def _tail(self, tail: str) -> tuple[list[Said], str]:
        """The conditions that follow a conclusion, and any further claim."""
        tail = trimmed(words(r"^,? ?(?:holds?(?: true)?|is (?:true|satisfied|valid))\b").sub("", tail))
        if not tail:
            return [], ""
        if not words(rf"\(?{wording.CONDITIONS}").match(tail):
            return [], tail
        tail, _, further = tail.partition("; ")
        if more := words(
            rf",? and (?=(?:moreover|also|hence|thus|therefore|we have)\b|#.* {wording.CONDITIONS})"
        ).search(tail):
            tail, further = tail[: more.start()], f"{tail[more.end() :]} {further}"
        return self._head(re.sub(r"^\((.*)\)$", r"\1", tail)), trimmed(further)


def _halves(sentence: str) -> tuple[str, str]:
    """What a sentence assumes before "then", and what it claims."""
    is_opened = words(wording.OPENS).match(sentence)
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


def _twist(text: str) -> str:
    return next((why for phrase, why in _TWISTS.items() if words(phrase).search(text)), "")


def _is_all_ranges(text: str) -> bool:
    return not trimmed(text) or bool(words(r"[,: ]*(?:for|if|when|with)\b").match(text))
