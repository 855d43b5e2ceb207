"""Built names, the order of expansion, and the loops with which a preamble defines whole alphabets."""

from __future__ import annotations

import re

from .choices import holds
from .conditionals import built_name
from .expander import Expander, Handler, each
from .macros import Macro, body_of
from .stream import Stream, Unreadable
from .tokens import COMMAND, OPEN, SPACE, TEXT, Token, braced, characters, made, spelled


def _csname(tex: Expander, call: Token) -> None:
    name = built_name(tex) if call.text == r"\csname" else "\\" + tex.name()
    tex.push(call, [tex.whole(call).giving(COMMAND, name)])


def _expandafter(tex: Expander, call: Token) -> None:
    first, second = tex.stream.single(), tex.stream.single()
    if first is None or second is None:
        raise Unreadable("lacks an argument")
    if not tex.expand(second):
        tex.stream.push([second])
    if first.text == r"\ifx" and second.text == r"\csname":
        first = first.giving(COMMAND, r"\ifx@built")
    tex.push(call, [first])


def _string(tex: Expander, call: Token) -> None:
    text = tex.stream.take().text if call.text == r"\string" else spelled(tex.stream.argument())
    tex.push(call, characters([tex.whole(call).giving(TEXT, text)]) if text else [])


def _change_case(tex: Expander, call: Token) -> None:
    change = str.upper if "upper" in call.text else str.lower
    tokens = tex.stream.argument()
    whole = tex.whole(call)
    tex.push(call, [whole.giving(TEXT, change(token.text)) if token.kind == TEXT else token for token in tokens])


def _items(tokens: list[Token]) -> list[list[Token]]:
    """Of a list with commas."""
    stream = Stream(tokens=[*tokens, Token(TEXT, ",", 0, 0, True)])
    items = []
    while stream.peek():
        item = stream.until([","])
        while item and item[0].kind == SPACE:
            item = item[1:]
        while item and item[-1].kind == SPACE:
            item = item[:-1]
        items.append(item)
    return [item for item in items if item]


def _with_ranges(items: list[list[Token]], call: Token) -> list[list[Token]]:
    """Fills in A,...,Z and A,B,...,Z."""
    filled: list[list[Token]] = []
    words = [spelled(item) for item in items]
    for at, word in enumerate(words):
        if word != "...":
            filled.append(items[at])
            continue
        around = "".join(words[max(at - 2, 0) : at + 2])
        match = re.fullmatch(r"(\w)?(\w)\.\.\.(\w)", around)
        if match is None or len(words[at - 1]) != 1 or (match[1] and ord(match[2]) - ord(match[1]) != 1):
            raise Unreadable("has a range that is not read")
        filled += [[call.giving(TEXT, chr(code))] for code in range(ord(match[2]) + 1, min(ord(match[3]), 128))]
    return filled


def _repeat(tex: Expander, call: Token, variable: Token, items: list[list[Token]], body: list[Token]) -> None:
    tex.spend(call, len(items) * len(body))
    tokens: list[Token] = []
    for item in items:
        round_ = [*made(r"\def", call), variable, *braced(item, call), *body]
        tokens += [*made(r"\begingroup", call), *round_, *made(r"\endgroup", call)] if "each" in call.text else round_
    tex.push(call, tokens)


def _foreach(tex: Expander, call: Token) -> None:
    stream = tex.stream
    variable = stream.take()
    if not (stream.accept("i") and stream.accept("n")):
        raise Unreadable("has options that are not read")
    is_braced = (following := stream.peek()) is not None and following.kind == OPEN
    items = _items(stream.argument() if is_braced else tex.expanded(stream.argument()))
    _repeat(tex, call, variable, _with_ranges(items, call), stream.argument())


def _for(tex: Expander, call: Token) -> None:
    stream = tex.stream
    variable = stream.take()
    stream.until([":", "="])
    listed = stream.until([r"\do"])
    if call.text == r"\@for":
        items = _items(tex.expanded(listed))
    else:
        each_one, items = Stream(tokens=listed), []
        while each_one.peek():
            items.append(each_one.argument())
    _repeat(tex, call, variable, items, stream.argument())


def _for_list(tex: Expander, call: Token) -> None:
    command = tex.stream.argument() if call.text == r"\forcsvlist" else made(r"\do", call)
    items = _items(tex.stream.argument())
    tex.spend(call, len(items) * len(command))
    tex.push(call, [token for item in items for token in (*command, *braced(item, call))])


def _while(tex: Expander, call: Token) -> None:
    test, body = tex.stream.argument(), tex.stream.argument()
    goes_on = holds(tex, test)
    if goes_on is None:
        raise Unreadable("has a condition that cannot be decided")
    if goes_on:
        tex.push(call, [*body, call.giving(COMMAND, call.text), *braced(test, call), *braced(body, call)])


def _loop(tex: Expander, call: Token) -> None:
    body = [*tex.stream.until([r"\repeat"]), *made(r"\relax\expandafter\@iterate\fi", call)]
    tex.scopes.assign(r"\@iterate", Macro((), body_of(body)))
    tex.give(call, r"\@iterate")


COMMANDS: dict[str, Handler] = {
    **each("uppercase lowercase", _change_case),
    **each("@for @tfor", _for),
    **each("forcsvlist docsvlist", _for_list),
    r"\foreach": _foreach,
    r"\whiledo": _while,
    r"\loop": _loop,
}
EXPANDABLE: dict[str, Handler] = {
    **each("csname @nameuse csuse", _csname),
    **each("string detokenize", _string),
    r"\expandafter": _expandafter,
}
