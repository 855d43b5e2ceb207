"""TeX's own conditionals. Of one that cannot be decided both branches are read, and marked as unreadable."""

from __future__ import annotations

from collections.abc import Callable

from . import standard
from .definitions import define, meaning_of
from .expander import UNREADABLE, Expander, Handler, each
from .macros import Alias, Macro, Unknown, body_of
from .numbers import compared, number, unexpandable
from .stream import Unreadable
from .tokens import COMMAND, FINAL, OPEN, Token, made

_MAX_OPEN = 200  # conditionals within each other
_SWITCHES = {r"\iftrue": True, r"\iffalse": False}


def _standard_name(tex: Expander, token: Token) -> str:
    meaning = meaning_of(tex, token)
    return meaning.text if isinstance(meaning, Alias) and meaning.kind == COMMAND else ""


def _opens(tex: Expander, name: str) -> bool:
    """An unknown \\ifsomething is a switch of some package, unless it is given arguments."""
    if name in _TESTS or name == r"\ifcase":
        return True
    if not name.startswith(r"\if") or name == r"\iff" or (name in tex.handlers and name != r"\ifunknown"):
        return False
    following = tex.stream.peek()
    return following is None or following.kind != OPEN or name == r"\ifunknown"


def _skip(tex: Expander, *stops: str) -> str:
    """Passes over a branch, and says what ended it."""
    depth = 0
    while token := tex.stream.next():
        tex.stream.taken += 1
        if token.kind != COMMAND:
            continue
        name = _standard_name(tex, token)
        if name == r"\newif":
            tex.stream.take()
        elif depth == 0 and (name == r"\fi" or name in stops):
            return name
        elif name == r"\fi":
            depth -= 1
        elif _opens(tex, name):
            depth += 1
    raise Unreadable(r"has no \fi")


def _enter(tex: Expander, is_decided: bool) -> None:
    if len(tex.frame.conditionals) >= _MAX_OPEN:
        raise Unreadable(f"lies within more than the limit of {_MAX_OPEN} conditionals")
    tex.frame.conditionals.append(is_decided)


def _undecided(tex: Expander, call: Token) -> None:
    _enter(tex, is_decided=False)
    if tex.scopes.in_math:
        tex.note_doubt(call)
    tex.push(call, [call.giving(FINAL, UNREADABLE + call.text)])


def _unknown(tex: Expander, call: Token) -> None:
    """A switch of some package, or a test that takes its branches as arguments."""
    lexer = tex.stream.lexer
    can_end = bool(tex.stream.pending) or lexer.position <= lexer.last_fi
    if can_end and _opens(tex, call.text):
        _undecided(tex, call)
        return
    branches: list[Token] = []
    while tex.stream.accept("{"):
        branches += [*tex.stream.rest_of_group(), *made(r"\else", call)]
    if branches:
        _undecided(tex, call)
    tex.push(call, [*branches, *made(r"\fi", call)] if branches else [call.giving(FINAL, call.text)])


def _conditional(test: Callable[[Expander], bool | None], is_negated: bool = False) -> Handler:
    def handle(tex: Expander, call: Token) -> None:
        holds = test(tex)
        if holds is None:
            _undecided(tex, call)
        elif holds != is_negated or _skip(tex, r"\else") == r"\else":
            _enter(tex, is_decided=True)

    return handle


def _unless(tex: Expander, call: Token) -> None:
    name = _standard_name(tex, tex.stream.take())
    _conditional(_TESTS.get(name, lambda tex: None), is_negated=True)(tex, call)


def _case(tex: Expander, call: Token) -> None:
    index = number(tex)
    if index is None:
        _undecided(tex, call)
        return
    ending = r"\or"
    while index and ending == r"\or":
        ending, index = _skip(tex, r"\or", r"\else"), index - 1
    if ending != r"\fi":
        _enter(tex, is_decided=True)


def _end_branch(tex: Expander, call: Token) -> None:
    conditionals = tex.frame.conditionals
    if conditionals and conditionals[-1]:
        if call.text != r"\fi":
            _skip(tex)
        conditionals.pop()
        return
    if conditionals and call.text == r"\fi":
        conditionals.pop()
    tex.push(call, [call.giving(FINAL, call.text)])


def is_defined(tex: Expander, name: str) -> bool | None:
    """A plain name that the sources do not define is the author's own switch. One with an @ may be any package's."""
    meaning = tex.scopes.meanings.get(name)
    if isinstance(meaning, Unknown) or name in tex.scopes.doubtful:
        return None
    if meaning is not None or name in standard.KNOWN or name in tex.handlers or not name.startswith("\\"):
        return name != r"\chapter" or None
    if "undefined" in name.lower() or name == r"\@nil":
        return False
    return None if "@" in name or name.startswith((r"\pdf", r"\if", r"\XeTeX")) else False


def _are_same(tex: Expander, is_built: bool = False) -> bool | None:
    """A name that \\csname builds is \\relax, if it has no meaning."""
    left, right = tex.stream.single(), tex.stream.single()
    if left is None or right is None:
        raise Unreadable("lacks an argument")
    if is_built and is_defined(tex, left.text) is False:
        left = left.giving(COMMAND, r"\relax")
    first, second = meaning_of(tex, left), meaning_of(tex, right)
    defined = [is_defined(tex, left.text), is_defined(tex, right.text)]
    if first == second and not isinstance(first, Unknown):
        return True
    if None in defined:
        is_character = left.kind != COMMAND or right.kind != COMMAND
        return False if is_character and not {type(first), type(second)} & {Unknown} else None
    if isinstance(first, Macro) and isinstance(second, Macro):
        return first.parameters == second.parameters and first.spelling() == second.spelling()
    return defined == [False, False]


def _same_character(tex: Expander) -> bool | None:
    """To \\if, all commands that cannot be expanded are alike. Those of LaTeX may expand to anything."""
    codes = []
    for token in (unexpandable(tex), unexpandable(tex)):
        if token is None or token.kind == FINAL or (token.kind == COMMAND and token.text != r"\relax"):
            return None
        codes.append(token.text)
    return codes[0] == codes[1]


def _numbers(tex: Expander) -> bool | None:
    left = number(tex)
    sign = next((sign for sign in "<=>" if tex.stream.accept(sign)), "")
    return compared(left, sign, number(tex)) if sign else None


def _is_odd(tex: Expander) -> bool | None:
    value = number(tex)
    return None if value is None else value % 2 == 1


def built_name(tex: Expander) -> str:
    """What stands before \\endcsname."""
    name = "\\"
    while (token := unexpandable(tex)) and token.kind not in (COMMAND, FINAL) and len(name) < 200:
        name += token.text
    if token is None or token.text != r"\endcsname":
        raise Unreadable("does not spell a name")
    tex.stream.reach = token.end
    return name


def switch(tex: Expander, name: str) -> bool | None:
    meaning = tex.scopes.meanings.get(name)
    return _SWITCHES.get(meaning.text) if isinstance(meaning, Alias) else None


def declare_switch(tex: Expander, call: Token, name: str) -> None:
    tex.scopes.assign(r"\if" + name, Alias(COMMAND, r"\iffalse"))
    for value in ("true", "false"):
        setting = [*made(r"\let", call), call.giving(COMMAND, r"\if" + name), *made(r"\if" + value, call)]
        define(tex, f"\\{name}{value}", Macro((), body_of(setting)))


def _newif(tex: Expander, call: Token) -> None:
    declare_switch(tex, call, tex.stream.take().text[3:])


_TESTS: dict[str, Callable[[Expander], bool | None]] = {
    r"\iftrue": lambda tex: True,
    r"\iffalse": lambda tex: False,
    # As under pdfLaTeX.
    **dict.fromkeys((r"\ifpdf", r"\ifpdftex", r"\ifPDFTeX"), lambda tex: True),
    **dict.fromkeys((r"\ifxetex", r"\ifXeTeX", r"\ifluatex", r"\ifLuaTeX"), lambda tex: False),
    r"\ifmmode": lambda tex: tex.scopes.in_math,
    r"\ifdefined": lambda tex: is_defined(tex, tex.stream.take().text),
    r"\ifcsname": lambda tex: is_defined(tex, built_name(tex)),
    r"\ifx": _are_same,
    r"\ifx@built": lambda tex: _are_same(tex, is_built=True),
    r"\if": _same_character,
    r"\ifnum": _numbers,
    r"\ifodd": _is_odd,
}

COMMANDS: dict[str, Handler] = {r"\newif": _newif}
EXPANDABLE: dict[str, Handler] = {
    **{name: _conditional(test) for name, test in _TESTS.items()},
    **each("else or fi", _end_branch),
    r"\ifcase": _case,
    r"\unless": _unless,
    r"\ifunknown": _unknown,
}
