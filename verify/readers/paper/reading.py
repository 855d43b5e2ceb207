"""From a paper's main file, or the archive of its sources, to a `Paper`."""

from __future__ import annotations

from pathlib import Path

from verify.logic.types import ClaimError

from .document import Paper
from .formulas import find_maths
from .structure import add_structure
from .tex import body, definitions, environments, includes
from .tex.expander import Expander, Frame
from .tex.files import Folder, Refused
from .tex.stream import Stream

_COMMANDS = {**body.COMMANDS, **definitions.COMMANDS, **environments.COMMANDS, **includes.COMMANDS}


def is_paper(path: Path) -> bool:
    return path.suffix.lower() in (".tex", ".ltx")


def read_paper(path: Path) -> Paper:
    files = Folder(path)
    tex = Expander(files, _COMMANDS, {})
    try:
        content = files.read(files.main)
        if content is None:
            raise Refused("is not a file")
        includes.open_file(tex, files.main, content, Frame(Stream()))
    except Refused as refusal:
        raise ClaimError(f"{path} {refusal}") from refusal
    tex.run()
    paper = Paper(tex.out.finish(), tex.out, files.main, unread=list(tex.unread))
    paper.maths, unclosed = find_maths(paper.text)
    paper.unread += [(tex.out.locate(at), "a formula is not closed in its paragraph") for at in unclosed]
    add_structure(paper, tex.declared.theorems, tex.declared.restated)
    return paper
