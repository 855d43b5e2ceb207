"""The commands that define commands."""

from __future__ import annotations

import re
from dataclasses import replace

from . import standard
from .expander import Expander, Handler
from .macros import Alias, Macro, Meaning, Parameter, Unknown, body_of
from .stream import Unreadable
from .tokens import COMMAND, OPEN, PARAMETER, SPACE, Token, braced, lexed, made, spelled


def define(tex: Expander, name: str, meaning: Meaning | None, is_global: bool = False) -> None:
    is_global, tex.is_global = is_global or tex.is_global, False
    if name in standard.STRUCTURAL or not name.startswith("\\"):
        return
    if tex.frame.is_style and _only_restyles(tex, name, meaning):
        return
    old = tex.scopes.meanings.get(name)
    if tex.in_doubt and meaning != old and (name in standard.KNOWN if old is None else True):
        if tex.frame.is_style and old is None:
            return
        meaning = Unknown("depends on a conditional that cannot be decided")
    tex.scopes.assign(name, meaning, is_global)


def _only_restyles(tex: Expander, name: str, meaning: Meaning | None) -> bool:
    if name in standard.RESTYLED or (name in tex.handlers and name not in standard.ARGUMENTS):
        return True
    if not isinstance(meaning, Macro) or "@" in name:
        return False
    used = meaning.commands()
    return bool(used & standard.LAYOUT) or (name in standard.KNOWN and any("@" in command for command in used))


def command_name(tex: Expander) -> str:
    tokens = [token for token in tex.stream.argument() if token.kind != SPACE]
    if len(tokens) > 1 and tokens[0].text in (r"\csname", r"\expandafter"):
        return "\\" + spelled(tex.expanded(tokens[1:-1]))
    if len(tokens) != 1:
        raise Unreadable("is not given the name of a command")
    return tokens[0].text


def latex_parameters(tex: Expander) -> tuple[Parameter, ...]:
    count = spelled(tex.stream.optional() or []).strip() or "0"
    if not re.fullmatch("[0-9]", count):
        raise Unreadable("is not given a number of arguments")
    default = tex.stream.optional()
    parameters = [Parameter()] * int(count)
    if default is not None and parameters:
        parameters[0] = Parameter("optional", ("[", "]"), _pairs(default))
    return tuple(parameters)


def xparse_parameters(tex: Expander) -> tuple[Parameter, ...] | None:
    """None if the specification has a type of argument that is not known here."""
    specification = type(tex.stream)()
    specification.push(tex.stream.argument())
    parameters: list[Parameter] = []
    while specification.peek():
        letter = specification.take().text
        if letter in "+!":
            continue
        if letter in "oOdDrR":
            signs = ("[", "]") if letter in "oO" else (specification.take().text, specification.take().text)
            parameter = Parameter("nesting", signs)
        elif letter in "st":
            parameter = Parameter("flag", ("*" if letter == "s" else specification.take().text,))
        elif letter in "mgG":
            parameter = Parameter("plain" if letter == "m" else "group")
        else:
            return None
        parameters.append(
            parameter._replace(default=_pairs(specification.argument())) if letter.isupper() else parameter
        )
    return tuple(parameters)


def _pairs(tokens: list[Token]) -> tuple[tuple[int, str], ...]:
    return tuple((token.kind, token.text) for token in tokens)


def _declare(tex: Expander, call: Token, name: str, meaning: Meaning) -> None:
    """LaTeX keeps the first meaning when a command is declared as new for a second time."""
    old = tex.scopes.meanings.get(name)
    is_taken = old is not None and old != Alias(COMMAND, r"\relax") and not getattr(old, "is_fallback", False)
    if call.text.lower().startswith(r"\provide") and (name in standard.KNOWN or getattr(old, "is_fallback", False)):
        return
    if is_taken and call.text.lower().startswith((r"\new", r"\provide")) and not tex.in_doubt:
        return
    if not is_taken and old is not None:
        tex.scopes.assign(name, None)
    define(tex, name, meaning)


def _newcommand(tex: Expander, call: Token) -> None:
    tex.stream.accept("*")
    name = command_name(tex)
    parameters = latex_parameters(tex)
    is_robust = "robust" in call.text.lower() or any(parameter.form == "optional" for parameter in parameters)
    _declare(tex, call, name, Macro(parameters, body_of(tex.stream.argument()), is_robust))


def _document_command(tex: Expander, call: Token) -> None:
    name = command_name(tex)
    parameters = xparse_parameters(tex)
    body = body_of(tex.stream.argument())
    unknown = Unknown("takes a type of argument that is not read")
    _declare(tex, call, name, unknown if parameters is None else Macro(parameters, body, is_robust=True))


def _def(tex: Expander, call: Token) -> None:
    name = "\\" + tex.name() if call.text.startswith(r"\cs") or call.text == r"\@namedef" else tex.stream.take().text
    delimiters: list[list[str]] = [[]]
    while (token := tex.stream.single()) and token.kind != OPEN:
        if token.kind != PARAMETER:
            delimiters[-1].append(token.text)
        elif tex.stream.take().kind == OPEN:
            delimiters[-1].append("{")
            break
        else:
            delimiters.append([])
    parameters = [Parameter("literal", tuple(delimiters[0]))] if delimiters[0] else []
    parameters += [Parameter("delimited", tuple(signs)) if signs else Parameter() for signs in delimiters[1:]]
    body = tex.stream.rest_of_group()
    if call.text.endswith(("edef", "xdef")) and call.text != r"\@namedef":
        body = tex.expanded(body)
    define(tex, name, Macro(tuple(parameters), body_of(body)), call.text.endswith(("gdef", "xdef")))


def meaning_of(tex: Expander, token: Token) -> Meaning:
    found = tex.scopes.meanings.get(token.text) if token.kind == COMMAND else None
    return Alias(token.kind, token.text) if found is None else found


def _let(tex: Expander, call: Token) -> None:
    if call.text == r"\let":
        name = tex.stream.take().text
        tex.stream.accept("=")
        target = tex.stream.take()
    else:
        name = command_name(tex)
        target = call.giving(COMMAND, command_name(tex))
    is_cleared = target.text in (r"\undefined", r"\@undefined")
    define(tex, name, None if is_cleared else meaning_of(tex, target))


def _math_operator(tex: Expander, call: Token) -> None:
    tex.stream.accept("*")
    name = command_name(tex)
    body = [call.giving(COMMAND, r"\operatorname"), *braced(tex.stream.argument(), call)]
    define(tex, name, Macro((), body_of(body)))


def _paired_delimiter(tex: Expander, call: Token) -> None:
    """A star or a size changes only how large the delimiters are."""
    stream = tex.stream
    name = command_name(tex)
    has_body, has_code = "X" in call.text, call.text.endswith("PP")
    parameters = latex_parameters(tex) if has_body else (Parameter(),)
    before = stream.argument() if has_code else []
    left, right = stream.argument(), stream.argument()
    after = stream.argument() if has_code else []
    inner = stream.argument() if has_body else made("#1", call)
    inner = [token for token in inner if token.text != r"\delimsize"]
    left, right = left or made(".", call), right or made(".", call)
    body = body_of([*before, *made(r"\left", call), *left, *inner, *made(r"\right", call), *right, *after])
    shifted = tuple(item + 2 if isinstance(item, int) else item for item in body)
    define(tex, name, Macro((Parameter("flag", ("*",)), Parameter("optional", ("[", "]")), *parameters), shifted, True))


def _opaque(tex: Expander, call: Token) -> None:
    """The command is defined by the codes of a font, so that its name is all that we know of it."""
    name = command_name(tex)
    if name not in standard.KNOWN:
        define(tex, name, None)


def _global(tex: Expander, call: Token) -> None:
    following = tex.stream.peek()
    tex.is_global = following is not None and following.text.endswith(("def", "let", "long", "after", "true", "false"))


def fallback(parameters: tuple[Parameter, ...], body: str) -> Macro:
    return replace(Macro(parameters, body_of(list(lexed(body)))), is_fallback=True)


def _each(names: str, handler: Handler) -> dict[str, Handler]:
    return {"\\" + name: handler for name in names.split()}


COMMANDS: dict[str, Handler] = {
    **_each("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd", _newcommand),
    **_each("NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand", _document_command),
    **_each("NewExpandableDocumentCommand", _document_command),
    **_each("def gdef edef xdef protected@edef csdef csgdef csedef @namedef", _def),
    **_each("let LetLtxMacro NewCommandCopy RenewCommandCopy", _let),
    **_each("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP", _paired_delimiter),
    **_each("DeclareMathSymbol DeclareMathAccent DeclareMathAlphabet mathchardef", _opaque),
    r"\DeclareMathOperator": _math_operator,
    r"\global": _global,
}
