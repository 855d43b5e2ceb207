"""Claims about chance, by simulation. It can raise suspicion, and never refutes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arithmetic.base import Array
from ..arithmetic.floats import Floats
from ..language.operations import KINDS
from ..language.statement import Statement
from ..language.terms import conjuncts
from ..models.instances import Instances, bind, parameters_of
from ..models.knobs import exactly, from_genes
from ..models.regression import RegressionSample
from ..models.space import Space, layouts
from .ledger import Finding, Ledger

FALSE_ALARM = 1e-9  # for a whole statement
RETESTED = 4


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


def simulate(statement: Statement, instance: Instances, trials: int, generator: np.random.Generator) -> Tally | None:
    """None if some trial could not be computed. Only a failure well above rounding error counts."""
    ar = Floats()
    with ar.active():
        scope = bind(statement, ar, instance)
        for name, variable in statement.variables.items():
            if KINDS[variable.kind].random:
                shape = tuple(map(scope.size, variable.shape))
                scope.values[name] = (
                    generator.standard_normal((*shape, trials))
                    if variable.kind == "normal"
                    else RegressionSample(generator, shape[0], parameters_of(scope, variable), trials)
                )
        chance, level = statement.shows.args
        failed = np.zeros(trials, dtype=bool)
        for link in conjuncts(chance.args[0]):
            truth = scope.truth(link)
            if np.isnan(truth).any():
                return None
            if link.op != "or":
                truth = np.where(np.isclose(scope(link.args[0]), scope(link.args[1]), rtol=1e-9, atol=0), 1, truth)
            failed |= truth == 0
        allowed = 1 - float(scope(level)[0])
    return Tally(instance, trials, int(failed.sum()), allowed) if np.isfinite(allowed) else None


def survey(statement: Statement, allowance: float, seed: int) -> tuple[int, int, Tally | None]:
    """How many instances were simulated, in how many trials, and the worst of them on fresh trials."""
    generator, ledger = np.random.default_rng(seed), Ledger(statement, allowance)
    findings: list[Finding] = []
    for layout in layouts(statement, 16, seed):
        space = Space(statement, layout)
        # Moderate scales only: these floats have no second look from the kernel.
        values: Array = from_genes(
            space.kinds, generator.random((len(space.kinds), 60)), generator.choice([1, 2, 3], 60)
        )
        found = ledger.assess(space, exactly(values, 2)).values()
        findings += [finding for finding in found if finding.judgement.status == "holds"][:10]
    distinct: dict[str, Any] = {repr(finding.instance): finding.instance for finding in findings}
    trials = max(200, int(allowance / 4000))
    first = [tally for instance in distinct.values() if (tally := simulate(statement, instance, trials, generator))]
    first.sort(key=lambda tally: (tally.allowed - tally.failures / trials) / max(tally.allowed, 1 / trials) ** 0.5)
    # The test uses fresh trials, so that picking the worst instances does not bias it.
    again = [tally for t in first[:RETESTED] if (tally := simulate(statement, t.instance, 50 * trials, generator))]
    worst = max(again, key=lambda tally: tally.interval()[0] - tally.allowed, default=None)
    return len(first), sum(tally.trials for tally in first + again), worst
