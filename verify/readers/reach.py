"""Quantifiers that may be meant to reach further than they do, or less far."""

from __future__ import annotations

from ..logic.terms import Term, conjuncts, upward
from ..notation.latex import latex_name
from .drafts import named
from .spans import Said


def beyond_its_quantifier(hypothesis: Said, in_conclusion: frozenset[str]) -> dict[str, list[Said]]:
    """What else the hypothesis may be meant to say, under the words that explain each doubt."""
    entry = hypothesis.formula.entry
    found = {
        f"The conclusion has two readings: beyond the range in '{entry}', or within it. "
        "Add its own range.": _shared_ranges(hypothesis, in_conclusion),
        f"'{entry}' has two readings, by how much its quantifier covers. Split it in two.": _unquantified(hypothesis),
    }
    return {doubt: [Said(term, hypothesis.formula) for term in terms] for doubt, terms in found.items() if terms}


def _shared_ranges(hypothesis: Said, in_conclusion: frozenset[str]) -> list[Term]:
    """After "for k = 1, …, n", the k of the conclusion may be meant to stay in that range."""
    found = []
    for span in (span for span in hypothesis.spans if span.is_universal):
        shared = {hidden: named(name) for hidden, name in span.variables.items() if name in in_conclusion}
        others = hypothesis.bound - shared.keys()
        found += [c.substitute(shared) for c in span.conditions if c.free & shared.keys() and not c.free & others]
    return found


def _unquantified(hypothesis: Said) -> list[Term]:
    """In "c > 0 and a_i ≤ c for all i ≤ n", c may be meant to be positive even if there is no such i."""
    parts = conjuncts(hypothesis.term)
    found = [part for part in parts if not part.free & hypothesis.bound]
    return found if len(found) < len(parts) else []


def refuse_capture(hypothesis: Said, restated: set[str], ranges: list[Term]) -> None:
    """A conclusion "for all y" leaves open whether a hypothesis about y restricts it, or is about another y.

    `restated` has the variables of that "for all", and `ranges` what it says of them.
    """
    term = hypothesis.term
    defines_another = term.op == "eq" and term.args[0].op == "sym" and term.args[0].name not in restated
    if defines_another or upward(term) in map(upward, ranges):
        return
    free = frozenset().union(*(each.free for each in hypothesis.terms())) - hypothesis.bound
    for name in sorted(free & restated):
        has_no_range = not any(name in each.free for each in ranges)
        gives_its_range = has_no_range and free == {name} and named(name) in term.args
        # Whether that is about this point or about every one, the conclusion may use it at this one.
        is_a_point = any(part.op == "call" and named(name) in part.args for part in term.walk())
        if not (gives_its_range or is_a_point):
            shown = latex_name(name)
            raise hypothesis.formula.error(
                0,
                f"the conclusion is for all {shown}, and this has {shown} too: "
                "if they are the same, replace that quantifier by hypotheses, and otherwise rename one",
            )
