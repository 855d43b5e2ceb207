"""mpmath looks at each witness again, with none of Arb's code."""

from __future__ import annotations

import mpmath

from ..exact.arithmetic import OutOfWork
from ..exact.boxed import Missing
from ..exact.instances import Instances, bind
from ..kernel.witness import Judgement
from ..logic.statement import Statement
from ..numeric.precise import Precise

# At an exact instance on one of their jumps, rounding can put mpmath on the wrong side.
_JUMPS = ("floor", "ceil", "sign", "cases")


class Disagreement(Exception):
    """Arb and mpmath differ, so one of our evaluations is wrong."""


def confirmed(statement: Statement, instance: Instances, judgement: Judgement) -> bool:
    """Whether mpmath too finds the violation. False if it cannot tell."""
    assert judgement.link is not None
    entries = [x for v in instance.values() for a in (v.values() if isinstance(v, dict) else [v]) for x in a.flat]
    height = max((x.height_bits() for x in entries), default=0)
    for precision in (2 * judgement.precision + 2 * height, 8 * judgement.precision + 8 * height):
        ar = Precise(precision)
        ar.limit = 4e6
        try:
            with ar.active():
                left, right = (side[0] for side in map(bind(statement, ar, instance), judgement.link.args))
                if type(left) is Missing or type(right) is Missing:
                    return False
                equal = mpmath.almosteq(left, right, mpmath.ldexp(1, -precision // 2))
                if ar.holds(judgement.link.op, ar.number(0) + left, right)[0] == 0:
                    return True
                if equal:
                    return judgement.link.op in ("lt", "gt", "ne")
        except (OutOfWork, OverflowError, MemoryError):
            return False
    if any(term.op in _JUMPS for term in statement.subterms()):
        return False
    raise Disagreement(f"Arb finds a violation where mpmath finds sides {left} and {right}")
