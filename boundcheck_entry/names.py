"""Tell our `verify` from a project's own, without running either."""

from __future__ import annotations

import sys
from importlib.machinery import PathFinder
from pathlib import Path

HOME = Path(__file__).resolve().parents[1]  # the folder that holds our `verify`


def other_verify(folders: list[str] | None = None) -> Path | None:
    """The project's own file, if `import verify` would give that. `folders` stand in for the path."""
    if folders is None and "verify" in sys.modules:
        origin = getattr(sys.modules["verify"], "__file__", None)
    else:
        spec = PathFinder.find_spec("verify", folders)
        origin = spec.origin if spec else None
    if origin is None or _is_a_boundcheck(Path(origin)):
        return None
    return Path(origin)


def _is_a_boundcheck(origin: Path) -> bool:
    """A clone that stands before the installed copy is no clash."""
    return origin.name == "__init__.py" and (origin.parent / "pytest_claims.py").is_file()


def clash(other: Path) -> str:
    return (
        f"boundcheck cannot check claims here: its package is imported as `verify`, and {other} has taken that name. "
        "Rename that, or use the `boundcheck` command."
    )
