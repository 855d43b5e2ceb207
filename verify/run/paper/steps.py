"""A unit for each chain of a paper, and its outcomes as findings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from ...readers.loose.tokens import Token, spelt
from ...readers.loose.type_errors import Mismatch, may_have_one, mismatch
from ...readers.paper.document import Paper
from ...readers.paper.steps.premises import Source
from ...readers.paper.steps.sayings import Saying
from ...readers.paper.steps.scope import Scopes
from ...readers.paper.steps.selection import steps_of
from ..budget import Budget
from ..records import Mend, Place, Result, StepRecord, Unchecked
from ..serving import Failure, Job
from .units import Finding, Unit, broken


def step_units(paper: Paper, budget: Budget) -> list[Unit]:
    scopes, writer, units = Scopes(paper), _Writer(paper), []
    for saying in scopes.sayings.all:
        mismatches = dict(_mismatches(saying, scopes.sayings.prose[slice(*saying.sentence)]))
        for position, found in list(mismatches.items())[:1]:
            finding = writer.of_a_mismatch(saying, position, found)
            units.append(Unit((finding.record["id"],), None, lambda _, finding=finding: [finding]))  # type: ignore[misc]
        if steps := tuple(position for position in steps_of(saying) if position not in list(mismatches)[:1]):
            ids = tuple(writer.new_id(saying.chain.signs[position]) for position in steps)
            try:
                problem, sources = scopes.problem(saying)
            except Exception as error:
                units.append(broken(ids, partial(writer.findings, saying, steps, ids, []), error))
                continue
            job = Job("verify.typos.steps.chain:check_chain", (problem, steps, budget.scale), budget.seconds)
            units.append(Unit(ids, job, partial(writer.findings, saying, steps, ids, sources)))
    return units


def _mismatches(saying: Saying, sentence: str) -> Iterator[tuple[int, Mismatch]]:
    sides = saying.chain.sides
    for position, sign in enumerate(saying.chain.signs):
        left, right = sides[position : position + 2]
        if may_have_one([*left, *right]) and (found := mismatch(left, sign.text, right)):
            is_called_a_value = "arg" in found.new and "value" in sentence
            yield from [(position, found)] * (not is_called_a_value)


def _tokens_of(saying: Saying, edit: dict[str, Any]) -> list[Token]:
    return saying.chain.signs if edit["side"] is None else saying.chain.sides[edit["side"]]


class _Writer:
    def __init__(self, paper: Paper) -> None:
        self.paper, self.origins = paper, paper.origins
        self._ids: Counter[str] = Counter()

    def new_id(self, sign: Token) -> str:
        """Such as step:main.tex:65, and step:main.tex:65.2 for the second of a line."""
        name = "step:{}:{}".format(*self.origins.locate(sign.start))
        self._ids[name] += 1
        return name if self._ids[name] == 1 else f"{name}.{self._ids[name]}"

    def _place(self, token: Token) -> Place:
        file, line = self.origins.locate(token.start)
        return Place(file=file, line=line)

    def _finding(self, saying: Saying, position: int, record: Result | Unchecked) -> Finding:
        left, right = saying.chain.sides[position : position + 2]
        return Finding(left[0].start, right[-1].end, record)

    def of_a_mismatch(self, saying: Saying, position: int, found: Mismatch) -> Finding:
        left, right = saying.chain.sides[position : position + 2]
        sign = saying.chain.signs[position]
        token = next(token for token in (*right, *left) if token.text == found.token)
        sides = [spelt(left), sign.text, spelt(right)]
        record = Result(id=self.new_id(sign), verdict="suspect", passed=False, kind="step", location=self._place(sign))
        record |= {"message": found.says, "step": StepRecord(latex=" ".join(sides), certificate={"mismatch": sides})}
        if found.new:
            name = "arg" * ("arg" in found.token) + found.token[-3:]
            record["mends"] = [
                self._mend(f"{name} is {found.new.replace(chr(92), '')}", token.start, token.end, found.new)
            ]
        return self._finding(saying, position, record)

    def findings(
        self, saying: Saying, steps: tuple[int, ...], ids: tuple[str, ...], sources: list[Source], outcomes: Any
    ) -> list[Finding]:
        if isinstance(outcomes, Failure):
            outcomes = [{"reason": outcomes.reason}] * len(steps)
        by_position = dict(zip(steps, outcomes, strict=True))
        return [
            self._finding(saying, position, self._record(saying, position, name, sources, by_position))
            for position, name in zip(steps, ids, strict=True)
        ]

    def _record(
        self, saying: Saying, position: int, name: str, sources: list[Source], outcomes: dict[int, Any]
    ) -> Result | Unchecked:
        place, outcome = self._place(saying.chain.signs[position]), outcomes[position]
        if "certificate" not in outcome:
            while "follows_with" in outcome:
                outcome = outcomes[outcome["follows_with"]]
            slip = self._place(self._edited_token(saying, outcome["mends"][0])) if "mends" in outcome else place
            reason = outcome.get("reason") or f"it follows once the slip on line {slip['line']} is mended"
            return Unchecked(id=name, kind="step", location=place, reason=reason)
        stated = [sources[n] for n in outcome["premises"] if n < len(sources) and sources[n].position >= 0]
        uses = [*dict.fromkeys(self._cited(source, place) for source in stated), *outcome["facts"]]
        step = StepRecord(
            latex=outcome["latex"], uses=uses, provided=outcome["provided"], certificate=outcome["certificate"]
        )
        record = Result(
            id=name, verdict="survived" if step["provided"] else "proved", passed=True, kind="step", location=place
        )
        message = f"it follows from {', '.join(uses)}" if uses else "it follows by algebra"
        message += f", provided that {'; '.join(step['provided'])}" * bool(step["provided"])
        if mends := [self._edit(saying, each) for each in outcome.get("mends", ())]:
            record |= {"verdict": "suspect", "passed": False, "mends": mends}
            where = self._place(self._edited_token(saying, outcome["mends"][0]))
            message = f"this step holds if {mends[0]['edit']}" + f" on line {where['line']}" * (where != place)
        return record | {"message": message, "step": step}

    def _cited(self, source: Source, place: Place) -> str:
        file, line = self.origins.locate(source.position)
        where = f"line {line}" if file == place["file"] else f"{file}:{line}"
        return f"“{source.words}” ({where})" if source.words else where

    def _edited_token(self, saying: Saying, edit: dict[str, Any]) -> Token:
        tokens = _tokens_of(saying, edit)
        return tokens[min(edit["start"], len(tokens) - 1)]

    def _edit(self, saying: Saying, edit: dict[str, Any]) -> Mend:
        tokens = _tokens_of(saying, edit)
        start, end = edit["start"], edit["end"]
        text, new = self.paper.text, edit["new"]
        if start < end:
            first, last = tokens[start].start, tokens[end - 1].end
            has_braces = text[first - 1] + text[last : last + 1] == "{}" == new[:1] + new[-1:]
            return self._mend(edit["says"], first, last, new[1:-1] if has_braces else new)
        # A token's own place is within its font and its size, so an insertion goes after the token before.
        position = (
            tokens[start - 1].end
            if start
            else saying.chain.signs[edit["side"] - 1].end
            if edit["side"]
            else tokens[0].start
        )
        position += text.startswith(" ", position) and not new.startswith("^")
        return self._mend(edit["says"], position, position, new)

    def _mend(self, says: str, start: int, end: int, new: str) -> Mend:
        """With macros expanded, if it is one of them that the edit is in."""
        lead, tail = self.paper.text[max(0, start - 40) : start], self.paper.text[end : end + 40]
        expanded = f"…{lead}{self.paper.text[start:end]}{tail}…", f"…{lead}{' ' * new[:1].isalpha()}{new}{tail}…"
        before, after = self.origins.retyped(start, end, new) or expanded
        return Mend(edit=says, before=before, after=after)
