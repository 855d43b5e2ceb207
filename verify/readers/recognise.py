"""Tell claim files from others without running or parsing them. The pytest plugin asks this of every file."""

from __future__ import annotations

import re
from pathlib import Path

_TABLE = re.compile(rb"^(\xef\xbb\xbf)?[ \t]*\[\[\s*[\"']?claims?[\"']?\s*\]\]", re.MULTILINE | re.IGNORECASE)
_IMPORT = re.compile(rb"^(\xef\xbb\xbf)?(from|import) +(verify\b|\.)", re.MULTILINE)
_USE = re.compile(rb"\b(Claim|latex_claim|Figure|Remark)\(")


def is_claim_file(path: Path) -> bool:
    """TOML with a `[[claim]]` table; Python under `theorems/`, or that imports `verify` and makes a claim."""
    suffix = path.suffix.lower()
    if suffix not in (".toml", ".py") or path.name in ("conftest.py", "setup.py") or not path.is_file():
        return False
    with path.open("rb") as file:
        content = file.read(4_000_000)
    if suffix == ".toml":
        return bool(_TABLE.search(content.replace(b"\0", b"").removeprefix(b"\xff\xfe")))
    imports = {match[3] for match in _IMPORT.finditer(content)}
    if "theorems" in (path.parent.name, path.parent.parent.name):
        return bool(imports)
    return b"verify" in imports and bool(_USE.search(content))
