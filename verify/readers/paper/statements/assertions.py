"""Which relations a sentence asserts, as opposed to those that it assumes or ranges over."""

from __future__ import annotations

import re
from typing import NamedTuple

from . import wording
from .displays import signs_of
from .skeleton import CLOSE_LIST, OPEN_LIST, Skeletons, trimmed, words
from .subjects import defined_by, left_of, named_in
from .symbols import NAME, symbols_in

_ORDERS = re.compile(r"[<>=≤≥]|\\(?:[lg][et]|ne|prec|succ|lesssim|gtrsim|asymp)")
_GOES_ON = "(?:hence|thus|therefore|consequently|in particular|more generally)"
_SHORT = 30  # characters, as a range has


class Assertion(NamedTuple):
    head: str
    relations: list[str]
    tail: str


def assertion_in(sentence: str, skeletons: Skeletons) -> Assertion | None:
    for run in words("#(?:(?:[,;]|,? and(?: also)?) #)*").finditer(sentence):
        tokens = words("#").findall(run[0])
        texts = [skeletons.atom(token).text for token in tokens]
        found = _start(sentence, run, tokens, skeletons)
        if found is None:
            continue
        head, start = found
        tail, end = sentence[run.end() :], len(tokens)
        if start:
            head = f"{head} {trimmed(run[0][: run[0].find(tokens[start])])}"
        while end - start > 1 and f", {tokens[end - 1]}" in run[0] and _is_a_range(texts[end - 1], texts[start]):
            end, tail = end - 1, f" for {tokens[end - 1]}{tail}"
        if all(map(is_an_order, texts[start:end])):
            return Assertion(head, tokens[start:end], tail)
    return None


def _start(sentence: str, run: re.Match[str], tokens: list[str], skeletons: Skeletons) -> tuple[str, int] | None:
    """If a run of relations holds the conclusion: the conditions before the run, and where in it they end."""
    before, tail = sentence[: run.start()], sentence[run.end() :]
    head = trimmed(before)
    if not head or (words(rf"the {wording.A_RELATION}").fullmatch(head) and words(" holds").match(tail)):
        return "", 0
    is_asserted_later = words(wording.LEADS_IN).search(words("^ holds?(?: true)?").sub("", tail))
    for lead in list(words(wording.LEADS_IN).finditer(head))[-1:]:
        subject, between = head[: lead.start()], before[lead.end() :]
        is_in_a_condition = words(rf"\b(?:{wording.CONDITIONS}|that|which)[^,]*$").search(subject)
        if is_in_a_condition and (is_asserted_later or words(", #").search(tail)):
            return None  # as in "if x satisfies …, we have …"
        if not trimmed(between):
            return subject, 0
        if words(rf"[,: ]*{wording.CONDITIONS}").match(between):
            start = _after_conditions(between, run[0], tokens, skeletons, tail)
            return None if start is None else (f"{subject}, {trimmed(between)}", start)
    if words(wording.CONDITIONS).match(head) and not is_asserted_later:
        start = _after_conditions(before, run[0], tokens, skeletons, tail)
        return None if start is None else (head, start)
    return None


def _after_conditions(before: str, run: str, tokens: list[str], skeletons: Skeletons, tail: str) -> int | None:
    """Only a comma, or the start of another formula, ends a condition."""
    after_commas = [n for n, token in enumerate(tokens) if f", {token}" in run]
    first = skeletons.atom(tokens[0])
    if words("@ $").search(before) or re.search(": ?$", before):
        return 0
    goes_on_a_list = words("%, ?$").search(before) and named_in(first.text) and is_short(first.text)
    is_the_last = not (tokens[1:] or trimmed(tail))
    if re.search(", ?$", before) and (first.is_display or is_the_last or not goes_on_a_list):
        return max(after_commas) if after_commas and is_short(first.text) and not first.is_display else 0
    return max(after_commas, default=None)


def may_conclude(conditions: str, skeletons: Skeletons) -> bool:
    """Whether what was taken for conditions may hold a conclusion, which would be left out with them if unread."""
    for pair in words(r"(?=(@)[,:]? (#))").finditer(conditions):
        first, second = map(skeletons.atom, pair.groups())
        if second.is_display and not first.is_display and not defined_by(second.text):
            return True
    return bool(words(rf"#,? (?:and ?$|(?:and )?{_GOES_ON}\b)").search(conditions))


def is_short(relation: str) -> bool:
    """Such as a range, or a definition."""
    return len(relation) < _SHORT or bool(named_in(relation) and NAME.fullmatch(left_of(relation).split(",")[-1]))


def is_an_order(relation: str) -> bool:
    return all(_ORDERS.match(sign[0]) for sign in signs_of(relation))


def _is_a_range(relation: str, of: str) -> bool:
    """As in "…, t > 0"."""
    own = symbols_in(left_of(relation)) or symbols_in(relation)
    return len(own) == 1 and own[0][-1] not in "_*" and len(relation) < _SHORT and own[0] in symbols_in(of)


def halves(sentence: str) -> tuple[str, str]:
    """What a sentence assumes before "then", and what it claims."""
    is_opened = words(wording.OPENS).match(sentence)
    if words("given ").match(sentence) and not words(rf"\bthen\b|{wording.LEADS_IN}|[,:] (?!and|such)").search(
        sentence
    ):
        return sentence[len("given ") :], ""
    start = is_opened.end() if is_opened else len(words(wording.LINKS).findall(sentence)[0])
    hidden = re.sub(f"{OPEN_LIST}.*{CLOSE_LIST}", lambda found: "_" * len(found[0]), sentence)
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
