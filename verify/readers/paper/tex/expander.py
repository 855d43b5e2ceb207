"""The main loop: expands macros, hands LaTeX's own commands to their handlers, and writes all else to the text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.logic.types import ClaimError

from ..document import Location
from .files import Files
from .macros import Alias, Macro, Meaning, Scopes, Unknown
from .origins import Transcript
from .stream import Stream, Unreadable
from .tokens import CLOSE, COMMAND, FINAL, OPEN, PARAGRAPH, SIGN, TEXT, Token, made, spelled

MAX_CALL_TOKENS = 100_000  # that one typed call may give, with all the calls within it
MAX_SPARE_TOKENS = 1_000_000  # in a whole paper, beyond TOKENS_PER_BYTE for each byte of its sources
TOKENS_PER_BYTE = 10
MAX_NESTING = 40  # of expansions within expansions, as of \csname within \edef
UNREADABLE = r"\unreadable"  # goes before a name that could otherwise be taken for the standard command

Handler = Callable[["Expander", Token], None]


class Runaway(Exception):
    pass


class Finished(Exception):
    pass


@dataclass
class Frame:
    """A file that is being read."""

    stream: Stream
    name: str = ""
    folder: str = ""  # where \import looks first
    is_style: bool = False
    options: list[str] = field(default_factory=list)
    option_code: list[Token] = field(default_factory=list)  # for \ProcessOptions to carry out
    conditionals: list[bool] = field(default_factory=list)  # for each that is open: was it decided?
    depth: int = 0  # of groups, at its start
    size: int = 0  # of the text, at its start
    skips_preamble: bool = False
    has_document: bool = False  # of its own, as a subfile has


class Checkpoint(NamedTuple):
    token: Token
    frames: int
    position: int
    size: int
    groups: int
    conditionals: int
    work: int


@dataclass
class Declarations:
    """What the sources say about the text, beside the text itself."""

    title: list[Token] = field(default_factory=list)
    theorems: dict[str, str] = field(default_factory=dict)  # the printed name of each environment
    restated: list[tuple[int, int]] = field(default_factory=list)  # where, and the \begin of the original
    at_begin: list[Token] = field(default_factory=list)
    packages: set[str] = field(default_factory=set)
    skipped: set[str] = field(default_factory=set)  # environments that are comments
    has_begun: bool = False
    bytes_read: int = 0
    files_read: int = 0


class Expander:
    def __init__(self, files: Files, commands: Mapping[str, Handler], expandable: Mapping[str, Handler]) -> None:
        self.files = files
        self.expandable = expandable
        self.handlers = {**commands, **expandable}
        self.scopes = Scopes()
        self.out = Transcript()
        self.declared = Declarations()
        self.frames: list[Frame] = []
        self.stream = Stream()
        self.unread: dict[tuple[Location, str], None] = {}
        self.is_global = False  # after \global
        self._refused: dict[int, str] = {}  # why the call typed at each of these offsets cannot be read
        self._checkpoint: Checkpoint | None = None
        self._work = 0
        self._work_by_call: Counter[int] = Counter()
        self._names: dict[int, str] = {}
        self._nesting = 0

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def in_doubt(self) -> bool:
        return any(False in frame.conditionals for frame in self.frames)

    def note(self, token: Token, message: str) -> None:
        if not self.frame.is_style:
            self.unread[self.out.place(token.start), message] = None

    def enter(self, frame: Frame) -> None:
        frame.depth, frame.size = len(self.scopes.groups), self.out.size
        self.frames.append(frame)
        self.stream = frame.stream

    def leave(self) -> None:
        frame = self.frames.pop()
        if frame.is_style:
            self.scopes.close_to(frame.depth)
            self.out.cut(frame.size)
        if self.frames:
            self.stream = self.frame.stream
            self.frame.conditionals += [] if frame.is_style else frame.conditionals
        self._checkpoint = None

    def run(self) -> None:
        while self.frames:
            is_fresh = not self.stream.pending
            token = self.stream.next()
            if token is None:
                self.leave()
            elif token.kind == TEXT:
                self.out.write(token)
            else:
                try:
                    self._step(token, is_fresh)
                except (Unreadable, Runaway) as problem:
                    self._recover(token, problem)
                except Finished:
                    return

    def _step(self, token: Token, is_fresh: bool) -> None:
        kind, scopes = token.kind, self.scopes
        if kind == COMMAND:
            meaning = scopes.meanings.get(token.text)
            if meaning is not None or token.text in self.handlers or token.text.startswith(r"\if"):
                if is_fresh or self._checkpoint is None:
                    self._mark(token, is_fresh)
                self._command(token, meaning)
                return
        elif kind == OPEN:
            scopes.open("}")
        elif kind == CLOSE:
            scopes.close("}")
        elif kind == PARAGRAPH:
            scopes.leave_math()
        elif kind == SIGN and token.text in self.handlers:
            if is_fresh and token.text != "$":
                self._mark(token, is_fresh)
            if not self.is_refused(token):
                self.handlers[token.text](self, token)
                return
        self.out.write(token)

    def is_refused(self, token: Token) -> bool:
        return not token.is_made and token.start in self._refused

    def _command(self, token: Token, meaning: Meaning | None) -> None:
        if self.is_refused(token):
            meaning = Unknown(self._refused[token.start])
        if isinstance(meaning, Unknown):
            self.note(token, f"{token.text} {meaning.reason}")
            self.out.write(token.giving(FINAL, UNREADABLE + token.text))
        elif isinstance(meaning, Alias) and meaning.kind != COMMAND:
            self.stream.pending.append(token.giving(*meaning))
        elif not self.expand(token):
            standard = token.giving(*meaning) if isinstance(meaning, Alias) else token
            if standard.text in self.handlers:
                self.handlers[standard.text](self, standard)
            else:
                self.out.write(standard)

    def expand(self, token: Token) -> bool:
        """Puts in its place what one step of expansion gives, if it can be expanded."""
        if token.kind != COMMAND:
            return False
        stream = self.stream
        meaning = self.scopes.meanings.get(token.text)
        stream.reach = token.end
        stream.within_paragraph = self.scopes.in_math
        if not token.is_made:
            self._names[token.start] = token.text
        if isinstance(meaning, Macro):
            self.call(meaning, token)
            return True
        if isinstance(meaning, Alias):
            token = token.giving(*meaning)
        handler = self.expandable.get(token.text)
        if (
            handler is None
            and token.text.startswith(r"\if")
            and token.text != r"\iff"
            and token.text not in self.handlers
        ):
            handler = self.expandable.get(r"\ifunknown")
        if handler is None or isinstance(meaning, Unknown):
            return False
        self.nested(handler, token)
        return True

    def nested(self, handler: Handler, token: Token) -> None:
        if self._nesting >= MAX_NESTING:
            raise Runaway
        self._nesting += 1
        try:
            handler(self, token)
        finally:
            self._nesting -= 1

    def call(self, macro: Macro, token: Token) -> None:
        arguments = macro.arguments(self.stream, token)
        self.spend(token, sum(len(arguments[at]) for at in macro.body if isinstance(at, int) and at < len(arguments)))
        whole = self.whole(token)
        self.push(token, macro.filled(arguments, whole.start, whole.end), len(macro.body))

    def whole(self, token: Token) -> Token:
        """The call with the arguments that it has just taken."""
        end = self.stream.reach
        if end <= token.end or self.out.source_at(end - 1) is not self.out.source_at(token.start):
            return token.giving(token.kind, token.text)
        self.out.calls[token.start] = end
        return Token(token.kind, token.text, token.start, end, True)

    def push(self, call: Token, tokens: list[Token], cost: int | None = None) -> None:
        self.spend(call, 1 + (len(tokens) if cost is None else cost))
        self.stream.push(tokens)

    def give(self, call: Token, text: str) -> None:
        self.push(call, made(text, self.whole(call)))

    def write(self, call: Token, text: str) -> None:
        self.out.write(self.whole(call).giving(FINAL, text))

    def spend(self, call: Token, amount: int) -> None:
        self._work += amount + self.stream.taken // 8
        self.stream.taken = 0
        self._work_by_call[call.start] += amount
        if self._work > MAX_SPARE_TOKENS + TOKENS_PER_BYTE * self.declared.bytes_read:
            place = self.out.place(call.start)
            raise ClaimError(
                f"{place.file}:{place.line}: the paper's macros give more than the limit of {MAX_SPARE_TOKENS:,} "
                f"tokens, plus {TOKENS_PER_BYTE} for each byte of its sources"
            )
        if self._work_by_call[call.start] > MAX_CALL_TOKENS:
            raise Runaway

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """As in \\edef: macros and conditionals are expanded, and nothing is carried out."""
        result: list[Token] = []
        outer = self.stream
        self.stream = Stream()
        self.stream.push(tokens)
        try:
            while token := self.stream.next():
                meaning = self.scopes.meanings.get(token.text) if token.kind == COMMAND else None
                if token.text == r"\noexpand":
                    result.append(self.stream.take())
                elif token.text == r"\unexpanded":
                    result += self.stream.argument()
                elif (isinstance(meaning, Macro) and meaning.is_robust) or not self.expand(token):
                    result.append(token)
        finally:
            self.stream = outer
        return result

    def name(self) -> str:
        """An argument that names something, such as a file or a label."""
        return " ".join(spelled(self.expanded(self.stream.argument())).split())

    def _mark(self, token: Token, is_fresh: bool) -> None:
        self._work_by_call.clear()
        self._names.clear()
        if is_fresh:
            frame = self.frame
            self._checkpoint = Checkpoint(
                token,
                len(self.frames),
                frame.stream.lexer.position,
                self.out.size,
                len(self.scopes.groups),
                len(frame.conditionals),
                self._work,
            )

    def _recover(self, token: Token, problem: Exception) -> None:
        """Goes back to the last command that came straight from a file, to read on without the call at fault."""
        culprit, reason = token.start, str(problem)
        if isinstance(problem, Runaway):
            reason = f"is circular, or gives more than the limit of {MAX_CALL_TOKENS:,} tokens"
            culprit = max(self._work_by_call, key=self._work_by_call.__getitem__, default=culprit)
            if self._names.get(culprit) in self.scopes.meanings:
                self.scopes.assign(self._names[culprit], Unknown(reason), is_global=True)
        self._work_by_call.clear()
        checkpoint = self._checkpoint
        if checkpoint is None or checkpoint.frames != len(self.frames):
            if isinstance(problem, Runaway):
                self.stream.pending = [kept for kept in self.stream.pending if not kept.is_made]
            self._command(token, Unknown(reason))
            return
        self._refused[checkpoint.token.start if culprit in self._refused else culprit] = reason
        self.stream.pending = [checkpoint.token]
        self.stream.lexer.position = checkpoint.position
        self.out.cut(checkpoint.size)
        self.scopes.close_to(checkpoint.groups)
        del self.frame.conditionals[checkpoint.conditionals :]
        self._work += 100
        self.spend(checkpoint.token, 0)
