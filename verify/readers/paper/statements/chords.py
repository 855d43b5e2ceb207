"""That a function is convex, as an inequality: its graph lies below each chord."""

from __future__ import annotations

import re

from .subjects import defined_by
from .symbols import LETTER, plain_notation

_FUNCTION = re.compile(rf"\s*({LETTER})\s*(?:\(\s*{LETTER}\s*\))?\s*")
_REGION = re.compile(r"\s*(?:\\mathbb\{R\}(?:\^\{?[a-z]\}?|_\{?\+\}?)?|(?:\\left)?[(\[][^,]*,[^,]*[)\]])\s*")
# Their accents keep them apart from the paper's own letters.
_FIRST, _SECOND, _WEIGHT = r"\hat{\zeta}", r"\bar{\zeta}", r"\hat{\omega}"
ENDS = f"{_FIRST}, {_SECOND}"


def chord_inequality(function: str, region: str | None, curvature: str) -> list[str]:
    """The inequality and the ranges of its variables, or nothing. `function` is a name or a definition."""
    named = _FUNCTION.fullmatch(defined_by(function) or plain_notation(function))
    if named is None or (region and not _REGION.fullmatch(plain_notation(region))):
        return []
    f, sign = named[1], r"\le" if curvature.lower() == "convex" else r"\ge"
    between = f"{f}({_WEIGHT} {_FIRST} + (1 - {_WEIGHT}) {_SECOND})"
    chord = rf"{_WEIGHT} \cdot {f}({_FIRST}) + (1 - {_WEIGHT}) \cdot {f}({_SECOND})"
    points = ENDS + (rf" \in {region}" if region else "")
    return [f"{between} {sign} {chord}", points, rf"{_WEIGHT} \in [0, 1]"]


def is_of_chords(conclusion: str) -> bool:
    return _WEIGHT in conclusion and _SECOND in conclusion
