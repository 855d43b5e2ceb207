"""The variables of a quantifier, their sorts, and the conditions on them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..logic.terms import Term, all_of, conjuncts
from ..notation.latex import latex_name
from .conditions import Conditions
from .drafts import named
from .entries import Quantifier
from .grammar import Node
from .names import Names, Spelling, lone_name
from .source import Formula

Trees = Callable[[Formula], Node]
# The sets of `Names` that a quantifier may put its variable in.
_SORTS, _RANGES = ("integers", "reals", "vectors"), ("naturals", "from_one", "all_integers", "in_intervals")


@dataclass(frozen=True)
class Span:
    variables: dict[str, str]  # the name that each has while the claim is read, and its own
    conditions: tuple[Term, ...]
    is_universal: bool = True


@dataclass(frozen=True)
class Said:
    """A hypothesis or a conclusion, under its quantifiers."""

    term: Term
    formula: Formula
    spans: tuple[Span, ...] = ()  # the outermost first

    @property
    def bound(self) -> set[str]:
        return {name for span in self.spans for name in span.variables}

    def map(self, change: Callable[[Term], Term]) -> Said:
        spans = tuple(replace(span, conditions=tuple(map(change, span.conditions))) for span in self.spans)
        return Said(change(self.term), self.formula, spans)

    def terms(self) -> list[Term]:
        return [self.term, *(condition for span in self.spans for condition in span.conditions)]


def with_asides(hypothesis: Said) -> list[Said]:
    """In "for all k ≥ 0 with q < 1", the condition on q restricts no k: it is a hypothesis of its own."""
    asides = [term for span in hypothesis.spans for term in span.conditions if not term.free & hypothesis.bound]
    spans = (replace(s, conditions=tuple(c for c in s.conditions if c not in asides)) for s in hypothesis.spans)
    return [replace(hypothesis, spans=tuple(spans)), *(Said(term, hypothesis.formula) for term in asides)]


def name_of(side: Node) -> str:
    factor = lone_name(side)
    return "" if factor is None else Spelling(factor).name


def variables_of(tree: Node, subscripts: set[str]) -> list[str]:
    """In k ≥ m it is k, and in 1 ≤ i < j ≤ n both i and j. An end counts too if it is among the `subscripts`."""
    found: list[str] = []
    for clause in tree.children[::2]:
        chain = clause.only("chain")
        sides = [name_of(side) for side in chain.children[::2]] if chain else []
        if len(sides) > 1 and chain is not None and chain.children[1].value == "eq":
            return [*found, sides[0]]  # what follows is the rest of 1, …, n
        inner = sides[1:-1] or [name for name in sides if name][:1]
        found += [name for name in sides if name in inner or (name in subscripts and name in ("i", "j", "k", "l"))]
    return [name for name in dict.fromkeys(found) if name]


def conditions_of(quantifier: Quantifier, trees: Trees, names: Names) -> Term:
    bare = all(map(name_of, trees(quantifier.span).children[::2]))
    formulas = [quantifier.span] * (not bare) + list(quantifier.more)
    return all_of(*(Conditions(formula, names).hypothesis(trees(formula)) for formula in formulas))


def bound_apart(quantifier: Quantifier, own: list[str], trees: Trees, names: Names) -> tuple[Span, dict[str, Term]]:
    """Each variable gets a name that nothing else has, so that its sort says nothing of a free one of that letter."""
    inner = replace(names)
    for kind in (*_SORTS, *_RANGES):
        setattr(inner, kind, set())
    inner.shapes = []
    condition = conditions_of(quantifier, trees, inner)
    names.dimension = inner.dimension
    for name in sorted((inner.integers | inner.vectors) - set(map(names.letter, own))):
        raise quantifier.span.error(0, f"say what {latex_name(name)} is in a hypothesis of its own")
    apart = {names.letter(name): names.hide(name) for name in own}
    stated_shapes = [(name, shape) for name, shape in names.shapes if name not in dict(inner.shapes) and name in apart]
    names.shapes += [(apart.get(name, name), shape) for name, shape in (*inner.shapes, *stated_shapes)]
    for name, hidden in apart.items():
        stated = name in inner.integers | inner.reals | inner.vectors
        for kind in (*_SORTS, *_RANGES):
            if name in getattr(inner if stated or kind in _RANGES else names, kind):
                getattr(names, kind).add(hidden)
    renaming = {name: named(hidden) for name, hidden in apart.items()}
    conditions = conjuncts(condition.substitute(renaming))
    return Span({hidden: name for name, hidden in apart.items()}, conditions, quantifier.is_universal), renaming
