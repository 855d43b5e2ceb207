"""What the expander keeps while it reads: the open files, what has been declared, and the work done."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ....logic.types import ClaimError
from .files import MAX_SOURCE_BYTES
from .stream import Stream
from .tokens import Token

MAX_FILES = 2_000
MAX_TEXT = 20_000_000  # characters, with macros expanded
MAX_CALL_TOKENS = 100_000  # that one typed call may give, with all the calls that its body makes
MAX_SPARE_TOKENS = 1_000_000  # in a whole paper, beyond TOKENS_PER_BYTE for each byte of its sources
TOKENS_PER_BYTE = 5


class Runaway(Exception):
    """One call has passed its limit."""


class Exhausted(Exception):
    """The whole paper has passed its limit."""


class Finished(Exception):
    """The document has ended."""


@dataclass
class Frame:
    """A file that is being read."""

    stream: Stream = field(default_factory=Stream)
    name: str = ""
    folder: str = ""  # where its own inclusions look first
    is_style: bool = False
    options: list[str] = field(default_factory=list)
    option_code: list[Token] = field(default_factory=list)  # for \ProcessOptions to carry out
    conditionals: list[bool] = field(default_factory=list)  # for each that is open: was it decided?
    depth: int = 0  # of groups, at its start
    size: int = 0  # of the text, at its start
    skips_preamble: bool = False
    skips_body: bool = False
    has_document: bool = False  # of its own, as a subfile has


class Checkpoint(NamedTuple):
    """The state just after a command came straight from a file."""

    token: Token
    frame: Frame
    position: int
    size: int
    groups: int
    in_math: bool
    conditionals: list[bool]


@dataclass
class Declarations:
    """What the sources say about the text, beside the text itself."""

    title: list[Token] = field(default_factory=list)
    theorems: dict[str, str] = field(default_factory=dict)  # the printed name of each environment
    variable_names: dict[str, list[Token]] = field(default_factory=dict)  # printed names that hold a macro
    printed_at: dict[int, str] = field(default_factory=dict)  # what such a name was, at each \begin
    skipped: set[str] = field(default_factory=set)  # environments that are comments
    restated: list[tuple[int, int]] = field(default_factory=list)  # where, and the \begin of the original
    at_begin: list[Token] = field(default_factory=list)
    packages: set[str] = field(default_factory=set)
    counters: dict[str, int | None] = field(default_factory=dict)  # followed in the preamble only
    has_begun: bool = False


class Work:
    """Counts tokens, so that the same paper meets the same limit on every machine."""

    def __init__(self) -> None:
        self.bytes_read = 0
        self.files_read = 0
        self.total = 0
        self.by_call: Counter[int] = Counter()  # since the last checkpoint, by the offset of each typed call
        self.names: dict[int, str] = {}  # of those calls

    def add_file(self, size: int) -> None:
        self.bytes_read += size
        self.files_read += 1
        if self.bytes_read > MAX_SOURCE_BYTES:
            raise ClaimError(f"the paper's sources exceed the limit of {MAX_SOURCE_BYTES // 1_000_000} MB")
        if self.files_read > MAX_FILES:
            raise ClaimError(f"the paper includes files more than the limit of {MAX_FILES:,} times")

    def spend(self, call: Token, given: int, taken: int) -> None:
        self.total += given + taken
        self.by_call[call.start] += given
        if self.total > MAX_SPARE_TOKENS + TOKENS_PER_BYTE * self.bytes_read:
            raise Exhausted
        if self.by_call[call.start] > MAX_CALL_TOKENS:
            raise Runaway

    def forget_calls(self) -> None:
        self.by_call.clear()
        self.names.clear()
