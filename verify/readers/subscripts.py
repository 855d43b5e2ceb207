"""Which subscripted letters are sequences that no recurrence defines. Any other is a name of its own, as L_g is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from .grammar import Node
from .names import Names, Spelling, starts_with_letter
from .tokens import Token
from .vocabulary import COUNTERS, INDEX_LETTERS


@dataclass(frozen=True)
class Use:
    stem: str
    name: str
    letters: frozenset[str]  # in its subscript
    is_running: bool  # whether a sum, a quantifier or a recurrence binds one of them


def bound_letters(tree: Node) -> set[str]:
    """The variables of the sums, products and extremes in a formula."""
    found = set()
    for factor in tree.nodes("factor"):
        atom, *scripts = factor.children
        if atom.type in ("WORD", "FUNC") and atom.value in ("sum", "product", "min", "max", "inf", "sup", "lim"):
            for script in (s for s in scripts if s.type == "script" and s.children[0].type == "SUB"):
                sides = next(script.nodes("chain")).children[::2]
                found |= letters_of(sides[len(sides) == 3])
                if each := one_sum_each({"SUB": script.children[1]}):
                    found |= bound_letters(Node("factor", [atom, *each[1]]))
    for clauses in (listed.children[::2] for listed in tree.nodes("list")):
        for span in (span for mark, span in pairwise(clauses) if next(mark.tokens()).value in ("#every", "#some")):
            sides = span.children[0].children[::2]
            found |= letters_of(sides[len(sides) == 3])
    return found


def one_sum_each(limits: dict[str, Node]) -> list[list[Node]]:
    """The scripts of two sums, for one over i, j or over i, j = 1 to n."""
    opener, below, closer = limits["SUB"].children[:3] if "SUB" in limits else (None, Node("", []), None)
    if len(below.children) != 3 or not starts_with_letter(below.children[0].only("factor")):
        return []
    second = below.children[2].children[0].children
    if not starts_with_letter(second[0].only("factor")) or [sign.value for sign in second[1::2]] not in ([], ["eq"]):
        return []
    chains = (Node("chain", [first, *second[1:]]) for first in (below.children[0].only("sum"), second[0]))
    groups = (Node("group", [opener, Node("list", [Node("clause", [chain])]), closer]) for chain in chains)
    return [
        [Node("script", [Token(kind, "", below.position), part]) for kind, part in (limits | {"SUB": group}).items()]
        for group in groups
    ]


def letters_of(tree: Node) -> set[str]:
    return {token.value for token in tree.tokens() if token.type == "NAME"}


def uses_in(tree: Node, running: Iterable[str] = ()) -> Iterator[Use]:
    bound = bound_letters(tree).union(running)
    for factor in tree.nodes("factor"):
        if factor.children[0].type == "NAME" and (spelt := Spelling(factor)).index is not None:
            letters = frozenset(letters_of(spelt.index))
            yield Use(spelt.sequence, spelt.name, letters, bool(letters & bound))


@dataclass
class Uses:
    conclusion: list[Use]
    hypotheses: list[Use]
    definitions: list[Use]
    steps: list[Use]
    free_letters: set[str]  # of the conclusion, and of what it is defined by


def free_sequences(uses: Uses, names: Names, declared: set[str], wider: bool) -> tuple[set[str], list[Use]]:
    """Their stems; and the uses that were left as separate names, though a hypothesis may be about a sequence."""
    said = {use.stem for use in (*uses.conclusion, *uses.hypotheses)} | declared
    found = {use.stem for use in (*uses.conclusion, *uses.hypotheses, *uses.definitions) if use.is_running}
    found |= {use.stem for use in uses.steps if use.is_running and use.stem in said}
    found |= {use.stem for use in uses.steps if use.is_running and use.name in declared}
    separate = names.declared | names.defined | declared
    counted = [
        use
        for use in uses.hypotheses
        if use.letters & (COUNTERS | INDEX_LETTERS | names.integers) and use.name not in separate
    ]
    doubtful = []
    for use in counted:
        siblings = names.indices.get(use.stem, set())
        numbered = any(sibling.rpartition("_")[2][:1].isdigit() for sibling in siblings)
        # a_k and a_{k+1} can be any two numbers, but not beside a_0, a formula in k, or an unrelated a_n.
        plainly = numbered or use.letters & (names.plain | names.integers) or use.letters - uses.free_letters
        if len(siblings) > 1 and (plainly or wider):
            found.add(use.stem)
        elif len(siblings) > 1:
            doubtful.append(use)
    indices = {letter for use in counted if use.stem in found or use.stem in names.sequences for letter in use.letters}
    found |= {use.stem for use in counted if use.letters & (indices if wider else indices - uses.free_letters)}
    found -= {*names.sequences, *names.coordinates, *names.matrix_letters}
    return found, [use for use in doubtful if use.stem not in found and use.stem not in names.sequences]
