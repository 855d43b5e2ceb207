"""The commands that declare environments, theorem-like ones above all."""

from __future__ import annotations

import re

from . import standard
from .expander import Expander, Handler
from .kinds import kind_of, name_within, plain_words, predefined_name
from .macros import Macro, Parameter, body_of
from .parameters import latex_parameters, xparse_parameters
from .tokens import COMMAND, FINAL, Token, bracketed, made, spelled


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
    if printed := _printed_by_hand(tex, name, code):
        tex.declared.theorems[name] = printed
        # Of the code that sets the heading, only labels matter. With a formula in it, it may say something.
        kept = opening if "$" in code else made("".join(re.findall(r"\\label \{[^{}]*\}", code)), call)
        opening, closing = _marking(name, parameters, call) + kept, made(rf"\@close{{{name}}}", call)
    elif tex.frame.is_style and any(token.text in standard.LAYOUT for token in opening):
        return
    tex.scopes.assign(f"\\begin {name}", Macro(parameters, body_of(opening)))
    tex.scopes.assign(f"\\end {name}", Macro((), body_of(closing)))


def _printed_by_hand(tex: Expander, name: str, code: str) -> str | None:
    """The name of a block that is set with fonts and spaces. None if the code begins a block or a display itself."""
    theorems = tex.declared.theorems
    for inner in re.findall(r"\\begin \{([^{}]*)\}", code):
        is_known = inner in theorems or predefined_name(inner) or inner.rstrip("*") in standard.DISPLAYS
        if inner != name and (is_known or "#" in inner or f"\\begin {inner}" in tex.scopes.meanings):
            return None
    if "$$" in code or re.search(r"(?<!\\)\\\[", code):
        return None
    for word in re.findall(r"(?<![\\\w])[A-Z][a-z]+|(?<=\\)proof(?=name| )", code):
        if kind_of(word):
            return word.capitalize()
    for command in re.findall(r"\\(\w+) ", code):
        if command in theorems:
            return name_within(name) or theorems[command]
    has_heading = re.search(r"\\(bf|textbf|bfseries|textsc|scshape|paragraph) ", code) or "proof" in name.lower()
    return name_within(name) if has_heading else predefined_name(name)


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
    tex.declared.theorems[name] = plain_words(printed) or name_within(name) or name.capitalize()
    tex.scopes.assign(f"\\begin {name}", None)
    tex.scopes.assign(f"\\end {name}", None)


def _newtheorem(tex: Expander, call: Token) -> None:
    stream = tex.stream
    stream.accept("*")
    stream.optional()
    name = tex.name()
    stream.optional()
    printed = stream.argument()
    _declare_theorem(tex, name, spelled(printed))
    if any(token.kind == COMMAND for token in printed):
        tex.declared.variable_names[name] = printed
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


def _new_box(tex: Expander, call: Token) -> None:
    """A box is a block if its title says so."""
    options = spelled(tex.stream.optional() or [])
    name, parameters = tex.name(), latex_parameters(tex.stream)
    if call.text == r"\newtcolorbox":
        options = spelled(tex.stream.argument())
    title = re.search(r"\b(?:frame)?title\s*=\W*([A-Z][a-z]+)", re.sub(r"\\\w+", "", options))
    if title and kind_of(title[1]):
        _declare_theorem(tex, name, title[1])
        tex.scopes.assign(f"\\begin {name}", Macro(parameters, body_of(_marking(name, parameters, call))))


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
    **dict.fromkeys([r"\lstnewenvironment", r"\DefineVerbatimEnvironment", r"\newtcblisting"], _comment_environment),
    **dict.fromkeys([r"\newtcolorbox", r"\newmdenv"], _new_box),
    **dict.fromkeys([r"\excludecomment", r"\includecomment", r"\excludeversion"], _comment_environment),
}
