"""A sentence of hypotheses, cut into clauses that each say one thing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import wording
from .paraphrases import plainer
from .skeleton import OPEN_LIST, items_of, sentences_of, trimmed, words

LONGEST_SENTENCE = 2000  # characters of a skeleton
MOST_LISTS = 10
_SUBJECT = r"(?:the (?:[\w-]+ ){1,2})?@(?:(?:,| and|, and) @)*"
_OPENS = rf"(?:{wording.CHOOSES}|{wording.ASSUMES}|that|where)\b"
_STARTS = (
    rf"{_OPENS}|{wording.FOR_ALL}.*#.*#|{_SUBJECT} {wording.VERBS}|(?:the )?{wording.KINDS} ?\(?&|{wording.STEP_SIZE} @"
    r"|#(?:$|,| and\b| for\b| with\b)|(?:an?|any|all|every|some) (?:[\w-]+ ){0,3}@(?:$|[, ])"
    r"|(?:vectors?|matri(?:x|ces)|scalars?|integers?|constants?) @|an update\b|# (?:an?|the) "
)
_JOINT = r"(?:[,;] (?:and |i\.e\.,? )?| and |(?<=[^,]) (?=where\b))"
_ATTACHES = (
    r",? (?:i\.e\.,? )?(?:(?:be |is |are )?(?:such that|so that|s\.t\.?|(?:that |which )?satisf(?:y|ies|ying)|given by"
    rf"|defined (?:by|as)|of the form|using the update(?: rule)?):? (?=#)"
    rf"|(?:with|using|and) (?=(?:{wording.STEP_SIZE} @|#)))"
    r"|(?:(?<=convex)|(?<=smooth)|(?<=Lipschitz)|(?<=monotone)),? for some (?:constants? )?(?=#$)"
)
_IS_WHOLE = rf"#|\b{wording.VERBS}|&"
_NOUN_PHRASE = (
    r"(?:an? |any |some |two |three |the )?(?P<kind>(?:(?:@-)?[a-z][\w.-]*,? )+?)(?P<names>@(?:(?:,| and) @)*)"
)
_NO_KIND = rf"\b(?:{wording.VERBS}|{wording.CONDITIONS}|of|in|on|to|by|that|at|from|as)\b"


class Said(NamedTuple):
    skeleton: str
    binds: bool = False  # it introduces its subject, as "let" and "for all" do
    is_obscure: bool = False  # it is not to be read, even if it could be
    is_a_range: bool = False  # of a conclusion


def hypotheses_in(sentence: str, binds: bool = False) -> Iterator[Said]:
    if len(sentence) > LONGEST_SENTENCE or sentence.count(OPEN_LIST) > MOST_LISTS:
        yield Said(sentence[:LONGEST_SENTENCE].rpartition(" ")[0], is_obscure=True)
        return
    if OPEN_LIST in sentence:
        yield from _listed(sentence, binds)
        return
    if opening := words(wording.OPENS).match(sentence):
        binds = not words(wording.ASSUMES).fullmatch(opening["verb"]) or "have" in opening[0]
        sentence = sentence[opening.end() :]
    if not (sentence := plainer(trimmed(re.sub(r"^(?:that|where|and) |,? we have$", "", sentence)))):
        return
    if count := words(r" for (%) (?:steps|iterations|rounds)\b|^after (%) (?:steps|iterations|rounds) of ").search(
        sentence
    ):
        yield Said(f"{count[1] or count[2]} is a number of steps", binds=True)
        sentence = sentence.replace(count[0], "")
    # To cut these would free a clause from what governs it.
    if words(rf"{wording.TWISTS}|\b(?:if|when|whenever|implies|then|there)\b|{wording.BY_CHANCE}(?! surely)").search(
        sentence
    ):
        first = _cut(sentence, rf",? and (?=(?:{wording.ASSUMES}|let) )")
        if first is None or words(r"\b(?:if|there|not)\b").search(first[0]):
            yield Said(sentence, binds)
            return
    else:
        first = _cut(sentence, _JOINT, _STARTS) or _cut(sentence, _ATTACHES, needs_a_verb=False)
    if first is None:
        yield from _single(sentence, binds)
    else:
        yield from hypotheses_in(first[0], binds)
        yield from hypotheses_in(first[1], binds)


def _cut(sentence: str, joint: str, starts: str = "", needs_a_verb: bool = True) -> tuple[str, str] | None:
    for mark in words(joint).finditer(sentence):
        left, right = sentence[: mark.start()], sentence[mark.end() :]
        if left.count("(") != left.count(")") or not words(starts).match(right):
            continue
        starts_afresh = words(rf"(?:{wording.ASSUMES}|let)\b").match(right) or (
            words(f"(?:{_IS_WHOLE}).* for ").search(left) and words(rf"{_SUBJECT} {wording.VERBS}").match(right)
        )
        if words("where ").match(right) and "," in mark[0]:
            starts_afresh = words(r"\bfor [\w ]*#$|^(?!.*\bfor\b)").search(left)
        if words(r"\bfor\b(?! some #$)").search(left) and not starts_afresh:
            return None  # the quantifier may reach further
        is_a_relation = not words(rf"\b{wording.VERBS}").search(left)
        if is_a_relation and needs_a_verb and words(rf"{_SUBJECT} (?:are|be)\b").match(right):
            continue  # one subject in two formulas
        if words(r"#(?:,| and) #.*\bfor\b").fullmatch(f"{left[-8:]}{mark[0]}{right}".split(" ", 1)[-1]):
            continue
        if not needs_a_verb or starts_afresh or words(_IS_WHOLE).search(left) or words(_NOUN_PHRASE).fullmatch(left):
            return left, right
    return None


def _single(clause: str, binds: bool) -> Iterator[Said]:
    """A noun phrase becomes a sentence: "a convex function f" says that f is a convex function."""
    clause = words(r"^(?:any|all|every|each) (?=@)").sub("", clause)
    clause = words(r"^(%) denotes? (?=an? |the )").sub(r"\1 is ", clause)
    phrase = words(rf"{_NOUN_PHRASE}(?P<more>,? (?:with|on|over|that is|which is) .*)?").fullmatch(clause)
    if phrase and words("(?:algorithm|iteration|update|recursion|method|sequence) #").match(
        phrase["kind"] + phrase["names"]
    ):
        yield Said(phrase["names"] + (phrase["more"] or ""), binds)
    elif holding := words(r"(#) (?:holds?(?: true)?|(?:is|be) (?:satisfied|true))\b(.*)").fullmatch(clause):
        yield Said(holding[1] + holding[2], binds)
    elif phrase and phrase["kind"].endswith("sequences ") and not phrase["more"]:
        kind = re.sub("s $", "", phrase["kind"])
        yield from (Said(f"{name} is a {kind}", binds=True) for name in words("@").findall(phrase["names"]))
    elif phrase and not words(_NO_KIND).search(phrase["kind"]) and not words(wording.STEP_SIZE).match(clause):
        more = re.sub(r"^,? (?:that|which) is", " and", phrase["more"] or "")
        verb = "are" if words("@.+@").match(phrase["names"]) or phrase["kind"].endswith("s ") else "is a"
        yield Said(f"{phrase['names']} {verb} {trimmed(phrase['kind'])}{more}", not clause.lower().startswith("the "))
    else:
        yield Said(clause, binds)


def _listed(sentence: str, binds: bool) -> Iterator[Said]:
    lead, items, rest = items_of(sentence)
    bare = words(r"(?:,? ?(?:and )?(?:we make |satisf\w+ )?the following\b[\w ]*|,? such that|,? and)$").sub("", lead)
    if words(rf"{wording.TWISTS}|{wording.EXISTS}|\b(?:if|for)\b").search(" ".join([lead, *(i[-3:] for i in items)])):
        yield Said(sentence, is_obscure=True)
        return
    yield from hypotheses_in(bare, binds)
    for item in (*items, rest):
        for own in sentences_of(without_its_title(item)):
            yield from hypotheses_in(own)


def without_its_title(text: str) -> str:
    return re.sub(r"^\((?!for|if|with)[\w' -]+\)[.:]? ?", "", text)
