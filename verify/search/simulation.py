"""Claims about chance, by simulation. It can raise suspicion, and never refutes."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..exact.arithmetic import Array
from ..exact.instances import Instances, bind, parameters_of
from ..kernel.chance import RETESTED, Tally, allowed_rate
from ..logic.classes import KINDS
from ..logic.statement import Statement
from ..logic.terms import conjuncts
from ..numeric.floats import Floats
from ..numeric.regression import RegressionSample
from .knobs import exactly, from_genes
from .ledger import Finding, Ledger
from .space import Space, layouts

_AT_ONCE = 2000  # trials, each of which may hold a matrix


def simulate(statement: Statement, instance: Instances, trials: int, generator: np.random.Generator) -> Tally | None:
    """None if some trial could not be computed."""
    allowed, failures = allowed_rate(statement, instance), 0
    for done in range(0, trials, _AT_ONCE):
        if (more := _failures(statement, instance, min(_AT_ONCE, trials - done), generator)) is None:
            return None
        failures += more
    return Tally(instance, trials, failures, allowed) if np.isfinite(allowed) else None


def _failures(statement: Statement, instance: Instances, trials: int, generator: np.random.Generator) -> int | None:
    """Only one well above rounding error counts."""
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
        chance = statement.shows.args[0]
        failed = np.zeros(trials, dtype=bool)
        for link in conjuncts(chance.args[0]):
            truth = scope.truth(link)
            if np.isnan(truth).any():
                return None
            if link.op != "or":
                truth = np.where(np.isclose(scope(link.args[0]), scope(link.args[1]), rtol=1e-9, atol=0), 1, truth)
            failed |= truth == 0
    return int(failed.sum())


def survey(
    statement: Statement, allowance: float, seed: int, is_brief: bool = False
) -> tuple[list[Instances], int, Tally | None]:
    """The instances that were simulated, in how many trials, and the worst of them on fresh trials."""
    generator, ledger = np.random.default_rng(seed), Ledger(statement, allowance)
    findings: list[Finding] = []
    for layout in layouts(statement, 8 if is_brief else 16, seed):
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
    return [tally.instance for tally in first], sum(tally.trials for tally in first + again), worst
