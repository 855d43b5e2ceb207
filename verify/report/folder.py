"""The folder of a report, which may hold the user's own files too."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from ..readers.files import Library
from ..run.records import Run
from .files import check_replaceable, content_of, is_as_stamped, stamped, write_together
from .results_file import holds_results, write_partial_results

RESULTS, VERDICT_LIST, PICTURES = "results.json", "verdicts.txt", "report-figures"
PAGES = ("report.html", "report.md", VERDICT_LIST)
# Release 0.1.0 stamped nothing. Its pages are known by how they start and end, and its pictures by being in its page.
_FIRST_PAGE = re.compile(
    rb"(# boundcheck report\s|<!DOCTYPE html>.{,500}<title>boundcheck report</title>).*"
    rb" rechecks every witness and certificate\.(</p>\s*</body>\s*</html>)?\s*",
    re.DOTALL,
)
_FIRST_PICTURE = re.compile(rb"<svg xmlns:xlink=[^\n]*</svg>\s*")


def anchor(name: str) -> str:
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
    return f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:4]}"


def picture_name(name: str) -> str:
    return f"{PICTURES}/{anchor(name)}.svg"


def worst_picture_name(name: str) -> str:
    return picture_name(f"{name}\nworst case")


class ReportFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self, library: Library) -> None:
        """Before the work, for every file that the report may have."""
        drawn = [figure.id for figure in library.figures] + [
            c.id + part for c in library.claims for part in c.every_task
        ]
        pictures = [*map(picture_name, drawn), *map(worst_picture_name, drawn)]
        self._check([RESULTS, *PAGES, *pictures], self._own_pictures())

    def write(self, contents: dict[str, bytes]) -> Path:
        """Also removes our own pictures that the report no longer has. Returns the page to open."""
        ours = self._own_pictures()
        self._check(list(contents), ours)
        files = {self.path / name: content for name, content in contents.items()}
        write_together({p: content if p.name == RESULTS else stamped(p.name, content) for p, content in files.items()})
        for stale in ours - files.keys():
            if not stale.is_symlink():
                stale.unlink()
        return self.path / PAGES[0]

    def write_partial(self, run: Run, unfinished: list[str]) -> Path:
        return write_partial_results(self.path / "results.partial.json", run, unfinished)

    def _check(self, names: list[str], pictures: set[Path]) -> None:
        for name in names:
            is_ours = holds_results if name == RESULTS else _is_own_page if name in PAGES else pictures.__contains__
            check_replaceable(self.path / name, is_ours, make_folder=True)

    def _own_pictures(self) -> set[Path]:
        page = content_of(self.path / "report.md")
        linked = re.findall(rb"\]\(report-figures/([\w-]+\.svg)\)", page) if _FIRST_PAGE.fullmatch(page) else []
        return {
            path
            for path in (self.path / PICTURES).glob("*-[0-9a-f][0-9a-f][0-9a-f][0-9a-f].svg")
            if is_as_stamped(path) or (bytes(Path(path.name)) in linked and _FIRST_PICTURE.fullmatch(content_of(path)))
        }


def _is_own_page(path: Path) -> bool:
    return is_as_stamped(path) or _FIRST_PAGE.fullmatch(content_of(path)) is not None
