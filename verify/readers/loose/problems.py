"""A chain and its premises: as plain text for a worker or a results file, and as read for the kernel."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ...exact.algebra import require
from ...logic.loose import ZERO, Expr, Relation, stem, symbol
from . import conventions
from .chains import chains_of
from .groups import short_groups, with_wide_sums
from .letters import is_an_order
from .meaning import DIRECTION, Meaning
from .parser import parse
from .tokens import DEFINES, LOEWNER, Token, spelt, tokenize

_SENSES = {"<": "lt", r"\le": "le", "=": "eq", r"\ge": "le", ">": "lt"} | dict.fromkeys(DEFINES, "eq")
_ALL_COORDINATES = "the sum runs over all coordinates"
_NO_PREMISE = Relation(ZERO, "eq", ZERO)
MERGED_MEANS = "each 𝔼 is over all that is random, whatever stands below it"
WIDE_SUMS = "each sum covers all the terms after it"
KNOWN_ITERATES = "the current iterate is known under 𝔼"
SPECIAL = "special"  # declared of a letter whose powers obey a law that is not read, as a projection's do


class Premise(NamedTuple):
    latex: str  # one relation
    variables: tuple[str, ...] = ()  # it holds for all values of these
    proviso: str = ""  # what must be so for it to hold here, if the paper does not say that it is
    is_far: bool = False  # it may be about another method or model, with the same letters
    is_a_choice: bool = False  # as "let h = 1/n" is. Another choice for the same symbol is of another time.


class Problem(NamedTuple):
    sides: tuple[str, ...]
    signs: tuple[str, ...]
    premises: tuple[Premise, ...] = ()  # the nearest first
    declared: tuple[tuple[str, str], ...] = ()  # what the paper says that a letter is, such as a sort or "random"
    provisos: tuple[str, ...] = ()  # of the whole reading: some of those above


def placeless(latex: str) -> list[Token]:
    return list(_placeless(latex))


@lru_cache(maxsize=2048)  # each reading of a chain, and its neighbours, have the same premises
def _placeless(latex: str) -> tuple[Token, ...]:
    return tuple(Token(token.text, 0, 0, token.mark) for token in tokenize(latex))


def relation(left: Expr, sign: str, right: Expr, variables: frozenset[str] = frozenset()) -> Relation | None:
    if sign not in _SENSES:
        return None
    low, high = (right, left) if sign in (r"\ge", ">", "=:") else (left, right)
    if _SENSES[sign] == "eq" and low.op not in ("sym", "apply") and high.op in ("sym", "apply"):
        low, high = high, low
    return Relation(low, _SENSES[sign], high, variables)


def has_an_order(each: Relation) -> bool:
    return any(part.op == "apply" and is_an_order(part.args[0].name) for part in each.gap.walk())


class Reading:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.tokens = problem, list(map(placeless, problem.sides))
        own = [parse(with_wide_sums(side) if WIDE_SUMS in problem.provisos else side) for side in self.tokens]
        drafts = [_draft(premise, n) for n, premise in enumerate(problem.premises)]
        ordered = [Expr("loewner", (side,)) for side in own if any(sign in LOEWNER for sign in problem.signs)]
        chains = [own, *([side] for side in ordered), *([left, right] for left, _, right, _ in drafts)]
        self.meaning = Meaning(chains, dict(problem.declared), MERGED_MEANS in problem.provisos)
        self.sides = list(map(self.meaning, own))
        self.premises = [self._premise(*draft) for draft in drafts]
        random = {stem(name) for name, kind in problem.declared if kind == "random"}
        self.fixed = conventions.fixed_names(self.sides, self.premises, random, self.meaning.brackets.functions)
        self.known: frozenset[Expr] = frozenset()
        if KNOWN_ITERATES in problem.provisos:
            self.known = conventions.current_iterates(self.sides, self.premises)

    def _premise(self, left: Expr, sign: str, right: Expr, variables: frozenset[str]) -> Relation:
        found = relation(self.meaning(left), sign, self.meaning(right), variables)
        return _NO_PREMISE if found is None or has_an_order(found) else found

    def side(self, tokens: list[Token]) -> Expr:
        return self.meaning(parse(tokens))

    def step(self, left: Expr, sign: str, right: Expr) -> Relation | None:
        """Raises `Rejected` if the paper says that the usual laws do not hold of one of its letters."""
        for name, kind in self.problem.declared:
            is_a_factor = kind == "map" and name in self.meaning.brackets.bare
            if kind == "complex" or is_a_factor:
                require(name not in left.free | right.free, f"{name} is no real number or matrix")
        if sign not in LOEWNER:
            return relation(left, sign, right)
        left, right = (Expr("dot", (DIRECTION, side * DIRECTION)) for side in (left, right))
        return relation(left, LOEWNER[sign], right)

    def add_customary_premises(self) -> None:
        signs = [Premise(*each) for each in conventions.signs(self.sides, self.premises, self.fixed)]
        if wanted := conventions.complements(self.sides, self.premises, self.fixed):
            groups = {self.side(group): spelt(group) for side in self.tokens for group in short_groups(side)}
            texts = sorted(f"{groups[each]} > 0" for each in wanted & groups.keys())
            signs += [Premise(text, (), text) for text in texts]
        sums = [Premise(latex, (), _ALL_COORDINATES) for latex in sorted(conventions.coordinates(self.sides))]
        for premise in (*signs, *sums):
            self.premises.append(self._premise(*_draft(premise, len(self.premises))))
        self.problem = self.problem._replace(premises=(*self.problem.premises, *signs, *sums))


@lru_cache(maxsize=2048)
def _draft(premise: Premise, position: int) -> tuple[Expr, str, Expr, frozenset[str]]:
    """Its variables are renamed, so that they are not taken for the step's letters."""
    chains = chains_of(placeless(premise.latex))
    if len(chains) != 1 or len(chains[0].signs) != 1:
        return ZERO, "", ZERO, frozenset()
    names = {name: symbol(f"{name}?{position}") for name in premise.variables}
    left, right = (parse(side).substitute(names) for side in chains[0].sides)
    sign, variables = chains[0].signs[0].text, frozenset(each.name for each in names.values())
    if sign in LOEWNER:
        return Expr("loewner", (left,)), LOEWNER[sign], Expr("loewner", (right,)), variables | {DIRECTION.name}
    return left, sign, right, variables
