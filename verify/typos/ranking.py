"""Which of the edits that mend a claim is the likeliest to be what its author meant."""

from __future__ import annotations

import numpy as np

from ..exact.arithmetic import Array
from .bench import Bench, Trial
from .edits import Edit
from .units import Units

# A penalty for each trait. They were tuned on planted typos, with seeds 0 and 1 of the benchmark.
WEIGHTS = {
    "cost": 1.8,
    "never tight": 0.2,
    "never attained": 0.5,
    "loose": 0.5,
    "overshoots": 0.5,
    "units": 1.4,
    "loses instances": 0.9,
    "loses a symbol": 0.9,
    "grows": 0.15,
    "undefined": 3.0,
    "turns what never held": -1.0,
}


def _slack(tightness: Array) -> Array:
    """The logarithm of the larger side over the smaller."""
    return np.log(np.maximum((1 - tightness) / np.maximum(1 + tightness, 1e-4), 1))


class Ranking:
    """A bound in print is nearly attained somewhere, has the right size elsewhere, and has consistent units."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.conflicts = bench, Units(bench.statement).conflicts()

    def penalty(self, edit: Edit, trial: Trial) -> float:
        return sum(WEIGHTS[trait] * amount for trait, amount in self.traits(edit, trial).items())

    def traits(self, edit: Edit, trial: Trial) -> dict[str, float]:
        # In a chain, only the links that failed say anything about the repair.
        failed = (self.bench.original.links > 0).any(axis=1)
        links = trial.links[failed] if failed.any() and len(failed) == len(trial.links) else trial.links
        rows = [_slack(row[~np.isnan(row)]) for row in links if not np.isnan(row).all()] or [np.full(1, 4.0)]
        loose = np.mean([np.minimum(row, 4).mean() for row in rows])
        held = self.bench.original.links[failed] < -1e-4
        # The instances that broke the original are where the right bound must be close.
        before = self.bench.original.links
        comparable = not edit.in_hypothesis and before.shape == trial.links.shape
        mended = (before > 0) & ~np.isnan(trial.links) if comparable else np.zeros(0, dtype=bool)
        overshoot = 0.0
        if mended.any():
            slack, excess = np.minimum(_slack(trial.links[mended]), 4), np.minimum(_slack(-before[mended]), 4)
            overshoot = np.clip(np.log10((slack.mean() + 1e-12) / (excess.mean() + 1e-12)), -2, 2)
        return {
            "cost": edit.cost,
            "never tight": float(np.mean([min(row.min(), 1.5) for row in rows])),
            "never attained": float(np.mean([row.min() > 1e-4 for row in rows])),
            "loose": float(loose),
            "overshoots": float(overshoot),
            "units": Units(edit.statement).conflicts() - self.conflicts,
            "loses instances": self._lost(edit) if edit.in_hypothesis else 0.0,
            "loses a symbol": float(bool(edit.place.term.free - edit.term.free)),
            "grows": float(np.clip(edit.term.size - edit.place.term.size, -3, 3)) * (edit.old is not None),
            "turns what never held": float(edit.kind == "direction" and edit.in_conclusion and not held.any()),
            "undefined": max(0.0, float(trial.broken.mean() - self.bench.original.broken.mean())),
        }

    def _lost(self, edit: Edit) -> float:
        """The share of the instances that the claim was right about, and that the edit gives up."""
        original = self.bench.original
        kept = np.concatenate([batch.shortfall(edit.statement.hypotheses) == 0 for batch in original.batches])
        right = original.tightness <= 0
        return float(1 - kept[right].mean()) if right.any() else 0.5
