"""`boundcheck draft`."""

from __future__ import annotations

import os
from pathlib import Path

from .interrupts import Interrupts
from .logic.types import ClaimError
from .readers.files import UnusableInput
from .readers.paper.reading import is_paper, read_paper
from .report.terminal import Terminal
from .run.budget import Budget
from .run.paper.drafts import Draft
from .run.workers import Pool


def draft(path: Path, out: Path | None, pool: Pool, terminal: Terminal, interrupts: Interrupts) -> bool:
    if not path.exists():
        raise UnusableInput(f"{path}: no such file or folder")
    if not is_paper(path):
        raise UnusableInput(f"{path}: name the paper's main .tex file, or an archive of its sources")
    out = out or path.with_name(f"{path.stem.removesuffix('.tar')}-claims.toml")
    taken = UnusableInput(f"{out} exists, and a draft never overwrites a file: choose another with --out")
    if os.path.lexists(out):
        raise taken
    if out.suffix.lower() != ".toml":
        raise UnusableInput(f"{out}: the name of a claim file ends in .toml")
    if not out.parent.is_dir():
        raise UnusableInput(f"{out.parent}: no such folder")
    try:
        paper = read_paper(path)
    except ClaimError as error:
        raise UnusableInput(str(error)) from None
    for (file, line), problem in paper.unread:
        terminal.problem(f"{file}:{line}: {problem}")
    drafted = Draft(paper, Budget())
    text = drafted.text(_seen_from(out.parent, path), pool)
    if not drafted.claims:
        raise UnusableInput(
            f"{path}: no statement concludes an inequality or an equation, so there is nothing to draft"
        )
    with interrupts.held():
        try:
            _create(out, text)
        except FileExistsError:
            raise taken from None
    terminal.line(
        f"wrote {out}: {drafted.claims} claim{'s' * (drafted.claims > 1)}, {drafted.unread} with text to restate"
    )
    return True


def _seen_from(folder: Path, path: Path) -> str:
    whole = path.parent.resolve() / path.name
    try:
        return Path(os.path.relpath(whole, folder.resolve())).as_posix()
    except ValueError:  # it is on another drive
        return whole.as_posix()


def _create(out: Path, text: str) -> None:
    """Half a draft would stand in the way of the next."""
    file = out.open("x", encoding="utf-8")
    try:
        with file:
            file.write(text)
    except OSError:
        out.unlink()
        raise
