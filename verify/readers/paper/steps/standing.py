"""What holds beyond the place where it is said: definitions, the ranges of constants, and what a letter is."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict

from ....logic.loose import MATRIX, SYMMETRIC, VECTOR
from ...loose.letters import letter_of
from ...loose.meaning import OTHER_BASE
from .declarations import declarations
from .premises import POINT_LETTERS, defined_for, is_a_range, is_a_value
from .sayings import Saying, Sayings, is_a_name

NEARBY = 6000  # characters
_REMEMBERED = 40_000  # for this long, a letter stays a vector or a function
_LOCAL = ("statement", "proof", "aside")
_JUST_SAID = 1500
_LASTING = (VECTOR, "function", "any norm")
_MOST_MEANINGS = 3  # of one letter: the nearest


def is_local(saying: Saying) -> bool:
    return saying.block is not None and saying.block.kind in _LOCAL


def _stands(saying: Saying) -> bool:
    if saying.role == "doubted" or (saying.is_conditional and not (saying.block and saying.block.kind == "assumption")):
        return False
    if not saying.defines:
        return is_a_range(saying) and not is_local(saying)
    is_an_algorithm = saying.block is not None and saying.block.kind == "algorithm"
    if is_a_value(saying) or is_a_name(saying.chain.sides[1]):
        return is_an_algorithm
    is_a_plain_point = letter_of(saying.defines) in POINT_LETTERS and len(saying.chain.sides[0]) == 1
    if is_local(saying):
        return saying.role == "supposed" and not is_a_plain_point
    is_marked = saying.role == "supposed" or saying.chain.signs[0].text != "="
    return is_an_algorithm or (
        not is_a_plain_point and (is_marked or bool(defined_for(saying)) or saying.math.is_display)
    )


class Standing:
    def __init__(self, sayings: Sayings) -> None:
        self.declared, self._block_at = declarations(sayings), sayings.block_at
        self._sections = [0, *(heading.position for heading in sayings.paper.headings if heading.level <= 1)]
        self._by_letter: dict[tuple[str, bool], list[Saying]] = defaultdict(list)  # and by whether it defines
        for saying in filter(_stands, sayings.all):
            for name in [saying.defines] if saying.defines else saying.names:
                self._by_letter[name, bool(saying.defines)].append(saying)

    def about(self, names: set[str], positions: list[int]) -> list[Saying]:
        """The nearest before these places: of these letters, and of the letters in their definitions."""
        found: list[Saying] = []
        for _ in range(2):
            for known in (
                self._by_letter.get((name, defines), []) for name in sorted(names) for defines in (True, False)
            ):
                for position in positions:
                    count = bisect_left(known, position, key=lambda saying: saying.chain.start)
                    found += reversed(known[max(0, count - _MOST_MEANINGS) : count])
            names = {name for saying in found if saying.defines for name in saying.names} - names
        return list(dict.fromkeys(found))

    def is_far(self, saying: Saying, positions: list[int]) -> bool:
        """In another section, unless the paper has no other definition of that letter."""
        section = bisect_right(self._sections, saying.chain.start)
        if section in (bisect_right(self._sections, position) for position in positions):
            return False
        rivals = self._by_letter[saying.defines, True] if saying.defines else []
        is_alone = 0 < len(rivals) < 9 and all(
            other.block is saying.block is not None or other is saying for other in rivals
        )
        return not is_alone and not (saying.block is not None and saying.block.kind == "assumption")

    def kinds(self, names: frozenset[str], positions: list[int]) -> tuple[tuple[str, str], ...]:
        """What each letter was last said to be. A matrix is never forgotten, since it must not commute."""
        found = {}
        blocks = list(map(self._block_at, positions))
        for name in sorted({r"\|", r"\log", *(name + ending for name in names for ending in ("", "_", " is", "_ is"))}):
            for position in reversed(positions):
                said = self.declared.get(name, [])
                if not (count := bisect_right(said, (position, ""))):
                    continue
                place, kind = said[count - 1]
                block = self._block_at(place)
                is_in_force = position - place < NEARBY and (
                    block is None or block in blocks or block.kind not in _LOCAL
                )
                together = [
                    other
                    for at, other in said[max(0, count - 4) : count]
                    if place - at < 200 and self._block_at(at) is block
                ]
                kind = SYMMETRIC if SYMMETRIC in together and is_in_force else MATRIX if kind == SYMMETRIC else kind
                if kind in (MATRIX, OTHER_BASE) or is_in_force or (kind in _LASTING and position - place < _REMEMBERED):
                    found[name] = kind
                if is_in_force and position - place < _JUST_SAID and kind in (VECTOR, MATRIX, SYMMETRIC):
                    found[f"{name} here"] = kind
        return tuple(found.items())
