"""\\begin and \\end, and the commands that declare environments."""

from __future__ import annotations

import re

from . import standard
from .definitions import define, latex_parameters, xparse_parameters
from .expander import Expander, Finished, Handler
from .kinds import kind_of, predefined_name
from .macros import Macro, Parameter, body_of
from .tokens import COMMAND, FINAL, SIGN, Token, braced, made, spelled

_VERBATIM = frozenset(["verbatim", "Verbatim", "lstlisting", "minted", "comment", "filecontents", "CCSXML", "alltt"])
_KEPT = standard.DISPLAYS | set(
    ["document", "abstract", "itemize", "enumerate", "description", "figure", "table", "cases", "split", "array"]
)
_LEAVE = r"\@leave"  # closes an environment's group, once its closing code has been read


def _begin(tex: Expander, call: Token) -> None:
    name = tex.name()
    plain = name.rstrip("*")
    if name == "document":
        _begin_document(tex, call)
    elif name in tex.declared.skipped or (plain in _VERBATIM and name not in tex.declared.theorems):
        _skip(tex, call, name)
    elif plain == "restatable":
        _begin_restatable(tex, call, name)
    elif isinstance(macro := tex.scopes.meanings.get(f"\\begin {name}"), Macro):
        tex.scopes.open(name)
        tex.call(macro, call)
    elif _is_command_pair(tex, name):
        tex.scopes.open(name)
        tex.give(call, "\\" + name)
    else:
        open_environment(tex, call, name)


def _is_command_pair(tex: Expander, name: str) -> bool:
    """LaTeX's \\begin{x} is \\x, so that two plain definitions make an environment."""
    if name.rstrip("*") in _KEPT or name in tex.declared.theorems or predefined_name(name) or not name.isalpha():
        return False
    return "\\" + name in tex.scopes.meanings and "\\end" + name in tex.scopes.meanings


def open_environment(tex: Expander, call: Token, name: str) -> None:
    tex.scopes.open(name, True if name.rstrip("*") in standard.DISPLAYS or name == "math" else None)
    tex.write(call, rf"\begin{{{name}}}")


def _end(tex: Expander, call: Token) -> None:
    name = tex.name()
    macro = tex.scopes.meanings.get(f"\\end {name}")
    if name == "document":
        if not tex.frame.skips_preamble or not tex.frame.has_document:
            raise Finished
        tex.stream.pending.clear()
        tex.stream.lexer.position = len(tex.stream.lexer.text)
    elif isinstance(macro, Macro):
        whole = tex.whole(call)
        tex.push(call, [whole.giving(COMMAND, _LEAVE), *braced([whole.giving(FINAL, name)], whole)])
        tex.call(macro, whole)
    elif _is_command_pair(tex, name):
        tex.give(call, rf"\end{name}{_LEAVE}{{{name}}}")
    else:
        tex.scopes.close(name)
        tex.write(call, rf"\end{{{name}}}")


def _leave(tex: Expander, call: Token) -> None:
    tex.scopes.close(tex.name())


def _begin_document(tex: Expander, call: Token) -> None:
    if tex.declared.has_begun:
        tex.frame.has_document = True
        return
    tex.declared.has_begun = True
    tex.out.cut(0)
    # What a stray brace or dollar left open in the preamble must not end its definitions.
    tex.scopes.groups.clear()
    tex.scopes.in_math = False
    tex.push(call, [*tex.declared.at_begin, call.giving(COMMAND, r"\@begun")])


def _begun(tex: Expander, call: Token) -> None:
    tex.out.cut(0)


def _at_begin_document(tex: Expander, call: Token) -> None:
    code = tex.stream.argument()
    if tex.frame.is_style:
        tex.push(call, code)
    else:
        tex.declared.at_begin += code


def _skip(tex: Expander, call: Token, name: str) -> None:
    stream = tex.stream
    while stream.pending:
        if stream.pending.pop().text == r"\end" and spelled(stream.argument()) == name:
            return
    if not stream.lexer.skip_past(rf"\\end\s*\{{{re.escape(name)}\}}"):
        tex.note(call, f"the environment {name} is never ended")
        stream.lexer.position = len(stream.lexer.text)
    if name.rstrip("*") in _VERBATIM - {"comment"}:
        tex.out.write(call.giving(FINAL, r"\verb"))


def _begin_restatable(tex: Expander, call: Token, outer: str) -> None:
    title = tex.stream.optional()
    name, command = tex.name(), tex.name().lstrip("\\")
    whole = tex.whole(call)
    tex.scopes.open(outer)
    tex.scopes.assign(f"\\end {outer}", Macro((), body_of(made(rf"\end{{{name}}}", call))))
    restating = body_of(made(rf"\@restated{{{tex.out.size}}}", call))
    define(tex, "\\" + command, Macro((Parameter("flag", ("*",)),), restating), is_global=True)
    tex.push(call, [*made(rf"\begin{{{name}}}", whole), *_bracketed(title, whole)])


def _restated(tex: Expander, call: Token) -> None:
    original = tex.name()
    if original.isdecimal() and len(original) < 12:
        tex.declared.restated.append((tex.out.size, int(original)))


def _bracketed(tokens: list[Token] | None, call: Token) -> list[Token]:
    return [call.giving(SIGN, "["), *tokens, call.giving(SIGN, "]")] if tokens else []


def _new_environment(tex: Expander, call: Token) -> None:
    tex.stream.accept("*")
    name = tex.name()
    parameters = xparse_parameters(tex) if "Document" in call.text else latex_parameters(tex)
    opening, closing = tex.stream.argument(), tex.stream.argument()
    if name.rstrip("*") in _KEPT or parameters is None:
        return
    code = spelled(opening)
    if re.search(r"\\(comment|verbatim|iffalse) |\\setbox ", code) and not predefined_name(name):
        tex.declared.skipped.add(name)
        return
    wrapped = [inner for inner in re.findall(r"\\begin \{([^{}]*)\}", code) if inner != name]
    wrapped += [inner for inner in re.findall(r"\\(\w+) ", code) if inner in tex.declared.theorems or inner == "proof"]
    wraps_block = any(inner in tex.declared.theorems or predefined_name(inner) or "#" in inner for inner in wrapped)
    printed = _printed_by_hand(name, code)
    if printed and not (wraps_block and r"\begin " in code):
        tex.declared.theorems[name] = printed
        opening, closing = _marking(name, parameters, call), made(rf"\@close{{{name}}}", call)
    elif wraps_block and r"\begin " not in code:
        tex.declared.theorems[name] = tex.declared.theorems.get(wrapped[0], wrapped[0].capitalize())
        opening, closing = _marking(name, parameters, call), made(rf"\@close{{{name}}}", call)
    elif tex.frame.is_style and Macro((), body_of(opening)).commands() & standard.LAYOUT:
        return
    tex.scopes.assign(f"\\begin {name}", Macro(parameters, body_of(opening)))
    tex.scopes.assign(f"\\end {name}", Macro((), body_of(closing)))


def _printed_by_hand(name: str, code: str) -> str | None:
    """The name of a block that is set with fonts and spaces, and not with \\newtheorem."""
    for word in re.findall(r"(?<![\\\w])[A-Z][a-z]+|(?<=\\)proof(?=name)", code):
        if kind_of(word):
            return word.capitalize()
    return predefined_name(name) or ("Proof" if "proof" in name.lower() else None)


def _marking(name: str, parameters: tuple[Parameter, ...], call: Token) -> list[Token]:
    title = " ".join(f"#{at + 1}" for at, parameter in enumerate(parameters) if parameter.form != "flag")
    return made(rf"\@open{{{name}}}{{{title}}}", call)


def _open(tex: Expander, call: Token) -> None:
    name = tex.name()
    title = [token for token in tex.stream.argument() if token.kind != FINAL]
    tex.write(call, rf"\begin{{{name}}}")
    tex.push(call, _bracketed(title if spelled(title).strip() else None, call))


def _close(tex: Expander, call: Token) -> None:
    tex.write(call, rf"\end{{{tex.name()}}}")


def _declare_theorem(tex: Expander, name: str, printed: str) -> None:
    words = re.sub(r"\\([a-z]+)name\b", lambda match: match[1].capitalize(), printed)
    words = " ".join(re.sub(r"\\[A-Za-z@]+|[{}~]", " ", words).split())
    tex.declared.theorems[name] = words or predefined_name(name) or name.capitalize()
    tex.scopes.assign(f"\\begin {name}", None)
    tex.scopes.assign(f"\\end {name}", None)


def _newtheorem(tex: Expander, call: Token) -> None:
    stream = tex.stream
    stream.accept("*")
    stream.optional()
    name = tex.name()
    stream.optional()
    _declare_theorem(tex, name, tex.name())
    stream.optional()
    if call.text in (r"\spnewtheorem", r"\newtcbtheorem", r"\NewTcbTheorem"):
        stream.argument()
        prefix = spelled(stream.argument())
        if call.text != r"\spnewtheorem":
            parameters = (Parameter("optional", ("[", "]")), Parameter(), Parameter())
            opening = made(rf"\@open{{{name}}}{{#2}}\ifblank{{#3}}{{}}{{\label{{{prefix}:#3}}}}", call)
            tex.scopes.assign(f"\\begin {name}", Macro(parameters, body_of(opening)))


def _declaretheorem(tex: Expander, call: Token) -> None:
    options = spelled(tex.stream.optional() or [])
    names = tex.name()
    options += "," + spelled(tex.stream.optional() or [])
    printed = re.search(r"(?:^|,)\s*(?:name|title|heading)\s*=([^,]*)", options)
    for name in names.split(","):
        _declare_theorem(tex, name.strip(), printed[1] if printed else "")


def _comment_environment(tex: Expander, call: Token) -> None:
    name = tex.name()
    if call.text == r"\includecomment":
        tex.declared.skipped.discard(name)
        for side in ("begin", "end"):
            tex.scopes.assign(f"\\{side} {name}", Macro((), ()))
    else:
        tex.declared.skipped.add(name)


COMMANDS: dict[str, Handler] = {
    r"\begin": _begin,
    r"\end": _end,
    _LEAVE: _leave,
    r"\@open": _open,
    r"\@close": _close,
    r"\@begun": _begun,
    r"\@restated": _restated,
    r"\AtBeginDocument": _at_begin_document,
    **dict.fromkeys([r"\newenvironment", r"\renewenvironment"], _new_environment),
    **dict.fromkeys([r"\NewDocumentEnvironment", r"\RenewDocumentEnvironment"], _new_environment),
    **dict.fromkeys([r"\newtheorem", r"\spnewtheorem", r"\newtcbtheorem", r"\NewTcbTheorem"], _newtheorem),
    **dict.fromkeys([r"\newmdtheoremenv", r"\mdtheorem", r"\newsiamthm", r"\newsiamremark"], _newtheorem),
    **dict.fromkeys([r"\newshadetheorem", r"\newframedtheorem", r"\renewtheorem", r"\newproof"], _newtheorem),
    r"\declaretheorem": _declaretheorem,
    **dict.fromkeys([r"\excludecomment", r"\includecomment", r"\excludeversion"], _comment_environment),
}
