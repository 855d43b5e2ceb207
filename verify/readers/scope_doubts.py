"""Quantifiers whose range may have taken in a statement, or whose statement may have taken in a range."""

from __future__ import annotations

from collections.abc import Iterator

from ..notation.latex import latex_name
from .entries import Quantifier, Relation
from .grammar import Node
from .scopes import Scopes
from .spans import name_of
from .subscripts import letters_of, uses_in
from .vocabulary import COUNTERS, INDEX_LETTERS

_APART = "give each statement as an entry of its own, and put any condition after \\text{ with }"
Doubts = Iterator[tuple[Node, str]]


def refuse_doubtful_scopes(scopes: Scopes) -> None:
    for key in ("shows", "given"):
        for relation in scopes.relations[key]:
            checks = (_bound_twice, _statements_in_a_range, *(_parameters, _lonely_ends) * (key == "given"))
            for quantifier in (each for each in relation.quantifiers if not each.lists_a_family):
                for check in checks:
                    for place, problem in check(scopes, quantifier, relation):
                        raise quantifier.span.error(place.position, problem)
            _refuse_a_range_in_the_statement(scopes, relation)


def _sides(clause: Node) -> list[Node]:
    chain = clause.only("chain")
    return chain.children[::2] if chain else [clause]


def _bound_twice(scopes: Scopes, quantifier: Quantifier, relation: Relation) -> Doubts:
    others = (each for each in relation.quantifiers if each is not quantifier)
    again = {name for each in others for name in scopes.variables(each, relation)}
    for name in sorted(again.intersection(scopes.variables(quantifier, relation))):
        yield scopes.trees(quantifier.span), f"{latex_name(name)} has two ranges here: {_APART}"


def _statements_in_a_range(scopes: Scopes, quantifier: Quantifier, relation: Relation) -> Doubts:
    """After the first clause, only a hypothesis may go on to something else, and then not about these variables."""
    own, clauses = scopes.variables(quantifier, relation), scopes.trees(quantifier.span).children[::2]
    ranges = [scopes.trees(each.span) for each in relation.quantifiers if each is not quantifier]
    bound = scopes.quantified(relation)
    used = letters_of(scopes.trees(relation.formula)).union(*map(letters_of, ranges))
    if any(each.more for each in relation.quantifiers if each is not quantifier) and not letters_of(clauses[0]) & used:
        yield clauses[0], f"this may belong to a second statement: {_APART}"
    may_go_on = relation in scopes.relations["given"] and not quantifier.leads and len(relation.quantifiers) == 1
    tree = scopes.trees(quantifier.span)
    for before, joint, clause in zip(clauses, tree.children[1::2], clauses[1:], strict=False):
        if joint.value == "and" and name_of(before) and len(_sides(clause)) > 1:
            yield clause, 'this range may or may not be that of the letters before it: write a comma, or "and all"'
    for clause in (clause for clause in clauses[1:] if len(_sides(clause)) > 1):
        sides = _sides(clause)
        subjects = [side for side in sides if name_of(side) in own and letters_of(side) <= used]
        subjects = [side for side in subjects if not letters_of(side) & bound - {name_of(side)}]  # b_k is no variable
        is_a_range = any(sum(letters_of(subject) <= letters_of(side) for side in sides) == 1 for subject in subjects)
        if not is_a_range and not (may_go_on and not letters_of(clause) & bound):
            yield clause, f"this may be a statement, or a part of the range: {_APART}"


def _refuse_a_range_in_the_statement(scopes: Scopes, relation: Relation) -> None:
    """In "∀k ≥ 0, k ≥ k_0, a_k ≤ 2" nobody claims that k ≥ k_0."""
    tree, indices = scopes.trees(relation.formula), scopes.quantified(relation) & scopes.subscripts(relation)
    for clause in tree.children[::2] if any(comma.value == "," for comma in tree.children[1::2]) else ():
        is_about_terms = any(use.letters & indices for use in uses_in(clause))
        if len(_sides(clause)) > 1 and indices.intersection(map(name_of, _sides(clause))) and not is_about_terms:
            raise relation.formula.error(clause.position, f"this may be a part of the range: {_APART}")


def _parameters(scopes: Scopes, quantifier: Quantifier, relation: Relation) -> Doubts:
    """In "for q < 1" and "for all k ≥ 0, q < 1", the writer may only be giving the range of the claim's own q."""
    own, subscripts = scopes.variables(quantifier, relation), scopes.subscripts(relation)
    shared = scopes.in_conclusion()
    if not quantifier.is_universal or not (quantifier.is_bare or own[0] in subscripts or own[0] not in shared):
        return
    for name in (name for name in own if name in shared - subscripts - COUNTERS - INDEX_LETTERS):
        for clause in scopes.trees(quantifier.span).children[::2]:
            if name in map(name_of, _sides(clause)) and len(_sides(clause)) > 1:
                shown = latex_name(name)
                yield (
                    clause,
                    f"this may be about every {shown}, or the {shown} of the conclusion: "
                    f"give {shown} its own \\text{{ for all }}, or its range as a separate hypothesis",
                )


def _lonely_ends(scopes: Scopes, quantifier: Quantifier, relation: Relation) -> Doubts:
    """In "f(x) ≤ f(y) for all x ≤ y", a y that nothing else speaks of is probably meant to run too."""
    clause = scopes.trees(quantifier.span).children[0]
    if quantifier.is_universal and any(token.value in ("le", "lt", "ge", "gt") for token in clause.tokens()):
        alone = scopes.free(relation) - scopes.spoken_of_beside(relation)
        for name in sorted(alone.intersection(map(name_of, _sides(clause)))):
            advice = r"write as in \text{ for all } x, y \text{ with } x \le y"
            yield clause, f"if this is about every {latex_name(name)} too, {advice}"
