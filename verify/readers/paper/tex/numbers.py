"""Whole numbers and counters, as far as the loops of a preamble need them."""

from __future__ import annotations

import re
import string

from .expander import Expander, Handler, each
from .stream import Stream
from .tokens import COMMAND, FINAL, SPACE, TEXT, Token

_CONSTANTS = {r"\z@": 0, r"\@ne": 1, r"\tw@": 2}
_SCRATCH = (r"\count@", r"\@tempcnta", r"\@tempcntb")


def unexpandable(tex: Expander) -> Token | None:
    """The next single token, once macros are expanded."""
    while (token := tex.stream.single()) and tex.expand(token):
        pass
    return token


def number(tex: Expander) -> int | None:
    """None if only TeX can know it."""
    digits = ""
    while token := unexpandable(tex):
        if token.kind == TEXT and (token.text in string.digits or (token.text in "+-" and not digits)):
            digits += token.text
        elif digits:
            tex.stream.push([] if token.kind == SPACE else [token])
            break
        elif token.text == "`":
            return ord(tex.stream.take().text[-1])
        elif token.text == r"\value":
            return tex.declared.counters.get(r"\c@" + tex.name())
        elif token.kind == COMMAND:
            return _CONSTANTS.get(token.text, tex.declared.counters.get(token.text))
        elif token.kind != SPACE:
            tex.stream.push([token])
            break
    return int(digits) if re.fullmatch(r"[+-]?\d{1,10}", digits) else None


def number_in(tex: Expander, tokens: list[Token]) -> int | None:
    outer, tex.stream = tex.stream, Stream(tokens=tokens)
    try:
        value = number(tex)
        return None if tex.stream.peek() else value
    finally:
        tex.stream = outer


def compared(left: int | None, sign: str, right: int | None) -> bool | None:
    if left is None or right is None:
        return None
    return {"<": left < right, "=": left == right, ">": left > right}.get(sign)


def _set(tex: Expander, name: str, value: int | None) -> None:
    """In the body, counters move in ways that are not followed here."""
    tex.declared.counters[name] = None if tex.declared.has_begun or tex.in_doubt else value


def _add(tex: Expander, name: str, step: int | None) -> None:
    old = tex.declared.counters.get(name)
    _set(tex, name, None if old is None or step is None else old + step)


def _latex_counter(tex: Expander, call: Token) -> None:
    name = r"\c@" + tex.name()
    if call.text == r"\newcounter":
        tex.stream.optional()
        _set(tex, name, 0)
    elif call.text == r"\setcounter":
        _set(tex, name, number_in(tex, tex.stream.argument()))
    else:
        _add(tex, name, number_in(tex, tex.stream.argument()) if call.text == r"\addtocounter" else 1)


def _newcount(tex: Expander, call: Token) -> None:
    name = tex.stream.take().text
    _set(tex, name, 0)
    if name.startswith("\\"):
        tex.handlers.setdefault(name, _assign)


def _assign(tex: Expander, call: Token) -> None:
    if tex.declared.has_begun:
        tex.out.write(call)
    else:
        tex.stream.accept("=")
        _set(tex, call.text, number(tex))


def _arithmetic(tex: Expander, call: Token) -> None:
    if tex.declared.has_begun:
        tex.out.write(call)
        return
    name = tex.stream.take().text
    if tex.stream.accept("b"):
        tex.stream.accept("y")
    step = number(tex)
    _add(tex, name, step if call.text == r"\advance" else None)


def _printed(tex: Expander, call: Token) -> None:
    if "@" in call.text:
        value = number_in(tex, tex.stream.argument())
    elif call.text in (r"\the", r"\number"):
        value = number(tex)
    else:
        value = tex.declared.counters.get(r"\c@" + tex.name())
    if value is not None and not call.text.endswith("lph"):
        tex.give(call, str(value))
    elif value is not None and 1 <= value <= 26:
        tex.give(call, (string.ascii_uppercase if "A" in call.text else string.ascii_lowercase)[value - 1])
    else:
        tex.push(call, [tex.whole(call).giving(FINAL, call.text + "{}")])


COMMANDS: dict[str, Handler] = {
    **each("newcounter setcounter addtocounter stepcounter refstepcounter", _latex_counter),
    **each("advance multiply divide", _arithmetic),
    **dict.fromkeys(_SCRATCH, _assign),
    r"\newcount": _newcount,
}
EXPANDABLE = each("Alph alph arabic @Alph @alph @arabic the number", _printed)
