"""Whether an index stands for any term or for one in particular. Only what holds of any term may be summed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ...loose.big_operators import SIGNS
from ...loose.letters import INDICES
from ...loose.tokens import RELATIONS, Token
from .premises import USUAL_RANGE
from .sayings import Saying, Sayings

_EDGE = r"[\s~$\\()]*"
_WORDS = r"(?:[\w-]+\s+){0,3}"
_NOUN = r"(?:index|round|arm|action|iteration|step|time|epoch|phase|coordinate|node|vertex|one)\w*"
_SINGLED_OUT = re.compile(
    rf"(?:(?:there (?:is|are)|exists?|for some|at least one|[Pp]ick|[Cc]hoose|[Ss]elect)\s+{_WORDS}"
    rf"|\b[Tt]he\s+(?:\w+st|optimal|unique|only|chosen|m(?:in|ax)im\w+)\s+{_WORDS}){_EDGE}$"
)
_DESCRIBED = re.compile(
    rf"{_EDGE}(?:(?:be|is|denotes?)\s+(?:the\s(?!number)|(?:\w+\s+)?(?:\w+st|optimal|m(?:in|ax)im\w+)\b"
    rf"|{_WORDS}(?:such that|with|for which|at which|in which|where|satisfying|that)\b)"
    rf"|(?:such that|for which|at which)\b|m(?:in|ax)imi[sz]e)"
)
_INTRODUCED = re.compile(rf"\b(?:[Ff]ix|[Cc]onsider|[Tt]ake)\s+(?:an?\s+|some\s+|any\s+)?(?:{_NOUN}\s*)?{_EDGE}$")
_QUALIFIED = re.compile(rf"{_EDGE}(?:with|satisfying|where)\b")
_CHOSEN = re.compile(
    rf"\b(?:[Ll]et|[Ff]ix|[Cc]onsider|[Tt]ake|[Ss]uppose|[Aa]ssume)\s+(?P<words>(?:[\w-]+\s*){{0,4}}){_EDGE}$"
)
_CALLED = re.compile(rf"{_EDGE}(?:be|is)\s+(?P<words>(?:[\w-]+\s*){{1,4}})")
_SAYS_NOTHING = re.compile(
    rf"(?:(?:an?|any|some|that|now|us|arbitrary|fixed|given|generic|positive|non-?negative|natural|number|integer|{_NOUN})"
    r"\b\s*)*+(?:and\b.*)?"
)
_CHOICES = (r"\argmin", r"\argmax", r"\arg", r"\min", r"\max")


def summed_over(sayings: Iterable[Saying]) -> set[str]:
    """The indices that a sum, a product or an extremum of theirs runs over."""
    found = set()
    for side in (side for saying in sayings for side in saying.chain.sides):
        for n, token in enumerate(side):
            if token.text in SIGNS and token.text != r"\mean" and side[n + 1 :] and side[n + 1].text == "_":
                found |= _variables(side[n + 2 :])
    return found


def _variables(below: list[Token]) -> set[str]:
    """The i of i, {i = 1}, {i ∈ S} and {1 ≤ i ≤ n}."""
    texts = [token.text for token in below]
    if texts[:1] != ["{"]:
        return set(texts[:1]) & INDICES
    texts = texts[3:] if texts[1:] and texts[1][0].isdigit() else texts[1:]
    end = next((n for n, text in enumerate(texts) if text in (*RELATIONS, "}", ":")), 0)
    return set(texts[:end]) & INDICES


def _mentions(sayings: Sayings, start: int, end: int) -> Iterator[tuple[list[str], str, int]]:
    """Each formula that is an index or says something of one, the words before it, and where it ends."""
    for position, tokens in sayings.inline_between(start, end):
        texts = [token.text for token in tokens]
        if texts[0] in INDICES and (not texts[1:] or texts[1] in RELATIONS):
            yield texts, sayings.prose[max(0, position - 60) : position], sayings.math_at(position).end


def narrowed(sayings: Sayings, start: int, end: int) -> set[str]:
    """As by "let t ≥ T₀", "fix a suboptimal arm i" or "suppose that t is even", in this stretch."""
    found = set()
    for texts, lead, after in _mentions(sayings, start, end):
        if chosen := _CHOSEN.search(lead):
            words = [match["words"] for match in (chosen, _CALLED.match(sayings.prose, after)) if match]
            is_any = not texts[1:] or USUAL_RANGE.match(" ".join(texts))
            if not (is_any and all(map(_SAYS_NOTHING.fullmatch, words))):
                found.add(texts[0])
    return found


def singled_out(sayings: Sayings, start: int, end: int) -> set[str]:
    """As by "let t be the first round with …", "there is an i" or "i = argmax …", in this stretch."""
    found, prose = set(), sayings.prose
    for texts, lead, after in _mentions(sayings, start, end):
        is_picked = _INTRODUCED.search(lead) and _QUALIFIED.match(prose, after)
        is_an_extremum = texts[2:3] and texts[2] in _CHOICES and texts[1] in ("=", ":=", r"\in")
        if is_an_extremum or is_picked or _SINGLED_OUT.search(lead) or _DESCRIBED.match(prose, after):
            found.add(texts[0])
    return found
