"""What a command can mean, and the groups that limit how long it does."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .stream import Stream, Unreadable
from .tokens import COMMAND, FINAL, PARAMETER, SPACE, TEXT, Token, spelled

NO_VALUE = "-NoValue-"
Body = tuple["tuple[int, str] | int", ...]  # a kind of token with its text, or the index of an argument


class Parameter(NamedTuple):
    """A "flag" is a sign that may follow, such as a star. A "literal" must follow, and is no argument."""

    form: Literal["plain", "optional", "nesting", "delimited", "flag", "literal", "group", "marked"] = "plain"
    signs: tuple[str, ...] = ()
    default: tuple[tuple[int, str], ...] = ((FINAL, NO_VALUE),)

    @property
    def is_optional(self) -> bool:
        return self.form not in ("plain", "delimited", "literal")


@dataclass(frozen=True)
class Macro:
    parameters: tuple[Parameter, ...]
    body: Body
    is_robust: bool = field(default=False, compare=False)  # \edef leaves it alone
    is_stand_in: bool = field(default=False, compare=False)  # for a package's command

    def arguments(self, stream: Stream, call: Token) -> list[list[Token]]:
        arguments: list[list[Token]] = []
        for form, signs, default in self.parameters:
            found: list[Token] | None
            if form == "plain":
                found = stream.argument()
            elif form == "delimited":
                found = stream.until(list(signs))
            elif form == "flag":
                found = [call.giving(COMMAND, r"\BooleanTrue" if stream.accept(signs[0]) else r"\BooleanFalse")]
            elif form == "group":
                found = stream.rest_of_group() if stream.accept("{") else None
            elif form == "marked":
                found = stream.argument() if stream.accept(signs[0]) else None
            elif form == "literal":
                if not all(sign in " {" or stream.accept(sign) for sign in signs):
                    raise Unreadable("is not used as it is defined")
                continue
            else:
                found = stream.optional(signs[0], signs[1], nests=form == "nesting")
            arguments.append([call.giving(*token) for token in default] if found is None else found)
        return arguments

    def size(self, arguments: list[list[Token]]) -> int:
        """Known before the tokens are made, so that a huge result is never built."""
        used = [item for item in self.body if isinstance(item, int) and item < len(arguments)] if arguments else []
        return len(self.body) + sum(len(arguments[index]) for index in used)

    def filled(self, arguments: list[list[Token]], start: int, end: int) -> list[Token]:
        tokens: list[Token] = []
        for item in self.body:
            if not isinstance(item, int):
                tokens.append(Token(item[0], item[1], start, end, True))
            elif item < len(arguments):
                tokens += arguments[item]
            else:
                raise Unreadable("uses an argument that it does not take")
        return tokens

    def commands(self) -> set[str]:
        return {item[1] for item in self.body if not isinstance(item, int) and item[0] == COMMAND}

    def spelling(self) -> str:
        parts = ((TEXT, f"#{item}") if isinstance(item, int) else item for item in self.body)
        return spelled([Token(kind, text, 0, 0) for kind, text in parts])


class Alias(NamedTuple):
    """What \\let gives: a token with the meaning that LaTeX gives it, whatever the author does to it later."""

    kind: int
    text: str


class Unknown(NamedTuple):
    reason: str


Meaning = Macro | Alias | Unknown


def body_of(tokens: list[Token]) -> Body:
    body: list[tuple[int, str] | int] = []
    after_hash = False
    for token in tokens:
        if after_hash and token.kind == TEXT and token.text[0] in "123456789":
            body.append(int(token.text[0]) - 1)
            rest = token.text[1:]
            if rest.startswith(" "):
                body.append((SPACE, " "))
            if rest.strip(" "):
                body.append((TEXT, rest.lstrip(" ")))
        elif after_hash or token.kind != PARAMETER:
            body.append((token.kind, token.text))
        after_hash = token.kind == PARAMETER and not after_hash
    return tuple(body)


@dataclass(slots=True)
class Group:
    closer: str  # a brace, a dollar, or the name of an environment
    was_math: bool
    saved: dict[str, Meaning | None] | None = None


class Scopes:
    """The meanings in force, and whether we are in a formula."""

    SEARCHED = 64  # open groups, for the one that a closer closes

    def __init__(self) -> None:
        self.meanings: dict[str, Meaning] = {}
        self.doubtful: set[str] = set()  # defined only in a branch that may not be taken
        self.from_styles: set[str] = set()
        self.groups: list[Group] = []
        self.in_math = False

    def open(self, closer: str, in_math: bool | None = None) -> None:
        self.groups.append(Group(closer, self.in_math))
        if in_math is not None:
            self.in_math = in_math

    def close(self, closer: str) -> None:
        """A closer with nothing to close is passed over, and a brace never closes an environment."""
        groups = self.groups
        for depth in range(len(groups) - 1, max(len(groups) - self.SEARCHED, 0) - 1, -1):
            if groups[depth].closer == closer:
                self.close_to(depth)
                return
            if closer == "}" and groups[depth].closer not in ("$", "$$"):
                return

    def close_to(self, depth: int) -> None:
        while len(self.groups) > depth:
            group = self.groups.pop()
            self.in_math = group.was_math
            if group.saved:
                for name, meaning in group.saved.items():
                    self._set(name, meaning)

    def abandon_to(self, depth: int) -> None:
        """Forgets groups that were left open by mistake, and keeps what was defined in them."""
        if depth < len(self.groups):
            self.in_math = self.groups[depth].was_math
            del self.groups[depth:]

    def leave_math(self) -> None:
        while self.in_math and self.groups:
            self.close_to(len(self.groups) - 1)

    def assign(self, name: str, meaning: Meaning | None, is_global: bool = False) -> None:
        if is_global:
            for group in self.groups[-self.SEARCHED :]:
                if group.saved:
                    group.saved.pop(name, None)
        elif self.groups:
            group = self.groups[-1]
            group.saved = group.saved or {}
            group.saved.setdefault(name, self.meanings.get(name))
        self._set(name, meaning)

    def _set(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning
