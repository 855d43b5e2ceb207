"""What a Python file imports and calls, from its text. A parser would refuse a broken file, which must be reported."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

MAKERS = {"Claim", "latex_claim", "Figure", "Remark"}
# A project's own `verify` is unlikely to have these.
_OUR_NAMES = {*MAKERS, "*", "get_claim", "catalogue", "trusted_lemmas", "reals", "integers", "Vector", "Source", "Part"}
_MOST_READ = 4_000_000  # bytes

_NOT_CODE = re.compile(r"""#[^\n]*|(\"{3}|'{3})(?s:\\.|.)*?(?:\1|\Z)|(["'])(?:\\.|(?!\2)[^\\\n])*+\2?""")
_FROM = re.compile(r"(?:^|[;:])[ \t]*+from[ \t]++([.\w]+)[ \t]++import[ \t]*+(\([^()]*+\)|(?:\\\s|[^\n;])*+)", re.M)
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*+import[ \t]++([^\n;]*+)", re.M)
_VERIFY = re.compile(r"(?:from|import|,)[ \t]++verify\b")
_CALLED = re.compile(r"(?<![\w.])([\w.]++)\s*+\(")
_WRAPPED = re.compile(r"(?:(?:\bpartial|\bclass\s++\w++)\s*+\(\s*+|^\w++ = (?=[\w.]++$))([\w.]++)", re.M)
CLAIM_CALL = re.compile(r"\b(Claim|latex_claim)\s*\(")


def text_of(path: Path) -> str:
    """Roughly, since only ASCII matters. The reader will name a wrong encoding, if it gets the file."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            content = file.read(_MOST_READ)
    except OSError:
        return ""
    return content.replace(b"\0", b"").decode("utf-8-sig", "ignore").replace("\r\n", "\n").replace("\r", "\n")


def _code_of(path: Path) -> str:
    return _NOT_CODE.sub("''", text_of(path))


def _until_changed(read: Callable[[Path], T]) -> Callable[[Path], T]:
    """Many files import the same ones."""
    remembered = lru_cache(maxsize=20_000)(lambda path, _: read(path))

    def cached(path: Path) -> T:
        try:
            status = path.stat()
        except OSError:
            return read(path)
        return remembered(path.absolute(), (status.st_mtime_ns, status.st_size))

    return cached


@_until_changed
def imports_of(path: Path) -> list[tuple[str, str, str]]:
    """The module, the name taken from it if any, and the name that is bound."""
    code, found = _code_of(path), []
    for module, listed in _FROM.findall(code):
        entries = (re.findall(r"[\w*]+", entry) for entry in listed.split(","))
        found += [(module, words[0], words[-1]) for words in entries if words]
    for listed in _IMPORT.findall(code):
        found += [(words[0], "", words[-1]) for words in map(str.split, listed.split(",")) if words]
    return found


def _spellings(path: Path, wanted: set[str]) -> set[str]:
    """How the file would write these names of `verify`."""
    found = set()
    for module, name, bound in imports_of(path):
        if module == "verify" or (module.startswith("verify.") and module == bound):
            bound = bound.partition(".")[0]
            found |= wanted if name == "*" else {bound} if name in wanted else {f"{bound}.{each}" for each in wanted}
    return found


def makes_claims(path: Path) -> bool:
    """Whether it calls `Claim`, `latex_claim`, `Figure` or `Remark`, and has that name from `verify`."""
    text = text_of(path)
    if not may_import_verify(text) and not ("laim" in text and CLAIM_CALL.search(text)):
        return False
    code = _code_of(path)
    if _spellings(path, MAKERS) & {*_CALLED.findall(code), *_WRAPPED.findall(code)}:
        return True
    if re.search(r"(?<![\w.])verify\.(Claim|latex_claim)\(", code):  # the package came by way of another file
        return True
    defines_its_own = re.search(r"^[ \t]*+(class|def) +(Claim|latex_claim)\b", code, re.M)
    return bool(CLAIM_CALL.search(code)) and not defines_its_own and any(map(offers_claims, imported_files(path)))


@_until_changed
def offers_claims(path: Path) -> bool:
    """Whether it takes from `verify` a name that makes or fetches claims."""
    if not may_import_verify(text_of(path)):
        return False
    return bool(_spellings(path, _OUR_NAMES) & {*re.findall(r"[\w.*]+", _code_of(path))})


def may_import_verify(text: str) -> bool:
    return "verify" in text and _VERIFY.search(text) is not None


@_until_changed
def imported_by(path: Path) -> list[Path]:
    """The project's files that it imports. An absolute import is looked for nearby."""
    options: dict[Path, None] = {}
    for module, name, _ in imports_of(path):
        level, parts = len(module) - len(module.lstrip(".")), list(filter(None, module.split(".")))
        for folder in path.parents[level - 1 : level] if level else path.parents[: 3 * (parts[0] != "verify")]:
            place = folder.joinpath(*parts)
            options |= dict.fromkeys(
                [place / "__init__.py", place / f"{name}.py", *[Path(f"{place}.py")] * bool(parts)]
            )
    return [option.resolve() for option in options if os.path.isfile(option)]


def imported_files(path: Path) -> Iterator[Path]:
    """It, and the project's files that it imports, directly or not."""
    waiting, seen = [path.resolve()], set[Path]()
    while waiting:
        if (file := waiting.pop()) not in seen:
            seen.add(file)
            yield file
            waiting += imported_by(file)
