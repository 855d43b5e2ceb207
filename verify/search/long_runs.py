"""Some bounds first fail after a thousand steps, and only now and then. So look all along each long path."""

from __future__ import annotations

import numpy as np
from flint import fmpq

from ..exact.arithmetic import Array
from ..exact.boxed import boxed
from ..kernel.witness import THOROUGH
from .exact_points import submit_values
from .knobs import exactly
from .ledger import Ledger
from .screen import UNMET, Batch
from .space import Space


def sweep(ledger: Ledger, space: Space, values: Array) -> None:
    statement, horizon = ledger.statement, space.layout.horizon
    name = max(statement.counters)
    if statement.variables[name].kind != "integer":
        return
    # The paths grow only as far as the work allows.
    batch = Batch(space, values, 0.45 * ledger.allowance, careful=False)
    if batch.unmet.all():
        return
    counts = np.unique(np.geomspace(20, horizon, 110).astype(int))
    table = np.array([batch.with_count(name, int(count)).scores(statement.shows, 1).tightness for count in counts])
    ledger.other_work += batch.ar.work
    ledger.counts["screened"] += int((table > UNMET).sum())
    # Without an error estimate, rounding shows as a ratio that is huge or barely above 1.
    believable = (table > 1e-6) & (table < 0.5)
    first = np.where(believable.any(axis=0), believable.argmax(axis=0), len(counts))
    picked = [column for column in np.argsort(first)[:200] if first[column] < len(counts)]
    if not picked:
        return
    again = Batch(space, values[:, picked], ledger.allowance)
    for row in sorted(set(first[picked])) if not again.unmet.all() else ():
        tightness = again.with_count(name, int(counts[row])).scores(statement.shows, 1).tightness
        if tightness.max() > 1e-7:
            instances, kept = ledger.build(space, exactly(values[:, [picked[tightness.argmax()]]], 6))
            if kept:
                submit_values(ledger, {**instances, name: boxed(fmpq(int(counts[row])))}, THOROUGH[:3], 10)
            break
    ledger.other_work += again.ar.work
