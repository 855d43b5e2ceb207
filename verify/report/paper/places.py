"""Name a paper's files so that an editor, or GitHub, can find them."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Places:
    given: Path  # on the command line
    folder: Path | None  # of the main file; None for an archive, whose files are not on the disk

    def shown(self, file: str, line: int) -> str:
        """From the current folder."""
        if self.folder is None:
            return f"{file}:{line}"
        path = os.path.join(self.folder, file)
        # Past a link, ".." does not lead back.
        is_same = os.path.realpath(short := os.path.normpath(path)) == os.path.realpath(path)
        return f"{short if is_same else path}:{line}"

    def within(self, root: str, file: str) -> str | None:
        if self.folder is None:
            return None
        path, top = Path(os.path.realpath(self.folder / file)), os.path.realpath(root)
        return path.relative_to(top).as_posix() if path.is_relative_to(top) else None
