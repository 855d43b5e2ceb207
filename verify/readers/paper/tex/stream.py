"""The tokens still to be read, and the ways in which a command takes its arguments from them."""

from __future__ import annotations

from .tokens import CLOSE, OPEN, PARAGRAPH, SPACE, TEXT, Lexer, Token


class Unreadable(Exception):
    """The command being read cannot be followed. The message says why, as the end of a sentence about it."""


class Stream:
    """One file, or one list of tokens. No argument reaches past its end."""

    def __init__(self, lexer: Lexer | None = None, tokens: list[Token] | None = None) -> None:
        self.lexer = lexer or Lexer("")
        self.pending = (tokens or [])[::-1]  # the next one is last
        self.reach = 0  # the end of the last token that an argument took
        self.closing = Token(CLOSE, "}", 0, 0)  # of the last group taken
        self.within_paragraph = False  # as in a formula, where no argument holds a blank line
        self.taken = 0  # tokens read as arguments: a measure of work

    def next(self) -> Token | None:
        return self.pending.pop() if self.pending else self.lexer.next()

    def push(self, tokens: list[Token]) -> None:
        self.pending.extend(reversed(tokens))

    def skip_all(self) -> None:
        self.pending.clear()
        self.lexer.position = len(self.lexer.text)

    def single(self) -> Token | None:
        """The next token as TeX counts them: one character of a run."""
        token = self.next()
        if token is None or token.kind != TEXT or len(token.text) == 1:
            return token
        size = len(token.text)
        rest = size - len(token.text[1:].lstrip(" "))
        if rest < size:
            self.pending.append(token.part(rest, size))
        if rest > 1:
            self.pending.append(token.part(1, 2, SPACE))
        return token.part(0, 1)

    def peek(self) -> Token | None:
        """The next token that is no space. Nothing is taken."""
        for waiting in reversed(self.pending):
            if waiting.kind != SPACE:
                return waiting
        position = self.lexer.position
        while (token := self.lexer.next()) and token.kind == SPACE:
            pass
        self.lexer.position = position
        return token

    def take(self) -> Token:
        """The next single token that is no space."""
        while token := self.single():
            if token.kind != SPACE:
                self.reach = token.end
                return token
        raise Unreadable("lacks an argument")

    def accept(self, sign: str) -> bool:
        token = self.peek()
        if token is None or token.first().text != sign:
            return False
        self.take()
        return True

    def argument(self) -> list[Token]:
        token = self.take()
        if token.kind == CLOSE:
            raise Unreadable("lacks an argument")
        return self.rest_of_group() if token.kind == OPEN else [token]

    def rest_of_group(self) -> list[Token]:
        tokens: list[Token] = []
        depth = 0
        while token := self.next():
            self.taken += 1
            if token.kind == OPEN:
                depth += 1
            elif token.kind == CLOSE:
                if depth == 0:
                    self.reach, self.closing = token.end, token
                    return tokens
                depth -= 1
            elif token.kind == PARAGRAPH and self.within_paragraph:
                break
            tokens.append(token)
        raise Unreadable("has an argument whose brace is never closed")

    def optional(self, opening: str = "[", closing: str = "]", nests: bool = False) -> list[Token] | None:
        if not self.accept(opening):
            return None
        return self.until([closing], opening if nests else "")

    def until(self, delimiter: list[str], opening: str = "") -> list[Token]:
        """An argument that ends at these single tokens, outside braces. As in TeX, braces round all of it go."""
        tokens: list[Token] = []
        free = 0  # tokens since the last group
        groups = depth = 0
        while token := self.single():
            self.taken += 1
            if token.kind == CLOSE or (token.kind == PARAGRAPH and self.within_paragraph):
                break
            if token.kind == OPEN and delimiter == ["{"]:
                self.pending.append(token)
                return tokens
            tokens.append(token)
            if token.kind == OPEN:
                tokens += self.rest_of_group()
                tokens.append(self.closing)
                free, groups = 0, groups + 1
                continue
            free += 1
            depth += token.text == opening
            if free < len(delimiter) or token.text != delimiter[-1]:
                continue
            self.taken += len(delimiter)
            if [last.text for last in tokens[-len(delimiter) :]] == delimiter:
                if depth:
                    depth -= 1
                    continue
                self.reach = token.end
                del tokens[-len(delimiter) :]
                is_one_group = groups == 1 and tokens[0].kind == OPEN and tokens[-1].kind == CLOSE
                return tokens[1:-1] if is_one_group else tokens
        raise Unreadable(f"has an argument that never reaches its {''.join(delimiter)}")
