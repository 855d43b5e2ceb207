"""Write files whole or not at all, and only over what boundcheck can tell that it wrote."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from ..readers.files import UnusableInput

_STAMP = re.compile(rb"<!-- written by boundcheck: ([0-9a-f]{16}) -->")
_LARGEST_PAGE = 500_000_000  # bytes


def _digest(name: str, content: bytes) -> bytes:
    """White space is left out, since git and editors change it. The name is in, since a copy is its maker's."""
    return hashlib.sha256(name.encode() + b"".join(content.split())).hexdigest()[:16].encode()


def stamped(name: str, content: bytes) -> bytes:
    """A page or picture, with a comment that shows later whether it is still as we wrote it."""
    return content + b"\n<!-- written by boundcheck: " + _digest(name, content) + b" -->\n"


def content_of(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() and path.stat().st_size <= _LARGEST_PAGE else b""


def is_stamped(content: bytes) -> bool:
    return _STAMP.search(content) is not None


def is_as_stamped(path: Path) -> bool:
    content = content_of(path)
    stamps = list(_STAMP.finditer(content))
    if not stamps:
        return False
    return stamps[-1][1] == _digest(path.name, content[: stamps[-1].start()] + content[stamps[-1].end() :])


def check_replaceable(path: Path, is_ours: Callable[[Path], bool], make_folder: bool = False) -> None:
    """Raises `UnusableInput` unless the file can be written, and nothing of the user's would be lost."""
    target = Path(os.path.realpath(path))
    folder = next(parent for parent in target.parents if parent.exists()) if make_folder else target.parent
    if not folder.is_dir():
        raise UnusableInput(f"{path}: cannot write there, because {_named(folder)} is not a folder")
    if target.is_dir():
        raise UnusableInput(f"{path}: cannot write there, because it is a folder")
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise UnusableInput(f"{path}: cannot write there, because it is read-only")
    is_empty = target.is_file() and target.stat().st_size == 0
    if target.exists() and not is_empty and not is_ours(path):
        why = "has been edited since boundcheck wrote it" if is_stamped(content_of(path)) else "is not boundcheck's own"
        raise UnusableInput(f"{path} {why}, so it is left alone: move it, or write somewhere else")


def _named(folder: Path) -> Path:
    return folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder


def write_together(contents: dict[Path, bytes]) -> None:
    """No file is replaced until all are written. Links and permissions stay as they were."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = Path(os.path.realpath(path))
            draft = drafts[target] = target.with_name(f".boundcheck-{os.urandom(6).hex()}.tmp")
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                with draft.open("xb") as file:
                    if target.exists():
                        shutil.copymode(target, draft)
                    file.write(content)
            except OSError as error:
                raise UnusableInput(f"{path}: cannot write it: {error.strerror}") from None
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()
