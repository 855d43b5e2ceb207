"""An exact number, vector or matrix, as a person would write it: in plain text, or in LaTeX."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any, ClassVar

_LONG = 6  # entries along a side, above which a pattern is named and not written out
_LARGEST_TYPESET = 12  # rows or columns
_PATTERNS: dict[str, Callable[[int, int], bool]] = {
    "𝟏𝟏ᵀ": lambda i, j: True,
    "I": lambda i, j: i == j,
    "U": lambda i, j: i < j,
    "e₁𝟏ᵀ": lambda i, j: i == 0,
    "e₁e₁ᵀ": lambda i, j: i == j == 0,
}


class _Plain:
    dots, diagonal, legend = "…", "diag", " (U has ones above the diagonal)"

    def __call__(self, array: Any) -> str:
        """Of a number, a list of numbers, or a list of rows."""
        if not isinstance(array, list):
            return self.number(array)
        if isinstance(array[0], list):
            return self._matrix(array)
        return self.number(array[0]) if len(array) == 1 else self.around(self._listed(array))

    def number(self, value: Any) -> str:
        return str(value)

    def around(self, entries: str) -> str:
        return f"({entries})"

    def table(self, rows: list[list]) -> str:
        return "[" + ", ".join(f"[{self._listed(row)}]" for row in rows) + "]"

    def multiple(self, weight: Any, name: str) -> str:
        factor = "" if weight == 1 else f"({weight})" if "/" in str(weight) else f"{weight}{'·' * (name[0] == '𝟏')}"
        return factor + name

    def _listed(self, entries: list) -> str:
        run = next((n for n, x in enumerate(entries[::-1]) if x != entries[-1]), len(entries))
        if len(entries) > _LONG and run > 3:
            head = map(self.number, entries[: len(entries) - run + 1])
            return ", ".join([*head, self.dots, self.number(entries[-1])])
        return ", ".join(map(self.number, entries))

    def _matrix(self, rows: list[list]) -> str:
        height, width = len(rows), len(rows[0])
        if height == width == 1 or not any(x for row in rows for x in row):
            return self.number(rows[0][0])
        if height == width and not any(x for i, row in enumerate(rows) for j, x in enumerate(row) if i != j):
            diagonal = [rows[i][i] for i in range(height)]
            if len(set(diagonal)) == 1:
                return self._combination([(diagonal[0], "I")])
            return self.diagonal + self.around(self._listed(diagonal))
        parts = _pattern(rows) if max(height, width) > _LONG else []
        return self._combination(parts) if parts else self.table(rows)

    def _combination(self, parts: list[tuple[Any, str]]) -> str:
        text = "".join(f" {'-' if weight < 0 else '+'} {self.multiple(abs(weight), name)}" for weight, name in parts)
        return "-" * (text[1] == "-") + text[3:] + self.legend * any(name == "U" for _, name in parts)


class _Latex(_Plain):
    dots, diagonal, legend = r"\dots", r"\operatorname{diag}", r" \quad (U \text{ has ones above the diagonal})"
    _NAMES: ClassVar = str.maketrans({"𝟏": r"\mathbf{1} ", "ᵀ": r"^\top ", "₁": "_1 "})

    def number(self, value: Any) -> str:
        top, _, bottom = str(abs(value)).partition("/")
        return "-" * (value < 0) + (rf"\frac{{{top}}}{{{bottom}}}" if bottom else top)

    def around(self, entries: str) -> str:
        return rf"\left({entries}\right)" if r"\frac" in entries else f"({entries})"

    def table(self, rows: list[list]) -> str:
        """Fractions are slanted here, or the rows would be too tall to take in."""
        kept = _LARGEST_TYPESET
        cells = [[*map(str, row[:kept]), *[r"\cdots"] * (len(row) > kept)] for row in rows[:kept]]
        cells += [[r"\vdots"] * len(cells[0])] * (len(rows) > kept)
        body = r" \\ ".join(" & ".join(row) for row in cells)
        rest = r" \text{ (the results file has the rest)}" * (max(len(rows), len(rows[0])) > kept)
        return rf"\left(\begin{{matrix}} {body} \end{{matrix}}\right){rest}"

    def multiple(self, weight: Any, name: str) -> str:
        factor = "" if weight == 1 else self.number(weight) + (r" \cdot " if name[0] == "𝟏" else " ")
        return factor + name.translate(self._NAMES).strip()


written, in_latex = _Plain(), _Latex()


def _pattern(rows: list[list]) -> list[tuple[Any, str]]:
    """As a combination of I, the matrices of ones and of ones above the diagonal, and a first row; if it is one."""
    places = [(i, j) for i in range(len(rows)) for j in range(len(rows[0]))]
    left, parts = {(i, j): rows[i][j] for i, j in places}, []
    for name, covers in _PATTERNS.items():
        covered = [place for place in places if covers(*place)]
        telling = [(i, j) for i, j in covered if i > j] or covered  # only the first pattern reaches below the diagonal
        if telling and (weight := Counter(left[place] for place in telling).most_common(1)[0][0]):
            left |= {place: left[place] - weight for place in covered}
            parts.append((weight, name))
    return [] if any(left.values()) else parts
