"""An exact matrix or vector, as a person would write it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

_LONG = 6  # entries along a side, above which a pattern is named and not written out
_PATTERNS: dict[str, Callable[[int, int], bool]] = {
    "𝟏𝟏ᵀ": lambda i, j: True,
    "I": lambda i, j: i == j,
    "U": lambda i, j: i < j,
    "e₁𝟏ᵀ": lambda i, j: i == 0,
    "e₁e₁ᵀ": lambda i, j: i == j == 0,
}


def written(array: Any) -> str:
    """Of a number, a list of numbers, or a list of rows."""
    if not isinstance(array, list):
        return str(array)
    if len(array) == 1 and not isinstance(array[0], list):
        return str(array[0])
    return _matrix(array) if isinstance(array[0], list) else f"({_listed(array)})"


def _listed(entries: list) -> str:
    run = next((n for n, x in enumerate(entries[::-1]) if x != entries[-1]), len(entries))
    if len(entries) > _LONG and run > 3:
        return ", ".join(map(str, [*entries[: len(entries) - run + 1], "…", entries[-1]]))
    return ", ".join(map(str, entries))


def _matrix(rows: list[list]) -> str:
    height, width = len(rows), len(rows[0])
    if height == width == 1 or not any(x for row in rows for x in row):
        return str(rows[0][0])
    if height == width and not any(x for i, row in enumerate(rows) for j, x in enumerate(row) if i != j):
        diagonal = [rows[i][i] for i in range(height)]
        return _combination([(diagonal[0], "I")]) if len(set(diagonal)) == 1 else f"diag({_listed(diagonal)})"
    pattern = _pattern(rows) if max(height, width) > _LONG else None
    return pattern or "[" + ", ".join(f"[{_listed(row)}]" for row in rows) + "]"


def _pattern(rows: list[list]) -> str | None:
    """As a combination of I, the matrices of ones and of ones above the diagonal, and a first row."""
    places = [(i, j) for i in range(len(rows)) for j in range(len(rows[0]))]
    left, parts = {(i, j): rows[i][j] for i, j in places}, []
    for name, covers in _PATTERNS.items():
        covered = [place for place in places if covers(*place)]
        telling = [(i, j) for i, j in covered if i > j] or covered  # only the first pattern reaches below the diagonal
        if telling and (weight := Counter(left[place] for place in telling).most_common(1)[0][0]):
            left |= {place: left[place] - weight for place in covered}
            parts.append((weight, name))
    legend = " (U has ones above the diagonal)" * any(name == "U" for _, name in parts)
    return None if any(left.values()) else _combination(parts) + legend


def _combination(parts: list[tuple[Any, str]]) -> str:
    def multiple(weight: Any, name: str) -> str:
        factor = "" if weight == 1 else f"({weight})" if "/" in str(weight) else f"{weight}{'·' * (name[0] == '𝟏')}"
        return factor + name

    text = "".join(f" {'-' if weight < 0 else '+'} {multiple(abs(weight), name)}" for weight, name in parts)
    return "-" * (text[1] == "-") + text[3:]
