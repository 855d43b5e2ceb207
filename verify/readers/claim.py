"""A claim: statements to check, and what readers are told about them."""

from __future__ import annotations

import contextlib
import inspect
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..logic.statement import Statement
from ..logic.task import VERDICTS, Step, Task, passes, several
from ..logic.types import ClaimError
from ..logic.wellformed import validated
from .exhibits import Citation, Source
from .links import ARGUMENTS, Link

# Whose statement it is. A literal claim is our strict reading of what its source says informally.
ORIGINS = ("printed", "quoted", "literal", "ours")
_made: ContextVar[list[tuple[Claim, str]] | None] = ContextVar("made", default=None)


@contextlib.contextmanager
def watching() -> Iterator[list[tuple[Claim, str]]]:
    """Each claim that is made meanwhile, with the module that was loading. A loader can then tell if one is lost."""
    made: list[tuple[Claim, str]] = []
    token = _made.set(made)
    try:
        yield made
    finally:
        _made.reset(token)


def _loading_module() -> str:
    frame = inspect.currentframe()
    while frame is not None and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return "" if frame is None else frame.f_globals.get("__name__", "")


def as_printed(part: str) -> str:
    return f"{part}, as printed".removeprefix(", ")


def _keyword(word: Any) -> Any:
    """A word from a fixed list, in whatever case or width it was typed."""
    return unicodedata.normalize("NFKC", word).strip().removesuffix(".").lower() if isinstance(word, str) else word


@dataclass(frozen=True)
class Part:
    """One statement of a claim that has several. The claim's own hypotheses hold in each."""

    shows: Any
    given: Iterable[Any] = ()
    proof: Iterable[Step] = ()
    examples: Iterable[Mapping[str, Any]] = ()
    link: Link | None = None
    eventually: Any = None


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
        narrower: str = "",
        expect: str | None = None,
        corrects: str | None = None,
    ) -> None:
        if (made := _made.get()) is not None:
            made.append((self, _loading_module()))
        origin, expect = _keyword(origin), _keyword(expect)
        self.id, self.origin, self.note, self.expect, self.corrects = id, origin, note, expect, corrects
        self.narrower = narrower  # what its source states, and it leaves out
        source = Source(source) if isinstance(source, str) else source
        self.source = Citation(source) if isinstance(source, Source) else source
        self.tasks: dict[str, Task] = {}
        self.links: dict[str, Link] = {}
        self.unread: list[str] = []  # clauses of its paper that it leaves out
        self.may_be_misread = False  # for lack of those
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
            shared = list(given) if isinstance(given, Iterable) else [given]
            for name, part in (parts or {"": Part(shows, (), proof, examples, link)}).items():
                self.tasks[name] = _task(part, shared, eventually)
                if part.link and part.link.rule not in ARGUMENTS:
                    raise ClaimError(f"unknown rule {part.link.rule!r}: a link may use {', '.join(ARGUMENTS)}")
                self.links |= {name: part.link} if part.link else {}
        except ClaimError as error:
            self.tasks, self.problem = {}, str(error)
        except RecursionError:
            self.tasks, self.problem = {}, "the formulas are nested too deeply"

    def __repr__(self) -> str:
        return f"Claim({self.id!r})"

    @cached_property
    def printed(self) -> dict[str, Task | str]:
        """For each part with a link: the printed form as a task, or why it is none."""
        from .printed import printed_task  # the reader of formulas makes claims itself

        found: dict[str, Task | str] = {}
        for name, link in self.links.items() if self.tasks else ():
            try:
                found[name] = printed_task(link, self.tasks[name])
            except ClaimError as error:
                found[name] = str(error)
        return found

    @property
    def every_task(self) -> dict[str, Task]:
        """By the names that their results get."""
        printed = {as_printed(name): task for name, task in self.printed.items() if isinstance(task, Task)}
        return printed | self.tasks

    @property
    def expression(self) -> Any:
        """The conclusion as a sympy expression, with definitions substituted."""
        from ..notation.sympy_form import conclusion_in_sympy

        if self.problem:
            raise ClaimError(self.problem)
        return conclusion_in_sympy(*(task.statement for task in self.tasks.values()))

    def passes_with(self, verdict: str) -> bool:
        return passes(verdict, self.expect)


def _task(part: Part, shared: list[Any], eventually: Any) -> Task:
    if isinstance(part.shows, Statement | Task):
        task = part.shows if isinstance(part.shows, Task) else Task(validated(part.shows))
        return replace(task, examples=tuple(part.examples))
    from .outline_lowering import lowered
    from .symbolic import Lowering  # sympy takes half a second to import, and LaTeX claims do without

    lower = Lowering()
    moving = eventually if part.eventually is None else part.eventually
    statement = lower.statement([*shared, *part.given], part.shows, moving)
    return Task(statement, lowered(list(several(part.proof)), lower, statement), tuple(part.examples))
