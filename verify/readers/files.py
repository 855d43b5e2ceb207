"""Find claim files, and load them into one library."""

from __future__ import annotations

import fnmatch
import hashlib
import importlib
import importlib.machinery
import importlib.util
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from boundcheck_entry.python_text import makes_claims
from boundcheck_entry.recognise import doubt_about, is_a_helper, is_claim_file

from ..logic.types import ClaimError
from .claim import Claim, watching
from .exhibits import Figure, Remark
from .source import Formula
from .toml import ID_LINES, read_toml

_PACKAGE = Path(__file__).resolve().parents[1]
_SKIPPED = re.compile(r"\..*|__pycache__|node_modules|site-packages|build|dist")
_made_by: dict[str, list[Claim]] = {}  # each claim module, which is run once and may be loaded often


class UnusableInput(Exception):
    """Nothing can be checked: the command ends with status 2."""


@dataclass
class Library:
    claims: list[Claim] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # files that could not be read at all
    skipped: list[str] = field(default_factory=list)  # what may be meant as a claim, and is not taken for one

    @property
    def unread(self) -> list[str]:
        return [*self.problems, *self.skipped]

    def only(self, patterns: Iterable[str], other_ids: Iterable[str] = ()) -> Library:
        """Each pattern must match something, here or among `other_ids`."""

        def matches(name: str) -> list[str]:
            return [pattern for pattern in patterns if name == pattern or fnmatch.fnmatchcase(name, pattern)]

        if not (patterns := list(patterns)):
            return self
        ids = [claim.id for claim in self.claims] + [figure.id for figure in self.figures] + [*other_ids]
        used = {pattern for name in ids for pattern in matches(name)}
        if unused := [pattern for pattern in patterns if pattern not in used]:
            raise UnusableInput(
                "\n".join([*self.problems, f"no id matches {unused[0]!r}; `boundcheck list` shows them"])
            )
        claims, figures = ([c for c in self.claims if matches(c.id)], [f for f in self.figures if matches(f.id)])
        return Library(claims, figures, [], self.problems, self.skipped)


def bundled() -> Path:
    """The catalogue: beside the package in a checkout, and inside it once installed."""
    inside = _PACKAGE / "bundled" / "theorems"
    return inside if inside.is_dir() else _PACKAGE.parent / "theorems"


def load(paths: Iterable[str | Path] = ()) -> Library:
    """The claims, figures and remarks in these files and folders, or in the catalogue if there are none."""
    library, places, seen = Library(), dict[str, Path](), dict[int, object]()
    found: dict[Path, tuple[Path, Path]] = {}
    for root, file in _files([*map(Path, paths)] or [bundled()], library):
        found.setdefault(file.resolve(), (root, file))
    for root, file in found.values():
        try:
            items = _read(file, root, library)
        except ClaimError as error:
            items = [error]
        for item in items:
            if id(item) in seen:  # one module imported it from another
                continue
            seen[id(item)] = item
            if isinstance(item, ClaimError):
                library.problems.append(str(item))
            elif isinstance(item, Claim):
                library.claims.append(duplicate(item, file, places[item.id]) if item.id in places else item)
                places.setdefault(item.id, file)
            elif isinstance(item, Figure):
                library.figures.append(item)
            else:
                library.remarks.append(item)
    return library


def duplicate(claim: Claim, file: Path, first: Path) -> Claim:
    """The error that stands in for a claim whose id is taken."""
    problem = f"the id {claim.id!r} is already used in {first}: give this claim another"
    return Claim(claim.id, shows=ID_LINES.get(claim, Formula(claim.id, str(file))).error(0, problem))


def _files(paths: list[Path], library: Library) -> Iterator[tuple[Path, Path]]:
    for path in paths:
        if path.is_dir():
            yield from ((path, file) for file in _walk(path, library))
        elif not path.is_file():
            raise UnusableInput(f"{path}: no such file or folder")
        elif path.suffix.lower() not in (".py", ".toml"):
            raise UnusableInput(f"{path}: a claim file ends in .toml or .py, and a paper in .tex")
        else:
            yield path.parent, path


def _walk(folder: Path, library: Library) -> Iterator[Path]:
    for path in sorted(
        folder.iterdir(), key=lambda path: [int(p) if p.isdecimal() else p for p in re.split(r"(\d+)", path.name)]
    ):
        if path.is_dir():
            if _SKIPPED.fullmatch(path.name) or (path / "pyvenv.cfg").exists():
                continue
            if not path.is_symlink():
                yield from _walk(path, library)
            elif any(map(is_claim_file, path.glob("*"))):
                library.skipped.append(f"{path}: skipped, because it is a link to a folder; name it to check it")
        elif is_claim_file(path):
            yield path
        elif why := doubt_about(path):
            library.skipped.append(f"{path}: skipped, because {why}")


def _read(file: Path, root: Path, library: Library) -> list[Claim | Figure | Remark | ClaimError]:
    if file.suffix.lower() == ".toml":
        return list(read_toml(file))
    try:
        with watching() as made:
            module = _import(file.resolve(), root.resolve())
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename) == file.resolve()]
        line = f":{frames[-1].lineno}" if frames else ""
        raise ClaimError(f"{file}{line}: {type(error).__name__}: {error}{_advice(error, file)}") from None
    for claim, maker in made:
        _made_by.setdefault(maker, []).append(claim)
    items, own = held_by(vars(module)), _made_by.get(module.__name__, [])
    kept = set(map(id, items))
    for name in dict.fromkeys(claim.id for claim in own if id(claim) not in kept):
        library.skipped.append(f"{file}: skipped a claim {name!r}, because no name at the top level holds it")
    if not (items or own) and makes_claims(file) and not is_a_helper(file):
        library.skipped.append(f"{file}: skipped, because it makes no claim at its top level")
    return [*items]


def _advice(error: BaseException, file: Path) -> str:
    if isinstance(error, ModuleNotFoundError) and (file.parent / f"{error.name}.py").is_file():
        return f" (import a file beside it with a dot: from .{error.name} import …)"
    return " (write a chain as a list: [0 < x, x <= L])" * ("truth value of Relational" in str(error))


def held_by(names: dict[str, Any]) -> list[Claim | Figure | Remark]:
    """What the names of a module hold, alone or in lists, tuples and dictionaries."""
    found: dict[int, Any] = {}
    waiting = [value for name, value in reversed(names.items()) if name != "__builtins__"]
    while waiting:
        value = waiting.pop()
        if id(value) not in found and isinstance(value, Claim | Figure | Remark | list | tuple | dict):
            found[id(value)] = value
            if isinstance(value, list | tuple | dict):
                waiting += reversed(list(value.values() if isinstance(value, dict) else value))
    return [item for item in found.values() if isinstance(item, Claim | Figure | Remark)]


def _import(file: Path, root: Path) -> ModuleType:
    """As part of a package with a name of its own, so that relative imports work and nothing is shadowed."""
    while (root / "__init__.py").exists() and (root.parent / "__init__.py").exists() and root.parent != _PACKAGE:
        root = root.parent
    root = next((folder for folder in root.parents if folder.name == "theorems"), root)
    package = "_claims_" + hashlib.sha256(bytes(root)).hexdigest()[:12]
    if package not in sys.modules:
        spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(root)]
        sys.modules[package] = importlib.util.module_from_spec(spec)
    name = ".".join([package, *(part.replace(".", "_dot_") for part in file.relative_to(root).with_suffix("").parts)])
    if name not in sys.modules:
        loader = importlib.machinery.SourceFileLoader(name, str(file))
        module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(name, loader, origin=str(file)))
        module.__file__, sys.modules[name] = str(file), module
        importlib.invalidate_caches()
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


@cache
def catalogue() -> dict[str, Claim]:
    """The bundled claims, by id."""
    library = load()
    if library.problems:
        raise ClaimError("\n".join(library.problems))
    return {claim.id: claim for claim in library.claims}


def get_claim(id: str) -> Claim:
    """A claim of the bundled catalogue. Its `expression` is the conclusion in sympy."""
    if id not in catalogue():
        raise KeyError(f"the catalogue has no claim {id!r}; `boundcheck list` shows the ids")
    return catalogue()[id]
