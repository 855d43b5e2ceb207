"""What a worker does with a chain: prove each step, or else look for the one small edit that makes it follow."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from ...exact.algebra import Rejected
from ...logic.loose import Relation
from ...readers.loose.groups import with_wide_sums
from ...readers.loose.problems import KNOWN_ITERATES, MERGED_MEANS, WIDE_SUMS, Problem
from ...run.paper.step_proofs import NOT_SHOWN, Attempt, Chain
from .mends import Mended, Mender, mended_problem

_MOST_MENDS, _LAST_CHANCE = 3, 4
Outcome = dict[str, Any]


def check_chain(problem: Problem, steps: tuple[int, ...], effort: float) -> list[Outcome]:
    """For each of these steps: a proof; or mends, with a proof once the first is made; or the reason for neither."""
    outcomes: dict[int, Outcome] = {}
    failed: dict[int, list[tuple[Chain, Attempt]]] = {position: [] for position in steps}
    for chain in _readings(problem, effort):
        for position in (position for position in steps if "certificate" not in outcomes.get(position, ())):
            step = chain.step(position)
            if any(step == earlier.step(position) and earlier.scope == chain.scope for earlier, _ in failed[position]):
                continue
            if WIDE_SUMS in chain.problem.provisos and step == failed[position][0][0].step(position):
                continue
            attempt = chain.attempt(step, _share(chain, step))
            failed[position].append((chain, attempt))
            outcomes.setdefault(position, {"reason": attempt.reason or NOT_SHOWN})
            if attempt.certificate is not None:
                with contextlib.suppress(Rejected):
                    outcomes[position] = chain.evidence(position, attempt.certificate)
    follows = {position: "certificate" in outcomes[position] for position in steps}
    for position in (position for position in steps if "reason" in outcomes[position]):
        chain, attempt = next(
            each for each in reversed(failed[position]) if set(each[0].problem.provisos) <= {MERGED_MEANS}
        )
        with contextlib.suppress(Rejected, RecursionError):
            outcomes |= _mended(chain, position, attempt, follows)
    return json.loads(json.dumps([outcomes[position] for position in steps]))


def _readings(problem: Problem, effort: float) -> Iterator[Chain]:
    """As it is written, and then with what authors leave unsaid about expectations."""
    yield (plain := Chain(problem, effort))
    means = [part for side in plain.reading.sides for part in side.walk() if part.op == "mean"]
    if any(with_wide_sums(side) is not side for side in plain.reading.tokens):
        yield Chain(problem._replace(provisos=(WIDE_SUMS,)), effort)
    in_premises = (part for premise in plain.reading.premises for part in premise.gap.walk() if part.op == "mean")
    labels = {mean.args[0] for mean in (*means, *in_premises) if mean.args[0].op == "raw"}
    provisos = (MERGED_MEANS,) * bool(means and len(labels) > 1)
    if provisos:
        yield Chain(problem._replace(provisos=provisos), effort)
    if any(part.op in ("dot", "norm", "transpose", "grad") for mean in means for part in mean.walk()):
        chain = Chain(problem._replace(provisos=(*provisos, KNOWN_ITERATES)), effort)
        yield from [chain] * bool(chain.reading.known)


def _share(chain: Chain, step: Relation | None) -> float:
    """Of the usual work. The likeliest reading of a step has all of it."""
    if not chain.problem.provisos:
        labels = {part.args[0] for part in step.gap.walk() if part.op == "mean"} if step else set()
        return 0.2 if sum(label.op == "raw" for label in labels) > 1 else 1
    return 0.8 if chain.problem.provisos == (MERGED_MEANS,) else 0.4


def _mended(chain: Chain, position: int, attempt: Attempt, follows: dict[int, bool]) -> dict[int, Outcome]:
    mends = Mender(chain, position, attempt.views).mends(follows) if attempt.views else []
    if not mends:
        return {}
    # An edit may only have made the step easier, so that the work sufficed.
    if certificate := chain.attempt(chain.step(position), _LAST_CHANCE).certificate:
        follows[position] = True
        return {position: chain.evidence(position, certificate)}
    best = mends[0]
    shown = [mend for mend in mends[:_MOST_MENDS] if mend.penalty < best.penalty + 1]
    first, *others = sorted(
        [Mended(position, best.step, best.certificate), *filter(None, [best.also])], key=itemgetter(0)
    )
    evidence = chain.evidence(
        first.position, chain.leanest(first.step, first.certificate), mended_problem(chain, position, best)
    )
    edits = [{"side": mend.side, **mend.edit._asdict()} for mend in shown if first.position == position or mend.also]
    found = {first.position: evidence | {"mends": edits}}
    return found | {each.position: {"follows_with": first.position} for each in others}
