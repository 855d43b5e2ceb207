"""From a conclusion and its clauses to a claim, with as many of them as the formula reader takes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ....logic.statement import Statement
from ....logic.types import ClaimError
from ...claim import Claim
from ...sentences import read_entry
from ...source import LONGEST_FORMULA, Formula
from ...table import read_table
from .conclusions import Clause
from .displays import states_a_relation
from .subjects import defined_by, index_of_a_step
from .symbols import FORMULA, NAME, bold_letters, plain_notation, symbols_in, symbols_of, with_bold_apart

_MOST_ATTEMPTS = 14


@dataclass
class Reading:
    shows: str
    claim: Claim
    table: dict[str, Any]
    kept: list[Clause]
    unread: list[Clause] = field(default_factory=list)

    @property
    def statement(self) -> Statement:
        return self.claim.tasks[""].statement

    @property
    def texts(self) -> list[str]:
        return [self.shows, *(clause.text for clause in self.kept)]

    @property
    def problem(self) -> str:
        return re.sub(r"^\w*: ", "", self.claim.problem.partition("\n")[0])


def entry_of(text: str, among: Sequence[str]) -> str:
    """As a claim file would have it."""
    text = FORMULA.sub(lambda formula: f"${plain_notation(formula[1]).replace('&', ' ')}$", text)
    text = with_bold_apart(text, among)
    while (joined := _with_a_list_joined(text)) != text:
        text = joined
    return " ".join(text.split())


def _with_a_list_joined(text: str) -> str:
    """`$x$, $y > 0$` is one formula."""
    formulas = list(FORMULA.finditer(text))
    for first, second in pairwise(formulas):
        is_a_list = text[first.end() : second.start()] == ", " and not states_a_relation(first[1])
        if is_a_list and NAME.fullmatch(first[1].rpartition(",")[2][-80:]):
            return f"{text[: first.end() - 1]}, {text[second.start() + 1 :]}"
    return text


def read(shows: str, clauses: Sequence[Clause]) -> Reading:
    """A clause that the reader stumbles on is left out. The claim has a problem if its conclusion is at fault."""
    among = [shows, *(clause.text for clause in clauses if not clause.is_obscure)]
    entries = {text: entry_of(text, among) for text in among}
    kept = [c for c in clauses if not c.is_obscure and (_only_names(c) or _is_a_sentence(entries[c.text]))]
    reading = _attempt(shows, kept, entries)
    for _ in range(_MOST_ATTEMPTS):
        culprit = re.match(r"(\d+): ", reading.claim.problem)
        if culprit is None:
            break
        kept = [clause for n, clause in enumerate(kept) if n != int(culprit[1])]
        reading = _attempt(shows, kept, entries)
    for left_out in kept[-_MOST_ATTEMPTS:] if _may_be_a_clash(reading) else ():
        if not (other := _attempt(shows, [c for c in kept if c is not left_out], entries)).claim.problem:
            reading = other
            break
    reading.unread = [clause for clause in clauses if clause not in reading.kept]
    return reading


def _may_be_a_clash(reading: Reading) -> bool:
    return bool(reading.problem) and not re.match("unknown |unexpected|words cannot|this was not", reading.problem)


def _only_names(clause: Clause) -> bool:
    """As in "for all x, y"."""
    names = re.fullmatch(r"\$[^$]*\$(?:(?:,| and|, and) \$[^$]*\$)*", clause.text) and FORMULA.findall(clause.text)
    parts = [part for formula in names or () for part in plain_notation(formula).split(",")]
    return bool(clause.binds and parts) and all(len(part) < 80 and NAME.fullmatch(part) for part in parts)


def _is_a_sentence(entry: str) -> bool:
    if "$" not in entry or r"\ref" in entry or len(entry) > LONGEST_FORMULA:
        return False
    try:
        read_entry(Formula(entry), entry)
    except ClaimError:
        return False
    return True


def _attempt(shows: str, clauses: list[Clause], entries: dict[str, str]) -> Reading:
    table: dict[str, Any] = {"shows": entries[shows], "given": [], "where": []}
    defined: set[str] = set()
    for clause in (clause for clause in clauses if not _only_names(clause)):
        entry = entries[clause.text]
        name = _definition(entry)
        table["where" if name and name not in defined else "given"].append(entry)
        defined.add(name)
    table["given"] += _bold_vectors(shows, clauses, entries)
    numbers = {entries[clause.text]: str(n) for n, clause in enumerate(clauses)}
    claim = read_table(table | {"id": "statement"}, lambda text: Formula(text, numbers.get(text, "shows")))
    return Reading(shows, claim, table, list(clauses))


def _definition(entry: str) -> str:
    """The name that it defines, if it belongs under `where`."""
    match = re.fullmatch(r"\$([^$]*)\$(?P<range>,? for .*)?", entry)
    left = defined_by(match[1]) if match else ""
    if not match or not left or (re.search(r"\\dots|\\arg|argmin", match[1]) and not index_of_a_step(match[1])):
        return ""
    name = symbols_in(left)[0]
    is_circular = name in symbols_in(match[1][len(left) :].partition("=")[2]) and not name.endswith("_")
    return "" if is_circular or (match["range"] and not name.endswith("_")) else "".join(left.split())


def _bold_vectors(shows: str, clauses: list[Clause], entries: dict[str, str]) -> list[str]:
    """A small bold letter is a vector."""
    texts = [shows, *(clause.text for clause in clauses)]
    plain = symbols_of(entries[text] for text in texts)
    letters = sorted(letter for letter in bold_letters(texts) if letter.islower() and letter.lstrip("\\") in plain)
    return [f"${letter}$ is a vector" for letter in letters if not any(f"{letter} (" in entries[t] for t in texts)]
