"""A table of LaTeX formulas, with the keys of a claim file, becomes a claim."""

from __future__ import annotations

import contextlib
import difflib
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..logic.statement import Statement
from ..logic.task import OtherReading, Task
from ..logic.terms import upward
from ..logic.types import ClaimError
from .assembly import Assembly, Choices, Written
from .blame import Blame
from .claim import Claim
from .drafting import HasCoordinates
from .entries import Entry, Trait
from .sentences import read_entry
from .shaping import doubtful_bars
from .source import LONGEST_FORMULA, Conflict, Formula

_TEXTS = ("id", "source", "note", "narrower", "expect", "corrects", "origin")
_STATEMENTS, _DECLARATIONS = ("shows", "given", "where"), ("reals", "integers", "vectors")
_FLAGS, _CONSTANTS = ("convex", "quadratic"), ("strongly_convex", "smooth", "minimizer")
SHARING = ("label", "part", "uses", "unread")  # only a claim file has these, and `contexts` takes them off
_MOST_DOUBTFUL_BARS = 5
Locate = Callable[[str], Formula]


def latex_claim(id: str, shows: str, **keys: Any) -> Claim:
    """A claim from LaTeX, with the keys of a TOML claim."""
    return read_table({"id": id, "shows": shows, **keys})


def read_table(
    table: Mapping[str, Any],
    locate: Locate = Formula,
    fallback_id: str = "claim",
    earlier: Mapping[str, Claim] | None = None,
    blames: bool = True,
) -> Claim:
    """A claim that cannot be read is returned with its problem, so that the others are still checked.

    Its proof may cite the `earlier` claims. Unless it `blames`, a conflict is reported where it was met.
    """
    table = in_lower_case(table)
    about = {key: table[key] for key in _TEXTS if isinstance(table.get(key), str)}
    identifier = about.pop("id", "") or fallback_id
    try:
        check_keys(table, (*_TEXTS, *_STATEMENTS, *_DECLARATIONS, "function", "examples", "proof"), locate, SHARING)
        for key in _TEXTS:
            if (key in table or key == "id") and not isinstance(table.get(key), str):
                raise locate(key).error(0, f"{key} must be given, as text in quotes")
        examples = table.get("examples", [])
        if not isinstance(examples, list) or not all(isinstance(example, dict) for example in examples):
            raise locate("examples").error(0, "examples is a list of tables, such as [{ x = '1/2' }]")
        task = (_task_or_blame if blames else _task)(_written(table, locate, examples))
        shows: Task | ClaimError = _with_outline(task, table, locate, earlier or {}) if "proof" in table else task
    except ClaimError as error:
        shows, examples = error, []
    except RecursionError:
        shows, examples = locate("shows").error(0, "the formulas are nested too deeply"), []
    claim = Claim(identifier, shows=shows, examples=examples, **about)
    if claim.problem and not isinstance(shows, ClaimError):
        claim.problem = str(locate("expect" if "expect" in claim.problem else "shows").error(0, claim.problem))
    return claim


def _with_outline(task: Task, table: Mapping[str, Any], locate: Locate, earlier: Mapping[str, Claim]) -> Task:
    from .outline_tables import OutlineReader  # few claims have one

    def with_conclusion(text: str, integers: list[str]) -> Statement:
        shows, whole = ([f.text for f in formulas_of(key, table.get(key, []), locate)] for key in ("shows", "integers"))
        wider = {**table, "shows": [*shows, text]} | ({"integers": [*whole, *integers]} if integers else {})
        return _task(_written(wider, locate, [])).statement

    return replace(task, outline=OutlineReader(task.statement, with_conclusion, locate, earlier).read(table["proof"]))


def in_lower_case(table: Mapping[str, Any]) -> dict[str, Any]:
    """A key that is there in two spellings keeps them, and is refused as unknown."""
    counts = Counter(key.lower() for key in table)
    return {key.lower() if counts[key.lower()] == 1 else key: value for key, value in table.items()}


def check_keys(table: Mapping[str, Any], keys: Iterable[str], locate: Locate, near: Iterable[str] = ()) -> None:
    for key in table:
        if key not in keys:
            close = difflib.get_close_matches(key.lower(), [*keys, *(each for each in near if each != key)], 1)
            advice = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(keys)}"
            raise locate(key).error(0, f"unknown key {key!r}: {advice}")


def formulas_of(key: str, value: Any, locate: Locate) -> list[Formula]:
    texts = [value] if isinstance(value, str) else value
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise locate(key).error(0, f"{key} takes formulas in single quotes")
    if len(texts) > 100:
        raise locate(key).error(0, f"{key} may have 100 entries")
    for text in (text for text in texts if len(text) > LONGEST_FORMULA):
        raise locate(text).error(0, f"a formula may have {LONGEST_FORMULA} characters; name its parts under where")
    return [locate(text) for text in texts]


def _written(table: Mapping[str, Any], locate: Locate, examples: list[dict]) -> Written:
    formulas = {key: formulas_of(key, table.get(key, []), locate) for key in (*_STATEMENTS, *_DECLARATIONS)}
    if not formulas["shows"]:
        raise locate("id").error(0, "a claim needs shows, the relation that it claims")
    everything = " ".join(formula.text for group in formulas.values() for formula in group)
    entries = {key: [read_entry(formula, everything) for formula in formulas[key]] for key in _STATEMENTS}
    if not any(entry.relations for entry in entries["shows"]):
        raise formulas["shows"][0].error(0, "state this conclusion as an inequality")
    if "function" in table:
        entries["given"].insert(0, Entry(traits=_traits(table["function"], locate)))
    declarations = {key: formulas[key] for key in _DECLARATIONS if key in table}
    return Written(entries, declarations, frozenset(name for example in examples for name in example))


def _traits(function: Any, locate: Locate) -> list[Trait]:
    """The key function says what sentences would, of a function that is differentiable."""
    if not isinstance(function, dict):
        raise locate("function").error(0, "function is a table, such as { convex = true, smooth = 'L' }")
    function = in_lower_case(function)
    check_keys(function, (*_FLAGS, *_CONSTANTS, "name"), locate)
    for key in _FLAGS:
        if not isinstance(function.get(key, False), bool):
            raise locate(key).error(0, f"{key} is true or false")
    values = {
        key: formulas_of(key, str(value) if type(value) is int else value, locate)
        for key, value in function.items()
        if key not in _FLAGS
    }
    for key in (key for key, formulas in values.items() if len(formulas) > 1):
        raise locate(key).error(0, f"{key} takes one formula")
    (name,) = values.get("name") or [replace(locate("function"), text="f")]
    constants = [Trait(name, parameter=key, value=value) for key in _CONSTANTS for value in values.get(key, ())]
    return [Trait(name, ("differentiable", *(flag for flag in _FLAGS if function.get(flag)))), *constants]


def _task_or_blame(written: Written) -> Task:
    try:
        return _task(written)
    except Conflict as conflict:
        raise Blame(written, conflict, lambda other: _read(other, Choices())).error() from None


def _task(written: Written) -> Task:
    choices = Choices()
    try:
        statement, doubts = _read(written, choices)
    except ClaimError:
        readings = list({str(found[1].to_json()): found for found in _other_readings(written)}.values())
        if len(readings) != 1:
            raise
        ((choices, statement, doubts),) = readings
    if not doubts:
        return Task(statement)
    try:
        wider, _ = _read(written, replace(choices, wider=True))
    except ClaimError:
        return Task(statement)  # a reading that makes no sense is not plausible
    if _said_by(wider) == _said_by(statement):
        return Task(statement)
    return Task(statement, other_reading=OtherReading(wider, "\n".join(dict.fromkeys(doubts))))


def _said_by(statement: Statement) -> tuple[Any, ...]:
    return replace(statement, given=()).to_json(), set(map(upward, statement.hypotheses))


def _read(written: Written, choices: Choices) -> tuple[Statement, list[str]]:
    assembly = Assembly(written, choices)
    try:
        return assembly.statement(), assembly.doubts
    except HasCoordinates as found:
        return _read(written, replace(choices, coordinates=found.names))


def _other_readings(written: Written) -> Iterator[tuple[Choices, Statement, list[str]]]:
    """For a claim that makes no sense as it was first read. "T is L-Lipschitz" may be said of a map."""
    yield from _with_other_bars(written)
    if any(trait.parameter == "lipschitz" for entry in written.entries["given"] for trait in entry.traits):
        with contextlib.suppress(ClaimError):
            yield Choices(maps=True), *_read(written, Choices(maps=True))


def _with_other_bars(written: Written) -> Iterator[tuple[Choices, Statement, list[str]]]:
    """A double bar closes where it can. If that makes no sense, as in ‖g + c‖s‖ s‖, the other pairings are tried."""
    formulas = [r.formula for entry in written.every_entry for r in entry.relations]
    try:
        bars = [(formula, place) for formula in formulas for place in doubtful_bars(formula)]
    except ClaimError:
        return
    for count in range(1, len(bars) + 1) if len(bars) <= _MOST_DOUBTFUL_BARS else ():
        for chosen in itertools.combinations(bars, count):
            choices = Choices(opens={f: frozenset(place for own, place in chosen if own is f) for f, _ in chosen})
            try:
                yield choices, *_read(written, choices)
            except ClaimError:
                continue
