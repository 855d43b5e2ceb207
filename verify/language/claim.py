"""A claim: statements to check, and what readers are told about them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from .exhibits import Citation, Source
from .shapes import validated
from .statement import Statement
from .terms import ClaimError, Term

if TYPE_CHECKING:
    from .symbolic import Lowering

VERDICTS = ("proved", "survived", "undecided", "suspect", "undefined", "refuted", "error")  # best first
# Whose statement it is. A literal claim reads an informal order of magnitude with constant 1.
ORIGINS = ("printed", "quoted", "literal", "ours")


@dataclass(frozen=True)
class Step:
    """One step of a proof outline. Build it with `have`, `cite`, `compare` or `termwise`."""

    rule: str
    relation: Any = None
    name: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    using: tuple[Any, ...] = ()  # earlier steps; for the engine, their positions


@dataclass(frozen=True)
class Link:
    """A printed limit or order, and the trusted rule by which the checked inequality implies it."""

    printed: str
    rule: str
    variable: Any = None
    rates: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Part:
    """One statement of a claim that has several. The claim's own hypotheses hold in each."""

    shows: Any
    given: Iterable[Any] = ()
    proof: Iterable[Step] = ()
    examples: Iterable[Mapping[str, Any]] = ()
    link: Link | None = None


@dataclass(frozen=True)
class Task:
    """What the engine is handed: one statement and its hints, with nothing to tell which claim it is."""

    statement: Statement
    outline: tuple[Step, ...] = ()
    examples: tuple[Mapping[str, Any], ...] = ()
    link: Link | None = None


class Claim:
    """For all values of its variables that meet `given`, `shows` holds."""

    def __init__(
        self,
        id: str,
        *,
        shows: Any = None,
        given: Iterable[Any] = (),
        parts: Mapping[str, Part] | None = None,
        eventually: Any = None,
        proof: Iterable[Step] = (),
        examples: Iterable[Mapping[str, Any]] = (),
        link: Link | None = None,
        source: Citation | Source | str | None = None,
        origin: str = "printed",
        note: str = "",
        expect: str | None = None,
        corrects: str | None = None,
    ) -> None:
        self.id, self.origin, self.note, self.expect, self.corrects = id, origin, note, expect, corrects
        source = Source(source) if isinstance(source, str) else source
        self.source = Citation(source) if isinstance(source, Source) else source
        self.tasks: dict[str, Task] = {}
        # A faulty claim is kept, with its fault, so that it does not stop the others in its file.
        self.problem = ""
        try:
            if expect not in (None, *VERDICTS):
                raise ClaimError(f"expect must be one of {', '.join(VERDICTS)}, not {expect!r}")
            if origin not in ORIGINS:
                raise ClaimError(f"origin must be one of {', '.join(ORIGINS)}, not {origin!r}")
            if isinstance(shows, ClaimError):
                raise shows
            if (shows is None) == (not parts):
                raise ClaimError("a claim needs either shows or parts")
            if parts and (proof or examples or link):
                raise ClaimError("in a claim with parts, proof, examples and link belong to a Part")
            shared = list(given)
            for name, part in (parts or {"": Part(shows, (), proof, examples, link)}).items():
                self.tasks[name] = _task(part, shared, eventually)
        except ClaimError as error:
            self.tasks, self.problem = {}, str(error)

    def __repr__(self) -> str:
        return f"Claim({self.id!r})"

    @property
    def expression(self) -> Any:
        """The conclusion as a sympy expression, with definitions substituted."""
        from .symbolic import to_sympy

        return to_sympy(self.conclusion)

    @property
    def conclusion(self) -> Term:
        if self.problem:
            raise ClaimError(self.problem)
        sides = [task.statement.expand(task.statement.shows) for task in self.tasks.values()]
        return sides[0] if len(sides) == 1 else Term("and", tuple(sides))

    def passes_with(self, verdict: str) -> bool:
        return verdict == self.expect if self.expect else verdict in ("proved", "survived")


def _task(part: Part, shared: list[Any], eventually: Any) -> Task:
    if isinstance(part.shows, Statement):
        return Task(validated(part.shows), examples=tuple(part.examples))
    from .symbolic import Lowering  # sympy takes half a second to import, and LaTeX claims do without

    lower = Lowering()
    statement = validated(lower.statement([*shared, *part.given], part.shows, eventually))
    link = part.link
    if link and link.variable is not None:
        link = replace(link, variable=lower(link.variable), rates=tuple(map(lower, link.rates)))
    return Task(statement, _outline(list(part.proof), lower, statement), tuple(part.examples), link)


def _outline(steps: list[Step], lower: Lowering, statement: Statement) -> tuple[Step, ...]:
    """The steps in terms, each after those that it uses. `using` becomes positions in that list."""
    ordered: list[Step] = []

    def position(step: Step) -> int:
        if not any(step is other for other in ordered):
            for used in step.using:
                position(used)
            ordered.append(step)
        return next(n for n, other in enumerate(ordered) if other is step)

    def term(value: Any) -> Term:
        lowered = lower.condition(getattr(value, "symbol", value))
        return replace(statement, definitions=dict(lower.definitions)).expand(lowered)

    for step in steps:
        position(step)
    return tuple(
        Step(
            step.rule,
            None if step.relation is None else term(step.relation),
            step.name,
            {key: term(value) for key, value in step.values.items()},
            tuple(map(position, step.using)),
        )
        for step in ordered
    )
