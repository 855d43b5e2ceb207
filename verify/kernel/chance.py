"""The test that a simulation must fail for a claim about chance to be suspect."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..exact.instances import Instances, bind
from ..logic.statement import Statement
from ..numeric.floats import Floats

FALSE_ALARM = 1e-9  # for a whole statement
RETESTED = 4


def allowed_rate(statement: Statement, instance: Instances) -> float:
    """The failure rate that the claim permits."""
    ar = Floats()
    with ar.active():
        return 1 - float(bind(statement, ar, instance)(statement.shows.args[1])[0])


@dataclass
class Tally:
    instance: Instances
    trials: int
    failures: int
    allowed: float  # the failure rate that the claim permits

    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's exact interval. Each end errs with probability FALSE_ALARM / RETESTED at most."""
        from scipy.special import betaincinv

        level, successes = FALSE_ALARM / RETESTED, self.trials - self.failures
        low = betaincinv(self.failures, successes + 1, level) if self.failures else 0.0
        return float(low), float(1 - betaincinv(successes, self.failures + 1, level) if successes else 1.0)

    @property
    def is_suspect(self) -> bool:
        return self.interval()[0] > self.allowed

    def visible_rate(self) -> float:
        """About the least failure rate that these trials would have shown to be too high."""
        from scipy.special import bdtrc

        counts = np.arange(self.trials + 1)
        alarming = bdtrc(counts - 1, self.trials, min(1.0, max(0.0, self.allowed))) <= FALSE_ALARM / RETESTED
        return float(counts[alarming][0] / self.trials) if alarming.any() else 1.0
