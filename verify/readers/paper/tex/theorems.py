"""The commands that declare environments, theorem-like ones above all."""

from __future__ import annotations

import re

from . import standard
from .expander import Expander, Handler
from .kinds import kind_of, predefined_name
from .macros import Macro, Parameter, body_of
from .parameters import latex_parameters, xparse_parameters
from .tokens import FINAL, Token, bracketed, made, spelled


def _new_environment(tex: Expander, call: Token) -> None:
    stream = tex.stream
    stream.accept("*")
    name = tex.name()
    parameters = xparse_parameters(stream.argument()) if "Document" in call.text else latex_parameters(stream)
    opening, closing = tex.stream.argument(), tex.stream.argument()
    if name.rstrip("*") in standard.KEPT or parameters is None:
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
    tex.push(call, bracketed(title if spelled(title).strip() else None, call))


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
    r"\@open": _open,
    r"\@close": _close,
    **dict.fromkeys([r"\newenvironment", r"\renewenvironment"], _new_environment),
    **dict.fromkeys([r"\NewDocumentEnvironment", r"\RenewDocumentEnvironment"], _new_environment),
    **dict.fromkeys([r"\newtheorem", r"\spnewtheorem", r"\newtcbtheorem", r"\NewTcbTheorem"], _newtheorem),
    **dict.fromkeys([r"\newmdtheoremenv", r"\mdtheorem", r"\newsiamthm", r"\newsiamremark"], _newtheorem),
    **dict.fromkeys([r"\newshadetheorem", r"\newframedtheorem", r"\renewtheorem", r"\newproof"], _newtheorem),
    r"\declaretheorem": _declaretheorem,
    **dict.fromkeys([r"\excludecomment", r"\includecomment", r"\excludeversion"], _comment_environment),
}
