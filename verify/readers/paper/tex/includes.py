"""The commands that read other files."""

from __future__ import annotations

import posixpath

from . import standard
from .choices import choose
from .expander import Expander, Handler
from .files import Refused, decoded
from .packages import stand_ins
from .state import Frame
from .stream import Stream
from .tokens import COMMAND, FINAL, OPEN, SIGN, TEXT, Lexer, Token, made, spelled

_MAX_DEPTH = 30


def _read(tex: Expander, name: str) -> bytes | None:
    content = tex.files.read(name)
    if content is not None:
        tex.work.add_file(len(content))
    return content


def open_file(tex: Expander, name: str, content: bytes, frame: Frame) -> None:
    source = tex.out.add_source(name, decoded(content))
    at_is_letter = frame.is_style or tex.stream.lexer.at_is_letter
    frame.name, frame.stream = name, Stream(Lexer(source.text, source.base, at_is_letter))
    tex.enter(frame)


def _include(tex: Expander, names: list[str], frame: Frame) -> bool:
    """Opens the first of these that exists. Beside the including file is the last place to look."""
    for folder in dict.fromkeys([frame.folder, "", posixpath.dirname(tex.frame.name)]):
        for name in (posixpath.normpath(posixpath.join(folder, name)) for name in names):
            content = _read(tex, name)
            if content is None:
                continue
            if any(outer.name == name for outer in tex.frames):
                raise Refused("includes itself")
            if len(tex.frames) >= _MAX_DEPTH:
                raise Refused(f"is included more than the limit of {_MAX_DEPTH} files deep")
            open_file(tex, name, content, frame)
            return True
    return False


def _file_name(tex: Expander) -> str:
    following = tex.stream.peek()
    if following is None or following.kind == OPEN:
        return tex.name().strip('"')
    name = tex.stream.take().text
    while token := tex.stream.single():
        if token.kind not in (TEXT, SIGN):
            tex.stream.push([token])
            break
        name += token.text
    return name


def _input(tex: Expander, call: Token) -> None:
    frame = Frame(folder=tex.frame.folder, is_style=tex.frame.is_style)
    if "import" in call.text or call.text.endswith("from"):
        tex.stream.accept("*")
        frame.folder = posixpath.join(frame.folder if call.text.startswith(r"\sub") else "", tex.name())
    name = _file_name(tex)
    frame.skips_preamble = tex.declared.has_begun
    frame.is_style |= name.endswith((".sty", ".cls", ".clo"))
    if call.text == r"\subfile":
        frame.folder, name = posixpath.split(posixpath.join(frame.folder, name))
        tex.scopes.open(r"\endgroup")
        tex.stream.push(made(r"\endgroup", call))
    if call.text == r"\include":
        tex.stream.push(made(r"\par", call))
    try:
        if not _include(tex, [name] if name.endswith(".tex") else [name + ".tex", name], frame):
            if tex.frame.is_style:
                return  # one of TeX's own files
            raise Refused("was not found")
    except Refused as refusal:
        tex.note(call, f"the file {name} {refusal}")
        # The sentence or the formula round it has a gap, which must not close unseen.
        tex.out.write(call.giving(FINAL, r"\input{}"))


def _use(tex: Expander, call: Token) -> None:
    """Takes the first package, and puts the command back for the others, so that they load in order."""
    options = spelled(tex.stream.optional() or [])
    name, _, others = (part.strip() for part in tex.name().partition(","))
    tex.stream.optional()
    if others:
        tex.push(call, [call.giving(COMMAND, call.text), *made(f"[{options}]{{{others}}}", call)])
    if call.text == r"\documentclass" and tex.frame.skips_preamble:
        # Versions of the subfiles package differ on whether such a preamble is read.
        tex.frame.conditionals.append(False)
        return
    if not name or name in tex.declared.packages:
        return
    tex.declared.packages.add(name)
    for command, meaning in stand_ins(posixpath.basename(name)).items():
        tex.scopes.assign(command, meaning)
    if posixpath.basename(name) in standard.PACKAGES:
        return
    frame = Frame(folder=tex.frame.folder, is_style=True)
    frame.options = [option.strip() for option in options.split(",")]
    file = name + (".cls" if "class" in call.text.lower() else ".sty")
    names = [file]
    if name == "subfiles" and call.text == r"\documentclass":
        folder, file = posixpath.split(options.strip())
        frame, names = Frame(folder=folder, skips_body=True), [file + ".tex", file]
    try:
        if not _include(tex, names, frame) and ("/" in name or frame.skips_body):
            raise Refused("was not found")
    except Refused as refusal:
        tex.note(call, f"the file {file} {refusal}")


def _declare_option(tex: Expander, call: Token) -> None:
    name = "*" if tex.stream.accept("*") else tex.name()
    code = tex.stream.argument()
    if name in tex.frame.options:
        tex.frame.option_code += code


def _process_options(tex: Expander, call: Token) -> None:
    code, tex.frame.option_code = tex.frame.option_code, []
    tex.push(call, code)


def _if_file_exists(tex: Expander, call: Token) -> None:
    name = tex.name()
    found, missing = tex.stream.argument(), tex.stream.argument()
    try:
        exists = any(_read(tex, posixpath.normpath(name + ending)) is not None for ending in ("", ".tex"))
    except Refused:
        exists = False
    if exists and call.text == r"\InputIfFileExists":
        found += made(rf"\input{{{name}}}", call)
    is_installed_perhaps = not exists and name.endswith((".sty", ".cls"))
    choose(tex, call, None if is_installed_perhaps else exists, found, missing)


def _end_input(tex: Expander, call: Token) -> None:
    """TeX still reads the rest of the line."""
    lexer = tex.stream.lexer
    end = lexer.text.find("\n", max(call.end - lexer.base, 0))
    if end >= 0 and False not in tex.frame.conditionals:
        lexer.text = lexer.text[: end + 1]


def _at_letter(tex: Expander, call: Token) -> None:
    tex.stream.lexer.at_is_letter = call.text == r"\makeatletter" or tex.frame.is_style


COMMANDS: dict[str, Handler] = {
    **dict.fromkeys([r"\input", r"\include", r"\subfile", r"\import", r"\subimport"], _input),
    **dict.fromkeys([r"\inputfrom", r"\subinputfrom", r"\includefrom", r"\subincludefrom"], _input),
    **dict.fromkeys([r"\usepackage", r"\RequirePackage", r"\documentclass", r"\documentstyle", r"\LoadClass"], _use),
    **dict.fromkeys([r"\IfFileExists", r"\InputIfFileExists"], _if_file_exists),
    **dict.fromkeys([r"\makeatletter", r"\makeatother"], _at_letter),
    r"\DeclareOption": _declare_option,
    r"\ProcessOptions": _process_options,
    r"\endinput": _end_input,
}
