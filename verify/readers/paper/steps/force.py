"""Whether an earlier formula is in force at a later place.

There are too many ways to qualify a formula to list them. So it counts outright only in a sentence of a known, plain
shape, and in any other as a proviso.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...loose.tokens import spelt
from .premises import subscripts
from .sayings import Saying, Sayings

# These read a sentence in lower case, with # for each formula.
_LINKS = (
    "then|thus|hence|therefore|so|now|next|first|second|third|finally|lastly|also|and|but|however|moreover|furthermore"
    "|further|additionally|similarly|likewise|consequently|clearly|obviously|indeed|again|here|meanwhile|together"
    "|that is|in (?:particular|addition|fact|other words|summary|total|turn)|on the (?:one|other) hand|as a result"
    "|to this end|without loss of generality"
)
_OPENERS = (
    r"#|we|it|this|these|that|the|let|define|denote|set|fix|write|take|choose|consider|suppose|assume|note|notice"
    r"|observe|recall|by|from|since|because|as|due|according|given|where|combine\w*|(?!during)\w+ing"
    r"|for (?:all|any|every|each|#)"
)
_PLAIN_START = re.compile(rf"(?:(?:{_LINKS})\b ?)*(?:$|(?:{_OPENERS})(?!\w))")
_VERBS = (
    r"have|has|get|gets|obtain|obtains|find|see|know|conclude|deduce|write|gives?(?: us)?|yields?|impl(?:y|ies|ying)"
    r"|means|follows|holds|shows|shown|states|satisf(?:y|ies)|becomes|arrive at|leads to|not(?:e|ing)|notice|observe"
    r"|recall\w*|used?|using|fact|let|letting|define|defining|denote|set|setting|fix|take|taking|choose|choosing"
    r"|suppose|assume"
)
_PLAIN_LEAD = re.compile(
    rf"(?:^|#|\b(?:{_LINKS}|{_VERBS}|where|since|because|as|by|from|i e|definition|lemma|theorem|assumption|convexity"
    r"|smoothness|inequality|the following(?: \w+)?))(?: that)?$"
)
_PICKS = re.compile(r"\b(?:such that|with|satisfying|for|all|any|each|every)$")
_PLAIN_REST = re.compile(
    rf"$|#|(?:{_LINKS}|we|it|this|where|since|because|as|by|from|due|using|holds|be|for|gives|yields|impl\w+|i e"
    r"|which (?:implies|means|gives|yields|shows|proves|completes))\b"
)
_QUALIFIES = re.compile(
    r"\b(?:in expectation|on average|up to|limit|eventually|asymptotically|initial\w*|until|e g|footnote"
    r"|for (?:example|instance)|at least one|some|most of|roughly|approximately|once|(?:re)?written as|only)\b"
)
_IS_BORNE_OUT = re.compile(r"\W*(?:Indeed|To (?:see|show|prove|verify|check) (?:this|that|why|it)|This is because)\b")
_PART = re.compile(r"\\(?:item|(?:sub)?paragraph)\b")
_SUPPOSES = re.compile(r"\b(?:[Ss]uppos|[Aa]ssum)(?:e|ing)\b|\bIf\b|\b[Oo]therwise\b")
_ABSURD = re.compile(
    r"(?P<opens>\b(?:[Ff]or|[Bb]y|[Tt]owards?|of|[Tt]o \w+) (?:a )?contradiction|\bcontrary)"
    r"|\b(?:[Cc]ontradict|absurd|impossible|violat)"
)
_BRANCH = re.compile(r"\\(?:(?P<ends>end)|[uel])?if\b", re.IGNORECASE)


def _in_words(prose: str) -> str:
    without_commands = re.sub(r"\\(?!footnote)[a-zA-Z]+", " ", prose)
    return " ".join(re.findall("[a-z]+|#", re.sub("\x00+", "#", without_commands).lower()))


def is_plainly_said(saying: Saying, sayings: Sayings) -> bool:
    start, end = saying.sentence
    lead, rest = _in_words(sayings.prose[start : saying.math.start]), _in_words(sayings.prose[saying.math.end : end])
    if _QUALIFIES.search(f"{lead} # {rest}") or _IS_BORNE_OUT.match(sayings.prose, end):
        return False
    # "Let x be such that …" says something of x, but "the first t such that …" nothing of the other indices.
    is_led_in = _PLAIN_LEAD.search(lead) or (_PICKS.search(lead) and not subscripts(saying))
    return bool(is_led_in and _PLAIN_START.match(lead) and _PLAIN_REST.match(rest))


def is_of_another_part(saying: Saying, prose: str, opening: int, position: int) -> bool:
    """Items and titled paragraphs are often cases."""
    start = saying.math.start
    return bool(_PART.search(prose, start, position) and _PART.search(prose, opening, start))


def is_of_some_rounds(saying: Saying, sayings: Sayings) -> bool:
    """A line of an algorithm that stands in a branch, or that only gives a variable its first value."""
    if (block := saying.block) is None or block.kind != "algorithm":
        return False
    before, variable = sayings.prose[block.start : saying.math.start], saying.words[0]
    if sum(-1 if match["ends"] else 1 for match in _BRANCH.finditer(before)) > 0:
        return True
    if any(mark in variable for mark in "_^"):
        return False
    later = sayings.inline_between(saying.math.end, block.end)
    may_change_in_words = bool(saying.defines) and any(spelt(tokens) == variable for _, tokens in later)  # "halve η"
    return may_change_in_words or "initial" in before.rpartition("\n")[2].lower()


def refuted_stretches(prose: str, start: int, end: int) -> Iterator[range]:
    """Each from what was supposed to the contradiction that it led to."""
    opened = None
    for match in _ABSURD.finditer(prose, start, end):
        if match["opens"]:
            opened = match.start()
            continue
        suppositions = [each.start() for each in _SUPPOSES.finditer(prose, start, match.start())]
        yield range(opened or (suppositions or [start])[-1], match.start())
        start, opened = match.end(), None


def without_the_outdated(sayings: list[Saying]) -> list[Saying]:
    """The latest comes first. Once a letter is given another value, what was said of it before is over."""
    values: dict[str, Saying] = {}
    changed: dict[str, int] = {}
    for each in sayings:
        if each.defines and each.role == "supposed":
            later = values.setdefault(each.words[0], each)
            if later.words[1] != each.words[1]:
                changed.setdefault(each.defines, later.chain.start)
    return [each for each in sayings if all(each.chain.start >= changed.get(name, 0) for name in each.names)]
