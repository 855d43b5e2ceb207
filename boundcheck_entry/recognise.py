"""Tell claim files from others without running or parsing them. The pytest plugin asks this of every file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

_MOST_READ = 4_000_000  # bytes

# A line may be indented with anything invisible, and a broken file must still be told for ours.
_START = r"^[^\w\n\[#]*+"
_HEADER = re.compile(_START + r"""(\[\[?\s*+["']?claims?["']?\s*+[\].]|claims?\s*+=\s*+[\[{])""", re.M | re.I)
_KEY = re.compile(r"""(?:^|[{,])[^\w\n#{,]*+(\w++)["']?[^\S\n]*+=""", re.M)
_RELATION = r"(?:[<>≤≥]|\\[lg]eq?(?:slant)?(?![a-z]))"
_SHOWS_A_RELATION = re.compile(_START + r"shows\s*+=[\s\[]*+['\"]{1,3}\s*+[^\n]{,4000}?" + _RELATION, re.M | re.I)
_TYPED_FORMULA = re.compile(r"""=[\s\[]*+['"][^'"\n=]{,400}?(?:[<>]=|[≤≥]|\\[lg]eq?\b)""")
_TELLING_KEYS = {"shows", "show", "given", "reals", "integers", "vectors", "corrects"}
_COMMON_KEYS = {"id", "source", "note", "expect", "origin", "where", "function", "examples"}

_NOT_CODE = re.compile(r"""#[^\n]*|(\"{3}|'{3})(?s:\\.|.)*?(?:\1|\Z)|(["'])(?:\\.|(?!\2)[^\\\n])*+\2?""")
_FROM = re.compile(r"(?:^|[;:])[ \t]*+from[ \t]++([.\w]+)[ \t]++import[ \t]*+(\([^()]*+\)|(?:\\\s|[^\n;])*+)", re.M)
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*+import[ \t]++([^\n;]*+)", re.M)
_CLAIM_CALL = re.compile(r"\b(Claim|latex_claim)\s*\(")
_MAKERS = {"Claim", "latex_claim", "Figure", "Remark"}


def is_claim_file(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".toml":
        return holds_claims(path)
    if suffix != ".py" or path.name in ("conftest.py", "setup.py"):
        return False
    if "theorems" in (path.parent.name, path.parent.parent.name):
        return _reaches_verify(path)
    return makes_claims(path)


def _text(path: Path) -> str:
    """Roughly, since only ASCII matters. The reader will name a wrong encoding, if it gets the file."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            content = file.read(_MOST_READ)
    except OSError:
        return ""
    return content.replace(b"\0", b"").decode("utf-8-sig", "ignore").replace("\r", "\n")


def has_claim_header(path: Path) -> bool:
    return _HEADER.search(_text(path)) is not None


def holds_claims(path: Path) -> bool:
    """Other programs have `[[claim]]` tables too, with an `id` or a `note`. So ours takes a sign of a formula."""
    text = _text(path)
    if _SHOWS_A_RELATION.search(text):
        return True
    if (header := _HEADER.search(text)) is None:
        return False
    keys = {key.lower() for key in _KEY.findall(text, header.end() - 1)}
    return bool(keys & _TELLING_KEYS or (keys & _COMMON_KEYS and _TYPED_FORMULA.search(text, header.end())))


def makes_claims(path: Path) -> bool:
    """Python that calls `Claim`, `latex_claim`, `Figure` or `Remark`, and has that name from `verify`."""
    text = _text(path)
    if "verify" not in text and not _CLAIM_CALL.search(text):
        return False
    code = _NOT_CODE.sub("''", text)
    names = set()
    for module, name, alias in _imports(code):
        if module.partition(".")[0] == "verify":
            names |= _MAKERS if name == "*" else {alias} if name in _MAKERS else {f"{alias}.{m}" for m in _MAKERS}
    if names & set(re.findall(r"(?<![\w.])([\w.]++)\s*+\(", code)):
        return True
    defines_its_own = re.search(r"^\s*(class|def) +(Claim|latex_claim)\b", code, re.M)
    return bool(_CLAIM_CALL.search(code)) and not defines_its_own and any(map(_offers_claims, _imported_files(path)))


def _imports(code: str) -> Iterator[tuple[str, str, str]]:
    """The module, the name taken from it if any, and the name that is bound."""
    for module, listed in _FROM.findall(code):
        for words in filter(None, (re.findall(r"[\w*]+", entry) for entry in listed.split(","))):
            yield module, words[0], words[-1]
    for listed in _IMPORT.findall(code):
        for words in filter(None, map(str.split, listed.split(","))):
            yield words[0], "", words[-1]


def _imports_of(path: Path) -> list[tuple[str, str, str]]:
    return list(_imports(_NOT_CODE.sub("''", _text(path))))


def _imported_files(path: Path) -> Iterator[Path]:
    """It, and the project's files that it imports, directly or not. An absolute import is looked for nearby."""
    waiting, seen = [path.absolute()], set[Path]()
    while waiting:
        if (file := waiting.pop()).resolve() in seen:
            continue
        seen.add(file.resolve())
        yield file
        for module, name, _ in _imports_of(file):
            level, parts = len(module) - len(module.lstrip(".")), list(filter(None, module.split(".")))
            for folder in file.parents[level - 1 : level] if level else file.parents[: 3 * (parts[0] != "verify")]:
                place = folder.joinpath(*parts)
                options = [place / "__init__.py", place / f"{name}.py", *[Path(f"{place}.py")] * bool(parts)]
                waiting += filter(Path.is_file, options)


def _reaches_verify(path: Path) -> bool:
    """By an absolute import of another file alone, it is a script that uses claims, unless it makes one too."""
    imports = _imports_of(path)
    if not any(module.startswith(".") or module.partition(".")[0] == "verify" for module, _, _ in imports):
        return makes_claims(path)
    found = (module for file in _imported_files(path) for module, _, _ in _imports_of(file))
    return any(module.partition(".")[0] == "verify" for module in found)


def _offers_claims(path: Path) -> bool:
    return any(module == "verify" and name in ("Claim", "latex_claim", "*") for module, name, _ in _imports_of(path))
