"""Tell claim files from others without running or parsing them. The pytest plugin asks this of every file."""

from __future__ import annotations

import difflib
import os
import re
from functools import lru_cache
from pathlib import Path

from .python_text import (
    CLAIM_CALL,
    MAKERS,
    imported_by,
    imported_files,
    imports_of,
    makes_claims,
    may_import_verify,
    offers_claims,
    text_of,
)

# A line may be indented with anything invisible, and a broken file must still be told for ours.
_START = r"^[^\w\n\[#]*+"
_TABLE = re.compile(
    _START + r"""(?:\[\[?\s*+["']?claims?["']?\s*+[\].]|claims?\s*+=\s*+\[?\s*+(?=\{))"""
    r"""(?P<body>[^\n]*+(?:\n(?![^\S\n]*+\[\[?[\w. -]++\])[^\n]*+)*+)""",
    re.MULTILINE | re.IGNORECASE,
)
_ENTRY = re.compile(r"""(?:^|[{,])[^\w\n#{,]*+(\w++)["']?[^\S\n]*+=(?=[\s\[]*+(?:['"]{3}\s*+)?([^\n]{,4000}))""", re.M)
_FOR_SHOWS = {"statement", "formula", "conclusion", "inequality", "bound", "claim", "lemma", "theorem"}
_IN_LATEX = re.compile(r"[≤≥]|\\[lg]eq?(?:slant)?(?![a-z])")
_NAMES_A_PAPER = re.compile(
    _START + r"""paper[^\S\n]*+=[^\S\n]*+['"][^\n]{,4000}?(?:\.(?:tex|ltx|tar|t?gz|zip)|\.\d{4,5}(?:v\d+)?)['"]""",
    re.MULTILINE | re.IGNORECASE,
)
_HAS_A_LABEL = re.compile(_START + r"label[^\S\n]*+=", re.MULTILINE | re.IGNORECASE)
_SHOWS_A_RELATION = re.compile(
    _START
    + r"""shows\s*+=[\s\[]*+['"]++\s*+(?!\w++://)[^\n]{,4000}?"""
    + rf"(?:{_IN_LATEX.pattern}|[\w)}}|](?: ?[<>]=? ?| = )[-\w\\(|])",
    re.MULTILINE | re.IGNORECASE,
)


def is_claim_file(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".toml":
        return _holds_claims(path)
    if suffix != ".py" or path.name in ("conftest.py", "setup.py"):
        return False
    if "theorems" in (path.parent.name, path.parent.parent.name) and _builds_on_claims(path):
        return True
    return makes_claims(path)


def _holds_claims(path: Path) -> bool:
    """Other programs have `[[claim]]` tables too, with an `id` or a `note`. So ours takes `shows`, or a formula."""
    text = text_of(path)
    if _NAMES_A_PAPER.search(text) and any(_HAS_A_LABEL.search(table["body"]) for table in _TABLE.finditer(text)):
        return True
    return bool(_SHOWS_A_RELATION.search(text)) or any(_is_our_table(table["body"]) for table in _TABLE.finditer(text))


def _is_our_table(body: str) -> bool:
    """Even with a slip in the key `shows`, which should get a message and not pass in silence."""
    first_lines = {entry[1].lower(): entry[2] for entry in _ENTRY.finditer(body)}
    relations = [key for key, value in first_lines.items() if re.search("[<>=]", value)]
    in_latex = any(_IN_LATEX.search(value) for key, value in first_lines.items() if key != "note")
    misspelt = any(difflib.get_close_matches(key, ("shows", "given"), cutoff=0.75) for key in relations)
    renamed = "id" in first_lines and not _FOR_SHOWS.isdisjoint(relations)
    return "shows" in first_lines or in_latex or misspelt or renamed


def _builds_on_claims(path: Path) -> bool:
    """With absolute imports of other files alone, it is a script that uses claims."""
    is_linked = any(module.startswith(".") or module == "verify" for module, _, _ in imports_of(path))
    return is_linked and any(map(offers_claims, imported_files(path)))


def doubt_about(path: Path) -> str:
    """Why a file that is not taken for a claim file may yet be meant as one."""
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if suffixes[-1:] in ([".toml"], [".py"]) and not os.access(path, os.R_OK) and not path.name.startswith("."):
        return "it cannot be read"
    if suffixes[-1:] == [".toml"] and _TABLE.search(text_of(path)):
        return "its claim tables have no key `shows`"
    if suffixes[-2:] == [".toml", ".txt"] and _holds_claims(path):
        return "the name of a claim file ends in .toml"
    if suffixes[-1:] != [".py"] or path.name.startswith("__") or _is_a_test(path):
        return ""
    text = text_of(path)
    if may_import_verify(text) and CLAIM_CALL.search(text) and not is_claim_file(path):
        return "it is not seen to call our `Claim`; name it to check it"
    if _takes_from_a_claim_file(path):
        return "it makes no claim itself; if a helper makes its claims, put both in a folder `theorems`"
    return ""


def _takes_from_a_claim_file(path: Path) -> bool:
    if "from ." not in text_of(path) or not _has_claims_near(path.absolute().parent):
        return False
    return any(map(offers_claims, imported_by(path))) and not is_claim_file(path)


@lru_cache(maxsize=64)
def _has_claims_near(folder: Path) -> bool:
    """Most folders have none, and their files' imports need not be read."""
    return any(map(offers_claims, [*folder.glob("*.py"), *folder.parent.glob("*.py")]))


def is_a_helper(path: Path) -> bool:
    """Whether the claims that it makes in functions are for its own checks, for tests, or for a file near it."""
    if _is_a_test(path) or "check(" in text_of(path):
        return True
    nearby = [*path.parent.glob("*.py"), *path.parent.glob("*/*.py"), *path.absolute().parent.parent.glob("*.py")]
    users = (file for file in nearby if path.stem in text_of(file) and not file.samefile(path))
    return any(path.samefile(imported) for file in users for imported in imported_files(file))


def _is_a_test(path: Path) -> bool:
    return path.stem.startswith(("test_", "conftest")) or path.stem.endswith("_test")


def names_a_maker(path: Path) -> bool:
    return not MAKERS.isdisjoint(re.findall(r"\w+", text_of(path)))
