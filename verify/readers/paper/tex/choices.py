"""The conditionals of LaTeX and its packages, which take their branches as arguments."""

from __future__ import annotations

from collections.abc import Callable

from .conditionals import declare_switch, is_defined, switch
from .definitions import command_name, define, meaning_of
from .expander import Expander, Handler, each
from .macros import NO_VALUE, Alias, Macro
from .numbers import compared, number, number_in
from .stream import Stream
from .tokens import COMMAND, Token, made, spelled

Test = Callable[[Expander], "bool | None"]


def choose(tex: Expander, call: Token, holds: bool | None, yes: list[Token], no: list[Token]) -> None:
    whole = tex.whole(call)
    if holds is None:
        tex.push(call, [*made(r"\ifunknown", whole), *yes, *made(r"\else", whole), *no, *made(r"\fi", whole)])
    else:
        tex.push(call, yes if holds else no)


def _choice(test: Test, branches: str = "TF") -> Handler:
    def handle(tex: Expander, call: Token) -> None:
        holds = test(tex)
        given = {branch: tex.stream.argument() for branch in branches}
        choose(tex, call, holds, given.get("T", []), given.get("F", []))

    return handle


def _negated(holds: bool | None) -> bool | None:
    return None if holds is None else not holds


def holds(tex: Expander, test: list[Token]) -> bool | None:
    """A test of \\ifthenelse."""
    outer, tex.stream = tex.stream, Stream(tokens=test)
    try:
        value = _combination(tex, 0)
        return None if tex.stream.peek() else value
    finally:
        tex.stream = outer


def _combination(tex: Expander, depth: int) -> bool | None:
    """The package takes \\and and \\or from left to right."""
    value = _atom(tex, depth)
    while (token := tex.stream.peek()) and token.text.lower() in (r"\and", r"\or"):
        tex.stream.take()
        other = _atom(tex, depth)
        if value is None or other is None:
            return None
        value = (value and other) if token.text.lower() == r"\and" else (value or other)
    return value


def _atom(tex: Expander, depth: int) -> bool | None:
    token = tex.stream.take()
    if depth > 20:
        return None
    if token.text.lower() == r"\not":
        return _negated(_atom(tex, depth + 1))
    if token.text == r"\(":
        value = _combination(tex, depth + 1)
        return value if tex.stream.accept(r"\)") else None
    if token.text in _ATOMS:
        return _ATOMS[token.text](tex)
    tex.stream.push([token])
    left = number(tex)
    sign = next((sign for sign in "<=>" if tex.stream.accept(sign)), "")
    return compared(left, sign, number(tex))


def _text(tex: Expander) -> str:
    return spelled(tex.stream.argument())


def _are_equal(tex: Expander) -> bool:
    first, second = (spelled(tex.expanded(tex.stream.argument())) for _ in range(2))
    return first == second


def _is_empty_macro(tex: Expander) -> bool | None:
    meaning = tex.scopes.meanings.get(command_name(tex))
    return not meaning.body if isinstance(meaning, Macro) else None


def _is_undefined(tex: Expander) -> bool | None:
    name = "\\" + tex.name()
    return tex.scopes.meanings.get(name) == Alias(COMMAND, r"\relax") or _negated(is_defined(tex, name))


def _compare(tex: Expander, sign: str = "") -> bool | None:
    left = number_in(tex, tex.stream.argument())
    return compared(left, sign or tex.name(), number_in(tex, tex.stream.argument()))


def _is_loaded(tex: Expander) -> bool | None:
    """A package that is not named in the sources may still be loaded by another."""
    return tex.name() in tex.declared.packages or None


def _if_next(tex: Expander, call: Token) -> None:
    stream = tex.stream
    wanted = meaning_of(tex, stream.take()) if call.text.endswith("char") else None
    yes, no = stream.argument(), stream.argument()
    if wanted is None:
        found = stream.accept("*")
    else:
        following = stream.peek()
        text = r"\bgroup" if following and following.text == "{" and wanted == (COMMAND, r"\bgroup") else ""
        found = bool(text) or (following is not None and meaning_of(tex, following.first()) == wanted)
    tex.push(call, yes if found else no)


def _switch_name(tex: Expander, call: Token) -> str:
    return ("toggle " if "toggle" in call.text else "") + tex.name()


def _new_switch(tex: Expander, call: Token) -> None:
    name = _switch_name(tex, call)
    if r"\if" + name not in tex.scopes.meanings:
        declare_switch(tex, call, name)


def _set_switch(tex: Expander, call: Token) -> None:
    name = _switch_name(tex, call)
    value = tex.name().lower() if call.text.startswith(r"\set") else "true" if "true" in call.text else "false"
    define(tex, r"\if" + name, Alias(COMMAND, r"\if" + (value if value in ("true", "false") else "unknown")))


_ATOMS: dict[str, Test] = {
    r"\equal": _are_equal,
    r"\isempty": lambda tex: not _text(tex).strip(),
    r"\boolean": lambda tex: {"true": True, "false": False}.get(name := tex.name(), switch(tex, r"\if" + name)),
    r"\isundefined": lambda tex: _negated(is_defined(tex, command_name(tex))),
}

_TESTS: dict[str, Test] = {
    r"\ifthenelse": lambda tex: holds(tex, tex.stream.argument()),
    r"\iftoggle": lambda tex: switch(tex, r"\iftoggle " + tex.name()),
    r"\nottoggle": lambda tex: _negated(switch(tex, r"\iftoggle " + tex.name())),
    r"\ifbool": lambda tex: switch(tex, r"\if" + tex.name()),
    r"\notbool": lambda tex: _negated(switch(tex, r"\if" + tex.name())),
    r"\ifdef": lambda tex: is_defined(tex, command_name(tex)),
    r"\ifundef": _ATOMS[r"\isundefined"],
    r"\ifcsdef": lambda tex: is_defined(tex, "\\" + tex.name()),
    r"\ifcsundef": _is_undefined,
    r"\@ifundefined": _is_undefined,
    r"\@ifpackageloaded": _is_loaded,
    r"\@ifclassloaded": _is_loaded,
    r"\ifdefempty": _is_empty_macro,
    r"\ifblank": _ATOMS[r"\isempty"],
    r"\@ifmtarg": _ATOMS[r"\isempty"],
    r"\notblank": lambda tex: bool(_text(tex).strip()),
    r"\ifstrempty": lambda tex: not _text(tex),
    r"\ifstrequal": lambda tex: _text(tex) == _text(tex),
    r"\IfStrEq": _are_equal,
    r"\ifnumcomp": _compare,
    r"\ifnumequal": lambda tex: _compare(tex, "="),
}

_XPARSE: dict[str, Test] = {
    r"\IfBoolean": lambda tex: {r"\BooleanTrue": True, r"\BooleanFalse": False}.get(_text(tex).strip()),
    r"\IfNoValue": lambda tex: _text(tex) == NO_VALUE,
    r"\IfValue": lambda tex: _text(tex) != NO_VALUE,
    r"\IfBlank": _ATOMS[r"\isempty"],
}

COMMANDS: dict[str, Handler] = {
    **each("@ifstar @ifnextchar kernel@ifnextchar new@ifnextchar", _if_next),
    **each("newboolean provideboolean newbool providebool newtoggle providetoggle", _new_switch),
    **each("setboolean setbool booltrue boolfalse settoggle toggletrue togglefalse", _set_switch),
}
EXPANDABLE: dict[str, Handler] = {
    **{name: _choice(test) for name, test in _TESTS.items()},
    **{name + ending: _choice(test, ending) for name, test in _XPARSE.items() for ending in ("TF", "T", "F")},
}
