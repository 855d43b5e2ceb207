"""A model knows only that a maximum is above its terms. Where a larger one is worse, it must equal one of them."""

from __future__ import annotations

import itertools
import math
from dataclasses import replace

from ...exact.algebra import require
from ...kernel.methods.facts import Fact
from ...kernel.methods.model import EXTREMES
from ..horizon import Horizon

_MOST_CASES = 250
_SIGNS = {"min": -1, "max": 1}


def cases_of(horizon: Horizon) -> tuple[list[list[Fact]], bool]:
    """The facts of each case, and whether the cases pin down every extreme that needs it."""
    facts, choices, is_exact = horizon.knowledge.others, [], True
    for number, symbol in enumerate(horizon.model.symbols):
        if symbol.is_vector or symbol.term.op not in _SIGNS:
            continue
        key, sign = (number,), _SIGNS[symbol.term.op]
        speaking = [fact for fact in facts if key in fact.form]
        own = [f for f in speaking if f.name in EXTREMES.values() and f.about[0] in symbol.term.args]
        helped = (fact.is_equation or sign * fact.form[key] > 0 for fact in speaking if fact not in own)
        if sign * horizon.low.get(key, 0) > 0 or sign * horizon.high.get(key, 0) < 0 or any(helped):
            if len(speaking) == len(own) and not (key in horizon.low and key in horizon.high):
                choices.append(own)
            else:
                is_exact = False
    require(math.prod(map(len, choices)) <= _MOST_CASES, "its maxima and minima make too many cases")
    common = [fact for fact in facts if not any(fact in own for own in choices)]
    cases = itertools.product(*choices)
    return [[*common, *(replace(fact, is_equation=True) for fact in chosen)] for chosen in cases], is_exact
