"""The main loop: expands macros, hands LaTeX's own commands to their handlers, and writes all else to the text."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ....logic.types import ClaimError
from ..document import Location
from .files import Files
from .macros import Alias, Macro, Meaning, Scopes, Unknown
from .origins import Transcript
from .state import MAX_CALL_TOKENS, MAX_TEXT, Checkpoint, Declarations, Finished, Frame, Runaway, Work
from .stream import Stream, Unreadable
from .tokens import CLOSE, COMMAND, FINAL, OPEN, PARAGRAPH, SIGN, TEXT, Token, made, spelled

_MAX_NESTING = 40  # of expansions within expansions, as of \csname within \edef
UNREADABLE = r"\unreadable"  # goes before a name that could otherwise be taken for the standard command
_IF = (r"\if", r"\@if")

Handler = Callable[["Expander", Token], None]


def each(names: str, handler: Handler) -> dict[str, Handler]:
    return {"\\" + name: handler for name in names.split()}


class Expander:
    def __init__(self, files: Files, commands: Mapping[str, Handler], expandable: Mapping[str, Handler]) -> None:
        self.files = files
        self.expandable = expandable
        self.handlers = {**commands, **expandable}
        self.scopes = Scopes()
        self.out = Transcript()
        self.declared = Declarations()
        self.work = Work()
        self.frames: list[Frame] = []
        self.stream = Stream()
        self.unread: dict[tuple[Location, str], None] = {}
        self.is_global = False  # after \global
        self.last_call = Token(TEXT, "", 0, 0)
        self._refused: dict[int, str] = {}  # why the call typed at each of these offsets cannot be read
        self._checkpoint: Checkpoint | None = None
        self._nesting = 0

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def in_doubt(self) -> bool:
        """Within a conditional that could not be decided, of which both branches are read."""
        return any(False in frame.conditionals for frame in self.frames)

    def note(self, token: Token, message: str) -> None:
        self.unread[self.out.place(token.start), message] = None

    def note_doubt(self, token: Token) -> None:
        if not self.frame.is_style:
            self.note(token, "a formula depends on a conditional that cannot be decided")

    def enter(self, frame: Frame) -> None:
        frame.depth, frame.size = len(self.scopes.groups), self.out.size
        self.frames.append(frame)
        self.stream = frame.stream

    def _leave(self) -> None:
        frame = self.frames.pop()
        if frame.is_style:
            self.scopes.abandon_to(frame.depth)
            self.out.cut(frame.size)
        if self.frames:
            self.stream = self.frame.stream

    def run(self) -> None:
        while self.frames:
            is_fresh = not self.stream.pending
            token = self.stream.next()
            if token is None:
                self._leave()
            elif token.kind == TEXT:
                self.out.write(token)
            else:
                try:
                    self._step(token, is_fresh)
                except (Unreadable, Runaway) as problem:
                    self._recover(token, problem)
                except Finished:
                    self.frames.clear()

    def _step(self, token: Token, is_fresh: bool) -> None:
        kind, text, scopes = token.kind, token.text, self.scopes
        if kind == OPEN:
            scopes.open("}")
        elif kind == CLOSE:
            scopes.close("}")
        elif kind == PARAGRAPH:
            scopes.leave_math()
        elif kind in (COMMAND, SIGN) and (text in scopes.meanings or text in self.handlers or text.startswith(_IF)):
            if is_fresh:
                self._mark(token)
            self._command(token, scopes.meanings.get(text))
            return
        self.out.write(token)

    def is_refused(self, token: Token) -> bool:
        return not token.is_made and token.start in self._refused

    def _command(self, token: Token, meaning: Meaning | None) -> None:
        if self.is_refused(token):
            meaning = Unknown(self._refused[token.start])
        if isinstance(meaning, Unknown):
            if not self.frame.is_style and (self.scopes.in_math or "@" not in token.text):
                self.note(token, f"{token.text} {meaning.reason}")
            self.out.write(token.giving(FINAL, UNREADABLE + token.text))
        elif isinstance(meaning, Alias) and meaning.kind != COMMAND:
            self.push(token, [token.giving(*meaning)])
        elif not self.expand(token):
            standard = token.giving(*meaning) if isinstance(meaning, Alias) else token
            if standard.text in self.handlers:
                self.handlers[standard.text](self, standard)
                self.spend(token, 0)
            else:
                self.out.write(standard)

    def expand(self, token: Token) -> bool:
        """Puts in its place what one step of expansion gives, if it can be expanded."""
        self.stream.reach = token.end
        self.stream.within_paragraph = self.scopes.in_math
        meaning = self.scopes.meanings.get(token.text)
        if token.kind != COMMAND or isinstance(meaning, Unknown) or self.is_refused(token):
            return False
        if not token.is_made:
            self.work.names[token.start] = token.text
        if isinstance(meaning, Macro):
            self.call(meaning, token)
            return True
        if meaning is not None:
            token = token.giving(*meaning)
        handler = self.expandable.get(token.text)
        if handler is None and token.text.startswith(_IF) and token.text != r"\iff" and token.text not in self.handlers:
            handler = self.expandable[r"\ifunknown"]
        if handler is None:
            return False
        if self._nesting >= _MAX_NESTING:
            raise Runaway
        self._nesting += 1
        try:
            handler(self, token)
        finally:
            self._nesting -= 1
        self.spend(token, 0)
        return True

    def call(self, macro: Macro, token: Token) -> None:
        arguments = macro.arguments(self.stream, token)
        self.spend(token, macro.size(arguments) + 1)
        whole = self.whole(token)
        self.stream.push(macro.filled(arguments, whole.start, whole.end))

    def whole(self, token: Token) -> Token:
        """The call with the arguments that it has just taken."""
        end = self.stream.reach
        if end <= token.end or self.out.source_at(end - 1) is not self.out.source_at(token.start):
            return token.giving(token.kind, token.text)
        self.out.calls[token.start] = end
        return Token(token.kind, token.text, token.start, end, True)

    def push(self, call: Token, tokens: list[Token]) -> None:
        self.spend(call, len(tokens) + 1)
        self.stream.push(tokens)

    def give(self, call: Token, text: str) -> None:
        self.push(call, made(text, self.whole(call)))

    def write(self, call: Token, text: str) -> None:
        self.out.write(self.whole(call).giving(FINAL, text))

    def spend(self, call: Token, given: int) -> None:
        taken, self.stream.taken, self.last_call = self.stream.taken, 0, call
        self.work.spend(call, given, taken)
        if self.out.size > MAX_TEXT:
            raise ClaimError(f"the paper's macros give more than the limit of {MAX_TEXT:,} characters")

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """As in \\edef: macros and conditionals are expanded, and nothing is carried out."""
        result: list[Token] = []
        outer, self.stream = self.stream, Stream(tokens=tokens)
        try:
            while token := self.stream.next():
                meaning = self.scopes.meanings.get(token.text)
                if token.text in (r"\noexpand", r"\protect"):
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

    def _mark(self, token: Token) -> None:
        self.work.forget_calls()
        frame, scopes = self.frame, self.scopes
        position, conditionals = frame.stream.lexer.position, frame.conditionals.copy()
        self._checkpoint = Checkpoint(
            token, frame, position, self.out.size, len(scopes.groups), scopes.in_math, conditionals
        )

    def forget_checkpoint(self) -> None:
        """What has been done so far cannot be done a second time."""
        self._checkpoint = None

    def _recover(self, token: Token, problem: Exception) -> None:
        """Goes back to the last command that came straight from a file, to read on without the call at fault."""
        culprit, reason = token.start, str(problem)
        if isinstance(problem, Runaway):
            reason = f"is circular, or gives more than the limit of {MAX_CALL_TOKENS:,} tokens"
            culprit = max(self.work.by_call, key=self.work.by_call.__getitem__, default=culprit)
            if isinstance(self.scopes.meanings.get(self.work.names.get(culprit, "")), Macro):
                self.scopes.assign(self.work.names[culprit], Unknown(reason), is_global=True)
        self.work.forget_calls()
        self.spend(token, 100)
        checkpoint = self._checkpoint
        if checkpoint is None or checkpoint.frame is not self.frame:
            if isinstance(problem, Runaway):
                self.stream.pending = [kept for kept in self.stream.pending if not kept.is_made]
            self._command(token, Unknown(reason))
            return
        self._refused[checkpoint.token.start if culprit in self._refused else culprit] = reason
        self.stream.pending = [checkpoint.token]
        self.stream.lexer.position = checkpoint.position
        self.out.cut(checkpoint.size)
        self.scopes.close_to(checkpoint.groups)
        self.scopes.in_math = checkpoint.in_math
        self.frame.conditionals = checkpoint.conditionals.copy()
