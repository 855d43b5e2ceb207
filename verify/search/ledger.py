"""The books of one search: the work spent, and what the kernel said of each instance shown to it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import fmpq

from ..exact.arithmetic import Array, OutOfWork
from ..exact.instances import Instances, arrays_of, batch_size, columns, identity
from ..exact.rigorous import Exact
from ..kernel.witness import QUICK, Judge, Judgement
from ..logic.statement import Statement
from .space import Space


@dataclass
class Finding:
    instance: Instances
    judgement: Judgement
    space: Space | None = None
    knobs: Array = None
    pinned: bool = False
    is_far: bool = False  # its counts are round numbers already, and too large to be shrunk one by one

    @cached_property
    def length(self) -> int:
        """In bits."""
        return sum(x.height_bits() for array in arrays_of(self.instance) for x in array.flat)


class Refuted(Exception):
    """Ends a search at its first certified violation."""


class Ledger:
    def __init__(self, statement: Statement, allowance: float) -> None:
        self.statement, self.allowance = statement, allowance
        self.judge = Judge(statement)
        self.other_work = 0.0
        self.counts: Counter[str] = Counter()
        self.against: dict[str, Finding] = {}
        self.tightest: Finding | None = None
        self.ranges: dict[str, tuple[fmpq, fmpq]] = {}
        self.met: list[Finding] = []  # the hypotheses hold, and the claim is not seen to fail
        self.irrational_example: Finding | None = None  # likewise, where no rational instance may be
        self.worst_case = 0.0  # the largest ratio above 1 that a program gave, and no instance was built for
        self.patient = False  # whether to go on after a violation, and keep each in `violations`
        self.violations: list[Finding] = []
        self._merit = -np.inf
        self._seen: dict[tuple, str] = {}

    @property
    def work(self) -> float:
        return self.judge.work + self.other_work

    @property
    def decided(self) -> int:
        """On a numerical path, a tie may be all that there is to find."""
        return self.counts["holds"] + self.counts["tie"] * self.statement.is_estimated

    def build(self, space: Space, knobs: Array) -> tuple[Instances, list[int]]:
        """Exact instances, and the columns of `knobs` that gave them."""
        ar = Exact()
        ar.limit = self.allowance
        try:
            with ar.active():
                _, instances = space.build(ar, knobs)
        except OutOfWork:
            return {}, []
        finally:
            self.other_work += ar.work + knobs.size
        exact = np.ones(knobs.shape[1], dtype=bool)
        for array in arrays_of(instances):
            if not set(map(type, array.flat)) <= {fmpq}:
                rational = np.frompyfunc(lambda x: type(x) is fmpq, 1, 1)(array).astype(bool)
                exact &= rational.reshape(-1, array.shape[-1]).all(axis=0)
        kept = [int(n) for n in np.flatnonzero(exact)]
        return columns(instances, kept), kept

    def assess(self, space: Space, knobs: Array, precisions: tuple = QUICK, share: float = 1) -> dict[int, Finding]:
        """The kernel's word on each column, off the books."""
        instances, kept = self.build(space, knobs)
        if not kept:
            return {}
        judgements = self.judge(instances, precisions, share * self.allowance)
        return {
            column: Finding(
                columns(instances, slice(n, n + 1)), judgements[min(n, len(judgements) - 1)], space, knobs[:, column]
            )
            for n, column in enumerate(kept[: batch_size(instances)])
        }

    def submit(self, space: Space, knobs: Array, precisions: tuple = QUICK, share: float = 1) -> dict[int, Finding]:
        findings = self.assess(space, knobs, precisions, share)
        for finding in findings.values():
            self.record(finding)
        return findings

    def record(self, finding: Finding) -> None:
        judgement = finding.judgement
        status = judgement.status
        if status in ("violated", "suspect", "undefined"):
            self.against.setdefault(status, finding)
            if self.patient:
                self.violations.append(finding)
            elif status == "violated" or (status == "suspect" and self.statement.is_numerical):
                raise Refuted
            return
        key = judgement.identity or identity(finding.instance)
        if status == "outside" or self._seen.get(key) in ("holds", status):
            return
        self.counts[self._seen.get(key, "")] -= 1
        self.counts[status] += 1
        self._seen[key] = status
        if status == "unknown":
            return
        self.met.append(finding)
        for name, value in finding.instance.items():
            if not isinstance(value, dict) and value.ndim == 1:
                low, high = self.ranges.get(name, (value[0], value[0]))
                self.ranges[name] = (min(low, value[0]), max(high, value[0]))
        # Of two instances that are about as tight, the shorter is the one that a reader can use.
        ratio = judgement.ratio or 0
        if ratio > self._merit and (merit := ratio - 1e-7 * finding.length) > self._merit:
            self.tightest, self._merit = finding, merit
