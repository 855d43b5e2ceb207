"""What a source holds besides its claims: its citation, its figures and remarks on it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import matplotlib.figure


@dataclass(frozen=True)
class Source:
    """A paper or a talk. Calling it cites a place in it: `paper("Theorem 1")`."""

    title: str
    authors: str = ""
    venue: str = ""
    note: str = ""

    def __call__(self, place: str) -> Citation:
        return Citation(self, place)


@dataclass(frozen=True)
class Citation:
    source: Source
    place: str = ""


@dataclass(frozen=True)
class Remark:
    """Something that a source says and that no claim checks, with the reason."""

    source: Citation
    text: str


@dataclass(frozen=True)
class Figure:
    """A picture for the report. `draw` fills an empty figure and returns what it measured, as sentences."""

    id: str
    source: Citation
    caption: str
    draw: Callable[[matplotlib.figure.Figure], list[str]]
    inches: tuple[float, float] = (10, 3.2)
