"""Whether an edit that makes a step follow is evidence of a slip.

Most steps that do not follow are right, for a reason that was not read. So an edit counts only if what it leaves is
too neat to be chance.
"""

from __future__ import annotations

from ...exact.forms.events import sides_of
from ...exact.forms.polynomials import Polynomial, written
from ...kernel.steps.certificate import Certificate, Part, check_step
from ...logic.loose import EXTREMES, ZERO, Expr, Relation, stem
from ...prove.steps.views import View
from ...prove.steps.weights import has_slack
from ...readers.loose.letters import letter_of
from ...readers.loose.problems import SPECIAL, Premise
from ...run.paper.step_proofs import Chain
from .edits import Edit

_OFTEN_TIGHT = ("attained", "magnitude")  # facts
_SMALL = 6  # parts of an expression
_GENERIC = ("c", "C")  # such a constant may change from line to line


def _premises(chain: Chain, step: Relation, certificate: Certificate) -> list[tuple[Premise, Relation]]:
    """Those that it needs, but for the signs of symbols."""
    used = check_step(step, chain.scope, chain.leanest(step, certificate)).premises
    pairs = ((chain.problem.premises[n], chain.scope.premises[n]) for n in sorted(used))
    return [(text, each) for text, each in pairs if not (each.low is ZERO and each.high.op == "sym")]


def _is_doubtful(premise: Premise) -> bool:
    return premise.is_far or bool(premise.proviso)


def is_a_general_truth(chain: Chain, step: Relation, certificate: Certificate) -> bool:
    """A proof by contradiction derives the opposite of what it supposed, and a value may well reach its extremum."""
    if any(part.use.name in _OFTEN_TIGHT for part in certificate.parts) or any(map(_is_separable, step.gap.walk())):
        return False
    if any(letter_of(name) in _GENERIC for name in step.low.free & step.high.free):
        return False
    if step.low is ZERO and step.sense != "lt":
        return False  # "‖x‖² ≤ 0" is how one shows that x = 0
    is_strict_by_luck = step.sense == "lt" and check_step(step, chain.scope, certificate).provisos
    if is_strict_by_luck or step.gap.size < _SMALL:
        return False
    return all(
        each.variables and not _is_doubtful(text) and (each.sense != "eq" or each.low.op == "sym" or each.high is ZERO)
        for text, each in _premises(chain, step, certificate)
    )


def _is_separable(part: Expr) -> bool:
    """An extremum over all the x_i at once may be reached in each term, and then its inequality is an equation."""
    return part.op in EXTREMES and any(
        each.op == "sym" and each.args and stem(each.name) in part.args[0].free for each in part.args[1].walk()
    )


def is_telling(chain: Chain, view: View, side: int, edit: Edit, step: Relation, certificate: Certificate) -> bool:
    """`view` is of the step as it was typed."""

    def varying(gap: Polynomial) -> int:
        return sum(not written(monomial).free <= chain.scope.fixed for monomial in gap)

    forms, parts, edited = view.forms, certificate.parts, chain.reading.sides[side]
    before, after = varying(view.gap), varying(forms(step.gap))
    cancels = after < before or len(forms(step.gap)) < len(view.gap) - 1
    premises = _premises(chain, step, certificate)
    fits_exactly = not has_slack(parts) and all(each.variables or each.sense == "eq" for _, each in premises)
    fits_exactly &= edit.kind in ("sign", "power", "index", "limit") or (step.sense == "eq" and edit.kind == "constant")
    if any(_is_doubtful(text) for text, _ in premises) and not (fits_exactly or (cancels and before > 2)):
        return False
    if any(_is_doubtful(text) and each.sense == "eq" and each.high.op == "num" for text, each in premises):
        return False  # a value of another case makes many things cancel
    if edit.kind == "power" and step.sense != "eq" and chain.reading.tokens[side][edit.start - 1].text in _GENERIC:
        return False
    if edited.op in ("sym", "apply", "num") and (view.step.gap.size < 2 * _SMALL or (premises and not cancels)):
        return False  # the edit would only make it name something else
    if edit.kind in ("index", "limit") and not all(each.variables or _defines(each) for _, each in premises):
        return False  # that premise may be meant at another index too
    if edit.kind == "power" and SPECIAL in dict(chain.problem.declared).values():
        return False
    if edit.kind == "power" and any(map(_is_a_tail_at_one, parts)):
        return False  # every moment bounds that, and the first needs only a sign that was not read
    if edit.kind == "letter" and _stands_for_brackets(chain, side, edit):
        return False
    if _conditions(step) != _conditions(view.step):
        return False  # the tower rule is about just that difference
    if step.sense == "eq":
        return True
    if edit.kind == "limit":
        return False  # the term that it adds or drops may have a sign
    if edit.kind == "letter" and (not (premises and before > 2) or (edit.start < edit.end and edit.new)):
        return False  # it may be a bound on the one letter by the other
    if not parts:  # the author says that something is given up here, and the edit would undo just that
        return edit.kind == "sign" or (before > 2 + (edit.kind == "index") and edit.kind != "constant")
    if has_slack(parts):
        is_general = all(each.variables or each.sense != "eq" or each.high is not ZERO for _, each in premises)
        is_weighty = before > (3 if edit.kind == "index" else 0) and (edit.new, edit.end) != ("-", edit.start)
        return cancels and is_general and is_weighty and all(map(forms, (step.low, step.high)))
    return bool(before) and any(part.use.name not in ("certain", "magnitude") for part in parts)


def _defines(premise: Relation) -> bool:
    """An equation gives the value of a term, unless that is on both sides, as in A_k p = p."""
    low, high = premise.low, premise.high
    return premise.sense == "eq" and low not in high.walk() and high not in low.walk()


def _conditions(step: Relation) -> set[Expr]:
    """What its means are given."""
    return {part.args[0] for part in step.gap.walk() if part.op == "mean" and part.args[0].op == "tuple"}


def _is_a_tail_at_one(part: Part) -> bool:
    event = sides_of(part.use.args[0].args[-1]) if part.use.name == "markov" else None
    return event is not None and event[0].op == "num"


def _stands_for_brackets(chain: Chain, side: int, edit: Edit) -> bool:
    """A factor n on a term after a sum up to n says only that the sum covers that term."""
    counts = {part.args[2].name for part in chain.reading.sides[side].walk() if part.op == "sum"}
    return edit.new.strip() in counts and any(
        token.text == r"\sum" for token in chain.reading.tokens[side][: edit.start]
    )
