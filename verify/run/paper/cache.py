"""The outcomes of earlier runs, in the user's own cache folder. Whatever goes wrong with it costs only time."""

from __future__ import annotations

import contextlib
import errno
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs

VARIABLE = "BOUNDCHECK_CACHE"
LARGEST_CACHE = 200_000_000  # bytes
_ROW = 300  # bytes that the rows and indices of an outcome take beside it
_SAVE_EVERY = 2.0  # seconds; a transaction takes longer than many a job
_PATIENCE = 2.0  # seconds to wait for another run's transaction
# Uses have a table of their own, so that noting one does not write its outcome again.
_TABLES = """
CREATE TABLE IF NOT EXISTS outcomes (job TEXT PRIMARY KEY, outcome BLOB);
CREATE TABLE IF NOT EXISTS uses (job TEXT PRIMARY KEY, time REAL, size INTEGER);
"""
_LEAST_RECENT = """
SELECT job FROM (SELECT job, sum(size) OVER (ORDER BY time DESC, job) AS total FROM uses) WHERE total > ?
"""


def cache_folder() -> Path:
    moved = os.environ.get(VARIABLE)
    return Path(os.path.expanduser(moved)) if moved else platformdirs.user_cache_path("boundcheck", appauthor=False)


def could_come_with(paper_folder: Path, folder: Path) -> bool:
    """Whether whoever sent the paper could have filled this folder. Nobody sends the user's home."""
    paper_folder, home = Path(os.path.realpath(paper_folder)), Path(os.path.realpath(os.path.expanduser("~")))
    trees = [paper_folder, *(parent for parent in paper_folder.parents if os.path.exists(parent / ".git"))]
    # A link that came with the paper may lead out of it, so each folder on the way counts.
    named = Path(os.path.abspath(folder))
    places = [Path(os.path.realpath(place)) for place in (named, *named.parents)]
    return any(place.is_relative_to(tree) for tree in trees if not home.is_relative_to(tree) for place in places)


class Cache:
    """JSON texts, by the digests of their jobs. With no folder it keeps nothing."""

    def __init__(self, folder: Path | None) -> None:
        self.trouble = ""  # why outcomes could not be saved
        self._file = None if folder is None else folder / "outcomes" / "outcomes.sqlite3"
        self._unsaved: dict[str, bytes] = {}
        self._used: dict[str, int] = {}  # the size of each
        self._saved_at = time.monotonic()

    def recall(self, jobs: Iterable[str]) -> dict[str, str]:
        found = {}

        def read(database: sqlite3.Connection) -> None:
            for job in jobs:
                for (packed,) in database.execute("SELECT outcome FROM outcomes WHERE job = ?", (job,)):
                    if (outcome := _unpacked(job, packed)) is not None:
                        found[job], self._used[job] = outcome, len(packed)

        self._transact(read)
        return found

    def keep(self, job: str, outcome: str) -> None:
        self._unsaved[job] = zlib.compress((job + outcome).encode())
        self._used[job] = len(self._unsaved[job])
        if time.monotonic() > self._saved_at + _SAVE_EVERY:
            self._save()

    def close(self) -> None:
        self._save()
        self._transact(_trim)

    def _save(self) -> None:
        def write(database: sqlite3.Connection) -> None:
            uses = [(job, time.time(), size + _ROW) for job, size in self._used.items()]
            database.executemany("INSERT OR REPLACE INTO outcomes VALUES (?, ?)", self._unsaved.items())
            database.executemany("INSERT OR REPLACE INTO uses VALUES (?, ?, ?)", uses)

        self.trouble = self._transact(write) or self.trouble
        self._unsaved, self._used, self._saved_at = {}, {}, time.monotonic()

    def _transact(self, work: Callable[[sqlite3.Connection], None]) -> str:
        """What went wrong, if anything did."""
        if self._file is None:
            return ""
        try:
            _make_private(self._file)
            with contextlib.closing(sqlite3.connect(self._file, timeout=_PATIENCE)) as database, database:
                database.executescript(_TABLES)
                work(database)
        except OSError as error:
            return f"{self._file.parent}: {error.strerror}"
        except sqlite3.Error as error:
            if not isinstance(error, sqlite3.OperationalError):  # it is corrupt, and not just busy, full or read-only
                with contextlib.suppress(OSError):
                    self._file.unlink()
            return f"{self._file}: {error}"
        return ""


def _make_private(file: Path) -> None:
    """Whoever can write it can forge a verdict, and whoever can read it sees the formulas of unpublished papers."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = file.parent.stat()
    if hasattr(os, "geteuid") and (status.st_uid != os.geteuid() or status.st_mode & 0o022):
        raise PermissionError(errno.EACCES, "another user can write there")
    with contextlib.suppress(FileExistsError):
        file.touch(mode=0o600, exist_ok=False)


def _unpacked(job: str, packed: bytes) -> str | None:
    """zlib's checksum shows damage to an outcome, and the digest before it shows one in the wrong row."""
    try:
        text = zlib.decompress(packed).decode()
    except (zlib.error, TypeError, UnicodeDecodeError):
        return None
    return text.removeprefix(job) if text.startswith(job) else None


def _trim(database: sqlite3.Connection) -> None:
    if database.execute("SELECT total(size) FROM uses").fetchone()[0] > LARGEST_CACHE:
        stale = database.execute(_LEAST_RECENT, (0.8 * LARGEST_CACHE,)).fetchall()
        database.executemany("DELETE FROM outcomes WHERE job = ?", stale)
        database.executemany("DELETE FROM uses WHERE job = ?", stale)
