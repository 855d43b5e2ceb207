"""Cheap trials of many edits of one statement: stored witnesses first, then floats, then a short search."""

from __future__ import annotations

import contextlib
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..exact.algebra import Rejected
from ..exact.arithmetic import Array, OutOfWork
from ..exact.instances import Instances, bind, from_json
from ..kernel.orders import Path, failing_link
from ..kernel.witness import QUICK, Judge
from ..logic.methods import has_members_of_classes
from ..logic.statement import Statement
from ..logic.task import Task
from ..logic.terms import ZERO, Term, add, conjuncts, op
from ..logic.types import ClaimError
from ..logic.wellformed import validated
from ..numeric.floats import Floats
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
from .edits import Edit
from .hardest import climb

FAILING = ("violated", "undefined", "suspect")
_CLIMBING = 6e5  # the work for the hard samples
_SCOUTING = 0.15  # of a search
_LIKELY = 1.9  # an edit that costs less is worth the kernel's time
_PLAIN = 1e-5  # a tightness that no rounding explains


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
    def met(self) -> Array:
        return np.concatenate([batch.unmet == 0 for batch in self.batches])

    def values(self, term: Term) -> Array:
        """Of a number, on the samples that meet the hypotheses."""
        batches = [batch for batch in self.batches if (batch.unmet == 0).any()]
        for batch in batches:
            batch.ar.limit = max(batch.ar.limit, batch.ar.work + 1e6)
        return np.concatenate([batch.value(term)[batch.unmet == 0] for batch in batches])

    @property
    def fails(self) -> bool:
        """Beyond doubt. A few marginal violations may be rounding that the error estimate missed."""
        return bool((self.tightness > 1e-3).sum() > 1 or (self.tightness > 1e-11).mean() > 0.02)


class Bench:
    def __init__(self, statement: Statement, budget: Budget, balances: bool = False) -> None:
        """If it `balances`, a − b ≥ 0 is scored as a ≥ b. Beside a side that is 0, every true edit looks alike."""
        self.statement, self.budget, self._balances = statement, budget, balances
        self.witnesses: list[Instances] = []
        self.path: Path | None = None  # in place of a witness, for a claim that fails only far out
        self.work = 0.0
        short = [replace(layout, horizon=min(layout.horizon, 16)) for layout in layouts(statement, 8, budget.seed)]
        count = 1 if statement.is_scalar or statement.is_numerical else 8
        self.layouts: list[Layout] = [short[n] for n in (0, 1, 3, 7) if n < count]
        self.size = 1500 if statement.is_scalar else 100 if statement.is_numerical else 300
        self._batches = [self._batch(statement, layout) for layout in self.layouts]
        self.original = self._trial(self._batches, statement.shows)

    @cached_property
    def _climbs(self) -> list[tuple[Batch, int]]:
        """Batches of hard samples, the worst first, each with the count of champions that it begins with."""
        spaces = [batch.space for batch in self._batches if len(batch.space.kinds) and not self.statement.is_numerical]
        share, seed = _CLIMBING / max(1, len(spaces)), self.budget.seed
        climbs = [(space, climb(space, share, seed + n, niches=True)) for n, space in enumerate(spaces)]
        self.work += sum(found.work for _, found in climbs)
        climbs.sort(key=lambda pair: -pair[1].worst)
        batches = [(Batch(space, found.values, 1e6), found.champions) for space, found in climbs if found.values.size]
        if self.witnesses and (batch := _at_instance(self._batches[0], self.witnesses[0])) is not None:
            batches.insert(len(batches) if climbs and climbs[0][1].worst > _PLAIN else 0, (batch, 1))
        return batches or [(batch, 0) for batch in self._batches]

    @cached_property
    def hard(self) -> Trial:
        """The original at its witness, and on samples that were pushed toward its worst case."""
        return self._trial([batch for batch, _ in self._climbs], self.statement.shows)

    @cached_property
    def champions(self) -> Array:
        """Which of the hard samples are the worst of their island."""
        return np.concatenate([np.arange(batch.count) < count for batch, count in self._climbs])

    def retrial(self, edit: Edit, most: int | None = None) -> Trial | None:
        """The edit on the hard samples. None if those are no instances of it."""
        statement, batches = edit.statement, self.hard.batches[:most]
        if statement.variables != self.statement.variables:
            return None
        return self._trial(batches if edit.in_conclusion else [self._under(edit, b) for b in batches], statement.shows)

    def _under(self, edit: Edit, batch: Batch) -> Batch:
        batch.ar.limit, before = batch.ar.work + 1e6, batch.ar.work
        other = copy(batch) if edit.in_hypothesis else batch.for_statement(edit.statement)
        hypotheses = conjuncts(edit.term) if edit.in_hypothesis else edit.statement.hypotheses
        other.unmet = batch.unmet + other.shortfall(hypotheses)
        self.work += batch.ar.work - before
        return other

    def fails_as_before(self, edit: Edit) -> bool:
        """The cheapest trial, which most edits fail."""
        again = self.retrial(edit, 1)
        if again is None or (failing := again.tightness > _PLAIN).sum() < min(2, len(failing)):
            return False
        # Evolution also finds where floats go wrong, so a likely edit that seldom fails gets the kernel's word.
        return failing.mean() >= 0.25 or edit.cost >= _LIKELY or bool(self.certified_to_fail(edit, again))

    def _batch(self, statement: Statement, layout: Layout) -> Batch:
        space, generator = Space(statement, layout), np.random.default_rng(self.budget.seed)
        decades = np.resize([0.5, 1, 1, 2, 2, 4], self.size)
        genes = random_genes(generator, len(space.kinds), self.size)
        batch = Batch(space, from_genes(space.kinds, genes, decades), 1e6)
        self.work += 1500 + batch.ar.work + 0.01 * genes.size
        return batch

    def _trial(self, batches: list[Batch], shows: Term) -> Trial:
        rows, broken = [], []
        for batch in batches:
            batch.ar.limit, before = batch.ar.work + 1e6, batch.ar.work
            scores = [batch.scores(_balanced(link) if self._balances else link, 1) for link in conjuncts(shows)]
            self.work += batch.ar.work - before + len(scores) * (200 + 0.1 * batch.count)
            rows.append(np.stack([each.tightness for each in scores]))
            broken.append(np.any([each.broken for each in scores], axis=0))
        links = np.concatenate(rows, axis=1)
        links = np.where(links > UNMET, links, np.nan)
        for row, link in zip(links, conjuncts(shows), strict=True):
            if self._balances and link.op == "eq":
                row[row < 0] = 0  # an equation that holds has no slack, even where both sides vanish
        return Trial(batches, links, np.concatenate(broken))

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
        if trial.fails and edit.cost < _LIKELY and (trial.tightness > 0).mean() < 0.25:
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

    def fails_far_out(self, edit: Edit) -> bool:
        if self.path is None:
            return False
        self.work += 3e4
        return fails_along(validated(edit.statement), self.path)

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

    def hunt(self, statement: Statement, share: float, is_brief: bool = False) -> Ledger:
        """A short search. What it finds is kept, to be tried first on the next edit."""
        allowance = share * self.budget.allowance(statement)
        ledger = Hunt(statement, allowance, self.budget.seed, is_brief=is_brief).run(examples=0)
        self.witnesses[1:1] = [finding.instance for finding in ledger.against.values()]
        self.work += ledger.work
        return ledger

    def fails_in_the_worst_case(self, statement: Statement) -> bool:
        """For a method, a few small programs refute most edits that samples miss, and sooner than a proof fails."""
        if not has_members_of_classes(statement):
            return False
        from ..search.interpolants.scouting import counterexample  # it loads the conic solvers

        ledger = Ledger(validated(statement), self.budget.allowance(statement))
        finding = counterexample(ledger, _SCOUTING * ledger.allowance)
        self.work += ledger.work
        if finding is not None and ledger.statement.variables.keys() == self.statement.variables.keys():
            self.witnesses.insert(1, finding.instance)
        return finding is not None or ledger.worst_case > 1

    def full_check(self, edit: Edit, share: float = 1) -> Result:
        """Only a record with the whole share of the search may be shown."""
        record = checked(edit, replace(self.budget, searching=share))
        statement = validated(edit.statement)
        # A proof ends the search early, and without one it goes further.
        self.work += (0.7 if record["verdict"] == "proved" else 2) * share * self.budget.allowance(statement)
        has_every_name = statement.variables.keys() == self.statement.variables.keys()
        if "witness" in record and "consequence" not in record and has_every_name:
            self.witnesses.insert(1, from_json(statement, record["witness"]["values"]))
        return record


def _balanced(link: Term) -> Term:
    if link.op not in ("le", "lt", "ge", "gt") or link.args[1] is not ZERO or link.args[0].op != "add":
        return link
    addends = link.args[0].args
    kept, moved = [term for term in addends if term.op != "neg"], [term for term in addends if term.op == "neg"]
    kept, moved = (kept, moved) if moved else (kept[:-1], kept[-1:])
    return op(link.op, add(*kept), add(*(-term for term in moved)))


def _at_instance(like: Batch, instance: Instances) -> Batch | None:
    """An exact instance that meets the hypotheses, as a batch of one. None if floats cannot hold it."""
    batch = copy(like)
    batch.ar, batch.count, batch.copies, batch.unmet = Floats(), 1, 1, np.zeros(1)
    batch.ar.limit = 1e6
    with batch.ar.active(), contextlib.suppress(OutOfWork, OverflowError):
        batch.scope = bind(like.space.statement, batch.ar, instance)
        return batch if batch.scores(like.space.statement.shows, 1).tightness[0] > 0 and batch.ar.work < 2e4 else None
    return None


def fails_along(statement: Statement, path: Path) -> bool:
    with contextlib.suppress(Rejected, ClaimError):
        failing_link(statement, path)
        return True
    return False


def checked(edit: Edit, budget: Budget) -> Result:
    """The record of an edit. Proofs get a fifth of the usual work, or none beside a brief search."""
    statement = validated(edit.statement)
    outcome = check_task(Task(statement), replace(budget, proving=0.2 * (budget.searching >= 1), shrinking=False))
    result = edit.written() | outcome | about(statement)
    return result | {"given": result["statement"]["given"]}
