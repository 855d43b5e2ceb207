"""Which letters each quantifier of a claim binds, and which it only names."""

from __future__ import annotations

import re

from .entries import Quantifier, Relation
from .spans import Trees, variables_of
from .subscripts import bound_letters, letters_of, uses_in
from .vocabulary import COUNTERS, INDEX_LETTERS

_BOTH_ENDS = re.compile(r"(?:dots[bc]?|\.\.\.|…)\s*,\s*\S|\\in\s*\[[^,]*\]|(?:[<≤]|\\le).*(?:[<≤]|\\le)")


class Scopes:
    """In "for some c > 0" and "for this k", a hypothesis names a value that the rest of the claim may use."""

    def __init__(self, relations: dict[str, list[Relation]], trees: Trees) -> None:
        self.relations, self.trees = relations, trees

    def variables(self, quantifier: Quantifier, relation: Relation) -> list[str]:
        if not (found := variables_of(self.trees(quantifier.span), self.subscripts(relation))):
            raise quantifier.span.error(self.trees(quantifier.span).position, "name the variable that this is about")
        # In "for all k ≥ 0 and a_0 ≤ c ≤ 1", the quantifier has ended before a_0.
        unused = letters_of(self.trees(quantifier.span)) - letters_of(self.trees(relation.formula))
        unused -= COUNTERS | INDEX_LETTERS
        is_an_index = found[0] in self.subscripts(relation)
        later = (name for name in found[1:] if not (is_an_index and (name in unused or re.search("_[0-9]+$", name))))
        return [found[0], *later]

    def subscripts(self, relation: Relation) -> set[str]:
        return {letter for use in uses_in(self.trees(relation.formula)) for letter in use.letters}

    def _of(self, relation: Relation, quantifiers: tuple[Quantifier, ...]) -> set[str]:
        return {name for quantifier in quantifiers for name in self.variables(quantifier, relation)}

    def free(self, relation: Relation) -> set[str]:
        tree = self.trees(relation.formula)
        return letters_of(tree) - bound_letters(tree) - self.quantified(relation)

    def quantified(self, relation: Relation) -> set[str]:
        return self._of(relation, relation.quantifiers)

    def bound(self, relation: Relation) -> set[str]:
        return self._of(relation, relation.quantifiers[len(self.naming(relation)) :])

    def named(self, relation: Relation) -> set[str]:
        return self._of(relation, self.naming(relation))

    def naming(self, relation: Relation) -> tuple[Quantifier, ...]:
        """The outer quantifiers of a hypothesis whose variables become the claim's own."""
        found = self._candidates(relation)
        for quantifier in found:
            for name in self.variables(quantifier, relation):
                self._refuse_a_clash(name, quantifier, relation)
        return found

    def _candidates(self, relation: Relation) -> tuple[Quantifier, ...]:
        found: list[Quantifier] = []
        for quantifier in relation.quantifiers if relation not in self.relations["shows"] else ():
            if quantifier.is_universal or (quantifier.sense == "some" and self._is_local(quantifier, relation)):
                break
            found.append(quantifier)
        for quantifier in relation.quantifiers[len(found) :]:
            if not quantifier.is_universal and self._is_shared(quantifier, relation):
                raise quantifier.span.error(0, "say in one formula all that holds of this value")
        return tuple(found)

    def _others(self, relation: Relation, *keys: str) -> list[Relation]:
        """The formulas of one sentence share its quantifiers."""
        return [r for key in keys for r in self.relations[key] if r.quantifiers[:1] != relation.quantifiers[:1]]

    def _is_local(self, quantifier: Quantifier, relation: Relation) -> bool:
        """An index over a finite range, which nothing else speaks of."""
        own = set(self.variables(quantifier, relation))
        elsewhere = set[str]().union(*map(self.free, self._others(relation, *self.relations)))
        elsewhere -= {name for r in self.relations["where"] for name in self.subscripts(r)} - self.in_conclusion()
        finite = bool(_BOTH_ENDS.search(quantifier.span.text)) and not quantifier.more
        alone = not (self._is_shared(quantifier, relation) or own & elsewhere)
        return finite and alone and own <= self.subscripts(relation)

    def _is_shared(self, quantifier: Quantifier, relation: Relation) -> bool:
        return any(quantifier in r.quantifiers for group in self.relations.values() for r in group if r is not relation)

    def in_conclusion(self) -> set[str]:
        return set[str]().union(*map(self.free, self.relations["shows"]))

    def spoken_of_beside(self, relation: Relation) -> set[str]:
        """The letters that the other entries have, and do not bind."""
        found = set[str]()
        for other in (r for group in self.relations.values() for r in group if r is not relation):
            ranges = (letters_of(self.trees(quantifier.span)) for quantifier in other.quantifiers)
            found |= letters_of(self.trees(other.formula)).union(*ranges) - self.bound(other)
        return found | self.in_conclusion().union(*map(self.bound, self.relations["shows"]))

    def _refuse_a_clash(self, name: str, quantifier: Quantifier, relation: Relation) -> None:
        clashes = any(name in self.quantified(r) for r in self.relations["shows"])
        for other in self._others(relation, "given") if quantifier.sense == "some" else ():
            again = [each for each in self._candidates(other) if each.sense == "some"]
            clashes |= name in self._of(other, tuple(again)) or name in self.subscripts(other) & self.free(other)
        if clashes:
            raise quantifier.span.error(
                self.trees(quantifier.span).position,
                f"another formula has this letter too, and may mean another value by it: "
                f"rename one of them, or write \\text{{ for this }} {name} in a hypothesis that means the same",
            )
