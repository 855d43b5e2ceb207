"""The grammar. It finds the structure; what adjacent factors mean is decided in `formula`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import lark

from .runons import refuse_misleading
from .shaping import tokenize
from .source import Formula
from .tokens import Token

_GRAMMAR = """
list: clause (COMMA clause)*
clause: chain (OR chain)*
chain: sum (REL sum)*
sum: term (SIGN term)*
term: SIGN* factor (OP SIGN* factor | factor)*
factor: _atom (script | MARK | BANG)*
script: (SUP | SUB) group
_atom: NUMBER | NAME | FUNC | WORD | bracket | group | pair | root | cases
bracket: OPEN list CLOSE
group: LBRACE list (INFIX list)? RBRACE
pair: PAIR group group
root: SQRT group
cases: BEGIN row (ROW row)* END
row: sum COLUMN (list | OTHERWISE)
%declare COMMA OR REL SIGN OP MARK BANG SUP SUB NUMBER NAME FUNC WORD OPEN CLOSE LBRACE RBRACE INFIX
%declare PAIR SQRT BEGIN ROW END COLUMN OTHERWISE
"""


@dataclass(frozen=True, eq=False)
class Node:
    type: str
    children: list[Any]

    def tokens(self) -> Iterator[Token]:
        for child in self.children:
            yield from child.tokens() if isinstance(child, Node) else [child]

    def nodes(self, kind: str) -> Iterator[Node]:
        if self.type == kind:
            yield self
        for child in self.children:
            if isinstance(child, Node):
                yield from child.nodes(kind)

    @property
    def position(self) -> int:
        return next(self.tokens()).position

    def only(self, kind: str) -> Node | None:
        """The one node of this kind that this node consists of, if it has no more than that."""
        node: Any = self
        while isinstance(node, Node) and node.type != kind and len(node.children) == 1:
            node = node.children[0]
        return node if node.type == kind else None


class _Given(lark.lexer.Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(token.type, token, start_pos=token.position) for token in tokens)


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start="list", parser="lalr", lexer=_Given)


def _node(tree: Any) -> Any:
    return Node(str(tree.data), list(map(_node, tree.children))) if isinstance(tree, lark.Tree) else tree.value


def parse(formula: Formula, declared: frozenset[str] = frozenset()) -> Node:
    tokens = tokenize(formula, declared)
    refuse_misleading(formula, tokens)
    try:
        return _node(_parser().parse(tokens))
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            raise formula.error(len(formula.text.rstrip()), "the formula ends too early") from None
        raise formula.error(error.token.start_pos or 0, "this was not expected here") from None
