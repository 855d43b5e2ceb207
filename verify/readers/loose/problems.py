"""A chain and its premises: as plain text for a worker or a results file, and as read for the kernel."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ...exact.algebra import require
from ...logic.loose import EXTREMES, NOTHING, SCALAR, VECTOR, ZERO, Expr, Relation, stem, symbol
from .chains import chains_of
from .groups import with_wide_sums
from .letters import INDICES, STEP_SIZES, is_an_order, is_parameter, letter_of
from .meaning import DIRECTION, Meaning
from .parser import parse
from .tokens import DEFINES, LOEWNER, Token, tokenize

_SENSES = {"<": "lt", r"\le": "le", "=": "eq", r"\ge": "le", ">": "lt"} | dict.fromkeys(DEFINES, "eq")
_SURE_FUNCTIONS = ("f", "F", "g", "h")
_ITERATES = ("x", "w", r"\theta", "y", "z")
_NO_PREMISE = Relation(ZERO, "eq", ZERO)
MERGED_MEANS = "each 𝔼 is over all that is random, whatever stands below it"
WIDE_SUMS = "each sum covers all the terms after it"
KNOWN_ITERATES = "the current iterate is known under 𝔼"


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
    declared: tuple[tuple[str, str], ...] = ()  # what the paper says that a letter is: a sort, "function" or "random"
    provisos: tuple[str, ...] = ()  # of the whole reading: some of those above


def placeless(latex: str) -> list[Token]:
    return [Token(token.text, 0, 0, token.mark) for token in tokenize(latex)]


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
        self.fixed = self._fixed()
        self.known = self._iterates() if KNOWN_ITERATES in problem.provisos else frozenset[Expr]()

    def _premise(self, left: Expr, sign: str, right: Expr, variables: frozenset[str]) -> Relation:
        found = relation(self.meaning(left), sign, self.meaning(right), variables)
        return _NO_PREMISE if found is None or has_an_order(found) else found

    def side(self, tokens: list[Token]) -> Expr:
        return self.meaning(parse(tokens))

    def step(self, left: Expr, sign: str, right: Expr) -> Relation | None:
        """Raises `Rejected` if the paper says that the usual laws do not hold of one of its letters."""
        for name, kind in self.problem.declared:
            is_a_factor = kind == "map" and name in self.meaning.brackets.bare
            require(
                not (name in left.free | right.free and (kind == "complex" or is_a_factor)),
                f"{name} is no real number or matrix",
            )
        if sign not in LOEWNER:
            return relation(left, sign, right)
        left, right = (Expr("dot", (DIRECTION, side * DIRECTION)) for side in (left, right))
        return relation(left, LOEWNER[sign], right)

    def _parts(self) -> list[Expr]:
        return [part for each in (*self.sides, *(premise.gap for premise in self.premises)) for part in each.walk()]

    def _fixed(self) -> frozenset[str]:
        """Constants, counters, step sizes and optimal points, unless something shows one of them to be random."""
        parts = self._parts()
        random = {stem(name) for name, kind in self.problem.declared if kind == "random"}
        for label, body in (part.args for part in parts if part.op == "mean"):
            random |= label.free - INDICES - {"T"}
            random |= set(map(stem, body.free - INDICES)) if len(body.free - INDICES) == 1 else set()

        for each in (each for each in self.premises if each.sense == "eq" and each.low.op == "sym" and each.low.args):
            if any(part.sort != SCALAR or not is_parameter(part.name) for part in each.high.walk() if part.op == "sym"):
                random.add(stem(each.low.name))  # a step size that adapts

        def is_fixed(part: Expr) -> bool:
            if part.args:
                return part.sort == SCALAR and is_parameter(part.name) and letter_of(part.name) in (*STEP_SIZES, "L")
            is_a_function = part.name in _SURE_FUNCTIONS and part.name in self.meaning.brackets.functions
            is_an_optimum = part.name.endswith(("^{*}", "_{*}")) or part is DIRECTION
            return is_a_function or is_an_optimum or (part.sort == SCALAR and is_parameter(part.name))

        return frozenset(
            part.name for part in parts if part.op == "sym" and stem(part.name) not in random and is_fixed(part)
        )

    def _iterates(self) -> frozenset[Expr]:
        """The earliest term of each sequence of points."""
        terms = [
            p
            for p in self._parts()
            if p.op == "sym" and p.sort == VECTOR and letter_of(p.name) in _ITERATES and "?" not in str(p)
        ]
        earlier = {p.name for p in terms if p.args and p.args[-1].op == "add" and p.args[-1].args[-1].op == "neg"}
        return frozenset(
            p
            for p in terms
            if not p.args
            or (
                p.args[-1].op == "sym"
                if p.name not in earlier
                else p.args[-1].op == "add" and p.args[-1].args[-1].op == "neg"
            )
        )

    def add_customary_premises(self) -> None:
        for premise in [*self._signs(), *self._coordinates()]:
            self.premises.append(self._premise(*_draft(premise, len(self.premises))))
            self.problem = self.problem._replace(premises=(*self.problem.premises, premise))

    def _signs(self) -> Iterator[Premise]:
        """A count is not negative. Other constants are usually positive, but that is a proviso."""
        equations = (premise.gap for premise in self.premises if premise.sense == "eq")
        parts = [part for each in (*self.sides, *equations) for part in each.walk()]
        counts = {part.args[2].name for part in parts if part.op == "sum"}
        constants = {
            p.name
            for p in parts
            if p.op == "sym" and p.name in self.fixed and p.sort == SCALAR and is_parameter(p.name)
        }
        bound = {
            name
            for part in parts
            if part.op in EXTREMES and r"\ge" not in part.args[0].name
            for name in part.args[0].free
        }
        bound |= {
            each.low.name for each in self.premises if each.sense != "eq" and not self._may_be_positive(each.high)
        }
        for name in sorted(constants - bound - {r"\pi", r"\infty"}):
            if "?" not in name and not name.endswith("^"):
                letter, variables = (f"{{{stem(name)}}}_i", ("i",)) if name.endswith("_") else (name, ())
                yield from [Premise(rf"{letter} \ge 0")] * (name in counts)
                yield Premise(f"{letter} > 0", variables, f"{stem(name)}{'_i' * bool(variables)} > 0")

    @staticmethod
    def _may_be_positive(bound: Expr) -> bool:
        return bound is not ZERO and bound.op != "neg"

    def _coordinates(self) -> Iterator[Premise]:
        """⟨u, v⟩ is Σ u_i v_i, if the chain has both the vectors and a sum over their entries."""
        parts = [part for side in self.sides for part in side.walk()]
        vectors = sorted({p.name for p in parts if p.op == "sym" and p.sort == VECTOR and not p.args})
        found = set()
        for variable, low, high, body in (
            p.args
            for p in parts
            if (p.op == "sum" and p.args[1].value == 1 and p.args[2].op == "sym")
            or (p.op == "sum" and p.args[1] is NOTHING)
        ):
            inner, i = set(body.walk()), variable.name
            entries = {
                name: f"{{{name}}}_{{{i}}}" for name in vectors if Expr("sym", (variable,), f"{name}_", SCALAR) in inner
            }
            entries |= {
                name: f"{name}({i})"
                for name in vectors
                if Expr("apply", (symbol(name), variable), sort=SCALAR) in inner
            }
            limits = f"_{{{i}}}" if low is NOTHING else f"_{{{i}=1}}^{{{high.name}}}"
            for u, v in itertools.combinations_with_replacement(entries, 2):
                found.add(rf"\langle {u}, {v} \rangle = \sum{limits} {entries[u]} {entries[v]}")
            found |= {rf"\|{u}\|_1 = \sum{limits} |{entry}|" for u, entry in entries.items()}
        return (Premise(latex, proviso="the sum runs over all coordinates") for latex in sorted(found))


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
