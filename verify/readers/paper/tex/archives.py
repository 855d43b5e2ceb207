"""Archives of sources, as arXiv and Overleaf give them. They are read in memory, and nothing is written."""

from __future__ import annotations

import gzip
import io
import lzma
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from .files import MAX_SOURCE_BYTES, Refused

MAX_UNPACKED_BYTES = 200_000_000
_MAX_MEMBERS = 10_000
_PICTURES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".gif")
_CLASS = re.compile(rb"^[^%\n]*\\document(?:class|style)\b", re.MULTILINE)
_PART = re.compile(rb"^[^%\n]*\\documentclass[^{\n]{0,200}\{(?:standalone|subfiles)\}", re.MULTILINE)
_BODY = re.compile(rb"^[^%\n]*\\begin\s*\{document\}", re.MULTILINE)
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)

Member = tuple[str, "bytes | None"]  # None for a link


def is_archive(head: bytes) -> bool:
    return head.startswith((b"\x1f\x8b", b"PK\x03\x04")) or head[257:262] == b"ustar"


class Archive:
    def __init__(self, path: Path) -> None:
        try:
            members = {posixpath.normpath(name): content for name, content in _members(path)}
        except _DAMAGE as error:
            raise Refused(f"is a damaged archive ({error})") from error
        self._members = {name: content for name, content in members.items() if not _is_outside(name)}
        self._folder, self.main = posixpath.split(_main_file(self._members))

    def read(self, name: str) -> bytes | None:
        name = posixpath.normpath(posixpath.join(self._folder, name))
        if _is_outside(name):
            raise Refused("lies outside the archive")
        if name in self._members and self._members[name] is None:
            raise Refused("is a link, which is not followed in an archive")
        return self._members.get(name)


def _is_outside(name: str) -> bool:
    return name.startswith(("/", "../"))


def _check(size: int, members: int = 0) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise Refused(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB")
    if members > _MAX_MEMBERS:
        raise Refused(f"holds more than the limit of {_MAX_MEMBERS:,} files")


def _members(path: Path) -> Iterator[Member]:
    _check(path.stat().st_size)
    with path.open("rb") as file:
        head = file.read(2)
        file.seek(0)
        if head == b"PK":
            yield from _zip_members(zipfile.ZipFile(file))
            return
        content = (gzip.GzipFile(fileobj=file) if head == b"\x1f\x8b" else file).read(MAX_UNPACKED_BYTES + 1)
    _check(len(content))
    if content[257:262] == b"ustar":
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
            yield from _tar_members(archive)
    else:
        yield path.name.removesuffix(".gz").removesuffix(".tex") + ".tex", content


def _tar_members(archive: tarfile.TarFile) -> Iterator[Member]:
    size = 0
    for count, member in enumerate(archive, 1):
        size += member.size
        _check(size, count)
        if member.issym() or member.islnk():
            yield member.name, None
        elif not member.name.lower().endswith(_PICTURES) and (file := archive.extractfile(member)):
            yield member.name, file.read(MAX_SOURCE_BYTES + 1)


def _zip_members(archive: zipfile.ZipFile) -> Iterator[Member]:
    members = archive.infolist()
    _check(sum(member.file_size for member in members), len(members))
    for member in members:
        if member.is_dir() or member.filename.lower().endswith(_PICTURES):
            continue
        # With the other methods, zipfile unpacks without regard to how much is asked for.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused("is packed by a method other than deflate: unpack it, and give its main file")
        is_link = member.external_attr >> 28 == 0o12
        with archive.open(member) as file:
            yield member.filename, None if is_link else file.read(MAX_SOURCE_BYTES + 1)


def _main_file(members: dict[str, bytes | None]) -> str:
    sources = {
        name: content
        for name, content in members.items()
        if content and name.lower().endswith((".tex", ".ltx")) and not posixpath.basename(name).startswith("._")
    }
    wholes = {name for name, content in sources.items() if not _PART.search(content)}
    with_class = {name for name in wholes if _CLASS.search(sources[name])}
    with_body = {name for name in wholes if _BODY.search(sources[name])}
    candidates = sorted(with_class & with_body or with_body or with_class or sources)
    if not candidates:
        raise Refused("holds no .tex file")
    if len(candidates) > 1:
        listed = ", ".join(map(repr, candidates[:5])) + (" and more" if len(candidates) > 5 else "")
        raise Refused(f"has several files that could be the main one ({listed}): unpack it, and give one of them")
    return candidates[0]
