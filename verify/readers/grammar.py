"""The grammar. It finds the structure; what adjacent factors mean is decided in `formula`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import lark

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
    _refuse_run_ons(formula, tokens)
    try:
        return _node(_parser().parse(tokens))
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            raise formula.error(len(formula.text.rstrip()), "the formula ends too early") from None
        raise formula.error(error.token.start_pos or 0, "this was not expected here") from None


def _refuse_run_ons(formula: Formula, tokens: list[Token]) -> None:
    """A second formula or an equation number, set off by space, would be taken for more of the first."""
    relations = [n for n, token in enumerate(tokens) if token.type == "REL"]
    for n, token in enumerate(tokens[1:], 1):
        if not token.space or tokens[n - 1].type not in ("NUMBER", "NAME", "CLOSE", "RBRACE", "MARK", "BANG"):
            continue
        if token.space in ("wide", "line") and relations and relations[0] < n < relations[-1]:
            up_to_relation = tokens[n + 1 : next(place for place in relations if place >= n) + 1]
            own_relation = all(later.space not in ("wide", "line") for later in up_to_relation)
            operand = token.type in ("NUMBER", "NAME", "FUNC", "OPEN", "PAIR", "SQRT", "WORD")
            wide = token.space == "wide"
            if (operand and (wide or own_relation)) or (token.type == "SIGN" and wide and own_relation):
                raise formula.error(token.position, "a second formula seems to start here: give each one separately")
        if _is_equation_number(tokens, n):
            raise formula.error(token.position, r"remove this equation number, or write \cdot if it is a factor")


def _is_equation_number(tokens: list[Token], start: int) -> bool:
    if len(tokens) - start > 5 or (tokens[start].type, tokens[start].value, tokens[-1].type) != ("OPEN", "(", "CLOSE"):
        return False
    inside = [token.type for token in tokens[start + 1 : -1]]
    if tokens[start].space == "wide":
        return set(inside) <= {"NUMBER", "NAME"}
    operators = [token.type for token in tokens[:start] if token.type in ("FUNC", "REL", "SIGN", "OP")]
    return inside == ["NUMBER"] and operators[-1:] != ["FUNC"]
