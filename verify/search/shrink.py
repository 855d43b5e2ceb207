"""Make a witness small: short numbers, and the least failing step."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from flint import fmpq

from ..exact.instances import columns
from ..kernel.witness import THOROUGH
from .knobs import SIMPLE, as_columns, simplest_near
from .ledger import Finding, Ledger
from .matrix_bounds import is_about_matrices
from .shrink_arrays import ArrayShrinker
from .shrink_laws import among_simple_numbers, with_fewer_atoms
from .shrink_trials import failing_alike

_SHORT = 6  # a longer table that repeats itself is easier to read as it is


def _weight(value: fmpq) -> tuple:
    # Round numbers such as 1/1000 read better than their size suggests.
    return (sum(len(str(abs(n)).rstrip("0")) + n.bit_length() / 8 for n in (value.p, value.q)), abs(value), value < 0)


def _simpler(value: fmpq, simple: list[fmpq]) -> list[fmpq]:
    options = list(simple)
    if value:
        size = (value.p.bit_length() - value.q.bit_length()) * 30103 // 100000
        for digits in (0, 1, 2, 3, 4, 6, 9, 13, 20, 30):
            unit = fmpq(10) ** (size - digits)
            options += [(value / unit).floor() * unit, (value / unit).ceil() * unit]
            options.append(simplest_near(value, fmpq(1, 3 * 10**digits)))
        options += [fmpq(10) ** (size * n // 16) * (1 if value > 0 else -1) for n in range(16)]
    return sorted((x for x in dict.fromkeys(options) if _weight(x) < _weight(value)), key=_weight)


def shrink(ledger: Ledger, finding: Finding, allowance: float) -> Finding:
    until = ledger.work + allowance
    precisions = tuple(p for p in THOROUGH if p <= max(finding.judgement.precision, THOROUGH[0]))
    counters = sorted(ledger.statement.counters)
    if ledger.statement.random_names:
        finding = among_simple_numbers(ledger, finding, precisions)
        until = ledger.work + allowance
    for _ in range(2):
        finding = _by_knobs(ledger, finding, precisions, until - allowance / 3)
    if is_about_matrices(ledger.statement):
        finding = ArrayShrinker(ledger, precisions, lambda x: _simpler(x, SIMPLE["real"][:11]), 2 * allowance)(finding)
        until = ledger.work + allowance / 3
    finding = with_fewer_atoms(ledger, finding, precisions)
    for name in [*counters, *ledger.statement.variables] * 2 + counters:
        variable = ledger.statement.variables[name]
        if variable.is_number and (ledger.work < until or name in counters):
            finding = _by_value(ledger, finding, name, precisions, allowance)
    for name in (name for name, variable in ledger.statement.variables.items() if variable.kind == "family"):
        finding = _with_fewer_members(ledger, finding, name, precisions)
    if ledger.statement.free_sequences:
        finding = _by_terms(ledger, shortened(ledger, finding), precisions, ledger.work + allowance / 2)
    return finding


def _with_fewer_members(ledger: Ledger, finding: Finding, name: str, precisions: tuple) -> Finding:
    arrays = finding.instance[name]
    for count in range(1, min(map(len, arrays.values()))):
        instance = {**finding.instance, name: {key: array[:count] for key, array in arrays.items()}}
        if smaller := failing_alike(ledger, finding, instance, precisions):
            return smaller
    return finding


def shortened(ledger: Ledger, finding: Finding) -> Finding:
    """With no more terms in each table than the claim looks at."""
    for name in ledger.statement.free_sequences:
        table = finding.instance[name]
        too_few, enough = 0, len(table["terms"])
        while enough - too_few > 1:
            length = (too_few + enough) // 2
            instance = {**finding.instance, name: {**table, "terms": table["terms"][:length]}}
            if shorter := failing_alike(ledger, finding, instance, (max(128, finding.judgement.precision),)):
                finding, enough = shorter, length
            else:
                too_few = length
    return finding


def _by_terms(ledger: Ledger, finding: Finding, precisions: tuple, until: float) -> Finding:
    """Each entry of the tables in turn, from the last."""
    for name in ledger.statement.free_sequences:
        for place in reversed(list(np.ndindex(finding.instance[name]["terms"].shape[:-1]))):
            table = finding.instance[name]
            options = _simpler(table["terms"][place][0], SIMPLE["real"][:9])[:16]
            if (
                not options
                or ledger.work > until
                or (len(table["terms"]) > _SHORT and len(set(table["terms"].flat)) < 4)
            ):
                continue
            terms = np.repeat(table["terms"], len(options), axis=-1)
            terms[place] = options
            instances = {**finding.instance, name: {**table, "terms": terms}}
            finding = failing_alike(ledger, finding, instances, precisions) or finding
    return finding


def _by_knobs(ledger: Ledger, finding: Finding, precisions: tuple, until: float) -> Finding:
    space, status = finding.space, finding.judgement.status
    if space is None:
        return finding
    for n, kind in enumerate(space.kinds):
        if ledger.work > until:
            break
        options = [x for x in _simpler(finding.knobs[n], SIMPLE[kind][:7]) if _allowed(kind, x)][:14]
        if kind == "uniform":
            options = [x for x in options if x < finding.knobs[n]]
        points = [[*finding.knobs[:n], option, *finding.knobs[n + 1 :]] for option in options]
        if points:
            found = ledger.assess(space, as_columns(points, len(space.kinds)), precisions, 0.3).values()
            finding = next((other for other in found if other.judgement.status == status), finding)
    return finding


def _allowed(kind: str, value: fmpq) -> bool:
    return 0 <= value <= 1 if kind in ("fraction", "uniform") else True


def _by_value(ledger: Ledger, finding: Finding, name: str, precisions: tuple, allowance: float) -> Finding:
    """Counts of steps go down to the least that fails; other numbers to the simplest."""
    counting = name in ledger.statement.counters and ledger.statement.variables[name].kind == "integer"
    floor = -1
    while True:
        value = finding.instance[name][0]
        if counting:
            count = 4096 if ledger.statement.sequences else 12
            steps = np.unique(np.linspace(floor + 1, int(value) - 1, count).astype(int))
            options = [fmpq(int(step)) for step in steps if floor < step < value]
        else:
            options = _simpler(value, SIMPLE["real"][:15])
        if not options:
            return finding
        instances = {**finding.instance, name: as_columns([[option] for option in options], 1)[0]}
        judgements = ledger.judge(instances, precisions, 2 * allowance)
        first = next((n for n, j in enumerate(judgements) if j.status == finding.judgement.status), None)
        if first is not None:
            finding = replace(finding, instance=columns(instances, [first]), judgement=judgements[first], space=None)
        if not counting or any(j.status == "unknown" for j in judgements):
            return finding
        floor = int(options[-1]) if first is None else int(options[first - 1]) if first else floor
