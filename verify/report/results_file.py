"""The results as JSON, of a whole run or of one that was stopped; and as a bare list of verdicts."""

from __future__ import annotations

import itertools
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from ..readers.files import UnusableInput
from ..run.records import SCHEMA, Run
from ..run.results import add_sympy
from .files import check_replaceable, write_together
from .wording import on_one_line

_SETTINGS = rb'(?:"seed":-?\d+,"effort":"\w+"|"command":"worst")'
_HEAD = re.compile(rb'(?:\xef\xbb\xbf)?\{"schema":%d,%s,"(claims|partial|unread)":' % (SCHEMA, _SETTINGS))


def results_json(run: Run, unfinished: list[str] | None = None) -> bytes:
    """One line for each key of a claim: short enough to store, and readable in a diff."""
    head: dict[str, object] = {"schema": SCHEMA, "seed": run.budget.seed, "effort": run.budget.effort}
    if unfinished is not None:
        head |= {"partial": True, "unfinished": unfinished}
    if run.unread:
        head["unread"] = list(run.unread)
    for record in run.records:
        add_sympy(record)

    def members(record: Mapping[str, object], indent: str) -> list[str]:
        return [
            f"{indent}{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in record.items()
        ]

    claims = ",\n".join("  {\n" + ",\n".join(members(record, "   ")) + "\n  }" for record in run.records)
    lists = [f' "claims": [\n{claims}\n ]']
    if run.unchecked is not None:
        unchecked = ",\n".join(f"  {json.dumps(record)}" for record in run.unchecked)
        lists.append(f' "unchecked": [\n{unchecked}\n ]')
    text = "{\n" + ",\n".join([*members(head, " "), *lists]) + "\n}\n"
    return text.replace("##[", "##\\u005b").encode()  # printed in a log, it would start a workflow command


def verdict_list(run: Run) -> bytes:
    """One line for each claim. It changes only when a verdict does, so it suits version control."""
    lines = [f"{record['verdict']:<10}{on_one_line(record['id'])}" for record in run.records]
    lines += [f"unchecked {on_one_line(record['id'])}" for record in run.unchecked or ()]
    return "\n".join(lines).encode()


def _head_of(path: Path) -> re.Match[bytes] | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return _HEAD.match(b"".join(file.read(4096).split()))


def holds_results(path: Path) -> bool:
    return _head_of(path) is not None


def _holds_partial_results(path: Path) -> bool:
    head = _head_of(path)
    return head is not None and head[1] == b"partial"


def _is_stream(path: Path) -> bool:
    """Such as a pipe, or /dev/stdout even where that leads to a file."""
    is_descriptor = re.fullmatch(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+", os.path.abspath(path))
    return bool(is_descriptor) or (path.exists() and not (path.is_file() or path.is_dir()))


def check_results_target(path: Path) -> None:
    """Before the work, so that a slip in a path does not waste it."""
    if path.suffix.lower() in (".toml", ".py", ".tex"):
        raise UnusableInput(f"{path}: results are JSON, and this looks like a source file")
    if not _is_stream(path):
        check_replaceable(path, holds_results)


def write_results(path: Path, run: Run) -> None:
    write_json(path, results_json(run))


def write_json(path: Path, content: bytes) -> None:
    check_results_target(path)
    _write(path, content)


def write_partial_results(path: Path, run: Run, unfinished: list[str]) -> Path:
    return write_partial_json(path, results_json(run, unfinished))


def write_partial_json(path: Path, content: bytes) -> Path:
    """At `path`, or else beside it: only other partial results are ever replaced."""
    marks = (f".partial{f'-{n}' * (n > 1)}" for n in itertools.count(1))
    beside = (path.with_name(path.stem + mark + path.suffix) for mark in marks)
    free = next(filter(_is_free, itertools.chain([path], beside)))
    _write(free, content)
    return free


def _is_free(path: Path) -> bool:
    if _is_stream(path) or not path.exists():
        return True
    return path.is_file() and (path.stat().st_size == 0 or _holds_partial_results(path))


def _write(path: Path, content: bytes) -> None:
    if not _is_stream(path):
        write_together({path: content})
        return
    try:
        with path.open("ab") as stream:
            stream.write(content)
    except OSError as error:
        raise UnusableInput(f"{path}: cannot write it: {error.strerror}") from None
