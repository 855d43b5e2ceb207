"""Authors repeat themselves. An edit is likelier if what it leaves also stands nearby, and what it mends does not."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator

from ...readers.loose.problems import Reading, placeless
from ...readers.loose.tokens import Token
from .edits import Edit

_LENGTHS = (3, 5, 8)  # of the runs of tokens that are compared


def words(tokens: list[Token]) -> list[str]:
    return [token.text for token in tokens if token.text not in ("{", "}")]


def _runs(texts: list[str], start: int, end: int) -> Iterator[tuple[str, ...]]:
    """Those that hold some of this stretch, or that cross it if it is empty."""
    padded = ["", *texts, ""]
    for length in _LENGTHS:
        for first in range(max(0, start + 2 - length), min(end + 1, len(padded) - length + 1)):
            yield tuple(padded[first : first + length])


class Familiarity:
    def __init__(self, reading: Reading) -> None:
        texts = [*map(words, reading.tokens), *(words(placeless(each.latex)) for each in reading.problem.premises[:20])]
        self._counts = Counter(run for each in texts for run in set(_runs(each, 0, len(each))))

    def gain(self, side: list[Token], edit: Edit) -> float:
        before, old, after = (
            words(part) for part in (side[: edit.start], side[edit.start : edit.end], side[edit.end :])
        )
        before, after, new = before[-_LENGTHS[-1] :], after[: _LENGTHS[-1]], words(placeless(edit.new))

        def score(middle: list[str], own: int) -> float:
            runs = list(_runs([*before, *middle, *after], len(before), len(before) + len(middle)))
            return sum(math.log1p(max(0, self._counts[run] - own)) for run in runs) / max(1, len(runs))

        return score(new, 0) - score(old, 1)
