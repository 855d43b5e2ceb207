"""Sums, integrals, expectations and extrema, and how far each reaches.

One takes the rest of its product, and then every further term up to the last that has its variable.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...logic.loose import EXTREMES, NOTHING, ONE, Expr, stem, symbol, total
from .groups import Unreadable, opaque, outermost
from .letters import INDICES
from .tokens import ORDERS, Token, is_letter

if TYPE_CHECKING:
    from .parser import Parser

_OPAQUE = (r"\prod", r"\lim", r"\limsup", r"\liminf", r"\argmin", r"\argmax", r"\iint")
SIGNS = (r"\sum", r"\int", r"\mean", r"\min", r"\max", r"\Pr", r"\indicator", *_OPAQUE)
_BRACKETS = ("(", "[", r"\{")


def read(parser: Parser) -> Expr:
    sign = parser.take().text
    below, above = (script or [] for script in parser.scripts())
    label = opaque([*below, *([Token("^", 0, 0), *above] if above else [])])
    if sign in (r"\Pr", r"\indicator"):
        if sign == r"\indicator" and not above and any(token.text in ORDERS for token in below):
            inside = parser.inner(below)
            return Expr(
                "paren", (Expr("apply", (symbol(sign), NOTHING, inside.args[0] if inside.op == "paren" else inside)),)
            )
        event = parser.bracket() if parser.next in (*_BRACKETS, "{") else NOTHING
        value = Expr("apply", (symbol(sign), label, event.args[0] if event.op == "paren" else event))
        return parser.scripted(Expr("paren", (value,)))
    if sign in (r"\mean", "E"):
        return _mean(parser, label)
    if sign == r"\int":
        return _integral(parser, below, above)
    if sign in (r"\min", r"\max") and not below and parser.next in _BRACKETS:
        items = parser.bracket().args[0]
        if items.op != "tuple" or set(items.name.split()) != {","} or any(item.name == "unread" for item in items.args):
            return parser.scripted(Expr("apply", (symbol(sign), items)))
        return parser.scripted(Expr("least" if sign == r"\min" else "greatest", items.args))
    if not parser.starts_a_factor() and parser.next != "-":
        raise Unreadable
    variable = label.args[0].name if label.args else ""
    body = _reach(parser, variable, is_a_point=sign != r"\sum" and variable not in INDICES)
    power = body.args[0] if body.op == "paren" else body
    if sign == r"\prod" and power.op == "exp":
        return Expr("exp", (_sum(parser, below, above, label, power.args[0]),))
    if sign in _OPAQUE:
        return Expr("apply", (symbol(sign), label, body))
    if sign == r"\sum":
        return _sum(parser, below, above, label, body)
    return Expr(sign[1:], (label, body))


def _reach(parser: Parser, variable: str, is_a_point: bool) -> Expr:
    terms, ends = [parser.term()], [parser.at]
    while parser.next in ("+", "-"):
        term = parser.term()
        if any(part.op in ("total", *EXTREMES) and variable in part.args[0].free for part in term.walk()):
            break
        terms.append(term)
        ends.append(parser.at)
    covered = (_has_the_point(term, variable) if is_a_point else variable in term.free for term in terms)
    last = max((n for n, is_covered in enumerate(covered) if is_covered), default=0)
    parser.at = ends[last]
    return total(*terms[: last + 1])


def _has_the_point(term: Expr, point: str) -> bool:
    """In "min over q of … + ε_T^q", that q is only a tag. Of an entry, as in x_i^q, it is a power."""
    if point not in term.free:
        return False
    if term.op == "pow" and term.args[0].op == "sym" and term.args[0].args and term.args[1] is symbol(point):
        return not term.args[0].free.isdisjoint({point, *INDICES})
    return term.op == "sym" or any(_has_the_point(arg, point) for arg in term.args)


def _sum(parser: Parser, below: list[Token], above: list[Token], label: Expr, body: Expr) -> Expr:
    texts = [token.text for token in below]
    if above and texts[1:2] == ["="] and is_letter(texts[0]):
        ends = parser.inner(below[2:]), parser.inner(above)
        if all(end.op != "tuple" and end.name != "unread" for end in ends):
            return Expr("sum", (symbol(texts[0]), *ends, body))
    if not above and len(texts) == 5 and texts[1:3] == [r"\in", "["] and is_letter(texts[0]) and is_letter(texts[3]):
        return Expr("sum", (symbol(texts[0]), ONE, symbol(texts[3]), body))
    if not above and len(texts) == 5 and texts[0].isdigit() and texts[1::2] == [r"\le"] * 2 and is_letter(texts[2]):
        return Expr("sum", (symbol(texts[2]), parser.inner(below[:1]), parser.inner(below[4:]), body))
    if above and texts[1:4:2] == [",", "="] and is_letter(texts[0]) and is_letter(texts[2]) and len(texts) == 5:
        return _sum(parser, [below[0], *below[3:]], above, label, _sum(parser, below[2:], above, label, body))
    if (
        not above
        and texts[1:] in ([], [r"\in", *texts[2:]])
        and texts
        and is_letter(texts[0])
        and texts.count(texts[0]) == 1
    ):
        is_plain = not any(stem(name) == texts[0] != name for name in body.free) and "," not in texts
        if is_plain:
            return Expr("sum", (symbol(texts[0]), opaque(below[2:]), NOTHING, body))
    if not above and texts[1:2] == [","] and len(texts) == 3 and is_letter(texts[0]) and is_letter(texts[2]):
        return _sum(parser, below[:1], above, label, _sum(parser, below[2:], above, label, body))
    return Expr("total", (label, body))


def _mean(parser: Parser, label: Expr) -> Expr:
    """E[x]² is the square of a mean, and E(x − y)² the mean of a square."""
    start = parser.at
    if parser.next in _BRACKETS:
        opener, inside = parser.next, parser.bracket().args[0]
        if inside.op == "tuple" and inside.name.split()[0] in ("|", r"\|"):
            label, inside = Expr("tuple", (label, *inside.args[1:]), inside.name), inside.args[0]
        goes_on = parser.next == "^" or parser.next == "("
        if opener != "(" or not goes_on:
            return parser.scripted(Expr("paren", (Expr("mean", (label, inside)),)))
        parser.at = start
    return Expr("mean", (label, parser.product(lambda text: text == r"\mean")))


def _integral(parser: Parser, below: list[Token], above: list[Token]) -> Expr:
    rest = parser.tokens[parser.at :]
    places = outermost(rest)
    differentials = [n for n in places if rest[n].text == "d" and n + 1 in places and is_letter(rest[n + 1].text)]
    if not differentials or any(rest[n].text == r"\int" for n in places if n < differentials[0]):
        raise Unreadable
    end = differentials[0]
    if not end or [token.text for token in rest[end + 2 : end + 3]] in (["("], ["_"], ["^"], ["'"]):
        raise Unreadable
    parser.at += end + 2
    if [token.text for token in below[:2]] == [rest[end + 1].text, "="]:
        below = below[2:]
    ends = (parser.inner(below), parser.inner(above)) if above else (opaque(below), NOTHING)
    return Expr("integral", (symbol(rest[end + 1].text), *ends, parser.inner(rest[:end])))
