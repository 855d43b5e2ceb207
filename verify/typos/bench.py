"""Cheap trials of many edits of one statement: stored witnesses first, then floats, then a short search."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..exact.arithmetic import Array
from ..exact.instances import Instances, from_json
from ..kernel.witness import QUICK, Judge
from ..logic.matrices import ordered_pair
from ..logic.statement import Statement
from ..logic.task import Task
from ..logic.terms import Term, conjuncts, upward
from ..logic.wellformed import validated
from ..run.budget import Budget
from ..run.records import Result
from ..run.results import about
from ..run.runner import check_task
from ..search.hunt import Hunt
from ..search.knobs import exactly, from_genes
from ..search.ledger import Ledger
from ..search.regions import random_genes
from ..search.screen import UNMET, Batch
from ..search.space import Layout, Space, layouts
from .chance import bounds_no_chance
from .edits import Edit

FAILING = ("violated", "undefined", "suspect")


@dataclass
class Trial:
    """An edit's tightness on each sample, link by link: from −1 to 0 where it holds, and NaN off its hypotheses."""

    batches: list[Batch]
    links: Array
    broken: Array

    @property
    def tightness(self) -> Array:
        return self.links.max(axis=0)

    @property
    def fails(self) -> bool:
        """Beyond doubt. A few marginal violations may be rounding that the error estimate missed."""
        return bool((self.tightness > 1e-3).sum() > 1 or (self.tightness > 1e-11).mean() > 0.02)


class Bench:
    def __init__(self, statement: Statement, budget: Budget) -> None:
        self.statement, self.budget = statement, budget
        self.witnesses: list[Instances] = []
        self.work = 0.0
        short = [replace(layout, horizon=min(layout.horizon, 16)) for layout in layouts(statement, 8, budget.seed)]
        count = 1 if statement.is_scalar or statement.is_numerical else 8
        self.layouts: list[Layout] = [short[n] for n in (0, 1, 3, 7) if n < count]
        self.size = 1500 if statement.is_scalar else 100 if statement.is_numerical else 300
        self._batches = [self._batch(statement, layout) for layout in self.layouts]
        self.original = self._trial(self._batches, statement.shows)

    def _batch(self, statement: Statement, layout: Layout) -> Batch:
        space, generator = Space(statement, layout), np.random.default_rng(self.budget.seed)
        decades = np.resize([0.5, 1, 1, 2, 2, 4], self.size)
        self.work += 1500
        return Batch(space, from_genes(space.kinds, random_genes(generator, len(space.kinds), self.size), decades), 1e6)

    def _trial(self, batches: list[Batch], shows: Term) -> Trial:
        rows, broken = [], []
        for batch in batches:
            batch.ar.limit = batch.ar.work + 1e6
            scores = [batch.scores(link, 1) for link in conjuncts(shows)]
            self.work += sum(each.work for each in scores)
            rows.append(np.stack([each.tightness for each in scores]))
            broken.append(np.any([each.broken for each in scores], axis=0))
        links = np.concatenate(rows, axis=1)
        return Trial(batches, np.where(links > UNMET, links, np.nan), np.concatenate(broken))

    def trial(self, edit: Edit) -> Trial:
        """It stops at the first batch that plainly fails."""
        if edit.in_conclusion:
            return self._trial(self._batches, edit.term)
        batches: list[Batch] = []
        for layout in self.layouts:
            batches.append(self._batch(edit.statement, layout))
            if (self._trial(batches[-1:], edit.statement.shows).tightness > 0).mean() >= 0.25:
                break
        return self._trial(batches, edit.statement.shows)

    def rejects(self, edit: Edit, trial: Trial) -> bool:
        """Floats can be wrong about a tight bound, so a likely edit that seldom fails gets the kernel's word."""
        if trial.fails and edit.cost < 1.9 and (trial.tightness > 0).mean() < 0.25:
            return bool(self.known_to_fail(edit.statement, 2) or self.certified_to_fail(edit, trial))
        return trial.fails

    def known_to_fail(self, statement: Statement, most: int = 6) -> str:
        """The status at the first stored witness against it."""
        judge = Judge(statement)
        try:
            for position, witness in enumerate(self.witnesses[:most]):
                status = judge(witness, QUICK[:1], 1e5)[0].status
                if status in FAILING:
                    self.witnesses.insert(min(position, 1), self.witnesses.pop(position))
                    return status
            return ""
        finally:
            self.work += judge.work + 200

    def certified_to_fail(self, edit: Edit, trial: Trial) -> str:
        """Show the kernel the samples that floats took for violations, or could not compute."""
        ledger = Ledger(edit.statement, 2e6)
        suspicion = np.where(trial.broken, 1e-9, np.nan_to_num(trial.tightness, nan=-1.0))
        statuses = set()
        for batch, own in zip(trial.batches, np.split(suspicion, len(trial.batches)), strict=True):
            picked = [n for n in np.argsort(-own)[:2] if own[n] > 0]
            for digits in (3, 17) if picked else ():
                if "violated" not in statuses:
                    found = ledger.assess(batch.space, exactly(batch.values[:, picked], digits))
                    statuses |= {finding.judgement.status for finding in found.values()}
        self.work += ledger.work
        return next((status for status in FAILING if status in statuses), "")

    def hunt(self, statement: Statement, share: float) -> Ledger:
        """A short search. What it finds is kept, to be tried first on the next edit."""
        ledger = Hunt(statement, share * self.budget.allowance(statement), self.budget.seed).run(examples=0)
        self.witnesses[1:1] = [finding.instance for finding in ledger.against.values()]
        self.work += ledger.work
        return ledger

    def full_check(self, edit: Edit, share: float = 1) -> Result:
        statement = validated(edit.statement)
        outcome = check_task(Task(statement), replace(self.budget, searching=share, proving=0.2 * (share == 1)))
        self.work += 1.5 * share * self.budget.allowance(statement)
        if "witness" in outcome and "consequence" not in outcome:
            self.witnesses.insert(1, from_json(statement, outcome["witness"]["values"]))
        result = edit.written() | outcome | about(statement)
        return result | {"given": result["statement"]["given"]}


def _pins_a_variable(edit: Edit, trial: Trial) -> bool:
    """Whether a range has shrunk to a point, as when k ≤ 1 joins k ≥ 1."""
    variables, batches = edit.statement.variables, [batch for batch in trial.batches if (batch.unmet == 0).any()]
    for name in edit.term.free:
        if name in variables and variables[name].type.is_number:
            values = np.concatenate([batch.value(edit.statement.symbol(name))[batch.unmet == 0] for batch in batches])
            if np.ptp(values) <= 1e-12 * np.abs(values).max():
                return True
    return False


def _where_met(trial: Trial, term: Term) -> Array:
    batches = [batch for batch in trial.batches if (batch.unmet == 0).any()]
    return np.concatenate([batch.value(term)[batch.unmet == 0] for batch in batches])


def is_trivial(edit: Edit, trial: Trial) -> bool:
    """Whether it says nothing: no instance, a repeated hypothesis, or sides that signs alone put in order."""
    statement = edit.statement
    met = ~np.isnan(trial.tightness)
    if not met.any() or (edit.in_hypothesis and _pins_a_variable(edit, trial)):
        return True
    if any(bounds_no_chance(link, partial(_where_met, trial)) for link in conjuncts(statement.shows)):
        return True
    if any(
        upward(link) in map(upward, statement.hypotheses) or len(set(link.args)) == 1
        for link in conjuncts(statement.shows)
    ):
        return True
    return bool(
        any(
            np.nanmax(row) < -0.999
            and all(side.free and side.op != "zeros" for side in ordered_pair(link) or link.args)
            for row, link in zip(trial.links, conjuncts(statement.shows), strict=True)
        )
    )
