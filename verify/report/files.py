"""Write files whole or not at all."""

from __future__ import annotations

import errno
import json
import os
from collections.abc import Mapping
from pathlib import Path

from ..run.budget import Budget
from ..run.records import SCHEMA, Result
from ..run.results import add_sympy


def check_writable(path: Path, make_folder: bool = False) -> None:
    """Before the work, so that a slip in a path does not waste it or overwrite a claim file."""
    folder = next(parent for parent in path.absolute().parents if parent.exists()) if make_folder else path.parent
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise OSError(errno.EACCES, "cannot write a file there", str(path))
    if path.suffix.lower() in (".toml", ".py", ".tex"):
        raise OSError(errno.EEXIST, "results are JSON, and this looks like a source file", str(path))


def write_together(contents: dict[Path, bytes]) -> None:
    """No file is replaced until all are written."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.tmp") for path in contents}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].write_bytes(content)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def results_json(records: list[Result], budget: Budget) -> bytes:
    """One line for each key of a claim: short enough to store, and readable in a diff."""
    head = {"schema": SCHEMA, "seed": budget.seed, "effort": budget.effort}
    for record in records:
        add_sympy(record)

    def members(record: Mapping[str, object], indent: str) -> list[str]:
        return [
            f"{indent}{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in record.items()
        ]

    claims = ",\n".join("  {\n" + ",\n".join(members(record, "   ")) + "\n  }" for record in records)
    return ("{\n" + ",\n".join([*members(head, " "), f' "claims": [\n{claims}\n ]']) + "\n}\n").encode()


def write_results(path: Path, records: list[Result], budget: Budget) -> None:
    content = results_json(records, budget)
    if path.exists() and not path.is_file():  # such as /dev/stdout
        path.write_bytes(content)
    else:
        write_together({path.resolve(): content})
