"""What the names in a claim's formulas stand for."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ..logic.classes import Variable
from ..logic.terms import Term, fresh
from .drafts import UNNAMED_SIZES, named
from .entries import Hidden
from .grammar import Node
from .source import Formula
from .tokens import Token

SPECIAL_FUNCTIONS = {"W": "W", "W_0": "W", "W_-1": "Wm1", "Gamma": "gamma"}
_OF_MAPS = {"map", "monotone", "strongly_monotone", "cocoercive", "averaged"}
_NAME_MARKS = ("star", "dagger", "plus")


@dataclass
class Model:
    """What is said of one function, family of functions, map or set."""

    flags: dict[str, None] = field(default_factory=dict)
    parameters: dict[str, Term] = field(default_factory=dict)
    on_numbers: bool | None = None  # None until something shows what it acts on

    @property
    def kind(self) -> str:
        if self.flags.keys() & _OF_MAPS or self.parameters.keys() & _OF_MAPS:
            return "map"
        return next((kind for kind in ("set", "family", "deviation") if kind in self.flags), "function")


class Comparator(NamedTuple):
    """The point of a minimum over points, or with the `sense` −1 of a maximum."""

    point: str
    guard: Term
    sense: int
    misplaced: Exception


class Moving(NamedTuple):
    """A variable that tends to a point; with the `side` 1 from above, and with −1 from below."""

    name: str
    point: Term
    side: int


@dataclass
class Names:
    declared: set[str] = field(default_factory=set)
    plain: set[str] = field(default_factory=set)  # used somewhere without a bracket after it
    defined: set[str] = field(default_factory=set)  # the left sides under where, with their scripts
    indices: dict[str, set[str]] = field(default_factory=dict)  # the names made by subscripting each letter
    alone: set[str] = field(default_factory=set)  # used somewhere without a letter after it
    outside_runs: set[str] = field(default_factory=set)  # letters that occur outside long runs
    sequences: dict[str, str] = field(default_factory=dict)  # the script that holds the index: SUB or SUP
    functions: dict[str, tuple[list[str], Term]] = field(default_factory=dict)
    free_sequences: set[str] = field(default_factory=set)  # those that no recurrence defines
    families: dict[str, tuple[Term, Term]] = field(default_factory=dict)  # the ends of a list such as a_1, …, a_n
    coordinates: frozenset[str] = frozenset()  # vectors whose subscripts, or single names such as x_1, are entries
    subscripted: dict[str, tuple[str, str]] = field(default_factory=dict)  # for x_1: the letter, and the subscript
    models: dict[str, Model] = field(default_factory=dict)
    optima: dict[str, list[Term]] = field(default_factory=dict)  # of a defined function, or of one over a set
    comparators: dict[Term, Comparator] = field(default_factory=dict)  # by what is minimised
    counts: dict[str, None] = field(default_factory=dict)  # the ends of ranges such as {1, …, n}
    naturals: set[str] = field(default_factory=set)  # said to lie in ℕ, which may have 0
    from_one: set[str] = field(default_factory=set)  # said in so many signs to be at least 1
    all_integers: set[str] = field(default_factory=set)  # said to lie in ℤ
    bound: set[str] = field(default_factory=set)  # the names that the variables of quantifiers have meanwhile
    moduli: list[Term] = field(default_factory=list)
    in_intervals: set[str] = field(default_factory=set)  # said to lie in one, as in (0, 1]
    declared_terms: list[Term] = field(default_factory=list)
    dimension: Term | None = None
    shapes: list[tuple[str, tuple[Term, ...]]] = field(default_factory=list)  # as stated, of vectors and matrices
    shapes_of_constants: set[Term] = field(default_factory=set)  # the n of I_n
    has_matrices: bool = False
    matrix_letters: set[str] = field(default_factory=set)  # those that are plainly matrices
    symmetric: set[str] = field(default_factory=set)
    simplices: set[str] = field(default_factory=set)
    random: dict[str, Variable] = field(default_factory=dict)  # each with its law and its group, but no shape yet
    random_letters: set[str] = field(default_factory=set)  # those, and the names that are defined by them
    moving: list[Moving] = field(default_factory=list)  # at most one
    hidden: list[str] = field(default_factory=list)  # the constants of O(·) and its like
    has_a_remainder: bool = False  # such as O(g)
    constants: dict[str, Hidden] = field(default_factory=dict)  # the author's own
    unranged: dict[str, Exception] = field(default_factory=dict)  # the variables of extremes that state no range
    letters: set[str] = field(default_factory=set)  # all that the claim has
    integers: set[str] = field(default_factory=set)
    reals: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    places: dict[Term, tuple[Formula, int]] = field(default_factory=dict)
    sides: dict[tuple[Term, Term], tuple[Formula, int]] = field(default_factory=dict)  # by relation and side

    @property
    def common_size(self) -> Term:
        """Of all vectors, in a claim with no matrix."""
        return self.dimension or named("dim")

    def letter(self, name: str) -> str:
        """The name of a plain letter. Beside a sequence x_k, the letter x is another thing."""
        return f"{name}_" if name in self.sequences or name in self.free_sequences else name

    def hide(self, name: str) -> str:
        """A name for a bound variable that nothing else has, so that its sort says nothing of a free one."""
        self.bound.add(hidden := f"{name}#{len(self.bound)}")
        return hidden

    def new_letter(self, choices: str) -> str:
        self.letters.add(letter := fresh(next((c for c in choices if c not in self.letters), choices[0]), self.letters))
        return letter

    def stated_sizes(self) -> set[Term]:
        sizes = {size for _, shape in self.shapes for size in shape} | self.shapes_of_constants
        return {size for size in (*sizes, self.dimension) if size is not None and size.name not in UNNAMED_SIZES}

    def may_start_at_zero(self, name: str) -> bool:
        return name in self.naturals - self.from_one

    def notice(self, tree: Node) -> None:
        """Record how a formula uses its letters, before any formula is read."""
        self.letters |= {token.value for token in tree.tokens() if token.type == "NAME"}
        subscripts = [script for script in tree.nodes("script") if script.children[0].type == "SUB"]
        in_subscripts = {term for script in subscripts for term in script.nodes("term")}
        for term in tree.nodes("term"):
            for item, following in zip(term.children, [*term.children[1:], None], strict=True):
                if item.type == "factor" and item.children[0].type == "NAME":
                    self._notice_letter(term, item, following, term in in_subscripts)

    def _notice_letter(self, term: Node, factor: Node, following: Node | None, lowered: bool) -> None:
        spelt, token = Spelling(factor), factor.children[0]
        if not (lowered or spelt.may_be_called_on(following)):
            self.plain.add(spelt.name)
        if not starts_with_letter(following):
            self.alone.add(spelt.name)
        if spelt.index is not None:
            self.indices.setdefault(spelt.sequence, set()).add(spelt.name)
        if len(token.run) < 3 or (len(token.run) == 3 and not _looks_like_a_word(term, factor)):
            self.outside_runs.add(token.value)


def is_capital(name: str) -> bool:
    return name[:1].isupper()


def text_of(part: Node | Token) -> str:
    """Its tokens' values, without braces."""
    tokens = part.tokens() if isinstance(part, Node) else [part]
    return "".join(token.value for token in tokens if token.type not in ("LBRACE", "RBRACE"))


def starts_with_letter(item: Node | Token | None) -> bool:
    return isinstance(item, Node) and item.children[0].type == "NAME"


def lone_name(side: Node) -> Node | None:
    """Its one factor, if that is a name with no exponent."""
    factor = side.only("factor")
    return factor if factor is not None and starts_with_letter(factor) and not Spelling(factor).rest else None


def as_sum(*items: Node | Token) -> Node:
    """Some items of a product, in the form that a reader takes."""
    return Node("sum", [Node("term", list(items))])


def _looks_like_a_word(term: Node, item: Node) -> bool:
    """A run of letters before a bracket, or one with a vowel that stands apart after something else."""
    run, position = item.children[0].run, term.children.index(item)
    in_run = [other.type == "factor" and getattr(other.children[0], "run", "") == run for other in term.children]
    start = in_run.index(True)
    following = next((other for n, other in enumerate(term.children) if n > position and not in_run[n]), None)
    apart = start > 0 and term.children[start - 1].type == "factor" and term.children[start].children[0].space
    return is_call_bracket(following) or bool(apart and run.islower() and set(run) & set("aeiou"))


def is_call_bracket(item: Node | Token | None) -> bool:
    if not isinstance(item, Node) or item.children[0].type != "bracket":
        return False
    return item.children[0].children[0].value in ("(", "[")


class Spelling:
    """A factor that starts with a letter, split into its name, its subscript and what else follows."""

    def __init__(self, factor: Node, index_script: str = "SUB") -> None:
        token, *scripts = factor.children
        self.stem, self.marks = token.value, ""
        self.index: Node | None = None
        self.rest: list[Node | Token] = []
        for script in scripts:
            if script.type == "MARK" and script.value == "prime":
                self.stem += "prime"
            elif script.type == "MARK" and script.value in _NAME_MARKS:
                self.marks += f"_{script.value}"
            elif script.type == "MARK" and script.value.isalpha() and script.value != "top":
                self.stem += f"_{script.value}"
            elif script.type == "script" and script.children[0].type == index_script and self.index is None:
                self.index = script.children[1]
            else:
                self.rest.append(script)

    def may_be_called_on(self, following: Node | Token | None) -> bool:
        """True of g(x), g^2(x) and g^{-1}(1-x). In L^2(1+x), the brackets have another reason to be there."""
        if not isinstance(following, Node) or not is_call_bracket(following):
            return False
        if not self.rest or self.name in SPECIAL_FUNCTIONS:
            return True
        if not isinstance(self.rest[0], Node):
            return False
        exponent = "".join(token.value for token in self.rest[0].children[1].children[1].tokens())
        needless = following.children[0].children[1].only("factor") is not None
        return exponent == "-1" or (needless and exponent.isdigit())

    @property
    def sequence(self) -> str:
        return self.stem + self.marks

    @property
    def name(self) -> str:
        if self.index is None:
            return self.sequence
        inner = [t for t in self.index.tokens() if t.type not in ("LBRACE", "RBRACE", "OPEN", "CLOSE")]
        return f"{self.stem}_{''.join('_' if t.type == 'COMMA' else t.value for t in inner)}{self.marks}"
