"""\\begin and \\end."""

from __future__ import annotations

import re

from . import standard
from .body import open_formula
from .definitions import define
from .expander import Expander, Handler
from .kinds import plain_words, predefined_name
from .macros import Macro, Parameter, body_of
from .state import Finished
from .tokens import COMMAND, FINAL, Token, braced, bracketed, made, spelled

_LEAVE = r"\@leave"  # closes an environment's group, once its closing code has been read


def _begin(tex: Expander, call: Token) -> None:
    name = tex.name()
    plain = name.rstrip("*")
    if name == "document":
        _begin_document(tex, call)
    elif name in tex.declared.skipped or (plain in standard.VERBATIM and name not in tex.declared.theorems):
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
        _begin_standard(tex, call, name)


def _is_command_pair(tex: Expander, name: str) -> bool:
    """LaTeX's \\begin{x} is \\x, so that two plain definitions make an environment."""
    if (
        name.rstrip("*") in standard.KEPT
        or name in tex.declared.theorems
        or predefined_name(name)
        or not name.isalpha()
    ):
        return False
    return "\\" + name in tex.scopes.meanings and "\\end" + name in tex.scopes.meanings


def _begin_standard(tex: Expander, call: Token, name: str) -> None:
    if name in tex.declared.variable_names:
        tex.declared.printed_at[tex.out.size] = plain_words(spelled(tex.expanded(tex.declared.variable_names[name])))
    tex.write(call, rf"\begin{{{name}}}")
    if name.rstrip("*") in standard.DISPLAYS or name == "math":
        open_formula(tex, call, name)
    else:
        tex.scopes.open(name)


def _end(tex: Expander, call: Token) -> None:
    name = tex.name()
    macro = tex.scopes.meanings.get(f"\\end {name}")
    if name == "document":
        if tex.frame.has_document:
            tex.stream.skip_all()
        elif not tex.in_doubt and not tex.frame.is_style:
            raise Finished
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
    frame = tex.frame
    if frame.skips_body:
        tex.stream.skip_all()
    elif tex.declared.has_begun:
        if frame.skips_preamble:
            frame.has_document = True
            frame.conditionals.clear()
            tex.out.cut(frame.size)
    elif not frame.is_style:
        tex.declared.has_begun = True
        tex.declared.counters.clear()
        tex.scopes.abandon_to(0)
        tex.forget_checkpoint()
        tex.stream.push([*tex.declared.at_begin, Token(COMMAND, r"\@begun", call.start, call.end)])


def _begun(tex: Expander, call: Token) -> None:
    """Nothing that the preamble printed or left open belongs to the text."""
    tex.frame.conditionals = [is_decided for is_decided in tex.frame.conditionals if is_decided]
    tex.out.cut(0)


def _at_begin_document(tex: Expander, call: Token) -> None:
    code = tex.stream.argument()
    is_layout = tex.frame.is_style and any("@" in token.text or token.text in standard.LAYOUT for token in code)
    if tex.in_doubt:
        code = [*made(r"\ifunknown", call), *code, *made(r"\fi", call)]
    if not is_layout:
        tex.declared.at_begin += code


def _skip(tex: Expander, call: Token, name: str) -> None:
    stream = tex.stream
    while stream.pending:
        if stream.pending.pop().text == r"\end" and spelled(stream.argument()) == name:
            return
    if not stream.lexer.skip_past(rf"\\end\s*\{{{re.escape(name)}\}}"):
        tex.note(call, f"the environment {name} is never ended")
        stream.skip_all()
    if name.rstrip("*") in standard.VERBATIM - {"comment"}:
        tex.out.write(call.giving(FINAL, r"\verb"))


def _begin_restatable(tex: Expander, call: Token, outer: str) -> None:
    title = tex.stream.optional()
    name, command = tex.name(), tex.name().lstrip("\\")
    whole = tex.whole(call)
    tex.scopes.open(outer)
    tex.scopes.assign(f"\\end {outer}", Macro((), body_of(made(rf"\end{{{name}}}", call))))
    restating = body_of(made(rf"\@restated{{{tex.out.size}}}", call))
    define(tex, "\\" + command, Macro((Parameter("flag", ("*",)),), restating), is_global=True)
    tex.push(call, [*made(rf"\begin{{{name}}}", whole), *bracketed(title, whole)])


def _restated(tex: Expander, call: Token) -> None:
    original = tex.name()
    if original.isdecimal() and len(original) < 12:
        tex.declared.restated.append((tex.out.size, int(original)))


def _proof(tex: Expander, call: Token) -> None:
    """The classes of INFORMS give it a title. Without \\endproof, it only prints its word."""
    if not tex.stream.lexer.has_endproof and not call.is_made:
        tex.give(call, r"\textbf{Proof.}")
        return
    title = tex.stream.rest_of_group() if tex.stream.accept("{") else None
    tex.push(call, [*made(r"\begin{proof}", tex.whole(call)), *bracketed(title, call)])


COMMANDS: dict[str, Handler] = {
    r"\proof": _proof,
    r"\endproof": lambda tex, call: tex.give(call, r"\end{proof}"),
    r"\begin": _begin,
    r"\end": _end,
    _LEAVE: _leave,
    r"\@begun": _begun,
    r"\@restated": _restated,
    r"\AtBeginDocument": _at_begin_document,
}
