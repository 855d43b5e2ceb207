"""The commands that define commands."""

from __future__ import annotations

from . import standard
from .expander import Expander, Handler, each
from .macros import Alias, Macro, Meaning, Parameter, Unknown, body_of
from .parameters import latex_parameters, tex_parameters, xparse_parameters
from .stream import Unreadable
from .tokens import COMMAND, SPACE, Token, braced, made, spelled

_UNDECIDED = Unknown("depends on a conditional that cannot be decided")


def define(tex: Expander, name: str, meaning: Meaning | None, is_global: bool = False) -> None:
    is_global, tex.is_global = is_global or tex.is_global, False
    if name in standard.STRUCTURAL or not name.startswith("\\") or _only_restyles(tex, name, meaning):
        return
    if name == r"\todo" and isinstance(meaning, Macro):
        meaning = Macro(meaning.parameters, ())
    if tex.frame.is_style and "@" not in name and isinstance(meaning, Macro) and meaning.commands() & standard.LAYOUT:
        meaning = None
    old = tex.scopes.meanings.get(name)
    if not tex.in_doubt:
        tex.scopes.doubtful.discard(name)
    elif old is None and name not in standard.KNOWN and not name.startswith(r"\if"):
        # The paper compiles, so wherever it uses the name, this branch was taken.
        tex.scopes.doubtful.add(name)
    elif meaning != old:
        is_switch = isinstance(meaning, Alias) and name.startswith(r"\if")
        meaning = Alias(COMMAND, r"\ifunknown") if is_switch else _UNDECIDED
    if tex.frame.is_style:
        tex.scopes.from_styles.add(name)
    else:
        tex.scopes.from_styles.discard(name)
    tex.scopes.assign(name, meaning, is_global)


def _only_restyles(tex: Expander, name: str, meaning: Meaning | None) -> bool:
    """Whether a definition sets how something looks, in terms of TeX's insides, and not what it means."""
    used = meaning.commands() if isinstance(meaning, Macro) else set()
    is_layout = bool(used & standard.LAYOUT)
    is_internal = any("@" in command for command in used) or (isinstance(meaning, Alias) and "@" in meaning.text)
    if name in standard.TYPOGRAPHY:
        return is_layout or is_internal or (tex.frame.is_style and (tex.in_doubt or not used & standard.MEANINGFUL))
    if not tex.frame.is_style:
        return False
    if name in standard.RESTYLED or (name in tex.handlers and "@" in name):
        return True
    return (name in standard.KNOWN or name in tex.handlers) and (is_layout or is_internal)


def command_name(tex: Expander) -> str:
    tokens = [token for token in tex.stream.argument() if token.kind != SPACE]
    if len(tokens) > 1 and tokens[0].text in (r"\csname", r"\expandafter"):
        return "\\" + spelled(tex.expanded(tokens[1:-1]))
    if len(tokens) != 1:
        raise Unreadable("is not given the name of a command")
    return tokens[0].text


def _declare(tex: Expander, call: Token, name: str, meaning: Meaning) -> None:
    """LaTeX keeps the first meaning when a command is declared as new for a second time."""
    old = tex.scopes.meanings.get(name)
    is_stand_in = isinstance(old, Macro) and old.is_stand_in
    is_taken = old not in (None, Alias(COMMAND, r"\relax")) and not is_stand_in
    # A style file is followed only in part, so the author's word counts for more.
    is_overruled = name in tex.scopes.from_styles and not tex.frame.is_style
    is_certain = not (tex.in_doubt or name in tex.scopes.doubtful or is_overruled)
    command = call.text.lower()
    if command.startswith(r"\provide"):
        if (
            name in standard.KNOWN
            or name in tex.handlers
            or is_stand_in
            or (is_taken and name not in tex.scopes.doubtful)
        ):
            return
        if is_taken and meaning != old:
            meaning = _UNDECIDED
    elif command.startswith(r"\new") and is_taken and is_certain:
        return
    elif command.startswith(r"\renew") and old is None and tex.in_doubt and not tex.frame.is_style:
        meaning = _UNDECIDED
    define(tex, name, meaning)


def _newcommand(tex: Expander, call: Token) -> None:
    tex.stream.accept("*")
    name = command_name(tex)
    parameters = latex_parameters(tex.stream)
    is_robust = "robust" in call.text.lower() or any(parameter.form == "optional" for parameter in parameters)
    _declare(tex, call, name, Macro(parameters, body_of(tex.stream.argument()), is_robust))


def _document_command(tex: Expander, call: Token) -> None:
    name = command_name(tex)
    parameters = xparse_parameters(tex.stream.argument())
    body = body_of(tex.stream.argument())
    unknown = Unknown("takes a type of argument that is not read")
    _declare(tex, call, name, unknown if parameters is None else Macro(parameters, body, is_robust=True))


def _def(tex: Expander, call: Token) -> None:
    name = "\\" + tex.name() if call.text.startswith(r"\cs") or call.text == r"\@namedef" else tex.stream.take().text
    parameters = tex_parameters(tex.stream)
    body = tex.stream.rest_of_group()
    if call.text.endswith(("edef", "xdef")) and call.text != r"\@namedef":
        body = tex.expanded(body)
    define(tex, name, Macro(parameters, body_of(body)), call.text.endswith(("gdef", "xdef")))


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
    is_cleared = "undefined" in target.text.lower()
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
    parameters = latex_parameters(tex.stream) if has_body else (Parameter(),)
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


COMMANDS: dict[str, Handler] = {
    **each("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd", _newcommand),
    **each("NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand", _document_command),
    **each("NewExpandableDocumentCommand", _document_command),
    **each("def gdef edef xdef protected@edef csdef csgdef csedef @namedef", _def),
    **each("let LetLtxMacro NewCommandCopy RenewCommandCopy", _let),
    **each("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP", _paired_delimiter),
    **each("DeclareMathSymbol DeclareMathAccent DeclareMathAlphabet mathchardef", _opaque),
    r"\DeclareMathOperator": _math_operator,
    r"\global": _global,
}
