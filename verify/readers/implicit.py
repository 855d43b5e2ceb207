"""Hypotheses that are meant for every index or point, though no quantifier says so.

A hypothesis holds for every value of an index that the conclusion does not have free. One whose index is free there,
or whose point is nowhere in it, has two readings.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import reduce

from ..logic.chance import AVERAGES
from ..logic.indices import index_of
from ..logic.methods import is_selection, vanishing
from ..logic.terms import RELATIONS, ZERO, Term, conjuncts, rational, upward
from ..notation.latex import GREEK, latex_name
from ..notation.text import plain_name
from .drafts import named
from .names import Names
from .phrases import CHOOSING
from .phrasing import whole_words
from .ranges import indexed_by
from .reach import beyond_its_quantifier, refuse_capture
from .spans import Said, Span

_SMALL = ("epsilon", "delta")  # a gradient below one of these is that of a nearly stationary point


@dataclass
class Setting:
    free: frozenset[str]  # in the conclusion and its ranges, through its definitions and recurrences
    fixed: set[str]  # said to be one value, defined, or the end of a range
    mere_ends: set[str]  # those of the fixed that are only the end of a range
    restated: set[str]  # the variables of the conclusion's own "for all"
    listed_vectors: set[str]
    ranges: list[Term]  # what that "for all" says of them
    doubts: list[str] = field(default_factory=list)

    @property
    def without_a_range(self) -> set[str]:
        return self.restated.difference(*(term.free for term in self.ranges))


def two_readings(said: Said, names: list[str]) -> str:
    shown = " and ".join(plain_name(name) for name in names)
    return (
        f"'{said.formula.entry}' has two readings: at one {shown}, or at every {shown}. "
        f"Add \\text{{ for this }} {latex_name(names[0])}, or \\text{{ for all }} {latex_name(names[0])}."
    )


def closed(hypotheses: list[Said], setting: Setting, names: Names, wider: bool) -> list[Said]:
    """With the quantifiers that are meant; if `wider`, also those that may be."""
    parts = [part for said in hypotheses for part in _split(said)]
    # The n that ends a range may serve again in a step, as in a_{n+1} ≤ a_n.
    stepping = {name for said in parts if not said.spans for name in setting.mere_ends if _steps(said.term, name)}
    subscripts = ({name for said in parts for name in _subscripts(said)} - setting.fixed | stepping) - names.bound
    bounds = [said for said in parts if not said.spans and _is_a_range(said.term, subscripts, names)]
    ends = stepping | {name for bound in bounds for name in _ends(bound.term, setting)}
    chosen = {name for said in parts for name in _singled_out(said, said in bounds)}
    running = {name for name in subscripts - setting.free - ends - chosen if _is_a_letter(name)}
    # A range that follows a relation, as in "a_k ≤ 1, k ≥ 2", is that relation's own.
    trailing = [b for b in bounds if any(_is_beside(b, part) for part in parts if part not in bounds)]

    def ranges_of(said: Said) -> list[Term]:
        own = [bound for bound in trailing if _is_beside(bound, said)]
        others = [b for b in trailing if not any(b.term.free & mine.term.free & subscripts for mine in own)]
        if any(bound.term.free & said.term.free & running for bound in others):
            setting.doubts.append(
                f"'{said.formula.entry}' has two readings: in another's range, or beyond it. Add its own."
            )
        return [b.term for b in bounds if b in own or b not in trailing or (b in others and not wider)]

    found: list[Said] = []
    for said in hypotheses:
        if not any(part.term.free & running for part in _split(said)):
            found.append(said)
            continue
        for part in _split(said):
            own = part.term.free & running
            if not own or (part in bounds and part not in trailing and own <= setting.without_a_range):
                found.append(part)
            elif part not in bounds:
                found.append(_over_indices(part, own, running, ranges_of(part)))
    for part in (part for said in found for part in _split(said)):
        refuse_capture(part, setting.restated, setting.ranges)
    for said in (part for part in parts if part not in bounds and (not part.spans or part.term.free & chosen)):
        indices = sorted(said.term.free & subscripts - running)
        points = [] if said.spans else _doubtful_points(said.term, setting, names) or _levels(said.term, setting, names)
        if indices or points:
            setting.doubts.append(two_readings(said, indices or points))
        if wider and indices:
            starts = [term for term in ranges_of(said) if _is_a_start(term)]
            found.append(_over_indices(said, said.term.free & subscripts, subscripts, starts))
        elif wider and points:
            guards = [p.term for p in parts if not p.spans and p.term.free & set(points) and _is_plain(p.term)]
            found.append(Said(said.term, said.formula, (Span({x: x for x in points}, tuple(guards)),)))
    for doubt, more in (pair for said in parts for pair in beyond_its_quantifier(said, setting.free).items()):
        setting.doubts.append(doubt)
        found += more * wider
    return found


def _is_beside(bound: Said, relation: Said) -> bool:
    return bound.formula == relation.formula and bool(bound.term.free & _subscripts(relation))


def _is_a_start(bound: Term) -> bool:
    return upward(bound).op in ("le", "lt") and rational(upward(bound).args[0]) is not None


def _singled_out(said: Said, is_a_range: bool) -> frozenset[str]:
    """One j may be meant by "Let j ∈ [n]", and by a_j = min a_i."""
    if said.spans:  # and by a_j ≤ a_i for all i
        terms = [part for part in said.term.walk() if part.op == "at"]
        compared = {term.name for term in terms if term.args[0].name in said.bound}
        indices = (term.args[0] for term in terms if term.name in compared)
        return frozenset(index.name for index in indices if index.op == "sym") - said.bound
    if is_a_range:
        return said.term.free if whole_words(CHOOSING).search(said.formula.shown) else frozenset()
    for term, extreme in (said.term.args, said.term.args[::-1]) if said.term.op == "eq" else ():
        if extreme.op in ("least", "greatest"):
            return term.free - extreme.free
    return frozenset()


def _split(said: Said) -> list[Said]:
    return [said] if said.spans else [Said(part, said.formula) for part in conjuncts(said.term)]


def _subscripts(said: Said) -> set[str]:
    return {name for name in said.term.free if any(True for _ in indexed_by(said.term, name))}


def _steps(relation: Term, index: str) -> bool:
    return len({ahead for _, ahead in indexed_by(relation, index)}) > 1


def _ends(relation: Term, setting: Setting) -> frozenset[str]:
    """With t in the conclusion, t ≥ j and n ≥ t may give t its range. In j ≤ t it is j that runs."""
    if relation.op not in ("le", "lt", "ge", "gt"):
        return frozenset()
    left, right = relation.args
    if left.free and left.free <= setting.free:
        return right.free
    return left.free & {"m", "n"} if any(map(_is_a_letter, right.free & setting.free)) else frozenset()


def _is_a_letter(name: str) -> bool:
    """N and k_0 name one index."""
    return name.islower() and (len(name) == 1 or name in ("ell", "tau", "iota"))


def _calls(term: Term) -> list[Term]:
    return [part for part in term.walk() if part.op == "call"]


def _is_plain(term: Term) -> bool:
    return not any(part.op in ("call", *AVERAGES) for part in term.walk())


def _levels(term: Term, setting: Setting, names: Names) -> list[str]:
    """The t of ℙ(X > t) ≤ e⁻ᵗ and the λ of 𝔼 e^{λX} ≤ e^{λ²}, if the conclusion does not have them."""
    averages = [part for part in term.walk() if part.op in AVERAGES]
    inside = frozenset().union(*(part.free for part in averages))
    outside = reduce(lambda rest, part: rest.replace(part, ZERO), reversed(averages), term).free
    both = inside & outside - setting.free - setting.fixed - names.random_letters
    return sorted(name for name in both if not any(True for _ in indexed_by(term, name)))


def _is_a_range(term: Term, indices: set[str], names: Names) -> bool:
    if not term.free & indices or any(index_of(part) is not None or part.op == "call" for part in term.walk()):
        return False
    alone = term.op in RELATIONS and any(side.op == "sym" and side.name in indices for side in term.args)
    return alone or term.free <= {*indices, *names.integers, *names.counts}


def _over_indices(said: Said, own: frozenset[str], running: set[str], bounds: list[Term]) -> Said:
    linked = set(own)
    for _ in running:
        linked = linked.union(*(bound.free & running for bound in bounds if bound.free & linked))
    conditions = tuple(bound for bound in bounds if bound.free & linked)
    return Said(said.term, said.formula, (Span({name: name for name in sorted(linked)}, conditions), *said.spans))


def _doubtful_points(term: Term, setting: Setting, names: Names) -> list[str]:
    if vanishing(term) is not None or any(len(call.args) < 2 or is_selection(call) for call in _calls(term)):
        return []
    points = {call.args[1].name for call in _calls(term) if call.args[1].op == "sym"} - setting.fixed
    plain_points = sorted(name for name in points if len(name.removesuffix("_")) == 1 or name in GREEK)
    if set(plain_points) - setting.free:
        return plain_points
    floor, value = upward(term).args if term.op in ("le", "lt", "ge", "gt") else (term, term)
    if floor is ZERO and value.op == "call" and not points & setting.listed_vectors:  # as of a loss
        return plain_points
    # A bound on the gradient by a constant of its own is how papers state a class, whatever the point is called.
    constants = term.free - points - set(names.models) - set(_SMALL) - setting.fixed
    states_a_class = term.op in ("le", "lt", "ge", "gt") and any(call.name == "grad" for call in _calls(term))
    only_points = all(
        call.args[1] in map(named, plain_points) or call.args[1].name in setting.fixed for call in _calls(term)
    )
    by_constant = any((len(name) == 1 and name.isupper()) or name in GREEK for name in constants)
    return (
        plain_points if states_a_class and only_points and by_constant and not points & setting.listed_vectors else []
    )
