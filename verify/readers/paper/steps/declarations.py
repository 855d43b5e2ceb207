"""What a paper says that its letters are: matrices, vectors, functions, random, complex. Also what its norm is."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from ....logic.loose import MATRIX, SYMMETRIC, VECTOR
from ...loose.chains import chains_of
from ...loose.groups import outermost
from ...loose.letters import STEP_SIZES, is_capital
from ...loose.meaning import OTHER_BASE
from ...loose.parser import parse
from ...loose.problems import SPECIAL
from ...loose.tokens import RELATIONS, Token, spelt
from ..statements.meaning import CONVENTIONS
from .sayings import Sayings, is_a_symbol, names_in

Declaration = tuple[int, str, str]  # a place, a name, and what that is said to be
_NOUNS = re.compile(
    r"(?P<symmetric>(?<![\w-])(?<!not )(?<!necessarily )(?:symmetric|positive[- ](?:semi-?\s*)?definite|PSD|Laplacian))"
    r"|(?P<matrix>matri(?:x|ces)|(?<!non)(?<!non-)linear (?:operator|map)|Hessians?|Jacobians?|covariances?"
    r"|transition (?:kernel|operator)s?|preconditioners?|projectors?|Gramians?|Fisher information|rotations?)"
    r"|(?P<map>non-?expansive|non-?linear (?:operator|map)|contraction)|(?P<complex>complex\b|non-?real\b)"
    r"|(?P<random>random\b|Rademacher|noise|adaptive|drawn|sampled|distributed|(?:mini-?)?batch\b(?![- ]size)"
    r"|(?:stopping|hitting|exit|return) time|(?:first|last) (?:time|round|iteration|step|index)|training s(?:et|ample)"
    r"|number of (?:times|pulls|mistakes|visits|successes|\w+ (?:until|before|in which|where|that))"
    r"|uniform(?:ly)?\b|Bernoulli|Gaussian|i\.i\.d"
    r"|\b(?:[Dd]raw|[Ss]ample)(?=[\s~$\\(]*\x00+[$\\)]*\s+(?:from|uniform|at random|according)))"
)
# Such a letter obeys a law of its own, as P² = P, which is not read.
_SPECIAL = re.compile(r"projection|projector|idempotent|orthogonal|unitary|unit vector|Bernoulli|Rademacher|indicator")
_OF_TWO_VALUES = re.compile(r"\\in \\\{ (?:0 , 1|\\pm 1|[-+]? ?1 , [-+]? ?1) \\\}")
_ADAPTS = re.compile(r"Ada[A-Z]?[a-z]|adaptive|line[- ]search|Armijo|backtracking|Polyak step|depends? on")
_STEP_SIZE = re.compile(r"step[- ]?sizes?|learning rates?")
_BEFORE_A_NOUN = re.compile(
    r"[$\\()\s]*(?:(?:is|are|be|denotes?)\s+(?:(?!not |of |for |with |that )\S+\s+){0,5}|(?:the|an?)\s+(?:\w+\s+)?)"
)
_AFTER_A_NOUN = re.compile(r"\w*\}?(?:\s+(?:matri|variable|vector|number|map|operator)\w*)?[\s~$\\(]*")
_AND = re.compile(r"[$\\()\s,]*(?:and)?[$\\()\s]*")
_USUAL_NORM = re.compile(r"Euclidean|Hilbert|spectral|operator norm|Frobenius|\b2-norm|inner product")
_ANY_NORM = re.compile(r"(?:arbitrary|general|any|some|dual) norm|Banach|normed")


def declarations(sayings: Sayings) -> dict[str, list[tuple[int, str]]]:
    """By name, in order. A name ends in _ if it was declared with an index."""
    found = defaultdict(list)
    for position, name, kind in sorted(
        [
            *_by_nouns(sayings),
            *_by_spaces(sayings),
            *_adaptive(sayings),
            *_norms(sayings),
            *_special(sayings),
            *_bases(sayings),
        ]
    ):
        found[name].append((position, kind))
    return found


def step_sizes(sayings: Sayings) -> Iterator[tuple[int, str]]:
    for match in _STEP_SIZE.finditer(sayings.prose):
        yield from ((match.start(), spelt(each)) for each in _named_by(sayings, match))


def _named_by(sayings: Sayings, noun: re.Match[str]) -> list[list[Token]]:
    """As in "the matrix A" and "A and B are matrices"."""
    gap = _AFTER_A_NOUN.match(sayings.prose, noun.end())
    found = [tokens for _, tokens in sayings.inline_between(gap.end(), gap.end() + 1)] if gap else []
    later = None
    for position, tokens in reversed(sayings.inline_between(max(0, noun.start() - 160), noun.start())):
        end = sayings.math_at(position).end
        is_named = _BEFORE_A_NOUN.fullmatch(sayings.prose, end, noun.start())
        if is_named or (later is not None and _AND.fullmatch(sayings.prose, end, later)):
            found.append(tokens)
            later = position
    return [item for tokens in found for item in items_of(tokens) if item and is_a_symbol(item)]


def _by_nouns(sayings: Sayings) -> Iterator[Declaration]:
    for match in _NOUNS.finditer(sayings.prose):
        kind = match.lastgroup or ""
        for name in (parse(each).name for each in _named_by(sayings, match)):
            if name and (kind not in (MATRIX, SYMMETRIC) or is_capital(name)):
                yield match.start(), name, kind


def _special(sayings: Sayings) -> Iterator[Declaration]:
    named = [(match.start(), each) for match in _SPECIAL.finditer(sayings.prose) for each in _named_by(sayings, match)]
    for math, tokens in sayings.tokens.items():
        if not math.is_display and _OF_TWO_VALUES.search(spelt(tokens)):
            named += [(math.start, each) for each in items_of(tokens) if each and is_a_symbol(each)]
    yield from ((position, f"{name} is", SPECIAL) for position, each in named if (name := parse(each).name))


def _adaptive(sayings: Sayings) -> Iterator[Declaration]:
    """A step size that is chosen by what the method sees is as random as that is."""
    for match in _ADAPTS.finditer(sayings.prose):
        for _, tokens in sayings.inline_between(*sayings.sentence_at(match.start())):
            if tokens[0].text in STEP_SIZES:
                yield match.start(), f"{tokens[0].text}_", "random"


def _by_spaces(sayings: Sayings) -> Iterator[Declaration]:
    """As in A ∈ ℝ^{n × d}, A ⪰ 0, X ∼ P and f : C → ℝ."""
    for math, tokens in sayings.tokens.items():
        texts = {token.text for token in tokens}
        if {":", r"\to"} <= texts and (name := function_in(tokens)):
            yield math.start, name.split()[0], "function"
        if math.is_display or not texts & {r"\in", r"\sim", r"\succeq", r"\succ", r"\preceq"}:
            continue
        for chain in (chain for chain in chains_of(tokens) if chain.is_whole):
            kind = _kind_of(chain.signs[0].text, [token.text for token in chain.sides[1]])
            symbols = (parse(side) for side in (*chain.listed, chain.sides[0]) if kind and is_a_symbol(side))
            yield from ((math.start, each.name, kind) for each in symbols if each.op == "sym")


def _kind_of(sign: str, space: list[str]) -> str:
    if sign != r"\in":
        return "random" if sign == r"\sim" else SYMMETRIC if "succ" in sign or "prec" in sign else ""
    if space[0] != r"\mathbb{R}":
        return {r"\mathbb{S}": SYMMETRIC * ("-" not in space), r"\mathbb{C}": "complex"}.get(space[0], "")
    if "^" not in space or space[-2:] == ["^", "+"]:
        return "scalar"
    return MATRIX if r"\cdot" in space and space[-1] == "}" else VECTOR


def _norms(sayings: Sayings) -> Iterator[Declaration]:
    """Wherever ‖·‖ is introduced, it is Euclidean only if the sentence says so."""
    for match in _ANY_NORM.finditer(sayings.prose):
        yield match.start(), r"\|", "any norm"
    for math, tokens in sayings.tokens.items():
        if [token.text for token in tokens[:4]] in ([r"\|", r"\cdot", r"\|"], [r"\|", r"\cdot", r"\|", "="]):
            start, end = sayings.sentence_at(math.start)
            sentence = sayings.paper.text[start:end]
            is_usual = _USUAL_NORM.search(sentence) or re.search(r"_\s*\{?2", sentence)
            yield end, r"\|", "usual norm" if is_usual and not _ANY_NORM.search(sentence) else "any norm"


def _bases(sayings: Sayings) -> Iterator[Declaration]:
    rule = CONVENTIONS["logarithm"]
    for match in re.finditer(r"\b(?:base|binary|natural)\b", sayings.prose):
        sentence = sayings.paper.text[slice(*sayings.sentence_at(match.start()))]
        if rule.is_about.search(sentence):
            yield match.start(), r"\log", "natural" if rule.is_ours(sentence, "") else OTHER_BASE


def items_of(tokens: list[Token]) -> list[list[Token]]:
    """Of a list, up to any relation or colon."""
    items, start = [], 0
    for n in (n for n in outermost(tokens) if tokens[n].text in (",", ":", ".", *RELATIONS)):
        items.append(tokens[start:n])
        start = n + 1
        if tokens[n].text != ",":
            return items
    return [*items, tokens[start:]]


def function_in(tokens: list[Token]) -> str:
    """The f of f, f(x) or f : C → ℝ."""
    item = items_of(tokens)[0]
    if not item or not is_a_symbol(item) or not any(names_in(item)):
        return ""
    texts = [token.text for token in item]
    opens = [n for n, text in enumerate(texts) if text == "(" and texts[:n].count("{") == texts[:n].count("}")]
    has_several = opens and any(text in (",", ";") for text in texts[opens[0] :])
    return "" if has_several else spelt(item[: opens[0] if opens else None])
