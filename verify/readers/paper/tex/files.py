"""The files that a paper may read: those of its own folder tree, or of its repository."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Protocol

MAX_SOURCE_BYTES = 10_000_000  # of all the files read, each as often as it is included


class Refused(Exception):
    """A file that is not read. The message says why, as the end of a sentence about it."""


class Files(Protocol):
    main: str

    def read(self, name: str) -> bytes | None:
        """By its normal name from the main file's folder. None if there is no such file."""


class Folder:
    def __init__(self, main: Path) -> None:
        self.main = main.name
        self.folder = main.parent.resolve()
        self.root = _repository(self.folder) or self.folder

    def read(self, name: str) -> bytes | None:
        try:
            path = Path(os.path.realpath(self.folder / name))
            # The user named the main file, so it may be a link to anywhere.
            if name != self.main and (
                not path.is_relative_to(self.root) or ".git" in path.relative_to(self.root).parts
            ):
                raise Refused("lies outside the paper's folder")
            if not path.is_file():
                return None
            with path.open("rb") as file:
                return file.read(MAX_SOURCE_BYTES + 1)
        except (OSError, ValueError) as error:
            raise Refused(f"cannot be opened ({getattr(error, 'strerror', None) or error})") from error


class NoFiles:
    main = "text"

    def read(self, name: str) -> bytes | None:
        return None


def _repository(folder: Path) -> Path | None:
    """A home folder that is kept in git is no paper's repository."""
    for parent in (folder, *folder.parents):
        if os.path.exists(parent / ".git"):
            return None if parent in (Path(os.path.expanduser("~")).resolve(), parent.parent) else parent
    return None


def decoded(content: bytes) -> str:
    """A byte that is not UTF-8 becomes U+FFFD, which no formula can be read with."""
    if b"\0" in content:
        raise Refused("is not UTF-8 text (it may be UTF-16): save it as UTF-8")
    return content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")
