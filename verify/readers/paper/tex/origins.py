"""The expanded text as it is written, and the way back from it to the sources."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from ..document import Location
from .tokens import COMMAND, FINAL, PARAGRAPH, SPACE, Token

_COMMENT = re.compile(r"(\\.)|%[^\n]*(?:\n[ \t]*)?", re.DOTALL)
_ENDS_IN_WORD = re.compile(r"\\[A-Za-z@]+$")


@dataclass
class Source:
    name: str
    text: str
    base: int
    line_starts: list[int]


class Transcript:
    """Segment i starts at `positions[i]` of the text. It is a copy of its source, or else was made by that call."""

    def __init__(self) -> None:
        self.sources: list[Source] = []
        self.bases: list[int] = []
        self.pieces: list[str] = []
        self.size = 0
        self.positions, self.starts, self.ends, self.made = array("q"), array("q"), array("q"), array("b")
        self.calls: dict[int, int] = {}  # from the start to the end of each typed call with arguments
        self._call_starts: list[int] = []
        self._after_word = False

    def add_source(self, name: str, text: str) -> Source:
        base = self.bases[-1] + len(self.sources[-1].text) + 1 if self.sources else 0
        source = Source(name, text, base, [0, *(match.end() for match in re.finditer("\n", text))])
        self.sources.append(source)
        self.bases.append(base)
        return source

    def source_at(self, offset: int) -> Source:
        return self.sources[bisect_right(self.bases, offset) - 1]

    def write(self, token: Token) -> None:
        kind, text = token.kind, token.text
        if not text:
            return
        if kind in (SPACE, PARAGRAPH):
            last = self.pieces[-1] if self.pieces else "\n"
            if last[-1] == "\n" or (kind == SPACE and last[-1] == " "):
                return
            text = " " if kind == SPACE else "\n\n"
        elif self._after_word and text[0].isalpha():
            self._append(" ", token.start, token.start, False)
        self._after_word = text[-1].isalpha() and (
            kind == COMMAND or (kind == FINAL and _ENDS_IN_WORD.search(text) is not None)
        )
        self._append(text, token.start, token.end, token.is_made)
        if self._after_word and not token.is_made:
            source = self.source_at(token.start)
            if source.text.startswith((" ", "\n"), token.end - source.base):
                self.write(Token(SPACE, " ", token.end, token.end + 1))

    def _append(self, text: str, start: int, end: int, is_made: bool) -> None:
        continues = False
        if self.positions and self.made[-1] == is_made:
            if is_made:
                continues = self.starts[-1] == start and self.ends[-1] == end
            else:
                continues = self.ends[-1] == start and start - self.starts[-1] == self.size - self.positions[-1]
                continues = continues and end - start == len(text)
        if continues:
            self.ends[-1] = end
        else:
            self.positions.append(self.size)
            self.starts.append(start)
            self.ends.append(end)
            self.made.append(is_made)
        self.pieces.append(text)
        self.size += len(text)

    def cut(self, size: int) -> None:
        """Forgets all that was written after the text had this size."""
        while self.size > size:
            self.size -= len(self.pieces.pop())
        kept = bisect_left(self.positions, size)
        for column in (self.positions, self.starts, self.ends, self.made):
            del column[kept:]
        if kept and not self.made[-1]:
            self.ends[-1] = min(self.ends[-1], self.starts[-1] + size - self.positions[-1])
        self._after_word = bool(self.pieces and _ENDS_IN_WORD.search(self.pieces[-1]))

    def finish(self) -> str:
        text = "".join(self.pieces)
        self.pieces = [text]
        self._call_starts = sorted(self.calls)
        return text

    def place(self, offset: int) -> Location:
        source = self.source_at(offset)
        return Location(source.name, bisect_right(source.line_starts, offset - source.base))

    def locate(self, position: int) -> Location:
        if not self.positions:
            return self.place(0)
        segment = max(bisect_right(self.positions, position) - 1, 0)
        return self.place(self._span(segment, position, position + 1)[0])

    def typed(self, start: int, end: int) -> str:
        stretches: list[list[int]] = []
        for segment in self._segments(start, end):
            first, last = self._span(segment, start, end)
            if stretches and self.source_at(first) is self.source_at(stretches[-1][0]):
                stretches[-1] = [min(first, stretches[-1][0]), max(last, stretches[-1][1])]
            else:
                stretches.append([first, last])
        texts = []
        for first, last in stretches:
            source = self.source_at(first)
            first, last = self._widened(first, last)
            texts.append(_COMMENT.sub(r"\1", source.text[first - source.base : last - source.base]))
        return " ".join(texts)

    def retyped(self, start: int, end: int, new: str) -> tuple[str, str] | None:
        is_insertion = start == end
        if is_insertion:
            start = max(start - 1, 0)
        segments = self._segments(start, max(end, start + 1))
        follows_a_call = is_insertion and bool(segments) and self._ends_a_call(segments[0], end)
        if not segments or (not follows_a_call and any(self.made[segment] for segment in segments)):
            return None
        spans = [self._span(segment, start, max(end, start + 1)) for segment in segments]
        first, last = spans[0][0], spans[-1][1]
        source = self.source_at(first)
        for before, after in zip(spans, spans[1:], strict=False):  # noqa: RUF007
            between = source.text[before[1] - source.base : after[0] - source.base]
            if after[0] < before[1] or self.source_at(after[0]) is not source or _COMMENT.sub(r"\1", between).strip():
                return None
        first, last, text = (last if is_insertion else first) - source.base, last - source.base, source.text
        line_start = text.rfind("\n", 0, first) + 1
        line_end = text.find("\n", last)
        head, tail = text[line_start:first], text[last : line_end if line_end >= 0 else len(text)]
        return head + text[first:last] + tail, _joined(_joined(head, new), tail)

    def _ends_a_call(self, segment: int, position: int) -> bool:
        """Whether the call that made this segment gives nothing but spaces from this position on."""
        following = segment + 1
        if following == len(self.positions):
            return False
        rest = self.pieces[0][position : self.positions[following]]
        return not rest.strip() and self.ends[following] > self.ends[segment]

    def _segments(self, start: int, end: int) -> range:
        if start >= end:
            return range(0)
        return range(max(bisect_right(self.positions, start) - 1, 0), bisect_left(self.positions, end))

    def _span(self, segment: int, start: int, end: int) -> tuple[int, int]:
        """The source of that part of a segment which lies within a stretch of the text."""
        first, last = self.starts[segment], self.ends[segment]
        if self.made[segment]:
            return first, last
        shift = first - self.positions[segment]
        return min(max(first, start + shift), last), min(last, end + shift)

    def _widened(self, first: int, last: int) -> tuple[int, int]:
        """Takes in each call that the stretch enters or leaves, even one whose body adds no text."""
        calls = self._call_starts
        inside = bisect_left(calls, first)
        for call in calls[inside : bisect_left(calls, last)]:
            last = max(last, self.calls[call])
        for call in reversed(calls[max(inside - 100, 0) : inside]):
            if first < self.calls[call] <= last:
                first = call
        return first, last


def _joined(left: str, right: str) -> str:
    return left + " " + right if right[:1].isalpha() and _ENDS_IN_WORD.search(left) else left + right
