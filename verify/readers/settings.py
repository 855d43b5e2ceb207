"""The values that `--at` gives to the parameters of claims."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

from ..logic.statement import Statement
from ..notation.latex import latex_name
from ..notation.text import plain_name
from .claim import Claim
from .files import UnusableInput

_MOST_ROWS = 1000  # for one claim
_LARGEST = Fraction(10**12)
_DECIMAL = r"(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?"
_NUMBER = re.compile(rf"([-+]?{_DECIMAL})(?:/({_DECIMAL}))?")
_RANGE = re.compile(r"([-+]?\d{1,9})\.\.([-+]?\d{1,9})")

Settings = dict[str, list[Fraction]]  # by the name that statements have for a parameter


def parameters_of(statement: Statement) -> list[str]:
    """Its numbers, with the counts last. A dimension is one only where a formula speaks of it."""
    formulas = [statement.shows, *statement.given]
    formulas += [part for name in (*statement.definitions, *statement.sequences) for part in statement.parts_of(name)]
    spoken = {
        argument.name
        for formula in formulas
        for term in formula.walk()
        for argument in term.args
        if argument.op == "sym" and term.operator.scalar
    }
    names = [n for n, v in statement.variables.items() if v.is_number or (v.kind == "dimension" and n in spoken)]
    return sorted(names, key=lambda name: (name in statement.counters, name))


def parameters_of_claim(claim: Claim) -> list[str]:
    return list(dict.fromkeys(name for task in claim.tasks.values() for name in parameters_of(task.statement)))


def read_settings(texts: Iterable[str], claims: list[Claim]) -> Settings:
    known = sorted({name for claim in claims for name in parameters_of_claim(claim)})
    names = {_key(spelling): name for name in known for spelling in (plain_name(name), latex_name(name))}
    settings: Settings = {}
    for text in texts:
        typed, sign, value = text.partition("=")
        if not sign or not typed.strip():
            raise UnusableInput(f"--at takes NAME=VALUE, as in n=10, and not {text!r}. Paths go before --at")
        values = _values(text, value.strip())
        name = typed if typed in known else names.get(_key(typed))
        if name is None and not any(claim.problem for claim in claims):  # or it may belong to one that was not read
            there_are = f"there are {', '.join(known)}" if known else "there are none"
            raise UnusableInput(f"--at {text}: no claim has the parameter {typed}; {there_are}")
        if name in settings:
            raise UnusableInput(f"--at {text}: {typed} has a value already")
        if name is not None:
            settings[name] = values
    if (rows := math.prod(map(len, settings.values()))) > _MOST_ROWS:
        raise UnusableInput(f"--at asks for {rows:,} rows, and a table may have {_MOST_ROWS:,}")
    return settings


def _key(spelling: str) -> str:
    """The same for \\mu, mu and μ, and for L_{0} and L_0."""
    return re.sub(r"[\\{}$\s]|var(?=epsilon|phi|rho|theta)", "", unicodedata.normalize("NFKC", spelling))


def _values(text: str, value: str) -> list[Fraction]:
    if ends := _RANGE.fullmatch(value):
        first, last = map(int, ends.groups())
        if last < first:
            raise UnusableInput(f"--at {text}: the range is empty")
        if last - first >= _MOST_ROWS:
            raise UnusableInput(f"--at {text}: a table may have {_MOST_ROWS:,} rows")
        return [Fraction(number) for number in range(first, last + 1)]
    number = _NUMBER.fullmatch(value)
    if not number or not Fraction(number[2] or 1):
        raise UnusableInput(f"--at {text}: a value is a number such as 2, 1/3 or 0.25, or a range such as 1..40")
    found = Fraction(number[1]) / Fraction(number[2] or 1)
    if found and not 1 / _LARGEST <= abs(found) <= _LARGEST:
        raise UnusableInput(f"--at {text}: a value that is not 0 must have a size between 1e-12 and 1e12")
    return [found]
