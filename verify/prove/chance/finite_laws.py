"""That the finite law of an instance meets a hypothesis about its moment generating function at every slope."""

from __future__ import annotations

from ...exact.algebra import Algebra
from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...logic.terms import le, num, rational, upward
from ..series import pieces
from . import lemmas
from .lemmas import exp
from .steps import Steps


def by_two_atoms(steps: Steps, goal: Goal) -> Proof | None:
    """By the lemma behind Hoeffding's. The mean is written out as a sum of two exponentials."""
    script = steps.script(goal)
    if goal.shows.op == "and":
        return script.finish("parts", by=lambda part: by_two_atoms(steps, part) or steps.others.side(part))
    while script.goal.shows.op in ("every", "forall"):
        script.apply("arbitrary")
    shows = upward(script.goal.shows)
    if shows.op != "le" or script.goal == goal:
        return None
    mean = shows.args[0].args[0] if shows.args[0].op == "log" else shows.args[0]
    atoms = pieces(mean, lambda term: any(part.op == "exp" for part in term.walk()))
    shares = [rational(Algebra().normal(weight)) for weight, part in atoms if part.op == "exp"]
    if len(atoms) != 2 or len(shares) != 2 or None in shares:
        return None
    (low, high), share = (part.args[0] for _, part in atoms), num(shares[1] or 0)
    bound = exp(Algebra().normal(low + share * (high - low) + (high - low) ** 2 / 8))

    def by_the_lemma(part: Goal) -> Proof | None:
        inner = steps.script(part)
        slack = lemmas.CHORD_BY_SQUARE.use(steps, inner, share, high - low)
        return inner.close(steps.combine(inner.goal, (exp(low), slack))) if slack else None

    if steps.have(script, shows.replace(mean, bound), steps.as_numbers) and steps.have(
        script, le(mean, bound), by_the_lemma
    ):
        return script.close(steps.as_numbers(script.goal))
    return None
