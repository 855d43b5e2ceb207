"""A paper as LaTeX would see it: one text with the author's macros expanded, and what stands where in it.

Every position is an offset into `Paper.text`.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from .tex.macros import Meaning

Kind = Literal["statement", "proof", "assumption", "definition", "algorithm", "aside"]


class Location(NamedTuple):
    file: str  # relative to the main file's folder, with forward slashes
    line: int


class Origins(Protocol):
    """Leads from the expanded text back to what the author typed."""

    def locate(self, position: int) -> Location:
        """What a macro's body gave is placed at the call. What its argument gave keeps its own place."""

    def typed(self, start: int, end: int) -> str:
        """The source of this stretch, widened to whole macro calls, without comments."""

    def retyped(self, start: int, end: int, new: str) -> tuple[str, str] | None:
        """The source lines that hold this stretch, as they are and with `new` in its place.

        None if a macro's body gave some of it, so that the author cannot make this edit here.
        """


@dataclass(frozen=True)
class Block:
    """An environment. An aside is a remark, an example, an exercise or the like."""

    kind: Kind
    name: str  # as printed, such as "Lemma"
    begin: int  # of its \begin
    start: int  # of its body, after any title
    end: int  # of its body
    title: str = ""
    label: str = ""  # its own, and not that of an equation or an item in it
    proves: int | None = None  # of a proof: the position in `Paper.blocks` of its statement


@dataclass(frozen=True)
class Math:
    """A formula, without its delimiters. Rows and `&` are kept."""

    start: int
    end: int
    is_display: bool


@dataclass(frozen=True)
class Heading:
    position: int
    level: int  # 0 for a part or a chapter, 1 for a section, 2 and 3 below that
    title: str


@dataclass
class Paper:
    text: str  # the document's body
    origins: Origins
    main: str = ""  # the name of the main file
    title: str = ""
    blocks: list[Block] = field(default_factory=list)  # by `begin`; they may nest
    maths: list[Math] = field(default_factory=list)  # in order; none lies within another
    headings: list[Heading] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)  # the position of each \label
    unread: list[tuple[Location, str]] = field(default_factory=list)  # such as a missing file, or a runaway macro
    macros: dict[str, Meaning] = field(default_factory=dict)  # in force at its end, for `reading.expand_macros`
