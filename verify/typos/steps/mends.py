"""The small edits that make a step follow."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from ...exact.algebra import Rejected
from ...exact.arithmetic import OutOfWork
from ...exact.forms.polynomials import Monomial, written
from ...kernel.steps.certificate import Certificate
from ...logic.loose import Expr, Relation, stem
from ...prove.steps.views import View
from ...prove.steps.weights import has_slack
from ...readers.loose.letters import is_an_order
from ...readers.loose.problems import Problem, placeless
from ...readers.loose.tokens import Token, spelt
from ...run.paper.step_proofs import Chain
from .coincidence import is_a_general_truth, is_telling
from .edits import Edit, edits_of
from .familiarity import Familiarity, words
from .sampling import seems_true

_EDIT_WORK, _MOST_VIEWS = 40_000, 3
_LARGEST_LAG = 1.0  # behind the best so far, in units of an edit's cost
_LIKELY = 1.0  # an edit that costs less is tried with all the facts
_MOST_WEIGHED = 4
_MOST_RETRIES = 1  # edits for which the whole search is run again
_REVERSED = {r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
_SHOWN = {r"\le": "≤", r"\ge": "≥", "<": "<", ">": ">"}


class Mended(NamedTuple):
    position: int
    step: Relation
    certificate: Certificate


@dataclass
class Mend:
    side: int | None  # None for an edit of the relation's sign
    edit: Edit
    step: Relation
    certificate: Certificate
    penalty: float
    is_telling: bool  # if not, it counts only if it mends a neighbouring step too
    new: Expr | None = None  # the edited side
    also: Mended | None = None  # a neighbouring step


def _edited(side: list[Token], edit: Edit) -> list[Token]:
    return [*side[: edit.start], *placeless(edit.new), *side[edit.end :]]


def mended_problem(chain: Chain, position: int, mend: Mend) -> Problem:
    sides, signs = list(chain.problem.sides), list(chain.problem.signs)
    if mend.side is None:
        signs[position] = mend.edit.new
    else:
        sides[mend.side] = spelt(_edited(chain.reading.tokens[mend.side], mend.edit))
    return chain.problem._replace(sides=tuple(sides), signs=tuple(signs))


class Mender:
    """Of one step that does not follow."""

    def __init__(self, chain: Chain, position: int, views: list[View]) -> None:
        self.chain, self.position, self.plain, self.views = chain, position, views[0], views
        self.step = self.plain.step
        self.found: list[Mend] = []

    def mends(self, follows: dict[int, bool]) -> list[Mend]:
        """The likeliest first. `follows` says of each other step whether it does."""
        if any(_hides_a_constant(atom) for powers, _ in self.plain.gap for atom, _ in powers) or seems_true(self.step):
            return []
        with contextlib.suppress(OutOfWork):
            self.chain.prover.meter.left = _EDIT_WORK * self.chain.effort
            self.views = list(filter(_may_be_mended, self.views[: 2 * _MOST_VIEWS]))[:_MOST_VIEWS]
            self._try_the_reverse()
            if not _differ_in_one_place(*self.chain.reading.tokens[self.position : self.position + 2]):
                self._try_edits()
        best = sorted(self.found, key=lambda mend: mend.penalty)[:_MOST_WEIGHED]
        for mend in best:
            self._weigh_by_the_neighbour(mend, follows)
        best.sort(key=lambda mend: mend.penalty)
        return [mend for mend in best if mend.is_telling or mend.also]

    def _try_the_reverse(self) -> None:
        signs, position = self.chain.problem.signs, self.position
        new = _REVERSED.get(signs[position])
        if new is None or not (self.views or new in signs):
            return
        opposite = Relation(self.step.high, self.step.sense, self.step.low)
        certificate = self.chain.attempt(opposite, 1 if new in signs else 1 / 3).certificate
        if certificate is not None and (new in signs or is_a_general_truth(self.chain, opposite, certificate)):
            edit = Edit(position, position + 1, new, "relation", f"{_SHOWN[signs[position]]} is {_SHOWN[new]}", 0.9)
            penalty = edit.cost - (new in signs) + (signs.count(signs[position]) > 1)
            self.found.append(Mend(None, edit, opposite, certificate, penalty, is_telling=True))

    def _edits(self) -> Iterator[tuple[float, int, Edit, Relation, Expr]]:
        """The likeliest first, each with its cost, its side, and the step and the side that it leaves."""
        chain, position, tokens = self.chain, self.position, self.chain.reading.tokens
        familiarity, seen = Familiarity(chain.reading), set[Expr]()
        edits = [
            (edit.cost + 0.15 * (side == position) - 1.2 * familiarity.gain(tokens[side], edit), side, other, edit)
            for side, other in ((position + 1, position), (position, position + 1))
            for edit in edits_of(tokens[side], tokens[other])
        ]
        for cost, side, other, edit in sorted(edits):
            if cost > min((each.penalty for each in self.found if each.is_telling), default=cost) + _LARGEST_LAG:
                return
            chain.prover.meter(len(tokens[side]))
            new = chain.reading.side(edited := _edited(tokens[side], edit))
            step = chain.step(position, side, new)
            is_trivial = (
                step is None or (step.low is step.high and bool(new.free)) or words(edited) == words(tokens[other])
            )
            is_trivial |= _self_differences(new) > _self_differences(chain.reading.sides[side])
            if step and not is_trivial and new not in seen and _unread(step) <= _unread(self.step):
                seen.add(new)
                yield cost, side, edit, step, new

    def _try_edits(self) -> None:
        meter, retries = self.chain.prover.meter, _MOST_RETRIES
        meter.left = _EDIT_WORK * self.chain.effort
        for cost, side, edit, step, new in self._edits() if self.views else ():
            with contextlib.suppress(Rejected):
                certificate = next(
                    filter(None, (self._certificate(view, step, cost < _LIKELY) for view in self.views)), None
                )
                # The facts were gathered for the step as it was typed, and an edit of a symbol may call for others.
                if certificate is None and retries and cost < 0.9:
                    retries, left = retries - 1, meter.left
                    certificate = self.chain.attempt(step, 1 / 2).certificate
                    meter.left = left
                if certificate is not None and not _only_makes_a_side_vanish(self.plain, step):
                    telling = is_telling(self.chain, self.plain, side, edit, step, certificate)
                    penalty = (
                        cost + 0.2 * min(4, len(certificate.parts)) + has_slack(certificate.parts) + 0.5 * (not telling)
                    )
                    self.found.append(Mend(side, edit, step, certificate, penalty, telling, new))

    def _certificate(self, view: View, step: Relation, widely: bool) -> Certificate | None:
        with contextlib.suppress(Rejected):
            certificate = view.certificate(step, view.has_weighed_facts, widely=widely)
            if certificate is not None and has_slack(certificate.parts):
                return view.certificate(step, True, with_slack=False, widely=widely) or certificate
            return certificate
        return None

    def _weigh_by_the_neighbour(self, mend: Mend, follows: dict[int, bool]) -> None:
        """An edit of a side that two steps share should mend the other too, or at least not break it."""
        neighbour = None if mend.side is None else mend.side - 1 if mend.side == self.position else mend.side
        if neighbour is None or neighbour not in follows:
            return
        step = self.chain.step(neighbour, mend.side, mend.new)
        certificate = self.chain.attempt(step, 1 / 2).certificate
        # Between two bounds, any edit that moves a side toward one of its neighbours would do.
        is_exact = step is not None and step.low is not step.high and "eq" in (step.sense, self.step.sense)
        if step and certificate and not follows[neighbour] and (mend.is_telling or is_exact):
            mend.penalty, mend.also = mend.penalty - 2, Mended(neighbour, step, certificate)
        elif follows[neighbour] and not certificate:
            mend.penalty += 1.5


def _differ_in_one_place(left: list[Token], right: list[Token]) -> bool:
    """Then that difference is what the step is about, as in a step by symmetry."""
    changes = [op for op in SequenceMatcher(None, words(left), words(right), False).get_opcodes() if op[0] != "equal"]
    return len(changes) == 1 and changes[0][2] - changes[0][1] + changes[0][4] - changes[0][3] <= 2


def _self_differences(side: Expr) -> int:
    """Such as x − x, which nobody meant to write."""
    sums = (part for part in side.walk() if part.op == "add" and len(part.args) == 2)
    return sum(each.args[1].op == "neg" and each.args[1].args[0] is each.args[0] for each in sums)


def _only_makes_a_side_vanish(view: View, step: Relation) -> bool:
    before, after = (all(map(view.forms, (each.low, each.high))) for each in (view.step, step))
    return before and not after


def _hides_a_constant(atom: Expr) -> bool:
    return atom.op == "apply" and is_an_order(atom.args[0].name)


def _unread(step: Relation) -> int:
    return sum(part.name == "unread" for part in step.gap.walk())


def _may_be_mended(view: View) -> bool:
    """No edit brings in a symbol or takes one out. So each term needs another about the same things, to cancel it."""

    def about(monomial: Monomial) -> frozenset[str]:
        return frozenset(map(stem, written(monomial).free - view.scope.fixed))

    counts = Counter(stem(part.name) for part in _occurrences(view.step.gap))
    columns = view.system.columns if view.has_weighed_facts else ()
    subjects = Counter(map(about, view.gap)) + Counter({about(m): 1 for column in columns for m in column.value})
    return all(
        subjects[about(monomial)] > 1
        or all(counts[name] > 1 for name in about(monomial))
        or (view.step.sense != "eq" and view.forms.signs.of_powers(monomial[0]))
        for monomial in view.gap
    )


def _occurrences(expr: Expr) -> Iterator[Expr]:
    yield from [expr] * (expr.op == "sym")
    for arg in expr.args:
        yield from _occurrences(arg)
