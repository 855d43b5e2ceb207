"""The small edits that make a step follow.

Most steps that do not follow are right, for a reason that was not read. So an edit counts only if what it leaves is
too neat to be chance: terms cancel, and the sides are still not the same words.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from ...exact.algebra import Rejected
from ...exact.arithmetic import OutOfWork
from ...kernel.steps.certificate import Certificate, check_step
from ...logic.loose import Expr, Relation
from ...prove.steps.prover import View
from ...prove.steps.weights import has_slack
from ...readers.loose.problems import Problem, placeless
from ...readers.loose.tokens import Token, spelt
from ...run.paper.step_proofs import Chain
from .edits import Edit, edits_of

_EDIT_WORK, _MOST_VIEWS, _LARGEST_LAG = 60_000, 6, 0.8
_REVERSED = {r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
_SHOWN = {r"\le": "≤", r"\ge": "≥", "<": "<", ">": ">"}


@dataclass
class Mend:
    side: int | None  # None for an edit of the relation's sign
    edit: Edit
    step: Relation
    certificate: Certificate
    penalty: float
    new: Expr | None = None  # the edited side
    also_mends: int | None = None  # a neighbouring step


def _edited(side: list[Token], edit: Edit) -> list[Token]:
    return [*side[: edit.start], *placeless(edit.new), *side[edit.end :]]


def mended_problem(chain: Chain, position: int, mend: Mend) -> Problem:
    sides, signs = list(chain.problem.sides), list(chain.problem.signs)
    if mend.side is None:
        signs[position] = mend.edit.new
    else:
        sides[mend.side] = spelt(_edited(chain.reading.tokens[mend.side], mend.edit))
    return chain.problem._replace(sides=tuple(sides), signs=tuple(signs))


def mends_of(chain: Chain, position: int, views: list[View], follows: dict[int, bool]) -> list[Mend]:
    """The likeliest first. `follows` says of each other step whether it does."""
    found = list(_reversal(chain, position, views[0].step))
    chain.prover.meter.left = _EDIT_WORK * chain.effort
    with contextlib.suppress(OutOfWork):
        for mend in _of_the_sides(chain, position, views[:_MOST_VIEWS]):
            found.append(mend)
    for mend in found:
        _weigh_by_the_neighbour(chain, position, mend, follows)
    return sorted(found, key=lambda mend: mend.penalty)


def _reversal(chain: Chain, position: int, step: Relation) -> Iterator[Mend]:
    signs = chain.problem.signs
    if (new := _REVERSED.get(signs[position])) is None:
        return
    opposite = Relation(step.high, step.sense, step.low)
    certificate = chain.attempt(opposite, 1 / 3).certificate
    if certificate is not None and _is_trusted(chain, opposite, certificate):
        edit = Edit(position, position + 1, new, "relation", f"{_SHOWN[signs[position]]} is {_SHOWN[new]}", 1.1)
        yield Mend(None, edit, opposite, certificate, edit.cost - 0.5 * (new in signs))


def _of_the_sides(chain: Chain, position: int, views: list[View]) -> Iterator[Mend]:
    tokens, seen, best = chain.reading.tokens, set[Expr](), float("inf")
    pairs = (position + 1, position), (position, position + 1)
    edits = [(side, edit) for side, other in pairs for edit in edits_of(tokens[side], tokens[other])]
    for side, edit in sorted(edits, key=lambda pair: pair[1].cost):
        if edit.cost > best + _LARGEST_LAG:
            return
        chain.prover.meter(len(tokens[side]))
        new = chain.reading.side(_edited(tokens[side], edit))
        step = chain.step(position, side, new)
        if new in seen or step is None or step.low is step.high:
            continue
        seen.add(new)
        for view in views:
            with contextlib.suppress(Rejected):
                if (certificate := _telling_certificate(view, step, edit)) and _is_trusted(chain, step, certificate):
                    penalty = (
                        edit.cost
                        + 0.1 * (side == position)
                        + 0.3 * bool(certificate.parts)
                        + has_slack(certificate.parts)
                    )
                    best = min(best, penalty)
                    yield Mend(side, edit, step, certificate, penalty, new)
                    break


def _telling_certificate(view: View, step: Relation, edit: Edit) -> Certificate | None:
    certificate = view.certificate(step, view.has_weighed_facts)
    if certificate is None:
        return None
    if has_slack(certificate.parts):
        certificate = view.certificate(step, True, with_slack=False) or certificate
    if has_slack(certificate.parts) and len(view.forms(step.gap)) >= len(view.gap):
        return None
    if step.sense != "eq" and not certificate.parts and edit.kind != "sign":
        return None  # the author says that something is given up here, and the edit would undo just that
    return certificate


def _is_trusted(chain: Chain, step: Relation, certificate: Certificate) -> bool:
    try:
        used = check_step(step, chain.scope, certificate).premises - set(certificate.signs)
    except Rejected:
        return False
    return not any(chain.problem.premises[n].is_far for n in used)


def _weigh_by_the_neighbour(chain: Chain, position: int, mend: Mend, follows: dict[int, bool]) -> None:
    """An edit of a side that two steps share should mend the other too, or at least not break it."""
    neighbour = None if mend.side is None else mend.side - 1 if mend.side == position else mend.side
    if neighbour is None or neighbour not in follows:
        return
    will_follow = chain.attempt(chain.step(neighbour, mend.side, mend.new), 1 / 2).certificate is not None
    if will_follow and not follows[neighbour]:
        mend.penalty, mend.also_mends = mend.penalty - 2, neighbour
    elif follows[neighbour] and not will_follow:
        mend.penalty += 1.5
