"""The standard commands of a document's text and formulas that are not just copied."""

from __future__ import annotations

import re

from . import standard
from .expander import UNREADABLE, Expander, Handler, each
from .macros import Macro
from .tokens import COMMAND, FINAL, OPEN, PARAGRAPH, SPACE, TEXT, Token, braced, bracketed, made, spelled


def _key(tex: Expander) -> str:
    return re.sub(r"[{}$]", "", tex.name())


def _label(tex: Expander, call: Token) -> None:
    tex.stream.optional()
    tex.write(call, rf"\label{{{_key(tex)}}}")


def _ref(tex: Expander, call: Token) -> None:
    tex.stream.accept("*")
    key = _key(tex)
    if call.text.endswith("range"):
        tex.write(call, rf"\ref{{{key}}}--\ref{{{_key(tex)}}}")
        return
    keys = key.split(",") if "cref" in call.text.lower() else [key]
    tex.write(call, " and ".join(rf"\ref{{{key.strip()}}}" for key in keys))


def _hyperref(tex: Expander, call: Token) -> None:
    target = tex.stream.optional()
    words = tex.stream.argument()
    if target and "ref" not in spelled(words):
        words += [*made(r" \ref", call), *braced(target, call)]
    tex.push(call, words)


def _cite(tex: Expander, call: Token) -> None:
    tex.stream.accept("*")
    tex.stream.optional()
    tex.stream.optional()
    tex.write(call, rf"\cite{{{_key(tex)}}}")


def _dollar(tex: Expander, call: Token) -> None:
    scopes, stream = tex.scopes, tex.stream
    tex.out.write(call)
    if scopes.in_math and any(group.closer == "$" for group in scopes.groups[-1:]):
        scopes.close("$")
        return
    position, was_fresh = stream.lexer.position, not stream.pending
    following = stream.next()
    is_double = following is not None and following.text == "$"
    if following and is_double:
        tex.out.write(following)
    elif was_fresh:
        stream.lexer.position = position
    elif following:
        stream.push([following])
    if scopes.in_math:
        scopes.close("$$" if is_double else "$")
    else:
        open_formula(tex, call, "$$" if is_double else "$")


def open_formula(tex: Expander, call: Token, closer: str) -> None:
    tex.scopes.open(closer, in_math=True)
    if tex.in_doubt:
        tex.note_doubt(call)
        tex.out.write(call.giving(FINAL, UNREADABLE))


def _bracket(tex: Expander, call: Token) -> None:
    tex.out.write(call)
    if call.text in (r"\(", r"\["):
        open_formula(tex, call, r"\]")
    else:
        tex.scopes.close(r"\]")


def _ensuremath(tex: Expander, call: Token) -> None:
    formula = tex.stream.argument()
    dollar = [] if tex.scopes.in_math or not formula else made("$", tex.whole(call))
    tex.push(call, [*dollar, *formula, *dollar])


def _text_box(tex: Expander, call: Token) -> None:
    tex.out.write(call)
    following = tex.stream.peek()
    if following and following.kind == COMMAND:
        tex.stream.push(_whole_argument(tex))
    if (following := tex.stream.peek()) and following.kind == OPEN:
        tex.out.write(tex.stream.take())
        tex.scopes.open("}", in_math=False)


def _whole_argument(tex: Expander) -> list[Token]:
    """The next argument as it was typed, but for braces round a macro: in \\frac\\a\\b each stays one argument."""
    stream = tex.stream
    token = stream.take()
    if token.kind == OPEN:
        return [token, *stream.rest_of_group(), stream.closing]
    meaning = tex.scopes.meanings.get(token.text)
    stands_alone = isinstance(meaning, Macro) and all(parameter.is_optional for parameter in meaning.parameters)
    return braced([token], token) if stands_alone else [token]


def _with_arguments(tex: Expander, call: Token) -> None:
    """A single argument in braces needs no help, and is by far the most common."""
    tex.out.write(call)
    count = standard.ARGUMENTS[call.text]
    following = tex.stream.peek()
    if following is None or (count == 1 and following.kind != COMMAND):
        return
    tex.stream.push([token for _ in range(count) for token in _whole_argument(tex)])


def _script(tex: Expander, call: Token) -> None:
    """TeX expands what follows ^ or _, and takes one token of it, or one command with its arguments."""
    stream = tex.stream
    tex.out.write(call)
    while (following := stream.peek()) and following.kind == COMMAND and following.text in tex.scopes.meanings:
        following = stream.take()
        if not tex.expand(following):
            stream.push([following])
            return
    if following is None or not following.is_made:
        return
    if following.kind == TEXT and call.end == following.start:
        stream.push(braced([stream.take()], following))
    elif following.text in standard.ARGUMENTS or following.text in standard.TEXT_BOXES:
        tokens = [stream.take()]
        if (after := stream.peek()) and after.text[0] not in "[*":
            for _ in range(standard.ARGUMENTS.get(following.text, 1)):
                tokens += _whole_argument(tex)
            tokens = braced(tokens, following)
        stream.push(tokens)


def _root(tex: Expander, call: Token) -> None:
    """Without an index, \\sqrt finds what it covers as ^ does."""
    index = tex.stream.optional()
    if index is None:
        _script(tex, call)
    else:
        tex.out.write(call)
        tex.stream.push([*bracketed(index, call), *_whole_argument(tex)])


def _xspace(tex: Expander, call: Token) -> None:
    following = tex.stream.peek()
    if following and not tex.scopes.in_math and following.text[0] not in ",.'/?;:!~-)}":
        tex.out.write(call.giving(SPACE, " "))


def _verb(tex: Expander, call: Token) -> None:
    lexer = tex.stream.lexer
    if not tex.stream.pending:
        options = r"\*?" if call.text == r"\verb" else r"(?:\[[^\]\n]{0,500}\])?"
        if match := re.compile(options + r"(?:\{[^}\n]{0,500}\}|(.).{0,500}?\1)").match(lexer.text, lexer.position):
            lexer.position = match.end()
    tex.out.write(call.giving(FINAL, r"\verb"))


def _url(tex: Expander, call: Token) -> None:
    """A per cent sign in an address starts no comment."""
    lexer = tex.stream.lexer
    match = None if tex.stream.pending else re.compile(r"\{[^{}\n]*\}").match(lexer.text, lexer.position)
    if match:
        lexer.position = match.end()
    else:
        tex.stream.argument()
    if call.text == r"\url":
        tex.out.write(call.giving(FINAL, r"\url{}"))


def _title(tex: Expander, call: Token) -> None:
    tex.stream.optional()
    tex.declared.title = tex.stream.argument()


def _group(tex: Expander, call: Token) -> None:
    if call.text == r"\begingroup":
        tex.scopes.open(r"\endgroup")
    else:
        tex.scopes.close(r"\endgroup")


def _par(tex: Expander, call: Token) -> None:
    tex.stream.push([call.giving(PARAGRAPH, " ")])


def _dropping(arguments: int) -> Handler:
    def drop(tex: Expander, call: Token) -> None:
        if arguments:
            tex.stream.accept("*")
            tex.stream.optional()
        for _ in range(arguments):
            tex.stream.argument()

    return drop


COMMANDS: dict[str, Handler] = {
    **dict.fromkeys(standard.ARGUMENTS, _with_arguments),
    **dict.fromkeys(standard.TEXT_BOXES, _text_box),
    **each("ref eqref cref Cref autoref Autoref vref Vref labelcref nameref prettyref crefrange Crefrange", _ref),
    **each("cite citep citet Citet Citep citealp citealt citeauthor citeyear parencite textcite autocite", _cite),
    **each("( ) [ ]", _bracket),
    **each("verb lstinline", _verb),
    **each("url href", _url),
    **each("title icmltitle TITLE", _title),
    **each("begingroup endgroup", _group),
    **each("relax protect long protected ignorespaces unskip ignorespacesafterend leavevmode noexpand", _dropping(0)),
    **each("todo index marginpar marginnote missingfigure glossary typeout hypersetup tikzset lstset", _dropping(1)),
    **each("pgfplotsset nocite theoremstyle", _dropping(1)),
    **each("nomenclature ClassWarning PackageWarning", _dropping(2)),
    **each("addcontentsline", _dropping(3)),
    r"\sqrt": _root,
    r"\label": _label,
    r"\hyperref": _hyperref,
    r"\ensuremath": _ensuremath,
    r"\xspace": _xspace,
    r"\par": _par,
    "$": _dollar,
    "^": _script,
    "_": _script,
}
