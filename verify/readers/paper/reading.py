"""From a paper's main file, or the archive of its sources, to a `Paper`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ...logic.types import ClaimError
from .document import Location, Paper
from .formulas import find_maths
from .structure import add_structure
from .tex import body, choices, conditionals, definitions, environments, includes, numbers, programming, theorems
from .tex.archives import Archive, is_archive
from .tex.expander import Expander
from .tex.files import Files, Folder, NoFiles, Refused
from .tex.macros import Meaning
from .tex.packages import stand_ins
from .tex.state import MAX_SPARE_TOKENS, TOKENS_PER_BYTE, Exhausted, Frame
from .tex.tokens import spelled

_SUFFIXES = (".tex", ".ltx", ".tar", ".tgz", ".gz", ".zip")
_MODULES = (body, choices, conditionals, definitions, environments, includes, numbers, programming, theorems)
_COMMANDS = {name: handler for module in _MODULES for name, handler in module.COMMANDS.items()}
_EXPANDABLE = {**choices.EXPANDABLE, **conditionals.EXPANDABLE, **numbers.EXPANDABLE, **programming.EXPANDABLE}


def is_paper(path: Path) -> bool:
    """arXiv names a download by its number, such as 2401.01234v2, so that only its first bytes tell what it is."""
    suffix = path.suffix.lower()
    if suffix[1:].isalpha():
        return suffix in _SUFFIXES and not path.is_dir()
    head = _head(path)
    return is_archive(head) or rb"\documentclass" in head


def read_paper(path: Path) -> Paper:
    try:
        files: Files = Archive(path) if is_archive(_head(path)) else Folder(path)
        content = files.read(files.main)
        if content is None:
            raise Refused("is not a file")
        if content.startswith(b"%PDF"):
            raise Refused("is a PDF: give the paper's LaTeX source")
        if not content.strip():
            raise Refused("is empty")
        tex = _expanded(files, content, stand_ins("latex"))
    except Refused as refusal:
        raise ClaimError(f"{path} {refusal}") from refusal
    paper = Paper(tex.out.finish(), tex.out, files.main, unread=_once_each(tex.unread), macros=tex.scopes.meanings)
    paper.title = expand_macros(paper, spelled(tex.declared.title))
    paper.maths, problems = find_maths(paper.text)
    paper.unread += [(tex.out.locate(position), problem) for position, problem in problems]
    add_structure(paper, tex.declared)
    return paper


def expand_macros(paper: Paper, text: str, is_formula: bool = False) -> str:
    """What this text would give at the paper's end. It reads no file, and leaves the paper's macros as they are."""
    try:
        return _expanded(NoFiles(), text.encode(errors="replace"), paper.macros, is_formula).out.finish().strip()
    except Refused as refusal:
        raise ClaimError(f"the text {refusal}") from refusal


def _expanded(files: Files, content: bytes, macros: dict[str, Meaning], in_math: bool = False) -> Expander:
    tex = Expander(files, _COMMANDS, _EXPANDABLE)
    tex.scopes.meanings.update(macros)
    tex.scopes.in_math = in_math
    tex.work.add_file(len(content))
    includes.open_file(tex, files.main, content, Frame())
    try:
        tex.run()
    except Exhausted:
        file, line = tex.out.place(tex.last_call.start)
        raise ClaimError(
            f"{file}:{line}: the paper's macros take more than the limit of {MAX_SPARE_TOKENS:,} tokens, "
            f"plus {TOKENS_PER_BYTE} for each byte of its sources"
        ) from None
    return tex


def _head(path: Path) -> bytes:
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(4096)
    except OSError:
        return b""


def _once_each(notes: Iterable[tuple[Location, str]]) -> list[tuple[Location, str]]:
    """A macro that cannot be read may be used on every page."""
    places = defaultdict(list)
    for place, problem in notes:
        places[problem].append(place)
    return [
        (first, problem + f" (and on {len(later)} more line{'s' * (len(later) > 1)})" * bool(later))
        for problem, (first, *later) in places.items()
    ]
