"""Relations whose role in a statement is not plain: each may be a hypothesis, replace one, or be a claim."""

from __future__ import annotations

from .assertions import is_an_order
from .clauses import Said
from .skeleton import Atom, Skeletons, words
from .subjects import bounded_sides, defined_by, definition_and_bound, named_in, subjects_of


def subjects_in(skeletons: Skeletons, clauses: list[Said]) -> set[str]:
    return {symbol for said in clauses for symbol in subjects_of(skeletons.spelt(said.skeleton))}


def bounds_alike(skeletons: Skeletons, old: Said, new: Said) -> bool:
    """Whether both bound one variable from one side, so that the later may be meant in place of the earlier."""
    texts = [skeletons.spelt(said.skeleton) for said in (old, new) if words("#").fullmatch(said.skeleton)]
    return len(texts) == 2 and bool(bounded_sides(texts[0]) & bounded_sides(texts[1]))


def ambiguity(skeletons: Skeletons, claim: str, own: list[Said], stated: list[Said]) -> str:
    """Two ranges of one variable are two claims. And what follows a comma is no range, if its variable has one."""
    for ranges in words(r"for (?:all |any |every )?(#),? and (?:also )?for (?:all |any |every )?(#)").finditer(claim):
        if subjects_in(skeletons, [Said(ranges[1])]) & subjects_in(skeletons, [Said(ranges[2])]):
            return "it gives one variable two ranges"
    after_commas = words(r"#, (?=([^,]*))").findall(claim)
    bare = [said for said in own if said.is_a_range and said.skeleton in after_commas]
    if subjects_in(skeletons, bare) & subjects_in(skeletons, [said for said in stated if said.binds]):
        return "what follows its comma may be a range or a conclusion"
    return ""


def bounds_apart(skeletons: Skeletons, after: list[Said], stated: list[Said]) -> tuple[list[Said], list[Said]]:
    """In "where q = 1 - a < 1", the bound on what is defined may be assumed or claimed. It is tried as a claim."""
    formulas = [atom.text for said in (*stated, *after) for atom in skeletons.formulas(said.skeleton)[:1]]
    defined = {symbol for formula in formulas if defined_by(formula) for symbol in named_in(formula)}
    kept, bounds = [], []
    for said in after:
        formula = skeletons.atom(said.skeleton).text if words("#").fullmatch(said.skeleton) else ""
        if halves := definition_and_bound(formula):
            definition, bound = (said._replace(skeleton=skeletons.token(Atom(half))) for half in halves)
            kept.append(definition)
            bounds.append(bound)
        elif formula and is_an_order(formula) and not defined_by(formula) and defined.intersection(named_in(formula)):
            bounds.append(said)
        else:
            kept.append(said)
    return kept, bounds
