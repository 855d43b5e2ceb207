"""Which relations of a paper are steps: those that it derives, and not those that it defines, assumes or aims at."""

from __future__ import annotations

from ...loose.tokens import STEP_SIGNS
from .sayings import Saying, is_a_symbol


def steps_of(saying: Saying) -> tuple[int, ...]:
    """The positions of their signs."""
    chain, kind = saying.chain, saying.block.kind if saying.block else "text"
    if kind not in ("proof", "text", "aside") or any(
        sign.text in (r"\to", r"\subset", r"\sim") for sign in chain.signs[:1]
    ):
        return ()
    is_a_chain = len(chain.signs) > 1
    if not saying.math.is_display and not (is_a_chain and kind == "proof" and saying.role == "asserted"):
        return ()
    if not is_a_chain and (kind != "proof" or saying.role != "asserted" or saying.defines):
        return ()
    is_plain = [len(side) == 1 or is_a_symbol(side) for side in chain.sides]
    if (
        saying.role != "asserted"
        and not saying.defines
        and len(chain.signs) == 2
        and "=" not in (sign.text for sign in chain.signs)
        and is_plain[1]
    ):
        return ()  # a range
    return tuple(
        n
        for n, sign in enumerate(chain.signs)
        if sign.text in STEP_SIGNS
        and not (n == 0 and saying.defines and saying.role == "supposed")
        and not all(len(side) <= 3 and is_plain[m] for m, side in enumerate(chain.sides))
        and not any(token.text == r"\dots" and len(side) == 1 for side in chain.sides[n : n + 2] for token in side)
    )
