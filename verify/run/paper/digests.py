"""Tell whether a job is one that was done before, by this very checker."""

from __future__ import annotations

import dataclasses
import hashlib
import importlib.metadata
import sys
from collections.abc import Mapping, Set
from functools import cache
from pathlib import Path

from ...logic.terms import Term
from ..serving import Job

_PACKAGE = Path(__file__).resolve().parents[2]
_LIBRARIES = ("clarabel", "hypothesis", "lark", "mpmath", "numpy", "python-flint", "scipy", "sympy", "z3-solver")


def job_digest(job: Job) -> str:
    return _digest(checker_digest(), job.function, _spelt(job.args, {}))


@cache
def checker_digest() -> str:
    """Of the code itself, since a checkout changes while its version does not."""
    sources = [hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(_PACKAGE.rglob("*.py"))]
    return _digest(sys.version, *map(_version, _LIBRARIES), *sources)


def _version(library: str) -> str:
    try:
        return importlib.metadata.version(library)
    except importlib.metadata.PackageNotFoundError:  # as under another name, from conda
        return ""


def _digest(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _spelt(value: object, terms: dict[Term, str]) -> str:
    """As `repr`, but with the types of terms, which that leaves out, and with sets in one order."""
    if isinstance(value, Term):
        if value not in terms:
            terms[value] = _digest(_spelt(value.__reduce__()[1], terms))
        return terms[value]
    if dataclasses.is_dataclass(value):
        parts = [_spelt(getattr(value, field.name), terms) for field in dataclasses.fields(value) if field.repr]
    elif isinstance(value, Mapping):
        parts = [_spelt(item, terms) for item in value.items()]
    elif isinstance(value, Set):
        parts = sorted(_spelt(item, terms) for item in value)
    elif isinstance(value, list | tuple):
        parts = [_spelt(item, terms) for item in value]
    else:
        return repr(value)
    return f"{type(value).__name__}({', '.join(parts)})"
