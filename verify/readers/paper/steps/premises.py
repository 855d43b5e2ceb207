"""A relation of the paper as premises: which of its links count, and for which letters any value may be put."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...loose.letters import INDICES, STEP_SIZES, is_parameter, letter_of
from ...loose.problems import Premise
from ...loose.tokens import DEFINES, LOEWNER, ORDERS, Token, is_letter, spelt, tokenize
from .sayings import Saying, Sayings, is_a_name, is_a_symbol, names_in

POINT_LETTERS = frozenset(("a", "b", "u", "v", "w", "x", "y", "z", r"\theta"))
_FOR_ALL = re.compile(r"[Ff]or (?:all|any|every|each)[a-z\s~$\\(]{0,30}\x00")
_RESTRICTS = re.compile(
    r"probability|\bevent\b|\b(?:even|odd)\b|sufficiently|large enough|small enough|for some\W*\x00+\W*(?:$|we)"
)
USUAL_RANGE = re.compile(
    r"\S+ (?:(?:\\ge|>|=) [01](?![\d.])|\\in (?:\[|\\\{ [01]|\\mathbb)|\\le [A-Zn]$)|[01] (?:\\le|<) "
)
_SUBGRADIENT = re.compile(r"(.+) \\in \\partial (\S+(?: _ \S+)?) \( ([^(),;]+) \)")
_UPWARD = ("<", r"\le", r"\preceq")
_REMEMBERED = 512  # relations: each is a premise of many chains
Link = tuple[list[Token], str, list[Token], Token]


class Source(NamedTuple):
    premise: Premise
    position: int  # of the sign or the words that say it; -1 if nothing does
    words: str = ""  # of a trait, such as "f is convex"


def sources_of(saying: Saying, variables: set[str], proviso: str = "", is_far: bool = False) -> Iterator[Source]:
    if subgradient := _SUBGRADIENT.fullmatch(f"{saying.words[0]} {saying.chain.signs[0].text} {saying.words[1]}"):
        g, f, x, y = *subgradient.groups(), r"\mathfrak{y}"
        latex = rf"{f} ( {y} ) \ge {f} ( {x} ) + \langle {g} , {y} - ( {x} ) \rangle"
        yield Source(Premise(latex, (y, *sorted(subscripts(saying))), proviso, is_far), saying.chain.signs[0].start)
    for latex, letters, position in _relations(saying):
        names = tuple(sorted(variables & letters))
        yield Source(Premise(latex, names, proviso, is_far, saying.role == "supposed"), position)


@lru_cache(maxsize=_REMEMBERED)
def _relations(saying: Saying) -> list[tuple[str, set[str], int]]:
    """Each with the letters that may vary in it, and the place of its sign."""
    found = []
    for left, sign, right, token in _links(saying):
        if not _says_nothing(left, sign, right):
            ours, theirs = set(names_in(left)), set(names_in(right))
            # If a letter varied on one side of an equation only, that would say that something is constant.
            needs_both = sign == "=" and letter_of(saying.defines) not in STEP_SIZES
            letters = ours & theirs if needs_both else ours | theirs
            found.append((f"{spelt(left)} {sign} {spelt(right)}", letters, token.start))
    return found


def _says_nothing(left: list[Token], sign: str, right: list[Token]) -> bool:
    """A side is left out, as in a ≤ … ≤ b; or it is an assignment, as x = x − g is."""
    is_elided = any([token.text for token in side] == [r"\dots"] for side in (left, right))
    again = re.search(rf"(?<!\S){re.escape(spelt(left))}(?! ?[_^'(\w])", spelt(right))
    return is_elided or (sign == "=" and is_a_symbol(left) and again is not None)


def _links(saying: Saying) -> Iterator[Link]:
    """Its first side against each later one, or against its last if it is long. A list before it shares its sign."""
    chain, sides = saying.chain, saying.chain.sides
    signs = ["=" if sign.text in DEFINES else sign.text for sign in chain.signs]
    if signs == [r"\in"]:
        yield from ((left, *end, chain.signs[0]) for left in (sides[0], *chain.listed) for end in _interval(sides[1]))
    sets_a_counter = signs[0] == "=" and len(sides[0]) == 1 and not saying.defines and is_a_symbol(sides[0])
    if not set(signs) <= {*ORDERS, *LOEWNER} or sets_a_counter:
        return
    for count in (len(signs), 1) if len(signs) > 3 else range(len(signs), 0, -1):
        if sign := _joined(signs[:count]):
            yield sides[0], sign, sides[count], chain.signs[count - 1]
    if len(signs) == 2:
        yield sides[1], signs[1], sides[2], chain.signs[1]
    if len(signs) == 1 and is_a_range(saying):
        yield from ((left, signs[0], sides[1], chain.signs[0]) for left in chain.listed)


def _joined(signs: list[str]) -> str:
    """What a run of relations says of its two ends, if anything."""
    orders = [sign for sign in signs if sign != "="] or ["="]
    if len({(sign in _UPWARD, sign in LOEWNER) for sign in orders}) > 1:
        return ""
    return next((sign for sign in orders if sign in ("<", ">")), orders[0])


def _interval(space: list[Token]) -> list[tuple[str, list[Token]]]:
    texts = [token.text for token in space]
    if texts[0] in ("(", "[") and texts[-1] in (")", "]") and texts.count(",") == 1:
        comma = texts.index(",")
        low = ">" if texts[0] == "(" else r"\ge", space[1:comma]
        high = "<" if texts[-1] == ")" else r"\le", space[comma + 1 : -1]
        return [(sign, end) for sign, end in (low, high) if end and end[-1].text != r"\infty"]
    if texts == [r"\mathbb{N}"] or texts == [r"\mathbb{R}", "_", "+"]:
        return [(r"\ge", tokenize("0"))]
    return []


def is_a_range(saying: Saying) -> bool:
    """A bound on constants, such as 0 < η ≤ 1/L, or the sign of a symbol."""
    sides, sign = saying.chain.sides, saying.chain.signs[0].text
    if sum(map(len, sides)) > 14 or sign not in ("<", r"\le", r"\ge", ">", r"\in"):
        return False
    is_a_sign = is_a_symbol(sides[0]) and [token.text for token in sides[1]] == ["0"]
    return is_a_sign or all(map(is_parameter, saying.names - {r"\mathbb{N}", r"\mathbb{R}"}))


def is_restricted(saying: Saying, sayings: Sayings) -> bool:
    """Whether its sentence says that it holds only of some indices, or only with some probability."""
    if _RESTRICTS.search(sayings.prose, *saying.sentence):
        return True
    others = [other for other in sayings.between(*saying.sentence) if other is not saying and other.is_conditional]
    indices = subscripts(saying)
    return any(other.names & indices and not _is_the_usual_range(other) for other in others)


def _is_the_usual_range(saying: Saying) -> bool:
    """From 0 or 1 on, and perhaps up to some count."""
    text = " ".join(
        f"{spelt(side)} {sign.text}" for side, sign in zip(saying.chain.sides, saying.chain.signs, strict=False)
    )
    return bool(USUAL_RANGE.match(f"{text} {spelt(saying.chain.sides[-1])}"))


def is_a_value(saying: Saying) -> bool:
    """Such as x = 0 or ∇f(x) = 0, which is mostly said of one case."""
    return bool(saying.defines) and not any(names_in(saying.chain.sides[1]))


@lru_cache(maxsize=_REMEMBERED)
def defined_for(saying: Saying) -> set[str]:
    """The arguments and indices of a definition. ∇f(x) = 0 has none: its right side does not move with x."""
    left, right = saying.chain.sides[0], set(names_in(saying.chain.sides[-1])) | set(names_in(saying.chain.sides[1]))
    texts = [token.text for token in left]
    triples = zip(texts, texts[1:], texts[2:], strict=False)
    arguments = {text for a, text, b in triples if a in "(,;" and b in "),;" and is_letter(text)} - INDICES
    indices = set(names_in(left[1:])) & (INDICES - {r"\tau"} if "t" in right else INDICES)
    if not saying.defines or texts[0] in (r"\mean", r"\Pr") or is_a_name(saying.chain.sides[1]):
        return set()
    is_a_schedule = letter_of(saying.defines) in STEP_SIZES
    return (arguments if arguments <= right else set()) | (indices if is_a_schedule else indices & right)


@lru_cache(maxsize=_REMEMBERED)
def subscripts(saying: Saying) -> set[str]:
    return {
        token.text
        for side in saying.chain.sides
        for n, token in enumerate(side)
        if token.text in INDICES and any(before.text in ("_", "^") for before in side[max(0, n - 4) : n])
    }


def quantified(saying: Saying, sayings: Sayings) -> set[str]:
    """The letters that its sentence says "for all" of."""
    lists = [sayings.tokens[sayings.math_at(m.end() - 1)] for m in _FOR_ALL.finditer(sayings.prose, *saying.sentence)]
    tokens = sayings.tokens[saying.math]
    lists += [tokens[n + 1 :] for n, token in enumerate(tokens) if token.text == r"\forall"]
    return {name for each in lists for name in _listed(each)}


def _listed(tokens: list[Token]) -> Iterator[str]:
    """The x and y of "x, y ∈ C", and the t of "1 ≤ t ≤ T"."""
    texts = [token.text for token in tokens]
    texts = texts[2:] if texts and texts[0][0].isdigit() else texts
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        if is_letter(text) and following not in ("_", "^", "("):
            yield text
        elif text != ",":
            return
