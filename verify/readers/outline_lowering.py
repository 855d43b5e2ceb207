"""From steps as they were written to an outline in terms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..logic.classes import Variable
from ..logic.statement import Recurrence, Statement
from ..logic.task import Outline, Step
from ..logic.terms import TRUE, ZERO, Term, at, fresh, sym
from ..logic.types import INTEGER, OPEN, ClaimError
from ..logic.typing import typer_of

if TYPE_CHECKING:
    from .symbolic import Lowering

_MOST_CITED = 100
Renaming = tuple[tuple[str, str], ...]


def lowered(steps: list[Step], lower: Lowering, statement: Statement) -> Outline | None:
    def draft(value: Any) -> Term:
        if isinstance(value, ClaimError):
            raise value
        term = lower.condition(getattr(value, "symbol", value))
        return at(term.name, ZERO, OPEN) if term.op == "sym" and term.name in lower.sequences else term

    def names() -> Statement:
        return Statement(dict(lower.variables), (), TRUE, dict(lower.definitions), dict(lower.sequences))

    return outline_from(steps, draft, names, statement) if steps else None


def outline_from(
    steps: list[Step], draft: Callable[[Any], Term], names: Callable[[], Statement], statement: Statement
) -> Outline:
    """Once each formula has its `draft`, `names` gives a draft that declares whatever those speak of."""
    ordered = _Ordered(draft, statement)
    choices = [step for step in steps if isinstance(step, Step) and step.rule == "choose"]
    if len(choices) > statement.is_an_order:
        raise ClaimError("choose stands once, in the proof of a claim that has a Constant or holds eventually")
    proofs = tuple(ordered.position(step) for step in steps if not any(step is choice for choice in choices))
    chosen = [ordered.drafted(step, ()) for step in choices]
    declared = replace(names(), variables=names().variables | ordered.times)
    drafts = [*ordered.steps, (Step("conclude", using=proofs), ())]
    outline = _typed(drafts, chosen[0] if chosen else None, declared, statement)
    if outline.proofs_within > _MOST_CITED:
        raise ClaimError(f"a proof may rest on {_MOST_CITED} citations of claims, counting those that they make")
    return outline


class _Ordered:
    """Each step once, after those that it uses. `using` becomes positions in that list."""

    def __init__(self, draft: Callable[[Any], Term], statement: Statement) -> None:
        self.draft, self.statement = draft, statement
        self.steps: list[tuple[Step, Renaming]] = []
        self.times: dict[str, Variable] = {}
        self._positions: dict[tuple[Step, Renaming], int] = {}

    def drafted(self, step: Step, using: tuple[int, ...]) -> Step:
        return replace(
            step,
            relation=None if step.relation is None else self.draft(step.relation),
            values={key: self.draft(value) for key, value in step.values.items()},
            given=tuple(map(self.draft, step.given)),
            using=using,
        )

    def position(self, step: Step, renaming: Renaming = ()) -> int:
        if not isinstance(step, Step):
            advice = "put * before a list of steps" if isinstance(step, list | tuple) else f"write have({step})"
            raise ClaimError(f"a proof holds something that is no step: {advice}")
        if (step, renaming) not in self._positions:
            time = self.draft(step.values["time"]) if step.rule == "compare" else ZERO
            if time.op == "sym" and time.name in self.statement.variables and time.name not in dict(renaming):
                # A comparison in one of the claim's own variables is made at every time, and then taken at that one.
                own = fresh(time.name, self.statement.names)
                self.times[own] = Variable(parameters={"low": ZERO})
                whole = self.position(step, (*renaming, (time.name, own)))
                self.steps.append((Step("at", values={own: time}, using=(whole,), origin=step.origin), renaming))
            else:
                using = tuple(self.position(used, renaming) for used in step.using)
                self.steps.append((self.drafted(step, using), renaming))
            self._positions[step, renaming] = len(self.steps) - 1
        return self._positions[step, renaming]


def _typed(steps: list[tuple[Step, Renaming]], choice: Step | None, names: Statement, statement: Statement) -> Outline:
    constants = dict(choice.values) if choice else {}
    written_out = replace(names, definitions=constants | names.definitions)
    names = replace(written_out.map(written_out.expand), definitions={})
    typer = typer_of(names)
    used: set[str] = set()

    def term(draft: Term, renaming: Renaming = ()) -> Term:
        plain = written_out.expand(written_out.expand(draft))
        typed = typer(plain.substitute({old: sym(new, OPEN) for old, new in renaming}))
        used.update(names.depends(typed))
        return typed

    def in_terms(step: Step, renaming: Renaming) -> Step:
        return replace(
            step,
            relation=step.relation and term(step.relation, renaming),
            values={key: term(value, renaming) for key, value in step.values.items()},
            given=tuple(term(each, renaming) for each in step.given),
        )

    typed_steps, locals, sequences = tuple(in_terms(*step) for step in steps), {}, {}
    for name in sorted(used - statement.names):
        if name in names.sequences:
            each = names.sequences[name]
            starts = {index: typer(start) for index, start in each.initial.items()}
            sequences[name] = Recurrence(each.index, each.offset, typer(each.step, {each.index: INTEGER}), starts)
        elif (variable := names.variables[name]).kind in ("real", "integer", "array"):
            ends = {key: typer(end) for key, end in variable.parameters.items()}
            locals[name] = Variable(variable.kind, tuple(map(typer, variable.shape)), ends, variable.flags)
        else:
            raise ClaimError(f"the proof speaks of {name}, which the claim does not have")
    threshold = term(choice.relation) if choice and choice.relation is not None else None
    return Outline(typed_steps, locals, sequences, {name: term(value) for name, value in constants.items()}, threshold)
